//! Puts the filled blocks together in one canonical table, without the digits that make no difference.

use super::UNREACHABLE;
use crate::rule::{FIRST_LOTTERY, Rule};

/// `tables` has each state's blocks, zone after zone.
pub(super) fn assemble(rule: &mut Rule, mut tables: Vec<Vec<u32>>, mut lotteries: Vec<Vec<(u32, u8)>>) {
    let zones = usize::from(rule.max_zone) + 1;
    let mut start = 0;
    for (s, table) in tables.iter_mut().enumerate() {
        // From the last digit back, so that where `n` and a count say the same thing, `n` stays.
        for i in (0..rule.blocks[s].digits.len()).rev() {
            let sizes: Vec<usize> = rule.blocks[s].digits.iter().map(|&d| rule.scale(d).size as usize).collect();
            if let Some(smaller) = without_digit(table, sizes[..i].iter().product(), sizes[i]) {
                *table = smaller;
                rule.blocks[s].digits.remove(i);
            }
        }
        rule.blocks[s].start = start;
        start += table.len() / zones;
    }
    // Lotteries are numbered as they are met, and an unreachable entry repeats the one before it.
    let mut numbers = vec![None; lotteries.len()];
    let mut latest = 0;
    for zone in 0..zones {
        for table in &tables {
            for &entry in &table[zone * (table.len() / zones)..][..table.len() / zones] {
                latest = match entry {
                    UNREACHABLE => latest,
                    0..FIRST_LOTTERY => entry,
                    _ => *numbers[(entry - FIRST_LOTTERY) as usize].get_or_insert_with(|| {
                        rule.lotteries.push(std::mem::take(&mut lotteries[(entry - FIRST_LOTTERY) as usize]));
                        FIRST_LOTTERY + rule.lotteries.len() as u32 - 1
                    }),
                };
                rule.entries.push(latest);
            }
        }
    }
}

/// The table with one digit taken out, if the reachable entries along that digit always agree.
fn without_digit(table: &[u32], stride: usize, size: usize) -> Option<Vec<u32>> {
    let mut smaller = vec![UNREACHABLE; table.len() / size];
    for (merged, group) in smaller.chunks_mut(stride).zip(table.chunks(stride * size)) {
        for slice in group.chunks(stride) {
            for (merged, &entry) in merged.iter_mut().zip(slice).filter(|(_, entry)| **entry != UNREACHABLE) {
                if ![UNREACHABLE, entry].contains(merged) {
                    return None;
                }
                *merged = entry;
            }
        }
    }
    Some(smaller)
}
