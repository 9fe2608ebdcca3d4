//! Comparisons and logic. Each yields the condition that a branch under it may assume.

use super::decimal::Aligned;
use super::{Builder, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Operation};
use crate::ir::{Comparison, Connective, Kind};
use crate::model::{Range, Type};

impl Builder {
    /// Conditions that are tested in turn until one decides.
    pub fn connect(&mut self, connective: Connective, operands: &[Value]) -> Value {
        let mut condition = Condition::Known(connective.neutral());
        let mut exprs = Vec::new();
        for operand in operands {
            let joined = match connective {
                Connective::And => condition.and(operand.condition().clone()),
                Connective::Or => condition.or(operand.condition().clone()),
            };
            condition = self.bounded_condition(joined);
            match &*operand.expr.kind {
                Kind::Boolean(truth) if *truth == connective.neutral() => {}
                Kind::Logic(inner, parts) if *inner == connective => {
                    exprs.extend(parts.iter().cloned())
                }
                _ => exprs.push(operand.expr.clone()),
            }
        }
        match exprs.as_slice() {
            [] => Value::boolean(connective.neutral()),
            [only] => self.truth(only.clone(), condition),
            _ => self.truth(Kind::Logic(connective, exprs).of(Type::Boolean), condition),
        }
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        left.require_present()?;
        right.require_present()?;
        left.require_unambiguous(right.ty())?;
        right.require_unambiguous(left.ty())?;
        let span = left.span().to(right.span());
        let (left, right) =
            (self.read_literal(left, right.ty()), self.read_literal(right, left.ty()));

        let has_quotient = left.ty().is_quotient() || right.ty().is_quotient();
        if has_quotient && left.is_numeric() && right.is_numeric() {
            let mut setup = Vec::new();
            let common = self.over_one_denominator(&left, &right, &mut setup)?;
            return Ok(self.compare_counts(comparison, &common.left, &common.right)?.after(setup));
        }
        let Some(joined) = left.ty().join(right.ty()) else {
            let message = format!("this compares {} with {}", left.ty(), right.ty());
            return Err(Diagnostic::new("wrong-type", span, message));
        };

        match (comparison, left.ty(), right.ty()) {
            (_, Type::Number(_), _) => {
                let Aligned { left, right, .. } = self.align(&left, &right)?;
                self.compare_counts(comparison, &left, &right)
            }
            (Comparison::NotEqual, ..) => {
                Ok(self.compare_as(Comparison::Equal, &left, &right, &joined).not())
            }
            (Comparison::Equal, ..)
            | (_, Type::Text { .. }, Type::Text { .. })
            | (_, Type::Bytes(_), Type::Bytes(_)) => {
                Ok(self.compare_as(comparison, &left, &right, &joined))
            }
            _ => Err(Diagnostic::new("wrong-type", span, format!("{joined} has no order"))
                .help("compare with `==`, `!=` or `in`")),
        }
    }

    /// Compares two values that are not numbers, in a type that holds both.
    fn compare_as(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        ty: &Type,
    ) -> Value {
        let left_expr = self.convert(&left.expr, ty);
        let right_expr = self.convert(&right.expr, ty);
        let expr = Kind::Compare(comparison, left_expr, right_expr).of(Type::Boolean);
        if comparison == Comparison::Equal
            && let Some(condition) = self.is_word(left, right).or_else(|| self.is_word(right, left))
        {
            return self.truth(expr, condition);
        }
        self.derived(expr, Operation::Compare(comparison), &[left, right])
    }

    /// A value with known words is treated as the place of its word among them, so that ruling out
    /// all but one proves that one.
    fn is_word(&mut self, value: &Value, word: &Value) -> Option<Condition> {
        let (Some(words), Some([word])) = (value.ty().known_words(), word.ty().known_words())
        else {
            return None;
        };
        self.spend(words.len() / 4);
        let Some(place) = words.iter().position(|known| known == word) else {
            return Some(Condition::Known(false));
        };
        let term = self.terms.of(Operation::PlaceAmong(words.to_vec()), &[&value.symbol]);
        self.knowledge.bound(term, &Range::new(0, words.len() - 1));
        Some(Condition::equal(&Linear::term(term), &Linear::constant(place)))
    }

    /// Compares two integers.
    pub(super) fn compare_counts(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        let width = self.width_for(&left.range().hull(right.range()))?;
        let expr = Kind::Compare(comparison, left.expr.cast(width), right.expr.cast(width));
        let left = left.linear();
        let right = right.linear();
        let condition = match comparison {
            Comparison::Equal => Condition::equal(left, right),
            Comparison::NotEqual => Condition::equal(left, right).negated(),
            Comparison::AtLeast => Condition::at_least(left, right),
            Comparison::AtMost => Condition::at_least(right, left),
            Comparison::Less => Condition::at_least(left, right).negated(),
            Comparison::Greater => Condition::at_least(right, left).negated(),
        };
        Ok(self.truth(expr.of(Type::Boolean), condition))
    }
}
