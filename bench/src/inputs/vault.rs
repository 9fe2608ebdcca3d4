//! Inputs for `vault`: a vault that has earned up to 100%, and an operation
//! on no more than it holds, so that the result fits 256 bits.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::{Random, power_of_ten};
use super::record::Record;

pub fn record(random: &mut Random) -> Value {
    let decimals_offset = random.half_the_time(|random| random.pick(&[3, 6, 12]));
    let offset = decimals_offset.unwrap_or(0);
    let assets = random.amount_of_digits(77 - offset);
    let supply_at_par = assets * power_of_ten(offset);
    let supply = supply_at_par - random.up_to(supply_at_par / U256::from(2));
    let (operation, holding) = random.pick(&[
        ("deposit", assets),
        ("withdraw", assets),
        ("mint", supply),
        ("redeem", supply),
    ]);
    Record::default()
        .text("total_assets", assets)
        .text("total_supply", supply)
        .optional("decimals_offset", decimals_offset)
        .text("operation", operation)
        .text("amount", random.up_to(holding))
        .into()
}
