//! Loops over registers of 32-bit floats. Each gives the bits that `formula::single` defines.

use super::folded;
use super::lanes::{GROUP, map, zip};
use super::machine::Row;
use crate::formula::folded::Folded;
use crate::formula::single::{Group, atan, exp, settle};
use crate::formula::{Binary, Kind, Maths, Unary};
use crate::layer::{Encoding, Source};
use bytemuck::{Pod, cast_slice};
use std::cell::RefCell;

/// The others go through 64 bits. The integers of a conversion must fit signed words.
pub(super) fn is_vectorised(kind: Kind) -> bool {
    use {Binary::*, Maths::*};
    match kind {
        Kind::Binary(binary) => matches!(binary, RealAdd | RealSubtract | RealMultiply | RealDivide | Below | NotAbove),
        Kind::Unary(Unary::Maths(function)) => matches!(function, Negate | Abs | Floor | Ceiling | Sqrt | Exp | Atan),
        Kind::Unary(unary) => unary != Unary::Threshold,
        _ => kind == Kind::Settle,
    }
}

#[inline(always)]
#[expect(clippy::redundant_closure, reason = "a function that is passed by its name may not be inlined")]
pub(super) fn apply<'a>(kind: Kind, operand: impl Fn(usize) -> &'a [u8], out: &mut [u8]) {
    let a = operand(0);
    match kind {
        Kind::Binary(Binary::RealAdd) => zip(a, operand(1), out, |a: f32, b| a + b),
        Kind::Binary(Binary::RealSubtract) => zip(a, operand(1), out, |a: f32, b| a - b),
        Kind::Binary(Binary::RealMultiply) => zip(a, operand(1), out, |a: f32, b| a * b),
        Kind::Binary(Binary::RealDivide) => zip(a, operand(1), out, |a: f32, b| a / b),
        Kind::Binary(Binary::Below) => zip(a, operand(1), out, |a: f32, b| u32::from(a < b)),
        Kind::Binary(Binary::NotAbove) => zip(a, operand(1), out, |a: f32, b| u32::from(a <= b)),
        Kind::Unary(Unary::Maths(Maths::Negate)) => map(a, out, |a: f32| -a),
        Kind::Unary(Unary::Maths(Maths::Abs)) => map(a, out, f32::abs),
        Kind::Unary(Unary::Maths(Maths::Floor)) => map(a, out, f32::floor),
        Kind::Unary(Unary::Maths(Maths::Ceiling)) => map(a, out, f32::ceil),
        Kind::Unary(Unary::Maths(Maths::Sqrt)) => map(a, out, f32::sqrt),
        Kind::Unary(Unary::Maths(Maths::Exp)) => map(a, out, inlined!(|a| exp(a))),
        Kind::Unary(Unary::Maths(Maths::Atan)) => map(a, out, inlined!(|a| atan(a))),
        Kind::Unary(Unary::ToReal) => map(a, out, |a: i32| a as f32),
        Kind::Unary(Unary::ToWhole) => map(a, out, |a: f32| a as i32),
        Kind::Unary(Unary::IsNan) => map(a, out, |a: f32| u32::from(a.is_nan())),
        Kind::Settle => {
            let [low, high] = [operand(1), operand(2)].map(|uniform| cast_slice::<u8, f32>(uniform)[0]);
            map(a, out, inlined!(|a| settle(a, low, high)));
        }
        _ => unreachable!("{kind:?} has no vector instruction"),
    }
}

/// Evaluates an expression with names for a source's values, and for the function that makes a float of one.
macro_rules! with_values {
    ($row:expr, $source:expr, |$values:ident, $to_float:ident| $body:expr) => {
        with_values!($row, $source, $values, $to_float, $body; U8 u8, I16 i16, I32 i32, U32 u32, F32 f32)
    };
    ($row:expr, $source:expr, $values:ident, $to_float:ident, $body:expr; $($encoding:ident $type:ty),*) => {
        match $row.values_of($source) {
            $((bytes, Encoding::$encoding, above) => {
                let $values = &cast_slice::<u8, $type>(bytes)[above..];
                let $to_float = |value: $type| value as f32;
                $body
            })*
        }
    };
}

#[inline(always)]
pub(super) fn sum(row: &Row, source: Source, groups: &[Group], out: &mut [f32]) {
    with_values!(row, source, |values, to_float| sum_of(values, row, groups, out, to_float));
}

#[inline(always)]
pub(super) fn folded_sum(row: &Row, source: Source, matrix: &Folded, out: &mut [f32]) {
    thread_local!(static BUFFERS: RefCell<folded::Buffers> = RefCell::default());
    let mut buffers = BUFFERS.take();
    with_values!(row, source, |values, to_float| folded::sum(values, row, matrix, &mut buffers, out, to_float));
    BUFFERS.set(buffers);
}

/// A group of lanes at a time, whose sums stay in the processor's registers.
#[inline(always)]
fn sum_of<T: Pod>(values: &[T], row: &Row, groups: &[Group], out: &mut [f32], to_float: impl Fn(T) -> f32) {
    for (number, total) in out.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        *total = [0.0; GROUP];
        for Group { entry, offsets } in groups {
            let mut sum = [0.0; GROUP];
            for &offset in offsets {
                let values = &values[row.index(offset) + number * GROUP..][..GROUP];
                for i in 0..GROUP {
                    sum[i] += to_float(values[i]);
                }
            }
            for i in 0..GROUP {
                total[i] += entry * sum[i];
            }
        }
    }
}
