//! Looking at a world, and changing its cells.

use super::{Space, World};
use crate::Edges;
use crate::bounded::{Bounded, Ground};
use crate::chance::{RowDraws, absorb};
use crate::grid::{Grid, Rect};
use crate::kernel::Kernel;
use crate::plane::{Cells, PLANE_LIMIT, Plane, Tree};
use crate::quadtree::Quadtree;
use crate::rule::{Outcome, Rule};
use crate::shade::{ShadeRow, pack_colours};
use rayon::prelude::*;
use std::sync::Arc;

#[doc(hidden)]
impl World {
    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    #[inline]
    fn bounded(&self) -> Option<&Bounded> {
        if let Space::Bounded(bounded) = &self.space { Some(bounded) } else { None }
    }

    #[inline]
    pub fn edges(&self) -> Edges {
        self.bounded().map_or(Edges::Infinite, |bounded| bounded.shape.edges)
    }

    /// All the cells of a bounded world.
    #[inline]
    pub fn rect(&self) -> Option<Rect> {
        self.bounded().map(|bounded| bounded.shape.rect())
    }

    /// The world; or on the infinite plane, a rectangle of this size around the origin.
    pub fn home(&self, width: usize, height: usize) -> Rect {
        let (width, height) = (width as i64, height as i64);
        self.rect().unwrap_or(Rect::new(-(width / 2), -(height / 2), width, height))
    }

    #[inline]
    pub fn ground(&self) -> &Ground {
        static NONE: Ground = Ground { zones: None, map: None };
        self.bounded().map_or(&NONE, |bounded| &bounded.ground)
    }

    #[inline]
    fn habitat(&self) -> Rect {
        self.bounded().map_or(Rect::default().grown(PLANE_LIMIT), |bounded| bounded.shape.habitat())
    }

    /// Whether a cell lies in the world, and is neither rim nor water.
    #[inline]
    pub fn is_habitable(&self, x: i64, y: i64) -> bool {
        self.habitat().contains(x, y) && !self.ground().is_water(x, y)
    }

