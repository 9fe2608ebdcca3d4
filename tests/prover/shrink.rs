//! Making a failing spec and its record smaller, for as long as they fail from the same cause.

use serde_json::Value;

use crate::formula::Formula;
use crate::report::Counts;
use crate::trial::{self, Failure, Loaded};
use crate::types::Type;
use crate::yaml::{Mapping, Yaml};

pub struct Finding {
    pub spec: Mapping,
    pub failure: Failure,
}

impl Finding {
    pub fn shrunk(mut self) -> Self {
        loop {
            let length = self.spec.text().len();
            self.shrink_spec();
            self.shrink_record();
            if self.spec.text().len() == length {
                return self;
            }
        }
    }

    /// After a success it goes on from the same place, since what failed before will fail again.
    fn shrink_spec(&mut self) {
        let mut candidates = smaller_mappings(&self.spec);
        let mut index = 0;
        while let Some(spec) = candidates.get(index) {
            if self.adopt(spec, self.failure.record.clone()) {
                candidates = smaller_mappings(&self.spec);
            } else {
                index += 1;
            }
        }
    }

    fn shrink_record(&mut self) {
        let spec = self.spec.clone();
        while let Some(record) = &self.failure.record {
            if !smaller_values(record).into_iter().any(|record| self.adopt(&spec, Some(record))) {
                return;
            }
        }
    }

    /// Takes these in place of its own, if they fail in the same way.
    fn adopt(&mut self, spec: &Mapping, mut record: Option<Value>) -> bool {
        if let Some(Value::Object(members)) = &mut record {
            let declared = spec.keys_under("inputs");
            members.retain(|name, _| declared.contains(&name.as_str()));
        }

        let failure = match trial::load(&spec.text()) {
            Loaded::Accepted(audited) => {
                trial::run(&audited, record.as_slice(), &mut Counts::default()).err()
            }
            Loaded::Panicked(failure) => Some(failure),
            Loaded::Rejected(_) => None,
        };
        let Some(failure) = failure.filter(|failure| failure.cause == self.failure.cause) else {
            return false;
        };
        *self = Self { spec: spec.clone(), failure };
        true
    }
}

/// Each way to leave out one item, and then each way to make one smaller.
fn smaller_lists<T: Clone>(items: &[T], smaller: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut lists = Vec::new();
    for index in (0..items.len()).rev() {
        lists.push([&items[..index], &items[index + 1..]].concat());
    }
    for (index, item) in items.iter().enumerate().rev() {
        for replacement in smaller(item) {
            lists.push([&items[..index], &[replacement], &items[index + 1..]].concat());
        }
    }
    lists
}

fn smaller_mappings(mapping: &Mapping) -> Vec<Mapping> {
    let smaller = |(key, value): &(String, Yaml)| {
        smaller_yaml(value).into_iter().map(|value| (key.clone(), value)).collect()
    };
    smaller_lists(&mapping.entries, smaller)
        .into_iter()
        .map(|entries| Mapping { entries })
        .collect()
}

fn smaller_yaml(yaml: &Yaml) -> Vec<Yaml> {
    match yaml {
        Yaml::Raw(_) => Vec::new(),
        Yaml::Formula(formula) => smaller_formulas(formula).into_iter().map(Yaml::from).collect(),
        Yaml::Sequence(items) => {
            smaller_lists(items, smaller_yaml).into_iter().map(Yaml::from).collect()
        }
        Yaml::Mapping(mapping) => {
            let body = mapping.get("is").cloned();
            body.into_iter().chain(smaller_mappings(mapping).into_iter().map(Yaml::from)).collect()
        }
    }
}

fn smaller_formulas(formula: &Formula) -> Vec<Formula> {
    let mut smaller = Vec::new();
    if formula.operands.is_empty() {
        return smaller;
    }

    let literals: &[&str] = match formula.ty {
        Type::Boolean => &["true", "false"],
        Type::Whole | Type::Decimal | Type::Quotient => &["0", "1"],
        Type::Text => &["'a'"],
        _ => &[],
    };
    smaller.extend(literals.iter().map(|literal| Formula::leaf(formula.ty.clone(), literal)));
    add_parts_that_fit(formula, &formula.ty, &mut smaller);

    for (index, operand) in formula.operands.iter().enumerate() {
        for replacement in smaller_formulas(operand) {
            smaller.push(formula.with_operand(index, replacement));
        }
    }
    smaller
}

fn add_parts_that_fit(formula: &Formula, ty: &Type, parts: &mut Vec<Formula>) {
    for operand in formula.operands.iter() {
        if operand.ty.fits(ty) {
            parts.push(operand.clone());
        }
        add_parts_that_fit(operand, ty, parts);
    }
}

fn smaller_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => {
            smaller_lists(items, smaller_values).into_iter().map(Value::Array).collect()
        }
        Value::Object(members) => {
            let members: Vec<_> = members.clone().into_iter().collect();
            let smaller = |(key, value): &(String, Value)| {
                smaller_values(value).into_iter().map(|value| (key.clone(), value)).collect()
            };
            smaller_lists(&members, smaller).into_iter().map(Value::from_iter).collect()
        }
        _ => Vec::new(),
    }
}
