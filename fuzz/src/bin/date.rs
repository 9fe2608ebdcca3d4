//! A date or a timestamp that is read at all is read again from how we write it.
#![no_main]

use rulemint::runtime::calendar::{date_at, date_in, day_number, instant_in};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(date) = date_in(text) {
        assert_eq!(date.to_string(), text.trim());
        assert_eq!(date_at(day_number(date)), date);
    }
    if let Some(instant) = instant_in(text) {
        assert_eq!(instant_in(&instant.to_string()), Some(instant));
    }
});
