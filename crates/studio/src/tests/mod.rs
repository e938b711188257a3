//! The worker with its files, driven by commands with no display.

mod inventing;

use crate::{Opening, Studio};
use cellweave_engine::{Progress, Ruleset, Size};
use cellweave_protocol::{Button, Command, Frame, Message, Prompt, Status, StudioCommand};
use cellweave_recipe::{Assets, ConfigChoice, Environment, Flags, Workspace};
use cellweave_scene::RustRuleset;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Its start is the states 0, 1, 2, 3 from the left.
const RAMP: &str = "const P = param(\"p\", 1, 0, 3); #{ max_state: 3, start_rule: |x, y| x, conditions: [|n, s| P] }";
/// Its start is all 1.
const FULL: &str = "const P = param(\"p\", 1, 0, 3); #{ max_state: 3, start_rule: |x, y| 1, conditions: [|n, s| P] }";
const SMALL: &str = "paused = true\nenv_width = 4\nenv_height = 1\n";

struct Desk {
    studio: Studio,
    folder: TempDir,
    frame: Option<Frame>,
}

#[track_caller]
fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn fault(status: &Status) -> String {
    status.fault.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

impl Desk {
    fn new(config: &str) -> Self {
        Self::with_autosaves(config, None)
    }

    fn with_autosaves(config: &str, autosaves: Option<&Path>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("config.toml", config), ("ramp.rhai", RAMP), ("full.rhai", FULL)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let touchy = RustRuleset(Arc::new(|params| {
            assert!(params.integer("p", 0, 0, 1) == 0, "p is too much");
            Ruleset::new().condition(|_, s| s)
        }));
        let assets = Assets { rust: [("touchy".into(), touchy)].into(), ..Assets::default() };
        let flags = Flags { config: ConfigChoice::File(folder.path().join("config.toml")), ..Flags::default() };
        let workspace = Workspace::find(Environment::native(assets.into()), &flags, &mut Vec::new()).unwrap();
        let description = workspace.describe(&flags, &mut Vec::new()).unwrap();
        let scene = workspace.build(&description, &Progress::default(), &mut Vec::new()).unwrap();
        let autosaves = autosaves.map(PathBuf::from);
        let opening = Opening { workspace, flags, scene, save_to: None, notes: Vec::new(), autosaves };
        let mut desk = Self { studio: Studio::start(opening, || {}).unwrap(), folder, frame: None };
        desk.studio.edit(Command::Resize(Size::new(400, 300)));
        desk.until("the first frame", |status| status.view.width > 0);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn configure(&self, text: &str) {
        self.write("config.toml", format!("{SMALL}{text}"));
    }

    /// Paints the leftmost cell with state 3.
    fn paint(&self) {
        self.studio.edit(Command::Point(self.frame.as_ref().unwrap().status.view.place_of(0, 0)));
        self.studio.edit(Command::Press(Button::Left));
        self.studio.edit(Command::Release);
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Status) -> bool) -> Status {
        wait_for(what, || {
            self.studio.update_frame(&mut self.frame);
            Some(self.frame.as_ref()?.status.clone()).filter(&holds)
        })
    }

    #[track_caller]
    fn runs(&mut self, name: &str) -> Status {
        self.until(name, |status| status.ruleset.name == name)
    }

    #[track_caller]
    fn is_told(&mut self, part: &str) -> Status {
        let text = |message: &Message| match message {
            Message::Success(text) => text.clone(),
            Message::Note(note) => note.render(|_| None),
            Message::Warning(error) | Message::Error(error) => error.to_string(),
        };
        self.until(part, |status| status.notices.iter().any(|notice| text(&notice.message).contains(part)))
    }
}

#[test]
fn a_swapped_ruleset_gets_its_start_unless_the_board_is_the_users() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'"));
    desk.studio.edit(Command::Step);
    desk.configure("ruleset = 'full.rhai'");
    let status = desk.runs("full");
    assert_eq!((status.now.generation, &status.now.census[..]), (0, &[0, 4, 0, 0][..]));

    desk.write("full.rhai", format!("// edited\n{RAMP}"));
    assert_eq!(desk.is_told("Reloaded").now.census, [0, 4, 0, 0], "an edit keeps the cells");

    desk.paint();
    desk.configure("ruleset = 'ramp.rhai'");
    assert_eq!(desk.is_told("has taken over the cells").now.census, [0, 3, 0, 1]);
}

