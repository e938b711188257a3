//! Everything that a user can ask for, and what the editor asks of its shell in turn.

use crate::{Shape, Symmetry};
use cellweave_core::Edges;
use cellweave_core::internal::Inputs;
use cellweave_picture::Style;
use cellweave_scene::{Colouring, Entry, Order};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// The pointer is at this pixel of the canvas, or has left it. This continues a drag.
    Point(Option<(f64, f64)>),
    /// Begins a drag.
    Press(Button),
    /// Ends a drag.
    Release,
    /// Takes back a drag; or else closes the help, puts away a stamp, or drops the selection.
    Cancel,

    /// The canvas has this many pixels now.
    Resize(usize, usize),
    /// By a factor, at the pointer.
    Zoom(f64),
    /// By shares of the canvas.
    Pan(f64, f64),
    Fit,
    Follow,
    Ball,

    Step,
    Play,
    /// Multiplies the time between generations.
    Pace(f64),
    /// Sets the time between generations, in seconds.
    Interval(f64),
    StepBack,
    /// Goes to a past generation.
    Scrub(u64),
    /// Goes back to the start as it was painted.
    Restart,
    Undo,
    Redo,

    Use(Tool),
    Shape(Shape),
    Symmetry(Symmetry),
    NextSymmetry,
    State(u8),
    /// Moves the brush's state up or down.
    StateBy(i32),
    Size(u32),
    SizeBy(i32),
    /// The share of live cells in a random fill.
    Density(f64),

    Clear,
    /// Fills the selection, or else the world.
    Randomise,
    Invert,
    Sprinkle,
    SelectAll,
    Copy,
    Cut,
    Delete,
    /// Turns or flips the stamp, or else the selection, as `Grid::turned` does.
    Turn(u8),
    /// Takes up a pattern's text as a stamp.
    Paste(String),
    /// Takes up the library pattern of this number as a stamp.
    Stamp(usize),
    NextStamp,

    /// A name, a path or a rule string.
    Ruleset(String),
    /// Whether the cells stay when another ruleset is chosen.
    KeepCells,
    /// Lays the ruleset's own start, with another seed.
    FreshStart,
    Param(String, f64),
    Reshape((usize, usize), Edges),
    Restyle(Style),
    Colouring(Colouring),
    NextColouring,
    RemoveOrganisms,

    Panel,
    Tab(Tab),
    Help,
    /// Drops the notices.
    Dismiss,
    Outside(Outside),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    /// Uses the tool.
    Left,
    /// Erases with it.
    Right,
    /// Pans.
    Middle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Toggle,
    Eyedropper,
    Select,
    Hand,
    Organisms,
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Paint,
    Rule,
    Why,
    World,
    Library,
}

/// Commands that need files, the clipboard or other programs. The editor passes them on.
#[derive(Clone, Debug, PartialEq)]
pub enum Outside {
    Save,
    SaveAs,
    SaveTo(PathBuf),
    Open,
    OpenPath(PathBuf),
    OpenClipboard,
    OpenText(String),
    Paste,
    Restore,
    Screenshot,
    Record,
    /// Goes this many places on in the list of rulesets.
    Cycle(isize),
    EditScript,
    NewScript,
    WriteConfig,
    Quit,
}

pub enum Effect {
    /// Fulfil this, then call `deliver`. It includes all earlier orders that are still open.
    Order(Box<Order>),
    /// Drop the open orders.
    Withdraw,
    /// Trace these inputs, then call `traced`.
    Trace(Arc<Entry>, Inputs),
    /// Put this on the clipboard.
    Copy(String),
    Outside(Outside),
}

impl Command {
    /// Whether it is worth giving up a half-done generation for.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Step)
    }
}
