//! A formula's operations on one turn's cells, put together from the instructions that AVX2 has.

use super::instruction::{Lane, Width};
use crate::formula::Binary;
use crate::formula::single::least_kept;
use crate::kernel::native::operation::*;
use crate::kernel::native::{Graph, Vector};
use std::cmp::Ordering;

/// A value for each of a turn's cells, in as many vectors as a lane has bytes.
#[derive(Clone)]
pub(super) struct Lanes {
    vectors: Vec<Vector>,
    /// It is a bool, with all ones for true, as comparisons give and selects take it.
    is_mask: bool,
    constant: Option<i64>,
}

impl Lanes {
    pub fn numbers(vectors: Vec<Vector>) -> Self {
        Self { vectors, is_mask: false, constant: None }
    }

    fn masks(vectors: Vec<Vector>) -> Self {
        Self { is_mask: true, ..Self::numbers(vectors) }
    }

    /// The same bits, for an instruction to take as they are.
    fn bits(&self) -> Self {
        Self::numbers(self.vectors.clone())
    }

    fn width(&self) -> Width {
        self.pick([Width::One, Width::Two, Width::Four])
    }

    /// The choice for lanes of its width.
    pub fn pick<T: Copy>(&self, by_width: [T; 3]) -> T {
        by_width[self.vectors.len().ilog2() as usize]
    }
}

#[derive(Default)]
pub(super) struct Vectors {
    pub graph: Graph,
}

impl Vectors {
    pub fn constant(&mut self, width: Width, value: i64) -> Lanes {
        let vector = match width {
            Width::One => self.graph.splat(value as u8),
            Width::Two => self.graph.splat(value as u16),
            _ => self.graph.splat(value as u32),
        };
        Lanes { constant: Some(value), ..Lanes::numbers(vec![vector; width as usize]) }
    }

    fn real(&mut self, value: f32) -> Lanes {
        self.constant(Width::Four, value.to_bits().into())
    }

    /// With 1 for true.
    pub fn numbers(&mut self, lanes: &Lanes) -> Vec<Vector> {
        if !lanes.is_mask {
            return lanes.vectors.clone();
        }
        let one = self.constant(lanes.width(), 1);
        self.each(AND, [&lanes.bits(), &one]).vectors
    }

    /// One instruction, on each vector of its operands.
    pub fn each<const N: usize>(&mut self, operation: Operation, operands: [&Lanes; N]) -> Lanes {
        let operands = operands.map(|lanes| self.numbers(lanes));
        let apply = |number: usize| self.graph.apply(operation, operands.each_ref().map(|vectors| vectors[number]));
        Lanes::numbers((0..operands[0].len()).map(apply).collect())
    }

    pub fn compare(&mut self, comparison: Operation, operands: [&Lanes; 2]) -> Lanes {
        Lanes::masks(self.each(comparison, operands).vectors)
    }

    pub fn less(&mut self, is_signed: bool, a: &Lanes, b: &Lanes) -> Lanes {
        if is_signed {
            return self.compare(a.pick(GREATER_SIGNED), [b, a]);
        }
        let top_bit = self.constant(a.width(), a.pick([1 << 7, 1 << 15, 1 << 31]));
        let [a, b] = [a, b].map(|lanes| self.each(XOR, [lanes, &top_bit]));
        self.less(true, &a, &b)
    }

    /// Bools stay masks.
    pub fn logic(&mut self, operation: Operation, a: &Lanes, b: &Lanes) -> Lanes {
        let other_mask = match b.constant {
            Some(1) => Some(self.constant(b.width(), -1)),
            _ => b.is_mask.then(|| b.bits()),
        };
        match other_mask.filter(|_| a.is_mask) {
            Some(other) => Lanes::masks(self.each(operation, [&a.bits(), &other]).vectors),
            None => self.each(operation, [a, b]),
        }
    }

    /// A true mask is -1.
    pub fn add(&mut self, a: &Lanes, b: &Lanes) -> Lanes {
        match (a.is_mask, b.is_mask) {
            (_, true) => self.each(a.pick(SUBTRACT), [a, &b.bits()]),
            (true, false) => self.add(b, a),
            (false, false) => self.each(a.pick(ADD), [a, b]),
        }
    }

    pub fn multiply(&mut self, a: &Lanes, b: &Lanes) -> Lanes {
        match (a.width(), b.constant) {
            _ if a.is_mask => self.each(AND, [&a.bits(), b]),
            _ if b.is_mask => self.multiply(b, a),
            (_, Some(2)) => self.add(a, a),
            (Width::One, Some(factor @ 3..=16)) => self.multiply_by_adding(a, factor),
            (Width::One, _) => self.multiply_bytes(a, b),
            (Width::Two, _) => self.each(MULTIPLY_16, [a, b]),
            _ => self.each(MULTIPLY_32, [a, b]),
        }
    }

