//! The average colour of square blocks of cells, for a view in which a pixel covers many.

use crate::grid::Rect;
use crate::kernel::best_level;
use fearless_simd::dispatch;

/// The sums of red, green and blue over live cells, and their number.
pub(crate) type Sum = [f32; 4];

/// One row of blocks, each of side 2^`shift`, being added up.
pub(crate) struct ShadeRow<'a> {
    /// The first block, in blocks from the origin.
    pub x: i64,
    pub y: i64,
    pub shift: u32,
    /// Each state's `Sum` in four fields of 16 bits, which have room for 256 cells.
    colours: &'a [u64; 256],
    sums: Vec<Sum>,
    partial: Vec<u64>,
}

pub(crate) fn pack_colours(colours: &[[u8; 3]]) -> [u64; 256] {
    let pack = |&[r, g, b]: &[u8; 3]| u64::from(r) | u64::from(g) << 16 | u64::from(b) << 32 | 1 << 48;
    std::array::from_fn(|state| colours.get(state).filter(|_| state > 0).map_or(0, pack))
}

pub(crate) fn unpack(sum: u64) -> Sum {
    [0, 16, 32, 48].map(|shift| f32::from((sum >> shift) as u16))
}

impl<'a> ShadeRow<'a> {
    pub fn new(x: i64, width: usize, shift: u32, colours: &'a [u64; 256]) -> Self {
        Self { x, y: 0, shift, colours, sums: vec![[0.0; 4]; width], partial: Vec::new() }
    }

    pub fn colour(&self, state: u8) -> u64 {
        self.colours[usize::from(state)]
    }

    /// The cells that the row covers: the first column and row, and those just past its end.
    pub fn extent(&self) -> [i128; 4] {
        let (x, y) = (i128::from(self.x), i128::from(self.y));
        [x, y, x + self.sums.len() as i128, y + 1].map(|blocks| blocks << self.shift)
    }

    /// Adds cells that all lie in the block of column `x`.
    pub fn add(&mut self, x: i64, sum: Sum) {
        if let Some(total) = self.sums.get_mut((x >> self.shift).wrapping_sub(self.x) as usize) {
            *total = std::array::from_fn(|i| total[i] + sum[i]);
        }
    }

    /// Adds what it covers of stored rows, whose cells are `rect`. Its corner lies on a multiple of 64.
    pub fn add_rows(&mut self, packed: bool, words: &[u64], stride: usize, rect: Rect) {
        let [left, top, right, bottom] = self.extent();
        let within = |at: i128, start: i64, len: i64| (at - i128::from(start)).clamp(0, len.into()) as usize;
        let left = within(left, rect.x, rect.width);
        let right = within(right, rect.x, rect.width);
        let top = within(top, rect.y, rect.height);
        let bottom = within(bottom, rect.y, rect.height);
        // Squares as large as a word's fields can count are added up in integers first.
        let shift = self.shift.min(if packed { 6 } else { 4 });
        let mut partial = std::mem::take(&mut self.partial);
        for strip in (top..bottom).step_by(1 << shift) {
            partial.clear();
            partial.resize((right - left).div_ceil(1 << shift), 0);
            for y in strip..bottom.min(strip + (1 << shift)) {
                if packed {
                    count_bits(&words[y * stride..], left, right, shift, &mut partial);
                } else {
                    let cells = &bytemuck::cast_slice(&words[y * stride..])[left..right];
                    match shift {
                        1 => add_colours::<2>(cells, self.colours, &mut partial),
                        2 => add_colours::<4>(cells, self.colours, &mut partial),
                        3 => add_colours::<8>(cells, self.colours, &mut partial),
                        _ => add_colours::<16>(cells, self.colours, &mut partial),
                    }
                }
            }
            let alive = unpack(self.colours[1]);
            let sum =
                |sum: u64| if packed { alive.map(|channel| channel * f32::from(sum as u16)) } else { unpack(sum) };
            let first = rect.x + left as i64;
            if shift == self.shift && !partial.is_empty() {
                // Each is a whole block, and those are so many that this loop must be a vector one.
                let totals = &mut self.sums[((first >> shift) - self.x) as usize..];
                dispatch!(best_level(), _simd => for (total, &part) in totals.iter_mut().zip(&partial) {
                    *total = sum(part);
                });
            } else {
                (0..).zip(&partial).for_each(|(i, &part)| self.add(first + (i << shift), sum(part)));
            }
        }
        self.partial = partial;
    }

    /// Writes each block's mean live colour, and as a fourth byte its live share, which is 0 only where it is empty.
    pub fn finish(&mut self, out: &mut [[u8; 4]]) {
        let per_cell = 254.0 * 0.25f32.powi(self.shift as i32);
        // Adding 2^23 rounds a float into its lowest bits. Unlike a cast, that vectorises.
        let byte = |value: f32| (value + 8_388_608.0).to_bits() & 0xff;
        dispatch!(best_level(), _simd => for (out, &[r, g, b, live]) in out.iter_mut().zip(&self.sums) {
            let (any, share) = if live > 0.0 { (0.51, 1.0 / live) } else { (0.0, 0.0) };
            let word = byte(r * share) | byte(g * share) << 8 | byte(b * share) << 16 | byte(live * per_cell + any) << 24;
            *out = word.to_le_bytes();
        });
        self.sums.fill([0.0; 4]);
    }
}

fn add_colours<const SIDE: usize>(cells: &[u8], colours: &[u64; 256], sums: &mut [u64]) {
    let total = |cells: &[u8]| cells.iter().map(|&state| colours[usize::from(state)]).sum::<u64>();
    let (whole, rest) = cells.as_chunks::<SIDE>();
    sums.iter_mut().zip(whole).for_each(|(sum, cells)| *sum += total(cells));
    if let Some(last) = sums.get_mut(whole.len()) {
        *last += total(rest);
    }
}

fn count_bits(words: &[u64], left: usize, right: usize, shift: u32, counts: &mut [u64]) {
    let field = u64::MAX >> (64 - (1 << shift));
    let mut x = left;
    let mut counts = counts;
    dispatch!(best_level(), _simd => while x < right {
        let now = (right - x).min(64 - x % 64);
        let word = words[x / 64] >> (x % 64);
        let word = word & u64::MAX >> (64 - now);
        let (these, rest) = counts.split_at_mut(now.div_ceil(1 << shift));
        if let (1, Ok(these)) = (shift, <&mut [u64; 32]>::try_from(&mut *these)) {
            let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
            (0..32).for_each(|i| these[i] += pairs >> (2 * i) & 3);
        } else {
            (0..these.len()).for_each(|i| these[i] += u64::from((word >> (i << shift) & field).count_ones()));
        }
        x = x + now;
        counts = rest;
    });
}
