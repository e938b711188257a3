//! The rule strings of MCell's families. Its Life, Generations and Larger than Life are written as Golly's are.

use super::cyclic;
use super::mcell_fields::{parts, states, stray, total};
use super::notation::{generations_by, number};
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Neighbourhood, Ruleset};
use std::collections::BTreeSet;

/// Weighted Life's names for the cells of a block, in reading order.
const PLACES: [&str; 9] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];
/// Of one cell or one state.
const MAX_WEIGHT: i64 = 1000;
/// Vote for Life lists at most the sums from 0 to 9.
const MAX_VOTES: usize = 10;
const TWO_STATE_BLOCKS: usize = 16;

/// What reads a rule string, if it is of one of these families.
pub fn family_of(text: &str) -> Option<fn(&str) -> Result<Ruleset>> {
    let upper = text.to_ascii_uppercase();
    let parts: Vec<&str> = upper.split(',').collect();
    let is_digits = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let follows = |key: &str| parts[0].strip_prefix(key).is_some_and(|rest| is_digits(&rest.trim_start_matches('-')));
    Some(match parts[..] {
        [only] if is_digits(&only) && only.len() <= MAX_VOTES => vote,
        [only] if is_digits(&only) => neumann_binary,
        [only] if only.starts_with('R') && only.contains("/T") => cyclic::ruleset,
        ["WEIGHTEDGEN", _, ..] => weighted_generations,
        ["MS", _, ..] => margolus,
        [_, ..] if follows("M") && parts.len() == TWO_STATE_BLOCKS => margolus_of_lifeviewer,
        // Five numbers are Larger than Life.
        ["1" | "2", "0" | "1", "0" | "1", _, ..] if parts.len() != 5 => rules_table,
        [_, "NM" | "NN", ..] if follows("C") => general_binary,
        [_, _, ..] if PLACES.into_iter().chain(["HI", "RS", "RB"]).any(follows) => weighted_life,
        _ => return None,
    })
}

fn weight(text: &str) -> Result<i64> {
    text.parse().ok().filter(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight)).ok_or_else(|| {
        Error::new(format!("a weight cannot be `{}`", clip(text)))
            .cure(format!("choose from -{MAX_WEIGHT} to {MAX_WEIGHT}"))
    })
}

fn square(entries: [i64; 9]) -> Neighbourhood {
    Neighbourhood::Matrix(entries.chunks(3).map(Vec::from).collect())
}

/// `46789`: the sums of the cell and its eight neighbours at which it is alive next.
fn vote(text: &str) -> Result<Ruleset> {
    let sums: BTreeSet<i64> = text.bytes().map(|digit| i64::from(digit - b'0')).collect();
    Ok(generations_by(2, move |s, n| sums.contains(&(s + n))))
}

/// The number of states, and then the next state for each of the cell, north, east, south and west; the last changes
/// fastest. Those left out are 0.
fn neumann_binary(text: &str) -> Result<Ruleset> {
    let states = number(&text[..1], "the number of states", 2..=4)?;
    let next_state = |at: usize| number(&text[at..=at], "a next state", 0..=states - 1);
    let next_states = (1..text.len()).map(next_state).collect::<Result<Vec<u32>>>()?;
    if next_states.len() > states.pow(5) as usize {
        return Err(Error::new("it is too long").cure(format!("{states} states take {} more digits", states.pow(5))));
    }
    let base = i64::from(states);
    let ruleset = Ruleset::new().max_state(states as u8 - 1).brush(1);
    let ruleset = ruleset.neighbourhood(square([0, base.pow(3), 0, 1, 0, base.pow(2), 0, base, 0]));
    Ok(ruleset.condition(move |n, s| next_states.get((s * base.pow(4) + n) as usize).copied().unwrap_or(0)))
}

/// Births and survivals for each way that the neighbours can lie, as runs of `a` for no and `b` for yes.
fn general_binary(text: &str) -> Result<Ruleset> {
    let mut count = 2;
    let mut entries = [128, 1, 2, 64, 0, 4, 32, 16, 8];
    let mut lists = [Vec::new(), Vec::new()];
    for part in parts(&text.to_ascii_uppercase(), ',') {
        match (part, part.split_at_checked(1)) {
            ("NM", _) => {}
            ("NN", _) => entries = [0, 1, 0, 8, 0, 2, 0, 4, 0],
            (_, Some(("C", value))) => count = states(value)?,
            (_, Some(("B", list))) => lists[0] = expand(list)?,
            (_, Some(("S", list))) => lists[1] = expand(list)?,
            _ => return Err(stray(part, "C0,NN,S3babbabbabba3b,B7ab3aba3b")),
        }
    }
    let lives = move |s: i64, n: i64| lists[s as usize].get(n as usize) == Some(&true);
    Ok(generations_by(count, lives).neighbourhood(square(entries)))
}

fn expand(runs: &str) -> Result<Vec<bool>> {
    const WAYS: usize = 256;
    let mut list = Vec::new();
    for run in runs.split_inclusive(['A', 'B']) {
        let length = run.strip_suffix(['A', 'B']).ok_or_else(|| stray(run, "3babba"))?;
        let length = if length.is_empty() { 1 } else { number(length, "the length of a run", 1..=WAYS as u32)? };
        list.extend(std::iter::repeat_n(run.ends_with('B'), length as usize));
        list.truncate(WAYS);
    }
    Ok(list)
}

