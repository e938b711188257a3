//! Does the reading that describing and building a run need.

use super::layers::{cell_size, layers_left_blank, read_layers};
use super::map::read_map;
use super::resume::resumed;
use crate::build::lru::Lru;
use crate::config::Config;
use crate::environment::Environment;
use crate::flags::{Flags, MapSource, Start};
use crate::library::Library;
use crate::link::Link;
use crate::precedence::{Description, MapChoice, NamedBy, Resolver};
use crate::precedence::{start_in_force, world_of_run};
use crate::start::lay_start_by;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{CellSize, KernelName, LayerInfo, Map, ParamValues, Progress};
use cellweave_exchange::OpenedFile;
use cellweave_formats::suffix::Bounds;
use cellweave_organisms::Colony;
use cellweave_scene::{InputLayers, LoadedRuleset, PlacedMap, Scene, Setup, Source, WorldFacts, WorldInputs};
use std::sync::Arc;

/// The most cells times generations that a link may ask to be stepped, which is a second or so.
const MAX_STEPPING: u128 = 1 << 29;

/// A config, with the library that it sees.
#[derive(Clone)]
pub struct Workspace {
    pub config: Config,
    pub library: Library,
}

/// What has been built lately, for a sweep, which asks for the same again with each seed.
#[derive(Default)]
pub struct Cache {
    rulesets: Lru<(Source, ParamValues), Arc<LoadedRuleset>>,
    cell_sizes: Lru<(), Option<CellSize>>,
    maps: Lru<MapChoice, Arc<PlacedMap>>,
    given: Lru<Vec<LayerInfo>, Arc<InputLayers>>,
    setups: Lru<(), Setup>,
}

impl Workspace {
    /// With the config that the flags lead to.
    pub fn find(environment: Environment, flags: &Flags, notes: &mut Vec<Note>) -> Result<Self> {
        environment.storage.forget_pipes();
        let config = Config::find(&environment, &flags.config, notes)?;
        let library = Library::new(environment, &config, flags);
        for folder in library.rule_folders.iter().filter(|folder| !library.storage().is_folder(folder)) {
            notes.push(Note::new("this is not a folder, so no rule is found in it").in_file(folder.display()));
        }
        Ok(Self { library, config })
    }

    /// The start that is in force.
    pub fn start(&self, flags: &Flags) -> Start {
        start_in_force(flags, &self.config)
    }

    /// The one that has been asked for, if any.
    pub fn kernel(&self, flags: &Flags) -> Option<KernelName> {
        flags.kernel.or(self.config.kernel)
    }

    /// Has that step a scene.
    pub fn use_kernel(&self, flags: &Flags, scene: &mut Scene, notes: &mut Vec<Note>) -> Result<()> {
        match self.kernel(flags) {
            Some(KernelName::Gpu) => scene.use_device(self.library.environment.gpu(notes)?),
            Some(name) => scene.world.use_kernel(name),
            None => Ok(()),
        }
    }

    /// Opens the start's file, if it has one, and describes the run.
    pub fn describe(&self, flags: &Flags, notes: &mut Vec<Note>) -> Result<Description> {
        let start = self.start(flags);
        let is_a_link = |text: &&str| Link::is_meant_by(text) && !self.library.storage().exists(text.as_ref());
        if let Some(text) = start.file.as_ref().and_then(|path| path.to_str()).filter(is_a_link) {
            return self.describe_link(&Link::parse(text)?, flags, notes);
        }
        let in_memory =
            start.raster.map(|raster| OpenedFile::of_raster("the array of cells".into(), Arc::unwrap_or_clone(raster)));
        let file = start.file.map(|path| OpenedFile::read(self.library.storage(), &path, notes)).transpose()?;
        self.describe_with(flags, file.or(in_memory).map(Arc::new), notes)
    }

    /// The flags beat what the link says.
    pub fn describe_link(&self, link: &Link, flags: &Flags, notes: &mut Vec<Note>) -> Result<Description> {
        let weave = link.weave()?;
        let file = weave.map(|bytes| OpenedFile::parse(Link::LABEL.into(), bytes, notes)).transpose()?;
        let library = if flags.ruleset.is_some() { self.library.clone() } else { self.library.built_in() };
        let workspace = Self { config: self.config.clone(), library };
        let mut description = workspace.describe_with(&link.beneath(flags), file.map(Arc::new), notes)?;
        description.generations = link.generation;
        description.is_paused = Some(link.paused);
        Ok(description)
    }

