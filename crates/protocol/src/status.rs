//! What there is to show.

use crate::brush::Brush;
use crate::keys::Keymap;
use crate::notice::Notice;
use crate::probe::Probe;
use crate::request::{Dialog, Tab};
use crate::ruleset::RulesetView;
use cellweave_diagnostic::Error;
use cellweave_engine::{Chart, Edges, EightCases, Figures, ParamValues, Rect, Size, Sparse};
use cellweave_picture::{Look, Shading, View};
use cellweave_scene::{Colouring, Provenance};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The user's choices that belong neither to the scene nor to a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub panel: bool,
    pub tab: Tab,
    /// How often the Script page has been asked to take the keys.
    pub script_calls: u32,
    pub dialog: Option<Dialog>,
    pub colouring: Colouring,
    /// Whether the cells stay when another ruleset is chosen.
    pub keep_cells: bool,
}

impl Options {
    pub fn shows(&self, tab: Tab) -> bool {
        self.panel && self.tab == tab
    }
}

/// All that a front end shows beside the cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Status {
    #[serde(with = "crate::wire")]
    pub ruleset: Arc<RulesetView>,
    #[serde(with = "crate::wire")]
    pub look: Arc<Look>,
    #[serde(with = "crate::wire")]
    pub keymap: Arc<Keymap>,
    pub provenance: Provenance,
    pub size: Size,
    pub edges: Edges,
    pub is_sized_by_files: bool,
    /// The layer that is drawn in place of the cells, and the values at the ends of its colours.
    pub shown: Option<usize>,
    pub shading: Shading,
    /// Params with the values that have been asked for, which the rule may not have yet.
    pub chosen: ParamValues,
    pub compiling: bool,
    pub now: Arc<Sample>,
    /// The latest generations that were shown, ending with this one.
    pub samples: Vec<Arc<Sample>>,
    /// The generations that can be gone to.
    pub reachable: RangeInclusive<u64>,
    /// The one that is being stepped to.
    pub goal: Option<u64>,
    pub playing: bool,
    pub speed: Speed,
    pub view: View,
    pub follows: bool,
    pub brush: Brush,
    pub options: Options,
    pub selection: Option<Rect>,
    /// Where the stamp that follows the pointer is from.
    pub stamp: Option<StampSource>,
    pub probe: Option<Probe>,
    /// Only while the Why page is open.
    pub chart: Option<Arc<Chart>>,
    pub cases: Option<EightCases>,
    pub notices: Vec<Notice>,
    /// A mistake in a script or the config, until it is mended.
    pub fault: Option<Error>,
    pub warnings: Vec<Error>,
}

/// The counts of one generation.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub generation: u64,
    pub census: Vec<u128>,
    pub layers: Vec<Figures>,
    pub measures: Vec<f64>,
    pub organisms: Option<OrganismCounts>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OrganismCounts {
    pub count: usize,
    pub mean_material: f64,
    pub mean_abstract: f64,
}

impl Sample {
    pub fn population(&self) -> u128 {
        self.census[1..].iter().sum()
    }
}

/// In generations a second.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Speed {
    pub asked: f64,
    pub measured: Option<f64>,
}

/// Any but the clipboard's stays for the next click too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum StampSource {
    Clipboard,
    /// With its name.
    Ruleset(String),
    /// An object that has been found.
    Shelf(Sparse),
}
