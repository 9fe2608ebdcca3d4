//! The JSON Schemas take the shipped specs and refuse what the compiler refuses.

use serde_json::Value;

fn is_valid(schema: &str, yaml: &str) -> bool {
    let file = rulemint_build::schemas().into_iter().find(|file| file.name == schema).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource(schema, file.text.parse().unwrap()).unwrap();
    let index = compiler.compile(schema, &mut schemas).unwrap();
    // `serde_yaml` stops at 64 bits.
    let yaml = yaml.replace(": 0x", ": x");
    schemas.validate(&serde_yaml::from_str::<Value>(&yaml).unwrap(), index).is_ok()
}

#[test]
fn every_shipped_file_fits_its_schema() {
    let sources = rulemint_build::read_directory("../spec".as_ref(), Vec::new()).unwrap();
    let specs = sources.specs.iter().map(|source| ("spec.schema.json", source));
    for (schema, source) in
        specs.chain(sources.libraries.iter().map(|(_, source)| ("library.schema.json", source)))
    {
        if let Some(named) = source
            .text
            .lines()
            .find_map(|line| line.strip_prefix("# yaml-language-server: $schema="))
        {
            let beside = std::path::Path::new(&source.path).with_file_name(named);
            assert!(named.ends_with(schema) && beside.is_file(), "{}", source.path);
        }
        assert!(is_valid(schema, &source.text), "{}", source.path);
    }
}

#[test]
fn a_misspelt_or_missing_key_does_not_fit() {
    let spec = "id: a\nversion: 1.0.0\nnot_proven: [b]\ninputs: {c: {type: u8, optional: true}}\nvalues: {d: [{when: e, then: {is: f}}]}\n";
    assert!(is_valid("spec.schema.json", spec));
    for (right, wrong) in [
        ("optional", "optinal"),
        ("{is:", "{be:"),
        ("inputs", "input"),
        ("id: a\n", ""),
        ("true", "maybe"),
    ] {
        assert!(!is_valid("spec.schema.json", &spec.replace(right, wrong)), "{wrong}");
    }
}
