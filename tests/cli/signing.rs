//! Keys, signatures, chains and manifests.

use serde_json::{Value, json};

use crate::{Folder, MARCH, RIGHT, WRONG};

fn keygen(folder: &Folder, name: &str) -> String {
    folder.run(&format!("keygen -o {name}")).shows(0, "did:key:z6Mk").out.trim().to_owned()
}

fn hashed_again(mut receipt: Value) -> String {
    let document = rulemint::json::Document::parse(receipt.to_string().as_bytes(), 64).unwrap();
    receipt["execution_hash"] =
        rulemint::receipt::computed_hash(document.root()).unwrap().as_str().into();
    receipt.to_string()
}

/// The JSON pointer of every value that is not a list or an object.
fn leaves(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, member)| leaves(member, &format!("{path}/{key}")))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| leaves(item, &format!("{path}/{index}")))
            .collect(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn a_key_is_its_owners_alone_and_is_never_written_over() {
    let folder = Folder::new();
    keygen(&folder, "key.pem");
    let key = folder.read("key.pem");
    folder.run("keygen -o key.pem").shows(2, "there already");
    folder
        .pipe("batch royalty - --key key.pem -o key.pem", "")
        .shows(2, "both the input and the output");
    assert_eq!(folder.read("key.pem"), key);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(
            &folder.path("key.pem").metadata().unwrap().permissions()
        ) & 0o777,
        0o600
    );
    folder.write("broken.pem", key.replace("MC4", "MC5"));
    assert!(
        !folder
            .run("run royalty --key broken.pem")
            .shows(2, "not an Ed25519 private key")
            .err
            .contains("MC5")
    );
}

#[test]
fn any_change_to_a_countersigned_receipt_fails() {
    let folder = Folder::new();
    let [first, second, stranger] =
        ["first", "second", "stranger"].map(|name| keygen(&folder, name));
    let signed =
        folder.pipe("run royalty - --format receipt --key first --proof-id urn:proof:1", RIGHT).out;
    assert_eq!(
        folder.pipe("batch royalty - --key first --proof-id urn:proof:1", RIGHT).out,
        signed
    );
    assert_eq!(
        folder
            .pipe(
                "sign - --key first --proof-id urn:proof:1",
                &folder.pipe("batch royalty -", RIGHT).out
            )
            .out,
        signed
    );
    let both = folder.pipe("sign - --key second --countersign", &signed).json();
    folder
        .pipe(&format!("verify - --signer {first} --signer {second}"), &format!("{both:#}"))
        .shows(0, &format!("1 signed by {second}"));
    folder.pipe(&format!("verify - --signer {stranger}"), &signed).shows(1, "is not signed by");

    let changed = leaves(&both, "").into_iter().map(|path| {
        let mut copy = both.clone();
        *copy.pointer_mut(&path).unwrap() = json!("changed");
        format!("{copy}\n")
    });
    let mut changed: Vec<_> = changed.collect();
    let mut orphan = both.clone();
    orphan["audit_signature"]["proof"].as_array_mut().unwrap().remove(0);
    changed.push(orphan.to_string());
    let found = folder.pipe("verify - --hash-only --format json", &changed.concat()).json();
    assert!(changed.len() > 40);
    assert_eq!((&found["valid"], &found["bad"]), (&json!(false), &json!(changed.len())));
}

