//! `keygen` and `sign`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Tools;
use super::files::{self, Input, Output};
use super::options::{Signing, Threads};
use super::rules::{Rules, report_failures};
use super::status::{Failure, Status};
use super::terminal::{Printable, counted};
use crate::audit::{Demands, Place, for_each_receipt};
use crate::json::Node;
use crate::limits;
use crate::load::{Replayer, RulesUsed};
use crate::receipt::{Key, Replay, Signer};
use crate::source::named;

#[derive(Args)]
pub struct Keygen {
    /// Where to write the private key. It must not be there yet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Keygen {
    pub fn run(self) -> Result<Status, Failure> {
        let (key, path) = (Key::generate()?, std::path::absolute(&self.output)?);
        // A temporary file is its owner's alone from the start.
        let written = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path)).and_then(
            |mut draft| {
                key.write_pem(&mut draft).and_then(|()| draft.as_file().sync_all())?;
                draft.persist_noclobber(&path).map_err(|failed| match failed.error.kind() {
                    io::ErrorKind::AlreadyExists => {
                        io::Error::other("it is there already, and a key is never written over")
                    }
                    _ => failed.error,
                })
            },
        );
        written.map_err(|error| named(&self.output.display().to_string(), error))?;
        writeln!(
            io::stderr(),
            "Wrote the private key to {}. Others verify with its public name:",
            self.output.display()
        )?;
        writeln!(io::stdout(), "{}", key.did())?;
        Ok(Status::Fine)
    }
}

#[derive(Args)]
#[command(mut_arg("key", |key| key.required(true)))]
pub struct Sign {
    /// One receipt, a JSON list of them, or JSON Lines (- is standard input)
    file: PathBuf,
    /// Where to write them, as JSON Lines [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Sign the signatures that are there too. Each needs an id, from --proof-id
    #[arg(long)]
    countersign: bool,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    threads: Threads,
}

/// One thread's signed receipts since it last handed them over, up to the first that it would not
/// sign.
struct Worker<'c> {
    replayer: Replayer<'c>,
    lines: String,
    not_replayed: u64,
    declined: Option<(Place, Declined)>,
}

/// Why a receipt is not signed.
struct Declined {
    status: Status,
    cause: String,
}

impl From<String> for Declined {
    fn from(cause: String) -> Self {
        Self { status: Status::Discrepancy, cause }
    }
}

impl Sign {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let signer = self.signing.issuing()?.signer;
        let signer = signer.ok_or_else(|| Failure::could_not_run("`sign` needs --key"))?;
        let catalog = self.rules.trusted(tools)?;

        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let specs = catalog.files();
        let read =
            self.signing.files().chain([&*self.file]).chain(specs.iter().map(PathBuf::as_path));
        files::keep_apart(&read.collect::<Vec<_>>(), &[path])?;
        let input = Input::open(&self.file)?;
        let name = input.name.clone();
        let mut output = Output::create(path)?;

        let mut used = RulesUsed::default();
        let mut declined = None;
        let mut is_empty = true;
        let mut not_replayed = 0;
        let signed = for_each_receipt(
            input,
            limits::receipt_bytes(),
            self.threads.count(),
            || Worker {
                replayer: Replayer::new(&catalog),
                lines: String::new(),
                not_replayed: 0,
                declined: None,
            },
            |worker, place, receipt| match self.signed(receipt, worker, &signer) {
                _ if worker.declined.is_some() => {}
                Ok(line) => worker.lines.extend([&line, "\n"]),
                Err(why) => worker.declined = Some((place, why)),
            },
            |worker| {
                used.absorb(std::mem::take(&mut worker.replayer.used));
                not_replayed += std::mem::take(&mut worker.not_replayed);
                is_empty &= worker.lines.is_empty();
                output.write_all(std::mem::take(&mut worker.lines).as_bytes())?;
                declined = worker.declined.take();
                if declined.is_some() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
            },
        );

        report_failures(&catalog);
        for line in used.lines() {
            writeln!(io::stderr(), "note: {}", Printable(&line))?;
        }
        if let Some((place, Declined { status, cause })) = declined {
            return Err(Failure::new(
                status,
                format!("{name}:{place}: not signed, because {cause}"),
            ));
        }
        signed?;
        if is_empty {
            return Err(Failure::new(Status::Discrepancy, format!("{name} holds no receipt")));
        }
        output.finish()?;

        if not_replayed > 0 {
            let receipts = counted(not_replayed, "receipt");
            writeln!(io::stderr(), "note: signed {receipts} without a replay")?;
        }
        Ok(Status::Fine)
    }

    fn signed(
        &self,
        receipt: Result<Node<'_>, String>,
        worker: &mut Worker<'_>,
        signer: &Signer,
    ) -> Result<String, Declined> {
        let receipt = receipt?;
        let found = worker.replayer.verify(receipt);
        let demands =
            Demands { require_replay: !self.rules.paths.is_empty(), ..Demands::default() };
        if let Some(cause) = demands.failure_of(&found) {
            return Err(Declined { status: Status::of_bad(&found), cause });
        }

        worker.not_replayed += u64::from(!matches!(found.replay, Replay::Matched(_)));
        Ok(signer.sign(receipt, self.countersign)?)
    }
}
