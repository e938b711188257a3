//! The studio on a host of the tests' own: no display, no disk and no thread.

mod drafts;
mod exploring;
mod host;
mod offloading;
mod reloading;
mod saving;
mod sharing;
mod work;

use crate::{Host, Lane, Opening, Studio};
use cellweave_assets::built_in;
use cellweave_diagnostic::Error;
use cellweave_engine::{Progress, Ruleset, Size};
use cellweave_protocol::{
    Button, Chord, Command, FileChoice, Frame, Message, Notice, Prompt, Request, ScriptCommand, ScriptView, Standing,
    Status, WorkCommand, WorkItem, WorkKind, wire,
};
use cellweave_recipe::{Assets, Environment, Flags, Recipe};
use cellweave_scene::{RustRuleset, Scene};
use cellweave_storage::Storage;
use host::TestHost;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Its start is the states 0, 1, 2, 3 from the left.
const RAMP: &str = "const P = param(\"p\", 1, 0, 3); #{ max_state: 3, start_rule: |x, y| x, conditions: [|n, s| P] }";
/// Its start is all 1.
const FULL: &str = "const P = param(\"p\", 1, 0, 3); #{ max_state: 3, start_rule: |x, y| 1, conditions: [|n, s| P] }";
/// It starts empty, and what is painted fades to state 1.
const FADING: &str = "#{ max_state: 3, conditions: [|n, s| if s > 1 { s - 1 } else { s }] }";
const SMALL: &str = "paused = true\nenv_width = 4\nenv_height = 1\n";

/// All that passes between the interface and the studio goes this way, as it would to a worker.
fn across_the_wire<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap()
}

/// A user at a window.
struct Desk {
    studio: Studio,
    host: Arc<TestHost>,
    environment: Environment,
}

impl Desk {
    /// In a small world, under the script of this name.
    fn under(script: &str) -> Self {
        Self::new(&format!("{SMALL}ruleset = '{script}.rhai'"))
    }

    fn new(config: &str) -> Self {
        let touchy = RustRuleset(Arc::new(|params| {
            assert!(params.integer("p", 0, 0, 1) == 0, "p is too much");
            Ruleset::new().condition(|_, s| s)
        }));
        let assets = Assets { rust: [("touchy".into(), touchy)].into(), ruleset: "B3/S23".into(), ..built_in() };
        let environment = Environment::in_memory(assets);
        for (name, text) in [("config.toml", config), ("ramp.rhai", RAMP), ("full.rhai", FULL), ("fading.rhai", FADING)]
        {
            environment.storage.write(name.as_ref(), text.as_bytes()).unwrap();
        }
        Self::open(environment, Duration::from_secs(1_700_000_000), None)
    }

    fn open(environment: Environment, date: Duration, save_to: Option<PathBuf>) -> Self {
        Self::open_with(Flags::default(), environment, date, save_to)
    }

    fn open_with(flags: Flags, environment: Environment, date: Duration, save_to: Option<PathBuf>) -> Self {
        let notes = &mut Vec::new();
        let recipe = Recipe::read(environment.clone(), flags, notes).unwrap();
        let description = recipe.workspace.describe(&recipe.flags, notes).unwrap();
        let scene = recipe.workspace.build(&description, &Progress::default(), notes).unwrap();
        let host = Arc::new(TestHost::default());
        host.pass(date);
        let opening =
            Opening { recipe, scene, notes: Vec::new(), is_paused: None, save_to, data_folder: Some("data".into()) };
        let mut desk = Self { studio: Studio::new(opening, host.clone()).unwrap(), host, environment };
        desk.ask(Command::Resize(Size::new(80, 60)));
        desk
    }

    /// Another window on the same files. Putting it in this one's place is a crash.
    fn another(&self) -> Self {
        Self::open(self.environment.clone(), self.host.date() + Duration::from_secs(1), None)
    }

    fn close(&mut self) -> Vec<Error> {
        self.studio.close();
        self.run_jobs();
        self.studio.take_closed().unwrap()
    }

    fn quit_and_return(&mut self) {
        assert_eq!(self.close(), []);
        *self = self.another();
    }

    /// Before any job has run for it.
    fn send(&mut self, request: impl Into<Request>) {
        self.studio.handle(across_the_wire(&request.into()));
    }

