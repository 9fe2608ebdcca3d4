//! The founding fixtures: the golden hashes that the hand-written version must reproduce,
//! and the constant texts that every contender puts in its payloads.

use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::binary::REPOSITORY;
use crate::receipts::Receipt;

#[derive(Deserialize)]
pub struct Fixtures {
    vectors: Vec<Receipt>,
}

impl Fixtures {
    pub fn load(tool_id: &str) -> Result<Self> {
        let path = format!("{REPOSITORY}/fixtures/{tool_id}.fixtures.json");
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
        Ok(serde_json::from_str(&text)?)
    }

    pub fn without_refusals(&self) -> impl Iterator<Item = &Receipt> {
        self.vectors.iter().filter(|vector| !vector.is_refusal())
    }

    /// An object of the payload values at these paths, with `_` for each `/` in its keys.
    pub fn texts(&self, paths: &[&str]) -> Result<Value> {
        let mut texts = Map::new();
        for path in paths {
            let text = self
                .without_refusals()
                .find_map(|vector| vector.output_payload.pointer(&format!("/{path}")))
                .with_context(|| format!("no vector has {path}"))?;
            texts.insert(path.replace('/', "_"), text.clone());
        }
        Ok(texts.into())
    }
}
