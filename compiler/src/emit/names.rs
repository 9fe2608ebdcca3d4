//! Rust identifiers for a spec's names: in Rust's letter case, clear of its keywords, and never the
//! same twice.

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: [&str; 49] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield", "union",
];
/// Keywords that have no raw form.
const NEVER_RAW: [&str; 4] = ["self", "Self", "super", "crate"];

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Camel,
    Capitals,
}

/// The identifiers in use in one namespace.
#[derive(Clone, Default)]
pub struct Names {
    /// In the order in which they were claimed.
    claimed: Vec<String>,
    taken: HashSet<String>,
}

impl Names {
    pub fn reserving(names: &[&str]) -> Self {
        Self { claimed: Vec::new(), taken: names.iter().map(|name| (*name).to_owned()).collect() }
    }

    /// One identifier for each name, in a namespace of their own.
    pub fn each<'a>(names: impl IntoIterator<Item = &'a str>, case: Case) -> Vec<String> {
        let mut taken = Self::default();
        names.into_iter().map(|name| taken.claim(name, case)).collect()
    }

    pub fn claim(&mut self, name: &str, case: Case) -> String {
        let ascii: String = name
            .chars()
            .take(100)
            .map(|character| if character.is_ascii_alphanumeric() { character } else { '_' })
            .collect();
        let ascii =
            if ascii.trim_start_matches('_').starts_with(|first: char| first.is_ascii_alphabetic())
            {
                ascii
            } else {
                format!("n_{ascii}")
            };
        let (mut base, separator) = match case {
            Case::Snake => (ascii.to_snake_case(), "_"),
            Case::Camel => (ascii.to_upper_camel_case(), ""),
            Case::Capitals => (ascii.to_shouty_snake_case(), "_"),
        };
        if NEVER_RAW.contains(&base.as_str()) {
            base.push('_');
        }
        let mut free = base.clone();
        for number in 2.. {
            if self.taken.insert(free.clone()) {
                break;
            }
            free = format!("{base}{separator}{number}");
        }
        self.claimed.push(free.clone());
        if KEYWORDS.contains(&free.as_str()) { format!("r#{free}") } else { free }
    }

    pub fn count(&self) -> usize {
        self.claimed.len()
    }

    /// Frees all but the first `count`.
    pub fn release(&mut self, count: usize) {
        for name in self.claimed.drain(count..) {
            self.taken.remove(&name);
        }
    }
}
