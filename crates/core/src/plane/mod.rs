//! The infinite plane, held as tiles or as a tree, and the choice between the two.
//!
//! Tiles cost the same whatever the cells do; HashLife costs what is new. Which is cheaper cannot be told in advance,
//! so before a long run HashLife gets an allowance: a share of what tiles would cost, and whatever its jumps save. If it
//! uses that up, tiles take over for a good while. Costs are counted in HashLife nodes, so no clock is involved.

mod hashlife;
mod store;
mod survey;
mod tiles;
mod tree;

pub(crate) use tree::Tree;

use crate::chance::RowDraws;
use crate::error::{Error, Result};
use crate::grid::Rect;
use crate::kernel::{Kernel, Logic};
use crate::rule::Rule;
use crate::world::Stop;
use hashlife::Jump;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use store::Store;
use tiles::Tiles;

/// No cell lies further than this from the origin, so that the distance between any two fits 64 bits.
pub const PLANE_LIMIT: i64 = (1 << 62) - (1 << 20);
/// HashLife is not tried for fewer generations than this.
const SHORT_RUN: u64 = 2048;
/// Nodes that HashLife may make before its cost is looked at.
const GRACE: f64 = 50_000.0;

#[derive(Clone)]
pub(crate) enum Cells {
    Tiles(Tiles),
    Tree(Tree),
}

#[derive(Clone)]
pub(crate) struct Plane {
    pub cells: Cells,
    /// Whether HashLife is forced on or off.
    pub hashlife: Option<bool>,
    /// In bytes.
    pub memory: usize,
    packed: bool,
    logic: Option<Arc<Logic>>,
    /// Generations for tiles to run before HashLife is tried again.
    wait: u64,
}

pub(crate) fn suits_hashlife(rule: &Rule) -> bool {
    rule.stencil.radius == 1 && !rule.has_chance()
}

/// What stepping needs to know of the world.
pub(crate) struct Run<'a> {
    pub rule: &'a Rule,
    pub kernel: &'a Kernel,
    pub seed: u64,
    pub generation: &'a mut u64,
    pub end: u64,
    pub stop: Stop<'a>,
}

impl Plane {
    pub fn new(rule: &Rule) -> Self {
        let packed = rule.max_state == 1;
        Self { cells: Cells::Tiles(Tiles::new(packed)), hashlife: None, memory: 2 << 30, packed, logic: None, wait: 0 }
    }

    pub fn read(&self, rect: Rect, cells: &mut [u8]) {
        let rows = (rect.y..).zip(cells.chunks_mut(rect.width as usize));
        match &self.cells {
            Cells::Tiles(tiles) => rows.for_each(|(y, row)| tiles.read_row(rect.x, y, row)),
            Cells::Tree(tree) => tree.read(rect, cells),
        }
    }

