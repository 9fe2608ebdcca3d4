//! The stages in order, over all the specs of a project.

use std::collections::{BTreeSet, HashMap};

use sha2::{Digest, Sha256};

use crate::check::check_tool;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::Tool;
use crate::source::{Name, Source, Sources};
use crate::syntax::ast::Shared;
use crate::syntax::{parse_library, parse_spec};

/// Room for the deepest formula that the parser allows, in a build with no optimisation.
const STACK_BYTES: usize = 512 << 20;

/// Every mistake in the specs, in source order.
#[must_use]
pub fn check(sources: &Sources) -> Vec<Diagnostic> {
    on_a_deep_stack(|| checked_tools(sources).err().unwrap_or_default())
}

/// One file of generated Rust.
#[cfg(feature = "emit")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedFile {
    /// Its name. `tools.rs` includes the others.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// The Rust for the specs.
///
/// # Errors
/// As [`check`].
#[cfg(feature = "emit")]
pub fn generate(sources: &Sources) -> Result<Vec<GeneratedFile>, Vec<Diagnostic>> {
    on_a_deep_stack(|| checked_tools(sources).map(|tools| crate::emit::render(&tools)))
}

fn checked_tools(sources: &Sources) -> Result<Vec<Tool>, Vec<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let library_files = sources.libraries.iter().zip(sources.specs.len()..);
    let libraries: Vec<_> =
        library_files.map(|((_, source), file)| parse_library(file, &source.text, &mut diagnostics)).collect();
    let mut tools = Vec::new();
    for (file, source) in sources.specs.iter().enumerate() {
        let Some(spec) = parse_spec(file, &source.text, &mut diagnostics) else { continue };
        let mut used = BTreeSet::new();
        if find_libraries(&spec.shared, sources, &libraries, &mut used, &mut diagnostics).is_some() {
            let shared: Vec<_> = used.iter().filter_map(|index| libraries.get(*index)?.as_ref()).collect();
            let files = used.iter().filter_map(|index| sources.libraries.get(*index)).map(|(_, source)| source);
            tools.push(check_tool(&spec, &shared, digest([source].into_iter().chain(files)), &mut diagnostics));
        }
    }
    check_names_differ(&tools, &mut diagnostics);
    if diagnostics.is_empty() { Ok(tools) } else { Err(diagnostics.in_source_order()) }
}

/// Adds the libraries that `user` uses, directly or not. `None` if one is missing or broken.
fn find_libraries(
    user: &Shared,
    sources: &Sources,
    parsed: &[Option<Shared>],
    used: &mut BTreeSet<usize>,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let names = || sources.libraries.iter().map(|(name, _)| name.as_str());
    for name in &user.uses {
        let index = diagnostics.keep(names().position(|known| known == name.text).ok_or_else(|| {
            Diagnostic::new("unknown-name", name.span, format!("there is no library lib/{name}.yaml"))
                .suggest(&name.text, names())
        }))?;
        if used.insert(index) {
            find_libraries(parsed.get(index)?.as_ref()?, sources, parsed, used, diagnostics)?;
        }
    }
    Some(())
}

fn digest<'a>(files: impl Iterator<Item = &'a Source>) -> String {
    format!(
        "sha256:{}",
        const_hex::encode(files.fold(Sha256::new(), |digest, file| digest.chain_update(&file.text)).finalize())
    )
}

/// A command names a tool by its id or its short name, so neither may mean two tools.
fn check_names_differ(tools: &[Tool], diagnostics: &mut Diagnostics) {
    let mut owners = HashMap::<&str, (usize, &Name)>::new();
    for (index, tool) in tools.iter().enumerate() {
        let clash = [&tool.identity.id, &tool.identity.name].into_iter().find_map(|name| {
            let (owner, first) = *owners.entry(&name.text).or_insert((index, name));
            (owner != index).then_some((name, first))
        });
        if let Some((name, first)) = clash {
            let mistake = Diagnostic::new("repeated-tool", name.span, format!("two specs are called `{name}`"));
            diagnostics.add(*mistake.help("give each its own `id` and `name`").note(first.span, "this is the other"));
        }
    }
}

fn on_a_deep_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
        Ok(thread) => thread.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault)),
        // Where memory is capped, this thread's stack still serves any usual spec.
        Err(_) => work(),
    })
}
