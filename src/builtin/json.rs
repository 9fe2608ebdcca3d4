//! JSON that a tool takes as it comes, and the ways to reach into it.

use crate::Arena;
use crate::json::{Document, Node, end_of_value};

/// Any JSON value, in canonical form.
#[derive(Clone, Copy, Eq)]
pub struct Json<'a>(
    /// From the value's start on. Most values are only passed through on the way to a part, so
    /// their end is not looked for.
    &'a str,
);

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl std::fmt::Debug for Json<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl<'a> Json<'a> {
    /// A copy of a parsed value.
    pub fn new(node: Node<'_>, arena: &'a Arena) -> Self {
        Self(arena.text_of(|out| out.push_str(&node.to_canonical())))
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn from_canonical(text: &'a str) -> Self {
        Self(text)
    }

    /// The JSON text.
    #[must_use]
    pub fn as_str(self) -> &'a str {
        end_of_value(self.0.as_bytes()).and_then(|end| self.0.get(..end)).unwrap_or(self.0)
    }

    /// An object's member, unless it is null. The key is a canonical JSON string.
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub fn member(self, key: &str) -> Option<Self> {
        let value = parts(self.0.strip_prefix('{')?)
            .find_map(|member| member.strip_prefix(key)?.strip_prefix(':'))?;
        (!value.starts_with("null")).then_some(Self(value))
    }

    /// How much of it was gone through to find this member, or to find that there is none.
    #[cfg(feature = "load")]
    #[inline]
    pub(crate) fn bytes_before(self, member: Option<Self>) -> usize {
        member.map_or_else(|| self.as_str().len(), |member| self.0.len() - member.0.len())
    }

    /// A list's items.
    #[doc(hidden)]
    pub fn items(self, arena: &'a Arena) -> Option<&'a [Self]> {
        Some(arena.list_of(parts(self.0.strip_prefix('[')?).map(Self)))
    }

    /// A string's content, or a number or a boolean as it is written.
    #[doc(hidden)]
    pub fn text(self, arena: &'a Arena) -> Option<&'a str> {
        let whole = self.as_str();
        match whole.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if !content.contains('\\') => Some(content),
            Some(_) => {
                let parsed = Document::parse(whole.as_bytes(), 0).ok()?;
                Some(arena.text_of(|out| out.push_str(parsed.root().text())))
            }
            None => Some(whole).filter(|text| *text != "null" && !text.starts_with(['[', '{'])),
        }
    }
}

/// The text from each item or member on, given the text after the opening bracket.
#[inline(always)]
fn parts(inside: &str) -> impl Iterator<Item = &str> {
    let mut previous = None::<&str>;
    std::iter::from_fn(move || {
        previous = Some(match previous {
            Some(previous) => {
                previous.get(end_of_value(previous.as_bytes())?..)?.strip_prefix(',')?
            }
            None => Some(inside).filter(|inside| !inside.starts_with([']', '}']))?,
        });
        previous
    })
}
