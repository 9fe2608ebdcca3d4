//! Moving a value to another layout, so that the sides of a choice or the items of a list have one
//! type.

use std::rc::Rc;

use num_traits::One;

use super::{Builder, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Symbol;
use crate::ir::{Arithmetic, Arm, Arrangement, Builtin, Expr, Kind, Source, Statement};
use crate::model::{NumberType, Range, RecordType, Type, Width, power_of_ten};

/// Up to this many types are joined one by one.
const FEW_TYPES: usize = 32;

impl Builder {
    /// One type for all the values, and each converted to it.
    pub(super) fn unify(&mut self, values: Vec<Value>) -> Checked<(Type, Vec<Expr>)> {
        let has_quotient = values.iter().any(|value| value.ty().is_quotient());
        let mut types = values.iter().map(|value| value.ty().present());
        let not_text =
            types.find(|ty| !ty.is_text() && !ty.is_never()).cloned().unwrap_or(Type::Never);

        let mut alike = Vec::new();
        for value in values {
            value.require_unambiguous(&not_text)?;
            let value = self.read_literal(&value, &not_text);
            alike.push(if has_quotient && value.is_numeric() {
                self.as_quotient(&value)
            } else {
                value
            });
        }

        let joined = match join_in_halves(&alike) {
            Some(joined) => joined,
            None => join_in_turn(&alike)?,
        };
        self.require_widths(&joined)?;
        let converted = alike.iter().map(|value| self.convert(&value.expr, &joined)).collect();
        Ok((joined, converted))
    }

    /// Joining two scales can make a number wider than either was.
    pub fn require_widths(&mut self, ty: &Type) -> Checked<()> {
        match ty {
            Type::Number(number) => self.width_for(&number.range).map(drop),
            Type::Optional(inner) => self.require_widths(inner),
            Type::List(list) => self.require_widths(&list.item),
            Type::Record(record) => {
                record.fields.iter().try_for_each(|(_, ty)| self.require_widths(ty))
            }
            _ => Ok(()),
        }
    }

    /// `to` holds the value, by its type or by what the caller has proved.
    pub fn convert_value(&mut self, value: &Value, to: &Type) -> Value {
        let expr = self.convert(&value.expr, to);
        let converted = match (value.ty(), to, &value.symbol) {
            (Type::Number(from), Type::Number(to), Symbol::Number(form)) => {
                let factor = power_of_ten(to.unit.scale().saturating_sub(from.unit.scale()));
                let range =
                    from.range_in(to.unit).overlap(&to.range).unwrap_or_else(|| to.range.clone());
                Value::new(
                    expr.retyped(NumberType { range, ..**to }.into()),
                    Symbol::Number(form.times(&factor)),
                )
            }
            (Type::Text { .. } | Type::Enum(_), Type::Text { .. } | Type::Enum(_), _) => {
                value.with(expr)
            }
            (from, ..) if from == to => value.with(expr),
            (from, Type::Optional(inner), _) if !from.is_optional() && !from.is_never() => {
                let content = self.convert_value(value, inner).symbol;
                Value::new(expr, Symbol::Optional(value.presence(), Rc::new(content)))
            }
            _ => self.opaque(expr).present_if(value.presence()),
        };
        converted.at(value.span())
    }

    pub fn convert(&mut self, expr: &Expr, to: &Type) -> Expr {
        self.spend(2);
        if expr.ty.is_never() {
            return expr.clone();
        }
        if expr.ty.same_layout(to) {
            return expr.retyped(to.clone());
        }
        match self.convert_parts(expr, to) {
            Some(kind) => kind.of(to.clone()),
            None => self.convert_whole(expr, to),
        }
    }

    /// Where a value is put together on the spot, its parts are converted as they are made.
    fn convert_parts(&mut self, expr: &Expr, to: &Type) -> Option<Kind> {
        Some(match (&*expr.kind, to) {
            (Kind::Choice(arms, last), _) => {
                let mut converted = Vec::new();
                for Arm { condition, result } in arms {
                    converted.push(Arm {
                        condition: condition.clone(),
                        result: self.convert(result, to),
                    });
                }
                Kind::Choice(converted, self.convert(last, to))
            }
            (Kind::Block(setup, result), _) => Kind::Block(setup.clone(), self.convert(result, to)),
            (Kind::Constant(name, value), _) => {
                // Where no run gets to, the facts may say that an item is what it is not.
                let converted = Some(self.convert(value, to)).filter(Expr::is_literal)?;
                Kind::Constant(name.clone(), converted)
            }
            (Kind::Absent, _) => Kind::Absent,
            (Kind::Present(inner), _) => Kind::Present(self.convert(inner, to.present())),
            (Kind::Text(text), Type::Text { .. } | Type::Enum(_)) => Kind::Text(text.clone()),
            (Kind::Record(fields), Type::Record(record)) => {
                Kind::Record(self.convert_fields(fields, record))
            }
            (Kind::List(items), Type::List(list)) => {
                Kind::List(items.iter().map(|item| self.convert(item, &list.item)).collect())
            }
            _ => return None,
        })
    }

    fn convert_fields(
        &mut self,
        fields: &[(String, Expr)],
        to: &RecordType,
    ) -> Vec<(String, Expr)> {
        let mut converted = Vec::new();
        for (place, (name, field)) in fields.iter().enumerate() {
            let Some(ty) = to.field_near(name, place) else {
                unreachable!("the field `{name}` was lost")
            };
            converted.push((name.clone(), self.convert(field, ty)));
        }
        self.spend(8 * fields.len());
        converted
    }

    fn convert_whole(&mut self, expr: &Expr, to: &Type) -> Expr {
        let mut setup = Vec::new();
        let converted = match (&expr.ty, to) {
            (Type::Optional(from), _) if from.is_never() => {
                setup.push(Statement::Evaluate(expr.clone()));
                Kind::Absent.of(to.clone())
            }
            (Type::Optional(_), _) => {
                let optional = self.share_expr("value", expr, &mut setup);
                let present = self.convert(&optional.proven(), to);
                Expr::either(
                    optional.is_present(),
                    present,
                    Kind::Absent.of(to.clone()),
                    to.clone(),
                )
            }
            (_, Type::Optional(inner)) => Kind::Present(self.convert(expr, inner)).of(to.clone()),
            (Type::Number(from), Type::Number(to)) => rescale(expr, from, to),
            (Type::Enum(_), _) => {
                let text =
                    Kind::Builtin(Builtin::WordText, vec![expr.clone()]).of(expr.ty.as_text());
                self.convert(&text, to)
            }
            (Type::Text { .. }, Type::Enum(_)) => {
                Kind::Builtin(Builtin::ParseWord, vec![expr.clone()])
                    .of(to.clone().optional())
                    .proven()
            }
            (Type::Record(from), Type::Record(record)) => {
                let whole = self.share_expr("value", expr, &mut setup);
                let fields =
                    from.fields.iter().map(|(name, ty)| (name.clone(), whole.field(name, ty)));
                Kind::Record(self.convert_fields(&fields.collect::<Vec<_>>(), record))
                    .of(to.clone())
            }
            (Type::List(from), _) if from.item.is_never() => {
                setup.push(Statement::Evaluate(expr.clone()));
                Kind::List(Vec::new()).of(to.clone())
            }
            (Type::List(from), Type::List(list)) => {
                let item = self.variable("item");
                let body =
                    vec![Statement::push(self.convert(&item.of(from.item.clone()), &list.item))];
                let each =
                    Statement::For { item, index: None, source: Source::Items(expr.clone()), body };
                Kind::Gather(Arrangement::AsGiven, vec![each]).of(to.clone())
            }
            (from, _) => unreachable!("{from} was taken for {to}"),
        };
        Expr::block(setup, converted)
    }
}

/// Joining the words of a long table one by one would take quadratic time.
fn join_in_halves(values: &[Value]) -> Option<Type> {
    if values.len() <= FEW_TYPES {
        return join_in_turn(values).ok();
    }
    let (first, second) = values.split_at(values.len() / 2);
    join_in_halves(first)?.join(&join_in_halves(second)?)
}

fn join_in_turn(values: &[Value]) -> Checked<Type> {
    let mut joined = Type::Never;
    for value in values {
        joined = joined.join(value.ty()).ok_or_else(|| {
            let message = format!("this is {}, but what comes before it is {joined}", value.ty());
            Diagnostic::new("wrong-type", value.span(), message)
                .help("the results of a choice have one type, and so have the items of a list")
        })?;
    }
    Ok(joined)
}

fn rescale(expr: &Expr, from: &NumberType, to: &NumberType) -> Expr {
    let factor = power_of_ten(to.unit.scale().saturating_sub(from.unit.scale()));
    let count = match &*expr.kind {
        Kind::Number(count) => Expr::integer(count * factor),
        _ if factor.is_one() => expr.count(),
        _ => {
            let width = Width::of(&to.range.hull(&Range::point(factor.clone())));
            let factor = Expr::integer(factor).cast(width);
            let product = Kind::Arithmetic(Arithmetic::Multiply, expr.count().cast(width), factor);
            product.of(NumberType::whole(to.range.clone(), width).into())
        }
    };
    count.cast(to.width).in_unit(to.unit).retyped(to.clone().into())
}
