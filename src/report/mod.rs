//! A batch's summary for someone else: as JSON, or as one HTML page that needs nothing outside
//! itself.

mod charts;
mod html;
mod page;

pub use page::page;
use serde_json::{Map, Value, json};

use crate::batch::{Summary, Total, amount_text};
use crate::{Outcome, Tool};

/// The key of the figure that counts the records whose run ended in a fault.
pub(crate) const FAULTED: &str = "faulted";

/// The counts and the totals, in which every amount is a string.
#[must_use]
pub fn figures(summary: &Summary) -> Map<String, Value> {
    let object = |members: Vec<(&str, Value)>| Value::from_iter(members);
    let outcomes = Outcome::ALL.map(|outcome| (outcome.word(), summary.counts.of(outcome).into()));
    let checks = summary.checks().map(|(name, counts, none)| {
        let verdicts = summary
            .spec
            .verdicts
            .iter()
            .zip(counts)
            .map(|((verdict, _), count)| (*verdict, Value::from(*count)));
        (name, json!({"verdicts": Value::from_iter(verdicts), "no_finding": none}))
    });
    let total = |total: &Total| {
        let [sum, over, under] = [&total.net(), &total.over.0, &total.under.0]
            .map(|units| amount_text(units, total.places));
        json!({"name": total.name, "sum": sum, "over": over, "records_over": total.over.1, "under": under, "records_under": total.under.1})
    };
    let members = [
        ("records", summary.counts.total().into()),
        ("outcomes", object(outcomes.into())),
        ("no_receipt", (summary.counts.unreadable + summary.counts.faulted).into()),
        ("checks", object(checks.collect())),
        ("errors", json!(summary.errors)),
        ("totals", object(summary.totals.iter().map(|each| (each.name, total(each))).collect())),
        ("at_stake", summary.at_stake.as_ref().map(total).into()),
    ];

    // Manifests are held to these figures, and those of a batch with no fault have no such key.
    let faulted = (summary.counts.faulted > 0).then(|| (FAULTED, summary.counts.faulted.into()));
    members.into_iter().chain(faulted).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// The whole summary: the tool, the files, the [`figures`] and the largest discrepancies. `kept`
/// names the kept columns.
#[must_use]
pub fn json(tool: &dyn Tool, summary: &Summary, kept: &[String]) -> Value {
    let (spec, mut all) = (summary.spec, figures(summary));
    let files = summary.files.iter().map(
        |file| json!({"name": file.name, "records": file.records, "digest": file.digest, "notes": file.notes.lines}),
    );
    let largest = summary.largest.iter().map(|found| {
        json!({
            "file": summary.files.get(found.file).map(|file| &file.name), "line": found.line,
            "kept": Value::from_iter(kept.iter().zip(found.kept.iter().map(String::as_str))),
            "at_stake": summary.stake_of(found), "message": found.message(tool),
        })
    });
    all.insert(
        "tool".to_owned(),
        json!({"id": spec.id, "name": spec.name, "version": spec.version, "kernel_digest": spec.digest}),
    );
    all.insert("files".to_owned(), files.collect());
    all.insert("largest".to_owned(), largest.collect());
    all.into()
}

/// A number with commas between its thousands.
#[must_use]
pub fn grouped(number: impl ToString) -> String {
    crate::builtin::text::grouped(&crate::Arena::new(), &number.to_string()).to_owned()
}

/// `1 record`, `2,000 records`.
#[must_use]
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// An amount with its sign and with commas between its thousands.
#[must_use]
pub fn signed(amount: &str) -> String {
    grouped(crate::builtin::text::signed(&crate::Arena::new(), amount))
}
