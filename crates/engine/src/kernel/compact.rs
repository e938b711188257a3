//! Shrinks a table to one that byte shuffles can look up, by merging the values of each input that act alike.

use super::lookup::Lookup;
use crate::table::{FIRST_LOTTERY, Table};
use rustc_hash::FxHashMap;

/// Larger tables are not searched for a compact form.
const MAX_SEARCH: usize = 1 << 20;

/// The code of a cell is `table[classes[0][s] + classes[1][input 1] + …] + (s & keep)`.
pub(super) struct Compact {
    pub classes: Vec<Lookup>,
    pub table: Lookup,
    /// All ones where the table holds the change of state. That merges the many states which just count up or down.
    pub keep: u8,
}

/// Whether each entry has a code: a byte that numbers the states, and after them the lotteries.
pub(super) fn has_codes(table: &Table) -> bool {
    table.states() + table.lotteries.len() <= 256
}

pub(super) fn code(table: &Table, entry: u32) -> u8 {
    entry.checked_sub(FIRST_LOTTERY).map_or(entry as usize, |lottery| table.states() + lottery as usize) as u8
}

impl Compact {
    /// `sizes` has the number of values of each input, of which the first is the state.
    pub fn new(sizes: &[usize], code: impl Fn(&[usize]) -> u8) -> Option<Self> {
        let total = sizes.iter().fold(1usize, |total, &size| total.saturating_mul(size));
        if total > MAX_SEARCH || sizes.iter().any(|&size| size > 256) {
            return None;
        }
        let mut inputs = vec![0; sizes.len()];
        let code_at = |mut index: usize| {
            for (input, size) in inputs.iter_mut().zip(sizes) {
                *input = index % size;
                index /= size;
            }
            code(&inputs)
        };
        let codes: Vec<u8> = (0..total).map(code_at).collect();
        let changes: Vec<u8> =
            codes.iter().enumerate().map(|(i, code)| code.wrapping_sub((i % sizes[0]) as u8)).collect();
        let forms = [Self::merged(sizes, &codes, 0), Self::merged(sizes, &changes, u8::MAX)];
        forms.into_iter().flatten().min_by_key(|form| form.table.len)
    }

    /// Takes the inputs one by one. Two values of an input are in one class if all the codes that have them agree.
    fn merged(sizes: &[usize], codes: &[u8], keep: u8) -> Option<Self> {
        let mut classes = Vec::new();
        // For each entry of the small table so far, an entry of the large one that stands for it.
        let mut examples = vec![0];
        let mut stride = 1;
        for &size in sizes {
            // Each class of this input gets a copy of the small table so far, and is known by where that begins.
            let mut starts = FxHashMap::<Vec<u8>, usize>::default();
            let mut larger = Vec::new();
            let class_of = |value: usize| {
                let with_value = codes[value * stride..].chunks(stride).step_by(size).flatten().copied().collect();
                *starts.entry(with_value).or_insert_with(|| {
                    let start = larger.len();
                    larger.extend(examples.iter().map(|example| example + value * stride));
                    start
                }) as u8
            };
            classes.push((0..size).map(class_of).collect());
            examples = larger;
            stride *= size;
            if examples.len() > 256 {
                return None;
            }
        }
        Some(Self { classes, table: examples.iter().map(|&example| codes[example]).collect(), keep })
    }
}
