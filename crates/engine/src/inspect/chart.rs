//! A table of conditions as a picture: the next state, by the cell's state and by the sum that it looks at.

use crate::rule::Rule;
use crate::world::World;
use cellweave_ir::inputs::{Digit, Inputs};
use cellweave_ir::table::{Outcome, Scale, Table};
use cellweave_space::geometry::Rect;
use serde::{Deserialize, Serialize};

const MAX_COLUMNS: usize = 256;
/// Neighbours that may be read to learn which spots are in use. A larger board is sampled.
const READING_BUDGET: usize = 300_000;

/// A row for each state, and columns spread evenly over the values of that row's sum.
#[derive(Clone, Serialize, Deserialize)]
pub struct Chart {
    pub zone: u8,
    /// Each row's sum.
    pub axes: Vec<Digit>,
    pub columns: usize,
    /// Row by row.
    pub spots: Vec<Spot>,
    /// Whether it shows all of the rule in its zone: no state looks at a second sum, and no value is left out.
    pub is_whole: bool,
    /// The spot of the cell that it was made for.
    pub pointed: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spot {
    pub value: i64,
    pub next: u8,
    /// Whether `next` is only the likeliest state.
    pub by_chance: bool,
    pub in_use: bool,
}

impl Chart {
    /// The chart of one zone, if the conditions became a table. Sums that a row does not show are at their lowest.
    pub fn of_zone(rule: &Rule, zone: u8) -> Option<Self> {
        Some(Self::new(rule.table()?, zone, None))
    }

    /// The chart for a cell that is pointed at, with the spots marked that the cells of `area` use.
    pub fn of_world(world: &World, area: Rect, pointed: Option<&Inputs>) -> Option<Self> {
        let table = world.rule().table()?;
        let mut chart = Self::new(table, pointed.map_or(0, |inputs| inputs.zone), pointed);
        let axes = axes(table);
        // Cells of the plane cost more to find.
        let cost = table.frame.stencil.terms.len().max(1) * if world.rect().is_some() { 1 } else { 8 };
        let budget = READING_BUDGET / cost;
        let stride = (area.area() as f64 / budget.max(1) as f64).sqrt().ceil().max(1.0) as usize;
        for y in (area.y..area.bottom()).step_by(stride).take(budget) {
            for x in (area.x..area.right()).step_by(stride).take(budget) {
                if world.ground().zone(x, y) == chart.zone {
                    let s = world.get(x, y);
                    let digit = axes[usize::from(s)];
                    let index = chart.index(s, table.scale(digit), table.frame.sum(digit, &world.around(x, y)));
                    chart.spots[index].in_use = true;
                }
            }
        }
        chart.pointed = pointed.and_then(|inputs| {
            let digit = axes[usize::from(inputs.s)];
            Some(chart.index(inputs.s, table.scale(digit), inputs.sum(digit)?))
        });
        Some(chart)
    }

    fn new(table: &Table, zone: u8, pointed: Option<&Inputs>) -> Self {
        let axes = axes(table);
        let longest = axes.iter().map(|&digit| table.scale(digit).size as usize).max().unwrap_or(1);
        let columns = longest.min(MAX_COLUMNS);
        let unshown = |digit| pointed.and_then(|inputs| inputs.sum(digit)).unwrap_or(table.scale(digit).low);
        let mut spots = Vec::new();
        for (s, &axis) in (0..=table.frame.max_state).zip(&axes) {
            let scale = table.scale(axis);
            for column in 0..columns as u64 {
                let value = scale.value(column * scale.size / columns as u64);
                let outcome = table.look_up(zone, s, |digit| if digit == axis { value } else { unshown(digit) });
                let by_chance = matches!(outcome, Outcome::Lottery(_));
                spots.push(Spot { value, next: outcome.likeliest(), by_chance, in_use: false });
            }
        }
        let is_whole = longest == columns && table.blocks.iter().all(|block| block.digits.len() <= 1);
        Self { zone, axes, columns, spots, is_whole, pointed: None }
    }

    fn index(&self, s: u8, scale: Scale, value: i64) -> usize {
        let column = (scale.place(value) * self.columns).div_ceil(scale.size as usize);
        usize::from(s) * self.columns + column.min(self.columns - 1)
    }
}

/// The sum of each state's row. A state that looks at none takes the rule's first.
fn axes(table: &Table) -> Vec<Digit> {
    let usual = table.all_digits().first().copied().unwrap_or(Digit::N);
    table.blocks.iter().map(|block| block.digits.first().copied().unwrap_or(usual)).collect()
}
