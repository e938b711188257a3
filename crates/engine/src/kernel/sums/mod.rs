//! The kernel that takes every table: any neighbourhood, several sums, zones and chance.
//!
//! It works one row at a time, at one byte a cell, in a few vector passes over buffers that stay in the first-level
//! cache: each sum of the row (`adding`), the table's codes for those sums (`codes`), then the draws (`lottery`). Wide
//! rows are cut into strips.

mod adding;
mod codes;
mod stages;
mod strip;

pub(super) use adding::Adding;
pub(super) use strip::{Lane, Strip, StripBuffers};

use super::band::Band;
use super::lottery::{Lotteries, Room};
use crate::chance::RowDraws;
use crate::layout::{Buffer, Layout};
use crate::table::Table;
use codes::{Codes, RowInputs};
use fearless_simd::{Level, dispatch, prelude::*};
use std::cell::RefCell;
use std::sync::Arc;

/// Cells in a strip.
const STRIP: usize = 2048;
/// What a sum costs in weighing its cells and storing its rows, in additions.
const PASSES_OF_A_SLOT: usize = 12;

pub(super) struct Sums {
    table: Arc<Table>,
    /// The largest value of any sum.
    largest: u64,
    adding: Adding,
    codes: Codes,
    lotteries: Lotteries,
}

/// Each thread's buffers, kept from one band to the next.
#[derive(Default)]
struct Scratch {
    strip: StripBuffers,
    /// A number for each cell of a row: its index into the table.
    numbers: Buffer,
}

impl Sums {
    pub fn new(table: &Arc<Table>) -> Self {
        let adding = Adding::new(table);
        let codes = Codes::new(table, &adding.slots);
        let largest = table.all_digits().iter().map(|&digit| table.scale(digit).size - 1).max().unwrap_or(0);
        Self { table: table.clone(), largest, adding, codes, lotteries: Lotteries::new(table) }
    }

    pub fn additions(&self) -> usize {
        self.adding.additions()
    }

    /// About how many additions of bytes one cell takes in all.
    pub fn cost(&self) -> usize {
        let lane_bytes = if self.largest <= u8::MAX.into() { 1 } else { 2 };
        (self.additions() + PASSES_OF_A_SLOT * self.adding.slots.len()) * lane_bytes + self.codes.cost()
    }

    /// Steps a band of bytes, with sums in the narrowest lanes that hold the largest.
    pub fn step(&self, level: Level, band: &mut Band) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|Scratch { strip, numbers }| {
            let numbers = bytemuck::cast_slice_mut(numbers.reserve(STRIP / 2, 0));
            match self.largest {
                0..=0xff => dispatch!(level, simd => self.strips::<_, u8>(simd, band, strip, numbers)),
                0x100..=0xffff => dispatch!(level, simd => self.strips::<_, u16>(simd, band, strip, numbers)),
                _ => dispatch!(level, simd => self.strips::<_, u32>(simd, band, strip, numbers)),
            }
        });
    }

    #[inline(always)]
    fn strips<S: Simd, T: Lane + Into<u32>>(
        &self,
        simd: S,
        band: &mut Band,
        buffers: &mut StripBuffers,
        numbers: &mut [u32],
    ) {
        let Layout { width, radius, .. } = *band.layout;
        let rows = band.rows();
        // From here on, all is in bytes.
        let pad = band.layout.pad * 8;
        let stride = band.layout.stride * 8;
        let src: &[u8] = bytemuck::cast_slice(band.src);
        let dst: &mut [u8] = bytemuck::cast_slice_mut(band.dst);
        let zones: Option<&[u8]> = band.zones.first().map(|zones| bytemuck::cast_slice(zones));
        let room = &mut Room::default();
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
                        self.settle_entries(&numbers[..len], draws(), x, out);
                        continue;
                    }
                }
                if self.table.has_chance() {
                    self.lotteries.settle(simd, out, draws(), x, room);
                }
            }
        }
    }

    /// For a rule with too many lotteries to number in a byte.
    fn settle_entries(&self, indices: &[u32], draws: RowDraws, x: u32, out: &mut [u8]) {
        for (i, (&index, out)) in indices.iter().zip(out).enumerate() {
            *out = self.table.decode(self.table.entries[index as usize]).settle(|| draws.at(x.wrapping_add(i as u32)));
        }
    }
}
