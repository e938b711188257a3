//! A division by a constant, as a multiplication and a shift.

use super::instruction::{Lane, Width};
use crate::formula::{Bounds, Formula, Node, Span};

pub(super) struct Reciprocal {
    pub factor: i64,
    pub shift: u32,
    /// Of the product.
    pub lane: Lane,
    /// Only the high 16 bits of the product are worked out, and those are shifted.
    pub is_high: bool,
}

impl Reciprocal {
    /// There is one where neither side can be negative, and the product fits a word.
    pub fn of(formula: &Formula, dividend: Node, divisor: Node) -> Option<Self> {
        let most = Some(formula.span(dividend)).filter(|span| span.low >= 0 && span.high < 1 << 32)?.high;
        let divisor = formula.constant(divisor).filter(|divisor| (1..=most).contains(divisor))?;
        let factor_for = |shift: u32| (1u64 << shift).div_ceil(divisor as u64) as i64;
        // The factor is rounded up, and the excess that this gives must never add up to a whole unit.
        let is_exact = |&shift: &u32| (factor_for(shift) * divisor - (1 << shift)).saturating_mul(most) < 1 << shift;
        let holding = |most: i64| Lane::holding(Bounds::Whole(Span::new(0, most)));

        let shift = (0..32).find(is_exact)?;
        let factor = factor_for(shift);
        let lane = holding(most.checked_mul(factor)?);
        let high_shift =
            (16..32).find(is_exact).filter(|&shift| holding(most.max(factor_for(shift))).width <= Width::Two);
        if let Some(shift) = high_shift.filter(|_| factor > 1 && lane.width > Width::One) {
            let lane = Lane { width: Width::Two, is_signed: false };
            return Some(Self { factor: factor_for(shift), shift: shift - 16, lane, is_high: true });
        }
        (lane.width <= Width::Four).then_some(Self { factor, shift, lane, is_high: false })
    }
}
