//! Writing receipts. The envelope is constant for a tool and a time, and the hashed bytes are copied in as they are,
//! so a receipt is itself in canonical form.

use std::ops::Range;

use super::envelope::{BUILD_TYPE, CONTEXT, PAYLOAD_TYPE};
use super::hash::hash_all;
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
        receipts.seal();
        String::from_utf8_lossy(receipts.lines().trim_ascii_end()).into_owned()
    }
}

/// Receipts as JSON Lines. They are hashed in place and all at once, which is faster than one by one.
#[derive(Debug, Default)]
pub struct Receipts {
    lines: Vec<u8>,
    places: Vec<Place>,
}

/// Where the parts of one receipt stand.
#[derive(Debug)]
struct Place {
    line: Range<usize>,
    hash: usize,
    preimage: Range<usize>,
}

impl Receipts {
    /// Adds the receipt of a run. It is not whole before [`seal`](Self::seal).
    #[inline]
    pub fn push(&mut self, issuer: &Issuer, run: &Run) {
        let mut append = |text: &str| {
            self.lines.extend_from_slice(text.as_bytes());
            self.lines.len() - text.len()..self.lines.len()
        };
        let start = append(&issuer.before_flags).start;
        append(run.flags());
        let hash = append(r#","compute_mode":"server","execution_hash":""#).end;
        append(&issuer.from_hash);
        // The preimage's braces stand where the receipt has commas, until it is hashed.
        let preimage = append(run.preimage());
        let end = append(&issuer.after_parameters).end;
        self.places.push(Place { line: start..end - 1, hash, preimage });
    }

    /// Hashes them. Call it once, after the last [`push`](Self::push).
    pub fn seal(&mut self) {
        let hashes =
            hash_all(self.places.iter().map(|place| self.lines.get(place.preimage.clone()).unwrap_or_default()));
        for (place, hash) in hashes.iter().filter_map(|(index, hash)| Some((self.places.get(*index)?, hash))) {
            let mut write = |at: usize, text: &str| {
                self.lines.get_mut(at..at + text.len()).map(|place| place.copy_from_slice(text.as_bytes()))
            };
            write(place.hash, hash.as_str());
            write(place.preimage.start, ",");
            write(place.preimage.end - 1, ",");
        }
    }

    /// All of them, each with its line end.
    #[must_use]
    pub fn lines(&self) -> &[u8] {
        &self.lines
    }

    /// Each receipt, with no line end, and its execution hash.
    pub fn each(&self) -> impl Iterator<Item = (&[u8], &str)> {
        let part = |range: Range<usize>| self.lines.get(range).unwrap_or_default();
        let hash = move |place: &Place| str::from_utf8(part(place.hash..place.hash + 64)).unwrap_or_default();
        self.places.iter().map(move |place| (part(place.line.clone()), hash(place)))
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.places.clear();
    }
}
