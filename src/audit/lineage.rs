//! Finding each receipt's parents among the receipts given. A parent may come anywhere, so a few
//! bytes are kept of each.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Fault;
use crate::json::Node;
use crate::receipt::{Chain, hash_bytes};

/// A sound receipt. The same input under other parents gives the same hash at another depth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Known {
    hash: [u8; 32],
    tool: u64,
    depth: u32,
}

#[derive(Default)]
pub struct Lineage {
    known: Vec<Known>,
    /// Each receipt that has parents, and its place.
    children: Vec<(Known, Chain, String)>,
}

fn tool_number(id: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(id)
}

impl Lineage {
    pub fn add(&mut self, receipt: Node<'_>, place: impl FnOnce() -> String) -> Result<(), String> {
        let chain = Chain::read(receipt.get("chain").unwrap_or(Node::NULL))
            .map_err(|cause| format!("its chain is not usable: {cause}"))?;
        let text = |key: &str| receipt.get(key).map_or("", Node::text);
        let known = Known {
            hash: hash_bytes(text("execution_hash")).unwrap_or_default(),
            tool: tool_number(text("tool_id")),
            depth: chain.depth,
        };
        self.known.push(known);
        if chain != Chain::default() {
            self.children.push((known, chain, place()));
        }
        Ok(())
    }

    pub fn absorb(&mut self, part: Self) {
        self.known.extend(part.known);
        self.children.extend(part.children);
    }

    /// How many links to a parent there are.
    pub fn links(&self) -> usize {
        self.children.iter().map(|(_, chain, _)| chain.parents.len()).sum()
    }

    /// The receipts whose chain contradicts their parents, and the hashes of the parents that were
    /// not given.
    pub fn check(&mut self) -> (Vec<Fault>, BTreeSet<String>) {
        if !self.children.is_empty() {
            self.known.sort_unstable();
        }
        let mut missing = BTreeSet::new();
        let faults = self.children.iter().filter_map(|(child, chain, place)| {
            let cause = self.contradiction(*child, chain, &mut missing)?;
            Some(Fault { place: place.clone(), cause })
        });
        (faults.collect(), missing)
    }

    fn between(&self, low: Known, high: Known) -> &[Known] {
        self.known
            .get(
                self.known.partition_point(|known| *known < low)
                    ..self.known.partition_point(|known| *known <= high),
            )
            .unwrap_or_default()
    }

    fn contradiction(
        &self,
        child: Known,
        chain: &Chain,
        missing: &mut BTreeSet<String>,
    ) -> Option<String> {
        let mut could_be_this_deep = false;
        for (spelt, id) in &chain.parents {
            let (hash, tool) = (hash_bytes(spelt)?, tool_number(id));
            let with_hash = self.between(
                Known { hash, tool: 0, depth: 0 },
                Known { hash, tool: u64::MAX, depth: u32::MAX },
            );
            let of_tool =
                |depth| self.between(Known { hash, tool, depth: 0 }, Known { hash, tool, depth });
            match of_tool(chain.depth - 1).last() {
                Some(parent) => could_be_this_deep |= parent.depth + 1 == chain.depth,
                None if with_hash
                    .first()
                    .into_iter()
                    .chain(with_hash.last())
                    .all(|known| *known == child) =>
                {
                    could_be_this_deep = true;
                    missing.insert(spelt.clone());
                }
                None if of_tool(u32::MAX).is_empty() => {
                    return Some(format!(
                        "its parent {spelt} is not of the tool {id:?}, as its chain says"
                    ));
                }
                None => {
                    return Some(format!(
                        "its chain_depth ({}) is not above that of its parent {spelt}",
                        chain.depth
                    ));
                }
            }
        }
        (!could_be_this_deep).then(|| {
            format!("its chain_depth ({}) is not one more than its parents' greatest", chain.depth)
        })
    }
}
