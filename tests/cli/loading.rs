//! Specs that are loaded: by their path, from `--rules`, and from the project's spec/.

use crate::{Folder, Log, RIGHT, ROYALTY, ROYALTY_FILE, Ran, Running, fee_spec};

const MISTAKE: &str = "error[unrounded-quotient]";

fn unrounded(spec: &str) -> String {
    spec.replace("floor(", "(")
}

#[test]
fn a_new_rule_runs_and_verifies_with_no_toolchain() {
    let folder = Folder::new();
    folder.write("march.csv", "amount,rate_bps,claimed\n1999,250,50\n");
    let run = |arguments: &str| -> Ran {
        folder.command(arguments).env("PATH", "").output().unwrap().into()
    };

    let made = run("new payout").shows(0, "Next: rulemint test payout\n");
    assert!(!made.out.contains("cargo") && !folder.path("Cargo.toml").exists());
    let spec = folder.read("spec/payout.yaml");
    let schema = spec.lines().next().unwrap().split_once("$schema=").unwrap().1;
    assert!(folder.path("spec").join(schema).is_file());

    run("batch spec/payout.yaml march.csv -o receipts.jsonl").shows(0, "1 pass");
    run("verify receipts.jsonl --rules spec").shows(0, "gives the same result for 1 (1 pass)");
    let tested = run("test --coverage").shows(0, "every case and every error code is reached");
    assert!(!tested.out.contains("vault"), "{}", tested.out);
}

#[test]
fn a_tool_is_found_by_its_path_in_rules_or_in_the_project_above() {
    let folder = Folder::new();
    folder.write("one.yml", fee_spec("one", "1.0.0", 1));
    folder.write("rules/any-name.yaml", fee_spec("two", "1.0.0", 2));
    folder.write("spec/three.yaml", fee_spec("three", "1.0.0", 3));
    folder.write("below/empty", "");

    folder.run("run one.yml amount=100 claimed=1").shows(0, "PASS");
    folder.run("run one amount=100 claimed=1 --rules rules --rules one.yml").shows(0, "PASS");
    folder.run("run two amount=100 claimed=2 --rules rules").shows(0, "PASS");
    let mut below = folder.command("run three amount=100 claimed=3");
    Ran::from(below.current_dir(folder.path("below")).output().unwrap()).shows(0, "PASS");

    let listed = folder.run("list --rules rules").shows(0, "two").shows(0, "three");
    assert!(listed.out.contains("royalty") && !listed.out.contains("  one "));
    folder.run("run two").shows(2, "--rules PATH");
    folder.run("run threee").shows(2, "did you mean three?");
    folder.run("run none.yaml").shows(2, "none.yaml: No such file");
    folder.run("run royalty --rules nowhere").shows(2, "nowhere: No such file");
    folder.run("run royalty --rules below").shows(2, "below holds no spec");
}

#[test]
fn the_example_that_describe_shows_runs() {
    let folder = Folder::new();
    folder.write("my rules/fee.yaml", fee_spec("fee", "1.0.0", 2));

    for arguments in ["describe my~rules/fee.yaml", "describe fee --rules my~rules"] {
        let example = "rulemint run 'my rules/fee.yaml' amount=100 claimed=2\n";
        folder.run(arguments).shows(0, example);
    }
    folder.run("run my~rules/fee.yaml amount=100 claimed=2").shows(0, "PASS");
}

