//! The tools that answer at one moment, and what the server says about them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use serde_json::Value;

use super::mcp::VERIFY;
use super::openapi;
use crate::load::{Catalog, Current, Edition, Rank};
use crate::{LoadError, Spec, Tool, description};

/// Where a server's tools come from.
pub struct Origins {
    /// Those that are built in.
    pub compiled: Vec<&'static dyn Tool>,
    /// Specs, and folders of them.
    pub rules: Vec<PathBuf>,
    /// A project's spec/, which need not be there yet. Its tools run, but verify nothing.
    pub project: Option<PathBuf>,
}

pub struct Served {
    /// The current version of each tool, the highest rank first.
    answering: Vec<Answering>,
    broken: Vec<Broken>,
    /// The tools that an agent can call, in the same order.
    pub callable: Vec<&'static dyn Tool>,
    /// The names for agents that are refused, since two tools have an equal claim to each.
    pub contested: BTreeSet<&'static str>,
    /// What may vouch for a receipt.
    pub trusted: Catalog,
    all: Catalog,
    /// What is wrong, for the log.
    problems: BTreeSet<String>,
    list: OnceLock<Bytes>,
    openapi: OnceLock<Bytes>,
    descriptions: OnceLock<HashMap<&'static str, Bytes>>,
}

#[derive(Clone)]
struct Answering {
    edition: Arc<Edition>,
    tool: &'static dyn Tool,
    /// Whether it answers only because its spec now has a mistake.
    stands_in: bool,
}

struct Broken {
    edition: Arc<Edition>,
    error: LoadError,
}

impl Served {
    /// Reads the specs as they stand. Where one is broken, what answered `before` still does.
    pub fn load(origins: &Origins, before: Option<&Self>) -> Self {
        let mut trusted = Catalog::new(&origins.compiled);
        if let Some(before) = before {
            trusted.reuse(&before.all);
        }

        let mut problems = BTreeSet::new();
        for path in &origins.rules {
            if let Err(error) = trusted.add_rules(path) {
                problems.insert(error.to_string());
            }
        }
        let mut all = trusted.clone();
        if let Some(project) = &origins.project {
            all.add_project(project);
        }

        let mut answering = Vec::new();
        let mut broken = Vec::new();
        for Current { edition, tool } in all.all_current() {
            match tool {
                Ok(tool) => answering.push(Answering { edition, tool, stands_in: false }),
                Err(error) => broken.push(Broken { edition, error }),
            }
        }
        problems.extend(broken.iter().map(|broken| broken.error.to_string()));
        problems.extend(all.notes_on_missing_ids());

        let mut served = Self {
            answering,
            broken,
            callable: Vec::new(),
            contested: BTreeSet::new(),
            trusted,
            all,
            problems,
            list: OnceLock::new(),
            openapi: OnceLock::new(),
            descriptions: OnceLock::new(),
        };
        for last_good in before.iter().flat_map(|before| &before.answering) {
            served.keep_if_broken(last_good);
        }
        served.assign_mcp_names();
        served
    }

    /// Each name for agents means one thing: the verification, or else the tool from the first
    /// source that has it. If that source has two, it means neither.
    fn assign_mcp_names(&mut self) {
        let mut claims = BTreeMap::<_, Vec<_>>::new();
        for answering in &self.answering {
            claims.entry(answering.tool.spec().mcp_name).or_default().push(answering);
        }

        for Answering { edition, tool, .. } in &self.answering {
            let name = tool.spec().mcp_name;
            let rivals = claims.get(name).into_iter().flatten().map(|other| &other.edition);
            let strongest =
                rivals.filter(|other| !Arc::ptr_eq(other, edition)).max_by_key(|other| other.rank);

            let rival = match strongest {
                _ if name == VERIFY => "the verification of receipts".to_owned(),
                Some(rival) if rival.rank >= edition.rank => rival.origin(),
                _ => {
                    self.callable.push(*tool);
                    continue;
                }
            };
            if name != VERIFY && strongest.is_some_and(|rival| rival.rank == edition.rank) {
                self.contested.insert(name);
            }
            self.problems.insert(format!(
                "agents cannot call {}, since {rival} is also {name} to them: give each its own \
                 `mcp_name`",
                edition.origin()
            ));
        }
    }

