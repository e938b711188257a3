//! The commands that have a name: each is in a menu and in the help, and can be bound to keys.

use crate::brush::{Shape, Tool};
use crate::command::{Command, DesktopCommand, Request, StudioCommand, Tab};
use cellweave_engine::Turn;

pub const GROUPS: [&str; 6] = ["File", "Edit", "Paint", "Time", "Rule", "View"];

pub struct Action {
    pub group: &'static str,
    /// Its name in `[keys]`. Users' configs hold these, so none may change.
    pub name: &'static str,
    pub label: &'static str,
    /// Its default keys, with spaces between them.
    pub keys: &'static str,
    pub request: Request,
}

#[rustfmt::skip]
pub fn actions() -> Vec<Action> {
    let groups = [
        vec![
            ("open", "Open…", "ctrl+o", DesktopCommand::Open.into()),
            ("open_clipboard", "Open the clipboard", "ctrl+shift+v", DesktopCommand::OpenClipboard.into()),
            ("restore", "Restore the autosave", "ctrl+shift+o", StudioCommand::Restore.into()),
            ("save", "Save", "ctrl+s", StudioCommand::Save.into()),
            ("save_as", "Save as…", "ctrl+shift+s", StudioCommand::SaveAs.into()),
            ("screenshot", "Save a picture", "p f12", StudioCommand::Screenshot.into()),
            ("record", "Start or end a GIF", "shift+p f9", StudioCommand::Record.into()),
            ("write_config", "Write config.toml", "ctrl+k", StudioCommand::WriteConfig.into()),
            ("quit", "Quit", "ctrl+q", DesktopCommand::Quit.into()),
        ],
        vec![
            ("undo", "Undo", "ctrl+z", Command::Undo.into()),
            ("redo", "Redo", "ctrl+y ctrl+shift+z", Command::Redo.into()),
            ("select_all", "Select all", "ctrl+a", Command::SelectAll.into()),
            ("cut", "Cut", "ctrl+x", Command::Cut.into()),
            ("copy", "Copy", "ctrl+c", Command::Copy.into()),
            ("paste", "Paste", "ctrl+v", DesktopCommand::Paste.into()),
            ("delete", "Delete", "delete", Command::Delete.into()),
            ("cancel", "Cancel or deselect", "escape", Command::Cancel.into()),
            ("rotate", "Rotate", "z", Command::Turn(Turn::CLOCKWISE).into()),
            ("flip_x", "Flip left and right", "x", Command::Turn(Turn::FLIP_X).into()),
            ("flip_y", "Flip top and bottom", "y", Command::Turn(Turn::FLIP_Y).into()),
            ("invert", "Invert", "i", Command::Invert.into()),
            ("random", "Random fill", "d", Command::Randomise.into()),
            ("sprinkle", "Sprinkle 1% of the land", "shift+d", Command::Sprinkle.into()),
            ("clear", "Clear", "c", Command::Clear.into()),
            ("remove_organisms", "Remove the organisms", "shift+o", Command::RemoveOrganisms.into()),
        ],
        vec![
            ("state_down", "Lower state", ",", Command::StateBy(-1).into()),
            ("state_up", "Higher state", ".", Command::StateBy(1).into()),
            ("smaller", "Smaller brush", "q", Command::SizeBy(-1).into()),
            ("larger", "Larger brush", "w", Command::SizeBy(1).into()),
            ("brush", "Brush", "b", Command::Use(Tool::Brush).into()),
            ("line", "Line", "l", Command::Use(Tool::Line).into()),
            ("rectangle", "Rectangle", "u", Command::Use(Tool::Rectangle).into()),
            ("fill", "Flood fill", "k", Command::Use(Tool::Fill).into()),
            ("toggle", "Toggle a cell", "t", Command::Use(Tool::Toggle).into()),
            ("eyedropper", "Eyedropper", "e", Command::Use(Tool::Eyedropper).into()),
            ("select", "Select and move", "s", Command::Use(Tool::Select).into()),
            ("organisms", "Drop organisms", "o", Command::Use(Tool::Organisms).into()),
            ("stamp", "Next stamp", "a", Command::NextStamp.into()),
            ("round", "Round brush", "shift+b", Command::Shape(Shape::Round).into()),
            ("square", "Square brush", "shift+u", Command::Shape(Shape::Square).into()),
            ("spray", "Spray", "shift+s", Command::Shape(Shape::Spray).into()),
            ("symmetry", "Next symmetry", "m", Command::NextSymmetry.into()),
        ],
        vec![
            ("play", "Play or pause", "/", Command::Play.into()),
            ("step", "One generation", "space", Command::Step.into()),
            ("step_back", "One back", "backspace", Command::StepBack.into()),
            ("faster", "Faster", "[", Command::Pace(0.5).into()),
            ("slower", "Slower", "]", Command::Pace(2.0).into()),
            ("restart", "Back to the start", "r", Command::Restart.into()),
        ],
        vec![
            ("next_ruleset", "Next ruleset", "pagedown", StudioCommand::Cycle(1).into()),
            ("previous_ruleset", "Previous ruleset", "pageup", StudioCommand::Cycle(-1).into()),
            ("keep_cells", "Keep cells between rulesets", "shift+k", Command::KeepCells.into()),
            ("fresh_start", "The ruleset's own start", "n", Command::FreshStart.into()),
            ("edit_script", "Edit the script", "ctrl+e", StudioCommand::EditScript.into()),
            ("new_script", "New script", "ctrl+n", StudioCommand::NewScript.into()),
        ],
        vec![
            ("zoom_in", "Zoom in", "+ =", Command::Zoom(2.0).into()),
            ("zoom_out", "Zoom out", "-", Command::Zoom(0.5).into()),
            ("fit", "Fit", "f", Command::Fit.into()),
            ("follow", "Follow the pattern", "shift+f", Command::Follow.into()),
            ("ball", "Globe as a ball", "g", Command::Ball.into()),
            ("hand", "Drag to pan", "h", Command::Use(Tool::Hand).into()),
            ("left", "Pan left", "left", Command::Pan(0.1, 0.0).into()),
            ("right", "Pan right", "right", Command::Pan(-0.1, 0.0).into()),
            ("up", "Pan up", "up", Command::Pan(0.0, 0.1).into()),
            ("down", "Pan down", "down", Command::Pan(0.0, -0.1).into()),
            ("layer", "Next layer", "j", Command::NextLayer.into()),
            ("colouring", "Organisms' colours", "v", Command::NextColouring.into()),
            ("panel", "Side panel", "tab", Command::Panel.into()),
            ("paint_page", "Paint page", "1", Command::Tab(Tab::Paint).into()),
            ("rule_page", "Rule page", "2", Command::Tab(Tab::Rule).into()),
            ("why_page", "Why page", "3", Command::Tab(Tab::Why).into()),
            ("world_page", "World page", "4", Command::Tab(Tab::World).into()),
            ("library_page", "Library page", "5", Command::Tab(Tab::Library).into()),
            ("help", "Help", "f1 ?", Command::Help.into()),
        ],
    ];
    let in_group = |(group, actions): (&'static str, Vec<_>)| {
        actions.into_iter().map(move |(name, label, keys, request)| Action { group, name, label, keys, request })
    };
    GROUPS.into_iter().zip(groups).flat_map(in_group).collect()
}
