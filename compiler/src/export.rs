//! What the `rulemint` crate's own build passes on: its libraries, to the crates that depend on it
//! and to `check`, and where its source is, to `new --project`.

use std::path::Path;
use std::{fs, io};

use crate::build_script::out_dir;
use crate::project::read_libraries;

/// For the build script of `rulemint` alone.
///
/// # Errors
/// If a library cannot be read, or the list of them written.
pub fn export(libraries: &str) -> io::Result<()> {
    let root = std::env::current_dir()?;
    println!("cargo::rerun-if-changed={libraries}");
    println!("cargo::metadata=libraries={}", root.join(libraries).display());
    let embedded: Vec<_> = read_libraries(Path::new(libraries))?
        .into_iter()
        .map(|(name, source)| (name, source.text))
        .collect();
    fs::write(out_dir()?.join("shipped_libraries.rs"), format!("&{embedded:?}"))?;

    println!("cargo::rustc-env=RULEMINT_COMPILER={}", env!("CARGO_MANIFEST_DIR"));
    match git_origin(&root) {
        Some((url, revision)) => {
            println!(
                "cargo::rustc-env=RULEMINT_ORIGIN={url}\ncargo::rustc-env=RULEMINT_REVISION={revision}"
            )
        }
        None => println!("cargo::rustc-env=RULEMINT_ORIGIN={}", root.display()),
    }
    Ok(())
}

/// Cargo checks a git dependency out at git/checkouts/NAME/REVISION, from a repository at
/// git/db/NAME whose FETCH_HEAD ends with the URL.
fn git_origin(checkout: &Path) -> Option<(String, String)> {
    let (revision, repository) = (checkout.file_name()?.to_str()?, checkout.parent()?);
    let checkouts = repository.parent().filter(|folder| folder.ends_with("git/checkouts"))?;
    let fetched = fs::read_to_string(
        checkouts.with_file_name("db").join(repository.file_name()?).join("FETCH_HEAD"),
    )
    .ok()?;
    let (scheme, rest) =
        fetched.lines().next()?.split_whitespace().next_back()?.split_once("://")?;
    // A token in the URL must not end up in the binary, or in a user's Cargo.toml.
    let has_secret = |(user, _): &(&str, &str)| scheme != "ssh" && !user.contains('/');
    Some((
        format!(
            "{scheme}://{}",
            rest.split_once('@').filter(has_secret).map_or(rest, |(_, host)| host)
        ),
        revision.to_owned(),
    ))
}
