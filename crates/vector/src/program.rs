//! The vector program: its lanes, its operations, and how it prints.

use std::fmt;
use std::sync::Arc;

/// One iteration of a loop.
#[derive(Clone, Default)]
pub struct Program {
    /// Each comes after its operands.
    pub(crate) ops: Vec<Op>,
    pub(crate) stores: Vec<(Place, Value)>,
    /// For each stream, the vectors that it moves along in an iteration: 0, 1, 2, 4 or 8.
    pub(crate) steps: Vec<usize>,
    /// The rows that an iteration stores.
    pub(crate) height: usize,
    /// The vectors of 32-bit lanes that an iteration's cells fill.
    pub(crate) column_parts: usize,
    pub(crate) tables: Vec<Vec<u8>>,
    pub(crate) functions: Vec<Arc<Function>>,
}

/// What a vector is taken to be made of. A *mask* has lanes that are all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Bit,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
}

/// The vector that an operation gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) u32);

/// Where a vector lies, from the place that a stream has got to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub stream: u16,
    pub row: i16,
    pub vectors: u8,
    pub bytes: i32,
}

/// Rust that is called for each lane, for what no target has an instruction for. It must not panic.
pub struct Function {
    pub name: String,
    /// Of both operands, and of the result.
    pub lane: Lane,
    /// Of the lanes' bits.
    pub apply: Box<dyn Fn(u64, u64) -> u64 + Send + Sync>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Op {
    pub opcode: Opcode,
    pub lane: Lane,
    /// Only the first `opcode.arity()` count.
    pub slots: [Value; 3],
}

/// Integers wrap. Each target has one arm for each of these, in the lanes that [`Builder`](crate::Builder) leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    /// These eight bytes, again and again.
    Constant(u64),
    Load(Place),
    /// The eight bytes at a place, again and again.
    Splat(Place),
    /// For one of the iteration's vectors of 32-bit lanes, the number of each lane's cell in the row.
    Column(u8),
    Add,
    Subtract,
    Multiply,
    /// The high half of a product of `U16`.
    MultiplyHigh,
    /// Of floats.
    Divide,
    /// The first if it is less, or greater; else the second, as it is where either is NaN.
    Min,
    Max,
    And,
    Or,
    Xor,
    /// The second, where the first is clear.
    AndNot,
    ShiftLeft(u8),
    ShiftRight(u8),
    /// These give masks. The last is of floats.
    Equal,
    Less,
    AtMost,
    /// Of a mask, and the values for where it is set and where it is clear.
    Select,
    Sqrt,
    Floor,
    Ceiling,
    Truncate,
    /// From `I32` to `F32`.
    ToFloat,
    /// From `F32` to `I32`, towards 0. It must fit.
    ToInteger,
    /// The lanes of the first or the second half of two vectors, alternately. That makes lanes of twice the width.
    Zip {
        half: u8,
    },
    /// Two vectors of lanes of twice the width, as one. Each value must fit.
    Narrow,
    /// The bytes of one of the program's tables. Each index must lie inside it.
    LookUp(u16),
    /// For each 32-bit index, the four bytes at `scale` times that in a stream. Past its end they are its last ones.
    Gather {
        stream: u16,
        scale: u8,
    },
    /// One of the program's functions.
    Call(u16),
    /// Its operand. A run says whether it has had to work out any of these.
    Mark,
}

impl Opcode {
    pub(crate) fn arity(self) -> usize {
        use Opcode::*;
        match self {
            Constant(_) | Load(_) | Splat(_) | Column(_) => 0,
            ShiftLeft(_) | ShiftRight(_) | Sqrt | Floor | Ceiling | Truncate | ToFloat | ToInteger => 1,
            LookUp(_) | Gather { .. } | Mark => 1,
            Add | Subtract | Multiply | MultiplyHigh | Divide | Min | Max | And | Or | Xor | AndNot => 2,
            Equal | Less | AtMost | Zip { .. } | Narrow | Call(_) => 2,
            Select => 3,
        }
    }
}

