//! A world: cells, a rule, edges and a generation, behind one door whatever holds the cells.
//!
//! This file makes a world and steps it; `cells` and `layers` read and write it. Its cells are held by `bounded` or
//! by `plane`, and `reference` says what a generation means. A `device` may step it instead.

mod block_sums;
mod bounded;
mod cells;
mod device;
mod layers;
mod plane;
mod reference;
mod run;
mod variants;

pub use device::{Device, DeviceProgram, Resident};
pub use plane::DEFAULT_MEMORY;
pub use reference::BlockAccount;
pub use variants::Variant;

pub(crate) use bounded::Shape;

use crate::ground::Ground;
use crate::kernel::{Kernel, KernelName};
use crate::limits::memory;
use crate::limits::progress::Stop;
use crate::rule::Rule;
use crate::world::bounded::Bounded;
use crate::world::device::{Away, Offload};
use crate::world::plane::{Plane, Tree};
use crate::world::run::Run;
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_space::edges::Edges;
use cellweave_space::geometry::Size;
use cellweave_space::quadtree::Quadtree;
use std::sync::Arc;

/// Cells that evolve under a rule. A bounded world's top left cell is (0, 0).
pub struct World {
    rule: Rule,
    kernel: Arc<Kernel>,
    /// Step with the reference stepper.
    by_reference: bool,
    offload: Option<Offload>,
    /// It falls behind while the world is away on a device. `space` is always of the present.
    held: Space,
    away: Option<Away>,
    generation: u64,
    seed: u64,
}

#[derive(Clone)]
enum Space {
    Bounded(Box<Bounded>),
    Plane(Box<Plane>),
}

impl Clone for World {
    fn clone(&self) -> Self {
        self.holding(self.space().clone())
    }
}

impl World {
    fn new(rule: Rule, kernel: Arc<Kernel>, held: Space) -> Self {
        Self { rule, kernel, by_reference: false, offload: None, held, away: None, generation: 0, seed: 0 }
    }

    /// The same with other cells.
    fn holding(&self, held: Space) -> Self {
        let Self { by_reference, generation, seed, .. } = *self;
        Self {
            by_reference,
            offload: self.offload.as_ref().and_then(Offload::for_a_copy),
            generation,
            seed,
            ..Self::new(self.rule.clone(), self.kernel.clone(), held)
        }
    }

    /// Refuses a world that cannot be made, before anything that large is. On the infinite plane, `size` is that of
    /// the part which a start fills.
    pub fn check(rule: &Rule, size: Size, edges: Edges, has_map: bool) -> Result<()> {
        if edges == Edges::Infinite
            && let Some(why) = if has_map { Some("a map has a border") } else { rule.need_for_a_border() }
        {
            let error = Error::new(format!("the world cannot be infinite: {why}"));
            return Err(error.adjust(Setting::Edges, "choose other edges, such as torus"));
        }
        if rule.has_blocks() {
            edges.check_for_blocks(size)?;
        }
        Shape::new(rule.storage(), rule.halo, size, edges)?.check_layers(rule.layers())
    }

    /// A world with no live cells, at generation 0 and with seed 0.
    pub fn empty(rule: Rule, size: Size, edges: Edges, ground: Ground) -> Result<Self> {
        Self::check(&rule, size, edges, ground.map.is_some())?;
        let kernel = Kernel::best(&rule);
        Self::on_kernel(kernel, rule, size, edges, ground)
    }

    fn on_kernel(kernel: Arc<Kernel>, rule: Rule, size: Size, edges: Edges, mut ground: Ground) -> Result<Self> {
        if rule.max_zone() == 0 {
            ground.zones = None;
        }
        let space = match edges {
            Edges::Infinite => Space::Plane(Plane::new(kernel.storage, rule.max_state()).into()),
            _ => {
                let shape = Shape::new(kernel.storage, rule.halo, size, edges)?;
                let bytes = shape.bytes() + shape.bytes_of_layers(rule.layers(), |_| 1);
                memory::check(bytes, format_args!("a world of {size} cells"))?;
                Space::Bounded(Bounded::new(shape, ground, &rule, &kernel).into())
            }
        };
        Ok(Self::new(rule, kernel, space))
    }

    /// An infinite world that holds a tree's cells, clamped to `max_state`. Unlike `empty`, it takes any rule, so
    /// that the cells can be looked at and copied; only a rule that `empty` takes may step it.
    pub fn from_quadtree(rule: Rule, quadtree: &Quadtree) -> Self {
        let kernel = Kernel::best(&rule);
        let mut plane = Plane::new(kernel.storage, rule.max_state());
        plane.overlay(Tree::import(quadtree, rule.max_state()), 0, 0);
        Self::new(rule, kernel, Space::Plane(plane.into()))
    }

