//! How a world lies on the GPU: in planes of 32-bit words, row after row and with no halo.

use cellweave_engine::{Edges, Range, Size, Source};
use cellweave_ir::frame::Frame;
use cellweave_ir::layer::Encoding;
use std::fmt;
use std::sync::Arc;

/// It prints as its name in a shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Plane {
    Values(Source),
    Zones,
    /// It is 0 on water.
    Land,
    /// Where a reduction leaves its numbers.
    Answers,
}

impl Plane {
    pub const CELLS: Self = Self::Values(Source::Cells);

    pub fn layer(layer: usize) -> Self {
        Self::Values(Source::Layer(layer))
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Values(Source::Cells) => f.write_str("cells"),
            Self::Values(Source::Layer(layer)) => write!(f, "layer{layer}"),
            Self::Zones => f.write_str("zones"),
            Self::Land => f.write_str("land"),
            Self::Answers => f.write_str("answers"),
        }
    }
}

/// All that shaders are told of a world when they are printed.
pub struct Layout {
    pub frame: Arc<Frame>,
    pub size: Size,
    pub edges: Edges,
    pub has_water: bool,
}

impl Layout {
    /// Of each cell's value: 1, 8 or 32. The leftmost cell of a word has its lowest.
    pub fn bits(&self, plane: Plane) -> usize {
        match plane {
            Plane::Land => 1,
            Plane::CELLS if self.frame.states() == 2 => 1,
            Plane::Values(source) if self.frame.encoding_of(source) != Encoding::U8 => 32,
            _ => 8,
        }
    }

    /// The words of a row. Gates take them in pairs.
    pub fn stride(&self, plane: Plane) -> usize {
        2 * (self.size.width * self.bits(plane)).div_ceil(64)
    }

    pub fn words(&self, plane: Plane) -> usize {
        self.stride(plane) * self.size.height
    }
}

pub fn word_of(range: Range, value: f64) -> u32 {
    if range.is_float() { (value as f32).to_bits() } else { value as i64 as u32 }
}

pub fn value_of(range: Range, word: u32) -> f64 {
    match range {
        Range::Float { .. } => f32::from_bits(word).into(),
        Range::Integer(span) if span.low < 0 => word.cast_signed().into(),
        Range::Integer(_) => word.into(),
    }
}
