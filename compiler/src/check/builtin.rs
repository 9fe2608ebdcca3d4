//! The built-in functions by name.

use num_bigint::BigInt;
use num_traits::One;

use super::Checker;
use super::aggregate::{Arrangement, Pick, each_of};
use super::integer::{Mode, checked_width};
use super::plain::{Parameter, greatest_size, plain_function};
use super::quotient::Fraction;
use super::rounding::MOST_PLACES;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic, closest};
use crate::model::ir::{Expr, Kind};
use crate::model::{Length, NumberType, Range, Type, Unit, Width, calendar};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Comparison, ExprKind};

/// How each is called, for messages. The language reference has the same list.
pub const SIGNATURES: [&str; 68] = [
    "floor(number, places?)",
    "ceil(number, places?)",
    "round(number, places, mode)",
    "sqrt(number)",
    "root(number, degree)",
    "abs(number)",
    "cap(number, limit)",
    "min(a, b, ...)",
    "max(a, b, ...)",
    "bit_and(a, b)",
    "bit_or(a, b)",
    "bit_xor(a, b)",
    "shift_left(number, bits)",
    "shift_right(number, bits)",
    "places(number, places)",
    "json_number(number)",
    "grouped(number)",
    "signed(number)",
    "text(value)",
    "len(value)",
    "concat(a, b, ...)",
    "slice(value, start, end?)",
    "position(value, part)",
    "reverse(list)",
    "list(each)",
    "sum(each)",
    "count(each)",
    "any(each)",
    "all(each)",
    "first(each)",
    "last(each)",
    "sort(each)",
    "distinct(each)",
    "group(each by key)",
    "object(each by key)",
    "upper(text)",
    "lower(text)",
    "trim(text)",
    "contains(text, part)",
    "starts_with(text, part)",
    "ends_with(text, part)",
    "replace(text, old, new)",
    "pad_left(text, width, filler)",
    "pad_right(text, width, filler)",
    "split(text, separator)",
    "characters(text)",
    "join(texts, separator)",
    "matches(text, pattern)",
    "find(text, pattern)",
    "find_all(text, pattern)",
    "substitute(text, pattern, new)",
    "sha256(bytes)",
    "keccak256(bytes)",
    "hex(bytes)",
    "to_bytes(number, length)",
    "to_integer(bytes)",
    "canonical_json(value)",
    "date(year, month, day)",
    "timestamp(date)",
    "year(date)",
    "month(date)",
    "day(date)",
    "weekday(date)",
    "day_of_year(date)",
    "days_in_month(date)",
    "days_in_year(date)",
    "add_months(date, months)",
    "format_date(date, layout)",
];

