//! How the window first shows some of the built-in rulesets, where nothing else is asked for.
//!
//! Their scripts cannot say this, since `run` has always given them the usual world, and a seed must keep its board.

use crate::flags::MapSource;
use crate::ruleset::LoadedRuleset;
use crate::wishes::{DEFAULT_BOUNDS, Wishes};
use cellweave_engine::{Edges, Size};

#[derive(Default)]
pub struct Stage {
    pub world: Wishes,
    pub(crate) map: Option<MapSource>,
    pub is_a_ball: bool,
}

impl Stage {
    /// A user's copy has it too, but not another script that only shares the file's name.
    pub fn of(ruleset: &LoadedRuleset) -> Self {
        match (ruleset.source.name.as_str(), ruleset.info.name.as_deref()) {
            ("latitudes", Some("Latitudes")) => {
                let world = Wishes { size: Some(Size::new(180, 104)), edges: Some(Edges::Globe) };
                Self { world, is_a_ball: true, ..Self::default() }
            }
            ("terrain", Some("Terrain")) => {
                let europe = [-20.0, 28.0, 42.0, 70.0];
                let map = MapSource { crop: Some(europe.into()), ..MapSource::of_file(MapSource::EARTH) };
                Self { map: Some(map), ..Self::default() }
            }
            ("wireworld", Some("WireWorld")) => {
                Self { world: Wishes { size: Some(Size::new(70, 44)), edges: None }, ..Self::default() }
            }
            // It needs room for its highway, even after a small board.
            ("langtons-ant", Some("Langton's ant")) => {
                Self { world: Wishes { size: Some(DEFAULT_BOUNDS.size), edges: None }, ..Self::default() }
            }
            _ => Self::default(),
        }
    }
}
