//! Markdown tables, printed a row at a time because a row can take a while,
//! and the spelling of the figures in them.

pub struct Table {
    columns: usize,
}

impl Table {
    pub fn start(title: &str, headings: &[&str]) -> Self {
        println!("\n## {title}\n\n| {} |", headings.join(" | "));
        println!("| --- |{}", " ---: |".repeat(headings.len() - 1));
        Self { columns: headings.len() }
    }

    pub fn row(&self, label: &str, mut cells: Vec<String>) {
        cells.resize(self.columns - 1, String::new());
        println!("| {label} | {} |", cells.join(" | "));
    }
}

pub fn whole(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    digits
}

pub fn ratio(dividend: f64, divisor: f64) -> String {
    format!("{:.2}", dividend / divisor)
}

/// Only all is 100% and only none is 0%, however the share rounds.
pub fn share(count: usize, total: usize) -> String {
    match count {
        0 => "0%".to_owned(),
        _ if count == total => "100%".to_owned(),
        _ => format!("{:.1}%", (100.0 * count as f64 / total as f64).clamp(0.1, 99.9)),
    }
}

pub fn met_or_missed(met: bool) -> &'static str {
    if met { "met" } else { "missed" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [7.0, 999.4, 999.6, 123_456.0, 1_234_567.0].map(whole),
            ["7", "999", "1,000", "123,456", "1,234,567"]
        );
    }

    #[test]
    fn one_record_in_many_still_shows() {
        assert_eq!(
            [0, 1, 99_999, 100_000].map(|count| share(count, 100_000)),
            ["0%", "0.1%", "99.9%", "100%"]
        );
    }
}
