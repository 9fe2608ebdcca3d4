//! docs/tutorial.md and the section on crates in docs/rust.md, followed as a reader would: each
//! file is written, each command run, and its output compared.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const RUST: &str = include_str!("../../docs/rust.md");

/// Whether `printed` is `shown`, where `...` stands for anything.
fn fits(printed: &str, shown: &str) -> bool {
    let parts: Vec<_> = shown.split("...").map(|part| regex::escape(part.trim())).collect();
    shown.is_empty()
        || regex::Regex::new(&format!("(?s)^{}$", parts.join(".*")))
            .unwrap()
            .is_match(printed.trim())
}

#[test]
fn a_rule_author_needs_no_cargo() {
    assert!(!TUTORIAL.contains("cargo"));

    // Away from the checkout, whose spec/ would be taken for the reader's project.
    let folder = tempfile::tempdir().unwrap();
    follow(TUTORIAL, folder.path().to_owned(), "/usr/bin:/bin");
}

#[test]
fn a_crate_has_its_specs_built_in() {
    let (_, section) = RUST.split_once("## Building tools into a crate").unwrap();
    let (commands, _) = section.split_once("```rust").unwrap();

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch/crate");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::remove_dir_all(&folder))
        .and_then(|()| fs::create_dir(&folder))
        .unwrap();

    let folder = follow(commands, folder, &std::env::var("PATH").unwrap());
    assert!(folder.join("generated/payout.rs").is_file());
}

/// `search_path` is where programs besides `rulemint` are found. Returns the last folder.
fn follow(page: &str, mut folder: PathBuf, search_path: &str) -> PathBuf {
    let programs = Path::new(env!("CARGO_BIN_EXE_rulemint")).parent().unwrap();
    let path = format!("{}:{search_path}", programs.display());

    let parts: Vec<_> = page.split("```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            fs::write(folder.join(prose.rsplit('`').nth(1).unwrap()), text).unwrap();
            continue;
        }
        for (command, shown) in format!("\n{text}")
            .split("\n$ ")
            .skip(1)
            .map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            if let Some(project) = command.strip_prefix("cd ") {
                folder.push(project);
                // The checkout's versions and target folder, so that the dependencies are built
                // once.
                fs::copy(
                    Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.lock"),
                    folder.join("Cargo.lock"),
                )
                .unwrap();
                let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("..");
                std::os::unix::fs::symlink(target, folder.join("target")).unwrap();
                continue;
            }
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("{command} 2>&1")])
                .current_dir(&folder)
                .env("PATH", &path)
                .env("NO_COLOR", "1");
            let ran = shell
                .env("CARGO_NET_OFFLINE", "true")
                .env_remove("CARGO_TARGET_DIR")
                .env_remove("RULEMINT_PROJECT")
                .output()
                .unwrap();
            let printed = String::from_utf8(ran.stdout).unwrap();
            assert!(
                fits(&printed, shown) && (ran.status.success() || !shown.is_empty()),
                "$ {command}\n{printed}"
            );
        }
    }
    folder
}
