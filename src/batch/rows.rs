//! The table of results: a row for each record, with where it stood, what was kept of it and what
//! came of it.

use crate::json::{Kind, Node};
use crate::source::{Cells, Record};
use crate::{Spec, ValueKind};

const LINE: ValueKind = ValueKind::Number { digits: 18, places: 0 };

/// The columns of a table of results.
#[derive(Clone, Debug)]
pub struct Columns {
    all: Vec<(String, ValueKind)>,
    figures: usize,
    with_file: bool,
    with_receipt: bool,
}

impl Columns {
    /// The file if asked for, the line, the kept columns, the outcome, the tool's figures, the
    /// message, the execution hash, and the whole receipt if asked for. A name that is taken gets
    /// `_2` after it.
    #[must_use]
    pub fn new(spec: &Spec, kept: &[String], with_file: bool, with_receipt: bool) -> Self {
        let text = |name: &'static str| (name, ValueKind::Text);
        let before: Vec<_> =
            with_file.then(|| text("file")).into_iter().chain([("line", LINE)]).collect();
        let after: Vec<_> = ["message", "execution_hash"]
            .into_iter()
            .chain(with_receipt.then_some("receipt"))
            .collect();
        let mut taken: Vec<_> = before
            .iter()
            .map(|(name, _)| name)
            .chain(&after)
            .chain(&["outcome"])
            .map(|name| (*name).to_owned())
            .collect();
        let mut claim = |(name, kind): (&str, ValueKind)| {
            let mut names = std::iter::once(name.to_owned())
                .chain((2..).map(|number| format!("{name}_{number}")));
            let free = names
                .find(|name| taken.iter().all(|taken| !taken.eq_ignore_ascii_case(name)))
                .unwrap_or_default();
            taken.push(free.clone());
            (free, kind)
        };
        let figures: Vec<_> = spec.figures.iter().copied().map(&mut claim).collect();
        let kept: Vec<_> = kept.iter().map(|name| claim((name, ValueKind::Text))).collect();
        let owned = |(name, kind): (&str, ValueKind)| (name.to_owned(), kind);
        let all = before
            .into_iter()
            .map(owned)
            .chain(kept)
            .chain([owned(text("outcome"))])
            .chain(figures);
        let all = all.chain(after.into_iter().map(text).map(owned)).collect();
        Self { all, figures: spec.figures.len(), with_file, with_receipt }
    }

    /// Each column's name and kind.
    #[must_use]
    pub fn all(&self) -> &[(String, ValueKind)] {
        &self.all
    }

    /// Returns the cell for the hash, which is not known yet.
    pub(super) fn push_row(
        &self,
        rows: &mut Cells,
        file: &str,
        record: &Record<'_>,
        outcome: &str,
        figures: Node<'_>,
        message: &str,
    ) -> usize {
        if self.with_file {
            rows.push(file);
        }
        rows.push(itoa::Buffer::new().format(record.line));
        record.kept.iter().for_each(|cell| rows.push(cell));
        rows.push(outcome);
        let figures = figures.children().map(|(_, figure)| match figure.kind() {
            Kind::Null => "",
            Kind::Array | Kind::Object => figure.source(),
            _ => figure.text(),
        });
        figures
            .chain(std::iter::repeat(""))
            .take(self.figures)
            .for_each(|figure| rows.push(figure));
        rows.push(message);
        let hash = rows.len();
        (0..=usize::from(self.with_receipt)).for_each(|_| rows.push(""));
        hash
    }

    pub(super) fn complete(&self, rows: &mut Cells, cell: usize, (receipt, hash): (&[u8], &str)) {
        rows.replace(cell, hash);
        if self.with_receipt {
            rows.replace(cell + 1, &String::from_utf8_lossy(receipt));
        }
    }
}
