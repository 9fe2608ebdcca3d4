//! An explanation in words, for a terminal, a report or a page to style.

use super::{Filled, Part, Step};
use crate::Spec;

/// A power can make a fraction thousands of digits long, which tells a reader nothing.
const LONGEST_FRACTION: usize = 200;

/// What a line of an explanation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A name with its result, or an item of a loop.
    Heading,
    /// What the spec says about it.
    Aside,
    /// A condition that held.
    Decides,
    /// Any other step.
    Plain,
}

impl Tone {
    /// Its name, in small letters.
    #[must_use]
    pub const fn word(self) -> &'static str {
        match self {
            Self::Heading => "heading",
            Self::Aside => "aside",
            Self::Decides => "decides",
            Self::Plain => "plain",
        }
    }
}

impl Part {
    /// Its name and result, and indented under them its meaning, its source and its steps.
    #[must_use]
    pub fn lines(&self, spec: &Spec) -> Vec<(Tone, String)> {
        let result = self.result.as_ref().map(|result| format!(" = {result}")).unwrap_or_default();
        let mut lines = vec![(Tone::Heading, format!("{}{result}", self.name))];
        let mut add = |tone, text: String| lines.push((tone, format!("  {text}")));
        let mut described = [spec.values, spec.checks, spec.errors].into_iter().flatten();
        if let Some(described) = described.find(|described| described.name == self.name) {
            let asides = [("", described.doc), ("Source: ", described.source)].into_iter();
            asides
                .filter(|(_, text)| !text.is_empty())
                .for_each(|(label, text)| add(Tone::Aside, [label, text].concat()));
        }
        for step in &self.steps {
            match step {
                Step::Formula(Filled { text, filled }) => {
                    add(Tone::Plain, text.clone());
                    (text != filled).then(|| add(Tone::Plain, format!("  = {filled}")));
                }
                Step::Named(name, value) => add(Tone::Plain, format!("{name} is {value}")),
                Step::Item(name, index) => add(Tone::Heading, format!("{name} {}:", index + 1)),
                Step::Condition(Filled { text, filled }, holds) => {
                    let (tone, answer) =
                        if *holds { (Tone::Decides, "yes") } else { (Tone::Plain, "no ") };
                    let filled = if text == filled { String::new() } else { format!(": {filled}") };
                    add(tone, format!("{answer}  when {text}{filled}"));
                }
                Step::Otherwise => add(Tone::Decides, "yes  otherwise".to_owned()),
                Step::Quotient { fraction, decimal } => {
                    let is_told = decimal.ends_with("...") && fraction.len() <= LONGEST_FRACTION;
                    let exactly =
                        if is_told { format!(" (exactly {fraction})") } else { String::new() };
                    add(Tone::Plain, format!("  before rounding: {decimal}{exactly}"));
                }
            }
        }
        (self.omitted > 0).then(|| add(Tone::Aside, format!("and {} more steps", self.omitted)));
        lines
    }
}
