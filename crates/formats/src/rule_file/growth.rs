//! Grows a decision tree from a table's transitions.
//!
//! After some inputs have been answered, all that matters is what is left of the transitions that still fit: their
//! *tails*. Equal tails have one number, so that many ways down lead to one list of them, and so to one node.

use super::transitions::{StateSet, Transitions};
use cellweave_engine::{DecisionNode, DecisionTree};
use rustc_hash::FxHashMap;

/// Tails that may be looked at, and children that the tree may have.
const MAX_WORK: usize = 1 << 26;
const MAX_CHILDREN: usize = 1 << 21;
/// What it costs to keep a tail in a list, beside looking at it.
const COST_OF_KEEPING: usize = 4;

/// A transition from one of its inputs on.
#[derive(Clone, Copy)]
struct Tail {
    states: StateSet,
    /// The number of the tail from the next input on.
    rest: u32,
    output: u8,
    /// It fits whatever the states are.
    is_open: bool,
}

/// What belongs to one input.
#[derive(Default)]
struct Level {
    tails: Vec<Tail>,
    numbers: FxHashMap<(StateSet, u32), u32>,
    /// The node for each list of tails.
    known: FxHashMap<Vec<u32>, usize>,
    /// For each tail, the last list that it was put in.
    last_listed: Vec<usize>,
}

struct Growth {
    states: usize,
    levels: Vec<Level>,
    nodes: Vec<DecisionNode>,
    numbers: FxHashMap<DecisionNode, usize>,
    lists: usize,
    work: usize,
}

/// It asks about the inputs in their order. It is `None` where it would be too large.
pub fn grow(transitions: &Transitions) -> Option<DecisionTree> {
    let Transitions { states, inputs, .. } = *transitions;
    let levels = (0..inputs).map(|_| Level::default()).collect();
    let mut growth = Growth { states, levels, nodes: Vec::new(), numbers: FxHashMap::default(), lists: 0, work: 0 };
    let mut tails = Vec::new();
    for transition in &transitions.list {
        let sets = |input: usize| transitions.sets[transition.inputs[input] as usize];
        tails.push(growth.add_tails(sets, transition.output)?);
    }
    let all_states: Vec<u8> = (0..states).map(|state| state as u8).collect();
    let any = StateSet::of(&all_states);
    for &state in &all_states {
        let staying = |input: usize| if input == 0 { StateSet::of(&[state]) } else { any };
        tails.push(growth.add_tails(staying, state)?);
    }
    growth.node(0, tails)?;
    Some(DecisionTree { nodes: growth.nodes })
}

impl Growth {
    /// Gives the number of the longest.
    fn add_tails(&mut self, sets: impl Fn(usize) -> StateSet, output: u8) -> Option<u32> {
        let mut rest = u32::from(output);
        let mut is_open = true;
        for (input, level) in self.levels.iter_mut().enumerate().rev() {
            let states = sets(input);
            is_open &= states.len() == self.states;
            let tail = Tail { states, rest, output, is_open };
            rest = *level.numbers.entry((states, rest)).or_insert_with(|| {
                level.tails.push(tail);
                level.last_listed.push(0);
                level.tails.len() as u32 - 1
            });
        }
        (self.levels.iter().map(|level| level.tails.len()).sum::<usize>() <= MAX_CHILDREN).then_some(rest)
    }

    /// The number of the node that asks about an input, where these tails still fit.
    fn node(&mut self, input: usize, tails: Vec<u32>) -> Option<usize> {
        if let Some(&number) = self.levels[input].known.get(&tails) {
            return Some(number);
        }
        self.work += (tails.len() + COST_OF_KEEPING) * self.states;
        if self.work > MAX_WORK || self.nodes.len() * self.states > MAX_CHILDREN {
            return None;
        }
        let depth = self.levels.len() - input;
        let mut children = Vec::with_capacity(self.states);
        for state in (0..self.states).map(|state| state as u8) {
            children.push(if depth == 1 {
                let mut last_tails = tails.iter().map(|&tail| self.levels[input].tails[tail as usize]);
                last_tails.find(|tail| tail.states.contains(state)).expect("staying always fits").output.into()
            } else {
                let rests = self.rests(input, &tails, state);
                self.work += COST_OF_KEEPING * rests.len();
                self.node(input + 1, rests)?
            });
        }
        let number = *self.numbers.entry(DecisionNode { depth, children }).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        });
        self.levels[input].known.insert(tails, number);
        Some(number)
    }

    /// What is left of some tails once an input is in a state, without what can make no difference.
    fn rests(&mut self, input: usize, tails: &[u32], state: u8) -> Vec<u32> {
        self.lists += 1;
        let [level, next, ..] = &mut self.levels[input..] else { unreachable!("the last input has no rests") };
        let mut rests: Vec<u32> = Vec::new();
        for tail in tails.iter().map(|&tail| &level.tails[tail as usize]).filter(|tail| tail.states.contains(state)) {
            if next.tails[tail.rest as usize].is_open {
                // None after it is reached, and those just before it are needless if they give the same.
                let needed = rests.iter().rposition(|&rest| next.tails[rest as usize].output != tail.output);
                rests.truncate(needed.map_or(0, |last| last + 1));
                rests.push(tail.rest);
                break;
            }
            if std::mem::replace(&mut next.last_listed[tail.rest as usize], self.lists) != self.lists {
                rests.push(tail.rest);
            }
        }
        let give_the_same = |a: &u32, b: &u32| next.tails[*a as usize].output == next.tails[*b as usize].output;
        rests.chunk_by_mut(give_the_same).for_each(<[u32]>::sort_unstable);
        rests
    }
}
