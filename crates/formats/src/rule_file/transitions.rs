//! A table's transitions, spelt out for every symmetry. The first that fits a cell gives its next state, and a cell
//! that none fits stays as it is.

use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Cell, Function, Offset};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const MAX_TRANSITIONS: usize = 1 << 21;
const MAX_INPUTS: usize = 9;

pub fn too_many() -> Error {
    Error::limit(format!(
        "with its symmetries and bound variables, the table passes the limit of {MAX_TRANSITIONS} transitions"
    ))
    .cure("bind fewer variables in one line: use a second name where the values need not be equal")
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        for &state in states {
            set.insert(state);
        }
        set
    }

    /// Says whether it is new.
    pub fn insert(&mut self, state: u8) -> bool {
        let is_new = !self.contains(state);
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
        is_new
    }

    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn lowest(&self) -> u8 {
        (0..=u8::MAX).find(|&state| self.contains(state)).unwrap_or(0)
    }
}

/// The ways in which a line's neighbours may also lie.
pub enum Symmetry {
    /// Each lists, for every neighbour, whose place it takes.
    Listed(Vec<Vec<usize>>),
    AnyOrder,
}

impl Symmetry {
    /// By one of Golly's names, for a ring of this many neighbours.
    pub fn named(name: &str, ring: usize) -> Self {
        // Two neighbours have no other order than their reflection.
        if name == "permute" || name == "reflect" {
            return Self::AnyOrder;
        }
        let turns = name.strip_prefix("rotate").and_then(|rest| rest[..1].parse().ok()).unwrap_or(1);
        let shifts = || (0..turns).map(|turn| turn * ring / turns);
        let mut ways: Vec<Vec<usize>> = shifts().map(|shift| (0..ring).map(|i| (shift + i) % ring).collect()).collect();
        if name.contains("reflect") {
            ways.extend(shifts().map(|shift| (0..ring).map(|i| (shift + ring - i) % ring).collect()));
        }
        Self::Listed(ways)
    }
}

#[derive(Clone, Copy)]
pub struct Transition {
    /// For the cell and then each neighbour, the number of the set that its state must be in.
    pub inputs: [u32; MAX_INPUTS],
    pub output: u8,
}

pub struct Transitions {
    pub states: usize,
    pub inputs: usize,
    pub sets: Vec<StateSet>,
    pub list: Vec<Transition>,
    numbers: FxHashMap<StateSet, u32>,
}

impl Transitions {
    pub fn new(states: usize, inputs: usize) -> Self {
        Self { states, inputs, sets: Vec::new(), list: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn add(&mut self, sets: &[StateSet], output: u8, symmetry: &Symmetry) -> Result<()> {
        let mut transition = Transition { inputs: [0; MAX_INPUTS], output };
        for (input, &set) in transition.inputs.iter_mut().zip(sets) {
            *input = self.number_of(set);
        }
        let ring = 1..self.inputs;
        match symmetry {
            Symmetry::Listed(ways) => {
                let neighbours = &transition.inputs[ring];
                for way in ways {
                    let mut turned = transition;
                    turned.inputs[1..].iter_mut().zip(way).for_each(|(input, &place)| *input = neighbours[place]);
                    self.list.push(turned);
                }
            }
            Symmetry::AnyOrder => {
                transition.inputs[ring.clone()].sort_unstable();
                self.list.push(transition);
                while next_permutation(&mut transition.inputs[ring.clone()]) {
                    self.list.push(transition);
                }
            }
        }
        if self.list.len() > MAX_TRANSITIONS { Err(too_many()) } else { Ok(()) }
    }

    fn number_of(&mut self, set: StateSet) -> u32 {
        *self.numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    /// A condition that tries 64 transitions at a time, for a table whose tree would be too large.
    pub fn matcher(&self, cells: &'static [Offset]) -> Function<Cell> {
        let states = self.states;
        let words = self.list.len().div_ceil(64);
        let members: Vec<Vec<u8>> =
            self.sets.iter().map(|set| (0..=u8::MAX).filter(|&state| set.contains(state)).collect()).collect();
        // For each input in each state, a bit for each transition that allows it.
        let mut masks = vec![0u64; self.inputs * states * words];
        let start_of = move |input: usize, state: usize| (input * states + state) * words;
        for (number, transition) in self.list.iter().enumerate() {
            for (input, &set) in transition.inputs[..self.inputs].iter().enumerate() {
                for &state in &members[set as usize] {
                    masks[start_of(input, state.into()) + number / 64] |= 1 << (number % 64);
                }
            }
        }
        let outputs: Vec<u8> = self.list.iter().map(|transition| transition.output).collect();
        Arc::new(move |cell| {
            let mut starts = [0; MAX_INPUTS];
            for (input, &(dx, dy)) in cells.iter().enumerate() {
                starts[input] = start_of(input, cell.at(dx.into(), dy.into()) as usize);
            }
            let first_fit = (0..words).find_map(|word| {
                let fitting = starts[..cells.len()].iter().fold(u64::MAX, |bits, start| bits & masks[start + word]);
                (fitting != 0).then(|| 64 * word + fitting.trailing_zeros() as usize)
            });
            Ok(first_fit.map_or(cell.s(), |number| outputs[number].into()))
        })
    }
}

/// Puts the items in the next greater order, if there is one. Equal items are not told apart.
fn next_permutation(items: &mut [u32]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = items.iter().rposition(|&item| item > items[pivot]).expect("its neighbour is greater");
    items.swap(pivot, successor);
    items[pivot + 1..].reverse();
    true
}
