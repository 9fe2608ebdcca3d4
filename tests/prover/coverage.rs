//! Which parts of the language no accepted spec has used yet.

const REFERENCE: &str = include_str!("../../docs/language.md");

/// How each construct shows in a spec's text, with `|` between them.
const CONSTRUCTS: [&str; 8] = [
    "if | else | otherwise | or | and |not | == | != | < | <= | > | >= | in [| not in ",
    " is present| is absent| as | + | - | * | / | mod | ^ |refuse |record(| where | by | at ",
    " descending|u63|u64|u65|127|u128|u256|i64|decimal(|boolean|\"text\"|\"bytes\"|address",
    "\"date\"|\"timestamp\"|\"json\"|list of|map of|fields:|optional: true|default:|min:|max:",
    "written_as:|as_given:|types:|constants:|: null|functions:|errors:|report_errors:|  error:",
    " is:| text:| record:| list:| let:| when:| then:| otherwise:| for:| where:|  type:",
    " start:| next:| while:| at_most:| collect:|checks:| cases:|verdicts:|\noutput:|\nflags:",
    "refusal:|numbers_written_as:|figures:|totals:|at_stake:",
];

pub struct Coverage {
    pub missing: Vec<String>,
}

impl Coverage {
    /// The functions come from the reference's tables, so that a new one is missed until the
    /// generator has it too.
    pub fn of_the_language() -> Self {
        let call = regex::Regex::new(r"`([a-z0-9_]+\()").unwrap();
        let mut missing = Vec::new();
        for row in REFERENCE.lines().filter(|line| line.starts_with("| `")) {
            missing.extend(call.captures_iter(row).map(|found| found[1].to_owned()));
        }
        missing.retain(|name| name != "function(");

        missing.extend(CONSTRUCTS.iter().flat_map(|line| line.split('|')).map(str::to_owned));
        Self { missing }
    }

    pub fn add(&mut self, spec: &str) {
        self.missing.retain(|part| !mentions(spec, part));
    }
}

/// `weekday(` is no mention of `day(`.
fn mentions(spec: &str, part: &str) -> bool {
    let is_in_a_name = |character: char| character.is_ascii_alphabetic() || character == '_';
    let stands_alone = |(at, _): (usize, &str)| !spec[..at].ends_with(is_in_a_name);
    if part.ends_with('(') {
        spec.match_indices(part).any(stands_alone)
    } else {
        spec.contains(part)
    }
}
