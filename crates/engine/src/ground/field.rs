//! A layer's values in memory.
//!
//! They lie as the rows of a world's cells do at one byte a cell, with the same halo, but each is as wide as its range
//! needs. So a cell has the same index in all of a world's fields.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use cellweave_ir::layer::{Encoding, Range};
use cellweave_space::edges::Edges;
use cellweave_space::geometry::{Point, Rect, Size};
use cellweave_space::grid::Grid;
use cellweave_space::layout::{Buffer, Layout};
use cellweave_space::storage::Storage;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::OnceLock;

/// One value for each cell of a rectangle whose top left is (0, 0).
#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    range: Range,
    size: Size,
    pub(crate) encoding: Encoding,
    /// The halo's width, and the values before a row's first and from one row to the next.
    margin: usize,
    pad: usize,
    stride: usize,
    pub(crate) words: Buffer,
    /// The edges that the halo has been filled for, since the last change.
    #[serde(skip)]
    halo: Option<Edges>,
    #[serde(skip)]
    figures: OnceLock<Figures>,
}

/// Of the values that are not missing. All are NaN where there are none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

impl Field {
    /// With each value 0, or as near as the range allows. The range must have been checked.
    pub fn blank(range: Range, size: Size) -> Self {
        Self::with_margin(range, size, 0)
    }

    /// The most that a blank one takes. Rows are padded, so a narrow one takes far more than its values do.
    pub fn most_bytes(size: Size) -> u128 {
        let row_bytes = 8 * Layout::new(Storage::Bytes, size.width, 0).stride as u128;
        row_bytes * size.height as u128 * size_of::<f32>() as u128
    }

    pub(crate) fn with_margin(range: Range, size: Size, margin: usize) -> Self {
        let encoding = Encoding::of(range).expect("the range has been checked");
        let layout = Layout::new(Storage::Bytes, size.width, margin);
        let words = layout.stride * (size.height + 2 * margin) * encoding.bytes();
        let words = Buffer::new(words, layout.pad * encoding.bytes());
        let (pad, stride) = (8 * layout.pad, 8 * layout.stride);
        let mut field =
            Self { range, size, encoding, margin, pad, stride, words, halo: None, figures: OnceLock::new() };
        // Pages that are never written take no memory.
        if range.blank() != 0.0 {
            encoding.fill(&mut field.words, range.blank());
        }
        field
    }

    /// A copy of some of a world's rows, of which those at the ends are the halo. With none, it is blank.
    pub(crate) fn of_rows(range: Range, layout: &Layout, words: &[u64]) -> Self {
        let row_words = layout.stride * Encoding::of(range).map_or(1, Encoding::bytes);
        let height = (words.len() / row_words).saturating_sub(2 * layout.radius);
        let mut field = Self::with_margin(range, Size::new(layout.width, height), layout.radius);
        field.words[..words.len()].copy_from_slice(words);
        field
    }

    pub fn range(&self) -> Range {
        self.range
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    /// Whether it can stand in for another, as it lies in memory.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.range, self.size, self.margin) == (other.range, other.size, other.margin)
    }

