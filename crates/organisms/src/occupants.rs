//! Which organism is on each cell.

use cellweave_engine::{Point, Rect};

#[derive(Clone)]
pub struct Occupants {
    rect: Rect,
    /// A bit for each cell. Most cells that an organism looks at are free, and these bits stay in the cache where the
    /// indices would not.
    taken: Vec<u64>,
    /// For each cell that is taken.
    indices: Vec<u32>,
}

impl Occupants {
    /// `rect` has its top left at the origin.
    pub fn new(rect: Rect) -> Self {
        let cells = rect.area() as usize;
        Self { rect, taken: vec![0; cells.div_ceil(64)], indices: vec![0; cells] }
    }

    #[inline]
    pub fn covers(&self, (x, y): Point) -> bool {
        self.rect.contains(x, y)
    }

    #[inline]
    fn cell_number(&self, (x, y): Point) -> usize {
        (y * self.rect.width + x) as usize
    }

    #[inline]
    pub fn get(&self, place: Point) -> Option<usize> {
        if !self.covers(place) {
            return None;
        }
        let cell = self.cell_number(place);
        let is_taken = (self.taken[cell / 64] >> (cell % 64)) & 1 == 1;
        is_taken.then(|| self.indices[cell] as usize)
    }

    pub fn set(&mut self, place: Point, index: Option<usize>) {
        let cell = self.cell_number(place);
        let bit = 1 << (cell % 64);
        match index {
            Some(index) => {
                self.taken[cell / 64] |= bit;
                self.indices[cell] = index as u32;
            }
            None => self.taken[cell / 64] &= !bit,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.taken[..]) + size_of_val(&self.indices[..])
    }
}