    fn ask(&mut self, request: impl Into<Request>) -> &mut Self {
        self.send(request);
        self.run_jobs();
        self
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            let request = self.status().keymap.request(&Chord::parse(key).unwrap());
            self.ask(request.expect(key));
        }
        self
    }

    /// All but a search's, which would not end.
    fn run_jobs(&mut self) {
        while self.run_a_job(|lane| lane != Lane::Background) {}
    }

    fn run_a_job(&mut self, is_open: impl Fn(Lane) -> bool) -> bool {
        let Some(job) = self.host.take_job(is_open) else { return false };
        job.run();
        self.studio.tick();
        true
    }

    /// The studio is ticked only when it has said that it should be.
    fn wait(&mut self, milliseconds: u64) -> &mut Self {
        let mut left = Duration::from_millis(milliseconds);
        while let Some(wait) =
            self.studio.wait().map(|wait| wait.max(Duration::from_millis(1))).filter(|&wait| wait <= left)
        {
            self.host.pass(wait);
            left -= wait;
            self.studio.tick();
            self.run_jobs();
        }
        self.host.pass(left);
        self
    }

    fn frame(&mut self) -> Frame {
        wire::decode(&wire::encode(&self.studio.frame(Vec::new()))).unwrap()
    }

    fn status(&mut self) -> Status {
        self.frame().status
    }

    fn scene(&self) -> &Scene {
        self.studio.scene()
    }

    fn board(&self) -> String {
        digits(self.scene())
    }

    fn running_text(&self) -> &str {
        self.scene().ruleset.source.text().unwrap()
    }

    fn fault(&mut self) -> String {
        self.status().fault.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    #[track_caller]
    fn is_told(&mut self, part: &str) -> Notice {
        let text = |notice: &Notice| match &notice.message {
            Message::Success(text) => text.clone(),
            Message::Note(note) => note.render(|_| None),
            Message::Warning(error) | Message::Error(error) => error.to_string(),
        };
        let notices = self.status().notices;
        let found = notices.iter().find(|notice| text(notice).contains(part));
        found.unwrap_or_else(|| panic!("`{part}` is not in {:?}", Vec::from_iter(notices.iter().map(text)))).clone()
    }

    fn paint(&mut self, x: i64) -> &mut Self {
        let pointer = self.status().view.place_of(x, 0);
        self.ask(Command::Point(pointer)).ask(Command::Press(Button::Left)).ask(Command::Release)
    }

    /// Without a pause.
    fn type_in(&mut self, text: &str) -> &mut Self {
        let ScriptView { id, edition, .. } = self.frame().script;
        self.ask(ScriptCommand::Type { script: id, edition, text: text.into() })
    }

    fn page(&mut self) -> (Standing, String) {
        let script = self.frame().script;
        (script.standing, script.text.unwrap().to_string())
    }

    fn choose(&mut self, ruleset: &str) -> &mut Self {
        self.ask(Command::Ruleset(ruleset.into()))
    }

    fn work(&mut self, kind: WorkKind) -> Vec<WorkItem> {
        self.frame().work.items.iter().filter(|item| item.kind == kind).cloned().collect()
    }

    /// The texts of the drafts in My work, the newest first, as opening them shows them.
    fn drafts(&mut self) -> Vec<String> {
        let drafts = self.work(WorkKind::Draft).into_iter();
        drafts.map(|draft| self.ask(WorkCommand::Open(draft.id)).page().1).collect()
    }

    /// The same for the drawings of all boards.
    fn drawings(&mut self) -> Vec<String> {
        let mut drawings = Vec::new();
        for board in self.work(WorkKind::Board) {
            for drawing in board.drawings {
                drawings.push(self.ask(WorkCommand::OpenDrawing(board.id.clone(), drawing.name)).board());
            }
        }
        drawings
    }

    fn storage(&self) -> &Storage {
        &self.environment.storage
    }

    fn read(&self, name: &str) -> String {
        self.storage().text(name.as_ref()).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.storage().exists(name.as_ref())
    }

    /// As another program would.
    fn write(&mut self, name: &str, text: impl AsRef<[u8]>) -> &mut Self {
        let path = Path::new(name);
        self.storage().create_folder(path.parent().unwrap()).unwrap();
        self.storage().write(path, text.as_ref()).unwrap();
        self.notice_the_files()
    }

    fn remove(&mut self, name: &str) -> &mut Self {
        self.storage().remove(name.as_ref()).unwrap();
        self.notice_the_files()
    }

    fn notice_the_files(&mut self) -> &mut Self {
        self.studio.files_changed();
        self.wait(100)
    }

    fn configure(&mut self, text: &str) -> &mut Self {
        self.write("config.toml", format!("{SMALL}{text}"))
    }

    fn save_to(&mut self, name: &str) -> &mut Self {
        self.ask(FileChoice::Save.request(name.into(), false))
    }

    fn prompt(&self) -> Prompt {
        self.host.prompts.lock().unwrap().pop().unwrap()
    }
}

fn digits(scene: &Scene) -> String {
    scene.world.read(scene.extent()).cells.iter().map(u8::to_string).collect()
}
