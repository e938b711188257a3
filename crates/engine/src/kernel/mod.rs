//! Kernels: each turns padded rows into the next generation of the rows between them.
//!
//! A kernel is built from the compiled rule and may decline it. They are tried from the most special to the most
//! general. Each says how it wants cells stored, and none of them knows the edges.

/// A closure that is always inlined. Only then is it compiled for the instruction set of the kernel around it.
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

mod adder;
mod band;
mod bits;
mod circuit;
mod compact;
mod lookup;
mod shuffle;
mod sums;

pub(crate) use band::Band;
pub(crate) use bits::Logic;

use crate::grid::Grid;
use crate::layout::{Buffer, Layout};
use crate::rule::Rule;
use crate::simd::best_level;
use crate::storage::Storage;
use cellweave_diagnostic::{Cure, Error, Result};
use fearless_simd::Level;
use std::fmt;

/// A way to step: one of the kernels, the plain stepper, or one of the two engines of the infinite plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KernelName {
    Adder,
    Circuit,
    Shuffle,
    Sums,
    Reference,
    Tiles,
    HashLife,
}

impl KernelName {
    /// The kernels proper, from the most special to the most general.
    pub(crate) const KERNELS: [Self; 4] = [Self::Adder, Self::Circuit, Self::Shuffle, Self::Sums];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Adder => "adder",
            Self::Circuit => "circuit",
            Self::Shuffle => "shuffle",
            Self::Sums => "sums",
            Self::Reference => "reference",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let all = || Self::KERNELS.into_iter().chain([Self::Reference, Self::Tiles, Self::HashLife]);
        all().find(|name| name.as_str() == text).ok_or_else(|| {
            Error::new(format!("there is no kernel `{text}`")).cure(Cure::for_name(text, all().map(Self::as_str)))
        })
    }
}

impl fmt::Display for KernelName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

pub(crate) struct Kernel {
    pub name: KernelName,
    pub storage: Storage,
    pub level: Level,
    kind: Kind,
}

enum Kind {
    /// One for each zone.
    Bits(Vec<Logic>),
    Shuffle(Box<shuffle::Shuffle>),
    Sums(Box<sums::Sums>),
}

impl Kernel {
    /// The fastest kernel for a rule.
    pub fn best(rule: &Rule) -> Self {
        KernelName::KERNELS.into_iter().find_map(|name| Self::named(name, rule)).expect("the last takes every rule")
    }

    /// The kernel of this name, unless it declines the rule.
    pub fn named(name: KernelName, rule: &Rule) -> Option<Self> {
        let (kind, storage) = match name {
            KernelName::Adder => (Kind::Bits(Logic::for_zones(rule, Logic::adder)?), Storage::Bits),
            KernelName::Circuit => (Kind::Bits(Logic::for_zones(rule, Logic::circuit)?), Storage::Bits),
            KernelName::Shuffle => (Kind::Shuffle(shuffle::Shuffle::new(&rule.table)?.into()), Storage::Bytes),
            // It works on bytes, but unpacks bits as it goes, so that two states take an eighth of the memory.
            KernelName::Sums => (Kind::Sums(sums::Sums::new(&rule.table).into()), Storage::narrowest(rule.max_state())),
            KernelName::Reference | KernelName::Tiles | KernelName::HashLife => return None,
        };
        Some(Self { name, storage, level: best_level(), kind })
    }

    /// Whether it outruns memory, so that several generations on one band pay. Such kernels all have radius 1.
    pub fn is_light(&self) -> bool {
        !matches!(self.kind, Kind::Sums(_))
    }

    /// About how many additions one cell takes.
    pub fn additions(&self) -> usize {
        if let Kind::Sums(sums) = &self.kind { sums.additions().max(1) } else { 1 }
    }

    /// About how many times as long a word takes as in a light kernel.
    pub fn word_cost(&self) -> usize {
        match (self.is_light(), self.storage) {
            (true, _) => 1,
            (false, Storage::Bytes) => 4,
            (false, Storage::Bits) => 16,
        }
    }

    /// Each cell's zone in the form that this kernel reads: a mask for each zone past the first, or one byte a cell.
    pub fn arrange_zones(&self, layout: &Layout, zones: &Grid) -> Vec<Buffer> {
        let arrange = |layout: &Layout, value: &dyn Fn(u8) -> u8| {
            let mut rows = Buffer::new(layout.stride * zones.height, layout.pad);
            for (y, row) in rows.chunks_mut(layout.stride).enumerate() {
                let values: Vec<u8> = zones.row(y).iter().map(|&zone| value(zone)).collect();
                layout.storage.write(&mut row[layout.pad..], 0, &values);
            }
            rows
        };
        match &self.kind {
            Kind::Bits(logic) => {
                (1..logic.len() as u8).map(|own| arrange(layout, &|zone| (zone == own).into())).collect()
            }
            _ => vec![arrange(&layout.as_bytes(), &|zone| zone)],
        }
    }

    /// Steps a band, and says whether any of its cells may have changed.
    pub fn step(&self, band: Band) -> bool {
        match &self.kind {
            Kind::Bits(zones) => bits::step(self.level, zones, band),
            Kind::Shuffle(kernel) => kernel.step(self.level, band),
            Kind::Sums(kernel) => kernel.step(self.level, band),
        }
    }
}
