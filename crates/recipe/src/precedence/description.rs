//! Resolves flags, a pattern file and the config to one description of a run.

use crate::config::Config;
use crate::flags::{Flags, MapSource, Purpose, RasterSource, RulesetChoice, Start};
use crate::library::{Wanted, split_suffix};
use cellweave_diagnostic::{Error, Note, Place, Result, Setting};
use cellweave_engine::{Edges, Param, ParamValues, Update};
use cellweave_exchange::{OpenedFile, Saved};
use cellweave_formats::Anchor;
use cellweave_formats::raster::Crop;
use cellweave_formats::suffix::{self, Bounds};
use cellweave_organisms::Settings;
use cellweave_picture::Style;
use cellweave_scene::{LoadedRuleset, Scene, Source, WorldOptions};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// What the organisms' settings begin with among the flags' values.
const ORGANISMS: &str = "organisms.";

/// All that a scene is built from.
#[derive(Clone)]
pub struct Description {
    pub ruleset: Source,
    pub(crate) named_by: NamedBy,
    pub params: ParamValues,
    /// It gives the values that those leave open.
    pub(crate) preset: Option<String>,
    /// In place of the ruleset's own.
    pub update: Option<Update>,
    /// Those that the ruleset must have: the config's, with where each stands, and the flags'.
    configured_params: Vec<(String, Place)>,
    set_params: Vec<String>,
    /// What a saved Rust ruleset must still hash to.
    pub(crate) fingerprint: Option<String>,
    /// A map gives the size in place of this.
    pub world: WorldOptions,
    /// The size is from the flags, which no file may overrule in silence.
    pub(crate) insists_on_size: bool,
    /// Where there is a file, and no flag says anything of the world, nor the file of a bounded one.
    pub(crate) fallback: Option<Fallback>,
    pub seed: u64,
    pub start: Start,
    pub file: Option<Arc<OpenedFile>>,
    pub map: MapChoice,
    /// By the layers' names.
    pub layers: BTreeMap<String, LayerSource>,
    /// It is only being checked, so a series can do without its frames.
    pub(crate) is_a_check: bool,
    pub show: Option<String>,
    pub style: Style,
    pub organisms: Option<Settings>,
    /// A link has so many stepped after the start.
    pub(crate) generations: u64,
    /// Whether a window opens it paused, where a link says.
    pub is_paused: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LayerSource {
    pub raster: RasterSource,
    /// The ruleset must have that layer. The config's files for one ruleset serve any other that has a use for them.
    pub is_required: bool,
}

/// The world that a pattern gets if it fits, and its rule allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fallback {
    Configured,
    /// The plane, or else the configured one.
    Plane,
    /// The file means the plane, for which only a roomy torus can stand in.
    PlaneOrTorus,
}

/// What has named the ruleset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NamedBy {
    Flag,
    SavedRun,
    Header,
    Config,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MapChoice {
    None,
    Raster(MapSource),
    /// The one in the file, perhaps with another sea level.
    Saved {
        sea_level: Option<f64>,
    },
}

/// Looks a ruleset up.
pub(crate) type Find<'a> = &'a dyn Fn(Wanted) -> Result<Source>;

/// All that has a say in a run.
pub(crate) struct Resolver<'a> {
    pub flags: &'a Flags,
    pub file: Option<Arc<OpenedFile>>,
    pub config: &'a Config,
    /// The ruleset to run when nothing names one.
    pub default_ruleset: &'a str,
    pub find: Find<'a>,
}

/// A ruleset that has been chosen.
struct Choice {
    source: Source,
    named_by: NamedBy,
    /// What the suffix after its name says, in a flag or the config.
    bounds: Option<Bounds>,
}

/// The part of a config that a purpose has a use for.
fn narrowed(config: &Config, flags: &Flags) -> Config {
    let whole = config.clone();
    match flags.purpose {
        Purpose::Run => whole,
        Purpose::Link => Config::default(),
        Purpose::Check => {
            let map = if flags.size.is_some() { MapSource::default() } else { whole.map.clone() };
            Config { start: Start::default(), organisms: None, map, layers: BTreeMap::new(), ..whole }
        }
        Purpose::OpenAlone => Config { world: whole.world, seed: whole.seed, style: whole.style, ..Config::default() },
    }
}

