//! The range that the compiler gives a formula, against the values that it really takes.

use num_integer::{div_ceil, div_floor, mod_floor};
use rulemint_build::{Source, Sources, check};

/// `a` is from -4 to 6, `n` and each of `items` from 0 to 7, and `p` from 1 to 5.
struct Inputs {
    a: i64,
    n: i64,
    p: i64,
}

/// It is in the message that says that the formula does not fit a type which is far away.
fn compiled(guard: &str, formula: &str) -> (i64, i64) {
    let spec = format!(
        "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\ninputs: {{a: -4..6, n: 0..7, p: 1..5, items: {{type: list of 0..7, min: 1}}}}\n\
         values:\n  result:\n    when: {guard}\n    is: {formula}\n    type: 1000000..1000001\n"
    );
    let sources = Sources { specs: vec![Source::new("sample.yaml", &spec)], libraries: Vec::new() };
    let text: String =
        check(&sources).iter().map(|diagnostic| diagnostic.render(&sources, false)).collect();
    let ends = regex::Regex::new(r"runs from (-?\d+) to (-?\d+)|it is (?:always )?(-?\d+)")
        .unwrap()
        .captures(&text);
    let ends: Vec<_> = ends
        .expect(&text)
        .iter()
        .skip(1)
        .flatten()
        .map(|end| end.as_str().parse().unwrap())
        .collect();
    (ends[0], ends[ends.len() - 1])
}

/// `value` is absent where the guard does not hold. `slack` is how much further the compiler's
/// range goes at each end.
#[track_caller]
fn assert_range(
    guard: &str,
    formula: &str,
    slack: (u32, u32),
    value: impl Fn(Inputs) -> Option<i64>,
) {
    let inputs =
        (-4..=6).flat_map(|a| (0..=7).flat_map(move |n| (1..=5).map(move |p| Inputs { a, n, p })));
    let values: Vec<_> = inputs.filter_map(value).collect();
    let (low, high) = (values.iter().min().unwrap(), values.iter().max().unwrap());
    assert_eq!(
        compiled(guard, formula),
        (low - i64::from(slack.0), high + i64::from(slack.1)),
        "{formula}"
    );
}

/// Each formula, the same in Rust, and the slack if it has any.
macro_rules! ranges {
    ($a:ident $n:ident $p:ident: $($formula:literal $(where $guard:literal, $holds:expr)? => $value:expr $(, $slack:expr)?;)*) => {$(
        assert_range([$($guard,)? "true"][0], $formula, [$($slack,)? (0, 0)][0], |Inputs { a: $a, n: $n, p: $p }| {
            let _ = ($a, $n, $p);
            [$($holds,)? true][0].then(|| $value)
        });
    )*};
}

#[test]
fn sums_and_products() {
    ranges! { a n p:
        "a + p" => a + p;
        "a - p" => a - p;
        "a + n - a" => n;
        "-3 * a * 1" => -3 * a;
        "a * p" => a * p;
        "a * a" => a * a;
        "a * (n - 9)" => a * (n - 9);
        "n * p - n" => n * p - n;
        "p * n - 5 * n" => p * n - 5 * n;
        "a * p - a" => a * p - a, (10, 10);
        "n - a" where "n >= a", n >= a => n - a;
        "a" where "2 * a > n + p", 2 * a > n + p => a;
        "n" where "n != 0 and n != 7", n != 0 && n != 7 => n;
    }
}

#[test]
fn quotients_and_remainders() {
    ranges! { a n p:
        "floor(a / 3)" => div_floor(a, 3);
        "ceil(a / 3)" => div_ceil(a, 3);
        "floor(a / (p + 2))" => div_floor(a, p + 2);
        "round(a / 5, 0, half_up)" => (a as f64 / 5.0).round() as i64, (0, 1);
        "a - 3 * floor(a / 3)" => mod_floor(a, 3);
        "3 * ceil(a / 3) - a" => mod_floor(-a, 3);
        "a - 3 * round(a / 3, 0, down)" => a % 3;
        "n - floor(n / p)" => n - n / p, (0, 1);
        "a - floor(a / p)" => a - div_floor(a, p), (7, 5);
        "n - floor(n * p / (p + 1))" => n - n * p / (p + 1), (0, 3);
        "n - floor(n * (p + 1) / p)" => n - n * (p + 1) / p, (28, 7);
        "floor(a * 2^40 / 2^41)" => div_floor(a, 2);
        "a mod 4" => mod_floor(a, 4);
        "a mod p" => mod_floor(a, p);
        "p - a mod p" => p - mod_floor(a, p);
        "n - n mod p" => n - n % p;
        "a - a mod p" => a - mod_floor(a, p), (2, 0);
        "-7 mod 5 + n" => 3 + n;
    }
}

#[test]
fn powers() {
    ranges! { a n p:
        "a ^ 3" => a.pow(3);
        "a ^ 2" => a.pow(2);
        "(a - 9) ^ 2" => (a - 9).pow(2), (8, 0);
        "(p + 1) ^ 2" => (p + 1).pow(2);
        "(p + 1) ^ p" => (p + 1).pow(p as u32);
        "min(n, 1) ^ (n * 5000)" => i64::from(n >= 0), (1, 0);
        "n ^ p" => n.pow(p as u32);
        "a ^ p" => a.pow(p as u32), (6752, 0);
        "(n - n) ^ n" => i64::from(n == 0);
        "(-2) ^ 4 + n" => 16 + n;
    }
}

#[test]
fn extremes_sizes_and_bits() {
    ranges! { a n p:
        "min(a, p)" => a.min(p);
        "max(a, p)" => a.max(p);
        "n - min(n, p)" => n - n.min(p), (0, 1);
        "max(n, p) - p" => n.max(p) - p;
        "abs(a)" => a.abs();
        "abs(a - 9)" => (a - 9).abs();
        "abs(a) - a" => a.abs() - a, (0, 2);
        "abs(a) + a" => a.abs() + a;
        "abs(p)" => p;
        "bit_and(n, p)" => n & p;
        "bit_or(n, p + 3)" => n | (p + 3), (4, 0);
        "bit_xor(n, p)" => n ^ p;
        "bit_and(12, 10) + n" => 8 + n;
        "bit_or(12, 10) + n" => 14 + n;
        "bit_xor(12, 10) + n" => 6 + n;
    }
}

#[test]
fn a_guard_on_all_items_bounds_each() {
    assert_range("all(each < 3 for each in items)", "items[0]", (0, 0), |Inputs { n, .. }| {
        (n < 3).then_some(n)
    });
}

#[test]
fn a_divisor_is_accepted_only_if_its_factors_cannot_be_zero() {
    for divisor in ["a * p", "abs(a)", "a ^ 3"] {
        for (guard, is_safe) in [("a != 0", true), ("a != 1", false)] {
            let spec = format!(
                "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\ninputs: {{a: -4..6, p: 1..5}}\n\
                 values:\n  result: if {guard} then floor(p / ({divisor}))"
            );
            let found =
                check(&Sources { specs: vec![Source::new("", &spec)], libraries: Vec::new() });
            assert_eq!(
                found.iter().all(|found| found.code != "division-by-zero"),
                is_safe,
                "{divisor} where {guard}"
            );
        }
    }
}
