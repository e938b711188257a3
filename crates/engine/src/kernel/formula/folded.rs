//! The loops of a [`Folded`] sum: each column's sums along the row, and then those of the columns around each cell.

use super::lanes::GROUP;
use super::machine::Row;
use crate::formula::folded::{Folded, both_sides};
use bytemuck::Pod;

/// Lanes that stay in the processor's registers while they are added to.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Group([f32; GROUP]);

#[derive(Default)]
pub(super) struct Buffers {
    /// For each distance, the sum of the rows that far above and below.
    pairs: Vec<Group>,
    /// A row of sums for each column.
    sums: Vec<f32>,
}

#[inline(always)]
pub(super) fn sum<T: Pod>(
    values: &[T],
    row: &Row,
    Folded { columns }: &Folded,
    Buffers { pairs, sums }: &mut Buffers,
    out: &mut [f32],
    to_float: impl Fn(T) -> f32,
) {
    let margin = columns.len() - 1;
    let len = out.len() + 2 * margin;
    let height = columns.iter().filter_map(|column| column.last()).map(|entry| entry.dy).max().unwrap_or(0);
    pairs.resize(height as usize + 1, Group([0.0; GROUP]));
    sums.resize(sums.len().max(columns.len() * len), 0.0);

    // The last group overlaps the one before it.
    for first in (0..len).step_by(GROUP).map(|first| first.min(len - GROUP)) {
        for (dy, Group(pair)) in (0..).zip(pairs.iter_mut()) {
            let mut sum = [0.0; GROUP];
            for dy in both_sides(dy) {
                let values = &values[row.index((-(margin as i32), dy)) + first..][..GROUP];
                for i in 0..GROUP {
                    sum[i] += to_float(values[i]);
                }
            }
            *pair = sum;
        }
        for (column, sums) in columns.iter().zip(sums.chunks_mut(len)) {
            let mut sum = [0.0; GROUP];
            for entry in column {
                let Group(pair) = &pairs[entry.dy as usize];
                for i in 0..GROUP {
                    sum[i] = entry.times.mul_add(pair[i], sum[i]);
                }
            }
            sums[first..][..GROUP].copy_from_slice(&sum);
        }
    }

    for (number, out) in out.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        let mut total = [0.0; GROUP];
        for (dx, sums) in (0..=margin as i32).zip(sums.chunks(len)) {
            for dx in both_sides(dx) {
                let sums = &sums[number * GROUP + margin.wrapping_add_signed(dx as isize)..][..GROUP];
                for i in 0..GROUP {
                    total[i] += sums[i];
                }
            }
        }
        *out = total;
    }
}
