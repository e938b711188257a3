//! All of a scene that takes long to make and has nothing to do with its cells.

use crate::environment::Environment;
use crate::flags::MapSource;
use crate::input_layers::InputLayers;
use crate::raster_source::RasterSource;
use crate::ruleset::{LoadedRuleset, WorldFacts};
use crate::sidecars;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{
    CellSize, Edges, Ground, Groundwork, Map, Progress, Rows, SiteContext, SiteRule, Size, TakeRows, lay_ground,
};
use cellweave_formats::raster::{self, Georeference, Raster, Sidecars};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The first cells of a larger world are laid afresh each time, since a copy of them would be felt.
const MAX_KEPT_CELLS: u128 = 1 << 24;

#[derive(Clone)]
pub struct Setup {
    pub ruleset: Arc<LoadedRuleset>,
    /// The world's; on the infinite plane, that of the part which a start fills.
    pub size: Size,
    pub edges: Edges,
    pub inputs: WorldInputs,
    pub(crate) ground: Ground,
    /// What the start rule has given, if that is the same for every seed. Copies share it.
    pub(crate) first_cells: Arc<OnceLock<Vec<u8>>>,
}

/// What a world is laid on, beside its ruleset.
#[derive(Clone, Default)]
pub struct WorldInputs {
    pub map: Option<Arc<PlacedMap>>,
    pub given: Arc<InputLayers>,
    /// For the layers' start rules.
    pub seed: u64,
}

/// A map, with where on Earth it lies and where it was read from.
pub struct PlacedMap {
    pub map: Arc<Map>,
    pub place: Georeference,
    pub file: Option<PathBuf>,
    /// It has come with a ruleset, and goes when that does.
    pub is_the_rulesets: bool,
    /// How many of its cells are water.
    pub water: usize,
}

impl PlacedMap {
    /// One that is in no file.
    pub fn new(map: Map, place: Georeference) -> Self {
        Self { water: map.count_water(), map: Arc::new(map), place, file: None, is_the_rulesets: false }
    }

    pub(crate) fn read(source: &MapSource, environment: &Environment, notes: &mut Vec<Note>) -> Result<Self> {
        let is_built_in =
            source.path().is_some_and(|path| path == MapSource::EARTH && !environment.storage.is_file(path));
        let Raster { size, values, place, .. } = match &source.raster {
            _ if is_built_in => {
                let earth = raster::read(environment.assets.earth.to_vec(), source.crop, &Sidecars::default());
                earth.map_err(|error| error.in_file(MapSource::EARTH))?
            }
            Some(RasterSource::File(path)) => sidecars::read_map(&environment.storage, path, source.crop, notes)?,
            Some(RasterSource::Array(raster)) => Raster::clone(raster),
            None => {
                let error = Error::new("a crop or a sea level is set, but there is no map");
                return Err(error.adjust(Setting::Map, "give a file, or `earth`"));
            }
        };
        let sea_level = source.sea_level.or(is_built_in.then_some(0.0));
        let file = source.path().filter(|_| !is_built_in).map(PathBuf::from);
        Ok(Self { file, ..Self::new(Map { size, values, sea_level }, place) })
    }

    /// The map that a ruleset is meant for, if it has one.
    pub fn of_ruleset(ruleset: &LoadedRuleset, environment: &Environment) -> Result<Option<Arc<Self>>> {
        let Some(source) = ruleset.own_map() else { return Ok(None) };
        let map = Self::read(&source, environment, &mut Vec::new())
            .map_err(|error| error.during(format!("in {}", ruleset.source.label())))?;
        Ok(Some(Arc::new(Self { is_the_rulesets: true, ..map })))
    }
}

impl WorldInputs {
    /// The size that its files give a world, if they do.
    pub fn size(&self) -> Option<Size> {
        self.map.as_ref().map(|placed| placed.map.size).or(self.given.size)
    }

    fn cell_size(&self) -> Option<CellSize> {
        self.place()?.cell_size(self.size()?)
    }

    fn place(&self) -> Option<&Georeference> {
        self.given.place.as_ref().or(self.map.as_ref().map(|map| &map.place))
    }

    /// Where the size of its cells rests on a guess.
    pub(crate) fn doubt_of_degrees(&self) -> Option<Note> {
        let size = self.size()?;
        let place = self.place().filter(|place| !place.has_a_system() && place.has_cells_in_degrees(size))?;
        let width = place.cell_size(size)?.width;
        Some(Note::new(format!(
            "the rasters name no coordinate system and are taken to be in degrees, so a cell is {width:.0} m wide; \
             if they are in metres, give them a .prj"
        )))
    }
}

impl Setup {
    /// Lays the ruleset's layers and its zones. The inputs may give their own size in place of `size`.
    pub fn new(
        ruleset: Arc<LoadedRuleset>,
        size: Size,
        edges: Edges,
        inputs: WorldInputs,
        progress: &Progress,
    ) -> Result<Self> {
        let size = inputs.size().unwrap_or(size);
        let is_one_row = size.height == 1 && edges != Edges::Infinite;
        let ruleset = ruleset.fitted(WorldFacts { cell_size: inputs.cell_size(), is_one_row }, progress)?;
        let map = inputs.map.as_ref().map(|placed| placed.map.clone());
        let work = Groundwork { map, seed: inputs.seed, given: inputs.given.layers.clone() };
        let ground = lay_ground(&ruleset.rule, size, edges, work, &ruleset.laying(progress))?;
        Ok(Self { ruleset, size, edges, inputs, ground, first_cells: Arc::default() })
    }

    /// Lays the start rule, which is called only once if it does not draw.
    pub(crate) fn laying_the_start(
        &self,
        progress: &Progress,
    ) -> impl Fn(SiteRule, SiteContext, TakeRows) -> Result<bool> {
        move |which, context, take| {
            if let Some(cells) = self.first_cells.get() {
                take(Rows::States(cells.clone()));
                return Ok(false);
            }
            let mut cells = Vec::new();
            let has_drawn = self.ruleset.laying(progress)(which, context, &mut |rows| {
                if let Rows::States(states) = &rows
                    && self.size.area() <= MAX_KEPT_CELLS
                {
                    cells.extend(states);
                }
                take(rows);
            })?;
            if !has_drawn && !cells.is_empty() {
                self.first_cells.get_or_init(|| cells);
            }
            Ok(has_drawn)
        }
    }

    /// Whether `new` would make the same again from these.
    pub fn is_for(&self, ruleset: &LoadedRuleset, size: Size, edges: Edges, inputs: &WorldInputs) -> bool {
        (&self.ruleset.source, &self.ruleset.chosen) == (&ruleset.source, &ruleset.chosen)
            && self.inputs.map.as_ref().map(Arc::as_ptr) == inputs.map.as_ref().map(Arc::as_ptr)
            && Arc::ptr_eq(&self.inputs.given, &inputs.given)
            && self.ground.seed.is_none_or(|seed| seed == inputs.seed)
            && self.size == inputs.size().unwrap_or(size)
            && self.edges == edges
    }
}
