//! The options that say how files become inputs.

use std::path::Path;

use clap::{Args, ValueEnum};

use super::files::Input;
use super::status::Failure;
use crate::Spec;
use crate::input::MAX_RECORD_BYTES;
use crate::source::{DecimalMark, Mapping, Options, quoted};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Take an input from this column, or from this dotted path in JSON
    #[arg(long, value_name = "INPUT=COLUMN", value_parser = pair)]
    map: Vec<(String, String)>,
    /// Give every record this value. A list or a record takes JSON, or @FILE
    #[arg(long, value_name = "INPUT=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Show this column or key in tables and the report. It is never hashed, or taken for a typo
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// These inputs are display amounts of a token with N decimals, so that 2.01 at 6 is 2010000
    #[arg(long, value_name = "INPUT,...=N", value_parser = decimals)]
    decimals: Vec<(String, usize)>,
    /// The decimal mark of a text table [default: what its cells or its delimiter settle]
    #[arg(long, value_enum)]
    decimal_mark: Option<Mark>,
    /// The layout of a table's dates, such as %d/%m/%Y [default: what its cells settle]
    #[arg(long, value_name = "LAYOUT")]
    date_format: Option<String>,
    /// The offset of a table's times that have none, such as +01:00 or UTC
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true)]
    utc_offset: Option<String>,
    /// The encoding of a text file, such as windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the one with the tool's columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or("it has no `=`")
}

fn decimals(text: &str) -> Result<(String, usize), &'static str> {
    let (inputs, count) = pair(text).or(Err("name the inputs too, as in amount,fee=6"))?;
    Ok((inputs, count.trim().parse().or(Err("N is not a whole number"))?))
}

/// The file that a value names, for an input that takes JSON, in which `@` can mean nothing else.
pub fn file_named_by<'a>(spec: &Spec, input: &str, value: &'a str) -> Option<&'a Path> {
    value.strip_prefix('@').filter(|_| spec.input_at(input).is_some_and(|kind| !kind.is_scalar())).map(Path::new)
}

/// The arguments, with the text of each file that one names.
pub fn with_files<'a>(
    spec: &Spec,
    arguments: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<Vec<(String, String)>, Failure> {
    let each = arguments.map(|(input, value)| {
        let Some(path) = file_named_by(spec, input, value) else { return Ok((input.to_owned(), value.to_owned())) };
        let bytes =
            Some(Input::open(path)?.read_up_to(MAX_RECORD_BYTES)?).filter(|bytes| bytes.len() <= MAX_RECORD_BYTES);
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        let unusable =
            || format!("{} is not UTF-8, or is past the limit of {} MiB", path.display(), MAX_RECORD_BYTES >> 20);
        Ok((input.to_owned(), text.ok_or_else(|| Failure::could_not_run(unusable()))?))
    });
    each.collect()
}

impl Reading {
    pub fn mapping(&self, spec: &'static Spec) -> Result<Mapping, Failure> {
        let decimals = self
            .decimals
            .iter()
            .flat_map(|(inputs, count)| inputs.split(',').map(|input| (input.trim().to_owned(), *count)));
        let options = Options {
            map: self.map.clone(),
            set: with_files(spec, self.set.iter().map(|(input, value)| (&**input, &**value)))?,
            keep: self.keep.clone(),
            decimals: decimals.collect(),
            decimal_mark: self
                .decimal_mark
                .map(|mark| if let Mark::Point = mark { DecimalMark::Point } else { DecimalMark::Comma }),
            date_format: self.date_format.clone(),
            utc_offset: self.utc_offset.clone(),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
        };
        Mapping::new(spec, options).map_err(Failure::could_not_run)
    }

    /// The files that `--set` reads.
    pub fn files<'a>(&'a self, spec: &'a Spec) -> impl Iterator<Item = &'a Path> {
        self.set.iter().filter_map(|(input, value)| file_named_by(spec, input, value))
    }

    /// The options that can change a result, as they would be typed.
    pub fn as_typed(&self) -> String {
        let pairs = [("--map", &self.map), ("--set", &self.set)]
            .into_iter()
            .flat_map(|(option, pairs)| pairs.iter().map(move |(name, value)| (option, format!("{name}={value}"))));
        let decimals = self.decimals.iter().map(|(inputs, count)| ("--decimals", format!("{inputs}={count}")));
        let mark = self.decimal_mark.and_then(|mark| mark.to_possible_value()).map(|mark| mark.get_name().to_owned());
        let single = [
            ("--decimal-mark", &mark),
            ("--date-format", &self.date_format),
            ("--utc-offset", &self.utc_offset),
            ("--encoding", &self.encoding),
            ("--sheet", &self.sheet),
        ];
        let single = single.into_iter().filter_map(|(option, value)| Some((option, value.clone()?)));
        pairs
            .chain(decimals)
            .chain(single)
            .map(|(option, value)| format!("{option} {}", quoted(&value)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
