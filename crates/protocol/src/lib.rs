//! Internal to cellweave: all that passes between the interface and the studio, as plain data that can be serialised.
//!
//! A [`Request`] goes in. A [`Frame`] comes out, and now and then a [`Prompt`].

mod actions;
mod brush;
mod frame;
mod keys;
mod notice;
mod pages;
mod platform;
mod probe;
mod request;
mod ruleset;
pub mod script_text;
mod status;
pub mod wire;

pub use actions::{Action, GROUPS, Section, actions};
pub use brush::{Brush, PasteMode, Shape, Symmetry, Tool};
pub use frame::{FileChoice, Frame, Prompt};
pub use keys::{Chord, Keymap};
pub use notice::{Message, Notice, Offer, Question};
pub use pages::{Budget, DrawingView, ScriptId, WorkId, WorkItem, WorkKind, WorkView};
pub use pages::{Catalogue, FindsView, IdentityView, LibraryEntry, ObjectView, PatternList, Picture};
pub use pages::{ScriptView, Standing, VARIANTS, VariantView};
pub use platform::Platform;
pub use probe::{LayerStory, MapReading, Neighbour, Probe, SeenOrganism, Why};
pub use request::{Button, Command, DesktopCommand, Dialog, FindCommand, Request, ScriptCommand, StudioCommand};
pub use request::{Clip, ClipFormat, Destination, Tab, WanderCommand, WorkCommand};
pub use ruleset::RulesetView;
pub use status::{Options, OrganismCounts, Sample, Speed, StampSource, Status};

// What those are made of, so that the interface needs no other crate of ours.
pub use cellweave_census::Object;
pub use cellweave_diagnostic::{Error, Note, Place, Setting};
pub use cellweave_engine::{
    Account, BlockAccount, Branch, CELLS, Chart, Digit, Edges, Effect, EightCases, Lattice, LayerInfo, Number, Offset,
    Param, Reading, Role, Size, Source, Turn, Update, Write,
};
pub use cellweave_formats::rule_string::Totalistic;
pub use cellweave_formats::text::count as parse_count;
pub use cellweave_formats::{Comment, CommentKind, rule_string};
pub use cellweave_picture::{Look, Palette, Shading, Style, Tiling};
pub use cellweave_scene::{Colouring, vocabulary};
