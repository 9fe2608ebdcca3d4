//! Matching a table's columns with a tool's inputs. Whatever is missing or doubtful stops the run
//! here, once, with the option that would settle it.

use super::super::{Mapping, Notes, quoted};
use crate::input::{Shortened, closest, is_within, letters};
use crate::{InputSpec, ValueKind};

const MOST_LISTED: usize = 40;
/// A column is offered for an input only if it has the start of one of the input's words, up to
/// this many letters.
const STEM: usize = 4;
/// How alike they must be for a run that works to mention it.
const LIKELY: f64 = 0.5;

pub fn folded(name: &str) -> String {
    letters(name).collect()
}

/// An input that has a column.
pub struct Bound {
    pub path: String,
    pub column: usize,
    pub kind: ValueKind,
    pub is_required: bool,
}

#[derive(Default)]
pub struct Binding {
    names: Vec<String>,
    pub inputs: Vec<Bound>,
    /// Each record or map that is made of columns and nothing else.
    pub groups: Vec<(String, Vec<usize>)>,
    pub kept: Vec<usize>,
    /// The inputs with no column: those that are required, and those that are not.
    missing: Vec<String>,
    absent: Vec<String>,
}

impl Binding {
    pub fn new(names: Vec<String>, mapping: &Mapping) -> Result<Self, String> {
        let mut binding = Self { names, ..Self::default() };
        for keep in &mapping.keeps {
            binding
                .kept
                .push(binding.find(keep)?.ok_or_else(|| binding.no_column("--keep", keep))?);
        }
        binding.bind(mapping.spec.inputs, ["", ""], mapping)?;
        let is_bound =
            |input: &str| binding.inputs.iter().any(|bound| is_within(&bound.path, input));
        if let Some((_, column)) = mapping.maps.iter().find(|(input, _)| !is_bound(input)) {
            return Err(binding.no_column("--map", column));
        }
        binding.check_missing()?;
        binding.check_near_misses()?;
        Ok(binding)
    }

    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    pub fn input_kind(&self, column: usize) -> Option<ValueKind> {
        self.inputs.iter().find(|bound| bound.column == column).map(|bound| bound.kind)
    }

    pub fn is_needed(&self, column: usize) -> bool {
        self.input_kind(column).is_some() || self.kept.contains(&column)
    }

    /// What a user would want to know of how the columns were taken, after the `earlier` notes.
    pub fn notes(&self, earlier: impl IntoIterator<Item = String>) -> Notes {
        let unused: Vec<_> = self.unused().collect();
        let absent = self.absent.iter().filter(|path| {
            !self.absent.iter().any(|outer| outer != *path && is_within(path, outer))
        });
        let absent: Vec<_> = absent.map(String::as_str).collect();
        let may_miss_an_input = !absent.is_empty() && !unused.is_empty();
        let likely = self.likely_columns(unused.iter().copied()).into_iter();
        let likely = likely.filter(|(input, column)| likeness(input, column) >= LIKELY);
        let notes = [("no column for", absent), ("columns left out:", unused)].into_iter();
        let notes = notes
            .filter(|(_, names)| !names.is_empty())
            .map(|(lead, names)| format!("{lead} {}", listed(&names)));
        let hints = likely
            .map(|(input, column)| format!("perhaps you meant {}", map_option(input, column)));
        Notes { lines: earlier.into_iter().chain(notes).chain(hints).collect(), may_miss_an_input }
    }

