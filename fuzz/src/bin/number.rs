//! A number is read the same at every width, as `num-bigint` reads its digits, and again from how
//! we write it.
#![no_main]

use num_bigint::BigInt;
use rulemint::numeric::{Int, parse_units, write_units};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for places in [0, 2, 18] {
        let narrow = parse_units::<i128>(text, places);
        let Ok(units) = parse_units::<Int<512, 8>>(text, places) else {
            assert!(narrow.is_err());
            continue;
        };
        let (mut clean, mut count) = (String::new(), String::new());
        write_units(&mut clean, units, places, 0);
        write_units(&mut count, units, 0, 0);
        assert!(parse_units::<Int<512, 8>>(&clean, places).is_ok_and(|again| again == units));
        assert_eq!(narrow.ok(), count.parse().ok());
        if !text.contains(['x', 'X', 'e', 'E']) {
            let digits =
                |part: &str| part.replace(|character: char| !character.is_ascii_digit(), "");
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            let fraction = digits(fraction);
            let expected =
                format!("0{}{:0<places$}", digits(whole), fraction.trim_end_matches('0'));
            assert_eq!(count.trim_start_matches('-').parse::<BigInt>(), expected.parse());
        }
    }
});
