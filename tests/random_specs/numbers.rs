//! Random formulas that give a number.

use num_bigint::BigInt;

use crate::exact::{Exact, MODES};
use crate::formula::{Formula, Names, Value};
use crate::generator::{Generator, Kind, Scope};

/// The codes that a formula can refuse with. There are several, so that the order of evaluation
/// shows.
pub const CODES: [&str; 3] = ["ONE", "TWO", "THREE"];

impl Generator {
    pub fn number(&mut self, kind: Kind, depth: u32) -> Formula {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(8)) else {
            return self.atom(kind);
        };
        let stored = kind.min(Kind::Decimal);
        match self.below(28) {
            0..5 => self
                .number(kind, depth)
                .arithmetic(self.pick(&["+", "-", "*"]), self.number(kind, depth)),
            5..9 | 25.. if kind == Kind::Quotient => self.quotient(depth),
            5..9 => self.rounded(kind, depth),
            9 => self.number(stored, depth).arithmetic("mod", self.positive(depth)),
            10 => self.power(kind, depth),
            11 => Formula::numeric("abs(#0)", [self.number(kind, depth)], |[number]| {
                Some(number.abs())
            }),
            12 | 13 => self.extreme(kind, depth),
            14 => self.on_bits(depth),
            15 | 16 => {
                self.condition(depth).choose(self.number(kind, depth), self.side(kind, depth))
            }
            17 | 18 => self.guarded(kind, depth),
            19 => self.optional(stored, depth).otherwise(self.side(kind, depth)),
            20 | 21 => {
                let number = self.number(Kind::Quotient, depth);
                self.fitted(number, stored).otherwise(self.side(kind, depth))
            }
            22 => self.call(kind, depth),
            23 => self.field(stored, depth),
            24 => self.number_from_dates(depth),
            _ => self.number_from_items(stored, depth),
        }
    }

    pub fn atom(&mut self, kind: Kind) -> Formula {
        let named = self.of_kind(kind, |scope| &scope.numbers).filter(|_| !self.one_in(4));
        named.unwrap_or_else(|| self.literal(kind))
    }

    pub fn literal(&mut self, kind: Kind) -> Formula {
        let bits = self.width();
        let units: BigInt = match self.below(4) {
            0 => (BigInt::from(1) << bits) - self.below(2),
            1 => self.bits(bits),
            _ => self.below(11).into(),
        };
        let places = if kind == Kind::Whole { 0 } else { self.pick(&[0, 1, 3]) };
        let number = Exact::decimal(units * self.pick(&[1, 1, 1, -1]), places);
        self.landmarks.push(number.clone());
        Formula::literal(number)
    }

    /// One side of a choice, which may refuse.
    pub fn side(&mut self, kind: Kind, depth: u32) -> Formula {
        if self.one_in(6) { Formula::refuse(self.pick(&CODES)) } else { self.number(kind, depth) }
    }

    /// `number as TYPE`, which is absent where it does not fit.
    pub fn fitted(&mut self, number: Formula, kind: Kind) -> Formula {
        let ty = self.number_type(kind);
        Formula::strict(&format!("#0 as {}", ty.text), [number], move |[value]| {
            Some(if ty.holds(value.number()) { value } else { Value::Absent })
        })
    }

    /// A whole number above zero, unless the formula is reckless.
    fn positive(&mut self, depth: u32) -> Formula {
        let (number, guarded) = (self.number(Kind::Whole, depth), self.scope.positive.clone());
        match self.below(12) {
            0 => {
                self.is_reckless = true;
                number
            }
            1..8 if !guarded.is_empty() => self.pick(&guarded),
            1..4 => Formula::literal(Exact::whole(BigInt::from(1) << self.width())),
            4..6 => Formula::whole(self.pick(&[1, 2, 3, 4, 10, 10_000])),
            _ => Formula::numeric("abs(#0) + 1", [number], |[number]| {
                Some(number.abs().plus(&Exact::whole(1)))
            }),
        }
    }

    fn natural(&mut self, depth: u32) -> Formula {
        self.positive(depth).arithmetic("-", Formula::whole(1))
    }

    fn quotient(&mut self, depth: u32) -> Formula {
        if self.one_in(6) {
            return self.sum_of_quotients(depth);
        }
        let dividend = self.number(Kind::Quotient, depth);
        if !self.one_in(3) {
            return dividend.arithmetic("/", self.positive(depth));
        }
        let divisor = self.recognisable(Kind::Quotient);
        let quotient = dividend.arithmetic("/", divisor.clone());
        divisor.compare("!=", Formula::whole(0)).choose(quotient, self.side(Kind::Quotient, 0))
    }

    fn rounded(&mut self, kind: Kind, depth: u32) -> Formula {
        let places = if kind == Kind::Whole { 0 } else { self.pick(&[0, 1, 2, 5, 19]) };
        let (word, degree) = (self.pick(&MODES), self.pick(&[1, 1, 1, 1, 1, 2, 2, 3, 7]));
        let from_input = !self.scope.in_function && self.one_in(3);
        let mode = if from_input {
            Formula::name("mode")
        } else {
            Formula::constant(word, Value::Word(word))
        };
        let inner = match degree {
            1 => "#0".to_owned(),
            2 => "sqrt(abs(#0))".to_owned(),
            _ => format!("root(abs(#0), {degree})"),
        };
        let template = match mode.text.as_str() {
            "floor" | "ceil" => format!("#1({inner}, {places})"),
            _ => format!("round({inner}, {places}, #1)"),
        };
        let number =
            if self.one_in(3) { self.number(Kind::Quotient, depth) } else { self.quotient(depth) };
        Formula::strict(&template, [number, mode], move |[number, mode]| {
            let (number, Value::Word(mode)) = (number.number(), mode) else { return None };
            if degree == 1 {
                Some(number.round(places, mode))
            } else {
                number.abs().root(degree, places, mode)
            }
            .map(Value::Number)
        })
    }

    fn power(&mut self, kind: Kind, depth: u32) -> Formula {
        if kind == Kind::Quotient && self.one_in(3) {
            let either_sign = self
                .atom(Kind::Whole)
                .arithmetic("mod", Formula::whole(3))
                .arithmetic("-", Formula::whole(1));
            let exponent = if self.one_in(2) { Formula::whole(-2) } else { either_sign };
            return self.positive(depth).arithmetic("^", exponent);
        }
        let exponent = match kind {
            Kind::Decimal => Formula::whole(self.pick(&[0, 1, 2, 3])),
            _ => self
                .number(Kind::Whole, depth)
                .arithmetic("mod", Formula::whole(self.pick(&[2, 4]))),
        };
        self.atom(kind).arithmetic("^", exponent)
    }

    fn extreme(&mut self, kind: Kind, depth: u32) -> Formula {
        let parts = [(); 3].map(|()| self.number(kind, depth));
        let pair = [parts[0].clone(), parts[1].clone()];
        match self.below(4) {
            0 => Formula::strict("min(#0, #1, #2)", parts, |values| values.into_iter().min()),
            1 => Formula::strict("cap(#0, #1)", pair, |values| values.into_iter().min()),
            _ => Formula::strict("max(#0, #1)", pair, |values| values.into_iter().max()),
        }
    }

    fn on_bits(&mut self, depth: u32) -> Formula {
        let name = self.pick(&["bit_and", "bit_or", "bit_xor", "shift_left", "shift_right"]);
        let parts = if name.starts_with("bit") {
            [self.natural(depth), self.natural(depth)]
        } else {
            let fixed = Formula::whole(self.width() as i64);
            let varying = self.number(Kind::Whole, depth).arithmetic("mod", fixed.clone());
            [self.number(Kind::Whole, depth), self.pick(&[fixed, varying])]
        };
        Formula::numeric(&format!("{name}(#0, #1)"), parts, move |[left, right]| {
            let (left, right) = (&left.over, &right.over);
            Some(Exact::whole(match name {
                "bit_and" => left & right,
                "bit_or" => left | right,
                "bit_xor" => left ^ right,
                "shift_left" => left << u32::try_from(right).ok()?,
                _ => left >> u32::try_from(right).ok()?,
            }))
        })
    }

    /// A call of a new function.
    fn call(&mut self, kind: Kind, depth: u32) -> Formula {
        let body = self.scoped(|dice| {
            let numbers = vec![(Kind::Whole, Formula::name("p")), (kind, Formula::name("q"))];
            dice.scope = Scope { numbers, in_function: true, ..Scope::default() };
            dice.number(kind, depth + 1)
        });
        let name = self.new_name("f");
        self.functions.push(format!("  {name}(p, q): {}\n", body.text));
        let arguments = [self.number(Kind::Whole, depth), self.number(kind, depth)];
        Formula::lazy(&format!("{name}(#0, #1)"), arguments, move |[p, q], names| {
            body.of(&Names::from([("p".to_owned(), p.of(names)?), ("q".to_owned(), q.of(names)?)]))
        })
    }

    /// A field of one of two records, whose fields differ in order and in type.
    fn field(&mut self, kind: Kind, depth: u32) -> Formula {
        let [first, second] = ["record(kept = #0, other = #1)", "record(other = #0, kept = #1)"]
            .map(|template| {
                let kept = usize::from(template.ends_with("kept = #1)"));
                let parts = [self.number(kind, depth), self.number(kind, depth)];
                Formula::strict(template, parts, move |values| Some(values[kept].clone()))
            });
        Formula::strict("#0.kept", [self.condition(depth).choose(first, second)], |[kept]| {
            Some(kept)
        })
    }

    pub fn optional(&mut self, kind: Kind, depth: u32) -> Formula {
        let named =
            self.of_kind(kind, |scope| &scope.optionals).filter(|_| depth == 0 || self.one_in(3));
        named.unwrap_or_else(|| match (depth.checked_sub(1), self.below(3)) {
            (Some(depth), 0) => {
                self.condition(depth).choose(self.optional(kind, depth), self.optional(kind, depth))
            }
            (Some(depth), 1) => self.chosen_item(kind, depth),
            _ => self
                .condition(depth)
                .choose(self.number(kind, depth), Formula::constant("absent", Value::Absent)),
        })
    }
}
