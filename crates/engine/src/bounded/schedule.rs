//! Decides which rows are stepped when, and on which thread.
//!
//! Rows are stepped in short batches. Without time, blocks or layers that change, a batch that made no draw and whose
//! surroundings did not change in the last generation is skipped: the other buffer holds its cells already.
//!
//! The light kernels outrun memory, and a generation takes them about as long as waking a thread. So each band of rows
//! goes several generations at once, while it is in cache, losing a row at each end every time. The wedges that this
//! leaves between the bands are stepped afterwards, growing by a row each way.

use super::Terrain;
use super::shape::{Rows, Shape};
use crate::kernel::{Band, Kernel};
use crate::layer::Field;
use crate::layout::Layout;
use crate::run::Run;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Generations that a band goes at once.
const DEPTH: usize = 16;
/// Words in a band: both buffers of it fit the second-level cache.
const BAND_WORDS: usize = 1 << 14;
/// Wider rows still get this many in a band, which then lives in the third-level cache: else most would be wedges.
const BAND_ROWS: usize = 128;
/// Words in a batch of a light kernel. Those walk down the columns, and the processor fetches ahead on only a few long
/// rows at once.
const BATCH_WORDS: usize = 1 << 11;
/// Below this many words a generation, threads cost more than they bring.
const PARALLEL_WORDS: usize = 1 << 13;

/// Additions in one batch, at most. A step can be stopped only between batches, so this keeps each to some
/// milliseconds.
const BATCH_WORK: usize = 1 << 26;

/// Consecutive rows of one buffer. Row numbers count the halo, so the world's first row is `radius`.
struct Slab<'a> {
    first: usize,
    words: &'a mut [u64],
    changed: &'a mut [bool],
}

impl Slab<'_> {
    fn rows(&self) -> Range<usize> {
        self.first..self.first + self.changed.len()
    }
}

impl Rows {
    fn slab(&mut self) -> Slab<'_> {
        Slab { first: 0, words: &mut self.words, changed: &mut self.changed }
    }

    /// Slabs of `rows` rows each, within `range`.
    fn slabs(
        &mut self,
        stride: usize,
        range: Range<usize>,
        rows: usize,
    ) -> impl IndexedParallelIterator<Item = Slab<'_>> {
        let words = self.words[range.start * stride..range.end * stride].par_chunks_mut(rows * stride);
        let parts = words.zip(self.changed[range.clone()].par_chunks_mut(rows)).enumerate();
        parts.map(move |(i, (words, changed))| Slab { first: range.start + i * rows, words, changed })
    }
}

pub(super) struct Stepper<'a> {
    shape: Shape,
    kernel: &'a Kernel,
    terrain: &'a Terrain,
    fields: &'a [Arc<Field>],
    seed: u64,
    may_skip: bool,
    /// Rows in a batch. A kernel reads `radius` more on each side, so a large radius needs long ones.
    batch: usize,
    /// Whether there is enough work to share out.
    is_large: bool,
    threads: usize,
}

impl<'a> Stepper<'a> {
    pub fn new(shape: Shape, run: &Run<'a>, terrain: &'a Terrain, fields: &'a [Arc<Field>]) -> Self {
        let Layout { width, radius, words, stride, planes, .. } = shape.layout;
        let kernel = run.kernel;
        let wanted = if kernel.is_light() { (BATCH_WORDS / stride).clamp(8, 32) } else { (16 * radius).clamp(32, 512) };
        // A single draw keeps a whole batch from being skipped.
        let wanted = if run.rule.has_chance() && kernel.tells_of_draws() { (8 * radius).min(wanted) } else { wanted };
        let affordable = (BATCH_WORK / (kernel.additions() * width)).max(4);
        let is_large = words * planes * shape.height * kernel.word_cost() >= PARALLEL_WORDS;
        Self {
            shape,
            kernel,
            terrain,
            fields,
            seed: run.seed,
            may_skip: run.rule.period() == Some(1)
                && !run.rule.changes_layers()
                && (!run.rule.has_chance() || kernel.tells_of_draws()),
            batch: wanted.min(affordable),
            is_large,
            threads: if is_large { rayon::current_num_threads() } else { 1 },
        }
    }

