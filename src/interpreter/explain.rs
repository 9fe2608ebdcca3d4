//! Taking down the steps of a run, for `--explain` and `--coverage`.

use num_bigint::BigInt;
use num_integer::Integer;
use rulemint_build::ir::{self, Expr, Observation};
use rulemint_build::model::Type;

use super::audit::big;
use super::constant::leak_text;
use super::frame::{Action, Flow, Frame, Operand};
use super::translator::{Mode, Translator};
use super::value::Value;
use super::write::Speller;
use crate::{Arena, Explanation, Filled, Part, Step};

/// How many steps of one value or check are kept. A loop over a long list has many more.
const MOST_STEPS: usize = 40;
/// How many places of a quotient are shown beyond those that it is rounded to.
const FURTHER_PLACES: u32 = 12;

#[derive(Default)]
pub struct Recorder(Explanation);

impl Recorder {
    pub fn finish(self) -> Explanation {
        self.0
    }

    /// Whether the next step is kept. If not, it is counted.
    fn has_room(&mut self) -> bool {
        let Some(part) = self.0.parts.last_mut() else { return false };
        part.omitted += usize::from(part.steps.len() == MOST_STEPS);
        part.steps.len() < MOST_STEPS
    }

    fn add(&mut self, step: Step) {
        if let Some(part) = self.0.parts.last_mut() {
            part.steps.push(step);
        }
    }

    pub fn item(&mut self, name: &'static str, index: u64) {
        if self.has_room() {
            self.add(Step::Item(name, index));
        }
    }

    /// `dividend / divisor`, a count of `10^-places`, is about to be rounded.
    pub fn quotient(&mut self, dividend: Value<'_>, divisor: Value<'_>, places: u32) {
        if self.has_room() {
            self.add(quotient_step(&big(dividend), &big(divisor), places));
        }
    }
}

fn quotient_step(dividend: &BigInt, divisor: &BigInt, places: u32) -> Step {
    let ten_to = |exponent| BigInt::from(10).pow(exponent);
    let divisor = divisor * ten_to(places);
    let common = dividend.gcd(&divisor);
    let fraction = format!("{}/{}", dividend / &common, &divisor / &common);

    let shown = places + FURTHER_PLACES;
    let size = BigInt::from(dividend.magnitude().clone());
    let (digits, remainder) = (size * ten_to(shown)).div_rem(&divisor);
    let (whole, decimals) = digits.div_rem(&ten_to(shown));
    let sign = if *dividend < BigInt::ZERO { "-" } else { "" };
    let decimal = format!("{sign}{whole}.{decimals:0>width$}", width = shown as usize);
    if remainder != BigInt::ZERO {
        return Step::Quotient { fraction, decimal: decimal + "..." };
    }
    Step::Quotient {
        fraction,
        decimal: decimal.trim_end_matches('0').trim_end_matches('.').to_owned(),
    }
}

/// How a step shows the values of one type.
#[derive(Clone, Copy)]
enum Shown {
    Plain(Speller),
    /// Text that could be anything.
    Quoted,
    Quotient,
}

impl Shown {
    fn text(self, value: Value<'_>, arena: &Arena) -> String {
        let text = match self {
            _ if !value.is_present() => "absent".to_owned(),
            Self::Quoted => format!("'{}'", value.text()),
            Self::Quotient => format!("({}/{})", big(value.part(0)), big(value.part(1))),
            Self::Plain(speller) => {
                let mut text = String::new();
                speller.write(value, arena, &mut text);
                text
            }
        };
        arena.take_room::<u8>(text.len());
        text
    }
}

/// A formula's text, and how to put its values in.
struct Filling(Vec<(String, Option<(Operand, Shown)>)>);

impl Filling {
    fn filled(&self, frame: &mut Frame<'_, '_>) -> Flow<Filled> {
        let mut filled = Filled::default();
        for (text, value) in &self.0 {
            frame.arena.take_room::<u16>(text.len());
            filled.text.push_str(text);
            match value {
                Some((value, shown)) => {
                    filled.filled.push_str(&shown.text(value.get(frame)?, frame.arena))
                }
                None => filled.filled.push_str(text),
            }
        }
        Ok(filled)
    }
}

