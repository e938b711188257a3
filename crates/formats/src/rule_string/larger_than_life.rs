//! Larger than Life in both of its notations, and HROT.

use super::notation::{Transitions, generations, number};
use super::wide_shapes::WideShape;
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Definition, MAX_RADIUS};

/// `text` is in capitals.
pub fn parse(text: &str) -> Result<Definition> {
    if let [radius, birth_low, birth_high, survival_low, survival_high] = text.split(',').collect::<Vec<_>>()[..]
        && text.chars().all(|c| c == ',' || c.is_ascii_digit())
    {
        return parse(&format!("R{radius},M1,S{survival_low}..{survival_high},B{birth_low}..{birth_high}"));
    }
    // The weights of states follow those of the cells, and may look like any other part.
    let (text, weighted) = text.find(",NW").map_or((text, None), |at| (&text[..at], Some(&text[at + ",N".len()..])));
    let mut radius = 1;
    let mut states = 2;
    let mut counts_itself = false;
    let mut shape = weighted.unwrap_or("M");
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
            "N" => shape = value,
            _ => {
                return Err(Error::new(format!("`{}` does not belong in it", clip(part)))
                    .cure("write it like R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45"));
            }
        }
    }
    let shape = WideShape::parse(shape, radius, states)?;
    let most = shape.highest_sum()? + 1;
    let mut transitions = Transitions { birth: within(&birth, most)?, survival: within(&survival, most)? };
    // Weights say for themselves how much the cell counts.
    if counts_itself && weighted.is_none() {
        transitions.survival.remove(0);
    }
    Ok(shape.apply(generations(states, transitions)))
}

/// For each number up to `most`, whether one of the ranges has it.
fn within(ranges: &[&str], most: u32) -> Result<Vec<bool>> {
    // For each number, how many more ranges have it than the one before.
    let mut steps = vec![0i32; most as usize + 2];
    for range in ranges.iter().filter(|range| !range.is_empty()) {
        let (low, high) = range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
        let low = number(low, "a number of neighbours", 0..=most)?;
        // MCell's rules may run on past the last number that can be.
        let high = number(high, "the end of a range", low..=u32::MAX)?.min(most);
        steps[low as usize] += 1;
        steps[high as usize + 1] -= 1;
    }
    let is_in_a_range = |open: &mut i32, step: i32| {
        *open += step;
        Some(*open > 0)
    };
    Ok(steps.into_iter().scan(0, is_in_a_range).collect())
}
