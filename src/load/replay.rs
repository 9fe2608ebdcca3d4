//! Verifying receipts with the tools of a catalog, with an account of which rules replayed them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{ByRule, Catalog, Edition};
use crate::input::Shortened;
use crate::json::Node;
use crate::receipt::{Claimed, Replay, Verification, Verifier};
use crate::{Run, Spec};

/// Receipts from a stranger may name any number of rules.
const MOST_LACKED: usize = 10;

/// A [`Verifier`] that loads the specs that its receipts ask for.
pub struct Replayer<'c> {
    /// `None` to replay nothing.
    catalog: Option<&'c Catalog>,
    verifier: Verifier<'static>,
    editions: ByRule<Option<Arc<Edition>>>,
    /// The account since it was last taken.
    pub used: RulesUsed,
}

/// The loaded rules that replayed receipts, and the rules that were lacking.
#[derive(Default)]
pub struct RulesUsed {
    /// By digest.
    loaded: BTreeMap<&'static str, Used>,
    /// Each as a clause that names it and says how it is lacking.
    lacked: BTreeSet<String>,
    /// How many receipts failed because their tool is here only at another version.
    pub(crate) of_other_versions: u64,
}

/// A loaded rule that replayed receipts.
pub struct Used {
    /// Its spec's path.
    pub file: String,
    /// Its description.
    pub spec: &'static Spec,
    /// How many receipts it replayed.
    pub receipts: u64,
}

impl<'c> Replayer<'c> {
    /// One that replays with these tools.
    #[must_use]
    pub fn new(catalog: &'c Catalog) -> Self {
        Self { catalog: Some(catalog), verifier: Verifier::new(&[]), ..Self::hash_only() }
    }

    /// One that replays nothing.
    #[must_use]
    pub fn hash_only() -> Self {
        Self {
            catalog: None,
            verifier: Verifier::hash_only(),
            editions: ByRule::default(),
            used: RulesUsed::default(),
        }
    }

    /// The latest replay.
    pub fn run(&mut self) -> &mut Run {
        &mut self.verifier.run
    }

    /// Checks one receipt.
    pub fn verify(&mut self, receipt: Node<'_>) -> Verification {
        let rule = Claimed::by(receipt);
        let edition = self
            .catalog
            .and_then(|catalog| self.editions.get(rule, || choose(catalog, rule)).as_deref());
        let tool = edition.map(Edition::tool).transpose();

        let mut found = self.verifier.verify_with(receipt, rule, tool.clone().ok().flatten());
        if found.replay == Replay::Skipped {
            return found;
        }

        match (edition, tool) {
            (_, Err(error)) => {
                let cause = format!("it cannot be replayed: {}", error.brief());
                found.replay = Replay::NotLoaded(cause);
            }
            (Some(edition), Ok(Some(tool))) if tool.spec().version == rule.version => {
                self.used.count(edition, tool.spec());
                if rule.digest.is_some_and(|digest| digest != tool.spec().digest) {
                    self.used.lack(rule, "is here only in another edition");
                    found.remarks.push(format!(
                        "has another kernel_digest than {}, which replayed it",
                        edition.origin()
                    ));
                }
            }
            (_, Ok(Some(_))) => {
                self.used.of_other_versions += 1;
                self.used.lack(rule, "is not here, though another version is");
            }
            // A manifest names no rule of its own.
            _ if rule.id == crate::receipt::MANIFEST_ID => {}
            _ => self.used.lack(rule, "is not here"),
        }
        found
    }
}

/// Another version cannot replay a receipt, but does make it fail.
fn choose(catalog: &Catalog, rule: Claimed<'_>) -> Option<Arc<Edition>> {
    let id = rule.id.trim();
    catalog.issuer(id, rule.version, rule.digest).or_else(|| Some(catalog.current(id)?.edition))
}

impl RulesUsed {
    fn count(&mut self, edition: &Edition, spec: &'static Spec) {
        if edition.path().is_some() {
            let new = || Used { file: edition.origin(), spec, receipts: 0 };
            self.loaded.entry(spec.digest).or_insert_with(new).receipts += 1;
        }
    }

    fn lack(&mut self, rule: Claimed<'_>, how: &str) {
        self.keep_lacked(format!("{} {} {how}", Shortened(rule.id), Shortened(rule.version)));
    }

    /// The first in order, so that the account does not depend on the threads.
    fn keep_lacked(&mut self, rule: String) {
        self.lacked.insert(rule);
        if self.lacked.len() > MOST_LACKED {
            self.lacked.pop_last();
        }
    }

    /// Adds another account.
    pub fn absorb(&mut self, other: Self) {
        for (digest, used) in other.loaded {
            let receipts = used.receipts;
            self.loaded.entry(digest).or_insert(Used { receipts: 0, ..used }).receipts += receipts;
        }
        self.of_other_versions += other.of_other_versions;
        for rule in other.lacked {
            self.keep_lacked(rule);
        }
    }

    /// The loaded rules.
    pub fn loaded(&self) -> impl Iterator<Item = &Used> {
        self.loaded.values()
    }

    /// All of it, in words.
    #[must_use]
    pub fn lines(&self) -> Vec<String> {
        let loaded = self.loaded().map(|Used { file, spec, receipts }| {
            format!("{file} ({} {}, {}) replayed {receipts}", spec.id, spec.version, spec.digest)
        });
        let lacked =
            self.lacked.iter().map(|rule| format!("{rule}: give its spec with --rules PATH"));
        loaded.chain(lacked).collect()
    }
}