    #[inline]
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Sets what chance depends on, and with that which frames are due.
    pub fn resume(&mut self, seed: u64, generation: u64) {
        self.come_back();
        if let Space::Bounded(bounded) = &mut self.held {
            bounded.layers.forget_snapshot();
            bounded.move_series(&self.rule, self.generation, generation);
        }
        if generation == 0 {
            self.remember(&Default::default());
        }
        self.seed = seed;
        self.generation = generation;
        self.expect(0);
    }

    /// The generations after which all its series have come round, unless that passes 64 bits.
    pub fn period_of_series(&self) -> Option<u64> {
        self.outline().map_or(Some(1), |bounded| bounded.period_of_series(&self.rule))
    }

    /// What steps it just now.
    pub fn kernel(&self) -> KernelName {
        match &self.held {
            _ if self.offload.is_some() => KernelName::Gpu,
            _ if self.by_reference => KernelName::Reference,
            Space::Bounded(_) => self.kernel.name,
            Space::Plane(plane) => plane.engine(),
        }
    }

    /// Steps with this from now on, whatever would be fastest.
    pub fn use_kernel(&mut self, name: KernelName) -> Result<()> {
        let refusal =
            |why: &str| Error::new(format!("the kernel `{name}` {why}")).adjust(Setting::Kernel, "choose another");
        self.leave_device();
        match (name, &mut self.held) {
            (KernelName::Gpu, _) => return Err(refusal("needs a device")),
            (KernelName::Reference, _) => self.by_reference = true,
            (KernelName::Tiles | KernelName::HashLife, Space::Bounded(_)) => {
                return Err(refusal("needs infinite edges"));
            }
            (KernelName::HashLife, _) if !self.rule.is_local() => {
                return Err(refusal("needs a rule of radius 1 without chance, time or blocks"));
            }
            (KernelName::Tiles | KernelName::HashLife, Space::Plane(plane)) => plane.forced = Some(name),
            _ => {
                let kernel = Kernel::new(&self.rule, self.kernel.target, Some(name), &mut |_, _| {});
                *self = self.moved_to(kernel.ok_or_else(|| refusal("cannot run this rule"))?)?;
            }
        }
        Ok(())
    }

    /// The same cells, stored as another kernel wants them.
    fn moved_to(&self, kernel: Kernel) -> Result<Self> {
        let size = self.rect().unwrap_or_default().size();
        let mut world =
            Self::on_kernel(kernel.into(), self.rule.clone(), size, self.edges(), self.ground_with_layers())?;
        world.resume(self.seed, self.generation);
        world.copy_layers(self, (0, 0));
        world.copy_cells(self, 0, 0);
        if let Space::Plane(plane) = &mut world.held {
            plane.forced = Some(KernelName::Tiles);
        }
        Ok(world)
    }

    /// Sets how many bytes the infinite plane may take.
    pub fn limit_memory(&mut self, bytes: usize) {
        if let Space::Plane(plane) = &mut self.held {
            plane.memory = bytes;
        }
    }

    /// Says that this many generations are to come, if only a few at a time, so that the infinite plane can choose its
    /// engine for the whole of them.
    pub fn expect(&mut self, generations: u64) {
        if let Space::Plane(plane) = &mut self.held {
            plane.horizon = self.generation.saturating_add(generations);
        }
    }

    /// Steps some generations. It fails where there is no memory for that, a pattern outgrows the infinite plane, or the
    /// generation passes 64 bits; the world then stays at the last generation that it reached.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_until(generations, &|_| false)
    }

    /// The generation that some more would bring it to.
    pub fn generation_after(&self, generations: u64) -> Result<u64> {
        self.generation.checked_add(generations).ok_or_else(|| {
            Error::limit(format!("the generation would pass {}", u64::MAX)).cure("run fewer generations")
        })
    }

    /// Steps as `step` does, until `stop` says otherwise.
    pub fn step_until(&mut self, generations: u64, stop: Stop) -> Result<()> {
        let end = self.generation_after(generations)?;
        if let Some(offload) = self.offload.clone() {
            return self.step_on_device(&offload, end, stop);
        }
        let mut run =
            Run { rule: &self.rule, kernel: &self.kernel, seed: self.seed, generation: self.generation, end, stop };
        let result = self.held.step(&mut run, self.by_reference);
        self.generation = run.generation;
        result
    }
}

impl Space {
    fn step(&mut self, run: &mut Run, by_reference: bool) -> Result<()> {
        while by_reference && run.goes_on() {
            match self {
                Self::Bounded(bounded) => bounded.step_by_reference(run),
                Self::Plane(plane) => plane.step_by_reference(run),
            }
        }
        match self {
            _ if by_reference || run.left() == 0 => {}
            Self::Bounded(bounded) => bounded.step(run)?,
            Self::Plane(plane) => plane.step(run)?,
        }
        Ok(())
    }
}
