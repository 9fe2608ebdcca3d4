//! Where a quotient or a root becomes a number that can be kept.

use num_bigint::BigInt;

use super::{Builder, Fraction, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Operation;
use crate::ir::{Builtin, Comparison, Expr, Kind, Rounding, RoundingRule, Statement};
use crate::model::{NumberType, Range, Unit, Width, power_of_ten};

/// Each mode's word in a spec.
pub const MODES: [(&str, Rounding); 9] = [
    ("half_even", Rounding::HalfEven),
    ("half_up", Rounding::HalfUp),
    ("half_down", Rounding::HalfDown),
    ("half_ceil", Rounding::HalfCeil),
    ("half_floor", Rounding::HalfFloor),
    ("up", Rounding::Up),
    ("down", Rounding::Down),
    ("ceil", Rounding::Ceil),
    ("floor", Rounding::Floor),
];
/// The most places that a spec can ask for.
pub const MOST_PLACES: u32 = 1000;

impl Builder {
    /// A numeric value as a count of its last wanted place.
    pub fn in_places(
        &mut self,
        number: &Value,
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> Checked<Fraction> {
        let Fraction { over, under } = self.fraction(number, setup);
        let scale = Fraction { over: Value::integer(power_of_ten(places)), under }.reduced();
        Ok(Fraction { over: self.multiply(&over, &scale.over)?, under: scale.under })
    }

    /// A count of the last wanted place that rounds as the root does.
    pub fn root(
        &mut self,
        radicand: &Value,
        degree: u32,
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> Checked<Fraction> {
        if radicand.unit().is_some() {
            self.require_natural(radicand)?;
        }
        let Fraction { over, under } = self.in_places(radicand, places * degree, setup)?;
        let over = self.require_natural(&over.at(radicand.span()))?;

        // The kernel needs room to double the root, and has roots only in its wide integers.
        let largest = (&over.range().high << (degree + 16)).max(under.range().high.clone());
        let bits = self.width_for(&Range::new(0, largest))?.bits.max(256);
        let width = Width { bits, signed: false };
        let quarters = |quotient: BigInt| quotient.nth_root(degree) * 4;
        let range = Range::new(
            quarters(&over.range().low / &under.range().high),
            quarters(&over.range().high / &under.range().low) + 3,
        );

        let arguments = vec![over.expr.cast(width), under.expr.cast(width), Expr::integer(degree)];
        let root = Kind::Builtin(Builtin::RootInQuarters, arguments)
            .of(NumberType::whole(range, width).into());
        let operation = Operation::Builtin(Builtin::RootInQuarters);
        let root = self.derived(root, operation, &[&over, &under, &Value::integer(degree)]);
        Ok(Fraction { over: root, under: Value::integer(4) })
    }

    /// The rule for a value whose words are all modes.
    pub fn rounding_rule(
        &mut self,
        mode: &Value,
        setup: &mut Vec<Statement>,
    ) -> Checked<RoundingRule> {
        let mode = self.share("mode", mode, setup);
        let Some((last, others)) = mode.ty().known_words().and_then(<[String]>::split_last) else {
            return Err(mode.mismatch("a rounding mode"));
        };
        let rounding_of = |word: &String| match MODES.iter().find(|(mode, _)| mode == word) {
            Some((_, rounding)) => Ok(*rounding),
            None => Err(Diagnostic::new(
                "unknown-word",
                mode.span(),
                format!("`{word}` is not a rounding mode"),
            )
            .suggest(word, MODES.map(|(mode, _)| mode))),
        };

        let mut rule = RoundingRule::always(rounding_of(last)?);
        for word in others {
            let rounding = rounding_of(word)?;
            let word = self.word(word);
            rule.arms.push((self.compare(Comparison::Equal, &mode, &word)?.expr, rounding));
        }
        Ok(rule)
    }

    /// The decimal whose count of `places` is this fraction, rounded.
    pub fn round(
        &mut self,
        count: &Fraction,
        places: u32,
        rule: RoundingRule,
        is_explained: bool,
    ) -> Checked<Value> {
        let rounded =
            self.divide_by_rule(&count.over, &count.under, rule, is_explained.then_some(places))?;
        Ok(rounded.in_unit(Unit::Decimal { places, shown: places, as_number: false }))
    }
}
