//! A batch's summary, for a person.

use std::io::{self, Write};

use super::terminal::{BAD, FAINT, HEADING, Printable, counted, style_of, write_columns};
use crate::batch::{Summary, amount_text};
use crate::report::{grouped, signed};
use crate::{Outcome, Tool};

const MOST_DISCREPANCIES: usize = 5;

pub fn write(out: &mut impl Write, tool: &dyn Tool, summary: &Summary) -> io::Result<()> {
    let (spec, counts) = (summary.spec, summary.counts);
    for file in &summary.files {
        file.notes.lines.iter().try_for_each(|note| {
            writeln!(out, "{FAINT}{}: {}{FAINT:#}", Printable(&file.name), Printable(note))
        })?;
    }
    let styled = |count: u64, word: &str, outcome| {
        let style = if count > 0 { style_of(outcome) } else { anstyle::Style::new() };
        format!("{style}{count} {}{style:#}", Printable(word))
    };
    let each = Outcome::ALL.map(|outcome| styled(counts.of(outcome), outcome.word(), outcome));
    let unreadable = if counts.unreadable > 0 {
        format!(" ({} with no receipt)", counts.unreadable)
    } else {
        String::new()
    };
    let faulted = if counts.faulted > 0 {
        format!(", {BAD}{} faulted{BAD:#} (not checked, and with no receipt)", counts.faulted)
    } else {
        String::new()
    };
    writeln!(
        out,
        "{}: {}: {}{unreadable}{faulted}",
        spec.name,
        counted(counts.total(), "record"),
        each.join(", ")
    )?;

    let has_results = counts.total() > counts.of(Outcome::Refused) + counts.faulted;
    let checks = summary.checks().filter(|_| has_results).map(|(name, verdicts, none)| {
        let found = spec.verdicts.iter().zip(verdicts).filter(|(_, count)| **count > 0);
        let found = found.map(|((word, outcome), count)| styled(*count, word, *outcome));
        (
            name.to_owned(),
            found
                .chain((none > 0).then(|| format!("{none} with no finding")))
                .collect::<Vec<_>>()
                .join(", "),
        )
    });
    let errors =
        summary.errors.iter().map(|(code, count)| (Printable(code).to_string(), count.to_string()));
    let totals = summary
        .totals
        .iter()
        .filter(|_| has_results)
        .map(|total| (total.name.to_owned(), grouped(amount_text(&total.net(), total.places))));
    let at_stake = summary.at_stake.iter().filter(|_| has_results).flat_map(|total| {
        let amount = |units| signed(&amount_text(units, total.places));
        let sides = [("over", &total.over), ("under", &total.under)];
        sides.map(|(side, (sum, count))| {
            (side.to_owned(), format!("{} in {}", amount(sum), counted(*count, "record")))
        })
    });
    let largest = summary.largest.iter().take(MOST_DISCREPANCIES).map(|found| {
        let kept = found
            .kept
            .iter()
            .filter(|cell| !cell.is_empty())
            .map(|cell| format!("{FAINT}{}{FAINT:#}  ", Printable(cell)));
        let message = Printable(&found.message(tool)).to_string();
        (
            Printable(&summary.place_of(found)).to_string(),
            format!("{}{message}", kept.collect::<String>()),
        )
    });
    let sections: [(String, Vec<_>); 5] = [
        ("Checks".to_owned(), checks.collect()),
        ("Refused, by first error".to_owned(), errors.collect()),
        ("Totals".to_owned(), totals.collect()),
        (format!("At stake ({})", spec.at_stake.map_or("", |(name, _)| name)), at_stake.collect()),
        (
            format!("{} discrepancies", if spec.at_stake.is_some() { "Largest" } else { "First" }),
            largest.collect(),
        ),
    ];
    sections.iter().filter(|(_, rows)| !rows.is_empty()).try_for_each(|(heading, rows)| {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
        write_columns(out, rows)
    })
}
