//! The typed API has the same rules as JSON.

use rulemint::tools::{invoice_totals, royalty, transfer_fee};
use rulemint::{Arena, Outcome, U256};

#[test]
fn a_result_has_typed_values_and_its_findings_on_request() {
    let input = royalty::Input {
        sale_price: U256::from(1000),
        royalty_fraction_bps: 250,
        claimed_royalty_amount: Some(U256::from(26)),
        receiver: None,
    };
    let output = royalty::evaluate(&input).unwrap();
    assert_eq!(
        (output.royalty.to_string(), output.verdict, output.verdict.outcome()),
        ("25".into(), royalty::Verdict::Inconsistent, Outcome::Fail)
    );
    assert_eq!(
        royalty::findings(&input, &Arena::new()).unwrap()[1].message,
        "claimed_royalty_amount (26) does NOT match the recomputed value (25)."
    );
}

#[test]
fn lists_and_decimals_borrow_from_an_arena() {
    let [quantity, unit_price] = ["3", "19.99"].map(|text| text.parse().unwrap());
    let lines =
        [invoice_totals::LinesItem { quantity, unit_price, vat_rate: "5.5".parse().unwrap() }];
    let arena = Arena::new();
    let output =
        invoice_totals::evaluate(&invoice_totals::Input { lines: &lines, claimed: None }, &arena)
            .unwrap();
    assert_eq!(format!("{:.2} {:.2}", output.vat[0].tax, output.gross_total), "3.30 63.27");
    let refusal =
        invoice_totals::evaluate(&invoice_totals::Input { lines: &[], claimed: None }, &arena)
            .unwrap_err();
    assert_eq!(refusal.to_string(), "lines has 0 items, and needs at least 1");
}

#[test]
fn a_value_that_its_rust_type_holds_and_its_spec_does_not_is_refused() {
    let schedule = transfer_fee::FeeSchedule {
        epoch: 0,
        maximum_fee: u64::MAX,
        transfer_fee_basis_points: 10_001,
    };
    let input = transfer_fee::Input {
        older_transfer_fee: transfer_fee::FeeSchedule { transfer_fee_basis_points: 0, ..schedule },
        newer_transfer_fee: schedule,
        execution_epoch: 0,
        amount: 1000,
        instruction: transfer_fee::Instruction::TransferCheckedWithFee,
        declared_fee: None,
        credited_amount: 0,
        verifier_epoch: None,
        required_amount: None,
    };
    let refusal = transfer_fee::evaluate(&input).unwrap_err();
    assert_eq!(refusal.errors()[0].code, "FEE_SCHEDULE_MALFORMED");
    assert_eq!(
        refusal.to_string(),
        "newer_transfer_fee.transfer_fee_basis_points (10001) is above the maximum, 10000"
    );
    let refusal = transfer_fee::evaluate(&transfer_fee::Input {
        newer_transfer_fee: input.older_transfer_fee,
        ..input
    })
    .unwrap_err();
    assert_eq!(refusal.errors()[0].code, "DECLARED_FEE_INVALID");
}
