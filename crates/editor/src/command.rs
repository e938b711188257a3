//! Everything that a user can ask for.

use crate::brush::{Shape, Symmetry, Tool};
use cellweave_engine::{Edges, Size, Turn};
use cellweave_picture::Style;
use cellweave_scene::Colouring;
use std::path::PathBuf;

/// What a key, a menu or a button gives. The front end sends it straight to whoever carries it out.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Editor(Command),
    Studio(StudioCommand),
    Desktop(DesktopCommand),
}

/// What the editor carries out.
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
    Resize(Size),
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
    /// What the brush paints in the layer that is shown.
    Value(f64),
    /// Moves the brush's state, or its value, up or down.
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
    /// Turns or flips the stamp, or else the selection.
    Turn(Turn),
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
    Reshape(Size, Edges),
    Restyle(Style),
    /// Draws and paints a layer, by its number, or with `None` the cells.
    Show(Option<usize>),
    NextLayer,
    Colouring(Colouring),
    NextColouring,
    RemoveOrganisms,

    Panel,
    Tab(Tab),
    Help,
    /// Drops the notices.
    Dismiss,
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

/// What needs the disk, and so the studio.
#[derive(Clone, Debug, PartialEq)]
pub enum StudioCommand {
    Save,
    SaveAs,
    SaveTo(PathBuf),
    OpenPath(PathBuf),
    /// Opens a pattern's text as a world.
    OpenText(String),
    Restore,
    Screenshot,
    Record,
    /// Goes this many places on in the list of rulesets.
    Cycle(isize),
    EditScript,
    NewScript,
    WriteConfig,
}

/// What needs a dialog, the clipboard or the window itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DesktopCommand {
    Open,
    OpenClipboard,
    Paste,
    Quit,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Editor(command)
    }
}

impl From<StudioCommand> for Request {
    fn from(command: StudioCommand) -> Self {
        Self::Studio(command)
    }
}

impl From<DesktopCommand> for Request {
    fn from(command: DesktopCommand) -> Self {
        Self::Desktop(command)
    }
}

impl Command {
    /// Whether it goes on beside a drag. Any other ends the drag first, so that each is undone by itself.
    pub(crate) fn allows_drag(&self) -> bool {
        matches!(self, Self::Point(_) | Self::Cancel | Self::Resize(_) | Self::Zoom(_) | Self::Pan(..) | Self::Pace(_))
    }
    /// Whether it is worth giving up a half-done generation for.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Step)
    }
}
