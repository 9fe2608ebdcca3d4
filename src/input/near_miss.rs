//! Whether one name is a slip of the fingers away from another.

/// From this many letters on, a name may be two edits off.
const LONG_NAME: usize = 10;

/// How far `typed` is from `name`, if that is near enough to be a typo. Letter case and separators
/// are free, so that `salePrice` is no less suspect than `sale_prise`.
pub(super) fn typo_distance(typed: &str, name: &str) -> Option<usize> {
    let allowed = if name.len() >= LONG_NAME { 2 } else { 1 };
    let (typed_letters, name_letters) = (letters(typed), letters(name));
    if typed_letters.clone().count().abs_diff(name_letters.clone().count()) > allowed {
        return None;
    }
    let distance =
        strsim::osa_distance(&typed_letters.collect::<String>(), &name_letters.collect::<String>());
    (distance <= allowed).then_some(distance)
}

/// The name that `typed` is most likely a typo of.
pub fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    names
        .into_iter()
        .filter_map(|name| Some((typo_distance(typed, name)?, name)))
        .min()
        .map(|(_, name)| name)
}

/// A name without its letter case and separators.
pub(crate) fn letters(name: &str) -> impl Iterator<Item = char> + Clone {
    name.chars()
        .filter(|character| {
            !matches!(character, '_' | '-' | ' ' | '.' | '\n' | '\r' | '\t' | '\u{a0}')
        })
        .map(|letter| letter.to_ascii_lowercase())
}
