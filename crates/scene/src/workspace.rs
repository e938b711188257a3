//! Puts flags, a pattern file and the config together into a scene. Flags beat the file, which beats the config.

use crate::library::{Assets, Library, Source};
use crate::open::{self, Opened};
use crate::recent::Recent;
use crate::{Config, Entry, Fitting, MapSource, Request, Scene, Start};
use cellweave_core::internal::{Map, Progress, Result};
use cellweave_core::{Edges, Error};
use cellweave_formats::suffix::{self, Bounds};
use cellweave_formats::{Anchor, raster};
use cellweave_organisms::{Colony, Settings};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const ORGANISMS: &str = "organisms.";

#[derive(Clone)]
pub struct Workspace {
    pub request: Request,
    pub config: Config,
    pub library: Library,
    /// Copies share these, since a sweep asks for the same again with each seed.
    entries: Recent<(Source, BTreeMap<String, f64>), Arc<Entry>>,
    maps: Recent<MapSource, Arc<Map>>,
    fittings: Recent<(), Fitting>,
}

impl Workspace {
    pub fn new(assets: Arc<Assets>, request: Request, notices: &mut Vec<String>) -> Result<Self> {
        let config = Config::find(&assets, &request, notices)?;
        let (entries, maps, fittings) = Default::default();
        Ok(Self { library: Library::new(assets, config.folder()), request, config, entries, maps, fittings })
    }

    /// The same config and library for other flags, with all files to be read afresh.
    pub fn for_request(&self, request: Request) -> Self {
        let (entries, maps, fittings) = Default::default();
        Self { request, entries, maps, fittings, ..self.clone() }
    }

    /// The start that is in force, and the folder that its paths are relative to.
    pub fn start(&self) -> (Start, &Path) {
        let flags = &self.request.start;
        let config = &self.config.start;
        if flags.replaces_own() {
            return (flags.clone(), Path::new(""));
        }
        let file = config.file.as_ref().map(|file| self.config.folder().join(file));
        (Start { file, invert: flags.invert || config.invert, ..config.clone() }, self.config.folder())
    }

    /// The map that is asked for.
    pub fn map_source(&self) -> MapSource {
        let flags = &self.request.map;
        let config = &self.config.map;
        let in_config = config
            .file
            .as_ref()
            .map(|file| if file == "earth" { file.clone() } else { self.config.folder().join(file) });
        // The config's crop and sea level belong to its own map.
        let rest = if flags.file.is_some() && in_config.is_some() { flags } else { config };
        MapSource {
            file: flags.file.clone().or(in_config),
            crop: flags.crop.or(rest.crop),
            sea_level: flags.sea_level.or(rest.sea_level),
        }
    }

    pub fn scene(&self, progress: &Progress, notices: &mut Vec<String>) -> Result<Scene> {
        let (start, folder) = self.start();
        let mut file = start.file.as_deref().map(|path| open::pattern(path, notices)).transpose()?;
        let map = self.map(file.as_mut(), notices)?;
        let (entry, named_bounds) = self.entry(file.as_ref(), progress, notices)?;
        let (size, edges) = self.shape(file.as_ref(), named_bounds, map.as_deref())?;
        let saved = file.as_ref().and_then(|file| file.saved.as_ref());
        let address = |map: &Option<Arc<Map>>| map.as_ref().map(Arc::as_ptr);
        let fits = |_: &(), known: &Fitting| {
            Arc::ptr_eq(&known.entry, &entry)
                && (known.size, known.edges, address(&known.ground.map)) == (size, edges, address(&map))
        };
        let fit = || {
            Ok((
                (),
                Fitting {
                    entry: entry.clone(),
                    size,
                    edges,
                    ground: entry.ground(size, edges, map.clone(), progress)?,
                },
            ))
        };
        let mut scene =
            Scene::empty(self.fittings.find_or(fits, fit)?, saved.map_or(self.config.style(), |saved| saved.colours))?;
        let seed = self.request.seed.or(saved.map(|saved| saved.seed)).unwrap_or(self.config.seed);
        scene.world.resume(seed, file.as_ref().map_or(0, |file| file.document.generation));
        scene.lay_start(&start, file.as_ref(), folder, progress, notices)?;
        let policy = self.library.assets.policy.clone();
        let record = saved.and_then(|saved| saved.organisms.clone());
        let settings = if saved.is_some() {
            record.as_ref().map(|record| &record.settings)
        } else {
            self.config.organisms.as_ref()
        };
        scene.colony = match (self.organisms(settings)?, record.clone().zip(saved)) {
            (None, _) => None,
            (Some(settings), None) => Some(Colony::found(settings, policy, &scene.world)?),
            (Some(settings), Some((mut record, saved))) => {
                let offset = |new: usize, old: usize| (new / 2) as i64 - (old / 2) as i64;
                let offset = (offset(size.0, saved.size.0), offset(size.1, saved.size.1));
                record.settings = settings;
                let (colony, lost) = Colony::restore(record, policy, &scene.world, offset)?;
                notices.extend((lost > 0).then(|| format!("{lost} saved organisms have no place in this world")));
                Some(colony)
            }
        };
        Ok(scene)
    }

