//! Decides which rows are stepped when, and on which thread.
//!
//! Rows are stepped in short runs. Without chance, a run whose surroundings did not change in the last generation is
//! skipped: the other buffer holds its cells already.
//!
//! The light kernels outrun memory, and a generation takes them about as long as waking a thread. So each band of rows
//! goes several generations at once, while it is in cache, losing a row at each end every time. The wedges that this
//! leaves between the bands are stepped afterwards, growing by a row each way.

use super::{Bounded, Rows, Shape};
use crate::kernel::{Band, Kernel};
use crate::layout::{Buffer, Layout};
use crate::rule::Rule;
use crate::world::Stop;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Generations that a band goes at once.
const DEPTH: usize = 16;
/// Words in a band: both buffers of it fit the second-level cache.
const BAND_WORDS: usize = 1 << 15;
/// Wider rows still get this many in a band, which then lives in the third-level cache: else most would be wedges.
const BAND_ROWS: usize = 256;
/// Words in a run of a light kernel. Those walk down the columns, and the processor fetches ahead on only a few long
/// rows at once.
const RUN_WORDS: usize = 1 << 11;
/// Below this many words a generation, threads cost more than they bring.
const PARALLEL_WORDS: usize = 1 << 13;

/// Additions in one run, at most. A step can be stopped only between runs, so this keeps each to some milliseconds.
const RUN_WORK: usize = 1 << 26;

/// Consecutive rows of one buffer. Row numbers count the halo, so the world's first row is `radius`.
struct Slab<'a> {
    first: usize,
    words: &'a mut [u64],
    changed: &'a mut [bool],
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

struct Stepper<'a> {
    shape: Shape,
    kernel: &'a Kernel,
    zones: &'a [Buffer],
    land: Option<&'a Buffer>,
    seed: u64,
    may_skip: bool,
    /// Rows in a run. A kernel reads `radius` more on each side, so a large radius needs long runs.
    run: usize,
}

impl Bounded {
    /// Steps until `generations` are done or `stop` says so, and returns how many were done.
    pub fn step(&mut self, rule: &Rule, kernel: &Kernel, seed: u64, first: u64, generations: u64, stop: Stop) -> u64 {
        let shape = self.shape;
        let Layout { radius, words, stride, .. } = shape.layout;
        if self.spare.0.is_none() {
            self.now.changed.fill(true);
        }
        let now = &mut self.now;
        let next = self.spare.0.get_or_insert_with(|| shape.rows());
        if std::mem::take(&mut self.stale) {
            shape.fill_sides(&mut now.words[radius * stride..][..shape.height * stride]);
            shape.fill_rest(now);
        }
        let affordable = (RUN_WORK / (kernel.terms() * shape.layout.width)).max(4);
        let run = if kernel.is_light() { (RUN_WORDS / stride).clamp(8, 32) } else { (16 * radius).clamp(32, 512) };
        let land = self.land.as_deref();
        let run = run.min(affordable);
        let stepper = Stepper { shape, kernel, zones: &self.zones, land, seed, may_skip: !rule.has_chance(), run };
        let weight = if kernel.is_light() {
            1
        } else if shape.layout.packed {
            16
        } else {
            4
        };
        let large = words * shape.height * weight >= PARALLEL_WORDS;
        let threads = if large { rayon::current_num_threads() } else { 1 };
        let mut work = || {
            let mut done = 0;
            while done < generations {
                let generation = first + done;
                let depth = (generations - done).min(DEPTH as u64) as usize;
                if large && let Some(band) = stepper.band_rows(depth, threads) {
                    if stop(generation) {
                        break;
                    }
                    stepper.several(now, next, generation, depth, band);
                    done += depth as u64;
                } else if stepper.one(now, next, generation, threads, stop) {
                    done += 1;
                } else {
                    now.changed.fill(true);
                    break;
                }
            }
            done
        };
        // Inside the pool, its other threads are still awake when the next generation begins.
        if threads > 1 { rayon::scope(|_| work()) } else { work() }
    }
}

