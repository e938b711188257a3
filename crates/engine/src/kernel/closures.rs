//! The kernel for Rust functions that have too many inputs for a table: it calls them for each cell.

use super::band::Band;
use crate::cell::Moment;
use crate::chance::RowDraws;
use crate::layer::LayersAround;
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
    cell.layers = Some(LayersAround { fields: band.fields.to_vec(), place: (0, 0), edges: None });
    let encoding = closures.frame.encoding();
    for (row, out) in band.dst.chunks_mut(band.layout.stride * encoding.bytes()).enumerate() {
        let y = band.y + row as i64;
        let draws = RowDraws::new(band.seed, band.generation, y);
        for column in 0..band.layout.width {
            cell.layers.iter_mut().for_each(|layers| layers.place = (column as i64, y));
            cell.surroundings.move_to((row + band.layout.radius) * stride + pad + column);
            let zone = zones.map_or(0, |zones| zones[y as usize * stride + pad + column]);
            cell.arrive(Moment { zone, generation: band.generation, draws, x: (band.x + column as i64) as u32 });
            let [result, ..] = closures.call(&mut cell, |_| {});
            encoding.set(out, pad + column, closures.frame.value_of(result));
        }
    }
}