    /// Steps until the run ends or is stopped, and leaves the last generation in `now`.
    pub fn step(&self, now: &mut Rows, next: &mut Rows, run: &mut Run) {
        if self.threads > 1 {
            // Inside the pool, its other threads are still awake when the next generation begins.
            rayon::scope(|_| self.step_here(now, next, run));
        } else {
            self.step_here(now, next, run);
        }
    }

    fn step_here(&self, now: &mut Rows, next: &mut Rows, run: &mut Run) {
        while run.left() > 0 {
            let depth = run.left().min(DEPTH as u64) as usize;
            if let Some(band) = self.band_rows(depth) {
                if run.is_stopped() {
                    return;
                }
                self.several(now, next, run.generation, depth, band);
                run.generation += depth as u64;
            } else if self.one(now, next, run) {
                run.generation += 1;
            } else {
                // The other buffer is half stepped, so no row may be skipped next time.
                now.changed.fill(true);
                return;
            }
        }
    }

    /// Steps one generation, and says whether it got to the end before it was stopped.
    pub fn one(&self, now: &mut Rows, next: &mut Rows, run: &Run) -> bool {
        let Layout { stride, radius, .. } = self.shape.layout;
        let own_rows = radius..radius + self.shape.height;
        let src = now.slab();
        let stopped = AtomicBool::new(false);
        let step = |mut dst: Slab, rows: Range<usize>| {
            if stopped.load(Relaxed) || run.is_stopped() {
                stopped.store(true, Relaxed);
            } else {
                self.rows(&src, &mut dst, rows, run.generation);
            }
        };
        if self.threads > 1 {
            let rows_each = self.batch.min(self.shape.height.div_ceil(self.threads));
            next.slabs(stride, own_rows, rows_each).for_each(|dst| {
                let rows = dst.rows();
                step(dst, rows);
            });
        } else {
            for start in own_rows.clone().step_by(4 * self.batch) {
                step(next.slab(), start..own_rows.end.min(start + 4 * self.batch));
            }
        }
        if stopped.into_inner() {
            return false;
        }
        if let Some(partitions) = &self.terrain.partitions {
            partitions[(run.generation % 2) as usize].step(&self.shape, next, run, self.threads > 1);
        }
        self.shape.fill_rest(next);
        std::mem::swap(now, next);
        true
    }

    /// The height of the bands, if this world can go `depth` generations at once.
    fn band_rows(&self, depth: usize) -> Option<usize> {
        if depth == 1 || !self.is_large || !self.kernel.is_light() || !self.shape.edges.rows_stand_alone() {
            return None;
        }
        let height = self.shape.height;
        // A band loses a wedge at each end, and should keep at least as much again.
        let wedges = 2 * (DEPTH + 1);
        let in_cache = (BAND_WORDS / self.shape.layout.stride).max(BAND_ROWS);
        let wanted = height.div_ceil(in_cache).next_multiple_of(self.threads);
        let possible = height / (2 * wedges) / self.threads * self.threads;
        if possible == 0 {
            return None;
        }
        let rows = height.div_ceil(wanted.min(possible));
        let last_band = height - (height - 1) / rows * rows;
        (last_band >= wedges).then_some(rows)
    }

