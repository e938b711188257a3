//! The instructions that a graph can be made of. None can fault, or touch memory but through an operand.

use iced_x86::Code::{self, *};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::kernel) struct Operation {
    pub(super) code: Code,
    pub(super) form: Form,
    pub(super) immediate: Option<u8>,
    /// About how long its result takes.
    pub(super) cycles: u8,
}

/// What an instruction's operands are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Unary,
    Binary,
    Commutative,
    Ternary,
    /// One, which must be in a register.
    Shift,
}

impl Form {
    pub fn operands(self) -> usize {
        match self {
            Self::Unary | Self::Shift => 1,
            Self::Binary | Self::Commutative => 2,
            Self::Ternary => 3,
        }
    }

    /// The operand that may be read straight from memory.
    pub fn memory_operand(self) -> Option<usize> {
        match self {
            Self::Unary => Some(0),
            Self::Binary | Self::Commutative | Self::Ternary => Some(1),
            Self::Shift => None,
        }
    }
}

impl Operation {
    /// A shift, by so many bits.
    pub const fn by(self, bits: u8) -> Self {
        self.with(bits)
    }

    const fn with(self, immediate: u8) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    const fn taking(self, cycles: u8) -> Self {
        Self { cycles, ..self }
    }
}

const fn of(form: Form, code: Code) -> Operation {
    Operation { code, form, immediate: None, cycles: 1 }
}

const fn unary(code: Code) -> Operation {
    of(Form::Unary, code)
}

const fn binary(code: Code) -> Operation {
    of(Form::Binary, code)
}

const fn commutative(code: Code) -> Operation {
    of(Form::Commutative, code)
}

const fn shift(code: Code) -> Operation {
    of(Form::Shift, code)
}

pub const AND: Operation = commutative(VEX_Vpand_ymm_ymm_ymmm256);
pub const OR: Operation = commutative(VEX_Vpor_ymm_ymm_ymmm256);
pub const XOR: Operation = commutative(VEX_Vpxor_ymm_ymm_ymmm256);
/// The second operand, without the bits of the first.
pub const NOT_AND: Operation = binary(VEX_Vpandn_ymm_ymm_ymmm256);
/// The second operand's bytes where the third's have their top bit, and else the first's.
pub const BLEND: Operation = of(Form::Ternary, VEX_Vpblendvb_ymm_ymm_ymmm256_ymm);
/// The first operand is a table of 16 bytes, twice over. An index with its top bit gives 0.
pub const LOOK_UP: Operation = binary(VEX_Vpshufb_ymm_ymm_ymmm256);

/// One operation for lanes of 1, 2 and 4 bytes.
pub type ByWidth = [Operation; 3];

pub const ADD: ByWidth = [
    commutative(VEX_Vpaddb_ymm_ymm_ymmm256),
    commutative(VEX_Vpaddw_ymm_ymm_ymmm256),
    commutative(VEX_Vpaddd_ymm_ymm_ymmm256),
];
pub const SUBTRACT: ByWidth =
    [binary(VEX_Vpsubb_ymm_ymm_ymmm256), binary(VEX_Vpsubw_ymm_ymm_ymmm256), binary(VEX_Vpsubd_ymm_ymm_ymmm256)];
pub const MIN_UNSIGNED: ByWidth = [
    commutative(VEX_Vpminub_ymm_ymm_ymmm256),
    commutative(VEX_Vpminuw_ymm_ymm_ymmm256),
    commutative(VEX_Vpminud_ymm_ymm_ymmm256),
];
pub const MIN_SIGNED: ByWidth = [
    commutative(VEX_Vpminsb_ymm_ymm_ymmm256),
    commutative(VEX_Vpminsw_ymm_ymm_ymmm256),
    commutative(VEX_Vpminsd_ymm_ymm_ymmm256),
];
pub const MAX_UNSIGNED: ByWidth = [
    commutative(VEX_Vpmaxub_ymm_ymm_ymmm256),
    commutative(VEX_Vpmaxuw_ymm_ymm_ymmm256),
    commutative(VEX_Vpmaxud_ymm_ymm_ymmm256),
];
pub const MAX_SIGNED: ByWidth = [
    commutative(VEX_Vpmaxsb_ymm_ymm_ymmm256),
    commutative(VEX_Vpmaxsw_ymm_ymm_ymmm256),
    commutative(VEX_Vpmaxsd_ymm_ymm_ymmm256),
];
/// Comparisons give a mask: all ones in each lane where they hold.
pub const EQUAL: ByWidth = [
    commutative(VEX_Vpcmpeqb_ymm_ymm_ymmm256),
    commutative(VEX_Vpcmpeqw_ymm_ymm_ymmm256),
    commutative(VEX_Vpcmpeqd_ymm_ymm_ymmm256),
];
pub const GREATER_SIGNED: ByWidth =
    [binary(VEX_Vpcmpgtb_ymm_ymm_ymmm256), binary(VEX_Vpcmpgtw_ymm_ymm_ymmm256), binary(VEX_Vpcmpgtd_ymm_ymm_ymmm256)];

