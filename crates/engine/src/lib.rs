//! Internal to cellweave: rulesets, the rules that they compile to, kernels and worlds.
//!
//! A [`Ruleset`] is functions, and [`compile`] makes a [`Rule`] of them, which is data. A [`World`] steps a rule on the
//! fastest kernel that takes it. Outside this crate a rule is asked, never opened.
//!
//! `cellweave-core` makes [`Ruleset`], [`Cell`], [`Block`], [`Board`], [`Site`], [`Layer`], [`Params`], [`Update`] and [`Neighbourhood`] public as they are, so a
//! public method of theirs can never be taken back. What the other crates need of them is on other types.

mod compile;
mod front;
mod ground;
mod inspect;
mod kernel;
mod limits;
mod rule;
mod snapshot;
mod start;
#[cfg(test)]
mod tests;
mod turns;
mod world;

pub use cellweave_ir::formula::{Builder, Formula, Node, Severity};
pub use cellweave_ir::inputs::{Digit, Inputs};
pub use cellweave_ir::layer::{CELLS, LayerInfo, MAX_LAYERS, Range, Role, Source};
pub use cellweave_ir::matrix::Matrix;
pub use cellweave_ir::moment::Results;
pub use cellweave_ir::number::Number;
pub use cellweave_ir::operation::{Binary, Maths, Unary};
pub use cellweave_ir::span::Span;
pub use cellweave_ir::statistic::{MAX_MEASURES, Reduction, Statistic};
pub use cellweave_ir::table::Outcome;
pub use cellweave_ir::turn::{
    Effect, MAX_WRITES, UPDATES, Update, Write, name_of_update, too_many_writes, update_named,
};
pub use cellweave_passes::PASSES;
pub use cellweave_space::chance::{Random, Stream};
pub use cellweave_space::edges::{Edges, Join};
pub use cellweave_space::geometry::{Offset, PLANE_LIMIT, Point, Rect, Size, Turn, past_the_plane};
pub use cellweave_space::grid::Grid;
pub use cellweave_space::neighbourhood::{Lattice, MAX_RADIUS, Neighbourhood, neighbour_count};
pub use cellweave_space::pattern::Pattern;
pub use cellweave_space::quadtree::{Quad, Quadtree};
pub use cellweave_space::sparse::{LiveCell, Sparse};
pub use cellweave_vector::Target;
pub use compile::{Branch, Clamp, ConditionReport, Excess, Report, compile, trace, uncompiled};
pub use front::cell::{Account, BLOCK, Block, Board, BoardReader, Cell, Reader, Reading, Writer, spare_cell};
pub use front::definition::{
    Definition, Function, Info, LayerDefinition, MAX_BRUSH_SIZE, MeasureDefinition, Part, SiteRule, Translation,
    Translator,
};
pub use front::fault::too_far;
pub use front::layer::Layer;
pub use front::params::{CellSize, Declarations, Param, ParamValues, Params};
pub use front::ruleset::Ruleset;
pub use front::site::{MapQuestion, Site, SiteContext, layer_at_site};
pub use ground::{Field, Figures, Frames, Ground, Map};
pub use inspect::cases::EightCases;
pub use inspect::chart::{Chart, Spot};
pub use inspect::draw_detector::DrawDetector;
pub use inspect::explanation::Explanation;
pub use kernel::KernelName;
pub use limits::memory;
pub use limits::progress::{Progress, Stop};
pub use rule::{DecisionNode, DecisionTree, Rule, Units};
pub use snapshot::draws_for_ties;
pub use start::{Groundwork, Lay, Rows, TakeRows, lay, lay_ground, lay_soup, lay_start};
pub use world::{BlockAccount, DEFAULT_MEMORY, Device, DeviceProgram, Resident, Variant, World};