    /// `prefixes` are those of the inputs' paths and of their columns' names.
    fn bind(
        &mut self,
        inputs: &[InputSpec],
        prefixes: [&str; 2],
        mapping: &Mapping,
    ) -> Result<(), String> {
        for input in inputs {
            let [path, own_name] = prefixes.map(|prefix| format!("{prefix}{}", input.name));
            if mapping.sets.names().any(|set| set == path) {
                continue;
            }
            let name = mapping
                .maps
                .iter()
                .find(|(mapped, _)| *mapped == path)
                .map_or(own_name, |(_, name)| name.clone());
            let before = (self.inputs.len(), self.missing.len(), self.absent.len());
            let is_part_set = mapping.sets.names().any(|set| is_within(set, &path));
            match input.kind {
                ValueKind::Record(fields) => {
                    self.bind(fields, [&format!("{path}."), &format!("{name}.")], mapping)?
                }
                ValueKind::Map(item) => self.bind_keys(&path, &name, *item, mapping)?,
                _ => {}
            }
            let parts: Vec<_> =
                self.inputs.iter().skip(before.0).map(|bound| bound.column).collect();
            if !parts.is_empty() {
                self.groups.extend((!is_part_set).then_some((path, parts)));
            } else if let Some(column) = self.find(&name)? {
                self.missing.truncate(before.1);
                self.absent.truncate(before.2);
                self.inputs.push(Bound {
                    path,
                    column,
                    kind: input.kind,
                    is_required: input.required,
                });
            } else if !is_part_set && !input.required {
                let fields = self.missing.split_off(before.1);
                self.absent.extend(fields.into_iter().chain([path]));
            } else if !is_part_set && self.missing.len() == before.1 {
                self.missing.push(path);
            }
        }
        Ok(())
    }

    /// A map's keys are data, so each column under its name is one.
    fn bind_keys(
        &mut self,
        path: &str,
        name: &str,
        kind: ValueKind,
        mapping: &Mapping,
    ) -> Result<(), String> {
        for (column, header) in self.names.iter().enumerate() {
            let key = header.rsplit_once('.').filter(|(outer, _)| folded(outer) == folded(name));
            self.inputs.extend(key.map(|(_, key)| Bound {
                path: format!("{path}.{key}"),
                column,
                kind,
                is_required: false,
            }));
        }
        for (input, name) in
            mapping.maps.iter().filter(|(input, _)| input != path && is_within(input, path))
        {
            let kind = mapping.spec.input_at(input).unwrap_or(kind);
            self.inputs.extend(self.find(name)?.map(|column| Bound {
                path: input.clone(),
                column,
                kind,
                is_required: false,
            }));
        }
        Ok(())
    }

    /// The column with just this name, or else with this name in another letter case or with other
    /// separators.
    fn find(&self, name: &str) -> Result<Option<usize>, String> {
        let those = |test: &dyn Fn(&str) -> bool| {
            (0..self.names.len()).filter(|column| test(self.name(*column))).collect()
        };
        let (exact, loose): (Vec<_>, _) = (those(&|header| header == name), folded(name));
        match if exact.is_empty() { those(&|header| folded(header) == loose) } else { exact }
            .as_slice()
        {
            [] => Ok(None),
            [column] => Ok(Some(*column)),
            [first, second, ..] => {
                let (one, other) = (self.name(*first), self.name(*second));
                let advice = if one == other { "rename one" } else { "name one with --map" };
                Err(format!(
                    "columns {} ({one}) and {} ({other}) could each be {name}: {advice}",
                    first + 1,
                    second + 1
                ))
            }
        }
    }

    fn unused(&self) -> impl Iterator<Item = &str> {
        let used = self
            .inputs
            .iter()
            .map(|bound| &bound.column)
            .chain(&self.kept)
            .map(|column| self.name(*column));
        let is_used = move |name: &str| {
            used.clone().any(|used| is_within(used, name) || is_within(name, used))
        };
        self.names.iter().map(String::as_str).filter(move |name| !name.is_empty() && !is_used(name))
    }

    fn found(&self) -> String {
        let names: Vec<_> =
            self.names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let is_damaged =
            names.iter().any(|name| name.contains(['\0', char::REPLACEMENT_CHARACTER]));
        let advice = if is_damaged {
            "\nThey are not all UTF-8: name the file's encoding, as in --encoding windows-1252"
        } else {
            ""
        };
        format!("The columns found are: {}{advice}", listed(&names))
    }

