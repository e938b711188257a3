#![no_main]
//! Every pattern format, told apart by content: RLE, macrocell, the plain ones, MCell, boards, PNG and zip archives.

use cellweave_formats::Content;
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match cellweave_formats::read(bytes.to_vec(), &Default::default()).map(|file| file.content) {
        Ok(Content::Loose(pattern)) => {
            black_box((pattern.bounds(), pattern.max_state(), pattern.stored_cells()));
        }
        Ok(Content::Tree(tree)) => {
            black_box(tree.max_state());
        }
        Ok(Content::Raster(raster)) => assert_eq!(raster.values.len() as u128, raster.size.area()),
        Ok(Content::Picture(picture)) => {
            let grid = picture.states(3);
            assert_eq!(grid.cells.len(), grid.width * grid.height);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
