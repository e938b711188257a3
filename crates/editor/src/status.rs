//! What there is to show.

use crate::brush::Brush;
use crate::command::{Dialog, Tab};
use crate::counts::Sample;
use crate::inspector::Probe;
use crate::keys::Keymap;
use crate::notices::Notice;
use crate::player::Speed;
use crate::stamp::StampSource;
use cellweave_diagnostic::Error;
use cellweave_engine::{Chart, Edges, ParamValues, Rect, Size};
use cellweave_picture::{Look, Shading, View};
use cellweave_scene::{Colouring, LoadedRuleset, Provenance};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The user's choices that belong neither to the scene nor to a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
#[derive(Clone)]
pub struct Status {
    pub ruleset: Arc<LoadedRuleset>,
    pub look: Arc<Look>,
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
    pub notices: Vec<Notice>,
    /// A mistake in a script or the config, until it is mended.
    pub fault: Option<Error>,
    pub warnings: Vec<Error>,
}
