//! `test`: the fixtures of the project that it is run in.

use std::io::{self, Write};

use clap::Args;

use super::files::Output;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, Printable, counted};
use super::{Tools, project, tool_named};
use crate::Tool;
use crate::fixtures::{FixtureFile, Vector, refused_example, unreached, untested};

#[derive(Args)]
pub struct Test {
    /// The tools to test [default: all]
    #[arg(value_name = "TOOL")]
    tools: Vec<String>,
    /// Fill in payloads and hashes from what the tools give, unless that contradicts a pin
    #[arg(long)]
    update: bool,
    /// List the cases and error codes that no vector reaches, and fail if there are any
    #[arg(long)]
    coverage: bool,
}

#[derive(Default)]
struct Score {
    passed: u64,
    failed: u64,
}

impl Test {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let chosen = self
            .tools
            .iter()
            .map(|name| Ok(tool_named(tools, name)?.spec().id))
            .collect::<Result<Vec<_>, Failure>>()?;
        let (folder, mut out, mut score) =
            (project::folder("fixtures")?, anstream::stdout().lock(), Score::default());
        let tested: Vec<_> = tools
            .iter()
            .copied()
            .filter(|tool| chosen.is_empty() || chosen.contains(&tool.spec().id))
            .collect();
        tested.iter().try_for_each(|tool| project::refuse_stale(tool.spec()))?;
        let mut files = Vec::new();
        for path in FixtureFile::paths_in(&folder)? {
            let file = FixtureFile::read(&path);
            if file.as_ref().is_ok_and(|file| {
                !chosen.is_empty()
                    && !file.tool(tools).is_ok_and(|tool| chosen.contains(&tool.spec().id))
            }) {
                continue;
            }
            if let Some(id) = file
                .as_ref()
                .ok()
                .filter(|file| file.tool(tools).is_err())
                .map(FixtureFile::tool_id)
                && project::has_tool(id)
                && crate::find_tool(tools, id).is_none()
            {
                tool_named(tools, id)?;
            }
            match file.and_then(|file| Ok((file.tool(tools)?, file))) {
                Ok((tool, file)) => {
                    if self.update {
                        update(&file, tool, &mut score, &mut out)?
                    } else {
                        test(&file, tool, &mut score, &mut out)?
                    }
                    files.push((tool, file));
                }
                Err(cause) => score.fail(&mut out, &cause, &[])?,
            }
        }
        let with_vectors: Vec<_> = files.iter().map(|(tool, _)| *tool).collect();
        let missing =
            chosen.iter().copied().find(|id| with_vectors.iter().all(|tool| tool.spec().id != *id));
        if let Some(missing) = missing.or((score.passed + score.failed == 0).then_some("any tool"))
        {
            return Err(Failure::could_not_run(format!(
                "{} has no vectors for {missing}",
                folder.display()
            )));
        }
        for cause in tested.iter().filter_map(|tool| refused_example(*tool)) {
            score.fail(&mut out, &cause, &[])?;
        }
        untested(&tested, &with_vectors).try_for_each(|lapse| writeln!(out, "note {lapse}"))?;
        let gaps = if self.coverage { coverage(&tested, &files, &mut out)? } else { 0 };
        writeln!(out, "{} passed, {} failed", score.passed, score.failed)?;
        Ok(Status::discrepancy_if(score.failed > 0 || gaps > 0))
    }
}

impl Score {
    fn fail(&mut self, out: &mut impl Write, what: &str, causes: &[String]) -> io::Result<()> {
        self.failed += 1;
        writeln!(out, "{BAD}FAIL{BAD:#} {}", Printable(what))?;
        causes.iter().try_for_each(|cause| writeln!(out, "       {}", Printable(cause)))
    }
}

/// Returns how many cases and error codes no vector reaches.
fn coverage(
    tools: Tools<'_>,
    files: &[(&'static dyn Tool, FixtureFile)],
    out: &mut impl Write,
) -> io::Result<usize> {
    let mut gaps = 0;
    for tool in tools.iter().filter(|tool| tool.spec().is_current) {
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
