//! Runs a ruleset's conditions over their whole domain, and keeps the table.
//!
//! Nothing is known at first about what the conditions ask. A state's block is filled with the digits found so far,
//! and begun again whenever a condition asks for another.

mod evaluate;
mod fill;
mod plan;
mod reach;
mod simplify;
mod trace;

pub use evaluate::{Clamp, ConditionReport};
pub use trace::{Branch, trace};

use crate::frame::Frame;
use crate::outcome::Prize;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::ruleset::Definition;
use crate::table::{FIRST_LOTTERY, Table};
use cellweave_diagnostic::{Error, Result};
use evaluate::Halt;
use fill::Filler;
use plan::{PIECE, Planner};
use rayon::prelude::*;
use reach::UNREACHABLE;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The rule, and what was noticed about each condition.
pub fn compile(definition: &Definition, progress: &Progress) -> Result<(Rule, Vec<ConditionReport>)> {
    let mut table = Table::new(Arc::new(Frame::new(definition)?));
    if definition.conditions.is_empty() {
        return Err(Error::new("the ruleset has no conditions").cure("add at least one, such as |n, s| n == 3"));
    }
    let max_state = definition.max_state;
    if let Some(brush) = definition.info.brush.filter(|brush| !(1..=max_state).contains(brush)) {
        return Err(Error::new(format!("brush is {brush}")).cure(format!("choose a state from 1 to {max_state}")));
    }
    let mut reports = vec![ConditionReport::default(); definition.conditions.len()];
    let mut lotteries = Lotteries::default();
    // Each state's entries, zone after zone.
    let mut entries: Vec<Vec<u32>> = vec![Vec::new(); table.states()];
    let mut pending: Vec<u8> = (0..=table.frame.max_state).collect();
    let mut planner = Planner::new(definition);
    let filler = Filler::new(definition, progress);
    while !pending.is_empty() {
        let pieces = planner.plan(&mut table, &pending)?;
        let work: usize = pieces.iter().map(|piece| piece.range.len()).sum();
        progress.expect(work as u64);
        let fill = |piece| filler.fill(&table, piece);
        // Each further thread has to load a script for itself, which a small table does not repay.
        let results: Vec<_> =
            if work < 4 * PIECE { pieces.iter().map(fill).collect() } else { pieces.par_iter().map(fill).collect() };
        pending.clear();
        for (piece, result) in pieces.iter().zip(results) {
            match result {
                Ok(filled) => {
                    let renumbered = filled.entries.iter().map(|&entry| match entry {
                        UNREACHABLE | 0..FIRST_LOTTERY => entry,
                        _ => lotteries.entry_for(&filled.lotteries[(entry - FIRST_LOTTERY) as usize]),
                    });
                    entries[usize::from(piece.s)].extend(renumbered);
                    reports.iter_mut().zip(filled.reports).for_each(|(report, more)| report.merge(more));
                }
                Err(Halt::Fault(error)) => return Err(error),
                Err(Halt::Skipped) => {}
                Err(Halt::Needs(digit)) => {
                    table.add_digit(piece.s, digit);
                    pending.push(piece.s);
                }
            }
        }
        pending.dedup();
        pending.iter().for_each(|&s| entries[usize::from(s)].clear());
    }
    simplify::assemble(&mut table, entries, lotteries.in_order());
    Ok((Rule { table: Arc::new(table) }, reports))
}

/// The distinct lotteries, each with the entry that stands for it.
#[derive(Default)]
struct Lotteries(FxHashMap<Vec<Prize>, u32>);

impl Lotteries {
    fn entry_for(&mut self, prizes: &[Prize]) -> u32 {
        if let Some(&entry) = self.0.get(prizes) {
            return entry;
        }
        let entry = FIRST_LOTTERY + self.0.len() as u32;
        self.0.insert(prizes.to_vec(), entry);
        entry
    }

    fn in_order(self) -> Vec<Vec<Prize>> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_by_key(|(_, entry)| *entry);
        numbered.into_iter().map(|(prizes, _)| prizes).collect()
    }
}
