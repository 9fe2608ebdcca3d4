//! A batch's manifest: one further receipt that commits to the input, the counts, the totals and
//! the receipts in order.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::batch::{Counts, NO_RECEIPT, Summary};
use crate::json::{Document, Node};
use crate::load::Catalog;
use crate::receipt::{Issuer, Issuing, MANIFEST_ID, Receipts, Verifier, canonical};
use crate::{Outcome, Tool, limits, report};

const VERSION: &str = "1.0.0";
const MOST_CHECKPOINTS: usize = 32;

/// The digest of some receipts in order: the SHA-256 of their own SHA-256s, one after another.
#[derive(Clone)]
pub struct Sequence {
    hasher: Sha256,
    count: u64,
    /// The digest so far after each `stride` receipts, which shows roughly where two sequences
    /// part.
    checkpoints: Vec<String>,
    stride: u64,
}

impl Default for Sequence {
    fn default() -> Self {
        Self { hasher: Sha256::new(), count: 0, checkpoints: Vec::new(), stride: 1 }
    }
}

impl Sequence {
    /// The SHA-256 of each receipt, which any thread can work out.
    #[must_use]
    pub fn digests_of(receipts: &Receipts) -> Vec<[u8; 32]> {
        crate::receipt::digest_all(receipts.each().map(|(line, _)| line))
    }

    /// Adds receipts by their SHA-256.
    pub fn extend(&mut self, digests: &[[u8; 32]]) {
        for digest in digests {
            if self.checkpoints.len() == MOST_CHECKPOINTS {
                self.checkpoints = self.checkpoints.iter().skip(1).step_by(2).cloned().collect();
                self.stride *= 2;
            }
            self.hasher.update(digest);
            self.count += 1;
            if self.count.is_multiple_of(self.stride) {
                self.checkpoints.push(self.digest());
            }
        }
    }

    fn digest(&self) -> String {
        const_hex::encode(self.hasher.clone().finalize())
    }
}

/// The SHA-256 of a receipt's canonical form. What is no receipt gets one that none has.
pub fn digest_of(receipt: Option<Node<'_>>) -> [u8; 32] {
    Sha256::digest(receipt.and_then(|receipt| canonical(receipt).ok()).unwrap_or_default()).into()
}

/// The manifest of a batch, as one line. `only` has the outcomes that got receipts, and `options`
/// those that decided how the files were read.
#[must_use]
pub fn manifest(
    summary: &Summary,
    sequence: &Sequence,
    only: &[Outcome],
    options: &str,
    issuing: &Issuing,
) -> String {
    let (spec, mut payload) = (summary.spec, report::figures(summary));
    let inputs = summary
        .files
        .iter()
        .map(|file| json!({"name": file.name, "digest": file.digest, "records": file.records}));
    let parameters = json!({
        "tool_id": spec.id, "tool_version": spec.version, "kernel_digest": spec.digest, "inputs": Value::from_iter(inputs),
        "options": options, "only": Value::from_iter(only.iter().map(|outcome| outcome.word())),
    });
    let Sequence { count, checkpoints, stride, .. } = sequence;
    payload.insert(
        "receipts".to_owned(),
        json!({"count": count, "digest": sequence.digest(), "stride": stride, "checkpoints": checkpoints}),
    );
    let preimage = json!({"output_payload": payload, "policy_parameters": parameters}).to_string();
    let preimage = Document::parse(preimage.as_bytes(), limits::RECEIPT_NESTING)
        .unwrap_or_default()
        .root()
        .to_canonical();
    Issuer::of(MANIFEST_ID, VERSION, None, None, issuing).line("[]", &preimage)
}

/// A manifest, and the receipts that have been held to it so far.
pub struct Manifest {
    pub signers: Vec<String>,
    pub count: u64,
    pub records: u64,
    /// How many of the records with no receipt it puts down to a fault.
    pub faulted: u64,
    /// The name and the digest of each file that the batch read.
    pub inputs: Vec<[String; 2]>,
    /// The outcomes whose records got a receipt.
    pub only: Vec<Outcome>,
    /// What the replays come to, for as long as they can show all of the batch's figures.
    pub replayed: Option<Summary>,
    figures: Value,
    digest: String,
    stride: u64,
    checkpoints: Vec<String>,
    seen: Sequence,
    /// How many receipts are known to be as it says, and where the first is known not to be.
    agreed: u64,
    parted: Option<u64>,
}

