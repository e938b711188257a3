//! Live cells as a list, for patterns that are small, or far smaller than the box around them.

use crate::geometry::{Point, Rect};
use crate::grid::Grid;
use serde::{Deserialize, Serialize};

/// The order of its fields makes cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LiveCell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

/// In reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sparse(Vec<LiveCell>);

impl LiveCell {
    /// Those of a piece of a row that begins at `(x, y)`.
    pub fn in_row(x: i64, y: i64, states: &[u8]) -> impl Iterator<Item = Self> {
        (x..).zip(states).filter(|(_, state)| **state != 0).map(move |(x, &state)| Self { y, x, state })
    }
}

impl FromIterator<LiveCell> for Sparse {
    /// No two may lie at one place.
    fn from_iter<I: IntoIterator<Item = LiveCell>>(cells: I) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Self(cells)
    }
}

impl Sparse {
    /// `rect` must hold all the cells.
    pub fn to_grid(&self, rect: Rect) -> Grid {
        let mut grid = Grid::new(rect.width as usize, rect.height as usize);
        for cell in &self.0 {
            grid.cells[((cell.y - rect.y) * rect.width + cell.x - rect.x) as usize] = cell.state;
        }
        grid
    }

    #[inline]
    pub fn cells(&self) -> &[LiveCell] {
        &self.0
    }

    pub fn population(&self) -> usize {
        self.0.len()
    }

    pub fn is_alive_at(&self, x: i64, y: i64) -> bool {
        self.0.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)).is_ok()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let columns = self.0.iter().map(|cell| cell.x);
        let top_left = (columns.clone().min()?, self.0.first()?.y);
        let bottom_right = (columns.max()?, self.0.last()?.y);
        Some(Rect::spanning(top_left, bottom_right))
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        Self(self.0.iter().map(|cell| LiveCell { y: cell.y + dy, x: cell.x + dx, ..*cell }).collect())
    }

    /// With each cell where a function takes it.
    pub fn mapped(&self, place: impl Fn(Point) -> Point) -> Self {
        let image = |cell: &LiveCell| {
            let (x, y) = place((cell.x, cell.y));
            LiveCell { y, x, ..*cell }
        };
        self.0.iter().map(image).collect()
    }

    /// The cells that lie in a rectangle, with their numbers in the list.
    #[inline]
    pub fn within(&self, rect: Rect) -> impl Iterator<Item = (usize, &LiveCell)> {
        let first = self.0.partition_point(|cell| cell.y < rect.y);
        let rows = (first..).zip(&self.0[first..]).take_while(move |(_, cell)| cell.y < rect.bottom());
        rows.filter(move |(_, cell)| rect.contains(cell.x, cell.y))
    }

    /// Visits the runs of cells that lie side by side, in reading order.
    pub fn for_each_row(&self, mut visit: impl FnMut(i64, i64, &[u8])) {
        let mut states = Vec::new();
        for run in self.0.chunk_by(|left, right| (left.x + 1, left.y) == (right.x, right.y)) {
            states.clear();
            states.extend(run.iter().map(|cell| cell.state));
            visit(run[0].x, run[0].y, &states);
        }
    }
}
