//! A mistake in a spec: what is wrong, where, and what to do about it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::{Sources, Span};

/// One mistake, or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind, which stays the same from release to release.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// A fix.
    pub help: Option<String>,
    /// What is written under the place, such as values that show the mistake.
    pub label: Option<String>,
    /// Whether the spec compiles all the same.
    pub is_warning: bool,
    /// After this one, all others would only repeat it.
    is_last: bool,
    span: Span,
    /// Other places that it concerns, such as the call of the function that it is in.
    notes: Vec<(Span, String)>,
}

impl Diagnostic {
    /// Stands for a mistake that has been reported already, so that it does not cause others.
    const ECHO: &'static str = "";

    pub(crate) fn new(code: &'static str, span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            code,
            message: message.into(),
            help: None,
            label: None,
            is_warning: false,
            is_last: false,
            span,
            notes: Vec::new(),
        })
    }

    pub(crate) fn echo() -> Box<Self> {
        Self::new(Self::ECHO, Span::default(), "")
    }

    pub(crate) fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn label(mut self: Box<Self>, label: String) -> Box<Self> {
        self.label = Some(label);
        self
    }

    pub(crate) fn warning(mut self: Box<Self>) -> Box<Self> {
        self.is_warning = true;
        self
    }

    pub(crate) fn last(mut self: Box<Self>) -> Box<Self> {
        self.is_last = true;
        self
    }

    pub(crate) fn concerns(&self, span: Span) -> bool {
        self.span == span
    }

    pub(crate) fn note(mut self: Box<Self>, span: Span, note: impl Into<String>) -> Box<Self> {
        self.notes.push((span, note.into()));
        self
    }

    /// Offers the closest of `known`, or else lists them if they are few.
    pub(crate) fn suggest<'a>(
        self: Box<Self>,
        typed: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Box<Self> {
        let known: Vec<_> = known.into_iter().collect();
        match closest(typed, known.iter().copied()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if (1..=24).contains(&known.len()) => {
                self.help(format!("expected one of: {}", known.join(", ")))
            }
            None => self,
        }
    }

    /// The file, line and column, both from 1.
    #[must_use]
    pub fn position<'a>(&self, sources: &'a Sources) -> (&'a str, usize, usize) {
        let Some(source) = sources.file(self.span.file) else { return ("", 1, 1) };
        let before = source.text.get(..self.span.start).unwrap_or_default();
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        (&source.path, before.matches('\n').count() + 1, column)
    }

    /// The text that it underlines.
    #[must_use]
    pub fn underlined<'a>(&self, sources: &'a Sources) -> &'a str {
        sources
            .file(self.span.file)
            .and_then(|source| source.text.get(self.span.range()))
            .unwrap_or_default()
    }

    /// The diagnostic with its source line, as a person reads it.
    #[must_use]
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let snippet = |span: Span, kind: AnnotationKind| {
            let source = sources.file(span.file)?;
            let range = source.text.floor_char_boundary(span.start)
                ..source.text.ceil_char_boundary(span.end);
            Some(Snippet::source(&source.text).path(&source.path).annotation(
                kind.span(range).label(self.label.as_ref().filter(|_| span == self.span)),
            ))
        };
        let title = if self.is_warning { Level::WARNING } else { Level::ERROR }
            .primary_title(&self.message)
            .id(self.code);
        let mut groups = vec![
            Group::with_title(title)
                .elements(snippet(self.span, AnnotationKind::Primary))
                .elements(self.help.iter().map(|help| Level::HELP.message(help))),
        ];
        groups.extend(self.notes.iter().map(|(span, note)| {
            Group::with_title(Level::NOTE.secondary_title(note))
                .elements(snippet(*span, AnnotationKind::Context))
        }));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&groups)
    }
}

pub(crate) fn closest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    /// A distance takes the product of two lengths, and nobody types a longer name.
    const LONGEST: usize = 64;
    let typed = typed.to_lowercase();
    let known = known.into_iter().filter(|name| name.len().max(typed.len()) <= LONGEST);
    let distances = known.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    distances.filter(|(distance, _)| *distance <= typed.len() / 3).min().map(|(_, name)| name)
}

/// The result of a step that stops at its first mistake.
pub(crate) type Checked<T> = Result<T, Box<Diagnostic>>;

/// The mistakes found so far. Steps that do not depend on each other all report here.
#[derive(Default)]
pub(crate) struct Diagnostics {
    found: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        /// Nobody reads more mistakes or warnings than this, and each takes a while to show.
        const MOST_OF_A_KIND: usize = 100;

        let alike = self.found.iter().filter(|found| found.is_warning == diagnostic.is_warning);
        let has_room =
            alike.count() < MOST_OF_A_KIND && !self.found.iter().any(|found| found.is_last);
        if has_room && diagnostic.code != Diagnostic::ECHO && !self.found.contains(&diagnostic) {
            self.found.push(diagnostic);
        }
    }

    /// Takes over those of one spec. A library's mistake is found by each spec that uses it.
    pub fn absorb(&mut self, other: Self) {
        for diagnostic in other.found {
            if !self.found.contains(&diagnostic) {
                self.found.push(diagnostic);
            }
        }
    }

    #[cfg(feature = "emit")]
    pub fn count(&self) -> usize {
        self.found.len()
    }

    pub fn has_mistakes(&self) -> bool {
        self.found.iter().any(|diagnostic| !diagnostic.is_warning)
    }

    pub fn keep<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|diagnostic| self.add(*diagnostic)).ok()
    }

    pub fn in_source_order(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|diagnostic| diagnostic.span);
        self.found
    }
}
