//! A spec as a tree with formulas at its leaves, and its text.

use crate::formula::{Formula, Needs};
use crate::types::Type;

#[derive(Clone)]
pub enum Yaml {
    /// One line of YAML, which shrinking leaves as it is.
    Raw(String),
    Formula(Formula),
    Sequence(Vec<Yaml>),
    Mapping(Mapping),
}

#[derive(Clone, Default)]
pub struct Mapping {
    pub entries: Vec<(String, Yaml)>,
}

impl Mapping {
    pub fn set(&mut self, key: &str, value: impl Into<Yaml>) {
        self.entries.push((key.to_owned(), value.into()));
    }

    pub fn with(mut self, key: &str, value: impl Into<Yaml>) -> Self {
        self.set(key, value);
        self
    }

    pub fn get(&self, wanted: &str) -> Option<&Yaml> {
        self.entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| value)
    }

    /// Adds an entry to the mapping under `section`, unless it has that key already.
    pub fn declare(&mut self, section: &str, key: &str, value: impl Into<Yaml>) {
        match self.entries.iter_mut().find(|(name, _)| name == section) {
            Some((_, Yaml::Mapping(declared))) if declared.get(key).is_none() => {
                declared.set(key, value);
            }
            Some(_) => {}
            None => self.set(section, Self::default().with(key, value)),
        }
    }

    pub fn keys_under(&self, section: &str) -> Vec<&str> {
        match self.get(section) {
            Some(Yaml::Mapping(inner)) => inner.entries.iter().map(|(key, _)| &**key).collect(),
            _ => Vec::new(),
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write(0, &mut text);
        text.split_off(1) + "\n"
    }

    fn write(&self, depth: usize, out: &mut String) {
        for (key, value) in &self.entries {
            start_line(depth, out);
            out.push_str(key);
            out.push(':');
            value.write(depth + 1, out);
        }
    }
}

impl Yaml {
    pub fn needs(&self) -> Needs {
        let together = |needs: Needs, part: &Self| needs.with(part.needs());
        match self {
            Self::Raw(_) => Needs::NONE,
            Self::Formula(formula) => formula.needs,
            Self::Sequence(items) => items.iter().fold(Needs::NONE, together),
            Self::Mapping(mapping) => {
                mapping.entries.iter().map(|(_, value)| value).fold(Needs::NONE, together)
            }
        }
    }

    fn write(&self, depth: usize, out: &mut String) {
        match self {
            Self::Raw(text) => out.extend([" ", text]),
            Self::Formula(each) if each.ty != Type::Fragment && each.is_comprehension() => {
                out.extend([" ", &scalar(format!("list({each})"))]);
            }
            Self::Formula(formula) => out.extend([" ", &scalar(formula.to_string())]),
            Self::Sequence(items) if items.is_empty() => out.push_str(" []"),
            Self::Sequence(items) => {
                for item in items {
                    start_line(depth, out);
                    out.push('-');
                    item.write(depth + 1, out);
                }
            }
            Self::Mapping(mapping) if mapping.entries.is_empty() => out.push_str(" {}"),
            Self::Mapping(mapping) => mapping.write(depth, out),
        }
    }
}

fn start_line(depth: usize, out: &mut String) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}

fn scalar(text: String) -> String {
    let starts_plainly = text.starts_with(|first: char| first.is_alphanumeric() || first == '(');
    if starts_plainly && !text.contains(": ") {
        text
    } else {
        serde_json::Value::String(text).to_string()
    }
}

impl From<&str> for Yaml {
    fn from(text: &str) -> Self {
        Self::Raw(text.to_owned())
    }
}

impl From<String> for Yaml {
    fn from(text: String) -> Self {
        Self::Raw(text)
    }
}

impl From<Formula> for Yaml {
    fn from(formula: Formula) -> Self {
        Self::Formula(formula)
    }
}

impl From<Vec<Yaml>> for Yaml {
    fn from(items: Vec<Yaml>) -> Self {
        Self::Sequence(items)
    }
}

impl From<Mapping> for Yaml {
    fn from(mapping: Mapping) -> Self {
        Self::Mapping(mapping)
    }
}
