//! Which entries of a block some neighbourhood can really produce.
//!
//! Each neighbour moves the index by an amount that depends on its state. The reachable indices are a set of bits,
//! shifted by each such amount and merged, one neighbour after another.

use crate::rule::Rule;
use std::collections::BTreeMap;

/// Past this many operations on words, every entry is taken to be reachable.
const MAX_WORK: usize = 1 << 31;

/// One bit for each entry; `None` where all can occur.
pub(super) struct Reach(Option<Vec<u64>>);

impl Reach {
    pub fn new(rule: &Rule, s: u8) -> Self {
        let mut size = 1;
        let mut digits = Vec::new();
        for &digit in rule.digits(s) {
            digits.push((rule.unit_weights(digit).0, size as i64));
            size *= rule.scale(digit).size as usize;
        }
        // Measured from each neighbour's least contribution, so that no digit ever borrows from the next.
        let shift = |times: i64, state: u8| -> usize {
            let part = |(units, stride): &(Vec<i64>, i64)| {
                let least = times.min(0) * units.iter().max().unwrap_or(&0);
                (times * units[usize::from(state)] - least) * stride
            };
            digits.iter().map(part).sum::<i64>() as usize
        };
        let mut start = 0;
        let mut alike = BTreeMap::<i32, usize>::new();
        for &(dx, dy, times) in &rule.stencil.terms {
            if (dx, dy) == (0, 0) {
                start = shift(times.into(), s);
            } else {
                *alike.entry(times).or_default() += 1;
            }
        }
        let shifts_of = |(&times, &neighbours): (&i32, &usize)| {
            let mut shifts: Vec<usize> = (0..=rule.max_state).map(|state| shift(times.into(), state)).collect();
            shifts.sort_unstable();
            shifts.dedup();
            (shifts, neighbours)
        };
        let groups: Vec<(Vec<usize>, usize)> = alike.iter().map(shifts_of).collect();
        let words = size.div_ceil(64) + 1;
        let gapless = matches!(&groups[..], [(shifts, neighbours)]
            if shifts.iter().copied().eq(0..shifts.len()) && (shifts.len() - 1) * neighbours + 1 == size);
        if gapless || groups.iter().map(|(shifts, times)| shifts.len() * times * words).sum::<usize>() > MAX_WORK {
            return Self(None);
        }
        let mut set = vec![0u64; words];
        let mut top = start;
        set[start / 64] = 1 << (start % 64);
        for (shifts, neighbours) in &groups {
            for _ in 0..*neighbours {
                let mut next = vec![0; words];
                for shift in shifts {
                    let whole = shift / 64;
                    let bits = shift % 64;
                    for (i, &word) in set[..=top / 64].iter().enumerate().filter(|(_, word)| **word != 0) {
                        next[i + whole] |= word << bits;
                        next[i + whole + 1] |= word >> 1 >> (63 - bits);
                    }
                }
                set = next;
                top += shifts.last().unwrap_or(&0);
            }
        }
        Self(Some(set))
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.as_ref().is_none_or(|set| set[index / 64] >> (index % 64) & 1 == 1)
    }
}
