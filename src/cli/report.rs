//! One result, for a person: the outcome first, then the figures, the findings and what is not
//! proven.

use std::io::{self, Write};

use super::terminal::{FAINT, HEADING, Printable, program, prose, style_of, write_columns};
use crate::json::{Document, Kind, Node};
use crate::receipt::ExecutionHash;
use crate::{Detail, Outcome, Refusal, Run, Spec, limits};

const MOST_ITEMS: usize = 25;

pub fn write(
    out: &mut impl Write,
    spec: &Spec,
    run: &Run,
    outcome: Outcome,
    explain: bool,
) -> io::Result<()> {
    let style = style_of(outcome);
    let meaning = outcome.meaning(spec);
    writeln!(
        out,
        "{style}{}{style:#}: {meaning} {FAINT}({} {}){FAINT:#}\n",
        outcome.word().to_uppercase(),
        spec.name,
        spec.version
    )?;
    let steps = |out: &mut _| if explain { super::explain::write(out, spec, run) } else { Ok(()) };
    match (run.refusal(), run.detail()) {
        (Some(refusal), _) => write_refusal(out, spec, refusal).and_then(|()| steps(out)),
        (None, Some(detail)) => {
            write_figures(out, detail)?;
            write_findings(out, spec, detail)?;
            steps(out)?;
            write_not_proven(out, spec)?;
            writeln!(
                out,
                "\n{FAINT}Execution hash {}; --format receipt prints the receipt.{FAINT:#}",
                ExecutionHash::of(run.preimage()).as_str()
            )
        }
        (None, None) => Ok(()),
    }
}

pub fn write_not_proven(out: &mut impl Write, spec: &Spec) -> io::Result<()> {
    writeln!(out, "{HEADING}Not proven{HEADING:#}")?;
    spec.not_proven.iter().try_for_each(|sentence| writeln!(out, "  - {}", prose(sentence)))
}

fn write_refusal(out: &mut impl Write, spec: &Spec, refusal: &Refusal) -> io::Result<()> {
    for error in refusal.errors() {
        writeln!(
            out,
            "  {} {FAINT}[{}]{FAINT:#}",
            Printable(&error.message),
            Printable(error.code)
        )?;
    }
    writeln!(
        out,
        "\n{FAINT}`{} describe {}` shows the inputs and an example.{FAINT:#}",
        program(),
        spec.name
    )
}

fn write_figures(out: &mut impl Write, detail: &Detail) -> io::Result<()> {
    let figures = Document::parse(detail.figures.as_bytes(), limits::RECEIPT_NESTING)
        .map_err(io::Error::other)?;
    let mut rows = Vec::new();
    for (name, figure) in
        figures.root().children().filter(|(_, figure)| figure.kind() != Kind::Null)
    {
        let count = figure.children().count();
        if figure.kind() != Kind::Array || count == 0 {
            rows.push((name.to_owned(), in_one_line(figure)));
            continue;
        }
        rows.extend(
            figure
                .children()
                .take(MOST_ITEMS)
                .enumerate()
                .map(|(index, (_, item))| (format!("{name}[{index}]"), in_one_line(item))),
        );
        rows.extend(
            (count > MOST_ITEMS)
                .then(|| (String::new(), format!("and {} more", count - MOST_ITEMS))),
        );
    }
    write_columns(out, &rows)?;
    if rows.is_empty() { Ok(()) } else { writeln!(out) }
}

fn in_one_line(value: Node<'_>) -> String {
    let nested = |part: Node<'_>| {
        if part.kind() == Kind::Object {
            format!("({})", in_one_line(part))
        } else {
            in_one_line(part)
        }
    };
    let joined = |parts: Vec<String>| parts.join(", ");
    match value.kind() {
        Kind::Object => joined(
            value
                .children()
                .map(|(key, part)| format!("{} {}", Printable(key), nested(part)))
                .collect(),
        ),
        Kind::Array => {
            format!("[{}]", joined(value.children().map(|(_, item)| nested(item)).collect()))
        }
        Kind::Null => "absent".to_owned(),
        _ => Printable(value.text()).to_string(),
    }
}

/// Of many findings the worst are shown.
fn write_findings(out: &mut impl Write, spec: &Spec, detail: &Detail) -> io::Result<()> {
    if detail.findings.is_empty() {
        return Ok(());
    }
    let findings = detail.worst_first(spec);
    let width =
        findings.iter().map(|([_, verdict, _], _)| verdict.chars().count()).max().unwrap_or(0);
    writeln!(out, "{HEADING}Findings{HEADING:#}")?;
    for ([check, verdict, message], outcome) in findings.iter().take(MOST_ITEMS) {
        let style = style_of(*outcome);
        let verdict = prose(verdict);
        writeln!(
            out,
            "  {style}{verdict:width$}{style:#}  {FAINT}{check}:{FAINT:#} {}",
            Printable(message)
        )?;
    }
    if findings.len() > MOST_ITEMS {
        writeln!(out, "  and {} more, none of them worse", findings.len() - MOST_ITEMS)?;
    }
    writeln!(out)
}