#[test]
fn signing_again_makes_a_set_and_a_bad_receipt_is_not_signed() {
    let folder = Folder::new();
    let first = keygen(&folder, "first");
    let signed = folder.pipe("batch royalty - --key first", WRONG).out;
    let mut set = folder.pipe("sign - --key first", &signed).json();
    set["audit_signature"]["proof"].as_array_mut().unwrap().remove(0);
    folder.pipe(&format!("verify - --signer {first}"), &set.to_string()).shows(0, "OK");
    let partly_named = folder.pipe("sign - --key first --proof-id urn:proof:1", &signed).out;
    for unnamed in [&signed, &partly_named, &folder.pipe("batch royalty -", WRONG).out] {
        folder.pipe("sign - --key first --countersign", unnamed).shows(1, "--proof-id");
    }
    folder
        .pipe("sign - --key first -o out", &signed.replace("\"26\"", "\"25\""))
        .shows(1, "stdin:1: not signed, because the hash does not hold");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_chain_is_held_to_the_parents_that_are_given() {
    let folder = Folder::new();
    let issue = |name: &str, options: &str| {
        let ran =
            folder.run(&format!("run royalty royalty_fraction_bps=1 --format receipt {options}"));
        folder.write(name, &ran.out);
        ran.json()
    };
    let root = issue("root", "sale_price=1");
    issue("child", "sale_price=2 --parent root");
    let last = issue("last", "sale_price=2 --parent root --parent child");
    assert_eq!(
        (&last["chain"]["chain_depth"], &last["chain"]["parent_hashes"][0]),
        (&json!(2), &root["execution_hash"])
    );
    folder.run("verify last child root").shows(0, "3 links to a parent, and 0 parents not given");
    folder
        .run("verify child")
        .shows(0, &format!("missing: {}", root["execution_hash"].as_str().unwrap()));
    for (from, to, cause) in [
        (r#"depth":1"#, r#"depth":3"#, "not one more"),
        (r#"ids":["art"#, r#"ids":["other"#, "not of the tool"),
    ] {
        folder.pipe("verify root -", &folder.read("child").replace(from, to)).shows(1, cause);
    }
    folder
        .pipe("verify last -", &folder.read("child").replace(r#"depth":1"#, r#"depth":5"#))
        .shows(1, "is not above that of its parent");
    folder
        .write("forged", folder.read("root").replace(r#""sale_price":"1""#, r#""sale_price":"3""#));
    folder.run("run royalty --parent forged").shows(1, "cannot be a parent");
}

#[test]
fn a_manifest_shows_a_receipt_that_was_removed_added_edited_or_moved() {
    let folder = Folder::new();
    let signer = keygen(&folder, "key");
    let receipts = folder
        .pipe("batch transfer-fee - --manifest manifest --key key --sign-manifest-only", MARCH)
        .out;
    let manifest: Value = folder.read("manifest").parse().unwrap();
    assert!(!receipts.contains("proofValue"));
    assert_eq!(manifest["output_payload"]["at_stake"]["over"], "9652597");
    let verify = |lines: &[&str]| {
        folder.pipe(
            &format!("verify - --manifest manifest --require-replay --signer {signer}"),
            &lines.join("\n"),
        )
    };
    let lines: Vec<_> = receipts.lines().collect();
    let input = &manifest["policy_parameters"]["inputs"][0]["digest"];
    verify(&lines)
        .shows(0, "these are the 60 receipts that the batch wrote")
        .shows(0, input.as_str().unwrap());
    folder
        .pipe("verify - manifest", &receipts)
        .shows(0, "1 is a manifest, which the receipts are held to only with");
    folder.run("verify wrong.xlsx").shows(2, "wrong.xlsx holds no receipts");
    verify(&lines[..59])
        .shows(1, "at least one was removed; they first differ within receipts 59 to 60");
    verify(&[&lines, &lines[..1]].concat()).shows(1, "at least one was added");
    verify(&[&lines[..20], &[lines[21], lines[20]], &lines[22..]].concat())
        .shows(1, "edited, replaced or moved; they first differ within receipts 21 to 22");
    verify(&[&lines[..59], &[&lines[59].replace("2026-01-01", "2025-01-01")]].concat())
        .shows(1, "edited");
    for (path, figure) in [("outcomes", "/outcomes/fail"), ("totals", "/totals/fee/records_over")] {
        let mut flattering = manifest.clone();
        *flattering["output_payload"].pointer_mut(figure).unwrap() = 0.into();
        flattering["audit_signature"].as_object_mut().unwrap().remove("proof");
        folder.write("flattering", hashed_again(flattering));
        folder
            .pipe("verify - --manifest flattering", &receipts)
            .shows(1, &format!("other figures under {path}"));
    }
    let passes = folder.pipe("batch transfer-fee - --manifest some --only pass", MARCH).out;
    folder.pipe("verify - --manifest some", &passes).shows(0, "left out these outcomes: fail");
    folder
        .pipe("verify - --manifest some", &passes)
        .shows(0, "That the manifest's counts and totals are right");
    let mixed = folder
        .pipe(
            "batch royalty - --manifest mixed",
            &[RIGHT, "{", crate::WRONG, crate::UNUSABLE].join("\n"),
        )
        .out;
    folder.pipe("verify - --manifest mixed", &mixed).shows(0, "they come to its counts and totals");
    folder.write(
        "miscounted",
        hashed_again(
            folder.read("mixed").replace(r#""INVALID_INPUT":1"#, r#""OTHER":1"#).parse().unwrap(),
        ),
    );
    folder.pipe("verify - --manifest miscounted", &mixed).shows(1, "other figures under errors");
    folder.write(
        "no-stride",
        hashed_again(
            folder.read("mixed").replace(r#""stride":1"#, r#""stride":0"#).parse().unwrap(),
        ),
    );
    folder.pipe("verify - --manifest no-stride", &mixed).shows(1, "it is not a manifest");
    folder.write("manifest", manifest.to_string().replace("\"count\":60", "\"count\":59"));
    verify(&lines[..59]).shows(1, "manifest: the hash does not hold");
}