#[test]
fn a_strangers_spec_cannot_redraw_the_terminal() {
    let folder = Folder::new();
    let spec = fee_spec("fee", "1.0.0", 2).replace("Takes 2%.", r#""\e[2JTakes""#);
    folder.write("spec/fee.yaml", spec.replace("Anything.", r#""\e[2JAnything""#));

    for command in ["list", "describe fee", "run fee amount=100 claimed=2"] {
        folder.run(command).shows(0, r"\u{1b}[2J");
    }
}

#[test]
fn a_library_is_the_one_beside_the_spec_or_else_the_shipped_one() {
    let folder = Folder::new();
    let spec = fee_spec("fee", "1.0.0", 2).replace("* 2 /", "* rate /");
    folder.write("rules/fee.yaml", spec + "use: [rates, token2022]\n");
    folder.write("rules/lib/unused.yaml", "constants: [");

    folder.write("rules/lib/rate.yaml", "constants: {rate: 5}");
    folder.run("run rules/fee.yaml").shows(1, "did you mean `rate`?");
    folder.write("rules/lib/rates.yaml", "constants: {rate: 5}");
    folder.run("run fee amount=100 claimed=5 --rules rules").shows(0, "PASS");
}

#[test]
fn an_edit_of_a_built_in_rule_is_used_as_it_stands() {
    let folder = Folder::new();
    let built_in = folder.pipe("run royalty - --format receipt", RIGHT).out;
    folder.write(ROYALTY_FILE, ROYALTY.replace('\n', "\r\n"));
    let same = folder.pipe("run royalty - --format receipt", RIGHT);
    assert_eq!((same.out, same.err), (built_in.clone(), String::new()));

    folder.write(ROYALTY_FILE, ROYALTY.replace("floor(sale_price *", "floor(2 * sale_price *"));
    folder
        .pipe("run royalty -", RIGHT)
        .shows(1, "FAIL")
        .shows(1, "in place of the built-in royalty");
    folder.pipe("batch royalty -", RIGHT).shows(1, "1 fail");
    folder.pipe("diff -", &built_in).shows(1, "pass -> fail");
}

#[test]
fn a_spec_with_a_mistake_never_falls_back_to_the_built_in_tool() {
    let damaged = [
        (unrounded(ROYALTY), MISTAKE),
        (ROYALTY.replace("inputs:", "inputs: ["), "error[yaml]"),
        (ROYALTY.replace("\nid:", "\nidd:"), "error[unknown-key]"),
        (ROYALTY.replace("version: 1.0.0", "version: 1"), "error[bad-version]"),
        (ROYALTY.replace("not_proven:", "unproven:"), "error[unknown-key]"),
    ];
    let folder = Folder::new();
    let stored = folder.pipe("run royalty - --format receipt", RIGHT).out;
    folder.write("stored.json", stored);

    for (spec, diagnostic) in damaged {
        folder.write("spec/any-name.yaml", spec);
        for command in ["run royalty", "batch royalty -", "describe royalty", "diff stored.json"] {
            let ran = folder.run(command).shows(1, diagnostic).shows(1, "spec/any-name.yaml");
            assert_eq!(ran.out, "");
        }
        assert!(!folder.run("list").shows(1, "vault").out.contains("  royalty "));
    }

    folder.write("spec/any-name.yaml", [ROYALTY.as_bytes(), b"# caf\xe9"].concat());
    folder.run("run royalty").shows(2, "spec/any-name.yaml: it is not valid UTF-8");
    folder.write("spec/any-name.yaml", "");
    folder.write("spec/art-608-erc2981-royalty-calculator.yaml", "");
    folder.run("run royalty").shows(1, "has a mistake");
}

#[test]
fn a_broken_spec_or_another_programs_yaml_stops_no_other_tool() {
    let folder = Folder::new();
    let openapi = "openapi: 3.1.0\ninfo: &info {title: royalty vault}\npaths:\n";
    folder.write("spec/vault.yaml", format!("{openapi}{}", "  /royalty: {}\n".repeat(400_000)));
    folder.write("spec/royalty.yml", "id: 7\nname: royalty\nowner: me\nprice: <%= 3 %>\n");
    folder.write("spec/list.yaml", "- id: royalty\n");
    folder.write("spec/folder.yaml/empty", "");
    folder.write("below/empty", "");

    assert_eq!(folder.pipe("run royalty -", RIGHT).shows(0, "PASS").err, "");
    folder.run("describe vault").shows(0, "total_assets");
    assert_eq!(folder.run("list").shows(0, "royalty").err, "");
    let made = folder.command("new tip").current_dir(folder.path("below")).output().unwrap();
    assert!(made.status.success() && folder.path("below/spec/tip.yaml").is_file());

    folder.write("spec/good.yaml", fee_spec("good", "1.0.0", 2));
    folder
        .write("spec/bad.yaml", unrounded(&fee_spec("bad", "1.0.0", 2)) + "# not good or royalty");
    assert_eq!(folder.run("run good amount=100 claimed=2").shows(0, "PASS").err, "");
    folder.pipe("run royalty -", RIGHT).shows(0, "PASS");
    folder.run("list").shows(1, "good").shows(1, MISTAKE);
}

#[test]
fn the_highest_version_runs_unless_a_path_is_given() {
    let folder = Folder::new();
    folder.write("spec/a.yaml", fee_spec("fee", "1.10.0", 10));
    folder.write("spec/b.yaml", fee_spec("fee", "1.9.0", 9));
    folder.write("spec/c.yaml", unrounded(&fee_spec("fee", "1.0.0", 1)));

    folder.run("run fee amount=100 claimed=10").shows(0, "(fee 1.10.0)");
    folder.run("run spec/b.yaml amount=100 claimed=9").shows(0, "(fee 1.9.0)");
    folder.write("spec/a.yaml", unrounded(&fee_spec("fee", "1.10.0", 10)));
    folder.run("run fee amount=100 claimed=9").shows(1, MISTAKE);

    folder.write("spec/vault.yaml", fee_spec("vault", "0.1.0", 1));
    folder.run("describe vault").shows(0, "higher version (1.0.0) than spec/vault.yaml");
    folder.write("spec/vault.yaml", fee_spec("vault", "2.0.0", 1));
    folder.run("run vault amount=100 claimed=1").shows(0, "(vault 2.0.0)");
}

#[test]
fn a_name_means_the_nearest_spec_and_never_one_of_two_equals() {
    let folder = Folder::new();
    folder.write("spec/mine.yaml", fee_spec("mine", "1.0.0", 1) + "name: royalty\n");
    folder.run("run royalty amount=100 claimed=1").shows(0, "in place of the built-in royalty");
    folder.pipe("run art-608-erc2981-royalty-calculator -", RIGHT).shows(0, "PASS");
    assert_eq!(folder.run("list").out.matches("  royalty ").count(), 1);

    folder.write("other.yaml", fee_spec("mine", "1.0.0", 2));
    folder.run("run mine amount=100 claimed=2 --rules other.yaml").shows(0, "PASS");
    folder.run("run mine amount=100 claimed=1 --rules spec --rules spec").shows(0, "PASS");

    folder.write("spec/other.yaml", fee_spec("mine", "1.0.0", 2));
    folder.run("run mine").shows(1, "spec/mine.yaml and spec/other.yaml are both mine 1.0.0");
    folder.write("spec/other.yaml", fee_spec("other", "1.0.0", 2) + "name: royalty\n");
    folder.run("run royalty").shows(1, "are both royalty");
    folder.run("list").shows(1, "are both royalty");
}

#[test]
fn no_output_replaces_a_spec_or_a_library() {
    let folder = Folder::new();
    let spec = fee_spec("fee", "1.0.0", 2);
    folder.write("rules/fee.yaml", &spec);
    folder.write("rules/lib/rates.yaml", "constants: {}");
    folder.write("in.csv", "amount,claimed\n100,2\n");
    folder.run("batch rules/fee.yaml in.csv -o receipts.jsonl").shows(0, "1 pass");
    folder.run("keygen -o key.pem").shows(0, "did:key");

    for command in [
        "batch rules/fee.yaml in.csv -o rules/fee.yaml",
        "batch fee in.csv --rules rules --report rules/lib/rates.yaml",
        "sign receipts.jsonl --key key.pem --rules rules -o rules/fee.yaml",
    ] {
        folder.run(command).shows(2, "is both the input and the output");
    }
    assert_eq!(folder.read("rules/fee.yaml"), spec);
}

#[test]
fn test_runs_the_specs_as_they_stand_and_goes_on_past_a_broken_one() {
    let folder = Folder::new();
    folder.run("new tip").shows(0, "Wrote");
    folder.run("new toll").shows(0, "Wrote");
    let spec = folder.read("spec/tip.yaml");

    folder.write("spec/tip.yaml", spec.replace("is the fee", "equals the fee"));
    folder.run("test spec/tip.yaml").shows(1, "equals the fee");
    folder.run("test tip --update").shows(0, "updated");
    folder.run("test").shows(0, "0 failed");

    folder.write("spec/tip.yaml", spec.replace("ceil(", "("));
    folder.run("test toll").shows(0, "0 failed");
    let ran = folder.run("test --coverage").shows(1, "ok   fixtures/toll").shows(1, " 1 failed");
    assert_eq!(ran.err.matches(MISTAKE).count(), 1);
    assert!(!ran.out.contains("is reached"));
}

#[test]
fn watch_tests_again_after_each_edit() {
    let folder = Folder::new();
    folder.run("new tip").shows(0, "Wrote");
    let spec = folder.read("spec/tip.yaml");
    let fixtures = folder.read("fixtures/tip.fixtures.json");

    let mut child = Running(folder.command("test --watch").spawn().unwrap());
    let log = Log::of(child.0.stdout.take().unwrap());
    let shows = |part: &str| {
        log.wait_for(part);
        log.wait_for("Waiting for an edit");
    };

    shows("passed, 0 failed");
    folder.write("spec/tip.yaml", spec.replace("ceil(", "("));
    shows("FAIL spec/tip.yaml has a mistake");
    folder.write("spec/tip.yaml", spec);
    shows("passed, 0 failed");
    folder.write("fixtures/tip.fixtures.json", fixtures.replace("is the fee", "is the tip"));
    shows("is the tip");
}

#[test]
fn a_newer_spec_in_utf_16_stops_the_command() {
    let folder = Folder::new();
    folder.write("spec/fee-1.yaml", fee_spec("fee", "1.0.0", 2));
    folder.batch("fee", "in.csv", "amount,claimed\n100,2\n", "-o r.jsonl").shows(0, "1 pass");

    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |text: &str| -> Vec<u8> {
            format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
        };
        folder.write("spec/fee-2.yaml", encoded(&fee_spec("fee", "2.0.0", 4)));
        folder.write("spec/my-rule.yaml", encoded(ROYALTY));

        for command in ["run fee", "batch fee in.csv", "diff r.jsonl", "run fee --rules spec"] {
            folder.run(command).shows(2, "spec/fee-2.yaml: it is not valid UTF-8");
        }
        folder.run("run royalty").shows(2, "spec/my-rule.yaml: it is not valid UTF-8");
        folder.run("describe vault").shows(0, "total_assets");
    }
}

#[test]
fn a_spec_with_no_id_is_named_in_a_note() {
    let folder = Folder::new();
    folder.write("spec/fee-1.yaml", fee_spec("fee", "1.0.0", 2));
    let newer = fee_spec("fee", "2.0.0", 4);

    for text in [String::new(), newer.replace("id: fee\n", ""), newer.replace("id: fee", "id:")] {
        folder.write("spec/fee-2.yaml", text);
        let ran = folder.run("run fee amount=100 claimed=2").shows(0, "(fee 1.0.0)");
        assert_eq!(
            ran.err,
            "note: spec/fee-2.yaml has no readable `id`, so no tool runs from it\n"
        );
    }
}

#[test]
fn a_specs_extension_may_be_in_any_case() {
    let folder = Folder::new();
    folder.write("spec/fee.YAML", fee_spec("fee", "1.0.0", 2));
    folder.write("one.Yml", fee_spec("one", "1.0.0", 1));

    folder.run("run fee amount=100 claimed=2").shows(0, "PASS");
    folder.run("run one.Yml amount=100 claimed=1").shows(0, "PASS");
    folder.run("check").shows(0, "OK: 1 spec");
}

#[test]
fn test_fails_if_no_vector_ran_against_a_spec_that_was_named() {
    let folder = Folder::new();
    folder.run("new tip").shows(0, "Wrote");
    let spec = folder.read("spec/tip.yaml");
    folder.write("draft.yaml", spec.replace("version: 1.0.0", "version: 0.5.0"));

    folder.run("test draft.yaml").shows(0, "0 failed");
    folder.run("test --rules spec/tip.yaml").shows(0, "0 failed");
    for command in ["test draft.yaml spec/tip.yaml", "test --rules draft.yaml"] {
        folder.run(command).shows(2, "ran against draft.yaml");
    }

    let fixtures = folder.read("fixtures/tip.fixtures.json");
    let pinned = fixtures.replacen('{', r#"{"tool_version": "1.0.0","#, 1);
    folder.write("fixtures/tip.fixtures.json", pinned);
    folder.write("spec/next.yaml", spec.replace("version: 1.0.0", "version: 2.0.0"));
    folder.run("test spec/next.yaml").shows(2, "ran against spec/next.yaml");
    folder.run("test spec/tip.yaml").shows(0, "0 failed");
    folder.run("test tip").shows(0, "tip 2.0.0 has no vectors");
}

#[test]
fn the_note_names_the_built_in_tool_that_is_replaced() {
    let folder = Folder::new();
    folder.write("spec/mine.yaml", ROYALTY.replace("\nname: royalty", "\nname: mine"));
    folder.pipe("run mine -", RIGHT).shows(0, "in place of the built-in royalty");
}
