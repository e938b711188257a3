#![no_main]
//! The settings in the comments of a saved file, and the wrapping of a `.weave`.

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = cellweave_exchange::OpenedFile::parse(String::new(), bytes.to_vec(), &mut Vec::new());
    if let Ok(Some(placed)) = file.map(|file| file.map) {
        assert_eq!(placed.map.values.len() as u128, placed.map.size.area());
    }
});
