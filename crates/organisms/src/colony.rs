//! The organisms of one world, and who is where.

use crate::body;
use crate::genome::Genome;
use crate::occupants::Occupants;
use crate::policy::{Memory, NamedPolicy};
use crate::settings::Settings;
use cellweave_diagnostic::{Error, Note, Result, Setting, clip};
use cellweave_engine::memory;
use cellweave_engine::{Edges, Offset, Point, Random, Size, Stream, World};
use serde::{Deserialize, Serialize};

const MAX_CELLS: u128 = 1 << 28;

#[derive(Clone)]
pub struct Colony {
    pub(crate) record: Record,
    pub(crate) policy: NamedPolicy,
    pub(crate) directions: &'static [Offset],
    occupants: Occupants,
}

/// All that has to be stored for a colony to go on as it would have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    pub(crate) organisms: Vec<Organism>,
    pub(crate) next_id: u64,
    pub(crate) totals: Totals,
    /// The name of the policy that they have lived under. The first release did not record it.
    #[serde(default)]
    policy: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Organism {
    pub id: u64,
    /// The id of the founder that it descends from.
    pub lineage: u64,
    pub genome: Genome,
    pub anchor: Point,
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
    /// Refuses a world that organisms cannot live on, before it is made.
    pub fn check_world(size: Size, edges: Edges) -> Result<()> {
        if edges == Edges::Infinite || size.area() > MAX_CELLS {
            let cause =
                format!("organisms need a bounded world of at most {MAX_CELLS} cells, not an infinite or larger one");
            return Err(Error::limit(cause).adjust(Setting::Shape, "remove the organisms, or choose such a world"));
        }
        Ok(())
    }

    /// A colony with its founders at random places.
    pub fn found(settings: Settings, policy: NamedPolicy, world: &World) -> Result<Self> {
        let bytes = u128::from(settings.count) * (2 * size_of::<Organism>() + size_of::<Genome>()) as u128;
        memory::check(bytes, format_args!("{} organisms", settings.count))?;
        let mut colony = Self::vacant(Record { settings, ..Record::default() }, policy, world)?;
        let settings = &colony.record.settings;
        let mut random = Random::new(world.seed(), Stream::Organisms, u64::MAX, 0);
        let founders: Vec<Genome> = (0..settings.count).map(|_| Genome::founder(settings, &mut random)).collect();
        colony.scatter(world, founders, &mut random);
        Ok(colony)
    }

    /// A colony from its record, moved by `(dx, dy)`. Organisms that find no room in this world are left out.
    pub fn restore(
        mut record: Record,
        policy: NamedPolicy,
        world: &World,
        (dx, dy): Point,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        if let Some(saved) = record.policy.as_deref().filter(|saved| *saved != policy.name) {
            notes.push(Note::new(format!(
                "the organisms were saved under the policy `{}`, and go on under `{}`, so their future will differ",
                clip(saved),
                policy.name
            )));
        }
        let organisms = std::mem::take(&mut record.organisms);
        let mut colony = Self::vacant(record, policy, world)?;
        let mut lost = 0;
        for mut organism in organisms {
            if !organism.genome.is_sound() {
                return Err(Error::new(format!("organism {} is damaged", organism.id)).cure("copy the file again"));
            }
            let (x, y) = organism.anchor;
            organism.anchor = (x.saturating_add(dx), y.saturating_add(dy));
            if colony.has_room(world, organism.anchor, &organism.genome.shape) {
                colony.insert(world, organism);
            } else {
                colony.record.totals.spent += organism.energy;
                lost += 1;
            }
        }
        if lost > 0 {
            notes.push(Note::loss(format!("{lost} organisms have no place in this world")));
        }
        Ok(colony)
    }

    /// `record` must have no organisms.
    fn vacant(record: Record, policy: NamedPolicy, world: &World) -> Result<Self> {
        record.settings.check()?;
        let rect = world.rect().unwrap_or_default();
        Self::check_world(rect.size(), world.edges())?;
        memory::check(rect.area() * size_of::<u32>() as u128, "the organisms' places")?;
        let record = Record { policy: Some(policy.name.into()), ..record };
        Ok(Self { record, policy, directions: body::directions(world), occupants: Occupants::new(rect) })
    }

    pub fn settings(&self) -> &Settings {
        &self.record.settings
    }

    /// Goes on under other settings.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.record.settings = settings;
        Ok(())
    }

    /// Adds a founder with each of these genomes, wherever it fits.
    pub fn scatter(&mut self, world: &World, genomes: impl IntoIterator<Item = Genome>, random: &mut Random) {
        let rect = world.rect().unwrap_or_default();
        for genome in genomes {
            let mut places = (0..200).map(|_| (random.between(0, rect.width - 1), random.between(0, rect.height - 1)));
            if let Some(place) = places.find(|&place| self.has_room(world, place, &genome.shape)) {
                self.add(world, place, genome);
            }
        }
    }

    /// Adds a founder, if there is room for it.
    pub fn add(&mut self, world: &World, anchor: Point, genome: Genome) -> bool {
        let energy = self.record.settings.start_energy;
        let added = self.bear(world, anchor, genome, energy, None);
        if added {
            self.record.totals.given += energy;
        }
        added
    }

    /// Adds an organism, if there is room for it. Without a lineage it begins one.
    pub(crate) fn bear(
        &mut self,
        world: &World,
        anchor: Point,
        genome: Genome,
        energy: f64,
        lineage: Option<u64>,
    ) -> bool {
        if self.organisms().len() >= self.record.settings.max_count as usize
            || !self.has_room(world, anchor, &genome.shape)
        {
            return false;
        }
        let id = self.record.next_id;
        self.record.next_id = id.wrapping_add(1);
        let lineage = lineage.unwrap_or(id);
        let memory = std::array::from_fn(|i| genome.behaviour.get(i).copied().unwrap_or(0.0));
        self.insert(
            world,
            Organism { id, lineage, genome, anchor, energy, age: 0, memory, heading: None, reward: 0.0 },
        );
        true
    }

    fn has_room(&self, world: &World, anchor: Point, shape: &[Offset]) -> bool {
        self.occupants.covers(anchor)
            && body::fits(world, self.directions, anchor, shape, |cell| self.index_at(cell).is_none())
    }

    fn insert(&mut self, world: &World, organism: Organism) {
        self.record.organisms.push(organism);
        self.stamp(world, self.organisms().len() - 1, true);
    }

    /// Marks an organism's cells as its own, or as free.
    pub(crate) fn stamp(&mut self, world: &World, index: usize, present: bool) {
        let Organism { anchor, genome, .. } = &self.record.organisms[index];
        for cell in body::cells(world, *anchor, &genome.shape) {
            self.occupants.set(cell, present.then_some(index));
        }
    }

    #[inline]
    pub(crate) fn index_at(&self, place: Point) -> Option<usize> {
        self.occupants.get(place)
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

    pub fn policy(&self) -> NamedPolicy {
        self.policy.clone()
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.occupants.bytes() + (size_of::<Organism>() + 32) * self.organisms().len()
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
    pub fn cells<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Point> + 'a {
        body::cells(world, self.anchor, &self.genome.shape)
    }
}
