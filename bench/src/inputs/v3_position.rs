//! Inputs for `v3-position`: ranges of any width anywhere among the ticks,
//! with the price inside half the time, and otherwise below or above.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::Random;
use super::record::Record;

const LAST_TICK: i64 = 887_272;

pub fn record(random: &mut Random) -> Value {
    let width = 1 + random.amount_u64(LAST_TICK as u64);
    let lower = random.within(0..=2 * LAST_TICK as u64 - width) as i64 - LAST_TICK;
    let price_tick = lower + random.within(0..=2 * width) as i64 - width as i64 / 2;
    // Any price in range is valid, so a double is close enough.
    let price_tick = price_tick.clamp(1 - LAST_TICK, LAST_TICK - 1) as f64;
    let sqrt_price_x96 = 1.0001_f64.powf(price_tick / 2.0) * 2_f64.powi(96);
    Record::default()
        .text("tick_lower", lower)
        .text("tick_upper", lower + width as i64)
        .text("sqrt_price_x96", format!("{sqrt_price_x96:.0}"))
        // The pool takes a change of liquidity as a signed number.
        .text("liquidity", random.amount(U256::from(i128::MAX)).max(U256::ONE))
        .text("operation", random.pick(&["mint", "burn"]))
        .into()
}
