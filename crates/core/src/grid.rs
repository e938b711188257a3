//! Rectangles, and plain rectangles of cells.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Rect {
    #[inline]
    pub fn new(x: i64, y: i64, width: i64, height: i64) -> Self {
        Self { x, y, width, height }
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning((x0, y0): (i64, i64), (x1, y1): (i64, i64)) -> Self {
        let length = |a: i64, b: i64| a.abs_diff(b).saturating_add(1).min(i64::MAX as u64) as i64;
        Self::new(x0.min(x1), y0.min(y1), length(x0, x1), length(y0, y1))
    }

    /// One past the last column.
    #[inline]
    pub fn right(self) -> i64 {
        self.x.saturating_add(self.width)
    }

    /// One past the last row.
    #[inline]
    pub fn bottom(self) -> i64 {
        self.y.saturating_add(self.height)
    }

    pub fn area(self) -> u128 {
        self.width as u128 * self.height as u128
    }

    #[inline]
    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy), ..self }
    }

    #[inline]
    pub fn grown(self, margin: i64) -> Self {
        Self::new(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.right().min(other.right());
        let bottom = self.bottom().min(other.bottom());
        (x < right && y < bottom).then(|| Self::new(x, y, right - x, bottom - y))
    }

    pub fn union(self, other: Self) -> Self {
        let last = (self.right().max(other.right()) - 1, self.bottom().max(other.bottom()) - 1);
        Self::spanning((self.x.min(other.x), self.y.min(other.y)), last)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }
}

/// One byte a cell, row by row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    #[serde(with = "serde_bytes")]
    pub cells: Vec<u8>,
}

impl Grid {
    #[inline]
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, cells: vec![0; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Self {
        Self { width, height, cells: (0..width * height).map(|i| cell(i % width, i / width)).collect() }
    }

    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.cells[y * self.width + x]
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.cells[y * self.width..][..self.width]
    }

    /// One of its eight symmetries: bit 0 of `turn` flips left and right, bit 1 flips top and bottom, and bit 2 then
    /// exchanges x and y. So 6 is a quarter turn clockwise.
    pub fn turned(&self, turn: u8) -> Self {
        let flip = |at: usize, len: usize, bit: u8| if turn & bit == 0 { at } else { len - 1 - at };
        let cell = |x, y| self.get(flip(x, self.width, 1), flip(y, self.height, 2));
        if turn & 4 == 0 {
            Self::from_fn(self.width, self.height, cell)
        } else {
            Self::from_fn(self.height, self.width, |x, y| cell(y, x))
        }
    }

    /// The cells that it covers with its top left at `(x, y)`.
    pub fn rect_at(&self, x: i64, y: i64) -> Rect {
        Rect::new(x, y, self.width as i64, self.height as i64)
    }
}
