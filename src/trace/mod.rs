//! Watching a tool work, for `--explain` and `--coverage`. Generated code reports each step to a
//! [`Trace`]; with [`NoTrace`] the reports compile to nothing.

mod lines;

use std::cell::RefCell;
use std::collections::BTreeSet;

pub use lines::Tone;

use crate::builtin::{Parts, Show};
use crate::numeric::{self, Integer};

/// How many steps of one value or check are kept. A loop over a long list has many more.
const MOST_STEPS: usize = 40;
const QUOTIENT_PLACES: usize = 12;

/// Where generated code reports. A text is the spec's own, with braces around the names whose
/// values follow it.
pub trait Trace {
    /// A value, a check or an error starts.
    #[inline(always)]
    fn begin(&self, _name: &'static str) {}

    /// A formula is about to be worked out.
    #[inline(always)]
    fn formula<P: Parts>(&self, _text: &'static str, _values: impl FnOnce() -> P) {}

    /// A local name, or a part of a formula, has this value.
    #[inline(always)]
    fn named<S: Show>(&self, _name: &'static str, _value: impl FnOnce() -> S) {}

    /// A loop comes to an item.
    #[inline(always)]
    fn item(&self, _name: &'static str, _index: u64) {}

    /// A condition has been tested.
    #[inline(always)]
    fn condition<P: Parts>(
        &self,
        holds: bool,
        _text: &'static str,
        _values: impl FnOnce() -> P,
    ) -> bool {
        holds
    }

    /// The condition of one of [`Spec::cases`](crate::Spec::cases) has been tested.
    #[inline(always)]
    fn case<P: Parts>(
        &self,
        _case: usize,
        holds: bool,
        _text: &'static str,
        _values: impl FnOnce() -> P,
    ) -> bool {
        holds
    }

    /// The case with no condition decides.
    #[inline(always)]
    fn otherwise(&self, _case: usize) {}

    /// `dividend / divisor`, a count of `10^-places`, is about to be rounded.
    #[inline(always)]
    fn quotient<A: Integer, B: Integer>(&self, _places: usize, _parts: impl FnOnce() -> (A, B)) {}

    /// What began last has this result.
    #[inline(always)]
    fn result<S: Show>(&self, _result: impl FnOnce() -> S) {}
}

/// Watches nothing.
pub struct NoTrace;

impl Trace for NoTrace {}

/// How a tool came to its result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// Each value, check and late error, in the order in which they were worked out.
    pub parts: Vec<Part>,
    /// The cases that decided, by their place in [`Spec::cases`](crate::Spec::cases).
    pub cases: BTreeSet<usize>,
}

/// One value, check or error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its name.
    pub name: &'static str,
    /// Its first steps.
    pub steps: Vec<Step>,
    /// How many more there were.
    pub omitted: usize,
    /// What it came to, unless that is a list or a record, or the input was refused first.
    pub result: Option<String>,
}

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A formula.
    Formula(Filled),
    /// A local name or a part of a formula, and its value.
    Named(&'static str, String),
    /// A loop comes to the item with this name and index.
    Item(&'static str, u64),
    /// A condition, and whether it held.
    Condition(Filled, bool),
    /// The case with no condition.
    Otherwise,
    /// A quotient before rounding.
    Quotient {
        /// In lowest terms.
        fraction: String,
        /// It ends in `...` if it goes on.
        decimal: String,
    },
}

/// A formula or a condition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filled {
    /// As the spec has it.
    pub text: String,
    /// With the values put in.
    pub filled: String,
}

impl Filled {
    fn new(template: &str, values: &[&dyn Show]) -> Self {
        let (mut both, mut values, mut characters) =
            (Self::default(), values.iter(), template.chars().peekable());
        while let Some(character) = characters.next() {
            let is_escaped =
                matches!(character, '{' | '}') && characters.next_if_eq(&character).is_some();
            if character == '{' && !is_escaped {
                both.text.extend(characters.by_ref().take_while(|character| *character != '}'));
                values.next().into_iter().for_each(|value| value.show(&mut both.filled));
            } else {
                both.text.push(character);
                both.filled.push(character);
            }
        }
        both
    }
}

/// Keeps an [`Explanation`].
#[derive(Default)]
pub struct Recorder(RefCell<Explanation>);

impl Recorder {
    /// What was reported.
    pub fn finish(self) -> Explanation {
        self.0.into_inner()
    }

    fn step(&self, step: impl FnOnce() -> Step) {
        match self.0.borrow_mut().parts.last_mut() {
            Some(part) if part.steps.len() < MOST_STEPS => part.steps.push(step()),
            Some(part) => part.omitted += 1,
            None => {}
        }
    }

    fn decided(&self, case: usize) {
        self.0.borrow_mut().cases.insert(case);
    }
}

fn shown(value: impl Show) -> String {
    let mut text = String::new();
    value.show(&mut text);
    text
}

impl Trace for Recorder {
    fn begin(&self, name: &'static str) {
        self.0.borrow_mut().parts.push(Part { name, steps: Vec::new(), omitted: 0, result: None });
    }

    fn formula<P: Parts>(&self, text: &'static str, values: impl FnOnce() -> P) {
        self.step(|| Step::Formula(Filled::new(text, &values().parts())));
    }

    fn named<S: Show>(&self, name: &'static str, value: impl FnOnce() -> S) {
        self.step(|| Step::Named(name, shown(value())));
    }

    fn item(&self, name: &'static str, index: u64) {
        self.step(|| Step::Item(name, index));
    }

    fn condition<P: Parts>(
        &self,
        holds: bool,
        text: &'static str,
        values: impl FnOnce() -> P,
    ) -> bool {
        self.step(|| Step::Condition(Filled::new(text, &values().parts()), holds));
        holds
    }

    fn case<P: Parts>(
        &self,
        case: usize,
        holds: bool,
        text: &'static str,
        values: impl FnOnce() -> P,
    ) -> bool {
        if holds {
            self.decided(case);
        }
        self.condition(holds, text, values)
    }

    fn otherwise(&self, case: usize) {
        self.step(|| Step::Otherwise);
        self.decided(case);
    }

    fn quotient<A: Integer, B: Integer>(&self, places: usize, parts: impl FnOnce() -> (A, B)) {
        self.step(|| {
            let (dividend, divisor) = parts();
            quotient_step(
                dividend.below_zero(),
                dividend.magnitude().as_ref(),
                divisor.limbs().as_ref(),
                places,
            )
        });
    }

    fn result<S: Show>(&self, result: impl FnOnce() -> S) {
        if let Some(part) = self.0.borrow_mut().parts.last_mut() {
            part.result = Some(shown(result()));
        }
    }
}

fn quotient_step(negative: bool, dividend: &[u64], divisor: &[u64], places: usize) -> Step {
    /// Holds the widest number times the powers of ten below.
    type Wide = numeric::Uint<40_960, 640>;
    let ten_to = |exponent: usize| numeric::pow(Wide::cast(10_u64), exponent as u64);
    let (dividend, divisor) = (
        Wide::wrapping_from_limbs_slice(dividend),
        Wide::wrapping_from_limbs_slice(divisor) * ten_to(places),
    );
    let (digits, remainder) = (dividend * ten_to(places + QUOTIENT_PLACES)).div_rem(divisor);
    let (sign, common) = (if negative { "-" } else { "" }, dividend.gcd(divisor));
    let mut decimal = sign.to_owned();
    numeric::write_units(
        &mut decimal,
        digits,
        places + QUOTIENT_PLACES,
        if remainder.is_zero() { 0 } else { places + QUOTIENT_PLACES },
    );
    decimal.push_str(if remainder.is_zero() { "" } else { "..." });
    Step::Quotient { fraction: shown((sign, dividend / common, "/", divisor / common)), decimal }
}
