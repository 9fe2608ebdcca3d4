//! `datalogic-rs`: JSONLogic templates, compiled once and evaluated without copies in a reused
//! arena. JSONLogic cannot name a value, so a rule file is a list of stages, and each stage sees
//! the keys that earlier ones produced. That saves computing a value again wherever it is used.

use anyhow::{Context, Result};
use datalogic_rs::bumpalo::Bump;
use datalogic_rs::{DataValue, Engine, Logic, ParsedData};
use serde_json::Value;

use super::{Evaluator, ReceiptWriter};
use crate::receipts::Hash;

pub struct Datalogic {
    engine: Engine,
    stages: Vec<Logic>,
    texts: ParsedData,
    arena: Bump,
}

impl Datalogic {
    pub fn new(rules: &str, texts: &Value) -> Result<Self> {
        let engine = Engine::builder().with_templating(true).build();
        let stages = serde_json::from_str::<Vec<Value>>(rules)?
            .iter()
            .map(|stage| engine.compile(stage))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            engine,
            stages,
            texts: ParsedData::from_json(&texts.to_string())?,
            arena: Bump::new(),
        })
    }
}

impl Evaluator for Datalogic {
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash> {
        self.arena.reset();
        let arena = &self.arena;
        let input = DataValue::from_str(line, arena)?;
        let mut known: &[(&str, DataValue)] = &[("input", input), ("texts", *self.texts.value())];
        let mut result = &DataValue::Null;
        for stage in &self.stages {
            if let Some(produced) = result.as_object() {
                known = arena.alloc_slice_fill_with(known.len() + produced.len(), |index| {
                    known.get(index).copied().unwrap_or_else(|| produced[index - known.len()])
                });
            }
            result = self.engine.evaluate(stage, DataValue::Object(known), arena)?;
        }
        let part = |key| result.get(key).context("the last stage gives no payload or no flags");
        writer.write(&input, part("payload")?, part("flags")?)
    }
}
