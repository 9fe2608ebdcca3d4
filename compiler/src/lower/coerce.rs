//! `x as TYPE`. Where the types prove that it fits, it costs nothing. Otherwise it is tested at run
//! time, and the spec must say what happens when it does not.

use super::naming::call;
use super::{Builder, Fraction, Lowering, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Operation;
use crate::ir::{Builtin, Comparison, Connective, Kind, Rounding, Statement};
use crate::model::{Declared, Length, NumberType, Range, Type, Unit, calendar};

/// The mistake that it is, unless the spec handles a value that does not fit.
type Obligation = Box<Diagnostic>;

impl Builder {
    pub fn coerce(&mut self, value: &Value, declared: &Declared) -> Checked<Value> {
        let target = declared.ty();
        let mut value = self.read_literal(value, &target);
        // A member that JSON lacks is one more way in which it may not fit.
        if *value.ty().present() == Type::Json {
            let obligation = may_not_fit(&value, declared);
            value = self.oblige(value, obligation);
        }
        if value.obligation.is_none() {
            return self.coerce_to(&value, &target, may_not_fit(&value, declared));
        }
        self.through_optional(&value, |builder, value| {
            builder.coerce_to(value, &target, may_not_fit(value, declared))
        })
    }

    pub(super) fn coerce_to(
        &mut self,
        value: &Value,
        target: &Type,
        obligation: Obligation,
    ) -> Checked<Value> {
        let value = &self.refine_type(value.clone());
        if target.contains(value.ty()) {
            let widened = self.widen(value, target);
            return match target {
                Type::Number(target) => self.watch_ends(&widened, &target.range),
                _ => Ok(widened),
            };
        }
        match (value.ty(), target) {
            (Type::Number(from), Type::Number(to))
                if from.unit.scale() <= to.unit.scale()
                    && let Some(unit) = from.unit.join(to.unit) =>
            {
                let count = self.count_in(value, unit)?;
                self.restrict(
                    &count,
                    &NumberType { unit, ..(**to).clone() },
                    Value::boolean(true),
                    obligation,
                )
            }
            (_, Type::Number(to)) if to.unit.is_decimal() && value.is_numeric() => {
                self.without_remainder(value, to, obligation)
            }
            (Type::Text { .. }, Type::Text { length, .. })
            | (Type::Bytes(_), Type::Bytes(length)) => {
                self.restrict_length(value, *length, obligation)
            }
            (Type::List(from), Type::List(to))
                if from.keyed == to.keyed && to.item.contains(&from.item) =>
            {
                self.restrict_length(value, to.length, obligation)
            }
            (Type::Text { .. } | Type::Enum(_), _) => self.parse(value, target, obligation),
            (Type::Json, _) => self.unwrap_json(value, target, obligation),
            _ => Err(value.mismatch(&format!("{target} that fits the type"))),
        }
    }

    /// The value in a type that holds it. A number keeps its spelling.
    fn widen(&mut self, value: &Value, target: &Type) -> Value {
        match (value.ty(), target) {
            (Type::Text { .. }, Type::Text { .. }) | (Type::Bytes(_), _) => value.clone(),
            (Type::Number(_), _) => self.convert_value(value, &target.spelt_like(value.ty())),
            _ => self.convert_value(value, target),
        }
    }

    /// Holds a number to the ends that were proved for it, where its width would not.
    fn watch_ends(&mut self, number: &Value, range: &Range) -> Checked<Value> {
        let Type::Number(ty) = number.ty() else { return Ok(number.clone()) };
        let held = ty.width.range();
        if number.expr.is_fixed() || range.contains(&held) {
            return Ok(number.clone());
        }

        let mut setup = Vec::new();
        let number = self.share("proved", number, &mut setup);
        let ends = [
            (Comparison::AtLeast, &range.low, &held.low),
            (Comparison::AtMost, &range.high, &held.high),
        ];
        for (comparison, end, _) in ends.into_iter().filter(|(_, end, held)| end != held) {
            let end = Value::integer(end.clone());
            setup.extend(self.compare_counts(comparison, &number.count(), &end)?.expected());
        }
        Ok(number.after(setup))
    }

    /// A quotient or a finer decimal fits only where nothing is left over.
    fn without_remainder(
        &mut self,
        value: &Value,
        target: &NumberType,
        obligation: Obligation,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let Fraction { over, under } = self.in_places(value, target.unit.scale(), &mut setup)?;
        let over = self.share("dividend", &over, &mut setup);
        let under = self.share("divisor", &under, &mut setup);

        let remainder = self.modulo(&over, &under)?;
        let is_exact = self.compare_counts(Comparison::Equal, &remainder, &Value::integer(0))?;
        let count = self.divide(&over, &under, Rounding::Floor)?;
        let obligation = if value.ty().is_quotient() { value.unrounded() } else { obligation };
        Ok(self.restrict(&count, target, is_exact, obligation)?.after(setup))
    }

    /// The number with this count, where `test` holds and the count is in the target's range.
    pub(super) fn restrict(
        &mut self,
        count: &Value,
        target: &NumberType,
        test: Value,
        obligation: Obligation,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let count = self.share("unchecked", count, &mut setup);
        let is_within = self.is_within(&count, &target.range)?;
        let test = self.connect(Connective::And, &[test, is_within]);
        let Some(range) = count.range().overlap(&target.range) else {
            return Ok(self.never_fits(&test, target.clone().into(), obligation).after(setup));
        };

        let fitted = count.expr.retyped(NumberType { range, ..*count.ty().as_number() }.into());
        let fitted = count.with(fitted.cast(target.width).in_unit(target.unit));
        Ok(self.fits_if(&test, fitted, obligation).after(setup))
    }

    fn restrict_length(
        &mut self,
        value: &Value,
        length: Length,
        obligation: Obligation,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let value = self.share("unchecked", value, &mut setup);
        let actual = self.length(&value)?;
        let test = self.is_within(&actual, &length.range())?;
        let fitted =
            self.supposing(test.condition(), |builder| Ok(builder.refine_type(value.clone())))?;
        let result = match fitted {
            Some(fitted) => self.fits_if(&test, fitted, obligation),
            None => self.never_fits(&test, value.ty().clone(), obligation),
        };
        Ok(result.after(setup))
    }

    /// Tests the ends of `range` that the count's own range does not respect.
    fn is_within(&mut self, count: &Value, range: &Range) -> Checked<Value> {
        let mut tests = Vec::new();
        if count.range().low < range.low {
            tests.push(self.compare_counts(
                Comparison::AtLeast,
                count,
                &Value::integer(range.low.clone()),
            )?);
        }
        if count.range().high > range.high {
            tests.push(self.compare_counts(
                Comparison::AtMost,
                count,
                &Value::integer(range.high.clone()),
            )?);
        }
        Ok(self.connect(Connective::And, &tests))
    }

    fn fits_if(&mut self, test: &Value, fitted: Value, obligation: Obligation) -> Value {
        if self.proves(test.condition()) {
            return fitted.after(test.expected());
        }
        Value { obligation: Some(obligation), ..self.only_if(test, &fitted) }
    }

    fn never_fits(&mut self, test: &Value, ty: Type, obligation: Obligation) -> Value {
        let absent = self.absent_of(ty).after(vec![Statement::Expect(test.not().expr)]);
        Value { obligation: Some(obligation), ..absent }
    }

    /// A list gives its items, and a single value is read from its text.
    fn unwrap_json(
        &mut self,
        value: &Value,
        target: &Type,
        obligation: Obligation,
    ) -> Checked<Value> {
        let (builtin, ty) = match target {
            Type::List(list) if list.item == Type::Json && !list.keyed => {
                (Builtin::JsonItems, Type::list(Type::Json, Length::ANY))
            }
            Type::List(_) | Type::Record(_) | Type::Boolean => {
                let message = format!("JSON cannot be taken as {target}");
                return Err(Diagnostic::new("wrong-type", value.span(), message).help(
                    "reach into it with `.name`, and take it `as list of json`, or as text, a number \
                     or a date",
                ));
            }
            _ => (Builtin::JsonText, Type::text(Length::ANY)),
        };
        let unwrapped = self.apply(builtin, &[value], ty.optional());
        self.coerce_if_present(unwrapped.at(value.span()), target, obligation)
    }

    /// Text is read as an input of the type would be.
    fn parse(&mut self, value: &Value, target: &Type, obligation: Obligation) -> Checked<Value> {
        let text = self.as_text(value)?;
        let (builtin, unbounded) = match target {
            Type::Enum(_) => (Builtin::ParseWord, target.clone()),
            Type::Bytes(_) => (Builtin::ParseHex, Type::Bytes(Length::ANY)),
            Type::Number(number) => match number.unit {
                Unit::Date => (Builtin::ParseDate, Type::number(calendar::dates(), Unit::Date)),
                Unit::Instant => {
                    (Builtin::ParseInstant, Type::number(calendar::instants(), Unit::Instant))
                }
                unit => (Builtin::ParseNumber, Type::number(number.width.range(), unit)),
            },
            Type::Text { .. } => return self.coerce_to(&text, target, obligation),
            _ => return Err(value.mismatch(&target.to_string())),
        };
        let operation = Operation::Parse(format!("{unbounded:?}"));
        let parsed =
            self.derived(call(builtin, &[&text], unbounded.optional()), operation, &[&text]);
        self.coerce_if_present(parsed.at(value.span()), target, obligation)
    }

    fn coerce_if_present(
        &mut self,
        optional: Value,
        target: &Type,
        obligation: Obligation,
    ) -> Checked<Value> {
        let optional = self.oblige(optional, obligation.clone());
        self.through_optional(&optional, |builder, value| {
            builder.coerce_to(value, target, obligation)
        })
    }

    /// Bytes and instants have no literals of their own, so text in a spec stands for one where one
    /// is wanted. Anything else stays as it is.
    pub fn read_literal(&mut self, value: &Value, wanted: &Type) -> Value {
        match self.literal_as(value, wanted) {
            Some(read) => read.at(value.span()),
            None => value.clone(),
        }
    }

    fn literal_as(&mut self, value: &Value, wanted: &Type) -> Option<Value> {
        match (&*value.expr.unnamed().kind, wanted) {
            (Kind::List(items), Type::List(list)) if !items.is_empty() => {
                let mut read = Vec::new();
                for item in items {
                    let item = self.opaque(item.clone());
                    read.push(self.literal_as(&item, &list.item)?);
                }
                self.spend(8 * read.len());
                self.list_of(read).ok()
            }
            (Kind::Text(text), Type::Bytes(_))
                if value.ty().is_text() && text.starts_with("0x") =>
            {
                let bytes = const_hex::decode(text).ok()?;
                let ty = Type::Bytes(Length::exactly(bytes.len() as u64));
                Some(self.derived(Kind::Bytes(bytes.clone()).of(ty), Operation::Bytes(bytes), &[]))
            }
            (Kind::Text(text), _)
                if value.ty().is_text() && wanted.unit() == Some(Unit::Instant) =>
            {
                let count = text.parse::<jiff::Timestamp>().ok()?.as_nanosecond();
                let instant = Value::number(count, Unit::Instant);
                calendar::instants().contains(instant.range()).then_some(instant)
            }
            _ => None,
        }
    }
}

fn may_not_fit(value: &Value, declared: &Declared) -> Obligation {
    let detail = match value.ty() {
        Type::Number(number) => format!(": it runs {}", number.span_in_words()),
        _ => String::new(),
    };
    let message = format!("this may not fit the type ({declared}){detail}");
    Diagnostic::new("may-not-fit", value.span(), message).help(
        "guard it, or say what happens then: `error: CODE` beside `type`, or `otherwise refuse CODE` \
         after `as`",
    )
}
