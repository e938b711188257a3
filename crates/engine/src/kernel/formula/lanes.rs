//! Loops over registers, written so that the compiler makes vector code of them for each instruction set.

use super::instruction::{Lane, Width};
use crate::formula::{Binary, DRAW_BITS};
use crate::geometry::Offset;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use std::ops::Range;

/// Registers are a whole number of groups long. Loops of a fixed length need no code for leftovers.
pub(super) const GROUP: usize = 64;

/// Evaluates an expression with a name for the type of some lanes.
macro_rules! with_lane {
    ($lane:expr, $name:ident => $body:expr) => {
        match ($lane.width, $lane.is_signed) {
            (Width::One, true) => with_type!(i8, $name => $body),
            (Width::Two, true) => with_type!(i16, $name => $body),
            (Width::Four, true) => with_type!(i32, $name => $body),
            (width, _) => with_width!(width, $name => $body),
        }
    };
}

/// The same, where signs make no difference.
macro_rules! with_width {
    ($width:expr, $name:ident => $body:expr) => {
        match $width {
            Width::One => with_type!(u8, $name => $body),
            Width::Two => with_type!(u16, $name => $body),
            Width::Four => with_type!(u32, $name => $body),
            Width::Eight => with_type!(i64, $name => $body),
        }
    };
}

#[inline(always)]
pub(super) fn map<T: Pod, U: Pod>(a: &[u8], out: &mut [u8], function: impl Fn(T) -> U) {
    #[inline(always)]
    fn group<T: Copy, U>(a: &[T; GROUP], out: &mut [U; GROUP], function: &impl Fn(T) -> U) {
        for i in 0..GROUP {
            out[i] = function(a[i]);
        }
    }
    for (out, a) in cast_slice_mut(out).as_chunks_mut().0.iter_mut().zip(cast_slice(a).as_chunks().0) {
        group(a, out, &function);
    }
}

#[inline(always)]
pub(super) fn zip<T: Pod, U: Pod>(a: &[u8], b: &[u8], out: &mut [u8], function: impl Fn(T, T) -> U) {
    #[inline(always)]
    fn group<T: Copy, U>(a: &[T; GROUP], b: &[T; GROUP], out: &mut [U; GROUP], function: &impl Fn(T, T) -> U) {
        for i in 0..GROUP {
            out[i] = function(a[i], b[i]);
        }
    }
    let pairs = cast_slice(a).as_chunks().0.iter().zip(cast_slice(b).as_chunks().0);
    for (out, (a, b)) in cast_slice_mut(out).as_chunks_mut().0.iter_mut().zip(pairs) {
        group(a, b, out, &function);
    }
}

#[inline(always)]
pub(super) fn narrow(binary: Binary, lane: Lane, a: &[u8], b: &[u8], out: &mut [u8]) {
    match binary {
        Binary::Add => with_width!(lane.width, T => zip(a, b, out, T::wrapping_add)),
        Binary::Subtract => with_width!(lane.width, T => zip(a, b, out, T::wrapping_sub)),
        Binary::Multiply => with_width!(lane.width, T => zip(a, b, out, T::wrapping_mul)),
        Binary::And => zip(a, b, out, |a: u8, b| a & b),
        Binary::Or => zip(a, b, out, |a: u8, b| a | b),
        Binary::Xor => zip(a, b, out, |a: u8, b| a ^ b),
        Binary::Equal => with_width!(lane.width, T => zip(a, b, out, |a: T, b| T::from(a == b))),
        Binary::Less => with_lane!(lane, T => zip(a, b, out, |a: T, b| T::from(a < b))),
        Binary::Min => with_lane!(lane, T => zip(a, b, out, T::min)),
        Binary::Max => with_lane!(lane, T => zip(a, b, out, T::max)),
        _ => unreachable!("{binary:?} has no vector instruction"),
    }
}

/// The operations of floats that vectorise each get a loop of their own.
#[inline(always)]
pub(super) fn wide(binary: Binary, a: &[u8], b: &[u8], out: &mut [u8]) {
    macro_rules! loops {
        ($($name:ident)*) => {
            match binary {
                $(Binary::$name => zip(a, b, out, inlined!(|a, b| Binary::$name.apply(a, b))),)*
                _ => one_by_one(binary, a, b, out),
            }
        };
    }
    loops!(RealAdd RealSubtract RealMultiply RealDivide Below NotAbove RealEqual RealUnequal RealLess RealAtMost)
}

#[inline(never)]
fn one_by_one(binary: Binary, a: &[u8], b: &[u8], out: &mut [u8]) {
    for ((out, &a), &b) in cast_slice_mut(out).iter_mut().zip(cast_slice(a)).zip(cast_slice(b)) {
        *out = binary.apply(a, b);
    }
}

#[inline(always)]
pub(super) fn shift_right(lane: Lane, amount: u32, a: &[u8], out: &mut [u8]) {
    with_lane!(lane, T => map(a, out, |a: T| a.wrapping_shr(amount)));
}

