//! Encodes a listing, inside its loops along and down the rows, as a module of one function.

use super::{Operation, REGISTERS, VECTOR_BYTES, opcodes};
use crate::program::Place;
use crate::target::native::{ENTRY, Frame, Home, IMPORTS, Instruction, Job, Operand, call_for_lanes};
use std::sync::Arc;
use wasm_encoder::{BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection};
use wasm_encoder::{
    InstructionSink, MemArg, MemArgTarget, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

/// The module's types: of its own function, and of `call_for_lanes`.
const ENTRY_TYPE: u32 = 0;
const CALLEE_TYPE: u32 = 1;

/// The function's parameters and locals. After the registers comes a cursor for each stream.
const FRAME: u32 = 0;
const CONSTANTS: u32 = 1;
/// Bytes of the row so far, for each step of a stream.
const DONE: u32 = 2;
const LENGTH: u32 = 3;
const ROWS_LEFT: u32 = 4;
const FIRST_REGISTER: u32 = 5;

fn register(number: usize) -> u32 {
    FIRST_REGISTER + number as u32
}

fn cursor(stream: usize) -> u32 {
    register(REGISTERS + stream)
}

fn at(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

pub(super) fn module(job: &Job<Operation>) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function([ValType::I32; 2], []);
    types.ty().function([ValType::I32; 3], []);

    let [program, memory, table] = IMPORTS;
    let any_memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let any_table =
        TableType { element_type: RefType::FUNCREF, minimum: 0, maximum: None, table64: false, shared: false };
    let mut imports = ImportSection::new();
    imports.import(program, memory, any_memory).import(program, table, any_table);

    let locals = [
        (FIRST_REGISTER - DONE, ValType::I32),
        (REGISTERS as u32, ValType::V128),
        (job.pitches.len() as u32, ValType::I32),
    ];
    let mut function = Function::new(locals);
    Assembler { job, code: function.instructions(), lowest_offsets: lowest_offsets(job) }.function();

    let mut module = Module::new();
    module.section(&types).section(&imports).section(FunctionSection::new().function(ENTRY_TYPE));
    module
        .section(ExportSection::new().export(ENTRY, ExportKind::Func, 0))
        .section(CodeSection::new().function(&function));
    module.finish()
}

fn lowest_offsets(job: &Job<Operation>) -> Vec<i64> {
    let mut lowest = vec![0; job.pitches.len()];
    for instruction in &job.listing.iteration {
        if let Instruction::Fetch(_, Home::Stream(place) | Home::Splat(place))
        | Instruction::Store(Home::Stream(place), _) = *instruction
        {
            let of_stream = &mut lowest[usize::from(place.stream)];
            *of_stream = job.offset(place).min(*of_stream);
        }
    }
    lowest
}

struct Assembler<'a> {
    job: &'a Job<'a, Operation>,
    code: InstructionSink<'a>,
    /// An instruction's offset cannot be negative, so each stream's cursor points at the lowest place that is used.
    lowest_offsets: Vec<i64>,
}

