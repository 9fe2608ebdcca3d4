//! Verifying stored receipts together, and saying what that established and what it did not.

mod lineage;
mod manifest;
mod statement;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::num::NonZeroUsize;

pub use manifest::{Sequence, manifest};
pub use statement::{Faults, NOT_REPLAYED};
pub use stored::{Place, for_each_receipt};

use self::lineage::Lineage;
use self::manifest::Manifest;
use crate::batch::Counts;
use crate::json::Node;
use crate::load::{Catalog, Replayer, RulesUsed};
use crate::receipt::{MANIFEST_ID, Replay, Verification};
use crate::{Run, Tool, limits};

/// How many kinds of remark and how many signers are counted.
const MOST_KINDS: usize = 1000;
const LOOSE_MANIFEST: &str = "is a manifest, which the receipts are held to only with --manifest";

/// What is asked of each receipt, beyond what it claims itself.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    /// Replay nothing.
    pub hash_only: bool,
    /// Fail a receipt whose tool is not here.
    pub require_replay: bool,
    /// Each must have signed it, or the manifest.
    pub signers: Vec<String>,
}

impl Demands {
    /// Why it is a bad receipt, or does not meet these.
    #[must_use]
    pub fn failure_of(&self, verification: &Verification) -> Option<String> {
        let missing =
            |signers: &[String]| self.signers.iter().find(|signer| !signers.contains(signer));
        match (verification.failure(), &verification.replay) {
            (Some(cause), _) => Some(cause.to_owned()),
            (_, Replay::UnknownTool(id)) if self.require_replay => {
                Some(format!("it cannot be replayed: the tool {id:?} is not here"))
            }
            _ => missing(verification.signers.as_ref().ok()?)
                .map(|signer| format!("it is not signed by {signer}")),
        }
    }
}

/// A bad receipt, or something wrong with the receipts as a whole.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The file, and the line in it if it is one receipt.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

#[derive(Default)]
struct Tally {
    receipts: u64,
    bad: u64,
    hashes_held: u64,
    replayed: Counts,
    /// The refusals among those, by their first error code.
    errors: BTreeMap<&'static str, u64>,
    replays_failed: u64,
    replays_faulted: u64,
    not_loaded: u64,
    not_replayed: u64,
    unsigned: u64,
    signatures_failed: u64,
    signers: BTreeMap<String, u64>,
    remarks: BTreeMap<String, u64>,
}

/// What one thread found since it last handed over.
#[derive(Default)]
struct Part {
    tally: Tally,
    faults: Vec<(Place, String)>,
    lineage: Lineage,
    digests: Vec<[u8; 32]>,
}

/// The verification of one file or several.
pub struct Audit {
    catalog: Catalog,
    rules: RulesUsed,
    demands: Demands,
    receipt_bytes: usize,
    tally: Tally,
    lineage: Lineage,
    manifest: Option<Manifest>,
    /// Set by [`Audit::finish`].
    missing_parents: BTreeSet<String>,
    has_other_faults: bool,
}

fn count_kinds(all: &mut BTreeMap<String, u64>, more: impl IntoIterator<Item = (String, u64)>) {
    for (kind, count) in more {
        if all.len() < MOST_KINDS || all.contains_key(&kind) {
            *all.entry(kind).or_default() += count;
        }
    }
}

