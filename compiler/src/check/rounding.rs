//! `floor`, `ceil` and `round`: where a quotient or a root becomes a number that can be kept.

use num_bigint::BigInt;

use super::Checker;
use super::arithmetic::never_negative;
use super::integer::{Mode, checked_width};
use super::quotient::{Fraction, without_common_factor};
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Kind, Statement};
use crate::model::{NumberType, Range, Type, Unit, Width, power_of_ten};
use crate::source::Span;
use crate::syntax::ast::{self, Comparison, ExprKind};

/// Each mode's word in a spec and its name in the kernel.
pub const MODES: [(&str, &str); 9] = [
    ("half_even", "Rounding::HalfEven"),
    ("half_up", "Rounding::HalfUp"),
    ("half_down", "Rounding::HalfDown"),
    ("half_ceil", "Rounding::HalfCeil"),
    ("half_floor", "Rounding::HalfFloor"),
    ("up", "Rounding::Up"),
    ("down", "Rounding::Down"),
    ("ceil", "Rounding::Ceil"),
    ("floor", "Rounding::Floor"),
];
pub const MOST_PLACES: u32 = 1000;
const HIGHEST_ROOT: u32 = 400;

impl Checker<'_> {
    /// `mode` is a formula for `round`, and fixed for `floor` and `ceil`.
    pub(super) fn round(
        &mut self,
        number: &ast::Expr,
        places: Option<&ast::Expr>,
        mode: Result<&ast::Expr, Mode>,
        span: Span,
    ) -> Checked<Value> {
        let places = places.map_or(Ok(0), |places| self.small_constant(places, MOST_PLACES))?;
        let mut setup = Vec::new();
        let Fraction { over, under } = match &number.kind {
            ExprKind::Call(name, arguments)
                if !self.definitions.functions.contains_key(name.text.as_str()) =>
            {
                match (name.text.as_str(), arguments.as_slice()) {
                    ("sqrt", [radicand]) => self.root(radicand, 2, places, &mut setup)?,
                    ("root", [radicand, degree]) => {
                        let degree = Some(self.small_constant(degree, HIGHEST_ROOT)?)
                            .filter(|degree| *degree >= 2);
                        let degree = degree.ok_or_else(|| {
                            Diagnostic::new(
                                "wrong-arguments",
                                number.span,
                                "a root's degree is at least 2",
                            )
                        })?;
                        self.root(radicand, degree, places, &mut setup)?
                    }
                    _ => self.exact(number, places, &mut setup)?,
                }
            }
            _ => self.exact(number, places, &mut setup)?,
        };
        let mode = mode.map_or_else(Ok, |syntax| self.mode(syntax, &mut setup))?;
        let unit = Unit::Decimal { places, shown: places, as_number: false };
        Ok(self.divide(&over, &under, &mode, span)?.in_unit(unit).after(setup))
    }

    fn exact(
        &mut self,
        syntax: &ast::Expr,
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> Checked<Fraction> {
        let number = self.numeric(syntax)?;
        let Fraction { over, under } = self.in_places(&number, places, setup, syntax.span)?;
        let [over, under] = self.traced_quotient([over, under], places, setup);
        Ok(Fraction { over, under })
    }

    /// A number as a count of its last wanted place.
    pub(super) fn in_places(
        &mut self,
        number: &Value,
        places: u32,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Checked<Fraction> {
        let Fraction { over, under } = self.fraction(number, setup);
        let [factor, under] = without_common_factor(&Value::integer(power_of_ten(places)), &under);
        Ok(Fraction { over: self.multiply(&over, &factor, span)?, under })
    }

    /// A fraction that rounds as the root does.
    fn root(
        &mut self,
        radicand: &ast::Expr,
        degree: u32,
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> Checked<Fraction> {
        let number = self.numeric(radicand)?;
        number.unit().map_or(Ok(()), |_| never_negative(&number, radicand.span))?;
        let Fraction { over, under } =
            self.in_places(&number, places * degree, setup, radicand.span)?;
        never_negative(&over, radicand.span)?;
        let needed = Range::new(0, (over.range().high << (degree + 16)).max(under.range().high));
        let width =
            Width { bits: checked_width(&needed, radicand.span)?.bits.max(256), signed: false };
        let quarters = |quotient: BigInt| quotient.nth_root(degree) * 4;
        let range = Range::new(
            quarters(over.range().low / under.range().high),
            quarters(over.range().high / under.range().low) + 3,
        );
        let arguments =
            vec![over.expr.cast(width), under.expr.cast(width), Value::integer(degree).expr];
        let root = Kind::Runtime("numeric::root_in_quarters", arguments)
            .of(Type::Number(NumberType { range, width, unit: Unit::WHOLE }));
        Ok(Fraction {
            over: self.derived(root, &format!("root {degree}"), &[&over, &under]),
            under: Value::integer(4),
        })
    }

    fn mode(&mut self, syntax: &ast::Expr, setup: &mut Vec<Statement>) -> Checked<Mode> {
        let mode = self.expression(syntax)?;
        let mode = self.share("mode", &mode, setup);
        let words =
            mode.ty().known_words().ok_or_else(|| mode.mismatch(syntax.span, "a rounding mode"))?;
        let mut chosen = None;
        for word in words.iter().rev() {
            let (_, path) = MODES.iter().find(|(mode, _)| mode == word).ok_or_else(|| {
                Diagnostic::new(
                    "unknown-word",
                    syntax.span,
                    format!("`{word}` is not a rounding mode"),
                )
                .suggest(word, MODES.map(|(mode, _)| mode))
            })?;
            let (this, word) = (Kind::Path(path).internal(), self.word(word));
            chosen = Some(match chosen {
                Some(others) => Kind::If(
                    self.compare(Comparison::Equal, &mode, &word, [syntax.span; 2])?.expr,
                    this,
                    others,
                )
                .internal(),
                None => this,
            });
        }
        Ok(match (words, chosen) {
            ([only], _) if only == "ceil" => Mode::Ceil,
            ([only], _) if only == "floor" => Mode::Floor,
            (_, chosen) => chosen.map_or(Mode::Floor, Mode::Either),
        })
    }
}
