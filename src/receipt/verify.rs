//! Checking a receipt. The hash shows only that it agrees with itself; the replay shows that its
//! payload follows from its input; a signature shows which key vouches for it. Each is reported on
//! its own.

use super::{ExecutionHash, envelope, proof};
use crate::json::{self, Difference, Document, Node};
use crate::tool::{PARAMETERS_KEY, PAYLOAD_KEY};
use crate::{Outcome, Run, Spec, Tool, find_edition, find_tool, limits};

/// What was established about one receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    /// Whether the execution hash holds, or why not.
    pub hash: Result<(), String>,
    /// Whether the tool gives this payload for this input.
    pub replay: Replay,
    /// The `did:key` of each signature, or why one does not hold.
    pub signers: Result<Vec<String>, String>,
    /// What is odd about it, without making it a bad receipt.
    pub remarks: Vec<String>,
}

/// The result of running a receipt's input again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replay {
    /// The payload and the flags are equal, and this is what they come to.
    Matched(Outcome),
    /// They differ, or cannot be compared although they should be, for this reason.
    Failed(String),
    /// The run ended in a [`Fault`](crate::Fault), which this describes.
    Faulted(String),
    /// The tool's spec is here but cannot be loaded, for this reason.
    NotLoaded(String),
    /// The tool with this id is not here.
    UnknownTool(String),
    /// It was not asked for, or there is nothing to run.
    Skipped,
}

impl Verification {
    /// Why it is a bad receipt, if it is.
    #[must_use]
    pub fn failure(&self) -> Option<&str> {
        match (&self.hash, &self.replay, &self.signers) {
            (Err(cause), ..)
            | (_, Replay::Failed(cause) | Replay::Faulted(cause) | Replay::NotLoaded(cause), _)
            | (.., Err(cause)) => Some(cause),
            _ => None,
        }
    }
}

/// The rule that a receipt says it was issued by. The hash covers none of this.
#[derive(Clone, Copy)]
pub(crate) struct Claimed<'a> {
    pub id: &'a str,
    pub version: &'a str,
    pub digest: Option<&'a str>,
}

impl<'a> Claimed<'a> {
    pub fn by(receipt: Node<'a>) -> Self {
        Self {
            id: receipt.get("tool_id").map_or("", Node::text),
            version: receipt.get("tool_version").map_or("none", Node::text),
            digest: receipt.at("audit_signature.build_identity.kernel_digest").map(Node::text),
        }
    }

    /// That very rule, or else that version of it, or else the current one.
    fn among(self, tools: &[&'static dyn Tool]) -> Option<&'static dyn Tool> {
        let id = self.id.trim();
        let is_exact = |spec: &Spec| {
            spec.id == id && spec.version == self.version && Some(spec.digest) == self.digest
        };

        let exact = tools.iter().copied().find(|tool| is_exact(tool.spec()));
        exact.or_else(|| find_edition(tools, id, self.version)).or_else(|| find_tool(tools, id))
    }
}

/// Checks receipts, reusing its memory from one to the next.
pub struct Verifier<'t> {
    tools: Option<&'t [&'static dyn Tool]>,
    pub(crate) run: Run,
    preimage: String,
}

