//! YAML to a plain tree. Scalars stay text, so that no number passes through a float, and each
//! remembers where its characters stand in the file.

use std::collections::HashSet;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};

use super::slips;
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::{NESTING_VARIABLE, Name, SIZE_VARIABLE, Source, Span};

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Scalar(Scalar),
    Sequence(Vec<Node>),
    Mapping(Vec<(Name, Node)>),
}

#[derive(Clone, Debug)]
pub struct Scalar {
    pub text: String,
    /// Written with no quotes, so that YAML may read it as null, a boolean or a number.
    pub plain: bool,
    span: Span,
    /// The file offset of each byte, where quoting or folding has moved them.
    offsets: Option<Vec<usize>>,
}

impl Scalar {
    fn new(text: String, plain: bool, span: Span, written: &str) -> Self {
        let offsets = (text != written).then(|| align(&text, written, span.start));
        Self { text, plain, span, offsets }
    }

    pub fn of_name(name: &Name) -> Self {
        Self { text: name.text.clone(), plain: true, span: name.span, offsets: None }
    }

    /// A stretch of the text, as a scalar of its own.
    pub fn part(&self, range: Range<usize>) -> Self {
        let offsets = self
            .offsets
            .as_ref()
            .and_then(|offsets| offsets.get(range.clone()))
            .map(<[usize]>::to_vec);
        Self {
            text: self.text.get(range.clone()).unwrap_or_default().to_owned(),
            plain: true,
            span: self.span_of(range),
            offsets,
        }
    }

    pub fn unquoted(&self) -> Self {
        Self { plain: true, ..self.clone() }
    }

    pub fn is_null(&self) -> bool {
        self.plain && matches!(self.text.as_str(), "" | "~" | "null" | "Null" | "NULL")
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.text.as_str() {
            "true" | "True" | "TRUE" if self.plain => Some(true),
            "false" | "False" | "FALSE" if self.plain => Some(false),
            _ => None,
        }
    }

    /// Where in the text something that stands at `span` starts.
    pub fn index_of(&self, span: Span) -> Option<usize> {
        let inside = span.file == self.span.file && self.span.range().contains(&span.start);
        match &self.offsets {
            _ if !inside => None,
            Some(offsets) => offsets.iter().rposition(|offset| *offset == span.start),
            None => Some(span.start - self.span.start),
        }
    }

    /// The part of the text that stands at `span`.
    pub fn text_at(&self, span: Span) -> Option<&str> {
        self.text.get(
            self.index_of(span)?
                ..=self.index_of(Span { start: span.end.checked_sub(1)?, ..span })?,
        )
    }

    /// Where a part of the text stands in the file.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let offset = |index: usize| match &self.offsets {
            Some(offsets) => offsets
                .get(index)
                .copied()
                .or_else(|| Some(offsets.last()? + 1))
                .unwrap_or(self.span.start),
            None => self.span.start + index,
        };
        let end = if part.is_empty() { offset(part.start) } else { offset(part.end - 1) + 1 };
        Span { file: self.span.file, start: offset(part.start), end }
    }
}

/// Finds each character of `text` in what was written for it. One that an escape made stands where
/// the search is.
fn align(text: &str, written: &str, base: usize) -> Vec<usize> {
    let mut at = usize::from(written.starts_with(['"', '\'']) && written.len() > text.len());
    let mut offsets = Vec::with_capacity(text.len());
    for character in text.chars() {
        let rest = written.get(at..).unwrap_or_default();
        let skipped = if character.is_whitespace() { Some(0) } else { rest.find(character) };
        at += skipped.unwrap_or(0);
        offsets.extend((0..character.len_utf8()).map(|byte| base + at + byte));
        if written.get(at..).is_some_and(|rest| rest.starts_with(character)) {
            at += character.len_utf8();
        }
    }
    offsets
}

/// `tokens` counts the file's own, and those of the files that it is compiled with.
pub fn require_few_tokens(file: usize, source: &Source, tokens: usize) -> Checked<()> {
    let most = source.allowance.tokens();
    if tokens <= most {
        return Ok(());
    }
    let message = format!(
        "a spec with its libraries has at most {most} words and signs, a limit that \
         {SIZE_VARIABLE} raises"
    );
    Err(Diagnostic::new("too-large", Span { file, start: 0, end: 0 }, message))
}

