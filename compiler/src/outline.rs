//! What a file calls itself, found without checking it, so that a command checks only the specs
//! that it needs. A spec with a mistake must still be found, and someone else's YAML must not be.

use crate::source::Source;
use crate::syntax::grammar;
use crate::syntax::yaml::{self, Node, NodeKind};

/// Every spec has this key, and no other kind of file is likely to.
const TELLING_KEY: &str = "not_proven";
/// Any spec has two of these, however unfinished.
const USUAL_KEYS: [&str; 5] = ["id", "version", "inputs", "values", "checks"];

/// The names in a file that is a spec, or could be what is left of one.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its `id`.
    pub id: Option<String>,
    /// Its `name`.
    pub name: Option<String>,
    /// Its `version`, if that is three numbers.
    pub version: Option<String>,
    /// Each one-word value at its top level. Where `id` is misspelt, the id is among these.
    pub words: Vec<String>,
    /// Whether it shows enough to be taken for a spec. If not, it has no names.
    pub is_spec: bool,
}

/// A top-level key, with its value if that is one word.
struct Entry {
    key: String,
    word: Option<String>,
}

impl Outline {
    /// `None` for a file of another kind.
    #[must_use]
    pub fn of(source: &Source) -> Option<Self> {
        // One stray key in a file that does not parse may be part of the damage.
        let (entries, most_strays) = match yaml::parse(0, source).map(|root| root.kind) {
            Ok(NodeKind::Mapping(members)) => {
                let entry = |(key, node): &(_, Node)| Entry::new(format!("{key}"), text_of(node));
                (members.iter().map(entry).collect(), 0)
            }
            Ok(NodeKind::Sequence(_)) => return None,
            Ok(NodeKind::Scalar(_)) | Err(_) => {
                (entries_by_line(&source.text).collect::<Vec<_>>(), 1)
            }
        };

        let usual = USUAL_KEYS.iter().filter(|key| has(&entries, key)).count();
        if !has(&entries, TELLING_KEY) && (usual < 2 || is_mostly_stray(&entries)) {
            return (strays(&entries) <= most_strays).then(Self::default);
        }

        let word = |key: &str| entries.iter().find(|entry| entry.key == key)?.word.clone();
        Some(Self {
            id: word("id"),
            name: word("name"),
            version: word("version").filter(|version| is_version(version)),
            words: entries.iter().filter_map(|entry| entry.word.clone()).collect(),
            is_spec: true,
        })
    }

    /// Whether the start of a long file shows that it is of another kind.
    #[must_use]
    pub fn is_ruled_out_by(start: &str) -> bool {
        let entries: Vec<_> = entries_by_line(start).collect();
        strays(&entries) > 1 && is_mostly_stray(&entries) && !has(&entries, TELLING_KEY)
    }

    /// Whether the start of a file has a line that gives an `id`. Nothing is parsed to tell.
    #[must_use]
    pub fn shows_an_id(start: &str) -> bool {
        entries_by_line(start).any(|entry| entry.key == "id" && entry.word.is_some())
    }
}

/// The names under `use`, as far as they can be read.
pub(crate) fn libraries_used_by(source: &Source) -> Vec<String> {
    let Ok(NodeKind::Mapping(members)) = yaml::parse(0, source).map(|root| root.kind) else {
        return Vec::new();
    };

    match members.into_iter().find(|(key, _)| key.text == "use").map(|(_, node)| node.kind) {
        Some(NodeKind::Sequence(names)) => {
            names.iter().map(|name| text_of(name).to_owned()).collect()
        }
        _ => Vec::new(),
    }
}

impl Entry {
    fn new(key: String, value: &str) -> Self {
        Self { key, word: is_word(value).then(|| value.to_owned()) }
    }
}

fn text_of(node: &Node) -> &str {
    match &node.kind {
        NodeKind::Scalar(scalar) => scalar.text.trim(),
        NodeKind::Sequence(_) | NodeKind::Mapping(_) => "",
    }
}

/// The lines that start with `key:`, for a file that is not valid YAML or not all there.
fn entries_by_line(text: &str) -> impl Iterator<Item = Entry> {
    let entry = |line: &str| {
        let (key, rest) = line.split_once(':')?;
        let key = key.trim_end().trim_matches(['"', '\'']);
        let value = rest.split_once(" #").map_or(rest, |(value, _)| value);
        let value = value.trim_matches(|character: char| !character.is_ascii_alphanumeric());
        is_word(key).then(|| Entry::new(key.to_owned(), value))
    };
    text.trim_start_matches('\u{feff}').lines().filter_map(entry)
}

fn is_word(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn is_version(text: &str) -> bool {
    let is_number = |part: &str| part.parse::<num_bigint::BigUint>().is_ok();
    text.split('.').count() == 3 && text.split('.').all(is_number)
}

fn has(entries: &[Entry], key: &str) -> bool {
    entries.iter().any(|entry| entry.key == key)
}

/// How many keys a spec cannot have.
fn strays(entries: &[Entry]) -> usize {
    entries.iter().filter(|entry| grammar::SPEC.names().all(|known| known != entry.key)).count()
}

fn is_mostly_stray(entries: &[Entry]) -> bool {
    strays(entries) * 2 >= entries.len()
}
