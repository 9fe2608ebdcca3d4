//! The scalar types that an input can have, each with the values at its edges.

use num_bigint::BigInt;
use num_traits::Signed;
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::types::Type;

const WIDTHS: [u32; 12] = [1, 8, 8, 31, 32, 63, 64, 64, 65, 127, 128, 256];
const TEXTS: [&str; 16] = [
    "a",
    "b",
    "1",
    "ß",
    "ΐ",
    "ab",
    "-3",
    "İİ",
    "big",
    "a,b",
    "é😀a",
    "5.50",
    "small",
    "0x00ff",
    "a aa,1b",
    "2024-02-29",
];
const BYTES: [&str; 6] = ["0x00", "0xff", "0x00ff", "0x6162", "0xffffff", "0xffffffffffffffffff"];
const DATES: [&str; 9] = [
    "0001-01-01",
    "1969-12-31",
    "1970-01-01",
    "2023-12-31",
    "2024-01-31",
    "2024-02-28",
    "2024-02-29",
    "2024-03-01",
    "9999-12-31",
];
const TIMESTAMPS: [&str; 7] = [
    "0001-01-01T00:00:00Z",
    "1969-12-31T23:59:59.999999999Z",
    "2024-02-28T00:00:00Z",
    "2024-02-29T00:00:00Z",
    "2024-03-01T00:30:00.5+02:00",
    "2024-03-01T23:59:59.999999999Z",
    "9998-12-31T23:59:59.999999999Z",
];

pub struct Scalar {
    pub ty: Type,
    /// What follows `type:`.
    pub spelling: String,
    /// Its `min` and `max`, each with a comma before it.
    pub bounds: String,
    /// The least or shortest first.
    pub samples: Vec<Value>,
}

impl Scalar {
    pub fn new(ty: Type, spelling: &str, samples: &[impl AsRef<str>]) -> Self {
        let samples = samples.iter().map(|sample| sample.as_ref().into()).collect();
        Self { ty, spelling: spelling.to_owned(), bounds: String::new(), samples }
    }

    fn bounded(self, bounds: &str) -> Self {
        Self { bounds: format!(", {bounds}"), ..self }
    }

    pub fn boolean() -> Self {
        Self::new(Type::Boolean, "boolean", &["false", "true"])
    }

    /// Few enough numbers for the inputs to meet each other and every guard.
    pub fn small_range(dice: &mut Dice) -> Self {
        let low = dice.pick(&[0, 0, 0, 0, -1, -2, -3, -5, 1]);
        let high = dice.pick(&[2, 3, 3, 4, 5, 6, 9]);
        let samples: Vec<_> = (low..=high).map(|number: i32| number.to_string()).collect();
        Self::new(Type::Whole, &format!("{low}..{high}"), &samples)
    }

    pub fn integer(dice: &mut Dice) -> Self {
        let bits = dice.pick(&WIDTHS);
        let count = BigInt::from(1) << bits;
        match dice.below(10) {
            0..6 => Self::number(&format!("u{bits}"), 0.into(), count - 1, 0),
            6..9 => Self::number(&format!("i{bits}"), -(&count / 2_u8), count / 2 - 1, 0),
            _ => Self::number(&format!("-1..2^{bits}"), (-1).into(), count, 0),
        }
    }

    pub fn decimal(dice: &mut Dice) -> Self {
        let nines = |digits: u32| BigInt::from(10).pow(digits) - 1_u8;
        match dice.below(8) {
            0 => Self::number("0.0..2.5", 0.into(), 25.into(), 1),
            1 => Self::number("-1.5..1.5", (-15).into(), 15.into(), 1),
            2 => Self::number("0.00..9.99", 0.into(), nines(3), 2),
            3 => Self::number("-0.03..0.05", (-3).into(), 5.into(), 2),
            4 => Self::number("decimal(2, 3)", -nines(5), nines(5), 3),
            5 => Self::number("decimal(17, 2)", 0.into(), nines(19), 2).bounded("min: 0"),
            6 => Self::number("decimal(1, 18)", -nines(19), nines(19), 18),
            _ => Self::number("decimal", -nines(32), nines(32), 12),
        }
    }

