//! What today's rules make of the input in a stored receipt, whichever edition of the rule issued
//! it.

use crate::json::{Difference, Kind, Node};
use crate::{Fault, Outcome, Run, Spec, Tool};

/// A stored result beside today's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The stored outcome. A receipt does not state it, so it is unknown if no edition here gives
    /// the stored payload and the spec does not say how to read it.
    pub before: Option<Outcome>,
    /// Today's outcome.
    pub after: Outcome,
    /// Where the payloads and the flags differ: the stored on the left, today's on the right.
    pub differences: Vec<Difference>,
}

/// Why a receipt could not be compared with today's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotCompared {
    /// It is not a receipt, or its tool is not here.
    Skipped(String),
    /// A run of its input ended in a fault.
    Faulted(Fault),
}

/// Runs the receipt's input through `today`, the current version of its tool. `issuer` is the
/// edition that issued it, if that is another one and is here.
///
/// # Errors
/// If it is not a receipt, there is no `today`, or a run faults.
pub fn change_of(
    receipt: Node<'_>,
    today: Option<&dyn Tool>,
    issuer: Option<&dyn Tool>,
    run: &mut Run,
) -> Result<Change, NotCompared> {
    let parameters = receipt
        .get("policy_parameters")
        .filter(|parameters| parameters.kind() == Kind::Object)
        .filter(|_| receipt.get("output_payload").is_some())
        .ok_or_else(|| NotCompared::Skipped("it is not a receipt".to_owned()))?;
    let Some(today) = today else {
        let id = receipt.get("tool_id").map_or("", Node::text);
        let cause = format!("the tool {id:?} is not here: --rules gives its spec");
        return Err(NotCompared::Skipped(cause));
    };

    let mut replay = |tool| {
        let outcome = run.try_execute(tool, parameters).map_err(NotCompared::Faulted)?;
        Ok((outcome, run.differences_from(receipt).map_err(NotCompared::Skipped)?))
    };
    let (after, differences) = replay(today)?;

    let before = match issuer.map(replay).transpose()? {
        Some((outcome, differences)) if differences.is_empty() => Some(outcome),
        _ => today.spec().outcome_shown_by(receipt).or(differences.is_empty().then_some(after)),
    };
    Ok(Change { before, after, differences })
}

impl Spec {
    /// The outcome that a receipt of this tool shows, if the spec says how to tell.
    #[must_use]
    pub fn outcome_shown_by(&self, receipt: Node<'_>) -> Option<Outcome> {
        let shows = |path: &str, json: &str| {
            receipt.at(path).is_some_and(|value| value.to_canonical() == json)
        };
        let sign = self.outcome_signs.iter().find(|(_, path, json)| shows(path, json));
        sign.map(|(outcome, ..)| *outcome)
    }
}