    /// Steps `depth` generations of a rule of radius 1, in bands of `band` rows.
    fn several(&self, now: &mut Rows, next: &mut Rows, generation: u64, depth: usize, band: usize) {
        let stride = self.shape.layout.stride;
        let end = self.shape.height + 1;
        // Cuts a range into slabs, and steps in each the rows that `rows_at` gives for the nth generation.
        let mut each_slab = |range: Range<usize>, rows_at: &(dyn Fn(Range<usize>, usize) -> Range<usize> + Sync)| {
            let pairs = now.slabs(stride, range.clone(), band).zip(next.slabs(stride, range, band));
            pairs.for_each(|(mut src, mut dst)| {
                for i in 0..depth {
                    self.rows(&src, &mut dst, rows_at(src.rows(), i + 1), generation + i as u64);
                    std::mem::swap(&mut src, &mut dst);
                }
            });
        };
        each_slab(1..end, &|band, nth| band.start + nth..band.end - nth);
        if band < self.shape.height {
            // These slabs begin far enough above each seam to hold its wedge, and the row that the wedge reads.
            let above_seam = depth + 1;
            let first_seam = 1 + band;
            let last_seam = 1 + (self.shape.height - 1) / band * band;
            each_slab(first_seam - above_seam..last_seam + above_seam, &|slab, nth| {
                let seam = slab.start + above_seam;
                seam - nth..seam + nth
            });
        }
        // The wedges at the top and the bottom need the edges between one generation and the next.
        for i in 0..depth {
            for rows in [1..2 + i, end - 1 - i..end] {
                self.rows(&now.slab(), &mut next.slab(), rows, generation + i as u64);
            }
            self.shape.fill_rest(next);
            std::mem::swap(now, next);
        }
    }

    /// Steps those of `rows` that can change.
    fn rows(&self, src: &Slab, dst: &mut Slab, rows: Range<usize>, generation: u64) {
        let layout = &self.shape.layout;
        let Layout { stride, radius, .. } = *layout;
        dst.changed[rows.start - dst.first..rows.end - dst.first].fill(false);
        let habitat = self.shape.habitat();
        let mut left = rows.start.max(habitat.y as usize + radius)..rows.end.min(habitat.bottom() as usize + radius);
        while let Some(Range { start, end }) = self.next_batch(src, &left) {
            let y = start - radius;
            let out = &mut dst.words[(start - dst.first) * stride..(end - dst.first) * stride];
            let changed = self.kernel.step(Band {
                layout,
                src: &src.words[(y - src.first) * stride..(end + radius - src.first) * stride],
                dst: out,
                x: 0,
                y: y as i64,
                generation,
                seed: self.seed,
                zones: &self.terrain.zones,
                fields: self.fields,
                is_watched: self.may_skip,
            });
            if let Some(land) = &self.terrain.land {
                out.iter_mut().zip(&land[y * stride..]).for_each(|(cells, land)| *cells &= land);
            }
            self.shape.fill_sides(out);
            dst.changed[start - dst.first..end - dst.first].fill(changed);
            left.start = end;
        }
    }

    /// The first batch among `rows` that has to be stepped.
    #[inline]
    fn next_batch(&self, src: &Slab, rows: &Range<usize>) -> Option<Range<usize>> {
        if rows.is_empty() {
            return None;
        }
        if !self.may_skip {
            return Some(rows.start..rows.end.min(rows.start + self.batch));
        }
        let radius = self.shape.layout.radius;
        // Whether each row that these can see has changed, from `radius` above the first.
        let changes_seen =
            |start: usize, end: usize| &src.changed[start - radius - src.first..end + radius - src.first];
        let start = rows.start + first_true(changes_seen(rows.start, rows.end))?.saturating_sub(2 * radius);
        let end = rows.end.min(start + self.batch);
        let last_change = changes_seen(start, end).iter().rposition(|&changed| changed)?;
        Some(start..end.min(start + last_change + 1))
    }
}

/// As `position`, but it passes over chunks with a loop that vectorises.
fn first_true(flags: &[bool]) -> Option<usize> {
    let chunk = flags.chunks(32).position(|chunk| chunk.iter().fold(false, |any, &flag| any | flag))?;
    flags[chunk * 32..].iter().position(|&flag| flag).map(|at| chunk * 32 + at)
}