    fn multiply_by_adding(&mut self, a: &Lanes, factor: i64) -> Lanes {
        if factor == 1 {
            return a.clone();
        }
        let half = self.multiply_by_adding(a, factor / 2);
        let doubled = self.add(&half, &half);
        if factor % 2 == 0 { doubled } else { self.add(&doubled, a) }
    }

    /// As the low and the high bytes of pairs.
    fn multiply_bytes(&mut self, a: &Lanes, b: &Lanes) -> Lanes {
        let low_bytes = Lanes::numbers(vec![self.graph.splat(0x00ffu16)]);
        let products = self.each(MULTIPLY_16, [a, b]);
        let low_products = self.each(AND, [&products, &low_bytes]);
        let high_a = self.each(NOT_AND, [&low_bytes, a]);
        let high_b = self.each(SHIFT_RIGHT_16.by(8), [b]);
        let high_products = self.each(MULTIPLY_16, [&high_a, &high_b]);
        self.each(OR, [&low_products, &high_products])
    }

    /// Bytes must be unsigned.
    pub fn shift_right(&mut self, lane: Lane, amount: u8, a: &Lanes) -> Lanes {
        let signed = [SHIFT_RIGHT_16, SHIFT_RIGHT_SIGNED_16, SHIFT_RIGHT_SIGNED_32];
        let unsigned = [SHIFT_RIGHT_16, SHIFT_RIGHT_16, SHIFT_RIGHT_32];
        let shifted = self.each(a.pick(if lane.is_signed { signed } else { unsigned }).by(amount), [a]);
        if lane.width > Width::One {
            return shifted;
        }
        let own_bits = self.constant(Width::One, 0xff >> amount);
        self.each(AND, [&shifted, &own_bits])
    }

    pub fn select(&mut self, condition: &Lanes, yes: &Lanes, no: &Lanes) -> Lanes {
        if !condition.is_mask {
            let zero = self.constant(condition.width(), 0);
            let is_false = self.compare(condition.pick(EQUAL), [condition, &zero]);
            return self.select(&is_false, no, yes);
        }
        let mask = &condition.bits();
        match (yes.constant, no.constant) {
            (_, Some(0)) => self.each(AND, [mask, yes]),
            (Some(0), _) => self.each(NOT_AND, [mask, no]),
            _ if yes.is_mask && no.is_mask => Lanes::masks(self.each(BLEND, [&no.bits(), &yes.bits(), mask]).vectors),
            _ => self.each(BLEND, [no, yes, mask]),
        }
    }

    /// Wide lanes are [interleaved](Self::interleaved). `fits` says that the values fit unsigned lanes of the new width.
    pub fn convert(&mut self, lanes: &Lanes, is_signed: bool, to: Width, fits: bool) -> Lanes {
        let vectors = match lanes.width().cmp(&to) {
            Ordering::Equal => return lanes.clone(),
            Ordering::Less => self.widened(lanes, is_signed),
            Ordering::Greater => self.narrowed(lanes, fits),
        };
        self.convert(&Lanes { vectors, ..lanes.clone() }, is_signed, to, fits)
    }

    fn widened(&mut self, lanes: &Lanes, is_signed: bool) -> Vec<Vector> {
        let zero = self.constant(lanes.width(), 0);
        let high_parts = match (lanes.is_mask, is_signed) {
            (true, _) => lanes.clone(),
            (false, true) => self.less(true, lanes, &zero),
            (false, false) => zero,
        };
        let zips = [ZIP_FIRST, ZIP_LAST].map(|zips| zips[lanes.vectors.len() - 1]);
        let pairs = lanes.vectors.iter().zip(high_parts.vectors);
        pairs.flat_map(|(&low, high)| zips.map(|zip| self.graph.apply(zip, [low, high]))).collect()
    }

    /// It keeps the low half of each lane.
    fn narrowed(&mut self, lanes: &Lanes, fits: bool) -> Vec<Vector> {
        let low_half = self.constant(lanes.width(), if lanes.width() == Width::Two { 0xff } else { 0xffff });
        let wide = if lanes.is_mask || fits { lanes.bits() } else { self.each(AND, [lanes, &low_half]) };
        let pack = if lanes.is_mask { PACK_SIGNED } else { PACK_UNSIGNED }[wide.vectors.len() / 2 - 1];
        wide.vectors.as_chunks::<2>().0.iter().map(|&pair| self.graph.apply(pack, pair)).collect()
    }

    /// Vectors as they lie in memory, with the first half of their cells moved to their low halves, and the others to
    /// their high halves. In that order, lanes change their width without crossing between halves, which is slow.
    pub fn interleaved(&mut self, in_memory: &[Vector]) -> Vec<Vector> {
        let (first, last) = in_memory.split_at(in_memory.len() / 2);
        let pairs = first.iter().zip(last);
        pairs.flat_map(|(&a, &b)| [LOW_HALVES, HIGH_HALVES].map(|halves| self.graph.apply(halves, [a, b]))).collect()
    }

