//! Encodes a turn's instructions, inside their loop, as a function in the System V convention:
//!
//! ```text
//! fn(streams: *const *const u8, turns * VECTOR: usize, constants: *const u8, spills: *mut u8)
//! ```

use super::VECTOR;
use super::graph::{Place, Stream};
use super::operation::Operation;
use super::registers::{Instruction, Memory, Operand};
use iced_x86::{Code, Encoder, IcedError, Instruction as Encodable, MemoryOperand, OpKind, Register};

const STREAMS: Register = Register::RDI;
const END: Register = Register::RSI;
const CONSTANTS: Register = Register::RDX;
const SPILLS: Register = Register::RCX;
/// The turns so far, times `VECTOR`.
const DONE: Register = Register::RAX;
/// The first streams each have a pointer that moves along. The convention has a function restore all but three of these.
const POINTERS: [Register; 9] = {
    use Register::*;
    [R8, R9, R10, RBX, RBP, R12, R13, R14, R15]
};
const SCRATCH_POINTERS: usize = 3;
/// Any further stream's start is fetched into this, each time.
const FETCHED: Register = Register::R11;

type Result<T = ()> = std::result::Result<T, IcedError>;

pub(super) fn assemble(streams: &[Stream], turn: &[Instruction]) -> Vec<u8> {
    let mut assembler = Assembler { streams, encoder: Encoder::new(64), len: 0 };
    assembler.function(turn).expect("each operation has the operands of its form");
    assembler.encoder.take_buffer()
}

struct Assembler<'a> {
    streams: &'a [Stream],
    encoder: Encoder,
    len: u64,
}

impl Assembler<'_> {
    fn function(&mut self, turn: &[Instruction]) -> Result {
        let pointers = &POINTERS[..self.streams.len().min(POINTERS.len())];
        let restored = pointers.get(SCRATCH_POINTERS..).unwrap_or_default();
        for &pointer in restored {
            self.emit(Encodable::with1(Code::Push_r64, pointer)?)?;
        }
        for (stream, &pointer) in pointers.iter().enumerate() {
            self.fetch_start(stream, pointer)?;
        }
        self.emit(Encodable::with2(Code::Xor_r64_rm64, DONE, DONE)?)?;

        let top = self.len;
        turn.iter().try_for_each(|instruction| self.instruction(instruction))?;
        for (&pointer, stream) in pointers.iter().zip(self.streams) {
            self.emit(Encodable::with2(Code::Add_rm64_imm32, pointer, (stream.step * VECTOR) as i32)?)?;
        }
        self.emit(Encodable::with2(Code::Add_rm64_imm8, DONE, VECTOR as i32)?)?;
        self.emit(Encodable::with2(Code::Cmp_r64_rm64, DONE, END)?)?;
        self.emit(Encodable::with_branch(Code::Jb_rel32_64, top)?)?;

        for &pointer in restored.iter().rev() {
            self.emit(Encodable::with1(Code::Pop_r64, pointer)?)?;
        }
        self.emit(Encodable::with(Code::VEX_Vzeroupper))?;
        self.emit(Encodable::with(Code::Retnq))
    }

    fn fetch_start(&mut self, stream: usize, into: Register) -> Result {
        let entry = MemoryOperand::with_base_displ(STREAMS, (stream * size_of::<u64>()) as i64);
        self.emit(Encodable::with2(Code::Mov_r64_rm64, into, entry)?)
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result {
        let encodable = match *instruction {
            Instruction::Load(register, memory) => {
                Encodable::with2(Code::VEX_Vmovdqu_ymm_ymmm256, vector(register), self.address(memory)?)?
            }
            Instruction::Store(memory, register) => {
                Encodable::with2(Code::VEX_Vmovdqu_ymmm256_ymm, self.address(memory)?, vector(register))?
            }
            Instruction::Apply { operation, result, ref operands } => self.applied(operation, result, operands)?,
        };
        self.emit(encodable)
    }

    fn applied(&mut self, operation: Operation, result: usize, operands: &[Operand]) -> Result<Encodable> {
        let mut encodable = Encodable::new();
        encodable.set_code(operation.code);
        encodable.set_op0_register(vector(result));
        for (number, &operand) in (1..).zip(operands) {
            match operand {
                Operand::Register(register) => {
                    encodable.try_set_op_register(number, vector(register))?;
                }
                Operand::Memory(memory) => {
                    let address = self.address(memory)?;
                    encodable.try_set_op_kind(number, OpKind::Memory)?;
                    encodable.set_memory_base(address.base);
                    encodable.set_memory_index(address.index);
                    encodable.set_memory_index_scale(address.scale);
                    encodable.set_memory_displacement64(address.displacement as u64);
                    encodable.set_memory_displ_size(address.displ_size);
                }
            }
        }
        if let Some(immediate) = operation.immediate {
            encodable.try_set_op_kind(operands.len() as u32 + 1, OpKind::Immediate8)?;
            encodable.set_immediate8(immediate);
        }
        Ok(encodable)
    }

    fn address(&mut self, memory: Memory) -> Result<MemoryOperand> {
        let within = |base: Register, offset: usize| MemoryOperand::with_base_displ(base, offset as i64);
        Ok(match memory {
            Memory::Constant(number) => within(CONSTANTS, number * VECTOR),
            Memory::Spill(slot) => within(SPILLS, slot * VECTOR),
            Memory::Stream(Place { stream, offset }) if stream < POINTERS.len() => within(POINTERS[stream], offset),
            Memory::Stream(Place { stream, offset }) => {
                self.fetch_start(stream, FETCHED)?;
                MemoryOperand { index: DONE, scale: self.streams[stream].step as u32, ..within(FETCHED, offset) }
            }
        })
    }

    fn emit(&mut self, encodable: Encodable) -> Result {
        self.len += self.encoder.encode(&encodable, self.len)? as u64;
        Ok(())
    }
}

fn vector(number: usize) -> Register {
    Register::YMM0 + number as u32
}
