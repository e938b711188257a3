//! The instruction for each plain operation.

use super::VECTOR_BYTES;
use crate::program::{Lane, Opcode};
use wasm_encoder::InstructionSink;

pub(super) fn emit(code: &mut InstructionSink, opcode: Opcode, lane: Lane) {
    use Lane::*;
    use Opcode::*;
    match (opcode, lane) {
        (And, _) => code.v128_and(),
        (Or, _) => code.v128_or(),
        (Xor, _) => code.v128_xor(),
        (AndNot, _) => code.v128_andnot(),
        (Select, _) => code.v128_bitselect(),
        (Add, U8 | I8) => code.i8x16_add(),
        (Add, U16 | I16) => code.i16x8_add(),
        (Add, U32 | I32) => code.i32x4_add(),
        (Add, U64 | I64) => code.i64x2_add(),
        (Subtract, U8 | I8) => code.i8x16_sub(),
        (Subtract, U16 | I16) => code.i16x8_sub(),
        (Subtract, U32 | I32) => code.i32x4_sub(),
        (Subtract, U64 | I64) => code.i64x2_sub(),
        (Multiply, U16 | I16) => code.i16x8_mul(),
        (Multiply, U32 | I32) => code.i32x4_mul(),
        (Equal, U8 | I8) => code.i8x16_eq(),
        (Equal, U16 | I16) => code.i16x8_eq(),
        (Equal, U32 | I32) => code.i32x4_eq(),
        (Equal, U64 | I64) => code.i64x2_eq(),
        (Min, U8) => code.i8x16_min_u(),
        (Min, I8) => code.i8x16_min_s(),
        (Min, U16) => code.i16x8_min_u(),
        (Min, I16) => code.i16x8_min_s(),
        (Min, U32) => code.i32x4_min_u(),
        (Min, I32) => code.i32x4_min_s(),
        (Max, U8) => code.i8x16_max_u(),
        (Max, I8) => code.i8x16_max_s(),
        (Max, U16) => code.i16x8_max_u(),
        (Max, I16) => code.i16x8_max_s(),
        (Max, U32) => code.i32x4_max_u(),
        (Max, I32) => code.i32x4_max_s(),
        (Less, I8) => code.i8x16_lt_s(),
        (Less, I16) => code.i16x8_lt_s(),
        (Less, I32) => code.i32x4_lt_s(),
        (Less, I64) => code.i64x2_lt_s(),
        (ShiftLeft(by), U16 | I16) => code.i32_const(by.into()).i16x8_shl(),
        (ShiftRight(by), U16) => code.i32_const(by.into()).i16x8_shr_u(),
        (ShiftRight(by), I16) => code.i32_const(by.into()).i16x8_shr_s(),
        (ShiftLeft(by), U32 | I32) => code.i32_const(by.into()).i32x4_shl(),
        (ShiftRight(by), U32) => code.i32_const(by.into()).i32x4_shr_u(),
        (ShiftRight(by), I32) => code.i32_const(by.into()).i32x4_shr_s(),
        (ShiftLeft(by), U64 | I64) => code.i32_const(by.into()).i64x2_shl(),
        (ShiftRight(by), U64) => code.i32_const(by.into()).i64x2_shr_u(),
        (Add, F32) => code.f32x4_add(),
        (Add, F64) => code.f64x2_add(),
        (Subtract, F32) => code.f32x4_sub(),
        (Subtract, F64) => code.f64x2_sub(),
        (Multiply, F32) => code.f32x4_mul(),
        (Multiply, F64) => code.f64x2_mul(),
        (Divide, F32) => code.f32x4_div(),
        (Divide, F64) => code.f64x2_div(),
        (Min, F32) => code.f32x4_pmin(),
        (Min, F64) => code.f64x2_pmin(),
        (Max, F32) => code.f32x4_pmax(),
        (Max, F64) => code.f64x2_pmax(),
        (Equal, F32) => code.f32x4_eq(),
        (Equal, F64) => code.f64x2_eq(),
        (Less, F32) => code.f32x4_lt(),
        (Less, F64) => code.f64x2_lt(),
        (AtMost, F32) => code.f32x4_le(),
        (AtMost, F64) => code.f64x2_le(),
        (Sqrt, F32) => code.f32x4_sqrt(),
        (Sqrt, F64) => code.f64x2_sqrt(),
        (Floor, F32) => code.f32x4_floor(),
        (Floor, F64) => code.f64x2_floor(),
        (Ceiling, F32) => code.f32x4_ceil(),
        (Ceiling, F64) => code.f64x2_ceil(),
        (Truncate, F32) => code.f32x4_trunc(),
        (Truncate, F64) => code.f64x2_trunc(),
        (ToFloat, _) => code.f32x4_convert_i32x4_s(),
        (ToInteger, _) => code.i32x4_trunc_sat_f32x4_s(),
        (Zip { half }, _) => {
            let count = VECTOR_BYTES / lane.bytes();
            code.i8x16_shuffle(shuffle(lane, |to| usize::from(half) * count / 2 + to / 2 + to % 2 * count))
        }
        (Narrow, U8) => code.i8x16_narrow_i16x8_u(),
        (Narrow, I8) => code.i8x16_narrow_i16x8_s(),
        (Narrow, U16) => code.i16x8_narrow_i32x4_u(),
        (Narrow, I16) => code.i16x8_narrow_i32x4_s(),
        (Narrow, U32 | I32) => code.i8x16_shuffle(shuffle(lane, |to| 2 * to)),
        _ => unreachable!("{opcode:?} has no lanes of {lane:?}"),
    };
}

/// `source` says which lane of the two operands, counted through both, goes to a lane of the result.
fn shuffle(lane: Lane, source: impl Fn(usize) -> usize) -> [u8; VECTOR_BYTES] {
    let width = lane.bytes();
    std::array::from_fn(|byte| (width * source(byte / width) + byte % width) as u8)
}
