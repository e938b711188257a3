//! A scene: a world with its ruleset, its look and its organisms. A copy of one is a complete snapshot.

use crate::inputs::{InputLayers, PlacedMap, WorldInputs};
use crate::ruleset::LoadedRuleset;
use crate::setup::Setup;
use crate::world_options::WorldOptions;
use cellweave_diagnostic::{Error, Note, Result, Setting, clip, printable};
use cellweave_engine::{
    CELLS, Device, Edges, Field, Figures, Ground, LayerInfo, Point, Progress, Rect, Size, Sparse, Stop, World, memory,
};
use cellweave_formats::rule_string;
use cellweave_formats::suffix::Bounds;
use cellweave_formats::{Comment, CommentKind};
use cellweave_organisms::{Colony, Organism};
use cellweave_picture::{Framing, Look, Mark, Medium, Palette, Ramp, Rgb, Style, Subject, Tiling, Trail, View, wheel};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

/// The most cells that are lifted, copied, pasted or flooded as a rectangle.
pub const MAX_AREA: u128 = 1 << 26;
/// A larger rectangle is handled as a list, of at most this many live cells.
pub const MAX_LISTED_CELLS: usize = 1 << 22;

#[derive(Clone)]
pub struct Scene {
    pub ruleset: Arc<LoadedRuleset>,
    pub world: World,
    /// The world's size; on the infinite plane, that of the part which a start fills.
    pub size: Size,
    pub map: Option<Arc<PlacedMap>>,
    pub given: Arc<InputLayers>,
    pub look: Arc<Look>,
    /// The layer that is drawn, painted and exported in place of the cells.
    shown: Option<usize>,
    /// It is empty unless the scene is stepped to be watched. No file but a picture holds it.
    pub trail: Trail,
    pub colony: Option<Colony>,
    pub provenance: Provenance,
}

/// Where a scene's cells came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// Someone painted or loaded them, so they cannot just be laid again.
    pub handmade: bool,
    /// The density of the soup that they began as.
    pub soup: Option<f64>,
    /// The pattern that was opened, and its comments, which go into every file that is saved of it.
    pub file: Option<PathBuf>,
    pub comments: Arc<[Comment]>,
}

impl Provenance {
    /// It is LifeViewer's command for that, so a forum's viewer follows the pattern too.
    pub fn comment_to_follow() -> Comment {
        Comment::new("[[ AUTOFIT ]]".into())
    }

    pub fn asks_to_be_followed(&self) -> bool {
        let commands = |comment: &Comment| Some(comment.text.split_once("[[ ")?.1.split("]]").next()?.to_owned());
        self.comments
            .iter()
            .filter_map(commands)
            .any(|commands| commands.contains("AUTOFIT") && !commands.contains("AUTOFIT OFF"))
    }

    /// What the pattern calls itself, or else its file's name.
    pub fn name(&self) -> Option<String> {
        let named = self.comments.iter().find(|comment| comment.kind == CommentKind::Name);
        let of_file = || Some(self.file.as_ref()?.file_name()?.to_string_lossy().into_owned());
        named.map(|comment| comment.text.clone()).or_else(of_file).map(|name| clip(&printable(&name)))
    }
}

/// What the colours of organisms tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Colouring {
    #[default]
    Lineage,
    Material,
    Abstract,
}

impl Colouring {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Lineage, "Lineage"), (Self::Material, "Speed"), (Self::Abstract, "Sight")];

    pub fn next(self) -> Self {
        let (next, _) = Self::ALL[(self as usize + 1) % Self::ALL.len()];
        next
    }

    /// One of 32 hues from blue through red to yellow: green is left to what they eat.
    fn of(self, organism: &Organism) -> Rgb {
        let along = match self {
            // Steps of the golden ratio keep neighbouring lineages apart.
            Self::Lineage => (organism.lineage % 1000) as f32 * 0.618 % 1.0,
            Self::Material => f32::from(organism.genome.material - 1) / 9.0,
            Self::Abstract => f32::from(organism.genome.r#abstract - 1) / 9.0,
        };
        wheel(0.53 + 0.61 * (along * 31.0).round() / 31.0)
    }
}

fn look(ruleset: &LoadedRuleset, style: Style) -> Arc<Look> {
    let own = if ruleset.needs_distinct_colours() {
        &Palette::Distinct.stops(ruleset.rule.max_state())
    } else {
        &ruleset.stops
    };
    let stops = style.stops(&ruleset.source.name, own);
    let mut look = Look::new(style, stops, ruleset.rule.max_state());
    look.ramps = ruleset.layer_stops.iter().map(|stops| Ramp::new(stops, look.style.background)).collect();
    look.tints_zones = !ruleset.info.hides_zones;
    Arc::new(look)
}

