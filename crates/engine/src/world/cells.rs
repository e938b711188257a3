//! Looking at a world, and changing its cells.

use super::{Space, World};
use crate::front::cell::Account;
use crate::ground::Ground;
use crate::kernel::KernelName;
use crate::limits::memory;
use crate::turns::Turns;
use crate::world::block_sums::{BlockRow, Weights};
use crate::world::bounded::Bounded;
use crate::world::plane::{Plane, Tree};
use crate::world::reference::{BlockAccount, Reference};
use cellweave_diagnostic::Result;
use cellweave_space::edges::Edges;
use cellweave_space::geometry::{Point, Rect, Size};
use cellweave_space::grid::Grid;
use cellweave_space::pattern::overlay;
use cellweave_space::quadtree::Quadtree;
use cellweave_space::sparse::{LiveCell, Sparse};
use rayon::prelude::*;
use std::convert::Infallible;

/// Rows that are copied at a time from the plane to a bounded world.
const COPIED_ROWS: usize = 64;

impl World {
    #[inline]
    pub(super) fn bounded(&self) -> Option<&Bounded> {
        if let Space::Bounded(bounded) = self.space() { Some(bounded) } else { None }
    }

    /// For what stepping never changes. Its cells may be of an earlier generation.
    #[inline]
    pub(super) fn outline(&self) -> Option<&Bounded> {
        if let Space::Bounded(bounded) = &self.held { Some(bounded) } else { None }
    }

    /// The plane, if its cells are held as a tree.
    fn as_tree(&self) -> Option<&Plane> {
        match &self.held {
            Space::Plane(plane) if plane.engine() == KernelName::HashLife => Some(plane),
            _ => None,
        }
    }

    #[inline]
    pub fn edges(&self) -> Edges {
        self.outline().map_or(Edges::Infinite, |bounded| bounded.shape.edges)
    }

    /// All the cells of a bounded world.
    #[inline]
    pub fn rect(&self) -> Option<Rect> {
        self.outline().map(|bounded| bounded.shape.rect())
    }

    /// The world; or on the infinite plane, a rectangle of this size around the origin.
    pub fn home(&self, size: Size) -> Rect {
        let (x, y) = size.middle();
        self.rect().unwrap_or(size.at(-x, -y))
    }

    /// The middle of a bounded world, or the origin of the plane: the cell that Golly calls (0, 0).
    pub fn middle(&self) -> Point {
        self.rect().unwrap_or_default().size().middle()
    }

    #[inline]
    pub fn ground(&self) -> &Ground {
        static NONE: Ground = Ground { zones: None, map: None, fields: Vec::new(), series: Vec::new(), seed: None };
        self.outline().map_or(&NONE, |bounded| &bounded.ground)
    }

    #[inline]
    fn habitat(&self) -> Rect {
        self.outline().map_or(Rect::PLANE, |bounded| bounded.shape.habitat())
    }

    /// Whether a cell lies in the world, and is neither rim nor water.
    #[inline]
    pub fn is_habitable(&self, x: i64, y: i64) -> bool {
        self.habitat().contains(x, y) && !self.ground().is_water(x, y)
    }

    /// The cell that `(x, y)` stands for, across the edges.
    #[inline]
    pub fn resolve(&self, x: i64, y: i64) -> Option<Point> {
        self.rect().map_or(Some((x, y)), |rect| self.edges().resolve(x, y, rect.width, rect.height))
    }

    /// What the rule sees around a cell, by offset.
    pub fn around(&self, x: i64, y: i64) -> impl Fn(i32, i32) -> u8 {
        move |dx, dy| self.resolve(x + i64::from(dx), y + i64::from(dy)).map_or(0, |(x, y)| self.get(x, y))
    }

