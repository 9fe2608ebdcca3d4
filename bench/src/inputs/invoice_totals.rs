//! Inputs for `invoice-totals`: whole, fractional and negative quantities, prices with
//! two to four places, and a few VAT rates, one of them spelt in two ways.

use serde_json::Value;

use super::random::Random;
use super::record::Record;

const VAT_RATES: [&str; 8] = ["0", "2.1", "5.5", "5.50", "7", "10", "19", "20"];

/// Prices stop where the gross total, and so a claim, would pass twenty digits.
pub fn record(random: &mut Random) -> Value {
    let lines = random.short_list_length();
    invoice(random, lines, 15)
}

pub fn long_record(random: &mut Random, lines: usize) -> Value {
    invoice(random, lines, 6)
}

fn invoice(random: &mut Random, lines: usize, price_digits: usize) -> Value {
    let line = |_| {
        Record::default()
            .text("quantity", quantity(random))
            .text("unit_price", random.decimal(price_digits, 2..=4))
            .text("vat_rate", random.pick(&VAT_RATES))
    };
    Record::default().json("lines", (0..lines).map(line).collect::<Value>()).into()
}

fn quantity(random: &mut Random) -> String {
    if random.one_in(4) {
        random.decimal(3, 1..=3)
    } else {
        format!("{}{}", random.minus_one_in(8), random.amount_u64(999).max(1))
    }
}
