//! Inputs for `swap-route`. Each pool is built around the amount that reaches it,
//! so the amount changes length at every hop and neither dies nor drains a pool.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::Random;
use super::record::Record;

/// A reserve is up to 1,000 times an amount, and must fit 112 bits.
const MOST_DIGITS: usize = 30;
const DEFAULT_FEE_BPS: u64 = 30;

pub fn record(random: &mut Random) -> Value {
    let pools = random.short_list_length();
    let backward = random.one_in(2);
    let fee_bps = random.half_the_time(|random| random.pick(&[5, 25, 100]));
    route(random, pools, backward, fee_bps)
}

pub fn long_record(random: &mut Random, pools: usize) -> Value {
    route(random, pools, false, None)
}

fn route(random: &mut Random, pool_count: usize, backward: bool, fee_bps: Option<u64>) -> Value {
    let kept_bps = U256::from(10_000 - fee_bps.unwrap_or(DEFAULT_FEE_BPS));
    let first = living_amount(random);
    let mut amount = first;
    let mut pools = Vec::new();
    for _ in 0..pool_count {
        let depth = U256::from(random.within(100..=1_000));
        let (reserve_in, reserve_out) = (amount * depth, living_amount(random) * depth);
        amount =
            amount * kept_bps * reserve_out / (reserve_in * U256::from(10_000) + amount * kept_bps);
        pools.push(
            Record::default().text("reserve_in", reserve_in).text("reserve_out", reserve_out),
        );
    }
    let (mode, given) = if backward { ("exact_out", amount) } else { ("exact_in", first) };
    Record::default()
        .text("mode", mode)
        .text("amount", given)
        .json("pools", pools)
        .optional("fee_bps", fee_bps)
        .into()
}

/// At least 2, which the fee and the floor leave at 1 or more.
fn living_amount(random: &mut Random) -> U256 {
    random.amount_of_digits(MOST_DIGITS).max(U256::from(2))
}
