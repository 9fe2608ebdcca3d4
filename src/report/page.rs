//! The report's page: what was found first, then where, then the evidence and its limits. It has no
//! script.

use super::html::{Text, section, table, terms};
use super::{charts, counted, grouped, signed};
use crate::batch::{Discrepancy, Summary, Total, amount_text};
use crate::json::{Document, Kind};
use crate::receipt::ExecutionHash;
use crate::{Outcome, Timestamp, Tool, limits};

const STYLE: &str = include_str!("page.css");
const MOST_LINES: usize = 60;
const MOST_FILES: usize = 200;
/// How many discrepancies show their explanation before it is asked for.
const OPENED: usize = 1;

/// The report on a batch. `kept` names the kept columns, and `options` are those that decided how
/// the files were read.
#[must_use]
pub fn page(
    tool: &dyn Tool,
    summary: &Summary,
    kept: &[String],
    options: &str,
    at: Timestamp,
) -> String {
    let spec = summary.spec;
    let subject = match summary.files.as_slice() {
        [only] => only.name.clone(),
        files => counted(files.len() as u64, "file"),
    };
    let (name, subject, about) = (Text(spec.name), Text(&subject), Text(spec.summary));
    let not_proven: String =
        spec.not_proven.iter().map(|sentence| format!("<li>{}</li>", Text(sentence))).collect();
    let sections = [
        headline(summary),
        discrepancies(tool, summary, kept),
        counts(summary),
        section("What this does not prove", &format!("<ul>{not_proven}</ul>")),
        evidence(summary, options, at),
    ];
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{name}: {subject}</title><style>{STYLE}</style></head><body><main>
<header><p class="kind">Reconciliation report</p><h1>{subject}</h1><p><b>{name}</b>: {about}</p></header>
{}</main></body></html>"#,
        sections.concat()
    )
}

