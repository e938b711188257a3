//! The kernel that takes every rule: any neighbourhood, several sums, zones and chance.
//!
//! It works one row at a time, at one byte a cell, in a few vector passes over buffers that stay in the first-level
//! cache: each sum of the row (`adding`), the table's codes for those sums, then the draws (`lottery`). Wide rows are
//! cut into strips, and packed rows are unpacked on the way in and packed on the way out.

mod adding;
mod lottery;

use super::compact::{Compact, code, has_codes};
use super::{Band, differs};
use crate::chance::RowDraws;
use crate::layout::{Buffer, Layout};
use crate::rule::{Digit, Rule};
use adding::{Adding, Lane, Scratch};
use fearless_simd::{Level, dispatch, prelude::*};
use std::cell::RefCell;
use std::sync::Arc;

/// Cells in a strip.
const STRIP: usize = 2048;

pub(super) struct Sums {
    rule: Arc<Rule>,
    pub adding: Adding,
    table: Table,
    lottery: lottery::Lotteries,
}

enum Table {
    /// Its inputs are the state, each sum, and the zone.
    Compact(Box<Compact>),
    /// The rule's own table, in bytes where its entries fit them.
    Whole { starts: Box<Factor>, strides: Vec<Factor>, codes: Option<Vec<u8>> },
}

/// A number for each state.
enum Factor {
    /// `constant + slope * s`, which needs no look-up.
    Linear {
        constant: u32,
        slope: u32,
    },
    Listed(Box<[u32; 256]>),
}

impl Factor {
    fn new(values: impl Iterator<Item = usize>) -> Self {
        let values: Vec<u32> = values.map(|value| value as u32).collect();
        let constant = values[0];
        let slope = values[1].wrapping_sub(values[0]);
        if (0..).zip(&values).all(|(s, &value)| value == slope.wrapping_mul(s).wrapping_add(constant)) {
            return Self::Linear { constant, slope };
        }
        Self::Listed(Box::new(std::array::from_fn(|s| values.get(s).copied().unwrap_or(0))))
    }

    /// Adds the number for each cell's state, times `by`, to the cell's index.
    #[inline(always)]
    fn add(&self, indices: &mut [u32], cells: &[u8], by: impl Iterator<Item = u32>) {
        let each = indices.iter_mut().zip(cells).zip(by);
        match self {
            Self::Linear { constant, slope } => {
                for ((index, &s), by) in each {
                    *index += slope.wrapping_mul(s.into()).wrapping_add(*constant) * by;
                }
            }
            Self::Listed(values) => {
                for ((index, &s), by) in each {
                    *index += values[usize::from(s)] * by;
                }
            }
        }
    }
}

#[derive(Default)]
struct Room {
    adding: Scratch,
    numbers: Buffer,
    unpacked: [Buffer; 2],
}

impl Sums {
    pub fn new(rule: &Arc<Rule>) -> Self {
        let adding = Adding::new(rule);
        let slots = adding.slots();
        let slot_of = |s: u8, digit: Digit| slots.iter().position(|slot| slot[usize::from(s)] == Some(digit));
        let size_of = |slot: &Vec<Option<Digit>>| slot.iter().flatten().map(|&d| rule.scale(d).size as usize).max();
        let mut sizes = vec![rule.states()];
        sizes.extend(slots.iter().filter_map(size_of));
        sizes.push(usize::from(rule.max_zone) + 1);
        let code_at = |inputs: &[usize]| {
            let s = inputs[0] as u8;
            let zone = inputs[inputs.len() - 1] as u8;
            code(rule, rule.entry(zone, s, |digit| slot_of(s, digit).map_or(0, |slot| inputs[slot + 1])))
        };
        let stride = |slot: &Vec<Option<Digit>>| {
            Factor::new((0..=rule.max_state).map(|s| {
                let before = |digit| rule.digits(s).iter().take_while(move |&&other| other != digit);
                slot[usize::from(s)].map_or(0, |d| before(d).map(|&other| rule.scale(other).size as usize).product())
            }))
        };
        let table = match has_codes(rule).then(|| Compact::new(&sizes, code_at)).flatten() {
            Some(compact) => Table::Compact(compact.into()),
            None => Table::Whole {
                starts: Factor::new(rule.blocks.iter().map(|block| block.start)).into(),
                strides: slots.iter().map(stride).collect(),
                codes: has_codes(rule).then(|| rule.entries.iter().map(|&entry| code(rule, entry)).collect()),
            },
        };
        Self { rule: rule.clone(), adding, table, lottery: lottery::Lotteries::new(rule) }
    }

    pub fn step(&self, level: Level, mut band: Band) -> bool {
        thread_local!(static ROOM: RefCell<Room> = RefCell::default());
        ROOM.with_borrow_mut(|Room { adding, numbers, unpacked: [src, dst] }| {
            let numbers = bytemuck::cast_slice_mut(numbers.reserve(STRIP / 2, 0));
            if band.layout.packed {
                let layout = &band.layout.unpacked();
                let src = src.reserve(band.src.len() * 8, 0);
                let dst = dst.reserve(band.dst.len() * 8, 0);
                dispatch!(level, simd => unpack(simd, band.src, bytemuck::cast_slice_mut(src)));
                self.step_bytes(level, &mut Band { layout, src, dst, ..band }, adding, numbers);
                dispatch!(level, simd => pack(simd, band.layout, bytemuck::cast_slice(dst), band.dst));
            } else {
                self.step_bytes(level, &mut band, adding, numbers);
            }
        });
        differs(&band)
    }

