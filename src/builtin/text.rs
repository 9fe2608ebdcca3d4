//! Text functions. Lengths and positions count characters, from zero.

use crate::Arena;

/// How many characters it has.
#[inline]
#[must_use]
pub fn length(text: &str) -> u64 {
    (if text.is_ascii() { text.len() } else { text.chars().count() }) as u64
}

/// In capitals.
pub fn upper<'a>(arena: &'a Arena, text: &str) -> &'a str {
    arena.text_of(|out| {
        if text.is_ascii() {
            out.push_str(text);
            out.make_ascii_uppercase();
        } else {
            out.push_str(&text.to_uppercase());
        }
    })
}

/// In small letters.
pub fn lower<'a>(arena: &'a Arena, text: &str) -> &'a str {
    arena.text_of(|out| out.push_str(&text.to_lowercase()))
}

/// Without white space at either end.
#[must_use]
pub fn trim(text: &str) -> &str {
    text.trim()
}

/// Whether `part` occurs in it.
#[must_use]
pub fn contains(text: &str, part: &str) -> bool {
    text.contains(part)
}

/// Whether it begins with `part`.
#[must_use]
pub fn starts_with(text: &str, part: &str) -> bool {
    text.starts_with(part)
}

/// Whether it ends with `part`.
#[must_use]
pub fn ends_with(text: &str, part: &str) -> bool {
    text.ends_with(part)
}

/// Where `part` first occurs.
#[inline(always)]
#[must_use]
pub fn position(text: &str, part: &str) -> Option<u64> {
    match part.as_bytes() {
        // An alphabet is a constant, so this test is made when the tool is compiled.
        [byte] if text.len() <= 128 && text.bytes().all(|byte| byte < 0x80) => {
            memchr::memchr(*byte, text.as_bytes()).map(|offset| offset as u64)
        }
        _ => text.get(..text.find(part)?).map(length),
    }
}

/// With `new` for each `old`. An empty `old` changes nothing.
pub fn replace<'a>(arena: &'a Arena, text: &'a str, old: &str, new: &str) -> &'a str {
    if old.is_empty() { text } else { separated(arena, text.split(old), new) }
}

/// The characters from `start` up to, but without, `end`; fewer where the text ends first.
#[must_use]
pub fn slice(text: &str, start: u64, end: u64) -> &str {
    let rest = split_after(text, start).1;
    split_after(rest, end.saturating_sub(start)).0
}

fn split_after(text: &str, characters: u64) -> (&str, &str) {
    let Some(count) = usize::try_from(characters).ok().filter(|count| *count < text.len()) else {
        return (text, "");
    };
    let is_ascii = text.as_bytes().get(..count).is_some_and(<[u8]>::is_ascii);
    text.split_at(if is_ascii {
        count
    } else {
        text.char_indices().nth(count).map_or(text.len(), |(offset, _)| offset)
    })
}

/// Each character as a text.
pub fn characters<'a>(arena: &'a Arena, text: &'a str) -> &'a [&'a str] {
    if text.is_ascii() {
        return arena.filled(text.len(), |offset| text.get(offset..=offset).unwrap_or_default());
    }
    arena.list_of(text.split_inclusive(|_| true))
}

/// The parts between separators. An empty separator leaves it whole.
pub fn split<'a>(arena: &'a Arena, text: &'a str, separator: &str) -> &'a [&'a str] {
    if separator.is_empty() { arena.copy_of(&[text]) } else { arena.list_of(text.split(separator)) }
}

/// The parts with the separator between them.
pub fn join<'a>(arena: &'a Arena, parts: &[&str], separator: &str) -> &'a str {
    separated(arena, parts.iter().copied(), separator)
}

/// The result can be far longer than what it is made of, so its room is asked for as it grows.
pub(crate) fn separated<'a, 'p>(
    arena: &'a Arena,
    parts: impl Iterator<Item = &'p str>,
    separator: &str,
) -> &'a str {
    arena.text_of(|out| {
        for (index, part) in parts.enumerate() {
            arena.require_room(out.len() + separator.len() + part.len());
            out.push_str(if index == 0 { "" } else { separator });
            out.push_str(part);
        }
    })
}

/// With `filler` repeated before it, up to `width` characters.
pub fn pad_left<'a>(arena: &'a Arena, text: &str, width: u64, filler: &str) -> &'a str {
    arena.text_of(|out| {
        out.extend(padding(text, width, filler));
        out.push_str(text);
    })
}

/// With `filler` repeated after it, up to `width` characters.
pub fn pad_right<'a>(arena: &'a Arena, text: &str, width: u64, filler: &str) -> &'a str {
    arena.text_of(|out| {
        out.push_str(text);
        out.extend(padding(text, width, filler));
    })
}

fn padding(text: &str, width: u64, filler: &str) -> impl Iterator<Item = char> {
    filler.chars().cycle().take(width.saturating_sub(length(text)) as usize)
}

/// A written number with a plus sign, if it is above zero.
pub fn signed<'a>(arena: &'a Arena, number: &'a str) -> &'a str {
    let is_positive =
        !number.starts_with('-') && number.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    if is_positive { arena.text_of(|out| out.extend(["+", number])) } else { number }
}

/// A written number with a comma between its thousands.
pub fn grouped<'a>(arena: &'a Arena, number: &str) -> &'a str {
    let point = number.find('.').unwrap_or(number.len());
    arena.text_of(|out| {
        for (offset, character) in number.char_indices() {
            out.push(character);
            if character.is_ascii_digit() && offset + 1 < point && (point - offset) % 3 == 1 {
                out.push(',');
            }
        }
    })
}