    pub(crate) fn reference(&self) -> Reference<'_, impl Fn(i64, i64) -> u8> {
        Reference {
            rule: &self.rule,
            seed: self.seed,
            generation: self.generation,
            edges: self.edges(),
            rect: self.rect().unwrap_or(Rect::PLANE),
            habitat: self.habitat(),
            ground: self.ground(),
            snapshot: self.snapshot().cloned(),
            get: |x, y| self.get(x, y),
        }
    }

    /// The generation's turns, none of which has been taken; if the cells take turns.
    pub(crate) fn turns(&self) -> Option<Turns<'_>> {
        self.bounded().filter(|_| self.rule.takes_turns())?.turns_to_try(&self.standstill())
    }

    /// The state that a cell will have in the next generation; or where cells take turns, after one of its own now.
    pub fn next_state(&self, x: i64, y: i64) -> u8 {
        let Some(mut turns) = self.turns().filter(|_| self.is_habitable(x, y)) else {
            return self.reference().next_state((x, y));
        };
        let (cell, moment) = turns.cell_at((x, y), self.some_turn(x, y));
        self.rule.conditions.take_turn(cell, moment)
    }

    /// A number for a cell's turn, which differs from those of the cells around it.
    fn some_turn(&self, x: i64, y: i64) -> u32 {
        (y * self.rect().unwrap_or_default().width + x) as u32
    }

    /// What each condition will read at a cell, and make of it. A table keeps no conditions, and gives none.
    pub fn accounts(&self, x: i64, y: i64) -> Vec<Account> {
        match self.turns() {
            Some(mut turns) => self.rule.conditions.accounts(turns.cell_at((x, y), self.some_turn(x, y)).0),
            None => self.reference().accounts(&self.rule.conditions, (x, y)),
        }
    }

    /// What the block rule will then do, if there is one and the cell's block is free to change.
    pub fn block_account(&self, x: i64, y: i64) -> Option<BlockAccount> {
        self.reference().block_account((x, y))
    }

    /// A cell's state; 0 outside a bounded world.
    #[inline]
    pub fn get(&self, x: i64, y: i64) -> u8 {
        match self.space() {
            Space::Bounded(bounded) => bounded.get(x, y),
            Space::Plane(_) => self.read(Rect::new(x, y, 1, 1)).cells[0],
        }
    }

    pub fn read(&self, rect: Rect) -> Grid {
        let mut grid = Grid::new(rect.width as usize, rect.height as usize);
        if rect.intersection(Rect::PLANE).is_none() {
            return grid;
        }
        match self.space() {
            Space::Bounded(bounded) => {
                for (y, row) in (rect.y..).zip(grid.cells.chunks_mut(grid.width)) {
                    bounded.read_row(rect.x, y, row);
                }
            }
            Space::Plane(plane) => plane.read(rect, &mut grid.cells),
        }
        grid
    }

    /// Sets a cell, to at most `max_state`. Nothing happens where no cell can live.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        self.write_row(x, y, &[state]);
    }

    /// Replaces a rectangle of cells, with states clamped to `max_state`.
    pub fn write(&mut self, x: i64, y: i64, grid: &Grid) {
        self.write_cells(grid.rect_at(x, y), &grid.cells);
    }

    pub fn write_row(&mut self, x: i64, y: i64, cells: &[u8]) {
        self.write_cells(Rect::new(x, y, cells.len() as i64, 1), cells);
    }

    fn write_cells(&mut self, rect: Rect, cells: &[u8]) {
        let max_state = self.rule.max_state();
        // Not `any`, which would not vectorise.
        if cells.iter().fold(0, |most, &state| state.max(most)) > max_state {
            let clamped: Vec<u8> = cells.iter().map(|&state| state.min(max_state)).collect();
            return self.write_cells(rect, &clamped);
        }
        match self.space_mut() {
            _ if cells.is_empty() => {}
            Space::Bounded(bounded) => {
                for (dy, row) in (0..).zip(cells.chunks(rect.width as usize)) {
                    bounded.write_row(rect.x, rect.y.saturating_add(dy), row);
                }
            }
            Space::Plane(plane) if Rect::PLANE.encloses(rect) => plane.write(rect, cells),
            Space::Plane(_) => {}
        }
    }

    /// Lays the live ones of `cells` over what is there, and returns how many fell where nothing can live.
    pub fn overlay_row(&mut self, x: i64, y: i64, cells: &[u8]) -> usize {
        let rect = Rect::new(x, y, cells.len() as i64, 1);
        let mut row = self.read(rect);
        overlay(&mut row.cells, cells);
        self.write(x, y, &row);
        if self.ground().map.is_none() && self.habitat().encloses(rect) {
            return 0;
        }
        rect.cells().zip(cells).filter(|&((x, y), &state)| state != 0 && !self.is_habitable(x, y)).count()
    }

    /// The same for a grid, with its top left at `(x, y)`.
    pub fn overlay_grid(&mut self, x: i64, y: i64, grid: &Grid) -> usize {
        (0..grid.height).map(|row| self.overlay_row(x, y + row as i64, grid.row(row))).sum()
    }

    /// The same for the cells of another world, moved by `(dx, dy)`. On the plane a tree is laid as a tree.
    pub fn overlay(&mut self, from: &Self, dx: i64, dy: i64) -> usize {
        if let (Space::Plane(plane), Some(top)) = (&mut self.held, from.as_tree()) {
            let Ok(quadtree) = top.to_tree().export(|_| Ok::<_, Infallible>(()));
            plane.overlay(Tree::import(&quadtree, self.rule.max_state()), dx, dy);
            return 0;
        }
        let mut lost = 0;
        from.for_each_row(&mut |x, y, cells| lost += self.overlay_row(x + dx, y + dy, cells));
        lost
    }

    /// Fills an empty world with the cells of another, moved by `(dx, dy)`. Those that find no place are left out.
    pub fn copy_cells(&mut self, from: &Self, dx: i64, dy: i64) {
        match (self.rect(), from.space()) {
            // The plane may hold far more than fits, so only that part is looked at.
            (Some(rect), Space::Plane(_)) => {
                for y in (0..rect.height).step_by(COPIED_ROWS) {
                    self.write(0, y, &from.read(Rect::new(-dx, y - dy, rect.width, COPIED_ROWS as i64)));
                }
            }
            _ if from.as_tree().is_some() => _ = self.overlay(from, dx, dy),
            _ => from.for_each_row(&mut |x, y, cells| self.write_row(x + dx, y + dy, cells)),
        }
    }

    pub fn clear(&mut self) {
        match self.space_mut() {
            Space::Bounded(bounded) => bounded.clear(),
            Space::Plane(plane) => plane.clear(),
        }
    }

    /// Visits pieces of rows in reading order. They hold all the live cells.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        match self.space() {
            Space::Bounded(bounded) => bounded.for_each_row(visit),
            Space::Plane(plane) => plane.for_each_row(visit),
        }
    }

    /// The live cells of a rectangle of any size, unless they are more than `most`.
    pub fn live_cells(&self, rect: Rect, most: usize) -> Option<Sparse> {
        if let Some(plane) = self.as_tree() {
            return plane.to_tree().live_cells(rect, most).map(Sparse::from_iter);
        }
        let mut found = Vec::new();
        self.for_each_row(&mut |x, y, cells| {
            if found.len() <= most && (rect.y..rect.bottom()).contains(&y) {
                found.extend(LiveCell::in_row(x, y, cells).filter(|cell| rect.contains(cell.x, y)));
            }
        });
        (found.len() <= most).then(|| Sparse::from_iter(found))
    }

    /// Sets the cells of a list, and leaves all others as they are.
    pub fn write_sparse(&mut self, cells: &Sparse) {
        cells.for_each_row(|x, y, states| self.write_row(x, y, states));
    }

    /// How many cells are in each state, from 0 up. On the infinite plane the first is 0.
    pub fn census(&self) -> Vec<u128> {
        if let Some(census) = self.ask_device(|resident| resident.census()) {
            return census;
        }
        match self.space() {
            Space::Bounded(bounded) => bounded.census(self.rule.states()),
            Space::Plane(plane) => plane.census(self.rule.states()),
        }
    }

    /// How many cells are not in state 0.
    pub fn population(&self) -> u128 {
        self.census()[1..].iter().sum()
    }

    /// The box around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        match self.space() {
            Space::Bounded(bounded) => bounded.bounds(),
            Space::Plane(plane) => plane.bounds(),
        }
    }

    /// A hash of the cells, the layers that change and what the measures that they read remember. On the infinite plane
    /// it is the same wherever they lie.
    pub fn digest(&self) -> u128 {
        match self.space() {
            Space::Bounded(bounded) => bounded.digest(self.rule.changing_layers(), &self.rule.measures_that_matter()),
            Space::Plane(plane) => plane.digest(),
        }
    }

    /// Sums four `weights` of each live state over blocks of side 2^`shift`, which is at least 2. `blocks` says which,
    /// in blocks from the origin. `finish` gets each row of totals, with that row's part of the result to fill.
    pub fn sum_blocks<T: Clone + Default + Send>(
        &self,
        blocks: Rect,
        shift: u32,
        weights: &[[u8; 4]],
        finish: impl Fn(&[[f32; 4]], &mut [T]) + Sync,
    ) -> Vec<T> {
        let weights = Weights::new(weights);
        let width = blocks.width as usize;
        let mut result = vec![T::default(); blocks.area() as usize];
        // Each band of a tree works out the same nodes again, so it gets few.
        let band_rows = if self.as_tree().is_some() { blocks.height as usize / 2 + 1 } else { 16 };
        result.par_chunks_mut((band_rows * width).max(1)).enumerate().for_each(|(band, result)| {
            let mut row = BlockRow::new(blocks.x, width, shift, &weights);
            let mut add_up: Box<dyn FnMut(&mut BlockRow)> = match self.space() {
                Space::Bounded(bounded) => Box::new(|row| bounded.sum_blocks(row)),
                Space::Plane(plane) => Box::new(plane.block_adder()),
            };
            for (y, result) in (blocks.y + (band * band_rows) as i64..).zip(result.chunks_mut(width)) {
                row.begin(y);
                add_up(&mut row);
                finish(&row.totals, result);
            }
        });
        result
    }

    /// The cells as a tree, in Golly's coordinates.
    pub fn to_quadtree(&self) -> Result<Quadtree> {
        let check = |bytes| memory::check(bytes, "a tree of its cells");
        let mut built = Tree::new(self.rule.max_state());
        let mut room = Ok(());
        let mut write = |rect: Rect, cells: &[u8]| {
            if room.is_ok() {
                built.write(rect, cells);
                // It may double at any time.
                room = check(2 * built.bytes() as u128);
            }
        };
        if let Space::Plane(plane) = self.space() {
            if let Some(tree) = plane.visit_unless_a_tree(&mut write) {
                return tree.export(check);
            }
        } else {
            let (middle_x, middle_y) = self.middle();
            self.for_each_row(&mut |x, y, cells| {
                write(Rect::new(x - middle_x, y - middle_y, cells.len() as i64, 1), cells)
            });
        }
        room?;
        built.export(check)
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        match &self.held {
            Space::Bounded(bounded) => bounded.bytes(),
            Space::Plane(plane) => plane.bytes(),
        }
    }
}
