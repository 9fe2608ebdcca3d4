//! Reading stored receipts: JSON Lines, a list of them, or indented ones.

use std::io::{self, Read};
use std::num::NonZeroUsize;

use crate::batch::in_order;
use crate::json::{Document, Node};
use crate::limits;
use crate::source::{JsonLayout, TextBlock, json_texts};

/// Where a receipt stands in its file: its line, or its number in a list that has no lines.
#[derive(Clone, Copy)]
pub struct Place(u64, JsonLayout);

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{}{}",
            if self.1 == JsonLayout::Packed { " receipt " } else { "" },
            self.0
        )
    }
}

/// Calls `work` on each receipt with its thread's state, and `hand_over` on that state now and
/// then, in input order. One longer than `limit` bytes is passed over. Returns the states.
///
/// # Errors
/// The first from reading or from `hand_over`.
pub fn for_each_receipt<State: Send>(
    input: impl Read + Send,
    limit: usize,
    jobs: NonZeroUsize,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Place, Result<Node<'_>, String>) + Sync,
    mut hand_over: impl FnMut(&mut State) -> io::Result<()> + Send,
) -> io::Result<Vec<State>> {
    let (layout, input) = JsonLayout::of(input)?;
    let layout = layout.unwrap_or(JsonLayout::Lines);
    let block = |(state, document): &mut (State, Document), block: TextBlock| {
        for text in block.texts() {
            let receipt = text.parse_into(document, limits::RECEIPT_NESTING);
            work(
                state,
                Place(text.line, layout),
                receipt.map(|()| document.root()).map_err(|error| error.to_string()),
            );
        }
    };
    let (blocks, new_worker) =
        (json_texts(input, layout, limit), || (new_state(), Document::default()));
    let workers = in_order(blocks, jobs, new_worker, block, |(state, _)| hand_over(state))?;
    Ok(workers.into_iter().map(|(state, _)| state).collect())
}
