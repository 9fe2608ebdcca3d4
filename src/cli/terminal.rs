//! Writing for a person: styles, counts, and text that came from a file.

use std::ffi::OsString;
use std::fmt::{self, Display, Write};
use std::path::Path;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::Outcome;

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();

pub fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Pass => GOOD,
        Outcome::Undetermined => UNSURE,
        Outcome::Fail | Outcome::Refused => BAD,
    }
}

static PROGRAM: OnceLock<String> = OnceLock::new();

pub fn set_program(path: Option<&OsString>) {
    if let Some(name) = path.and_then(|path| Path::new(path).file_stem()) {
        PROGRAM.get_or_init(|| name.to_string_lossy().into_owned());
    }
}

/// The name that this program was started by.
pub fn program() -> &'static str {
    PROGRAM.get().map_or("rulemint", String::as_str)
}

/// Text with its control characters spelt out, so that an input cannot redraw the terminal or fake
/// a line.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
            return formatter.write_str(self.0);
        }
        self.0.chars().try_for_each(|character| {
            let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || reorders {
                character.escape_default().fmt(formatter)
            } else {
                formatter.write_char(character)
            }
        })
    }
}

/// The same for a spec's own words, which may have several lines. The spec may be a stranger's.
pub fn prose(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(|line| Printable(line).to_string()).collect();
    lines.join("\n")
}

/// `1 receipt`, `2 receipts`.
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows of two columns, with the first as wide as its longest cell.
pub fn write_columns(
    out: &mut impl std::io::Write,
    rows: &[(String, String)],
) -> std::io::Result<()> {
    let width = rows.iter().map(|(left, _)| left.chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(left, right)| {
        writeln!(out, "  {}", format!("{left:width$}  {right}").trim_end())
    })
}