    pub fn write(&mut self, rect: Rect, cells: &[u8]) {
        match &mut self.cells {
            Cells::Tiles(tiles) => {
                (rect.y..).zip(cells.chunks(rect.width as usize)).for_each(|(y, row)| tiles.write_row(rect.x, y, row));
                // Scattered cells take far less room in a tree.
                if tiles.len() * tiles.tile_bytes() > self.memory / 2 {
                    self.become_tree();
                }
            }
            Cells::Tree(tree) => tree.write(rect, cells),
        }
    }

    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.for_each_row(visit),
            Cells::Tree(tree) => tree.for_each_row(visit),
        }
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.census(states),
            Cells::Tree(tree) => tree.census(states),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.bounds(),
            Cells::Tree(tree) => tree.bounds(),
        }
    }

    pub fn bytes(&self) -> usize {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.len() * tiles.tile_bytes(),
            Cells::Tree(tree) => tree.store.nodes.len() * Store::NODE_BYTES,
        }
    }

    /// About how many tiles the cells take.
    fn tile_count(&self) -> f64 {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.len() as f64,
            Cells::Tree(tree) => tree.occurrences(7).values().sum::<u128>() as f64,
        }
    }

    fn tiles_fit(&self, count: f64) -> bool {
        count * Tiles::new(self.packed).tile_bytes() as f64 <= self.memory as f64 / 2.0
    }

    pub fn become_tree(&mut self) {
        if let Cells::Tiles(tiles) = &self.cells {
            let mut tree = Tree::new(self.packed);
            tiles.for_each_rect(|rect, cells| tree.write(rect, cells));
            self.cells = Cells::Tree(tree);
        }
    }

    fn become_tiles(&mut self) -> Result<&mut Tiles> {
        if !self.tiles_fit(self.tile_count()) {
            return Err(self.out_of_memory());
        }
        if let Cells::Tree(tree) = &self.cells {
            let mut tiles = Tiles::new(self.packed);
            tree.for_each_row(&mut |x, y, cells| tiles.write_row(x, y, cells));
            self.cells = Cells::Tiles(tiles);
        }
        match &mut self.cells {
            Cells::Tiles(tiles) => Ok(tiles),
            Cells::Tree(_) => unreachable!("the tree has just been replaced"),
        }
    }

    fn out_of_memory(&self) -> Error {
        Error::new(format!("the pattern has outgrown the memory budget of {} MB", self.memory >> 20))
            .cure("raise the budget with --memory, or run fewer generations")
    }

    pub fn step(&mut self, mut run: Run) -> Result<()> {
        while *run.generation < run.end && !(run.stop)(*run.generation) {
            let worth_trying = matches!(self.cells, Cells::Tree(_))
                || (self.wait == 0 && run.end - *run.generation >= SHORT_RUN)
                || !self.tiles_fit(self.tile_count());
            if suits_hashlife(run.rule) && self.hashlife.unwrap_or(worth_trying) && self.jump(&mut run)? {
                break;
            }
            let first = *run.generation;
            let left = run.end - *run.generation;
            let done = self.become_tiles()?.step(run.rule, run.kernel, run.seed, first, left, run.stop);
            *run.generation = first + done;
            self.wait = self.wait.saturating_sub(done);
        }
        Ok(())
    }

    /// Runs HashLife until the run ends or is stopped, and returns true; or until it has used up its allowance.
    fn jump(&mut self, run: &mut Run) -> Result<bool> {
        if self.packed && self.logic.is_none() {
            let table = run.rule.truth_table(0);
            self.logic = table.and_then(|table| Logic::adder(&table).or_else(|| Logic::circuit(&table))).map(Arc::new);
        }
        self.become_tree();
        // What one tile costs in one generation.
        let tile_cost = if run.kernel.name() == "adder" { 6.0 } else { 20.0 };
        let start = *run.generation;
        let capacity = (self.memory / Store::NODE_BYTES).min(u32::MAX as usize / 2);
        let mut spent = 0.0;
        let mut allowance = GRACE;
        let mut longest = 63;
        let mut crowded = false;
        while *run.generation < run.end {
            let left = run.end - *run.generation;
            let done = *run.generation - start;
            // Short jumps first, which keep what they gain if the allowance runs out.
            let step = if left.is_multiple_of(1 << longest) { longest } else { left.trailing_zeros() as u8 };
            let Cells::Tree(tree) = &mut self.cells else { unreachable!("the cells have just been made a tree") };
            let before = tree.store.nodes.len();
            let max_nodes = capacity.min(before.saturating_add((allowance - spent) as usize));
            let landed = tree.jump(run, self.logic.as_deref(), step, max_nodes)?;
            spent += (tree.store.nodes.len() - before) as f64;
            if landed {
                *run.generation += 1 << step;
                longest = (longest + u8::from(tree.store.nodes.len() < capacity / 2 && !crowded)).min(63);
                crowded = false;
            } else if (run.stop)(*run.generation) {
                return Ok(true);
            } else if max_nodes == capacity {
                // Out of room: first drop what no future needs; if that was not enough, drop more and jump less far.
                tree.root = tree.store.collect(tree.root, !crowded);
                if crowded && step == 0 && before <= tree.store.nodes.len() {
                    return Err(self.out_of_memory());
                }
                longest = step.saturating_sub(crowded.into());
                crowded = true;
            } else {
                let tiles = self.tile_count();
                let ahead = tiles * tile_cost * left as f64;
                allowance = ahead / 8.0 + ahead.min(8.0 * GRACE) + tiles * tile_cost * done as f64;
                if self.hashlife == Some(true) || !self.tiles_fit(2.0 * tiles) {
                    allowance = f64::INFINITY;
                } else if allowance <= spent {
                    self.wait = (16.0 * spent / (tiles * tile_cost)) as u64;
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The plain stepper that tiles and HashLife are tested against.
    pub fn step_plainly(&mut self, rule: &Rule, seed: u64, generation: u64) {
        let mut live = FxHashMap::default();
        self.for_each_row(&mut |x, y, cells| {
            live.extend((x..).map(|x| (x, y)).zip(cells.iter().copied()).filter(|c| c.1 != 0))
        });
        let around = |&(x, y): &(i64, i64)| Rect::new(x, y, 1, 1).grown(rule.stencil.radius as i64).cells();
        for (x, y) in live.keys().flat_map(around).collect::<FxHashSet<_>>() {
            let at = |dx: i32, dy: i32| live.get(&(x + i64::from(dx), y + i64::from(dy))).copied().unwrap_or(0);
            let state = rule.outcome(0, &at).settle(|| RowDraws::new(seed, generation, y).at(x as u32));
            self.write(Rect::new(x, y, 1, 1), &[state]);
        }
    }
}

impl Tree {
    /// Jumps 2^`step` generations, unless it gives up.
    fn jump(&mut self, run: &Run, logic: Option<&Logic>, step: u8, max_nodes: usize) -> Result<bool> {
        // The cells must lie so far inside that nothing can leave the middle, which is all that comes back.
        self.shrink();
        self.grow();
        self.grow();
        while self.level < step + 3 {
            self.grow();
        }
        let rule = run.rule;
        let simd = run.kernel.level;
        let stop = &|| (run.stop)(*run.generation);
        let before = (self.root, self.level);
        let future =
            Jump { store: &mut self.store, rule, logic, simd, step, max_nodes, stop }.future(self.root, self.level);
        if let Some(root) = future {
            self.root = root;
            self.level = self.level - 1;
        }
        self.shrink();
        if self.level > 63 {
            (self.root, self.level) = before;
            self.shrink();
            return Err(Error::new(
                "the pattern would spread more than 2^62 cells from the origin, which is the limit",
            )
            .cure("run fewer generations"));
        }
        Ok(future.is_some())
    }
}
