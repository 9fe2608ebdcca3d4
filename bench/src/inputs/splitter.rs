//! Inputs for `splitter`: distinct payees, half of whom have drawn part of their due.
//! The total times any one share fits 256 bits, as the contract needs.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::{Random, largest_of_length};
use super::record::Record;

pub fn record(random: &mut Random) -> Value {
    let share_digits = random.pick(&[2, 4, 18]);
    let total = random.amount_of_digits(77 - share_digits);
    let payees = random.short_list_length();
    split(random, total, share_digits, payees)
}

/// The total grows with the payees, so that their dues keep their length.
pub fn long_record(random: &mut Random, payees: usize) -> Value {
    split(random, largest_of_length(20) * U256::from(payees), 6, payees)
}

fn split(random: &mut Random, total: U256, share_digits: usize, payees: usize) -> Value {
    let shares: Vec<_> =
        (0..payees).map(|_| random.amount_of_digits(share_digits).max(U256::ONE)).collect();
    let all_shares: U256 = shares.iter().sum();
    let payee = |shares: U256| {
        Record::default().text("account", random.address()).text("shares", shares).optional(
            "released",
            random.half_the_time(|random| random.up_to(total * shares / all_shares)),
        )
    };
    Record::default()
        .text("total_received", total)
        .json("payees", shares.into_iter().map(payee).collect::<Value>())
        .into()
}