impl Scene {
    /// A scene with no live cells.
    pub fn empty(Setup { ruleset, size, edges, inputs, ground, .. }: Setup, style: Style) -> Result<Self> {
        let world = World::empty(ruleset.rule.clone(), size, edges, ground)?;
        Ok(Self {
            look: look(&ruleset, style),
            shown: ruleset.info.show.as_ref().and_then(|name| ruleset.rule.layer_named(name).ok()?),
            ruleset,
            world,
            size,
            map: inputs.map,
            given: inputs.given,
            trail: Trail::default(),
            colony: None,
            provenance: Provenance::default(),
        })
    }

    /// The same on the infinite plane, where a start would fill a part of this size.
    pub fn empty_plane(ruleset: Arc<LoadedRuleset>, size: Size, style: Style) -> Result<Self> {
        Self::empty(Setup::new(ruleset, size, Edges::Infinite, WorldInputs::default(), &Progress::default())?, style)
    }

    /// With the layers as they are now.
    pub fn setup(&self) -> Setup {
        Setup {
            ruleset: self.ruleset.clone(),
            size: self.size,
            edges: self.world.edges(),
            inputs: self.inputs(),
            ground: Ground { seed: None, ..self.world.ground_with_layers() },
            first_cells: Arc::default(),
        }
    }

    pub fn inputs(&self) -> WorldInputs {
        WorldInputs { map: self.map.clone(), given: self.given.clone(), seed: self.world.seed() }
    }

    /// A name for its ruleset that is safe as a file's, and in a header.
    pub fn safe_name(&self) -> String {
        let source = &self.ruleset.source;
        if source.rule_file().is_some() {
            // Golly's patterns know it by this very name.
            return source.name.replace(|c: char| !c.is_alphanumeric() && !"-+.()[]'!@&".contains(c), "_");
        }
        let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let name: String = source.name.chars().take(60).map(safe).collect();
        if name.is_empty() || rule_string::looks_like(&name) { format!("rule-{name}") } else { name }
    }

    pub fn shown(&self) -> Option<usize> {
        self.shown
    }

    pub fn shown_layer(&self) -> Option<&LayerInfo> {
        self.shown.map(|layer| &self.ruleset.rule.layers()[layer])
    }

    /// A layer by its number, or with `None` the cells.
    pub fn show(&mut self, layer: Option<usize>) {
        let layer = layer.filter(|&layer| layer < self.ruleset.rule.layers().len());
        if layer != self.shown {
            self.shown = layer;
            self.trail = Trail::default();
        }
    }

    /// Shows what another scene does, if this one has that.
    pub fn show_as(&mut self, other: &Self) {
        if let Ok(layer) = self.ruleset.rule.layer_named(other.shown_layer().map_or(CELLS, |info| &info.name)) {
            self.show(layer);
        }
    }

    /// How far cells move from one world's middle to another's. Under a block rule they keep their place among the blocks.
    pub fn shift_between(&self, (old_x, old_y): Point, (new_x, new_y): Point) -> Point {
        let step = if self.ruleset.rule.has_blocks() { 2 } else { 1 };
        ((new_x - old_x) / step * step, (new_y - old_y) / step * step)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { size: self.size, edges: self.world.edges() }
    }

    /// The world that its ruleset gets unasked.
    pub fn own_world(&self) -> WorldOptions {
        let of_own_map = self.map.as_ref().filter(|placed| placed.is_the_rulesets).map(|placed| placed.map.size);
        WorldOptions { size: of_own_map, edges: None }
            .or(WorldOptions::of(&self.ruleset, self.inputs().size().is_some()))
    }

    /// The parts of its world that are not those.
    pub fn chosen_world(&self) -> WorldOptions {
        self.own_world().unmet_by(self.bounds())
    }

    /// The part that a start fills.
    pub fn home(&self) -> Rect {
        self.world.home(self.size)
    }

    /// What there is to show: a bounded world whole, or the live cells of the plane.
    pub fn extent(&self) -> Rect {
        self.world.rect().or_else(|| self.world.bounds()).unwrap_or(self.home())
    }

    /// Whether it has neither live cells, nor organisms, nor anything in its layers.
    pub fn is_empty(&self) -> bool {
        let is_blank = |field: &Arc<Field>| {
            let Figures { min, max, .. } = field.figures();
            min == max && min == field.range().blank()
        };
        let fields = self.world.ground_with_layers().fields;
        self.world.population() == 0 && !self.has_organisms() && fields.iter().flatten().all(is_blank)
    }

    /// The live cells of a rectangle of any size, if they are few enough to be handled one by one.
    pub fn live_cells(&self, rect: Rect) -> Result<Sparse> {
        self.world.live_cells(rect, MAX_LISTED_CELLS).ok_or_else(|| {
            Error::limit(format!(
                "the selection is past the limit of {MAX_AREA} cells and {MAX_LISTED_CELLS} live ones"
            ))
            .cure("select less, or save the world instead")
        })
    }

    pub fn has_organisms(&self) -> bool {
        self.colony.as_ref().is_some_and(|colony| !colony.organisms().is_empty())
    }

    pub fn restyle(&mut self, style: Style) {
        if style != self.look.style {
            self.look = look(&self.ruleset, style);
        }
    }

