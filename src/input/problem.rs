//! What is wrong with an input, gathered while it is read and put in the spec's order as a
//! [`Refusal`].

use std::fmt::{self, Display, Write};

use crate::Arena;
use crate::builtin::ErrorEntry;

const SHOWN_CHARACTERS: usize = 100;
const MOST_RAISED: usize = 100;

/// An entry of a spec's `errors`.
#[derive(Debug)]
pub struct ErrorCode {
    /// The code.
    pub code: &'static str,
    /// Its place in the spec; a lower one is reported first.
    pub rank: usize,
    /// The spec's message for a problem with an input, split where the reader's own sentence goes.
    pub wording: &'static [&'static str],
}

impl ErrorCode {
    /// For an input that names no code of its own.
    pub const INVALID_INPUT: Self = Self { code: "INVALID_INPUT", rank: 0, wording: &["", ""] };
}

/// One reason for a [`Refusal`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    /// The spec's code for it.
    pub code: &'static str,
    /// The path of the input at fault, where it is one input.
    pub input: Option<String>,
    /// What is wrong, in words.
    pub message: String,
}

/// Why a tool could not use its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    errors: Vec<InputError>,
}

impl Refusal {
    /// A refusal for one reason.
    #[cold]
    #[must_use]
    pub fn new(code: &ErrorCode, message: &str) -> Self {
        Self {
            errors: vec![InputError { code: code.code, input: None, message: message.to_owned() }],
        }
    }

    /// The reasons, of which there is at least one.
    #[must_use]
    pub fn errors(&self) -> &[InputError] {
        &self.errors
    }

    /// The reasons as a spec's `refusal` sees them.
    pub(crate) fn entries<'a>(&self, arena: &'a Arena) -> &'a [ErrorEntry<'a>] {
        arena.list_of(self.errors.iter().map(|error| ErrorEntry {
            code: error.code,
            input: error.input.as_deref().map(|input| arena.copy_of_text(input)),
            message: arena.copy_of_text(&error.message),
        }))
    }
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = std::iter::once("").chain(std::iter::repeat("; "));
        separators
            .zip(&self.errors)
            .try_for_each(|(before, error)| write!(formatter, "{before}{}", error.message))
    }
}

impl std::error::Error for Refusal {}

/// A step from a record or list to one of its parts.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Field { name: &'a str, position: usize, code: Option<&'static ErrorCode> },
    Item(usize),
}

/// A problem knows only its cause at first. Each record and list adds its step on the way out, so
/// that a valid input pays nothing for paths.
#[derive(Debug)]
struct Problem {
    path: String,
    positions: Vec<usize>,
    code: Option<&'static ErrorCode>,
    words: String,
}

/// The problems found in one input. Most inputs have none, which then costs one word.
#[derive(Debug, Default)]
pub struct Problems(Option<Box<Found>>);

#[derive(Debug, Default)]
struct Found {
    noted: Vec<Problem>,
    raised: Vec<(&'static ErrorCode, String)>,
}

impl Problems {
    /// Whether there are none.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Adds an error whose condition in the spec holds.
    #[cold]
    pub fn raise(&mut self, code: &'static ErrorCode, message: &str) {
        if !self.is_full() {
            self.0.get_or_insert_default().raised.push((code, message.to_owned()));
        }
    }

    /// Whether it has as many of the spec's own errors as a refusal names.
    pub(crate) fn is_full(&self) -> bool {
        self.0.as_ref().is_some_and(|found| found.raised.len() >= MOST_RAISED)
    }

    /// The first `limit` problems, in the order of the spec's errors and then of its inputs.
    #[cold]
    #[must_use]
    pub fn into_refusal(self, limit: usize) -> Refusal {
        let Found { mut noted, raised } = *self.0.unwrap_or_default();
        noted.sort_by(|left, right| left.positions.iter().rev().cmp(right.positions.iter().rev()));
        let noted = noted.into_iter().map(|mut problem| {
            let code = problem.code.unwrap_or(&ErrorCode::INVALID_INPUT);
            let input = problem.path.strip_prefix('.').unwrap_or("the record").to_owned();
            problem.words.insert_str(0, &input);
            let message = if code.wording == ["", ""] {
                problem.words
            } else {
                code.wording.join(&problem.words)
            };
            (code, Some(input), message)
        });
        let mut all: Vec<_> =
            noted.chain(raised.into_iter().map(|(code, words)| (code, None, words))).collect();
        all.sort_by_key(|(code, ..)| code.rank);
        let errors = all.into_iter().take(limit).map(|(code, input, message)| InputError {
            code: code.code,
            input,
            message,
        });
        Refusal { errors: errors.collect() }
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |found| found.noted.len())
    }

    /// Keeps the first `count`, which is at least one.
    pub(super) fn truncate(&mut self, count: usize) {
        self.0.iter_mut().for_each(|found| found.noted.truncate(count));
    }

    #[cold]
    pub(super) fn note(&mut self, words: impl Display) {
        // Room for most, since growing a text in small steps is much of what a refusal costs.
        let mut problem = Problem {
            path: String::new(),
            positions: Vec::new(),
            code: None,
            words: String::with_capacity(256),
        };
        let _cannot_fail = write!(problem.words, " {words}");
        self.0.get_or_insert_default().noted.push(problem);
    }

    #[cold]
    pub(super) fn note_value(&mut self, value: &str, cause: impl Display) {
        self.note(format_args!("({}) {cause}", Shortened(value)));
    }

    /// Places every problem from `first` on under `step`.
    #[cold]
    pub(super) fn place(&mut self, first: usize, step: Step<'_>) {
        for problem in self.0.iter_mut().flat_map(|found| &mut found.noted).skip(first) {
            let mut path = String::with_capacity(64);
            let (_cannot_fail, position) = match step {
                Step::Field { name, position, code } => {
                    problem.code = problem.code.or(code);
                    (write!(path, ".{}", Shortened(name)), position)
                }
                Step::Item(index) => (write!(path, "[{index}]"), index),
            };
            problem.path = path + &problem.path;
            problem.positions.push(position);
        }
    }
}

/// A user's text, cut to what a message can show.
pub(crate) struct Shortened<'a>(pub &'a str);

impl Display for Shortened<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(SHOWN_CHARACTERS).and_then(|(end, _)| self.0.get(..end)) {
            Some(shown) => write!(formatter, "{shown}..."),
            None => formatter.write_str(self.0),
        }
    }
}
