//! Rules that Golly does not have, against what one would write in Rust without tables or vectors: a loop that calls
//! the rule's logic, inlined, for each cell.

use crate::harness::{Bench, measure, print, timed};
use crate::rules::row;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, Grid, Random, Stream, World};

const SIDE: usize = 1024;
const GENERATIONS: u64 = 20;

const MANY_STATES: &str = "#{ max_state: 255, conditions: [
    |n, s| (n + s) / 9, |n, s| s + 2 + n % 3, |n, s| if s == 255 { 0 } else { s },
] }";

const SAND_IN_BLOCKS: &str = "
const AIR = 0;
const FIRE = 1;
const WATER = 2;
const SAND = 3;
const PLANT = 4;
const EMBER = 5;
const GROWTH = 0.004;

// Of what can move, the heavier sinks through the lighter. Fire is lighter than air.
fn sinks(upper, lower) {
    let weight = [1, 0, 2, 3, 9, 9, 9];
    upper <= SAND && weight[upper] > weight[lower]
}
fn flow(left, right) { if left <= WATER && right <= WATER { [right, left] } else { [left, right] } }

#{
    max_state: 6,
    conditions: [
        |n, s| if s == WATER {
            // Only a plant's tips grow, and only upwards.
            let is_above_a_tip = count(PLANT) == 1 && PLANT in [at(-1, 1), at(0, 1), at(1, 1)];
            if is_above_a_tip && chance(GROWTH) { PLANT } else { WATER }
        } else if s == PLANT {
            if count(FIRE) + count(EMBER) > 0 && chance(0.08) { EMBER } else { PLANT }
        } else if s == EMBER || s == FIRE {
            if count(WATER) > 0 || chance(0.04) { AIR } else { s }
        } else if s == AIR && at(0, 1) == EMBER {
            if chance(0.5) { FIRE } else { AIR }
        } else {
            s
        },
    ],
    // a and b lie above c and d. Water that does not fall flows sideways, which is why it does not heap up.
    block_rule: |a, b, c, d| {
        if chance(0.45) { flow(a, b) + flow(c, d) }
        else if sinks(a, c) && sinks(b, d) { [c, d, a, b] }
        else if sinks(a, c) { [c, b, a, d] }
        else if sinks(b, d) { [a, d, c, b] }
        else if sinks(a, d) && b <= WATER { [d, b, c, a] }
        else if sinks(b, c) && a <= WATER { [a, c, b, d] }
        else { flow(a, b) + flow(c, d) }
    },
}";

pub fn run(bench: &Bench) -> Result<()> {
    print("Rates in 10^9 cells/s   kernel      loop  all threads   ratio  one thread   ratio")?;
    let random = || Random::new(1, Stream::Tools, 0, 0);
    race(bench, "256 states", MANY_STATES, |board, _| board.apply(many_states))?;
    race(bench, "Langton's ant", "langtons-ant", |board, _| board.apply(ant))?;
    race(bench, "Plurality vote", "plurality", |board, _| board.apply(plurality))?;
    let mut lightning = random();
    race(bench, "Forest fire", "forest-fire", |board, _| board.apply(|cell| forest_fire(cell, &mut lightning)))?;
    let mut dice = random();
    race(bench, "Sand in blocks", SAND_IN_BLOCKS, |board, generation| {
        board.apply(|cell| sand::react(cell, &mut dice));
        board.apply_to_blocks(generation, |block| sand::fall(block, &mut dice));
    })
}

fn race(bench: &Bench, label: &str, ruleset: &str, mut step: impl FnMut(&mut Board, u64)) -> Result<()> {
    let world = bench.soup(ruleset, SIDE, Edges::Torus, 0.8)?.world;
    let mut last = None;
    let plain = measure(|| {
        let board = last.insert(Board::of(&world));
        timed(|| {
            (0..GENERATIONS).for_each(|generation| step(board, generation));
            Ok(())
        })
    })?;
    let mut ours = world.clone();
    ours.step(GENERATIONS)?;
    if last.is_some_and(|board| !board.agrees_with(&ours)) {
        return Err(Error::new(format!("the plain loop for {label} runs another rule")).cure("report this as a bug"));
    }
    row(bench, label, &world, GENERATIONS, Some(plain))
}

