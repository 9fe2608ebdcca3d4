//! Writing receipts. The envelope is constant for a tool and a time, and the hashed bytes are
//! copied in as they are, so a receipt is itself in canonical form.

use std::ops::Range;

use super::envelope::{BUILD_TYPE, CONTEXT, PAYLOAD_TYPE};
use super::hash::{ExecutionHash, digest_all};
use super::{Chain, Signer};
use crate::json::write_string;
use crate::{Run, Spec, Timestamp};

/// The time that `SOURCE_DATE_EPOCH` fixes, if it is set.
///
/// # Errors
/// If it is no count of seconds.
pub fn source_date() -> Result<Option<Timestamp>, String> {
    let seconds = std::env::var("SOURCE_DATE_EPOCH").ok().filter(|seconds| !seconds.is_empty());
    let read = |seconds: &str| {
        Timestamp::from_second(seconds.trim().parse::<u64>().ok()?.try_into().ok()?).ok()
    };
    seconds
        .map(|seconds| {
            read(&seconds).ok_or(format!(
                "SOURCE_DATE_EPOCH ({seconds}) is not a count of seconds since 1970"
            ))
        })
        .transpose()
}

/// Now, without the fraction.
#[must_use]
pub fn this_second() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

/// What goes into a receipt beside the tool and its result.
#[derive(Clone, Debug)]
pub struct Issuing {
    /// When it says that it was generated.
    pub at: Timestamp,
    /// Its parents.
    pub chain: Chain,
    /// Who signs it.
    pub signer: Option<Signer>,
}

impl Issuing {
    /// With no parents and no signature.
    #[must_use]
    pub fn at(at: Timestamp) -> Self {
        Self { at, chain: Chain::default(), signer: None }
    }
}

/// Writes one tool's receipts.
#[derive(Clone, Debug)]
pub struct Issuer {
    before_flags: String,
    /// Starts with room for the hash.
    from_hash: String,
    after_parameters: String,
    /// With the place in a receipt where its proof goes.
    signer: Option<(Signer, usize)>,
}

impl Issuer {
    /// For receipts that say they were generated at this time.
    #[must_use]
    pub fn new(spec: &Spec, generated_at: Timestamp) -> Self {
        Self::with(spec, &Issuing::at(generated_at))
    }

    /// For receipts that may have parents and a signature.
    #[must_use]
    pub fn with(spec: &Spec, issuing: &Issuing) -> Self {
        Self::of(spec.id, spec.version, Some(spec.digest), spec.mandate_type, issuing)
    }

    pub(crate) fn of(
        id: &str,
        version: &str,
        digest: Option<&str>,
        mandate_type: Option<&str>,
        issuing: &Issuing,
    ) -> Self {
        let mut before_flags = String::with_capacity(640);
        before_flags.extend([r#"{"@context":""#, CONTEXT, r#"","audit_signature":{"#]);
        if let Some(digest) = digest {
            before_flags.extend([
                r#""build_identity":{"buildType":""#,
                BUILD_TYPE,
                r#"","kernel_digest":""#,
                digest,
                r#""},"#,
            ]);
        }
        before_flags.extend([r#""payload":"","payloadType":""#, PAYLOAD_TYPE, r#"","#]);
        let signer = issuing.signer.clone().map(|signer| (signer, before_flags.len()));
        before_flags.push_str(r#""signatures":[]},"chain":"#);
        issuing.chain.write(&mut before_flags);
        before_flags.push_str(r#","chaingraph_version":"0.4.0","compliance_flags":"#);
        let mut from_hash = format!(r#"{}","generated_at":"{}""#, " ".repeat(64), issuing.at);
        if let Some(mandate_type) = mandate_type {
            from_hash.push_str(r#","mandate_type":"#);
            write_string(&mut from_hash, mandate_type);
        }
        let after_parameters =
            [r#""tool_id":""#, id, r#"","tool_version":""#, version, "\"}\n"].concat();
        Self { before_flags, from_hash, after_parameters, signer }
    }

    /// The receipt of a run, as one line with no line end.
    #[must_use]
    pub fn receipt(&self, run: &Run) -> String {
        self.line(run.flags(), run.preimage())
    }

    pub(crate) fn line(&self, flags: &str, preimage: &str) -> String {
        let mut receipts =
            Receipts { lines: Vec::with_capacity(preimage.len() + 1024), ..Receipts::default() };
        receipts.add(self, flags, preimage);
        receipts.seal(self);
        receipts.lines.pop();
        String::from_utf8(receipts.lines).unwrap_or_default()
    }
}

/// Receipts as JSON Lines. They are hashed in place and all at once, which is faster than one by
/// one.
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
        self.add(issuer, run.flags(), run.preimage());
    }

    #[inline]
    fn add(&mut self, issuer: &Issuer, flags: &str, preimage: &str) {
        let mut append = |text: &str| {
            self.lines.extend_from_slice(text.as_bytes());
            self.lines.len() - text.len()..self.lines.len()
        };
        let start = append(&issuer.before_flags).start;
        append(flags);
        let hash = append(r#","compute_mode":"server","execution_hash":""#).end;
        append(&issuer.from_hash);
        // The preimage's braces stand where the receipt has commas, until it is hashed.
        let preimage = append(preimage);
        let end = append(&issuer.after_parameters).end;
        self.places.push(Place { line: start..end - 1, hash, preimage });
    }

    /// Hashes them, and signs them if the issuer has a key. Call it once, after the last
    /// [`push`](Self::push).
    pub fn seal(&mut self, issuer: &Issuer) {
        let digests = digest_all(
            self.places
                .iter()
                .map(|place| self.lines.get(place.preimage.clone()).unwrap_or_default()),
        );
        for (place, digest) in self.places.iter().zip(&digests) {
            let mut write = |at: usize, text: &str| {
                self.lines
                    .get_mut(at..at + text.len())
                    .map(|place| place.copy_from_slice(text.as_bytes()))
            };
            write(place.hash, ExecutionHash::spelt(digest).as_str());
            write(place.preimage.start, ",");
            write(place.preimage.end - 1, ",");
        }
        if let Some((signer, at)) = &issuer.signer {
            self.sign(signer, *at);
        }
    }

    fn sign(&mut self, signer: &Signer, at: usize) {
        let unsigned = std::mem::take(&mut self.lines);
        for place in &mut self.places {
            let (line, start) =
                (unsigned.get(place.line.clone()).unwrap_or_default(), self.lines.len());
            let ((before, after), proof) = (line.split_at(at), signer.proof(line, &[]));
            for part in [before, br#""proof":"#, proof.as_bytes(), b",", after, b"\n"] {
                self.lines.extend_from_slice(part);
            }
            let end = self.lines.len() - 1;
            (place.hash, place.line) = (end - (place.line.end - place.hash), start..end);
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
        let hash = move |place: &Place| {
            str::from_utf8(part(place.hash..place.hash + 64)).unwrap_or_default()
        };
        self.places.iter().map(move |place| (part(place.line.clone()), hash(place)))
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.places.clear();
    }
}
