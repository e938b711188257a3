#![no_main]
//! The settings in the comments of a saved file, and the wrapping of a `.weave`.

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Some(map)) = cellweave_scene::parse_pattern(bytes.to_vec()).map(|parsed| parsed.2) {
        assert_eq!(map.values.len(), map.width * map.height);
    }
});
