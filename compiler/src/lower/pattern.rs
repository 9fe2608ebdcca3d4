//! Regular expressions. Each is written in the spec, so that it can be built once here to show that
//! it builds at run time.

use regex::RegexBuilder;

use super::{Builder, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::Builtin;
use crate::model::{Length, Type};

/// A pattern is tried within each of these sizes in turn, and costs in step with the first that
/// holds it. The last is the library's own limit.
const PATTERN_BYTES: [usize; 3] = [32 << 10, 512 << 10, 10 << 20];

impl Builder {
    /// One of the four functions that take a pattern. `new` is what `substitute` puts in.
    pub fn search(
        &mut self,
        builtin: Builtin,
        text: &Value,
        pattern: &Value,
        new: Option<&Value>,
    ) -> Value {
        let longest = text.greatest_size();
        let part = Type::text(Length::up_to(longest));
        let ty = match (builtin, new) {
            (_, Some(new)) => {
                Type::text(Length::up_to((longest + 1).saturating_mul(new.greatest_size() + 1)))
            }
            (Builtin::FindAll, _) => Type::list(part, Length::up_to(longest + 1)),
            (Builtin::Find, _) => part.optional(),
            _ => Type::Boolean,
        };

        // The text comes first in the spec, and second in the call.
        let mut setup = Vec::new();
        let text = if pattern.expr.is_literal() {
            text.clone()
        } else {
            self.share("text", text, &mut setup)
        };
        let arguments: Vec<_> = [pattern, &text].into_iter().chain(new).collect();
        let found = self.apply(builtin, &arguments, ty);
        self.refine(found).after(setup)
    }

    pub fn as_pattern(&mut self, value: &Value) -> Checked<Value> {
        self.vetted(value, "a pattern", |builder, pattern| {
            if !builder.valid_patterns.contains(pattern) {
                builder.build_pattern(pattern)?;
                builder.valid_patterns.insert(pattern.to_owned());
            }
            Ok(())
        })
    }

    fn build_pattern(&mut self, pattern: &str) -> Result<(), String> {
        // The runtime builds the second form to match a whole text.
        let forms = [pattern.to_owned(), format!("^(?:{pattern})$")];
        let mut result = Ok(());
        for size in PATTERN_BYTES {
            self.spend(size / 16);
            if self.is_exhausted() {
                return Err("the spec's patterns are together too large".to_owned());
            }
            result = forms
                .iter()
                .try_for_each(|form| RegexBuilder::new(form).size_limit(size).build().map(drop));
            if !matches!(result, Err(regex::Error::CompiledTooBig(_))) {
                break;
            }
        }
        result.map_err(|error| error.to_string())
    }

    /// Text from the spec itself, each of whose values passes `validate`.
    pub(super) fn vetted(
        &mut self,
        value: &Value,
        what: &str,
        validate: impl Fn(&mut Self, &str) -> Result<(), String>,
    ) -> Checked<Value> {
        let text = self.as_text(value)?;
        let Some(words) = text.ty().known_words() else {
            return Err(Diagnostic::new(
                "wrong-type",
                value.span(),
                format!("{what} must be written in the spec"),
            )
            .help("write it in single quotes, or take it from a constant table"));
        };
        self.spend(words.len());
        for word in words {
            validate(self, word).map_err(|cause| {
                Diagnostic::new("bad-pattern", value.span(), format!("`{word}` is not {what}"))
                    .help(cause)
            })?;
        }
        Ok(text)
    }
}