    /// Describes the run with this file in place of the start's, or with none.
    pub fn describe_with(
        &self,
        flags: &Flags,
        file: Option<Arc<OpenedFile>>,
        notes: &mut Vec<Note>,
    ) -> Result<Description> {
        let default_ruleset = &self.library.assets().ruleset;
        Resolver { flags, file, config: &self.config, default_ruleset, find: &|wanted| self.library.find(wanted) }
            .resolve(notes)
    }

    pub fn build(&self, description: &Description, progress: &Progress, notes: &mut Vec<Note>) -> Result<Scene> {
        self.build_with(description, &Cache::default(), progress, notes)
    }

    pub fn build_with(
        &self,
        description: &Description,
        cache: &Cache,
        progress: &Progress,
        notes: &mut Vec<Note>,
    ) -> Result<Scene> {
        let storage = self.library.storage();
        let whole_file = description.file.as_deref();
        let cropped = whole_file.zip(description.crop()).map(|(file, crop)| file.cropped(crop)).transpose()?.flatten();
        let file = cropped.as_ref().or(whole_file);
        let given_map = description.map.is_given().then(|| self.map(&description.map, description, cache, notes));
        let given_map = given_map.transpose()?.flatten();
        let find_cell_size = || Ok(cell_size(storage, description, file, given_map.as_deref()));
        let cell_size = cache.cell_sizes.find_or((), |(), _| true, find_cell_size)?;
        let ruleset = ruleset(&self.library, description, cell_size, cache, progress)?;
        let map = self.map(&description.map_for(&ruleset), description, cache, notes)?;
        let layers = ruleset.rule.layers();
        let read = || read_layers(storage, description, file, map.as_deref(), &ruleset.rule, notes).map(Arc::new);
        let given = cache.given.find_or(layers.to_vec(), |known, _| known == layers, read)?;
        let inputs = WorldInputs { map, given, seed: description.seed };
        notes.extend(inputs.doubt_of_degrees().filter(|_| ruleset.source.mentions_cell_size()));
        let Bounds { size, edges } = world_of_run(description, &ruleset, &inputs, notes)?;
        if description.organisms.is_some() {
            Colony::check_world(size, edges)?;
        }
        let fits = |_: &(), known: &Setup| known.is_for(&ruleset, size, edges, &inputs);
        let setup =
            cache.setups.find_or((), fits, || Setup::new(ruleset.clone(), size, edges, inputs.clone(), progress))?;
        if file.is_none_or(|file| file.layers.is_none()) {
            notes.extend(layers_left_blank(&setup));
        }
        let mut scene = resumed(setup.clone(), description, notes)?;
        if let Some(name) = &description.show {
            scene.show(ruleset.rule.layer_named(name).map_err(|error| error.in_file(ruleset.source.label()))?);
        }
        lay_start_by(
            &mut scene,
            storage,
            &setup.laying_the_start(progress),
            &description.start,
            file,
            progress,
            notes,
        )?;
        scene.colony = self.colony(description, &scene, notes)?;
        if description.generations > 0 {
            catch_up(&mut scene, description.generations, progress)?;
        }
        Ok(scene)
    }

