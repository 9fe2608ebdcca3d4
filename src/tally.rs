//! What generated code counts and adds up over many records: each check's verdicts, and exact sums
//! of any width.

use num_bigint::{BigInt, BigUint, Sign};

use crate::numeric::Integer;
use crate::{Spec, Word};

/// One thread's counts and sums.
#[derive(Clone, Debug)]
pub struct Tally {
    /// For each check, how often each verdict was its worst.
    pub(crate) verdicts: Vec<Vec<u64>>,
    /// For each of the totals and then the amount at stake, the amounts above zero and those below.
    pub(crate) sums: Vec<[Sum; 2]>,
    /// The size of the latest record's amount at stake, with no zero limb at the top.
    pub(crate) stake: Vec<u64>,
    pub(crate) stake_is_negative: bool,
}

/// Each limb is added up on its own, so that adding needs no carry and no allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum {
    limbs: Vec<u128>,
    pub count: u64,
}

impl Sum {
    pub fn size(&self) -> BigInt {
        self.limbs.iter().rev().fold(BigInt::ZERO, |higher, limb| (higher << 64) + limb)
    }
}

impl Tally {
    pub(crate) fn new(spec: &Spec) -> Self {
        Self {
            verdicts: vec![vec![0; spec.verdicts.len()]; spec.checks.len()],
            sums: vec![
                Default::default();
                spec.totals.len() + usize::from(spec.at_stake.is_some())
            ],
            stake: Vec::new(),
            stake_is_negative: false,
        }
    }

    /// Counts what a check came to.
    #[inline(always)]
    pub fn check<V: Word + PartialEq>(&mut self, check: usize, verdict: Option<V>) {
        self.count_verdict(check, V::WORDS.iter().position(|word| Some(*word) == verdict));
    }

    /// The same, by the verdict's place among the tool's.
    #[inline(always)]
    pub(crate) fn count_verdict(&mut self, check: usize, place: Option<usize>) {
        if let Some(count) = self.verdicts.get_mut(check).and_then(|counts| counts.get_mut(place?))
        {
            *count += 1;
        }
    }

    /// Adds to one of the totals.
    #[inline(always)]
    pub fn total<T: Integer>(&mut self, index: usize, amount: T) {
        let size = amount.magnitude();
        let side = usize::from(amount.below_zero());
        let Some(sum) = self.sums.get_mut(index).and_then(|sides| sides.get_mut(side)) else {
            return;
        };
        if sum.limbs.len() < size.as_ref().len() {
            std::hint::cold_path();
            sum.limbs.resize(size.as_ref().len(), 0);
        }
        for (limb, sum) in size.as_ref().iter().zip(&mut sum.limbs) {
            *sum += u128::from(*limb);
        }
        sum.count += u64::from(amount != T::ZERO);
    }

    /// Adds the amount at stake, and keeps it until the next record.
    #[inline]
    pub fn stake<T: Integer>(&mut self, index: usize, amount: T) {
        if amount != T::ZERO {
            self.total(index, amount);
            self.stake.extend_from_slice(amount.magnitude().as_ref());
            while self.stake.pop_if(|limb| *limb == 0).is_some() {}
            self.stake_is_negative = amount.below_zero();
        }
    }

    pub(crate) fn latest_stake(&self) -> BigInt {
        let size =
            self.stake.iter().rev().fold(BigUint::ZERO, |higher, limb| (higher << 64) + limb);
        BigInt::from_biguint(if self.stake_is_negative { Sign::Minus } else { Sign::Plus }, size)
    }
}
