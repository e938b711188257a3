//! What follows `N` in a rule of any radius: HROT's neighbourhoods.

use super::notation::WIDE_SHAPES;
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Definition, Neighbourhood, Ruleset, neighbour_count};

/// The most that the neighbours may add up to.
const MAX_SUM: i64 = 1 << 22;

pub struct WideShape {
    neighbourhood: Neighbourhood,
    radius: u32,
    is_hexagonal: bool,
    /// What each state adds, unless only state 1 counts.
    state_weights: Option<Vec<i64>>,
}

impl WideShape {
    /// `text` is in capitals.
    pub fn parse(text: &str, radius: u32, states: u32) -> Result<Self> {
        if let Some((_, neighbourhood)) = WIDE_SHAPES.into_iter().find(|(letter, _)| *letter == text) {
            return Ok(Self { neighbourhood, radius, is_hexagonal: false, state_weights: None });
        }
        if text == "L" || (text.starts_with(['@', 'W']) && text.ends_with('L')) {
            return Err(Error::new("triangular grids are not supported").cure("choose a square or a hexagonal rule"));
        }
        let side = 2 * radius as usize + 1;
        let spelt = text.strip_suffix('H').unwrap_or(text);
        let mut state_weights = None;
        let entries = if let Some(digits) = spelt.strip_prefix('@') {
            custom(digits, side * side)?
        } else if let Some(digits) = spelt.strip_prefix('W') {
            let (of_cells, of_states) =
                digits.split_once(',').map_or((digits, None), |(cells, states)| (cells, Some(states)));
            state_weights = of_states.map(|digits| weights_of_states(digits, states)).transpose()?;
            weighted(of_cells, side * side)?
        } else {
            lettered(text, radius.into())?
        };
        let neighbourhood = Neighbourhood::Matrix(entries.chunks(side).map(Vec::from).collect());
        Ok(Self { neighbourhood, radius: 1, is_hexagonal: spelt != text || ["A", "3"].contains(&text), state_weights })
    }

    pub fn highest_sum(&self) -> Result<u32> {
        let Neighbourhood::Matrix(rows) = &self.neighbourhood else {
            return Ok(neighbour_count(&self.neighbourhood, self.radius)? as u32);
        };
        let heaviest_state = self.state_weights.iter().flatten().copied().max().unwrap_or(1);
        let sum = heaviest_state * rows.iter().flatten().filter(|&&entry| entry > 0).sum::<i64>();
        if sum > MAX_SUM {
            let error = Error::limit(format!("its weights add up to {sum}, past the limit of {MAX_SUM}"));
            return Err(error.cure("choose a smaller radius"));
        }
        Ok(sum as u32)
    }

    pub fn apply(self, ruleset: Ruleset) -> Definition {
        let mut ruleset = ruleset.neighbourhood(self.neighbourhood).radius(self.radius);
        if let Some(weights) = self.state_weights {
            ruleset = ruleset.weight(move |state| weights[state as usize]);
        }
        Definition { is_hexagonal: self.is_hexagonal, ..Definition::of(ruleset) }
    }
}

/// The entries, in reading order, of a neighbourhood that one character names.
fn lettered(letter: &str, radius: i64) -> Result<Vec<i64>> {
    let offsets = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy)));
    let has: fn(i64, i64, i64) -> bool = match letter {
        // The Gaussian, which counts the cell itself too.
        "G" => return Ok(offsets.map(|(dx, dy)| (radius + 1 - dx.abs()) * (radius + 1 - dy.abs())).collect()),
        "2" => |dx, dy, radius| dx * dx + dy * dy <= radius * radius,
        "B" => |dx, dy, _| (dx + dy) % 2 != 0,
        "D" => |dx, dy, _| (dx + dy) % 2 == 0,
        "+" => |dx, dy, _| dx == 0 || dy == 0,
        "X" => |dx, dy, _| dx.abs() == dy.abs(),
        "*" => |dx, dy, _| dx == 0 || dy == 0 || dx.abs() == dy.abs(),
        "#" => |dx, dy, _| dx.abs() == 1 || dy.abs() == 1,
        "A" => |dx, dy, _| dx == 0 || dy == 0 || dx == dy,
        "3" => |dx, dy, _| (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx > 0),
        _ => {
            return Err(Error::new(format!("`N{}` is no neighbourhood", clip(letter)))
                .cure("choose from NM, NN, NC, NH, N2, NB, ND, N+, NX, N*, N#, NA, N3, NG, NW and N@"));
        }
    };
    Ok(offsets.map(|(dx, dy)| i64::from((dx, dy) != (0, 0) && has(dx, dy, radius))).collect())
}

fn hexadecimal(digits: &str) -> Option<Vec<i64>> {
    digits.chars().map(|digit| digit.to_digit(16).map(i64::from)).collect()
}

/// A bit for each cell but the middle one.
fn custom(digits: &str, cells: usize) -> Result<Vec<i64>> {
    let digits = hexadecimal(digits).filter(|digits| digits.len() == cells / 4).ok_or_else(|| {
        Error::new("its neighbourhood is damaged")
            .cure(format!("at this radius, N@ takes {} hexadecimal digits", cells / 4))
    })?;
    let mut entries: Vec<i64> = digits.into_iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
    entries.insert(cells / 2, 0);
    Ok(entries)
}

/// One or two digits for each cell, whose highest bit is a minus sign.
fn weighted(digits: &str, cells: usize) -> Result<Vec<i64>> {
    let digits = hexadecimal(digits).filter(|digits| [cells, 2 * cells].contains(&digits.len())).ok_or_else(|| {
        let cure = format!("at this radius, NW takes {cells} or {} hexadecimal digits", 2 * cells);
        Error::new("its weights are damaged").cure(cure)
    })?;
    let weight = |digits: &[i64]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit);
        if digits[0] < 8 { size } else { -size }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}

fn weights_of_states(digits: &str, states: u32) -> Result<Vec<i64>> {
    hexadecimal(digits).filter(|weights| weights.len() == states as usize).ok_or_else(|| {
        Error::new("the weights of its states are damaged")
            .cure(format!("give a hexadecimal digit for each of the {states}"))
    })
}
