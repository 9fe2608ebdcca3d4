//! Writing receipts. The envelope is constant for a tool and a time, and the hashed bytes are copied in as they are,
//! so a receipt is itself in canonical form.

use std::ops::Range;

use super::envelope::{BUILD_TYPE, CONTEXT, PAYLOAD_TYPE};
use super::hash::{ExecutionHash, hash_each};
use crate::json::write_string;
use crate::{Run, Spec, Timestamp};

/// Writes one tool's receipts.
#[derive(Clone, Debug)]
pub struct Issuer {
    before_flags: String,
    /// Starts with room for the hash.
    from_hash: String,
    after_parameters: String,
}

impl Issuer {
    /// For receipts that say they were generated at this time.
    #[must_use]
    pub fn new(spec: &Spec, generated_at: Timestamp) -> Self {
        let Spec { id, version, digest, .. } = spec;
        let identity = format!(r#"{{"buildType":"{BUILD_TYPE}","kernel_digest":"{digest}"}}"#);
        let signature =
            format!(r#"{{"build_identity":{identity},"payload":"","payloadType":"{PAYLOAD_TYPE}","signatures":[]}}"#);
        let chain = r#"{"chain_depth":0,"parent_hashes":[],"parent_tool_ids":[]}"#;
        let mut from_hash = format!(r#"{:64}","generated_at":"{generated_at}""#, "");
        if let Some(mandate_type) = spec.mandate_type {
            from_hash.push_str(r#","mandate_type":"#);
            write_string(&mut from_hash, mandate_type);
        }
        Self {
            before_flags: format!(
                r#"{{"@context":"{CONTEXT}","audit_signature":{signature},"chain":{chain},"chaingraph_version":"0.4.0","compliance_flags":"#
            ),
            from_hash,
            after_parameters: format!(r#""tool_id":"{id}","tool_version":"{version}"}}"#) + "\n",
        }
    }

    /// The receipt of a run, as one line with no line end.
    #[must_use]
    pub fn receipt(&self, run: &Run) -> String {
        let mut receipts = Receipts::default();
        receipts.push(self, run);
        String::from_utf8_lossy(receipts.lines().trim_ascii_end()).into_owned()
    }
}

/// Receipts as JSON Lines. They are hashed in place, several at a time, which is faster than one by one.
#[derive(Debug, Default)]
pub struct Receipts {
    lines: Vec<u8>,
    /// Where each hash still has to go, and where its preimage stands.
    unhashed: Vec<(usize, Range<usize>)>,
    hashes: Vec<(usize, ExecutionHash)>,
}

impl Receipts {
    /// How many to gather while they are still in the processor's nearest caches.
    const HASHED_TOGETHER: usize = 16;

    /// Adds the receipt of a run.
    #[inline]
    pub fn push(&mut self, issuer: &Issuer, run: &Run) {
        let mut append = |text: &str| {
            self.lines.extend_from_slice(text.as_bytes());
            self.lines.len() - text.len()..self.lines.len()
        };
        append(&issuer.before_flags);
        append(run.flags());
        let hash = append(r#","compute_mode":"server","execution_hash":""#).end;
        append(&issuer.from_hash);
        // The preimage's braces stand where the receipt has commas, until it is hashed.
        let preimage = append(run.preimage());
        append(&issuer.after_parameters);
        self.unhashed.push((hash, preimage));
        if self.unhashed.len() == Self::HASHED_TOGETHER {
            self.hash();
        }
    }

    /// The receipts so far, each with its line end.
    pub fn lines(&mut self) -> &[u8] {
        self.hash();
        &self.lines
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.unhashed.clear();
    }

    fn hash(&mut self) {
        let preimages = self.unhashed.iter().map(|(_, preimage)| self.lines.get(preimage.clone()).unwrap_or_default());
        hash_each(preimages, |index, hash| self.hashes.push((index, hash)));
        for (index, hash) in self.hashes.drain(..) {
            let Some((at, preimage)) = self.unhashed.get(index) else { continue };
            for (at, text) in [(*at, hash.as_str()), (preimage.start, ","), (preimage.end - 1, ",")] {
                self.lines.get_mut(at..at + text.len()).unwrap_or_default().copy_from_slice(text.as_bytes());
            }
        }
        self.unhashed.clear();
    }
}
