//! `run --explain`: each value and check, with the numbers put in.

use std::io::{self, Write};

use super::terminal::{FAINT, GOOD, HEADING, Printable};
use crate::{Filled, Part, Run, Spec, Step};

/// A power can make a fraction thousands of digits long, which tells a reader nothing.
const LONGEST_FRACTION: usize = 200;

pub fn write(out: &mut impl Write, spec: &Spec, run: &Run) -> io::Result<()> {
    let Some(explanation) = run.detail().map(|detail| &detail.explanation) else { return Ok(()) };
    if !explanation.parts.is_empty() {
        writeln!(out, "{HEADING}How it was worked out{HEADING:#}")?;
    }
    explanation.parts.iter().try_for_each(|part| write_part(out, spec, part))
}

fn write_part(out: &mut impl Write, spec: &Spec, part: &Part) -> io::Result<()> {
    let result = part.result.as_ref().map(|result| format!(" = {}", Printable(result))).unwrap_or_default();
    writeln!(out, "  {HEADING}{}{result}{HEADING:#}", part.name)?;
    if let Some(described) =
        [spec.values, spec.checks, spec.errors].into_iter().flatten().find(|described| described.name == part.name)
    {
        for (label, text) in
            [("", described.doc), ("Source: ", described.source)].into_iter().filter(|(_, text)| !text.is_empty())
        {
            writeln!(out, "    {FAINT}{label}{text}{FAINT:#}")?;
        }
    }
    for step in &part.steps {
        match step {
            Step::Formula(Filled { text, filled }) if text == filled => writeln!(out, "    {text}")?,
            Step::Formula(Filled { text, filled }) => writeln!(out, "    {text}\n      = {}", Printable(filled))?,
            Step::Condition(Filled { text, filled }, true) => {
                writeln!(out, "    {GOOD}yes{GOOD:#}  when {text}: {}", Printable(filled))?
            }
            Step::Condition(Filled { text, filled }, false) => {
                writeln!(out, "    no   when {text}: {}", Printable(filled))?
            }
            Step::Named(name, value) => writeln!(out, "    {name} is {}", Printable(value))?,
            Step::Item(name, index) => writeln!(out, "    {HEADING}{} {}:{HEADING:#}", name, index + 1)?,
            Step::Otherwise => writeln!(out, "    {GOOD}yes{GOOD:#}  otherwise")?,
            Step::Quotient { fraction, decimal } if decimal.ends_with("...") && fraction.len() <= LONGEST_FRACTION => {
                writeln!(out, "      before rounding: {decimal} (exactly {fraction})")?
            }
            Step::Quotient { decimal, .. } => writeln!(out, "      before rounding: {decimal}")?,
        }
    }
    if part.omitted > 0 {
        writeln!(out, "    {FAINT}and {} more steps{FAINT:#}", part.omitted)?;
    }
    writeln!(out)
}
