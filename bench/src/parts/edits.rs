//! The time from saving a spec to seeing its result, alone in its folder and among many.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::inputs::{TOOLS, Tool};
use crate::setup::Setup;
use crate::specs::{Specs, with_comment};
use crate::table::{Table, met_or_missed};
use crate::timing::{Job, best_nanoseconds, time};

/// How many specs the folder has, and the most milliseconds that an edit may then take.
const FOLDERS: [(usize, f64); 2] = [(1, 50.0), (200, 100.0)];

pub fn run(setup: &Setup) -> Result<()> {
    let headings = FOLDERS.map(|(specs, most)| format!("ms among {specs}, at most {most}"));
    let table = Table::start(
        "From saving a spec to its result",
        &["tool", &headings[0], &headings[1], "result"],
    );
    for tool in TOOLS.iter().filter(|tool| setup.selects(tool.name)) {
        let cells = match setup.attempt(tool.name, || measure(setup, tool)) {
            Ok(milliseconds) => {
                let is_met =
                    milliseconds.iter().zip(FOLDERS).all(|(time, (_, most))| *time <= most);
                let times = milliseconds.iter().map(|time| format!("{time:.1}"));
                times.chain([met_or_missed(is_met).to_owned()]).collect()
            }
            Err(word) => vec![word.to_owned()],
        };
        table.row(&format!("`{}`", tool.name), cells);
    }
    Ok(())
}

fn measure(setup: &Setup, tool: &Tool) -> Result<Vec<f64>> {
    let record = (tool.record)(&mut setup.random());
    let input = setup.write_inputs("one-record", [record].into_iter())?;
    let jobs = FOLDERS.iter().map(|(specs, _)| edit_job(setup, tool, *specs, &input));
    let best = best_nanoseconds(jobs.collect::<Result<_>>()?, 1)?;
    Ok(best.iter().map(|nanoseconds| nanoseconds / 1e6).collect())
}

/// Each round saves a text that no run has seen, and calls the tool by its name from the folder.
fn edit_job<'a>(
    setup: &'a Setup,
    tool: &'a Tool,
    specs: usize,
    input: &'a Path,
) -> Result<Job<'a>> {
    let folder = Specs::with_libraries()?;
    let id = setup.binary.id_of(tool.name)?;
    let path = folder.add(id)?;
    let text = fs::read_to_string(&path)?;
    for (copy, other) in TOOLS.iter().cycle().take(specs - 1).enumerate() {
        folder.add_renamed(setup.binary.id_of(other.name)?, &format!("copy-{copy}"))?;
    }

    let mut edits = 0;
    Ok(Box::new(move || {
        edits += 1;
        let mut command = setup.binary.command();
        command.args(["run", tool.name]).arg(input).current_dir(folder.path());
        time(|| {
            fs::write(&path, with_comment(&text, &format!("edit {edits}")))?;
            let output = command.output()?;
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(matches!(output.status.code(), Some(0 | 1)), "`run` failed: {errors}");
            Ok(())
        })
    }))
}
