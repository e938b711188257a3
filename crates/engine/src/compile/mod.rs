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

use crate::neighbourhood::Stencil;
use crate::outcome::Prize;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::ruleset::Definition;
use crate::table::{Block, FIRST_LOTTERY, Scale, Table};
use cellweave_diagnostic::{Error, Result};
use evaluate::Halt;
use fill::Filler;
use plan::{PIECE, Planner};
use rayon::prelude::*;
use reach::UNREACHABLE;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MAX_WEIGHT: i64 = 1 << 24;
/// With weights within their limit, multipliers that add up to less than this keep `n` inside 64 bits.
const MAX_SPREAD: i64 = 1 << 36;

/// The rule, and what was noticed about each condition.
pub fn compile(definition: &Definition, progress: &Progress) -> Result<(Rule, Vec<ConditionReport>)> {
    let mut table = empty_table(definition)?;
    let mut reports = vec![ConditionReport::default(); definition.conditions.len()];
    let mut lotteries = Lotteries::default();
    // Each state's entries, zone after zone.
    let mut entries: Vec<Vec<u32>> = vec![Vec::new(); table.states()];
    let mut pending: Vec<u8> = (0..=table.max_state).collect();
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

/// The table with its stencil, weights and scales, but no entries yet.
fn empty_table(definition: &Definition) -> Result<Table> {
    let Definition { max_state, max_zone, .. } = *definition;
    if max_state == 0 {
        return Err(Error::new("max_state is 0").cure("choose a max_state from 1 to 255"));
    }
    if definition.conditions.is_empty() {
        return Err(Error::new("the ruleset has no conditions").cure("add at least one, such as |n, s| n == 3"));
    }
    if let Some(brush) = definition.info.brush.filter(|brush| !(1..=max_state).contains(brush)) {
        return Err(Error::new(format!("brush is {brush}")).cure(format!("choose a state from 1 to {max_state}")));
    }
    let stencil = Stencil::new(&definition.neighbourhood, definition.radius)?;
    let negative = stencil.negative_total();
    let positive = stencil.total() - negative;
    let spread = positive - negative;
    let weights = (0..=max_state.into()).map(|state| weigh(definition, state, spread)).collect::<Result<Vec<i64>>>()?;
    let least = weights.iter().copied().min().unwrap_or(0);
    let most = weights.iter().copied().max().unwrap_or(0);
    let step = weights.iter().fold(0, |step, weight| gcd(step, weight - least)).max(1);
    Ok(Table {
        max_state,
        max_zone,
        n: Scale { low: positive * least + negative * most, step, size: (spread * ((most - least) / step)) as u64 + 1 },
        count: Scale { low: negative, step: 1, size: spread as u64 + 1 },
        blocks: vec![Block::default(); weights.len()],
        stencil,
        weights,
        entries: Vec::new(),
        lotteries: Vec::new(),
    })
}

fn weigh(definition: &Definition, mut state: i64, spread: i64) -> Result<i64> {
    let weight = match &definition.weight {
        Some(weight) => weight(&mut state).map_err(|error| error.during(format!("weight fails at state = {state}")))?,
        None => state,
    };
    if !(-MAX_WEIGHT..=MAX_WEIGHT).contains(&weight) || spread >= MAX_SPREAD {
        return Err(Error::limit(format!("the weight {weight} of state {state} takes n past its limit"))
            .cure(format!("keep weights within ±{MAX_WEIGHT}, and matrix entries small")));
    }
    Ok(weight)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
