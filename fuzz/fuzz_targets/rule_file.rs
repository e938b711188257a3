#![no_main]
//! Golly's rule files: tables, trees, colours and names.

use cellweave_formats::rule_file;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match rule_file::read(text) {
        Ok(definition) => assert_eq!(definition.info.colours.len(), usize::from(definition.max_state) + 1),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    assert_eq!(rule_file::has_transitions(&rule_file::without_icons(text)), rule_file::has_transitions(text));
});
