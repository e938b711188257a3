//! Larger than Life in both of its notations, and HROT.

use super::notation::{Transitions, WIDE_SHAPES, generations, number};
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{MAX_RADIUS, Neighbourhood, Ruleset, neighbour_count};

/// `text` is in capitals.
pub fn parse(text: &str) -> Result<Ruleset> {
    if let [radius, birth_low, birth_high, survival_low, survival_high] = text.split(',').collect::<Vec<_>>()[..]
        && text.chars().all(|c| c == ',' || c.is_ascii_digit())
    {
        return parse(&format!("R{radius},M1,S{survival_low}..{survival_high},B{birth_low}..{birth_high}"));
    }
    let malformed = |part: &str| {
        Error::new(format!("`{}` does not belong in it", clip(part)))
            .cure("write it like R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45, with NM, NN, NC or NH")
    };
    let mut radius = 1;
    let mut states = 2;
    let mut counts_itself = false;
    let mut shape = Neighbourhood::Moore;
    let mut birth = Vec::new();
    let mut survival = Vec::new();
    let mut key = "";
    for part in text.split(',').filter(|part| !part.is_empty()) {
        let (own_key, value) = part.split_at(usize::from(part.starts_with(|c: char| c.is_ascii_alphabetic())));
        // A part without a key goes on with the list before it.
        if !own_key.is_empty() || !["B", "S"].contains(&key) {
            key = own_key;
        }
        match key {
            "B" => birth.push(value),
            "S" => survival.push(value),
            "R" => radius = number(value, "the radius", 1..=MAX_RADIUS)?,
            "C" => states = number(value, "the number of states", 0..=256)?.max(2),
            "M" => counts_itself = number(value, "M", 0..=1)? == 1,
            "N" => {
                (_, shape) =
                    WIDE_SHAPES.into_iter().find(|(letter, _)| *letter == value).ok_or_else(|| malformed(part))?
            }
            _ => return Err(malformed(part)),
        }
    }
    let most = neighbour_count(&shape, radius)? as u32 + 1;
    let mut transitions = Transitions { birth: within(&birth, most)?, survival: within(&survival, most)? };
    if counts_itself {
        transitions.survival.remove(0);
    }
    Ok(generations(states, transitions).neighbourhood(shape).radius(radius))
}

/// For each number up to `most`, whether one of the ranges has it.
fn within(ranges: &[&str], most: u32) -> Result<Vec<bool>> {
    let mut found = vec![false; most as usize + 1];
    for range in ranges.iter().filter(|range| !range.is_empty()) {
        let (low, high) = range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
        let low = number(low, "a number of neighbours", 0..=most)?;
        let high = number(high, "the end of a range", low..=most)?;
        found[low as usize..=high as usize].fill(true);
    }
    Ok(found)
}
