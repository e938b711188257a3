//! Turns a run of instructions into a graph, of which one turn is as many cells as a vector has bytes.

use super::instruction::{Action, Instruction, Lane, Operand, Width};
use super::vectors::{Lanes, Vectors};
use crate::formula::{Binary, Kind, Maths, Unary};
use crate::kernel::native::operation::*;
use crate::kernel::native::{Graph, Input, VECTOR, Vector};
use rustc_hash::FxHashMap;

/// What a program says of its operands.
pub(super) struct Setting<'a> {
    /// Of each register.
    pub widths: &'a [Width],
    /// The registers that hold a constant, each with its bits.
    pub constants: FxHashMap<usize, i64>,
    /// Whether the cells of a row lie side by side, so that one stream serves them all.
    pub has_rows: bool,
}

impl Setting<'_> {
    pub fn can_translate(&self, Instruction { action, operands, outs }: &Instruction) -> bool {
        let is_narrow = outs.iter().all(|&out| self.widths[out] < Width::Eight);
        is_narrow
            && match *action {
                Action::Narrow(..) | Action::Select(_) | Action::MultiplyHigh => true,
                Action::Divide { .. } | Action::Shuffle(_) => true,
                Action::ShiftRight(lane, _) => lane.width > Width::One || !lane.is_signed,
                Action::Convert { from, .. } => from.width < Width::Eight,
                Action::Single(Kind::Settle) => operands[1..].iter().all(|&end| self.constant(end).is_some()),
                Action::Single(kind) => !matches!(kind, Kind::Unary(Unary::Maths(Maths::Exp | Maths::Atan))),
                _ => false,
            }
    }

    fn constant(&self, operand: Operand) -> Option<i64> {
        self.constants.get(&operand.register()?).copied()
    }
}

/// The graph that stores the registers `outs`, and where each of its inputs begins.
pub(super) fn graph(setting: &Setting, run: &[Instruction], outs: &[usize]) -> (Graph, Vec<Operand>) {
    let mut translator = Translator {
        setting,
        run,
        is_interleaved: run.iter().any(|instruction| matches!(instruction.action, Action::Convert { .. })),
        vectors: Vectors::default(),
        inputs: Vec::new(),
        values: FxHashMap::default(),
    };
    for instruction in run {
        let value = translator.translate(instruction);
        translator.values.insert(instruction.outs[0], value);
    }
    outs.iter().for_each(|&out| translator.store(out));
    (translator.vectors.graph, translator.inputs.into_iter().map(|(start, _)| start).collect())
}

struct Translator<'a> {
    setting: &'a Setting<'a>,
    run: &'a [Instruction],
    /// Whether wide lanes are held in the order in which they can change their width.
    is_interleaved: bool,
    vectors: Vectors,
    inputs: Vec<(Operand, Input)>,
    /// Of the registers that the run has written.
    values: FxHashMap<usize, Lanes>,
}

