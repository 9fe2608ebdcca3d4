//! Which errors are tested together with the inputs, and which later, one by one.
//!
//! This shows in a refusal's receipt, so it goes by what the spec says and never by what the prover
//! can prove.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::reliance::Reliance;
use super::{Definitions, Mentions};
use crate::model::DeclaredField;
use crate::source::Name;

pub enum Timing {
    /// It has no `when`.
    Never,
    /// It needs only the inputs at these places.
    WithInputs(BTreeSet<usize>),
    /// It needs only inputs, and that another error has ruled out some of their values.
    AfterErrors,
    /// It uses a value, or it can refuse.
    AfterValues,
}

/// One timing for each of the spec's errors. An input is `None` if it has a mistake.
pub fn timings(definitions: &Definitions<'_>, inputs: &[Option<DeclaredField>]) -> Vec<Timing> {
    let spec = definitions.spec;
    let places: HashMap<_, _> =
        spec.inputs.iter().map(|input| input.name.text.as_str()).zip(0..).collect();
    let mut reliance = Reliance::new(definitions, inputs);

    let mut timings = Vec::new();
    let mut tests_of_input = vec![0_usize; inputs.len()];
    for error in &spec.errors {
        let mentions = Mentions::in_error(error, definitions);
        let is_computed = |name: Name| {
            definitions.tool_names.contains(name.text.as_str())
                && !places.contains_key(name.text.as_str())
        };
        timings.push(if error.when.is_none() {
            Timing::Never
        } else if mentions.names().any(is_computed) || reliance.can_refuse(&mentions) {
            Timing::AfterValues
        } else {
            let used: BTreeSet<_> = mentions
                .names()
                .filter_map(|name| places.get(name.text.as_str()).copied())
                .collect();
            for place in &used {
                if let Some(tests) = tests_of_input.get_mut(*place) {
                    *tests += 1;
                }
            }
            Timing::WithInputs(used)
        });
    }

    // What the late errors so far have tested, directly or through values.
    let mut tested_late = HashSet::new();
    for (error, timing) in spec.errors.iter().zip(&mut timings) {
        let is_tested_elsewhere = |input: &String| {
            let tests = places.get(input.as_str()).and_then(|place| tests_of_input.get(*place));
            tests.is_some_and(|tests| *tests > 1) || tested_late.contains(input)
        };
        match timing {
            Timing::WithInputs(_) if reliance.of_error(error).iter().any(is_tested_elsewhere) => {
                *timing = Timing::AfterErrors;
            }
            Timing::AfterValues => add_names_behind(
                Mentions::in_error(error, definitions),
                definitions,
                &mut tested_late,
            ),
            _ => {}
        }
    }
    timings
}

/// Adds the names in `mentions`, and those in the values that they name, however far down.
fn add_names_behind(
    mentions: Mentions,
    definitions: &Definitions<'_>,
    names: &mut HashSet<String>,
) {
    let mut pending = vec![mentions];
    while let Some(mentions) = pending.pop() {
        for name in mentions.names() {
            let value = definitions.value(&name.text);
            if names.insert(name.text)
                && let Some((_, value)) = value
            {
                pending.push(Mentions::in_formula(&value.formula, definitions));
            }
        }
    }
}
