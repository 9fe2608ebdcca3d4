//! A spec's `example` is held to its tool.

use rulemint::fixtures::refused_example;
use rulemint::json::Node;
use rulemint::runtime::Written;
use rulemint::{Arena, Outcome, Refusal, Spec, Tool, tools};

/// One tool's rule under another's description, and so with an example that it cannot use.
struct Mismatched;

impl Tool for Mismatched {
    fn spec(&self) -> &'static Spec {
        tools::iban::TOOL.spec()
    }

    fn run<'a>(
        &self,
        record: Node<'a>,
        arena: &'a Arena,
        written: &mut Written,
    ) -> Result<Outcome, Refusal> {
        tools::vault::TOOL.run(record, arena, written)
    }
}

#[test]
fn one_that_is_refused_is_a_failure() {
    assert_eq!(refused_example(tools::iban::TOOL), None);
    assert_eq!(
        refused_example(&Mismatched).unwrap(),
        "iban refuses its own example with INVALID_INPUT"
    );
}
