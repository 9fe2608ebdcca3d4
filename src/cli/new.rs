//! `new`: a spec and its fixtures that work as they are, or a whole crate for a user's own tools.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::Value;

use super::project;
use super::status::{Failure, Status};

const STARTER_ID: &str = "starter";
const SPEC: &str = include_str!("starter/spec.yaml");
const FIXTURES: &str = include_str!("starter/fixtures.json");

const BUILD_SCRIPT: &str = "fn main() {\n    rulemint_build::compile(\"spec\");\n}\n";
const CARGO_CONFIG: &str = "[env]\n# Keeps generated/ current when this crate is built in place.\nRULEMINT_PROJECT = { value = \".\", relative = true }\n";
const LIBRARY: &str = "//! The tools in spec/, each a module with a typed API.\n\nrulemint::include_tools!();\n";

#[derive(Args)]
pub struct New {
    /// The tool's id, or with --project the crate's folder
    name: String,
    /// Make a crate of your own, with one tool in it
    #[arg(long)]
    project: bool,
    /// The Rulemint checkout or git URL that the crate depends on [default: where this program was built from]
    #[arg(long, value_name = "PATH|URL", requires = "project")]
    from: Option<String>,
}

impl New {
    pub fn run(self) -> Result<Status, Failure> {
        let (root, name, next) = if self.project {
            let name = Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
            (
                PathBuf::from(&self.name),
                name.clone(),
                format!("cd {} && cargo test && cargo run -- describe {name}", self.name),
            )
        } else {
            let specs = project::folder("spec").map_err(|_| {
                Failure::could_not_run("there is no spec/ folder here or above: `new --project NAME` starts a project")
            })?;
            (
                specs.parent().map(Path::to_owned).unwrap_or_default(),
                self.name.clone(),
                format!("cargo run -- test {}", self.name),
            )
        };
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
        if !is_name {
            return Err(Failure::could_not_run(format!(
                "{name:?} cannot be a name: start with a letter, and use letters, digits, - and _"
            )));
        }
        let mut files = vec![
            (format!("spec/{name}.yaml"), SPEC.replace(STARTER_ID, &name)),
            (format!("fixtures/{name}.fixtures.json"), FIXTURES.replace(STARTER_ID, &name)),
        ];
        if self.project {
            files.extend(crate_files(&name, self.from.as_deref())?);
        } else if project::has_tool(&name) {
            return Err(Failure::could_not_run(format!("this project has a tool {name} already")));
        }
        write_new(&root, &files)?;
        writeln!(io::stdout(), "Next: {next}")?;
        Ok(Status::Fine)
    }
}

/// Writes all of the files or, if any is there already, none.
fn write_new(root: &Path, files: &[(String, String)]) -> io::Result<()> {
    if let Some(taken) = files.iter().map(|(path, _)| root.join(path)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(io::Error::other(format!("{} is there already, so nothing was written", taken.display())));
    }
    files.iter().try_for_each(|(path, text)| {
        let path = root.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
        writeln!(io::stdout(), "Wrote {}", path.display())
    })
}

fn crate_files(name: &str, from: Option<&str>) -> Result<Vec<(String, String)>, Failure> {
    if ["rulemint", "rulemint-build", "rulemint_build"].contains(&name) {
        return Err(Failure::could_not_run(format!("a crate that depends on {name} needs another name")));
    }
    let main = |call: &str| format!("fn main() -> std::process::ExitCode {{\n    rulemint::{call}(tools::ALL)\n}}\n");
    let files = [
        ("Cargo.toml", manifest(name, from)?),
        ("build.rs", BUILD_SCRIPT.to_owned()),
        ("src/lib.rs", LIBRARY.to_owned()),
        ("src/main.rs", main("cli::main")),
        ("tests/conformance.rs", main("fixtures::conformance")),
        (".cargo/config.toml", CARGO_CONFIG.to_owned()),
        (".gitignore", "/target\n".to_owned()),
    ];
    let schemas = rulemint_build::schemas().map(|file| (format!("generated/{}", file.name), file.text));
    Ok(files.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(schemas).collect())
}

fn manifest(name: &str, from: Option<&str>) -> Result<String, Failure> {
    // JSON's strings are TOML's too.
    let quoted = |text: &str| Value::from(text).to_string();
    let path = |folder: &Path| format!("path = {}", quoted(&folder.to_string_lossy()));
    let origin = from.unwrap_or(env!("RULEMINT_ORIGIN"));
    let (runtime, compiler, patch) = if origin.contains("://") {
        let revision = option_env!("RULEMINT_REVISION")
            .filter(|_| from.is_none())
            .map(|revision| format!(", rev = {}", quoted(revision)));
        let git = format!("git = {}{}", quoted(origin), revision.unwrap_or_default());
        (git.clone(), git, String::new())
    } else {
        let missing = || {
            Failure::could_not_run(format!(
                "there is no Rulemint source at {origin}: name a checkout or a git URL with --from"
            ))
        };
        let folder = std::path::absolute(origin)
            .ok()
            .filter(|folder| folder.join("Cargo.toml").is_file())
            .ok_or_else(missing)?;
        match [folder.join("compiler"), PathBuf::from(env!("RULEMINT_COMPILER"))]
            .iter()
            .position(|compiler| compiler.is_dir())
            .ok_or_else(missing)?
        {
            0 => (path(&folder), path(&folder.join("compiler")), String::new()),
            // An unpacked package asks the registry for its compiler.
            _ => {
                let compiler = path(Path::new(env!("RULEMINT_COMPILER")));
                (path(&folder), compiler.clone(), format!("\n[patch.crates-io]\nrulemint-build = {{ {compiler} }}\n"))
            }
        }
    };
    Ok(format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"
rust-version = "{}"

[workspace]

[lib]
name = "tools"

[[test]]
name = "conformance"
harness = false

[dependencies]
rulemint = {{ {runtime}, default-features = false, features = ["cli"] }}

[build-dependencies]
rulemint-build = {{ {compiler} }}

[profile.dev]
debug = "line-tables-only"

# It reads every spec on each edit.
[profile.dev.package.rulemint-build]
opt-level = 1
{patch}"#,
        env!("CARGO_PKG_RUST_VERSION")
    ))
}