impl Stepper<'_> {
    /// Steps one generation, unless it is stopped on the way.
    fn one(&self, now: &mut Rows, next: &mut Rows, generation: u64, threads: usize, stop: Stop) -> bool {
        let Shape { layout: Layout { stride, radius, .. }, height, .. } = self.shape;
        let src = now.slab();
        let stopped = AtomicBool::new(false);
        let run = |mut dst: Slab, rows: Range<usize>| {
            if stopped.load(Relaxed) || stop(generation) {
                return stopped.store(true, Relaxed);
            }
            self.rows(&src, &mut dst, rows, generation);
        };
        if threads > 1 {
            let slabs = next.slabs(stride, radius..radius + height, self.run.min(height.div_ceil(threads)));
            slabs.for_each(|dst| {
                let rows = dst.first..dst.first + dst.changed.len();
                run(dst, rows);
            });
        } else {
            let starts = (radius..radius + height).step_by(4 * self.run);
            starts.for_each(|start| run(next.slab(), start..(start + 4 * self.run).min(radius + height)));
        }
        if !stopped.load(Relaxed) {
            self.shape.fill_rest(next);
            std::mem::swap(now, next);
        }
        !stopped.into_inner()
    }

    /// The height of the bands, if this world can go `depth` generations at once.
    fn band_rows(&self, depth: usize, threads: usize) -> Option<usize> {
        let height = self.shape.height;
        let least = 4 * (DEPTH + 1);
        let wanted = height.div_ceil((BAND_WORDS / self.shape.layout.stride).max(BAND_ROWS)).next_multiple_of(threads);
        let bands = wanted.min(height / least / threads * threads);
        let rows = height.div_ceil(bands.max(1));
        let last = height - (height - 1) / rows * rows;
        let possible = depth > 1 && self.kernel.is_light() && self.shape.edges.rows_stand_alone();
        (possible && bands > 0 && last >= 2 * (DEPTH + 1)).then_some(rows)
    }

    /// Steps `depth` generations of a rule of radius 1.
    fn several(&self, now: &mut Rows, next: &mut Rows, generation: u64, depth: usize, band: usize) {
        let stride = self.shape.layout.stride;
        let end = self.shape.height + 1;
        let mut each = |range: Range<usize>, rows_at: &(dyn Fn(&Slab, usize) -> Range<usize> + Sync)| {
            let pairs = now.slabs(stride, range.clone(), band).zip(next.slabs(stride, range, band));
            pairs.for_each(|(mut src, mut dst)| {
                for i in 0..depth {
                    self.rows(&src, &mut dst, rows_at(&src, i + 1), generation + i as u64);
                    std::mem::swap(&mut src, &mut dst);
                }
            });
        };
        each(1..end, &|slab, i| slab.first + i..slab.first + slab.changed.len() - i);
        if band < self.shape.height {
            let last_seam = 1 + (self.shape.height - 1) / band * band;
            each(band - depth..last_seam + depth + 1, &|slab, i| {
                slab.first + depth + 1 - i..slab.first + depth + 1 + i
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
        let habitat = self.shape.habitat();
        let Layout { stride, radius, .. } = *layout;
        dst.changed[rows.start - dst.first..rows.end - dst.first].fill(false);
        let mut start = rows.start.max(habitat.y as usize + radius);
        let last = habitat.bottom() as usize + radius;
        let last = last.min(rows.end);
        while start < last {
            let mut end = last.min(start + self.run);
            if self.may_skip {
                let around = &src.changed[start - radius - src.first..last + radius - src.first];
                let Some(first) = first_true(around) else { break };
                start += first.saturating_sub(2 * radius);
                end = last.min(start + self.run);
                let around = &src.changed[start - radius - src.first..end + radius - src.first];
                end = end.min(start + around.iter().rposition(|&changed| changed).map_or(0, |last| last + 1));
            }
            let y = start - radius;
            let out = &mut dst.words[(start - dst.first) * stride..(end - dst.first) * stride];
            let src = &src.words[(y - src.first) * stride..(end + radius - src.first) * stride];
            let seed = self.seed;
            let zones = self.zones;
            let changed = self.kernel.step(Band { layout, src, dst: out, x: 0, y: y as i64, generation, seed, zones });
            if let Some(land) = self.land {
                out.iter_mut().zip(&land[y * stride..]).for_each(|(cells, land)| *cells &= land);
            }
            self.shape.fill_sides(out);
            dst.changed[start - dst.first..end - dst.first].fill(changed);
            start = end;
        }
    }
}

fn first_true(flags: &[bool]) -> Option<usize> {
    let chunk = flags.chunks(32).position(|chunk| chunk.iter().fold(false, |any, &flag| any | flag))?;
    flags[chunk * 32..].iter().position(|&flag| flag).map(|at| chunk * 32 + at)
}
