//! Parts a cycle into the objects that only lie near each other, such as the four blinkers of a traffic light.
//!
//! A live cell belongs with those that were around it a generation before. That leaves one way to depend on another
//! object: it may keep a cell dead, as the two halves of an aircraft carrier do. Running each part alone shows where.

use crate::cycle::Cycle;
use crate::grouping::gathered;
use crate::observer::Observer;
use cellweave_engine::{LiveCell, Offset, Rect, Rule, Sparse};
use petgraph::unionfind::UnionFind;
use std::collections::BTreeSet;

/// The first phase of each part.
pub fn parts(observer: &Observer, cycle: &Cycle) -> Vec<Sparse> {
    let mut lineages = Lineages::of(cycle, observer.rule());
    loop {
        let parts = gathered(&lineages.sets, cycle.phases[0].cells().chunks(1));
        if parts.len() == 1 {
            return parts;
        }
        // All are found before any is joined, so that the result does not depend on which way up the cells lie.
        let bonds: Vec<Vec<usize>> = parts.iter().flat_map(|part| lineages.bonds_of(part, observer)).collect();
        let mut has_joined = false;
        for bond in &bonds {
            for &cell in bond {
                has_joined |= lineages.sets.union(bond[0], cell);
            }
        }
        if !has_joined {
            return parts;
        }
    }
}

/// The live cells of all phases, numbered in order, in sets that belong together.
struct Lineages<'a> {
    cycle: &'a Cycle,
    /// The number of each phase's first cell.
    firsts: Vec<usize>,
    sets: UnionFind<usize>,
    reach: i64,
    /// Unless any cell within reach may matter.
    neighbours: Option<BTreeSet<Offset>>,
}

impl<'a> Lineages<'a> {
    fn of(cycle: &'a Cycle, rule: &Rule) -> Self {
        let mut firsts = Vec::new();
        let mut total = 0;
        for phase in &cycle.phases {
            firsts.push(total);
            total += phase.population();
        }
        let neighbours = (!rule.has_blocks()).then(|| rule.neighbours().into_iter().chain([(0, 0)]).collect());
        let mut lineages = Self { cycle, firsts, sets: UnionFind::new(total), reach: rule.reach() as i64, neighbours };
        for generation in 0..cycle.phases.len() {
            let next = cycle.at(generation + 1);
            for (child, cell) in (lineages.first_of(generation + 1)..).zip(next.cells()) {
                for parent in lineages.around(cell, generation) {
                    lineages.sets.union(child, parent);
                }
            }
        }
        lineages
    }

    fn first_of(&self, generation: usize) -> usize {
        self.firsts[generation % self.firsts.len()]
    }

    /// The cells of a generation that have a say in what a place becomes.
    fn around(&self, place: &LiveCell, generation: usize) -> Vec<usize> {
        let has_a_say = |cell: &LiveCell| {
            let offset = ((cell.x - place.x) as i32, (cell.y - place.y) as i32);
            self.neighbours.as_ref().is_none_or(|neighbours| neighbours.contains(&offset))
        };
        let near = self.cycle.phases[generation].within(Rect::new(place.x, place.y, 1, 1).grown(self.reach));
        near.filter(|(_, cell)| has_a_say(cell)).map(|(number, _)| self.first_of(generation) + number).collect()
    }

    /// Where a part by itself first goes otherwise than in the whole: the cells around each such place.
    fn bonds_of(&self, part: &Sparse, observer: &Observer) -> Vec<Vec<usize>> {
        let first_cell = self.cycle.phases[0].cells().partition_point(|cell| *cell < part.cells()[0]);
        for (generation, alone) in observer.future_of(part).take(self.cycle.phases.len()).enumerate() {
            let whole = self.cycle.at(generation + 1);
            let numbered = (self.first_of(generation + 1)..).zip(whole.cells());
            let own = numbered.filter(|&(number, _)| self.sets.equiv(number, first_cell));
            let expected: BTreeSet<&LiveCell> = own.map(|(_, cell)| cell).collect();
            let found: BTreeSet<&LiveCell> = alone.cells().iter().collect();
            if found != expected {
                return found.symmetric_difference(&expected).map(|place| self.around(place, generation)).collect();
            }
        }
        Vec::new()
    }
}