pub const ADD_64: Operation = commutative(VEX_Vpaddq_ymm_ymm_ymmm256);
pub const MULTIPLY_16: Operation = commutative(VEX_Vpmullw_ymm_ymm_ymmm256).taking(4);
pub const MULTIPLY_32: Operation = commutative(VEX_Vpmulld_ymm_ymm_ymmm256).taking(4);
/// The high half of an unsigned product.
pub const MULTIPLY_HIGH_16: Operation = commutative(VEX_Vpmulhuw_ymm_ymm_ymmm256).taking(4);
pub const ABS_32: Operation = unary(VEX_Vpabsd_ymm_ymmm256);

pub const SHIFT_LEFT_64: Operation = shift(VEX_Vpsllq_ymm_ymm_imm8);
pub const SHIFT_RIGHT_16: Operation = shift(VEX_Vpsrlw_ymm_ymm_imm8);
pub const SHIFT_RIGHT_32: Operation = shift(VEX_Vpsrld_ymm_ymm_imm8);
pub const SHIFT_RIGHT_64: Operation = shift(VEX_Vpsrlq_ymm_ymm_imm8);
pub const SHIFT_RIGHT_SIGNED_16: Operation = shift(VEX_Vpsraw_ymm_ymm_imm8);
pub const SHIFT_RIGHT_SIGNED_32: Operation = shift(VEX_Vpsrad_ymm_ymm_imm8);

/// These make one vector of the low halves of two, and of their high halves.
pub const LOW_HALVES: Operation = binary(VEX_Vperm2i128_ymm_ymm_ymmm256_imm8).with(0x20).taking(3);
pub const HIGH_HALVES: Operation = binary(VEX_Vperm2i128_ymm_ymm_ymmm256_imm8).with(0x31).taking(3);

/// The next four work on each half of a vector by itself, and are each for narrow lanes of 1 byte and of 2.
/// These two take lanes from their operands by turns: the first lanes, and the last.
pub const ZIP_FIRST: [Operation; 2] = [binary(VEX_Vpunpcklbw_ymm_ymm_ymmm256), binary(VEX_Vpunpcklwd_ymm_ymm_ymmm256)];
pub const ZIP_LAST: [Operation; 2] = [binary(VEX_Vpunpckhbw_ymm_ymm_ymmm256), binary(VEX_Vpunpckhwd_ymm_ymm_ymmm256)];
/// These two halve the width of their operands' lanes, and saturate.
pub const PACK_UNSIGNED: [Operation; 2] =
    [binary(VEX_Vpackuswb_ymm_ymm_ymmm256), binary(VEX_Vpackusdw_ymm_ymm_ymmm256)];
pub const PACK_SIGNED: [Operation; 2] = [binary(VEX_Vpacksswb_ymm_ymm_ymmm256), binary(VEX_Vpackssdw_ymm_ymm_ymmm256)];

pub const REAL_ADD: Operation = commutative(VEX_Vaddps_ymm_ymm_ymmm256).taking(4);
pub const REAL_SUBTRACT: Operation = binary(VEX_Vsubps_ymm_ymm_ymmm256).taking(4);
pub const REAL_MULTIPLY: Operation = commutative(VEX_Vmulps_ymm_ymm_ymmm256).taking(4);
pub const REAL_DIVIDE: Operation = binary(VEX_Vdivps_ymm_ymm_ymmm256).taking(12);
/// These two give the second operand unless the first beats it, and so where either is NaN.
pub const REAL_MIN: Operation = binary(VEX_Vminps_ymm_ymm_ymmm256);
pub const REAL_MAX: Operation = binary(VEX_Vmaxps_ymm_ymm_ymmm256);
pub const SQRT: Operation = unary(VEX_Vsqrtps_ymm_ymmm256).taking(12);
pub const FLOOR: Operation = unary(VEX_Vroundps_ymm_ymmm256_imm8).with(0b1001).taking(4);
pub const CEILING: Operation = unary(VEX_Vroundps_ymm_ymmm256_imm8).with(0b1010).taking(4);
pub const BELOW: Operation = binary(VEX_Vcmpps_ymm_ymm_ymmm256_imm8).with(1);
pub const NOT_ABOVE: Operation = binary(VEX_Vcmpps_ymm_ymm_ymmm256_imm8).with(2);
pub const EITHER_IS_NAN: Operation = commutative(VEX_Vcmpps_ymm_ymm_ymmm256_imm8).with(3);
pub const TO_REAL: Operation = unary(VEX_Vcvtdq2ps_ymm_ymmm256).taking(4);
/// Towards 0. NaN, and all that is too large, gives `i32::MIN`.
pub const TO_WHOLE: Operation = unary(VEX_Vcvttps2dq_ymm_ymmm256).taking(4);