#[test]
fn a_config_is_taken_up_whole_once_all_mistakes_are_mended() {
    let base = "paused = true\nenv_height = 1\n";
    let mut desk = Desk::new(&format!("{base}ruleset = 'ramp.rhai'\nenv_width = 4"));
    desk.paint();
    desk.write("other.rhai", "#{ max_state: 2, conditions: [|n, s| P");
    desk.write("config.toml", format!("{base}ruleset = 'other.rhai'\nenv_width = 6\n[params]\nq = 2"));
    let status = desk.until("the script's mistake", |status| fault(status).contains("other.rhai, line 1"));
    assert_eq!((status.size.width, &status.now.census[..]), (4, &[0, 1, 1, 2][..]));

    let mended = RAMP.replace("max_state: 3", "max_state: 2");
    desk.write("other.rhai", &mended);
    let status = desk.is_told("clamped");
    assert_eq!((status.size.width, &status.now.census[..]), (6, &[2, 1, 3][..]));
    assert!(fault(&status).contains("config.toml, line 6") && fault(&status).contains("`q`"), "{}", fault(&status));

    desk.write("other.rhai", mended.replace("\"p\"", "\"q\""));
    desk.until("the param", |status| status.fault.is_none() && status.ruleset.params[0].value == 2.0);
}

#[test]
fn a_config_that_fails_stays_on_show_but_holds_up_no_other_script() {
    for mistake in ["ruleset = 'broken.rhai'", "ruleset = 'ramp.rhai'\n[start]\nplace = 'nothing@0,0'"] {
        let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'"));
        desk.write("broken.rhai", "#{");
        desk.configure(mistake);
        desk.until("the mistake", |status| status.fault.is_some());
        desk.studio.edit(Command::Param("p".into(), 2.0));
        assert!(desk.until("the param", |status| status.ruleset.params[0].value == 2.0).fault.is_some());
        desk.write("ramp.rhai", FULL);
        desk.is_told("Reloaded");
    }
}

#[test]
fn writing_a_deleted_config_anew_keeps_the_drawing() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'\n[start]\ncells = [[1, 0]]"));
    desk.paint();
    fs::remove_file(desk.path("config.toml")).unwrap();
    desk.studio.ask(StudioCommand::WriteConfig);
    desk.is_told("Wrote");
    desk.write("ramp.rhai", FULL);
    assert_eq!(desk.is_told("Reloaded").now.census, [2, 1, 0, 1]);
}

#[test]
fn the_configs_params_go_only_to_its_own_ruleset() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'"));
    desk.studio.ask(StudioCommand::OpenPath(desk.path("full.rhai")));
    desk.runs("full");
    desk.configure("ruleset = 'ramp.rhai'\ncell_gap = 5\n[params]\np = 2");
    let status = desk.until("the gap", |status| status.look.style.gap == 5);
    assert_eq!((&status.ruleset.name[..], status.ruleset.params[0].value), ("full", 1.0));
}

#[test]
fn a_config_that_is_deleted_or_emptied_stays_in_force() {
    for lose in [|path: &Path| fs::remove_file(path), |path: &Path| fs::write(path, "\n")] {
        let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'"));
        desk.paint();
        lose(&desk.path("config.toml")).unwrap();
        desk.is_told("stay in force");
        desk.write("ramp.rhai", FULL);
        let status = desk.is_told("Reloaded");
        assert!(!status.playing && status.now.census == [0, 1, 1, 2]);
        desk.configure("ruleset = 'ramp.rhai'\ncell_gap = 5");
        desk.until("the config again", |status| status.look.style.gap == 5);
    }
}

#[test]
fn a_failed_save_or_load_changes_nothing_and_a_load_is_undone() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'"));
    desk.write("bad.rle", "x = 1, y = 1\n?!");
    desk.write("good.rle", "#O Someone\nx = 3, y = 1, rule = B3/S23\n3o!");
    desk.studio.ask(StudioCommand::SaveTo(desk.path("missing/out.rle")));
    desk.is_told("its folder does not exist");
    desk.studio.ask(StudioCommand::OpenPath(desk.path("bad.rle")));
    assert_eq!(desk.is_told("bad.rle, line 2").now.census, [1, 1, 1, 1]);
    desk.studio.ask(StudioCommand::OpenText("x = 1, y = 1\n?!".into()));
    desk.is_told("the clipboard, line 2");

    desk.studio.ask(StudioCommand::OpenPath(desk.path("good.rle")));
    desk.until("the plane", |status| status.now.census == [0, 3]);
    desk.studio.ask(StudioCommand::Save);
    let prompt = wait_for("the dialog", || desk.studio.take_prompts().pop());
    assert!(matches!(prompt, Prompt::ChooseSave(path) if path == desk.path("good.rle")));
    desk.studio.edit(Command::Undo);
    desk.until("the old world", |status| status.now.census == [1, 1, 1, 1]);
}

