//! Declarations to types: the built-in type names, ranges, bounds and defaults.

use std::rc::Rc;

use num_bigint::BigInt;

use super::Checker;
use super::definitions::NamedType;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::{
    Declared, DeclaredField, DeclaredRecord, EnumType, Length, NumberType, Presence, Range, Type,
    Unit, Width, calendar, power_of_ten,
};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Declaration, TypeKind, TypeSyntax};
use crate::syntax::yaml::{Node, NodeKind};

const MOST_ITEMS: u64 = 1_000_000;
const LONGEST_TEXT: u64 = 100_000;
const LONGEST_DECLARED: u64 = u32::MAX as u64;
const DECIMAL_DIGITS: u32 = 20;
const DECIMAL_PLACES: u32 = 12;
const WIDEST_DECLARED: u64 = 4096;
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

impl Checker<'_> {
    pub(super) fn declared_field(&mut self, declaration: &Declaration) -> Checked<DeclaredField> {
        let declared = self.declaration(declaration)?;
        let presence = match &declaration.default {
            Some(default) => Presence::Default(self.default(default, &declared)?),
            None if declaration.optional => Presence::Optional,
            None => Presence::Required,
        };
        let error = declaration
            .error
            .as_ref()
            .map(|code| self.definitions.error(code))
            .transpose()?
            .map(|error| error.code.text.clone());
        Ok(DeclaredField {
            name: declaration.name.text.clone(),
            doc: declaration.doc.clone(),
            declared,
            presence,
            error,
        })
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Checked<Option<Declared>> {
        let Some(state) = self.definitions.types.get_mut(name.text.as_str()) else {
            return Ok(None);
        };
        let declaration = match state.clone() {
            NamedType::Checked(declared) => return declared.map(Some).ok_or_else(Diagnostic::echo),
            NamedType::BeingChecked => {
                return Err(Diagnostic::new(
                    "cycle",
                    name.span,
                    format!("the type `{name}` contains itself"),
                ));
            }
            NamedType::Unchecked(declaration) => declaration,
        };
        *state = NamedType::BeingChecked;
        let declared = if declaration.optional
            || declaration.default.is_some()
            || declaration.error.is_some()
        {
            Err(Diagnostic::new(
                "misplaced-key",
                declaration.name.span,
                "`optional`, `default` and `error` belong to an input or a field, not to a type",
            ))
        } else {
            self.declaration(declaration)
        };
        self.definitions
            .types
            .insert(&declaration.name.text, NamedType::Checked(declared.as_ref().ok().cloned()));
        declared.map(Some)
    }

    fn declaration(&mut self, declaration: &Declaration) -> Checked<Declared> {
        let mut declared = self.owned_by(&declaration.name, |checker| {
            checker.declared(&declaration.ty, &declaration.doc)
        })?;
        for (bound, is_min) in [(&declaration.min, true), (&declaration.max, false)] {
            if let Some(bound) = bound {
                self.apply_bound(&mut declared, bound, is_min)?;
            }
        }
        match &mut declared {
            Declared::Number {
                number: NumberType { unit: Unit::Decimal { .. }, .. },
                as_number,
                as_given,
            } => {
                *as_number = declaration.as_number.unwrap_or(*as_number);
                *as_given |= declaration.as_given;
            }
            _ if declaration.as_given || declaration.as_number.is_some() => {
                return Err(Diagnostic::new(
                    "misplaced-key",
                    declaration.name.span,
                    "`written_as` and `as_given` are for numbers",
                ));
            }
            _ => {}
        }
        Ok(declared)
    }

    pub(super) fn declared(&mut self, syntax: &TypeSyntax, doc: &str) -> Checked<Declared> {
        let (name, doc) = (self.place.owner.clone(), doc.to_owned());
        Ok(match &syntax.kind {
            TypeKind::Invalid => return Err(Diagnostic::echo()),
            TypeKind::Named(name, arguments) => match self.named_type(name)? {
                Some(declared) if arguments.is_empty() => declared,
                _ => self.built_in_type(name, arguments)?,
            },
            TypeKind::Range(low, high) => {
                let (low, high) = (self.fixed_number(low)?, self.fixed_number(high)?);
                let unit = low
                    .unit
                    .join(high.unit)
                    .filter(|unit| low.range_in(*unit).low <= high.range_in(*unit).low);
                let unit = unit.ok_or_else(|| {
                    Diagnostic::new("empty-range", syntax.span, "this range holds nothing")
                        .help("write the lower end first")
                })?;
                self.number_type(low.range_in(unit).hull(&high.range_in(unit)), unit, syntax.span)?
            }
            TypeKind::Words(words) => {
                let folded: Vec<_> = words
                    .iter()
                    .map(|word| Name::new(word.text.to_lowercase(), word.span))
                    .collect();
                super::definitions::distinct(&folded).map_err(|twice| {
                    twice.help(
                        "words match in any letter case, so they must differ in more than that",
                    )
                })?;
                if words.is_empty() || words.iter().any(|word| word.text.is_empty()) {
                    return Err(Diagnostic::new(
                        "wrong-shape",
                        syntax.span,
                        "expected a list of words",
                    ));
                }
                let words: Vec<_> = words.iter().map(|word| word.text.clone()).collect();
                self.definitions.words.extend(words.iter().cloned());
                Declared::Enum(Rc::new(EnumType { name, doc, words }))
            }
            TypeKind::Record(fields) => {
                let fields = fields
                    .iter()
                    .map(|field| self.declared_field(field))
                    .collect::<Checked<_>>()?;
                let record = Declared::Record(Rc::new(DeclaredRecord { name, doc, fields }));
                if record.ty().size(2000) > 2000 {
                    return Err(Diagnostic::new(
                        "too-large",
                        syntax.span,
                        "this type has more than 2000 parts",
                    ));
                }
                record
            }
            TypeKind::List { item, keyed } => {
                let item = self.within(
                    |place| place.owner.push_str("_item"),
                    |checker| checker.declared(item, ""),
                )?;
                Declared::List {
                    item: Rc::new(item),
                    length: Length::up_to(MOST_ITEMS),
                    keyed: *keyed,
                }
            }
        })
    }

    fn built_in_type(&mut self, name: &Name, arguments: &[ast::Expr]) -> Checked<Declared> {
        let sized = |prefix: &str| {
            name.text
                .strip_prefix(prefix)?
                .parse()
                .ok()
                .filter(|size| (1..=WIDEST_DECLARED).contains(size))
        };
        let (digits, places) = match (name.text.as_str(), arguments) {
            ("decimal", []) => (DECIMAL_DIGITS, DECIMAL_PLACES),
            ("decimal", [digits, places]) => {
                (self.small_constant(digits, 1000)?, self.small_constant(places, 1000)?)
            }
            ("boolean", []) => return Ok(Declared::Boolean),
            ("json", []) => return Ok(Declared::Json),
            ("address", []) => return Ok(Declared::Address),
            ("text", []) => return Ok(Declared::Text(Length::up_to(LONGEST_TEXT))),
            ("bytes", []) => return Ok(Declared::Bytes(Length::up_to(LONGEST_TEXT))),
            ("date", []) => return Ok(Declared::number(calendar::dates(), Unit::Date)),
            ("timestamp", []) => return Ok(Declared::number(calendar::instants(), Unit::Instant)),
            (_, []) if let Some(length) = sized("bytes") => {
                return Ok(Declared::Bytes(Length::exactly(length)));
            }
            (_, []) if let Some(bits) = sized("u") => {
                return self.number_type(Range::of_bits(bits, false), Unit::WHOLE, name.span);
            }
            (_, []) if let Some(bits) = sized("i") => {
                return self.number_type(Range::of_bits(bits, true), Unit::WHOLE, name.span);
            }
            (_, []) => {
                let unknown =
                    Diagnostic::new("unknown-name", name.span, format!("`{name}` is not a type"));
                return Err(unknown.suggest(
                    &name.text,
                    self.definitions.types.keys().copied().chain(TYPE_NAMES),
                ));
            }
            _ => {
                return Err(Diagnostic::new(
                    "wrong-arguments",
                    name.span,
                    "the one type with arguments is `decimal(digits, places)`",
                )
                .help("bound other types with `min` and `max`"));
            }
        };
        let largest = power_of_ten(digits + places) - 1;
        self.number_type(Range::new(-&largest, largest), Unit::places(places), name.span)
    }

    fn number_type(&self, range: Range, unit: Unit, span: Span) -> Checked<Declared> {
        if Width::of(&range).bits > 2 * WIDEST_DECLARED {
            return Err(Diagnostic::new(
                "too-wide",
                span,
                "this type is wider than any input may be",
            ));
        }
        Ok(Declared::Number {
            number: NumberType::new(range, unit),
            as_number: self.definitions.numbers_as_json,
            as_given: false,
        })
    }

    /// A number or date that no input changes.
    fn fixed_number(&mut self, syntax: &ast::Expr) -> Checked<NumberType> {
        let outer = std::mem::take(&mut self.locals);
        let value = self.expression(syntax);
        self.locals = outer;
        let value = value?;
        value
            .constant()
            .map(|_| value.number_type())
            .ok_or_else(|| value.mismatch(syntax.span, "a constant number"))
    }

    pub(super) fn small_constant(&mut self, syntax: &ast::Expr, most: u32) -> Checked<u32> {
        let value = self.whole(syntax)?;
        let constant = value
            .constant()
            .and_then(|constant| u32::try_from(constant).ok())
            .filter(|constant| *constant <= most);
        constant.ok_or_else(|| {
            Diagnostic::new(
                "wrong-type",
                syntax.span,
                format!("expected a constant from 0 to {most}"),
            )
        })
    }

    fn apply_bound(
        &mut self,
        declared: &mut Declared,
        syntax: &ast::Expr,
        is_min: bool,
    ) -> Checked<()> {
        let bound = self.fixed_number(syntax)?;
        let moved = |range: &Range, end: BigInt| {
            if is_min {
                Range::new(end, range.high.clone())
            } else {
                Range::new(range.low.clone(), end)
            }
        };
        let unfit = |what: String| {
            Diagnostic::new("empty-range", syntax.span, format!("this bound must be {what}"))
        };
        match declared {
            Declared::Number { number, .. } => {
                let bound = match (number.unit, bound.unit) {
                    // A day stands for all of itself, in UTC.
                    (Unit::Instant, Unit::Date) => {
                        let within_the_day =
                            if is_min { 0 } else { calendar::NANOSECONDS_A_DAY - 1 };
                        let instant =
                            bound.range.low * calendar::NANOSECONDS_A_DAY + within_the_day;
                        NumberType::new(Range::point(instant), Unit::Instant)
                    }
                    _ => bound,
                };
                let end = bound.range_in(number.unit).low;
                if !Type::Number(number.clone()).contains(&Type::Number(bound)) {
                    return Err(unfit(format!(
                        "{} {}",
                        Type::Number(number.clone()),
                        number.span_in_words()
                    )));
                }
                *number = NumberType::new(moved(&number.range, end), number.unit);
            }
            Declared::Text(length) | Declared::Bytes(length) | Declared::List { length, .. } => {
                let end = u64::try_from(&bound.range.low)
                    .ok()
                    .filter(|end| bound.unit == Unit::WHOLE && *end <= LONGEST_DECLARED);
                let end = end
                    .filter(|end| is_min || *end >= length.min)
                    .ok_or_else(|| unfit("a length, and `max` no less than `min`".to_owned()))?;
                *length = if is_min {
                    Length::new(end, length.max.max(end))
                } else {
                    Length::new(length.min, end)
                };
            }
            _ => {
                return Err(Diagnostic::new(
                    "misplaced-key",
                    syntax.span,
                    "`min` and `max` bound numbers, dates, timestamps and lengths",
                ));
            }
        }
        Ok(())
    }

    /// A default is read as an input is, so it is kept as text. Here it is only held to the type.
    fn default(&mut self, node: &Node, declared: &Declared) -> Checked<String> {
        let text = match (&node.kind, declared) {
            (NodeKind::Sequence(items), Declared::List { length, keyed: false, .. })
                if items.is_empty() && length.min == 0 =>
            {
                Some("[]".to_owned())
            }
            (NodeKind::Mapping(entries), Declared::List { length, keyed: true, .. })
                if entries.is_empty() && length.min == 0 =>
            {
                Some("{}".to_owned())
            }
            (NodeKind::Mapping(entries), Declared::Record(record)) if entries.is_empty() => record
                .fields
                .iter()
                .all(|field| field.presence != Presence::Required)
                .then(|| "{}".to_owned()),
            (NodeKind::Scalar(scalar), _) if !scalar.is_null() => {
                let value = match declared {
                    Declared::Number { .. } | Declared::Boolean => self.scalar(&scalar.unquoted()),
                    _ => self.word(scalar.text.trim()),
                };
                let value = self.parsed_literal(&value, &declared.ty()).unwrap_or(value);
                declared
                    .ty()
                    .contains(value.ty())
                    .then(|| super::text::literal_text(&value.expr))
                    .flatten()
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
