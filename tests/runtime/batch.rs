//! Lines keep their order and their numbers, however they arrive.

use std::io::{self, Read};
use std::num::NonZeroUsize;

use proptest::prelude::*;
use rulemint::batch::{Line, for_each_block};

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
    let mut all = Seen::new();
    let work = |seen: &mut Seen, lines: &mut dyn Iterator<Item = Line<'_>>| {
        seen.extend(
            lines.map(|line| (line.number, line.bytes.ok().map(|bytes| String::from_utf8_lossy(bytes).into_owned()))),
        )
    };
    let result = for_each_block(input, limit, NonZeroUsize::new(jobs).unwrap(), Seen::new, work, |seen| {
        all.append(seen);
        Ok(())
    });
    (all, result)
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
}

#[test]
fn a_failed_read_is_an_error_after_the_whole_lines_before_it() {
    let (seen, result) = lines_of(Trickle { bytes: b"one\r\n\r\ntwo\r\nthr", step: 4, fails: true }, 100, 3);
    assert_eq!(seen, [(1, Some("one".into())), (3, Some("two".into()))]);
    assert_eq!(result.unwrap_err().to_string(), "the disk went away");
}