    /// The ends are counts of the last place.
    fn number(spelling: &str, low: BigInt, high: BigInt, places: u32) -> Self {
        let one = BigInt::from(10).pow(places);
        let mut counts =
            vec![low.clone(), &low + 1, &high / 2, &high / 2 + 1, &high - 1, high.clone()];
        counts.extend([-1, 1, 2].map(BigInt::from));
        counts.extend([-2, -1, 0, 1, 2, 3, 4, 5, 6].map(|halves| &one * halves / 2));
        counts.retain(|count| (&low..=&high).contains(&count));
        counts.sort();
        counts.dedup();

        let samples: Vec<_> = counts.iter().map(|count| written(count, places as usize)).collect();
        Self::new(if places == 0 { Type::Whole } else { Type::Decimal }, spelling, &samples)
    }

    pub fn text(dice: &mut Dice) -> Self {
        if dice.percent(30) {
            return Self::new(Type::Text, "text", &TEXTS);
        }

        let min = dice.pick(&[0, 0, 1, 2]);
        let max = dice.pick(&[2, 3, 5, 10]);
        let fits = |text: &&str| (min..=max).contains(&text.chars().count());
        let mut samples: Vec<_> = TEXTS.into_iter().filter(fits).map(str::to_owned).collect();
        // The second is three times as long in capitals.
        samples.extend(["a".repeat(max), "ΐ".repeat(max)]);
        Self::new(Type::Text, "text", &samples).bounded(&format!("min: {min}, max: {max}"))
    }

    pub fn bytes(dice: &mut Dice) -> Self {
        let filled =
            |length: usize| ["00", "01", "ff"].map(|byte| format!("0x{}", byte.repeat(length)));
        match dice.below(6) {
            0 => Self::new(Type::Bytes, "address", &filled(20)),
            1 => Self::new(Type::Bytes, "bytes32", &filled(32)),
            2 => Self::new(Type::Bytes, "bytes1", &filled(1)),
            3 => Self::new(Type::Bytes, "bytes", &BYTES),
            _ => Self::new(Type::Bytes, "bytes", &BYTES[..5]).bounded("max: 3"),
        }
    }

    pub fn date(dice: &mut Dice) -> Self {
        match dice.below(3) {
            0 => Self::new(Type::Date, "date", &DATES),
            1 => Self::new(Type::Date, "1969-12-31..2024-03-01", &DATES[1..8]),
            _ => Self::new(Type::Date, "2023-12-31..2024-03-01", &DATES[3..8]),
        }
    }

    pub fn timestamp(dice: &mut Dice) -> Self {
        if dice.percent(50) {
            return Self::new(Type::Timestamp, "timestamp", &TIMESTAMPS);
        }
        Self::new(Type::Timestamp, "timestamp", &TIMESTAMPS[2..6])
            .bounded("min: 2024-02-28, max: 2024-03-01")
    }

    pub fn json() -> Self {
        let samples = vec![
            json!(0),
            json!("5.5"),
            json!([1, "a", null]),
            json!({"a": 3, "b": "big"}),
            json!({"a": null, "b": [0, {"a": 1}]}),
            json!({"a": {"b": -1}, "b": 0.5}),
            json!({"a": u64::MAX, "b": true}),
        ];
        Self { ty: Type::Json, spelling: "json".to_owned(), bounds: String::new(), samples }
    }
}

fn written(count: &BigInt, places: usize) -> String {
    if places == 0 {
        return count.to_string();
    }
    let digits = format!("{:0>width$}", count.magnitude(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if count.is_negative() { "-" } else { "" };
    format!("{sign}{whole}.{fraction}")
}