impl Lane {
    /// It is 0 for a bit.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bit => 0,
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn integer(bytes: usize, is_signed: bool) -> Self {
        let lanes = [[Self::U8, Self::I8], [Self::U16, Self::I16], [Self::U32, Self::I32], [Self::U64, Self::I64]];
        lanes[bytes.ilog2() as usize][usize::from(is_signed)]
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Eight bytes of lanes that each have the low bits of `bits`.
    pub fn repeat(self, bits: u64) -> u64 {
        let ones = u64::MAX >> (64 - (8 * self.bytes()).max(1));
        (bits & ones) * (u64::MAX / ones)
    }
}

impl Value {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Op {
    pub fn operands(&self) -> &[Value] {
        &self.slots[..self.opcode.arity()]
    }

    /// Whether it only reads memory, and so needs no register until it is used.
    pub fn is_fetched(&self) -> bool {
        matches!(self.opcode, Opcode::Constant(_) | Opcode::Load(_) | Opcode::Splat(_))
    }
}

impl Function {
    /// Replaces each lane of `a` by the result for it and the same lane of `b`.
    pub(crate) fn apply_to_lanes(&self, a: &mut [u64], b: &[u64]) {
        if self.lane.bytes() == 8 {
            a.iter_mut().zip(b).for_each(|(a, &b)| *a = (self.apply)(*a, b));
        } else {
            let lanes = bytemuck::cast_slice_mut::<u64, u32>(a).iter_mut().zip(bytemuck::cast_slice::<u64, u32>(b));
            lanes.for_each(|(a, &b)| *a = (self.apply)((*a).into(), b.into()) as u32);
        }
    }
}

impl Program {
    pub(crate) fn op(&self, value: Value) -> &Op {
        &self.ops[value.index()]
    }

    pub(crate) fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.ops.len() as u32).map(Value)
    }

    /// Each with its result and its operands.
    pub fn operations(&self) -> impl Iterator<Item = (Value, Opcode, &[Value])> {
        self.values().zip(&self.ops).map(|(value, op)| (value, op.opcode, op.operands()))
    }

    pub fn stores(&self) -> &[(Place, Value)] {
        &self.stores
    }

    /// The rows that an iteration stores.
    pub fn height(&self) -> usize {
        self.height
    }

    /// About how long an iteration takes where nothing is skipped, in additions of vectors.
    pub fn cost(&self) -> f32 {
        self.ops.iter().map(|op| self.cost_of(op)).sum::<f32>() + self.stores.len() as f32
    }

    pub(crate) fn cost_of(&self, op: &Op) -> f32 {
        match op.opcode {
            Opcode::Constant(_) | Opcode::Mark => 0.0,
            Opcode::Load(_) | Opcode::Splat(_) => 0.75,
            Opcode::Select | Opcode::Zip { .. } | Opcode::Narrow => 2.0,
            Opcode::Divide | Opcode::Sqrt => 8.0,
            Opcode::LookUp(table) => (3 * self.tables[usize::from(table)].len().div_ceil(16) - 2) as f32,
            Opcode::Gather { .. } => 30.0,
            Opcode::Call(_) => 300.0,
            _ => 1.0,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "stream {} row {} vector {} byte {}", self.stream, self.row, self.vectors, self.bytes)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (value, op) in self.values().zip(&self.ops) {
            write!(f, "{value} = ")?;
            match op.opcode {
                Opcode::Constant(bits) => write!(f, "{bits:#018x}")?,
                Opcode::Load(place) => write!(f, "Load {place}")?,
                Opcode::Splat(place) => write!(f, "Splat {place}")?,
                Opcode::Call(function) => write!(f, "Call {}", self.functions[usize::from(function)].name)?,
                opcode => write!(f, "{opcode:?} {:?}", op.lane)?,
            }
            op.operands().iter().try_for_each(|operand| write!(f, " {operand}"))?;
            writeln!(f)?;
        }
        self.stores.iter().try_for_each(|(place, value)| writeln!(f, "Store {place} {value}"))
    }
}
