//! The rows that a kernel is given, and the ways of reading them that kernels share.

use crate::layer::Field;
use crate::layout::{Buffer, LINE, Layout};
use fearless_simd::prelude::*;
use std::sync::Arc;

/// Rows to be stepped.
pub(crate) struct Band<'a> {
    pub layout: &'a Layout,
    /// The rows, with `radius` more above and below.
    pub src: &'a [u64],
    pub dst: &'a mut [u64],
    /// Where the first cell of `dst` lies, and when: what chance depends on.
    pub x: i64,
    pub y: i64,
    pub generation: u64,
    pub seed: u64,
    /// What `Kernel::arrange_zones` made for the whole world; empty without zones.
    pub zones: &'a [Buffer],
    /// The whole world's layers, with their halos filled.
    pub fields: &'a [Arc<Field>],
    /// Whether it is worth finding out that nothing has changed.
    pub is_watched: bool,
}

impl Band<'_> {
    pub(super) fn rows(&self) -> usize {
        self.dst.len() / self.layout.stride
    }

    /// Whether the world's cells may differ between the old rows and the new ones.
    #[inline(always)]
    pub(super) fn has_changed(&self) -> bool {
        if !self.is_watched {
            return true;
        }
        let Layout { pad, words, stride, radius, .. } = *self.layout;
        let tail = self.layout.tail();
        let last_line = words - LINE;
        let plane = self.layout.plane_stride();
        self.dst.chunks(plane).zip(self.src[radius * stride..].chunks(plane)).any(|(new, old)| {
            let new = &new[pad..][..words];
            let old = &old[pad..][..words];
            new[..last_line] != old[..last_line]
                || (0..LINE).any(|i| (new[last_line + i] ^ old[last_line + i]) & tail[i] != 0)
        })
    }
}

/// The mask of the world's cells in the vector that begins at a row's own word `word`. `tail` is the layout's.
#[inline(always)]
pub(super) fn own_cells<S: Simd>(simd: S, layout: &Layout, tail: &[u64; LINE], word: usize) -> S::u64s {
    match (word + LINE).checked_sub(layout.words) {
        Some(at) => S::u64s::from_slice(simd, &tail[at..][..S::u64s::LEN]),
        None => S::u64s::splat(simd, u64::MAX),
    }
}

/// At one bit a cell: the cells to the west, the cells themselves and those to the east, for the vector at `words[at]`.
#[inline(always)]
pub(super) fn across<S: Simd>(simd: S, words: &[u64], at: usize) -> [S::u64s; 3] {
    let len = S::u64s::LEN;
    let window = &words[at - 1..at + len + 1];
    let before = S::u64s::from_slice(simd, &window[..len]);
    let cells = S::u64s::from_slice(simd, &window[1..len + 1]);
    let after = S::u64s::from_slice(simd, &window[2..]);
    [(cells << 1) | (before >> 63), cells, (cells >> 1) | (after << 63)]
}
