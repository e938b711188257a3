//! The commands that have a name: each is in a menu and in the help, and can be bound to keys.

use crate::{Command, Outside, Shape, Tab, Tool};

pub const GROUPS: [&str; 6] = ["File", "Edit", "Paint", "Time", "Rule", "View"];

pub struct Action {
    pub group: &'static str,
    /// Its name in `[keys]`. Users' configs hold these, so none may change.
    pub name: &'static str,
    pub label: &'static str,
    /// Its default keys, with spaces between them.
    pub keys: &'static str,
    pub command: Command,
}

#[rustfmt::skip]
pub fn actions() -> Vec<Action> {
    use Command as C;
    let out = C::Outside;
    let groups = [
        vec![
            ("open", "Open…", "ctrl+o", out(Outside::Open)),
            ("open_clipboard", "Open the clipboard", "ctrl+shift+v", out(Outside::OpenClipboard)),
            ("restore", "Restore the autosave", "ctrl+shift+o", out(Outside::Restore)),
            ("save", "Save", "ctrl+s", out(Outside::Save)),
            ("save_as", "Save as…", "ctrl+shift+s", out(Outside::SaveAs)),
            ("screenshot", "Save a picture", "p f12", out(Outside::Screenshot)),
            ("record", "Start or end a GIF", "shift+p f9", out(Outside::Record)),
            ("write_config", "Write config.toml", "ctrl+k", out(Outside::WriteConfig)),
            ("quit", "Quit", "ctrl+q", out(Outside::Quit)),
        ],
        vec![
            ("undo", "Undo", "ctrl+z", C::Undo),
            ("redo", "Redo", "ctrl+y ctrl+shift+z", C::Redo),
            ("select_all", "Select all", "ctrl+a", C::SelectAll),
            ("cut", "Cut", "ctrl+x", C::Cut),
            ("copy", "Copy", "ctrl+c", C::Copy),
            ("paste", "Paste", "ctrl+v", out(Outside::Paste)),
            ("delete", "Delete", "delete", C::Delete),
            ("cancel", "Cancel or deselect", "escape", C::Cancel),
            ("rotate", "Rotate", "z", C::Turn(6)),
            ("flip_x", "Flip left and right", "x", C::Turn(1)),
            ("flip_y", "Flip top and bottom", "y", C::Turn(2)),
            ("invert", "Invert", "i", C::Invert),
            ("random", "Random fill", "d", C::Randomise),
            ("sprinkle", "Sprinkle 1% of the land", "shift+d", C::Sprinkle),
            ("clear", "Clear", "c", C::Clear),
            ("remove_organisms", "Remove the organisms", "shift+o", C::RemoveOrganisms),
        ],
        vec![
            ("state_down", "Lower state", ",", C::StateBy(-1)),
            ("state_up", "Higher state", ".", C::StateBy(1)),
            ("smaller", "Smaller brush", "q", C::SizeBy(-1)),
            ("larger", "Larger brush", "w", C::SizeBy(1)),
            ("brush", "Brush", "b", C::Use(Tool::Brush)),
            ("line", "Line", "l", C::Use(Tool::Line)),
            ("rectangle", "Rectangle", "u", C::Use(Tool::Rectangle)),
            ("fill", "Flood fill", "k", C::Use(Tool::Fill)),
            ("toggle", "Toggle a cell", "t", C::Use(Tool::Toggle)),
            ("eyedropper", "Eyedropper", "e", C::Use(Tool::Eyedropper)),
            ("select", "Select and move", "s", C::Use(Tool::Select)),
            ("organisms", "Drop organisms", "o", C::Use(Tool::Organisms)),
            ("stamp", "Next stamp", "a", C::NextStamp),
            ("round", "Round brush", "shift+b", C::Shape(Shape::Round)),
            ("square", "Square brush", "shift+u", C::Shape(Shape::Square)),
            ("spray", "Spray", "shift+s", C::Shape(Shape::Spray)),
            ("symmetry", "Next symmetry", "m", C::NextSymmetry),
        ],
        vec![
            ("play", "Play or pause", "/", C::Play),
            ("step", "One generation", "space", C::Step),
            ("step_back", "One back", "backspace", C::StepBack),
            ("faster", "Faster", "[", C::Pace(0.5)),
            ("slower", "Slower", "]", C::Pace(2.0)),
            ("restart", "Back to the start", "r", C::Restart),
        ],
        vec![
            ("next_ruleset", "Next ruleset", "pagedown", out(Outside::Cycle(1))),
            ("previous_ruleset", "Previous ruleset", "pageup", out(Outside::Cycle(-1))),
            ("keep_cells", "Keep cells between rulesets", "shift+k", C::KeepCells),
            ("fresh_start", "The ruleset's own start", "n", C::FreshStart),
            ("edit_script", "Edit the script", "ctrl+e", out(Outside::EditScript)),
            ("new_script", "New script", "ctrl+n", out(Outside::NewScript)),
        ],
        vec![
            ("zoom_in", "Zoom in", "+ =", C::Zoom(2.0)),
            ("zoom_out", "Zoom out", "-", C::Zoom(0.5)),
            ("fit", "Fit", "f", C::Fit),
            ("follow", "Follow the pattern", "shift+f", C::Follow),
            ("ball", "Globe as a ball", "g", C::Ball),
            ("hand", "Drag to pan", "h", C::Use(Tool::Hand)),
            ("left", "Pan left", "left", C::Pan(0.1, 0.0)),
            ("right", "Pan right", "right", C::Pan(-0.1, 0.0)),
            ("up", "Pan up", "up", C::Pan(0.0, 0.1)),
            ("down", "Pan down", "down", C::Pan(0.0, -0.1)),
            ("colouring", "Organisms' colours", "v", C::NextColouring),
            ("panel", "Side panel", "tab", C::Panel),
            ("paint_page", "Paint page", "1", C::Tab(Tab::Paint)),
            ("rule_page", "Rule page", "2", C::Tab(Tab::Rule)),
            ("why_page", "Why page", "3", C::Tab(Tab::Why)),
            ("world_page", "World page", "4", C::Tab(Tab::World)),
            ("library_page", "Library page", "5", C::Tab(Tab::Library)),
            ("help", "Help", "f1 ?", C::Help),
        ],
    ];
    let in_group = |(group, actions): (&'static str, Vec<_>)| {
        actions.into_iter().map(move |(name, label, keys, command)| Action { group, name, label, keys, command })
    };
    GROUPS.into_iter().zip(groups).flat_map(in_group).collect()
}