    /// The organisms' settings with `--set` applied, which switches them on too.
    fn organisms(&self, base: Option<&Settings>) -> Result<Option<Settings>> {
        let mut settings = base.cloned();
        for (name, &value) in
            self.request.set.iter().filter_map(|(name, value)| Some((name.strip_prefix(ORGANISMS)?, value)))
        {
            let mut table = toml::Table::try_from(settings.unwrap_or_default()).map_err(Error::new)?;
            let value = match table.get(name) {
                Some(toml::Value::Boolean(_)) if value == 0.0 || value == 1.0 => (value == 1.0).into(),
                _ if value.fract() == 0.0 => (value as i64).into(),
                _ => value.into(),
            };
            table.insert(name.into(), value);
            let fault = |error: toml::de::Error| {
                crate::config::reword(error.message()).during(format!("--set {ORGANISMS}{name}"))
            };
            settings = Some(table.try_into().map_err(fault)?);
        }
        Ok(settings)
    }

    fn map(&self, file: Option<&mut Opened>, notices: &mut Vec<String>) -> Result<Option<Arc<Map>>> {
        let source = self.map_source();
        let flags = &self.request.map;
        if source.sea_level.iter().chain(source.crop.iter().flatten()).any(|number| !number.is_finite()) {
            return Err(Error::new("the sea level and the crop must be numbers").cure("write them as in --sea-level 0"));
        }
        if let Some(Opened { label, saved: Some(saved), map, .. }) = file.filter(|_| flags.file.is_none()) {
            if map.is_some() && flags.crop.is_some() {
                return Err(Error::new("its map cannot be cropped again").cure("leave out --crop").in_file(label));
            }
            if map.is_some() || !saved.map {
                return Ok(map.take().map(|map| Arc::new(Map { sea_level: flags.sea_level.or(map.sea_level), ..map })));
            }
            let missing =
                format!("{label} was saved on a map, which it does not hold: give --map again for the same future");
            notices.extend(source.file.is_none().then_some(missing));
        }
        let Some(path) = &source.file else {
            let error = Error::new("a crop or a sea level is set, but there is no map")
                .cure("give one with --map FILE, or --map earth");
            return if source == MapSource::default() { Ok(None) } else { Err(error) };
        };
        let built_in = path == "earth" && !path.is_file();
        let read = || {
            let bytes = if built_in { self.library.assets.earth.to_vec() } else { open::bytes(path)? };
            let map = raster::read(bytes, source.crop).map_err(|error| error.in_file(open::label(path)))?;
            Ok((source.clone(), Arc::new(Map { sea_level: source.sea_level.or(built_in.then_some(0.0)), ..map })))
        };
        self.maps.find_or(|known, _| *known == source, read).map(Some)
    }

    /// What the user calls a ruleset, and the world that its suffix gives if it has one.
    pub fn find(&self, text: &str, folder: &Path) -> Result<(Source, Option<Bounds>)> {
        let (name, bounds) = if text.to_lowercase().ends_with(".rhai") { (text, None) } else { suffix::split(text)? };
        Ok((self.library.find(name, folder)?, bounds))
    }

    /// The ruleset that the config names, or else the program's own.
    pub fn configured(&self) -> Result<(Source, Option<Bounds>)> {
        let name = self.config.ruleset.as_ref().unwrap_or(&self.library.assets.ruleset);
        let is_path = name.to_lowercase().ends_with(".rhai");
        self.find(name, self.config.folder())
            .map_err(|error| if is_path { error } else { self.config.blame(error, "ruleset") })
    }

