//! Options that several commands share.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};

use super::status::Failure;
use crate::receipt::Issuer;
use crate::{Spec, Timestamp};

const MOST_JOBS: NonZeroUsize = NonZeroUsize::MIN.saturating_add(255);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct Issuing {
    /// The time to put in receipts, in RFC 3339 [default: SOURCE_DATE_EPOCH, or else now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Timestamp>,
}

fn time(text: &str) -> Result<Timestamp, String> {
    crate::builtin::calendar::parse_timestamp(text).map_err(|cause| format!("it {cause}"))
}

impl Issuing {
    pub fn time(&self) -> Result<Timestamp, Failure> {
        let from_seconds =
            |seconds: &str| Timestamp::from_second(seconds.trim().parse::<u64>().ok()?.try_into().ok()?).ok();
        Ok(match (self.at, std::env::var("SOURCE_DATE_EPOCH").ok().filter(|seconds| !seconds.is_empty())) {
            (Some(at), _) => at,
            (None, Some(seconds)) => from_seconds(&seconds).ok_or_else(|| {
                Failure::could_not_run(format!("SOURCE_DATE_EPOCH ({seconds}) is not a count of seconds since 1970"))
            })?,
            (None, None) => Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
        })
    }

    pub fn issuer(&self, spec: &Spec, at: Timestamp) -> Result<Issuer, Failure> {
        Ok(Issuer::new(spec, at))
    }
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Threads {
    pub fn count(&self) -> NonZeroUsize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN).min(MOST_JOBS)
    }
}