    fn keep_if_broken(&mut self, last_good: &Answering) {
        let spec = last_good.tool.spec();
        let Some(error) = self.what_broke(&last_good.edition, spec) else { return };

        self.problems.remove(&error.to_string());
        self.problems.insert(format!(
            "{error}\nUntil that is mended, the last good {} answers ({}, {}).",
            spec.name, spec.version, spec.digest
        ));

        self.answering.retain(|other| other.tool.spec().id != spec.id);
        self.answering.insert(0, Answering { stands_in: true, ..last_good.clone() });
        if last_good.edition.rank == Rank::Rules {
            self.trusted.add(Arc::clone(&last_good.edition));
        }
    }

    fn what_broke(&self, last_good: &Edition, spec: &Spec) -> Option<LoadError> {
        let is_same_file =
            |edition: &Edition| edition.path().is_some() && edition.path() == last_good.path();
        let successor = self.broken.iter().find(|Broken { edition, .. }| {
            is_same_file(edition) || edition.is_called(spec.id) || edition.is_called(spec.name)
        });
        if let Some(successor) = successor {
            return Some(successor.error.clone());
        }

        // So little may be left of it that it no longer passes for a spec.
        let remains =
            self.all.editions().iter().find(|it| is_same_file(it) && it.id().is_none())?;
        remains.tool().err()
    }

    /// What the log should say, now that this has taken the place of `before`.
    pub fn news(&self, before: Option<&Self>) -> Vec<String> {
        let is_new = |problem: &&String| before.is_none_or(|it| !it.problems.contains(*problem));
        let mut news: Vec<_> = self
            .problems
            .iter()
            .filter(is_new)
            .map(|problem| format!("error: {problem}"))
            .collect();

        for Answering { edition, tool, .. } in self.answering.iter().filter(|it| !it.stands_in) {
            let spec = tool.spec();
            let is_news = match before {
                Some(before) => !before
                    .answering
                    .iter()
                    .any(|earlier| !earlier.stands_in && earlier.tool.spec().digest == spec.digest),
                None => self.all.replaced_by(spec).is_some(),
            };
            if is_news {
                let Spec { name, version, digest, .. } = spec;
                news.push(format!(
                    "{name} {version} now answers from {} ({digest})",
                    edition.origin()
                ));
            }
        }

        for earlier in before.iter().flat_map(|before| before.tools()) {
            if self.find(earlier.spec().name).is_none() {
                news.push(format!("{} is no longer served", earlier.spec().name));
            }
        }
        news
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static dyn Tool> {
        self.answering.iter().map(|answering| answering.tool)
    }

    pub fn find(&self, name: &str) -> Option<&'static dyn Tool> {
        self.tools().find(|tool| tool.spec().id == name || tool.spec().name == name)
    }

    /// Whether a spec of this name is here, but has never been good.
    pub fn is_broken(&self, name: &str) -> bool {
        self.broken.iter().any(|broken| broken.edition.is_called(name))
    }

    fn specs(&self) -> Vec<&'static Spec> {
        description::current(&self.tools().collect::<Vec<_>>())
    }

    pub fn list(&self) -> Bytes {
        let list = || Value::from_iter(self.specs().into_iter().map(description::identity));
        self.list.get_or_init(|| list().to_string().into()).clone()
    }

    pub fn openapi(&self, has_token: bool) -> Bytes {
        let document = || openapi::document(&self.specs(), has_token).to_string().into();
        self.openapi.get_or_init(document).clone()
    }

    pub fn description(&self, name: &str) -> Option<Bytes> {
        let descriptions = self.descriptions.get_or_init(|| {
            let each =
                |spec: &'static Spec| (spec.id, description::description(spec).to_string().into());
            self.specs().into_iter().map(each).collect()
        });
        descriptions.get(self.find(name)?.spec().id).cloned()
    }
}
