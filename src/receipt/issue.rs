//! Writing receipts. The envelope is constant for a tool and a time, and the hashed bytes are copied in as they are,
//! so a receipt is itself in canonical form.

use std::ops::Range;

use super::envelope::{BUILD_TYPE, CONTEXT, PAYLOAD_TYPE};
use super::hash::{ExecutionHash, hash_pair};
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

/// Receipts as JSON Lines. They are hashed in place, two at a time, which is faster than one by one.
#[derive(Debug, Default)]
pub struct Receipts {
    lines: Vec<u8>,
    waiting: Option<Unhashed>,
}

/// Where a hash still has to go, and where its preimage stands.
#[derive(Debug)]
struct Unhashed {
    hash: usize,
    preimage: Range<usize>,
}

impl Receipts {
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
        let latest = Unhashed { hash, preimage };
        let Some(earlier) = self.waiting.take() else { return self.waiting = Some(latest) };
        let [first, second] = hash_pair([&earlier, &latest].map(|unhashed| self.preimage(unhashed)));
        self.complete(&earlier, &first);
        self.complete(&latest, &second);
    }

    /// The receipts so far, each with its line end.
    pub fn lines(&mut self) -> &[u8] {
        if let Some(last) = self.waiting.take() {
            self.complete(&last, &ExecutionHash::of(self.preimage(&last)));
        }
        &self.lines
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.waiting = None;
    }

    fn preimage(&self, unhashed: &Unhashed) -> &[u8] {
        self.lines.get(unhashed.preimage.clone()).unwrap_or_default()
    }

    #[inline(always)]
    fn complete(&mut self, Unhashed { hash: at, preimage }: &Unhashed, hash: &ExecutionHash) {
        let mut write = |at: usize, text: &str| {
            self.lines.get_mut(at..at + text.len()).map(|place| place.copy_from_slice(text.as_bytes()))
        };
        write(*at, hash.as_str());
        write(preimage.start, ",");
        write(preimage.end - 1, ",");
    }
}
