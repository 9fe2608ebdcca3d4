//! Moving a value to another representation of it, so that the sides of a choice or the items of a
//! list have one type.

use std::rc::Rc;

use super::Checker;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Symbol;
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{NumberType, Range, Type, Unit, Width, power_of_ten};
use crate::source::Span;

impl Expr {
    /// An integer in another width, which must hold it.
    pub fn cast(&self, width: Width) -> Self {
        let Type::Number(number) = &self.ty else { return self.clone() };
        let ty = Type::Number(NumberType { width, ..number.clone() });
        match &*self.kind {
            _ if number.width == width => self.clone(),
            Kind::Number(count) if width.holds(&Range::point(count.clone())) => self.retyped(ty),
            Kind::Cast(inner) => inner.cast(width).retyped(ty),
            _ => Kind::Cast(self.clone()).of(ty),
        }
    }

    /// The integer count in a number, a date or an instant.
    pub fn count(&self) -> Self {
        let Type::Number(number) = &self.ty else { return self.clone() };
        let ty = Type::Number(NumberType { unit: Unit::WHOLE, ..number.clone() });
        match (&*self.kind, number.unit) {
            (_, Unit::Decimal { places: 0, .. }) | (Kind::Number(_), _) => self.retyped(ty),
            (Kind::OfCount(count), _) => count.retyped(ty),
            _ => Kind::Count(self.clone()).of(ty),
        }
    }

    /// The number, date or instant with this integer as its count.
    pub fn in_unit(&self, unit: Unit) -> Self {
        let Type::Number(number) = &self.ty else { return self.clone() };
        let width = if let Unit::Decimal { .. } = unit {
            number.width
        } else {
            NumberType::new(number.range.clone(), unit).width
        };
        let (count, ty) = (
            self.cast(width),
            Type::Number(NumberType { range: number.range.clone(), width, unit }),
        );
        match (&*count.kind, unit) {
            (_, Unit::Decimal { places: 0, .. }) | (Kind::Number(_), _) => count.retyped(ty),
            _ => Kind::OfCount(count).of(ty),
        }
    }

    pub fn project(&self, field: &str, ty: &Type) -> Self {
        match &*self.unnamed().kind {
            Kind::Record(fields)
                if self.is_literal()
                    && let Some((_, value)) = fields.iter().find(|(name, _)| name == field) =>
            {
                value.clone()
            }
            _ => Kind::Field(self.clone(), field.to_owned()).of(ty.clone()),
        }
    }
}

/// A list that statements fill.
pub struct Filling {
    pub list: Expr,
    start: Statement,
}

impl Filling {
    pub fn push(&self, item: Expr) -> Statement {
        Statement::Evaluate(self.list.clone().method("push", vec![item], Type::Internal))
    }

    /// `finish` gives the result from the filled list.
    pub fn finish_with(self, filling: Vec<Statement>, finish: impl FnOnce(Expr) -> Expr) -> Expr {
        Expr::block([self.start].into_iter().chain(filling).collect(), finish(self.list))
    }

    pub fn finish(self, filling: Vec<Statement>, ty: Type) -> Expr {
        self.finish_with(filling, |list| list.method("into_bump_slice", Vec::new(), ty))
    }
}

