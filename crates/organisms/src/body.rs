//! Where a body's cells lie, and how it crosses the seams of a world.
//!
//! A body is an anchor and a shape. Its cells are the anchor plus each offset, taken across the edges. When the anchor
//! itself crosses a seam that mirrors or turns the world, the shape and the direction of travel turn with it.

use cellweave_core::{Neighbourhood, World};

pub(crate) type Offset = (i32, i32);
pub(crate) type Place = (i64, i64);

const DIRECTIONS: [Offset; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

pub(crate) fn directions(world: &World) -> &'static [Offset] {
    let stencil = &world.rule().stencil;
    &DIRECTIONS[..if stencil.hex {
        6
    } else if stencil.is(&Neighbourhood::VonNeumann) {
        4
    } else {
        8
    }]
}

#[inline]
pub(crate) fn beside(world: &World, (x, y): Place, (dx, dy): Offset) -> Option<Place> {
    world.resolve(x + i64::from(dx), y + i64::from(dy))
}

pub(crate) fn cells<'a>(world: &'a World, anchor: Place, shape: &'a [Offset]) -> impl Iterator<Item = Place> + 'a {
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
    anchor: Place,
    shape: &[Offset],
    free: impl Fn(Place) -> bool,
) -> bool {
    let mut on_seam = false;
    let open = shape.iter().all(|&(dx, dy)| {
        let cell = beside(world, anchor, (dx, dy));
        on_seam |= cell != Some((anchor.0 + i64::from(dx), anchor.1 + i64::from(dy)));
        cell.is_some_and(|cell| world.is_habitable(cell.0, cell.1) && free(cell))
    });
    let steps = |cell| directions.iter().filter_map(move |&direction| beside(world, cell, direction));
    open && (!on_seam || is_connected(&cells(world, anchor, shape).collect::<Vec<_>>(), steps))
}

/// One of the eight symmetries of the square.
#[derive(Clone, Copy)]
pub(crate) struct Turn(u8);

impl Turn {
    pub fn apply(self, (x, y): Offset) -> Offset {
        let (x, y) = if self.0 & 4 == 0 { (x, y) } else { (y, x) };
        (if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y })
    }
}

/// For an anchor past the border: the cell that it stands for, and the turn that keeps the body on the same cells.
pub(crate) fn cross(world: &World, outside: Place, shape: &[Offset]) -> Option<(Place, Turn)> {
    let anchor = world.resolve(outside.0, outside.1)?;
    let keeps = |turn: &Turn| {
        shape
            .iter()
            .chain(&DIRECTIONS[..4])
            .all(|&offset| beside(world, outside, offset) == beside(world, anchor, turn.apply(offset)))
    };
    Some((anchor, (0..8).map(Turn).find(keeps)?))
}
