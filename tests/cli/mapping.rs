//! `--map`, `--set`, `--keep` and `--decimals`, and columns that do not fit.

use crate::{Folder, Ran};

fn royalty(name: &str, content: &str, options: &str) -> Ran {
    Folder::new().batch("royalty", name, content, options)
}

#[test]
fn mapped_set_and_kept_values_give_the_clean_hash() {
    let clean = royalty(
        "in.csv",
        "sale_price,royalty_fraction_bps,claimed_royalty_amount\n2010000,250,50250",
        "",
    )
    .shows(0, "1 pass")
    .hashes();
    let options = "--map sale_price=sale.price --map claimed_royalty_amount=Paid~Out --set royalty_fraction_bps=250 --keep id \
        --decimals sale_price,claimed_royalty_amount=6";
    assert_eq!(
        royalty("in.csv", "id,Sale Price,paid_out,other\n7,2.01,0.05025,x", options).hashes(),
        clean
    );
    assert_eq!(
        royalty("in.csv", "id;Sale Price;paid_out\n7;2,01;0,05025", options).hashes(),
        clean
    );
    assert_eq!(
        royalty("in.jsonl", r#"{"id":[7],"sale":{"price":2.01},"Paid Out":"5.025e-2"}"#, options)
            .hashes(),
        clean
    );
}

#[test]
fn a_display_amount_is_exact_or_refused() {
    let price = |cell: &str| {
        royalty(
            "in.csv",
            &format!("sale_price\n{cell}"),
            "--set royalty_fraction_bps=1 --decimals sale_price=6",
        )
    };
    price("2.0000001").shows(3, "it was 2.0000001, which has more than 6 decimal places");
    price("0x10").shows(3, "not a decimal number");
    price("1.2e15").shows(3, "has an exponent");
    price("2.010000000").shows(0, r#""sale_price":"2010000""#);
    let pools = r#"{"mode":"exact_in","amount":1,"pools":[{"reserve_in":1.5,"reserve_out":9}]}"#;
    let ran = Folder::new().batch(
        "swap-route",
        "in.jsonl",
        pools,
        "--decimals pools.reserve_in,pools.reserve_out=1",
    );
    assert_eq!(
        ran.json()["policy_parameters"]["pools"][0].to_string(),
        r#"{"reserve_in":"15","reserve_out":"90"}"#
    );
}

#[test]
fn a_missing_or_misspelt_column_stops_the_run_once() {
    let ran = royalty("in.csv", "id,Price,Royalty Bps\n1,2,3\n4,5,6", "")
        .shows(2, "The columns found are: id, Price, Royalty Bps");
    let ran =
        ran.shows(2, "--map sale_price=Price").shows(2, "--map 'royalty_fraction_bps=Royalty Bps'");
    assert_eq!((ran.out.as_str(), ran.err.matches("error").count()), ("", 1));
    for claim in ["claimed_royalty_amout", "Claimed Royalty Amount (wei)"] {
        let table = format!("sale_price,royalty_fraction_bps,{claim}\n1000,250,26");
        royalty("in.csv", &table, "").shows(2, "did you mean claimed_royalty_amount?");
        royalty("in.csv", &table, &format!("--keep {}", claim.replace(' ', "~")))
            .shows(0, "1 undetermined");
    }
    royalty("in.csv", "Sale Price,salePrice,royalty_fraction_bps\n1,2,3", "")
        .shows(2, "could each be sale_price");
}

#[test]
fn an_option_that_names_nothing_stops_the_run() {
    let table = "sale_price,royalty_fraction_bps\n1000,250";
    let json = r#"{"sale_price":1,"royalty_fraction_bps":1}"#;
    royalty("in.csv", table, "--map claimed_royalty_amount=paid")
        .shows(2, "there is no column paid");
    royalty("in.csv", table, "--keep id").shows(2, "there is no column id");
    royalty("in.csv", table, "--set sale_prise=1").shows(2, "did you mean sale_price?");
    royalty("in.csv", table, "--decimals receiver=6").shows(2, "whole number");
    royalty("in.jsonl", json, "--map claimed_royalty_amount=data.paid")
        .shows(2, "no record has anything at data.paid");
}

#[test]
fn responses_are_read_as_the_rpc_sends_them() {
    let (folder, fixtures) =
        (Folder::new(), include_str!("../../fixtures/rpc-transfer-fees.fixtures.json"));
    let vector = fixtures.parse::<serde_json::Value>().unwrap()["vectors"][0].take();
    let input = vector.get("input").unwrap_or(&vector["policy_parameters"]);
    folder.write("mint.json", format!("{:#}", input["mint"]));
    folder.write("one.json", format!("{:#}", input["transaction"]));
    let shared = [
        format!("mint_address={}", input["mint_address"].as_str().unwrap()),
        "mint=@mint.json".into(),
        "epoch=812".into(),
    ];
    let ran = folder.run(&format!(
        "run rpc-transfer-fees {} transaction=@one.json --format receipt",
        shared.join(" ")
    ));
    assert_eq!(ran.hashes(), [vector["golden_hash"].as_str().unwrap()]);
    let batch = format!(
        "batch rpc-transfer-fees one.json one.json --map transaction=result --set {}",
        shared.join(" --set ")
    );
    folder.run(&batch).shows(0, "2 pass");
}

#[test]
fn a_column_is_offered_only_for_an_input_that_it_shares_a_word_with() {
    let ran =
        Folder::new().batch("transfer-fee", "in.csv", "Epoch,Received (USDC),Memo\n1,2,3", "");
    let ran = ran.shows(2, "--map execution_epoch=Epoch").shows(2, "--map amount=COLUMN");
    assert!(!ran.err.contains("=Received"), "{}", ran.err);
    royalty("in.csv", "sale_price,royalty_fraction_bps,Royalty Claimed\n1000,250,26", "")
        .shows(0, "perhaps you meant --map 'claimed_royalty_amount=Royalty Claimed'");
}

#[test]
fn a_key_that_is_no_input_is_named() {
    let folder = Folder::new();
    let sale = r#"{"sale_price":1,"royalty_fraction_bps":1,"claim":9,"id":7,"none":null}"#;
    royalty("in.jsonl", sale, "--keep id")
        .shows(0, "not used, since royalty has no such input: claim\n");
    folder
        .pipe("run royalty -", sale)
        .shows(0, "note: not used, since royalty has no such input: claim, id\n");
    let lines = r#"lines=[{"quantity":1,"unit_price":100,"vat_rate":20,"discount":10}]"#;
    folder
        .run(&format!("run invoice-totals {lines} claimed=120"))
        .shows(0, "no such input: lines.discount");
    assert_eq!(folder.pipe("run royalty -", crate::RIGHT).err, "");
}
