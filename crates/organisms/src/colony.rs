//! The organisms of one world, and who is where.

use crate::body::{self, Offset, Place};
use crate::genome::MAX_LEVEL;
use crate::{Genome, Memory, Policy, Settings};
use cellweave_core::internal::{Random, Rect, Result, Stream};
use cellweave_core::{Error, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_CELLS: u128 = 1 << 28;

#[derive(Clone)]
pub struct Colony {
    pub(crate) record: Record,
    pub(crate) policy: Arc<dyn Policy>,
    pub(crate) directions: &'static [Offset],
    rect: Rect,
    /// For each cell, one more than the index of the organism on it, or 0.
    occupants: Vec<u32>,
}

/// All that has to be stored for a colony to go on as it would have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    pub(crate) organisms: Vec<Organism>,
    pub(crate) next_id: u64,
    pub(crate) totals: Totals,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Organism {
    pub id: u64,
    /// The id of the founder that it descends from.
    pub lineage: u64,
    pub genome: Genome,
    pub anchor: Place,
    pub energy: f64,
    pub age: u64,
    pub(crate) memory: Memory,
    pub(crate) heading: Option<usize>,
    pub(crate) reward: f32,
}

/// Since the colony began. Its energy is always `given + food_energy * food - spent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub births: u64,
    pub deaths: u64,
    pub merges: u64,
    pub food: u64,
    pub given: f64,
    pub spent: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub count: usize,
    pub lineages: usize,
    pub mean_material: f64,
    pub mean_abstract: f64,
    pub mean_size: f64,
    pub energy: f64,
    #[serde(flatten)]
    pub totals: Totals,
}

impl Colony {
    /// A colony with its founders at random places.
    pub fn found(settings: Settings, policy: Arc<dyn Policy>, world: &World) -> Result<Self> {
        let mut random = Random::new(world.seed(), Stream::Organisms, u64::MAX, 0);
        let founders: Vec<Genome> =
            (0..settings.count.min(settings.max_count)).map(|_| Genome::founder(&settings, &mut random)).collect();
        let (mut colony, _) = Self::restore(Record { settings, ..Record::default() }, policy, world, (0, 0))?;
        colony.scatter(world, founders, &mut random);
        Ok(colony)
    }

