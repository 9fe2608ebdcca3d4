//! Adding, editing and removing a spec, with no change to any Rust.

use crate::example_payloads;

const ROYALTY: &str = include_str!("../../spec/art-608-erc2981-royalty-calculator.yaml");
const ID: &str = "art-608-erc2981-royalty-calculator";

fn build(
    copy: Option<&str>,
) -> Result<std::collections::BTreeMap<String, serde_json::Value>, String> {
    let specs =
        [("royalty.yaml", ROYALTY)].into_iter().chain(copy.map(|copy| ("tithe.yaml", copy)));
    example_payloads(
        "regeneration",
        &specs.map(|(path, text)| (path.to_owned(), text.to_owned())).collect::<Vec<_>>(),
    )
}

#[test]
fn a_copied_spec_with_another_formula_and_message_is_a_new_tool() {
    assert_eq!(build(None).unwrap().len(), 1);

    let copy = ROYALTY
        .replace(ID, "tithe")
        .replace("name: royalty", "name: tithe")
        .replace("erc2981_royalty", "tithe");
    let copy = copy.replace(
        "royalty: floor(sale_price * royalty_fraction_bps / 10000)",
        "royalty: ceil(sale_price / 3)",
    );
    let copy = copy.replace(
        "does NOT match the recomputed value ({royalty}).",
        "is not a third, which is {royalty}.",
    );
    let added = build(Some(&copy)).unwrap();
    assert_eq!(added[ID]["computed_royalty_amount"], "25000000000000000");
    assert_eq!(
        added["tithe"]["findings"][1]["detail"],
        "claimed_royalty_amount (25000000000000000) is not a third, which is 333333333333333334."
    );

    let edited =
        build(Some(&copy.replace("ceil(sale_price / 3)", "floor(sale_price / 3)"))).unwrap();
    assert_eq!(edited["tithe"]["computed_royalty_amount"], "333333333333333333");

    let broken = build(Some(&copy.replace("sale_price / 3", "sale_price / royalty_fraction_bps")))
        .unwrap_err();
    assert!(
        broken.contains("error[division-by-zero]") && broken.contains("tithe.yaml:17:30"),
        "{broken}"
    );

    assert!(build(None).unwrap().keys().eq([ID]));
}
