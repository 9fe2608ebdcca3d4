//! No formula makes the compiler panic or hang.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| rulemint_fuzz::compile("values:\n  x: TEXT", text));