    /// The cell that `(x, y)` stands for, across the edges.
    #[inline]
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        self.rect().map_or(Some((x, y)), |rect| self.edges().resolve(x, y, rect.width, rect.height))
    }

    /// What the rule sees around a cell, by offset.
    pub fn around(&self, x: i64, y: i64) -> impl Fn(i32, i32) -> u8 {
        move |dx, dy| self.resolve(x + i64::from(dx), y + i64::from(dy)).map_or(0, |(x, y)| self.get(x, y))
    }

    pub fn outcome(&self, x: i64, y: i64) -> Outcome<'_> {
        let ruled = || self.rule.outcome(self.ground().zone(x, y), &self.around(x, y));
        if self.is_habitable(x, y) { ruled() } else { Outcome::Certain(0) }
    }

    /// The state that a cell will have in the next generation.
    pub fn next_state(&self, x: i64, y: i64) -> u8 {
        self.outcome(x, y).settle(|| RowDraws::new(self.seed, self.generation, y).at(x as u32))
    }

    pub fn read(&self, rect: Rect) -> Grid {
        let mut grid = Grid::new(rect.width as usize, rect.height as usize);
        match &self.space {
            _ if grid.cells.is_empty() => {}
            Space::Bounded(bounded) => {
                (rect.y..).zip(grid.cells.chunks_mut(grid.width)).for_each(|(y, row)| bounded.read_row(rect.x, y, row));
            }
            Space::Plane(_) if rect.intersection(self.habitat()).is_none() => {}
            Space::Plane(plane) => plane.read(rect, &mut grid.cells),
        }
        grid
    }

    /// Replaces a rectangle of cells, with states clamped to `max_state`.
    pub fn write(&mut self, x: i64, y: i64, grid: &Grid) {
        self.write_cells(grid.rect_at(x, y), &grid.cells);
    }

    pub fn write_row(&mut self, x: i64, y: i64, cells: &[u8]) {
        self.write_cells(Rect::new(x, y, cells.len() as i64, 1), cells);
    }

    fn write_cells(&mut self, rect: Rect, cells: &[u8]) {
        let max_state = self.rule.max_state;
        let habitat = self.habitat();
        if cells.iter().fold(0, |most, &state| state.max(most)) > max_state {
            return self.write_cells(rect, &cells.iter().map(|&state| state.min(max_state)).collect::<Vec<u8>>());
        }
        match &mut self.space {
            _ if cells.is_empty() => {}
            Space::Bounded(bounded) => {
                let rows = cells.chunks(rect.width as usize).zip(0..);
                rows.for_each(|(row, dy)| bounded.write_row(rect.x, rect.y.saturating_add(dy), row));
            }
            Space::Plane(plane) if rect.intersection(habitat) == Some(rect) => plane.write(rect, cells),
            Space::Plane(_) => {}
        }
    }

    /// Lays the live ones of `cells` over what is there, and returns how many fell where nothing can live.
    pub fn overlay_row(&mut self, x: i64, y: i64, cells: &[u8]) -> usize {
        let rect = Rect::new(x, y, cells.len() as i64, 1);
        let mut row = self.read(rect);
        crate::pattern::overlay(&mut row.cells, cells);
        self.write(x, y, &row);
        if self.ground().map.is_none() && rect.intersection(self.habitat()) == Some(rect) {
            return 0;
        }
        rect.cells().zip(cells).filter(|&((x, y), &state)| state != 0 && !self.is_habitable(x, y)).count()
    }

    pub fn clear(&mut self) {
        match &mut self.space {
            Space::Bounded(bounded) => {
                let row = vec![0; bounded.shape.layout.width];
                (0..bounded.shape.height as i64).for_each(|y| bounded.write_row(0, y, &row));
            }
            Space::Plane(plane) => plane.cells = Plane::new(&self.rule).cells,
        }
    }

    /// Visits pieces of rows in reading order. They hold all the live cells.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        match &self.space {
            Space::Bounded(bounded) => bounded.for_each_row(visit),
            Space::Plane(plane) => plane.for_each_row(visit),
        }
    }

    /// The box around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        if let Space::Plane(plane) = &self.space {
            return plane.bounds();
        }
        let mut bounds: Option<Rect> = None;
        self.for_each_row(&mut |x, y, cells| {
            let ends = [cells.iter().position(|&s| s != 0), cells.iter().rposition(|&s| s != 0)];
            let cells = ends.into_iter().flatten().map(|at| Rect::new(x + at as i64, y, 1, 1));
            bounds = cells.chain(bounds).reduce(Rect::union);
        });
        bounds
    }

    /// A hash of the cells. On the infinite plane it is the same wherever they lie.
    pub fn digest(&self) -> u128 {
        let mut hash = [0u64; 2];
        let mut add = |word: u64| hash = [absorb(hash[0], word), absorb(hash[1].rotate_left(32), !word)];
        if let Some(bounded) = self.bounded() {
            bounded.words().for_each(add);
        } else {
            let origin = self.bounds().unwrap_or_default();
            self.for_each_row(&mut |x, y, cells| {
                for (x, &state) in (x - origin.x..).zip(cells).filter(|cell| *cell.1 != 0) {
                    add(absorb(x as u64, (y - origin.y) as u64) ^ u64::from(state));
                }
            });
        }
        u128::from(hash[0]) << 64 | u128::from(hash[1])
    }

    /// For each block of side 2^`shift` (at least 2) in `blocks`: the mean colour of its live cells, and their share
    /// of the block, from 1 to 255 if there are any.
    pub fn shade(&self, blocks: Rect, shift: u32, colours: &[[u8; 3]]) -> Vec<[u8; 4]> {
        let colours = pack_colours(colours);
        let width = blocks.width as usize;
        let mut shades = vec![[0; 4]; blocks.area() as usize];
        let band = if self.kernel_name() == "hashlife" { blocks.height as usize / 2 + 1 } else { 16 };
        shades.par_chunks_mut((band * width).max(1)).enumerate().for_each(|(i, shades)| {
            let mut row = ShadeRow::new(blocks.x, width, shift, &colours);
            let mut known = Default::default();
            for (y, shades) in (blocks.y + (i * band) as i64..).zip(shades.chunks_mut(width)) {
                row.y = y;
                match &self.space {
                    Space::Bounded(bounded) => bounded.shade(&mut row),
                    Space::Plane(Plane { cells: Cells::Tiles(tiles), .. }) => tiles.shade(&mut row),
                    Space::Plane(Plane { cells: Cells::Tree(tree), .. }) => tree.shade(&mut row, &mut known),
                }
                row.finish(shades);
            }
        });
        shades
    }

    /// The cells as a tree, in Golly's coordinates.
    pub fn to_quadtree(&self) -> Quadtree {
        if let Space::Plane(Plane { cells: Cells::Tree(tree), .. }) = &self.space {
            return tree.export();
        }
        let mut tree = Tree::new(self.rule.max_state == 1);
        let rect = self.rect().unwrap_or_default();
        self.for_each_row(&mut |x, y, cells| {
            tree.write(Rect::new(x - rect.width / 2, y - rect.height / 2, cells.len() as i64, 1), cells);
        });
        tree.export()
    }

    /// An infinite world that holds a tree's cells, clamped to `max_state`. Unlike `empty`, it takes any rule, so
    /// that the cells can be looked at and copied; only a rule that `empty` takes may step it.
    pub fn from_quadtree(rule: Arc<Rule>, quadtree: &Quadtree) -> Self {
        let mut plane = Plane::new(&rule);
        plane.cells = Cells::Tree(Tree::import(quadtree, rule.max_state));
        let kernel = Arc::new(Kernel::best(&rule));
        Self { rule, kernel, plainly: false, space: Space::Plane(plane), generation: 0, seed: 0 }
    }

    /// Takes the cells of another world, moved by `(dx, dy)`. Returns how many live ones found no place.
    pub fn copy_cells(&mut self, from: &Self, dx: i64, dy: i64) -> u128 {
        match (&mut self.space, &from.space) {
            (Space::Plane(plane), Space::Plane(Plane { cells: Cells::Tree(tree), .. })) if (dx, dy) == (0, 0) => {
                plane.cells = Cells::Tree(Tree::import(&tree.export(), self.rule.max_state));
            }
            (Space::Bounded(bounded), Space::Plane(_)) => {
                let rect = bounded.shape.rect();
                for y in (0..rect.height).step_by(64) {
                    self.write(0, y, &from.read(Rect::new(-dx, y - dy, rect.width, 64)));
                }
            }
            _ => from.for_each_row(&mut |x, y, cells| self.write_row(x + dx, y + dy, cells)),
        }
        from.population().saturating_sub(self.population())
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        match &self.space {
            Space::Bounded(bounded) => bounded.bytes(),
            Space::Plane(plane) => plane.bytes(),
        }
    }
}
