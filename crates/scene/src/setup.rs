//! All of a scene that takes long to make and has nothing to do with its cells.

use crate::ruleset::LoadedRuleset;
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Ground, Groundwork, Map, Progress, Size, lay_ground};
use cellweave_formats::raster::Georeference;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct Setup {
    pub ruleset: Arc<LoadedRuleset>,
    /// The world's; on the infinite plane, that of the part which a start fills.
    pub size: Size,
    pub edges: Edges,
    pub map: Option<Arc<PlacedMap>>,
    pub(crate) ground: Ground,
}

/// A map, with where on Earth it lies and where it was read from.
pub struct PlacedMap {
    pub map: Arc<Map>,
    pub place: Georeference,
    pub file: Option<PathBuf>,
}

impl Setup {
    /// Lays the ruleset's zones. A map gives its own size in place of `size`.
    pub fn new(
        ruleset: Arc<LoadedRuleset>,
        size: Size,
        edges: Edges,
        map: Option<Arc<PlacedMap>>,
        progress: &Progress,
    ) -> Result<Self> {
        let values = map.as_ref().map(|placed| placed.map.clone());
        let size = values.as_ref().map_or(size, |map| map.size);
        let work = Groundwork { map: values, ..Groundwork::default() };
        let ground = lay_ground(&ruleset.rule, size, edges, work, &ruleset.laying(progress))?;
        Ok(Self { ruleset, size, edges, map, ground })
    }

    /// Whether `new` would make the same again from these.
    pub fn is_for(&self, ruleset: &Arc<LoadedRuleset>, size: Size, edges: Edges, map: Option<&Arc<PlacedMap>>) -> bool {
        Arc::ptr_eq(&self.ruleset, ruleset)
            && self.map.as_ref().map(Arc::as_ptr) == map.map(Arc::as_ptr)
            && (self.size == size || map.is_some())
            && self.edges == edges
    }
}
