//! The rules for reading input.

use rulemint::Outcome;
use serde_json::{Value, json};

use crate::{issue, receipt};

/// What `vault` records for `amount`, or else why it refuses it.
fn amount(written: &str) -> Result<Value, String> {
    let mut receipt = receipt(
        "vault",
        &format!(
            r#"{{"total_assets":"1","total_supply":"1","operation":"mint","amount":{written}}}"#
        ),
    );
    match receipt["output_payload"]["errors"][0]["message"].as_str() {
        Some(message) => Err(message.to_owned()),
        None => Ok(receipt["policy_parameters"]["amount"].take()),
    }
}

#[test]
fn an_integer_is_read_in_every_spelling_that_has_one_meaning() {
    for (written, clean) in [
        ("5171", "5171"),
        (r#"" 5171 ""#, "5171"),
        ("5171.0", "5171"),
        (r#""5171.000""#, "5171"),
        (r#""0x1433""#, "5171"),
        (r#""+005171""#, "5171"),
        ("5.171e3", "5171"),
        (r#""9.9999999999E+10""#, "99999999999"),
        ("-0", "0"),
        ("0e999", "0"),
        (r#""1,234,567""#, "1234567"),
        (r#""1,000.0""#, "1000"),
        (r#""1 000""#, "1000"),
        (r#""1\u202f000""#, "1000"),
        (r#""1'000""#, "1000"),
        (r#""1_000""#, "1000"),
        (r#""12,34,567""#, "1234567"),
        (r#""1.000""#, "1"),
        ("123456789012345678901234567890123", "123456789012345678901234567890123"),
    ] {
        assert_eq!(amount(written), Ok(json!(clean)), "{written}");
    }
}

#[test]
fn a_refusal_names_the_field_the_value_and_the_cause() {
    for (written, start) in [
        ("1e11", "amount (1e11) has an exponent"),
        ("1e99999999999999999999", "amount (1e99999999999999999999) has an exponent"),
        ("1e-99999999999999999999", "amount (1e-99999999999999999999) is not a whole number"),
        ("0.5", "amount (0.5) is not a whole number"),
        ("-1", "amount (-1) is negative"),
        (r#""1,000""#, "amount (1,000) has a comma"),
        (r#""1,5""#, "amount (1,5) has a comma"),
        (r#""1.234.567""#, "amount (1.234.567) is not a number"),
        (r#""1,23,4""#, "amount (1,23,4) is not a number"),
        (r#""12 34""#, "amount (12 34) is not a number"),
        (r#""0x""#, "amount (0x) is not a number"),
        (r#""_""#, "amount (_) is not a number"),
        (r#"".""#, "amount (.) is not a number"),
        (r#""$5""#, "amount ($5) is not a number"),
        (r#""NaN""#, "amount (NaN) is not a number"),
        ("true", "amount (true) is not a number"),
        ("[1]", "amount ([1]) is not a number"),
        ("null", "amount is required"),
        (r#"" \t""#, "amount is required"),
    ] {
        let message = amount(written).unwrap_err();
        assert!(message.starts_with(start), "{written}: {message}");
    }
    let message = amount(&"9".repeat(1_000_000)).unwrap_err();
    assert!(message.len() < 250 && message.contains("...) is above the maximum"), "{message}");
}

#[test]
fn the_same_facts_give_the_same_hash() {
    let clean = r#"{"total_assets":"1500","total_supply":"1000","decimals_offset":"0","operation":"withdraw","amount":"100"}"#;
    let typed = r#"{"amount":1e2,"operation":" WITHDRAW","claimed":"","total_supply":"0x3e8","decimals_offset":null,"total_assets":1500.0}"#;
    assert_eq!(receipt("vault", typed), receipt("vault", clean));
    assert_eq!(receipt("vault", typed)["policy_parameters"], clean.parse::<Value>().unwrap());
}

#[test]
fn a_default_fills_an_absent_input_and_never_an_invalid_or_misspelt_one() {
    for (extra, part) in [
        (r#""decimals_offset":"x""#, "decimals_offset (x)"),
        (r#""decimal_offset":"6""#, "did you mean decimals_offset?"),
    ] {
        let refused = receipt(
            "vault",
            &format!(
                r#"{{"total_assets":"1","total_supply":"1","operation":"mint","amount":"1",{extra}}}"#
            ),
        );
        assert!(
            refused["output_payload"]["errors"][0]["message"].as_str().unwrap().contains(part),
            "{refused}"
        );
        assert_ne!(refused["policy_parameters"]["decimals_offset"], "0");
    }
}

#[test]
fn only_a_near_miss_of_an_absent_input_is_refused() {
    let outcome = |extra: &str| {
        issue("royalty", &format!(r#"{{"sale_price":"100","royalty_fraction_bps":250,{extra}}}"#)).0
    };
    for typo in [
        "claimed_royalty_amout",
        "claimed_royality_amout",
        "claimedRoyaltyAmount",
        "Receiver",
        "reciever",
    ] {
        assert_eq!(outcome(&format!(r#""{typo}":"9""#)), Outcome::Refused, "{typo}");
    }
    for other in
        [r#""received_at":"9""#, r#""sale_prices":"9""#, r#""receiver":"a","receivers":["a"]"#]
    {
        assert_eq!(outcome(other), Outcome::Undetermined, "{other}");
    }
}

#[test]
fn no_number_that_a_double_cannot_hold_is_written_as_a_number() {
    let record = r#"{"sale_price":9007199254740992,"royalty_fraction_bps":250.0,"z":[9007199254740991,9007199254740993,0.10,0.1234567890123456789,1e400,1e-400,1e20,-0]}"#;
    let carried = json!([
        9_007_199_254_740_991_u64,
        "9007199254740993",
        0.1,
        "0.1234567890123456789",
        "1e400",
        "1e-400",
        "1e20",
        0
    ]);
    assert_eq!(
        receipt("royalty", record)["policy_parameters"],
        json!({"sale_price": "9007199254740992", "royalty_fraction_bps": 250, "z": carried})
    );
}

#[test]
fn a_problem_deep_in_a_list_has_its_path_and_a_long_run_of_them_is_cut_short() {
    let lines: Vec<_> = (0..1000)
        .map(|line| json!({"quantity": 1, "unit_price": if line < 3 { "1" } else { "x" }, "vat_rate": 0}))
        .collect();
    let errors = receipt("invoice-totals", &json!({"lines": lines}).to_string())["output_payload"]
        ["errors"]
        .take();
    assert_eq!(errors.as_array().unwrap().len(), 21);
    assert_eq!(
        errors[0]["message"],
        "lines has 997 unusable items, of which the first 20 are named"
    );
    assert_eq!(
        errors[1],
        json!({"code": "INVALID_INPUT", "input": "lines[3].unit_price", "message": "lines[3].unit_price (x) is not a number"})
    );
}
