//! What one source says of a world's size and edges. Another may say the rest.

use crate::ruleset::LoadedRuleset;
use cellweave_engine::{Edges, Info, Size};
use cellweave_formats::suffix::Bounds;

/// The world where nobody says otherwise.
pub const DEFAULT_BOUNDS: Bounds = Bounds { size: Size::new(160, 100), edges: Edges::Dead };

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldOptions {
    pub size: Option<Size>,
    pub edges: Option<Edges>,
}

impl WorldOptions {
    /// The world that a ruleset is meant for. Rasters have a size and a border, but say nothing of what lies past it.
    pub fn of(ruleset: &LoadedRuleset, has_rasters: bool) -> Self {
        let Info { size, edges, .. } = ruleset.info;
        if has_rasters {
            Self { size: None, edges: edges.filter(|&edges| edges != Edges::Infinite) }
        } else {
            Self { size, edges }
        }
    }

    pub fn or(self, weaker: Self) -> Self {
        Self { size: self.size.or(weaker.size), edges: self.edges.or(weaker.edges) }
    }

    pub fn unwrap_or(self, bounds: Bounds) -> Bounds {
        Bounds { size: self.size.unwrap_or(bounds.size), edges: self.edges.unwrap_or(bounds.edges) }
    }

    /// The parts of a world that are not as these say.
    pub fn unmet_by(self, Bounds { size, edges }: Bounds) -> Self {
        Self { size: (self.size != Some(size)).then_some(size), edges: (self.edges != Some(edges)).then_some(edges) }
    }
}

impl From<Bounds> for WorldOptions {
    fn from(Bounds { size, edges }: Bounds) -> Self {
        Self { size: Some(size), edges: Some(edges) }
    }
}
