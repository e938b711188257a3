//! One turn: look and choose, then move, eat, pay, and die, merge or breed.
//!
//! An organism that dies or is absorbed has its shape emptied, and is removed when the turn ends.

use crate::body;
use crate::colony::{Colony, Organism};
use crate::policy::{Line, Memory, Move, Senses};
use cellweave_engine::{Offset, Random, Stream, Turn, World};
use rayon::prelude::*;

/// Turns between sortings of the organisms by place, which keep neighbours near each other in memory.
const SORT_EVERY: u64 = 32;

/// Below this many organisms, threads cost more than they bring.
const PARALLEL_COUNT: usize = 500;

/// What an organism has decided, before any acts.
struct Plan {
    chosen: Move,
    memory: Memory,
    mate: Option<usize>,
    random: Random,
}

impl Colony {
    pub fn turn(&mut self, world: &mut World) {
        let count = self.organisms().len();
        let looked = &*world;
        let plan = |index| self.plan(looked, index);
        let plans: Vec<Plan> = if count < PARALLEL_COUNT {
            (0..count).map(plan).collect()
        } else {
            (0..count).into_par_iter().map(plan).collect()
        };
        for (index, plan) in plans.into_iter().enumerate() {
            if !self.organisms()[index].genome.shape.is_empty() {
                self.act(world, index, plan);
            }
        }
        for index in (0..self.organisms().len()).rev() {
            if self.organisms()[index].genome.shape.is_empty() {
                self.record.organisms.swap_remove(index);
                if index < self.organisms().len() {
                    self.stamp(world, index, true);
                }
            }
        }
        if world.generation().is_multiple_of(SORT_EVERY) {
            self.record
                .organisms
                .sort_by_cached_key(|organism| (organism.anchor.1 / 32, organism.anchor.0, organism.anchor.1));
            (0..self.organisms().len()).for_each(|index| self.stamp(world, index, true));
        }
    }

    fn plan(&self, world: &World, index: usize) -> Plan {
        let Organism { id, genome, energy, memory, heading, reward, .. } = &self.organisms()[index];
        let settings = &self.record.settings;
        let mut random = Random::new(world.seed(), Stream::Organisms, *id, world.generation());
        let lines = &mut [Line::default(); 8][..self.directions.len()];
        let mate = self.look(world, index, lines);
        let senses = Senses {
            lines,
            speed: genome.speed(),
            sight: genome.sight(),
            energy: *energy as f32,
            heading: *heading,
            reward: *reward,
            learning_rate: if settings.learning { genome.learning_rate } else { 0.0 },
            exploration: settings.exploration as f32,
            random: [(); 3].map(|()| (random.word() >> 40) as f32 / (1 << 24) as f32),
        };
        let mut memory = *memory;
        let chosen = self.policy.policy.choose(&senses, &mut memory);
        // Saved files have no way to write NaN or infinity.
        Plan { chosen, memory: memory.map(|number| if number.is_finite() { number } else { 0.0 }), mate, random }
    }

