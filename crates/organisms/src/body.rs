//! Where a body's cells lie, and how it crosses the seams of a world.
//!
//! A body is an anchor and a shape. Its cells are the anchor plus each offset, taken across the edges. When the anchor
//! itself crosses a seam that mirrors or turns the world, the shape and the direction of travel turn with it.

use cellweave_engine::{Lattice, Neighbourhood, Offset, Point, Turn, World};

/// The first four are von Neumann's, and the first six the hexagonal lattice's.
const DIRECTIONS: [Offset; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

pub(crate) fn directions(world: &World) -> &'static [Offset] {
    let rule = world.rule();
    if rule.lattice() == Lattice::Hex {
        &DIRECTIONS[..6]
    } else if rule.neighbourhood() == Some(Neighbourhood::VonNeumann) {
        &DIRECTIONS[..4]
    } else {
        &DIRECTIONS
    }
}

#[inline]
pub(crate) fn beside(world: &World, (x, y): Point, (dx, dy): Offset) -> Option<Point> {
    world.resolve(x + i64::from(dx), y + i64::from(dy))
}

pub(crate) fn cells<'a>(world: &'a World, anchor: Point, shape: &'a [Offset]) -> impl Iterator<Item = Point> + 'a {
    shape.iter().filter_map(move |&offset| beside(world, anchor, offset))
}

/// Whether the cells are all different, and each can be reached from the first by `steps`.
pub(crate) fn is_connected<T: Copy + PartialEq, I: Iterator<Item = T>>(cells: &[T], steps: impl Fn(T) -> I) -> bool {
    let mut reached = cells[..1].to_vec();
    let mut done = 0;
    while let Some(&cell) = reached.get(done) {
        for next in steps(cell).filter(|next| cells.contains(next)) {
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
        done += 1;
    }
    reached.len() == cells.len()
}

/// Whether a body can lie here: on land, in one piece, and on cells that are `free`.
pub(crate) fn fits(
    world: &World,
    directions: &[Offset],
    anchor: Point,
    shape: &[Offset],
    free: impl Fn(Point) -> bool,
) -> bool {
    let mut on_seam = false;
    let open = shape.iter().all(|&(dx, dy)| {
        let cell = beside(world, anchor, (dx, dy));
        on_seam |= cell != Some((anchor.0 + i64::from(dx), anchor.1 + i64::from(dy)));
        cell.is_some_and(|(x, y)| world.is_habitable(x, y) && free((x, y)))
    });
    let steps = |cell| directions.iter().filter_map(move |&direction| beside(world, cell, direction));
    open && (!on_seam || is_connected(&cells(world, anchor, shape).collect::<Vec<_>>(), steps))
}

/// For an anchor past the border: the cell that it stands for, and the turn that keeps the body on the same cells.
pub(crate) fn cross(world: &World, outside: Point, shape: &[Offset]) -> Option<(Point, Turn)> {
    let anchor = world.resolve(outside.0, outside.1)?;
    let keeps = |turn: &Turn| {
        shape
            .iter()
            .chain(&DIRECTIONS[..4])
            .all(|&offset| beside(world, outside, offset) == beside(world, anchor, turn.apply(offset)))
    };
    // In a world so small that several do, the histories of seeds depend on the order in which they are tried.
    Some((anchor, Turn::ALL.map(Turn::inverse).into_iter().find(keeps)?))
}
