//! `test`: the fixtures of the project that it is run in.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::files::Output;
use super::rules::{Rules, choose, is_path};
use super::status::{Failure, Status};
use super::terminal::{BAD, FAINT, GOOD, Printable, counted};
use super::{Tools, project};
use crate::fixtures::{FixtureFile, Vector, example_faults, refused_example, unreached, untested};
use crate::load::{Catalog, Edition, Rank, Watch};
use crate::{LoadError, Tool};

const WATCH_REST: Duration = Duration::from_millis(20);

#[derive(Args)]
pub struct Test {
    /// The tools to test, by name or by the path of their spec [default: all]
    #[arg(value_name = "TOOL")]
    tools: Vec<String>,
    /// Fill in payloads and hashes from what the tools give, unless that contradicts a pin
    #[arg(long)]
    update: bool,
    /// List the cases and error codes that no vector reaches, and fail if there are any
    #[arg(long)]
    coverage: bool,
    /// Run again whenever a spec or a fixture file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Default)]
struct Score {
    passed: u64,
    failed: u64,
    /// Whether one of the failures kept a test from running at all.
    could_not_run: bool,
    /// The specs whose mistakes have been shown.
    broken: Vec<String>,
}

/// A fixture file and its tool.
type Paired = (&'static dyn Tool, FixtureFile);

impl Test {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        if !self.watch {
            return self.run_once(tools);
        }

        let mut places = vec![project::specs(), project::folder("fixtures")?];
        places.extend(self.rules.paths.iter().cloned());
        places.extend(self.tools.iter().filter(|tool| is_path(tool)).map(PathBuf::from));
        let mut watch = Watch::new(places);

        loop {
            self.run_once(tools).unwrap_or_else(Failure::report);
            writeln!(
                anstream::stdout(),
                "{FAINT}Waiting for an edit. Ctrl-C stops it.{FAINT:#}\n"
            )?;
            while !watch.has_changed() {
                std::thread::sleep(WATCH_REST);
            }
        }
    }

    fn run_once(&self, compiled: Tools<'_>) -> Result<Status, Failure> {
        let mut catalog = self.rules.with_project(compiled)?;
        let mut chosen = Vec::new();
        for name in &self.tools {
            chosen.push(choose(&mut catalog, name)?.tool);
        }
        let folder = project::folder("fixtures")?;

        let mut out = anstream::stdout().lock();
        let mut score = Score::default();
        let mut files = Vec::new();
        for path in FixtureFile::paths_in(&folder)? {
            match FixtureFile::read(&path) {
                Ok(file) if !chosen.is_empty() && !is_for_any(&file, &chosen) => {}
                Ok(file) => files.extend(self.run_file(file, &catalog, &mut score, &mut out)?),
                Err(cause) => score.fail(&mut out, &cause, &[])?,
            }
        }

        let with_vectors: Vec<_> = files.iter().map(|(tool, _)| *tool).collect();
        let has_vectors = |id: &&str| with_vectors.iter().any(|tool| tool.spec().id == *id);
        let missing = chosen.iter().map(|tool| tool.spec().id).find(|id| !has_vectors(id));
        if chosen.is_empty() {
            chosen = own_tools(&catalog, &with_vectors, &mut score, &mut out)?;
        }
        if let Some(missing) = missing.or((score.passed + score.failed == 0).then_some("any tool"))
        {
            let folder = folder.display();
            return Err(Failure::could_not_run(format!("{folder} has no vectors for {missing}")));
        }
        if let Some(spec) = self.named_but_not_run(&catalog, &files) {
            return Err(Failure::could_not_run(format!(
                "no vector in {} ran against {}: a fixture file tests the version in its \
                 `tool_version`, or else the highest",
                folder.display(),
                spec.origin()
            )));
        }

        for tool in &chosen {
            if let Some(cause) = refused_example(*tool) {
                score.could_not_run |= example_faults(*tool);
                score.fail(&mut out, &cause, &[])?;
            }
        }
        for lapse in untested(&chosen, &with_vectors) {
            writeln!(out, "note {lapse}")?;
        }

        // Coverage would say that all is reached without having seen all.
        let is_whole = !score.could_not_run && score.broken.is_empty();
        let gaps = if self.coverage && is_whole { coverage(&chosen, &files, &mut out)? } else { 0 };
        writeln!(out, "{} passed, {} failed", score.passed, score.failed)?;

        if score.could_not_run {
            return Ok(Status::CouldNotRun);
        }
        Ok(Status::discrepancy_if(score.failed > 0 || gaps > 0))
    }

    /// A spec that was given by its own path, and that no vector ran against.
    fn named_but_not_run<'c>(&self, catalog: &'c Catalog, files: &[Paired]) -> Option<&'c Edition> {
        let is_named = |edition: &Edition| {
            edition.rank == Rank::Named
                || self.rules.paths.iter().any(|path| edition.path() == Some(path))
        };
        let has_run = |edition: &Edition| {
            let digest = edition.digest();
            files.iter().any(|(tool, file)| {
                digest.as_deref() == Some(tool.spec().digest) && file.vectors().next().is_some()
            })
        };

