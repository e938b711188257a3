//! Runs a ruleset's conditions over their whole domain, and keeps the table.
//!
//! Nothing is known at first about what the conditions ask. A state's block is filled with the digits found so far,
//! and begun again whenever a condition asks for another.

mod evaluate;
mod progress;
mod reach;
mod simplify;

pub use evaluate::{Branch, Inputs, trace};
pub use progress::Progress;

use crate::Ruleset;
use crate::error::{Error, Result};
use crate::neighbourhood::Stencil;
use crate::rule::{Block, Digit, FIRST_LOTTERY, Rule, Scale};
use evaluate::{Evaluator, Halt};
use rayon::prelude::*;
use reach::Reach;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most entries that a table may have, each counted once for every random branch.
pub const TABLE_LIMIT: u64 = 1 << 25;
const MAX_WEIGHT: i64 = 1 << 24;
/// An entry that no neighbourhood can produce.
const UNREACHABLE: u32 = u32::MAX;
/// Entries in one piece of work.
const PIECE: usize = 1024;

/// What compiling noticed about each condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Whether it ever changes the state.
    pub changes: Vec<bool>,
    /// A result that had to be clamped, and the inputs that gave it.
    pub clamps: Vec<Option<(i64, Inputs)>>,
}

/// Part of one state's block in one zone.
struct Piece {
    s: u8,
    zone: u8,
    range: std::ops::Range<usize>,
    reach: Arc<Reach>,
}

pub fn compile(ruleset: &Ruleset, progress: &Progress) -> Result<(Rule, Report)> {
    let mut rule = frame(ruleset)?;
    let mut report = Evaluator::new(ruleset).report;
    let mut lotteries = FxHashMap::default();
    let mut tables: Vec<Vec<u32>> = vec![Vec::new(); rule.states()];
    let mut reaches = FxHashMap::default();
    let mut pending: Vec<u8> = (0..=rule.max_state).collect();
    let shared = Shared { branches: 0.into(), first_fault: u64::MAX.into(), progress };
    while !pending.is_empty() {
        let pieces = plan(ruleset, &mut rule, &pending, &mut reaches)?;
        let work: usize = pieces.iter().map(|piece| piece.range.len()).sum();
        progress.expect(work as u64);
        let fill = |piece: &Piece| fill(ruleset, &rule, piece, &shared);
        // Each further thread has to load a script for itself, which a small table does not repay.
        let filled: Vec<_> =
            if work < 4 * PIECE { pieces.iter().map(fill).collect() } else { pieces.par_iter().map(fill).collect() };
        pending.clear();
        for (piece, result) in pieces.iter().zip(filled) {
            let table = &mut tables[usize::from(piece.s)];
            let digits = &mut rule.blocks[usize::from(piece.s)].digits;
            match result {
                Ok(part) => {
                    table.extend(part.entries.iter().map(|&entry| match entry {
                        UNREACHABLE | 0..FIRST_LOTTERY => entry,
                        _ => number(&mut lotteries, &part.lotteries[(entry - FIRST_LOTTERY) as usize]),
                    }));
                    report.merge(part.report);
                }
                Err(Halt::Fault(error)) => return Err(error),
                Err(Halt::Skipped) => {}
                Err(Halt::Needs(digit)) => {
                    insert(digits, digit);
                    pending.push(piece.s);
                }
            }
        }
        pending.dedup();
        pending.iter().for_each(|&s| tables[usize::from(s)].clear());
    }
    let mut lotteries: Vec<_> = lotteries.into_iter().collect();
    lotteries.sort_by_key(|lottery| lottery.1);
    simplify::assemble(&mut rule, tables, lotteries.into_iter().map(|lottery| lottery.0).collect());
    Ok((rule, report))
}

type Lotteries = FxHashMap<Vec<(u32, u8)>, u32>;

fn number(lotteries: &mut Lotteries, prizes: &[(u32, u8)]) -> u32 {
    lotteries.get(prizes).copied().unwrap_or_else(|| {
        let entry = FIRST_LOTTERY + lotteries.len() as u32;
        lotteries.insert(prizes.to_vec(), entry);
        entry
    })
}

