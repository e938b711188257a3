//! What a rule is set in, whatever its conditions say: its states, its zones and its neighbourhood.

use crate::inputs::Digit;
use crate::neighbourhood::Stencil;
use crate::ruleset::Definition;
use cellweave_diagnostic::{Error, Result};
use serde::{Deserialize, Serialize};

const MAX_WEIGHT: i64 = 1 << 24;
/// With weights within their limit, multipliers that add up to less than this keep `n` inside 64 bits.
const MAX_SPREAD: i64 = 1 << 36;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub max_state: u8,
    pub max_zone: u8,
    pub stencil: Stencil,
    /// What a neighbour in each state adds to `n`.
    pub weights: Vec<i64>,
}

impl Frame {
    pub fn new(definition: &Definition) -> Result<Self> {
        let Definition { max_state, max_zone, .. } = *definition;
        if max_state == 0 {
            return Err(Error::new("max_state is 0").cure("choose a max_state from 1 to 255"));
        }
        let stencil = Stencil::new(&definition.neighbourhood, definition.radius)?;
        let spread = stencil.spread();
        let weights = (0..=max_state.into()).map(|state| weigh(definition, state, spread)).collect::<Result<_>>()?;
        Ok(Self { max_state, max_zone, stencil, weights })
    }

    pub fn states(&self) -> usize {
        usize::from(self.max_state) + 1
    }

    pub fn zones(&self) -> usize {
        usize::from(self.max_zone) + 1
    }

    /// A result as a state.
    #[inline]
    pub fn clamp(&self, result: i64) -> u8 {
        result.clamp(0, self.max_state.into()) as u8
    }

    /// What a neighbour in `state` adds to a digit, before its multiplier.
    #[inline]
    pub fn weight(&self, digit: Digit, state: u8) -> i64 {
        match digit {
            Digit::N => self.weights[usize::from(state)],
            Digit::Count(counted) => (state == counted).into(),
        }
    }

    /// A digit's value for a cell whose surroundings `at(dx, dy)` gives.
    #[inline]
    pub fn sum(&self, digit: Digit, at: &impl Fn(i32, i32) -> u8) -> i64 {
        self.stencil.sum(|dx, dy| self.weight(digit, at(dx, dy)))
    }

    /// The digit that counts a state, if the state exists.
    pub fn count_of(&self, state: i64) -> Option<Digit> {
        u8::try_from(state).ok().filter(|&state| state <= self.max_state).map(Digit::Count)
    }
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
