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
mod blocks;
mod circuit;
mod closures;
mod compact;
mod formula;
mod lookup;
mod lottery;
mod native;
mod packing;
mod planes;
mod shuffle;
mod sums;
mod wired;

pub(crate) use band::Band;
pub(crate) use bits::Logic;
pub(crate) use blocks::RowOfBlocks;
pub(crate) use planes::Planes;

use crate::grid::Grid;
use crate::layout::{Buffer, Layout};
use crate::rule::{Closures, Form, Rule};
use crate::simd::best_level;
use crate::storage::Storage;
use cellweave_diagnostic::{Cure, Error, Result};
use fearless_simd::Level;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A way to step: one of the kernels, the plain stepper, or one of the two engines of the infinite plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KernelName {
    Adder,
    Circuit,
    Planes,
    Shuffle,
    Sums,
    Formula,
    Closures,
    Reference,
    Tiles,
    HashLife,
}

impl KernelName {
    /// The kernels proper, from the most special to the most general.
    pub(crate) const KERNELS: [Self; 7] =
        [Self::Adder, Self::Circuit, Self::Planes, Self::Shuffle, Self::Sums, Self::Formula, Self::Closures];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Adder => "adder",
            Self::Circuit => "circuit",
            Self::Planes => "planes",
            Self::Shuffle => "shuffle",
            Self::Sums => "sums",
            Self::Formula => "formula",
            Self::Closures => "closures",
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
    /// A quicker way through a long run.
    pub planes: Option<Box<Planes>>,
    blocks: Option<blocks::Blocks>,
    /// One for each layer that has functions.
    layers: Vec<Option<Kind>>,
}

/// A rule's fastest kernel, which is built once for all its worlds.
#[derive(Clone, Default)]
pub(crate) struct BestKernel(Arc<OnceLock<Arc<Kernel>>>);

/// It follows from the rest of the rule.
impl PartialEq for BestKernel {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for BestKernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.get().map(|kernel| kernel.name).fmt(f)
    }
}

enum Kind {
    /// One for each zone.
    Bits(Vec<bits::Zone>),
    /// That of `Planes`.
    Wired(Box<wired::Wired>),
    Shuffle(Box<shuffle::Shuffle>),
    Sums(Box<sums::Sums>),
    Formula(Box<formula::Program>),
    Closures(Arc<Closures>),
}

impl Kind {
    fn of_layer(level: Level, form: &Form) -> Self {
        match form {
            Form::Formula(linked) => Self::Formula(formula::Program::new(level, linked).into()),
            Form::Closures(closures) => Self::Closures(closures.clone()),
            Form::Table(_) => unreachable!("a layer's functions are never a table"),
        }
    }

    fn additions(&self) -> usize {
        match self {
            Self::Bits(_) | Self::Wired(_) | Self::Shuffle(_) => 1,
            Self::Sums(sums) => sums.additions().max(1),
            Self::Formula(program) => program.cost.max(1),
            Self::Closures(closures) => closures::COST_OF_A_NEIGHBOUR * (2 * closures.reach + 1).pow(2),
        }
    }
}

impl Kernel {
    /// The fastest kernel for a rule.
    pub fn best(rule: &Rule) -> Arc<Self> {
        rule.best_kernel.0.get_or_init(|| Self::choose(rule, best_level()).into()).clone()
    }

    /// The first that takes the rule; but working out a table's formula may be quicker than looking it up.
    fn choose(rule: &Rule, level: Level) -> Self {
        let first = KernelName::KERNELS.into_iter().find_map(|name| Self::named(name, rule, level));
        let first = first.expect("each form has a kernel");
        let Kind::Sums(sums) = &first.kind else { return first };
        let gain = if native::is_available(level) { 1.0 } else { formula::FUSED_GAIN };
        let is_quicker = |formula: &Self| gain * (formula.additions() as f32) < sums.cost() as f32;
        Self::named(KernelName::Formula, rule, level).filter(is_quicker).unwrap_or(first)
    }

