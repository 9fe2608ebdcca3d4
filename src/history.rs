//! What today's rules make of the input in a stored receipt, whichever edition of the rule issued
//! it.

use crate::json::{Difference, Kind, Node};
use crate::tool::find_edition;
use crate::{Outcome, Run, Spec, Tool, find_tool};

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

/// Runs the receipt's input through the current version of its tool.
///
/// # Errors
/// The cause, if it is not a receipt or its tool is not here.
pub fn change_of(
    receipt: Node<'_>,
    tools: &[&'static dyn Tool],
    run: &mut Run,
) -> Result<Change, String> {
    let parameters =
        receipt.get("policy_parameters").filter(|parameters| parameters.kind() == Kind::Object);
    let parameters = parameters
        .filter(|_| receipt.get("output_payload").is_some())
        .ok_or("it is not a receipt")?;
    let id = receipt.get("tool_id").map_or("", Node::text);
    let today = find_tool(tools, id).ok_or_else(|| format!("the tool {id:?} is not here"))?;
    let after = run.execute(today, parameters);
    let differences = run.differences_from(receipt)?;
    let issuer = find_edition(tools, id, receipt.get("tool_version").map_or("", Node::text));
    let before = match issuer
        .filter(|issuer| !issuer.spec().is_current)
        .map(|issuer| run.execute(issuer, parameters))
    {
        Some(outcome) if run.differences_from(receipt)?.is_empty() => Some(outcome),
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
