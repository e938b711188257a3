//! The kernel that takes every rule: any neighbourhood, several sums, zones and chance.
//!
//! It works one row at a time, at one byte a cell, in a few vector passes over buffers that stay in the first-level
//! cache: each sum of the row (`adding`), the table's codes for those sums (`codes`), then the draws (`lottery`). Wide
//! rows are cut into strips, and rows of bits are unpacked on the way in and packed on the way out.

mod adding;
mod codes;
mod lottery;
mod stages;
mod strip;

use super::band::Band;
use crate::chance::RowDraws;
use crate::layout::{Buffer, Layout};
use crate::storage::Storage;
use crate::table::Table;
use adding::Adding;
use codes::{Codes, RowInputs};
use fearless_simd::{Level, dispatch, prelude::*};
use lottery::Lotteries;
use std::cell::RefCell;
use std::sync::Arc;
use strip::{Lane, Strip, StripBuffers};

/// Cells in a strip.
const STRIP: usize = 2048;

pub(super) struct Sums {
    table: Arc<Table>,
    adding: Adding,
    codes: Codes,
    lotteries: Lotteries,
}

/// Each thread's buffers, kept from one band to the next.
#[derive(Default)]
struct Scratch {
    strip: StripBuffers,
    /// A number for each cell of a row: its index into the table, and then its draw.
    numbers: Buffer,
    unpacked_src: Buffer,
    unpacked_dst: Buffer,
}

impl Sums {
    pub fn new(table: &Arc<Table>) -> Self {
        let adding = Adding::new(table);
        let codes = Codes::new(table, &adding.slots);
        Self { table: table.clone(), adding, codes, lotteries: Lotteries::new(table) }
    }

    pub fn additions(&self) -> usize {
        self.adding.additions()
    }

    pub fn step(&self, level: Level, mut band: Band) -> bool {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|Scratch { strip, numbers, unpacked_src, unpacked_dst }| {
            let numbers = bytemuck::cast_slice_mut(numbers.reserve(STRIP / 2, 0));
            if band.layout.storage == Storage::Bytes {
                return self.step_bytes(level, &mut band, strip, numbers);
            }
            let layout = &band.layout.as_bytes();
            let src = unpacked_src.reserve(band.src.len() * 8, 0);
            let dst = unpacked_dst.reserve(band.dst.len() * 8, 0);
            dispatch!(level, simd => unpack(simd, band.src, bytemuck::cast_slice_mut(src)));
            self.step_bytes(level, &mut Band { layout, src, dst, ..band }, strip, numbers);
            dispatch!(level, simd => pack(simd, band.layout, bytemuck::cast_slice(dst), band.dst));
        });
        band.has_changed()
    }

    /// Sums in the narrowest lanes that hold the largest.
    fn step_bytes(&self, level: Level, band: &mut Band, buffers: &mut StripBuffers, numbers: &mut [u32]) {
        match self.adding.largest {
            0..=0xff => dispatch!(level, simd => self.strips::<_, u8>(simd, band, buffers, numbers)),
            0x100..=0xffff => dispatch!(level, simd => self.strips::<_, u16>(simd, band, buffers, numbers)),
            _ => dispatch!(level, simd => self.strips::<_, u32>(simd, band, buffers, numbers)),
        }
    }

    #[inline(always)]
    fn strips<S: Simd, T: Lane>(&self, simd: S, band: &mut Band, buffers: &mut StripBuffers, numbers: &mut [u32]) {
        let Layout { width, radius, .. } = *band.layout;
        let rows = band.rows();
        // From here on, all is in bytes.
        let pad = band.layout.pad * 8;
        let stride = band.layout.stride * 8;
        let src: &[u8] = bytemuck::cast_slice(band.src);
        let dst: &mut [u8] = bytemuck::cast_slice_mut(band.dst);
        let zones: Option<&[u8]> = band.zones.first().map(|zones| bytemuck::cast_slice(zones));
        for left in (0..width).step_by(STRIP) {
            let len = STRIP.min(width - left);
            let whole_lines = len.next_multiple_of(64);
            let mut strip = Strip::<T>::new(&self.adding, buffers, len);
            for pushed in 0..rows + 2 * radius {
                strip.push(simd, &src[pushed * stride + pad + left - radius..][..len + 2 * radius]);
                // A row can be stepped once all the rows that it sees have been pushed.
                let Some(row) = pushed.checked_sub(2 * radius) else { continue };
                let at = row * stride + pad + left;
                let y = band.y + row as i64;
                let cells = &src[at + radius * stride..][..whole_lines];
                let out = &mut dst[at..][..whole_lines];
                let zones = zones.map(|zones| &zones[y as usize * stride + pad + left..][..whole_lines]);
                let pitch = strip.pitch;
                let inputs = RowInputs { cells, sums: strip.sums(simd, cells), pitch, zones };
                let draws = || RowDraws::new(band.seed, band.generation, y);
                let x = (band.x + left as i64) as u32;
                match &self.codes {
                    Codes::Compact(compact) => codes::look_up_compact(simd, compact, &inputs, out),
                    Codes::Whole(indexing, codes) => {
                        indexing.find(&inputs, &mut numbers[..len]);
                        codes::gather(codes, &numbers[..len], out);
                    }
                    Codes::None(indexing) => {
                        indexing.find(&inputs, &mut numbers[..len]);
                        lottery::settle_entries(&self.table, &numbers[..len], draws(), x, out);
                        continue;
                    }
                }
                if self.table.has_chance() {
                    self.lotteries.settle(&self.table, &mut out[..len], draws(), x, numbers);
                }
            }
        }
    }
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
        for (word, cells) in words[layout.pad..][..layout.words].iter_mut().zip(&cells[layout.pad..]) {
            *word = 0;
            for at in (0..64).step_by(len) {
                *word |= S::u8s::from_slice(simd, &cells[at..at + len]).simd_eq(1).to_bitmask() << at;
            }
        }
    }
}
