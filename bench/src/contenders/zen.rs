//! `zen-expression`: one expression, compiled once to bytecode and run on a reused VM.
//! JSON goes straight into its own value type and out again, with no `serde_json::Value` between.

use anyhow::{Context, Result};
use serde_json::Value;
use zen_expression::expression::Standard;
use zen_expression::variable::Symbol;
use zen_expression::vm::VM;
use zen_expression::{Expression, Scope, Variable, compile_expression};

use super::{Evaluator, ReceiptWriter};
use crate::receipts::Hash;

pub struct Zen {
    expression: Expression<Standard>,
    vm: VM,
    texts: Variable,
}

impl Zen {
    pub fn new(rules: &str, texts: &Value) -> Result<Self> {
        Ok(Self {
            expression: compile_expression(rules.trim())?,
            vm: VM::new(),
            texts: texts.into(),
        })
    }
}

impl Evaluator for Zen {
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash> {
        let mut scope = Scope::new(serde_json::from_str(line)?);
        scope.set_local(Symbol::from("texts"), self.texts.clone());
        let result = self.expression.evaluate_with_scope(&scope, &mut self.vm)?;
        let part = |key| result.dot(key).context("the rules give no payload or no flags");
        writer.write(scope.base(), &part("payload")?, &part("flags")?)
    }
}
