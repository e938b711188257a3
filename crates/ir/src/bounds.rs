//! The least and the most that each value can be, from those of its operands.
//!
//! Bounds choose how many bits a kernel gives a value, and show which branches and hazards can never be met.

use crate::operation::{Binary, Maths, Type, Unary};
use crate::span::Span;
use cellweave_space::chance::DRAW_BITS;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bounds {
    Integer(Span),
    /// Both are finite, or else it is `ANY_FLOAT`.
    Float {
        low: f64,
        high: f64,
        may_be_nan: bool,
    },
}

impl Bounds {
    pub(crate) const ANY_FLOAT: Self = Self::Float { low: f64::NEG_INFINITY, high: f64::INFINITY, may_be_nan: true };

    pub fn integer(self) -> Span {
        match self {
            Self::Integer(span) => span,
            Self::Float { .. } => Span::ALL,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float { .. })
    }

    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Integer(span) => [span.low as f64, span.high as f64],
            Self::Float { low, high, .. } => [low, high],
        }
    }

    pub fn may_be_nan(self) -> bool {
        matches!(self, Self::Float { may_be_nan: true, .. })
    }

    /// Of the same values without NaN, where that can be said.
    pub(crate) fn without_nan(self) -> Self {
        if self.is_float() { Self::around_floats(self.ends()) } else { self }
    }

    pub(crate) fn or_nan(self, is_possible: bool) -> Self {
        match self {
            Self::Float { low, high, may_be_nan } => Self::Float { low, high, may_be_nan: may_be_nan || is_possible },
            whole => whole,
        }
    }

    /// Of the same values rounded to 32 bits, which keeps their order.
    pub(crate) fn in_f32(self) -> Self {
        let rounded = || Self::around_floats(self.ends().map(|end| (end as f32).into())).or_nan(self.may_be_nan());
        if self.is_float() { rounded() } else { self }
    }

    pub fn around_floats(values: impl IntoIterator<Item = f64>) -> Self {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for value in values {
            if !value.is_finite() {
                return Self::ANY_FLOAT;
            }
            low = low.min(value);
            high = high.max(value);
        }
        Self::Float { low, high, may_be_nan: false }
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(Span::new(a.low.min(b.low), a.high.max(b.high))),
            _ => Self::around_floats(self.ends().into_iter().chain(other.ends()))
                .or_nan(self.may_be_nan() || other.may_be_nan()),
        }
    }

    pub(crate) fn of_unary(unary: Unary, operand: Self) -> Self {
        let [low, high] = operand.ends();
        match unary {
            Unary::ToFloat => Self::around_floats([low, high]),
            Unary::ToInteger if operand.may_be_nan() => {
                Self::Integer(Span::new((low as i64).min(0), (high as i64).max(0)))
            }
            Unary::ToInteger => Self::Integer(Span::new(low as i64, high as i64)),
            Unary::IsNan => Self::Integer(Span::new(0, operand.may_be_nan().into())),
            Unary::Threshold => Self::Integer(Span::new(0, 1 << DRAW_BITS)),
            Unary::Bits => Self::Integer(Span::new(0, u32::MAX.into())),
            Unary::FromBits => Self::ANY_FLOAT,
            Unary::Maths(function) => Self::of_maths(function, low, high).or_nan(operand.may_be_nan()),
        }
    }

    fn of_maths(function: Maths, low: f64, high: f64) -> Self {
        use Maths::*;
        match function {
            Negate | Floor | Ceiling | Round | Int | ToRadians | ToDegrees => {
                Self::around_floats([function.apply(low), function.apply(high)])
            }
            Abs => Self::around_floats([0.0, low.abs(), high.abs()]),
            Sqrt => Self::around_floats([function.apply(low), function.apply(high)]),
            // These are not rounded exactly, so they may not rise at every last bit.
            Exp => Self::around_floats([0.0, 2.0 * function.apply(high)]),
            Ln if low >= f32::MIN_POSITIVE.into() => {
                Self::around_floats([0.0, 2.0 * function.apply(low), 2.0 * function.apply(high)])
            }
            Fraction | Sin | Cos | Tanh | Erf => Self::around_floats([-1.0, 1.0]),
            Atan => Self::around_floats([-4.0, 4.0]),
            _ => Self::ANY_FLOAT,
        }
    }

    pub(crate) fn of_binary(binary: Binary, a: Self, b: Self) -> Self {
        use Binary::*;
        let corners = |function: fn(f64, f64) -> f64| {
            Self::around_floats(a.ends().map(|x| b.ends().map(|y| function(x, y))).into_iter().flatten())
        };
        let largest = |bounds: Self| bounds.ends().map(f64::abs).into_iter().fold(0.0, f64::max);
        let is_never_zero = b.ends()[0] > 0.0 || b.ends()[1] < 0.0;
        let are_finite = a != Self::ANY_FLOAT && b != Self::ANY_FLOAT;
        let of_numbers = match binary {
            FloatAdd => corners(|x, y| x + y),
            FloatSubtract => corners(|x, y| x - y),
            FloatMultiply => corners(|x, y| x * y),
            FloatDivide if is_never_zero => corners(|x, y| x / y),
            FloatRemainder | FloatModulo if is_never_zero && are_finite => {
                Self::around_floats([-largest(b), largest(b)])
            }
            Atan2 if are_finite => Self::around_floats([-4.0, 4.0]),
            FloatPower | FloatPow
                if are_finite && (a.ends()[0] > 0.0 || (a.ends()[0] == 0.0 && b.ends()[0] >= 0.0)) =>
            {
                Self::around_floats([0.0, 2.0 * largest(corners(libm::pow))])
            }
            Hypot => Self::around_floats([0.0, 2.0 * (largest(a) + largest(b))]),

            Below | NotAbove if !a.may_be_nan() && !b.may_be_nan() && a.ends()[1] < b.ends()[0] => {
                Self::Integer(Span::new(1, 1))
            }
            Below | NotAbove | FloatLess | FloatAtMost if is_clearly_above(a.ends()[0], b.ends()[1]) => {
                Self::Integer(Span::new(0, 0))
            }
            _ if binary.gives_a_float() => Self::ANY_FLOAT,
            _ => Self::Integer(of_integers(binary, a.integer(), b.integer())),
        };
        of_numbers.or_nan(a.may_be_nan() || b.may_be_nan())
    }
}

