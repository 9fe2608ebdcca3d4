//! Each file in mistakes/ is part of a spec with the mistake that it is named after. Its snapshot
//! is what an author sees.

use std::fs;

use rulemint_build::{Source, Sources, check};

const REST: &str = "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\n";

fn rendered(sources: &Sources) -> String {
    check(sources)
        .iter()
        .map(|diagnostic| diagnostic.render(sources, false))
        .collect::<Vec<_>>()
        .join("\n\n")
}

#[test]
fn each_mistake_is_shown_at_its_place_with_its_cause_and_a_fix() {
    for entry in fs::read_dir("tests/mistakes").unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let spec =
            Source::new(format!("{name}.yaml"), &(fs::read_to_string(&path).unwrap() + REST));
        let sources = Sources { specs: vec![spec], libraries: Vec::new() };
        let code = name.split('.').next().unwrap();
        assert!(
            check(&sources).iter().any(|diagnostic| diagnostic.code == code),
            "{name}: {}",
            rendered(&sources)
        );
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!(name, rendered(&sources));
        });
    }
}

#[test]
fn two_specs_may_share_an_id_only_as_two_versions() {
    let project = |second: &str| Sources {
        specs: vec![Source::new("a.yaml", REST), Source::new("b.yaml", second)],
        libraries: Vec::new(),
    };
    assert_eq!(rendered(&project(&REST.replace("1.0.0", "1.10.0"))), "");
    insta::assert_snapshot!("same-id", rendered(&project(REST)));
    insta::assert_snapshot!(
        "same-name",
        rendered(&project(&REST.replace("id: sample", "id: other\nname: sample")))
    );
    let for_agents = REST.replace("id: sample", "id: other\nmcp_name: sample");
    insta::assert_snapshot!("same-mcp-name", rendered(&project(&for_agents)));
}

#[test]
fn the_shipped_specs_have_no_mistake_and_no_warning() {
    assert_eq!(
        rendered(&rulemint_build::read_directory("../spec".as_ref(), Vec::new()).unwrap()),
        ""
    );
}
