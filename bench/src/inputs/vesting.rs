//! Inputs for `vesting`: schedules of a day to four years, seen before the start,
//! before the cliff, on the way and after the end.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::Random;
use super::record::Record;

const DAY: u64 = 86_400;
/// The contract multiplies the allocation by the seconds that have passed, in 256 bits.
const MOST_DIGITS: usize = 68;

pub fn record(random: &mut Random) -> Value {
    let allocation = random.amount_of_digits(MOST_DIGITS);
    let start = random.timestamp();
    let duration = random.within(DAY..=4 * 365 * DAY);
    let cliff = random.half_the_time(|random| random.within(0..=duration / 4));
    let at = random.within(start - duration / 8..=start + duration + duration / 8);
    // Half way through, and so past any cliff, half has vested.
    let released = (at > start + duration / 2).then(|| random.up_to(allocation / U256::from(2)));
    Record::default()
        .text("total_allocation", allocation)
        .optional("released", released)
        .text("start", start)
        .text("duration", duration)
        .optional("cliff", cliff)
        .text("at", at)
        .into()
}
