#![no_main]
//! What lies beside a raster: a world file, a `.prj`, an `.aux.xml` or a `.msk`.

use cellweave_formats::raster::{Sidecars, Subset};

const GRID: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let mut sidecars = Sidecars::default();
    _ = sidecars.add_world_file(&text);
    _ = sidecars.add_projection(&text);
    _ = sidecars.add_auxiliary(&text);
    _ = sidecars.add_mask(bytes.to_vec());
    let subset = Subset::within(Some([0.0, 0.0, 3.0, 3.0].into()));
    if let Ok(map) = cellweave_formats::read_map(GRID.into(), subset, &sidecars) {
        assert_eq!(map.values.len() as u128, map.size.area());
    }
});