        let mut editions = catalog.editions().iter().map(Arc::as_ref);
        editions.find(|edition| is_named(edition) && !has_run(edition))
    }

    fn run_file(
        &self,
        file: FixtureFile,
        catalog: &Catalog,
        score: &mut Score,
        out: &mut impl Write,
    ) -> io::Result<Option<Paired>> {
        let loaded = match file.tool_version() {
            Some(version) => catalog.issuer(file.tool_id(), version, None).map(|it| it.tool()),
            None => catalog.current(file.tool_id()).map(|current| current.tool),
        };
        let tool = match loaded {
            Some(Ok(tool)) => tool,
            Some(Err(error)) => return score.fail_to_load(out, error).map(|()| None),
            None => return score.fail(out, &file.lacks_its_tool(), &[]).map(|()| None),
        };

        let failed_before = score.failed;
        if self.update {
            update(&file, tool, score, out)?;
        } else {
            test(&file, tool, score, out)?;
        }
        if score.failed > failed_before {
            score.could_not_run |= file.vectors().any(|vector| vector.faults(tool));
        }
        Ok(Some((tool, file)))
    }
}

fn is_for_any(file: &FixtureFile, tools: Tools<'_>) -> bool {
    tools.iter().any(|tool| [tool.spec().id, tool.spec().name].contains(&file.tool_id()))
}

/// The tools that ought to have vectors here. In a folder of specs, those that are only built in
/// are someone else's.
fn own_tools(
    catalog: &Catalog,
    with_vectors: Tools<'_>,
    score: &mut Score,
    out: &mut impl Write,
) -> io::Result<Vec<&'static dyn Tool>> {
    let all = catalog.all_current();
    let has_specs = all.iter().any(|current| current.edition.rank != Rank::Compiled);

    let mut own = Vec::new();
    for current in all {
        let is_built_in = has_specs && current.edition.rank == Rank::Compiled;
        match current.tool {
            Ok(tool)
                if is_built_in && with_vectors.iter().all(|it| it.spec().id != tool.spec().id) => {}
            Ok(tool) => own.push(tool),
            Err(error) => score.fail_to_load(out, error)?,
        }
    }
    Ok(own)
}

impl Score {
    fn fail(&mut self, out: &mut impl Write, what: &str, causes: &[String]) -> io::Result<()> {
        self.failed += 1;
        writeln!(out, "{BAD}FAIL{BAD:#} {}", Printable(what))?;
        causes.iter().try_for_each(|cause| writeln!(out, "       {}", Printable(cause)))
    }

    /// A spec fails once, however many files are for it.
    fn fail_to_load(&mut self, out: &mut impl Write, error: LoadError) -> io::Result<()> {
        let cause = error.brief();
        if self.broken.contains(&cause) {
            return Ok(());
        }

        match &error {
            LoadError::Mistakes(mistakes) => {
                writeln!(anstream::stderr(), "{}\n", mistakes.render(true))?
            }
            LoadError::Unreadable(_) => self.could_not_run = true,
            LoadError::Clash(_) => {}
        }
        self.fail(out, &cause, &[])?;
        self.broken.push(cause);
        Ok(())
    }
}

/// Returns how many cases and error codes no vector reaches.
fn coverage(tools: Tools<'_>, files: &[Paired], out: &mut impl Write) -> io::Result<usize> {
    let mut gaps = 0;
    for tool in tools {
        let own = files.iter().filter(|(tested, _)| std::ptr::eq(tested.spec(), tool.spec()));
        for gap in unreached(*tool, own.flat_map(|(_, file)| file.vectors())) {
            gaps += 1;
            writeln!(out, "{BAD}GAP{BAD:#}  {}: no vector reaches {gap}", tool.spec().name)?;
        }
    }
    if gaps == 0 {
        writeln!(out, "{GOOD}ok{GOOD:#}   every case and every error code is reached")?;
    }
    Ok(gaps)
}

fn test(
    file: &FixtureFile,
    tool: &dyn Tool,
    score: &mut Score,
    out: &mut impl Write,
) -> io::Result<()> {
    let (path, failed_before) = (file.path.display(), score.failed);
    for vector in file.vectors() {
        match vector.mismatches(tool).as_slice() {
            [] => score.passed += 1,
            mismatches => score.fail(out, &format!("{path}: {}", vector.name()), mismatches)?,
        }
    }
    if score.failed > failed_before {
        return Ok(());
    }
    writeln!(out, "{GOOD}ok{GOOD:#}   {path}: {}", counted(file.vectors().count() as u64, "vector"))
}

fn update(
    file: &FixtureFile,
    tool: &dyn Tool,
    score: &mut Score,
    out: &mut impl Write,
) -> io::Result<()> {
    let path = file.path.display();
    match file.updated(tool) {
        Ok(None) => test(file, tool, score, out),
        Ok(Some((text, changed))) => {
            let mut output = Output::create(&file.path)?;
            output.write_all(text.as_bytes())?;
            output.finish()?;
            score.passed += file.vectors().count() as u64;
            writeln!(
                out,
                "{GOOD}ok{GOOD:#}   {path}: {} updated",
                counted(changed as u64, "vector")
            )?;
            let unpinned: Vec<_> =
                file.vectors().filter(|vector| !vector.is_pinned()).map(Vector::name).collect();
            if unpinned.is_empty() {
                return Ok(());
            }
            writeln!(
                out,
                "note with no spec_pins, whatever the tool gives is taken as right: {}",
                Printable(&unpinned.join(", "))
            )
        }
        Err(contradicted) => {
            contradicted.iter().try_for_each(|(name, causes)| {
                score.fail(out, &format!("{path}: {name}"), causes)
            })?;
            writeln!(
                out,
                "     {path} is left as it was: a pin comes from the rule, so mend the spec, or the pin by hand"
            )
        }
    }
}