    /// The kernel of this name, for one of this machine's instruction sets, unless it declines the rule.
    pub fn named(name: KernelName, rule: &Rule, level: Level) -> Option<Self> {
        let kind = match (name, &rule.conditions) {
            (KernelName::Adder, _) => Kind::Bits(bits::Zone::all(level, rule, Logic::adder)?),
            (KernelName::Circuit, _) => Kind::Bits(bits::Zone::all(level, rule, Logic::circuit)?),
            (KernelName::Planes, _) => return Self::with_planes(rule, level),
            (KernelName::Shuffle, Form::Table(table)) => Kind::Shuffle(shuffle::Shuffle::new(table)?.into()),
            (KernelName::Sums, Form::Table(table)) => Kind::Sums(sums::Sums::new(table).into()),
            (KernelName::Formula, _) => Kind::Formula(formula::Program::new(level, rule.formula()?).into()),
            (KernelName::Closures, Form::Closures(closures)) => Kind::Closures(closures.clone()),
            _ => return None,
        };
        let blocks = rule.blocks.as_ref().map(|form| blocks::Blocks::new(level, form));
        let of_layer = |form: &Option<Form>| form.as_ref().map(|form| Kind::of_layer(level, form));
        let layers = rule.layer_forms.forms.iter().map(of_layer).collect();
        Some(Self { name, storage: rule.storage(), level, kind, planes: None, blocks, layers })
    }

    /// Short runs go to the first kernel for bytes that takes the rule.
    fn with_planes(rule: &Rule, level: Level) -> Option<Self> {
        let planes = Some(Planes::new(level, rule)?.into());
        let mut later = KernelName::KERNELS.into_iter().skip_while(|&name| name != KernelName::Shuffle);
        Some(Self { name: KernelName::Planes, planes, ..later.find_map(|name| Self::named(name, rule, level))? })
    }

    pub fn has_blocks(&self) -> bool {
        self.blocks.is_some()
    }

    /// Whether it outruns memory, so that several generations on one band pay. Such kernels all have radius 1.
    pub fn is_light(&self) -> bool {
        matches!(self.kind, Kind::Bits(_) | Kind::Wired(_) | Kind::Shuffle(_)) && !self.has_blocks()
    }

    /// About how many additions one cell takes.
    pub fn additions(&self) -> usize {
        self.kind.additions()
    }

    pub fn additions_for_layer(&self, layer: usize) -> usize {
        self.layers[layer].as_ref().map_or(1, Kind::additions)
    }

    /// About how many times as long a word takes as in a light kernel.
    pub fn word_cost(&self) -> usize {
        let of_bytes = match self.kind {
            _ if self.is_light() => return 1,
            Kind::Formula(_) | Kind::Closures(_) => (self.additions() / 8).max(4),
            _ => 4,
        };
        if self.storage == Storage::Bits { 4 * of_bytes } else { of_bytes }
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
            Kind::Bits(zones) => {
                (1..zones.len() as u8).map(|own| arrange(layout, &|zone| (zone == own).into())).collect()
            }
            _ => vec![arrange(&layout.as_bytes(), &|zone| zone)],
        }
    }

    /// Whether `step` tells of a band in which chance has had a say, so that others can be skipped as under any rule.
    pub fn tells_of_draws(&self) -> bool {
        matches!(self.kind, Kind::Formula(_))
    }

    /// Applies the conditions to a band, and says whether any of its cells may have changed.
    pub fn step(&self, band: Band) -> bool {
        match &self.kind {
            Kind::Bits(zones) => bits::step(self.level, zones, band),
            Kind::Wired(wired) => wired.step(band),
            Kind::Shuffle(kernel) => kernel.step(self.level, band),
            Kind::Sums(kernel) => packing::as_bytes(self.level, band, |band| kernel.step(self.level, band)),
            Kind::Formula(program) => {
                let mut has_drawn = false;
                packing::as_bytes(self.level, band, |band| has_drawn = program.step(self.level, band)) || has_drawn
            }
            Kind::Closures(closures) => packing::as_bytes(self.level, band, |band| closures::step(closures, band)),
        }
    }

    /// Works out a layer's functions for a band, whose `dst` is rows of that layer's field.
    pub fn step_layer(&self, layer: usize, mut band: Band) {
        match &self.layers[layer] {
            Some(Kind::Formula(program)) => _ = program.step(self.level, &mut band),
            Some(Kind::Closures(closures)) => closures::step(closures, &mut band),
            _ => unreachable!("only a layer with functions is stepped"),
        }
    }

    /// Applies the block rule, in place.
    pub fn step_blocks(&self, rows: &mut dyn Iterator<Item = RowOfBlocks>, seed: u64, generation: u64) {
        if let Some(blocks) = &self.blocks {
            blocks.step(self.level, rows, seed, generation);
        }
    }
}
