//! Times the `rulemint` command against the SHA-256 floor and other rule engines.
//! This file reads the command line and runs the chosen parts, which print Markdown.

mod binary;
mod contenders;
mod fixtures;
mod floor;
mod inputs;
mod machine;
mod parts;
mod peak_memory;
mod receipts;
mod setup;
mod specs;
mod table;
mod timing;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Parser, ValueEnum};

use crate::binary::Binary;
use crate::setup::Setup;

/// Times the rulemint command. Set RULEMINT to time a binary that is already built.
#[derive(Parser)]
struct Arguments {
    /// The part to run [default: all]
    part: Option<Part>,
    /// Records a tool; `lists` takes ten times as many items, rounded up to whole records
    #[arg(long, value_name = "N", default_value = "100000")]
    records: NonZeroUsize,
    /// The seed of the inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Measure only this tool
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(inputs::TOOLS.map(|tool| tool.name)))]
    tool: Option<String>,
    /// Write the input files to this folder and leave them there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// An earlier build of rulemint, which `loaded` times too
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    #[arg(long = peak_memory::LAUNCHER_OPTION, hide = true, num_args = 1.., allow_hyphen_values = true)]
    launch: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// The founding tools against the floor, a hand-written version and three engines
    Peers,
    /// Every tool against the floor
    Tools,
    /// Every tool loaded from its spec, against the compiled one
    Loaded,
    /// From saving a spec to its result
    Edits,
    /// Time and memory as lists grow
    Lists,
    /// The typed API against a hand-written function
    Typed,
    /// Only write the inputs of `tools`, for --keep
    Inputs,
}

const MEASURING_PARTS: [Part; 6] =
    [Part::Peers, Part::Tools, Part::Loaded, Part::Edits, Part::Lists, Part::Typed];

fn main() -> Result<()> {
    // Otherwise RUST_BACKTRACE would charge a peer for a backtrace on every error value.
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("RUST_LIB_BACKTRACE", "0") };
    let arguments = Arguments::parse();
    if let Some((program, rest)) = arguments.launch.split_first() {
        return peak_memory::launch_and_print(program, rest);
    }
    ensure!(
        !cfg!(debug_assertions),
        "a debug build would slow the floor and the peers: pass --release to cargo"
    );

    let mut setup =
        Setup::new(arguments.records.get(), arguments.seed, arguments.tool, arguments.keep)?;
    setup.baseline = arguments.baseline.map(Binary::at).transpose()?;
    println!(
        "{}. Seed {}, best of {} interleaved rounds.",
        machine::describe(),
        arguments.seed,
        timing::ROUNDS
    );
    for part in arguments.part.as_ref().map_or(&MEASURING_PARTS[..], std::slice::from_ref) {
        match part {
            Part::Peers => parts::peers::run(&setup)?,
            Part::Tools => parts::tools::run(&setup)?,
            Part::Loaded => parts::loaded::run(&setup)?,
            Part::Edits => parts::edits::run(&setup)?,
            Part::Lists => parts::lists::run(&setup)?,
            Part::Typed => parts::typed::run(&setup)?,
            Part::Inputs => parts::tools::write_all_inputs(&setup)?,
        }
    }
    setup.finish()
}
