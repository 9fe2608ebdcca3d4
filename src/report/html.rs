//! Writing HTML in which text stays text.

use std::fmt::{self, Display, Write};

/// So that one long cell cannot make the page large.
const MOST_CHARACTERS: usize = 600;

/// Text for an element or a quoted attribute.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.0.chars();
        characters.by_ref().take(MOST_CHARACTERS).try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' => write!(formatter, "&#{};", u32::from(character)),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                character.escape_default().fmt(formatter)
            }
            _ => formatter.write_char(character),
        })?;
        characters.next().map_or(Ok(()), |_| formatter.write_str("…"))
    }
}

/// A table whose first column names each row, and whose others are numbers.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head: String = headings
        .iter()
        .map(|heading| format!(r#"<th scope="col">{}</th>"#, Text(heading)))
        .collect();
    let body = rows.map(|row| {
        let mut cells = row.iter().map(|cell| Text(cell));
        let name = cells.next().unwrap_or(Text(""));
        format!(
            r#"<tr><th scope="row">{name}</th>{}</tr>"#,
            cells.map(|cell| format!("<td>{cell}</td>")).collect::<String>()
        )
    });
    format!(
        r#"<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{}</tbody></table></div>"#,
        body.collect::<String>()
    )
}

/// Names with their values.
pub fn terms<'a>(class: &str, terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let terms = terms
        .into_iter()
        .map(|(name, value)| format!("<div><dt>{}</dt><dd>{}</dd></div>", Text(name), Text(value)));
    format!(r#"<dl class="{class}">{}</dl>"#, terms.collect::<String>())
}

pub fn section(heading: &str, body: &str) -> String {
    format!("<section><h2>{heading}</h2>{body}</section>\n")
}
