//! RFC 8785 for the parts of a payload that are known when the spec is compiled.

use num_bigint::BigInt;
use num_traits::Signed;

pub fn string(text: &str) -> String {
    // Its escapes are the ones that the standard asks for.
    serde_json::Value::from(text).to_string()
}

pub fn array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

pub fn object<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    let mut members: Vec<_> = members.collect();
    sort_by_key(&mut members, |(key, _)| key);
    let members: Vec<_> =
        members.into_iter().map(|(key, value)| format!("{}:{value}", string(key))).collect();
    format!("{{{}}}", members.join(","))
}

pub fn sort_by_key<T>(members: &mut [T], key: impl Fn(&T) -> &str) {
    members.sort_by(|left, right| key(left).encode_utf16().cmp(key(right).encode_utf16()));
}

/// A JSON number, or a string where a double would change a digit.
pub fn number(units: &BigInt, places: u32) -> String {
    let text = decimal(units, places, 0);
    let double = text.parse::<f64>().unwrap_or(f64::NAN);
    // Rust prints the shortest digits that read back, with no exponent.
    if double.to_string() == text && double.abs() < 2_f64.powi(53) {
        ryu_js::Buffer::new().format(double).to_owned()
    } else {
        string(&text)
    }
}

/// `units / 10^places`, with at least `shown` places and no other trailing zeros.
pub fn decimal(units: &BigInt, places: u32, shown: u32) -> String {
    let (places, shown) = (places as usize, shown as usize);
    let digits = units.abs().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let fraction = format!("{:0<shown$}", fraction.trim_end_matches('0'));
    format!(
        "{}{whole}{}{fraction}",
        if units.is_negative() { "-" } else { "" },
        if fraction.is_empty() { "" } else { "." }
    )
}
