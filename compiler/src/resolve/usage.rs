//! Warnings for what a spec declares and never uses, which usually means that a formula has left
//! something out.

use std::collections::{BTreeSet, HashSet};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Name, Span};
use crate::syntax::ast::Spec;

/// What the formulas have used so far.
#[derive(Clone, Default)]
pub struct Usage {
    pub names: HashSet<String>,
    pub codes: HashSet<String>,
    /// The sides of an `if` that are never taken.
    pub dead_branches: BTreeSet<Span>,
}

impl Usage {
    pub fn warn(&self, spec: &Spec, diagnostics: &mut Diagnostics) {
        let mut warn = |name: &Name, code, help: &str| {
            let unused = Diagnostic::new(code, name.span, format!("`{name}` is never used"));
            diagnostics.add(*unused.help(help).warning());
        };
        let is_unused = |name: &&Name| !self.names.contains(&name.text);

        for name in spec.inputs.iter().map(|input| &input.name).filter(is_unused) {
            warn(name, "unused-input", "use it in a formula, a check or the payload, or remove it");
        }
        for name in spec.shared.constants.iter().map(|(name, _)| name).filter(is_unused) {
            warn(name, "unused-constant", "use it in a formula, or remove it");
        }
        for name in spec.values.iter().map(|value| &value.name).filter(is_unused) {
            warn(name, "unused-value", "use it in a check or the payload, or remove it");
        }
        for error in &spec.errors {
            if error.when.is_none() && !self.codes.contains(&error.code.text) {
                let help = "give it a `when`, name it in an `error` or a `refuse`, or remove it";
                warn(&error.code, "unused-error", help);
            }
        }

        for span in &self.dead_branches {
            let dead =
                Diagnostic::new("unused-branch", *span, "this side of the `if` is never taken")
                    .help("the types, the errors or the conditions before it leave nothing for it");
            diagnostics.add(*dead.warning());
        }
    }
}
