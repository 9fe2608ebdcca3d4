//! Declarations to types: the built-in type names, ranges, bounds and defaults.

use std::rc::Rc;

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::lower::literal_text;
use crate::model::{
    Declared, DeclaredField, DeclaredRecord, EnumType, Length, NumberType, Presence, Range, Type,
    Unit, Width, calendar, power_of_ten,
};
use crate::resolve::distinct;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Declaration, TypeKind, TypeSyntax};
use crate::syntax::yaml::{Node, NodeKind};

const MOST_ITEMS: u64 = 1_000_000;
const LONGEST_TEXT: u64 = 100_000;
const LONGEST_DECLARED: u64 = u32::MAX as u64;
const DECIMAL_DIGITS: u32 = 20;
const DECIMAL_PLACES: u32 = 12;
const MOST_DIGITS: u32 = 1000;
const WIDEST_DECLARED: u64 = 4096;
const MOST_PARTS: usize = 2000;
const DEEPEST_DECLARED: usize = 256;
const TYPE_NAMES: [&str; 14] = [
    "u64",
    "u128",
    "u256",
    "i64",
    "decimal",
    "boolean",
    "text",
    "bytes",
    "bytes32",
    "address",
    "date",
    "timestamp",
    "json",
    "list of",
];

#[derive(Clone)]
pub enum NamedType<'s> {
    Unchecked(&'s Declaration),
    BeingChecked,
    Checked(Declared),
    /// Its mistake has been reported.
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Min,
    Max,
}

