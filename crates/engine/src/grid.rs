//! A plain rectangle of cells.

use crate::geometry::{Rect, Size, Turn};
use serde::{Deserialize, Serialize};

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

    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.cells[y * self.width + x]
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.cells[y * self.width..][..self.width]
    }

    pub fn turned(&self, turn: Turn) -> Self {
        let last = (self.width as i64 - 1, self.height as i64 - 1);
        let image = Rect::spanning((0, 0), turn.apply(last));
        Self::from_fn(image.width as usize, image.height as usize, |x, y| {
            let (x, y) = turn.inverse().apply((image.x + x as i64, image.y + y as i64));
            self.get(x as usize, y as usize)
        })
    }

    /// The cells that it covers with its top left at `(x, y)`.
    pub fn rect_at(&self, x: i64, y: i64) -> Rect {
        self.size().at(x, y)
    }
}
