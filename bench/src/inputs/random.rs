//! The seeded draws that the generators share. An amount's length is drawn first,
//! because a uniform 256-bit number nearly always has 76 digits or more.

use std::ops::RangeInclusive;

use ruint::aliases::U256;

/// Every engine holds an amount of this many digits times 10,000 exactly.
pub const SHORT_DIGITS: usize = 9;

#[derive(Clone, Copy)]
pub enum Amounts {
    EveryLength,
    Short,
}

impl Amounts {
    pub fn largest(self, of_the_type: U256) -> U256 {
        match self {
            Self::EveryLength => of_the_type,
            Self::Short => largest_of_length(SHORT_DIGITS),
        }
    }
}

pub fn power_of_ten(exponent: usize) -> U256 {
    U256::from(10).pow(U256::from(exponent))
}

pub fn largest_of_length(digits: usize) -> U256 {
    power_of_ten(digits) - U256::ONE
}

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.u64(range)
    }

    pub fn count(&mut self, range: RangeInclusive<usize>) -> usize {
        self.within(*range.start() as u64..=*range.end() as u64) as usize
    }

    pub fn short_list_length(&mut self) -> usize {
        self.count(1..=8)
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.within(1..=chances) == 1
    }

    pub fn half_the_time<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(2).then(|| draw(self))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.count(0..=choices.len() - 1)].clone()
    }

    pub fn characters(&mut self, alphabet: &str, length: usize) -> String {
        (0..length).map(|_| char::from(self.pick(alphabet.as_bytes()))).collect()
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill(&mut bytes);
        bytes
    }

    /// In lower case.
    pub fn address(&mut self) -> String {
        prefixed_hex(self.bytes::<20>())
    }

    /// Seconds since 1970, in the years 2020 to 2030.
    pub fn timestamp(&mut self) -> u64 {
        self.within(1_600_000_000..=1_900_000_000)
    }

    pub fn up_to(&mut self, largest: U256) -> U256 {
        let drawn = U256::from_le_bytes(self.bytes::<32>());
        largest.checked_add(U256::ONE).map_or(drawn, |count| drawn % count)
    }

    /// Each number of digits is as likely as any other.
    pub fn amount(&mut self, largest: U256) -> U256 {
        let digits = self.count(1..=largest.to_string().len());
        let low = if digits == 1 { U256::ZERO } else { power_of_ten(digits - 1) };
        let high = U256::from(10)
            .checked_pow(U256::from(digits))
            .map_or(largest, |next| largest.min(next - U256::ONE));
        low + self.up_to(high - low)
    }

    pub fn amount_of_digits(&mut self, most_digits: usize) -> U256 {
        self.amount(largest_of_length(most_digits))
    }

    pub fn amount_u64(&mut self, largest: u64) -> u64 {
        self.amount(U256::from(largest)).to()
    }

    pub fn decimal(&mut self, most_whole_digits: usize, places: RangeInclusive<usize>) -> String {
        let whole = self.amount_of_digits(most_whole_digits);
        match self.count(places) {
            0 => whole.to_string(),
            places => format!("{whole}.{}", self.characters(DIGITS, places)),
        }
    }

    pub fn minus_one_in(&mut self, chances: u64) -> &'static str {
        if self.one_in(chances) { "-" } else { "" }
    }
}

pub const DIGITS: &str = "0123456789";

pub fn prefixed_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("0x{}", hex::encode(bytes))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn amounts_take_every_length_and_stay_in_range() {
        let mut random = Random::new(1);
        for (largest, digits) in [(U256::MAX, 78), (U256::from(u64::MAX), 20), (U256::from(10), 2)]
        {
            let amounts: Vec<_> = (0..5_000).map(|_| random.amount(largest)).collect();
            assert!(amounts.iter().all(|amount| *amount <= largest));
            let lengths: BTreeSet<_> =
                amounts.iter().map(|amount| amount.to_string().len()).collect();
            assert_eq!(lengths, (1..=digits).collect());
        }
    }
}