impl Checker<'_> {
    pub(super) fn declared_field(&mut self, declaration: &Declaration) -> Checked<DeclaredField> {
        let declared = self.declaration(declaration)?;
        let presence = match &declaration.default {
            Some(default) => Presence::Default(self.default(default, &declared)?),
            None if declaration.optional => Presence::Optional,
            None => Presence::Required,
        };
        let mut error = None;
        if let Some(code) = &declaration.error {
            self.usage.codes.insert(code.text.clone());
            error = Some(self.definitions.error(code)?.0);
        }
        Ok(DeclaredField {
            name: declaration.name.text.clone(),
            doc: declaration.doc.clone(),
            declared,
            presence,
            error,
        })
    }

    /// `None` if the spec has no type of this name.
    pub(super) fn named_type(&mut self, name: &Name) -> Checked<Option<Declared>> {
        let declaration = match self.types.get(name.text.as_str()).cloned() {
            None => return Ok(None),
            Some(NamedType::Checked(declared)) => return Ok(Some(declared)),
            Some(NamedType::Broken) => return Err(Diagnostic::echo()),
            Some(NamedType::BeingChecked) => {
                return Err(Diagnostic::new(
                    "cycle",
                    name.span,
                    format!("the type `{name}` contains itself"),
                ));
            }
            Some(NamedType::Unchecked(declaration)) => declaration,
        };

        self.types.insert(&declaration.name.text, NamedType::BeingChecked);
        let declared = if declaration.optional
            || declaration.default.is_some()
            || declaration.error.is_some()
        {
            let message =
                "`optional`, `default` and `error` belong to an input or a field, not to a type";
            Err(Diagnostic::new("misplaced-key", declaration.name.span, message))
        } else {
            self.declaration(declaration)
        };
        let checked = declared
            .as_ref()
            .map_or(NamedType::Broken, |declared| NamedType::Checked(declared.clone()));
        self.types.insert(&declaration.name.text, checked);
        declared.map(Some)
    }

    fn declaration(&mut self, declaration: &Declaration) -> Checked<Declared> {
        let name = &declaration.name;
        let mut declared = self
            .owned_by(&name.text, |checker| checker.declared(&declaration.ty, &declaration.doc))?;
        if let Some(min) = &declaration.min {
            self.apply_bound(&mut declared, Bound::Min, min)?;
        }
        if let Some(max) = &declaration.max {
            self.apply_bound(&mut declared, Bound::Max, max)?;
        }

        match &mut declared {
            Declared::Number { number, as_number, as_given } if number.unit.is_decimal() => {
                *as_number = declaration.as_number.unwrap_or(*as_number);
                *as_given |= declaration.as_given;
            }
            _ if declaration.as_given || declaration.as_number.is_some() => {
                let message = "`written_as` and `as_given` are for numbers";
                return Err(Diagnostic::new("misplaced-key", name.span, message));
            }
            _ => {}
        }
        Ok(declared)
    }

    pub(super) fn declared(&mut self, syntax: &TypeSyntax, doc: &str) -> Checked<Declared> {
        let declared = self.nested(syntax.span, |checker| checker.declared_by_kind(syntax, doc))?;
        let extent = declared.ty().extent(MOST_PARTS);
        self.builder.spend(16 * extent.parts);
        if extent.parts > MOST_PARTS || extent.depth > DEEPEST_DECLARED {
            let message = format!(
                "this type has more than {MOST_PARTS} parts, or nests more than {DEEPEST_DECLARED} deep"
            );
            return Err(Diagnostic::new("too-large", syntax.span, message));
        }
        Ok(declared)
    }

    fn declared_by_kind(&mut self, syntax: &TypeSyntax, doc: &str) -> Checked<Declared> {
        match &syntax.kind {
            TypeKind::Invalid => Err(Diagnostic::echo()),
            TypeKind::Named(name, arguments) => match self.named_type(name)? {
                Some(declared) if arguments.is_empty() => Ok(declared),
                _ => self.built_in_type(name, arguments),
            },
            TypeKind::Range(low, high) => self.range_type(low, high, syntax.span),
            TypeKind::Words(words) => self.enum_type(words, doc, syntax.span),
            TypeKind::Record(fields) => {
                let name = self.place.owner.clone();
                let fields = fields
                    .iter()
                    .map(|field| self.declared_field(field))
                    .collect::<Checked<_>>()?;
                Ok(Declared::Record(Rc::new(DeclaredRecord { name, doc: doc.to_owned(), fields })))
            }
            TypeKind::List { item, keyed } => {
                let item = self.as_item(|checker| checker.declared(item, ""))?;
                Ok(Declared::List {
                    item: Rc::new(item),
                    length: Length::up_to(MOST_ITEMS),
                    keyed: *keyed,
                })
            }
        }
    }

    fn range_type(&mut self, low: &ast::Expr, high: &ast::Expr, span: Span) -> Checked<Declared> {
        let low = self.fixed_number(low)?;
        let high = self.fixed_number(high)?;
        match low.unit.join(high.unit) {
            Some(unit) if low.range_in(unit).low <= high.range_in(unit).low => {
                self.number_type(low.range_in(unit).hull(&high.range_in(unit)), unit, span)
            }
            _ => Err(Diagnostic::new("empty-range", span, "this range holds nothing")
                .help("write the lower end first")),
        }
    }

    fn enum_type(&mut self, words: &[Name], doc: &str, span: Span) -> Checked<Declared> {
        self.builder.spend(16 * words.len());
        let folded: Vec<_> =
            words.iter().map(|word| Name::new(word.text.to_lowercase(), word.span)).collect();
        distinct(&folded).map_err(|twice| {
            twice.help("words match in any letter case, so they must differ in more than that")
        })?;
        if words.is_empty() || words.iter().any(|word| word.text.is_empty()) {
            return Err(Diagnostic::new("wrong-shape", span, "expected a list of words"));
        }
        let words: Vec<_> = words.iter().map(|word| word.text.clone()).collect();
        self.scope.add_words(words.iter().cloned());
        Ok(Declared::Enum(Rc::new(EnumType {
            name: self.place.owner.clone(),
            doc: doc.to_owned(),
            words,
        })))
    }

    fn built_in_type(&mut self, name: &Name, arguments: &[ast::Expr]) -> Checked<Declared> {
        let size_after = |prefix: &str| {
            name.text
                .strip_prefix(prefix)?
                .parse()
                .ok()
                .filter(|size| (1..=WIDEST_DECLARED).contains(size))
        };
        match (name.text.as_str(), arguments) {
            ("decimal", []) => self.decimal_type(DECIMAL_DIGITS, DECIMAL_PLACES, name.span),
            ("decimal", [digits, places]) => {
                let digits = self.small_constant(digits, MOST_DIGITS)?;
                let places = self.small_constant(places, MOST_DIGITS)?;
                self.decimal_type(digits, places, name.span)
            }
            ("boolean", []) => Ok(Declared::Boolean),
            ("json", []) => Ok(Declared::Json),
            ("address", []) => Ok(Declared::Address),
            ("text", []) => Ok(Declared::Text(Length::up_to(LONGEST_TEXT))),
            ("bytes", []) => Ok(Declared::Bytes(Length::up_to(LONGEST_TEXT))),
            ("date", []) => Ok(Declared::number(calendar::dates(), Unit::Date)),
            ("timestamp", []) => Ok(Declared::number(calendar::instants(), Unit::Instant)),
            (_, []) if let Some(length) = size_after("bytes") => {
                Ok(Declared::Bytes(Length::exactly(length)))
            }
            (_, []) if let Some(bits) = size_after("u") => {
                self.number_type(Width { bits, signed: false }.range(), Unit::WHOLE, name.span)
            }
            (_, []) if let Some(bits) = size_after("i") => {
                self.number_type(Width { bits, signed: true }.range(), Unit::WHOLE, name.span)
            }
            (_, []) => {
                Err(Diagnostic::new("unknown-name", name.span, format!("`{name}` is not a type"))
                    .suggest(&name.text, self.types.keys().copied().chain(TYPE_NAMES)))
            }
            _ => {
                let message = "the one type with arguments is `decimal(digits, places)`";
                Err(Diagnostic::new("wrong-arguments", name.span, message)
                    .help("bound other types with `min` and `max`"))
            }
        }
    }

    fn decimal_type(&self, digits: u32, places: u32, span: Span) -> Checked<Declared> {
        let largest = power_of_ten(digits + places) - 1;
        self.number_type(Range::new(-&largest, largest), Unit::places(places), span)
    }

    fn number_type(&self, range: Range, unit: Unit, span: Span) -> Checked<Declared> {
        if Width::of(&range).bits > 2 * WIDEST_DECLARED {
            return Err(Diagnostic::new(
                "too-wide",
                span,
                "this type is wider than any input may be",
            ));
        }
        let as_number = self.definitions.spec.numbers_as_json;
        Ok(Declared::Number { number: NumberType::new(range, unit), as_number, as_given: false })
    }

    /// A number or date that no input changes.
    fn fixed_number(&mut self, syntax: &ast::Expr) -> Checked<NumberType> {
        let value = self.with_no_names(|checker| checker.expression(syntax))?;
        match value.constant() {
            Some(_) => Ok(value.ty().as_number().clone()),
            None => Err(value.mismatch("a constant number")),
        }
    }

    fn apply_bound(
        &mut self,
        declared: &mut Declared,
        bound: Bound,
        syntax: &ast::Expr,
    ) -> Checked<()> {
        let end = self.fixed_number(syntax)?;
        let applied = match declared {
            Declared::Number { number, .. } => bound_number(number, bound, end),
            Declared::Text(length) | Declared::Bytes(length) | Declared::List { length, .. } => {
                bound_length(length, bound, &end)
            }
            _ => {
                let message = "`min` and `max` bound numbers, dates, timestamps and lengths";
                return Err(Diagnostic::new("misplaced-key", syntax.span, message));
            }
        };
        applied.map_err(|wanted| {
            Diagnostic::new("empty-range", syntax.span, format!("this bound must be {wanted}"))
        })
    }

    /// A default is read as an input is, so it is kept as text. Here it is only held to the type.
    fn default(&mut self, node: &Node, declared: &Declared) -> Checked<String> {
        let text = match (&node.kind, declared) {
            (NodeKind::Sequence(items), Declared::List { length, keyed: false, .. }) => {
                (items.is_empty() && length.min == 0).then(|| "[]".to_owned())
            }
            (NodeKind::Mapping(entries), Declared::List { length, keyed: true, .. }) => {
                (entries.is_empty() && length.min == 0).then(|| "{}".to_owned())
            }
            (NodeKind::Mapping(entries), Declared::Record(record)) => {
                let needs_nothing =
                    record.fields.iter().all(|field| field.presence != Presence::Required);
                (entries.is_empty() && needs_nothing).then(|| "{}".to_owned())
            }
            (NodeKind::Scalar(scalar), _) if !scalar.is_null() => {
                let value = match declared {
                    Declared::Number { .. } | Declared::Boolean => self.scalar(&scalar.unquoted()),
                    _ => self.builder.word(scalar.text.trim()),
                };
                let value = self.builder.read_literal(&value, &declared.ty());
                literal_text(&value.expr).filter(|_| declared.ty().contains(value.ty()))
            }
            _ => None,
        };
        text.ok_or_else(|| {
            Diagnostic::new(
                "bad-default",
                node.span,
                format!("this default does not fit the type: {declared}"),
            )
            .help("a default is one value of the type, or else `[]` or `{}`")
        })
    }
}

