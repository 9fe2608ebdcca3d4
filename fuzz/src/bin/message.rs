//! No message template makes the compiler panic or hang.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    rulemint_fuzz::compile(
        "checks:\n  one:\n    - verdict: pass\n      message: TEXT\noutput: {x: TEXT}",
        text,
    );
});
