//! `list` and `describe`: what the tools say about themselves.

use std::io::{self, Write};

use clap::Args;
use serde_json::Value;

use super::Tools;
use super::options::Format;
use super::report::write_not_proven;
use super::rules::{Rules, TOOL_HELP, choose};
use super::status::{Failure, Status};
use super::terminal::{FAINT, HEADING, program, prose, write_columns};
use crate::description::{current, description, identity};
use crate::json::{Document, Kind, Node};
use crate::source::quoted;
use crate::{Described, InputSpec, Spec, ValueKind, limits};

#[derive(Args)]
pub struct List {
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Args)]
pub struct Describe {
    #[arg(help = TOOL_HELP)]
    tool: String,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Page,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Page {
    Text,
    Json,
    Markdown,
}

impl List {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let mut usable = Vec::new();
        let mut status = Status::Fine;
        for found in self.rules.with_project(tools)?.all_current() {
            match found.tool {
                Ok(tool) => usable.push(tool),
                Err(error) => status = status.or_worse(Failure::from(error).report()),
            }
        }

        let specs = current(&usable);
        let mut out = anstream::stdout().lock();
        if self.format == Format::Json {
            writeln!(out, "{:#}", Value::from_iter(specs.into_iter().map(identity)))?;
        } else {
            let row = |spec: &&Spec| {
                let id = if spec.id == spec.name {
                    String::new()
                } else {
                    format!(" {FAINT}({}){FAINT:#}", spec.id)
                };
                (spec.name.to_owned(), format!("{}{id}", prose(spec.summary)))
            };
            write_columns(&mut out, &specs.iter().map(row).collect::<Vec<_>>())?;
        }
        Ok(status)
    }
}

impl Describe {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let chosen = choose(&mut self.rules.with_project(tools)?, &self.tool)?;
        let spec = chosen.tool.spec();
        let example = example_command(spec, &chosen.as_argument());

        let mut out = anstream::stdout().lock();
        match self.format {
            Page::Json => writeln!(out, "{:#}", description(spec))?,
            Page::Markdown => super::markdown::write(&mut out, spec, example)?,
            Page::Text => write_description(&mut out, spec, example)?,
        }
        Ok(Status::Fine)
    }
}

fn write_description(out: &mut impl Write, spec: &Spec, example: Option<String>) -> io::Result<()> {
    writeln!(
        out,
        "{HEADING}{}{HEADING:#} {} {FAINT}(id {}){FAINT:#}\n{}",
        spec.name,
        spec.version,
        spec.id,
        prose(spec.summary)
    )?;
    let described = |entries: &[Described]| {
        let source = |entry: &Described| {
            if entry.source.is_empty() {
                String::new()
            } else {
                format!(" {FAINT}[{}]{FAINT:#}", prose(entry.source))
            }
        };
        entries
            .iter()
            .map(|entry| (entry.name.to_owned(), format!("{}{}", prose(entry.doc), source(entry))))
            .collect::<Vec<_>>()
    };
    let sections = [
        (
            "Inputs",
            input_rows(spec.inputs, "")
                .into_iter()
                .map(|[name, doc, ty]| {
                    (
                        name,
                        format!("{} {FAINT}({}){FAINT:#}", prose(&doc), prose(&ty))
                            .trim_start()
                            .to_owned(),
                    )
                })
                .collect(),
        ),
        ("Values", described(spec.values)),
        ("Checks", described(spec.checks)),
        ("Errors", described(spec.errors)),
        (
            "Limits",
            vec![(
                "record".to_owned(),
                format!(
                    "{} MiB, nested {} deep",
                    limits::RECORD_BYTES.get() >> 20,
                    limits::NESTING.get()
                ),
            )],
        ),
    ];
    for (heading, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
        write_columns(out, rows)?;
    }
    writeln!(out)?;
    write_not_proven(out, spec)?;
    example.map_or(Ok(()), |command| writeln!(out, "\n{HEADING}Example{HEADING:#}\n  {command}"))
}

fn example_command(spec: &Spec, tool: &str) -> Option<String> {
    let example = Document::parse(spec.example?.as_bytes(), limits::RECEIPT_NESTING).ok()?;
    Some(format!(
        "{} run {tool} {}",
        program(),
        prose(&arguments(example.root(), spec.inputs, "").join(" "))
    ))
}

/// Each input and field: its path, its meaning, and its type with whether it may be absent.
pub fn input_rows(inputs: &[InputSpec], prefix: &str) -> Vec<[String; 3]> {
    let rows = inputs.iter().flat_map(|input| {
        let presence = match input.default {
            Some(default) => format!("; default {default}"),
            None if input.required => String::new(),
            None => "; optional".to_owned(),
        };
        let name = format!("{prefix}{}", input.name);
        let each = if let ValueKind::Record(_) = input.kind { "" } else { "[]" };
        let fields = input_rows(input.kind.fields(), &format!("{name}{each}."));
        [[name, input.doc.to_owned(), format!("{}{presence}", input.type_name)]]
            .into_iter()
            .chain(fields)
    });
    rows.collect()
}

/// A record as `name=value` arguments, quoted for a shell.
fn arguments(record: Node<'_>, inputs: &[InputSpec], prefix: &str) -> Vec<String> {
    let each = inputs.iter().filter_map(|input| {
        Some((input, record.get(input.name).filter(|value| value.kind() != Kind::Null)?))
    });
    let each = each.flat_map(|(input, value)| {
        let text = match input.kind {
            ValueKind::Record(fields) => {
                return arguments(value, fields, &format!("{prefix}{}.", input.name));
            }
            kind if kind.is_scalar() => value.text().to_owned(),
            _ => value.to_canonical(),
        };
        vec![format!("{prefix}{}={}", input.name, quoted(&text))]
    });
    each.collect()
}
