//! An audit in plain words and as JSON. Each claims no more than was shown.

use serde_json::{Value, json};

use super::{Audit, Fault};
use crate::Outcome;
use crate::load::Used;
use crate::report::counted;

const MOST_SHOWN: usize = 10;
/// What is not established about a receipt that was not replayed.
pub const NOT_REPLAYED: &str = "That a result which was not replayed follows from its input. A hash shows only that a receipt agrees with itself: anyone can edit one and hash it again.";

fn first_few(mut lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<_> = lines.by_ref().take(MOST_SHOWN).collect();
    shown.extend((lines.len() > 0).then(|| format!("and {} more", lines.len())));
    shown
}

impl Audit {
    /// `12 receipts`, or `12 receipts, 2 not replayed`, or if some are bad `1 of 12 receipts`.
    #[must_use]
    pub fn extent(&self) -> String {
        let all = counted(self.tally.receipts, "receipt");
        let not_replayed = self.tally.receipts - self.tally.replayed.total();
        match (self.tally.bad, not_replayed) {
            (0, 0) => all,
            (0, _) => format!("{all}, {not_replayed} not replayed"),
            (bad, _) => format!("{bad} of {all}"),
        }
    }

    /// What was found, each line under its topic.
    #[must_use]
    pub fn findings(&self) -> Vec<(&'static str, String)> {
        let tally = &self.tally;
        let phrases = |phrases: Vec<(u64, String)>, none: &str| {
            let told: Vec<_> = phrases
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(_, phrase)| phrase)
                .collect();
            if told.is_empty() { none.to_owned() } else { told.join("; ") }
        };
        let outcomes = Outcome::ALL.into_iter().filter(|outcome| tally.replayed.of(*outcome) > 0);
        let outcomes: Vec<_> =
            outcomes.map(|outcome| format!("{} {outcome}", tally.replayed.of(outcome))).collect();
        let of_other_versions = self.rules.of_other_versions;
        let contradicted = tally.replays_failed - of_other_versions;
        let replay = vec![
            (
                tally.replayed.total(),
                format!(
                    "gives the same result for {} ({})",
                    tally.replayed.total(),
                    outcomes.join(", ")
                ),
            ),
            (contradicted, format!("contradicts {contradicted}")),
            (
                of_other_versions,
                format!("{of_other_versions} not replayed, because that version is not here"),
            ),
            (tally.replays_faulted, format!("ends in a fault for {}", tally.replays_faulted)),
            (
                tally.not_loaded,
                format!("{} not replayed, because the spec cannot be loaded", tally.not_loaded),
            ),
            (
                tally.not_replayed,
                format!("{} not replayed, because the tool is not here", tally.not_replayed),
            ),
        ];
        let mut lines = vec![
            ("hash", format!("holds for {} of {}", tally.hashes_held, tally.receipts)),
            ("replay", phrases(replay, "skipped")),
        ];
        let mut add =
            |topic, more: Vec<String>| lines.extend(more.into_iter().map(|line| (topic, line)));
        add("rule", self.rules.lines());
        add(
            "signature",
            first_few(
                tally.signers.iter().map(|(signer, count)| format!("{count} signed by {signer}")),
            ),
        );
        let others = vec![
            (tally.signatures_failed, format!("fails for {}", tally.signatures_failed)),
            (tally.unsigned, format!("{} not signed", tally.unsigned)),
        ];
        add(
            "signature",
            Some(phrases(others, "")).into_iter().filter(|line| !line.is_empty()).collect(),
        );
        if let links @ 1.. = self.lineage.links() {
            add(
                "chain",
                vec![format!(
                    "{} to a parent, and {} not given",
                    counted(links as u64, "link"),
                    counted(self.missing_parents.len() as u64, "parent")
                )],
            );
            add(
                "chain",
                first_few(self.missing_parents.iter().map(|hash| format!("missing: {hash}"))),
            );
        }
        if let Some(manifest) = &self.manifest {
            let holds = format!(
                "{} the {} that the batch wrote for {}, unchanged and in order{}",
                if manifest.count == 1 { "this is" } else { "these are" },
                counted(manifest.count, "receipt"),
                counted(manifest.records, "record"),
                if manifest.replayed.is_some() {
                    ", and they come to its counts and totals"
                } else {
                    ""
                }
            );
            add(
                "manifest",
                vec![if manifest.mismatch().is_none() {
                    holds
                } else {
                    "does not match".to_owned()
                }],
            );
            if manifest.faulted > 0 {
                let records = counted(manifest.faulted, "record");
                add(
                    "manifest",
                    vec![format!("says that {records} faulted, and so went unchecked")],
                );
            }
            let left_out =
                Outcome::ALL.into_iter().filter(|outcome| !manifest.only.contains(outcome));
            let left_out = left_out.map(Outcome::word).collect::<Vec<_>>().join(", ");
            add(
                "manifest",
                Vec::from_iter(
                    (!left_out.is_empty())
                        .then(|| format!("--only left out these outcomes: {left_out}")),
                ),
            );
            add(
                "manifest",
                first_few(
                    manifest
                        .inputs
                        .iter()
                        .map(|[name, digest]| format!("names the input {name}, {digest}")),
                ),
            );
            add(
                "manifest",
                first_few(manifest.signers.iter().map(|signer| format!("signed by {signer}"))),
            );
        }
        let mut remarks: Vec<_> = tally.remarks.iter().collect();
        remarks.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        add(
            "remark",
            first_few(remarks.iter().map(|(remark, count)| {
                if **count == 1 {
                    format!("1 {remark}")
                } else {
                    format!("each of {count} {remark}")
                }
            })),
        );
        lines
    }

    /// What a pass would not show.
    #[must_use]
    pub fn not_established(&self) -> Vec<&'static str> {
        let is_vouched_for =
            self.manifest.as_ref().is_some_and(|manifest| !manifest.signers.is_empty());
        let not_replayed =
            self.tally.not_replayed + self.tally.not_loaded + self.tally.replays_faulted;
        let limits = [
            (self.demands.hash_only || not_replayed > 0, NOT_REPLAYED),
            (
                self.rules.loaded().next().is_some(),
                "That a loaded rule is the one agreed. Read it, or compare its digest with its author's.",
            ),
            (
                self.tally.unsigned > 0 && !is_vouched_for,
                "Who issued a receipt that is not signed.",
            ),
            (
                is_vouched_for || !self.tally.signers.is_empty(),
                "Whose a key is. Get its did:key from its owner, and compare.",
            ),
            (
                self.manifest.is_none() && self.tally.receipts > 1,
                "That none was left out, added or moved, which takes the batch's manifest.",
            ),
            (
                self.manifest.is_some() && !is_vouched_for,
                "That the manifest is the original. It is not signed, so anyone could write another.",
            ),
            (
                self.manifest.as_ref().is_some_and(|manifest| manifest.replayed.is_none()),
                "That the manifest's counts and totals are right, which takes a replay of every record.",
            ),
            (!self.missing_parents.is_empty(), "Anything about the parents that were not given."),
            (true, "That the inputs are true, or the time right."),
        ];
        limits.into_iter().filter(|(applies, _)| *applies).map(|(_, limit)| limit).collect()
    }

    /// All of it, with the faults that were reported.
    #[must_use]
    pub fn to_json(&self, faults: &[Fault]) -> Value {
        let tally = &self.tally;
        let manifest = self.manifest.as_ref().map(|manifest| json!({"holds": manifest.mismatch().is_none(), "receipts": manifest.count, "signers": manifest.signers}));
        let rules = self.rules.loaded().map(|Used { file, spec, receipts }| {
            json!({
                "file": file, "id": spec.id, "version": spec.version, "kernel_digest": spec.digest,
                "receipts": receipts,
            })
        });

        json!({
            "valid": self.is_ok(), "receipts": tally.receipts, "bad": tally.bad,
            "hash": {"holds": tally.hashes_held},
            "replay": {
                "same": Value::from_iter(Outcome::ALL.map(|outcome| (outcome.word(), tally.replayed.of(outcome)))),
                "contradicted": tally.replays_failed, "faulted": tally.replays_faulted,
                "not_replayed": tally.not_replayed + tally.not_loaded,
            },
            "rules": Value::from_iter(rules),
            "signature": {"signers": tally.signers, "failed": tally.signatures_failed, "unsigned": tally.unsigned},
            "chain": {"links": self.lineage.links(), "missing_parents": self.missing_parents},
            "manifest": manifest,
            "faults": Value::from_iter(faults.iter().map(|fault| json!({"place": fault.place, "cause": fault.cause}))),
            "findings": Value::from_iter(self.findings().into_iter().map(|(topic, text)| json!({"topic": topic, "text": text}))),
            "not_established": self.not_established(),
        })
    }

    /// Verifies one file, and gives [`Audit::to_json`] with its first faults.
    ///
    /// # Errors
    /// If reading fails.
    pub fn json_of(
        mut self,
        name: &str,
        input: impl std::io::Read + Send,
        jobs: std::num::NonZeroUsize,
    ) -> std::io::Result<Value> {
        let mut faults = Faults::default();
        self.read(name, input, jobs, |fault| {
            faults.keep(fault);
            Ok(())
        })?;
        self.finish().into_iter().for_each(|fault| faults.keep(fault));
        Ok(self.to_json(&faults.0))
    }
}

/// The first faults, for JSON that stays small.
#[derive(Default)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    const MOST: usize = 1000;

    /// Keeps one, if there is room.
    pub fn keep(&mut self, fault: Fault) {
        self.0.extend((self.0.len() < Self::MOST).then_some(fault));
    }
}
