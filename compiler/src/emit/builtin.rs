//! Each built-in's path in the runtime.

use super::literal::string_literal;
use super::names::Case;
use super::printer::Printer;
use crate::ir::{Builtin, Expr, KeyMatch, Kind};
use crate::model::Type;

/// How a built-in is called.
#[derive(Clone, Copy)]
enum Call {
    Function(&'static str),
    /// A function whose first argument is the arena.
    InArena(&'static str),
    /// A function that is generic in its result.
    ForResult(&'static str),
    /// A method of the first argument.
    Method(&'static str),
    MethodInArena(&'static str),
}

fn call_of(builtin: Builtin) -> Call {
    use Call::{ForResult, Function, InArena, Method, MethodInArena};
    match builtin {
        Builtin::Absolute => Function("numeric::abs"),
        Builtin::Power => Function("numeric::pow"),
        Builtin::RootInQuarters => Function("numeric::root_in_quarters"),
        Builtin::AddQuotient => Function("numeric::add_quotient"),

        Builtin::Upper => InArena("text::upper"),
        Builtin::Lower => InArena("text::lower"),
        Builtin::Trim => Function("text::trim"),
        Builtin::Contains => Function("text::contains"),
        Builtin::StartsWith => Function("text::starts_with"),
        Builtin::EndsWith => Function("text::ends_with"),
        Builtin::Replace => InArena("text::replace"),
        Builtin::PadLeft => InArena("text::pad_left"),
        Builtin::PadRight => InArena("text::pad_right"),
        Builtin::Split => InArena("text::split"),
        Builtin::Characters => InArena("text::characters"),
        Builtin::Join => InArena("text::join"),
        Builtin::TextLength => Function("text::length"),
        Builtin::TextSlice => Function("text::slice"),
        Builtin::TextPosition => Function("text::position"),
        Builtin::Signed => InArena("text::signed"),
        Builtin::Grouped => InArena("text::grouped"),

        Builtin::Matches => Method("matches"),
        Builtin::Find => Method("find"),
        Builtin::FindAll => MethodInArena("find_all"),
        Builtin::Substitute => MethodInArena("substitute"),

        Builtin::WordText => Method("word"),
        Builtin::ParseWord => ForResult("word"),
        Builtin::ParseNumber => ForResult("number_in"),
        Builtin::ParseDate => Function("calendar::date_in"),
        Builtin::ParseInstant => Function("calendar::instant_in"),
        Builtin::ParseHex => InArena("bytes::from_hex"),

        Builtin::Utf8 => Method("as_bytes"),
        Builtin::Sha256 => InArena("bytes::sha256"),
        Builtin::Keccak256 => InArena("bytes::keccak256"),
        Builtin::Hex => InArena("bytes::hex"),
        Builtin::ToBytes => InArena("bytes::of_integer"),
        Builtin::ToInteger => ForResult("bytes::to_integer"),

        Builtin::Length => Function("list::length"),
        Builtin::Slice => Function("list::slice"),
        Builtin::Concat => InArena("list::concat"),
        Builtin::Reverse => InArena("list::reverse"),
        Builtin::Position => Function("list::position"),
        Builtin::Item => Function("list::item"),
        Builtin::Lookup(matching) | Builtin::HasKey(matching) => Function(match matching {
            KeyMatch::Equal => "list::lookup",
            KeyMatch::SameNumber => "list::lookup_number",
        }),
        Builtin::Worst => ForResult("worst"),

        Builtin::Year => Function("calendar::year"),
        Builtin::Month => Function("calendar::month"),
        Builtin::Day => Function("calendar::day"),
        Builtin::Weekday => Function("calendar::weekday"),
        Builtin::DayOfYear => Function("calendar::day_of_year"),
        Builtin::DaysInMonth => Function("calendar::days_in_month"),
        Builtin::DaysInYear => Function("calendar::days_in_year"),
        Builtin::DateOf => Function("calendar::date_of"),
        Builtin::AddMonths => Function("calendar::add_months"),
        Builtin::FormatDate => InArena("calendar::format_date"),
        Builtin::FormatInstant => InArena("calendar::format_instant"),

        Builtin::JsonMember => Method("member"),
        Builtin::JsonItems => MethodInArena("items"),
        Builtin::JsonText => MethodInArena("text"),
    }
}

pub fn takes_arena(builtin: Builtin) -> bool {
    matches!(call_of(builtin), Call::InArena(_) | Call::MethodInArena(_))
}

impl Printer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> String {
        let mut printed = self.arguments(builtin, arguments);
        let call = match call_of(builtin) {
            Call::Function(path) => format!("{path}({})", printed.join(", ")),
            Call::InArena(path) => format!("{path}(arena, {})", printed.join(", ")),
            Call::ForResult(path) => {
                format!(
                    "{path}::<{}>({})",
                    self.module.rust_type(ty.present(), "'_"),
                    printed.join(", ")
                )
            }
            Call::Method(name) => format!("{}.{name}({})", printed.remove(0), printed.join(", ")),
            Call::MethodInArena(name) => {
                format!("{}.{name}(arena, {})", printed.remove(0), printed.join(", "))
            }
        };

        // An optional inside a list or a map is not made optional twice.
        let item = || arguments.first().map(|list| &list.ty.as_list().item);
        match builtin {
            Builtin::HasKey(_) => format!("{call}.is_some()"),
            Builtin::Item if item().is_some_and(Type::is_optional) => format!("{call}.flatten()"),
            Builtin::Lookup(_)
                if item().and_then(Type::as_pair).is_some_and(|[_, value]| value.is_optional()) =>
            {
                format!("{call}.flatten()")
            }
            _ => call,
        }
    }

    fn arguments(&mut self, builtin: Builtin, arguments: &[Expr]) -> Vec<String> {
        match (builtin, arguments) {
            (Builtin::Concat | Builtin::Worst, _) => vec![format!("&[{}]", self.list(arguments))],
            (
                Builtin::Matches | Builtin::Find | Builtin::FindAll | Builtin::Substitute,
                [pattern, rest @ ..],
            ) => {
                vec![self.pattern(pattern), self.list(rest)]
            }
            _ => arguments.iter().map(|argument| self.expression(argument)).collect(),
        }
    }

    fn pattern(&mut self, text: &Expr) -> String {
        let new = |source: &str| format!("Pattern::new({})", string_literal(source));
        if let Kind::Text(source) = &*text.kind {
            return self.module.item(
                "pattern",
                Case::Capitals,
                "static ",
                format!(": Pattern = {};", new(source)),
            );
        }
        let sources: Vec<_> =
            text.ty.known_words().into_iter().flatten().map(|source| new(source)).collect();
        let definition = format!(": [Pattern; {}] = [{}];", sources.len(), sources.join(", "));
        let patterns = self.module.item("patterns", Case::Capitals, "static ", definition);
        format!("Pattern::among(&{patterns}, {})", self.expression(text))
    }
}