    /// A colony from its record, moved by an offset, and how many organisms found no room in this world.
    pub fn restore(
        mut record: Record,
        policy: Arc<dyn Policy>,
        world: &World,
        (dx, dy): Place,
    ) -> Result<(Self, usize)> {
        record.settings.check()?;
        let Some(rect) = world.rect().filter(|rect| rect.area() <= MAX_CELLS) else {
            return Err(Error::new(format!(
                "organisms need a bounded world of at most {MAX_CELLS} cells, not an infinite or larger one"
            ))
            .cure("choose edges such as torus, or remove [organisms]"));
        };
        let organisms = std::mem::take(&mut record.organisms);
        let occupants = vec![0; rect.area() as usize];
        let mut colony = Self { record, policy, directions: body::directions(world), rect, occupants };
        let wanted = organisms.len();
        for mut organism in organisms {
            let Genome { material, r#abstract, shape, .. } = &organism.genome;
            let near = |&(x, y): &Offset| x.unsigned_abs().max(y.unsigned_abs()) < 100;
            let has_levels = [material, r#abstract].iter().all(|level| (1..=MAX_LEVEL).contains(level));
            let has_shape = shape.first() == Some(&(0, 0)) && shape.len() <= 100 && shape.iter().all(near);
            if !(has_levels && has_shape) {
                return Err(Error::new(format!("organism {} is damaged", organism.id)).cure("copy the file again"));
            }
            organism.anchor = (organism.anchor.0.saturating_add(dx), organism.anchor.1.saturating_add(dy));
            if colony.has_room(world, organism.anchor, shape) {
                colony.insert(world, organism);
            } else {
                colony.record.totals.spent += organism.energy;
            }
        }
        let lost = wanted - colony.organisms().len();
        Ok((colony, lost))
    }

    /// Adds a founder with each of these genomes, wherever it fits.
    pub fn scatter(&mut self, world: &World, genomes: impl IntoIterator<Item = Genome>, random: &mut Random) {
        for genome in genomes {
            let mut places =
                (0..200).map(|_| (random.between(0, self.rect.width - 1), random.between(0, self.rect.height - 1)));
            if let Some(place) = places.find(|&place| self.has_room(world, place, &genome.shape)) {
                self.add(world, place, genome);
            }
        }
    }

    /// Adds a founder, if there is room for it.
    pub fn add(&mut self, world: &World, anchor: Place, genome: Genome) -> bool {
        let energy = self.record.settings.start_energy;
        let added = self.bear(world, anchor, genome, energy, None);
        self.record.totals.given += if added { energy } else { 0.0 };
        added
    }

    pub(crate) fn bear(
        &mut self,
        world: &World,
        anchor: Place,
        genome: Genome,
        energy: f64,
        lineage: Option<u64>,
    ) -> bool {
        let room = self.organisms().len() < self.record.settings.max_count as usize
            && self.has_room(world, anchor, &genome.shape);
        if room {
            let id = self.record.next_id;
            let memory = std::array::from_fn(|i| genome.behaviour.get(i).copied().unwrap_or(0.0));
            self.record.next_id = id.wrapping_add(1);
            let lineage = lineage.unwrap_or(id);
            self.insert(
                world,
                Organism { id, lineage, genome, anchor, energy, age: 0, memory, heading: None, reward: 0.0 },
            );
        }
        room
    }

    fn has_room(&self, world: &World, anchor: Place, shape: &[Offset]) -> bool {
        self.rect.contains(anchor.0, anchor.1)
            && body::fits(world, self.directions, anchor, shape, |cell| self.index_at(cell).is_none())
    }

    fn insert(&mut self, world: &World, organism: Organism) {
        self.record.organisms.push(organism);
        self.stamp(world, self.organisms().len() - 1, true);
    }

    /// Marks an organism's cells as its own, or as free.
    pub(crate) fn stamp(&mut self, world: &World, index: usize, present: bool) {
        let Organism { anchor, genome, .. } = &self.record.organisms[index];
        for (x, y) in body::cells(world, *anchor, &genome.shape) {
            self.occupants[(y * self.rect.width + x) as usize] = if present { index as u32 + 1 } else { 0 };
        }
    }

    #[inline]
    pub(crate) fn index_at(&self, (x, y): Place) -> Option<usize> {
        self.rect.contains(x, y).then(|| self.occupants[(y * self.rect.width + x) as usize] as usize)?.checked_sub(1)
    }

    pub fn at(&self, x: i64, y: i64) -> Option<&Organism> {
        self.index_at((x, y)).map(|index| &self.organisms()[index])
    }

    pub fn organisms(&self) -> &[Organism] {
        &self.record.organisms
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn policy(&self) -> Arc<dyn Policy> {
        self.policy.clone()
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        4 * self.occupants.len() + (size_of::<Organism>() + 32) * self.organisms().len()
    }

    pub fn summary(&self) -> Summary {
        let all = self.organisms();
        let mean = |of: fn(&Genome) -> usize| {
            all.iter().map(|one| of(&one.genome)).sum::<usize>() as f64 / all.len().max(1) as f64
        };
        Summary {
            count: all.len(),
            lineages: all.iter().map(|one| one.lineage).collect::<std::collections::BTreeSet<_>>().len(),
            mean_material: mean(|genome| genome.material.into()),
            mean_abstract: mean(|genome| genome.r#abstract.into()),
            mean_size: mean(|genome| genome.shape.len()),
            energy: all.iter().fold(0.0, |sum, one| sum + one.energy),
            totals: self.record.totals,
        }
    }
}

impl Organism {
    pub fn cells<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Place> + 'a {
        body::cells(world, self.anchor, &self.genome.shape)
    }
}