impl Audit {
    /// One that has seen no receipt, and replays with these tools.
    #[must_use]
    pub fn new(tools: &[&'static dyn Tool], demands: Demands) -> Self {
        Self::with_catalog(Catalog::new(tools), demands)
    }

    /// The same, with specs that are loaded as receipts ask for them.
    #[must_use]
    pub fn with_catalog(catalog: Catalog, demands: Demands) -> Self {
        Self {
            catalog,
            rules: RulesUsed::default(),
            demands,
            receipt_bytes: limits::receipt_bytes(),
            tally: Tally::default(),
            lineage: Lineage::default(),
            manifest: None,
            missing_parents: BTreeSet::new(),
            has_other_faults: false,
        }
    }

    /// The same, for receipts of at most this many bytes.
    #[must_use]
    pub fn within(self, receipt_bytes: usize) -> Self {
        Self { receipt_bytes, ..self }
    }

    /// Fails the audit for something that is not one receipt's fault.
    pub fn reject(&mut self, place: String, cause: String) -> Fault {
        self.has_other_faults = true;
        Fault { place, cause }
    }

    /// Holds the receipts that follow to a batch's manifest. Those who signed it need not have
    /// signed each receipt.
    ///
    /// # Errors
    /// If it is not a sound manifest.
    pub fn expect(&mut self, manifest: Node<'_>) -> Result<(), String> {
        let manifest = Manifest::read(manifest, &self.catalog)?;
        self.demands.signers.retain(|signer| !manifest.signers.contains(signer));
        self.manifest = Some(manifest);
        Ok(())
    }

    /// Verifies each receipt in a file, and tells `report` of the bad ones, in order.
    ///
    /// # Errors
    /// If reading or reporting fails.
    pub fn read(
        &mut self,
        name: &str,
        input: impl Read + Send,
        jobs: NonZeroUsize,
        mut report: impl FnMut(Fault) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let Self { catalog, rules, demands, receipt_bytes, tally, lineage, manifest, .. } = self;
        let (before, wants_digests) = (tally.receipts, manifest.is_some());
        let spec = manifest.as_ref().and_then(|manifest| Some(manifest.replayed.as_ref()?.spec));
        let new_worker = || {
            let mut verifier =
                if demands.hash_only { Replayer::hash_only() } else { Replayer::new(catalog) };
            *verifier.run() = spec.map(|spec| Run::tallying(spec, false)).unwrap_or_default();
            (verifier, Part::default())
        };
        let work = |(verifier, part): &mut (Replayer<'_>, Part),
                    place,
                    receipt: Result<Node<'_>, String>| {
            part.tally.receipts += 1;
            part.digests
                .extend(wants_digests.then(|| manifest::digest_of(receipt.as_ref().ok().copied())));
            let result = receipt.and_then(|receipt| {
                let found = verifier.verify(receipt);
                part.tally.count(found, verifier.run(), demands)?;
                part.lineage.add(receipt, || format!("{name}:{place}"))
            });
            part.faults.extend(result.err().map(|cause| (place, cause)));
        };
        let read =
            for_each_receipt(input, *receipt_bytes, jobs, new_worker, work, |(verifier, part)| {
                rules.absorb(std::mem::take(&mut verifier.used));
                let part = std::mem::take(part);
                tally.absorb(part.tally, part.faults.len());
                lineage.absorb(part.lineage);
                manifest.iter_mut().for_each(|manifest| manifest.see(&part.digests));
                part.faults.into_iter().try_for_each(|(place, cause)| {
                    report(Fault { place: format!("{name}:{place}"), cause })
                })
            });
        let cause = match read {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => error.to_string(),
            Err(error) => return Err(error),
            Ok(_) if self.tally.receipts == before => "it holds no receipt".to_owned(),
            Ok(mut workers) => {
                if let Some(summary) =
                    self.manifest.as_mut().and_then(|manifest| manifest.replayed.as_mut())
                {
                    for (verifier, _) in &mut workers {
                        if let Some(tally) = verifier.run().tally() {
                            summary.add_tally(tally);
                        }
                    }
                }
                return Ok(());
            }
        };
        report(self.reject(name.to_owned(), cause))
    }

    /// What is wrong with the chains or against the manifest, once every file has been read.
    pub fn finish(&mut self) -> Vec<Fault> {
        let (mut faults, missing) = self.lineage.check();
        self.tally.bad += faults.len() as u64;
        if let Some(manifest) = &mut self.manifest {
            manifest.finish(self.tally.replayed, self.tally.errors.clone());
            faults.extend(
                manifest.mismatch().map(|cause| Fault { place: "manifest".to_owned(), cause }),
            );
        }
        (self.missing_parents, self.has_other_faults) =
            (missing, self.has_other_faults || !faults.is_empty());
        faults
    }

    /// Whether a replay ended in a fault, which neither confirms nor refutes its receipt.
    #[must_use]
    pub fn has_faulted(&self) -> bool {
        self.tally.replays_faulted > 0
    }

    /// Whether there were receipts, and nothing was wrong.
    #[must_use]
    pub fn is_ok(&self) -> bool {
        self.tally.receipts > 0 && self.tally.bad == 0 && !self.has_other_faults
    }
}

impl Tally {
    fn count(
        &mut self,
        verification: Verification,
        replay: &Run,
        demands: &Demands,
    ) -> Result<(), String> {
        let failure = demands.failure_of(&verification);
        self.hashes_held += u64::from(verification.hash.is_ok());
        match verification.replay {
            Replay::Matched(outcome) => {
                self.replayed.count(outcome);
                replay
                    .error_code()
                    .into_iter()
                    .for_each(|code| *self.errors.entry(code).or_default() += 1);
            }
            Replay::Failed(_) => self.replays_failed += 1,
            Replay::Faulted(_) => self.replays_faulted += 1,
            Replay::NotLoaded(_) => self.not_loaded += 1,
            Replay::UnknownTool(id) => {
                self.not_replayed += 1;
                count_kinds(
                    &mut self.remarks,
                    (id == MANIFEST_ID).then(|| (LOOSE_MANIFEST.to_owned(), 1)),
                );
            }
            Replay::Skipped => {}
        }
        match verification.signers {
            Ok(signers) => {
                self.unsigned += u64::from(signers.is_empty());
                count_kinds(
                    &mut self.signers,
                    BTreeSet::from_iter(signers).into_iter().map(|signer| (signer, 1)),
                );
            }
            Err(_) => self.signatures_failed += 1,
        }
        count_kinds(&mut self.remarks, verification.remarks.into_iter().map(|remark| (remark, 1)));
        failure.map_or(Ok(()), Err)
    }

    fn absorb(&mut self, part: Self, bad: usize) {
        self.receipts += part.receipts;
        self.bad += bad as u64;
        self.hashes_held += part.hashes_held;
        self.replayed.add(part.replayed);
        part.errors
            .into_iter()
            .for_each(|(code, count)| *self.errors.entry(code).or_default() += count);
        self.replays_failed += part.replays_failed;
        self.replays_faulted += part.replays_faulted;
        self.not_loaded += part.not_loaded;
        self.not_replayed += part.not_replayed;
        self.unsigned += part.unsigned;
        self.signatures_failed += part.signatures_failed;
        count_kinds(&mut self.signers, part.signers);
        count_kinds(&mut self.remarks, part.remarks);
    }
}