#[inline(always)]
pub(super) fn select(width: Width, conditions: &[u8], yes: &[u8], no: &[u8], out: &mut [u8]) {
    #[inline(always)]
    fn group<T: Pod + PartialEq>(conditions: &[T; GROUP], yes: &[T; GROUP], no: &[T; GROUP], out: &mut [T; GROUP]) {
        for i in 0..GROUP {
            let (yes, no) = (yes[i], no[i]);
            out[i] = if conditions[i] == T::zeroed() { no } else { yes };
        }
    }
    with_width!(width, T => {
        let [conditions, yes, no] = [conditions, yes, no].map(|lanes| cast_slice::<u8, T>(lanes).as_chunks().0);
        let sides = conditions.iter().zip(yes).zip(no);
        for (out, ((conditions, yes), no)) in cast_slice_mut(out).as_chunks_mut().0.iter_mut().zip(sides) {
            group(conditions, yes, no, out);
        }
    });
}

#[inline(always)]
pub(super) fn convert(from: Lane, to: Width, a: &[u8], out: &mut [u8]) {
    with_lane!(from, T => with_width!(to, U => map(a, out, |a: T| a as U)));
}

/// What `Unary::Threshold` gives, without the cast that keeps it from vectorising.
#[inline(always)]
pub(super) fn threshold(probabilities: &[u8], out: &mut [u8]) {
    // Adding this puts a whole float into its lowest bits.
    const SHIFTER: f64 = (1u64 << 52) as f64;
    map(probabilities, out, |probability: f64| {
        let at_least_none = if probability > 0.0 { probability } else { 0.0 };
        let within = if at_least_none < 1.0 { at_least_none } else { 1.0 };
        ((within * f64::from(1u32 << DRAW_BITS) + 0.5).floor() + SHIFTER).to_bits() as u32
    });
}

/// `index` says where in `values` the first lane finds an offset.
#[inline(always)]
pub(super) fn read_at(
    width: Width,
    values: &[u8],
    index: impl Fn(Offset) -> usize,
    offsets: [&[u8]; 2],
    out: &mut [u8],
) {
    let [across, down] = offsets.map(cast_slice::<u8, i32>);
    with_width!(width, T => {
        let values = cast_slice::<u8, T>(values);
        for (lane, (out, (&dx, &dy))) in cast_slice_mut::<u8, T>(out).iter_mut().zip(across.iter().zip(down)).enumerate() {
            *out = values.get(index((dx, dy)).wrapping_add(lane)).copied().unwrap_or(0);
        }
    });
}

/// The lanes from the first group that is not all 0 to the last.
#[inline(always)]
pub(super) fn groups_in_use(mask: &[u8]) -> Option<Range<usize>> {
    // Not by `any`, which would not vectorise.
    let is_in_use = inlined!(|group: &[u8]| group.iter().fold(0, |any, &byte| any | byte) != 0);
    if !is_in_use(mask) {
        return None;
    }
    let first = mask.chunks(GROUP).position(is_in_use)?;
    let last = mask.chunks(GROUP).rposition(is_in_use)?;
    Some(first * GROUP..(last + 1) * GROUP)
}

/// Fills a register with one value.
pub(super) fn splat(width: Width, value: i64, out: &mut [u8]) {
    with_width!(width, T => cast_slice_mut(out).fill(value as T));
}

/// Values side by side, in lanes of some width.
pub(super) fn packed(width: Width, values: &[i64]) -> Vec<u64> {
    let mut words = vec![0u64; (values.len() * width as usize).div_ceil(8)];
    with_width!(width, T => cast_slice_mut(&mut words).iter_mut().zip(values).for_each(|(lane, &value)| *lane = value as T));
    words
}

#[inline(always)]
pub(super) fn gather(width: Width, entries: &[u64], len: usize, indices: &[u8], out: &mut [u8]) {
    with_width!(width, T => {
        let entries = &cast_slice::<u64, T>(entries)[..len];
        let Some(last) = entries.len().checked_sub(1) else { return };
        map(indices, out, |index: u32| entries[last.min(index as usize)]);
    });
}

/// No processor divides vectors of integers, but a quotient of floats has the right whole part.
#[inline(always)]
pub(super) fn divide<S: Simd>(simd: S, binary: Binary, a: &[u8], b: &[u8], out: &mut [u8]) {
    let len = S::i32s::LEN;
    let zero = S::i32s::splat(simd, 0);
    let pairs = cast_slice(a).chunks_exact(len).zip(cast_slice(b).chunks_exact(len));
    for (out, (a, b)) in cast_slice_mut(out).chunks_exact_mut(len).zip(pairs) {
        let a = S::i32s::from_slice(simd, a);
        let b = S::i32s::from_slice(simd, b);
        let quotient: S::i32s = (a.to_float::<S::f32s>() / b.to_float::<S::f32s>()).to_int();
        let remainder = a - quotient * b;
        let result = match binary {
            Binary::Divide => quotient,
            Binary::Remainder => remainder,
            _ => remainder.simd_lt(zero).select(remainder + b.max(zero - b), remainder),
        };
        b.simd_eq(zero).select(zero, result).store_slice(out);
    }
}