    fn no_column(&self, option: &str, name: &str) -> String {
        let meant = closest(name, self.names.iter().map(String::as_str));
        let hint = meant.map(|meant| format!(": did you mean {meant}?")).unwrap_or_default();
        format!(
            "there is no column {}, which {option} names{hint}\n{}",
            Shortened(name),
            self.found()
        )
    }

    /// For the inputs with no column, the likeliest of these columns, each at most once.
    fn likely_columns<'a>(
        &self,
        columns: impl Iterator<Item = &'a str>,
    ) -> Vec<(&String, &'a str)> {
        let columns: Vec<_> = columns.take(1000).collect();
        // A required input is the likelier to have a column.
        let rivals = self
            .missing
            .iter()
            .map(|input| (input, 1.0))
            .chain(self.absent.iter().map(|input| (input, 0.8)));
        let mut pairs: Vec<_> = rivals
            .flat_map(|(input, odds)| {
                columns.iter().map(move |column| (odds * likeness(input, column), input, *column))
            })
            .collect();
        pairs.sort_by(|left, right| right.0.total_cmp(&left.0));
        let mut chosen = Vec::<(&String, &str)>::new();
        for (_, input, column) in pairs.into_iter().take_while(|(likeness, ..)| *likeness > 0.0) {
            if chosen.iter().all(|(has_one, taken)| *has_one != input && *taken != column) {
                chosen.push((input, column));
            }
        }
        chosen
    }

    fn check_missing(&self) -> Result<(), String> {
        if self.missing.is_empty() {
            return Ok(());
        }
        let chosen = self
            .likely_columns(self.unused().chain(self.kept.iter().map(|column| self.name(*column))));
        let advice = self.missing.iter().map(|input| {
            match chosen.iter().find(|(chosen, _)| *chosen == input) {
                Some((_, column)) => format!("\n  {}", map_option(input, column)),
                None => format!("\n  --map {input}=COLUMN, or --set {input}=VALUE"),
            }
        });
        let optional = chosen.iter().filter(|(input, _)| self.absent.contains(input));
        let optional =
            optional.map(|(input, column)| format!("\n  {} (optional)", map_option(input, column)));
        let missing: Vec<_> = self.missing.iter().map(String::as_str).collect();
        Err(format!(
            "there is no column for {}\n{}\nPerhaps:{}",
            listed(&missing),
            self.found(),
            advice.chain(optional).collect::<String>()
        ))
    }

    /// Otherwise every wrong claim in a misspelt column would pass as no claim.
    fn check_near_misses(&self) -> Result<(), String> {
        for column in self.unused() {
            let without_unit = column.split(['(', '[']).next().unwrap_or(column);
            if let Some(input) = [column, without_unit]
                .into_iter()
                .find_map(|name| closest(name, self.absent.iter().map(String::as_str)))
            {
                return Err(format!(
                    "the column {column} is not an input, and {input} has no column: did you mean {input}?\nUse it with {}, or leave it out with --keep {}",
                    map_option(input, column),
                    quoted(column)
                ));
            }
        }
        Ok(())
    }
}

/// From 0, for names that have no word in common, to 1.
fn likeness(input: &str, column: &str) -> f64 {
    let column = folded(column);
    let mut stems = input
        .split(['_', '.'])
        .filter(|word| word.len() > 2)
        .map(|word| word.get(..STEM).unwrap_or(word));
    if stems.any(|stem| column.contains(stem)) {
        strsim::sorensen_dice(&folded(input), &column)
    } else {
        0.0
    }
}

fn map_option(input: &str, column: &str) -> String {
    format!("--map {}", quoted(&format!("{input}={column}")))
}

pub fn listed(names: &[&str]) -> String {
    let shown = names
        .iter()
        .take(MOST_LISTED)
        .map(|name| Shortened(&name.replace(['\n', '\r'], " ")).to_string());
    let more =
        (names.len() > MOST_LISTED).then(|| format!("and {} more", names.len() - MOST_LISTED));
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
