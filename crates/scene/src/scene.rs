//! A scene: a world with its ruleset, its look and its organisms. A copy of one is a complete snapshot.

use crate::Entry;
use cellweave_core::internal::{Ground, Rect, Result, Stop};
use cellweave_core::{Edges, World};
use cellweave_organisms::{Colony, Organism};
use cellweave_picture::{Lattice, Look, Style, Subject, View, wheel};
use std::sync::Arc;

#[derive(Clone)]
pub struct Scene {
    pub entry: Arc<Entry>,
    pub world: World,
    /// The world's size; on the infinite plane, that of the part which a start fills.
    pub size: (usize, usize),
    pub look: Arc<Look>,
    pub colony: Option<Colony>,
}

/// All that takes long in changing a scene's ruleset, size or edges, done beforehand.
#[derive(Clone)]
pub struct Fitting {
    pub entry: Arc<Entry>,
    pub size: (usize, usize),
    pub edges: Edges,
    pub ground: Ground,
}

/// What the colours of organisms tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Colouring {
    #[default]
    Lineage,
    Material,
    Abstract,
}

impl Colouring {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Lineage, "Lineage"), (Self::Material, "Speed"), (Self::Abstract, "Sight")];
}

impl Scene {
    /// A scene with no live cells.
    pub fn empty(Fitting { entry, size, edges, ground }: Fitting, style: Style) -> Result<Self> {
        let world = World::empty(entry.rule.clone(), size.0, size.1, edges, ground)?;
        Ok(Self { look: Look::new(style, &entry.stops, &world).into(), entry, world, size, colony: None })
    }

    pub fn fitting(&self) -> Fitting {
        Fitting {
            entry: self.entry.clone(),
            size: self.size,
            edges: self.world.edges(),
            ground: self.world.ground().clone(),
        }
    }

    /// A copy to keep, without what HashLife has remembered on the way.
    pub fn snapshot(&self) -> Arc<Self> {
        let laden = self.world.kernel_name() == "hashlife" && self.bytes() > 1 << 22;
        let lean = laden.then(|| self.refitted(self.fitting(), &mut Vec::new()).ok()).flatten();
        Arc::new(lean.unwrap_or_else(|| self.clone()))
    }

    pub fn home(&self) -> Rect {
        self.world.home(self.size.0, self.size.1)
    }

    /// What there is to show: a bounded world whole, or the live cells of the plane.
    pub fn extent(&self) -> Rect {
        self.world.rect().or_else(|| self.world.bounds()).unwrap_or(self.home())
    }

    pub fn restyle(&mut self, style: Style) {
        self.look = Look::new(style, &self.entry.stops, &self.world).into();
    }

    /// The same cells, generation and organisms under another ruleset, or centred in another world.
    pub fn refitted(&self, fitting: Fitting, notices: &mut Vec<String>) -> Result<Self> {
        let mut new = Self::empty(fitting, self.look.style)?;
        let middle = |scene: &Self| scene.world.rect().map_or((0, 0), |rect| (rect.width / 2, rect.height / 2));
        let (dx, dy) = (middle(&new).0 - middle(self).0, middle(&new).1 - middle(self).1);
        new.world.resume(self.world.seed(), self.world.generation());
        let lost = new.world.copy_cells(&self.world, dx, dy);
        let max_state = new.entry.rule.max_state;
        let clamped: u128 = self.world.census().iter().skip(usize::from(max_state) + 1).sum();
        notices.extend(
            (clamped > 0)
                .then(|| format!("{clamped} cells were above the new max_state, and are clamped to {max_state}")),
        );
        notices.extend((lost > 0).then(|| format!("{lost} live cells had no place in the new world")));
        if let Some(colony) = &self.colony {
            let (colony, lost) = Colony::restore(colony.record().clone(), colony.policy(), &new.world, (dx, dy))?;
            notices.extend((lost > 0).then(|| format!("{lost} organisms had no place in the new world")));
            new.colony = Some(colony);
        }
        Ok(new)
    }

    /// Steps until the generations are done, or `stop` says so.
    pub fn step(&mut self, generations: u64, stop: Stop) -> Result<()> {
        let Some(colony) = &mut self.colony else { return self.world.step_until(generations, stop) };
        for _ in 0..generations {
            let before = self.world.generation();
            self.world.step_until(1, stop)?;
            if self.world.generation() == before {
                break;
            }
            colony.turn(&mut self.world);
        }
        Ok(())
    }

    pub fn subject(&self, colouring: Colouring) -> Subject<'_> {
        // Hues from blue through red to yellow: green is left to what they eat.
        let colour = |organism: &Organism| {
            let along = match colouring {
                Colouring::Lineage => (organism.lineage % 1000) as f32 * 0.618 % 1.0,
                Colouring::Material => f32::from(organism.genome.material - 1) / 9.0,
                Colouring::Abstract => f32::from(organism.genome.r#abstract - 1) / 9.0,
            };
            wheel(0.53 + 0.61 * (along * 31.0).round() / 31.0)
        };
        let organisms = self.colony.iter().flat_map(Colony::organisms);
        let marks = organisms.flat_map(|organism| {
            let colour = colour(organism);
            organism.cells(&self.world).map(move |(x, y)| (x, y, colour))
        });
        Subject { world: &self.world, look: &self.look, marks: marks.collect() }
    }

    /// A view of exactly `rect`. Without a scale, a small one is enlarged to about 800 pixels.
    pub fn view_of(&self, rect: Rect, scale: Option<f64>) -> View {
        let roomy = (800 / rect.width.max(rect.height).max(1)).clamp(1, 32) as f64;
        View::of(rect, scale.unwrap_or(roomy), Lattice::of(&self.world))
    }

    /// About how much memory its copies share: the table, the zones and the backdrop.
    pub fn shared_bytes(&self) -> usize {
        let Ground { zones, map } = self.world.ground();
        let cells = if zones.is_some() || map.is_some() { self.size.0 * self.size.1 } else { 0 };
        8 * self.entry.rule.table_size() + 5 * cells
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.world.bytes() + self.colony.as_ref().map_or(0, Colony::bytes) + size_of::<Self>()
    }
}
