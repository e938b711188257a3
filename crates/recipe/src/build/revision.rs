//! A change to a running scene that takes long, described so that it can be prepared on another thread.

use super::map::map_of_ruleset;
use crate::flags::{RulesetChoice, Start};
use crate::library::{Library, Wanted, split_suffix};
use crate::start::lay_start;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Edges, Param, ParamValues, Progress};
use cellweave_formats::suffix::Bounds;
use cellweave_organisms::Colony;
use cellweave_picture::Style;
use cellweave_scene::{Code, DEFAULT_BOUNDS, LoadedRuleset, Scene, Setup, Source, WorldOptions};
use std::path::Path;
use std::sync::Arc;

/// What a scene is to become.
#[derive(Clone)]
pub struct Revision {
    /// What it has now. Whatever of that still holds is not worked out again.
    base: Setup,
    has_organisms: bool,
    pub ruleset: Option<RulesetChoice>,
    /// Those that an edited ruleset no longer allows are dropped.
    pub params: ParamValues,
    /// What this leaves open is the ruleset's to say, and after that as in `usual_world`.
    pub world: WorldOptions,
    pub usual_world: Bounds,
    /// In place of the cells that are there.
    pub fresh: Option<FreshStart>,
}

#[derive(Clone)]
pub struct FreshStart {
    /// It names no file. The default is the ruleset's own.
    pub start: Start,
    pub seed: u64,
    /// It is not taken if the user has painted meanwhile.
    pub only_if_untouched: bool,
}

impl FreshStart {
    /// The ruleset's own, whatever is there.
    pub fn own(seed: u64) -> Self {
        Self { start: Start::default(), seed, only_if_untouched: false }
    }
}

/// What a revision has prepared.
pub struct Revised {
    pub setup: Setup,
    /// With its fresh start, if it asked for one.
    pub fresh: Option<Box<Scene>>,
    pub only_if_untouched: bool,
}

impl Revision {
    /// One that changes nothing yet.
    pub fn of(scene: &Scene) -> Self {
        Self {
            base: scene.setup(),
            has_organisms: scene.colony.is_some(),
            ruleset: None,
            params: scene.ruleset.chosen.clone(),
            world: scene.bounds().into(),
            usual_world: DEFAULT_BOUNDS,
            fresh: None,
        }
    }

    /// The same request, for the scene as it has become since.
    pub fn rebased(self, scene: &Scene) -> Self {
        Self { base: scene.setup(), has_organisms: scene.colony.is_some(), ..self }
    }

    pub fn prepare(&self, library: &Library, progress: &Progress, notes: &mut Vec<Note>) -> Result<Revised> {
        let mut suffix = None;
        let source = match &self.ruleset {
            None => self.base.ruleset.source.clone(),
            Some(RulesetChoice::Source(source)) => source.clone(),
            Some(RulesetChoice::Named(text)) => {
                let (text, bounds) = split_suffix(text)?;
                suffix = bounds.map(WorldOptions::from);
                library.find(Wanted::Typed { text, folder: Path::new("") })?
            }
        };
        let ruleset = self.load(library, source, progress, notes)?;
        // A rule string that is typed in the window is for trying on the cells that are there.
        let is_typed =
            ruleset.source.code == Code::RuleString && !matches!(self.ruleset, Some(RulesetChoice::Source(_)));
        let fresh = self.fresh.clone().filter(|fresh| !is_typed || fresh.only_if_untouched);
        let keeps_cells_after_all = fresh.is_none() && self.fresh.is_some();
        let mut inputs = self.base.inputs.clone();
        if let Some(fresh) = &fresh {
            inputs.seed = fresh.seed;
            let leaves_the_map_open = inputs.map.as_ref().map_or(inputs.size().is_none(), |map| map.is_the_rulesets);
            if leaves_the_map_open && self.world.size.is_none() && suffix.is_none() {
                inputs.map = map_of_ruleset(&ruleset, &library.environment)?;
            }
        }
        let own_world = if keeps_cells_after_all {
            Bounds { size: self.base.size, edges: self.base.edges }.into()
        } else {
            WorldOptions::of(&ruleset, inputs.size().is_some())
        };
        let Bounds { size, mut edges } = suffix.unwrap_or(self.world).or(own_world).unwrap_or(self.usual_world);
        if self.has_organisms {
            Colony::check_world(size, edges)?;
        }
        let needs_a_border = ruleset.rule.need_for_a_border().is_some() || inputs.map.is_some();
        if fresh.is_some() && edges == Edges::Infinite && needs_a_border {
            notes.push(Note::new(format!("{} needs a border, so the edges are dead now", ruleset.title())));
            edges = Edges::Dead;
        }
        // The base has the layers as they are now, not as they begin.
        let needs_first_values = fresh.is_some() && !ruleset.rule.layers().is_empty();
        let setup = if self.base.is_for(&ruleset, size, edges, &inputs) && !needs_first_values {
            self.base.clone()
        } else {
            Setup::new(ruleset, size, edges, inputs, progress)?
        };
        let Some(FreshStart { start, seed, only_if_untouched }) = fresh else {
            return Ok(Revised { setup, fresh: None, only_if_untouched: false });
        };
        let mut scene = Scene::empty(setup.clone(), Style::default())?;
        scene.world.resume(seed, 0);
        lay_start(&mut scene, library.storage(), &start, progress, notes)?;
        Ok(Revised { setup, fresh: Some(scene.into()), only_if_untouched })
    }

    fn load(
        &self,
        library: &Library,
        source: Source,
        progress: &Progress,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<LoadedRuleset>> {
        let old = &self.base.ruleset;
        if source == old.source && self.params == old.chosen {
            return Ok(old.clone());
        }
        let load =
            |values| LoadedRuleset::load_for(&library.environment.scripts, old.facts, source.clone(), values, progress);
        if source == old.source || self.params.is_empty() {
            return load(self.params.clone());
        }
        // The values were chosen for another text, so they are tried against the params that this one declares.
        let with_defaults = load(ParamValues::new())?;
        let is_edit = source.is_same_ruleset(&old.source);
        let mut kept = ParamValues::new();
        for (name, &value) in &self.params {
            let Ok(param) = Param::find(&with_defaults.params, name) else { continue };
            // A default that has just been edited beats the value that was chosen before.
            let has_new_default =
                is_edit && Param::find(&old.params, name).is_ok_and(|before| before.default != param.default);
            if param.check(value).is_err() {
                notes.push(Note::new(format!("`{name}` cannot be {value}, so it is {}", param.default)));
            } else if !has_new_default {
                kept.insert(name.clone(), value);
            }
        }
        if kept.is_empty() { Ok(with_defaults) } else { load(kept) }
    }
}
