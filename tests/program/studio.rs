//! The window's worker with its files, driven by commands with no display.

use crate::support::{Folder, assert_has, wait_for};
use cellweave_core::internal::Progress;
use cellweave_editor::{Command, Outside, Status};
use cellweave_scene::{Assets, Request, Workspace};
use cellweave_studio::{Opening, Studio};
use std::sync::Arc;

static NOTHING: include_dir::Dir = include_dir::Dir::new("", &[]);
const SCRIPT: &str = "const P = param(\"p\", 1, 0, 3); #{ max_state: 3, start_rule: |x, y| x, conditions: [|n, s| P] }";

struct Desk {
    studio: Studio,
    folder: Folder,
    status: Option<Status>,
}

impl Desk {
    fn new(config: &str) -> Self {
        let folder = Folder::new();
        folder.write("config.toml", config).write("rule.rhai", SCRIPT);
        let rust = Default::default();
        let ruleset = String::new();
        let policy = Arc::new(cellweave_organisms::Learner);
        let assets = Assets { scripts: &NOTHING, examples: &NOTHING, config: "", earth: &[], rust, ruleset, policy };
        let request = Request { config: Some(folder.path("config.toml")), ..Request::default() };
        let workspace = Workspace::new(assets.into(), request, &mut Vec::new()).unwrap();
        let scene = workspace.scene(&Progress::default(), &mut Vec::new()).unwrap();
        let opening = Opening { workspace, scene, save_to: None, notices: Vec::new(), autosaves: None };
        let mut desk = Self { studio: Studio::start(opening, || {}).unwrap(), folder, status: None };
        desk.studio.send(Command::Resize(400, 300));
        desk.until("the first frame", |status| status.view.width > 0);
        desk
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Status) -> bool) -> Status {
        wait_for(what, || {
            self.status = self.studio.take_frame().map(|frame| frame.status).or(self.status.take());
            self.status.clone().filter(&holds)
        })
    }

    fn is_told(&mut self, part: &str) -> Status {
        self.until(part, |status| status.notices.iter().any(|notice| notice.text.contains(part)))
    }
}

#[test]
fn a_config_is_taken_up_whole_once_all_mistakes_are_mended() {
    let base = "paused = true\nenv_height = 1\n";
    let mut desk = Desk::new(&format!("{base}ruleset = 'rule.rhai'\nenv_width = 4"));
    desk.folder.write("other.rhai", "#{ max_state: 2, conditions: [|n, s| P");
    desk.folder.write("config.toml", format!("{base}ruleset = 'other.rhai'\nenv_width = 6\n[params]\nq = 2"));
    let status = desk.until("the script's mistake", |status| {
        status.fault.as_ref().is_some_and(|fault| fault.contains("other.rhai, line 1"))
    });
    assert_eq!((status.size, &status.now.census[..]), ((4, 1), &[1, 1, 1, 1][..]));

    desk.folder.write("other.rhai", SCRIPT.replace("max_state: 3", "max_state: 2"));
    let status = desk.is_told("clamped");
    assert_eq!((status.size, &status.now.census[..]), ((6, 1), &[3, 1, 2][..]));
    assert_has(&status.fault.unwrap(), &["config.toml, line 6", "`q`"]);

    desk.folder.write("config.toml", format!("{base}ruleset = 'other.rhai'\nenv_width = 6\n[params]\np = 2"));
    desk.until("the param", |status| status.fault.is_none() && status.entry.params[0].value == 2.0);
}

#[test]
fn a_failed_save_or_load_changes_nothing_and_a_load_is_undone() {
    let mut desk = Desk::new("paused = true\nenv_width = 4\nenv_height = 1\nruleset = 'rule.rhai'");
    desk.folder.write("bad.rle", "x = 1, y = 1\n?!").write("good.rle", "x = 3, y = 1, rule = B3/S23\n3o!");
    let [bad, good, nowhere] = ["bad.rle", "good.rle", "missing/out.rle"].map(|name| desk.folder.path(name));
    desk.studio.send(Command::Outside(Outside::SaveTo(nowhere)));
    desk.is_told("its folder does not exist");
    desk.studio.send(Command::Outside(Outside::OpenPath(bad)));
    assert_eq!(desk.is_told("bad.rle, line 2").edits, 0);
    desk.studio.send(Command::Outside(Outside::OpenPath(good)));
    desk.until("the plane", |status| status.now.census == [0, 3]);
    desk.studio.send(Command::Undo);
    desk.until("the old world", |status| status.now.census == [1, 1, 1, 1]);
}

#[test]
fn speed_doubles_past_a_trillion_on_the_plane_and_a_jump_can_be_stopped() {
    let mut desk = Desk::new("ruleset = 'B3/S23'\nedges = 'infinite'\n[start]\nplace = 'gosper-gun@0,0'");
    desk.studio.send(Command::Follow);
    (0..45).for_each(|_| desk.studio.send(Command::Pace(0.5)));
    let status = desk.until("a trillion generations", |status| status.now.generation > 10u64.pow(12));
    assert!(status.view.scale < 1e-8);
    // Chaos that fills its light cone is beyond HashLife, so this jump would never end.
    desk.studio.send(Command::Clear);
    desk.studio.send(Command::Ruleset("B34/S34".into()));
    desk.until("the other rule", |status| status.entry.source.name == "B34/S34");
    desk.studio.send(Command::Randomise);
    desk.until("the soup", |status| status.now.census[1] > 0);
    std::thread::sleep(std::time::Duration::from_millis(300));
    desk.studio.send(Command::Play);
    desk.until("the pause", |status| !status.playing);
}
