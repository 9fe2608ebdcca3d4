//! Every receipt that we write verifies and replays, and one that was tampered with does not.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rulemint::json::Document;
use rulemint::receipt::{Chain, ExecutionHash, Replay, Verification, Verifier};
use rulemint::tools::ALL;
use rulemint::{Outcome, limits};
use serde_json::{Value, json};

use crate::canonical::assert_canonical;
use crate::{issue, receipt};

const SALE: &str =
    r#"{"sale_price":"1000","royalty_fraction_bps":250,"claimed_royalty_amount":"26"}"#;

/// JSON that is hard to record, as text, since `Value` cannot hold some of it.
const ODD_VALUES: [&str; 26] = [
    "null",
    "true",
    "0",
    "-0",
    "-1",
    "1.5",
    "1e3",
    "1e30",
    "1E400",
    "18446744073709551615",
    "18446744073709551616",
    "0.30000000000000004",
    r#""""#,
    r#"" ""#,
    r#"" x ""#,
    r#""0x10""#,
    r#""1,000""#,
    r#""\u0000\"\\😀""#,
    r#""2024-02-30""#,
    "115792089237316195423570985008687907853269984665640564039457584007913129639935",
    "[]",
    "[null]",
    "[1e30,{}]",
    "{}",
    r#"{"b":1e30,"a":[""]}"#,
    r#""true""#,
];

fn verify(line: &str) -> Verification {
    Verifier::new(ALL)
        .verify(Document::parse(line.as_bytes(), limits::RECEIPT_NESTING).unwrap().root())
}

/// Replaces, removes, misspells or adds one member somewhere inside.
fn damage(value: &mut Value, random: &mut ChaCha8Rng) {
    let odd = json!(format!("<{}>", random.random_range(0..ODD_VALUES.len())));
    match value {
        Value::Array(items) if !items.is_empty() && random.random_ratio(4, 5) => {
            damage(items.iter_mut().choose(random).unwrap(), random)
        }
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().choose(random).unwrap().clone();
            match random.random_range(0..8) {
                0 => drop(members.remove(&key)),
                1 => drop(
                    members.remove(&key).map(|member| members.insert(format!("{key}s"), member)),
                ),
                2 => {
                    drop(members.insert(
                        (*["a", "m", "~", "", "é"].choose(random).unwrap()).to_owned(),
                        odd,
                    ))
                }
                3 => members[&key] = odd,
                _ => damage(&mut members[&key], random),
            }
        }
        _ => *value = odd,
    }
}

#[test]
fn every_receipt_verifies_and_replays_whatever_its_input() {
    let mut random = ChaCha8Rng::seed_from_u64(8785);
    for spec in ALL.iter().map(|tool| tool.spec()) {
        let Some(example) = spec.example else { continue };
        assert_ne!(issue(spec.id, example).0, Outcome::Refused, "the example of {}", spec.name);
        for _ in 0..400 {
            let mut record: Value = example.parse().unwrap();
            (0..random.random_range(1..4)).for_each(|_| damage(&mut record, &mut random));
            let text =
                ODD_VALUES.iter().enumerate().fold(record.to_string(), |text, (index, odd)| {
                    text.replace(&format!("\"<{index}>\""), odd)
                });
            let text = if record.is_object() { text } else { "{}".to_owned() };
            let (outcome, line) = issue(spec.id, &text);
            assert_canonical(&line);
            let expected = Verification {
                hash: Ok(()),
                replay: Replay::Matched(outcome),
                signers: Ok(Vec::new()),
                remarks: Vec::new(),
            };
            let parsed = Document::parse(line.as_bytes(), limits::RECEIPT_NESTING).unwrap();
            assert!(
                spec.outcome_signs.is_empty()
                    || spec.outcome_shown_by(parsed.root()) == Some(outcome),
                "{line}"
            );
            let indented = format!("{:#}", line.parse::<Value>().unwrap());
            assert_eq!([verify(&line), verify(&indented)], [expected.clone(), expected], "{text}");
            assert_eq!(
                issue(spec.id, &line.parse::<Value>().unwrap()["policy_parameters"].to_string()).1,
                line,
                "{text}"
            );
        }
    }
}

/// A receipt for `SALE`, edited and then hashed again.
fn forged(edit: impl FnOnce(&mut Value)) -> Verification {
    let mut receipt = receipt("royalty", SALE);
    edit(&mut receipt);
    let hashed = json!({"policy_parameters": receipt["policy_parameters"], "output_payload": receipt["output_payload"]});
    receipt["execution_hash"] = json!(format!(
        "sha256:{}",
        ExecutionHash::of(serde_json_canonicalizer::to_string(&hashed).unwrap()).as_str()
    ));
    let verification = verify(&receipt.to_string());
    assert_eq!(verification.hash, Ok(()));
    verification
}

