//! The files of a user's own crate, and of the Python package that is built from it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::status::Failure;

const BUILD_SCRIPT: &str = "fn main() {\n    rulemint_build::compile(\"spec\");\n}\n";
const CARGO_CONFIG: &str = "[env]\n# Keeps generated/ current when this crate is built in place.\nRULEMINT_PROJECT = { value = \".\", relative = true }\n";
const LIBRARY: &str =
    "//! The tools in spec/, each a module with a typed API.\n\nrulemint::include_tools!();\n";
const PYTHON_PROJECT: &str = include_str!("starter/pyproject.toml");
const PYTHON_PACKAGE: [(&str, &str); 7] = [
    ("__init__.py", include_str!("../../python/rulemint/__init__.py")),
    ("__main__.py", include_str!("../../python/rulemint/__main__.py")),
    ("_batch.py", include_str!("../../python/rulemint/_batch.py")),
    ("_native.pyi", include_str!("../../python/rulemint/_native.pyi")),
    ("_receipts.py", include_str!("../../python/rulemint/_receipts.py")),
    ("spark.py", include_str!("../../python/rulemint/spark.py")),
    ("py.typed", ""),
];

pub fn crate_files(name: &str, from: Option<&str>) -> Result<Vec<(String, String)>, Failure> {
    if ["rulemint", "rulemint-build", "rulemint_build"].contains(&name) {
        return Err(Failure::could_not_run(format!(
            "a crate that depends on {name} needs another name"
        )));
    }
    let main = |call: &str| {
        format!("fn main() -> std::process::ExitCode {{\n    rulemint::{call}(tools::ALL)\n}}\n")
    };
    let (sources, package) = (Sources::of(from)?, name.replace('-', "_"));
    let files = [
        ("Cargo.toml", sources.manifest(name)),
        ("pyproject.toml", PYTHON_PROJECT.replace("PACKAGE", &package).replace("CRATE", name)),
        ("python/extension/Cargo.toml", sources.extension_manifest(name)),
        ("python/extension/lib.rs", "rulemint::python_module!(tools::ALL);\n".to_owned()),
        ("build.rs", BUILD_SCRIPT.to_owned()),
        ("src/lib.rs", LIBRARY.to_owned()),
        ("src/main.rs", main("cli::main")),
        ("tests/conformance.rs", main("fixtures::conformance")),
        (".cargo/config.toml", CARGO_CONFIG.to_owned()),
        (".gitignore", "target/\n__pycache__/\n".to_owned()),
    ];
    let python =
        PYTHON_PACKAGE.map(|(file, text)| (format!("python/{package}/{file}"), text.to_owned()));
    Ok(files
        .into_iter()
        .map(|(path, text)| (path.to_owned(), text))
        .chain(schema_files())
        .chain(python)
        .collect())
}

/// What the starter's first line points an editor to.
pub fn schema_files() -> impl Iterator<Item = (String, String)> {
    rulemint_build::schemas()
        .into_iter()
        .map(|file| (format!("generated/{}", file.name), file.text))
}

/// Where a crate gets Rulemint from, as parts of its manifest.
struct Sources {
    runtime: String,
    compiler: String,
    patch: String,
}

impl Sources {
    fn of(from: Option<&str>) -> Result<Self, Failure> {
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
                    (
                        path(&folder),
                        compiler.clone(),
                        format!("\n[patch.crates-io]\nrulemint-build = {{ {compiler} }}\n"),
                    )
                }
            }
        };
        Ok(Self { runtime, compiler, patch })
    }

    fn manifest(&self, name: &str) -> String {
        let Self { runtime, compiler, patch } = self;
        format!(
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

[profile.dev.package."*"]
debug = false

# It reads every spec on each edit.
[profile.dev.package.rulemint-build]
opt-level = 1
{patch}"#,
            env!("CARGO_PKG_RUST_VERSION")
        )
    }

    fn extension_manifest(&self, name: &str) -> String {
        let Self { runtime, patch, .. } = self;
        format!(
            r#"[package]
name = "{name}-python"
version = "0.1.0"
edition = "2024"

# A workspace of its own, so that the crate's build and tests need nothing of Python's.
[workspace]

[lib]
name = "_native"
path = "lib.rs"
crate-type = ["cdylib"]

[dependencies]
{name} = {{ path = "../.." }}
rulemint = {{ {runtime}, default-features = false, features = ["python"] }}
{patch}"#
        )
    }
}