/// The start that is in force. It says which file is to be opened, so it comes before all else.
pub(crate) fn start_in_force(flags: &Flags, config: &Config) -> Start {
    if flags.start.replaces_own() {
        return flags.start.clone();
    }
    let configured = narrowed(config, flags).start;
    Start { invert: flags.start.invert || configured.invert, ..configured }
}

impl Resolver<'_> {
    pub fn resolve(self, notes: &mut Vec<Note>) -> Result<Description> {
        let config = &narrowed(self.config, self.flags);
        Resolver { config, ..self }.describe(notes)
    }

    fn describe(&self, notes: &mut Vec<Note>) -> Result<Description> {
        let Self { flags, config, .. } = *self;
        let saved = self.saved();
        let map = self.map(notes)?;
        let choice = self.ruleset(notes)?;
        let asked_for = self.world_of_flags_and_file(&choice, &map)?;
        let world = asked_for.or(choice.bounds.map(WorldOptions::from).unwrap_or_default()).or(config.world);
        let layers = self.layers(&choice);
        let (mut params, configured_params) = self.params_before_flags(&choice);
        let mut set = flags.set.clone();
        set.retain(|name, _| !name.starts_with(ORGANISMS));
        params.extend(set.clone());
        // Other params make another rule.
        let is_as_saved = choice.named_by == NamedBy::SavedRun && flags.set.is_empty() && flags.preset.is_none();
        let style = saved.map_or(&config.style, |saved| &saved.colours);
        Ok(Description {
            ruleset: choice.source,
            named_by: choice.named_by,
            params,
            preset: flags.preset.clone(),
            update: flags
                .update
                .or(saved.filter(|_| choice.named_by == NamedBy::SavedRun).and_then(|saved| saved.update)),
            configured_params,
            set_params: set.into_keys().collect(),
            fingerprint: saved.filter(|_| is_as_saved).and_then(|saved| saved.fingerprint.clone()),
            world,
            insists_on_size: flags.size.is_some(),
            fallback: self.fallback(asked_for),
            seed: flags.seed.or(saved.map(|saved| saved.seed)).unwrap_or(config.seed),
            start: start_in_force(flags, config),
            file: self.file.clone(),
            map,
            layers,
            is_a_check: flags.purpose == Purpose::Check,
            show: flags.show.clone(),
            style: Style { smooth: flags.smooth || style.smooth, ..style.clone() },
            organisms: self.organisms()?,
            generations: 0,
            is_paused: None,
        })
    }

    /// `asked_for` is what the flags and the file say of the world.
    fn fallback(&self, asked_for: WorldOptions) -> Option<Fallback> {
        self.file.as_ref()?;
        match asked_for {
            WorldOptions { edges: Some(Edges::Infinite), .. } if self.flags.edges.is_none() => {
                Some(Fallback::PlaneOrTorus)
            }
            _ if asked_for != WorldOptions::default() => None,
            _ if self.flags.purpose == Purpose::OpenAlone => Some(Fallback::Plane),
            _ => Some(Fallback::Configured),
        }
    }

    fn saved(&self) -> Option<&Saved> {
        self.file.as_ref()?.saved.as_ref()
    }

    fn ruleset(&self, notes: &mut Vec<Note>) -> Result<Choice> {
        match &self.flags.ruleset {
            Some(RulesetChoice::Named(text)) => return self.typed(text, Path::new(""), NamedBy::Flag),
            Some(RulesetChoice::Source(source)) => {
                return Ok(Choice { source: source.clone(), named_by: NamedBy::Flag, bounds: None });
            }
            None => {}
        }
        let Some(file) = &self.file else { return self.configured() };
        let in_file = |wanted, named_by| {
            let source = (self.find)(wanted).map_err(|error| error.in_file(&file.label))?;
            Ok(Choice { source, named_by, bounds: None })
        };
        if let Some(saved) = &file.saved {
            return in_file(Wanted::Saved(saved), NamedBy::SavedRun);
        }
        if let Some(name) = file.rule_name() {
            return in_file(Wanted::InFile { name, file }, NamedBy::Header);
        }
        // Most files that name no rule are in formats that were made for Life.
        let choice = if self.config.ruleset.is_some() {
            self.configured()?
        } else {
            in_file(Wanted::Named("life"), NamedBy::Config)?
        };
        let note = Note::new(format!("{} names no rule, so it runs under {}", file.label, choice.source.name));
        notes.push(note.adjust(Setting::Ruleset, "you can choose another"));
        Ok(choice)
    }

    fn configured(&self) -> Result<Choice> {
        let folder = self.config.folder();
        match &self.config.ruleset {
            Some(text) => self.typed(&text.value, folder, NamedBy::Config).map_err(|error| error.placed(&text.place)),
            None => self.typed(self.default_ruleset, folder, NamedBy::Config),
        }
    }

    fn typed(&self, text: &str, folder: &Path, named_by: NamedBy) -> Result<Choice> {
        let (text, bounds) = split_suffix(text)?;
        Ok(Choice { source: (self.find)(Wanted::Typed { text, folder })?, named_by, bounds })
    }

    /// The config's params are for its own ruleset. If it names none, they are for whichever runs.
    fn is_the_configs(&self, choice: &Choice) -> bool {
        self.config.ruleset.is_none() || self.configured().is_ok_and(|own| own.source.is_same_ruleset(&choice.source))
    }

    fn layers(&self, choice: &Choice) -> BTreeMap<String, LayerSource> {
        let has_saved_layers = self.file.iter().flat_map(|file| &file.layers).any(|saved| !saved.layers.is_empty());
        let is_meant_for_it =
            || matches!(choice.named_by, NamedBy::Flag | NamedBy::Config) && self.is_the_configs(choice);
        let configured =
            self.config.layers.iter().filter(|_| !has_saved_layers).map(|layer| (layer, is_meant_for_it()));
        let all = configured.chain(self.flags.layers.iter().map(|layer| (layer, true)));
        all.map(|((name, raster), is_required)| (name.clone(), LayerSource { raster: raster.clone(), is_required }))
            .collect()
    }

    /// The saved run's values or the config's, and the names among them that the ruleset must have.
    fn params_before_flags(&self, choice: &Choice) -> (ParamValues, Vec<(String, Place)>) {
        let mut values = ParamValues::new();
        let mut required = Vec::new();
        if self.flags.preset.is_some() {
            return (values, required);
        }
        if let Some(saved) = self.saved().filter(|_| choice.named_by == NamedBy::SavedRun) {
            values.clone_from(&saved.params);
        } else if self.is_the_configs(choice) {
            for (name, param) in &self.config.params {
                values.insert(name.clone(), param.value);
                // Whoever wrote the config could not know which rule a file would name.
                if choice.named_by != NamedBy::Header {
                    required.push((name.clone(), param.place.clone()));
                }
            }
        }
        (values, required)
    }

    fn world_of_flags_and_file(&self, choice: &Choice, map: &MapChoice) -> Result<WorldOptions> {
        let Self { flags, config, .. } = *self;
        if flags.size.is_some() && map.is_given() {
            let error = Error::new("a size cannot stand beside a map, which gives the world its own");
            return Err(error.adjust(Setting::Crop, "leave out the size, and choose a part of the map"));
        }
        let of_board = flags.start.board.as_ref().map(|board| board.size());
        let mut in_flags = WorldOptions { size: flags.size.or(of_board), edges: flags.edges };
        if choice.named_by == NamedBy::Flag {
            in_flags = in_flags.or(choice.bounds.map(WorldOptions::from).unwrap_or_default());
        }
        // With both given, a file whose own world is not supported can still be opened.
        let in_file = match &self.file {
            Some(file) if in_flags.size.is_none() || in_flags.edges.is_none() => {
                let is_sized =
                    in_flags.size.is_some() || map.is_given() || !flags.layers.is_empty() || !config.layers.is_empty();
                world_of(file, is_sized).map_err(|error| error.in_file(&file.label))?
            }
            _ => WorldOptions::default(),
        };
        Ok(in_flags.or(in_file))
    }

    fn map(&self, notes: &mut Vec<Note>) -> Result<MapChoice> {
        let flags = &self.flags.map;
        let config = &self.config.map;
        // The config's crop and sea level belong to its own map.
        let rest = if flags.raster.is_some() && config.raster.is_some() { flags } else { config };
        let source = MapSource {
            raster: flags.raster.clone().or(config.raster.clone()),
            crop: flags.crop.or(rest.crop),
            sea_level: flags.sea_level.or(rest.sea_level),
        };
        let asked_for = if source == MapSource::default() { MapChoice::None } else { MapChoice::Raster(source) };
        let (Some(file), Some(saved), None) = (&self.file, self.saved(), &flags.raster) else { return Ok(asked_for) };
        if file.map.is_some() {
            if flags.crop.is_some() {
                return Err(Error::new("its map cannot be cropped again")
                    .cure("leave out the crop")
                    .in_file(&file.label));
            }
            return Ok(MapChoice::Saved { sea_level: flags.sea_level });
        }
        if !saved.map {
            if *flags != MapSource::default() {
                notes.push(Note::new(format!("{} has no map, so a crop or a sea level has no effect", file.label)));
            }
            return Ok(MapChoice::None);
        }
        if !asked_for.is_given() {
            let note = Note::new(format!("{} was saved on a map, which it does not hold", file.label));
            notes.push(note.adjust(Setting::Map, "for the same future, give it again"));
        }
        Ok(asked_for)
    }

    /// A flag that sets one of their settings switches them on too.
    fn organisms(&self) -> Result<Option<Settings>> {
        let mut settings = match self.saved() {
            Some(saved) => saved.organisms.as_ref().map(|record| record.settings.clone()),
            None => self.config.organisms.clone(),
        };
        for (name, &value) in &self.flags.set {
            if let Some(name) = name.strip_prefix(ORGANISMS) {
                settings.get_or_insert_default().set(name, value)?;
            }
        }
        Ok(settings)
    }
}