impl<'a> Frame<'a, '_> {
    /// Works a step out only if it is kept.
    fn record(&mut self, step: impl FnOnce(&mut Self) -> Flow<Step>) -> Flow<()> {
        if self.recorder.as_mut().is_some_and(|recorder| recorder.has_room()) {
            let step = step(self)?;
            self.with_explanation(|explanation| explanation.add(step));
        }
        Ok(())
    }

    fn with_explanation(&mut self, change: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = &mut self.recorder {
            change(recorder);
        }
    }

    fn decided(&mut self, case: usize) {
        self.with_explanation(|recorder| _ = recorder.0.cases.insert(case));
    }
}

impl Translator {
    pub fn explain(&mut self, step: &ir::Step) -> Action {
        self.reports += 1;
        match step {
            ir::Step::Begin(name) => {
                let part =
                    Part { name: leak_text(name), steps: Vec::new(), omitted: 0, result: None };
                Action::code(move |frame| {
                    frame.with_explanation(|recorder| recorder.0.parts.push(part.clone()));
                    Ok(())
                })
            }
            ir::Step::Formula(formula) => {
                let filling = self.filling(formula);
                Action::code(move |frame| {
                    frame.record(|frame| filling.filled(frame).map(Step::Formula))
                })
            }
            ir::Step::Named(name, value) => {
                let name = leak_text(name);
                let (value, shown) = self.shown_value(value);
                Action::code(move |frame| {
                    frame.record(|frame| {
                        Ok(Step::Named(name, shown.text(value.get(frame)?, frame.arena)))
                    })
                })
            }
            ir::Step::Otherwise(case) => {
                let case = self.case(case);
                Action::code(move |frame| {
                    frame.decided(case);
                    frame.record(|_| Ok(Step::Otherwise))
                })
            }
            ir::Step::Result(value) => {
                let (value, shown) = self.shown_value(value);
                Action::code(move |frame| {
                    let result = Some(shown.text(value.get(frame)?, frame.arena));
                    frame.with_explanation(|recorder| {
                        if let Some(part) = recorder.0.parts.last_mut() {
                            part.result = result;
                        }
                    });
                    Ok(())
                })
            }
        }
    }

    pub fn observed(&mut self, observation: &Observation, inner: &Expr) -> Operand {
        let operand = self.operand(inner);
        if self.mode != Mode::Explaining {
            return operand;
        }
        self.reports += 1;
        match observation {
            Observation::Part(text) => {
                let text = leak_text(text);
                let shown = self.shown(&inner.ty);
                Operand::code(move |frame| {
                    let value = operand.get(frame)?;
                    frame.record(|frame| Ok(Step::Named(text, shown.text(value, frame.arena))))?;
                    Ok(value)
                })
            }
            Observation::Condition { case, formula } => {
                let case = case.as_deref().map(|words| self.case(words));
                let filling = self.filling(formula);
                Operand::code(move |frame| {
                    let holds = operand.get(frame)?.boolean();
                    if let Some(case) = case.filter(|_| holds) {
                        frame.decided(case);
                    }
                    frame.record(|frame| Ok(Step::Condition(filling.filled(frame)?, holds)))?;
                    Ok(Value::truth(holds))
                })
            }
        }
    }

    fn filling(&mut self, formula: &ir::Filled) -> Filling {
        let pieces = formula.0.iter().map(|(text, value)| {
            (text.clone(), value.as_ref().map(|value| self.shown_value(value)))
        });
        Filling(pieces.collect())
    }

    /// Explaining takes none of the run's steps.
    fn shown_value(&mut self, value: &Expr) -> (Operand, Shown) {
        let operations = self.operations;
        let operand = self.operand(value);
        self.operations = operations;
        (operand, self.shown(&value.ty))
    }

    fn shown(&mut self, ty: &Type) -> Shown {
        match ty.present() {
            Type::Text { words: None, .. } => Shown::Quoted,
            ty if ty.is_quotient() => Shown::Quotient,
            ty => Shown::Plain(self.speller(ty)),
        }
    }
}
