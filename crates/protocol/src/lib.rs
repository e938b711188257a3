//! Internal to cellweave: all that passes between the interface and the studio, as plain data that can be serialised.
//!
//! A [`Request`] goes in. A [`Frame`] comes out, and now and then a [`Prompt`].

mod actions;
mod brush;
mod frame;
mod keys;
mod notice;
mod pages;
mod probe;
mod request;
mod ruleset;
pub mod script_text;
mod status;

pub use actions::{Action, GROUPS, Section, actions};
pub use brush::{Brush, PasteMode, Shape, Symmetry, Tool};
pub use frame::{FileChoice, Frame, Prompt};
pub use keys::{Chord, Keymap};
pub use notice::{Message, Notice, Offer, Question};
pub use pages::{Budget, DrawingView, ScriptId, WorkId, WorkItem, WorkKind, WorkView};
pub use pages::{Catalogue, FindsView, IdentityView, LibraryEntry, ObjectView, PatternList, Picture};
pub use pages::{ScriptView, Standing, VARIANTS, VariantView};
pub use probe::{LayerStory, MapReading, Neighbour, Probe, SeenOrganism, Why};
pub use request::{Button, Command, DesktopCommand, Dialog, FindCommand, Request, ScriptCommand, StudioCommand};
pub use request::{Destination, Tab, WanderCommand, WorkCommand};
pub use ruleset::RulesetView;
pub use status::{Options, OrganismCounts, Sample, Speed, StampSource, Status};
