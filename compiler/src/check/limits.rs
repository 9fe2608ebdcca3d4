//! The limits on the compiler's own work, and on how deep its results nest. They keep a stranger's
//! spec from taking the time, the memory or the stack of whoever loads it.

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::lower::Value;
use crate::source::{SIZE_VARIABLE, Span};
use crate::unit::Unit;

/// How deep formulas may nest, counting through calls.
const DEEPEST_FORMULA: usize = 800;
/// How deep the operations that they become may nest.
const DEEPEST_OPERATION: u32 = 1600;
const LARGEST_TYPE: usize = 100_000;
const DEEPEST_TYPE: usize = 100;

pub struct Work {
    formulas_left: usize,
    depth: usize,
}

impl Work {
    /// A long table takes the memory that formulas would, so they share one limit.
    pub fn allowed_for(unit: &Unit) -> Self {
        let formulas_left = unit.allowance.formulas().saturating_sub(unit.tokens / 2);
        Self { formulas_left, depth: 0 }
    }
}

impl Checker<'_> {
    /// Runs `inside` one level further down, if the limits allow.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        inside: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.work.formulas_left = self.work.formulas_left.saturating_sub(1);
        if self.work.formulas_left == 0 || self.builder.is_exhausted() {
            let message = format!(
                "the spec is too large to check: its calls, loops and tables multiply past the \
                 limit, which {SIZE_VARIABLE} raises"
            );
            return Err(Diagnostic::new("too-large", span, message)
                .help("compute what repeats once, as a value")
                .last());
        }
        if self.work.depth == DEEPEST_FORMULA {
            return Err(too_deep(span));
        }

        self.work.depth += 1;
        let result = inside(self);
        self.work.depth -= 1;
        result
    }

    pub(super) fn require_shallow(value: &Value) -> Checked<()> {
        if value.expr.depth() > DEEPEST_OPERATION { Err(too_deep(value.span())) } else { Ok(()) }
    }

    /// For a list or a record that has just been put together.
    pub(super) fn require_small_type(&mut self, value: &Value) -> Checked<()> {
        let extent = value.ty().extent(LARGEST_TYPE);
        self.builder.spend(extent.parts);
        let fault = if extent.parts > LARGEST_TYPE {
            format!("has more than {LARGEST_TYPE} parts")
        } else if extent.depth > DEEPEST_TYPE {
            format!("nests more than {DEEPEST_TYPE} deep")
        } else {
            return Ok(());
        };
        Err(Diagnostic::new("too-large", value.span(), format!("this list or record {fault}")))
    }
}

pub fn too_deep(span: Span) -> Box<Diagnostic> {
    Diagnostic::new("too-large", span, "this nests deeper than the limit")
        .help("name a part of it as a value")
}