impl Translator<'_> {
    fn translate(&mut self, Instruction { action, operands, outs }: &Instruction) -> Lanes {
        let width = if let Action::Convert { from, .. } = action { from.width } else { self.setting.widths[outs[0]] };
        let read: Vec<Lanes> = operands.iter().map(|&operand| self.read(operand, width)).collect();
        let vectors = &mut self.vectors;
        match *action {
            Action::Narrow(binary, lane) => self.narrow(binary, lane, &read[0], &read[1]),
            Action::Single(kind) => self.single(kind, &read),
            Action::Select(_) => vectors.select(&read[0], &read[1], &read[2]),
            Action::MultiplyHigh => vectors.each(MULTIPLY_HIGH_16, [&read[0], &read[1]]),
            Action::Divide { binary, may_be_by_zero } => vectors.divide(binary, may_be_by_zero, &read[0], &read[1]),
            Action::Shuffle(ref lookup) => vectors.look_up(&lookup.bytes[..lookup.len], &read[0]),
            Action::ShiftRight(lane, amount) => vectors.shift_right(lane, amount as u8, &read[0]),
            Action::Convert { from, to, fits } => vectors.convert(&read[0], from.is_signed, to, fits),
            _ => unreachable!("it cannot be translated"),
        }
    }

    fn narrow(&mut self, binary: Binary, lane: Lane, a: &Lanes, b: &Lanes) -> Lanes {
        let vectors = &mut self.vectors;
        let by_sign = |signed: ByWidth, unsigned: ByWidth| a.pick(if lane.is_signed { signed } else { unsigned });
        match binary {
            Binary::Add => vectors.add(a, b),
            Binary::Subtract => vectors.each(a.pick(SUBTRACT), [a, b]),
            Binary::Multiply => vectors.multiply(a, b),
            Binary::And => vectors.logic(AND, a, b),
            Binary::Or => vectors.logic(OR, a, b),
            Binary::Xor => vectors.logic(XOR, a, b),
            Binary::Min => vectors.each(by_sign(MIN_SIGNED, MIN_UNSIGNED), [a, b]),
            Binary::Max => vectors.each(by_sign(MAX_SIGNED, MAX_UNSIGNED), [a, b]),
            Binary::Equal => vectors.compare(a.pick(EQUAL), [a, b]),
            Binary::Less => vectors.less(lane.is_signed, a, b),
            _ => unreachable!("{binary:?} has no vector instruction"),
        }
    }

    fn single(&mut self, kind: Kind, read: &[Lanes]) -> Lanes {
        let vectors = &mut self.vectors;
        let a = &read[0];
        let sign = vectors.constant(Width::Four, i32::MIN.into());
        match kind {
            Kind::Binary(Binary::RealAdd) => vectors.each(REAL_ADD, [a, &read[1]]),
            Kind::Binary(Binary::RealSubtract) => vectors.each(REAL_SUBTRACT, [a, &read[1]]),
            Kind::Binary(Binary::RealMultiply) => vectors.each(REAL_MULTIPLY, [a, &read[1]]),
            Kind::Binary(Binary::RealDivide) => vectors.each(REAL_DIVIDE, [a, &read[1]]),
            Kind::Binary(Binary::Below) => vectors.compare(BELOW, [a, &read[1]]),
            Kind::Binary(Binary::NotAbove) => vectors.compare(NOT_ABOVE, [a, &read[1]]),
            Kind::Unary(Unary::Maths(Maths::Negate)) => vectors.each(XOR, [&sign, a]),
            Kind::Unary(Unary::Maths(Maths::Abs)) => vectors.each(NOT_AND, [&sign, a]),
            Kind::Unary(Unary::Maths(Maths::Floor)) => vectors.each(FLOOR, [a]),
            Kind::Unary(Unary::Maths(Maths::Ceiling)) => vectors.each(CEILING, [a]),
            Kind::Unary(Unary::Maths(Maths::Sqrt)) => vectors.each(SQRT, [a]),
            Kind::Unary(Unary::ToReal) => vectors.each(TO_REAL, [a]),
            Kind::Unary(Unary::ToWhole) => vectors.truncate(a),
            Kind::Unary(Unary::IsNan) => vectors.compare(EITHER_IS_NAN, [a, a]),
            Kind::Settle => vectors.settle(a, &read[1], &read[2]),
            _ => unreachable!("{kind:?} has no vector instruction"),
        }
    }

    fn read(&mut self, operand: Operand, width: Width) -> Lanes {
        if let Some(value) = operand.register().and_then(|register| self.values.get(&register)) {
            return value.clone();
        }
        if let Some(constant) = self.setting.constant(operand) {
            return self.vectors.constant(width, constant);
        }
        let (start, cells_further) = self.stream_of(operand);
        let graph = &mut self.vectors.graph;
        let number = self.inputs.iter().position(|&(known, _)| known == start).unwrap_or_else(|| {
            self.inputs.push((start, graph.input(width as usize)));
            self.inputs.len() - 1
        });
        let (_, input) = self.inputs[number];
        let load = |vector: usize| graph.load(input, cells_further * width as usize + vector * VECTOR);
        let loaded: Vec<Vector> = (0..width as usize).map(load).collect();
        Lanes::numbers(if self.is_interleaved && width > Width::One {
            self.vectors.interleaved(&loaded)
        } else {
            loaded
        })
    }

    fn store(&mut self, register: usize) {
        let mut stored = self.vectors.numbers(&self.values[&register]);
        if self.is_interleaved && stored.len() > 1 {
            stored = self.vectors.uninterleaved(&stored);
        }
        let output = self.vectors.graph.output(stored.len());
        for (number, vector) in stored.into_iter().enumerate() {
            self.vectors.graph.store(output, number * VECTOR, vector);
        }
    }

    /// The leftmost cell that the run reads in an operand's row, and how far the operand lies from that.
    fn stream_of(&self, operand: Operand) -> (Operand, usize) {
        let in_row = |operand: Operand| match operand {
            Operand::Cells((dx, dy)) if self.setting.has_rows => (Operand::Cells((0, dy)), dx),
            Operand::Layer(layer, (dx, dy)) => (Operand::Layer(layer, (0, dy)), dx),
            _ => (operand, 0),
        };
        let (row, dx) = in_row(operand);
        let all = self.run.iter().flat_map(|instruction| &instruction.operands).copied();
        let leftmost = all.filter(|&other| in_row(other).0 == row).min_by_key(|&other| in_row(other).1);
        let start = leftmost.unwrap_or(operand);
        (start, (dx - in_row(start).1) as usize)
    }
}
