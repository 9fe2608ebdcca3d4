//! Builds input records in the tools' clean spelling, in which numbers are strings
//! and an absent input has no key.

use std::fmt::Display;

use serde_json::{Map, Value};

#[derive(Default)]
pub struct Record(Map<String, Value>);

impl Record {
    pub fn text(self, name: &str, value: impl Display) -> Self {
        self.json(name, value.to_string())
    }

    pub fn optional(self, name: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.text(name, value),
            None => self,
        }
    }

    pub fn json(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.to_owned(), value.into());
        self
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Object(record.0)
    }
}