    /// Of a cell, which may lie in the halo.
    #[inline]
    pub(super) fn index(&self, x: i64, y: i64) -> usize {
        self.margin.wrapping_add_signed(y as isize) * self.stride + self.pad.wrapping_add_signed(x as isize)
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> f64 {
        self.encoding.value(&cast_slice(&self.words)[index * self.encoding.bytes()..])
    }

    /// A cell's value; 0 outside.
    #[inline]
    pub fn get(&self, x: i64, y: i64) -> f64 {
        if self.size.at(0, 0).contains(x, y) { self.at(self.index(x, y)) } else { 0.0 }
    }

    /// The same for each cell of a rectangle.
    pub fn read(&self, rect: Rect) -> Grid<f64> {
        let mut grid = Grid::new(rect.width as usize, rect.height as usize);
        let Some(part) = rect.intersection(self.size.at(0, 0)) else { return grid };
        for y in part.y..part.bottom() {
            let first = ((y - rect.y) * rect.width + part.x - rect.x) as usize;
            let out = &mut grid.cells[first..][..part.width as usize];
            self.encoding.read(&cast_slice(&self.words)[self.index(part.x, y) * self.encoding.bytes()..], out);
        }
        grid
    }

    pub fn row(&self, y: usize) -> Vec<f64> {
        self.read(self.size.at(0, 0).row(y as i64)).cells
    }

    /// A row as it lies in memory, in the type of its encoding.
    #[inline]
    pub(crate) fn samples<T: Pod>(&self, y: usize) -> &[T] {
        &cast_slice(&self.words)[self.index(0, y as i64)..][..self.size.width]
    }

    /// Writes those of `values` that lie inside, as the range [admits](Range::admit) them.
    pub fn write_row(&mut self, x: i64, y: i64, values: &[f64]) {
        let Some(part) = Rect::new(x, y, values.len() as i64, 1).intersection(self.size.at(0, 0)) else { return };
        let inside = &values[(part.x - x) as usize..][..part.width as usize];
        for (index, &value) in (self.index(part.x, y)..).zip(inside) {
            self.encoding.set(&mut self.words, index, self.range.admit(value));
        }
        self.note_change();
    }

    fn note_change(&mut self) {
        self.halo = None;
        self.figures.take();
    }

    /// Takes another field's values, moved by `(dx, dy)`.
    pub(crate) fn copy_from(&mut self, other: &Self, (dx, dy): Point) {
        let needs_no_conversion = (self.range, self.size, 0, 0) == (other.range, other.size, dx, dy);
        for y in 0..other.size.height as i64 {
            if needs_no_conversion {
                let [ours, theirs] = [self.bytes_of_row(y), other.bytes_of_row(y)];
                cast_slice_mut::<u64, u8>(&mut self.words)[ours].copy_from_slice(&cast_slice(&other.words)[theirs]);
            } else {
                self.write_row(dx, y + dy, &other.row(y as usize));
            }
        }
        self.note_change();
    }

    fn bytes_of_row(&self, y: i64) -> std::ops::Range<usize> {
        let first = self.index(0, y) * self.encoding.bytes();
        first..first + self.size.width * self.encoding.bytes()
    }

    pub fn figures(&self) -> Figures {
        *self.figures.get_or_init(|| {
            let mut min = f64::INFINITY;
            let mut max = f64::NEG_INFINITY;
            let mut total = 0.0;
            let mut count = 0usize;
            for row in (0..self.size.height).map(|y| self.row(y)) {
                for value in row.into_iter().filter(|value| !value.is_nan()) {
                    min = if value < min { value } else { min };
                    max = if value > max { value } else { max };
                    total += value;
                    count += 1;
                }
            }
            let mean = total / count as f64;
            if count == 0 { Figures { min: mean, mean, max: mean } } else { Figures { min, mean, max } }
        })
    }

    /// All its rows, for a kernel to write.
    pub(crate) fn words_to_write(&mut self) -> &mut [u64] {
        self.note_change();
        &mut self.words
    }

    pub(crate) fn has_halo_for(&self, edges: Edges) -> bool {
        self.halo == Some(edges)
    }

    pub(crate) fn fill_halo(&mut self, edges: Edges) {
        Sides::new(&Layout::new(Storage::Bytes, self.size.width, self.margin), edges)
            .fill(self.encoding, &mut self.words);
        self.fill_rest(edges);
    }

    /// Fills all of the halo that [`Sides`] does not.
    pub(crate) fn fill_rest(&mut self, edges: Edges) {
        let Rect { width, height, .. } = self.size.at(0, 0);
        let margin = self.margin as i64;
        if !edges.rows_stand_alone() {
            let sides = || (-margin..0).chain(width..width + margin);
            (0..height).for_each(|y| sides().for_each(|x| self.fill_from_inside(edges, (x, y))));
        }
        let row_words = self.stride / 8 * self.encoding.bytes();
        let row = |y: i64| (y + margin) as usize * row_words..(y + margin + 1) as usize * row_words;
        for y in (-margin..0).chain(height..height + margin) {
            match (edges, edges.resolve(0, y, width, height)) {
                (_, None) => self.words[row(y)].fill(0),
                (Edges::Torus | Edges::Mirror, Some((_, inside))) => self.words.copy_within(row(inside), row(y).start),
                _ => (-margin..width + margin).for_each(|x| self.fill_from_inside(edges, (x, y))),
            }
        }
        self.halo = Some(edges);
    }

    #[inline]
    fn fill_from_inside(&mut self, edges: Edges, (x, y): Point) {
        let value = self.across(edges, x, y);
        let index = self.index(x, y);
        self.encoding.set(&mut self.words, index, value);
    }

    /// The value at a place that may lie past the border.
    #[inline]
    pub(super) fn across(&self, edges: Edges, x: i64, y: i64) -> f64 {
        let inside = edges.resolve(x, y, self.size.width as i64, self.size.height as i64);
        inside.map_or(0.0, |(x, y)| self.at(self.index(x, y)))
    }
}

/// The halo left and right of a field's rows, where that depends on each row alone.
#[derive(Default)]
pub(crate) struct Sides {
    stride: usize,
    /// Each of its places in a row, with the one that it is a copy of unless it is dead.
    columns: Vec<(usize, Option<usize>)>,
}

impl Sides {
    pub fn new(layout: &Layout, edges: Edges) -> Self {
        let (width, radius) = (layout.width as i64, layout.radius as i64);
        let in_row = |x: i64| (8 * layout.pad).wrapping_add_signed(x as isize);
        let columns = (-radius..0).chain(width..width + radius).filter(|_| edges.rows_stand_alone());
        let with_its_original = |x: i64| (in_row(x), edges.resolve(x, 0, width, 1).map(|(x, _)| in_row(x)));
        Self { stride: 8 * layout.stride, columns: columns.map(with_its_original).collect() }
    }

    pub fn fill(&self, encoding: Encoding, rows: &mut [u64]) {
        match encoding.bytes() {
            1 => self.fill_as::<u8>(rows),
            2 => self.fill_as::<u16>(rows),
            _ => self.fill_as::<u32>(rows),
        }
    }

    fn fill_as<T: Pod>(&self, rows: &mut [u64]) {
        for row in cast_slice_mut::<u64, T>(rows).chunks_mut(self.stride.max(1)) {
            for &(place, original) in &self.columns {
                row[place] = original.map_or(T::zeroed(), |original| row[original]);
            }
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} values in {}", self.size, self.range)
    }
}
