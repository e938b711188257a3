//! A world with a border: two buffers of padded rows, which take turns.

mod halo;
mod reference;
mod schedule;

use crate::Edges;
use crate::error::{Error, Result};
use crate::grid::{Grid, Rect};
use crate::kernel::Kernel;
use crate::layout::{self, Buffer, Layout, Tally};
use crate::map::Map;
use crate::rule::Rule;
use crate::shade::ShadeRow;
use rayon::prelude::*;
use std::sync::Arc;

const MAX_SIDE: usize = 1 << 20;
/// Bytes in each of the two buffers.
const MAX_BYTES: usize = 9 << 28;

/// What lies under the cells, and does not change.
#[derive(Clone, Default)]
pub struct Ground {
    pub zones: Option<Arc<Grid>>,
    pub map: Option<Arc<Map>>,
}

impl Ground {
    pub fn zone(&self, x: i64, y: i64) -> u8 {
        self.zones.as_ref().map_or(0, |zones| zones.get(x as usize, y as usize))
    }

    #[inline]
    pub fn is_water(&self, x: i64, y: i64) -> bool {
        self.map.as_ref().is_some_and(|map| map.is_water(x, y))
    }
}

#[derive(Clone)]
pub(crate) struct Bounded {
    pub shape: Shape,
    pub ground: Ground,
    /// The ground as kernels read it: their form of the zones, and a mask of the land.
    zones: Arc<Vec<Buffer>>,
    land: Option<Arc<Buffer>>,
    now: Rows,
    spare: Spare,
    /// Cells have been written since the halo was last filled.
    stale: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub layout: Layout,
    pub height: usize,
    pub edges: Edges,
}

/// One generation, halo rows included.
#[derive(Clone)]
struct Rows {
    words: Buffer,
    /// For each row, whether it may differ from the generation before, which the other buffer holds.
    changed: Vec<bool>,
}

/// The other buffer. A copy of a world does without it until it is stepped.
struct Spare(Option<Rows>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Shape {
    pub fn new(rule: &Rule, width: usize, height: usize, edges: Edges) -> Result<Self> {
        let refused = |cure: String| Err(Error::new(format!("a world cannot be {width} x {height} cells")).cure(cure));
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return refused(format!("each side must be from 1 to {MAX_SIDE}; infinite edges have no such limit"));
        }
        let layout = Layout::new(rule.max_state == 1, width, rule.stencil.radius);
        if layout.stride * 8 * (height + 2 * layout.radius) > MAX_BYTES {
            return refused("the limit is about 131072 x 131072 for two states, and 49000 x 49000 for more".into());
        }
        edges.check(width, height)?;
        Ok(Self { layout, height, edges })
    }

    fn rows(&self) -> Rows {
        let rows = self.height + 2 * self.layout.radius;
        Rows { words: Buffer::new(rows * self.layout.stride, self.layout.pad), changed: vec![true; rows] }
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        Rect::new(0, 0, self.layout.width as i64, self.height as i64)
    }

    /// The cells that can be alive, but for water.
    #[inline]
    pub fn habitat(&self) -> Rect {
        self.rect().grown(if self.edges == Edges::Rim { -1 } else { 0 })
    }
}

impl Bounded {
    pub fn new(shape: Shape, ground: Ground, kernel: &Kernel) -> Self {
        let layout = shape.layout;
        let land = ground.map.as_ref().map(|map| {
            let mut land = Buffer::new(layout.stride * shape.height, layout.pad);
            let full = if layout.packed { 1 } else { u8::MAX };
            for (y, row) in (0..).zip(land.chunks_mut(layout.stride)) {
                let dry: Vec<u8> =
                    (0..layout.width as i64).map(|x| if map.is_water(x, y) { 0 } else { full }).collect();
                layout::write(layout.packed, &mut row[layout.pad..], 0, &dry);
            }
            Arc::new(land)
        });
        let now = shape.rows();
        let spare = Spare(None);
        let mut world = Self { shape, ground, zones: Arc::default(), land, now, spare, stale: true };
        world.prepare(kernel);
        world
    }

    /// Gets ready for another kernel.
    pub fn prepare(&mut self, kernel: &Kernel) {
        let arranged = self.ground.zones.as_ref().map(|zones| kernel.arrange_zones(&self.shape.layout, zones));
        self.zones = Arc::new(arranged.unwrap_or_default());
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
        let Layout { packed, pad, .. } = self.shape.layout;
        let cells = &mut cells[(part.x - x) as usize..][..part.width as usize];
        layout::read(packed, &self.row(y as usize)[pad..], part.x as usize, cells);
    }

    /// Writes those of `cells` that lie where a cell can be alive.
    pub fn write_row(&mut self, x: i64, y: i64, cells: &[u8]) {
        let Some(part) = Rect::new(x, y, cells.len() as i64, 1).intersection(self.shape.habitat()) else { return };
        let layout = self.shape.layout;
        let y = y as usize;
        let row = &mut self.now.words[(y + layout.radius) * layout.stride + layout.pad..][..layout.words];
        layout::write(layout.packed, row, part.x as usize, &cells[(part.x - x) as usize..][..part.width as usize]);
        if let Some(land) = &self.land {
            let words = part.x as usize / layout.per_word()..(part.right() as usize).div_ceil(layout.per_word());
            words.for_each(|word| row[word] &= land[y * layout.stride + layout.pad + word]);
        }
        self.now.changed[y + layout.radius] = true;
        self.stale = true;
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        let layout = &self.shape.layout;
        let height = self.shape.height;
        let count = |rows: std::ops::Range<usize>| {
            let mut tally = Tally::new();
            fearless_simd::dispatch!(crate::kernel::best_level(), _simd => {
                for y in rows {
                    layout::tally(layout.packed, layout.own_words(self.row(y)), &mut tally);
                }
            });
            tally.finish(states)
        };
        let band = ((1 << 17) / layout.words).max(1);
        let mut counts = if height <= band {
            count(0..height)
        } else {
            let bands = (0..height.div_ceil(band)).into_par_iter().map(|i| count(i * band..height.min((i + 1) * band)));
            bands.reduce(|| vec![0; states], |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
        };
        counts[0] = self.shape.rect().area() - counts.iter().sum::<u128>();
        counts
    }

    /// The world's cells as they are stored, row by row.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        (0..self.shape.height).flat_map(|y| self.shape.layout.own_words(self.row(y)))
    }

    /// Visits the rows that have live cells.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        let mut cells = vec![0; self.shape.layout.width];
        for y in (0..self.shape.height).filter(|&y| self.shape.layout.own_words(self.row(y)).any(|word| word != 0)) {
            self.read_row(0, y as i64, &mut cells);
            visit(0, y as i64, &cells);
        }
    }

    pub fn shade(&self, row: &mut ShadeRow) {
        let Layout { packed, pad, stride, radius, .. } = self.shape.layout;
        row.add_rows(packed, &self.now.words[radius * stride + pad..], stride, self.shape.rect());
    }

    pub fn bytes(&self) -> usize {
        self.now.words.len() * 8
    }
}
