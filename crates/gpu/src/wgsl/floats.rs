//! Floats, in 32 bits. A shader may assume that none is NaN, so whether one is missing is worked out beside it.

use cellweave_engine::{Binary, Maths};
use cellweave_ir::float32::least_kept;

#[derive(Clone)]
pub struct Float {
    pub value: String,
    /// A `bool`.
    pub is_missing: String,
}

impl Float {
    pub fn of_bits(bits: &str) -> Self {
        Self { value: format!("from_bits({bits})"), is_missing: format!("is_missing({bits})") }
    }

    pub fn present(value: String) -> Self {
        Self { value, is_missing: "false".into() }
    }

    /// It is missing if one of them is, or if it has no meaning for them.
    pub fn from_operands(value: String, operands: &[&Self]) -> Self {
        let earlier = String::from_iter(operands.iter().map(|operand| format!("{} | ", operand.is_missing)));
        Self { is_missing: format!("({earlier}is_missing(bitcast<u32>({value})))"), value }
    }

    fn or_missing(self, condition: &str) -> Self {
        Self { is_missing: format!("({} | {condition})", self.is_missing), ..self }
    }

    pub fn bits(&self) -> String {
        format!("select(bitcast<u32>({}), {:#x}u, {})", self.value, f32::NAN.to_bits(), self.is_missing)
    }

    /// What a layer holds for it.
    pub fn saturated(&self, low: f32, high: f32) -> Self {
        let Self { value, is_missing } = self;
        let mut held = format!("select({value}, 0.0, abs({value}) < {})", literal(least_kept(low, high)));
        if high.is_finite() {
            held = format!("min({held}, {})", literal(high));
        }
        if low.is_finite() {
            return Self::present(format!("select(max({held}, {0}), {0}, {is_missing})", literal(low)));
        }
        Self { value: held, is_missing: is_missing.clone() }
    }
}

pub fn literal(value: f32) -> String {
    if value.is_finite() { format!("({value:e}f)") } else { format!("from_bits({:#x}u)", value.to_bits()) }
}

/// Outside its domain WGSL may give anything.
pub fn maths(function: Maths, operand: &Float) -> Float {
    let x = &operand.value;
    let is_outside = match function {
        Maths::Sqrt | Maths::Ln | Maths::Log => format!("({x} < 0.0)"),
        Maths::Asin | Maths::Acos | Maths::Atanh => format!("(abs({x}) > 1.0)"),
        Maths::Acosh => format!("({x} < 1.0)"),
        _ => "false".into(),
    };
    Float::from_operands(call(function, x), &[operand]).or_missing(&is_outside)
}

fn call(function: Maths, x: &str) -> String {
    let name = match function {
        Maths::Negate => return format!("(-{x})"),
        Maths::Fraction => return format!("({x} - trunc({x}))"),
        Maths::Cbrt => return format!("(sign({x}) * float_power(abs({x}), 1.0 / 3.0))"),
        Maths::Log => return format!("(log({x}) * {})", literal(std::f32::consts::LOG10_E)),
        // Some drivers divide infinities.
        Maths::Tanh => return format!("tanh(clamp({x}, -20.0, 20.0))"),
        // Mesa's own are too rough.
        Maths::Asin => return format!("atan2({x}, sqrt((1.0 - {x}) * (1.0 + {x})))"),
        Maths::Acos => return format!("atan2(sqrt((1.0 - {x}) * (1.0 + {x})), {x})"),
        Maths::Ceiling => "ceil",
        Maths::Round => "rounded",
        Maths::Int => "trunc",
        Maths::ToRadians => "radians",
        Maths::ToDegrees => "degrees",
        Maths::Ln => "log",
        // WGSL calls the others what a script does.
        _ => Maths::NAMED[function as usize].0,
    };
    format!("{name}({x})")
}

pub fn arithmetic(binary: Binary, a: &Float, b: &Float) -> Float {
    let (x, y) = (&a.value, &b.value);
    let result = Float::from_operands(operation(binary, x, y), &[a, b]);
    match binary {
        Binary::FloatDivide => result.or_missing(&format!("({x} == 0.0 && {y} == 0.0)")),
        Binary::FloatRemainder | Binary::FloatModulo => result.or_missing(&format!("({y} == 0.0)")),
        _ => result,
    }
}

fn operation(binary: Binary, x: &str, y: &str) -> String {
    match binary {
        Binary::FloatAdd => format!("({x} + {y})"),
        Binary::FloatSubtract => format!("({x} - {y})"),
        Binary::FloatMultiply => format!("({x} * {y})"),
        Binary::FloatDivide => format!("({x} / {y})"),
        Binary::FloatRemainder => format!("float_remainder({x}, {y})"),
        Binary::FloatModulo => format!("float_modulo({x}, {y})"),
        Binary::FloatPower | Binary::FloatPow => format!("float_power({x}, {y})"),
        Binary::Atan2 => format!("angle({x}, {y})"),
        Binary::Hypot => format!("length(vec2({x}, {y}))"),
        _ => unreachable!("{binary:?} gives no float"),
    }
}

/// A `u32`. None holds for a missing value.
pub fn comparison(binary: Binary, a: &Float, b: &Float) -> String {
    let (x, y) = (&a.value, &b.value);
    let holds = match binary {
        Binary::Below => format!("({x} < {y})"),
        Binary::NotAbove => format!("({x} <= {y})"),
        Binary::FloatEqual => format!("is_about({x}, {y})"),
        Binary::FloatUnequal => format!("!is_about({x}, {y})"),
        Binary::FloatLess => format!("(({x} < {y}) & !is_about({x}, {y}))"),
        Binary::FloatAtMost => format!("(({x} < {y}) | is_about({x}, {y}))"),
        _ => unreachable!("{binary:?} compares no floats"),
    };
    format!("u32({holds} & !({} | {}))", a.is_missing, b.is_missing)
}
