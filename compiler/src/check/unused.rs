//! Warnings for what a spec declares and never uses, which usually means that a formula has left
//! something out.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Span;
use crate::syntax::ast::Spec;

pub fn warn_of_dead_branches(spans: &[Span], diagnostics: &mut Diagnostics) {
    for span in spans {
        let dead = Diagnostic::new("unused-branch", *span, "this side of the `if` is never taken");
        diagnostics.add(
            *dead
                .help("the types, the errors or the conditions before it leave nothing for it")
                .warning(),
        );
    }
}

pub fn warn_of_unused(
    spec: &Spec,
    names: &BTreeSet<String>,
    codes: &BTreeSet<String>,
    diagnostics: &mut Diagnostics,
) {
    let inputs = spec.inputs.iter().map(|input| {
        (&input.name, "unused-input", "use it in a formula, a check or the payload, or remove it")
    });
    let values = spec.values.iter().map(|value| {
        (&value.name, "unused-value", "use it in a check or the payload, or remove it")
    });
    let constants = spec
        .shared
        .constants
        .iter()
        .map(|(name, _)| (name, "unused-constant", "use it in a formula, or remove it"));
    let unraised = spec
        .errors
        .iter()
        .filter(|error| error.when.is_none() && !codes.contains(&error.code.text));
    let errors = unraised.map(|error| {
        (
            &error.code,
            "unused-error",
            "give it a `when`, name it in an `error` or a `refuse`, or remove it",
        )
    });
    for (name, code, help) in inputs
        .chain(constants)
        .chain(values)
        .filter(|(name, ..)| !names.contains(&name.text))
        .chain(errors)
    {
        diagnostics.add(
            *Diagnostic::new(code, name.span, format!("`{name}` is never used"))
                .help(help)
                .warning(),
        );
    }
}
