//! `run --explain`: each value and check, with the numbers put in.

use std::io::{self, Write};

use anstyle::Style;

use super::terminal::{FAINT, GOOD, HEADING, Printable};
use crate::{Run, Spec, Tone};

pub fn write(out: &mut impl Write, spec: &Spec, run: &Run) -> io::Result<()> {
    let Some(explanation) = run.detail().map(|detail| &detail.explanation) else { return Ok(()) };
    if !explanation.parts.is_empty() {
        writeln!(out, "{HEADING}How it was worked out{HEADING:#}")?;
    }
    for part in &explanation.parts {
        for (tone, line) in part.lines(spec) {
            let style = match tone {
                Tone::Heading => HEADING,
                Tone::Aside => FAINT,
                Tone::Decides => GOOD,
                Tone::Plain => Style::new(),
            };
            writeln!(out, "  {style}{}{style:#}", Printable(&line))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
