//! JSON as a source: one object a line, a list of objects, or indented objects one after another.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::text::{End, Splitter, Text, TextBlock, TextBlocks};
use super::{Block, Mapping, Record, Scratch, Source};
use crate::input::{Unreadable, as_record, unused_keys};
use crate::json::{Document, JsonError, JsonFault, Kind};
use crate::limits;

/// How JSON values are laid out in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonLayout {
    /// Each on its own line, so that a broken one costs no other.
    Lines,
    /// Indented, alone or in a list.
    Indented,
    /// In a list that does not give each its own line, so that they are numbered as items.
    Packed,
}

impl JsonLayout {
    /// Tells the layout from the first line, and returns the whole input again.
    ///
    /// # Errors
    /// If reading fails.
    pub fn of(input: impl Read) -> io::Result<(Option<Self>, impl Read)> {
        const ENOUGH: u64 = 1 << 16;
        let (mut reader, mut seen) = (BufReader::new(input), Vec::new());
        while seen.trim_ascii().is_empty()
            && reader
                .by_ref()
                .take(ENOUGH.saturating_sub(seen.len() as u64))
                .read_until(b'\n', &mut seen)?
                > 0
        {}
        let layout = match seen.trim_ascii() {
            [b'[' | b'{'] => Some(Self::Indented),
            [b'[', rest @ ..] if matches!(rest.trim_ascii_start(), [b'{' | b']', ..]) => {
                Some(Self::Packed)
            }
            [] | [b'{', ..] => Some(Self::Lines),
            _ => None,
        };
        Ok((layout, io::Cursor::new(seen).chain(reader)))
    }
}

/// The text of each value, in blocks. One longer than `limit` is passed over.
pub fn json_texts(
    input: impl Read + Send,
    layout: JsonLayout,
    limit: usize,
) -> impl Iterator<Item = io::Result<TextBlock>> + Send {
    let splitter = JsonSplitter {
        layout,
        line: 1,
        first_line: None,
        items: 0,
        in_list: false,
        depth: 0,
        string: Strings::Outside,
    };
    TextBlocks::new(input, splitter, limit)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    Outside,
    Inside,
    AfterBackslash,
}

struct JsonSplitter {
    layout: JsonLayout,
    line: u64,
    /// Where the value under way started.
    first_line: Option<u64>,
    items: u64,
    in_list: bool,
    depth: usize,
    string: Strings,
}

