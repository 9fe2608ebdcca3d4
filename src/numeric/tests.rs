//! Text to numbers and back, at the edges. tests/runtime/kernel.rs has the arithmetic.

use super::*;

#[test]
fn digits_are_right_on_both_sides_of_every_power_of_ten_and_of_two() {
    let edges = (0..39).map(|power| 10_u128.pow(power)).chain((0..128).map(|power| 1 << power));
    let multiples = edges.flat_map(|edge| (1..=9).filter_map(move |times| edge.checked_mul(times)));
    for value in multiples.flat_map(|edge| [edge - 1, edge, edge + 1]) {
        let (mut written, plain) = (String::new(), value.to_string());
        write_integer(&mut written, value);
        assert_eq!(written, plain);
        assert_eq!(parse_units(&plain, 0), Ok(value));
        assert_eq!(uint::<256, 4>(&plain), U256::cast(value));
        let window = format!("{plain:9<40}");
        let short = parse_short(window.as_bytes().first_chunk().unwrap(), plain.len());
        assert_eq!(short.map(u128::from), Some(value).filter(|_| plain.len() < 20));
    }
}

#[test]
fn the_quick_readers_take_only_what_the_full_one_takes_and_know_a_clean_spelling() {
    let starts = [
        "",
        "-",
        "+",
        "0",
        "-0",
        ".",
        "12345678",
        "1234567890123456",
        "1234567890123456789012345678901",
    ];
    let characters = ["", "0", "7", ".", "/", ":", "é"];
    let ends = characters
        .iter()
        .flat_map(|a| characters.iter().flat_map(move |b| characters.map(|c| [*a, b, c].concat())));
    for text in ends.flat_map(|end| starts.map(|start| format!("{start}{end}"))) {
        for (places, beyond) in
            [0, 1, 2, 19, 20].into_iter().flat_map(|places| ["", ".5.5.5.5"].map(|it| (places, it)))
        {
            let (full, window) =
                (parse_units::<I256>(&text, places).ok(), format!("{text}{}", beyond.repeat(5)));
            let is_clean = full.is_some_and(|units| {
                let mut written = String::new();
                write_units(&mut written, units, places, 0);
                written == text
            });
            match parse_plain::<I256>(window.as_bytes(), text.len(), places) {
                Some((units, clean)) => {
                    assert_eq!((Some(units), clean), (full, is_clean), "{text} at {places}")
                }
                None => assert!(!is_clean, "{text} at {places}"),
            }
            if let (0, Some(window)) = (places, window.as_bytes().first_chunk()) {
                let expected =
                    full.filter(|_| is_clean && text.len() < 20).and_then(try_cast::<u64>);
                assert_eq!(parse_short(window, text.len()), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_spelling_is_read_only_if_it_has_one_meaning() {
    use NumberFault::{
        Comma, LossyExponent, LossyFloat, NotANumber, TooLarge, TooPrecise, TooSmall,
    };
    for (text, hundredths) in [
        ("−1.5", Ok(-150)),
        ("+.5", Ok(50)),
        ("0X1f", Ok(3100)),
        ("1.20e1", Ok(1200)),
        ("12e-2", Ok(12)),
        ("9.9e10", Ok(9_900_000_000_000)),
        ("1,234.5", Ok(123_450)),
        ("123 456 789", Ok(12_345_678_900)),
        ("1,23,456", Ok(12_345_600)),
        ("-92233720368547758.08", Ok(i64::MIN)),
        ("-92233720368547758.09", Err(TooSmall)),
        ("92233720368547758.08", Err(TooLarge)),
        ("0.001", Err(TooPrecise { places: 2 })),
        ("10e10", Err(LossyExponent)),
        ("1.5e-3f", Err(LossyFloat)),
        ("1,234", Err(Comma)),
    ] {
        assert_eq!(parse_units::<i64>(text, 2), hundredths, "{text}");
    }
    for text in [
        "",
        ".",
        "0x",
        "0xg",
        "1e",
        "1ef",
        "1exf",
        "1.x",
        "1x000",
        "1 2x4",
        "1  000",
        "0 000",
        "1234 567",
        "1 23 456",
        "1 2345",
        "1 23 45 678",
    ] {
        assert_eq!(parse_units::<i64>(text, 2), Err(NotANumber), "{text}");
    }
    assert_eq!(TooPrecise { places: 2 }.to_string(), "has more than 2 decimal places");
}

#[test]
fn the_point_moves_without_losing_a_digit() {
    for (text, places, shifted) in [
        ("2.01", 6, "2010000"),
        ("-1.5", 1, "-15"),
        ("0.0015", 2, "0.15"),
        ("1.234", 1, "12.34"),
        ("-0.0", 3, "0"),
        ("123.45", 0, "123.45"),
    ] {
        assert_eq!(shift_point(text, places).as_deref(), Ok(shifted));
    }
    assert_eq!(shift_point("1e-10001", 0), Err(NumberFault::TooPrecise { places: 0 }));
}

#[test]
fn a_float_that_may_have_lost_digits_is_written_so_that_it_is_refused() {
    let written = |write: &dyn Fn(&mut String)| {
        let mut out = String::new();
        write(&mut out);
        out
    };
    assert_eq!(written(&|out| write_float(out, -0.001_234_56_f32)), "-0.00123456");
    assert_eq!(written(&|out| write_float(out, 1_234.567_f32)), "1.234567e3f");
    assert_eq!(written(&|out| write_float(out, 1e15)), "1e15");
}

#[test]
fn wide_and_decimal_numbers_are_shown_as_std_shows_its_own() {
    for value in [-1250_i128, 0, 7] {
        assert_eq!(format!("{0:+07} {0:?}", I256::from(value)), format!("{value:+07} {value:?}"));
        let (ours, float) = (Decimal::<i128, 2>::from_units(value), value as f64 / 100.0);
        assert_eq!(format!("{ours:08.3} {ours:?}"), format!("{float:08.3} {float}"));
        assert_eq!(ours.to_string().parse(), Ok(ours));
    }
}
