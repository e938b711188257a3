//! Finds the standard rule string of a compiled rule, from what it does alone.

use super::hensel;
use super::notation::{BASE64, CENTRE, WIDE_SHAPES};
use super::totalistic::Totalistic;
use base64::Engine;
use cellweave_engine::{Outcome, Rule};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub fn describe(rule: &Rule) -> Option<String> {
    if !is_life_like(rule) {
        return None;
    }
    match rule.truth_table(0) {
        Some(truth) => Some(near(&truth.map(|state| state == 1), rule.states())),
        None => wide(rule),
    }
}

/// Whether all that there is to say of it is who is born and who survives.
pub(super) fn is_life_like(rule: &Rule) -> bool {
    rule.max_zone() == 0 && !rule.has_chance() && !rule.has_layers() && decays(rule)
}

/// Whether only state 1 counts as a neighbour, and a cell that does not survive goes through all the other states.
fn decays(rule: &Rule) -> bool {
    let fades = |s: u8| {
        let faded = if s == 0 || s == rule.max_state() { 0 } else { s + 1 };
        rule.successors(s).into_iter().all(|next| next == faded || (s < 2 && next == 1))
    };
    (2..=rule.max_state()).all(|state| !rule.tells_apart(0, state)) && (0..=rule.max_state()).all(fades)
}

/// For a rule of radius 1, from whether the centre of each block is alive next.
fn near(alive: &[bool; 512], states: usize) -> String {
    if let Some(totalistic) = Totalistic::of_blocks(alive, states) {
        return totalistic.to_string();
    }
    match list(alive, 0).zip(list(alive, CENTRE)) {
        Some((birth, survival)) if states == 2 => format!("B{birth}/S{survival}"),
        Some((birth, survival)) => format!("{survival}/{birth}/{states}"),
        None if states == 2 => wolfram(alive).unwrap_or_else(|| map(alive)),
        None => format!("{}/{states}", map(alive)),
    }
}

/// Golly takes only even numbers, since the others give birth in empty space.
fn wolfram(alive: &[bool; 512]) -> Option<String> {
    let born_under = |row_above: usize| alive[row_above << 6];
    let fits = (0..512).all(|block| alive[block] == (block & CENTRE != 0 || born_under(block >> 6)));
    let number: usize = (0..8).filter(|&row| born_under(row)).map(|row| 1 << row).sum();
    (fits && !born_under(0)).then(|| format!("W{number}"))
}

fn map(alive: &[bool; 512]) -> String {
    let bytes: Vec<u8> =
        alive.chunks(8).map(|bits| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect();
    format!("MAP{}", BASE64.encode(bytes))
}

/// A list in Hensel's notation, such as `2-a3`, for the blocks with this centre, if those of one class always act alike.
fn list(alive: &[bool; 512], centre: usize) -> Option<String> {
    let mut classes = BTreeMap::new();
    for block in (0..512).filter(|block| block & CENTRE == centre) {
        if *classes.entry(hensel::classify(block)).or_insert(alive[block]) != alive[block] {
            return None;
        }
    }
    let part = |count: usize| {
        let letters = |wanted: bool| -> Vec<Option<char>> {
            let matching = classes.iter().filter(|(class, alive)| class.count == count && **alive == wanted);
            matching.map(|(class, _)| class.letter).collect()
        };
        let spelt = |letters: &[Option<char>]| letters.iter().flatten().collect::<String>();
        let with = letters(true);
        let without = letters(false);
        if with.is_empty() {
            String::new()
        } else if without.is_empty() {
            count.to_string()
        } else if with.len() <= without.len() + 1 {
            format!("{count}{}", spelt(&with))
        } else {
            format!("{count}-{}", spelt(&without))
        }
    };
    Some((0..=8).map(part).collect())
}

/// Larger than Life where birth and survival are one range each, and otherwise HROT.
fn wide(rule: &Rule) -> Option<String> {
    let neighbourhood = rule.neighbourhood()?;
    let (letter, _) = WIDE_SHAPES.into_iter().find(|(_, shape)| *shape == neighbourhood)?;
    let neighbours = rule.neighbours().len();
    let ranges = |s: u8| -> Option<Vec<RangeInclusive<usize>>> {
        let mut counts = Vec::new();
        for live in 0..=neighbours {
            counts.extend((rule.outcome_by_count(s, live)? == Outcome::Certain(1)).then_some(live));
        }
        Some(counts.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect())
    };
    let birth = ranges(0)?;
    let survival = ranges(1)?;
    let radius = rule.radius();
    let states = rule.states();
    if let ([birth], [survival], "M" | "N" | "C") = (&birth[..], &survival[..], letter) {
        let states = if states == 2 { 0 } else { states };
        // With M1, a live cell counts itself.
        let survival = format!("{}..{}", survival.start() + 1, survival.end() + 1);
        return Some(format!("R{radius},C{states},M1,S{survival},B{}..{},N{letter}", birth.start(), birth.end()));
    }
    let spelt = |ranges: &[RangeInclusive<usize>]| {
        let one = |range: &RangeInclusive<usize>| match range.clone().into_inner() {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        };
        ranges.iter().map(one).collect::<Vec<_>>().join(",")
    };
    Some(format!("R{radius},C{states},S{},B{},N{letter}", spelt(&survival), spelt(&birth)))
}