impl Assembler<'_> {
    fn function(&mut self) {
        let Job { program, listing, pitches, .. } = *self.job;
        listing.pinned.iter().for_each(|&(number, home)| self.instruction(&Instruction::Fetch(number, home)));
        self.code.local_get(FRAME).i32_load(at(Frame::LENGTH)).local_set(LENGTH);
        self.code.local_get(FRAME).i32_load(at(Frame::ROWS_LEFT)).local_set(ROWS_LEFT);

        self.code.loop_(BlockType::Empty);
        self.code.i32_const(0).local_set(DONE);
        for (stream, &pitch) in pitches.iter().enumerate() {
            self.begin_row(stream, pitch * program.height);
        }
        self.code.loop_(BlockType::Empty);
        listing.iteration.iter().for_each(|instruction| self.instruction(instruction));
        for (stream, &step) in program.steps.iter().enumerate() {
            self.add(cursor(stream), (step * VECTOR_BYTES) as i32);
        }
        self.add(DONE, VECTOR_BYTES as i32);
        self.code.local_get(DONE).local_get(LENGTH).i32_lt_u().br_if(0).end();

        self.add(ROWS_LEFT, -(program.height as i32));
        self.code.local_get(ROWS_LEFT).i32_const(0).i32_ge_s().br_if(0).end();
        self.code.end();
    }

    /// Sets a stream's cursor, and moves its pointer in the frame down for the next time.
    fn begin_row(&mut self, stream: usize, bytes_down: usize) {
        let pointer = at(Frame::pointer(stream));
        self.code.local_get(FRAME).i32_load(pointer).local_set(cursor(stream));
        self.code.local_get(FRAME).local_get(cursor(stream)).i32_const(bytes_down as i32).i32_add().i32_store(pointer);
        self.add(cursor(stream), self.lowest_offsets[stream] as i32);
    }

    fn add(&mut self, local: u32, constant: i32) {
        self.code.local_get(local).i32_const(constant).i32_add().local_set(local);
    }

    fn instruction(&mut self, instruction: &Instruction<Operation>) {
        match *instruction {
            Instruction::Fetch(number, home) => {
                let offset = self.push_address(home);
                let is_repeated = matches!(home, Home::Splat(_) | Home::Limit(_));
                if is_repeated {
                    self.code.v128_load64_splat(offset)
                } else {
                    self.code.v128_load(offset)
                };
                self.code.local_set(register(number))
            }
            Instruction::Store(home, number) => {
                let offset = self.push_address(home);
                self.code.local_get(register(number)).v128_store(offset)
            }
            Instruction::Copy { to, from } => self.code.local_get(register(from)).local_set(register(to)),
            Instruction::Apply { code, result, ref operands } => {
                let local = |operand: &Operand| match *operand {
                    Operand::Register(number) => register(number),
                    Operand::Memory(_) => unreachable!("no instruction has an operand in memory"),
                };
                self.push_result(code, &Vec::from_iter(operands.iter().map(local)));
                self.code.local_set(register(result))
            }
            Instruction::Enter(mask) => self.code.local_get(register(mask)).v128_any_true().if_(BlockType::Empty),
            Instruction::Leave => self.code.end(),
        };
    }

    fn push_result(&mut self, operation: Operation, operands: &[u32]) {
        match operation {
            Operation::Plain(opcode, lane) => {
                operands.iter().for_each(|&operand| _ = self.code.local_get(operand));
                opcodes::emit(&mut self.code, opcode, lane);
            }
            Operation::Swizzle => _ = self.code.local_get(operands[0]).local_get(operands[1]).i8x16_swizzle(),
            Operation::Not => _ = self.code.local_get(operands[0]).v128_not(),
            Operation::MultiplyHigh => {
                for multiply in [InstructionSink::i32x4_extmul_low_i16x8_u, InstructionSink::i32x4_extmul_high_i16x8_u]
                {
                    multiply(self.code.local_get(operands[0]).local_get(operands[1])).i32_const(16).i32x4_shr_u();
                }
                self.code.i16x8_narrow_i32x4_u();
            }
            Operation::Gather { stream, scale } => self.gather(stream, scale, operands[0]),
            Operation::FirstColumn => {
                let shift = (4 / self.job.program.column_parts).ilog2();
                self.code.local_get(DONE).i32_const(shift as i32).i32_shr_u().i32x4_splat();
            }
            Operation::Call(function) => self.call(function, operands),
            Operation::Mark => {
                self.code.local_get(FRAME).i32_const(1).i32_store(at(Frame::IS_MARKED));
                self.code.local_get(operands[0]);
            }
        }
    }

    /// The addresses are pushed from the last lane on, so that each load finds its own under the vector so far.
    fn gather(&mut self, stream: u16, scale: u8, indices: u32) {
        for lane in (0..4).rev() {
            self.code.local_get(indices).i32x4_extract_lane(lane).i32_const(scale.ilog2() as i32).i32_shl();
            self.code.local_get(cursor(stream.into())).i32_add();
        }
        self.code.v128_load32_zero(at(0));
        (1..4).for_each(|lane| _ = self.code.v128_load32_lane(at(0), lane));
    }

    fn call(&mut self, function: u16, operands: &[u32]) {
        for (offset, &operand) in Frame::ARGUMENTS.into_iter().zip(operands) {
            self.code.local_get(FRAME).local_get(operand).v128_store(at(offset));
        }
        let function = Arc::as_ptr(&self.job.program.functions[usize::from(function)]).expose_provenance();
        let callee = (call_for_lanes as *const ()).expose_provenance();
        self.code.local_get(FRAME).i32_const(function as i32).i32_const(VECTOR_BYTES as i32 / 8);
        self.code.i32_const(callee as i32).call_indirect(0, CALLEE_TYPE);
        self.code.local_get(FRAME).v128_load(at(Frame::ARGUMENTS[0]));
    }

    /// Gives how far on from that address the home lies.
    fn push_address(&mut self, home: Home) -> MemArg {
        let in_stream = |place: Place| {
            let stream = usize::from(place.stream);
            (cursor(stream), (self.job.offset(place) - self.lowest_offsets[stream]) as usize)
        };
        let (base, offset) = match home {
            Home::Constant(offset) => (CONSTANTS, offset),
            Home::Spill(slot) => (FRAME, self.job.frame.spill(slot)),
            Home::Limit(stream) => (FRAME, Frame::limit(stream.into())),
            Home::Stream(place) | Home::Splat(place) => in_stream(place),
        };
        self.code.local_get(base);
        at(offset)
    }
}