    fn act(&mut self, world: &mut World, index: usize, Plan { chosen, memory, mate, mut random }: Plan) {
        let mut direction = self.directions.get(chosen.line).copied();
        let mut food = self.eat(world, index);
        let mut steps = 0;
        while steps < chosen.steps.min(self.organisms()[index].genome.speed())
            && let Some(onward) = direction.and_then(|direction| self.shift(world, index, direction))
        {
            // A mirrored diagonal is no direction of the hexagonal lattice, so a move along one ends at the seam.
            direction = self.directions.contains(&onward).then_some(onward);
            steps += 1;
            food += self.eat(world, index);
        }
        let settings = &self.record.settings;
        let totals = &mut self.record.totals;
        let organism = &mut self.record.organisms[index];
        let genome = &organism.genome;
        let size = organism.genome.shape.len() as f64;
        let gain = settings.food_energy * food as f64;
        let moving = settings.move_cost * size * steps as f64;
        let levels =
            settings.material_cost * f64::from(genome.material) + settings.abstract_cost * f64::from(genome.r#abstract);
        let cost = (settings.size_cost * size + levels + moving).min(organism.energy + gain);
        totals.food += food;
        totals.spent += cost;
        organism.energy = organism.energy + gain - cost;
        organism.age = organism.age.saturating_add(1);
        organism.memory = memory;
        organism.reward = (gain - moving) as f32;
        organism.heading = self.directions.iter().position(|&known| steps > 0 && Some(known) == direction);
        if organism.energy <= 0.0 {
            self.die(world, index);
        } else if settings.merging && random.chance(settings.merge_chance) {
            self.merge(world, index, &mut random);
        } else if organism.energy >= settings.breed_energy * size.sqrt() {
            self.breed(world, index, mate, &mut random);
        }
    }

    /// Clears the live cells under an organism, and returns how many there were.
    fn eat(&self, world: &mut World, index: usize) -> u64 {
        let Organism { anchor, genome, .. } = &self.organisms()[index];
        let mut food = 0;
        for &offset in &genome.shape {
            if let Some((x, y)) = body::beside(world, *anchor, offset).filter(|&(x, y)| world.get(x, y) != 0) {
                world.set(x, y, 0);
                food += 1;
            }
        }
        food
    }

    /// Moves a body by one cell if it can, and returns the direction that goes on from there.
    fn shift(&mut self, world: &World, index: usize, direction: Offset) -> Option<Offset> {
        let Organism { anchor, genome, .. } = &self.organisms()[index];
        let target = (anchor.0 + i64::from(direction.0), anchor.1 + i64::from(direction.1));
        let free = |cell| self.index_at(cell).is_none_or(|other| other == index);
        if !body::fits(world, self.directions, target, &genome.shape, free) {
            return None;
        }
        let is_inside = world.rect()?.contains(target.0, target.1);
        let (anchor, turn) = if is_inside { (target, Turn::NONE) } else { body::cross(world, target, &genome.shape)? };
        if !is_inside {
            // Mirrored, a shape may no longer hang together on the hexagonal lattice.
            let turned: Vec<Offset> = genome.shape.iter().map(|&offset| turn.apply(offset)).collect();
            let steps = |(x, y): Offset| self.directions.iter().map(move |(dx, dy)| (x + dx, y + dy));
            if !body::is_connected(&turned, steps) {
                return None;
            }
        }
        self.stamp(world, index, false);
        let organism = &mut self.record.organisms[index];
        organism.anchor = anchor;
        organism.genome.shape.iter_mut().for_each(|offset| *offset = turn.apply(*offset));
        self.stamp(world, index, true);
        Some(turn.apply(direction))
    }

    fn die(&mut self, world: &mut World, index: usize) {
        self.stamp(world, index, false);
        let cells: Vec<_> = self.organisms()[index].cells(world).collect();
        cells.into_iter().for_each(|(x, y)| world.set(x, y, world.rule().max_state()));
        self.record.organisms[index].genome.shape.clear();
        self.record.totals.deaths += 1;
    }

    /// Takes in an organism that it touches, if the two make a body that is not too large.
    fn merge(&mut self, world: &World, index: usize, random: &mut Random) -> Option<()> {
        let own = &self.organisms()[index];
        let mut around =
            own.genome.shape.iter().flat_map(|&(x, y)| self.directions.iter().map(move |&(dx, dy)| (x + dx, y + dy)));
        let (touch, cell, other) = around.find_map(|offset| {
            let cell = body::beside(world, own.anchor, offset)?;
            Some((offset, cell, self.index_at(cell).filter(|&other| other != index)?))
        })?;
        let theirs = &self.organisms()[other];
        let touched = theirs.genome.shape[theirs.cells(world).position(|their| their == cell)?];
        let added: Vec<Offset> =
            theirs.genome.shape.iter().map(|&(x, y)| (x - touched.0 + touch.0, y - touched.1 + touch.1)).collect();
        let shape = [&own.genome.shape[..], &added].concat();
        let theirs_or_own = |cell| self.index_at(cell).is_some_and(|at| at == index || at == other);
        // Across a seam that mirrors the world, the two shapes do not add up.
        let adds_up = body::cells(world, own.anchor, &added).eq(theirs.cells(world));
        let is_small_enough = shape.len() <= self.record.settings.max_size as usize;
        if !(is_small_enough && adds_up && body::fits(world, self.directions, own.anchor, &shape, theirs_or_own)) {
            return None;
        }
        let genome = own.genome.merged(&theirs.genome, shape, random);
        let energy = own.energy + theirs.energy;
        self.record.organisms[other].genome.shape.clear();
        self.record.organisms[index].genome = genome;
        self.record.organisms[index].energy = energy;
        self.stamp(world, index, true);
        self.record.totals.merges += 1;
        Some(())
    }

    /// Gives half of its energy to a child nearby, if there is room for one.
    fn breed(&mut self, world: &World, index: usize, mate: Option<usize>, random: &mut Random) {
        let parent = &self.organisms()[index];
        let mate = mate.map(|mate| &self.organisms()[mate].genome).filter(|mate| !mate.shape.is_empty());
        let mut genome = mate.map_or_else(|| parent.genome.clone(), |mate| parent.genome.cross(mate, random));
        if self.record.settings.mutation {
            genome.mutate(&self.record.settings, self.directions, random);
        }
        let (dx, dy) = self.directions[random.index(self.directions.len())];
        let distance = random.between(2, 2 + (parent.genome.shape.len() + genome.shape.len()) as i64 / 2) as i32;
        let place = body::beside(world, parent.anchor, (dx * distance, dy * distance));
        let share = parent.energy / 2.0;
        let lineage = parent.lineage;
        if place.is_some_and(|place| self.bear(world, place, genome, share, Some(lineage))) {
            self.record.organisms[index].energy -= share;
            self.record.totals.births += 1;
        }
    }
}
