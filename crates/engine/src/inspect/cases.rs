//! A rule in one dimension as Wolfram draws it: what becomes of a cell in each of the eight cases.

use crate::world::World;
use cellweave_space::geometry::{Point, Rect};
use serde::{Deserialize, Serialize};

/// Of a truth table's index: the bit of the cell itself, and how many bits follow those of the row above it.
const OWN_BIT: usize = 1 << 4;
const LOWER_ROWS: usize = 6;

/// A case is three cells in a row, read from the left as a binary number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EightCases {
    /// Wolfram's: its bit for each case is the next state.
    pub number: u8,
    /// The three lie above an empty cell, so that time runs down the world. Otherwise the cell is the middle one.
    pub are_above: bool,
    /// That of the cell which it was made for.
    pub pointed: Option<u8>,
}

impl EightCases {
    /// If the world has two states, and each cell follows from three in a row.
    pub fn of_world(world: &World, pointed: Option<Point>) -> Option<Self> {
        let rule = world.rule();
        if rule.max_state() != 1 || rule.max_zone() > 0 || rule.has_blocks() || rule.takes_turns() {
            return None;
        }
        let truth_table = rule.truth_table(0)?;
        let (number, are_above) = match world.rect() {
            Some(row) if row.height == 1 => (number_in_one_row(world, row, &truth_table)?, false),
            _ => (number_of_the_row_above(&truth_table)?, true),
        };
        let dy = -i32::from(are_above);
        let case_at = |(x, y): Point| (-1..=1).fold(0, |case, dx| 2 * case + world.around(x, y)(dx, dy));
        Some(Self { number, are_above, pointed: pointed.map(case_at) })
    }

    pub fn next_state(self, case: u8) -> u8 {
        self.number >> case & 1
    }
}

/// The edges decide what a cell sees above and below it: nothing, its own row, or a part of that far away.
fn number_in_one_row(world: &World, row: Rect, truth_table: &[u8; 512]) -> Option<u8> {
    // Not the middle cell, which a twisted edge joins to itself.
    let own = 1.min(row.width - 1);
    let mut number = 0;
    for case in 0..8 {
        let mut block = 0;
        for (x, y) in Rect::new(own - 1, -1, 3, 3).cells() {
            let state = match world.resolve(x, y).map(|(column, _)| column - own) {
                None => 0,
                Some(dx @ -1..=1) => case >> (1 - dx) & 1,
                Some(_) => return None,
            };
            block = 2 * block + state;
        }
        number |= truth_table[block] << case;
    }
    Some(number)
}

fn number_of_the_row_above(truth_table: &[u8; 512]) -> Option<u8> {
    let outcome = |case: usize| truth_table[case << LOWER_ROWS];
    let mut empty_cells = (0..512).filter(|block| block & OWN_BIT == 0);
    let ignores_all_else = empty_cells.all(|block| truth_table[block] == outcome(block >> LOWER_ROWS));
    let number = (0..8).map(|case| outcome(case) << case).sum();
    (ignores_all_else && ![0, u8::MAX].contains(&number)).then_some(number)
}
