//! A world: cells, a rule, edges and a generation, behind one door whatever holds the cells.

mod cells;

use crate::bounded::{Bounded, Ground, Shape};
use crate::compile::{Progress, compile};
use crate::error::{Error, Result};
use crate::grid::Rect;
use crate::kernel::{KERNELS, Kernel};
use crate::plane::{Cells, Plane, Run, suits_hashlife};
use crate::rule::Rule;
use crate::site::{Layer, Sheet, lay};
use crate::{Edges, Ruleset};
use std::sync::Arc;

/// Asked often while a world steps, with the generation reached. Once it says yes, the world stops at a whole generation.
pub type Stop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// Cells that evolve under a ruleset.
///
/// x grows to the right and y downwards. A bounded world's top left cell is (0, 0). All cells change at once, and the
/// same seed gives the same future on every machine. Large worlds step on [rayon]'s current thread pool.
///
/// ```
/// use cellweave_core::{Edges, Ruleset, World};
///
/// let life = Ruleset::new().condition(|n, s| n == 3 || (n == 2 && s == 1));
/// let mut world = World::new(&life, 1, 1, Edges::Infinite, 0)?;
/// for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
///     world.set(x, y, 1);
/// }
/// world.step(1_000_000_000_000)?;
/// assert_eq!(world.population(), 116);
/// # Ok::<(), cellweave_core::Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    rule: Arc<Rule>,
    kernel: Arc<Kernel>,
    /// Step with the reference stepper.
    plainly: bool,
    space: Space,
    generation: u64,
    seed: u64,
}

#[derive(Clone)]
enum Space {
    Bounded(Bounded),
    Plane(Plane),
}

impl World {
    /// Compiles a ruleset and lays out its zones and its start. With [`Edges::Infinite`], the start fills `width` by
    /// `height` cells around the origin.
    pub fn new(ruleset: &Ruleset, width: usize, height: usize, edges: Edges, seed: u64) -> Result<Self> {
        let progress = Progress::default();
        let rule = Arc::new(compile(ruleset, &progress)?.0);
        Self::check_size(&rule, width, height, edges)?;
        let sheet = Sheet { width, height, seed, map: None };
        let layer = |layer, wanted: bool| wanted.then(|| lay(ruleset, layer, &sheet, &progress)).transpose();
        let zones = layer(Layer::Zones, ruleset.info().has_zone_rule)?.map(Arc::new);
        let mut world = Self::empty(rule, width, height, edges, Ground { zones, map: None })?;
        world.seed = seed;
        if let Some(start) = layer(Layer::Start, ruleset.info().has_start_rule)? {
            let home = world.home(width, height);
            world.write(home.x, home.y, &start);
        }
        Ok(world)
    }

    /// A cell's state; 0 outside a bounded world.
    #[inline]
    pub fn get(&self, x: i64, y: i64) -> u8 {
        match &self.space {
            Space::Bounded(bounded) => bounded.get(x, y),
            Space::Plane(_) => self.read(Rect::new(x, y, 1, 1)).cells[0],
        }
    }

    /// Sets a cell, to at most `max_state`. Nothing happens where no cell can live.
    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        self.write_row(x, y, &[state]);
    }

    /// Steps some generations. It fails where a pattern outgrows the infinite plane's memory or coordinates, or the
    /// generation passes 64 bits; the world then stays at the last generation that it reached.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_until(generations, &|_| false)
    }

    /// How many generations have been stepped.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// How many cells are in each state, from 0 up. On the infinite plane the first is 0.
    pub fn census(&self) -> Vec<u128> {
        match &self.space {
            Space::Bounded(bounded) => bounded.census(self.rule.states()),
            Space::Plane(plane) => plane.census(self.rule.states()),
        }
    }

    /// How many cells are not in state 0.
    pub fn population(&self) -> u128 {
        self.census()[1..].iter().sum()
    }
}

/// Making a world, and choosing how it steps.
#[doc(hidden)]
impl World {
    /// Refuses what `empty` would refuse for its size, before anything that large is made.
    pub fn check_size(rule: &Rule, width: usize, height: usize, edges: Edges) -> Result<()> {
        Shape::new(rule, width, height, edges).map(drop)
    }