impl<'t> Verifier<'t> {
    /// One that replays the receipts of these tools.
    #[must_use]
    pub fn new(tools: &'t [&'static dyn Tool]) -> Self {
        Self { tools: Some(tools), ..Self::hash_only() }
    }

    /// One that replays nothing.
    #[must_use]
    pub fn hash_only() -> Self {
        Self { tools: None, run: Run::default(), preimage: String::new() }
    }

    /// Checks one receipt.
    pub fn verify(&mut self, receipt: Node<'_>) -> Verification {
        let rule = Claimed::by(receipt);
        let tool = self.tools.and_then(|tools| rule.among(tools));
        self.verify_with(receipt, rule, tool)
    }

    /// The same, for a caller who has chosen the tool.
    pub(crate) fn verify_with(
        &mut self,
        receipt: Node<'_>,
        rule: Claimed<'_>,
        tool: Option<&dyn Tool>,
    ) -> Verification {
        let claimed = receipt.get("execution_hash").and_then(Node::as_str);
        let (Some(claimed), Some(parameters), Some(payload)) =
            (claimed, receipt.get("policy_parameters"), receipt.get("output_payload"))
        else {
            let cause =
                "it is not a receipt, which has execution_hash, policy_parameters and output_payload".to_owned();
            return Verification {
                hash: Err(cause),
                replay: Replay::Skipped,
                signers: Ok(Vec::new()),
                remarks: Vec::new(),
            };
        };
        let mut remarks = envelope::remarks(receipt);
        let replayed = tool.map(|tool| (tool.spec(), self.run.try_execute(tool, parameters)));

        // What we wrote is canonical already, so if the replay gives the same bytes there is no
        // need to sort them.
        let same_bytes = matches!(replayed, Some((_, Ok(_))))
            && payload.source() == self.run.payload()
            && parameters.source() == self.run.parameters();
        let preimage = if same_bytes {
            Ok(self.run.preimage())
        } else {
            canonical_preimage(&mut self.preimage, payload, parameters)
        };
        let hash = preimage.and_then(|preimage| check_hash(preimage, claimed));
        let replay = match replayed {
            Some((spec, _)) if spec.version != rule.version => Replay::Failed(format!(
                "it cannot be replayed: its version of {} is {}, and the one here is {}",
                spec.name, rule.version, spec.version
            )),
            Some((_, Err(fault))) => Replay::Faulted(format!("it cannot be replayed: {fault}")),
            Some((spec, Ok(outcome))) => self
                .compare(spec, receipt, rule, &mut remarks)
                .map_or_else(Replay::Failed, |()| Replay::Matched(outcome)),
            None if self.tools.is_some() => Replay::UnknownTool(rule.id.to_owned()),
            None => Replay::Skipped,
        };
        Verification { hash, replay, signers: proof::signers_of(receipt), remarks }
    }

    fn compare(
        &self,
        spec: &Spec,
        receipt: Node<'_>,
        rule: Claimed<'_>,
        remarks: &mut Vec<String>,
    ) -> Result<(), String> {
        if receipt.get("compliance_flags").is_none() && self.run.flags() != "[]" {
            remarks.push("leaves out the compliance_flags that the replay gives".to_owned());
        }
        let Some(Difference { path, left, right }) =
            self.run.differences_from(receipt)?.into_iter().next()
        else {
            return Ok(());
        };
        let edition = if rule.digest.is_some_and(|digest| digest != spec.digest) {
            "; another edition of the rule issued it"
        } else {
            ""
        };
        Err(format!(
            "the replay differs at {path}: the receipt has {left}, and {} gives {right}{edition}",
            spec.name
        ))
    }
}

impl Run {
    /// Where a receipt's payload and flags differ from this run's. Flags that it leaves out are not
    /// compared.
    pub(crate) fn differences_from(&self, receipt: Node<'_>) -> Result<Vec<Difference>, String> {
        let mut differences = Vec::new();
        for (key, ours) in [("output_payload", self.payload()), ("compliance_flags", self.flags())]
        {
            if let Some(recorded) = receipt.get(key).filter(|recorded| recorded.source() != ours) {
                let ours = Document::parse(ours.as_bytes(), limits::RECEIPT_NESTING)
                    .map_err(|error| error.to_string())?;
                differences.extend(json::differences(key, Some(recorded), Some(ours.root())));
            }
        }
        Ok(differences)
    }
}

fn canonical_preimage<'a>(
    out: &'a mut String,
    payload: Node<'_>,
    parameters: Node<'_>,
) -> Result<&'a str, String> {
    out.clear();
    for (key, value) in [(PAYLOAD_KEY, payload), (PARAMETERS_KEY, parameters)] {
        out.push_str(key);
        proof::write_exactly(out, value)?;
    }
    out.push('}');
    Ok(out)
}

fn check_hash(preimage: &str, claimed: &str) -> Result<(), String> {
    let computed = ExecutionHash::of(preimage);
    if claimed.strip_prefix("sha256:").unwrap_or(claimed).eq_ignore_ascii_case(computed.as_str()) {
        return Ok(());
    }
    Err(format!(
        "the hash does not hold: its input and payload hash to {}, not to its execution_hash",
        computed.as_str()
    ))
}

/// The hash that a receipt's input and payload have, whatever it claims.
///
/// # Errors
/// If it lacks one of them, or has a number that no hash covers.
pub fn computed_hash(receipt: Node<'_>) -> Result<ExecutionHash, String> {
    let parts = receipt.get("output_payload").zip(receipt.get("policy_parameters"));
    let (payload, parameters) = parts.ok_or("it lacks policy_parameters or output_payload")?;
    canonical_preimage(&mut String::new(), payload, parameters).map(ExecutionHash::of)
}
