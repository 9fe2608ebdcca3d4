//! Finding a table's header under whatever stands above it: it is the row that names the most of
//! what the tool wants.

use std::collections::HashSet;

use super::super::mapping::input_paths;
use super::super::{Cells, Mapping};
use super::columns::folded;
use super::is_blank;

/// How many rows the header is looked for in.
pub const SEARCHED_ROWS: usize = 100;

/// The names that a header might have.
pub struct Wanted(HashSet<String>);

/// How much a row looks like the header: the wanted names in it, and then the cells that are not
/// blank.
pub type Likeness = (usize, usize);

impl Wanted {
    pub fn new(mapping: &Mapping) -> Self {
        let (inputs, sources) =
            (input_paths(mapping.spec.inputs, ""), mapping.maps.iter().map(|(_, source)| source));
        Self(inputs.iter().chain(sources).chain(&mapping.keeps).map(|name| folded(name)).collect())
    }

    /// The place of the likeliest row, and the first among equals.
    pub fn header_among<'a>(
        &self,
        rows: impl Iterator<Item = &'a Cells>,
    ) -> Option<(usize, Likeness)> {
        let likeness = |row: &Cells| {
            let filled = row.iter().filter(|cell| !is_blank(cell));
            (
                filled
                    .clone()
                    .filter(|cell| cell.len() < 1000 && self.0.contains(&folded(cell)))
                    .count(),
                filled.count(),
            )
        };
        let rows = rows.take(SEARCHED_ROWS).map(likeness).enumerate();
        rows.min_by_key(|(_, likeness)| std::cmp::Reverse(*likeness))
    }
}

pub fn names_in(header: &Cells) -> Vec<String> {
    header.iter().map(|name| name.trim().to_owned()).collect()
}

/// A note for a header that is not the first row, since what stands above it is not read.
pub fn note_on(place: usize, line: u64) -> Option<String> {
    (place > 0)
        .then(|| format!("the header is on line {line}, and what stands above it is left out"))
}
