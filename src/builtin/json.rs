//! JSON that a tool takes as it comes, and the ways to reach into it.

use crate::Arena;
use crate::json::{Document, Node};

/// Any JSON value, in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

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
        self.0
    }

    /// An object's member, unless it is null. The key is a canonical JSON string.
    #[doc(hidden)]
    #[must_use]
    pub fn member(self, key: &str) -> Option<Self> {
        let value = parts(self.0.strip_prefix('{')?).find_map(|member| member.strip_prefix(key)?.strip_prefix(':'))?;
        (value != "null").then_some(Self(value))
    }

    /// A list's items.
    #[doc(hidden)]
    pub fn items(self, arena: &'a Arena) -> Option<&'a [Self]> {
        Some(arena.list_of(parts(self.0.strip_prefix('[')?).map(Self)))
    }

    /// A string's content, or a number or a boolean as it is written.
    #[doc(hidden)]
    pub fn text(self, arena: &'a Arena) -> Option<&'a str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if !content.contains('\\') => Some(content),
            Some(_) => {
                let parsed = Document::parse(self.0.as_bytes(), 0).ok()?;
                Some(arena.text_of(|out| out.push_str(parsed.root().text())))
            }
            None => Some(self.0).filter(|text| *text != "null" && !text.starts_with(['[', '{'])),
        }
    }
}

/// What stands between the commas of a list or an object, given the text after its opening bracket.
fn parts(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (bytes, mut at, mut depth) = (rest.as_bytes(), 0, 0_usize);
        loop {
            match bytes.get(at)? {
                b'"' => at = end_of_string(bytes, at + 1)?,
                b',' | b']' | b'}' if depth == 0 => break,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        let part = rest.get(..at).filter(|part| !part.is_empty());
        rest = rest.get(at + 1..)?;
        part
    })
}

fn end_of_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes.get(at) == Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}
