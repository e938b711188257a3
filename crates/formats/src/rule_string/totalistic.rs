//! A B/S or Generations rule as its lists of counts, which can be changed one by one.

use super::notation::{CENTRE, SHAPES};
use cellweave_engine::Rule;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totalistic {
    /// For each number of live neighbours from 0 up, whether a dead cell is born, and whether a live one survives.
    pub birth: Vec<bool>,
    pub survival: Vec<bool>,
    pub states: usize,
    /// That of its neighbourhood.
    letter: String,
}

impl Totalistic {
    /// It goes by what the rule does, however that was written.
    pub fn of(rule: &Rule) -> Option<Self> {
        if !rule.is_local() || !super::describe::is_life_like(rule) {
            return None;
        }
        Self::of_blocks(&rule.truth_table(0)?.map(|state| state == 1), rule.states())
    }

    /// From whether the centre of each block is alive next.
    pub(super) fn of_blocks(alive: &[bool; 512], states: usize) -> Option<Self> {
        SHAPES.iter().find_map(|shape| {
            let neighbours = shape.cells.count_ones() as usize;
            let count = |block: usize| (block & shape.cells).count_ones() as usize;
            let list = |centre: usize| {
                let blocks = (0..512).filter(|block| block & CENTRE == centre);
                let mut list = vec![false; neighbours + 1];
                blocks.clone().for_each(|block| list[count(block)] = alive[block]);
                blocks.into_iter().all(|block| list[count(block)] == alive[block]).then_some(list)
            };
            Some(Self { birth: list(0)?, survival: list(CENTRE)?, states, letter: shape.letter.into() })
        })
    }
}

/// Its standard rule string.
impl fmt::Display for Totalistic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = |list: &[bool]| -> String { ('0'..).zip(list).filter(|(_, has)| **has).map(|(n, _)| n).collect() };
        let birth = digits(&self.birth);
        let survival = digits(&self.survival);
        let Self { states, letter, .. } = self;
        match states {
            2 => write!(f, "B{birth}/S{survival}{letter}"),
            _ => write!(f, "{survival}/{birth}/{states}{letter}"),
        }
    }
}