    pub fn uninterleaved(&mut self, vectors: &[Vector]) -> Vec<Vector> {
        let pairs = |halves: Operation| vectors.as_chunks::<2>().0.iter().map(move |&pair| (halves, pair));
        pairs(LOW_HALVES).chain(pairs(HIGH_HALVES)).map(|(halves, pair)| self.graph.apply(halves, pair)).collect()
    }

    /// One instruction looks up 16 entries, and gives 0 for a negative index. So each further 16 are a correction to
    /// those before, which is applied to the indices that reach them.
    pub fn look_up(&mut self, entries: &[u8], index: &Lanes) -> Lanes {
        if entries.len() > 128 {
            let top_bit = self.constant(Width::One, 128);
            let high_index = self.each(XOR, [index, &top_bit]);
            let low = self.look_up(&entries[..128], index);
            let high = self.look_up(&entries[128..], &high_index);
            return self.each(BLEND, [&low, &high, index]);
        }
        let entry = |index: Option<usize>| index.map_or(0, |index| entries[index.min(entries.len() - 1)]);
        let mut found: Option<Lanes> = None;
        for first in (0..entries.len()).step_by(16) {
            let corrections: [u8; 16] =
                std::array::from_fn(|i| entry(Some(first + i)) ^ entry((first + i).checked_sub(16)));
            let table = Lanes::numbers(vec![self.graph.splat(corrections)]);
            found = Some(match found {
                None => self.each(LOOK_UP, [&table, index]),
                Some(found) if corrections == [0; 16] => found,
                Some(found) => {
                    let first = self.constant(Width::One, first as i64);
                    let from_first = self.each(SUBTRACT[0], [index, &first]);
                    let correction = self.each(LOOK_UP, [&table, &from_first]);
                    self.each(XOR, [&found, &correction])
                }
            });
        }
        found.expect("a table has entries")
    }

    /// As `lanes::divide` does.
    pub fn divide(&mut self, binary: Binary, may_be_by_zero: bool, a: &Lanes, b: &Lanes) -> Lanes {
        let zero = self.constant(Width::Four, 0);
        let reals = [a, b].map(|lanes| self.each(TO_REAL, [lanes]));
        let ratio = self.each(REAL_DIVIDE, reals.each_ref());
        let quotient = self.each(TO_WHOLE, [&ratio]);
        let whole_part = self.multiply(&quotient, b);
        let remainder = self.each(a.pick(SUBTRACT), [a, &whole_part]);
        let result = match binary {
            Binary::Divide => quotient,
            Binary::Remainder => remainder,
            _ => {
                let is_negative = self.less(true, &remainder, &zero);
                let size = self.each(ABS_32, [b]);
                let correction = self.select(&is_negative, &size, &zero);
                self.add(&remainder, &correction)
            }
        };
        if may_be_by_zero { self.select(b, &result, &zero) } else { result }
    }

    /// Of floats that a word can hold, or NaN, which gives 0.
    pub fn truncate(&mut self, a: &Lanes) -> Lanes {
        let is_nan = self.each(EITHER_IS_NAN, [a, a]);
        let whole = self.each(TO_WHOLE, [a]);
        self.each(NOT_AND, [&is_nan, &whole])
    }

    /// As `single::settle` does, between ends that are constants.
    pub fn settle(&mut self, result: &Lanes, low: &Lanes, high: &Lanes) -> Lanes {
        let [low_end, high_end] = [low, high].map(|end| f32::from_bits(end.constant.unwrap_or(0) as u32));
        let least = self.real(least_kept(low_end, high_end));
        if low.constant == Some(0) {
            // All that is not kept becomes 0: what is negative, negligible or NaN.
            let is_kept = self.each(NOT_ABOVE, [&least, result]);
            let kept = self.each(AND, [&is_kept, result]);
            return self.each(REAL_MIN, [&kept, high]);
        }
        let sign = self.real(-0.0);
        let size = self.each(NOT_AND, [&sign, result]);
        let is_negligible = self.each(BELOW, [&size, &least]);
        let flushed = self.each(NOT_AND, [&is_negligible, result]);
        // This turns NaN into the low end.
        let at_least = self.each(REAL_MAX, [&flushed, low]);
        let within = self.each(REAL_MIN, [&at_least, high]);
        if low_end > f32::NEG_INFINITY {
            return within;
        }
        let is_nan = self.compare(EITHER_IS_NAN, [result, result]);
        let missing = self.real(f32::NAN);
        self.select(&is_nan, &missing, &within)
    }
}
