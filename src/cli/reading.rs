//! The options that say how files become inputs.

use std::path::Path;

use clap::Args;

use super::files::Input;
use super::status::Failure;
use crate::source::{Mapping, Options};
use crate::{Spec, limits};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Take an input from this column, or from this dotted path in JSON
    #[arg(long, value_name = "INPUT=COLUMN")]
    map: Vec<String>,
    /// Give every record this value. A list or a record takes JSON, or @FILE
    #[arg(long, value_name = "INPUT=VALUE")]
    set: Vec<String>,
    /// Show this column or key in tables and the report. It is never hashed, or taken for a typo
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// These inputs are display amounts of a token with N decimals, so that 2.01 at 6 is 2010000
    #[arg(long, value_name = "INPUT,...=N")]
    decimals: Vec<String>,
    /// The decimal mark in a table's text [default: what its cells or its delimiter settle]
    #[arg(long, value_name = "point|comma")]
    decimal_mark: Option<String>,
    /// The layout of a table's dates, such as %d/%m/%Y [default: what its cells settle]
    #[arg(long, value_name = "LAYOUT")]
    date_format: Option<String>,
    /// The offset of a table's times that have none, such as +01:00 or UTC
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true)]
    utc_offset: Option<String>,
    /// The encoding of a text file, such as windows-1252 [default: UTF-8, or UTF-16 with a byte
    /// order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the one with the tool's columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// The file that a value names, for an input that takes JSON, in which `@` can mean nothing else.
pub fn file_named_by<'a>(spec: &Spec, input: &str, value: &'a str) -> Option<&'a Path> {
    value
        .strip_prefix('@')
        .filter(|_| spec.input_at(input).is_some_and(|kind| !kind.is_scalar()))
        .map(Path::new)
}

/// The arguments, with the text of each file that one names.
pub fn with_files<'a>(
    spec: &Spec,
    arguments: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<Vec<(String, String)>, Failure> {
    let each = arguments.map(|(input, value)| {
        let Some(path) = file_named_by(spec, input, value) else {
            return Ok((input.to_owned(), value.to_owned()));
        };
        let bytes = Some(Input::open(path)?.read_up_to(limits::RECORD_BYTES.get())?)
            .filter(|bytes| bytes.len() <= limits::RECORD_BYTES.get());
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        let unusable = || {
            format!("{} is not UTF-8, or is longer than {}", path.display(), limits::RECORD_BYTES)
        };
        Ok((input.to_owned(), text.ok_or_else(|| Failure::could_not_run(unusable()))?))
    });
    each.collect()
}

impl Reading {
    /// The options as they were given.
    pub fn options(&self) -> Result<Options, Failure> {
        let many = [
            ("map", &self.map),
            ("set", &self.set),
            ("keep", &self.keep),
            ("decimals", &self.decimals),
        ];
        let single = [
            ("decimal-mark", &self.decimal_mark),
            ("date-format", &self.date_format),
            ("utc-offset", &self.utc_offset),
            ("encoding", &self.encoding),
            ("sheet", &self.sheet),
        ];
        let given = many
            .map(|(name, values)| (name, values.as_slice()))
            .into_iter()
            .chain(single.map(|(name, value)| (name, value.as_slice())));
        let mut options = Options::default();
        for (name, values) in given {
            values
                .iter()
                .try_for_each(|value| options.add(name, value))
                .map_err(Failure::could_not_run)?;
        }
        Ok(options)
    }
}

pub fn mapping(spec: &'static Spec, options: &Options) -> Result<Mapping, Failure> {
    let set = with_files(spec, options.set.iter().map(|(input, value)| (&**input, &**value)))?;
    Mapping::new(spec, Options { set, ..options.clone() }).map_err(Failure::could_not_run)
}
