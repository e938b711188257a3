//! Runs cells by themselves, and remembers what they turned out to be.

use crate::cycle::Cycle;
use crate::object::Object;
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::{DrawDetector, Edges, Ground, Point, Rect, Rule, Size, Sparse, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub(crate) const MAX_PERIOD: usize = 4096;
/// The most live cells in all the phases of one object together.
const MAX_CELLS: usize = 1 << 20;
/// Cells whose box has grown by this many times the rule's reach are taken to be flying apart.
const MAX_SPREAD: i64 = 160;
/// The live cells that may be remembered before all is forgotten.
const MEMORY: usize = 1 << 21;
/// The middle of one of the plane's tiles, where a small pattern steps quickest. Both are even, as blocks need.
pub(crate) const STAGE: Point = (192, 64);

/// All cells that it is given are at a generation where the rule has come round.
#[derive(Clone)]
pub struct Observer {
    /// Empty, and at generation 0.
    plane: World,
    /// The generations after which the rule has come round.
    clock: u64,
    /// These two go by shapes, as `shape_of` gives them.
    cycles: FxHashMap<Sparse, Watched>,
    pub(crate) objects: FxHashMap<Sparse, Arc<[Object]>>,
    remembered_cells: usize,
}

#[derive(Clone)]
enum Watched {
    Repeats(Arc<Cycle>),
    NeverRepeats,
    /// It has not come back within so many generations.
    Undecided(usize),
}

fn refusal(why: &str) -> Error {
    Error::new(format!("objects cannot be told apart under this ruleset: {why}"))
        .adjust(Setting::Ruleset, "choose one that has no chance and runs on the infinite plane")
}

impl Observer {
    /// Refuses a rule under which cells have no future of their own.
    pub fn new(rule: &Rule) -> Result<Self> {
        if let Some(why) = rule.need_for_a_border() {
            return Err(refusal(why));
        }
        if rule.has_chance() && !rule.calls_closures() {
            return Err(refusal("it draws by chance"));
        }
        // Closures have no known period, but `check_for_draws` tells where they read the time.
        let of_closures = rule.calls_closures().then_some(if rule.has_blocks() { 2 } else { 1 });
        let clock = rule.period().or(of_closures).filter(|&period| period <= MAX_PERIOD as u64);
        let too_slow = || refusal(&format!("it reads the generation, and does not repeat within {MAX_PERIOD}"));
        Ok(Self {
            plane: World::empty(rule.clone(), Size::new(1, 1), Edges::Infinite, Ground::default())?,
            clock: clock.ok_or_else(too_slow)?,
            cycles: FxHashMap::default(),
            objects: FxHashMap::default(),
            remembered_cells: 0,
        })
    }

    /// Of a plugin's closures nothing is known until they are called.
    pub fn check_for_draws(world: &World) -> Result<()> {
        if world.rule().calls_closures() && DrawDetector::new(world)?.finds_a_draw(world, &|_| false) {
            return Err(refusal("it draws by chance, or reads the generation"));
        }
        Ok(())
    }

    pub fn clock(&self) -> u64 {
        self.clock
    }

    pub(crate) fn rule(&self) -> &Rule {
        self.plane.rule()
    }

    /// An infinite world at generation 0 that has only these cells.
    pub fn world_of(&self, cells: &Sparse) -> World {
        let mut world = self.plane.clone();
        world.write_sparse(cells);
        world
    }

    /// The cells as near to the origin as they can be moved without changing their future, and where they were.
    pub fn shape_of(&self, cells: &Sparse) -> (Sparse, Point) {
        let step = if self.rule().has_blocks() { 2 } else { 1 };
        let bounds = cells.bounds().unwrap_or_default();
        let x = bounds.x.div_euclid(step) * step;
        let y = bounds.y.div_euclid(step) * step;
        (cells.moved(-x, -y), (x, y))
    }

    /// The generations that follow these cells, for as long as they are not too many to hold.
    pub(crate) fn future_of(&self, cells: &Sparse) -> impl Iterator<Item = Sparse> + use<> {
        let (x, y) = STAGE;
        let mut world = self.world_of(&cells.moved(x, y));
        std::iter::from_fn(move || {
            world.step(1).ok()?;
            Some(world.live_cells(Rect::PLANE, MAX_CELLS)?.moved(-x, -y))
        })
    }

    /// The cycle that a shape is a phase of, if it has at most `longest` generations. What is remembered makes the
    /// answer quicker, but never different.
    pub(crate) fn cycle_of(&mut self, shape: &Sparse, longest: usize) -> Option<Arc<Cycle>> {
        let is_enough = |known: &Watched| !matches!(*known, Watched::Undecided(watched) if watched < longest);
        let watched = self.cycles.get(shape).cloned().filter(is_enough).unwrap_or_else(|| {
            let watched = self.watch(shape, longest);
            self.remember(shape, &watched);
            watched
        });
        match watched {
            Watched::Repeats(cycle) if cycle.phases.len() <= longest => Some(cycle),
            _ => None,
        }
    }

    fn remember(&mut self, shape: &Sparse, watched: &Watched) {
        if self.remembered_cells > MEMORY {
            self.cycles.clear();
            self.objects.clear();
            self.remembered_cells = 0;
        }
        self.remembered_cells += shape.population();
        if let Watched::Repeats(cycle) = watched {
            self.remembered_cells += cycle.phases.iter().map(Sparse::population).sum::<usize>();
        }
        self.cycles.insert(shape.clone(), watched.clone());
    }

    fn watch(&self, shape: &Sparse, longest: usize) -> Watched {
        let span = |cells: &Sparse| cells.bounds().map_or(0, |bounds| bounds.width.max(bounds.height));
        let widest = span(shape) + MAX_SPREAD * self.rule().reach() as i64;
        let mut phases = vec![shape.clone()];
        let mut seen = FxHashSet::default();
        let mut cells = 0;
        for phase in self.future_of(shape).take(longest) {
            cells += phase.population();
            if phase.population() == 0 || span(&phase) > widest || cells > MAX_CELLS {
                return Watched::NeverRepeats;
            }
            if (phases.len() as u64).is_multiple_of(self.clock) {
                let (new_shape, displacement) = self.shape_of(&phase);
                if new_shape == *shape {
                    return Watched::Repeats(Cycle { phases, displacement }.into());
                }
                // It has fallen into a cycle that it is no part of.
                if !seen.insert(new_shape) {
                    return Watched::NeverRepeats;
                }
            }
            phases.push(phase);
        }
        Watched::Undecided(longest)
    }
}
