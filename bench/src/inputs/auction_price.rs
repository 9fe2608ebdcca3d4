//! Inputs for `auction-price`: rising, falling and fixed prices while the order is live.
//! Half are partial fills, with amounts that the fraction divides exactly.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::Random;
use super::record::Record;

const MONTH: u64 = 30 * 86_400;
/// Leaves room in 256 bits for the denominator and for the seconds that weigh an amount.
const MOST_DIGITS: usize = 68;

pub fn record(random: &mut Random) -> Value {
    let denominator = random.half_the_time(|random| random.within(2..=100));
    let numerator = denominator.map(|denominator| random.within(1..=denominator));
    let unit = U256::from(denominator.unwrap_or(1));
    let high = random.amount_of_digits(MOST_DIGITS);
    let low = random.up_to(high);
    let (start_amount, end_amount) =
        random.pick(&[(high, low), (high, low), (low, high), (high, high)]);
    let start_time = random.timestamp();
    let end_time = start_time + random.within(60..=MONTH);
    Record::default()
        .text("start_amount", start_amount * unit)
        .text("end_amount", end_amount * unit)
        .text("start_time", start_time)
        .text("end_time", end_time)
        .text("at", random.within(start_time..=end_time - 1))
        .text("side", random.pick(&["offer", "consideration"]))
        .optional("numerator", numerator)
        .optional("denominator", denominator)
        .into()
}
