//! The four outcomes, to which every tool's verdicts map.

use std::fmt;

/// What a result comes to, whatever words its tool uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The claim holds.
    Pass,
    /// There is a discrepancy.
    Fail,
    /// There was nothing to compare.
    Undetermined,
    /// The input is not usable.
    Refused,
}

impl Outcome {
    /// Every outcome, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Undetermined, Self::Refused];

    /// Its name, in small letters.
    #[must_use]
    pub const fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Undetermined => "undetermined",
            Self::Refused => "refused",
        }
    }
}

impl std::str::FromStr for Outcome {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, &'static str> {
        let outcome =
            Self::ALL.into_iter().find(|outcome| outcome.word().eq_ignore_ascii_case(word.trim()));
        outcome.ok_or("the outcomes are pass, fail, undetermined and refused")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.word())
    }
}
