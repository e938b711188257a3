//! Everything that a user can ask for.

use crate::brush::{PasteMode, Shape, Symmetry, Tool};
use crate::pages::{ScriptId, WorkId};
use cellweave_census::Object;
use cellweave_engine::Update;
use cellweave_engine::{Edges, Size, Sparse, Turn};
use cellweave_formats::rule_string::Totalistic;
use cellweave_picture::Style;
use cellweave_scene::Colouring;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What a key, a menu or a button gives. The front end sends it straight to whoever carries it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Editor(Command),
    Studio(StudioCommand),
    Desktop(DesktopCommand),
}

/// What the editor carries out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// The pointer is at this pixel of the canvas, or has left it. This continues a drag.
    Point(Option<(f64, f64)>),
    /// Begins a drag.
    Press(Button),
    /// Ends a drag.
    Release,
    /// Takes back a drag; or else closes a dialog, gives up a jump, puts away a stamp, or drops the selection.
    Cancel,
    /// Only the first of those.
    CancelDrag,

    /// The canvas has this many pixels now.
    Resize(Size),
    /// By a factor, at the pointer.
    Zoom(f64),
    /// Moves what is in sight by so many pixels.
    Pan(f64, f64),
    /// Nudges the selected cells by this offset; or with none, moves the view that way.
    Arrow(i64, i64),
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
    /// Goes to any generation from the start on, by stepping if need be.
    GoTo(u64),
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
    Shrink,
    ClearOutside,
    PasteMode(PasteMode),
    NextPasteMode,
    Copy,
    Cut,
    Delete,
    /// Turns or flips the stamp, or else the selection.
    Turn(Turn),
    /// Takes up a pattern's text as a stamp.
    Paste(String),
    /// Takes up the ruleset's stamp of this name, and chooses the preset of the same name if there is one.
    Stamp(String),
    /// The same for an object that has been found.
    Hold(Sparse),
    NextStamp,

    /// A name, a path or a rule string.
    Ruleset(String),
    /// Whether the cells stay when another ruleset is chosen.
    KeepCells,
    /// Lays the ruleset's own start, with another seed.
    FreshStart,
    Param(String, f64),
    /// Gives all the params the values of the preset of this name.
    Preset(String),
    Update(Update),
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
    /// Opens the Script page, and gives it the keys.
    EditScript,
    /// Opens or closes it.
    Dialog(Dialog),
    /// Drops the notices.
    Dismiss,
    /// Drops those of them that would fade anyway.
    DismissPassing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Button {
    /// Uses the tool.
    Left,
    /// Erases with it.
    Right,
    /// Pans.
    Middle,
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Paint,
    Rule,
    Why,
    World,
    Library,
    Script,
    Finds,
    Work,
}

/// What may lie over the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dialog {
    Help,
    Comments,
    GoTo,
    Record,
    Variants,
}

/// What needs the host's storage or a job, and so the studio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StudioCommand {
    /// The whole run, to where it was last saved.
    Save,
    SaveAs,
    /// In a format that may hold less than the whole run.
    Export,
    SaveTo(Destination),
    /// Leaves a question unanswered.
    Decline,
    OpenPath(PathBuf),
    /// Opens a link, or a pattern's text as a world.
    OpenText(String),
    OpenExample(String),
    /// Copies a link to the run as it stands.
    Share,
    /// The same for its ruleset's own start.
    ShareStart,
    /// As one HTML file, with the program in it.
    SavePage,
    Screenshot,
    /// Starts a GIF of what is shown, or ends any recording.
    Record,
    /// Asks what kind of clip to record, or ends any recording.
    RecordVideo,
    RecordAs(Clip),
    EndRecording,
    /// Goes this many places on in the list of rulesets.
    Cycle(isize),
    WriteConfig,
    Script(ScriptCommand),
    Wander(WanderCommand),
    Finds(FindCommand),
    Work(WorkCommand),
}

