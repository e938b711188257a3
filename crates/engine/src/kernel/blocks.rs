//! Steps rows of 2 x 2 blocks, at one byte a cell.
//!
//! For a formula, the cells are first dealt out to four rows, one for each corner, so that a lane is a block.

use super::formula::{Program, Row};
use crate::cell::Moment;
use crate::chance::RowDraws;
use crate::rule::{Closures, Form};
use crate::surroundings::{Patch, Surroundings};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// Blocks side by side.
pub(crate) struct RowOfBlocks<'a> {
    pub top: &'a mut [u8],
    pub bottom: &'a mut [u8],
    /// Of the first block's top left cell: what chance depends on.
    pub x: i64,
    pub y: i64,
    /// For each block, all ones unless it has to stay as it is.
    pub movable: Option<&'a [u8]>,
}

pub(super) enum Blocks {
    Formula(Box<Program>),
    Closures(Arc<Closures>),
}

impl Blocks {
    pub fn new(level: Level, form: &Form) -> Self {
        match form {
            Form::Formula(linked) => Self::Formula(Program::of_blocks(level, linked).into()),
            Form::Closures(closures) => Self::Closures(closures.clone()),
            Form::Table(_) => unreachable!("a block rule is never a table"),
        }
    }

    pub fn step(&self, level: Level, rows: &mut dyn Iterator<Item = RowOfBlocks>, seed: u64, generation: u64) {
        match self {
            Self::Formula(program) => by_formula(program, level, rows, seed, generation),
            Self::Closures(closures) => rows.for_each(|row| by_closure(closures, row, seed, generation)),
        }
    }
}

fn by_formula(
    program: &Program,
    level: Level,
    rows: &mut dyn Iterator<Item = RowOfBlocks>,
    seed: u64,
    generation: u64,
) {
    let pitch = program.chunk;
    let mut corners = vec![0; 4 * pitch];
    program.with_machine(generation, |machine| {
        for RowOfBlocks { top, bottom, x, y, movable } in rows {
            let draws = RowDraws::of_blocks(seed, generation, y);
            let chunks = top.as_chunks_mut().0.chunks_mut(pitch).zip(bottom.as_chunks_mut().0.chunks_mut(pitch));
            for (first, (top, bottom)) in (0..).step_by(pitch).zip(chunks) {
                let (upper, lower) = corners.split_at_mut(2 * pitch);
                dispatch!(level, _simd => {
                    deal(top, upper);
                    deal(bottom, lower);
                });
                let x = ((x >> 1) + first as i64) as u32;
                let row = Row {
                    cells: &corners,
                    centre: 0,
                    across: pitch,
                    down: 2 * pitch,
                    zones: &[],
                    fields: &[],
                    above: 0,
                    draws,
                    x,
                    len: top.len(),
                };
                machine.run(level, &row, &mut []);
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| machine.result(corner, &row));
                let movable = movable.map(|movable| &movable[first..]);
                dispatch!(level, _simd => {
                    collect(a, b, movable, top);
                    collect(c, d, movable, bottom);
                });
            }
        }
    });
}

/// Puts the left cells of some pairs in the first half of `corners`, and the right ones in the second.
#[inline(always)]
fn deal(pairs: &[[u8; 2]], corners: &mut [u8]) {
    let (lefts, rights) = corners.split_at_mut(corners.len() / 2);
    for ((&pair, left), right) in pairs.iter().zip(lefts).zip(rights) {
        // As one number, so that it vectorises.
        let pair = u16::from_le_bytes(pair);
        *left = pair as u8;
        *right = (pair >> 8) as u8;
    }
}

#[inline(always)]
fn collect(lefts: &[u8], rights: &[u8], movable: Option<&[u8]>, pairs: &mut [[u8; 2]]) {
    let new = lefts.iter().zip(rights).map(|(&left, &right)| (u16::from(left) | u16::from(right) << 8).to_le_bytes());
    match movable {
        None => pairs.iter_mut().zip(new).for_each(|(pair, new)| *pair = new),
        Some(movable) => {
            for ((pair, new), &mask) in pairs.iter_mut().zip(new).zip(movable) {
                *pair = if mask == 0 { *pair } else { new };
            }
        }
    }
}

fn by_closure(
    closures: &Closures,
    RowOfBlocks { top, bottom, x, y, movable }: RowOfBlocks,
    seed: u64,
    generation: u64,
) {
    let draws = RowDraws::of_blocks(seed, generation, y);
    let mut cell =
        closures.cell(Surroundings::Patch(Patch { cells: [&*top, &*bottom].concat(), stride: top.len(), centre: 0 }));
    for (number, (top, bottom)) in top.as_chunks_mut().0.iter_mut().zip(bottom.as_chunks_mut().0).enumerate() {
        if movable.is_none_or(|movable| movable[number] != 0) {
            cell.surroundings.move_to(2 * number);
            cell.arrive(Moment { zone: 0, generation, draws, x: ((x >> 1) + number as i64) as u32 });
            let [a, b, c, d] = closures.call(&mut cell, |_| {}).map(|state| state as u8);
            *top = [a, b];
            *bottom = [c, d];
        }
    }
}
