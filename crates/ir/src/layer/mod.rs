//! Layers: further values that each cell holds, beside its state.

mod encoding;

pub use encoding::Encoding;

use crate::bounds::Bounds;
use crate::float32;
use crate::number::Number;
use crate::span::Span;
use cellweave_diagnostic::{Cure, Error, Result, clip};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU64;

pub const MAX_LAYERS: usize = 64;
/// The names of the states and of the map's values, which no layer may take.
pub const CELLS: &str = "cells";
pub const MAP: &str = "map";
const MAX_NAME: usize = 64;

/// All about a layer but its functions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerInfo {
    pub name: String,
    pub range: Range,
    pub role: Role,
    /// A swap exchanges its values too.
    pub is_carried: bool,
    /// It is given frames, each of which holds for so many generations.
    pub series: Option<NonZeroU64>,
    /// The engine only carries these.
    pub colours: Vec<String>,
}

impl LayerInfo {
    /// Whether it is a series that may be at another frame than one whose frames last so long.
    pub fn has_other_frames_due(&self, series: Option<NonZeroU64>) -> bool {
        self.series.is_some() && self.series != series
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// It has no functions, so only turns or its series can change it.
    Constant,
    /// Its conditions take it to the next generation.
    Stepped,
    /// It is worked out from the others in each generation.
    Derived,
}

/// The states, or one of the layers. The map's values are the layer after the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    #[default]
    Cells,
    Layer(usize),
}

impl Source {
    pub fn no_float_to_count() -> Error {
        Error::new("count() is given a float, but looks among integers").cure("round it, as in (…).round().to_int()")
    }

    pub fn no_float_to_set() -> Error {
        Error::new("set() is given a float, but writes an integer").cure("round it, as in (…).round().to_int()")
    }
}

/// The values that a layer holds. Outside the kernels each is an `f64`, which holds all of them exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Range {
    Integer(Span),
    Float { low: f32, high: f32 },
}

impl LayerInfo {
    pub fn can_be_written(&self) -> bool {
        self.role != Role::Derived
    }

    pub fn check(&self) -> Result<()> {
        let name = &self.name;
        if name == CELLS || name == MAP {
            let meaning = if name == CELLS { "the states themselves" } else { "the map's values" };
            return Err(Error::new(format!("`{name}` is the name of {meaning}")).cure("give the layer another name"));
        }
        check_name("layer", name)?;
        if self.is_carried && !self.can_be_written() {
            let error = Error::new(format!("the layer `{name}` is derived, so it cannot be carried"));
            return Err(error.cure("carry the layers that it is derived from"));
        }
        if self.series.is_some() && self.role != Role::Constant {
            let error =
                Error::new(format!("the layer `{name}` is a series, so it takes its values from its frames alone"));
            return Err(error.cure("give its `conditions` or its `derive` to another layer, which reads this one"));
        }
        self.range.check().map_err(|error| error.during(format!("in layer `{name}`")))
    }
}

impl Range {
    pub const ANY: Self = Self::Float { low: f32::NEG_INFINITY, high: f32::INFINITY };

    pub fn check(self) -> Result<()> {
        let [low, high] = self.ends();
        if low.is_nan() || high.is_nan() || low > high {
            return Err(Error::new(format!("the range {self} is empty")).cure("put the low end first"));
        }
        if Encoding::of(self).is_none() {
            let error = Error::limit(format!("the range {self} does not fit 32 bits"));
            return Err(error.cure("keep within ±2147483647, or from 0 to 4294967295"));
        }
        Ok(())
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float { .. })
    }

    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Integer(span) => Bounds::Integer(span).ends(),
            Self::Float { low, high } => [low.into(), high.into()],
        }
    }

    /// What a layer holds for a result. NaN takes the low end, if there is one.
    #[inline]
    pub fn saturate(self, result: f64) -> f64 {
        match self {
            Self::Integer(span) if result.is_nan() => span.low as f64,
            Self::Integer(span) => (result.round() as i64).clamp(span.low, span.high) as f64,
            Self::Float { low, high } => float32::saturate(result as f32, low, high).into(),
        }
    }

    /// What it holds for a value that it is given, which may be missing.
    #[inline]
    pub fn admit(self, value: f64) -> f64 {
        if self.is_float() && value.is_nan() { f64::NAN } else { self.saturate(value) }
    }

    /// Whether it can hold a number that is not missing, to within the rounding of a float.
    pub fn holds(self, value: f64) -> bool {
        match self {
            Self::Integer(_) => self.saturate(value) == value,
            Self::Float { low, high } => (low..=high).contains(&(value as f32)),
        }
    }

    pub fn with_zero(self) -> Self {
        match self {
            Self::Integer(Span { low, high }) => Self::Integer(Span::new(low.min(0), high.max(0))),
            Self::Float { low, high } => Self::Float { low: low.min(0.0), high: high.max(0.0) },
        }
    }

    /// What it holds where nothing has been laid.
    pub fn blank(self) -> f64 {
        self.saturate(0.0)
    }

    #[inline]
    pub fn number(self, value: f64) -> Number {
        if self.is_float() { Number::Float(value) } else { Number::Integer(value as i64) }
    }

    /// The value that a formula's integer, or its float's bits, stands for.
    #[inline]
    pub fn value_of(self, bits: i64) -> f64 {
        if self.is_float() { f64::from_bits(bits as u64) } else { bits as f64 }
    }
}

/// As a script writes it.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Integer(Span { low, high }) => write!(f, "[{low}, {high}]"),
            Self::Float { low, high } => write!(f, "[{low:?}, {high:?}]"),
        }
    }
}

/// `what` has the name: a layer, or a measure.
pub fn check_name(what: &str, name: &str) -> Result<()> {
    if name.is_empty() || name.len() > MAX_NAME || name.contains(|c: char| c == '=' || c.is_control()) {
        let error = Error::new(format!("a {what} cannot be called {:?}", clip(name)));
        return Err(error.cure(format!("choose a name of 1 to {MAX_NAME} letters, without `=`")));
    }
    Ok(())
}

pub fn find_layer(layers: &[LayerInfo], name: &str) -> Result<usize> {
    layers.iter().position(|info| info.name == name).ok_or_else(|| {
        let error = Error::new(format!("the ruleset has no layer `{}`", clip(name)));
        if layers.is_empty() {
            return error.cure("declare it, as in layers: #{ heat: #{ range: [0.0, 1.0] } }");
        }
        error.cure(Cure::for_name(name, layers.iter().map(|info| &info.name[..]).chain([CELLS])))
    })
}

/// What a start rule or a zone rule reads for a name: a layer that is not derived, or with `None` the map.
pub fn read_at_a_site(layers: &[LayerInfo], name: &str) -> Result<Option<usize>> {
    let too_early = |what: &str| {
        let error = Error::new(format!("{what} not there yet when a start rule or a zone rule runs"));
        Err(error.cure("read a layer that has a start_rule or a file, or map_value(x, y)"))
    };
    match name {
        MAP => Ok(None),
        CELLS => too_early("the cells are"),
        _ => match find_layer(layers, name)? {
            layer if layers[layer].role == Role::Derived => too_early(&format!("the derived layer `{name}` is")),
            layer => Ok(Some(layer)),
        },
    }
}
