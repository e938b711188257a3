#![no_main]
//! Maps: ESRI ASCII grids, GeoTIFF, `.npy` and PNG.

use cellweave_formats::raster::Subset;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let crop = (bytes.len() % 2 == 1).then_some([0.0, 0.0, 3.0, 3.0].into());
    let band = Some(bytes.len() % 3).filter(|&band| band > 0);
    if let Ok(map) = cellweave_formats::read_map(bytes.to_vec(), Subset { band, crop }, &Default::default()) {
        assert_eq!(map.values.len() as u128, map.size.area());
    }
});
