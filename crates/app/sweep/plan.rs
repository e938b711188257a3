//! Which runs a sweep has.

use crate::part::{Part, part};
use crate::probability::{self, Selection};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Size;
use cellweave_recipe::values::{Parsed, number, size, value};
use std::fmt;

/// The axis of the world's size, unless the ruleset has a param of this name.
pub const SIZE: &str = "size";
pub const SOUP: &str = "start.random";
pub const SEA_LEVEL: &str = "map.sea_level";

const MAX_VALUES: usize = 1_000_000;
const MAX_RUNS: u64 = 1_000_000_000;
/// Corners are tried for this many axes at most. Further axes move together with these.
const MAX_CORNER_AXES: usize = 6;

#[derive(clap::Args)]
pub struct Plan {
    /// A param, an organisms.SETTING, start.random, map.sea_level or size, with values as 1,2,5 or LOW..HIGH:STEP, and
    /// sizes also as 80x50,160x100; repeatable
    #[arg(long = "vary", value_name = "NAME=VALUES", value_parser = axis)]
    pub axes: Vec<Axis>,
    /// How many seeds, counted from --seed; or which, as FIRST..LAST
    #[arg(long, value_name = "N", value_parser = seeds, default_value = "1")]
    seeds: Seeds,
    /// Do only every Nth run, from the Kth on
    #[arg(long, value_name = "K/N", value_parser = part, default_value = "1/1")]
    part: Part,
}

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub values: Vec<Value>,
    /// The values, as they were written.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Size(Size),
}

impl Value {
    /// The number, or the size's area.
    pub fn amount(self) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Size(size) => size.area() as f64,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Size(Size { width, height }) => write!(f, "{width}x{height}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Seeds {
    first: Option<u64>,
    count: u64,
}

/// One run of a sweep.
pub struct Trial {
    /// From 1, among the runs of all parts.
    pub number: u64,
    /// One for each axis.
    pub values: Vec<Value>,
    pub seed: u64,
}

impl Plan {
    /// How many runs this part has.
    pub fn count(&self) -> Result<u64> {
        let total =
            self.axes.iter().try_fold(self.seeds.count, |total, axis| total.checked_mul(axis.values.len() as u64));
        match total {
            Some(total) if total <= MAX_RUNS => Ok(total.saturating_sub(self.part.offset).div_ceil(self.part.stride)),
            _ => Err(Error::new(format!("that is more than {MAX_RUNS} runs")).cure("take fewer values or seeds")),
        }
    }

    /// This part's run at an index. The seed varies fastest, then the last axis.
    pub fn trial(&self, index: u64, usual_seed: u64) -> Trial {
        let place = self.part.offset + index * self.part.stride;
        let seed = self.seed(place % self.seeds.count, usual_seed);
        let mut rest = place / self.seeds.count;
        let mut values = Vec::new();
        for axis in self.axes.iter().rev() {
            let len = axis.values.len() as u64;
            values.insert(0, axis.values[(rest % len) as usize]);
            rest /= len;
        }
        Trial { number: place + 1, values, seed }
    }

    pub fn is_a_part(&self) -> bool {
        self.part.stride > 1
    }

    /// The seed at an index, from 0.
    pub fn seed(&self, index: u64, usual_seed: u64) -> u64 {
        self.seeds.first.unwrap_or(usual_seed).wrapping_add(index)
    }

    pub fn names_its_seeds(&self) -> bool {
        self.seeds.first.is_some()
    }

    pub fn seeds(&self) -> u64 {
        self.seeds.count
    }

    /// This part's runs, for a map that is of so many combinations of values.
    pub fn selection(&self, usual_seed: u64, combinations: u64) -> Selection {
        let count = self.seeds.count;
        let seeds = probability::Seeds { first: self.seed(0, usual_seed), count, runs: count * combinations };
        Selection { part: self.part, seeds }
    }

    pub fn first_values(&self) -> Vec<Value> {
        self.axes.iter().map(|axis| axis.values[0]).collect()
    }

    /// The combinations of the axes' lowest and highest values.
    pub fn corners(&self) -> impl Iterator<Item = Vec<Value>> {
        let count = if self.axes.is_empty() { 0 } else { 1u32 << self.axes.len().min(MAX_CORNER_AXES) };
        (0..count).map(|corner| {
            let end = |(i, axis): (usize, &Axis)| {
                let is_high = (corner >> (i % MAX_CORNER_AXES)) & 1 == 1;
                let further =
                    |end: Value, value: Value| if (value.amount() > end.amount()) == is_high { value } else { end };
                axis.values.iter().copied().fold(axis.values[0], further)
            };
            self.axes.iter().enumerate().map(end).collect()
        })
    }
}

fn seeds(text: &str) -> Parsed<Seeds> {
    let read = || match text.split_once("..") {
        Some((first, last)) => {
            let first: u64 = first.parse().ok()?;
            Some(Seeds { first: Some(first), count: last.parse::<u64>().ok()?.checked_sub(first)?.checked_add(1)? })
        }
        None => Some(Seeds { first: None, count: text.parse().ok().filter(|&count| count > 0)? }),
    };
    read().ok_or("write a count such as 20, or a range such as 101..120".into())
}

fn axis(text: &str) -> Parsed<Axis> {
    let (name, values) = text.split_once('=').ok_or("write NAME=1,2,5 or NAME=0.5..0.7:0.02")?;
    let text = values.into();
    if name == SIZE && values.contains(['x', 'X', '×']) {
        let values = values.split(',').map(|text| size(text).map(Value::Size)).collect::<Parsed<_>>()?;
        return Ok(Axis { name: name.into(), values, text });
    }
    let numbers = match values.split_once("..") {
        Some((low, rest)) => range(low, rest)?,
        None => values.split(',').map(value).collect::<Parsed<_>>()?,
    };
    Ok(Axis { name: name.into(), values: numbers.into_iter().map(Value::Number).collect(), text })
}

/// `rest` is `HIGH:STEP`, or between whole numbers just `HIGH`.
fn range(low: &str, rest: &str) -> Parsed<Vec<f64>> {
    let (high, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let low = number(low)?;
    let high = number(high)?;
    let step = number(step)?;
    let lacks_step = !rest.contains(':') && (low.fract() != 0.0 || high.fract() != 0.0);
    if step <= 0.0 || high < low || lacks_step {
        return Err("write LOW..HIGH:STEP, going upwards, as in 0.5..0.7:0.02".into());
    }
    let steps = ((high - low) / step + 1e-9) as usize;
    if steps >= MAX_VALUES {
        return Err(format!("that is more than {MAX_VALUES} values; take a larger step"));
    }
    // Rounded, so that 0.1 + 0.2 is the 0.3 that `--set` would give.
    let places = (9.0 - step.log10().floor()).clamp(0.0, 300.0) as usize;
    (0..=steps).map(|i| number(&format!("{:.places$}", low + step * i as f64))).collect()
}

#[test]
fn a_range_gives_the_numbers_that_one_would_type() {
    assert_eq!(axis("p=0.1..0.5:0.1").unwrap().values, [0.1, 0.2, 0.3, 0.4, 0.5].map(Value::Number));
    assert_eq!(axis("p=-1..1").unwrap().values, [-1.0, 0.0, 1.0].map(Value::Number));
    assert!(["p=0.1..0.5", "p=3..1", "p=0..1:0", "p=0..1:1e-9", "p="].iter().all(|text| axis(text).is_err()));
}
