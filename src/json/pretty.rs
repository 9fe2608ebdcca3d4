//! JSON laid out for people, with keys in their given order and numbers as they were written.

use super::{Kind, Node, write_string};

/// The value, indented by two spaces.
#[must_use]
pub fn pretty(node: Node<'_>) -> String {
    let mut out = String::new();
    write(&mut out, node, 0);
    out
}

fn write(out: &mut String, node: Node<'_>, depth: usize) {
    let (opener, closer) = match node.kind() {
        Kind::String | Kind::Cell => return write_string(out, node.text()),
        Kind::Null | Kind::Boolean | Kind::Number => return out.push_str(node.text()),
        Kind::Array => ('[', ']'),
        Kind::Object => ('{', '}'),
    };
    out.push(opener);
    for (key, child) in node.children() {
        new_line(out, depth + 1);
        if node.kind() == Kind::Object {
            write_string(out, key);
            out.push_str(": ");
        }
        write(out, child, depth + 1);
        out.push(',');
    }
    if out.ends_with(',') {
        out.pop();
        new_line(out, depth);
    }
    out.push(closer);
}

fn new_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}
