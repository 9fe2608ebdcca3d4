//! Random conditions, and guards from which the compiler must learn what makes a formula safe.

use crate::formula::{Formula, Value};
use crate::generator::{Generator, Kind};
use crate::lists::total;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// A condition, and its opposite in other words.
pub struct Guard {
    pub holds: Formula,
    pub fails: Formula,
}

impl Generator {
    pub fn condition(&mut self, depth: u32) -> Formula {
        let comparison = self.pick(&COMPARISONS);
        let Some(depth) = depth.checked_sub(1) else {
            return self.atom(Kind::Decimal).compare(comparison, self.atom(Kind::Decimal));
        };
        match self.below(11) {
            0 | 1 => {
                self.condition(depth).connect(self.pick(&["and", "or"]), self.condition(depth))
            }
            2 => Formula::strict("not #0", [self.condition(depth)], |[truth]| {
                Some(Value::Truth(!truth.holds()))
            }),
            3 => self.optional(Kind::Decimal, depth).is_present(),
            4 => {
                let parts = [
                    self.number(Kind::Quotient, depth),
                    self.atom(Kind::Decimal),
                    self.atom(Kind::Decimal),
                ];
                Formula::strict("#0 in #1 .. #2", parts, |[x, low, high]| {
                    Some(Value::Truth(low <= x && x <= high))
                })
            }
            5 => self.quantified(depth),
            6 if !self.scope.in_function => Formula::name("flag"),
            7 => {
                let (guard, rest) = self.scoped(|dice| (dice.guard(), dice.condition(depth + 1)));
                if self.one_in(2) {
                    guard.holds.connect("and", rest)
                } else {
                    guard.fails.connect("or", rest)
                }
            }
            _ => self
                .number(Kind::Quotient, depth + 1)
                .compare(comparison, self.number(Kind::Quotient, depth)),
        }
    }

    /// A number that the compiler must know to be the same wherever it is written.
    pub fn recognisable(&mut self, kind: Kind) -> Formula {
        if let Some(list) = self.of_kind(kind, |scope| &scope.lists).filter(|_| self.one_in(6)) {
            return Formula::strict("sum(#0)", [list], |[list]| Some(total(list.items().iter())));
        }
        let atom = self.atom(kind);
        if self.one_in(2) {
            atom
        } else {
            atom.arithmetic(self.pick(&["+", "-", "*"]), self.atom(kind))
        }
    }

    /// Adds to the scope what holds under the guard.
    pub fn guard(&mut self) -> Guard {
        if let Some(optional) =
            self.of_kind(Kind::Whole, |scope| &scope.optionals).filter(|_| self.one_in(3))
        {
            self.scope.numbers.push((Kind::Whole, optional.clone()));
            let fails = Formula::strict("#0 is absent", [optional.clone()], |[x]| {
                Some(Value::Truth(x == Value::Absent))
            });
            return Guard { holds: optional.is_present(), fails };
        }
        let (greater, lesser) = (self.recognisable(Kind::Whole), self.atom(Kind::Whole));
        let (holds, fails, slack) = self.pick(&[(">", "<=", 0), (">=", "<", 1)]);
        let gap = greater.clone().arithmetic("-", lesser.clone());
        self.scope.numbers.push((Kind::Whole, gap.clone()));
        self.scope.positive.push(gap.arithmetic("+", Formula::whole(slack)));
        Guard {
            holds: greater.clone().compare(holds, lesser.clone()),
            fails: greater.compare(fails, lesser),
        }
    }

    pub fn guarded(&mut self, kind: Kind, depth: u32) -> Formula {
        let (guard, safe) = self.scoped(|dice| (dice.guard(), dice.number(kind, depth + 1)));
        let (other, fallback) = (self.condition(0), self.side(kind, depth));
        match self.below(4) {
            0 => guard.holds.choose(safe, fallback),
            1 => guard.fails.choose(fallback, safe),
            2 => other.connect("and", guard.holds).choose(safe, fallback),
            _ => guard.fails.connect("or", other).choose(fallback, safe),
        }
    }
}
