//! Kernels: each turns padded rows into the next generation of the rows between them.
//!
//! A kernel is built from the compiled tables and may decline them. They are tried from the most special to the most
//! general. None of them knows the edges.

/// A closure that is always inlined. Only then is it compiled for the instruction set of the kernel around it.
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

mod bits;
mod circuit;
mod compact;
mod lookup;
mod shuffle;
mod sums;

pub(crate) use bits::Logic;

use crate::layout::{Buffer, Layout};
use crate::rule::Rule;
use fearless_simd::{Level, prelude::*};
use std::sync::{Arc, OnceLock};

/// What `--kernel` takes: four kernels, the plain stepper, and the two engines of the infinite plane.
pub const KERNELS: [&str; 7] = ["adder", "circuit", "shuffle", "sums", "reference", "tiles", "hashlife"];

pub(crate) fn best_level() -> Level {
    static BEST: OnceLock<Level> = OnceLock::new();
    *BEST.get_or_init(Level::new)
}

/// Every instruction set that this machine has, the best first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = best_level();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_avx512().map(|simd| ("AVX-512", Level::Avx512(simd))),
        best.as_avx2().map(|simd| ("AVX2", Level::Avx2(simd))),
        best.as_sse4_2().map(|simd| ("SSE4.2", Level::Sse4_2(simd))),
        best.as_sse2().map(|simd| ("SSE2", Level::Sse2(simd))),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some((if best.is_fallback() { "scalar" } else { "128-bit" }, best))];
    levels.into_iter().flatten().collect()
}

pub fn simd_name() -> &'static str {
    levels().first().map_or("scalar", |level| level.0)
}

/// Rows to be stepped.
pub(crate) struct Band<'a> {
    pub layout: &'a Layout,
    /// The rows, with `radius` more above and below.
    pub src: &'a [u64],
    pub dst: &'a mut [u64],
    /// Where the first cell of `dst` lies, and when: what chance depends on.
    pub x: i64,
    pub y: i64,
    pub generation: u64,
    pub seed: u64,
    /// What `Kernel::arrange_zones` made for the whole world; empty without zones.
    pub zones: &'a [Buffer],
}

impl Band<'_> {
    fn rows(&self) -> usize {
        self.dst.len() / self.layout.stride
    }
}

pub(crate) struct Kernel {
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
    pub fn best(rule: &Arc<Rule>) -> Self {
        let special = KERNELS[..3].iter().find_map(|name| Self::named(name, rule));
        special.unwrap_or_else(|| Self { level: best_level(), kind: Kind::Sums(sums::Sums::new(rule).into()) })
    }

    /// The kernel of this name, unless it declines the rule.
    pub fn named(name: &str, rule: &Arc<Rule>) -> Option<Self> {
        let kind = match name {
            "adder" => Kind::Bits(Logic::for_zones(rule, Logic::adder)?),
            "circuit" => Kind::Bits(Logic::for_zones(rule, Logic::circuit)?),
            "shuffle" => Kind::Shuffle(shuffle::Shuffle::new(rule)?.into()),
            "sums" => Kind::Sums(sums::Sums::new(rule).into()),
            _ => return None,
        };
        Some(Self { level: best_level(), kind })
    }

    pub fn name(&self) -> &'static str {
        match &self.kind {
            Kind::Bits(zones) if matches!(zones[0], Logic::Adder(_)) => "adder",
            Kind::Bits(_) => "circuit",
            Kind::Shuffle(_) => "shuffle",
            Kind::Sums(_) => "sums",
        }
    }

    /// Whether it outruns memory, so that several generations on one band pay. Such kernels all have radius 1.
    pub fn is_light(&self) -> bool {
        !matches!(self.kind, Kind::Sums(_))
    }

    /// About how many additions one cell takes.
    pub fn terms(&self) -> usize {
        if let Kind::Sums(sums) = &self.kind { sums.adding.terms().max(1) } else { 1 }
    }

    /// Each cell's zone in the form that this kernel reads: a mask for each zone past the first, or one byte a cell.
    pub fn arrange_zones(&self, layout: &Layout, zones: &crate::grid::Grid) -> Vec<Buffer> {
        let plane = |layout: &Layout, value: &dyn Fn(u8) -> u8| {
            let mut plane = Buffer::new(layout.stride * zones.height, layout.pad);
            for (y, row) in plane.chunks_mut(layout.stride).enumerate() {
                let values: Vec<u8> = zones.row(y).iter().map(|&zone| value(zone)).collect();
                crate::layout::write(layout.packed, &mut row[layout.pad..], 0, &values);
            }
            plane
        };
        match &self.kind {
            Kind::Bits(logic) => (1..logic.len() as u8).map(|z| plane(layout, &|zone| (zone == z).into())).collect(),
            _ if layout.packed => vec![plane(&layout.unpacked(), &|zone| zone)],
            _ => vec![plane(layout, &|zone| zone)],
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

/// Whether the world's cells differ between the band's old rows and its new ones.
#[inline(always)]
fn differs(band: &Band) -> bool {
    let Layout { pad, words, stride, radius, .. } = *band.layout;
    let tail = band.layout.tail();
    band.dst.chunks(stride).zip(band.src[radius * stride..].chunks(stride)).any(|(new, old)| {
        let new = &new[pad..][..words];
        let old = &old[pad..][..words];
        let split = words - tail.len();
        new[..split] != old[..split] || (0..tail.len()).any(|i| (new[split + i] ^ old[split + i]) & tail[i] != 0)
    })
}

/// The mask of the world's cells in the vector that begins at a row's own word `word`.
#[inline(always)]
fn own_cells<S: Simd>(simd: S, layout: &Layout, tail: &[u64; 8], word: usize) -> S::u64s {
    match (word + tail.len()).checked_sub(layout.words) {
        Some(at) => S::u64s::from_slice(simd, &tail[at..][..S::u64s::LEN]),
        None => S::u64s::splat(simd, u64::MAX),
    }
}