    pub fn empty(rule: Arc<Rule>, width: usize, height: usize, edges: Edges, mut ground: Ground) -> Result<Self> {
        let kernel = Arc::new(Kernel::best(&rule));
        let refuse = |why: &str| {
            Err(Error::new(format!("the world cannot be infinite: {why}")).cure("choose other edges, such as torus"))
        };
        let space = match edges {
            Edges::Infinite if ground.map.is_some() => return refuse("a map has a border"),
            Edges::Infinite if rule.max_zone > 0 => return refuse("the ruleset has zones, which need a border"),
            Edges::Infinite if rule.gives_birth_in_empty_space() => {
                return refuse("the rule gives birth in empty space, so it would fill the whole plane at once");
            }
            Edges::Infinite => Space::Plane(Plane::new(&rule)),
            _ => {
                ground.zones.take_if(|_| rule.max_zone == 0);
                Space::Bounded(Bounded::new(Shape::new(&rule, width, height, edges)?, ground, &kernel))
            }
        };
        Ok(Self { rule, kernel, plainly: false, space, generation: 0, seed: 0 })
    }

    /// Sets what chance depends on.
    pub fn resume(&mut self, seed: u64, generation: u64) {
        self.seed = seed;
        self.generation = generation;
    }

    pub fn use_kernel(&mut self, name: &str) -> Result<()> {
        let refuse = |why: &str| Err(Error::new(format!("the kernel `{name}` {why}")).cure("leave out --kernel"));
        match (name, &mut self.space) {
            ("reference", _) => self.plainly = true,
            ("hashlife", Space::Plane(_)) if !suits_hashlife(&self.rule) => {
                return refuse("needs a rule of radius 1 without chance");
            }
            ("tiles" | "hashlife", Space::Plane(plane)) => plane.hashlife = Some(name == "hashlife"),
            ("tiles" | "hashlife", Space::Bounded(_)) => return refuse("needs infinite edges"),
            (_, space) if KERNELS.contains(&name) => {
                let Some(kernel) = Kernel::named(name, &self.rule) else { return refuse("cannot run this rule") };
                match space {
                    Space::Bounded(bounded) => bounded.prepare(&kernel),
                    Space::Plane(plane) => plane.hashlife = Some(false),
                }
                self.kernel = Arc::new(kernel);
            }
            _ => {
                return Err(Error::new(format!("there is no kernel `{name}`"))
                    .cure(format!("choose from {}", KERNELS.join(", "))));
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub(crate) fn use_level(&mut self, level: fearless_simd::Level) {
        let mut kernel = Kernel::named(self.kernel.name(), &self.rule).expect("it has taken this rule before");
        kernel.level = level;
        self.kernel = Arc::new(kernel);
    }

    /// Sets how many bytes the infinite plane may take.
    pub fn limit_memory(&mut self, bytes: usize) {
        if let Space::Plane(plane) = &mut self.space {
            plane.memory = bytes;
        }
    }

    pub fn kernel_name(&self) -> &'static str {
        match &self.space {
            _ if self.plainly => "reference",
            Space::Bounded(_) => self.kernel.name(),
            Space::Plane(Plane { cells: Cells::Tiles(_), .. }) => "tiles",
            Space::Plane(_) => "hashlife",
        }
    }

    pub fn step_until(&mut self, generations: u64, stop: Stop) -> Result<()> {
        let Self { rule, kernel, plainly, space, generation, seed } = self;
        let Some(end) = generation.checked_add(generations) else {
            return Err(Error::new(format!("the generation would pass {}", u64::MAX)).cure("run fewer generations"));
        };
        match space {
            _ if *plainly => {
                while *generation < end && !stop(*generation) {
                    match space {
                        Space::Bounded(bounded) => bounded.step_plainly(rule, *seed, *generation),
                        Space::Plane(plane) => plane.step_plainly(rule, *seed, *generation),
                    }
                    *generation += 1;
                }
            }
            Space::Bounded(_) if generations == 0 => {}
            Space::Bounded(bounded) => *generation += bounded.step(rule, kernel, *seed, *generation, generations, stop),
            Space::Plane(plane) => plane.step(Run { rule, kernel, seed: *seed, generation, end, stop })?,
        }
        Ok(())
    }
}
