//! Divides ash into groups that each repeat by themselves, and that will never meet.
//!
//! Finding such groups is the proof that a soup has settled.

use crate::cycle::Cycle;
use crate::observer::Observer;
use cellweave_engine::{LiveCell, Point, Rect, Sparse};
use petgraph::unionfind::UnionFind;
use std::collections::{BTreeMap, BTreeSet};

/// The parts of one object may lie this many times the rule's reach apart.
const MAX_GAP: i64 = 32;
/// With more shapes than this that do not repeat, the cells are taken to be still active.
const MAX_LOOSE_SHAPES: usize = 16;

/// None has a period above `longest`.
pub fn groups(observer: &mut Observer, cells: &Sparse, longest: usize) -> Option<Vec<Sparse>> {
    let reach = observer.rule().reach() as i64;
    // Cells any further apart have no neighbour in common.
    let range = 2 * reach;
    let mut groups = clusters(cells, range);
    let mut gap = range;
    let mut loose_shapes = BTreeSet::new();
    loop {
        let mut tracks = Vec::new();
        for group in &groups {
            let (shape, place) = observer.shape_of(group);
            let cycle = observer.cycle_of(&shape, longest);
            if cycle.is_none() {
                loose_shapes.insert(shape);
            }
            if loose_shapes.len() > MAX_LOOSE_SHAPES {
                return None;
            }
            tracks.push(cycle.map(|cycle| Track::of(&cycle, place)));
        }
        let mut sets = UnionFind::new(groups.len());
        if tracks.iter().any(Option::is_none) {
            // What does not repeat by itself may be a piece of something larger.
            gap *= 2;
            if gap > MAX_GAP * reach {
                return None;
            }
            let boxes: Vec<Rect> = groups.iter().filter_map(Sparse::bounds).collect();
            for piece in (0..groups.len()).filter(|&piece| tracks[piece].is_none()) {
                let around = boxes[piece].grown(gap);
                for other in (0..groups.len()).filter(|&other| around.intersection(boxes[other]).is_some()) {
                    sets.union(piece, other);
                }
            }
        } else {
            let tracks: Vec<Track> = tracks.into_iter().flatten().collect();
            if !join_companions(&tracks, range, &mut sets)? {
                return Some(groups);
            }
        }
        groups = gathered(&sets, groups.iter().map(Sparse::cells));
    }
}

/// Joins those that travel side by side, and says whether there were any. Gives `None` if two are going to collide.
fn join_companions(tracks: &[Track], range: i64, sets: &mut UnionFind<usize>) -> Option<bool> {
    let mut has_joined = false;
    for (one, track) in tracks.iter().enumerate() {
        for other in (0..one).filter(|&other| track.ever_nears(&tracks[other], range)) {
            if track.velocity != tracks[other].velocity {
                return None;
            }
            sets.union(one, other);
            has_joined = true;
        }
    }
    Some(has_joined)
}

/// Cells are in one cluster if steps of at most `range` lead from one to the other.
fn clusters(cells: &Sparse, range: i64) -> Vec<Sparse> {
    let mut sets = UnionFind::new(cells.population());
    for (number, cell) in cells.cells().iter().enumerate() {
        let beside_and_below = Rect::new(cell.x - range, cell.y, 2 * range + 1, range + 1);
        for (other, _) in cells.within(beside_and_below) {
            sets.union(number, other);
        }
    }
    gathered(&sets, cells.cells().chunks(1))
}

/// The cells of each set, where the sets are of these pieces by their numbers.
pub fn gathered<'a>(sets: &UnionFind<usize>, pieces: impl Iterator<Item = &'a [LiveCell]>) -> Vec<Sparse> {
    let mut by_set: BTreeMap<usize, Vec<LiveCell>> = BTreeMap::new();
    for (number, piece) in pieces.enumerate() {
        by_set.entry(sets.find(number)).or_default().extend(piece);
    }
    by_set.into_values().map(Sparse::from_iter).collect()
}

/// A box that moves steadily, and holds a group's cells for ever. Each field has its x and its y.
struct Track {
    low: [f64; 2],
    high: [f64; 2],
    velocity: [f64; 2],
}

impl Track {
    fn of(cycle: &Cycle, (x, y): Point) -> Self {
        let (dx, dy) = cycle.displacement;
        let velocity = [dx, dy].map(|distance| distance as f64 / cycle.phases.len() as f64);
        let mut track = Self { low: [f64::INFINITY; 2], high: [f64::NEG_INFINITY; 2], velocity };
        for (generation, bounds) in cycle.phases.iter().filter_map(Sparse::bounds).enumerate() {
            let bounds = bounds.moved(x, y);
            let ends = [(bounds.x, bounds.right() - 1), (bounds.y, bounds.bottom() - 1)];
            for (axis, (low, high)) in ends.into_iter().enumerate() {
                let travelled = velocity[axis] * generation as f64;
                track.low[axis] = track.low[axis].min(low as f64 - travelled);
                track.high[axis] = track.high[axis].max(high as f64 - travelled);
            }
        }
        track
    }

    /// Whether the two are within `range` along both axes at once, now or at any later time.
    fn ever_nears(&self, other: &Self, range: i64) -> bool {
        // The half makes up for rounding.
        let range = range as f64 + 0.5;
        let mut from = 0.0_f64;
        let mut until = f64::INFINITY;
        for axis in 0..2 {
            // They are near while this one has gained between these two distances on the other.
            let least = other.low[axis] - self.high[axis] - range;
            let most = other.high[axis] - self.low[axis] + range;
            let speed = self.velocity[axis] - other.velocity[axis];
            if speed != 0.0 {
                let [one_end, other_end] = [least / speed, most / speed];
                from = from.max(one_end.min(other_end));
                until = until.min(one_end.max(other_end));
            } else if least > 0.0 || most < 0.0 {
                return false;
            }
        }
        from <= until
    }
}
