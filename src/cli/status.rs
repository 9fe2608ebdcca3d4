//! How a command ends.

use std::io::{self, Write};

use super::terminal::{BAD, prose};
use crate::load::Mistakes;
use crate::receipt::{Replay, Verification};
use crate::{LoadError, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine = 0,
    Discrepancy = 1,
    CouldNotRun = 2,
    Refused = 3,
}

impl Status {
    pub fn discrepancy_if(found: bool) -> Self {
        if found { Self::Discrepancy } else { Self::Fine }
    }

    /// The one that a command with both ends in.
    pub fn or_worse(self, other: Self) -> Self {
        let worst_first = [Self::CouldNotRun, Self::Discrepancy, Self::Refused];
        worst_first.into_iter().find(|status| [self, other].contains(status)).unwrap_or(Self::Fine)
    }

    /// That of a command which stops at a receipt that did not verify.
    pub fn of_bad(receipt: &Verification) -> Self {
        if let Replay::Faulted(_) = receipt.replay { Self::CouldNotRun } else { Self::Discrepancy }
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Pass | Outcome::Undetermined => Self::Fine,
            Outcome::Fail => Self::Discrepancy,
            Outcome::Refused => Self::Refused,
        }
    }
}

/// What stopped a command.
pub struct Failure {
    status: Status,
    message: Option<String>,
    /// To show before the message.
    mistakes: Option<Mistakes>,
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: Some(message.into()), mistakes: None }
    }

    pub fn could_not_run(message: impl Into<String>) -> Self {
        Self::new(Status::CouldNotRun, message)
    }

    pub fn report(self) -> Status {
        // There is nowhere left to say that writing failed.
        if let Some(mistakes) = self.mistakes {
            let _ = writeln!(anstream::stderr(), "{}\n", mistakes.render(true));
        }
        if let Some(message) = self.message {
            let _ = writeln!(
                anstream::stderr(),
                "{BAD}error:{BAD:#} {}",
                prose(&message).replace('\n', "\n  ")
            );
        }
        self.status
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let message = error.brief();
        match error {
            LoadError::Unreadable(_) => Self::could_not_run(message),
            LoadError::Clash(_) => Self::new(Status::Discrepancy, message),
            LoadError::Mistakes(mistakes) => {
                Self { mistakes: Some(mistakes), ..Self::new(Status::Discrepancy, message) }
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        // Whoever closed the pipe has seen enough.
        Self {
            status: Status::CouldNotRun,
            message: (error.kind() != io::ErrorKind::BrokenPipe).then(|| error.to_string()),
            mistakes: None,
        }
    }
}