    fn step_bytes(&self, level: Level, band: &mut Band, scratch: &mut Scratch, numbers: &mut [u32]) {
        match self.adding.largest {
            0..=0xff => dispatch!(level, simd => self.strips::<_, u8>(simd, band, scratch, numbers)),
            0x100..=0xffff => dispatch!(level, simd => self.strips::<_, u16>(simd, band, scratch, numbers)),
            _ => dispatch!(level, simd => self.strips::<_, u32>(simd, band, scratch, numbers)),
        }
    }

    #[inline(always)]
    fn strips<S: Simd, T: Lane>(&self, simd: S, band: &mut Band, scratch: &mut Scratch, numbers: &mut [u32]) {
        let Layout { pad, stride, width, radius, .. } = *band.layout;
        let rows = band.rows();
        let pad = pad * 8;
        let stride = stride * 8;
        let (src, dst): (&[u8], &mut [u8]) = (bytemuck::cast_slice(band.src), bytemuck::cast_slice_mut(band.dst));
        for left in (0..width).step_by(STRIP) {
            let len = STRIP.min(width - left);
            let lines = len.next_multiple_of(64);
            let mut strip = self.adding.strip::<T>(scratch, len);
            for row in 0..rows + 2 * radius {
                strip.push(simd, &src[row * stride + pad + left - radius..][..len + 2 * radius]);
                let Some(row) = row.checked_sub(2 * radius) else { continue };
                let at = row * stride + pad + left;
                let y = band.y + row as i64;
                let cells = &src[at + radius * stride..][..lines];
                let out = &mut dst[at..][..lines];
                let zones: Option<&[u8]> = band.zones.first().map(|zones| bytemuck::cast_slice(zones));
                let zones = zones.map(|zones| &zones[y as usize * stride + pad + left..][..lines]);
                let (sums, pitch) = strip.sums(simd, cells);
                let draws = || RowDraws::new(band.seed, band.generation, y);
                let x = (band.x + left as i64) as u32;
                match &self.table {
                    Table::Compact(table) => look_up(simd, table, cells, bytemuck::cast_slice(sums), pitch, zones, out),
                    Table::Whole { starts, strides, codes } => {
                        let indices = &mut numbers[..len];
                        if let (&Factor::Linear { constant: 0, slope }, [Factor::Linear { constant: 1, slope: 0 }]) =
                            (&**starts, &strides[..])
                        {
                            // Every state looks at the same one sum, which is the usual shape of a large table.
                            for ((index, &s), &sum) in indices.iter_mut().zip(cells).zip(sums) {
                                *index = slope * u32::from(s) + sum.into();
                            }
                        } else {
                            indices.fill(0);
                            starts.add(indices, cells, (0..len).map(|_| 1));
                            for (stride, sums) in strides.iter().zip(sums.chunks(pitch)) {
                                stride.add(indices, cells, sums.iter().map(|&sum| sum.into()));
                            }
                        }
                        let zone_size = self.rule.zone_size() as u32;
                        for (index, &zone) in indices.iter_mut().zip(zones.unwrap_or_default()) {
                            *index += u32::from(zone) * zone_size;
                        }
                        let Some(codes) = codes else {
                            lottery::settle_entries(&self.rule, indices, draws(), x, out);
                            continue;
                        };
                        gather(codes, indices, out);
                    }
                }
                if self.rule.has_chance() {
                    self.lottery.settle(&self.rule, &mut out[..len], draws(), x, numbers);
                }
            }
        }
    }
}

/// Kept out of line, where it compiles to plain loads: vector gathers are slower than those.
#[inline(never)]
fn gather(codes: &[u8], indices: &[u32], out: &mut [u8]) {
    let (eights, rest) = indices.as_chunks::<8>();
    for (indices, out) in eights.iter().zip(out.as_chunks_mut::<8>().0) {
        // One store for eight, since loads and stores are all that this costs.
        *out = indices.iter().rfold(0, |word, &index| word << 8 | u64::from(codes[index as usize])).to_le_bytes();
    }
    out[eights.len() * 8..].iter_mut().zip(rest).for_each(|(out, &index)| *out = codes[index as usize]);
}

#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    Compact { classes, table, keep }: &Compact,
    cells: &[u8],
    sums: &[u8],
    pitch: usize,
    zones: Option<&[u8]>,
    out: &mut [u8],
) {
    let len = S::u8s::LEN;
    if let ([by_state, by_sum, _], None) = (&classes[..], zones) {
        // One sum and no zones, as most rules have, take one pass.
        for ((out, cells), sums) in out.chunks_exact_mut(len).zip(cells.chunks_exact(len)).zip(sums.chunks_exact(len)) {
            let cells = S::u8s::from_slice(simd, cells);
            let index = by_state.get(simd, cells) + by_sum.get(simd, S::u8s::from_slice(simd, sums));
            (table.get(simd, index) + (cells & *keep)).store_slice(out);
        }
        return;
    }
    classes[0].map(simd, cells, out);
    let inputs = sums.chunks(pitch).chain(zones);
    for (classes, input) in classes[1..].iter().zip(inputs) {
        for (index, input) in out.chunks_exact_mut(len).zip(input.chunks_exact(len)) {
            (S::u8s::from_slice(simd, index) + classes.get(simd, S::u8s::from_slice(simd, input))).store_slice(index);
        }
    }
    for (index, cells) in out.chunks_exact_mut(len).zip(cells.chunks_exact(len)) {
        (table.get(simd, S::u8s::from_slice(simd, index)) + (S::u8s::from_slice(simd, cells) & *keep))
            .store_slice(index);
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
