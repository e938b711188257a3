//! Steps tiles.
//!
//! A tile is copied into a block, with a wide margin from its neighbours. An ordinary kernel takes the block several
//! generations on, while the errors from its border eat into the margin, and the middle is copied back.

use super::tiles::{HEIGHT, Key, LastPass, Tile, Tiles, WIDTH};
use crate::geometry::{Rect, past_the_plane};
use crate::kernel::{Band, RowOfBlocks};
use crate::layout::{Buffer, Layout};
use crate::run::Run;
use cellweave_diagnostic::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::ops::Range;

/// The most generations in one pass. Tiles of ash whose period divides it are left alone.
const DEPTH: usize = 24;
/// Below this many generations of tiles under a light kernel, threads cost more than they bring.
const PARALLEL_WORK: usize = 256;

/// A tile and its margin, in padded rows.
struct Block {
    rect: Rect,
    layout: Layout,
    /// How far the tile's cells can be reached from in this pass.
    reach: usize,
}

impl Block {
    fn words(&self, cells: i64) -> usize {
        cells as usize / self.layout.storage.cells_per_word()
    }

    /// The block rule's own blocks that lie within some rows.
    fn rows_of_blocks<'a>(
        &self,
        words: &'a mut [u64],
        rows: Range<usize>,
        generation: u64,
    ) -> impl Iterator<Item = RowOfBlocks<'a>> {
        let Layout { width, pad, stride, .. } = self.layout;
        let parity = (generation % 2) as i64;
        let first_row = rows.start + ((self.rect.y + rows.start as i64 + parity) & 1) as usize;
        let left = pad * 8 + parity as usize;
        let width = width - 2 * parity as usize;
        let cells: &mut [u8] = bytemuck::cast_slice_mut(&mut words[first_row * stride..rows.end * stride]);
        let ys = (self.rect.y + first_row as i64..).step_by(2);
        ys.zip(cells.chunks_exact_mut(2 * stride * 8)).map(move |(y, pair)| {
            let (top, bottom) = pair.split_at_mut(stride * 8);
            let x = self.rect.x + parity;
            RowOfBlocks { top: &mut top[left..][..width], bottom: &mut bottom[left..][..width], x, y, movable: None }
        })
    }

    /// The word that begins with a cell of the plane.
    fn word_at(&self, x: i64, y: i64) -> usize {
        (y - self.rect.y) as usize * self.layout.stride + self.layout.pad + self.words(x - self.rect.x)
    }
}

impl Tiles {
    /// Takes one pass, unless it is stopped.
    pub fn step(&mut self, run: &mut Run) -> Result<()> {
        let radius = run.rule.reach();
        let generations = run.left().min((DEPTH / radius).max(1) as u64) as usize;
        let keys = self.to_step(run, generations);
        let advance = |&key: &Key| (!run.is_stopped()).then(|| self.advance(key, run, generations));
        let work = keys.len() * generations * if run.kernel.is_light() { 1 } else { 8 };
        let stepped: Option<Vec<Option<Tile>>> = if work < PARALLEL_WORK {
            keys.iter().map(advance).collect()
        } else {
            keys.par_iter().map(advance).collect()
        };
        let Some(stepped) = stepped else { return Ok(()) };
        if stepped.iter().flatten().any(|tile| !Rect::PLANE.encloses(tile.live)) {
            return Err(past_the_plane().cure("run fewer generations"));
        }
        let mut changes = Vec::new();
        for (key, new) in keys.into_iter().zip(stepped) {
            let old = self.tiles.remove(&key);
            if old.as_ref().map(|tile| &tile.words) != new.as_ref().map(|tile| &tile.words) {
                changes.extend(old.iter().chain(&new).map(|tile| tile.live).reduce(Rect::union));
            }
            if let Some(tile) = new {
                self.tiles.insert(key, tile);
            }
        }
        // Where nothing changes any more, all whole passes are done at once.
        let settled = self.tiles.is_empty() || (changes.is_empty() && run.rule.repeats_after(generations as u64));
        let passes = if settled { run.left() / generations as u64 } else { 1 };
        run.generation += passes * generations as u64;
        self.last_pass = Some(LastPass { generations, end: run.generation, changes });
        Ok(())
    }

