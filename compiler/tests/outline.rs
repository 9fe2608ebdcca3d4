//! Finding a spec's names and digest without checking it.

use std::path::Path;

use rulemint_build::{Outline, Source, read_source, with_libraries};

fn outline(text: &str) -> Option<Outline> {
    Outline::of(&Source::new("file.yaml", text))
}

#[test]
fn a_spec_is_named_however_it_is_written_or_broken() {
    for text in [
        "id: fee\nversion: 1.2.0\nnot_proven: [Anything.]\n",
        r#"{"id": "fee", "version": "1.2.0", "not_proven": []}"#,
        "  id: 'fee'\n  version: 1.2.0\n",
        "id: \"fee\" # ours\nversion: 1.2.0\nvalues:\n\ta: [1\n",
        "id: fee\nversion: 1.2.0\nvaleus: {}\n",
    ] {
        let found = outline(text).unwrap();
        assert_eq!(found.id.as_deref(), Some("fee"), "{text}");
        assert_eq!(found.version.as_deref(), Some("1.2.0"), "{text}");
    }

    let misspelt = outline("idd: fee\nversion: 1.2\nnot_proven: []\n").unwrap();
    assert_eq!((misspelt.id, misspelt.version), (None, None));
    assert!(misspelt.is_spec && misspelt.words.contains(&"fee".to_owned()));
}

#[test]
fn other_yaml_is_no_spec() {
    let openapi = "openapi: 3.1.0\ninfo: &info {title: fee}\npaths: {}\n";
    for text in [openapi, "- id: fee\n", "id: fee\nversion: 1.0.0\nowner: me\nprice: 2\n"] {
        assert!(outline(text).is_none(), "{text}");
    }
    for remains in ["", "id: [", "id: 7\nname: fee\n"] {
        assert!(!outline(remains).unwrap().is_spec, "{remains}");
    }

    assert!(Outline::is_ruled_out_by(openapi));
    assert!(!Outline::is_ruled_out_by("constants:\n  table:\n    a: 1\n    b"));
}

#[test]
fn a_spec_comes_with_just_the_libraries_that_it_uses() {
    let libraries = |file: &str| {
        let folder = Path::new("../spec");
        let spec = read_source(&folder.join(file)).unwrap();
        let sources = with_libraries(spec, folder, Vec::new()).unwrap();
        sources.libraries.into_iter().map(|(name, _)| name).collect::<Vec<_>>()
    };

    assert_eq!(libraries("rpc-transfer-fees.yaml"), ["solana_rpc", "token2022"]);
    assert!(libraries("vault.yaml").is_empty());
}
