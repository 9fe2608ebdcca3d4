//! The state of generating one spec: the dice, and what a formula may use at each point.

use num_bigint::BigInt;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::exact::Exact;
use crate::formula::Formula;

/// The seed, and how many specs to make from it.
pub fn setting() -> (u64, u64) {
    let variable =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    (variable("RULEMINT_SEED", 1), variable("RULEMINT_SPECS", 24))
}

/// Each kind of number includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Whole,
    Decimal,
    Quotient,
}

/// What is in scope, and what the guards around this point have established.
#[derive(Clone, Default)]
pub struct Scope {
    pub numbers: Vec<(Kind, Formula)>,
    /// Whole numbers above zero.
    pub positive: Vec<Formula>,
    pub optionals: Vec<(Kind, Formula)>,
    pub lists: Vec<(Kind, Formula)>,
    /// A function's body sees no input.
    pub in_function: bool,
}

pub struct Generator {
    dice: ChaCha8Rng,
    pub scope: Scope,
    /// Each as a line under `functions`.
    pub functions: Vec<String>,
    /// The numbers that the spec mentions, around which inputs are chosen.
    pub landmarks: Vec<Exact>,
    /// Whether a guard was left out on purpose, so that the compiler is free to reject the formula.
    pub is_reckless: bool,
    /// With small numbers, inputs often meet the guards exactly, where a fact that is off by one
    /// shows.
    is_small: bool,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64, spec: u64) -> Self {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        dice.set_stream(spec);
        let (scope, functions, landmarks, is_reckless, names) = Default::default();
        Self { dice, scope, functions, landmarks, is_reckless, is_small: spec % 3 == 2, names }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.dice.next_u64() % limit as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// A number of up to this many bits.
    pub fn bits(&mut self, bits: u64) -> BigInt {
        let words = (0..bits.div_ceil(64))
            .fold(BigInt::ZERO, |number, _| (number << 64) + self.dice.next_u64());
        words % (BigInt::from(1) << bits)
    }

    /// A width, often one at which the machine type changes.
    pub fn width(&mut self) -> u64 {
        match self.below(8) {
            _ if self.is_small => 1 + self.below(4) as u64,
            0 => 1 + self.below(600) as u64,
            1..4 => 1 + self.below(12) as u64,
            _ => self.pick(&[32, 64, 64, 64, 128, 128, 256, 512]) + self.pick(&[0, 1, 1, 2]) - 1,
        }
    }

    pub fn new_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Forgets what `inside` adds to the scope.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = inside(self);
        self.scope = outer;
        result
    }

    /// One of `options` that is of this kind, with the newest the likeliest.
    pub fn of_kind(
        &mut self,
        kind: Kind,
        options: fn(&Scope) -> &Vec<(Kind, Formula)>,
    ) -> Option<Formula> {
        let fitting: Vec<_> =
            options(&self.scope).iter().filter(|(own, _)| *own <= kind).cloned().collect();
        let recent = if self.one_in(2) { fitting.len().saturating_sub(2) } else { 0 };
        (!fitting.is_empty()).then(|| self.pick(&fitting[recent..]).1)
    }
}
