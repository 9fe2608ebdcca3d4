//! The real `rulemint` command: builds it, asks for its tools and runs `batch`.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::timing::time;

pub const GENERATED_AT: &str = "2026-01-01T00:00:00Z";
pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Binary {
    path: PathBuf,
    tools: Vec<ListedTool>,
}

#[derive(Deserialize)]
struct ListedTool {
    id: String,
    name: String,
}

impl Binary {
    pub fn find() -> Result<Self> {
        Self::at(env::var_os("RULEMINT").map_or_else(build, |path| Ok(path.into()))?)
    }

    pub fn at(path: PathBuf) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let listing = standard_output(Command::new(&path).args(["list", "--format", "json"]))?;
        let tools = serde_json::from_str(&listing)
            .context("cannot read the output of `rulemint list --format json`")?;
        Ok(Self { path, tools })
    }

    pub fn id_of(&self, tool: &str) -> Result<&str> {
        let listed = self.tools.iter().find(|listed| listed.name == tool);
        Ok(&listed.with_context(|| format!("{tool} is not listed"))?.id)
    }

    pub fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// On all cores and to the null device, until told otherwise.
    pub fn batch(&self, tool: &str, inputs: &Path) -> Batch {
        let mut command = self.command();
        command.args(["batch", tool]).arg(inputs).args(["--at", GENERATED_AT]);
        Batch(command)
    }
}

pub struct Batch(Command);

impl Batch {
    /// A batch whose command line was put together in another process.
    pub fn of(program: &OsStr, arguments: &[impl AsRef<OsStr>]) -> Self {
        let mut command = Command::new(program);
        command.args(arguments);
        Self(command)
    }

    pub fn on_one_thread(mut self) -> Self {
        self.0.args(["--jobs", "1"]);
        self
    }

    pub fn writing_to(mut self, output: &Path) -> Self {
        self.0.arg("-o").arg(output);
        self
    }

    pub fn command(&mut self) -> &mut Command {
        &mut self.0
    }

    /// Returns the last lines of standard error, which hold the summary.
    pub fn run(mut self) -> Result<String> {
        let output = self
            .0
            .stdout(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {:?}", self.0))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = errors.lines().collect();
        let summary = lines[lines.len().saturating_sub(10)..].join("\n");
        // 1 is a discrepancy and 3 a refusal: the batch still ran to its end.
        ensure!(
            matches!(output.status.code(), Some(0 | 1 | 3)),
            "{:?} ended with {}:\n{summary}",
            self.0,
            output.status
        );
        Ok(summary)
    }

    /// Wall clock, from before the process starts until it has ended.
    pub fn time(self) -> Result<Duration> {
        time(|| self.run())
    }
}

pub fn standard_output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Asks cargo where the binary went, since the target folder can be configured.
fn build() -> Result<PathBuf> {
    let messages = standard_output(
        Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["build", "--release", "--bin", "rulemint"])
            .arg("--message-format=json-render-diagnostics")
            .current_dir(REPOSITORY),
    )?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo built no rulemint binary")
}