    fn map(
        &self,
        choice: &MapChoice,
        description: &Description,
        cache: &Cache,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Arc<PlacedMap>>> {
        let is_the_rulesets = description.map == MapChoice::None;
        let saved = description.file.as_ref().and_then(|file| file.map.as_ref());
        let make = || match (choice, saved) {
            (MapChoice::Raster(source), _) => {
                let map = read_map(source, &self.library.environment, notes)?;
                Ok(Arc::new(PlacedMap { is_the_rulesets, ..map }))
            }
            (&MapChoice::Saved { sea_level: sea_level @ Some(_) }, Some(saved)) => {
                let map = Map { sea_level, ..Map::clone(&saved.map) };
                Ok(Arc::new(PlacedMap::new(map, saved.place.clone())))
            }
            (_, saved) => Ok(saved.expect("a saved map is chosen only where there is one").clone()),
        };
        let has_rasters =
            !description.layers.is_empty() || description.file.as_ref().is_some_and(|file| file.raster().is_some());
        let is_only_a_crop = matches!(choice, MapChoice::Raster(MapSource { raster: None, sea_level: None, .. }));
        if *choice == MapChoice::None || (is_only_a_crop && has_rasters) {
            return Ok(None);
        }
        cache.maps.find_or(choice.clone(), |known, _| known == choice, make).map(Some)
    }

    /// The organisms that were saved, centred as the cells are, or else founders.
    fn colony(&self, description: &Description, scene: &Scene, notes: &mut Vec<Note>) -> Result<Option<Colony>> {
        let Some(settings) = description.organisms.clone() else { return Ok(None) };
        let policy = self.library.assets().policy.clone();
        let saved = description.file.as_ref().and_then(|file| file.saved.as_ref());
        let Some((saved, mut record)) = saved.and_then(|saved| Some((saved, saved.organisms.clone()?))) else {
            return Colony::found(settings, policy, &scene.world).map(Some);
        };
        record.settings = settings;
        let shift = scene.shift_between(saved.size().middle(), scene.size.middle());
        Colony::restore(record, policy, &scene.world, shift, notes).map(Some)
    }

    /// A run's ruleset alone, with no world.
    pub fn load_ruleset(&self, description: &Description, progress: &Progress) -> Result<Arc<LoadedRuleset>> {
        ruleset(&self.library, description, None, &Cache::default(), progress)
    }
}

/// Refuses a `generation` that a link may not ask for in this world.
pub(super) fn check_generation(scene: &Scene, generations: u64) -> Result<()> {
    // A generation of a tiny world costs more than its cells do.
    const LEAST_AREA: u128 = 1 << 10;
    let most = scene.world.rect().map(|rect| MAX_STEPPING / rect.area().max(LEAST_AREA));
    let cause = match most {
        _ if u128::from(generations) <= most.unwrap_or(0) => return Ok(()),
        Some(most) => format!("its `generation` is past the limit of {most} for this world"),
        None => "its `generation` needs a bounded world".into(),
    };
    Err(Error::limit(cause).cure("leave that out").in_file(Link::LABEL))
}

fn catch_up(scene: &mut Scene, generations: u64, progress: &Progress) -> Result<()> {
    check_generation(scene, generations)?;
    scene.step(generations, &|_| progress.check().is_err())?;
    progress.check()
}

fn ruleset(
    library: &Library,
    description: &Description,
    cell_size: Option<CellSize>,
    cache: &Cache,
    progress: &Progress,
) -> Result<Arc<LoadedRuleset>> {
    let file = description.file.as_ref().map_or("", |file| &file.label);
    let facts = WorldFacts { cell_size, ..WorldFacts::default() };
    let with_params = |params: ParamValues| {
        let source = &description.ruleset;
        let key = (source.clone(), params.clone());
        let load = || LoadedRuleset::load_for(&library.environment.scripts, facts, source.clone(), params, progress);
        cache.rulesets.find_or(key.clone(), |known, _| *known == key, load).map_err(|error| {
            match description.named_by {
                NamedBy::SavedRun => error.during(format!("in the ruleset saved in {file}")),
                NamedBy::Header => error.in_file(file),
                NamedBy::Flag | NamedBy::Config => error,
            }
        })
    };
    let mut params = match &description.preset {
        Some(name) => with_params(ParamValues::new())?.preset(name)?.clone(),
        None => ParamValues::new(),
    };
    params.extend(description.params.clone());
    let ruleset = with_params(params)?;
    description.check_params(&ruleset)?;
    let is_unchanged =
        |saved: &String| u64::from_str_radix(saved, 16).is_ok_and(|saved| ruleset.own_rule.has_fingerprint(saved));
    if !description.fingerprint.iter().all(is_unchanged) {
        let name = &ruleset.source.name;
        let cause =
            format!("the Rust ruleset `{name}` has changed since the file was saved, so its future would differ");
        let advice = format!("to go on under the ruleset as it is now, choose `{name}` yourself");
        return Err(Error::new(cause).adjust(Setting::Ruleset, advice).in_file(file));
    }
    ruleset.with_update(description.update)
}