/// What a recording is to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub format: ClipFormat,
    /// In pixels. Without one, it is as large as what is shown.
    pub size: Option<Size>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ClipFormat {
    #[default]
    Mp4,
    WebM,
    Gif,
}

/// A file to write, with what the user has agreed to. The studio asks about the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Destination {
    pub path: PathBuf,
    pub may_replace: bool,
    /// The file may hold less than the whole run.
    pub may_omit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkCommand {
    /// Opens the latest board, and each time again the one before.
    Restore,
    Open(WorkId),
    /// A board as it was drawn, by the name of that drawing.
    OpenDrawing(WorkId, String),
    Rename(WorkId, String),
    Delete(WorkId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScriptCommand {
    /// This script's text is this now. `edition` is that of the text which was typed over.
    Type {
        script: ScriptId,
        edition: u64,
        text: String,
    },
    /// Runs the text, even if that crops or clamps cells which the user has laid.
    Run,
    Save,
    /// For a script that has no file yet.
    SaveAs(String),
    /// Saves even though the file has changed.
    Overwrite,
    /// Gives up the draft for what is in the file.
    Revert,
    /// Makes the params' present values their defaults.
    WriteParams,
    /// Makes a script of a B/S or Generations rule.
    FromCounts,
    New,
    EditOutside,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WanderCommand {
    Surprise,
    Mutate,
    /// The variant of this number.
    Take(usize),
    /// Gives a B/S or Generations rule other counts.
    Recount(Totalistic),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FindCommand {
    Identify,
    /// Starts or stops the search.
    Search,
    /// Writes its GIF and its RLE, and copies the RLE.
    Share(Box<Object>),
}

/// What needs a dialog, the clipboard or the window itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DesktopCommand {
    Open,
    OpenClipboard,
    Paste,
    /// Gives the cells the whole screen, or takes it back.
    FullScreen,
    /// Makes the text and the controls larger or smaller, by so many steps.
    TextSizeBy(i8),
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

impl From<ScriptCommand> for Request {
    fn from(command: ScriptCommand) -> Self {
        StudioCommand::Script(command).into()
    }
}

impl From<WanderCommand> for Request {
    fn from(command: WanderCommand) -> Self {
        StudioCommand::Wander(command).into()
    }
}

impl From<FindCommand> for Request {
    fn from(command: FindCommand) -> Self {
        StudioCommand::Finds(command).into()
    }
}

impl From<WorkCommand> for Request {
    fn from(command: WorkCommand) -> Self {
        StudioCommand::Work(command).into()
    }
}

impl From<DesktopCommand> for Request {
    fn from(command: DesktopCommand) -> Self {
        Self::Desktop(command)
    }
}

impl WorkCommand {
    pub fn item(&self) -> Option<&WorkId> {
        match self {
            Self::Restore => None,
            Self::Open(id) | Self::OpenDrawing(id, _) | Self::Rename(id, _) | Self::Delete(id) => Some(id),
        }
    }
}

impl StudioCommand {
    /// Of two such, the later wins.
    pub fn opens_something(&self) -> bool {
        use WorkCommand::{Open, OpenDrawing, Restore};
        matches!(
            self,
            Self::OpenPath(_)
                | Self::OpenText(_)
                | Self::OpenExample(_)
                | Self::Work(Restore | Open(_) | OpenDrawing(..))
        )
    }
}

impl Command {
    /// Whether it goes on beside a drag. Any other ends the drag first, so that each is undone by itself.
    pub fn allows_drag(&self) -> bool {
        matches!(
            self,
            Self::Point(_)
                | Self::Cancel
                | Self::CancelDrag
                | Self::Resize(_)
                | Self::Zoom(_)
                | Self::Pan(..)
                | Self::Pace(_)
        )
    }

    /// Whether the user has moved on from what was last remarked.
    pub fn is_a_new_deed(&self) -> bool {
        !self.allows_drag() && *self != Self::Release
    }

    /// Whether it is worth giving up a half-done generation for.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Step)
    }
}
