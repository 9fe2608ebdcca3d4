//! The parsed specs of a project, each with the libraries that it uses and its place among its
//! tool's versions.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Edition, EditionFile};
use crate::source::{Allowance, Name, Source, Sources, digest};
use crate::syntax::ast::{Identity, Shared, Spec};
use crate::syntax::{parse_library, parse_spec, require_few_tokens};

/// All that one tool is compiled from.
pub struct Unit {
    pub spec: Spec,
    pub libraries: Vec<Rc<Shared>>,
    pub edition: Edition,
    /// The words and signs in all its files.
    pub tokens: usize,
    pub allowance: Allowance,
}

pub fn parse_units(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Unit> {
    let libraries = parse_libraries(sources, diagnostics);
    let specs = sources.specs.iter().enumerate();
    let units =
        specs.filter_map(|(file, spec)| parse_unit(file, spec, sources, &libraries, diagnostics));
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

/// `None` for each that has a mistake.
fn parse_libraries(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Option<Rc<Shared>>> {
    let mut tokens = 0;
    let files = sources.libraries.iter().zip(sources.specs.len()..);
    let parsed = files.map(|((_, source), file)| {
        tokens += source.tokens();
        diagnostics.keep(require_few_tokens(file, source, tokens))?;
        parse_library(file, source, diagnostics).map(Rc::new)
    });
    parsed.collect()
}

fn parse_unit(
    file: usize,
    source: &Source,
    sources: &Sources,
    libraries: &[Option<Rc<Shared>>],
    diagnostics: &mut Diagnostics,
) -> Option<Unit> {
    let spec = parse_spec(file, source, diagnostics)?;
    let mut used = BTreeSet::new();
    find_libraries(&spec.shared, sources, libraries, &mut used, diagnostics)?;

    let mut files = vec![(source.file_name().to_owned(), source)];
    for (_, library) in used.iter().filter_map(|index| sources.libraries.get(*index)) {
        files.push((format!("lib/{}", library.file_name()), library));
    }
    let tokens = files.iter().map(|(_, source)| source.tokens()).sum();
    diagnostics.keep(require_few_tokens(file, source, tokens))?;

    let digest = digest(files.iter().map(|(_, source)| *source));
    let files = files.into_iter().map(|(path, source)| EditionFile {
        path,
        digest: source.digest(),
        text: source.text.clone(),
    });
    Some(Unit {
        spec,
        libraries: used.iter().filter_map(|index| libraries.get(*index)?.clone()).collect(),
        edition: Edition { digest, files: files.collect(), is_current: true },
        tokens,
        allowance: source.allowance,
    })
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
