//! Remembering what was found for each rule that receipts name, since a file has many of each.

use crate::receipt::Claimed;

/// Receipts from a stranger may name any number of rules.
const MOST_REMEMBERED: usize = 64;

pub struct ByRule<T> {
    known: Vec<Known<T>>,
}

struct Known<T> {
    id: String,
    version: String,
    digest: Option<String>,
    found: T,
}

impl<T> Default for ByRule<T> {
    fn default() -> Self {
        Self { known: Vec::new() }
    }
}

impl<T> ByRule<T> {
    #[expect(clippy::indexing_slicing, reason = "the index was just found, or just pushed")]
    pub fn get(&mut self, rule: Claimed<'_>, find: impl FnOnce() -> T) -> &T {
        let is_for_it = |known: &Known<T>| {
            known.id == rule.id
                && known.version == rule.version
                && known.digest.as_deref() == rule.digest
        };

        let index = self.known.iter().position(is_for_it).unwrap_or_else(|| {
            self.known.truncate(MOST_REMEMBERED - 1);
            self.known.push(Known {
                id: rule.id.to_owned(),
                version: rule.version.to_owned(),
                digest: rule.digest.map(str::to_owned),
                found: find(),
            });
            self.known.len() - 1
        });
        &self.known[index].found
    }
}