/// How far the rules here look.
const REACH: usize = 3;
const STRIDE: usize = SIDE + 2 * REACH;

/// A torus with a copied margin, so that the edges cost a cell nothing.
struct Board {
    old: Vec<u8>,
    new: Vec<u8>,
}

struct Cell<'a> {
    /// From the top left of its square to the bottom right.
    square: &'a [u8; 2 * REACH * STRIDE + 2 * REACH + 1],
}

impl Cell<'_> {
    #[inline(always)]
    fn at(&self, dx: isize, dy: isize) -> u8 {
        self.square[REACH.wrapping_add_signed(dy) * STRIDE + REACH.wrapping_add_signed(dx)]
    }

    #[inline(always)]
    fn moore(&self) -> [u8; 8] {
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)].map(|(dx, dy)| self.at(dx, dy))
    }

    #[inline(always)]
    fn count(&self, state: u8) -> usize {
        self.moore().iter().filter(|&&neighbour| neighbour == state).count()
    }
}

impl Board {
    fn of(world: &World) -> Self {
        let mut old = vec![0; STRIDE * STRIDE];
        let grid = world.read(world.rect().unwrap_or_default());
        for y in 0..SIDE {
            old[index(0, y)..][..SIDE].copy_from_slice(grid.row(y));
        }
        Self { new: old.clone(), old }
    }

    fn apply(&mut self, mut next: impl FnMut(Cell) -> u8) {
        self.copy_margins();
        for y in 0..SIDE {
            let squares = self.old[y * STRIDE..].array_windows();
            for (cell, square) in self.new[index(0, y)..][..SIDE].iter_mut().zip(squares) {
                *cell = next(Cell { square });
            }
        }
        std::mem::swap(&mut self.old, &mut self.new);
    }

    fn apply_to_blocks(&mut self, generation: u64, mut next: impl FnMut([u8; 4]) -> [u8; 4]) {
        let corners = || (generation as usize % 2..SIDE).step_by(2).map(|first| (first, (first + 1) % SIDE));
        for (top, bottom) in corners() {
            for (left, right) in corners() {
                let places = [index(left, top), index(right, top), index(left, bottom), index(right, bottom)];
                let states = next(places.map(|place| self.old[place]));
                places.into_iter().zip(states).for_each(|(place, state)| self.old[place] = state);
            }
        }
    }

    fn copy_margins(&mut self) {
        for row in self.old.chunks_mut(STRIDE) {
            row.copy_within(SIDE..SIDE + REACH, 0);
            row.copy_within(REACH..2 * REACH, SIDE + REACH);
        }
        self.old.copy_within(SIDE * STRIDE..(SIDE + REACH) * STRIDE, 0);
        self.old.copy_within(REACH * STRIDE..2 * REACH * STRIDE, (SIDE + REACH) * STRIDE);
    }

    /// Cell for cell; or, since the two draw other numbers, with each state's count within 1% of the board.
    fn agrees_with(&self, world: &World) -> bool {
        let cells = (0..SIDE).flat_map(|y| &self.old[index(0, y)..][..SIDE]).copied().collect();
        let grid = Grid { width: SIDE, height: SIDE, cells };
        if !world.rule().has_chance() {
            return grid == world.read(grid.rect_at(0, 0));
        }
        let count = |state: u8| grid.cells.iter().filter(|&&cell| cell == state).count();
        (0..).zip(world.census()).all(|(state, ours)| count(state).abs_diff(ours as usize) < SIDE * SIDE / 100)
    }
}

