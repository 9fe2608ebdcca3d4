//! Writing the canonical form of RFC 8785.

use std::cmp::Ordering;

use super::number::{LongNumbers, write_number};
use super::special::first_special;
use super::{Kind, Node};

/// Appends `text` as a JSON string.
pub fn write_string(out: &mut String, mut text: &str) {
    out.push('"');
    while let Some((plain, rest)) = text.split_at_checked(first_special(text.as_bytes())) {
        out.push_str(plain);
        let mut characters = rest.chars();
        match characters.next() {
            None => break,
            Some('"') => out.push_str("\\\""),
            Some('\\') => out.push_str("\\\\"),
            Some('\u{8}') => out.push_str("\\b"),
            Some('\u{c}') => out.push_str("\\f"),
            Some('\n') => out.push_str("\\n"),
            Some('\r') => out.push_str("\\r"),
            Some('\t') => out.push_str("\\t"),
            Some(control) => {
                out.push_str("\\u00");
                out.push_str(const_hex::Buffer::<1>::new().format(&[control as u8]));
            }
        }
        text = characters.as_str();
    }
    out.push('"');
}

/// Ends a list or object whose members were each written with a comma after them.
#[inline]
pub fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

/// The order of an object's keys: by UTF-16 code unit.
#[must_use]
pub fn key_order(left: &str, right: &str) -> Ordering {
    left.encode_utf16().cmp(right.encode_utf16())
}

/// Appends an object with these members, in key order.
pub fn write_object<K: AsRef<str>, V>(
    out: &mut String,
    members: impl IntoIterator<Item = (K, V)>,
    mut write_value: impl FnMut(&mut String, V),
) {
    let mut members: Vec<_> = members.into_iter().collect();
    members.sort_by(|(left, _), (right, _)| key_order(left.as_ref(), right.as_ref()));
    out.push('{');
    for (key, value) in members {
        write_string(out, key.as_ref());
        out.push(':');
        write_value(out, value);
        out.push(',');
    }
    close(out, '}');
}

/// Appends the canonical form of any value. Returns the first number whose digits a double does not
/// keep, which was written as a string.
pub fn write_canonical<'a>(
    out: &mut String,
    node: Node<'a>,
    long_numbers: LongNumbers,
) -> Option<&'a str> {
    let mut unheld = None;
    match node.kind() {
        Kind::Null | Kind::Boolean => out.push_str(node.text()),
        Kind::String | Kind::Cell => write_string(out, node.text()),
        Kind::Number => {
            unheld = (!write_number(out, node.text(), long_numbers)).then_some(node.text())
        }
        Kind::Array => {
            out.push('[');
            for (_, item) in node.children() {
                unheld = unheld.or(write_canonical(out, item, long_numbers));
                out.push(',');
            }
            close(out, ']');
        }
        Kind::Object => write_object(out, node.children(), |out, member| {
            unheld = unheld.or(write_canonical(out, member, long_numbers));
        }),
    }
    unheld
}

impl Node<'_> {
    /// The canonical form, with no digit lost.
    #[must_use]
    pub fn to_canonical(self) -> String {
        let mut out = String::new();
        write_canonical(&mut out, self, LongNumbers::KeepDigits);
        out
    }
}
