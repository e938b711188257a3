//! From a row's states, sums and zones to the table's codes.

use super::adding::Slot;
use super::strip::Lane;
use crate::inputs::Digit;
use crate::kernel::compact::{Compact, code, has_codes};
use crate::table::Table;
use fearless_simd::prelude::*;

pub(super) enum Codes {
    /// Its inputs are the state, each slot's sum, and the zone.
    Compact(Box<Compact>),
    /// The code of each entry of the rule's own table.
    Whole(Indexing, Vec<u8>),
    /// The rule has too many lotteries for codes, so its entries are read as they are.
    None(Indexing),
}

/// All that the next states of a row depend on, but for the draws.
pub(super) struct RowInputs<'a, T> {
    pub cells: &'a [u8],
    /// A row for each slot, `pitch` apart.
    pub sums: &'a [T],
    pub pitch: usize,
    pub zones: Option<&'a [u8]>,
}

impl Codes {
    /// In additions of bytes.
    pub fn cost(&self) -> usize {
        const SCATTERED_LOOK_UP: usize = 160;
        let Self::Compact(compact) = self else { return SCATTERED_LOOK_UP };
        compact.classes.iter().chain([&compact.table]).map(|lookup| 4 * lookup.len.div_ceil(16)).sum()
    }

    pub fn new(table: &Table, slots: &[Slot]) -> Self {
        if !has_codes(table) {
            return Self::None(Indexing::new(table, slots));
        }
        let size_of = |slot: &Slot| slot.digits.iter().flatten().map(|&digit| table.scale(digit).size as usize).max();
        let mut sizes = vec![table.states()];
        sizes.extend(slots.iter().filter_map(size_of));
        sizes.push(table.zones());
        let code_at = |inputs: &[usize]| {
            let &[s, ref sums @ .., zone] = inputs else { unreachable!("there are a state and a zone") };
            let place =
                |digit| slots.iter().position(|slot| slot.digits[s] == Some(digit)).map_or(0, |slot| sums[slot]);
            code(table, table.entry(zone as u8, s as u8, place))
        };
        match Compact::new(&sizes, code_at) {
            Some(compact) => Self::Compact(compact.into()),
            None => Self::Whole(
                Indexing::new(table, slots),
                table.entries.iter().map(|&entry| code(table, entry)).collect(),
            ),
        }
    }
}

/// The index of a cell's entry: where its state's block starts, plus each sum times its stride there, plus its zone's.
pub(super) struct Indexing {
    starts: ByState,
    strides: Vec<ByState>,
    zone_size: u32,
}

impl Indexing {
    fn new(table: &Table, slots: &[Slot]) -> Self {
        let stride = |s: u8, digit: Digit| -> usize {
            let before = table.digits(s).iter().take_while(|&&other| other != digit);
            before.map(|&other| table.scale(other).size as usize).product()
        };
        let strides = |slot: &Slot| {
            ByState::new(
                (0..=table.frame.max_state)
                    .zip(&slot.digits)
                    .map(|(s, digit)| digit.map_or(0, |digit| stride(s, digit))),
            )
        };
        Self {
            starts: ByState::new(table.blocks.iter().map(|block| block.start)),
            strides: slots.iter().map(strides).collect(),
            zone_size: table.zone_size() as u32,
        }
    }

    #[inline(always)]
    pub fn find<T: Lane + Into<u32>>(&self, inputs: &RowInputs<T>, indices: &mut [u32]) {
        let RowInputs { cells, sums, pitch, zones } = *inputs;
        if let (&ByState::Linear { constant: 0, slope }, [ByState::Linear { constant: 1, slope: 0 }]) =
            (&self.starts, &self.strides[..])
        {
            // Every state looks at the same one sum, which is the usual shape of a large table.
            for ((index, &s), &sum) in indices.iter_mut().zip(cells).zip(sums) {
                *index = slope * u32::from(s) + sum.into();
            }
        } else {
            indices.fill(0);
            self.starts.add(indices, cells, (0..cells.len()).map(|_| 1));
            for (stride, sums) in self.strides.iter().zip(sums.chunks(pitch)) {
                stride.add(indices, cells, sums.iter().map(|&sum| sum.into()));
            }
        }
        for (index, &zone) in indices.iter_mut().zip(zones.unwrap_or_default()) {
            *index += u32::from(zone) * self.zone_size;
        }
    }
}

/// A number for each state.
enum ByState {
    /// `constant + slope * s`, which needs no look-up.
    Linear {
        constant: u32,
        slope: u32,
    },
    Listed(Box<[u32; 256]>),
}

impl ByState {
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

/// Kept out of line, where it compiles to plain loads: vector gathers are slower than those.
#[inline(never)]
pub(super) fn gather(codes: &[u8], indices: &[u32], out: &mut [u8]) {
    let (eights, rest) = indices.as_chunks::<8>();
    for (indices, out) in eights.iter().zip(out.as_chunks_mut::<8>().0) {
        // One store for eight, since loads and stores are all that this costs.
        *out = indices.iter().rfold(0, |word, &index| word << 8 | u64::from(codes[index as usize])).to_le_bytes();
    }
    for (out, &index) in out[eights.len() * 8..].iter_mut().zip(rest) {
        *out = codes[index as usize];
    }
}

#[inline(always)]
pub(super) fn look_up_compact<S: Simd, T: Lane + Into<u32>>(
    simd: S,
    compact: &Compact,
    inputs: &RowInputs<T>,
    out: &mut [u8],
) {
    let Compact { classes, table, keep } = compact;
    let RowInputs { cells, pitch, zones, .. } = *inputs;
    // No input of a compact table has more than 256 values, so the lanes are bytes.
    let sums: &[u8] = bytemuck::cast_slice(inputs.sums);
    let len = S::u8s::LEN;
    let load = inlined!(|bytes: &[u8]| S::u8s::from_slice(simd, bytes));
    if let ([by_state, by_sum, _], None) = (&classes[..], zones) {
        // One sum and no zones, as most rules have, take one pass.
        for ((out, cells), sums) in out.chunks_exact_mut(len).zip(cells.chunks_exact(len)).zip(sums.chunks_exact(len)) {
            let cells = load(cells);
            let index = by_state.get(simd, cells) + by_sum.get(simd, load(sums));
            (table.get(simd, index) + (cells & *keep)).store_slice(out);
        }
        return;
    }
    // Otherwise the index is built up in `out`, one input at a time.
    classes[0].map(simd, cells, out);
    for (classes, input) in classes[1..].iter().zip(sums.chunks(pitch).chain(zones)) {
        for (index, input) in out.chunks_exact_mut(len).zip(input.chunks_exact(len)) {
            (load(index) + classes.get(simd, load(input))).store_slice(index);
        }
    }
    for (index, cells) in out.chunks_exact_mut(len).zip(cells.chunks_exact(len)) {
        (table.get(simd, load(index)) + (load(cells) & *keep)).store_slice(index);
    }
}
