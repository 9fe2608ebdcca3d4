//! The keys of a record that are not inputs. A receipt carries them, so whoever sent one may think
//! that it counted.

use std::collections::BTreeSet;

use super::{Shortened, is_absent};
use crate::json::{Kind, Node};
use crate::{Spec, ValueKind};

const MOST_NAMED: usize = 20;

/// A note that names the first of them, if there are any.
#[must_use]
pub fn unused_keys(spec: &Spec, record: Node<'_>) -> Option<String> {
    let mut paths = BTreeSet::new();
    collect(ValueKind::Record(spec.inputs), record, "", &mut paths);
    let named: Vec<_> = paths.iter().map(|path| Shortened(path).to_string()).collect();
    (!named.is_empty())
        .then(|| format!("not used, since {} has no such input: {}", spec.name, named.join(", ")))
}

fn collect(kind: ValueKind, node: Node<'_>, prefix: &str, paths: &mut BTreeSet<String>) {
    match (kind, node.kind()) {
        (ValueKind::List(item), Kind::Array) | (ValueKind::Map(item), Kind::Object)
            if !item.is_scalar() =>
        {
            node.children().for_each(|(_, child)| collect(*item, child, prefix, paths));
        }
        (ValueKind::Record(_), Kind::Object) => {
            for (key, child) in node.children().filter(|(_, child)| !is_absent(*child)) {
                match kind.member(key) {
                    Some(field) if field.is_scalar() => {}
                    Some(field) => collect(field, child, &format!("{prefix}{key}."), paths),
                    None => {
                        paths.extend((paths.len() < MOST_NAMED).then(|| format!("{prefix}{key}")))
                    }
                }
            }
        }
        _ => {}
    }
}