    fn entry(
        &self,
        file: Option<&Opened>,
        progress: &Progress,
        notices: &mut Vec<String>,
    ) -> Result<(Arc<Entry>, Option<Bounds>)> {
        let in_file = |error: Error| file.iter().fold(error, |error, file| error.in_file(&file.label));
        let saved = file.and_then(|file| file.saved.as_ref()).filter(|_| self.request.ruleset.is_none());
        let named =
            file.and_then(|file| file.document.rule.as_deref()?.split(':').next()).filter(|name| !name.is_empty());
        let (source, bounds) = match (&self.request.ruleset, saved, named) {
            (Some(name), ..) => self.find(name, Path::new(""))?,
            (None, Some(saved), _) => (saved.source(&self.library).map_err(in_file)?, None),
            (None, None, Some(name)) => (self.library.named(name).map_err(in_file)?, None),
            // Most files that name no rule are in formats that were made for Life.
            _ if file.is_some() && self.config.ruleset.is_none() => (self.library.named("life")?, None),
            _ => self.configured()?,
        };
        let from_file = self.request.ruleset.is_none() && named.is_some();
        if let Some(file) = file.filter(|_| self.request.ruleset.is_none() && named.is_none()) {
            notices.push(format!(
                "{} names no rule, so it runs under {}; choose another with -r",
                file.label, source.name
            ));
        }
        // The config's params are for its own ruleset, if it names one.
        let own = !from_file
            && (self.config.ruleset.is_none() || self.configured().is_ok_and(|own| own.0.name == source.name));
        let flags = self.request.set.iter().filter(|(name, _)| !name.starts_with(ORGANISMS));
        let base = saved.map_or(&self.config.params, |saved| &saved.params);
        let chosen = base.iter().chain(flags.clone()).map(|(name, &value)| (name.clone(), value)).collect();
        let entry = self.load(source, chosen, progress).map_err(|error| match file.filter(|_| from_file) {
            Some(file) if saved.is_some() => error.during(format!("in the ruleset saved in {}", file.label)),
            Some(_) => in_file(error),
            None => error,
        })?;
        flags.into_iter().try_for_each(|(name, _)| entry.check_param(name))?;
        for name in self.config.params.keys().filter(|_| own) {
            entry.check_param(name).map_err(|error| self.config.blame(error, name))?;
        }
        let table = saved.filter(|_| self.request.set.is_empty()).and_then(|saved| saved.table.as_ref());
        if table.is_some_and(|table| *table != crate::saved::fingerprint(&entry.rule)) {
            let name = &entry.source.name;
            let error = Error::new(format!(
                "the Rust ruleset `{name}` has changed since the file was saved, so its future would differ"
            ));
            return Err(in_file(error.cure(format!("add -r {name} to go on under the ruleset as it is now"))));
        }
        Ok((entry, bounds))
    }

    fn load(&self, source: Source, chosen: BTreeMap<String, f64>, progress: &Progress) -> Result<Arc<Entry>> {
        let key = (source, chosen);
        self.entries.find_or(
            |known, _| *known == key,
            || Ok((key.clone(), Entry::load(key.0.clone(), key.1.clone(), progress)?)),
        )
    }

    /// The world's size and edges. `named` is what the suffix of a ruleset from a flag or the config says.
    fn shape(
        &self,
        file: Option<&Opened>,
        named: Option<Bounds>,
        map: Option<&Map>,
    ) -> Result<((usize, usize), Edges)> {
        let Request { size, edges, .. } = self.request;
        let (flagged, configured) = if self.request.ruleset.is_some() { (named, None) } else { (None, named) };
        let mut sizes = vec![size, flagged.map(|b| (b.width, b.height))];
        let mut all_edges = vec![edges, flagged.map(|b| b.edges)];
        if let Some(Opened { label, document, saved, .. }) = file.filter(|_| size.is_none() || edges.is_none()) {
            let split =
                document.rule.as_deref().map(suffix::split).transpose().map_err(|error| error.in_file(label))?;
            let bounds = split.and_then(|split| split.1);
            let board =
                (document.anchor == Anchor::Board).then_some((document.size.0 as usize, document.size.1 as usize));
            sizes.extend([bounds.map(|b| (b.width, b.height)), saved.as_ref().map(|saved| saved.size), board]);
            let saved_edges =
                saved.as_ref().map_or(Ok(None), |saved| saved.edges()).map_err(|error| error.in_file(label))?;
            let unbounded = split.is_some() && size.is_none() && map.is_none();
            all_edges.extend([
                saved_edges.filter(|_| bounds.is_some()),
                bounds.map(|b| b.edges),
                unbounded.then_some(Edges::Infinite),
            ]);
        }
        if let Some(map) = map {
            if size.is_some() {
                return Err(Error::new(format!(
                    "--size cannot stand beside a map, which makes the world {} x {}",
                    map.width, map.height
                ))
                .cure("leave out --size, and choose a part of the map with --crop"));
            }
            sizes.insert(0, Some((map.width, map.height)));
        }
        let size = sizes.into_iter().flatten().chain(configured.map(|b| (b.width, b.height))).next();
        let edges = all_edges.into_iter().flatten().chain(configured.map(|b| b.edges)).next();
        Ok((size.unwrap_or((self.config.env_width, self.config.env_height)), edges.unwrap_or(self.config.edges)))
    }
}
