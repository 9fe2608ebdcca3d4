//! `keygen` and `sign`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Tools;
use super::files::{self, Input, Output};
use super::options::{Signing, Threads};
use super::status::{Failure, Status};
use crate::audit::{Place, for_each_receipt};
use crate::json::Node;
use crate::limits;
use crate::receipt::{Key, Verifier};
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
    threads: Threads,
}

/// One thread's signed receipts since it last handed them over, up to the first that it would not
/// sign.
struct Worker<'t> {
    verifier: Verifier<'t>,
    lines: String,
    fault: Option<(Place, String)>,
}

impl Sign {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let signer = self
            .signing
            .issuing()?
            .signer
            .ok_or_else(|| Failure::could_not_run("`sign` needs --key"))?;
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        files::keep_apart(&self.signing.files().chain([&*self.file]).collect::<Vec<_>>(), &[path])?;
        let (input, mut output) = (Input::open(&self.file)?, Output::create(path)?);
        let (name, mut fault, mut is_empty) = (input.name.clone(), None, true);
        let new_worker =
            || Worker { verifier: Verifier::new(tools), lines: String::new(), fault: None };
        let work = |worker: &mut Worker<'_>, place, receipt: Result<Node<'_>, String>| {
            let signed =
                receipt.and_then(|receipt| match worker.verifier.verify(receipt).failure() {
                    Some(cause) => Err(cause.to_owned()),
                    None => signer.sign(receipt, self.countersign),
                });
            match signed {
                _ if worker.fault.is_some() => {}
                Ok(line) => worker.lines.extend([&line, "\n"]),
                Err(cause) => worker.fault = Some((place, cause)),
            }
        };
        let signed = for_each_receipt(
            input,
            limits::receipt_bytes(),
            self.threads.count(),
            new_worker,
            work,
            |worker| {
                is_empty &= worker.lines.is_empty();
                output.write_all(std::mem::take(&mut worker.lines).as_bytes())?;
                fault = worker.fault.take();
                if fault.is_some() { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
            },
        );
        match (fault, signed.map(drop)) {
            (Some((place, cause)), _) => Err(Failure::new(
                Status::Discrepancy,
                format!("{name}:{place}: not signed, because {cause}"),
            )),
            (None, Ok(())) if is_empty => {
                Err(Failure::new(Status::Discrepancy, format!("{name} holds no receipt")))
            }
            (None, signed) => Ok(signed.and_then(|()| output.finish()).map(|()| Status::Fine)?),
        }
    }
}
