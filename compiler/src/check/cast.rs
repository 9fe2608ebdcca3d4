//! `x as TYPE`. Where the facts prove that it fits it costs nothing. Otherwise it is tested at run
//! time, and the spec must say what happens when it does not.

use super::Checker;
use super::integer::Mode;
use super::quotient::Fraction;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, NumberType, Type, Unit, calendar};
use crate::source::Span;
use crate::syntax::ast::{self, Comparison, TypeSyntax};

impl Checker<'_> {
    pub(super) fn cast(&mut self, syntax: &ast::Expr, ty: &TypeSyntax) -> Checked<Value> {
        let declared = self.declared(ty, "")?;
        let (target, span) = (declared.ty(), syntax.span);
        let value = self.fallible(syntax)?;
        let value = self.parsed_literal(&value, &target).unwrap_or(value);
        let doubt = |value: &Value| {
            let detail = match value.ty() {
                Type::Number(number) => format!(": it runs {}", number.span_in_words()),
                _ => String::new(),
            };
            Diagnostic::new("may-not-fit", span, format!("this may not fit the type ({declared}){detail}"))
                .help("guard it, or say what happens then: `error: CODE` beside `type`, or `otherwise refuse CODE` after `as`")
        };
        // A member that JSON lacks is one more way in which it may not fit.
        let value = if *value.ty().present() == Type::Json {
            self.doubted(value.clone(), doubt(&value))
        } else {
            value
        };
        if value.doubt.is_some() {
            return self.through_optional(&value, |checker, value| {
                checker.fit(value, &target, doubt(value), span)
            });
        }
        self.fit(&value, &target, doubt(&value), span)
    }

    fn fit(
        &mut self,
        value: &Value,
        target: &Type,
        doubt: Box<Diagnostic>,
        span: Span,
    ) -> Checked<Value> {
        let value = &self.narrowed(value.clone());
        if target.contains(value.ty()) {
            return Ok(match (value.ty(), target) {
                (Type::Text { .. }, Type::Text { .. }) | (Type::Bytes(_), _) => value.clone(),
                (Type::Number(from), Type::Number(to)) => self.converted(
                    value,
                    &Type::Number(NumberType {
                        unit: to.unit.join(from.unit).unwrap_or(to.unit),
                        ..to.clone()
                    }),
                ),
                _ => self.converted(value, target),
            });
        }
        match (value.ty(), target) {
            (Type::Number(from), Type::Number(to))
                if from.unit.scale() <= to.unit.scale() && from.unit.join(to.unit).is_some() =>
            {
                let (unit, count, _) = self.aligned(value, &Value::number(0, to.unit), span)?;
                self.restrict(
                    &count,
                    &NumberType { unit, ..to.clone() },
                    Vec::new(),
                    Value::boolean(true),
                    doubt,
                )
            }
            (_, Type::Number(to @ NumberType { unit: Unit::Decimal { .. }, .. }))
                if value.is_numeric() =>
            {
                self.exactly(value, to, doubt, span)
            }
            (Type::Text { .. }, Type::Text { length, .. })
            | (Type::Bytes(_), Type::Bytes(length)) => {
                self.restrict_length(value, *length, doubt, span)
            }
            (Type::List(from), Type::List(to))
                if from.keyed == to.keyed && to.item.contains(&from.item) =>
            {
                self.restrict_length(value, to.length, doubt, span)
            }
            (Type::Text { .. } | Type::Enum(_), _) => self.parse(value, target, doubt, span),
            (Type::Json, _) => self.unwrap_json(value, target, doubt, span),
            (Type::Optional(_), _) => Err(value.mismatch(span, "")),
            _ => Err(value.mismatch(span, &format!("{target} that fits the type"))),
        }
    }

    /// A quotient or a finer decimal fits only where nothing is left over.
    fn exactly(
        &mut self,
        value: &Value,
        target: &NumberType,
        doubt: Box<Diagnostic>,
        span: Span,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let Fraction { over, under } =
            self.in_places(value, target.unit.scale(), &mut setup, span)?;
        let (over, under) =
            (self.share("dividend", &over, &mut setup), self.share("divisor", &under, &mut setup));
        let remainder = self.modulo(&over, &under, span)?;
        let exact = self.compare_counts(Comparison::Equal, &remainder, &Value::integer(0), span)?;
        let count = self.divide(&over, &under, &Mode::Floor, span)?;
        let doubt = if value.ty().is_quotient() { value.mismatch(span, "") } else { doubt };
        self.restrict(&count, target, setup, exact, doubt)
    }

    /// The number with this count, where `test` holds and the count is in the target's range.
    pub(super) fn restrict(
        &mut self,
        count: &Value,
        target: &NumberType,
        mut setup: Vec<Statement>,
        test: Value,
        doubt: Box<Diagnostic>,
    ) -> Checked<Value> {
        let count = self.share("unchecked", count, &mut setup);
        let test = self.bounds_test(test, &count, &target.range)?;
        let Some(range) = count.range().overlap(&target.range) else {
            return Ok(self.never_fits(doubt).after(setup));
        };
        let fitted = count
            .expr
            .retyped(Type::Number(NumberType { range, ..count.number_type() }))
            .cast(target.width);
        Ok(self.tested(&test, count.with(fitted.in_unit(target.unit)), doubt).after(setup))
    }

    fn restrict_length(
        &mut self,
        value: &Value,
        length: Length,
        doubt: Box<Diagnostic>,
        span: Span,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let value = self.share("unchecked", value, &mut setup);
        let actual = self.length(&value, span)?;
        let test = self.bounds_test(Value::boolean(true), &actual, &length.range())?;
        let fitted = self.supposing(test.condition(), |checker| Ok(checker.narrowed(value)))?;
        Ok(match fitted {
            Some(fitted) => self.tested(&test, fitted, doubt),
            None => self.never_fits(doubt),
        }
        .after(setup))
    }

    fn bounds_test(
        &mut self,
        mut test: Value,
        count: &Value,
        range: &crate::model::Range,
    ) -> Checked<Value> {
        let own = count.range();
        for (needed, comparison, end) in [
            (own.low < range.low, Comparison::AtLeast, &range.low),
            (own.high > range.high, Comparison::AtMost, &range.high),
        ] {
            if needed {
                let within = self.compare_counts(
                    comparison,
                    count,
                    &Value::integer(end.clone()),
                    Span::default(),
                )?;
                test = self.connect(true, &test, &within);
            }
        }
        Ok(test)
    }

    fn tested(&mut self, test: &Value, fitted: Value, doubt: Box<Diagnostic>) -> Value {
        if self.knowledge.proves(test.condition()) {
            fitted
        } else {
            Value { doubt: Some(doubt), ..Self::only_if(test, &fitted) }
        }
    }

    fn never_fits(&mut self, doubt: Box<Diagnostic>) -> Value {
        Value { doubt: Some(doubt), ..self.absent() }
    }

    /// A list gives its items, and a single value is read from its text.
    fn unwrap_json(
        &mut self,
        value: &Value,
        target: &Type,
        doubt: Box<Diagnostic>,
        span: Span,
    ) -> Checked<Value> {
        let any_length = Length::up_to(Length::LIMIT);
        let (method, ty) = match target {
            Type::List(list) if list.item == Type::Json && !list.keyed => {
                ("items", Type::list(Type::Json, any_length, false))
            }
            Type::List(_) | Type::Record(_) | Type::Boolean => {
                return Err(Diagnostic::new("wrong-type", span, format!("JSON cannot be taken as {target}")).help(
                    "reach into it with `.name`, and take it `as list of json`, or as text, a number or a date",
                ));
            }
            _ => ("text", Type::text(any_length)),
        };
        let inner = self.derived(
            value.expr.clone().method(method, vec![Expr::arena()], ty.optional()),
            method,
            &[value],
        );
        let inner = self.doubted(inner, doubt.clone());
        self.through_optional(&inner, |checker, inner| checker.fit(inner, target, doubt, span))
    }

    /// Text is read as an input of the type would be.
    fn parse(
        &mut self,
        value: &Value,
        target: &Type,
        doubt: Box<Diagnostic>,
        span: Span,
    ) -> Checked<Value> {
        let text = self.as_text(value, span)?;
        let (path, mut arguments, unbounded) = match target {
            Type::Enum(_) => ("word::<>", vec![], target.clone()),
            Type::Bytes(_) => {
                ("bytes::from_hex", vec![Expr::arena()], Type::Bytes(Length::up_to(Length::LIMIT)))
            }
            Type::Number(number) => match calendar::limits(number.unit) {
                Some(limits) => (
                    if number.unit == Unit::Date {
                        "calendar::date_in"
                    } else {
                        "calendar::instant_in"
                    },
                    vec![],
                    Type::number(limits, number.unit),
                ),
                None => (
                    "number_in::<>",
                    vec![],
                    Type::number(
                        crate::model::Range::of_bits(number.width.bits, number.width.signed),
                        number.unit,
                    ),
                ),
            },
            Type::Text { .. } => return self.fit(&text, target, doubt, span),
            _ => return Err(value.mismatch(span, &target.to_string())),
        };
        arguments.push(text.expr.clone());
        let operation = format!("{path} {unbounded:?}");
        let parsed = self.derived(
            Kind::Runtime(path, arguments).of(unbounded.optional()),
            &operation,
            &[&text],
        );
        let parsed = self.doubted(parsed, doubt.clone());
        self.through_optional(&parsed, |checker, parsed| checker.fit(parsed, target, doubt, span))
    }

    /// An optional that the spec must handle, unless it is known to be present.
    pub(super) fn doubted(&mut self, optional: Value, doubt: Box<Diagnostic>) -> Value {
        let value = self.sharpen(optional);
        Value { doubt: matches!(value.ty(), Type::Optional(_)).then_some(doubt), ..value }
    }

    /// Text in a spec, or a list of it, that stands for bytes or an instant, which have no literals
    /// of their own.
    pub(super) fn parsed_literal(&mut self, value: &Value, wanted: &Type) -> Option<Value> {
        if let (Kind::List(items), Type::List(list)) = (&*value.expr.unnamed().kind, wanted) {
            let items = items.iter().map(|item| {
                let item = self.opaque(item.clone());
                Some((self.parsed_literal(&item, &list.item)?, Span::default()))
            });
            let items = items.collect::<Option<Vec<_>>>().filter(|items| !items.is_empty())?;
            return self.list_of(items).ok();
        }
        let (Kind::Text(text), Type::Text { .. }) = (&*value.expr.kind, value.ty()) else {
            return None;
        };
        match wanted {
            Type::Bytes(_) => {
                let bytes = const_hex::decode(text).ok().filter(|_| text.starts_with("0x"))?;
                let ty = Type::Bytes(Length::exactly(bytes.len() as u64));
                Some(self.derived(Kind::Bytes(bytes).of(ty), "bytes", &[value]))
            }
            Type::Number(NumberType { unit: Unit::Instant, .. }) => {
                let count = text.parse::<jiff::Timestamp>().ok()?.as_nanosecond();
                Some(Value::number(count, Unit::Instant))
                    .filter(|instant| calendar::instants().contains(&instant.range()))
            }
            _ => None,
        }
    }
}
