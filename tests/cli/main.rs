//! The `rulemint` command, as a user runs it.

mod authoring;
mod back_ends;
mod batch;
mod export;
mod faults;
mod fixtures;
mod limits;
mod loading;
mod mapping;
mod replaying;
mod rule_faults;
mod run;
mod serve;
mod signing;
mod strangers;
mod summary;
mod tables;
mod typed_tables;
mod verify;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

const RIGHT: &str =
    r#"{"sale_price":"1000","royalty_fraction_bps":250,"claimed_royalty_amount":"25"}"#;
const WRONG: &str =
    r#"{"sale_price":"1000","royalty_fraction_bps":250,"claimed_royalty_amount":"26"}"#;
const UNUSABLE: &str = r#"{"sale_price":"ten","royalty_fraction_bps":250}"#;

const MARCH: &str = include_str!("../../examples/march.csv");

const ROYALTY_FILE: &str = "spec/art-608-erc2981-royalty-calculator.yaml";
const ROYALTY: &str = include_str!("../../spec/art-608-erc2981-royalty-calculator.yaml");
const SWELL: &str = include_str!("swell.yaml");
const PAST_THE_LIMIT: &str = "the rule takes more memory for this record";

/// A record for which [`SWELL`] faults.
fn swelling() -> String {
    format!(r#"{{"t":"{}","amount":1000}}"#, "a".repeat(100_000))
}

/// A spec that checks a claimed fee of this many percent.
fn fee_spec(id: &str, version: &str, percent: u32) -> String {
    format!(
        "id: {id}
version: {version}
summary: Takes {percent}%.
inputs: {{amount: u64, claimed: u64}}
values:
  fee: floor(amount * {percent} / 100)
checks:
  claim:
    - {{when: claimed == fee, verdict: pass, message: It is the fee.}}
    - {{verdict: fail, message: It is not the fee.}}
not_proven: [Anything.]
example: {{amount: 100, claimed: {percent}}}
"
    )
}

/// A command that runs until it is stopped, as it is when the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// What such a command prints, as it comes.
struct Log(mpsc::Receiver<String>);

impl Log {
    fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        Self(receiver)
    }

    /// The next line that has this in it.
    #[track_caller]
    fn wait_for(&self, part: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.0.recv_timeout(Duration::from_secs(30)) {
            if line.contains(part) {
                return line;
            }
            passed.push(line);
        }
        panic!("wanted {part:?}: {passed:#?}");
    }
}

/// An empty folder to run in.
struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `~` stands for a space inside an argument.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulemint"));
        command
            .args(arguments.split(' ').map(|argument| argument.replace('~', " ")))
            .current_dir(self.0.path())
            .env("SOURCE_DATE_EPOCH", "1767225600")
            .env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    /// Runs `batch` on a file with this content.
    fn batch(&self, tool: &str, name: &str, content: impl AsRef<[u8]>, options: &str) -> Ran {
        self.write(name, content);
        self.run(format!("batch {tool} {name} {options}").trim_end())
    }

    fn pipe(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

impl Ran {
    #[track_caller]
    fn shows(self, status: i32, part: &str) -> Self {
        assert!(
            self.status == status && (self.out.contains(part) || self.err.contains(part)),
            "wanted {status} and {part:?}: {self:#?}"
        );
        self
    }

    /// The execution hash of each receipt that it printed.
    fn hashes(&self) -> Vec<String> {
        self.out
            .lines()
            .map(|line| {
                line.parse::<Value>().unwrap()["execution_hash"].as_str().unwrap().to_owned()
            })
            .collect()
    }

    fn json(&self) -> Value {
        self.out.parse().unwrap()
    }
}
