//! What a build script does: generate into `OUT_DIR`, which is what compiles, and keep generated/
//! current for review.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::driver::{Cache, generate};
use crate::project::{at, read_directory, read_libraries};
use crate::schema::schemas;
use crate::source::GeneratedFile;

/// Where this names the package being built, its generated/ is kept current.
const PROJECT_VARIABLE: &str = "RULEMINT_PROJECT";
/// Cargo sets this, from `rulemint`'s own build, for the build scripts of the crates that depend on
/// it.
const SHIPPED_VARIABLE: &str = "DEP_RULEMINT_LIBRARIES";

/// Compiles the specs in `directory`, from a build script. Include the result with
/// `rulemint::include_tools!()`.
///
/// On a mistake it prints the diagnostics and fails the build.
pub fn compile(directory: impl AsRef<Path>) {
    let directory = directory.as_ref();
    println!("cargo::rerun-if-changed={}", directory.display());
    println!("cargo::rerun-if-env-changed={PROJECT_VARIABLE}");
    if let Err(message) = try_compile(directory) {
        eprintln!("{message}");
        std::process::exit(1);
    }
}

fn try_compile(directory: &Path) -> io::Result<()> {
    let shipped = env::var_os(SHIPPED_VARIABLE).map(|folder| read_libraries(Path::new(&folder)));
    let sources = read_directory(directory, shipped.transpose()?.unwrap_or_default())?;
    let out = out_dir()?;
    let (files, diagnostics) = generate(&sources, &FolderCache::open(&out.join("rulemint-cache"))?);
    let rendered: Vec<_> =
        diagnostics.iter().map(|diagnostic| diagnostic.render(&sources, false)).collect();
    let files =
        [files.ok_or_else(|| io::Error::other(rendered.join("\n\n")))?, schemas().into()].concat();
    rendered
        .iter()
        .flat_map(|warning| warning.lines())
        .for_each(|line| println!("cargo::warning={line}"));
    mirror(&files, &out.join("rulemint"))?;
    let folder = |variable: &str| fs::canonicalize(env::var_os(variable)?).ok();
    match folder(PROJECT_VARIABLE) {
        Some(project) if Some(&project) == folder("CARGO_MANIFEST_DIR").as_ref() => {
            mirror(&files, &project.join("generated"))
        }
        _ => Ok(()),
    }
}

pub fn out_dir() -> io::Result<PathBuf> {
    env::var_os("OUT_DIR")
        .map(PathBuf::from)
        .ok_or_else(|| io::Error::other("this is for build scripts: OUT_DIR is not set"))
}

/// With this, an edit costs the compiler one spec's time however many there are.
struct FolderCache(PathBuf);

impl FolderCache {
    /// What another build of the compiler left is dropped.
    fn open(folder: &Path) -> io::Result<Self> {
        let (stamp, compiler) = (
            folder.join("compiler"),
            format!("{:?}", fs::metadata(env::current_exe()?)?.modified()?),
        );
        if fs::read_to_string(&stamp).ok() != Some(compiler.clone()) {
            fs::create_dir_all(folder)
                .and_then(|()| fs::remove_dir_all(folder))
                .and_then(|()| fs::create_dir(folder))
                .map_err(at(folder))?;
            fs::write(&stamp, compiler).map_err(at(&stamp))?;
        }
        Ok(Self(folder.to_owned()))
    }

    fn path(&self, key: &str) -> PathBuf {
        self.0.join(key.replace(':', "-"))
    }
}

impl Cache for FolderCache {
    fn get(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.path(key)).ok()
    }

    fn put(&self, key: &str, text: &str) {
        // Renamed into place, so that a build that is stopped leaves no half entry. A miss only
        // costs time.
        let _ = fs::write(self.path("partial"), text)
            .and_then(|()| fs::rename(self.path("partial"), self.path(key)));
    }
}

/// Makes `folder` hold these files, touching only those that differ and removing only what was
/// generated.
fn mirror(files: &[GeneratedFile], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let path = entry?.path();
        let is_stale = files.iter().all(|file| !path.ends_with(&file.name));
        if is_stale
            && fs::read(&path).is_ok_and(|text| text.starts_with(crate::emit::HEADER.as_bytes()))
        {
            fs::remove_file(&path).map_err(at(&path))?;
        }
    }
    for file in files {
        let path = folder.join(&file.name);
        if fs::read(&path).ok().as_deref() != Some(file.text.as_bytes()) {
            fs::write(&path, &file.text).map_err(at(&path))?;
        }
    }
    Ok(())
}
