//! Shrinks a table to one that byte shuffles can look up, by merging the values of each input that act alike.

use super::lookup::Lookup;
use crate::rule::{FIRST_LOTTERY, Rule};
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

/// A table entry in one byte: the states, and after them the lotteries.
pub(super) fn code(rule: &Rule, entry: u32) -> u8 {
    entry.checked_sub(FIRST_LOTTERY).map_or(entry as usize, |lottery| rule.states() + lottery as usize) as u8
}

pub(super) fn has_codes(rule: &Rule) -> bool {
    rule.states() + rule.lotteries.len() <= 256
}

impl Compact {
    /// `sizes` has the number of values of each input, of which the first is the state.
    pub fn new(sizes: &[usize], code: impl Fn(&[usize]) -> u8) -> Option<Self> {
        let total = sizes.iter().try_fold(1usize, |total, &size| total.checked_mul(size).filter(|_| size <= 256));
        let total = total.filter(|&total| total <= MAX_SEARCH)?;
        let mut inputs = vec![0; sizes.len()];
        let code_at = |mut index: usize| {
            inputs.iter_mut().zip(sizes).for_each(|(input, size)| (*input, index) = (index % size, index / size));
            code(&inputs)
        };
        let codes: Vec<u8> = (0..total).map(code_at).collect();
        let changes: Vec<u8> =
            codes.iter().enumerate().map(|(i, code)| code.wrapping_sub((i % sizes[0]) as u8)).collect();
        let forms = [Self::merged(sizes, &codes, 0), Self::merged(sizes, &changes, u8::MAX)];
        forms.into_iter().flatten().min_by_key(|form| form.table.len)
    }

    fn merged(sizes: &[usize], codes: &[u8], keep: u8) -> Option<Self> {
        // For each entry of the small table, an entry of the large one that stands for it.
        let mut classes = Vec::new();
        let mut examples = vec![0];
        let mut stride = 1;
        for &size in sizes {
            let mut known = FxHashMap::<Vec<u8>, usize>::default();
            let mut larger = Vec::new();
            let mut class = |value: usize| {
                let slice = codes[value * stride..].chunks(stride).step_by(size).flatten().copied().collect();
                *known.entry(slice).or_insert_with(|| {
                    larger.extend(examples.iter().map(|example| example + value * stride));
                    larger.len() - examples.len()
                }) as u8
            };
            classes.push((0..size).map(&mut class).collect());
            examples = larger;
            stride = stride * size;
            if examples.len() > 256 {
                return None;
            }
        }
        Some(Self { classes, table: examples.iter().map(|&example| codes[example]).collect(), keep })
    }
}
