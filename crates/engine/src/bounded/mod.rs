//! A world with a border: two buffers of padded rows, which take turns.

mod blocks;
mod schedule;
mod shape;

pub(crate) use shape::Shape;

use crate::block_sums::BlockRow;
use crate::chance::absorb;
use crate::geometry::Rect;
use crate::ground::{Ground, Map};
use crate::kernel::Kernel;
use crate::layout::{Buffer, Layout};
use crate::plain::Plain;
use crate::run::Run;
use crate::simd::best_level;
use crate::storage::Tally;
use blocks::Partition;
use rayon::prelude::*;
use schedule::Stepper;
use shape::Rows;
use std::ops::Range;
use std::sync::Arc;

/// Words that one thread counts at a time.
const CENSUS_WORDS: usize = 1 << 17;

#[derive(Clone)]
pub(crate) struct Bounded {
    pub shape: Shape,
    pub ground: Ground,
    /// The ground as kernels read it: their form of the zones, and a mask of the land.
    zones: Arc<Vec<Buffer>>,
    land: Option<Arc<Buffer>>,
    /// Under a block rule.
    partitions: Option<Arc<[Partition; 2]>>,
    now: Rows,
    spare: Spare,
    /// Cells have been written since the halo was last filled.
    halo_is_stale: bool,
}

