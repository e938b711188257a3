//! The infinite plane as a map of tiles, which appear and are freed as the pattern moves.
//!
//! To step a tile, it is copied into a block with a wide margin from its neighbours. An ordinary kernel takes the block
//! several generations on, while the errors from its border eat into the margin, and the middle is copied back.

use crate::grid::Rect;
use crate::kernel::{Band, Kernel};
use crate::layout::{self, Buffer, Layout, Tally};
use crate::rule::Rule;
use crate::shade::ShadeRow;
use crate::world::Stop;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::sync::Arc;

/// With a margin of 64 on each side, a packed row is exactly one cache line.
const WIDTH: i64 = 384;
const HEIGHT: i64 = 128;
/// The most generations in one pass. Tiles of ash whose period divides it are left alone.
const DEPTH: usize = 24;

type Key = (i64, i64);

#[derive(Clone)]
struct Tile {
    words: Arc<[u64]>,
    /// Holds its live cells, in the tile's own coordinates.
    live: Rect,
}

#[derive(Clone)]
pub(crate) struct Tiles {
    packed: bool,
    tiles: FxHashMap<Key, Tile>,
    /// The depth of the last pass, and the tiles that have changed since before it.
    last: Option<(usize, FxHashMap<Key, Rect>)>,
}

fn rect_of((x, y): Key) -> Rect {
    Rect::new(x * WIDTH, y * HEIGHT, WIDTH, HEIGHT)
}

fn keys_under(rect: Rect) -> impl Iterator<Item = Key> {
    let key = |x: i64, y: i64| (x.div_euclid(WIDTH), y.div_euclid(HEIGHT));
    Rect::spanning(key(rect.x, rect.y), key(rect.right() - 1, rect.bottom() - 1)).cells()
}

impl Tiles {
    pub fn new(packed: bool) -> Self {
        Self { packed, tiles: FxHashMap::default(), last: None }
    }

    fn per_word(&self) -> i64 {
        if self.packed { 64 } else { 8 }
    }

    fn stride(&self) -> usize {
        (WIDTH / self.per_word()) as usize
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile_bytes(&self) -> usize {
        self.stride() * 8 * HEIGHT as usize
    }

    pub fn read_row(&self, x: i64, y: i64, cells: &mut [u8]) {
        let row = Rect::new(x, y, cells.len() as i64, 1);
        for key in keys_under(row) {
            let rect = rect_of(key);
            if let Some((tile, part)) = self.tiles.get(&key).zip(rect.intersection(row)) {
                let words = &tile.words[(y - rect.y) as usize * self.stride()..];
                let cells = &mut cells[(part.x - x) as usize..][..part.width as usize];
                layout::read(self.packed, words, (part.x - rect.x) as usize, cells);
            }
        }
    }

    pub fn write_row(&mut self, x: i64, y: i64, cells: &[u8]) {
        let row = Rect::new(x, y, cells.len() as i64, 1);
        let stride = self.stride();
        for (key, part) in keys_under(row).filter_map(|key| Some((key, rect_of(key).intersection(row)?))) {
            let cells = &cells[(part.x - x) as usize..][..part.width as usize];
            if self.tiles.contains_key(&key) || cells.iter().any(|&state| state != 0) {
                let part = part.moved(-key.0 * WIDTH, -key.1 * HEIGHT);
                let blank = || Tile { words: vec![0; stride * HEIGHT as usize].into(), live: part };
                let tile = self.tiles.entry(key).or_insert_with(blank);
                let words = &mut Arc::make_mut(&mut tile.words)[part.y as usize * stride..];
                layout::write(self.packed, words, part.x as usize, cells);
                tile.live = tile.live.union(part);
                self.last = None;
            }
        }
    }

    /// Visits rectangles that hold all the live cells, each with its cells.
    pub fn for_each_rect(&self, mut visit: impl FnMut(Rect, &[u8])) {
        for (key, tile) in &self.tiles {
            let rect = tile.live.moved(key.0 * WIDTH, key.1 * HEIGHT);
            let mut cells = vec![0; rect.area() as usize];
            (rect.y..).zip(cells.chunks_mut(rect.width as usize)).for_each(|(y, row)| self.read_row(rect.x, y, row));
            visit(rect, &cells);
        }
    }

    /// Visits pieces of rows in reading order.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        let mut tiles: Vec<_> = self.tiles.iter().collect();
        tiles.sort_by_key(|(key, _)| (key.1, key.0));
        let mut cells = [0; WIDTH as usize];
        for strip in tiles.chunk_by(|a, b| a.0.1 == b.0.1) {
            for (y, (key, tile)) in (0..HEIGHT).flat_map(|y| strip.iter().map(move |tile| (y, tile))) {
                let words = &tile.words[y as usize * self.stride()..][..self.stride()];
                if tile.live.contains(tile.live.x, y) && words.iter().any(|&word| word != 0) {
                    let cells = &mut cells[..tile.live.width as usize];
                    layout::read(self.packed, words, tile.live.x as usize, cells);
                    visit(key.0 * WIDTH + tile.live.x, key.1 * HEIGHT + y, cells);
                }
            }
        }
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        let mut tally = Tally::new();
        self.tiles.values().for_each(|tile| layout::tally(self.packed, tile.words.iter().copied(), &mut tally));
        tally.finish(states)
    }

