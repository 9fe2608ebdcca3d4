//! Where two JSON values differ, by path.

use std::collections::BTreeMap;

use super::{Kind, LongNumbers, Node, write_canonical};

/// One place at which two values differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The place, as in `findings[1].detail`.
    pub path: String,
    /// The first value's JSON there, or `nothing`.
    pub left: String,
    /// The second value's JSON there, or `nothing`.
    pub right: String,
}

/// Every place under `path` at which `left` and `right` differ.
#[must_use]
pub fn differences(path: &str, left: Option<Node<'_>>, right: Option<Node<'_>>) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(path, left, right, &mut found);
    found
}

fn compare(
    path: &str,
    left: Option<Node<'_>>,
    right: Option<Node<'_>>,
    found: &mut Vec<Difference>,
) {
    match left.zip(right).filter(|(left, right)| left.is_container() && left.kind() == right.kind())
    {
        Some((left, right)) => {
            let mut pairs = BTreeMap::<_, (Option<Node<'_>>, Option<Node<'_>>)>::new();
            places(left).for_each(|(place, child)| pairs.entry(place).or_default().0 = Some(child));
            places(right)
                .for_each(|(place, child)| pairs.entry(place).or_default().1 = Some(child));
            for ((index, key), (left, right)) in pairs {
                let path = index
                    .map_or_else(|| format!("{path}.{key}"), |index| format!("{path}[{index}]"));
                compare(&path, left, right, found);
            }
        }
        None => {
            let (same_kind, left, right) =
                (left.map(Node::kind) == right.map(Node::kind), shown(left), shown(right));
            if !same_kind || left != right {
                found.push(Difference { path: path.to_owned(), left, right });
            }
        }
    }
}

fn places(container: Node<'_>) -> impl Iterator<Item = ((Option<usize>, &str), Node<'_>)> {
    let is_list = container.kind() == Kind::Array;
    container
        .children()
        .enumerate()
        .map(move |(index, (key, child))| ((is_list.then_some(index), key), child))
}

fn shown(node: Option<Node<'_>>) -> String {
    let Some(node) = node else { return "nothing".to_owned() };
    let mut out = String::new();
    write_canonical(&mut out, node, LongNumbers::AsDoubles);
    out
}
