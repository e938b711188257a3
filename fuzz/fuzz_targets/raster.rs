#![no_main]
//! Maps: ESRI ASCII grids, and what is made of the tags of a GeoTIFF.

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let crop = (bytes.len() % 2 == 1).then_some([0.0, 0.0, 3.0, 3.0].into());
    if let Ok(map) = cellweave_formats::raster::read(bytes.to_vec(), crop) {
        assert_eq!(map.values.len() as u128, map.size.area());
    }
});
