//! Random floats, made of draws from 0.0 up to 1.0. A script's formula does the same operations in the same order.

use cellweave_ir::operation::Maths;
use std::f64::consts::TAU;

pub fn uniform(fraction: f64, low: f64, high: f64) -> f64 {
    low + (high - low) * fraction
}

/// By Box and Muller's transform.
pub fn normal([first, second]: [f64; 2], mean: f64, sd: f64) -> f64 {
    let radius = Maths::Sqrt.apply(-2.0 * Maths::Ln.apply(1.0 - first));
    let deviate = radius * Maths::Cos.apply(TAU * second);
    mean + sd * deviate
}
