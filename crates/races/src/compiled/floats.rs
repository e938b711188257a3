//! A loop for Gray-Scott, which steps both chemicals in one pass and keeps neither within a range.

use super::{Aligned, Loop, SIDE};
use crate::harness::Bench;
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Random, Stream, World};
use fearless_simd::{Level, dispatch};

const SCRIPT: &str = r#"#{ neighbourhood: "von_neumann", layers: #{
    u: #{ range: [0.0, 1.0], conditions: [|n, u| u + 0.16 * (n - 4 * u) - u * layer("v") ** 2 + 0.035 * (1 - u)] },
    v: #{ range: [0.0, 1.0], conditions: [|n, v| v + 0.08 * (n - 4 * v) + layer("u") * v ** 2 - 0.095 * v] },
} }"#;

const PITCH: usize = SIDE + 16;
/// Of the top left cell.
const FIRST: usize = PITCH + 16;

/// Three rows, from the first cell of the top one.
type Rows = [f32; 2 * PITCH + SIDE];

pub fn world(bench: &Bench, edges: Edges) -> Result<World> {
    let mut world = bench.soup(SCRIPT, SIDE, edges, 0.0)?.world;
    let mut random = Random::new(1, Stream::Tools, 0, 0);
    for y in 0..SIDE as i64 {
        world.write_values(0, 0, y, &[0.5; SIDE]);
        world.write_values(1, 0, y, &[(); SIDE].map(|()| 0.2 + 0.1 * random.unit()));
    }
    Ok(world)
}

#[derive(Clone)]
pub struct GrayScott {
    old: [Aligned<f32>; 2],
    new: [Aligned<f32>; 2],
}

impl Loop for GrayScott {
    fn of(world: &World) -> Self {
        let blank = || [(); 2].map(|()| Aligned::zeros((SIDE + 3) * PITCH));
        let mut old = blank();
        for (layer, values) in old.iter_mut().enumerate() {
            for (y, row) in (0..SIDE).zip(values.get_mut()[FIRST..].chunks_mut(PITCH)) {
                row.iter_mut().zip(world.field(layer).row(y)).for_each(|(value, first)| *value = first as f32);
            }
        }
        Self { old, new: blank() }
    }

    fn step(&mut self, level: Level) {
        for start in (FIRST..).step_by(PITCH).take(SIDE) {
            let [u, v] = self.old.each_ref().map(|old| old.get()[start - PITCH..].first_chunk().expect("it fits"));
            let [new_u, new_v] =
                self.new.each_mut().map(|new| new.get_mut()[start..].first_chunk_mut().expect("it fits"));
            dispatch!(level, _simd => step_row(u, v, new_u, new_v));
        }
        std::mem::swap(&mut self.old, &mut self.new);
    }

    /// The two round differently.
    fn agrees_with(&self, world: &World) -> bool {
        self.old.iter().enumerate().all(|(layer, values)| {
            let is_near = |(&value, ours): (&f32, f64)| (f64::from(value) - ours).abs() < 1e-4;
            let mut rows = (0..SIDE).zip(values.get()[FIRST..].chunks(PITCH));
            rows.all(|(y, row)| row.iter().zip(world.field(layer).row(y)).all(is_near))
        })
    }
}

#[inline(always)]
fn step_row(u: &Rows, v: &Rows, new_u: &mut [f32; SIDE], new_v: &mut [f32; SIDE]) {
    for x in 0..SIDE {
        let i = PITCH + x;
        let reacted = u[i] * v[i] * v[i];
        new_u[x] = u[i] + 0.16 * spread(u, i) - reacted + 0.035 * (1.0 - u[i]);
        new_v[x] = v[i] + 0.08 * spread(v, i) + reacted - 0.095 * v[i];
    }
}

#[inline(always)]
fn spread(rows: &Rows, i: usize) -> f32 {
    rows[i - 1] + rows[i + 1] + rows[i - PITCH] + rows[i + PITCH] - 4.0 * rows[i]
}