fn headline(summary: &Summary) -> String {
    let (counts, all) = (&summary.counts, counted(summary.counts.total(), "record"));
    let (class, finding) = match Outcome::ALL.map(|outcome| counts.of(outcome)) {
        [_, fail, ..] if fail > 0 => (
            "fail",
            format!(
                "{} of {all} {} a discrepancy.",
                grouped(fail),
                if fail == 1 { "has" } else { "have" }
            ),
        ),
        [pass, _, 0, 0] if pass > 0 && counts.faulted == 0 => {
            ("pass", format!("Every check holds for {all}."))
        }
        [0, ..] => ("undetermined", format!("Nothing could be compared in {all}.")),
        [pass, ..] => (
            "undetermined",
            format!(
                "No discrepancy was found, but only {} of {all} could be compared.",
                grouped(pass)
            ),
        ),
    };
    let meanings = ["Pass", "Fail", "Nothing to compare", "Refused, so not checked"];
    let numbers = Outcome::ALL.map(|outcome| grouped(counts.of(outcome)));
    let tiles =
        terms("tiles outcomes", meanings.into_iter().zip(numbers.iter().map(String::as_str)));
    let at_stake = summary.at_stake.iter().map(|total| {
        let amount = |units| signed(&amount_text(units, total.places));
        let sides = [("Over", &total.over), ("Under", &total.under)].map(|(side, (sum, count))| {
            (format!("{side}, in {}", counted(*count, "record")), amount(sum))
        });
        let sides = sides.iter().map(|(side, amount)| (side.as_str(), amount.as_str()));
        let meaning = summary
            .spec
            .values
            .iter()
            .find(|value| value.name == total.name)
            .map_or("", |value| value.doc);
        let tiles = terms("tiles stake", sides.chain([("Net", amount(&total.net()).as_str())]));
        section(
            "At stake",
            &format!(
                "<p>The sum of <code>{}</code>, in the tool's own units. {}</p>{tiles}",
                Text(total.name),
                Text(meaning)
            ),
        )
    });
    let at_stake: String = at_stake.collect();
    format!(r#"<p class="finding {class}">{finding}</p>{}{tiles}{at_stake}"#, faults(summary))
}

fn faults(summary: &Summary) -> String {
    if summary.counts.faulted == 0 {
        return String::new();
    }

    let records = counted(summary.counts.faulted, "record");
    let cause = "the rule went past a limit or met an internal error";
    format!(r#"<p class="finding fail">{records} could not be checked, because {cause}.</p>"#)
}

fn discrepancies(tool: &dyn Tool, summary: &Summary, kept: &[String]) -> String {
    let failed = summary.counts.of(Outcome::Fail);
    if failed == 0 {
        return String::new();
    }
    let charts = format!(
        r#"<div class="charts">{}{}</div>"#,
        charts::by_place(summary),
        charts::by_size(summary).unwrap_or_default()
    );
    let each = summary
        .largest
        .iter()
        .enumerate()
        .map(|(rank, found)| discrepancy(tool, summary, found, kept, rank < OPENED));
    let heading = match (summary.largest.len() as u64 == failed, &summary.at_stake) {
        (true, Some(_)) => "The discrepancies, largest first".to_owned(),
        (true, None) => "The discrepancies".to_owned(),
        (false, order) => format!(
            "The {} {} of {}",
            summary.largest.len(),
            if order.is_some() { "largest" } else { "first" },
            grouped(failed)
        ),
    };
    section("Where the discrepancies are", &charts) + &section(&heading, &each.collect::<String>())
}

fn discrepancy(
    tool: &dyn Tool,
    summary: &Summary,
    found: &Discrepancy,
    kept: &[String],
    is_open: bool,
) -> String {
    let kept = terms(
        "kept",
        kept.iter().zip(&found.kept).map(|(name, cell)| (name.as_str(), cell.as_str())),
    );
    let stake = summary.stake_of(found).map(|stake| {
        format!(
            r#"<b class="{}">{}</b>"#,
            if stake.starts_with('-') { "under" } else { "over" },
            Text(&signed(&stake))
        )
    });
    let head = format!(
        "<h3><span>{}</span>{}</h3>{kept}",
        Text(&summary.place_of(found)),
        stake.unwrap_or_default()
    );
    let run = found.replay(tool);
    let Some((run, detail)) = run.as_ref().and_then(|run| Some((run, run.detail()?))) else {
        return format!("<article>{head}<p>{}</p></article>\n", Discrepancy::TOO_LARGE);
    };
    let figures =
        Document::parse(detail.figures.as_bytes(), limits::RECEIPT_NESTING).unwrap_or_default();
    let figures = figures
        .root()
        .children()
        .filter(|(_, figure)| figure.kind() != Kind::Null && !figure.is_container());
    let mut lines = detail.explanation.parts.iter().flat_map(|part| part.lines(summary.spec));
    let shown = lines
        .by_ref()
        .take(MOST_LINES)
        .map(|(tone, line)| format!(r#"<span class="{}">{}</span>"#, tone.word(), Text(&line)));
    let shown =
        shown.collect::<Vec<_>>().join("\n") + if lines.next().is_some() { "\n…" } else { "" };
    format!(
        r#"<article>{head}<p>{}</p>{}<details{}><summary>How it was worked out</summary><pre>{shown}</pre><p class="hash">Execution hash {}</p></details></article>
"#,
        Text(&detail.message),
        terms("figures", figures.map(|(name, figure)| (name, figure.text()))),
        if is_open { " open" } else { "" },
        ExecutionHash::of(run.preimage()).as_str()
    )
}

fn counts(summary: &Summary) -> String {
    let verdicts = summary.spec.verdicts.iter().map(|(verdict, _)| *verdict);
    let headings: Vec<_> = ["Check"].into_iter().chain(verdicts).chain(["no finding"]).collect();
    let checks = summary.checks().map(|(name, counts, none)| {
        [name.to_owned()].into_iter().chain(counts.iter().chain([&none]).map(grouped)).collect()
    });
    let errors =
        summary.errors.iter().map(|(code, count)| vec![(*code).to_owned(), grouped(count)]);
    let total = |total: &Total| {
        vec![total.name.to_owned(), grouped(amount_text(&total.net(), total.places))]
    };
    let tables = [
        (!summary.verdicts.is_empty()).then(|| section("Checks", &table(&headings, checks))),
        (!summary.errors.is_empty())
            .then(|| section("Refused records", &table(&["First error", "Records"], errors))),
        (!summary.totals.is_empty()).then(|| {
            section(
                "Totals",
                &table(
                    &["Amount", "Sum, without the refused records"],
                    summary.totals.iter().map(total),
                ),
            )
        }),
    ];
    tables.into_iter().flatten().collect()
}

fn evidence(summary: &Summary, options: &str, at: Timestamp) -> String {
    let spec = summary.spec;
    let mut facts = Vec::new();
    for file in summary.files.iter().take(MOST_FILES) {
        facts.push(("Input", format!("{}, {}", file.name, counted(file.records, "record"))));
        facts.extend(file.digest.clone().map(|digest| ("Its digest", digest)));
        facts.extend(file.notes.lines.iter().map(|note| ("Note", note.clone())));
    }
    facts.extend(
        summary
            .files
            .len()
            .checked_sub(MOST_FILES + 1)
            .map(|more| ("Input", format!("and {} more", more + 1))),
    );
    facts.extend((!options.is_empty()).then(|| ("Read with", options.to_owned())));
    facts.extend([
        ("Rule", format!("{} {}", spec.id, spec.version)),
        ("Its digest", spec.digest.to_owned()),
    ]);
    facts.push(("Generated", format!("{at}, by Rulemint {}", env!("CARGO_PKG_VERSION"))));
    section("Evidence", &terms("evidence", facts.iter().map(|(name, fact)| (*name, fact.as_str()))))
}