impl Manifest {
    pub fn read(manifest: Node<'_>, catalog: &Catalog) -> Result<Self, String> {
        let verification = Verifier::hash_only().verify(manifest);
        verification.failure().map_or(Ok(()), |cause| Err(cause.to_owned()))?;
        let text = |path: &str| manifest.at(path).map_or("", Node::text);
        let number = |key: &str| text(&format!("output_payload.{key}")).parse::<u64>().ok();
        let numbers = number("receipts.count")
            .zip(number("receipts.stride").filter(|stride| *stride > 0))
            .zip(number("records"));
        let numbers =
            numbers.filter(|_| [text("tool_id"), text("tool_version")] == [MANIFEST_ID, VERSION]);
        let ((count, stride), records) = numbers.ok_or(format!(
            "it is not a manifest, which is a receipt of {MANIFEST_ID} {VERSION}"
        ))?;
        let checkpoints =
            manifest.at("output_payload.receipts.checkpoints").unwrap_or(Node::NULL).children();
        let checkpoints = checkpoints.map(|(_, digest)| digest.text().to_owned()).collect();
        let (signers, digest) =
            (verification.signers?, text("output_payload.receipts.digest").to_owned());
        let only = manifest.at("policy_parameters.only").unwrap_or(Node::NULL).children();
        let inputs = manifest.at("policy_parameters.inputs").unwrap_or(Node::NULL).children();
        let inputs = inputs.map(|(_, file)| {
            ["name", "digest"].map(|key| file.get(key).map_or("", Node::text).to_owned())
        });

        let rule_digest = text("policy_parameters.kernel_digest");
        let edition = catalog.issuer(
            text("policy_parameters.tool_id"),
            text("policy_parameters.tool_version"),
            Some(rule_digest),
        );
        // Another edition of the rule may mark other amounts.
        let spec = edition
            .filter(|edition| edition.digest().as_deref() == Some(rule_digest))
            .and_then(|edition| edition.tool().ok())
            .map(Tool::spec);

        let figures =
            manifest.get("output_payload").and_then(|payload| payload.to_canonical().parse().ok());
        Ok(Self {
            signers,
            count,
            records,
            faulted: number(report::FAULTED).unwrap_or(0),
            inputs: inputs.collect(),
            only: only.filter_map(|(_, word)| word.text().parse().ok()).collect(),
            replayed: spec.map(Summary::new),
            figures: figures.unwrap_or_default(),
            digest,
            stride,
            checkpoints,
            seen: Sequence::default(),
            agreed: 0,
            parted: None,
        })
    }

    pub fn see(&mut self, digests: &[[u8; 32]]) {
        for digest in digests {
            self.seen.extend(&[*digest]);
            let count = self.seen.count;
            if self.parted.is_none() && count.is_multiple_of(self.stride) {
                match self.checkpoints.get((count / self.stride - 1) as usize) {
                    Some(checkpoint) if *checkpoint == self.seen.digest() => self.agreed = count,
                    Some(_) => self.parted = Some(count),
                    None => {}
                }
            }
        }
    }

    /// Call it with the outcomes and the error codes of the replays, once every receipt has been
    /// seen.
    pub fn finish(&mut self, mut outcomes: Counts, mut errors: BTreeMap<&'static str, u64>) {
        let is_whole = outcomes.total() == self.count
            && Outcome::ALL.iter().all(|outcome| self.only.contains(outcome));
        self.replayed = self.replayed.take().filter(|_| is_whole);

        let without_receipt = self.records.saturating_sub(self.count);
        outcomes.faulted = self.faulted.min(without_receipt);
        outcomes.count_unreadable(without_receipt - outcomes.faulted);
        errors.extend((outcomes.unreadable > 0).then_some((NO_RECEIPT, outcomes.unreadable)));
        if let Some(summary) = &mut self.replayed {
            (summary.counts, summary.errors) = (outcomes, errors);
        }
    }

    /// Whoever writes a manifest could put false totals over true receipts.
    fn false_figure(&self) -> Option<String> {
        let summary = self.replayed.as_ref()?;
        if summary.counts.faulted != self.faulted {
            return Some("it counts more faults than it has records with no receipt".to_owned());
        }

        let figures = report::figures(summary);
        let (name, _) =
            figures.into_iter().find(|(name, figure)| self.figures.get(name) != Some(figure))?;
        Some(format!("it has other figures under {name} than the receipts come to"))
    }

    pub fn mismatch(&self) -> Option<String> {
        let (seen, count) = (self.seen.count, self.count);
        let what = match seen.cmp(&count) {
            std::cmp::Ordering::Equal if self.seen.digest() == self.digest => {
                return self.false_figure();
            }
            std::cmp::Ordering::Equal => {
                "a receipt was signed again, edited, replaced or moved".to_owned()
            }
            order => format!(
                "it has {count} receipts and {seen} were given, so at least one was {}",
                if order.is_lt() { "removed" } else { "added" }
            ),
        };
        let (first, last) =
            (self.agreed + 1, self.parted.unwrap_or(count.min(seen) + u64::from(seen != count)));
        Some(if first >= last {
            format!("{what}; they first differ at receipt {first}")
        } else {
            format!("{what}; they first differ within receipts {first} to {last}")
        })
    }
}
