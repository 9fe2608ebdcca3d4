//! The parsed specs of a project, each with the libraries that it uses and its place among its
//! tool's versions.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Edition, EditionFile};
use crate::source::{Name, Sources, digest};
use crate::syntax::ast::{Identity, Shared, Spec};
use crate::syntax::{parse_library, parse_spec};

/// All that one tool is compiled from.
pub struct Unit {
    pub spec: Spec,
    pub libraries: Vec<Rc<Shared>>,
    pub edition: Edition,
}

pub fn parse_units(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Unit> {
    let library_files = sources.libraries.iter().zip(sources.specs.len()..);
    let libraries: Vec<_> = library_files
        .map(|((_, source), file)| parse_library(file, source, diagnostics).map(Rc::new))
        .collect();
    let units = sources.specs.iter().enumerate().filter_map(|(file, source)| {
        let (spec, mut used) = (parse_spec(file, source, diagnostics)?, BTreeSet::new());
        find_libraries(&spec.shared, sources, &libraries, &mut used, diagnostics)?;
        let library_sources = used.iter().filter_map(|index| sources.libraries.get(*index));
        let files = [(source.file_name().to_owned(), source)].into_iter();
        let files: Vec<_> = files
            .chain(
                library_sources.map(|(_, source)| (format!("lib/{}", source.file_name()), source)),
            )
            .collect();
        let edition = Edition {
            digest: digest(files.iter().map(|(_, source)| *source)),
            files: files
                .into_iter()
                .map(|(path, source)| EditionFile {
                    path,
                    digest: source.digest(),
                    text: source.text.clone(),
                })
                .collect(),
            is_current: true,
        };
        Some(Unit {
            spec,
            libraries: used.iter().filter_map(|index| libraries.get(*index)?.clone()).collect(),
            edition,
        })
    });
    let mut units: Vec<_> = units.collect();
    check_names_differ(&units, diagnostics);
    let mut latest = HashMap::<String, _>::new();
    for Identity { id, version, .. } in units.iter().map(|unit| &unit.spec.identity) {
        let highest = latest.entry(id.text.clone()).or_insert_with(|| precedence(version));
        *highest = precedence(version).max(highest.clone());
    }
    for Unit { spec, edition, .. } in &mut units {
        edition.is_current =
            latest.get(&spec.identity.id.text) == Some(&precedence(&spec.identity.version));
    }
    units
}

/// A key that sorts versions from the earliest to the latest.
#[must_use]
pub fn precedence(version: &str) -> Vec<num_bigint::BigUint> {
    version.split('.').filter_map(|part| part.parse().ok()).collect()
}

/// Adds the libraries that `user` uses, directly or not. `None` if one is missing or broken.
fn find_libraries(
    user: &Shared,
    sources: &Sources,
    parsed: &[Option<Rc<Shared>>],
    used: &mut BTreeSet<usize>,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let names = || sources.libraries.iter().map(|(name, _)| name.as_str());
    for name in &user.uses {
        let index =
            diagnostics.keep(names().position(|known| known == name.text).ok_or_else(|| {
                Diagnostic::new(
                    "unknown-name",
                    name.span,
                    format!("there is no library lib/{name}.yaml"),
                )
                .suggest(&name.text, names())
            }))?;
        if used.insert(index) {
            find_libraries(parsed.get(index)?.as_ref()?, sources, parsed, used, diagnostics)?;
        }
    }
    Some(())
}

/// A command names a tool by its id or its short name, so neither may mean two tools. One id may
/// have several versions.
fn check_names_differ(units: &[Unit], diagnostics: &mut Diagnostics) {
    let (mut versions, mut owners) = (HashMap::new(), HashMap::<&str, (&Name, &Name)>::new());
    let mut agents_names = HashMap::new();
    for Identity { id, name, version, mcp_name, .. } in units.iter().map(|unit| &unit.spec.identity)
    {
        let same_version =
            versions.insert((&id.text, precedence(version)), id).map(|first| (id, first));
        let clash = same_version.or([id, name].into_iter().find_map(|name| {
            let (owner, first) = *owners.entry(&name.text).or_insert((id, name));
            (owner.text != id.text).then_some((name, first))
        }));
        if let Some((name, first)) = clash {
            let mistake = Diagnostic::new(
                "repeated-tool",
                name.span,
                format!("two specs are called `{name}`"),
            );
            let help = "give each its own `id` and `name`, or if one is an earlier version of the other, its own `version`";
            diagnostics.add(*mistake.help(help).note(first.span, "this is the other"));
        } else if let Some(first) =
            agents_names.insert(mcp_name, id).filter(|first| first.text != id.text)
        {
            let mistake = Diagnostic::new(
                "repeated-tool",
                id.span,
                format!("agents would see two tools as `{mcp_name}`"),
            );
            diagnostics.add(
                *mistake.help("give one its own `mcp_name`").note(first.span, "this is the other"),
            );
        }
    }
}
