//! Our JSON against `serde_json` and an RFC 8785 library.

use proptest::prelude::*;
use rulemint::json::{self, Document, JsonFault, LongNumbers};
use rulemint::{Arena, Json};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Rich in what needs escapes, and in what UTF-8 and UTF-16 order differently.
fn text() -> impl Strategy<Value = String> {
    let awkward = prop::sample::select(vec![
        '"', '\\', '/', '\u{7f}', '\u{2028}', '\u{e000}', '\u{ffff}', '😀', '9', '1', 'a', ' ',
        '!', '#',
    ]);
    prop::collection::vec(
        prop_oneof![any::<char>(), prop::char::range('\0', '\u{20}'), awkward],
        0..24,
    )
    .prop_map(String::from_iter)
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (any::<i32>(), 0..12)
            .prop_map(|(digits, places)| Value::from(f64::from(digits) / 10_f64.powi(places))),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

/// The receipt is canonical as a whole, and the library finds the same hash.
pub fn assert_canonical(line: &str) {
    let receipt: Value = line.parse().unwrap();
    assert_eq!(line, serde_json_canonicalizer::to_string(&receipt).unwrap());
    let hashed = json!({"policy_parameters": receipt["policy_parameters"], "output_payload": receipt["output_payload"]});
    assert_eq!(
        receipt["execution_hash"],
        const_hex::encode(Sha256::digest(serde_json_canonicalizer::to_vec(&hashed).unwrap()))
    );
}

fn assert_parts_agree(ours: Json<'_>, arena: &Arena) {
    let theirs: Value = ours.as_str().parse().unwrap();
    assert_eq!(ours.items(arena).map(<[_]>::len), theirs.as_array().map(Vec::len));
    assert!(!theirs.is_string() || ours.text(arena) == theirs.as_str());
    let items = ours
        .items(arena)
        .unwrap_or_default()
        .iter()
        .map(|item| Some(*item))
        .zip(theirs.as_array().into_iter().flatten());
    let members = theirs.as_object().into_iter().flatten().filter(|(_, member)| !member.is_null());
    for (ours, theirs) in
        items.chain(members.map(|(key, member)| (ours.member(&json!(key).to_string()), member)))
    {
        assert_eq!(&ours.unwrap().as_str().parse::<Value>().unwrap(), theirs);
        assert_parts_agree(ours.unwrap(), arena);
    }
    assert_eq!(ours.member(r#""a""#).is_some(), !theirs["a"].is_null());
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn foreign_json_takes_the_same_canonical_form(value in any_json()) {
        let (document, mut ours) = (Document::parse(format!("{value:#}").as_bytes(), 64).unwrap(), String::new());
        prop_assert_eq!(json::write_canonical(&mut ours, document.root(), LongNumbers::AsDoubles), None);
        prop_assert_eq!(ours, serde_json_canonicalizer::to_string(&value).unwrap());
    }

    #[test]
    fn plain_members_are_read_as_serde_json_reads_them(members in prop::collection::vec(("[ab]{0,40}", r#"[a1é"\\]{0,3}[0-9]{0,70}"#), 0..6), end in r#"(,|,"a":1|"|)\}"#) {
        let written: Vec<_> = members.iter().map(|(key, text)| format!("{}:{}", json!(key), json!(text))).collect();
        let source = format!("{{{}{end}", written.join(","));
        let expected = source.parse::<Value>().ok().filter(|value| value.as_object().unwrap().len() == members.len() + usize::from(end.len() > 2));
        let ours = Document::parse(source.as_bytes(), 64).ok().map(|document| document.root().to_canonical().parse::<Value>().unwrap());
        prop_assert_eq!(ours, expected, "{}", source);
    }

    #[test]
    fn a_tool_reaches_each_part_of_any_json(value in any_json()) {
        let (document, arena) = (Document::parse(value.to_string().as_bytes(), 64).unwrap(), Arena::new());
        assert_parts_agree(Json::new(document.root(), &arena), &arena);
    }

    #[test]
    fn generated_code_writes_any_text_canonically(receiver in text(), price in text(), key in text(), extra in any_json()) {
        for price in ["100", &price] {
            let record = json!({"sale_price": price, "royalty_fraction_bps": 250, "receiver": receiver, key.clone(): extra});
            let (_, line) = crate::issue("royalty", &record.to_string());
            assert_canonical(&line);
            let echoed = line.parse::<Value>().unwrap()["output_payload"]["receiver"].take();
            prop_assert_eq!(echoed.as_str().unwrap_or_default(), receiver.trim());
        }
    }

    #[test]
    fn damaged_json_is_accepted_only_where_serde_json_accepts_it(value in any_json(), at: prop::sample::Index, patch in r#"[\[\]{}",:\\u0-9a-f.eE+ -]{0,2}"#, cut in 0..3_usize) {
        let mut bytes = value.to_string().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..(at + cut).min(bytes.len()), patch.bytes());
        match (Document::parse(&bytes, 64), serde_json::from_slice::<Value>(&bytes)) {
            (Ok(_), Err(theirs)) => prop_assert!(theirs.to_string().contains("out of range"), "{theirs}"),
            (Err(ours), Ok(_)) => prop_assert!(matches!(ours.fault, JsonFault::RepeatedKey(_)), "{ours}"),
            _ => {}
        }
    }
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let many: String = (0..200).map(|key| format!("\"k{key}\":1,")).collect();
    for (source, fault) in [
        (br#"{"a":1,"\u0061":2}"#.to_vec(), JsonFault::RepeatedKey("a".into())),
        (format!("{{{many}\"k150\":2}}").into_bytes(), JsonFault::RepeatedKey("k150".into())),
        (br#"{"a":"\ud800"}"#.to_vec(), JsonFault::InvalidUnicode),
        (br#"{"a":"\udc00\ud800"}"#.to_vec(), JsonFault::InvalidUnicode),
        (b"{\"a\":\"caf\xe9\"}".to_vec(), JsonFault::InvalidUnicode),
        (br#"{"a":"1"#.to_vec(), JsonFault::CutOff),
        (b"{} {}".to_vec(), JsonFault::TrailingText),
        (b"[".repeat(100_000), JsonFault::TooDeep(64)),
    ] {
        assert_eq!(Document::parse(&source, 64).unwrap_err().fault, fault);
    }
}
