//! Floats of 32 bits, which the rules that have layers are stepped in.
//!
//! Each operation gives the 64-bit result rounded, which for arithmetic is what a 32-bit instruction gives. `exp` and
//! `atan` are polynomials instead, so that they vectorise. They use no fused instruction, and so have the same bits
//! on every processor.

use super::operation::{Binary, Maths, Unary, bits, real};
use super::{Builder, Node};
use crate::geometry::Offset;
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LOG2_E, SQRT_2};

const NEGLIGIBLE: f32 = 1.0 / (1u64 << 60) as f32;
/// Whole powers up to this are multiplied out.
const MAX_EXPONENT: f64 = 8.0;

pub(crate) fn rounded(value: i64) -> i64 {
    bits((real(value) as f32).into())
}

pub(super) fn unary(unary: Unary, operand: i64) -> i64 {
    match unary {
        Unary::Maths(Maths::Exp) => bits(exp(real(operand) as f32).into()),
        Unary::Maths(Maths::Atan) => bits(atan(real(operand) as f32).into()),
        Unary::Maths(_) | Unary::ToReal => rounded(unary.apply(operand)),
        Unary::ToWhole | Unary::IsNan | Unary::Threshold => unary.apply(operand),
    }
}

pub(super) fn binary(binary: Binary, a: i64, b: i64) -> i64 {
    let result = binary.apply(a, b);
    if binary.gives_a_float() { rounded(result) } else { result }
}

/// The smallest size that a layer does not make 0. Many processors are far slower with subnormal floats, so those go;
/// and within a range, so does all that is so far below its ends that its square would be one.
#[inline(always)]
pub(crate) fn least_kept(low: f32, high: f32) -> f32 {
    let scale = low.abs().max(high.abs());
    if scale.is_finite() { (scale.min(1.0) * NEGLIGIBLE).max(f32::MIN_POSITIVE) } else { f32::MIN_POSITIVE }
}

/// What a layer holds for a result.
#[inline(always)]
pub(crate) fn settle(result: f32, low: f32, high: f32) -> f32 {
    let missing = if low == f32::NEG_INFINITY { f32::NAN } else { low };
    let flushed = if result.abs() < least_kept(low, high) { 0.0 } else { result };
    let at_least = if flushed > low { flushed } else { low };
    let within = if at_least < high { at_least } else { high };
    if result.is_nan() { missing } else { within }
}

#[inline(always)]
fn polynomial<const N: usize>(x: f32, highest_first: [f32; N]) -> f32 {
    let mut sum = highest_first[0];
    for coefficient in &highest_first[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// e^x = 2^k e^r, where r is small enough for Taylor's series.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // ln 2 in two parts, of which the first has so few bits that its product with k is exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, (std::f64::consts::LN_2 - 355.0 / 512.0) as f32];
    // Adding this rounds a float into its lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    const LEAST: f32 = -86.5;
    let within = x.clamp(LEAST, 89.0);
    let shifted = within * LOG2_E + ROUNDER;
    let k = shifted - ROUNDER;
    let r = within - k * LN_2[0] - k * LN_2[1];
    let series = polynomial(r, [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
    // 2^128 is no float, but its half is.
    let half_power = f32::from_bits(shifted.to_bits().wrapping_add(126) << 23);
    if x < LEAST { 0.0 } else { 2.0 * series * half_power }
}

/// The angle is taken from the nearest of 0°, 45° and 90°, where Gregory's series is quick.
#[inline(always)]
pub(crate) fn atan(x: f32) -> f32 {
    let size = x.abs();
    let pick = |small: f32, middling: f32, large: f32| {
        let larger = if size > SQRT_2 + 1.0 { large } else { middling };
        if size > SQRT_2 - 1.0 { larger } else { small }
    };
    let rest = pick(size, size - 1.0, -1.0) / pick(1.0, size + 1.0, size);
    let terms = [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0];
    (pick(0.0, FRAC_PI_4, FRAC_PI_2) + rest * polynomial(rest * rest, terms)).copysign(x)
}

/// The cells under a matrix that have the same entry. They are added up first, and multiplied once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Group {
    pub entry: f32,
    pub offsets: Vec<Offset>,
}

/// In the order in which a kernel adds.
pub(crate) fn sum(groups: &[Group], at: &impl Fn(i32, i32) -> f64) -> f32 {
    let of_group = |group: &Group| group.offsets.iter().fold(0.0, |sum, &(dx, dy)| sum + at(dx, dy) as f32);
    groups.iter().fold(0.0, |total, group| total + group.entry * of_group(group))
}

impl Builder {
    /// What stands in for an operation in 32 bits. Rhai compares floats to within a rounding error of 64 bits, which
    /// lies between no two of these; and its `**` differs from platform to platform.
    pub(super) fn in_single(&mut self, binary: Binary, a: Node, b: Node) -> Option<Node> {
        Some(match binary {
            Binary::RealLess => self.binary(Binary::Below, a, b),
            Binary::RealAtMost => self.binary(Binary::NotAbove, a, b),
            Binary::RealEqual => self.both_ways(Binary::NotAbove, Binary::And, a, b),
            Binary::RealUnequal => self.both_ways(Binary::Below, Binary::Or, a, b),
            Binary::RealPower => self.binary(Binary::RealPow, a, b),
            Binary::RealPow => match self.known_real(b)? {
                0.5 => self.unary(Unary::Maths(Maths::Sqrt), a),
                exponent if exponent.fract() == 0.0 && (1.0..=MAX_EXPONENT).contains(&exponent) => {
                    (1..exponent as u32).fold(a, |power, _| self.binary(Binary::RealMultiply, power, a))
                }
                _ => return None,
            },
            Binary::RealMultiply if self.known_real(a) == Some(1.0) => b,
            Binary::RealMultiply | Binary::RealDivide if self.known_real(b) == Some(1.0) => a,
            _ => return None,
        })
    }

    fn both_ways(&mut self, comparison: Binary, junction: Binary, a: Node, b: Node) -> Node {
        let forwards = self.binary(comparison, a, b);
        let backwards = self.binary(comparison, b, a);
        self.binary(junction, forwards, backwards)
    }
}

#[test]
fn the_polynomials_are_within_a_few_last_bits_of_libm() {
    let error = |ours: f32, exact: f64| (f64::from(ours) / exact - 1.0).abs() / f64::from(f32::EPSILON);
    for x in (-86_000..88_700).filter(|&step| step != 0).map(|step| step as f32 / 1000.0) {
        assert!(error(exp(x), libm::exp(x.into())) < 2.0, "exp({x})");
        assert!(error(atan(x), libm::atan(x.into())) < 3.0, "atan({x})");
    }
    assert_eq!([0.0, -100.0, 100.0, f32::NEG_INFINITY].map(exp), [1.0, 0.0, f32::INFINITY, 0.0]);
    assert_eq!([0.0, f32::INFINITY].map(atan), [0.0, FRAC_PI_2]);
    assert!(exp(f32::NAN).is_nan() && atan(f32::NAN).is_nan());
}
