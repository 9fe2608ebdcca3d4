//! Inputs for `royalty`. The claim is right, wrong or absent, a third each,
//! and one rate in twenty is above 100%.

use ruint::aliases::{U256, U384};
use serde_json::Value;

use super::random::{Amounts, Random};
use super::record::Record;
use crate::contenders::by_hand::royalty::royalty;

pub fn record(random: &mut Random, amounts: Amounts) -> Value {
    let sale_price = random.amount(amounts.largest(U256::MAX));
    let bps = match random.within(1..=20) {
        1 => random.within(10_001..=20_000),
        2..=10 => 25 * random.within(0..=40),
        _ => random.within(0..=10_000),
    };
    // A royalty can pass 256 bits, which a valid claim cannot.
    let due: U256 = royalty(U384::from(sale_price), bps).saturating_to();
    let wrong = due ^ U256::from(random.within(1..=255));
    Record::default()
        .text("sale_price", sale_price)
        .json("royalty_fraction_bps", bps)
        .optional("claimed_royalty_amount", random.pick(&[Some(due), Some(wrong), None]))
        .optional("receiver", random.half_the_time(Random::address))
        .into()
}
