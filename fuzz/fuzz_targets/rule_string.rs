#![no_main]
//! Rule strings and their suffixes.

use cellweave_formats::{rule_string, suffix};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok((rule, bounds)) = suffix::split(text) {
        bounds.map(suffix::write);
        _ = (rule_string::looks_like(rule), rule_string::parse(rule).map_err(|error| error.to_string()));
    }
});
