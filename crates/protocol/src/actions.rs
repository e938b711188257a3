//! The commands that have a name: each is in a menu and in the help, and can be bound to keys.

use crate::brush::{Shape, Tool};
use crate::request::{
    Command, DesktopCommand, Dialog, FindCommand, Request, ScriptCommand, StudioCommand, Tab, WanderCommand,
    WorkCommand,
};
use cellweave_engine::Turn;
use std::sync::LazyLock;

pub const GROUPS: [&str; 6] = ["File", "Edit", "Paint", "Time", "Rule", "View"];

pub struct Action {
    pub group: &'static str,
    pub section: Section,
    /// Its name in `[keys]`. Users' configs hold these, so none may change.
    pub name: &'static str,
    pub label: &'static str,
    /// Its default keys, with spaces between them.
    pub keys: &'static str,
    pub request: Request,
}

/// A part of a menu, with what its actions have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    /// It lies between two lines.
    Inline(&'static str),
    Submenu(&'static str),
}

/// A name, a label, keys and a request.
type Row = (&'static str, &'static str, &'static str, Request);
type Menu = Vec<(Section, Vec<Row>)>;

pub fn actions() -> &'static [Action] {
    static ACTIONS: LazyLock<Vec<Action>> = LazyLock::new(from_menus);
    &ACTIONS
}

fn from_menus() -> Vec<Action> {
    let mut actions = Vec::new();
    for (group, menu) in GROUPS.into_iter().zip([file(), edit(), paint(), time(), rule(), view()]) {
        for (section, rows) in menu {
            let action = |(name, label, keys, request)| Action { group, section, name, label, keys, request };
            actions.extend(rows.into_iter().map(action));
        }
    }
    actions
}

#[rustfmt::skip]
fn file() -> Menu {
    vec![
        (Section::Inline("opening"), vec![
            ("open", "Open…", "ctrl+o", DesktopCommand::Open.into()),
            ("open_clipboard", "Open the clipboard", "ctrl+shift+v", DesktopCommand::OpenClipboard.into()),
            ("work_page", "My work", "8", Command::Tab(Tab::Work).into()),
            ("restore", "Restore an earlier board", "ctrl+shift+o", WorkCommand::Restore.into()),
            ("comments", "The pattern's comments", "shift+c", Command::Dialog(Dialog::Comments).into()),
        ]),
        (Section::Inline("saving"), vec![
            ("save", "Save", "ctrl+s", StudioCommand::Save.into()),
            ("save_as", "Save as…", "ctrl+shift+s", StudioCommand::SaveAs.into()),
            ("export", "Export…", "ctrl+shift+x", StudioCommand::Export.into()),
            ("write_config", "Write config.toml", "ctrl+k", StudioCommand::WriteConfig.into()),
        ]),
        (Section::Inline("sharing"), vec![
            ("share", "Share: copy a link", "shift+l", StudioCommand::Share.into()),
            ("save_page", "Save as a page", "shift+w", StudioCommand::SavePage.into()),
        ]),
        (Section::Inline("pictures"), vec![
            ("screenshot", "Save a picture", "p f12", StudioCommand::Screenshot.into()),
            ("record", "Start or end a GIF", "shift+p f9", StudioCommand::Record.into()),
            ("record_video", "Start or end a video…", "shift+r", StudioCommand::RecordVideo.into()),
        ]),
        (Section::Inline("quitting"), vec![
            ("quit", "Quit", "ctrl+q", DesktopCommand::Quit.into()),
        ]),
    ]
}

#[rustfmt::skip]
fn edit() -> Menu {
    vec![
        (Section::Inline("history"), vec![
            ("undo", "Undo", "ctrl+z", Command::Undo.into()),
            ("redo", "Redo", "ctrl+y ctrl+shift+z", Command::Redo.into()),
        ]),
        (Section::Inline("the clipboard"), vec![
            ("cut", "Cut", "ctrl+x", Command::Cut.into()),
            ("copy", "Copy", "ctrl+c", Command::Copy.into()),
            ("paste", "Paste", "ctrl+v", DesktopCommand::Paste.into()),
            ("paste_mode", "Next way to paste", "shift+v", Command::NextPasteMode.into()),
        ]),
        (Section::Submenu("Selection"), vec![
            ("select_all", "Select all", "ctrl+a", Command::SelectAll.into()),
            ("shrink", "Shrink to fit", "shift+a", Command::Shrink.into()),
            ("delete", "Delete", "delete", Command::Delete.into()),
            ("clear_outside", "Clear outside", "shift+delete", Command::ClearOutside.into()),
            ("cancel", "Cancel or deselect", "escape", Command::Cancel.into()),
        ]),
        (Section::Submenu("Turn"), vec![
            ("rotate", "Rotate", "z", Command::Turn(Turn::CLOCKWISE).into()),
            ("flip_x", "Flip left and right", "x", Command::Turn(Turn::FLIP_X).into()),
            ("flip_y", "Flip top and bottom", "y", Command::Turn(Turn::FLIP_Y).into()),
        ]),
        (Section::Submenu("Fill"), vec![
            ("random", "Random fill", "d", Command::Randomise.into()),
            ("sprinkle", "Sprinkle 1% of the land", "shift+d", Command::Sprinkle.into()),
            ("invert", "Invert", "i", Command::Invert.into()),
        ]),
        (Section::Inline("emptying"), vec![
            ("clear", "Clear", "c", Command::Clear.into()),
            ("remove_organisms", "Remove the organisms", "shift+o", Command::RemoveOrganisms.into()),
        ]),
    ]
}

#[rustfmt::skip]
fn paint() -> Menu {
    vec![
        (Section::Inline("tools"), vec![
            ("brush", "Brush", "b", Command::Use(Tool::Brush).into()),
            ("line", "Line", "l", Command::Use(Tool::Line).into()),
            ("rectangle", "Rectangle", "u", Command::Use(Tool::Rectangle).into()),
            ("fill", "Flood fill", "k", Command::Use(Tool::Fill).into()),
            ("toggle", "Toggle a cell", "t", Command::Use(Tool::Toggle).into()),
            ("eyedropper", "Eyedropper", "e", Command::Use(Tool::Eyedropper).into()),
            ("select", "Select and move", "s", Command::Use(Tool::Select).into()),
            ("organisms", "Drop organisms", "o", Command::Use(Tool::Organisms).into()),
            ("stamp", "Next stamp", "a", Command::NextStamp.into()),
        ]),
        (Section::Submenu("State"), vec![
            ("state_down", "Lower state", ",", Command::StateBy(-1).into()),
            ("state_up", "Higher state", ".", Command::StateBy(1).into()),
        ]),
        (Section::Submenu("Size and shape"), vec![
            ("smaller", "Smaller brush", "q", Command::SizeBy(-1).into()),
            ("larger", "Larger brush", "w", Command::SizeBy(1).into()),
            ("round", "Round brush", "shift+b", Command::Shape(Shape::Round).into()),
            ("square", "Square brush", "shift+u", Command::Shape(Shape::Square).into()),
            ("spray", "Spray", "shift+s", Command::Shape(Shape::Spray).into()),
            ("symmetry", "Next symmetry", "m", Command::NextSymmetry.into()),
        ]),
    ]
}

#[rustfmt::skip]
fn time() -> Menu {
    vec![
        (Section::Inline("stepping"), vec![
            ("play", "Play or pause", "/", Command::Play.into()),
            ("step", "One generation", "space", Command::Step.into()),
            ("step_back", "One back", "backspace", Command::StepBack.into()),
        ]),
        (Section::Inline("speed"), vec![
            ("faster", "Faster", "[", Command::Pace(0.5).into()),
            ("slower", "Slower", "]", Command::Pace(2.0).into()),
        ]),
        (Section::Inline("jumping"), vec![
            ("restart", "Back to the start", "r", Command::Restart.into()),
            ("go_to", "Go to a generation…", "ctrl+g", Command::Dialog(Dialog::GoTo).into()),
        ]),
    ]
}

#[rustfmt::skip]
fn rule() -> Menu {
    vec![
        (Section::Inline("writing"), vec![
            ("edit_script", "Edit the script", "ctrl+e", Command::EditScript.into()),
            ("new_script", "New script", "ctrl+n", ScriptCommand::New.into()),
            ("save_script", "Write the script to its file", "f2", ScriptCommand::Save.into()),
            ("edit_outside", "Edit in another program", "ctrl+shift+e", ScriptCommand::EditOutside.into()),
        ]),
        (Section::Inline("wandering"), vec![
            ("surprise", "Surprise me", "shift+n", WanderCommand::Surprise.into()),
            ("mutate", "Mutate…", "shift+m", WanderCommand::Mutate.into()),
        ]),
        (Section::Inline("objects"), vec![
            ("identify", "Identify", "shift+i", FindCommand::Identify.into()),
            ("search", "Start or stop a search", "ctrl+f", FindCommand::Search.into()),
        ]),
        (Section::Inline("rulesets"), vec![
            ("next_ruleset", "Next ruleset", "pagedown", StudioCommand::Cycle(1).into()),
            ("previous_ruleset", "Previous ruleset", "pageup", StudioCommand::Cycle(-1).into()),
            ("keep_cells", "Keep cells between rulesets", "shift+k", Command::KeepCells.into()),
            ("fresh_start", "The ruleset's own start", "n", Command::FreshStart.into()),
        ]),
    ]
}

#[rustfmt::skip]
fn view() -> Menu {
    vec![
        (Section::Inline("zoom"), vec![
            ("zoom_in", "Zoom in", "+ =", Command::Zoom(2.0).into()),
            ("zoom_out", "Zoom out", "-", Command::Zoom(0.5).into()),
            ("fit", "Fit", "f", Command::Fit.into()),
            ("follow", "Follow the pattern", "shift+f", Command::Follow.into()),
        ]),
        (Section::Submenu("Move"), vec![
            ("hand", "Drag to pan", "h", Command::Use(Tool::Hand).into()),
            ("left", "Pan or nudge left", "left", Command::Arrow(-1, 0).into()),
            ("right", "Pan or nudge right", "right", Command::Arrow(1, 0).into()),
            ("up", "Pan or nudge up", "up", Command::Arrow(0, -1).into()),
            ("down", "Pan or nudge down", "down", Command::Arrow(0, 1).into()),
        ]),
        (Section::Submenu("Show"), vec![
            ("layer", "Next layer", "j", Command::NextLayer.into()),
            ("ball", "Globe as a ball", "g", Command::Ball.into()),
            ("colouring", "Organisms' colours", "v", Command::NextColouring.into()),
        ]),
        (Section::Submenu("Panel"), vec![
            ("panel", "Side panel", "tab", Command::Panel.into()),
            ("paint_page", "Paint page", "1", Command::Tab(Tab::Paint).into()),
            ("rule_page", "Rule page", "2", Command::Tab(Tab::Rule).into()),
            ("why_page", "Why page", "3", Command::Tab(Tab::Why).into()),
            ("world_page", "World page", "4", Command::Tab(Tab::World).into()),
            ("library_page", "Library page", "5", Command::Tab(Tab::Library).into()),
            ("script_page", "Script page", "6", Command::Tab(Tab::Script).into()),
            ("finds_page", "Finds page", "7", Command::Tab(Tab::Finds).into()),
        ]),
        (Section::Inline("the window"), vec![
            ("full_screen", "Full screen", "f11", DesktopCommand::FullScreen.into()),
            ("larger_text", "Larger text", "ctrl++ ctrl+=", DesktopCommand::TextSizeBy(1).into()),
            ("smaller_text", "Smaller text", "ctrl+-", DesktopCommand::TextSizeBy(-1).into()),
        ]),
        (Section::Inline("help"), vec![
            ("help", "Help", "f1 ?", Command::Dialog(Dialog::Help).into()),
        ]),
    ]
}
