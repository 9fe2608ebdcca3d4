//! Lines keep their order and their numbers, however they arrive.

use std::io::{self, Read};
use std::num::NonZeroUsize;

use proptest::prelude::*;
use rulemint::batch::in_order;
use rulemint::source::{JsonLayout, TextBlock, json_texts};
use serde_json::{Value, json};

/// Gives at most `step` bytes a read, and then fails if told to.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
    fails: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.is_empty() && self.fails {
            return Err(io::Error::other("the disk went away"));
        }
        let count = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..count])
    }
}

type Seen = Vec<(u64, Option<String>)>;

fn lines_of(input: Trickle<'_>, limit: usize, jobs: usize) -> (Seen, io::Result<()>) {
    texts_of(input, JsonLayout::Lines, limit, jobs)
}

fn texts_of(
    input: Trickle<'_>,
    layout: JsonLayout,
    limit: usize,
    jobs: usize,
) -> (Seen, io::Result<()>) {
    let mut all = Seen::new();
    let work = |seen: &mut Seen, block: TextBlock| {
        seen.extend(block.texts().map(|text| {
            (text.line, text.json().ok().map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
        }))
    };
    let result = in_order(
        json_texts(input, layout, limit),
        NonZeroUsize::new(jobs).unwrap(),
        Seen::new,
        work,
        |seen| {
            all.append(seen);
            Ok(())
        },
    );
    (all, result.map(drop))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_line_past_the_limit_costs_no_other_line(lines in prop::collection::vec("[a-z]{0,40}", 0..60), step in 1..200_usize, jobs in 1..5_usize) {
        let text = lines.join("\n");
        let (seen, result) = lines_of(Trickle { bytes: text.as_bytes(), step, fails: false }, 25, jobs);
        let expected = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).map(|(number, line)| (number, Some(line).filter(|line| line.len() <= 25)));
        prop_assert_eq!(seen, expected.collect::<Seen>());
        prop_assert!(result.is_ok());
    }

    #[test]
    fn a_list_gives_its_items_whatever_their_strings_hold(texts in prop::collection::vec(r#"[\[\]{},"\\\n a]{0,9}"#, 1..9), step in 1..40_usize, is_indented: bool) {
        let items: Vec<_> = texts.iter().map(|text| json!({text: [text, {}]})).collect();
        let (text, layout) = if is_indented { (format!("{:#}", json!(items)), JsonLayout::Indented) } else { (json!(items).to_string(), JsonLayout::Packed) };
        let (seen, result) = texts_of(Trickle { bytes: text.as_bytes(), step, fails: false }, layout, 1000, 2);
        let numbers = (0..).map(|index| if is_indented { 2 + 6 * index } else { 1 + index });
        let seen: Vec<(u64, Value)> = seen.into_iter().map(|(line, text)| (line, text.unwrap().parse().unwrap())).collect();
        prop_assert_eq!((seen, result.is_ok()), (numbers.zip(items).collect(), true));
        let cut = Trickle { bytes: &text.as_bytes()[..text.len() - 1], step, fails: false };
        prop_assert!(texts_of(cut, layout, 1000, 1).1.is_err());
    }
}

#[test]
fn a_failed_read_is_an_error_after_the_whole_lines_before_it() {
    let (seen, result) =
        lines_of(Trickle { bytes: b"one\r\n\r\ntwo\r\nthr", step: 4, fails: true }, 100, 3);
    assert_eq!(seen, [(1, Some("one".into())), (3, Some("two".into()))]);
    assert_eq!(result.unwrap_err().to_string(), "the disk went away");
}