fn insert(digits: &mut Vec<Digit>, digit: Digit) {
    if let Err(at) = digits.binary_search(&digit) {
        digits.insert(at, digit);
    }
}

impl Report {
    fn merge(&mut self, other: Self) {
        self.changes.iter_mut().zip(other.changes).for_each(|(mine, theirs)| *mine |= theirs);
        self.clamps.iter_mut().zip(other.clamps).for_each(|(mine, theirs)| *mine = mine.take().or(theirs));
    }
}

/// The rule without its table.
fn frame(ruleset: &Ruleset) -> Result<Rule> {
    if ruleset.max_state == 0 {
        return Err(Error::new("max_state is 0").cure("choose a max_state from 1 to 255"));
    }
    if ruleset.conditions.is_empty() {
        return Err(Error::new("the ruleset has no conditions").cure("add at least one, such as |n, s| n == 3"));
    }
    let stencil = Stencil::new(&ruleset.neighbourhood, ruleset.radius)?;
    let (negative, positive) = stencil.totals();
    let weigh = |mut state: i64| match ruleset.weight.as_ref().map_or(Ok(state), |weight| weight(&mut state)) {
        Ok(weight) if weight.unsigned_abs() <= MAX_WEIGHT as u64 && positive - negative < 1 << 36 => Ok(weight),
        Ok(weight) => Err(Error::new(format!("the weight {weight} of state {state} takes n past its limit"))
            .cure(format!("keep weights within ±{MAX_WEIGHT}, and matrix entries small"))),
        Err(error) => Err(error.during(format!("weight fails at state = {state}"))),
    };
    let weights = (0..=ruleset.max_state.into()).map(weigh).collect::<Result<Vec<i64>>>()?;
    let (least, most) = weights.iter().fold((i64::MAX, i64::MIN), |(least, most), &w| (least.min(w), most.max(w)));
    let step = weights.iter().fold(0, |step, weight| gcd(step, weight - least)).max(1);
    let spread = positive - negative;
    Ok(Rule {
        max_state: ruleset.max_state,
        max_zone: ruleset.max_zone,
        n: Scale { low: positive * least + negative * most, step, size: (spread * ((most - least) / step)) as u64 + 1 },
        count: Scale { low: negative, step: 1, size: spread as u64 + 1 },
        blocks: vec![Block::default(); weights.len()],
        stencil,
        weights,
        entries: Vec::new(),
        lotteries: Vec::new(),
    })
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn block_size(rule: &Rule, s: u8) -> u64 {
    rule.digits(s).iter().fold(1, |size, &digit| size.saturating_mul(rule.scale(digit).size))
}

/// Finds the digits that a few calls reveal, refuses a table that is too large, and cuts the work into pieces.
fn plan(
    ruleset: &Ruleset,
    rule: &mut Rule,
    pending: &[u8],
    reaches: &mut FxHashMap<(Vec<Digit>, u8), Arc<Reach>>,
) -> Result<Vec<Piece>> {
    let mut evaluator = Evaluator::new(ruleset);
    let mut branches = vec![1; rule.states()];
    // Surroundings of one state throughout can always occur, so a fault in them is a real one.
    let mut samples = vec![0, 1, rule.max_state / 2, rule.max_state];
    samples.sort_unstable();
    samples.dedup();
    let centre = rule.stencil.terms.iter().find(|term| (term.0, term.1) == (0, 0)).map_or(0, |term| term.2.into());
    let around = rule.stencil.totals().0 + rule.stencil.totals().1 - centre;
    for &s in pending {
        let mut fewest = u64::MAX;
        for &state in &samples {
            loop {
                let value = |digit| (digit, around * rule.weight(digit, state) + centre * rule.weight(digit, s));
                *evaluator.sums() = rule.digits(s).iter().copied().map(value).collect();
                match evaluator.entry(0, s) {
                    Ok(taken) => break fewest = fewest.min(taken),
                    Err(Halt::Needs(digit)) => insert(&mut rule.blocks[usize::from(s)].digits, digit),
                    Err(Halt::Fault(error)) => return Err(error),
                    Err(Halt::Skipped) => break,
                }
            }
        }
        branches[usize::from(s)] = fewest;
        let sizes = (0..=rule.max_state).map(|s| block_size(rule, s).saturating_mul(branches[usize::from(s)]));
        if sizes.fold(0, u64::saturating_add).saturating_mul(u64::from(rule.max_zone) + 1) > TABLE_LIMIT {
            return Err(too_large(rule, s, fewest));
        }
    }
    let mut pieces = Vec::new();
    for &s in pending {
        let key = (rule.digits(s).to_vec(), if centre == 0 { 0 } else { s });
        let reach = reaches.entry(key).or_insert_with(|| Arc::new(Reach::new(rule, s)));
        let size = block_size(rule, s) as usize;
        for zone in 0..=rule.max_zone {
            let piece = |start| Piece { s, zone, range: start..size.min(start + PIECE), reach: reach.clone() };
            pieces.extend((0..size).step_by(PIECE).map(piece));
        }
    }
    Ok(pieces)
}

fn too_large(rule: &Rule, s: u8, branches: u64) -> Error {
    let mut factors = vec![format!("{} states", rule.states())];
    factors.extend(rule.digits(s).iter().map(|&digit| format!("{} values of {digit}", rule.scale(digit).size)));
    factors.extend((rule.max_zone > 0).then(|| format!("{} zones", u32::from(rule.max_zone) + 1)));
    factors.extend((branches > 1).then(|| format!("{branches} random branches")));
    Error::new(format!("the table would pass the limit of {TABLE_LIMIT} entries: {}", factors.join(" x "))).cure(
        "use fewer states, a smaller radius, a `weight` with a narrower range, count() of fewer different states, \
         or fewer random draws",
    )
}

/// What the threads that fill pieces have in common.
struct Shared<'a> {
    branches: AtomicU64,
    first_fault: AtomicU64,
    progress: &'a Progress,
}

