//! What a build script does: generate into `OUT_DIR`, which is what compiles, and keep generated/
//! current for review.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::check::check_tool;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::driver::on_a_deep_stack;
use crate::emit::{Emitter, text_file_name};
use crate::project::{at, read_directory, read_libraries};
use crate::schema::schemas;
use crate::source::{GeneratedFile, Source, Sources};
use crate::unit::{Unit, parse_units};

/// Where this names the package being built, its generated/ is kept current.
const PROJECT_VARIABLE: &str = "RULEMINT_PROJECT";
/// Cargo sets this, from `rulemint`'s own build, for the build scripts of the crates that depend on
/// it.
const SHIPPED_VARIABLE: &str = "DEP_RULEMINT_LIBRARIES";

/// Formatting Rust takes far more stack than checking a spec does.
const STACK_BYTES: usize = 512 << 20;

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
    let cache = FolderCache::open(&out.join("rulemint-cache"))?;
    let (files, diagnostics) = on_a_deep_stack(STACK_BYTES, || generate(&sources, &cache));

    let rendered: Vec<_> =
        diagnostics.iter().map(|diagnostic| diagnostic.render(&sources, false)).collect();
    let mut files = files.ok_or_else(|| io::Error::other(rendered.join("\n\n")))?;
    for line in rendered.iter().flat_map(|warning| warning.lines()) {
        println!("cargo::warning={line}");
    }

    files.extend(schemas());
    mirror(&files, &out.join("rulemint"), is_generated)?;
    mirror(&texts_of(&sources), &out.join("rulemint-specs"), |_| true)?;
    let folder = |variable: &str| fs::canonicalize(env::var_os(variable)?).ok();
    match folder(PROJECT_VARIABLE) {
        Some(project) if Some(&project) == folder("CARGO_MANIFEST_DIR").as_ref() => {
            mirror(&files, &project.join("generated"), is_generated)
        }
        _ => Ok(()),
    }
}

/// The Rust for the specs, unless they have a mistake, and their diagnostics. `tools.rs` includes
/// the other files.
fn generate(
    sources: &Sources,
    cache: &FolderCache,
) -> (Option<Vec<GeneratedFile>>, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::default();
    let units = parse_units(sources, &mut diagnostics);
    let emitter = Emitter::new(&units);
    let texts: Vec<_> =
        units.iter().map(|unit| rust_of(unit, &emitter, cache, &mut diagnostics)).collect();

    let texts = texts.into_iter().collect::<Option<_>>().filter(|_| !diagnostics.has_mistakes());
    (texts.map(|texts| emitter.files(texts)), diagnostics.in_source_order())
}

fn rust_of(
    unit: &Unit,
    emitter: &Emitter,
    cache: &FolderCache,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let key = Source::new("", &format!("{:?}", unit.edition)).digest();
    if let Some(text) = cache.get(&key).filter(|_| !diagnostics.has_mistakes()) {
        return Some(text);
    }
    let before = diagnostics.count();
    let tool = check_tool(unit, diagnostics).filter(|_| !diagnostics.has_mistakes())?;
    let text = emitter.tool(&tool);
    // A tool with a warning is checked each time, so that the warning is shown each time.
    if diagnostics.count() == before {
        cache.put(&key, &text);
    }
    Some(text)
}

/// A compiled tool carries its spec, for the interpreter to explain it by.
fn texts_of(sources: &Sources) -> Vec<GeneratedFile> {
    let all = sources.specs.iter().chain(sources.libraries.iter().map(|(_, library)| library));
    all.map(|source| GeneratedFile {
        name: text_file_name(&source.digest()),
        text: source.text.clone(),
    })
    .collect()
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
        let stamp = folder.join("compiler");
        let compiler = format!("{:?}", fs::metadata(env::current_exe()?)?.modified()?);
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

fn is_generated(path: &Path) -> bool {
    fs::read(path).is_ok_and(|text| text.starts_with(crate::emit::HEADER.as_bytes()))
}

/// Makes `folder` hold these files, touching only those that differ and removing only what is ours.
fn mirror(files: &[GeneratedFile], folder: &Path, is_ours: fn(&Path) -> bool) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let path = entry?.path();
        let is_stale = files.iter().all(|file| !path.ends_with(&file.name));
        if is_stale && is_ours(&path) {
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
