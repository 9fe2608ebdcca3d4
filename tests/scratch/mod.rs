//! A throwaway crate of specs, built against this checkout as a user's crate would be. The build is
//! a debug one, so overflow checks and the kernel's assertions are on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const BUILD_SCRIPT: &str = "fn main() {\n    rulemint_build::compile(\"spec\");\n}\n";

/// A crate that has been built.
pub struct Scratch {
    folder: PathBuf,
    program: PathBuf,
}

impl Scratch {
    /// Writes and builds the crate. Each spec is a path under spec/ and its text, and `main` is
    /// src/main.rs, which gets the tools from `rulemint::include_tools!()`. No two tests may use
    /// the same `name`.
    ///
    /// The error is what cargo printed, with the diagnostics of the specs or of rustc.
    pub fn build(name: &str, specs: &[(String, String)], main: &str) -> Result<Self, String> {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch");
        let (folder, target) = (root.join(name), root.join("target"));
        let specs: Vec<_> =
            specs.iter().map(|(path, text)| (folder.join("spec").join(path), text)).collect();
        remove_others(&folder.join("spec"), &|path| specs.iter().any(|(kept, _)| kept == path));
        specs.iter().for_each(|(path, text)| write(path, text));
        write(&folder.join("Cargo.toml"), &manifest(name));
        write(
            &folder.join("Cargo.lock"),
            &fs::read_to_string(Path::new(CHECKOUT).join("Cargo.lock")).unwrap(),
        );
        write(&folder.join("build.rs"), BUILD_SCRIPT);
        write(&folder.join("src/main.rs"), main);

        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--offline", "--target-dir"])
            .arg(&target)
            .current_dir(&folder);
        let built = cargo.output().unwrap();
        if !built.status.success() {
            return Err(format!(
                "in {}:\n{}",
                folder.display(),
                String::from_utf8_lossy(&built.stderr)
            ));
        }
        Ok(Self { folder, program: target.join("debug").join(format!("scratch-{name}")) })
    }

    /// What the program prints, given this standard input. It must succeed.
    pub fn run(&self, input: &str) -> String {
        // A file, because a pipe that is written before its answers are read fills up.
        let path = self.folder.join("input");
        write(&path, input);
        let ran = Command::new(&self.program).stdin(File::open(path).unwrap()).output().unwrap();
        assert!(ran.status.success(), "{}: {}", ran.status, String::from_utf8_lossy(&ran.stderr));
        String::from_utf8(ran.stdout).unwrap()
    }
}

fn manifest(name: &str) -> String {
    let compiler = Path::new(CHECKOUT).join("compiler");
    format!(
        r#"[package]
name = "scratch-{name}"
version = "0.0.0"
edition = "2024"

[workspace]

[dependencies]
rulemint = {{ path = {CHECKOUT:?}, default-features = false }}

[build-dependencies]
rulemint-build = {{ path = {compiler:?} }}

[profile.dev]
debug = false
"#
    )
}

/// Leaves an unchanged file alone, so that cargo does not build it again.
fn write(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn remove_others(folder: &Path, is_kept: &dyn Fn(&Path) -> bool) {
    fs::create_dir_all(folder).unwrap();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            remove_others(&path, is_kept);
        } else if !is_kept(&path) {
            fs::remove_file(path).unwrap();
        }
    }
}
