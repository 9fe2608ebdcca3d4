//! `run`, `list`, `describe` and `check`.

use serde_json::json;

use crate::{Folder, RIGHT, UNUSABLE, WRONG};

#[test]
fn the_outcome_comes_first_and_sets_the_status() {
    let folder = Folder::new();
    let no_claim = r#"{"sale_price":"1000","royalty_fraction_bps":250}"#;
    for (record, status, start) in [
        (RIGHT, 0, "PASS"),
        (no_claim, 0, "UNDETERMINED"),
        (WRONG, 1, "FAIL"),
        (UNUSABLE, 3, "REFUSED"),
    ] {
        assert!(
            folder.pipe("run royalty -", record).shows(status, "royalty").out.starts_with(start)
        );
    }
    let text = folder.pipe("run royalty -", WRONG).out;
    let places = ["FAIL", "  royalty  ", "Findings", "does NOT match", "Not proven"]
        .map(|part| text.find(part).unwrap());
    assert!(places.is_sorted(), "{text}");
}

#[test]
fn arguments_give_the_same_receipt_as_json_and_override_a_file() {
    let folder = Folder::new();
    folder.write("sale.json", WRONG);
    let from_json = folder.pipe("run royalty - --format receipt", RIGHT).out;
    assert_eq!(
        folder
            .run("run royalty sale_price=1000 royalty_fraction_bps=250 claimed_royalty_amount=25 --format receipt")
            .out,
        from_json
    );
    assert_eq!(
        folder.run("run royalty sale.json claimed_royalty_amount=0x19 --format receipt").out,
        from_json
    );
    assert_eq!(folder.run("run royalty sale.json receivers=x --keep receivers claimed_royalty_amount=25 --keep sale_price --format receipt").out, from_json);
}

#[test]
fn the_example_that_describe_prints_runs_as_its_json_does() {
    let folder = Folder::new();
    for tool in folder.run("list --format json").json().as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let example =
            folder.run(&format!("describe {name} --format json")).json()["example"].to_string();
        let printed = folder.run(&format!("describe {name}")).out;
        let Some(command) = printed.lines().last().unwrap().strip_prefix("  rulemint ") else {
            continue;
        };
        let mut shell = std::process::Command::new("sh");
        let from_arguments = shell
            .args([
                "-c",
                &format!("\"$0\" {command} --format payload"),
                env!("CARGO_BIN_EXE_rulemint"),
            ])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(from_arguments.stdout).unwrap(),
            folder.pipe(&format!("run {name} - --format payload"), &example).shows(0, "{").out
        );
    }
}

#[test]
fn the_time_comes_from_the_flag_and_then_the_environment() {
    let folder = Folder::new();
    let at = |flag: &str| {
        folder.pipe(&format!("run royalty - --format receipt{flag}"), RIGHT).json()["generated_at"]
            .clone()
    };
    assert_eq!(
        [at(""), at(" --at 2026-03-01T12:00:00+02:00")],
        [json!("2026-01-01T00:00:00Z"), json!("2026-03-01T10:00:00Z")]
    );
    folder.run("run royalty --at yesterday").shows(2, "not a timestamp");
}

#[test]
fn what_stops_a_run_is_named() {
    let folder = Folder::new();
    folder.run("run royality").shows(2, "did you mean royalty?");
    folder.run("run royalty missing.json").shows(2, "missing.json");
    folder
        .run("run royalty sale_price=1 sale_price=2")
        .shows(3, "sale_price is given more than once");
    folder.run("run splitter payees=[{").shows(3, "payees takes JSON");
    folder
        .pipe("run royalty -", "{\n\"sale_price\": 1,\n}")
        .shows(3, "stdin:3: broken JSON at column 1");
    folder.pipe("run royalty -", &format!("{RIGHT}\n{RIGHT}")).shows(3, "use `batch`");
}

#[test]
fn an_input_cannot_redraw_the_terminal() {
    let ran = Folder::new()
        .pipe("run royalty -", r#"{"sale_price":"x\u001b[2J\nPASS","royalty_fraction_bps":1}"#);
    ran.shows(3, r"sale_price (x\u{1b}[2J\nPASS) is not a number");
}

#[test]
fn check_reports_a_mistake_at_its_place_without_a_build() {
    let folder = Folder::new();
    let spec = include_str!("../../spec/art-608-erc2981-royalty-calculator.yaml");
    folder.write("spec/royalty.yaml", format!("\u{feff}{}", spec.replace('\n', "\r\n")));
    folder.run("check").shows(0, "OK: 1 spec");
    folder.write("rule.yaml", spec.replace("royalty: floor(", "royalty: ("));
    folder.run("check rule.yaml").shows(1, "unrounded-quotient").shows(1, "rule.yaml:17:12");
    folder.run("check absent.yaml").shows(2, "absent.yaml");
}

#[test]
fn explain_shows_the_numbers_the_quotient_the_cases_and_the_source() {
    let folder = Folder::new();
    let ran = folder.run(
        "run vault total_assets=1500 total_supply=1000 operation=withdraw amount=100 --explain",
    );
    for part in [
        "no   when operation == deposit: withdraw == deposit",
        "= ceil(100 * 1001 / 1501)",
        "66.688874083944... (exactly 100100/1501)",
        "Source: OpenZeppelin",
    ] {
        assert!(ran.out.contains(part), "{part}: {}", ran.out);
    }
    let payees = [1, 2]
        .map(|shares| format!(r#"{{"account":"0x{shares:040}","shares":{shares}}}"#))
        .join(",");
    let ran = folder.run(&format!("run splitter total_received=100 payees=[{payees}] --explain"));
    for part in [
        "checks no claim",
        "payee 2:",
        "share is 66",
        "sum(payout.due for payout in payouts) is 99",
    ] {
        assert!(ran.out.contains(part), "{part}: {}", ran.out);
    }
    let plain = folder.pipe("run royalty - --format receipt", WRONG).out;
    assert_eq!(
        folder
            .pipe("run royalty - --format receipt --explain", WRONG)
            .shows(1, "= floor(1000 * 250 / 10000)")
            .out,
        plain
    );
}