impl JsonSplitter {
    /// Returns whether the byte stands between two values.
    #[inline]
    fn separates(&mut self, byte: u8) -> bool {
        match (self.string, byte) {
            (Strings::Inside, b'\\') => self.string = Strings::AfterBackslash,
            (Strings::Inside, b'"' | b'\n') => self.string = Strings::Outside,
            (Strings::Inside | Strings::AfterBackslash, _) => self.string = Strings::Inside,
            (_, b'[') if self.depth == 0 && !self.in_list => return self.enter_list(true),
            (_, b']') if self.depth == 0 && self.in_list => return self.enter_list(false),
            (_, b',' | b'\n') if self.depth == 0 && self.in_list == (byte == b',') => return true,
            (_, b' ' | b'\t' | b'\r' | b'\n') => return false,
            (_, b'"') => self.string = Strings::Inside,
            (_, b'[' | b'{') => self.depth += 1,
            (_, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.first_line.get_or_insert(self.line);
        false
    }

    fn enter_list(&mut self, is_inside: bool) -> bool {
        self.in_list = is_inside;
        true
    }

    fn number(&self) -> u64 {
        if self.layout == JsonLayout::Packed {
            self.items + 1
        } else {
            self.first_line.unwrap_or(self.line)
        }
    }
}

impl Splitter for JsonSplitter {
    fn scan(&mut self, bytes: &[u8], from: usize, ends: &mut VecDeque<End>) {
        let new = bytes.get(from..).unwrap_or_default();
        if self.layout == JsonLayout::Lines {
            return memchr::memchr_iter(b'\n', new).for_each(|offset| {
                ends.push_back((from + offset, self.line));
                self.line += 1;
            });
        }
        for (offset, byte) in (from..).zip(new) {
            if self.separates(*byte) {
                ends.push_back((offset, self.number()));
                self.items += u64::from(self.first_line.take().is_some());
            }
            self.line += u64::from(*byte == b'\n');
        }
    }

    fn finish(&self) -> Result<u64, String> {
        if self.in_list || self.depth > 0 {
            let place = if self.layout == JsonLayout::Packed { "item" } else { "line" };
            return Err(format!(
                "the JSON is cut off, or a bracket is never closed, from {place} {} on",
                self.number()
            ));
        }
        Ok(self.number())
    }
}

impl<'a> Text<'a> {
    /// Its bytes for the JSON parser.
    ///
    /// # Errors
    /// If it passed the limit.
    pub fn json(&self) -> Result<&'a [u8], JsonError> {
        self.bytes
            .map(<[u8]>::trim_ascii)
            .map_err(|limit| JsonError::whole(JsonFault::TooLong(limit)))
    }

    #[inline]
    pub(crate) fn parse_into(
        &self,
        document: &mut Document,
        max_depth: usize,
    ) -> Result<(), JsonError> {
        match self.unicode {
            Some(text) => document.reparse_text(text.trim_ascii(), max_depth),
            None => document.reparse(self.json()?, max_depth),
        }
    }
}

struct Shared {
    mapping: Arc<Mapping>,
    layout: JsonLayout,
    /// For each of the maps, whether any record had its source.
    found: Vec<AtomicBool>,
    has_records: AtomicBool,
    /// The keys of the first record that are not inputs. To look at every record would slow them
    /// all.
    unused: OnceLock<String>,
}

impl Source {
    /// The JSON objects in a stream of UTF-8.
    pub fn json(
        name: &str,
        input: impl Read + Send + 'static,
        layout: JsonLayout,
        mapping: &Arc<Mapping>,
    ) -> Self {
        let found = mapping.maps.iter().map(|_| AtomicBool::new(false)).collect();
        let (has_records, unused) = Default::default();
        let shared =
            Arc::new(Shared { mapping: Arc::clone(mapping), layout, found, has_records, unused });
        let blocks = json_texts(input, layout, limits::RECORD_BYTES.get())
            .zip(std::iter::repeat(Arc::clone(&shared)));
        let mut source = Self::new(
            name,
            blocks.enumerate().map(|(index, (block, shared))| {
                Ok(JsonBlock { texts: block?, shared, is_first: index == 0 })
            }),
        );
        source.notes.lines.extend(
            (layout == JsonLayout::Packed)
                .then(|| "its records are numbered as items, not by line".to_owned()),
        );
        source.last_check = Box::new(move |notes| {
            notes.lines.extend(shared.unused.get().cloned());
            notes.may_miss_an_input = shared.unused.get().is_some();
            // Otherwise a mistyped path would turn every claim into no claim.
            let mut maps = shared
                .mapping
                .maps
                .iter()
                .zip(&shared.found)
                .filter(|_| shared.has_records.load(Ordering::Relaxed));
            maps.find(|(_, found)| !found.load(Ordering::Relaxed)).map_or(
                Ok(()),
                |((input, path), _)| {
                    Err(format!("no record has anything at {path}, which --map names for {input}"))
                },
            )
        });
        source
    }
}

struct JsonBlock {
    texts: TextBlock,
    shared: Arc<Shared>,
    is_first: bool,
}

fn raise(flag: &AtomicBool) {
    if !flag.load(Ordering::Relaxed) {
        flag.store(true, Ordering::Relaxed);
    }
}

impl Block for JsonBlock {
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>)) {
        let Shared { mapping, layout, found, has_records, unused } = &*self.shared;
        let mut is_first = self.is_first;
        for text in self.texts.texts() {
            let parsed = as_record(
                text.parse_into(&mut scratch.record, limits::NESTING.get()),
                &scratch.record,
            );
            let Scratch { record, part, kept } = scratch;
            kept.clear();
            for path in &mapping.keeps {
                match record
                    .root()
                    .at(path)
                    .filter(|node| parsed.is_ok() && node.kind() != Kind::Null)
                {
                    Some(node) if node.is_container() => kept.push(&node.to_canonical()),
                    node => kept.push(node.map_or("", |node| node.text())),
                }
            }
            let (line, remark) = match parsed {
                Ok(()) => {
                    raise(has_records);
                    mapping
                        .rearrange(record, part, |map| found.get(map).into_iter().for_each(raise));
                    if std::mem::take(&mut is_first)
                        && let Some(note) = unused_keys(mapping.spec, record.root())
                    {
                        unused.get_or_init(|| note);
                    }
                    (text.line, mapping.scale(record))
                }
                Err(ref unreadable @ Unreadable::Json(ref error))
                    if *layout == JsonLayout::Indented =>
                {
                    (text.line + error.line as u64 - 1, Err(unreadable.to_string()))
                }
                Err(unreadable) => (text.line, Err(unreadable.to_string())),
            };
            visit(Record::new(line, record, kept, remark));
        }
    }
}
