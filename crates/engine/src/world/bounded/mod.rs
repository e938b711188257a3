//! A world with a border: two buffers of padded rows, which take turns.

mod activity;
mod batch;
mod blocks;
mod by_reference;
mod deriving;
mod generations;
mod layers;
mod planes;
mod schedule;
mod series;
mod shape;
mod slab;
mod turns;

pub(crate) use layers::lay_over;
pub(super) use series::next_change;
pub(crate) use shape::Shape;

use crate::ground::{Contents, Ground, Land, Map};
use crate::kernel::Kernel;
use crate::limits::memory;
use crate::rule::Rule;
use crate::turns::Order;
use crate::world::block_sums::BlockRow;
use crate::world::run::Run;
use blocks::Partition;
use cellweave_diagnostic::Result;
use cellweave_ir::layer::Role;
use cellweave_space::chance::absorb;
use cellweave_space::geometry::Rect;
use cellweave_space::layout::{Buffer, Layout};
use cellweave_space::simd::best_level;
use cellweave_space::storage::Tally;
use layers::Layers;
use rayon::prelude::*;
use shape::Rows;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Words that one thread counts at a time.
const CENSUS_WORDS: usize = 1 << 17;

#[derive(Clone)]
pub(crate) struct Bounded {
    pub shape: Shape,
    pub ground: Ground,
    terrain: Arc<Terrain>,
    pub layers: Layers,
    now: Rows,
    spare: Spare<Rows>,
    spare_planes: Spare<Box<[Rows; 2]>>,
    spare_order: Spare<Order>,
    has_room_to_step: Spare<()>,
    /// Cells have been written since the halo was last filled.
    halo_is_stale: bool,
}

/// The ground as kernels read it.
#[derive(Default)]
struct Terrain {
    zones: Vec<Buffer>,
    /// A mask.
    land: Option<Buffer>,
    /// The same at a byte for each cell, once it has been asked for.
    land_by_cell: OnceLock<Option<Arc<Land>>>,
    /// Under a block rule.
    partitions: Option<[Partition; 2]>,
}

/// Memory to step into. A copy of a world does without it until it is stepped.
struct Spare<T>(Option<T>);

impl<T> Default for Spare<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Bounded {
    pub fn new(shape: Shape, mut ground: Ground, rule: &Rule, kernel: &Kernel) -> Self {
        let terrain = Arc::new(Terrain {
            zones: ground
                .zones
                .as_ref()
                .map_or(Vec::new(), |zones| kernel.arrange_zones(&shape.layout, zones, rule.max_zone())),
            land: ground.map.as_ref().map(|map| land_mask(&shape, map)),
            land_by_cell: OnceLock::new(),
            partitions: kernel.has_blocks().then(|| Partition::both(&shape, ground.map.as_deref())),
        });
        let layers = Layers::new(rule, &shape, &mut ground);
        let now = shape.empty_rows();
        Self {
            shape,
            ground,
            terrain,
            layers,
            now,
            spare: Spare(None),
            spare_planes: Spare(None),
            spare_order: Spare(None),
            has_room_to_step: Spare(None),
            halo_is_stale: true,
        }
    }

    pub fn step(&mut self, run: &mut Run) -> Result<()> {
        if self.has_room_to_step.0.is_none() {
            let rule = run.rule;
            let of_layers =
                self.shape.bytes_of_layers(rule.layers(), |role| (role != Role::Constant || rule.needs_turns()).into());
            let of_order = self.shape.bytes() * Order::bytes_a_cell(rule.update(), rule.may_swap()) as u128;
            let of_masks = self.shape.rect().size().area() * rule.calls_of_top() as u128;
            memory::check(self.shape.bytes() + of_layers + of_order + of_masks, "the next generation")?;
            self.has_room_to_step.0 = Some(());
        }
        while run.left() > 0 {
            let mut under_one_frame = Run { end: series::next_change(run.rule, run.generation).min(run.end), ..*run };
            self.step_under_one_frame(&mut under_one_frame);
            self.move_series(run.rule, run.generation, under_one_frame.generation);
            run.generation = under_one_frame.generation;
            if under_one_frame.left() > 0 {
                break;
            }
        }
        Ok(())
    }

    fn step_under_one_frame(&mut self, run: &mut Run) {
        let has_new_layers = std::mem::take(&mut self.layers.is_edited);
        if self.spare.0.is_none() || has_new_layers {
            self.now.mark_all_changed();
        }
        self.fill_halos();
        if let Some(planes) = run.kernel.planes.as_ref().filter(|planes| self.repays_planes(planes, run)) {
            self.step_in_planes(planes, run);
        }
        self.step_by_legs(run);
    }

    fn lacks_halos(&self) -> bool {
        self.halo_is_stale || !self.layers.have_halos(&self.shape)
    }

    fn fill_halos(&mut self) {
        if self.lacks_halos() {
            self.layers.forget_snapshot();
        }
        if self.halo_is_stale {
            self.shape.fill_halo(&mut self.now);
            self.halo_is_stale = false;
        }
        self.layers.fill_halos(&self.shape);
    }

    /// With no derived layers yet.
    fn planes(&self) -> Contents {
        let land = self.terrain.land_by_cell.get_or_init(|| self.ground.map.as_deref().map(|map| Arc::new(map.land())));
        let Shape { layout, height, .. } = self.shape;
        Contents {
            layout,
            height,
            cells: self.now.words.clone(),
            codes: None,
            fields: self.layers.stored().to_vec(),
            land: land.clone(),
        }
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
        self.layers.forget_snapshot();
        let row = &mut self.now.words[(y + radius) * stride + pad..][..words];
        storage.write(row, part.x as usize, &cells[(part.x - x) as usize..][..part.width as usize]);
        if let Some(land) = &self.terrain.land {
            let per_word = storage.cells_per_word();
            for word in part.x as usize / per_word..(part.right() as usize).div_ceil(per_word) {
                row[word] &= land[y * stride + pad + word];
            }
        }
        self.now.changed[y + radius] = activity::Mask::MAX;
        self.halo_is_stale = true;
    }

    pub fn clear(&mut self) {
        self.now = self.shape.empty_rows();
        self.layers.forget_snapshot();
        self.halo_is_stale = true;
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        let Shape { layout, height, .. } = self.shape;
        let count = |rows: Range<usize>| {
            let mut tally = Tally::default();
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

    /// A hash of the cells and of some layers, as they are stored, and of what some measures remember.
    pub fn digest(&self, layers: impl Iterator<Item = usize>, measures: &[usize]) -> u128 {
        let (mut high, mut low) = (0u64, 0u64);
        let rows = || 0..self.shape.height;
        let of_cells = rows().flat_map(|y| self.shape.layout.own_words(self.row(y)));
        let of_layer = |layer: usize| rows().flat_map(move |y| self.layers.stored()[layer].row(y)).map(f64::to_bits);
        let remembered = measures.iter().map(|&measure| self.layers.remembered[measure].to_bits());
        for word in of_cells.chain(layers.flat_map(of_layer)).chain(remembered) {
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
        self.now.words.len() * 8 + self.layers.stored().iter().map(|field| field.bytes()).sum::<usize>()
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
