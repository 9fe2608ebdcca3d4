//! A tool's reference page.

use std::io::{self, Write};

use super::describe::input_rows;
use crate::{Described, Spec};

pub fn write(out: &mut impl Write, spec: &Spec, example: Option<String>) -> io::Result<()> {
    writeln!(
        out,
        "<!-- Generated from the spec by `describe {} --format markdown`. -->\n",
        spec.name
    )?;
    writeln!(
        out,
        "# {}\n\n{}\n\nId `{}`, version {}.",
        spec.name,
        as_text(spec.summary),
        spec.id,
        spec.version
    )?;
    if let Some(command) = example {
        writeln!(out, "\n    {}", command.replace('\n', "\n    "))?;
    }
    write_table(out, "Inputs", "type", input_rows(spec.inputs, ""))?;
    for (heading, entries) in
        [("Values", spec.values), ("Checks", spec.checks), ("Errors", spec.errors)]
    {
        let rows = entries.iter().map(|Described { name, doc, source }| {
            [name, doc, source].map(|text| (*text).to_owned())
        });
        write_table(out, heading, "source", rows.collect())?;
    }
    writeln!(out, "\n## Not proven\n")?;
    spec.not_proven.iter().try_for_each(|sentence| writeln!(out, "- {}", as_text(sentence)))
}

fn write_table(
    out: &mut impl Write,
    heading: &str,
    last_column: &str,
    rows: Vec<[String; 3]>,
) -> io::Result<()> {
    if !rows.is_empty() {
        writeln!(out, "\n## {heading}\n\n| name | meaning | {last_column} |\n| --- | --- | --- |")?;
    }
    rows.iter().try_for_each(|[name, doc, last]| {
        writeln!(out, "| `{name}` | {} | {} |", as_text(doc), as_text(last))
    })
}

/// On one line, with nothing that Markdown would take for markup.
fn as_text(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    super::terminal::prose(&words)
        .chars()
        .flat_map(|character| {
            "\\`*_[]<>|#&~".contains(character).then_some('\\').into_iter().chain([character])
        })
        .collect()
}
