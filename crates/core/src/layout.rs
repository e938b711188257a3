//! How cells lie in memory.
//!
//! Rows are 64-bit words, at one bit a cell for two-state rules (the lowest bit is the leftmost cell) and one byte a
//! cell otherwise. A row's own cells fill whole 64-byte lines, so that no kernel needs a loop for leftovers. On each
//! side is a pad as wide as the rule's radius, and above and below are as many spare rows: the halo. Whatever lies
//! past the halo on the right is rubbish that kernels may write and nothing may rely on.

use std::ops::{Deref, DerefMut};

/// Words in a cache line, which is also the widest vector.
pub(crate) const LINE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    /// One bit a cell, not one byte.
    pub packed: bool,
    pub width: usize,
    pub radius: usize,
    /// Words before a row's first cell.
    pub pad: usize,
    /// Words that kernels write.
    pub words: usize,
    pub stride: usize,
}

impl Layout {
    pub fn new(packed: bool, width: usize, radius: usize) -> Self {
        let per_word = if packed { 64 } else { 8 };
        let pad = radius.div_ceil(per_word);
        let words = width.div_ceil(per_word).next_multiple_of(LINE);
        Self { packed, width, radius, pad, words, stride: (words + 2 * pad).next_multiple_of(LINE) }
    }

    #[inline]
    pub fn per_word(&self) -> usize {
        if self.packed { 64 } else { 8 }
    }

    /// The same rows at one byte a cell.
    pub fn unpacked(&self) -> Self {
        Self { packed: false, pad: self.pad * 8, words: self.words * 8, stride: self.stride * 8, ..*self }
    }

    /// The bits of a row's `word`th own word that are cells of the world.
    #[inline]
    pub fn mask(&self, word: usize) -> u64 {
        let bits = if self.packed { self.width } else { self.width * 8 };
        match bits.saturating_sub(word * 64) {
            left @ 0..64 => ((1u64 << left) - 1).to_le(),
            _ => u64::MAX,
        }
    }

    /// The masks of a row's last line.
    #[inline]
    pub fn tail(&self) -> [u64; LINE] {
        std::array::from_fn(|i| self.mask(self.words - LINE + i))
    }

    /// The words of a row that hold the world's cells, without what lies past them.
    pub fn own_words<'a>(&'a self, row: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
        let whole = self.width / self.per_word();
        let last = (whole < self.words).then(|| row[self.pad + whole] & self.mask(whole));
        row[self.pad..][..whole].iter().copied().chain(last)
    }

    /// A row's cell, where `x` may lie in the halo.
    #[inline]
    pub fn get(&self, row: &[u64], x: isize) -> u8 {
        get(self.packed, row, (self.pad * self.per_word()).wrapping_add_signed(x))
    }

    #[inline]
    pub fn set(&self, row: &mut [u64], x: isize, state: u8) {
        let at = (self.pad * self.per_word()).wrapping_add_signed(x);
        if self.packed {
            row[at / 64] = row[at / 64] & !(1 << (at % 64)) | u64::from(state) << (at % 64);
        } else {
            bytemuck::cast_slice_mut(row)[at] = state;
        }
    }
}

#[inline]
fn get(packed: bool, words: &[u64], at: usize) -> u8 {
    if packed { (words[at / 64] >> (at % 64) & 1) as u8 } else { bytemuck::cast_slice(words)[at] }
}

/// Copies cells out of `words`, from cell `at` on.
pub(crate) fn read(packed: bool, words: &[u64], at: usize, cells: &mut [u8]) {
    if !packed {
        return cells.copy_from_slice(&bytemuck::cast_slice(words)[at..][..cells.len()]);
    }
    let (head, rest) = cells.split_at_mut((at.next_multiple_of(8) - at).min(cells.len()));
    let (eights, tail) = rest.as_chunks_mut::<8>();
    let middle = at + head.len();
    let end = at + head.len() + eights.len() * 8;
    for (i, eight) in eights.iter_mut().enumerate() {
        let bit = middle + i * 8;
        *eight = spread((words[bit / 64] >> (bit % 64)) as u8);
    }
    for (i, cell) in (at..).zip(head).chain((end..).zip(tail)) {
        *cell = get(true, words, i);
    }
}

/// Copies cells into `words`, from cell `at` on.
pub(crate) fn write(packed: bool, words: &mut [u64], mut at: usize, mut cells: &[u8]) {
    if !packed {
        return bytemuck::cast_slice_mut(words)[at..][..cells.len()].copy_from_slice(cells);
    }
    while !cells.is_empty() {
        let (now, later) = cells.split_at(cells.len().min(64 - at % 64));
        let (eights, rest) = now.as_chunks::<8>();
        let bits = rest.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell));
        let bits = eights.iter().rfold(bits, |bits, eight| bits << 8 | u64::from(gather(*eight)));
        let mask = u64::MAX >> (64 - now.len());
        words[at / 64] = words[at / 64] & !(mask << (at % 64)) | bits << (at % 64);
        at = at + now.len();
        cells = later;
    }
}

/// Eight bits to eight cells.
#[inline]
pub(crate) fn spread(bits: u8) -> [u8; 8] {
    let picked = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    (((picked + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & 0x0101_0101_0101_0101).to_le_bytes()
}

/// Eight cells to eight bits.
#[inline]
pub(crate) fn gather(cells: [u8; 8]) -> u8 {
    (u64::from_le_bytes(cells).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// Adds the cells of `words` to the count of each state. Unused cells count as state 0.
pub(crate) fn tally(packed: bool, words: impl Iterator<Item = u64>, counts: &mut Tally) {
    if packed {
        counts.0[0][1] += words.map(|word| u64::from(word.count_ones())).sum::<u64>();
    } else {
        for word in words.filter(|&word| word != 0) {
            counts.0.iter_mut().zip(word.to_ne_bytes()).for_each(|(counts, state)| counts[usize::from(state)] += 1);
        }
    }
}

/// A histogram for each byte of a word, so that equal neighbours do not wait for one another.
pub(crate) struct Tally([[u64; 256]; 8]);

impl Tally {
    pub fn new() -> Self {
        Self([[0; 256]; 8])
    }

    /// The count of each state, with 0 for state 0.
    pub fn finish(&self, states: usize) -> Vec<u128> {
        (0..states).map(|s| if s == 0 { 0 } else { self.0.iter().map(|counts| u128::from(counts[s])).sum() }).collect()
    }
}

/// Zeroed words, placed so that each row's first cell begins a cache line. The system hands out their pages only
/// when they are first written.
#[derive(Default)]
pub(crate) struct Buffer {
    words: Vec<u64>,
    start: usize,
    pad: usize,
}

impl Buffer {
    pub fn new(len: usize, pad: usize) -> Self {
        let words = vec![0u64; len + LINE];
        let start = (words.as_ptr().addr() / 8 + pad).wrapping_neg() % LINE;
        Self { words, start, pad }
    }

    /// Makes sure of `len` words. What they hold afterwards is arbitrary.
    pub fn reserve(&mut self, len: usize, pad: usize) -> &mut [u64] {
        if self.len() < len || self.pad != pad {
            *self = Self::new(len.max(self.len()), pad);
        }
        &mut self[..len]
    }
}

impl Deref for Buffer {
    type Target = [u64];
    #[inline]
    fn deref(&self) -> &[u64] {
        &self.words[self.start..][..self.words.len().saturating_sub(LINE)]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        let len = self.words.len().saturating_sub(LINE);
        &mut self.words[self.start..][..len]
    }
}

impl Clone for Buffer {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.len(), self.pad);
        copy.copy_from_slice(self);
        copy
    }
}