pub fn parse(file: usize, source: &Source) -> Checked<Node> {
    require_few_tokens(file, source, source.tokens())?;
    let Source { text, max_nesting, .. } = source;
    let start_of_file = Span { file, start: 0, end: 0 };
    let mut open: Vec<(bool, Span, Vec<Node>)> = Vec::new();
    let mut root = None;
    for event in Parser::new_from_str(text) {
        let (event, place) = event.map_err(|error| {
            let start = text
                .char_indices()
                .nth(error.marker().index())
                .map_or(text.len(), |(offset, _)| offset);
            syntax_error(&error.info(), text, Span { file, start, end: start })
        })?;
        let Range { start, end } = place.byte_range().unwrap_or_default();
        let span = Span { file, start, end };
        let node = match event {
            Event::Alias { .. }
            | Event::Scalar { anchor_id: 1.., .. }
            | Event::SequenceStart { anchor_id: 1.., .. }
            | Event::MappingStart { anchor_id: 1.., .. } => {
                return Err(Diagnostic::new("yaml", span, "a spec has no anchors or aliases")
                    .help(
                        "to say something once, name it under `constants`, `types` or `functions`",
                    ));
            }
            Event::Scalar { tag: Some(_), .. }
            | Event::SequenceStart { tag: Some(_), .. }
            | Event::MappingStart { tag: Some(_), .. } => {
                let tag = place.tag_span().and_then(|tag| tag.byte_range());
                let span = tag.map_or(span, |Range { start, end }| Span { file, start, end });
                return Err(Diagnostic::new(
                    "yaml",
                    span,
                    "YAML reads what starts with `!` as a tag, and a spec has none",
                )
                .help("write `not` for `!`, or put the text in quotes"));
            }
            Event::Scalar { value, style, .. } => {
                let written = text.get(start..end).unwrap_or_default();
                let value = if written.is_empty() { String::new() } else { value.into_owned() };
                Node {
                    kind: NodeKind::Scalar(Scalar::new(
                        value,
                        matches!(style, ScalarStyle::Plain { .. }),
                        span,
                        written,
                    )),
                    span,
                }
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                if open.len() == *max_nesting {
                    return Err(Diagnostic::new(
                        "too-large",
                        span,
                        format!(
                            "this nests deeper than the limit of {max_nesting}, which {NESTING_VARIABLE} raises"
                        ),
                    ));
                }
                open.push((matches!(event, Event::MappingStart { .. }), span, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((is_mapping, first, children)) = open.pop() else { continue };
                let last =
                    children.last().filter(|_| start == end).map_or(span, |child| child.span);
                let kind = if is_mapping {
                    NodeKind::Mapping(pair_up(children)?)
                } else {
                    NodeKind::Sequence(children)
                };
                Node { kind, span: first.to(last) }
            }
            Event::DocumentStart { .. } if root.is_some() => {
                return Err(Diagnostic::new(
                    "yaml",
                    span,
                    "a file holds one spec, and a second document starts here",
                ));
            }
            _ => continue,
        };
        slips::check_comment(text, &node)?;
        match open.last_mut() {
            Some((_, first, children)) => {
                slips::check_item(text, *first, &node)?;
                children.push(node);
            }
            None => root = Some(node),
        }
    }
    root.ok_or_else(|| Diagnostic::new("yaml", start_of_file, "the file is empty"))
}

fn pair_up(children: Vec<Node>) -> Checked<Vec<(Name, Node)>> {
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let NodeKind::Scalar(scalar) = key.kind else {
            return Err(
                Diagnostic::new("yaml", key.span, "a key must be a plain word").help(QUOTE_BRACES)
            );
        };
        if !seen.insert(scalar.text.clone()) {
            return Err(Diagnostic::new(
                "repeated-key",
                key.span,
                format!("the key `{}` is repeated", scalar.text),
            )
            .help("remove or rename one of the two"));
        }
        entries.push((Name::new(scalar.text, key.span), value));
    }
    Ok(entries)
}

pub const QUOTE_BRACES: &str =
    "YAML reads what starts with `{` or `[` as a collection: put the whole text in quotes";

/// Names the usual slips, which the parser reports in YAML's own terms.
fn syntax_error(info: &str, text: &str, span: Span) -> Box<Diagnostic> {
    let (before, after) = text.split_at_checked(span.start).unwrap_or((text, ""));
    let line = format!(
        "{}{}",
        before.rsplit('\n').next().unwrap_or_default(),
        after.lines().next().unwrap_or_default()
    );
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim_start());
    let help = if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if text.contains(":\u{a0}") {
        "a no-break space follows a colon, where YAML needs an ordinary space"
    } else if value.starts_with(['{', '[']) {
        QUOTE_BRACES
    } else if value.starts_with(['"', '\'']) {
        "a value that starts with a quote must end with it: write `>-` and put the value on the next line"
    } else if value.contains(": ") || value.ends_with(':') {
        "a colon before a space starts a new key: put the whole text in quotes"
    } else {
        "check the indentation of this line and the one before it"
    };
    Diagnostic::new(
        "yaml",
        Span { end: span.start + 1, ..span },
        format!("this is not valid YAML: {info}"),
    )
    .help(help)
}

#[cfg(test)]
mod tests {
    use serde_yaml::Value;

    use super::*;

    fn agree(ours: &Node, theirs: &Value) -> bool {
        match (&ours.kind, theirs) {
            (NodeKind::Mapping(ours), Value::Mapping(theirs)) => {
                let same =
                    |((key, ours), (their_key, theirs)): (&(Name, Node), (&Value, &Value))| {
                        their_key.as_str() == Some(&key.text) && agree(ours, theirs)
                    };
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(same)
            }
            (NodeKind::Sequence(ours), Value::Sequence(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(ours, theirs)| agree(ours, theirs))
            }
            (NodeKind::Scalar(ours), Value::Null) => ours.is_null(),
            (NodeKind::Scalar(ours), Value::Bool(theirs)) => ours.boolean() == Some(*theirs),
            (NodeKind::Scalar(ours), Value::Number(theirs)) => {
                ours.plain && ours.text.parse().ok() == theirs.as_f64()
            }
            (NodeKind::Scalar(ours), Value::String(theirs)) => {
                ours.text == *theirs && !ours.is_null() && ours.boolean().is_none()
            }
            _ => false,
        }
    }

    #[test]
    fn serde_yaml_reads_every_spec_to_the_same_values() {
        let sources = crate::read_directory("../spec".as_ref(), Vec::new()).unwrap();
        assert!(!sources.specs.is_empty());
        let long_hex = regex::Regex::new(" (0x[0-9a-f]{17,})").unwrap();
        for source in sources.specs.iter().chain(sources.libraries.iter().map(|(_, source)| source))
        {
            // Its `Value` stops at 64 bits, so wider hex constants are given to both as text.
            let text = long_hex.replace_all(&source.text, " '$1'");
            assert!(
                agree(
                    &parse(0, &Source::new("", &text)).unwrap(),
                    &serde_yaml::from_str(&text).unwrap()
                ),
                "{}",
                source.path
            );
        }
    }
}
