//! Chooses one way to write an object, out of all its phases and orientations.
//!
//! A rule need not be the same in a mirror, nor in each generation. So a way of writing counts only if, run from
//! generation 0, it does what the object does.

use crate::apgcode;
use crate::cycle::Cycle;
use crate::object::{Kind, Object};
use crate::observer::Observer;
use cellweave_engine::{Lattice, Point, Rule, Sparse, Turn};

pub fn object_of(observer: &Observer, cycle: &Cycle) -> Object {
    let mut writings = Vec::new();
    for pose in Pose::all(observer.rule()) {
        for (generation, phase) in cycle.phases.iter().enumerate() {
            let (cells, _) = observer.shape_of(&phase.mapped(|place| pose.place(place)));
            writings.push(Writing { cells, generation, pose });
        }
    }
    let is_faithful = |writing: &&Writing| writing.is_faithful(observer, cycle);

    // The fewest cells, as the field counts an object's population, and lying flat.
    writings.sort_by(|one, other| one.cells.cmp(&other.cells));
    writings.sort_by_cached_key(|writing| {
        let bounds = writing.cells.bounds().unwrap_or_default();
        (writing.cells.population(), bounds.height, bounds.width)
    });
    let plainest = writings.iter().find(is_faithful).expect("the first phase as it lies is faithful");
    let mut object = Object {
        period: cycle.period(),
        displacement: plainest.pose.turn(cycle.displacement),
        cells: plainest.cells.clone(),
        lattice: observer.rule().lattice(),
        apgcode: None,
    };
    if observer.rule().max_state() == 1 {
        let mut coded: Vec<(String, &Writing)> =
            writings.iter().filter_map(|writing| Some((apgcode::wechsler(&writing.cells)?, writing))).collect();
        coded.sort_by_cached_key(|(code, _)| (code.len(), code.clone()));
        let prefix = match object.kind() {
            Kind::StillLife => format!("xs{}", object.cells.population()),
            Kind::Oscillator => format!("xp{}", object.period),
            Kind::Spaceship => format!("xq{}", object.period),
        };
        let shortest = coded.iter().find(|(_, writing)| is_faithful(writing));
        object.apgcode = shortest.map(|(code, _)| format!("{prefix}_{code}"));
    }
    object
}

/// One phase of a cycle, in one pose.
struct Writing {
    cells: Sparse,
    generation: usize,
    pose: Pose,
}

impl Writing {
    fn is_faithful(&self, observer: &Observer, cycle: &Cycle) -> bool {
        let expected = |later: usize| cycle.at(self.generation + later).mapped(|place| self.pose.place(place));
        let period = cycle.phases.len();
        observer.future_of(&expected(0)).take(period).eq((1..=period).map(expected))
    }
}

/// A symmetry of the lattice, and then a shift among the blocks.
#[derive(Clone, Copy)]
struct Pose {
    /// Where one step to the right goes, and one step down.
    right: Point,
    down: Point,
    shift: Point,
}

impl Pose {
    fn all(rule: &Rule) -> Vec<Self> {
        /// A hexagon's neighbours, in order around it.
        const AROUND: [Point; 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
        let axes: Vec<(Point, Point)> = match rule.lattice() {
            Lattice::Square => Turn::ALL.iter().map(|turn| (turn.apply((1, 0)), turn.apply((0, 1)))).collect(),
            // Down is two sixths of a turn from right, or in a mirror four.
            Lattice::Hex => (0..6).flat_map(|i| [2, 4].map(|sixths| (AROUND[i], AROUND[(i + sixths) % 6]))).collect(),
        };
        let shifts: &[Point] = if rule.has_blocks() { &[(0, 0), (1, 0), (0, 1), (1, 1)] } else { &[(0, 0)] };
        axes.into_iter()
            .flat_map(|(right, down)| shifts.iter().map(move |&shift| Self { right, down, shift }))
            .collect()
    }

    fn turn(self, (x, y): Point) -> Point {
        (x * self.right.0 + y * self.down.0, x * self.right.1 + y * self.down.1)
    }

    fn place(self, place: Point) -> Point {
        let (x, y) = self.turn(place);
        (x + self.shift.0, y + self.shift.1)
    }
}
