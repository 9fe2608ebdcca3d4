//! What Rulemint is compared with: the founding tools by hand and in three rule engines.
//! Each does the whole job on valid input, and is spared input checks and refusals.

pub mod by_hand;
mod datalogic;
pub mod founding;
mod receipt_writer;
mod regorus;
mod zen;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};

use self::founding::FoundingTool;
use self::receipt_writer::ReceiptWriter;
use crate::fixtures::Fixtures;
use crate::receipts::Hash;

trait Evaluator {
    /// Reads one JSON line, evaluates it and hands the result to the writer.
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash>;
}

pub struct Contender {
    pub name: &'static str,
    evaluator: Box<dyn Evaluator>,
    writer: ReceiptWriter,
}

impl Contender {
    /// The hand-written version comes first. It judges the others, so it must match the fixtures.
    pub fn all(tool: &FoundingTool) -> Result<Vec<Self>> {
        let fixtures = Fixtures::load(tool.id)?;
        let texts = fixtures.texts(tool.constant_texts)?;
        let contender = |name, evaluator| {
            ReceiptWriter::new(tool).map(|writer| Self { name, evaluator, writer })
        };
        let mut by_hand = contender("by hand", (tool.by_hand)(texts.clone()))?;
        by_hand.reproduce(&fixtures)?;
        Ok(vec![
            by_hand,
            contender("`zen-expression`", Box::new(zen::Zen::new(tool.zen, &texts)?))?,
            contender("`regorus`", Box::new(regorus::Regorus::new(tool.rego, &texts)?))?,
            contender(
                "`datalogic-rs`",
                Box::new(datalogic::Datalogic::new(tool.json_logic, &texts)?),
            )?,
        ])
    }

    /// The whole job on a file. `observe` sees each record's hash, or `None` where evaluation
    /// failed.
    pub fn run(&mut self, inputs: &Path, mut observe: impl FnMut(Option<Hash>)) -> Result<()> {
        let mut reader =
            BufReader::with_capacity(receipt_writer::BUFFER_BYTES, File::open(inputs)?);
        let mut line = String::new();
        while reader.read_line(&mut line)? > 0 {
            observe(self.issue(&line).ok());
            self.writer.drain_when_full()?;
            line.clear();
        }
        self.writer.drain()
    }

    fn issue(&mut self, line: &str) -> Result<Hash> {
        self.evaluator.issue(line, &mut self.writer)
    }

    fn reproduce(&mut self, fixtures: &Fixtures) -> Result<()> {
        for vector in fixtures.without_refusals() {
            let input = vector.policy_parameters.to_string();
            ensure!(
                self.issue(&input)? == vector.execution_hash,
                "the version {} misses the golden hash of {input}",
                self.name
            );
        }
        self.writer.drain()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::random::{Amounts, Random};

    /// Keeps a mistake in a peer's rules from being reported as the engine's inexactness.
    #[test]
    fn every_contender_writes_the_same_receipts_on_short_amounts() -> Result<()> {
        for tool in &founding::TOOLS {
            let mut contenders = Contender::all(tool)?;
            let mut random = Random::new(7);
            for _ in 0..5_000 {
                let line = (tool.record)(&mut random, Amounts::Short).to_string();
                let mut first = None;
                for contender in &mut contenders {
                    contender.issue(&line)?;
                    let receipt = String::from_utf8(std::mem::take(&mut contender.writer.pending))?;
                    serde_json::from_str::<crate::receipts::Receipt>(&receipt)?;
                    assert_eq!(
                        first.get_or_insert_with(|| receipt.clone()),
                        &receipt,
                        "{}",
                        contender.name
                    );
                }
            }
        }
        Ok(())
    }
}
