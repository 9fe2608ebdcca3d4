//! What the environment asks of a run. main.rs lists the variables.

use std::env;
use std::path::PathBuf;

use crate::report::Counts;

const USUAL_SEED: u64 = 1;
const USUAL_SPECS: u64 = 900;

pub struct Settings {
    pub seed: u64,
    pub first: u64,
    pub count: usize,
    /// Whether these are the specs of a run with no variable set.
    pub is_usual: bool,
    pub dump: Option<PathBuf>,
    pub shown_rejection: Option<String>,
}

impl Settings {
    pub fn from_environment() -> Self {
        let seed = number("RULEMINT_SEED").unwrap_or(USUAL_SEED);
        let first = number("RULEMINT_FIRST_SPEC").unwrap_or(0);
        let count = number("RULEMINT_SPECS").unwrap_or(USUAL_SPECS);
        Self {
            seed,
            first,
            count: usize::try_from(count).unwrap(),
            is_usual: seed == USUAL_SEED && first == 0 && count == USUAL_SPECS,
            dump: env::var_os("RULEMINT_DUMP").map(PathBuf::from),
            shown_rejection: env::var("RULEMINT_SHOW_REJECTED").ok(),
        }
    }

    /// A dump has as many specs as were asked for, so there only the accepted ones count.
    pub fn is_met_by(&self, counts: &Counts) -> bool {
        let done = if self.dump.is_some() { counts.accepted } else { counts.generated };
        done >= self.count
    }
}

fn number(variable: &str) -> Option<u64> {
    let text = env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} is `{text}`, which is not a number")))
}
