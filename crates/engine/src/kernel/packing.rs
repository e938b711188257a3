//! Lets a kernel that works on bytes step rows of bits, so that two states take an eighth of the memory.

use super::band::Band;
use crate::layout::{Buffer, Layout};
use crate::storage::Storage;
use fearless_simd::{Level, dispatch, prelude::*};
use std::cell::RefCell;

/// Has `step` step a band as bytes, and says whether any of its cells have changed.
pub(super) fn as_bytes(level: Level, mut band: Band, step: impl FnOnce(&mut Band)) -> bool {
    thread_local!(static UNPACKED: RefCell<[Buffer; 2]> = RefCell::default());
    if band.layout.storage == Storage::Bytes {
        step(&mut band);
        return band.has_changed();
    }
    UNPACKED.with_borrow_mut(|[src, dst]| {
        let src = src.reserve(band.src.len() * 8, 0);
        let dst = dst.reserve(band.dst.len() * 8, 0);
        dispatch!(level, simd => unpack(simd, band.src, bytemuck::cast_slice_mut(src)));
        step(&mut Band { layout: &band.layout.as_bytes(), src, dst, ..band });
        dispatch!(level, simd => pack(simd, band.layout, bytemuck::cast_slice(dst), band.dst));
    });
    band.has_changed()
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, words: &[u64], cells: &mut [u8]) {
    let len = S::u8s::LEN;
    let zero = S::u8s::splat(simd, 0);
    let one = S::u8s::splat(simd, 1);
    for (word, cells) in words.iter().zip(cells.as_chunks_mut::<64>().0) {
        for at in (0..64).step_by(len) {
            S::mask8s::from_bitmask(simd, word >> at).select(one, zero).store_slice(&mut cells[at..at + len]);
        }
    }
}

#[inline(always)]
fn pack<S: Simd>(simd: S, layout: &Layout, cells: &[u8], words: &mut [u64]) {
    let len = S::u8s::LEN;
    for (words, cells) in words.chunks_mut(layout.stride).zip(cells.as_chunks::<64>().0.chunks(layout.stride)) {
        for (word, cells) in words[layout.pad..][..layout.width.div_ceil(64)].iter_mut().zip(&cells[layout.pad..]) {
            *word = 0;
            for at in (0..64).step_by(len) {
                *word |= S::u8s::from_slice(simd, &cells[at..at + len]).simd_eq(1).to_bitmask() << at;
            }
        }
    }
}
