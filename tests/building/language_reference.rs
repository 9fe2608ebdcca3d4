//! The examples of docs/language.md compile, and give what their `# =>` comments say.

use serde_json::Value;

const REFERENCE: &str = include_str!("../../docs/language.md");

#[test]
fn every_example_gives_what_it_says() {
    let examples: Vec<_> = REFERENCE
        .split("```yaml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    let specs = examples.iter().enumerate().map(|(index, example)| {
        let whole = match example.strip_prefix("id: ") {
            Some(rest) => rest.split_once('\n').unwrap().1.to_owned(),
            None => format!("version: 1.0.0\nnot_proven: [Anything.]\n{example}"),
        };
        (format!("example-{index}.yaml"), format!("id: example-{index}\n{whole}"))
    });
    let payloads = crate::example_payloads("reference", &specs.collect::<Vec<_>>())
        .unwrap_or_else(|printed| panic!("{printed}"));
    for (index, example) in examples.iter().enumerate() {
        let claims: Vec<_> = example.lines().filter_map(|line| line.split_once("# =>")).collect();
        assert!(!claims.is_empty(), "example {index} shows no result");
        for (line, said) in claims {
            let key = line.trim().split(':').next().unwrap();
            assert_eq!(
                payloads[&format!("example-{index}")][key],
                said.parse::<Value>().unwrap(),
                "{line}"
            );
        }
    }
}
