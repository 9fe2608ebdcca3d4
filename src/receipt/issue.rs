//! Writing receipts. The envelope is constant for a tool and a time, and the hashed bytes are copied in as they are,
//! so a receipt is itself in canonical form.

use super::ExecutionHash;
use super::envelope::{BUILD_TYPE, CONTEXT, PAYLOAD_TYPE};
use crate::json::write_string;
use crate::{Run, Spec, Timestamp};

/// Writes one tool's receipts.
#[derive(Clone, Debug)]
pub struct Issuer {
    before_flags: String,
    after_hash: String,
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
        let mut after_hash = format!(r#"","generated_at":"{generated_at}","#);
        if let Some(mandate_type) = spec.mandate_type {
            after_hash.push_str(r#""mandate_type":"#);
            write_string(&mut after_hash, mandate_type);
            after_hash.push(',');
        }
        Self {
            before_flags: format!(
                r#"{{"@context":"{CONTEXT}","audit_signature":{signature},"chain":{chain},"chaingraph_version":"0.4.0","compliance_flags":"#
            ),
            after_hash,
            after_parameters: format!(r#","tool_id":"{id}","tool_version":"{version}"}}"#),
        }
    }

    /// Appends the receipt of a run, as one line with no line end.
    #[inline]
    pub fn write(&self, run: &Run, out: &mut String) {
        let preimage = run.preimage();
        out.push_str(&self.before_flags);
        out.push_str(run.flags());
        out.push_str(r#","compute_mode":"server","execution_hash":""#);
        out.push_str(ExecutionHash::of(preimage).as_str());
        out.push_str(&self.after_hash);
        out.push_str(preimage.get(1..preimage.len().saturating_sub(1)).unwrap_or_default());
        out.push_str(&self.after_parameters);
    }
}