    /// The same cells, layers, generation and organisms under another ruleset, or centred in another world.
    pub fn moved_to(&self, setup: Setup, notes: &mut Vec<Note>) -> Result<Self> {
        let mut new = Self::empty(setup, self.look.style.clone())?;
        new.provenance = self.provenance.clone();
        if new.ruleset.info.show == self.ruleset.info.show {
            new.show_as(self);
        }
        if new.world.rect() == self.world.rect() && Trail::suits(&new.world) && new.shown == self.shown {
            new.trail = self.trail.clone();
        }
        let (dx, dy) = new.shift_between(self.world.middle(), new.world.middle());
        new.world.resume(self.world.seed(), self.world.generation());
        new.world.copy_layers(&self.world, (dx, dy));
        new.world.copy_cells(&self.world, dx, dy);
        let census = self.world.census();
        let max_state = new.ruleset.rule.max_state();
        let clamped: u128 = census.iter().skip(usize::from(max_state) + 1).sum();
        if clamped > 0 {
            notes.push(Note::loss(format!(
                "{clamped} cells were above the new max_state, and are clamped to {max_state}"
            )));
        }
        let lost = census[1..].iter().sum::<u128>() - new.world.population();
        if lost > 0 {
            notes.push(Note::loss(format!("{lost} live cells had no place in the new world")));
        }
        if let Some(colony) = &self.colony {
            new.colony = Some(Colony::restore(colony.record().clone(), colony.policy(), &new.world, (dx, dy), notes)?);
        }
        Ok(new)
    }

    /// Whether chance has a part in its future.
    pub fn has_chance(&self) -> bool {
        self.ruleset.rule.has_chance() || self.ruleset.rule.reports_chance() || self.colony.is_some()
    }

    /// Whether the two have the same rule, cells, layers, zones and organisms.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_same_values = |layer: usize| {
            let rows = |scene: &Self, y| scene.world.field(layer).row(y).into_iter().map(f64::to_bits);
            (0..self.size.height).all(|y| rows(self, y).eq(rows(other, y)))
        };
        self.ruleset.rule == other.ruleset.rule
            && self.bounds() == other.bounds()
            && self.world.digest() == other.world.digest()
            && self.world.ground().zones == other.world.ground().zones
            && self.colony.as_ref().map(Colony::organisms) == other.colony.as_ref().map(Colony::organisms)
            && (0..self.ruleset.rule.layers().len()).all(has_same_values)
    }

    pub fn use_device(&mut self, device: Arc<dyn Device>) -> Result<()> {
        if self.colony.is_some() {
            return Err(Error::new("the GPU cannot run this: it has organisms")
                .adjust(Setting::Kernel, "step it on the processor"));
        }
        self.world.use_device(device)
    }

    /// Steps until the generations are done, or `stop` says so.
    pub fn step(&mut self, generations: u64, stop: Stop) -> Result<()> {
        let Some(colony) = &mut self.colony else { return self.world.step_until(generations, stop) };
        for _ in 0..generations {
            // Their list may double in any turn.
            memory::check(2 * colony.bytes() as u128, "more organisms")?;
            let before = self.world.generation();
            self.world.step_until(1, stop)?;
            if self.world.generation() == before {
                break;
            }
            colony.turn(&mut self.world);
        }
        Ok(())
    }

    /// Steps as `step` does, and a world that is one cell high leaves its trail.
    pub fn step_watched(&mut self, generations: u64, stop: Stop) -> Result<()> {
        if !Trail::suits(&self.world) {
            return self.step(generations, stop);
        }
        for _ in 0..generations {
            let before = self.world.generation();
            let row = self.subject(Colouring::default()).shades(self.home());
            self.step(1, stop)?;
            if self.world.generation() == before {
                break;
            }
            self.trail.push(row.cells);
        }
        Ok(())
    }

    pub fn subject(&self, colouring: Colouring) -> Subject<'_> {
        let organisms = self.colony.iter().flat_map(Colony::organisms);
        let marks = organisms.flat_map(|organism| {
            let colour = colouring.of(organism);
            organism.cells(&self.world).map(move |(x, y)| Mark { x, y, colour })
        });
        let layer = self.shown.map(|layer| (layer, self.shading()));
        Subject { world: &self.world, trail: &self.trail, look: &self.look, layer, marks: marks.collect() }
    }

    /// What the framing leaves open is made to suit the medium.
    pub fn view_of(&self, rect: Rect, framing: Framing, medium: Medium) -> View {
        medium.view_of(rect, framing, Tiling::of(&self.world))
    }

    /// About how much memory its copies share: the rule, the zones and the backdrop.
    pub fn shared_bytes(&self) -> usize {
        let has_ground = self.map.is_some() || self.world.ground().zones.is_some();
        let cells = if has_ground { self.size.area() as usize } else { 0 };
        self.ruleset.rule.bytes() + 5 * cells
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.world.bytes() + self.trail.bytes() + self.colony.as_ref().map_or(0, Colony::bytes) + size_of::<Self>()
    }
}
