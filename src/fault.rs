//! Why a tool gave no result for a record: a proof of the compiler's turned out wrong, or the
//! record went past a limit.
//!
//! Either can come to light deep in the kernel or a built-in, whose results are plain values. So a
//! fault unwinds to [`catch`], and the path of a good record pays only for the test.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use crate::limits;

/// Why a record has no outcome and no receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Something that the compiler proved did not hold. This is a bug in Rulemint.
    Internal(String),
    /// The record takes more steps than [`limits::STEPS`] allows.
    TooManySteps,
    /// The record takes more memory than [`limits::MEMORY`] allows.
    TooMuchMemory,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Internal(cause) => write!(
                formatter,
                "internal error: {cause}. This is a bug in Rulemint, so there is no result"
            ),
            Self::TooManySteps => {
                write!(
                    formatter,
                    "the rule takes more steps for this record than {}",
                    limits::STEPS
                )
            }
            Self::TooMuchMemory => write!(
                formatter,
                "the rule takes more memory for this record than {}",
                limits::MEMORY
            ),
        }
    }
}

impl std::error::Error for Fault {}

impl Fault {
    /// Ends the run. Unlike a panic it prints nothing, since whoever catches it reports it.
    #[cold]
    pub(crate) fn raise(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

/// The result of `work`, or the fault or the panic that ended it.
#[inline]
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    // What a run leaves half written is cleared before the next one.
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<&str>().map(ToString::to_string);
        let message = message.or_else(|| payload.downcast_ref::<String>().cloned());
        match payload.downcast::<Fault>() {
            Ok(fault) => *fault,
            Err(_) => Fault::Internal(message.unwrap_or_else(|| "the tool panicked".to_owned())),
        }
    })
}
