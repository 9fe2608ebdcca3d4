//! Where the discrepancies are, as bar charts in SVG.

use super::{counted, grouped};
use crate::batch::{Summary, amount_text};

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 130.0;
const LEFT: f64 = 58.0;
const TOP: f64 = 10.0;
const MOST_SIZES: usize = 24;

/// A bar's label, and its counts from the bottom up, each with its class.
type Bar = (String, Vec<(&'static str, u64)>);

fn chart(title: &str, caption: &str, bars: &[Bar], ends: [String; 2]) -> String {
    let most = bars
        .iter()
        .map(|(_, parts)| parts.iter().map(|(_, count)| count).sum())
        .max()
        .unwrap_or(0_u64)
        .max(1);
    let (step, floor) = ((WIDTH - LEFT) / bars.len().max(1) as f64, TOP + HEIGHT);
    let mut shapes = String::new();
    for (index, (label, parts)) in bars.iter().enumerate() {
        let (width, mut top) = ((step * 0.84).min(44.0), floor);
        let x = LEFT + step * (index as f64 + 0.5) - width / 2.0;
        for (class, count) in parts.iter().filter(|(_, count)| *count > 0) {
            let height = (HEIGHT * *count as f64 / most as f64).max(1.5);
            top -= height;
            let tip = format!("{label}: {} {class}", grouped(count));
            shapes += &format!(
                r#"<rect class="{class}" x="{x:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}"><title>{tip}</title></rect>"#
            );
        }
    }
    let ([first, last], edge, below, whole) = (ends, LEFT - 6.0, floor + 16.0, floor + 22.0);
    format!(
        r#"<figure><figcaption><b>{title}</b> {caption}</figcaption><svg viewBox="0 0 {WIDTH} {whole}" role="img" aria-label="{title}">
<path d="M{LEFT} {TOP}H{WIDTH}M{LEFT} {floor}H{WIDTH}"/>{shapes}<text x="{edge}" y="14" text-anchor="end">{}</text>
<text x="{edge}" y="{floor}" text-anchor="end">0</text><text x="{LEFT}" y="{below}">{first}</text><text x="{WIDTH}" y="{below}" text-anchor="end">{last}</text></svg></figure>"#,
        grouped(most)
    )
}

pub fn by_place(summary: &Summary) -> String {
    let (stretch, records) = (summary.spread.stretch, summary.counts.total());
    let bars = summary.spread.failures.iter().zip(0..).map(|(count, index): (_, u64)| {
        let label = format!(
            "Records {} to {}",
            grouped(index * stretch + 1),
            grouped(records.min((index + 1) * stretch))
        );
        (label, vec![("fail", *count)])
    });
    let caption = format!("Failures in each run of {}.", counted(stretch, "record"));
    chart(
        "Along the input.",
        &caption,
        &bars.collect::<Vec<_>>(),
        ["record 1".to_owned(), format!("record {}", grouped(records))],
    )
}

pub fn by_size(summary: &Summary) -> Option<String> {
    let (places, sizes) = (summary.at_stake.as_ref()?.places, &summary.sizes);
    let (first, last) = (*sizes.first_key_value()?.0, *sizes.last_key_value()?.0);
    let power = |digits: usize| match digits.checked_sub(places) {
        Some(exponent @ 10..) => format!("10^{exponent}"),
        _ => grouped(amount_text(&num_bigint::BigInt::from(10).pow(digits as u32), places)),
    };
    let step = (last - first + 1).div_ceil(MOST_SIZES);
    let bars = (first..=last).step_by(step).map(|digits| {
        let [over, under] = sizes
            .range(digits..digits + step)
            .fold([0, 0], |[over, under], (_, [more, less])| [over + more, under + less]);
        (
            format!("From {} up to {}", power(digits - 1), power(digits - 1 + step)),
            vec![("over", over), ("under", under)],
        )
    });
    let bars: Vec<_> = bars.collect();
    let caption = r#"Failures that are <span class="over">over</span> and <span class="under">under</span>, by powers of ten."#;
    Some(chart(
        "By size.",
        caption,
        &bars,
        [power(first - 1), power(first - 1 + step * bars.len())],
    ))
}
