//! How a command ends.

use std::io::{self, Write};

use super::terminal::{BAD, Printable};
use crate::Outcome;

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
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: Some(message.into()) }
    }

    pub fn could_not_run(message: impl Into<String>) -> Self {
        Self::new(Status::CouldNotRun, message)
    }

    pub fn report(self) -> Status {
        if let Some(message) = self.message {
            // There is nowhere left to say that this failed.
            let lines: Vec<_> =
                message.split('\n').map(|line| Printable(line).to_string()).collect();
            let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", lines.join("\n  "));
        }
        self.status
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        // Whoever closed the pipe has seen enough.
        Self {
            status: Status::CouldNotRun,
            message: (error.kind() != io::ErrorKind::BrokenPipe).then(|| error.to_string()),
        }
    }
}
