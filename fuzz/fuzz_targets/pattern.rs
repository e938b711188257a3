#![no_main]
//! Every pattern format, told apart by content: RLE, macrocell, plaintext, Life 1.05 and 1.06, digits, CSV and PNG.

use cellweave_formats::Cells;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match cellweave_formats::read(bytes.to_vec()).map(|document| document.cells) {
        Ok(Cells::Loose(pattern)) => _ = (pattern.bounds(), pattern.max_state(), pattern.extent()),
        Ok(Cells::Tree(tree)) => _ = tree.max_state(),
        Ok(Cells::Brightness(grid)) => assert_eq!(grid.cells.len(), grid.width * grid.height),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
