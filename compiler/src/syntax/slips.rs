//! What YAML or a formula would take without complaint, and not as its author meant.

use super::yaml::{Node, NodeKind};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;

/// Refuses a comma between digits that may belong to one number, as in `min(price, 50,000)`. `list`
/// is the text from the comma's opening bracket on, `comma` its place in that, and `span` where it
/// stands in the file.
pub fn check_comma(list: &str, comma: usize, span: Span) -> Checked<()> {
    let (before, after) = list.split_at_checked(comma).unwrap_or_default();
    let is_digit = |character: char| character.is_ascii_digit();
    let whole = before.trim_end_matches(is_digit);
    let digits_before = before.len() - whole.len();
    let digits_after = after.chars().skip(1).take_while(|character| is_digit(*character)).count();
    let is_between_numbers = digits_before > 0
        && digits_after > 0
        && !whole.ends_with(|last: char| last.is_alphabetic() || last == '_');
    // Whoever has put a space after the comma beside it does not mean this one to separate.
    let stands_out = || {
        let earlier = before.rsplit(',').next().filter(|item| item.len() < before.len());
        let later = after.split_inclusive([',', ')', ']', '}']).skip(1).take(2).collect::<Vec<_>>();
        earlier.is_some_and(|item| item.starts_with(' '))
            || matches!(later.as_slice(), [item, next] if item.ends_with(',') && next.starts_with(' '))
    };
    if is_between_numbers && (digits_after == 3 || list.starts_with('{') || stands_out()) {
        return Err(Diagnostic::new(
            "comma-in-number",
            span,
            "this comma splits what may be one number in two",
        )
        .help("write one number as 50_000 or 0.5, and two with a space after the comma"));
    }
    Ok(())
}

/// The same for a collection that starts at `open`, and the `next` node in it.
pub fn check_item(text: &str, open: Span, next: &Node) -> Checked<()> {
    let comma = next.span.start.saturating_sub(1);
    match text
        .get(open.start..)
        .filter(|_| comma > open.start && text.as_bytes().get(comma) == Some(&b','))
    {
        Some(list) => {
            check_comma(list, comma - open.start, Span { start: comma, end: comma + 1, ..open })
        }
        None => Ok(()),
    }
}

/// Refuses a text that YAML ends at ` #`, where what follows reads as more of it: `Invoice #1`,
/// `Invoice #{number}`.
pub fn check_comment(text: &str, node: &Node) -> Checked<()> {
    let is_plain =
        matches!(&node.kind, NodeKind::Scalar(scalar) if scalar.plain && !scalar.text.is_empty());
    let comment =
        text.get(node.span.end..).and_then(|rest| rest.strip_prefix(" #")).filter(|_| is_plain);
    if comment.is_some_and(|comment| {
        comment.starts_with(|first: char| first.is_ascii_digit() || first == '{')
    }) {
        let span = Span { start: node.span.end + 1, end: node.span.end + 2, ..node.span };
        return Err(Diagnostic::new(
            "yaml",
            span,
            "YAML takes the rest of this line for a comment",
        )
        .help("put the whole text in quotes, or if it is a comment, a space after the `#`"));
    }
    Ok(())
}
