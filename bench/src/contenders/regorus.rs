//! `regorus`: a Rego policy, compiled once for its virtual machine, which is reused.
//! JSON goes straight into its own value type and out again.

use anyhow::{Result, ensure};
use regorus::languages::rego::compiler::Compiler;
use regorus::rvm::vm::RegoVM;
use regorus::{Engine, Value};
use serde_json::json;

use super::{Evaluator, ReceiptWriter};
use crate::receipts::Hash;

const ENTRY_POINT: &str = "data.tool.result";

pub struct Regorus {
    vm: RegoVM,
}

impl Regorus {
    pub fn new(rules: &str, texts: &serde_json::Value) -> Result<Self> {
        let mut engine = Engine::new();
        engine.add_policy("tool.rego".to_owned(), rules.to_owned())?;
        let policy = engine.compile_with_entrypoint(&ENTRY_POINT.into())?;
        let program = Compiler::compile_from_policy(&policy, &[ENTRY_POINT])?;
        let mut vm = RegoVM::new();
        vm.load_program(program);
        vm.set_data(Value::from_json_str(&json!({ "texts": texts }).to_string())?)?;
        Ok(Self { vm })
    }
}

impl Evaluator for Regorus {
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash> {
        let input = Value::from_json_str(line)?;
        self.vm.set_input(input.clone());
        let result = self.vm.execute_entry_point_by_index(0)?;
        ensure!(result != Value::Undefined, "the policy is undefined on this input");
        writer.write(&input, &result["payload"], &result["flags"])
    }
}
