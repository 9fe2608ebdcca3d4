//! The command line, over any set of tools.

mod batch;
mod check;
mod describe;
mod diff;
mod explain;
mod files;
mod markdown;
mod new;
mod options;
mod progress;
mod project;
mod reading;
mod report;
mod rules;
mod run;
mod scaffold;
mod serve;
mod sign;
mod status;
mod summary;
mod terminal;
mod test;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::status::Failure;
use crate::Tool;

type Tools<'a> = &'a [&'static dyn Tool];

const EXIT_STATUSES: &str =
    "Exit status: 0 pass or undetermined, 1 a discrepancy, 2 could not run, 3 input refused.";

/// Recomputes a fee, a royalty or a payout exactly, and gives a receipt that anyone can verify.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// List the tools
    List(describe::List),
    /// Show a tool's inputs, checks, errors and limits, and an example
    Describe(describe::Describe),
    /// Check one input
    Run(run::Run),
    /// Check each record of a file: CSV, Excel, Parquet or JSON
    Batch(Box<batch::Batch>),
    /// Check receipts: their hashes, a replay, their signatures and their parents
    Verify(verify::Verify),
    /// Make a private key to sign receipts with
    Keygen(sign::Keygen),
    /// Add a signature to each receipt that verifies
    Sign(sign::Sign),
    /// Serve the tools over HTTP, with a web page and MCP
    Serve(serve::Serve),
    /// Serve the tools over MCP on standard input and output
    Mcp(serve::Mcp),
    /// Hold the tools to the vectors in fixtures/
    Test(test::Test),
    /// Find the mistakes in specs
    Check(check::Check),
    /// Write a spec and its fixtures to start from, or a whole crate
    New(new::New),
    /// Show what today's rules would change in stored receipts
    Diff(diff::Diff),
}

/// Runs the command that the process was given. Return the result from `main`.
#[must_use]
pub fn main(tools: &[&'static dyn Tool]) -> ExitCode {
    ExitCode::from(status_of(tools, std::env::args_os().collect()))
}

/// Runs a command, whose first argument is the program's name, and gives its exit status.
#[must_use]
pub fn status_of(tools: &[&'static dyn Tool], arguments: Vec<OsString>) -> u8 {
    terminal::set_program(arguments.first());
    let command = Arguments::parse_from(arguments).command;
    let result =
        crate::limits::check().map_err(Failure::could_not_run).and_then(|()| match command {
            Command::List(command) => command.run(tools),
            Command::Describe(command) => command.run(tools),
            Command::Run(command) => command.run(tools),
            Command::Batch(command) => command.run(tools),
            Command::Verify(command) => command.run(tools),
            Command::Keygen(command) => command.run(),
            Command::Sign(command) => command.run(tools),
            Command::Serve(command) => command.run(tools),
            Command::Mcp(command) => command.run(tools),
            Command::Test(command) => command.run(tools),
            Command::Check(command) => command.run(),
            Command::New(command) => command.run(tools),
            Command::Diff(command) => command.run(tools),
        });
    result.unwrap_or_else(Failure::report) as u8
}