impl Checker<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Value> {
        if let Some(plain) = plain_function(&name.text, arguments.len()) {
            return self.plain(plain, arguments);
        }
        match (name.text.as_str(), arguments) {
            ("floor", [number, places @ ..]) if places.len() <= 1 => {
                self.round(number, places.first(), Err(Mode::Floor), span)
            }
            ("ceil", [number, places @ ..]) if places.len() <= 1 => {
                self.round(number, places.first(), Err(Mode::Ceil), span)
            }
            ("round", [number, places, mode]) => self.round(number, Some(places), Ok(mode), span),
            ("sqrt", [_]) | ("root", [_, _]) => {
                Err(Diagnostic::new("unrounded-quotient", span, "a root must be rounded by name").help(
                    "it has no exact value to compute with: write round(sqrt(x), places, half_even), or floor or ceil",
                ))
            }
            ("abs", [number]) => self.size_of(number),
            ("min", [_, _, ..]) | ("cap", [_, _]) => self.extreme_of(true, arguments, span),
            ("max", [_, _, ..]) => self.extreme_of(false, arguments, span),
            ("bit_and", [left, right]) => self.bits_of("&", left, right, span),
            ("bit_or", [left, right]) => self.bits_of("|", left, right, span),
            ("bit_xor", [left, right]) => self.bits_of("^", left, right, span),
            ("shift_left" | "shift_right", [number, bits]) => {
                let (number, bits) = (self.whole(number)?, self.natural(bits)?);
                let factor = self.power(&Value::integer(2), &bits, span)?;
                if name.text == "shift_left" {
                    self.multiply(&number, &factor, span)
                } else {
                    self.divide(&number, &factor, &Mode::Floor, span)
                }
            }
            ("places", [number, places]) => {
                let wanted = self.small_constant(places, MOST_PLACES)?;
                self.respelt(number, |shown, _| *shown = wanted)
            }
            ("json_number", [number]) => self.respelt(number, |_, as_number| *as_number = true),
            ("grouped" | "signed", [number]) => {
                let value = self.expression(number)?;
                let text = self.shown(&value, number.span)?;
                let ty = Type::text(Length::up_to(greatest_size(&text) * 2));
                Ok(self.opaque(
                    Kind::Runtime(
                        if name.text == "signed" { "text::signed" } else { "text::grouped" },
                        vec![Expr::arena(), text.expr],
                    )
                    .of(ty),
                ))
            }
            ("text", [value]) => self.expression(value).and_then(|shown| self.shown(&shown, value.span)),
            ("len", [value]) => self.expression(value).and_then(|measured| self.length(&measured, value.span)),
            ("concat", [_, ..]) => self.concat(arguments),
            ("slice", [whole, start, end @ ..]) if end.len() <= 1 => self.slice(whole, start, end.first()),
            ("position", [whole, part]) => self.position_of(whole, part),
            ("reverse", [list]) => self.reverse(list),
            ("list", [each]) => self.collect(&each_of(each)),
            ("sum" | "count", [each]) => self.sum(&each_of(each), name.text == "count", span),
            ("any" | "all", [each]) => self.any(&each_of(each), name.text == "all"),
            ("first", [each]) => self.pick(&each_of(each), Pick::First),
            ("last", [each]) => self.pick(&each_of(each), Pick::Last),
            ("min", [each]) => self.pick(&each_of(each), Pick::Least),
            ("max", [each]) => self.pick(&each_of(each), Pick::Greatest),
            ("sort", [each]) => self.arrange(&each_of(each), Arrangement::Sorted, span),
            ("distinct", [each]) => self.arrange(&each_of(each), Arrangement::Distinct, span),
            ("group", [each]) => self.arrange(&each_of(each), Arrangement::Grouped, span),
            ("object", [each]) => self.arrange(&each_of(each), Arrangement::Keyed, span),
            ("join", [texts, separator]) => self.join(texts, separator),
            ("matches" | "find" | "find_all", [text, pattern]) => self.search(&name.text, text, pattern, None),
            ("substitute", [text, pattern, new]) => self.search(&name.text, text, pattern, Some(new)),
            ("to_bytes", [number, length]) => self.bytes_of(number, length),
            ("to_integer", [bytes]) => self.integer_of(bytes),
            ("canonical_json", [value]) => self.stored(value).map(|value| self.canonical_json(&value)),
            ("date", [instant]) => self.argument(Parameter::Date, instant),
            ("date", [year, month, day]) => self.date_of(year, month, day, span),
            ("timestamp", [date]) => {
                let midnight = self
                    .argument(Parameter::Date, date)
                    .and_then(|date| self.times(&date.count(), calendar::NANOSECONDS_A_DAY.into(), span))?;
                self.moment(&midnight, Unit::Instant, span)
            }
            ("add_months", [date, months]) => self.add_months(date, months, span),
            ("format_date", [moment, layout]) => self.format_date(moment, layout),
            _ => Err(self.unknown_call(name, span)),
        }
    }

    fn unknown_call(&self, name: &Name, span: Span) -> Box<Diagnostic> {
        let name_of = |signature: &'static str| signature.split('(').next().unwrap_or_default();
        if let Some(signature) =
            SIGNATURES.into_iter().find(|signature| name_of(signature) == name.text)
        {
            return Diagnostic::new(
                "wrong-arguments",
                span,
                format!("`{name}` does not take these arguments"),
            )
            .help(format!("write {signature}"));
        }
        let unknown =
            Diagnostic::new("unknown-name", name.span, format!("there is no function `{name}`"));
        match closest(
            &name.text,
            SIGNATURES.map(name_of).into_iter().chain(self.definitions.functions.keys().copied()),
        ) {
            Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
            None => unknown.help("define it under `functions`, or `use` the library that does"),
        }
    }

    fn size_of(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let number = self.numeric(syntax)?;
        if let Some(unit) = number.unit() {
            return Ok(self.absolute(&number.count(), syntax.span)?.in_unit(unit));
        }
        let mut setup = Vec::new();
        let Fraction { over, under } = self.fraction(&number, &mut setup);
        Ok(Fraction { over: self.absolute(&over, syntax.span)?, under }.value().after(setup))
    }

    fn extreme_of(&mut self, least: bool, syntax: &[ast::Expr], span: Span) -> Checked<Value> {
        let (first, rest) = syntax.split_first().ok_or_else(Diagnostic::echo)?;
        let first_span = first.span;
        // Each is checked when its turn comes, since what its refusals rule out does not hold
        // before that.
        rest.iter().try_fold(self.expression(first)?, |left, right| {
            let (right, right_span) = (self.expression(right)?, right.span);
            if left.unit().is_some() && right.unit().is_some() {
                let (unit, left, right) = self.aligned(&left, &right, span)?;
                return Ok(self.extreme(least, &left, &right, span)?.in_unit(unit));
            }
            let mut setup = Vec::new();
            let (left, right) =
                (self.share("left", &left, &mut setup), self.share("right", &right, &mut setup));
            let keeps_left = self.compare(
                if least { Comparison::AtMost } else { Comparison::AtLeast },
                &left,
                &right,
                [first_span, right_span],
            )?;
            Ok(self.choose(vec![(keeps_left, left, first_span)], (right, right_span))?.after(setup))
        })
    }

    fn bits_of(
        &mut self,
        operator: &'static str,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let (left, right) = (self.natural(left)?, self.natural(right)?);
        self.bitwise(operator, &left, &right, span)
    }

    /// The same number, written another way.
    fn respelt(
        &mut self,
        syntax: &ast::Expr,
        change: impl FnOnce(&mut u32, &mut bool),
    ) -> Checked<Value> {
        let value = self.expression(syntax)?;
        self.through_optional(&value, |_, value| {
            let Some(Unit::Decimal { places, mut shown, mut as_number }) = value.unit() else {
                return Err(value.mismatch(syntax.span, "a number"));
            };
            change(&mut shown, &mut as_number);
            Ok(value.with(value.expr.retyped(Type::Number(NumberType {
                unit: Unit::Decimal { places, shown, as_number },
                ..value.number_type()
            }))))
        })
    }

    fn position_of(&mut self, whole: &ast::Expr, part: &ast::Expr) -> Checked<Value> {
        let (value, wanted) = (self.expression(whole)?, self.expression(part)?);
        let found = if let Type::List(_) = value.ty() {
            self.position_in(&value, &wanted, part.span)?
        } else {
            let (text, wanted) =
                (self.as_text(&value, whole.span)?, self.as_text(&wanted, part.span)?);
            let last = greatest_size(&text)
                .saturating_sub(wanted.ty().length().map_or(0, |length| length.min));
            let found =
                Kind::Runtime("text::position", vec![text.expr.clone(), wanted.expr.clone()])
                    .of(Type::integer(Range::new(0, last)).optional());
            self.derived(found, "position", &[&text, &wanted])
        };
        Ok(self.sharpen(found))
    }

    fn join(&mut self, texts: &ast::Expr, separator: &ast::Expr) -> Checked<Value> {
        let mut each = each_of(texts).into_owned();
        each.item = ExprKind::Text(vec![ast::Piece::Hole(each.item.clone())]).at(each.item.span);
        let (parts, separator) = (self.collect(&each)?, self.argument(Parameter::Text, separator)?);
        let Type::List(list) = parts.ty() else { return Err(parts.mismatch(texts.span, "a list")) };
        let longest = (list.item.length().map_or(0, |length| length.max)
            + greatest_size(&separator))
        .saturating_mul(list.length.max);
        let parts = self.convert(&parts.expr, &Type::list(Type::words([]), list.length, false));
        Ok(self.opaque(
            Kind::Runtime("text::join", vec![Expr::arena(), parts, separator.expr])
                .of(Type::text(Length::up_to(longest))),
        ))
    }

    fn search(
        &mut self,
        name: &str,
        text: &ast::Expr,
        pattern: &ast::Expr,
        new: Option<&ast::Expr>,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let text = self.argument(Parameter::Text, text)?;
        let (text, pattern) = (self.share("text", &text, &mut setup), self.pattern(pattern)?);
        let new = new.map(|new| self.argument(Parameter::Text, new)).transpose()?;
        let (longest, in_arena) = (greatest_size(&text), vec![Expr::arena(), text.expr.clone()]);
        let part = Type::text(Length::up_to(longest));
        let (method, arguments, ty) = match (name, &new) {
            (_, Some(new)) => (
                "substitute",
                [in_arena, vec![new.expr.clone()]].concat(),
                Type::text(Length::up_to((longest + 1).saturating_mul(greatest_size(new) + 1))),
            ),
            ("find_all", _) => {
                ("find_all", in_arena, Type::list(part, Length::up_to(longest + 1), false))
            }
            ("find", _) => ("find", vec![text.expr.clone()], part.optional()),
            _ => ("matches", vec![text.expr.clone()], Type::Boolean),
        };
        let operands: Vec<_> = [&text, &pattern].into_iter().chain(&new).collect();
        let found =
            self.derived(pattern.expr.clone().method(method, arguments, ty), method, &operands);
        Ok(self.sharpen(found).after(setup))
    }

    fn bytes_of(&mut self, number: &ast::Expr, length: &ast::Expr) -> Checked<Value> {
        let (value, length) =
            (self.natural(number)?, self.small_constant(length, (Width::MAX_BITS / 8) as u32)?);
        if value.range().high.bits() > u64::from(length) * 8 {
            return Err(Diagnostic::new(
                "may-not-fit",
                number.span,
                format!(
                    "this may not fit in {length} bytes: it runs {}",
                    value.number_type().span_in_words()
                ),
            )
            .help("guard it, or write `x as TYPE otherwise refuse CODE`"));
        }
        let arguments = vec![Expr::arena(), value.expr, Value::integer(length).expr];
        Ok(self.opaque(
            Kind::Runtime("bytes::of_integer", arguments)
                .of(Type::Bytes(Length::exactly(length.into()))),
        ))
    }

    fn integer_of(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let bytes = self.expression(syntax)?;
        let Type::Bytes(length) = bytes.ty() else {
            return Err(bytes.mismatch(syntax.span, "bytes"));
        };
        let range = Range::new(0, (BigInt::one() << (length.max.min(Width::MAX_BITS) * 8)) - 1);
        checked_width(&range, syntax.span)?;
        Ok(self.derived(
            Kind::Runtime("bytes::to_integer::<>", vec![bytes.expr.clone()])
                .of(Type::integer(range)),
            "to_integer",
            &[&bytes],
        ))
    }
}
