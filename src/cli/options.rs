//! Options that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::files::{Input, read_receipt};
use super::status::{Failure, Status};
use crate::Timestamp;
use crate::load::{Catalog, Replayer};
use crate::receipt::{Chain, Issuing, Key, Signer};

const MOST_JOBS: NonZeroUsize = NonZeroUsize::MIN.saturating_add(255);
const MOST_SECRET_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct Signing {
    /// The time to put in receipts, in RFC 3339 [default: SOURCE_DATE_EPOCH, or else now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Timestamp>,
    /// Sign with this private key, from `keygen`
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Give the signature an id, such as urn:proof:preparer, so that it can be countersigned
    #[arg(long, value_name = "ID", requires = "key")]
    proof_id: Option<String>,
}

fn time(text: &str) -> Result<Timestamp, String> {
    crate::builtin::calendar::parse_timestamp(text).map_err(|cause| format!("it {cause}"))
}

/// The text of a small file, of which no message may show anything.
pub fn read_secret(path: &Path) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&Input::open(path)?.read_up_to(MOST_SECRET_BYTES)?).into_owned())
}

impl Signing {
    /// The time that the user fixed, if any.
    pub fn fixed_time(&self) -> Result<Option<Timestamp>, Failure> {
        self.at.map_or_else(
            || crate::receipt::source_date().map_err(Failure::could_not_run),
            |at| Ok(Some(at)),
        )
    }

    pub fn issuing(&self) -> Result<Issuing, Failure> {
        let mut issuing =
            Issuing::at(self.fixed_time()?.unwrap_or_else(crate::receipt::this_second));
        if let Some(path) = &self.key {
            let key = Key::from_pem(&read_secret(path)?)
                .map_err(|cause| Failure::could_not_run(format!("{}: {cause}", path.display())))?;
            issuing.signer = Some(Signer { key, created: issuing.at, id: self.proof_id.clone() });
        }
        Ok(issuing)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.key.as_deref().into_iter()
    }
}

/// The chain of a receipt that follows from those in these files, each of which must verify.
pub fn chain_of(parents: &[PathBuf], catalog: &Catalog) -> Result<Chain, Failure> {
    let mut chain = Chain::default();
    for path in parents {
        let unfit = |status, cause: &str| {
            Failure::new(status, format!("{} cannot be a parent: {cause}", path.display()))
        };
        let parent = read_receipt(path)?.map_err(|cause| unfit(Status::Discrepancy, &cause))?;

        let found = Replayer::new(catalog).verify(parent.root());
        if let Some(cause) = found.failure() {
            super::rules::report_failures(catalog);
            return Err(unfit(Status::of_bad(&found), cause));
        }
        chain.add(parent.root()).map_err(|cause| unfit(Status::Discrepancy, cause))?;
    }
    Ok(chain)
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Threads {
    pub fn count(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(crate::batch::all_cores).min(MOST_JOBS)
    }
}