/// The error says what the bound must be.
fn bound_number(number: &mut NumberType, bound: Bound, mut end: NumberType) -> Result<(), String> {
    // A day stands for all of itself, in UTC.
    if number.unit == Unit::Instant && end.unit == Unit::Date {
        let within_the_day = if bound == Bound::Min { 0 } else { calendar::NANOSECONDS_A_DAY - 1 };
        let instant = end.range.low * calendar::NANOSECONDS_A_DAY + within_the_day;
        end = NumberType::new(Range::point(instant), Unit::Instant);
    }
    let ty = Type::from(number.clone());
    let count = end.range_in(number.unit).low;
    if !ty.contains(&end.into()) {
        return Err(format!("{ty} {}", number.span_in_words()));
    }

    let range = match bound {
        Bound::Min => Range::new(count, number.range.high.clone()),
        Bound::Max => Range::new(number.range.low.clone(), count),
    };
    *number = NumberType::new(range, number.unit);
    Ok(())
}

fn bound_length(length: &mut Length, bound: Bound, end: &NumberType) -> Result<(), String> {
    let count = u64::try_from(&end.range.low).ok();
    *length = match (
        bound,
        count.filter(|count| end.unit == Unit::WHOLE && *count <= LONGEST_DECLARED),
    ) {
        (Bound::Min, Some(min)) => Length::new(min, length.max.max(min)),
        (Bound::Max, Some(max)) if max >= length.min => Length::new(length.min, max),
        _ => return Err("a length, and `max` no less than `min`".to_owned()),
    };
    Ok(())
}
