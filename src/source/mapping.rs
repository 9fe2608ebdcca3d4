//! How a file's keys or columns become a tool's inputs: the user's options, checked once against
//! the spec.

use jiff::tz::Offset;

use super::Options;
use crate::input::{Arguments, Shortened, closest, is_within};
use crate::json::{Document, Node};
use crate::numeric::{self, NumberFault};
use crate::{InputSpec, Spec, ValueKind};

const MOST_DECIMALS: usize = 1000;

/// [`Options`] that fit one tool.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "tables"), expect(dead_code, reason = "some options are for tables"))]
pub struct Mapping {
    pub(super) spec: &'static Spec,
    pub(super) options: Options,
    pub(super) maps: Vec<(String, String)>,
    pub(super) keeps: Vec<String>,
    pub(super) sets: Arguments,
    pub(super) utc_offset: Option<Offset>,
    /// The kept paths and the maps' sources, but for those that are inputs.
    dropped: Vec<String>,
}

impl Mapping {
    /// Checks the options.
    ///
    /// # Errors
    /// If one names no input of the tool, or they contradict each other.
    pub fn new(spec: &'static Spec, mut options: Options) -> Result<Self, String> {
        let given = options.map.iter().map(|(input, _)| ("--map", input));
        let given: Vec<_> =
            given.chain(options.set.iter().map(|(input, _)| ("--set", input))).collect();
        for (index, (option, input)) in given.iter().enumerate() {
            spec.input_at(input).ok_or_else(|| no_such_input(spec, option, input))?;
            if given.iter().take(index).any(|(_, earlier)| earlier == input) {
                return Err(format!("{input} is given more than once by --map and --set"));
            }
        }
        for (index, (input, decimals)) in options.decimals.iter().enumerate() {
            match through_lists(spec, input)
                .ok_or_else(|| no_such_input(spec, "--decimals", input))?
            {
                _ if options.decimals.iter().take(index).any(|(earlier, _)| earlier == input) => {
                    return Err(format!("--decimals names {input} more than once"));
                }
                ValueKind::Number { places: 0, .. } if *decimals <= MOST_DECIMALS => {}
                _ => {
                    return Err(format!(
                        "--decimals {input}={decimals} needs an input that is a whole number, and at most {MOST_DECIMALS} decimals"
                    ));
                }
            }
        }
        let utc_offset = options.utc_offset.as_deref().map(utc_offset).transpose()?;
        let sets = Arguments::new(spec, &std::mem::take(&mut options.set))
            .map_err(|error| error.to_string())?;
        let (maps, keeps) = (std::mem::take(&mut options.map), std::mem::take(&mut options.keep));
        let is_input = |path: &str| {
            let mut outer =
                path.match_indices('.').filter_map(|(end, _)| spec.input_at(path.get(..end)?));
            spec.input_at(path).is_some() || outer.any(|kind| matches!(kind, ValueKind::List(_)))
        };
        let dropped =
            keeps.iter().chain(maps.iter().map(|(_, path)| path)).filter(|path| !is_input(path));
        Ok(Self {
            spec,
            dropped: dropped.cloned().collect(),
            maps,
            keeps,
            sets,
            utc_offset,
            options,
        })
    }

    /// The names of the kept columns.
    #[must_use]
    pub fn kept(&self) -> &[String] {
        &self.keeps
    }

    /// Drops a JSON record's kept keys, moves each mapped value to its input, and adds what all
    /// records share. `found` hears of each map whose source is there.
    pub fn rearrange(
        &self,
        record: &mut Document,
        spare: &mut Document,
        mut found: impl FnMut(usize),
    ) {
        if !self.maps.is_empty() {
            spare.clear();
            spare.push_container("", crate::json::Kind::Array, |values| {
                for (index, (_, path)) in self.maps.iter().enumerate() {
                    values.push_copy(
                        "",
                        record.root().at(path).inspect(|_| found(index)).unwrap_or(Node::NULL),
                    );
                }
            });
        }
        self.dropped.iter().for_each(|path| record.remove(path));
        self.maps
            .iter()
            .zip(spare.root().children())
            .for_each(|((input, _), (_, value))| record.set(input, value));
        self.sets.lay_over(record);
    }

    /// Turns display amounts into counts of the smallest unit. One with too many places keeps a
    /// fraction, which the reader refuses, and the remark says why.
    ///
    /// # Errors
    /// If an amount is in hex, which the reader would take unscaled.
    pub fn scale(&self, record: &mut Document) -> Result<Option<String>, String> {
        let mut result = Ok(None);
        for (input, decimals) in &self.options.decimals {
            record.rewrite(input, &mut |text| {
                let (scaled, shown) =
                    (numeric::shift_point(text, *decimals), Shortened(text.trim()));
                match &scaled {
                    Ok(units) if units.contains('.') && result.is_ok() => {
                        result = Ok(Some(format!(
                            "it was {shown}, which has more than {decimals} decimal places"
                        )));
                    }
                    Err(NumberFault::NotANumber) if text.contains(['x', 'X']) => {
                        result = Err(format!(
                            "{input} ({shown}) is not a decimal number, which --decimals needs"
                        ));
                    }
                    _ => {}
                }
                scaled.ok()
            });
        }
        result
    }
}

/// The kind at a path on which a list or a map stands for each of its items.
fn through_lists(spec: &Spec, path: &str) -> Option<ValueKind> {
    fn item(kind: ValueKind) -> ValueKind {
        if let ValueKind::List(inner) = kind { item(*inner) } else { kind }
    }
    let kind = path
        .split('.')
        .try_fold(ValueKind::Record(spec.inputs), |kind, key| item(kind).member(key))?;
    Some(if let ValueKind::Map(inner) = item(kind) { item(*inner) } else { item(kind) })
}

/// The dotted path of each input and of each field of a record.
pub(super) fn input_paths(inputs: &[InputSpec], prefix: &str) -> Vec<String> {
    let each = inputs.iter().flat_map(|input| {
        let path = format!("{prefix}{}", input.name);
        let fields = if let ValueKind::Record(fields) = input.kind { fields } else { &[] };
        input_paths(fields, &format!("{path}.")).into_iter().chain([path])
    });
    each.collect()
}

fn no_such_input(spec: &Spec, option: &str, name: &str) -> String {
    let paths = input_paths(spec.inputs, "");
    let hint = match closest(name, paths.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean {meant}?"),
        None => {
            let leaves = paths
                .iter()
                .filter(|path| !paths.iter().any(|other| other != *path && is_within(other, path)));
            format!("its inputs are {}", leaves.cloned().collect::<Vec<_>>().join(", "))
        }
    };
    format!("{option} names {}, which is not an input of {}: {hint}", Shortened(name), spec.name)
}

fn utc_offset(text: &str) -> Result<Offset, String> {
    let offset = jiff::fmt::strtime::parse("%:z", text).ok().and_then(|parsed| parsed.offset());
    let offset = offset.or(["Z", "UTC", "0"].contains(&text).then_some(Offset::UTC));
    offset.ok_or_else(|| {
        format!("--utc-offset ({}) is not UTC or an offset such as +01:00", Shortened(text))
    })
}