/// The other buffer. A copy of a world does without it until it is stepped.
struct Spare(Option<Rows>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Bounded {
    pub fn new(shape: Shape, ground: Ground, kernel: &Kernel) -> Self {
        let zones = ground.zones.as_ref().map(|zones| kernel.arrange_zones(&shape.layout, zones));
        let land = ground.map.as_ref().map(|map| Arc::new(land_mask(&shape, map)));
        let zones = Arc::new(zones.unwrap_or_default());
        let partitions = kernel.has_blocks().then(|| Arc::new(Partition::both(&shape, ground.map.as_deref())));
        Self {
            shape,
            ground,
            zones,
            land,
            partitions,
            now: shape.empty_rows(),
            spare: Spare(None),
            halo_is_stale: true,
        }
    }

    pub fn step(&mut self, run: &mut Run) {
        let shape = self.shape;
        let Layout { radius, stride, .. } = shape.layout;
        if self.spare.0.is_none() {
            self.now.changed.fill(true);
        }
        if self.halo_is_stale {
            shape.fill_sides(&mut self.now.words[radius * stride..][..shape.height * stride]);
            shape.fill_rest(&mut self.now);
            self.halo_is_stale = false;
        }
        let next = self.spare.0.get_or_insert_with(|| shape.empty_rows());
        let stepper = Stepper::new(shape, run, &self.zones, self.land.as_deref(), self.partitions.as_deref());
        stepper.step(&mut self.now, next, run);
    }

    /// The plain stepper that the kernels are tested against. It finds neighbours by coordinates, so it checks the
    /// halo too.
    pub fn step_plainly(&mut self, run: &mut Run) {
        let old = self.clone();
        let rect = self.shape.rect();
        let plain = Plain {
            rule: run.rule,
            seed: run.seed,
            generation: run.generation,
            edges: self.shape.edges,
            rect,
            habitat: self.shape.habitat(),
            ground: &old.ground,
            get: |x, y| old.get(x, y),
        };
        for y in 0..rect.height {
            if run.is_stopped() {
                *self = old;
                return;
            }
            self.write_row(0, y, &(0..rect.width).map(|x| plain.next_state((x, y))).collect::<Vec<u8>>());
        }
        run.generation += 1;
    }

    #[inline]
    fn row(&self, y: usize) -> &[u64] {
        let Layout { stride, radius, .. } = self.shape.layout;
        &self.now.words[(y + radius) * stride..][..stride]
    }

    #[inline]
    pub fn get(&self, x: i64, y: i64) -> u8 {
        if self.shape.rect().contains(x, y) { self.shape.layout.get(self.row(y as usize), x as isize) } else { 0 }
    }

    /// Fills those of `cells` that lie in the world.
    pub fn read_row(&self, x: i64, y: i64, cells: &mut [u8]) {
        let Some(part) = Rect::new(x, y, cells.len() as i64, 1).intersection(self.shape.rect()) else { return };
        let Layout { storage, pad, .. } = self.shape.layout;
        let cells = &mut cells[(part.x - x) as usize..][..part.width as usize];
        storage.read(&self.row(y as usize)[pad..], part.x as usize, cells);
    }

    /// Writes those of `cells` that lie where a cell can be alive.
    pub fn write_row(&mut self, x: i64, y: i64, cells: &[u8]) {
        let Some(part) = Rect::new(x, y, cells.len() as i64, 1).intersection(self.shape.habitat()) else { return };
        let Layout { storage, radius, pad, words, stride, .. } = self.shape.layout;
        let y = y as usize;
        let row = &mut self.now.words[(y + radius) * stride + pad..][..words];
        storage.write(row, part.x as usize, &cells[(part.x - x) as usize..][..part.width as usize]);
        if let Some(land) = &self.land {
            let per_word = storage.cells_per_word();
            for word in part.x as usize / per_word..(part.right() as usize).div_ceil(per_word) {
                row[word] &= land[y * stride + pad + word];
            }
        }
        self.now.changed[y + radius] = true;
        self.halo_is_stale = true;
    }

    pub fn clear(&mut self) {
        self.now = self.shape.empty_rows();
        self.halo_is_stale = true;
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        let Shape { layout, height, .. } = self.shape;
        let count = |rows: Range<usize>| {
            let mut tally = Tally::new();
            fearless_simd::dispatch!(best_level(), _simd => {
                for y in rows {
                    tally.add(layout.storage, layout.own_words(self.row(y)));
                }
            });
            tally.finish(states)
        };
        let band = (CENSUS_WORDS / layout.words).max(1);
        let mut counts = if height <= band {
            count(0..height)
        } else {
            let bands = (0..height).into_par_iter().step_by(band).map(|top| count(top..height.min(top + band)));
            bands.reduce(|| vec![0; states], |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
        };
        counts[0] = self.shape.rect().area() - counts.iter().sum::<u128>();
        counts
    }

    /// A hash of the cells, as they are stored.
    pub fn digest(&self) -> u128 {
        let (mut high, mut low) = (0u64, 0u64);
        for word in (0..self.shape.height).flat_map(|y| self.shape.layout.own_words(self.row(y))) {
            high = absorb(high, word);
            low = absorb(low.rotate_left(32), !word);
        }
        u128::from(high) << 64 | u128::from(low)
    }

    /// Visits the rows that have live cells.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        let mut cells = vec![0; self.shape.layout.width];
        for y in (0..self.shape.height).filter(|&y| self.shape.layout.own_words(self.row(y)).any(|word| word != 0)) {
            self.read_row(0, y as i64, &mut cells);
            visit(0, y as i64, &cells);
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        let mut bounds: Option<Rect> = None;
        self.for_each_row(&mut |_, y, cells| {
            let first = cells.iter().position(|&state| state != 0).unwrap_or(0);
            let last = cells.iter().rposition(|&state| state != 0).unwrap_or(0);
            let live = Rect::spanning((first as i64, y), (last as i64, y));
            bounds = Some(bounds.map_or(live, |bounds| bounds.union(live)));
        });
        bounds
    }

    pub fn sum_blocks(&self, row: &mut BlockRow) {
        let Layout { storage, pad, stride, radius, .. } = self.shape.layout;
        row.add_rows(storage, &self.now.words[radius * stride + pad..], stride, self.shape.rect());
    }

    pub fn bytes(&self) -> usize {
        self.now.words.len() * 8
    }
}

/// The world's rows, without a halo above, with all the bits of each cell of land set.
fn land_mask(shape: &Shape, map: &Map) -> Buffer {
    let Layout { storage, width, pad, stride, .. } = shape.layout;
    let mut land = Buffer::new(stride * shape.height, pad);
    for (y, row) in (0..).zip(land.chunks_mut(stride)) {
        let mask: Vec<u8> =
            (0..width as i64).map(|x| if map.is_water(x, y) { 0 } else { storage.all_ones() }).collect();
        storage.write(&mut row[pad..], 0, &mask);
    }
    land
}
