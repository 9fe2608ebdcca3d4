//! How large a number can be, going by declarations and literals alone.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Reliance, measured};
use crate::model::{Declared, Length, Range, Width, power_of_ten};
use crate::syntax::ast::{Expr, ExprKind, Operator};
use crate::syntax::parse_number;
use crate::syntax::yaml::NodeKind;

/// The counts of a number with this many places.
#[derive(Clone)]
pub struct Magnitude {
    pub range: Range,
    places: u32,
}

impl Magnitude {
    pub fn whole(range: Range) -> Self {
        Self { range, places: 0 }
    }

    /// Whether it is a whole number within this range.
    pub fn is_within(&self, range: &Range) -> bool {
        self.places == 0 && range.contains(&self.range)
    }

    pub fn is_never_negative(&self) -> bool {
        !self.range.low.is_negative()
    }

    fn combine(&self, other: &Self, operation: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let places = self.places.max(other.places);
        let in_places = |one: &Self| one.range.times(&power_of_ten(places - one.places));
        Self { range: in_places(self).combine(&in_places(other), operation), places }
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let range = self.range.combine(&other.range, |left, right| left * right);
        let places = self.places + other.places;
        let bits = range.largest_magnitude().bits().max(places.into());
        (bits <= Width::MAX_BITS).then_some(Self { range, places })
    }
}

impl Reliance<'_> {
    pub(super) fn magnitude(&self, syntax: &Expr) -> Option<Magnitude> {
        if let Some(sequence) = measured(syntax) {
            return Some(Magnitude::whole(self.length(sequence).range()));
        }
        match &syntax.kind {
            ExprKind::Number { units, places } => {
                Some(Magnitude { range: Range::point(units.clone()), places: *places })
            }
            ExprKind::Binary(operator, left, right) => self.of_operation(*operator, left, right),
            ExprKind::Call(name, arguments) if !self.is_own_function(name) => {
                self.of_call(&name.text, arguments)
            }
            ExprKind::Name(name) if self.is_index(name) => {
                Some(Magnitude::whole(Length::ANY.range()))
            }
            ExprKind::Name(name) if let Some(constant) = self.of_constant(name) => Some(constant),
            _ => match self.path(syntax)?.declared? {
                Declared::Number { number, .. } if number.unit.is_decimal() => {
                    Some(Magnitude { range: number.range.clone(), places: number.unit.scale() })
                }
                _ => None,
            },
        }
    }

    /// Of a list, a map, text or bytes.
    pub(super) fn length(&self, syntax: &Expr) -> Length {
        match self.path(syntax).and_then(|path| path.declared) {
            Some(
                Declared::List { length, .. } | Declared::Text(length) | Declared::Bytes(length),
            ) => *length,
            _ => Length::ANY,
        }
    }

    fn of_operation(&self, operator: Operator, left: &Expr, right: &Expr) -> Option<Magnitude> {
        let right = self.magnitude(right)?;
        if operator == Operator::Modulo {
            return Some(Magnitude { range: right.range.hull(&Range::point(0)), ..right });
        }

        let left = self.magnitude(left)?;
        match operator {
            Operator::Add => Some(left.combine(&right, |left, right| left + right)),
            Operator::Subtract => Some(left.combine(&right, |left, right| left - right)),
            Operator::Multiply => left.times(&right),
            Operator::Otherwise => {
                let low = left.combine(&right, |left, right| left.min(right).clone());
                let high = left.combine(&right, |left, right| left.max(right).clone());
                Some(Magnitude { range: low.range.hull(&high.range), ..low })
            }
            _ => None,
        }
    }

    fn of_call(&self, name: &str, arguments: &[Expr]) -> Option<Magnitude> {
        let pick: fn(&BigInt, &BigInt) -> BigInt = match (name, arguments) {
            ("count", _) => return Some(Magnitude::whole(Length::ANY.range())),
            ("abs", [number]) => {
                let number = self.magnitude(number)?;
                let low = number.range.low.clone().max(-&number.range.high).max(BigInt::ZERO);
                let range = Range::new(low, number.range.largest_magnitude());
                return Some(Magnitude { range, ..number });
            }
            ("max", [_, _, ..]) => |left, right| left.max(right).clone(),
            ("min" | "cap", [_, _, ..]) => |left, right| left.min(right).clone(),
            _ => return None,
        };
        let all: Option<Vec<_>> = arguments.iter().map(|number| self.magnitude(number)).collect();
        all?.into_iter().reduce(|picked, next| picked.combine(&next, pick))
    }

    fn of_constant(&self, name: &str) -> Option<Magnitude> {
        let constant = self.constants.get(name).filter(|_| self.local(name).is_none())?;
        let NodeKind::Scalar(scalar) = &constant.kind else { return None };
        let (units, places) = parse_number(&scalar.text)?;
        Some(Magnitude { range: Range::point(units), places })
    }
}