    pub fn bounds(&self) -> Option<Rect> {
        let live = |(key, tile): (&Key, &Tile)| Some(self.live(&tile.words)?.moved(key.0 * WIDTH, key.1 * HEIGHT));
        self.tiles.iter().filter_map(live).reduce(Rect::union)
    }

    /// The box around a tile's live cells.
    fn live(&self, words: &[u64]) -> Option<Rect> {
        let mut columns = [0; WIDTH as usize / 8];
        let mut rows = None;
        for (y, row) in (0..).zip(words.chunks(self.stride())) {
            if columns.iter_mut().zip(row).fold(0, |any, (column, word)| (*column |= word, any | word).1) != 0 {
                rows = Some((rows.map_or(y, |rows: Key| rows.0), y));
            }
        }
        let first = columns.iter().position(|&w| w != 0)?;
        let last = columns.iter().rposition(|&w| w != 0)?;
        let left = first as i64 * 64 + i64::from(columns[first].trailing_zeros());
        let right = last as i64 * 64 + i64::from(columns[last].ilog2());
        let bits = 64 / self.per_word();
        rows.map(|(top, bottom)| Rect::spanning((left / bits, top), (right / bits, bottom)))
    }

    pub fn shade(&self, row: &mut ShadeRow) {
        let [_, top, _, bottom] = row.extent();
        for (&key, tile) in &self.tiles {
            if i128::from(key.1 * HEIGHT) < bottom && i128::from((key.1 + 1) * HEIGHT) > top {
                row.add_rows(self.packed, &tile.words, self.stride(), rect_of(key));
            }
        }
    }

