//! How an organism turns what it sees into a move.

use std::sync::Arc;

/// An organism's own numbers. The first 8 begin as the genes of its behaviour, which it inherits, and the others as 0.
/// What it writes here lasts for its life, and is not inherited.
pub type Memory = [f32; 16];

/// Chooses organisms' moves. It must depend on its arguments alone, so that a seed fixes the whole history.
pub trait Policy: Send + Sync {
    /// Chooses one move. To learn, change `memory` according to [`Senses::reward`].
    fn choose(&self, senses: &Senses, memory: &mut Memory) -> Move;
}

/// A policy, with the name by which a saved run notices that it has been opened under another.
#[derive(Clone)]
pub struct NamedPolicy {
    pub(crate) name: &'static str,
    pub(crate) policy: Arc<dyn Policy>,
}

impl NamedPolicy {
    /// Its name is that of its type.
    pub fn of<P: Policy + 'static>(policy: P) -> Self {
        Self { name: std::any::type_name::<P>(), policy: Arc::new(policy) }
    }
}

impl Default for NamedPolicy {
    fn default() -> Self {
        Self { name: "built-in", policy: Arc::new(Learner) }
    }
}

/// What an organism knows when it chooses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Senses<'a> {
    /// One line of sight for each direction of the lattice.
    pub lines: &'a [Line],
    /// The most cells that it can move in a turn.
    pub speed: usize,
    /// How many cells far it sees.
    pub sight: usize,
    /// Its energy.
    pub energy: f32,
    /// The line that it last moved along.
    pub heading: Option<usize>,
    /// What its last move brought: the food that it ate, less the cost of moving.
    pub reward: f32,
    /// Its inherited rate of learning; 0 when learning is switched off.
    pub learning_rate: f32,
    /// How often it should try a move at random.
    pub exploration: f32,
    /// Fresh random numbers in `0.0..1.0`.
    pub random: [f32; 3],
}

/// What an organism sees in one direction, from the cells of its body that face that way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One step in this direction.
    pub direction: (i32, i32),
    /// How many live cells lie 1, 2, 3, … steps away.
    pub food: [u8; 19],
    /// How many steps away the first thing in the way lies, if it is in sight: a body, water or the border.
    pub obstacle: Option<usize>,
}

/// A move of some steps along one of [`Senses::lines`]. It ends early at the organism's speed, or at an obstacle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Move {
    /// Which line to follow.
    pub line: usize,
    /// How far; 0 stays put.
    pub steps: usize,
}

/// The built-in policy. It values each move as a weighted sum of eight features, takes the best, and corrects the
/// weights by temporal-difference learning. Its memory is the weights, then the features of its last move.
pub struct Learner;

/// How much the value of the next move counts towards that of this one.
const DISCOUNT: f32 = 0.5;

type Features = [f32; 8];

/// A move, and what the learner knows of it.
#[derive(Clone, Copy)]
struct Candidate {
    chosen: Move,
    features: Features,
}

fn dot(a: &Features, b: &Features) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Visits every move but staying put. Equal moves are told apart by their order, so that begins at a random line.
#[inline]
fn for_each_move(senses: &Senses, mut visit: impl FnMut(Candidate)) {
    let lines = senses.lines.len();
    let first = (senses.random[2] * lines as f32) as usize;
    for number in (0..lines).map(|i| (i + first) % lines) {
        let line = &senses.lines[number];
        let free = line.obstacle.map_or(usize::MAX, |distance| distance - 1);
        let mut eaten = 0.0;
        let mut beyond: f32 = line.food[..senses.sight].iter().map(|&food| f32::from(food)).sum();
        for steps in 1..=senses.speed {
            let food = if steps <= free { line.food[steps - 1].into() } else { 0.0 };
            eaten += food;
            beyond -= food;
            let distance = steps.min(free) as f32 / 4.0;
            let is_blocked = f32::from(steps > free);
            let unseen_distance = steps.min(free).saturating_sub(senses.sight) as f32 / 4.0;
            let goes_straight_on = f32::from(senses.heading == Some(number));
            let features =
                [eaten, beyond.min(4.0) / 2.0, distance, is_blocked, unseen_distance, goes_straight_on, 0.0, 1.0];
            visit(Candidate { chosen: Move { line: number, steps }, features });
        }
    }
}

impl Policy for Learner {
    fn choose(&self, senses: &Senses, memory: &mut Memory) -> Move {
        let [weights, last] = memory.as_chunks_mut::<8>().0 else { unreachable!("a memory is two sets of eight") };
        // The last two features are staying put, and a constant.
        let mut best = Candidate { chosen: Move::default(), features: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0] };
        let mut best_value = dot(weights, &best.features);
        let [explore, which, _] = senses.random;
        let moves = senses.lines.len() * senses.speed;
        let to_try = (explore < senses.exploration).then_some((which * moves as f32) as usize);
        let mut tried = None;
        let mut number = 0;
        for_each_move(senses, |candidate| {
            let value = dot(weights, &candidate.features);
            if value > best_value {
                best = candidate;
                best_value = value;
            }
            if to_try == Some(number) {
                tried = Some(candidate);
            }
            number += 1;
        });
        let error = senses.reward + DISCOUNT * best_value - dot(weights, last);
        let step = senses.learning_rate * error / (1.0 + dot(last, last));
        for (weight, feature) in weights.iter_mut().zip(&*last) {
            *weight = (*weight + step * feature).clamp(-100.0, 100.0);
        }
        let Candidate { chosen, features } = tried.unwrap_or(best);
        *last = features;
        chosen
    }
}

/// A fixed policy to compare with: it heads for the nearest food that it sees, and wanders when it sees none.
pub struct Forager;

impl Policy for Forager {
    fn choose(&self, senses: &Senses, _: &mut Memory) -> Move {
        let lines = senses.lines.len();
        let first = (senses.random[0] * lines as f32) as usize;
        let nearest =
            |line: usize| Some(Move { line, steps: 1 + senses.lines[line].food.iter().position(|&food| food > 0)? });
        let seen = (0..lines).filter_map(|i| nearest((first + i) % lines)).min_by_key(|towards| towards.steps);
        seen.unwrap_or(Move { line: first, steps: senses.speed })
    }
}
