//! What a block rule can ask.

use super::Cell;
use cellweave_space::geometry::Offset;

/// Four cells that change together, as a block rule sees them.
///
/// ```
/// use cellweave_core::Ruleset;
///
/// let gas = Ruleset::new().block_rule_with(|block| {
///     let [a, b, c, d] = block.cells();
///     if block.chance(0.5) { [c, a, d, b] } else { [b, d, a, c] }
/// });
/// ```
#[derive(Debug)]
pub struct Block<'a>(pub(crate) &'a mut Cell);

/// Where a block's cells lie from its top left one, which stands for it.
pub const BLOCK: [Offset; 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

impl Block<'_> {
    /// Their states after the conditions, in reading order.
    pub fn cells(&mut self) -> [i64; 4] {
        BLOCK.map(|(dx, dy)| self.0.at(dx.into(), dy.into()))
    }

    /// The number of the generation that is being left: 0 in the first step.
    pub fn generation(&mut self) -> i64 {
        self.0.generation()
    }

    /// True with probability `p`. Each call is a fresh draw, for the whole block.
    pub fn chance(&mut self, p: f64) -> bool {
        self.0.chance(p)
    }

    /// An integer in `low..=high`. Each call is a fresh draw, for the whole block.
    pub fn random(&mut self, low: i64, high: i64) -> i64 {
        self.0.random(low, high)
    }

    /// A float from `low` up to `high`. Each call is a fresh draw, for the whole block.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.0.uniform(low, high)
    }

    /// A float from the normal distribution. Each call is a fresh draw, for the whole block.
    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        self.0.normal(mean, sd)
    }
}