struct Part {
    entries: Vec<u32>,
    lotteries: Vec<Vec<(u32, u8)>>,
    report: Report,
}

fn fill(ruleset: &Ruleset, rule: &Rule, piece: &Piece, shared: &Shared) -> std::result::Result<Part, Halt> {
    // After a fault the other pieces would only repeat it, and each might take long to do so.
    let order = (u64::from(piece.s) << 48) | (u64::from(piece.zone) << 40) | piece.range.start as u64;
    if shared.first_fault.load(Relaxed) < order {
        return Err(Halt::Skipped);
    }
    let mut evaluator = Evaluator::new(ruleset);
    let mut entries = Vec::with_capacity(piece.range.len());
    let mut lotteries = Vec::new();
    let mut run = || {
        for index in piece.range.clone() {
            if !piece.reach.contains(index) {
                entries.push(UNREACHABLE);
                continue;
            }
            let mut rest = index as u64;
            evaluator.sums().clear();
            for &digit in rule.digits(piece.s) {
                let Scale { low, step, size } = rule.scale(digit);
                evaluator.sums().push((digit, low + step * (rest % size) as i64));
                rest /= size;
            }
            let taken = evaluator.entry(piece.zone, piece.s)?;
            if taken > 1 && shared.branches.fetch_add(taken, Relaxed) > TABLE_LIMIT {
                return Err(Halt::Fault(too_large(rule, piece.s, taken)));
            }
            entries.push(match evaluator.prizes() {
                [(_, state)] => (*state).into(),
                prizes => {
                    if lotteries.last().is_none_or(|last| last != prizes) {
                        lotteries.push(prizes.to_vec());
                    }
                    FIRST_LOTTERY + lotteries.len() as u32 - 1
                }
            });
        }
        shared.progress.advance(piece.range.len() as u64).map_err(Halt::Fault)
    };
    run().inspect_err(|halt| {
        if let Halt::Fault(_) = halt {
            shared.first_fault.fetch_min(order, Relaxed);
        }
    })?;
    Ok(Part { entries, lotteries, report: evaluator.report })
}