fn index(x: usize, y: usize) -> usize {
    (y + REACH) * STRIDE + x + REACH
}

fn many_states(cell: Cell) -> u8 {
    let n: i32 = cell.moore().into_iter().map(i32::from).sum();
    let s = (n + i32::from(cell.at(0, 0))) / 9;
    let s = (s + 2 + n % 3).min(255);
    if s == 255 { 0 } else { s as u8 }
}

fn ant(cell: Cell) -> u8 {
    let leaves = |state: u8, heading: u8| {
        let turn = if state.is_multiple_of(2) { 1 } else { 3 };
        state > 1 && (state / 2 - 1 + turn) % 4 == heading
    };
    let s = cell.at(0, 0);
    let colour = if s > 1 { 1 - s % 2 } else { s };
    for (heading, (dx, dy)) in (0..).zip([(0, -1), (1, 0), (0, 1), (-1, 0)]) {
        if leaves(cell.at(-dx, -dy), heading) {
            return colour + 2 + 2 * heading;
        }
    }
    colour
}

fn plurality(cell: Cell) -> u8 {
    let mut counts = [0u8; 8];
    for dy in -3..4 {
        for dx in -3..4 {
            if dx * dx + dy * dy <= 12 && (dx, dy) != (0, 0) {
                counts[usize::from(cell.at(dx, dy) % 8)] += 1;
            }
        }
    }
    let votes = |colour: u8| counts[usize::from(colour % 8)];
    (0..8).fold(cell.at(0, 0), |winner, colour| if votes(colour) > votes(winner) { colour } else { winner })
}

fn forest_fire(cell: Cell, random: &mut Random) -> u8 {
    let is_near_fire = || [(0, -1), (-1, 0), (1, 0), (0, 1)].iter().any(|&(dx, dy)| cell.at(dx, dy) == 2);
    match cell.at(0, 0) {
        0 => random.chance(0.01).into(),
        1 => 1 + u8::from(is_near_fire() || random.chance(0.000_03)),
        _ => 0,
    }
}

mod sand {
    use super::{Cell, Random};

    const AIR: u8 = 0;
    const FIRE: u8 = 1;
    const WATER: u8 = 2;
    const SAND: u8 = 3;
    const PLANT: u8 = 4;
    const EMBER: u8 = 5;

    pub fn react(cell: Cell, random: &mut Random) -> u8 {
        let is_above_a_tip = || cell.count(PLANT) == 1 && (-1..=1).any(|dx| cell.at(dx, 1) == PLANT);
        match cell.at(0, 0) {
            WATER if is_above_a_tip() && random.chance(0.004) => PLANT,
            PLANT if cell.count(FIRE) + cell.count(EMBER) > 0 && random.chance(0.08) => EMBER,
            EMBER | FIRE if cell.count(WATER) > 0 || random.chance(0.04) => AIR,
            AIR if cell.at(0, 1) == EMBER && random.chance(0.5) => FIRE,
            s => s,
        }
    }

    pub fn fall([a, b, c, d]: [u8; 4], random: &mut Random) -> [u8; 4] {
        let weight = |state: u8| [1, 0, 2, 3, 9, 9, 9][usize::from(state)];
        let sinks = |upper, lower| upper <= SAND && weight(upper) > weight(lower);
        let flow = |left, right| if left <= WATER && right <= WATER { (right, left) } else { (left, right) };
        let sideways = || {
            let ((a, b), (c, d)) = (flow(a, b), flow(c, d));
            [a, b, c, d]
        };
        match (sinks(a, c), sinks(b, d)) {
            _ if random.chance(0.45) => sideways(),
            (true, true) => [c, d, a, b],
            (true, false) => [c, b, a, d],
            (false, true) => [a, d, c, b],
            _ if sinks(a, d) && b <= WATER => [d, b, c, a],
            _ if sinks(b, c) && a <= WATER => [a, c, b, d],
            _ => sideways(),
        }
    }
}