/// What a file says of its world. `is_sized` says that a flag or a map gives the world a size, so that it is not meant
/// to be infinite.
fn world_of(file: &OpenedFile, is_sized: bool) -> Result<WorldOptions> {
    let pattern = &file.pattern;
    let saved = file.saved.as_ref();
    let (_, suffix) = suffix::split(pattern.rule.as_deref().unwrap_or_default())?;
    // A suffix only stands in for a world that Golly lacks.
    let bounds = pattern.bounds.or(suffix);
    let saved_edges = saved.map(Saved::edges).transpose()?.flatten();
    let edges = match bounds {
        Some(bounds) => Some(saved_edges.unwrap_or(bounds.edges)),
        None => (pattern.rule.is_some() && !is_sized).then_some(Edges::Infinite),
    };
    let board = (pattern.anchor == Anchor::Board).then_some(pattern.size);
    Ok(WorldOptions { size: saved.map(Saved::size).or(bounds.map(|bounds| bounds.size)).or(board), edges })
}

impl MapChoice {
    pub(crate) fn is_given(&self) -> bool {
        !matches!(self, Self::None | Self::Raster(MapSource { raster: None, .. }))
    }
}

impl Description {
    /// Whether its ruleset is the one that a scene runs.
    pub fn is_of(&self, scene: &Scene) -> bool {
        self.ruleset.is_same_ruleset(&scene.ruleset.source)
    }