    /// Where the same cells give the same result again, only what is near a change needs stepping.
    fn to_step(&self, run: &Run, generations: usize) -> Vec<Key> {
        let reach = (generations * run.rule.reach()) as i64;
        let near = |rect: &Rect| Key::under(rect.grown(reach));
        let repeats = |last: &LastPass| {
            last.generations == generations && last.end == run.generation && run.rule.repeats_after(generations as u64)
        };
        let keys: FxHashSet<Key> = match &self.last_pass {
            Some(last) if repeats(last) => last.changes.iter().flat_map(near).collect(),
            _ => self.tiles.values().map(|tile| &tile.live).flat_map(near).collect(),
        };
        keys.into_iter().collect()
    }

    /// A tile some generations on, unless it is empty then.
    fn advance(&self, key: Key, run: &Run, generations: usize) -> Option<Tile> {
        thread_local!(static BUFFERS: RefCell<[Buffer; 2]> = RefCell::default());
        let radius = run.rule.halo;
        let speed = run.rule.reach();
        let reach = generations * speed;
        let tile = key.rect();
        // Whole words at the sides, so that rows are copied without shifting.
        let margin = reach.next_multiple_of(64) as i64;
        let rect = Rect::new(tile.x - margin, tile.y - reach as i64, WIDTH + 2 * margin, HEIGHT + 2 * reach as i64);
        let block = Block { rect, layout: Layout::new(self.storage, rect.width as usize, radius), reach };
        let Layout { stride, pad, .. } = block.layout;
        BUFFERS.with_borrow_mut(|buffers| {
            let [mut now, mut next] =
                buffers.each_mut().map(|buffer| buffer.reserve(rect.height as usize * stride, pad));
            now.fill(0);
            next.fill(0);
            let live = self.gather(tile, &block, now)?.moved(-rect.x, -rect.y);
            for done in 0..generations {
                // Only rows that are still exact, and that life can have reached.
                let spread = (done + 1) * speed;
                let inexact = done * speed + radius;
                let top = (live.y as usize).saturating_sub(spread).max(inexact);
                let bottom = (live.bottom() as usize + spread).min(rect.height as usize - inexact);
                let generation = run.generation + done as u64;
                if top >= bottom {
                    return None;
                }
                run.kernel.step(Band {
                    layout: &block.layout,
                    src: &now[(top - radius) * stride..(bottom + radius) * stride],
                    dst: &mut next[top * stride..bottom * stride],
                    x: rect.x,
                    y: rect.y + top as i64,
                    generation,
                    seed: run.seed,
                    zones: &[],
                    fields: &[],
                });
                if run.rule.has_blocks() {
                    run.kernel.step_blocks(
                        &mut block.rows_of_blocks(next, top..bottom, generation),
                        run.seed,
                        generation,
                    );
                }
                std::mem::swap(&mut now, &mut next);
            }
            let mut words = Vec::with_capacity(self.stride() * HEIGHT as usize);
            for row in now[block.word_at(tile.x, tile.y)..].chunks(stride).take(HEIGHT as usize) {
                words.extend_from_slice(&row[..self.stride()]);
            }
            Some(Tile { live: self.live_box(key, &words)?, words: words.into() })
        })
    }

    /// Copies in the rows that have live cells within reach of a tile, and returns the box around those cells.
    fn gather(&self, tile: Rect, block: &Block, words: &mut [u64]) -> Option<Rect> {
        let mut live: Option<Rect> = None;
        for key in Key::under(block.rect) {
            let Some(neighbour) = self.tiles.get(&key) else { continue };
            let Some(seen) = neighbour.live.intersection(tile.grown(block.reach as i64)) else { continue };
            live = Some(live.map_or(seen, |live| live.union(seen)));
            let part = key.rect().intersection(block.rect)?;
            let skipped = block.words(part.x - key.rect().x);
            let len = block.words(part.width);
            for y in seen.y..seen.bottom() {
                // Rows are too short to repay a call of `copy_from_slice`.
                let from = &self.row(key, neighbour, y)[skipped..];
                words[block.word_at(part.x, y)..][..len].iter_mut().zip(from).for_each(|(to, from)| *to = *from);
            }
        }
        live
    }
}