impl Checker<'_> {
    pub(super) fn filling(&mut self) -> Filling {
        let variable = self.variable("items");
        let start = Statement::LetMutable(
            variable.clone(),
            Expr::arena().method("list", Vec::new(), Type::Internal),
        );
        Filling { list: variable.of(Type::Internal), start }
    }

    /// One type for all the values, and each converted to it.
    pub(super) fn unify(&mut self, values: Vec<(Value, Span)>) -> Checked<(Type, Vec<Expr>)> {
        let any_quotient = values.iter().any(|(value, _)| value.ty().is_quotient());
        let mut types = values.iter().map(|(value, _)| value.ty().present());
        let not_text = types
            .find(|ty| !matches!(ty, Type::Text { .. } | Type::Never))
            .cloned()
            .unwrap_or(Type::Never);
        let (mut joined, mut exprs) = (Type::Never, Vec::new());
        for (value, span) in values {
            let value = self.parsed_literal(&value, &not_text).unwrap_or(value);
            let value =
                if any_quotient && value.is_numeric() { self.quotient_of(&value) } else { value };
            joined = joined.join(value.ty()).ok_or_else(|| {
                Diagnostic::new(
                    "wrong-type",
                    span,
                    format!("this is {}, but what comes before it is {joined}", value.ty()),
                )
                .help("the results of a choice have one type, and so have the items of a list")
            })?;
            if let Type::Number(number) = joined.present() {
                super::integer::checked_width(&number.range, span)?;
            }
            exprs.push(value.expr);
        }
        let converted = exprs.iter().map(|expr| self.convert(expr, &joined)).collect();
        Ok((joined, converted))
    }

    /// `to` holds the value, by its type or by what the caller has proved.
    pub(super) fn converted(&mut self, value: &Value, to: &Type) -> Value {
        let expr = self.convert(&value.expr, to);
        match (value.ty(), to, &value.symbol) {
            (Type::Number(from), Type::Number(to), Symbol::Number(form)) => {
                let symbol = Symbol::Number(
                    form.times(&power_of_ten(to.unit.scale().saturating_sub(from.unit.scale()))),
                );
                let range =
                    from.range_in(to.unit).overlap(&to.range).unwrap_or_else(|| to.range.clone());
                Value::new(expr.retyped(Type::Number(NumberType { range, ..to.clone() })), symbol)
            }
            (Type::Text { .. } | Type::Enum(_), Type::Text { .. } | Type::Enum(_), _) => {
                value.with(expr)
            }
            (from, ..) if from == to => value.with(expr),
            (from, Type::Optional(inner), _) if from.present() == from && *from != Type::Never => {
                Value::new(
                    expr,
                    Symbol::Optional(
                        value.presence(),
                        Rc::new(self.converted(value, inner).symbol),
                    ),
                )
            }
            (_, Type::Optional(inner), _) => {
                let term = self.terms.fresh();
                Value::new(
                    expr,
                    Symbol::Optional(value.presence(), Rc::new(self.symbol(inner, term))),
                )
            }
            _ => self.opaque(expr),
        }
    }

    pub(super) fn convert(&mut self, expr: &Expr, to: &Type) -> Expr {
        let rebuilt = |kind: Kind| kind.of(to.clone());
        match (&*expr.kind, &expr.ty, to) {
            (_, Type::Never, _) => expr.clone(),
            (_, from, _) if from.held_as(to) => expr.retyped(to.clone()),
            (Kind::If(condition, then, otherwise), ..) => rebuilt(Kind::If(
                condition.clone(),
                self.convert(then, to),
                self.convert(otherwise, to),
            )),
            (Kind::Block(setup, result), ..) => {
                rebuilt(Kind::Block(setup.clone(), self.convert(result, to)))
            }
            (Kind::Constant(name, value), ..) => {
                rebuilt(Kind::Constant(name.clone(), self.convert(value, to)))
            }
            (Kind::Absent, ..) => rebuilt(Kind::Absent),
            (Kind::Present(inner), ..) => rebuilt(Kind::Present(self.convert(inner, to.present()))),
            (_, Type::Optional(from), _) if **from == Type::Never => {
                Expr::block(vec![Statement::Evaluate(expr.clone())], rebuilt(Kind::Absent))
            }
            (_, Type::Optional(from), _) => self.with_variable(expr, |checker, optional| {
                let inner = checker.convert(
                    &Kind::Runtime("proven", vec![optional.clone()]).of((**from).clone()),
                    to,
                );
                rebuilt(Kind::If(
                    optional.method("is_some", Vec::new(), Type::Boolean),
                    inner,
                    rebuilt(Kind::Absent),
                ))
            }),
            (_, _, Type::Optional(inner)) => rebuilt(Kind::Present(self.convert(expr, inner))),
            (_, Type::Number(from), Type::Number(to)) => rescale(expr, from, to),
            (Kind::Text(_), ..) => expr.retyped(to.clone()),
            (_, Type::Enum(_), _) => {
                self.convert(&expr.clone().method("word", Vec::new(), Type::words([])), to)
            }
            (_, _, Type::Enum(_)) => rebuilt(Kind::Runtime(
                "proven",
                vec![Kind::Runtime("word::<>", vec![expr.clone()]).of(to.clone().optional())],
            )),
            (Kind::Record(fields), _, Type::Record(record)) => {
                let fields = fields.iter().filter_map(|(name, field)| {
                    Some((name.clone(), self.convert(field, record.field(name)?)))
                });
                rebuilt(Kind::Record(fields.collect()))
            }
            (_, Type::Record(from), _) => self.with_variable(expr, |checker, record| {
                let fields =
                    from.fields.iter().map(|(name, ty)| (name.clone(), record.project(name, ty)));
                checker.convert(&Kind::Record(fields.collect()).of(expr.ty.clone()), to)
            }),
            (Kind::List(items), _, Type::List(list)) => rebuilt(Kind::List(
                items.iter().map(|item| self.convert(item, &list.item)).collect(),
            )),
            (_, Type::List(from), _) if from.item == Type::Never => Expr::block(
                vec![Statement::Evaluate(expr.clone())],
                rebuilt(Kind::List(Vec::new())),
            ),
            (_, Type::List(from), Type::List(list)) => {
                let (filling, item) = (self.filling(), self.variable("item"));
                let body =
                    vec![filling.push(self.convert(&item.of(from.item.clone()), &list.item))];
                filling.finish(
                    vec![Statement::For { item, index: None, source: expr.items(), body }],
                    to.clone(),
                )
            }
            (_, from, _) => unreachable!("{from} was taken for {to}"),
        }
    }

    pub(super) fn with_variable(
        &mut self,
        expr: &Expr,
        using: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        if expr.is_trivial() {
            return using(self, expr.clone());
        }
        let variable = self.variable("value");
        let result = using(self, variable.of(expr.ty.clone()));
        Expr::block(vec![Statement::Let(variable, expr.clone())], result)
    }
}

fn rescale(expr: &Expr, from: &NumberType, to: &NumberType) -> Expr {
    let factor = power_of_ten(to.unit.scale().saturating_sub(from.unit.scale()));
    let count = match &*expr.kind {
        Kind::Number(count) => Value::integer(count * factor).expr,
        _ if factor == 1.into() => expr.count(),
        _ => {
            let width = Width::of(&to.range.hull(&Range::point(factor.clone())));
            let ty = Type::Number(NumberType { range: to.range.clone(), width, unit: Unit::WHOLE });
            Kind::Infix("*", expr.count().cast(width), Value::integer(factor).expr.cast(width))
                .of(ty)
        }
    };
    count.cast(to.width).in_unit(to.unit).retyped(Type::Number(to.clone()))
}
