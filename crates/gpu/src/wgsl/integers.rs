//! A formula's integers have 64 bits, and a shader's have 32.
//!
//! One whose span fits a word, with a sign or without, is exact. Of a wider one, its low bits may be known, which is all
//! that adding and multiplying need; and its value clamped to `i32`, which is all that comparing needs.

use cellweave_engine::{Binary, Span};

const SIGNED: Span = Span { low: i32::MIN as i64, high: i32::MAX as i64 };
const UNSIGNED: Span = Span { low: 0, high: u32::MAX as i64 };
/// Those that no clamped value can be mistaken for.
const UNCLAMPED: Span = Span { low: SIGNED.low + 1, high: SIGNED.high - 1 };

/// Expressions for what is known of one.
#[derive(Clone)]
pub struct Integer {
    pub span: Span,
    /// A `u32`.
    pub low_bits: Option<String>,
    /// An `i32`.
    pub clamped: Option<String>,
}

/// The bits of an `i32`.
pub fn clamped(value: i64) -> u32 {
    value.clamp(SIGNED.low, SIGNED.high) as u32
}

impl Integer {
    /// Where it fits a word, either way to know it gives the other.
    pub fn new(span: Span, low_bits: Option<String>, clamped: Option<String>) -> Self {
        let (low_bits, clamped) = match (low_bits, clamped) {
            (Some(bits), _) if SIGNED.encloses(span) => (Some(bits.clone()), Some(format!("i32({bits})"))),
            (Some(bits), _) if UNSIGNED.encloses(span) => {
                (Some(bits.clone()), Some(format!("i32(min({bits}, 0x7fffffffu))")))
            }
            (None, Some(value)) if SIGNED.encloses(span) => (Some(format!("u32({value})")), Some(value)),
            known => known,
        };
        Self { span, low_bits, clamped }
    }

    pub fn is_wide(&self) -> bool {
        !SIGNED.encloses(self.span) && !UNSIGNED.encloses(self.span)
    }

    pub fn signed(&self) -> Option<&str> {
        self.clamped.as_deref().filter(|_| SIGNED.encloses(self.span))
    }

    pub fn unsigned(&self) -> Option<&str> {
        self.low_bits.as_deref().filter(|_| UNSIGNED.encloses(self.span))
    }

    pub fn as_float(&self) -> Option<String> {
        Some(format!("f32({})", self.signed().or(self.unsigned())?))
    }

    /// A `bool`, by one of WGSL's operators.
    pub fn compared(&self, operator: &str, other: &Self) -> Option<String> {
        let keeps_its_order = UNCLAMPED.encloses(self.span) || UNCLAMPED.encloses(other.span);
        let as_clamped = self.clamped.as_deref().zip(other.clamped.as_deref()).filter(|_| keeps_its_order);
        let (a, b) = self.unsigned().zip(other.unsigned()).or(self.signed().zip(other.signed())).or(as_clamped)?;
        Some(format!("({a} {operator} {b})"))
    }
}

pub fn select(span: Span, condition: &str, yes: &Integer, no: &Integer) -> Integer {
    let choose = |yes: &Option<String>, no: &Option<String>| {
        Some(format!("select({}, {}, {condition})", no.as_ref()?, yes.as_ref()?))
    };
    Integer::new(span, choose(&yes.low_bits, &no.low_bits), choose(&yes.clamped, &no.clamped))
}

pub fn binary(span: Span, binary: Binary, a: &Integer, b: &Integer) -> Integer {
    let extreme = |function: &str, takes_the_first: &str| {
        let clamped = a.clamped.as_ref().zip(b.clamped.as_ref()).map(|(a, b)| format!("{function}({a}, {b})"));
        if clamped.is_some() && SIGNED.encloses(span) {
            return Integer::new(span, None, clamped);
        }
        let chosen = a.compared(takes_the_first, b).and_then(|condition| select(span, &condition, a, b).low_bits);
        Integer::new(span, chosen, clamped)
    };
    match binary {
        Binary::Min => extreme("min", "<"),
        Binary::Max => extreme("max", ">"),
        _ => Integer::new(span, low_bits(binary, a, b), None),
    }
}

fn low_bits(binary: Binary, a: &Integer, b: &Integer) -> Option<String> {
    let wrapping = |operator: &str| Some(format!("({} {operator} {})", a.low_bits.as_ref()?, b.low_bits.as_ref()?));
    match binary {
        Binary::Add => wrapping("+"),
        Binary::Subtract => wrapping("-"),
        Binary::Multiply => wrapping("*"),
        Binary::And => wrapping("&"),
        Binary::Or => wrapping("|"),
        Binary::Xor => wrapping("^"),
        Binary::Equal => Some(format!("u32{}", a.compared("==", b)?)),
        Binary::Less => Some(format!("u32{}", a.compared("<", b)?)),
        Binary::Divide => divided(a, b, "/", "quotient"),
        Binary::Remainder | Binary::Modulo => {
            let is_a_power_of_two = b.span.low == b.span.high && b.unsigned().is_some() && b.span.low.count_ones() == 1;
            if is_a_power_of_two && (binary == Binary::Modulo || a.span.low >= 0) {
                return Some(format!("({} & {}u)", a.low_bits.as_ref()?, b.span.low - 1));
            }
            divided(a, b, "%", if binary == Binary::Modulo { "modulo" } else { "remainder" })
        }
        Binary::Power => Some(format!("power({}, {})", a.low_bits.as_ref()?, b.signed()?)),
        Binary::ShiftLeft => shifted(a, b.clamped.as_ref()?, b.span.low < 0),
        Binary::ShiftRight => shifted(a, &format!("-max({}, -32)", b.clamped.as_ref()?), b.span.high > 0),
        _ => None,
    }
}

fn divided(a: &Integer, b: &Integer, operator: &str, with_signs: &str) -> Option<String> {
    Some(match a.unsigned().zip(b.unsigned()) {
        Some((a, b)) => format!("select({a} {operator} {b}, 0u, {b} == 0u)"),
        None => format!("u32({with_signs}({}, {}))", a.signed()?, b.signed()?),
    })
}

fn shifted(value: &Integer, leftwards: &str, may_go_right: bool) -> Option<String> {
    let bits = value.low_bits.as_ref().filter(|_| !may_go_right || !value.is_wide())?;
    Some(format!("shifted({bits}, {leftwards}, {})", value.span.low < 0))
}
