//! The ways to step that a user can be told of, and can ask for.

use cellweave_diagnostic::{Cure, Error, Result};
use std::fmt;

/// One of the kernels, the reference, one of the two engines of the infinite plane, or a device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KernelName {
    /// Gates, on a bit of each cell.
    Bits,
    /// Vectors with a lane for each cell; and any Rust closures, called for each cell.
    Lanes,
    Reference,
    Tiles,
    HashLife,
    Gpu,
}

impl KernelName {
    const ALL: [Self; 6] = [Self::Bits, Self::Lanes, Self::Reference, Self::Tiles, Self::HashLife, Self::Gpu];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bits => "bits",
            Self::Lanes => "lanes",
            Self::Reference => "reference",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Gpu => "gpu",
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|name| name.as_str() == text).ok_or_else(|| {
            Error::new(format!("there is no kernel `{text}`")).cure(Cure::for_name(text, Self::ALL.map(Self::as_str)))
        })
    }
}

impl fmt::Display for KernelName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}
