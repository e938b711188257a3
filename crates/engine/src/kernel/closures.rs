//! The kernel for Rust conditions that have too many inputs for a table: it calls them for each cell.

use super::band::Band;
use crate::cell::Moment;
use crate::chance::RowDraws;
use crate::rule::Closures;
use crate::surroundings::{Patch, Surroundings};

/// In additions of a vector kernel.
pub(super) const COST_OF_A_NEIGHBOUR: usize = 64;

pub(super) fn step(closures: &Closures, band: &mut Band) {
    let pad = band.layout.pad * 8;
    let stride = band.layout.stride * 8;
    let zones: Option<&[u8]> = band.zones.first().map(|zones| bytemuck::cast_slice(zones));
    // A cell is public and has no lifetime, so it gets a copy of the rows.
    let patch = Patch { cells: bytemuck::cast_slice(band.src).to_vec(), stride, centre: 0 };
    let mut cell = closures.cell(Surroundings::Patch(patch));
    for (row, out) in bytemuck::cast_slice_mut::<u64, u8>(band.dst).chunks_mut(stride).enumerate() {
        let y = band.y + row as i64;
        let draws = RowDraws::new(band.seed, band.generation, y);
        for (column, out) in out[pad..][..band.layout.width].iter_mut().enumerate() {
            cell.surroundings.move_to((row + band.layout.radius) * stride + pad + column);
            let zone = zones.map_or(0, |zones| zones[y as usize * stride + pad + column]);
            cell.arrive(Moment { zone, generation: band.generation, draws, x: (band.x + column as i64) as u32 });
            *out = closures.call(&mut cell, |_| {})[0];
        }
    }
}