    /// Takes one pass of at most `generations`, and returns how many it took: none if it was stopped.
    pub fn step(&mut self, rule: &Rule, kernel: &Kernel, seed: u64, first: u64, generations: u64, stop: Stop) -> u64 {
        let radius = rule.stencil.radius;
        let depth = (DEPTH / radius).max(1).min(generations.min(DEPTH as u64) as usize);
        let reach = (depth * radius) as i64;
        // The same cells give the same result again, so only what is near a change needs stepping.
        let near = |(key, live): (&Key, Rect)| keys_under(live.moved(key.0 * WIDTH, key.1 * HEIGHT).grown(reach));
        let keys: FxHashSet<Key> = match &self.last {
            Some((last, changed)) if *last == depth && !rule.has_chance() => {
                changed.iter().map(|(key, &live)| (key, live)).flat_map(near).collect()
            }
            _ => self.tiles.iter().map(|(key, tile)| (key, tile.live)).flat_map(near).collect(),
        };
        let keys: Vec<Key> = keys.into_iter().collect();
        let advance = |&key: &Key| (!stop(first)).then(|| self.advance(key, kernel, radius, depth, seed, first));
        let stepped: Option<Vec<Option<Tile>>> = if keys.len() * depth * if kernel.is_light() { 1 } else { 8 } < 256 {
            keys.iter().map(advance).collect()
        } else {
            keys.par_iter().map(advance).collect()
        };
        let Some(stepped) = stepped else { return 0 };
        let mut changed = FxHashMap::default();
        for (key, new) in keys.into_iter().zip(stepped) {
            let old = self.tiles.remove(&key);
            if old.as_ref().map(|tile| &tile.words) != new.as_ref().map(|tile| &tile.words) {
                changed
                    .extend(old.iter().chain(&new).map(|tile| tile.live).reduce(Rect::union).map(|live| (key, live)));
            }
            self.tiles.extend(new.map(|tile| (key, tile)));
        }
        // Where nothing changes any more, all whole passes are done at once.
        let settled = changed.is_empty() && !rule.has_chance();
        self.last = Some((depth, changed));
        if settled || self.tiles.is_empty() { generations - generations % depth as u64 } else { depth as u64 }
    }

    fn advance(&self, key: Key, kernel: &Kernel, radius: usize, depth: usize, seed: u64, first: u64) -> Option<Tile> {
        thread_local!(static BLOCKS: RefCell<[Buffer; 2]> = RefCell::default());
        let reach = depth * radius;
        let tile = rect_of(key);
        let margin = reach.next_multiple_of(64) as i64;
        let block = Rect::new(tile.x - margin, tile.y - reach as i64, WIDTH + 2 * margin, HEIGHT + 2 * reach as i64);
        let layout = &Layout::new(self.packed, block.width as usize, radius);
        let stride = layout.stride;
        let words = |cells: i64| (cells / self.per_word()) as usize;
        BLOCKS.with_borrow_mut(|blocks| {
            let [mut now, mut next] = blocks.each_mut().map(|b| b.reserve(block.height as usize * stride, layout.pad));
            now.fill(0);
            next.fill(0);
            let mut live: Option<Rect> = None;
            for (key, from) in keys_under(block).filter_map(|key| Some((key, self.tiles.get(&key)?))) {
                let rect = rect_of(key);
                let Some(seen) = from.live.moved(rect.x, rect.y).intersection(tile.grown(reach as i64)) else {
                    continue;
                };
                live = Some(live.map_or(seen, |live| live.union(seen)));
                let part = rect.intersection(block)?;
                for y in seen.y..seen.bottom() {
                    let row = &from.words[(y - rect.y) as usize * self.stride() + words(part.x - rect.x)..];
                    let at = (y - block.y) as usize * stride + layout.pad + words(part.x - block.x);
                    now[at..][..words(part.width)].iter_mut().zip(row).for_each(|(to, from)| *to = *from);
                }
            }
            let live = live?.moved(-block.x, -block.y);
            for i in 1..=depth {
                // Only rows that are still exact, and that life can have reached.
                let top = (live.y as usize).saturating_sub(i * radius).max(i * radius);
                let bottom = (live.bottom() as usize + i * radius).min(block.height as usize - i * radius);
                (top < bottom).then_some(())?;
                let src = &now[(top - radius) * stride..(bottom + radius) * stride];
                let dst = &mut next[top * stride..bottom * stride];
                let y = block.y + top as i64;
                let generation = first + i as u64 - 1;
                kernel.step(Band { layout, src, dst, x: block.x, y, generation, seed, zones: &[] });
                std::mem::swap(&mut now, &mut next);
            }
            let mut cells = Vec::with_capacity(self.stride() * HEIGHT as usize);
            for row in now[reach * stride..].chunks(stride).take(HEIGHT as usize) {
                cells.extend_from_slice(&row[layout.pad + words(margin)..][..self.stride()]);
            }
            Some(Tile { live: self.live(&cells)?, words: cells.into() })
        })
    }
}