/// A weight for each cell of the block. A sum below 0 counts as 0, at which nothing is born.
fn weighted_life(text: &str) -> Result<Ruleset> {
    let mut entries = [1, 1, 1, 1, 0, 1, 1, 1, 1];
    let mut count = 2;
    let mut sums = [BTreeSet::new(), BTreeSet::new()];
    for part in parts(&text.to_ascii_uppercase(), ',') {
        let (key, value) = part.split_at_checked(2).unwrap_or_default();
        match (key, PLACES.iter().position(|place| *place == key)) {
            (_, Some(place)) => entries[place] = weight(value)?,
            ("HI", _) => count = states(value)?,
            ("RB", _) => sums[0].extend([total(value)?]),
            ("RS", _) => sums[1].extend([total(value)?]),
            _ => return Err(stray(part, "NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS3,RS5,RB4")),
        }
    }
    sums[0].remove(&0);
    Ok(generations_by(count, move |s, n| sums[s as usize].contains(&n.max(0))).neighbourhood(square(entries)))
}

/// Generations with a weight for each state, and one for each neighbour.
fn weighted_generations(text: &str) -> Result<Ruleset> {
    const EXAMPLE: &str = "WeightedGen,C5,SW0;2;1;0;1,PW1;1;1;1;1;1;1;1,RS4;5;6,RB6";
    let mut count = 2;
    let mut of_states = Vec::new();
    let mut entries = vec![1; 8];
    let mut sums = [BTreeSet::new(), BTreeSet::new()];
    for part in parts(&text.to_ascii_uppercase(), ',').skip(1) {
        match (part.strip_prefix('C'), part.split_at_checked(2)) {
            (Some(value), _) => count = states(value)?,
            (_, Some(("SW", list))) => of_states = parts(list, ';').map(weight).collect::<Result<_>>()?,
            (_, Some(("PW", list))) if parts(list, ';').count() == 8 => {
                entries = parts(list, ';').map(weight).collect::<Result<_>>()?
            }
            (_, Some(("RB", list))) => sums[0] = parts(list, ';').map(total).collect::<Result<_>>()?,
            (_, Some(("RS", list))) => sums[1] = parts(list, ';').map(total).collect::<Result<_>>()?,
            _ => return Err(stray(part, EXAMPLE)),
        }
    }
    entries.insert(4, 0);
    let ruleset = generations_by(count, move |s, n| sums[s as usize].contains(&n));
    let ruleset = ruleset.neighbourhood(square(std::array::from_fn(|place| entries[place])));
    Ok(ruleset.weight(move |state| of_states.get(state as usize).copied().unwrap_or(0)))
}

/// Moore (1) or von Neumann (2); whether the cell counts itself; whether all odd states count, or only 1; and then for
/// each state, the next one at each count from 0 to 9. Those left out are 0.
fn rules_table(text: &str) -> Result<Ruleset> {
    const ROW: usize = 10;
    let mut numbers = parts(text, ',').map(|part| number(part, "a state", 0..=255)).collect::<Result<Vec<u32>>>()?;
    let mut table = numbers.split_off(3);
    let rows = table.len().div_ceil(ROW);
    if !(1..=256).contains(&rows) {
        return Err(
            Error::new(format!("its table has {rows} rows")).cure("give ten numbers for each of up to 256 states")
        );
    }
    // MCell lets nothing be born in empty space.
    table[0] = 0;
    let max_state = table.iter().copied().chain([1, rows as u32 - 1]).max().unwrap_or(1);
    let neighbourhood = if numbers[0] == 2 { Neighbourhood::VonNeumann } else { Neighbourhood::Moore };
    let counts_itself = numbers[1] == 1;
    let counts_odd_states = numbers[2] == 1;
    let fires = move |state: i64| if counts_odd_states { state % 2 == 1 } else { state == 1 };
    let ruleset = Ruleset::new().max_state(max_state as u8).brush(1).neighbourhood(neighbourhood).weight(fires);
    Ok(ruleset.condition(move |n, s| {
        let count = n + i64::from(counts_itself && fires(s));
        table.get(s as usize * ROW + count as usize).copied().unwrap_or(0)
    }))
}

/// What each of the 16 blocks becomes; the top left cell is the lowest bit. With `WALLS` there is a state 2, which
/// holds its block still, as any higher state does in MCell.
fn margolus(text: &str) -> Result<Ruleset> {
    const WALL: i64 = 2;
    let mut blocks: [u32; 16] = std::array::from_fn(|block| block as u32);
    let mut ruleset = Ruleset::new().brush(1);
    for part in parts(&text.to_ascii_uppercase(), ',').skip(1) {
        match part.strip_prefix('D') {
            Some(list) if parts(list, ';').count() <= blocks.len() => {
                for (block, value) in blocks.iter_mut().zip(parts(list, ';')) {
                    *block = number(value, "a block", 0..=15)?;
                }
            }
            _ if part == "WALLS" => {
                ruleset = ruleset.max_state(WALL as u8).state_names(["empty", "particle", "wall"]);
                ruleset = ruleset.colours(["#141824", "#ffe9a8", "#66708a"]);
            }
            _ => return Err(stray(part, "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15")),
        }
    }
    Ok(ruleset.block_rule(move |cells @ [a, b, c, d]| {
        if cells.contains(&WALL) {
            return cells;
        }
        let next = blocks[(a + 2 * b + 4 * c + 8 * d) as usize];
        [0, 1, 2, 3].map(|bit| i64::from(next >> bit & 1))
    }))
}

/// The same as `M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15`.
fn margolus_of_lifeviewer(text: &str) -> Result<Ruleset> {
    margolus(&format!("MS,D{}", text[1..].replace(',', ";")))
}