#[test]
fn an_edit_fails_the_replay_even_when_it_is_hashed_again() {
    assert_eq!(forged(|_| ()).replay, Replay::Matched(Outcome::Fail));
    for (pointer, value, cause) in [
        (
            "/output_payload/computed_royalty_amount",
            json!("26"),
            r#"output_payload.computed_royalty_amount: the receipt has "26", and royalty gives "25""#,
        ),
        (
            "/output_payload/computed_royalty_amount",
            json!(25),
            "output_payload.computed_royalty_amount",
        ),
        (
            "/output_payload/findings/1/verdict",
            json!("CONSISTENT"),
            "output_payload.findings[1].verdict",
        ),
        ("/policy_parameters/sale_price", json!("1040"), "output_payload.computed_royalty_amount"),
        ("/policy_parameters", json!([]), "output_payload"),
        ("/compliance_flags", json!([]), "compliance_flags[0]"),
        ("/tool_version", json!("1.0.1"), "version of royalty is 1.0.1"),
    ] {
        let verification = forged(|receipt| *receipt.pointer_mut(pointer).unwrap() = value);
        assert!(
            verification
                .failure()
                .is_some_and(|failure| failure.contains(cause) && !failure.contains("edition")),
            "{pointer}: {verification:?}"
        );
    }
}

#[test]
fn another_edition_is_named_and_another_tool_is_not_replayed() {
    let edition = forged(|receipt| {
        receipt["audit_signature"]["build_identity"]["kernel_digest"] = json!("sha256:00");
        receipt["output_payload"]["scope_note"] = json!("");
    });
    assert!(edition.failure().unwrap().ends_with("another edition of the rule issued it"));
    let foreign = forged(|receipt| receipt["tool_id"] = json!("art-1"));
    assert_eq!((foreign.failure(), &foreign.replay), (None, &Replay::UnknownTool("art-1".into())));
}

#[test]
fn the_hash_covers_every_digit_or_fails() {
    let line = issue("royalty", SALE).1;
    assert!(
        verify(&line.replace(r#""1000""#, r#""1001""#))
            .hash
            .unwrap_err()
            .starts_with("the hash does not hold")
    );
    assert!(
        verify(&line.replace(":250", ":9007199254740993"))
            .hash
            .unwrap_err()
            .contains("cannot hold the number 9007199254740993")
    );
    assert!(verify("{}").hash.unwrap_err().starts_with("it is not a receipt"));
}

#[test]
fn a_chain_with_no_depth_has_the_least_that_it_can() {
    let read = |text: &str| {
        Chain::read(Document::parse(text.as_bytes(), 2).unwrap().root()).map(|chain| chain.depth)
    };
    let parent = format!(r#""parent_hashes":["{}"],"parent_tool_ids":["a"]"#, "ab".repeat(32));
    assert_eq!([read("{}"), read(&format!("{{{parent}}}"))], [Ok(0), Ok(1)]);
    assert!(read(&format!(r#"{{{parent},"chain_depth":0}}"#)).is_err());
}

#[test]
fn an_envelope_that_departs_from_the_schema_earns_only_remarks() {
    let odd = forged(|receipt| {
        receipt["memo"] = json!(1);
        receipt
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "generated_at" && key != "compliance_flags");
    });
    let expected = [
        "has the key \"memo\"",
        "lacks the key \"generated_at\"",
        "leaves out the compliance_flags",
    ];
    assert!(
        odd.remarks.len() == 3
            && odd.remarks.iter().zip(expected).all(|(remark, start)| remark.starts_with(start))
    );
    assert_eq!(odd.failure(), None);
}

#[test]
fn a_receipt_may_have_a_hundred_proofs() {
    let with_proofs = |count| {
        forged(|receipt| receipt["audit_signature"]["proof"] = vec![json!({}); count].into())
            .signers
    };
    assert!(with_proofs(100).unwrap_err().starts_with("signature 1 cannot be checked"));
    assert!(with_proofs(2).unwrap_err().starts_with("signature 1 cannot be checked"));
    assert!(with_proofs(1).unwrap_err().starts_with("the signature cannot be checked"));
    assert!(with_proofs(101).unwrap_err().contains("limit of 100 proofs"));
}

#[test]
fn the_hash_covers_the_input_as_it_stands_and_not_as_a_replay_would_spell_it() {
    let (_, line) = issue("royalty", SALE);
    let respelt = line.replace(r#"250,"sale_price":"1000"}"#, r#"250,"sale_price":"0x3e8"}"#);
    assert_ne!(respelt, line);
    let found = verify(&respelt);
    assert_eq!((found.hash.is_ok(), found.replay), (false, Replay::Matched(Outcome::Fail)));
}

#[test]
fn a_fraction_is_hashed_as_its_nearest_double_and_no_further() {
    let (_, line) = issue(
        "royalty",
        r#"{"sale_price":"1000","royalty_fraction_bps":250,"shown":18437736874454.812}"#,
    );
    assert!(line.contains(":18437736874454.812"));
    assert_eq!(verify(&line.replace("4454.812", "4454.811")).failure(), None);
    assert!(verify(&line.replace("4454.812", "4454.81")).hash.is_err());
}
