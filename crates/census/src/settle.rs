//! Steps a pattern until it is only objects, or is seen never to be.
//!
//! Looking for objects takes far longer than a generation, so it waits until the population repeats.

use crate::object::{Object, greatest_common_divisor};
use crate::observer::{MAX_PERIOD, Observer};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Rect, Sparse, Stop, World};

const MAX_GENERATIONS: u64 = 30_000;
/// A pattern explodes once it has gained this many cells, times the rule's reach.
const MAX_GAIN: u128 = 6000;
/// The population is counted after about this many generations, which most common periods divide.
const STRIDE: u64 = 24;
/// The longest period that is looked for in those counts.
const MAX_LAG: usize = 48;
/// Counts that must repeat before objects are looked for, and that must grow steadily before it is given up.
const QUIET: usize = 2;
const STEADY: usize = 48;
/// From here on, objects are looked for at each doubling of the generation, since their periods may be long.
const PATIENCE: u64 = 4096;
/// Each look waits until the pattern is half as old again as at the last. After so many it is given up.
const MAX_LOOKS: u32 = 12;
/// A look tries periods up to this, or to a quarter of the pattern's age, so that it costs about what stepping has.
const SHORT_PERIOD: u64 = 64;

pub enum Fate {
    /// It was only these by this many generations on.
    Settles {
        objects: Vec<Object>,
        within: u64,
    },
    /// As a gun or a puffer does.
    GrowsSteadily,
    Explodes,
    StillActive {
        after: u64,
    },
}

impl Observer {
    /// For an infinite world, at a generation where its rule has come round.
    pub fn settle(&mut self, mut world: World, stop: Stop) -> Result<Fate> {
        let stride = STRIDE.next_multiple_of(self.clock());
        let most = world.population() + MAX_GAIN * world.rule().reach() as u128;
        let mut populations = Vec::new();
        let mut looks = 0;
        let mut earliest_look = 0;
        let mut latest_look = PATIENCE;
        for age in (0..=MAX_GENERATIONS).step_by(stride as usize) {
            let population = world.population();
            if population > most {
                return Ok(Fate::Explodes);
            }
            populations.push(population as i64);
            if age >= latest_look || (age >= earliest_look && repeats(&populations)) {
                let cells = world.live_cells(Rect::PLANE, population as usize).unwrap_or_default();
                let longest = MAX_PERIOD.min((age / 4).max(SHORT_PERIOD).max(self.clock()) as usize);
                if let Some(objects) = self.objects_within(&cells, longest) {
                    return Ok(Fate::Settles { objects, within: age });
                }
                looks += 1;
                if looks == MAX_LOOKS {
                    return Ok(Fate::StillActive { after: age });
                }
                earliest_look = age + age / 2;
                latest_look = latest_look.max(2 * age);
            }
            if grows_steadily(&populations) {
                return Ok(Fate::GrowsSteadily);
            }
            world.step_until(stride, stop)?;
            if stop(world.generation()) {
                return Err(Error::cancelled());
            }
        }
        Ok(Fate::StillActive { after: MAX_GENERATIONS })
    }

    /// For cells that settle into these objects: the first generation after 0 from which their population repeats.
    pub fn lifespan(&self, cells: &Sparse, objects: &[Object], within: u64) -> Result<u64> {
        let common_period = |common: u64, object: &Object| {
            let multiple = common / greatest_common_divisor(common, object.period) * object.period;
            (multiple <= MAX_GENERATIONS).then_some(multiple)
        };
        let Some(period) = objects.iter().try_fold(1, common_period) else { return Ok(within) };
        let mut world = self.world_of(cells);
        let mut populations = Vec::new();
        for _ in 0..within + period {
            populations.push(world.population());
            world.step(1)?;
        }
        let differs =
            |&generation: &u64| populations[generation as usize] != populations[(generation + period) as usize];
        // The cells are known not to be objects yet, even if they are as many.
        Ok((0..within).rfind(differs).map_or(1, |last| last + 1))
    }
}

/// What each of the last counts has gained on the one `lag` before it, if that is the same for all of them.
fn steady_gain(populations: &[i64], lag: usize, counts: usize) -> Option<i64> {
    let latest = &populations[populations.len().checked_sub(counts + lag)?..];
    let mut gains = latest[lag..].iter().zip(latest).map(|(later, earlier)| later - earlier);
    let gain = gains.next()?;
    gains.all(|other| other == gain).then_some(gain)
}

fn repeats(populations: &[i64]) -> bool {
    (1..=MAX_LAG).any(|lag| steady_gain(populations, lag, QUIET * lag + 1) == Some(0))
}

fn grows_steadily(populations: &[i64]) -> bool {
    (1..=MAX_LAG).any(|lag| steady_gain(populations, lag, STEADY + lag).is_some_and(|gain| gain > 0))
}
