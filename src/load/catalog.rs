//! The compiled tools and the specs that a command may use, and which of them a name means.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rulemint_build::{precedence, yaml_files};

use super::{Edition, LoadError, Rank};
use crate::{Spec, Tool};

/// Tools to choose from. Adding a folder only lists it.
#[derive(Clone)]
pub struct Catalog {
    editions: Vec<Arc<Edition>>,
    twins: Arc<[&'static dyn Tool]>,
}

/// The edition that answers to a tool's name.
pub struct Current {
    /// The edition.
    pub edition: Arc<Edition>,
    /// Its tool, or why it cannot answer.
    pub tool: Result<&'static dyn Tool, LoadError>,
}

impl Catalog {
    /// One with just these tools.
    #[must_use]
    pub fn new(compiled: &[&'static dyn Tool]) -> Self {
        let edition =
            |tool: &&'static dyn Tool| Arc::new(Edition::ready(Rank::Compiled, *tool, None));
        Self { editions: compiled.iter().map(edition).collect(), twins: compiled.into() }
    }

    /// Lets the specs that are added from now on reuse the tools that `earlier` has loaded.
    pub fn reuse(&mut self, earlier: &Self) {
        let loaded = earlier.editions.iter().filter_map(|edition| edition.loaded()?.as_ref().ok());
        self.twins = self.twins.iter().chain(loaded).copied().collect();
    }

    /// Adds a spec, which is checked at once, or a folder of them.
    ///
    /// # Errors
    /// If it is a spec that cannot be loaded, or a folder with none. The spec is added all the
    /// same, so that no other tool answers to its name.
    pub fn add_rules(&mut self, path: &Path) -> Result<(), LoadError> {
        if !path.is_dir() {
            return self.add_file(Rank::Rules, path).tool().map(drop);
        }

        let paths = yaml_files(path)?;
        if paths.is_empty() {
            let cause = format!("{} holds no spec, which is a .yaml file", path.display());
            return Err(io::Error::other(cause).into());
        }
        for path in paths {
            self.add_file(Rank::Rules, &path);
        }
        Ok(())
    }

    /// Adds a project's spec/, if it is there and can be listed. It may be another program's.
    pub fn add_project(&mut self, folder: &Path) {
        for path in yaml_files(folder).into_iter().flatten() {
            self.add_file(Rank::Project, &path);
        }
    }

    /// Adds one spec, unread.
    pub fn add_file(&mut self, rank: Rank, path: &Path) -> Arc<Edition> {
        let edition = Arc::new(Edition::on_disk(rank, path, Arc::clone(&self.twins)));
        self.add(Arc::clone(&edition));
        edition
    }

    /// Adds a tool that was loaded from this path.
    pub fn add_loaded(&mut self, tool: &'static dyn Tool, path: PathBuf) {
        self.add(Arc::new(Edition::ready(Rank::Rules, tool, Some(path))));
    }

    /// Adds an edition from another catalog.
    pub fn add(&mut self, edition: Arc<Edition>) {
        self.editions.push(edition);
    }

    /// All that it has, of any version and checked or not.
    #[must_use]
    pub fn editions(&self) -> &[Arc<Edition>] {
        &self.editions
    }

    /// The highest version of the tool with this id or short name.
    #[must_use]
    pub fn current(&self, name: &str) -> Option<Current> {
        let called: Vec<_> = self.editions.iter().filter(|it| it.is_called(name)).collect();
        let owner = called.iter().max_by_key(|edition| edition.rank)?;

        let current = Self::highest_of(&self.family_of(owner, name))?;
        let rival = called.iter().find(|other| {
            other.rank == owner.rank && other.id().zip(owner.id()).is_some_and(|(a, b)| a != b)
        });
        Some(match rival {
            Some(rival) => Current { tool: Err(clash(rival, owner, name)), ..current },
            None => current,
        })
    }

    /// That of each tool, the highest rank first. A tool is left out if one of a higher rank has
    /// taken its name.
    #[must_use]
    pub fn all_current(&self) -> Vec<Current> {
        let mut specs: Vec<_> = self.editions.iter().filter(|edition| edition.is_spec()).collect();
        specs.sort_by_key(|edition| std::cmp::Reverse(edition.rank));

        let mut ids = BTreeSet::new();
        let mut all = Vec::<Current>::new();
        for edition in specs {
            let current = match edition.id() {
                Some(id) if !ids.insert(id) => None,
                Some(id) => self.current_by_both_names(id),
                None => Some(Current { edition: Arc::clone(edition), tool: edition.tool() }),
            };
            if let Some(current) = current
                && !all.iter().any(|other| Arc::ptr_eq(&other.edition, &current.edition))
            {
                all.push(current);
            }
        }
        all
    }

    /// The tool with this id, or the one that has taken its short name.
    fn current_by_both_names(&self, id: &str) -> Option<Current> {
        let by_id = self.current(id)?;
        let Some(by_name) = by_id.edition.name().and_then(|name| self.current(name)) else {
            return Some(by_id);
        };

        Some(match by_name.tool {
            Err(clash @ LoadError::Clash(_)) => Current { tool: Err(clash), ..by_id },
            _ => by_name,
        })
    }

    /// The edition that issued a receipt: the one with its digest, or else one of its version.
    #[must_use]
    pub fn issuer(&self, id: &str, version: &str, digest: Option<&str>) -> Option<Arc<Edition>> {
        let called = self.editions.iter().filter(|edition| edition.is_called(id));
        let owner = called.max_by_key(|edition| (edition.id() == Some(id), edition.rank))?;

        // One whose version cannot be read may be the one.
        let mut family = self.family_of(owner, id);
        family.retain(|edition| edition.version().is_none_or(|own| own == version));
        let best = family.into_iter().max_by_key(|edition| {
            let is_exact = digest.is_some() && edition.digest().as_deref() == digest;
            (is_exact, edition.rank, edition.version().is_some())
        });
        best.cloned()
    }

    /// Whether a compiled tool has this digest.
    #[must_use]
    pub fn has_compiled(&self, digest: &str) -> bool {
        self.compiled().any(|edition| edition.digest().as_deref() == Some(digest))
    }

    /// The short name of the compiled tool whose name or id this loaded one takes.
    #[must_use]
    pub fn replaced_by(&self, spec: &Spec) -> Option<&str> {
        let is_namesake =
            |edition: &&Edition| edition.is_called(spec.id) || edition.is_called(spec.name);
        self.compiled().find(is_namesake).filter(|_| !self.has_compiled(spec.digest))?.name()
    }

    fn compiled(&self) -> impl Iterator<Item = &Edition> {
        self.editions.iter().map(Arc::as_ref).filter(|edition| edition.rank == Rank::Compiled)
    }

    /// Why each spec that was asked for could not be loaded.
    pub fn failures(&self) -> impl Iterator<Item = &LoadError> {
        self.editions.iter().filter_map(|edition| edition.loaded()?.as_ref().err())
    }

    /// A sentence for each file that may be meant as a tool's newest version, but has no id.
    #[must_use]
    pub fn notes_on_missing_ids(&self) -> BTreeSet<String> {
        let note = |edition: &Arc<Edition>| {
            format!("{} has no readable `id`, so no tool runs from it", edition.origin())
        };
        self.editions.iter().filter(|edition| edition.lacks_an_id()).map(note).collect()
    }

    /// The specs and the libraries beside them, which no output may replace.
    #[must_use]
    pub fn files(&self) -> Vec<PathBuf> {
        let specs = self.editions.iter().filter_map(|edition| edition.path());
        let folders: BTreeSet<_> = specs.clone().filter_map(Path::parent).collect();

        let libraries = folders.iter().filter_map(|folder| yaml_files(&folder.join("lib")).ok());
        specs.map(Path::to_owned).chain(libraries.flatten()).collect()
    }

    /// The editions with `owner`'s id, and the specs with no readable id that may be among them.
    fn family_of(&self, owner: &Edition, asked: &str) -> Vec<&Arc<Edition>> {
        let names: BTreeSet<_> =
            [Some(asked), owner.id(), owner.name()].into_iter().flatten().collect();

        let called = self.editions.iter().filter(|it| names.iter().any(|name| it.is_called(name)));
        called.filter(|edition| edition.id().is_none() || edition.id() == owner.id()).collect()
    }

    fn highest_of(family: &[&Arc<Edition>]) -> Option<Current> {
        // A version that cannot be read may be the highest.
        let standing = |edition: &Edition| {
            let version = edition.version();
            (edition.rank == Rank::Named, version.is_none(), version.map(precedence), edition.rank)
        };
        let highest = family.iter().max_by_key(|edition| standing(edition))?;

        let rival = family.iter().find(|other| {
            !Arc::ptr_eq(other, highest)
                && other.version().is_some()
                && standing(other) == standing(highest)
                && other.digest() != highest.digest()
        });
        let tool = match (rival, highest.id().zip(highest.version())) {
            (Some(rival), Some((id, version))) => {
                Err(clash(rival, highest, &format!("{id} {version}")))
            }
            _ => highest.tool(),
        };
        Some(Current { edition: Arc::clone(highest), tool })
    }
}

fn clash(first: &Edition, second: &Edition, name: &str) -> LoadError {
    LoadError::Clash(format!(
        "{} and {} are both {name}: give each its own `id` and `name`, or its own `version`",
        first.origin(),
        second.origin()
    ))
}
