//! Finds the standard rule string of a compiled rule, from its table alone.

use super::hensel::{self, CENTRE};
use super::{BASE64, SHAPES, WIDE_SHAPES};
use base64::Engine;
use cellweave_core::internal::{Digit, Outcome, Rule};

pub fn describe(rule: &Rule) -> Option<String> {
    (rule.max_zone == 0 && !rule.has_chance() && decays(rule)).then_some(())?;
    let states = rule.states();
    let Some(table) = rule.truth_table(0) else { return wide(rule) };
    let alive = |block: usize| table[block] == 1;
    let lists = SHAPES.iter().find_map(|(letter, _, cells)| {
        let key = |block: usize| ((block & cells).count_ones() as usize, None);
        Some((list(&alive, 0, &key)?, list(&alive, CENTRE, &key)?, *letter))
    });
    let isotropic = || Some((list(&alive, 0, &hensel::classify)?, list(&alive, CENTRE, &hensel::classify)?, ""));
    let wolfram = (0..8).filter(|above| alive(above << 6)).map(|above| 1 << above).sum::<usize>();
    Some(match lists.or_else(isotropic) {
        Some((birth, survival, letter)) if states == 2 => format!("B{birth}/S{survival}{letter}"),
        Some((birth, survival, letter)) => format!("{survival}/{birth}/{states}{letter}"),
        None if states == 2
            && wolfram % 2 == 0
            && (0..512).all(|b| alive(b) == (b & CENTRE != 0 || alive(b >> 6 << 6))) =>
        {
            format!("W{wolfram}")
        }
        None => {
            let bytes: Vec<u8> =
                (0..64).map(|i| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(alive(8 * i + bit)))).collect();
            format!("MAP{}{}", BASE64.encode(bytes), if states == 2 { String::new() } else { format!("/{states}") })
        }
    })
}

/// Whether only state 1 counts as a neighbour, and a cell that does not survive goes through all the other states.
fn decays(rule: &Rule) -> bool {
    let sees_ones = |digit: Digit| (2..=rule.max_state).all(|s| rule.weight(digit, s) == rule.weight(digit, 0));
    let follows = |s: u8| {
        let fading = Outcome::Certain(if s == 0 { 0 } else { ((usize::from(s) + 1) % rule.states()) as u8 });
        let allowed = |next| next == fading || (s < 2 && next == Outcome::Certain(1));
        match *rule.digits(s) {
            [] => allowed(rule.look_up(0, s, |_| 0)),
            [digit] => sees_ones(digit) && rule.values(digit).all(|value| allowed(rule.look_up(0, s, |_| value))),
            _ => false,
        }
    };
    rule.max_state == 1 || (0..=rule.max_state).all(follows)
}

/// A list such as `2-a3`, if blocks with the same key always act alike.
fn list(alive: &dyn Fn(usize) -> bool, centre: usize, key: &dyn Fn(usize) -> (usize, Option<char>)) -> Option<String> {
    let mut seen = std::collections::BTreeMap::new();
    for block in (0..512).filter(|block| block & CENTRE == centre) {
        (*seen.entry(key(block)).or_insert(alive(block)) == alive(block)).then_some(())?;
    }
    let part = |count: usize| {
        let letters = |wanted: bool| -> Vec<Option<char>> {
            seen.iter().filter(|(key, alive)| key.0 == count && **alive == wanted).map(|(key, _)| key.1).collect()
        };
        let spelt = |letters: &[Option<char>]| letters.iter().flatten().collect::<String>();
        match (letters(true), letters(false)) {
            (with, _) if with.is_empty() => String::new(),
            (_, without) if without.is_empty() => count.to_string(),
            (with, without) if with.len() <= without.len() + 1 => format!("{count}{}", spelt(&with)),
            (_, without) => format!("{count}-{}", spelt(&without)),
        }
    };
    Some((0..=8).map(part).collect())
}

/// Larger than Life where birth and survival are one range each, and otherwise HROT.
fn wide(rule: &Rule) -> Option<String> {
    let letter = WIDE_SHAPES.iter().find(|shape| rule.stencil.is(&shape.1))?.0;
    let most = rule.stencil.terms.len() as i64;
    let ranges = |s: u8| {
        let value = |ones: i64, digit| ones * rule.weight(digit, 1) + (most - ones) * rule.weight(digit, 0);
        let alive = |&ones: &i64| rule.look_up(0, s, |digit| value(ones, digit)) == Outcome::Certain(1);
        let counts: Vec<i64> = (0..=most).filter(alive).collect();
        counts.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect::<Vec<_>>()
    };
    let birth = ranges(0);
    let survival = ranges(1);
    let radius = rule.stencil.radius;
    let states = rule.states();
    if let ([(b0, b1)], [(s0, s1)], "M" | "N" | "C") = (&birth[..], &survival[..], letter) {
        let states = if states == 2 { 0 } else { states };
        return Some(format!("R{radius},C{states},M1,S{}..{},B{b0}..{b1},N{letter}", s0 + 1, s1 + 1));
    }
    let spelt = |ranges: &[(i64, i64)]| {
        let range = |&(low, high): &(i64, i64)| if low == high { low.to_string() } else { format!("{low}-{high}") };
        ranges.iter().map(range).collect::<Vec<_>>().join(",")
    };
    Some(format!("R{radius},C{states},S{},B{},N{letter}", spelt(&survival), spelt(&birth)))
}
