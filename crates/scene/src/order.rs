//! A change to a running scene that takes long, described so that it can be prepared on another thread.

use crate::{Entry, Fitting, Scene, Source, Workspace};
use cellweave_core::Edges;
use cellweave_core::internal::{Progress, Result};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone)]
pub struct Order {
    /// What the scene has now. Whatever of it still holds is not worked out again.
    pub now: Fitting,
    /// A name, a path or a rule string, to be read afresh.
    pub ruleset: Option<String>,
    /// Values for params. Those that the ruleset no longer allows are dropped.
    pub chosen: BTreeMap<String, f64>,
    pub size: (usize, usize),
    pub edges: Edges,
    /// The seed with which to lay the ruleset's own start, in place of the cells that are there.
    pub fresh: Option<u64>,
}

pub enum Delivery {
    /// For the cells that are there.
    Fitting(Fitting),
    Scene(Box<Scene>),
}

impl Order {
    /// An order that changes nothing yet.
    pub fn of(scene: &Scene) -> Self {
        let chosen = scene.entry.chosen.clone();
        let edges = scene.world.edges();
        Self { now: scene.fitting(), ruleset: None, chosen, size: scene.size, edges, fresh: None }
    }

    pub fn fulfil(&self, workspace: &Workspace, progress: &Progress, notices: &mut Vec<String>) -> Result<Delivery> {
        let now = &self.now;
        let found = self.ruleset.as_ref().map(|name| workspace.find(name, Path::new("")));
        let (source, bounds) = found.transpose()?.unwrap_or((now.entry.source.clone(), None));
        let (size, mut edges) = bounds.map_or((self.size, self.edges), |b| ((b.width, b.height), b.edges));
        let entry = if source == now.entry.source && self.chosen == now.entry.chosen {
            now.entry.clone()
        } else {
            self.load(source, progress, notices)?
        };
        let fresh = self.fresh.filter(|_| entry.has_start());
        let needs_border = entry.rule.max_zone > 0 || entry.rule.gives_birth_in_empty_space();
        if fresh.is_some() && edges == Edges::Infinite && needs_border {
            notices.push(format!("{} needs a border, so the edges are dead now", entry.title()));
            edges = Edges::Dead;
        }
        let same = std::sync::Arc::ptr_eq(&entry, &now.entry) && (size, edges) == (now.size, now.edges);
        let map = now.ground.map.clone();
        let size = map.as_ref().map_or(size, |map| (map.width, map.height));
        let ground = if same { now.ground.clone() } else { entry.ground(size, edges, map, progress)? };
        let fitting = Fitting { entry, size, edges, ground };
        let Some(seed) = fresh else { return Ok(Delivery::Fitting(fitting)) };
        let mut scene = Scene::empty(fitting, workspace.config.style())?;
        scene.world.resume(seed, 0);
        scene.lay_own_start(progress, notices)?;
        Ok(Delivery::Scene(scene.into()))
    }

    fn load(&self, source: Source, progress: &Progress, notices: &mut Vec<String>) -> Result<std::sync::Arc<Entry>> {
        let old = &self.now.entry;
        let mut chosen = self.chosen.clone();
        let load = |chosen| Entry::load(source.clone(), chosen, progress);
        if source == old.source || chosen.is_empty() {
            return load(chosen);
        }
        // The script has been edited. A default that has been changed beats the value that was chosen before.
        let plain = load(BTreeMap::new())?;
        chosen.retain(|name, value| {
            let find = |entry: &Entry| entry.params.iter().find(|param| param.name == *name).cloned();
            let Some(param) = find(&plain) else { return false };
            let allowed = (param.low..=param.high).contains(value) && !(param.integer && value.fract() != 0.0);
            notices.extend((!allowed).then(|| format!("`{name}` cannot be {value}, so it is {}", param.default)));
            allowed && find(old).is_none_or(|before| before.default == param.default || source.name != old.source.name)
        });
        if chosen.is_empty() { Ok(plain) } else { load(chosen) }
    }
}