#[test]
fn a_save_that_fails_at_the_end_is_reported() {
    let blocked = tempfile::NamedTempFile::new().unwrap();
    let mut desk = Desk::with_autosaves(&format!("{SMALL}ruleset = 'ramp.rhai'"), Some(blocked.path()));
    desk.paint();
    let errors = desk.studio.close();
    assert!(errors.iter().any(|error| error.cause().contains("the autosave failed")), "{errors:?}");
}

#[test]
fn a_plugin_that_panics_is_a_fault_like_any_other() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'touchy'"));
    desk.studio.edit(Command::Param("p".into(), 1.0));
    assert!(!desk.until("the fault", |status| fault(status).contains("p is too much")).compiling);
}

#[test]
fn an_open_windows_autosave_is_safe_and_an_untouched_start_takes_no_place() {
    let shelf = tempfile::tempdir().unwrap();
    let open = || Desk::with_autosaves(&format!("{SMALL}ruleset = 'ramp.rhai'"), Some(shelf.path()));
    let mut first = open();
    first.paint();
    first.until("the stroke", |status| status.now.census[3] == 2);
    first.studio.closer().ask_to_quit();
    let is_autosave = |path: &PathBuf| path.extension().is_some();
    let its_file = wait_for("an autosave", || files_in(shelf.path()).into_iter().find(is_autosave));

    let mut idle = open();
    for name in ["full", "ramp", "full"] {
        idle.studio.ask(StudioCommand::OpenPath(idle.path(&format!("{name}.rhai"))));
        idle.runs(name);
    }
    drop(idle);
    assert_eq!(files_in(shelf.path()).len(), 1);

    for _ in 0..13 {
        open().paint();
    }
    assert!(its_file.exists());
    assert_eq!(files_in(shelf.path()).len(), 12, "the open window's, the last to close, and ten before that");
}

#[test]
fn a_painted_board_that_another_start_replaces_can_be_restored() {
    let shelf = tempfile::tempdir().unwrap();
    let mut desk = Desk::with_autosaves(&format!("{SMALL}ruleset = 'ramp.rhai'"), Some(shelf.path()));
    desk.paint();
    desk.studio.ask(StudioCommand::OpenPath(desk.path("full.rhai")));
    desk.runs("full");
    wait_for("its autosave", || files_in(shelf.path()).into_iter().find(|path| path.extension().is_some()));
    desk.studio.ask(StudioCommand::Restore);
    assert_eq!(desk.runs("ramp").now.census, [0, 1, 1, 2]);
    desk.studio.edit(Command::Step);
    desk.studio.close();
    assert_eq!(files_in(shelf.path()).len(), 2, "it is still the user's work");
}

#[test]
fn speed_doubles_past_a_trillion_on_the_plane_and_a_jump_can_be_stopped() {
    let mut desk = Desk::new("ruleset = 'B3/S23'\nedges = 'infinite'\n[start]\nplace = 'gosper-gun@0,0'");
    desk.studio.edit(Command::Follow);
    (0..45).for_each(|_| desk.studio.edit(Command::Pace(0.5)));
    let status = desk.until("a trillion generations", |status| status.now.generation > 10u64.pow(12));
    assert!(status.view.scale < 1e-8);
    // Chaos that fills its light cone is beyond HashLife, so this jump would never end.
    desk.studio.edit(Command::Clear);
    desk.studio.edit(Command::Ruleset("B34/S34".into()));
    desk.runs("B34/S34");
    desk.studio.edit(Command::Randomise);
    desk.until("the soup", |status| status.now.census[1] > 0);
    std::thread::sleep(Duration::from_millis(300));
    desk.studio.edit(Command::Play);
    desk.until("the pause", |status| !status.playing);
}
