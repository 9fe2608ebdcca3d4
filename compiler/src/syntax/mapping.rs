//! Reading YAML nodes as what the grammar expects in their place.

use super::grammar::Block;
use super::yaml::{Node, NodeKind, QUOTE_BRACES, Scalar};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::{Name, Span};

impl Node {
    pub fn scalar(&self, what: &str) -> Checked<&Scalar> {
        match &self.kind {
            NodeKind::Scalar(scalar) if scalar.plain && scalar.text.is_empty() => {
                Err(self.expected(what))
            }
            NodeKind::Scalar(scalar) => Ok(scalar),
            _ => Err(self.expected(what).help(QUOTE_BRACES)),
        }
    }

    pub fn word(&self, what: &str) -> Checked<Name> {
        self.scalar(what).map(|scalar| Name::new(scalar.text.trim(), self.span))
    }

    /// The meaning of the one of `options` that it names.
    pub fn choice<T: Copy>(&self, options: &[(&str, T)]) -> Checked<T> {
        let word = self.word("a word")?;
        options.iter().find(|(name, _)| *name == word.text).map(|(_, meaning)| *meaning).ok_or_else(
            || {
                Diagnostic::new("unknown-word", self.span, format!("`{word}` means nothing here"))
                    .suggest(&word.text, options.iter().map(|(name, _)| *name))
            },
        )
    }

    pub fn sequence(&self, what: &str) -> Checked<&[Node]> {
        match &self.kind {
            NodeKind::Sequence(items) => Ok(items),
            _ => Err(self.expected(what)),
        }
    }

    pub fn entries(&self, what: &str) -> Checked<&[(Name, Node)]> {
        match &self.kind {
            NodeKind::Mapping(entries) => Ok(entries),
            NodeKind::Scalar(scalar) if scalar.is_null() => Ok(&[]),
            _ => Err(self.expected(what)),
        }
    }

    /// A mapping with no key but the block's.
    pub fn mapping(&self, block: &Block) -> Checked<Mapping<'_>> {
        let mapping =
            Mapping { entries: self.entries(block.what)?, span: self.span, what: block.what };
        mapping.unknown_keys(block).next().map_or(Ok(mapping), Err)
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let found = match &self.kind {
            NodeKind::Scalar(scalar) if scalar.text.is_empty() => "nothing",
            NodeKind::Scalar(_) => "a single value",
            NodeKind::Sequence(_) => "a list",
            NodeKind::Mapping(_) => "a mapping",
        };
        Diagnostic::new("wrong-shape", self.span, format!("expected {what}, found {found}"))
    }
}

/// A mapping with a fixed set of keys.
#[derive(Clone, Copy)]
pub struct Mapping<'a> {
    pub entries: &'a [(Name, Node)],
    pub span: Span,
    pub what: &'static str,
}

impl<'a> Mapping<'a> {
    pub fn unknown_keys(self, block: &Block) -> impl Iterator<Item = Box<Diagnostic>> {
        self.entries.iter().filter(|(key, _)| block.names().all(|name| name != key.text)).map(
            move |(key, value)| {
                let unknown = Diagnostic::new(
                    "unknown-key",
                    key.span,
                    format!("`{key}` is not a key of {}", self.what),
                );
                match &value.kind {
                    NodeKind::Scalar(scalar)
                        if scalar.text.is_empty()
                            && !key.text.chars().all(char::is_alphanumeric) =>
                    {
                        unknown.help(
                            "between `{` and `}` a comma ends the value: put the value in quotes",
                        )
                    }
                    _ => unknown.suggest(&key.text, block.names()),
                }
            },
        )
    }

    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|(name, _)| name.text == key).map(|(_, node)| node)
    }

    pub fn required(self, key: &str) -> Checked<&'a Node> {
        let place = self.entries.first().map_or(self.span, |(first, _)| first.span);
        self.get(key).ok_or_else(|| {
            Diagnostic::new("missing-key", place, format!("{} needs `{key}`", self.what))
        })
    }

    pub fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Free text, empty if the key is absent.
    pub fn prose(self, key: &str) -> Checked<String> {
        Ok(self.optional(key, |node| node.word("text"))?.map(|name| name.text).unwrap_or_default())
    }

    pub fn flag(self, key: &str) -> Checked<bool> {
        Ok(self
            .optional(key, |node| node.choice(&[("true", true), ("false", false)]))?
            .unwrap_or(false))
    }

    /// Refuses each of `keys` that is there, because it would be ignored.
    pub fn without(self, keys: &[&str], reason: &str) -> Checked<()> {
        match self.entries.iter().find(|(key, _)| keys.contains(&key.text.as_str())) {
            Some((key, _)) => {
                Err(Diagnostic::new("misplaced-key", key.span, format!("`{key}` {reason}")))
            }
            None => Ok(()),
        }
    }
}
