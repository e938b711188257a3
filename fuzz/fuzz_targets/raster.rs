#![no_main]
//! Maps: ESRI ASCII grids, GeoTIFF, `.npy` and PNG.

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let crop = (bytes.len() % 2 == 1).then_some([0.0, 0.0, 3.0, 3.0].into());
    if let Ok(map) = cellweave_formats::read_map(bytes.to_vec(), crop, &Default::default()) {
        assert_eq!(map.values.len() as u128, map.size.area());
    }
});