    /// Its own map, or else the ruleset's with any crop and sea level that it gives.
    pub fn map_for(&self, ruleset: &LoadedRuleset) -> MapChoice {
        match (MapSource::of_ruleset(ruleset).filter(|_| self.leaves_the_map_open()), &self.map) {
            (Some(own), MapChoice::Raster(asked)) => {
                MapChoice::Raster(MapSource { crop: asked.crop.or(own.crop), sea_level: asked.sea_level, ..own })
            }
            (Some(own), _) => MapChoice::Raster(own),
            (None, asked) => asked.clone(),
        }
    }

    fn leaves_the_map_open(&self) -> bool {
        let has_own_cells = self.file.is_some() || self.start.board.is_some() || !self.layers.is_empty();
        let has_own_world = self.world.size.is_some() || self.world.edges == Some(Edges::Infinite);
        !self.map.is_given() && !has_own_cells && !has_own_world
    }

    /// It is for the map, and for any other raster that lies somewhere.
    pub(crate) fn crop(&self) -> Option<Crop> {
        if let MapChoice::Raster(source) = &self.map { source.crop } else { None }
    }

    /// Refuses a param that has been given, and that the ruleset lacks.
    pub(crate) fn check_params(&self, ruleset: &LoadedRuleset) -> Result<()> {
        self.check_configured_params(ruleset)?;
        for name in &self.set_params {
            Param::find(&ruleset.params, name).map_err(|error| error.in_file(ruleset.source.label()))?;
        }
        Ok(())
    }

    /// The same for the config's alone: the flags were meant for the ruleset that the program began with.
    pub fn check_configured_params(&self, ruleset: &LoadedRuleset) -> Result<()> {
        for (name, place) in &self.configured_params {
            Param::find(&ruleset.params, name).map_err(|error| error.placed(place).in_file(ruleset.source.label()))?;
        }
        Ok(())
    }
}
