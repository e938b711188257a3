//! Hashes by which a saved run recognises its rule. No number that comes from here may ever change.

use super::Rule;
use crate::chance::{RowDraws, absorb};
use crate::inputs::Digit;
use crate::outcome::{Outcome, Prize};
use crate::table::Table;

/// About how many cells the probes have in all, within the limits on their number.
const PROBED_CELLS: usize = 1 << 20;
const LEAST_PROBES: usize = 64;
const MOST_PROBES: usize = 1 << 15;

/// Hashes what the rule makes of a fixed series of surroundings. A rule of radius 1 and a few states meets all its
/// cases among them; a change that only rare surroundings show in a larger one may go unnoticed.
pub(super) fn of_behaviour(rule: &Rule) -> u64 {
    let side = 2 * rule.reach() + 1;
    let probes = (PROBED_CELLS / (side * side)).clamp(LEAST_PROBES, MOST_PROBES);
    let mut hash = absorb(rule.max_state().into(), rule.max_zone().into());
    for number in 0..probes as u64 {
        let probe = Probe::new(number, rule);
        hash = match rule.outcome(probe.zone, &|dx, dy| probe.at(dx, dy)) {
            Outcome::Certain(state) => absorb(hash, state.into()),
            Outcome::Lottery(prizes) => prizes.iter().map(prize_word).fold(hash, absorb),
        };
    }
    hash
}

/// Random surroundings. Most of their cells are in one of two states, in shares that vary from probe to probe, so that
/// sums and counts take values from all of their ranges.
struct Probe {
    draws: RowDraws,
    states: u32,
    zone: u8,
    own: u8,
    first: u8,
    second: u8,
    /// Out of 256: the cells that are in any state, and of the rest those that are in the first.
    stray_share: u8,
    first_share: u8,
}

impl Probe {
    fn new(number: u64, rule: &Rule) -> Self {
        let [zone, own, first, second, stray, first_share, ..] = absorb(0, number).to_le_bytes();
        let states = rule.states() as u32;
        let state = |byte: u8| (u32::from(byte) % states) as u8;
        Self {
            draws: RowDraws::new(0, number, 0),
            states,
            zone: (u32::from(zone) % (u32::from(rule.max_zone()) + 1)) as u8,
            own: state(own),
            first: state(first),
            second: state(second),
            stray_share: stray.saturating_sub(128),
            first_share,
        }
    }

    fn at(&self, dx: i32, dy: i32) -> u8 {
        if (dx, dy) == (0, 0) {
            return self.own;
        }
        let [stray, first, state, _] = self.draws.at(((dy << 16) + dx) as u32).to_le_bytes();
        if stray < self.stray_share {
            (u32::from(state) % self.states) as u8
        } else if first < self.first_share {
            self.first
        } else {
            self.second
        }
    }
}

fn prize_word(prize: &Prize) -> u64 {
    u64::from(prize.last_draw) << 8 | u64::from(prize.state)
}

/// The hash that the first release saved, of the table as it lays it out. A compiler that lays tables out otherwise
/// must keep a way to give this.
pub(super) fn of_first_layout(table: &Table) -> u64 {
    const N: u64 = 256;
    const END_OF_BLOCK: u64 = 257;
    let terms =
        table.frame.stencil.terms.iter().flat_map(|term| [term.dx, term.dy, term.times]).map(|part| part as u64);
    let weights = table.frame.weights.iter().map(|&weight| weight as u64);
    let code = |digit: &Digit| if let Digit::Count(state) = *digit { state.into() } else { N };
    let digits = table.blocks.iter().flat_map(|block| block.digits.iter().map(code).chain([END_OF_BLOCK]));
    let entries = table.entries.iter().map(|&entry| entry.into());
    let prizes = table.lotteries.iter().flatten().map(prize_word);
    terms.chain(weights).chain(digits).chain(entries).chain(prizes).fold(0, absorb)
}
