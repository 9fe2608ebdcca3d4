//! Reads the integers of an input, which travel as strings.

use serde_json::Value;

use crate::Fallible;

pub fn integer(record: &Value, name: &str) -> Fallible<u64> {
    Ok(record[name]
        .as_str()
        .ok_or_else(|| format!("{name} is not a string in {record}"))?
        .parse()?)
}