/// By far more than the rounding error that Rhai's comparisons allow.
fn is_clearly_above(x: f64, y: f64) -> bool {
    const MARGIN: f64 = 1e-5;
    let scale = x.abs().max(y.abs()).max(1.0);
    x - y > MARGIN * scale
}

fn of_integers(binary: Binary, a: Span, b: Span) -> Span {
    use Binary::*;
    let largest_remainder = (b.magnitude() - 1).max(0);
    let is_shift = Span::new(0, 62).encloses(b);
    match binary {
        Add => a.corners(b, |a, b| a + b),
        Subtract => a.corners(b, |a, b| a - b),
        Multiply => a.corners(b, |a, b| a * b),
        Divide if !b.contains(0) => a.corners(b, |a, b| a / b),
        Divide if a.low >= 0 && b.low >= 0 => Span::new(0, a.high),
        Divide => Span::around([-a.magnitude(), a.magnitude()]),
        Remainder => {
            Span::around(a.ends().map(|end| end.clamp(-largest_remainder, largest_remainder)).into_iter().chain([0]))
        }
        Modulo => Span::around([0, largest_remainder]),
        Power => {
            let exponent = b.high.clamp(0, 200) as u32;
            let most = a.magnitude().checked_pow(exponent).unwrap_or(i128::MAX).max(1);
            Span::around([if a.low < 0 { -most } else { 0 }, most])
        }
        ShiftLeft if is_shift => a.corners(b, |a, b| a << b),
        ShiftRight if b.low >= 0 => a.corners(b, |a, b| a >> b.min(63)),
        And if a.low >= 0 || b.low >= 0 => {
            let highs = [a, b].into_iter().filter(|span| span.low >= 0).map(|span| span.high);
            Span::new(0, highs.fold(i64::MAX, i64::min))
        }
        And | Or | Xor => a.envelope(b),
        Min => a.corners(b, i128::min),
        Max => a.corners(b, i128::max),
        Equal if a.high < b.low || b.high < a.low => Span::new(0, 0),
        Less => a.corners(b, |a, b| (a < b).into()),
        Pick => Span::new(0, b.high.max(1) - 1),
        _ if binary.gives() == Type::Bool => Span::BOOL,
        _ => Span::ALL,
    }
}
