//! Copies planes from a world to the GPU, and back.

use crate::adapter::Gpu;
use crate::plane::{Layout, Plane, value_of, word_of};
use cellweave_diagnostic::Result;
use cellweave_engine::{Range, Source, World};
use std::ops;

/// So many words go at a time, so that no second copy of a large plane is needed.
const BAND_WORDS: usize = 1 << 22;

fn bands(layout: &Layout, plane: Plane) -> impl Iterator<Item = ops::Range<usize>> {
    let rows = (BAND_WORDS / layout.stride(plane)).max(1);
    (0..layout.size.height).step_by(rows).map(move |top| top..layout.size.height.min(top + rows))
}

pub fn upload(gpu: &Gpu, layout: &Layout, world: &World, plane: Plane, buffer: &wgpu::Buffer) -> Result<()> {
    let (bits, stride) = (layout.bits(plane), layout.stride(plane));
    let pack = |values: &[u32]| (0..).zip(values).fold(0, |word, (place, value)| word | value << (place * bits));
    for band in bands(layout, plane) {
        let mut words = Vec::with_capacity(band.len() * stride);
        for y in band.clone() {
            words.extend(row_of(layout, world, plane, y as i64).chunks(32 / bits).map(pack));
            words.resize(words.len().next_multiple_of(stride), 0);
        }
        gpu.write(buffer, band.start * stride, &words);
        gpu.wait(Some(gpu.submit(|_| {})))?;
    }
    Ok(())
}

fn row_of(layout: &Layout, world: &World, plane: Plane, y: i64) -> Vec<u32> {
    let ground = world.ground();
    let columns = 0..layout.size.width as i64;
    match plane {
        Plane::Values(Source::Cells) => world.read(layout.size.at(0, 0).row(y)).map(u32::from).cells,
        Plane::Values(Source::Layer(layer)) if layer < layout.frame.layers.len() => {
            let field = world.field(layer);
            field.row(y as usize).into_iter().map(|value| word_of(field.range(), value)).collect()
        }
        Plane::Values(_) => {
            let value = |x| ground.map.as_ref().map_or(0.0, |map| Range::ANY.admit(map.value(x, y)));
            columns.map(|x| word_of(Range::ANY, value(x))).collect()
        }
        Plane::Zones => columns.map(|x| ground.zone(x, y).into()).collect(),
        Plane::Land => columns.map(|x| (!ground.is_water(x, y)).into()).collect(),
        Plane::Answers => unreachable!("a world has no answers"),
    }
}

pub fn download(gpu: &Gpu, layout: &Layout, buffer: &wgpu::Buffer, source: Source, world: &mut World) -> Result<()> {
    let plane = Plane::Values(source);
    let (bits, stride) = (layout.bits(plane), layout.stride(plane));
    let range = layout.frame.range_of(source);
    let mask = u32::MAX >> (32 - bits);
    for band in bands(layout, plane) {
        let words = gpu.read(buffer, band.start * stride, band.len() * stride)?;
        for (y, row) in (band.start as i64..).zip(words.chunks(stride)) {
            let values = (0..layout.size.width).map(|x| row[x * bits / 32] >> (x * bits % 32) & mask);
            match source {
                Source::Cells => world.write_row(0, y, &Vec::from_iter(values.map(|state| state as u8))),
                Source::Layer(layer) => {
                    world.write_values(layer, 0, y, &Vec::from_iter(values.map(|word| value_of(range, word))));
                }
            }
        }
    }
    Ok(())
}
