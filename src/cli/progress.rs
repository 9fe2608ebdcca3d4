//! What a batch says while it runs: each record that was refused or faulted, and on a terminal a
//! progress bar.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::Printable;
use crate::batch::{BadKind, BadLine, Results};
use crate::report::grouped;
use crate::source::{Meter, Source};

/// More would scroll the summary's start out of sight. A file or a pipe gets all of them.
const MOST_ON_A_TERMINAL: u64 = 20;

pub struct Progress {
    is_on_a_terminal: bool,
    has_bar: bool,
    /// With the meter that moves it, unless it counts rows.
    bar: Option<(ProgressBar, Option<Arc<Meter>>)>,
    refused: u64,
    faulted: u64,
}

impl Progress {
    pub fn new(writes_to_stdout: bool) -> Self {
        let is_on_a_terminal = io::stderr().is_terminal();
        let has_bar = is_on_a_terminal && !(writes_to_stdout && io::stdout().is_terminal());
        Self { is_on_a_terminal, has_bar, bar: None, refused: 0, faulted: 0 }
    }

    pub fn start(&mut self, path: &Path, source: &Source, meter: Arc<Meter>) {
        self.bar = self.has_bar.then(|| {
            let size =
                path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| file.len());
            let (bar, template) = match source.rows.or(size) {
                Some(length) => {
                    (ProgressBar::new(length), "{prefix} {wide_bar} {percent:>3}%, {eta} left")
                }
                None => (ProgressBar::no_length(), "{prefix} {spinner} {bytes}"),
            };
            ProgressStyle::with_template(template)
                .into_iter()
                .for_each(|style| bar.set_style(style));
            let bar = bar
                .with_prefix(Printable(&source.name).to_string())
                .with_finish(ProgressFinish::AndClear);
            (bar, source.rows.is_none().then_some(meter))
        });
    }

    pub fn advance(&mut self, file: &str, results: &Results) -> io::Result<()> {
        let mut text = String::new();
        for BadLine { number, cause, kind } in &results.bad_lines {
            // Counted apart, so that many refusals do not hide a fault.
            let (count, verdict) = match kind {
                BadKind::Refused => (&mut self.refused, "refused"),
                BadKind::Unreadable => (&mut self.refused, "refused, with no receipt"),
                BadKind::Faulted => (&mut self.faulted, "fault, with no receipt"),
            };
            *count += 1;
            if !self.is_on_a_terminal || *count <= MOST_ON_A_TERMINAL {
                writeln!(text, "{}:{number}: {verdict}: {}", Printable(file), Printable(cause))
                    .map_err(io::Error::other)?;
            }
        }
        let print = || io::stderr().write_all(text.as_bytes());
        let Some((bar, meter)) = &self.bar else { return print() };
        bar.set_position(
            meter
                .as_ref()
                .map_or(bar.position() + results.outcomes.len() as u64, |meter| meter.bytes()),
        );
        if text.is_empty() { Ok(()) } else { bar.suspend(print) }
    }

    pub fn finish(self) -> io::Result<()> {
        drop(self.bar);

        let kinds = [
            (self.refused, "refused: --only refused -o refused.csv lists them all"),
            (self.faulted, "faulted: -o results.csv lists them all"),
        ];
        for (count, what) in kinds {
            if self.is_on_a_terminal && count > MOST_ON_A_TERMINAL {
                writeln!(io::stderr(), "and {} more {what}", grouped(count - MOST_ON_A_TERMINAL))?;
            }
        }
        Ok(())
    }
}
