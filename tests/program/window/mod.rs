//! Drives the real window under Xvfb, with xdotool.

mod inventing;
mod painting;

use crate::support::{Folder, PROGRAM, text, wait_for};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

const SCREEN: (usize, usize) = (1280, 900);
const WORLD: (usize, usize) = (12, 8);
const CONFIG: &str = "ruleset = 'rule.rhai'\nenv_width = 12\nenv_height = 8\npaused = true\nwin_width = 636\nwin_height = 440\n\
    cell_gap = 2\nbg_colour = '#203040'\ndead_colour = [0, 0, 90]\nalive_colour = [240, 120, 0]\n";
/// States 0 to 3, blended as the config says.
const COLOURS: [[u8; 3]; 4] = [[0, 0, 90], [80, 40, 60], [160, 80, 30], [240, 120, 0]];
const BACKGROUND: [u8; 3] = [0x20, 0x30, 0x40];
const FADING: &str = "#{ max_state: 3, conditions: [|n, s| s - 1] }";

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desk {
    program: Option<Process>,
    _server: Process,
    folder: Folder,
    display: String,
    id: String,
    /// The world on the screen: its top left corner, and the side of a cell.
    board: (usize, usize, usize),
    /// Software drawing takes all cores, so the tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Desk {
    fn new(script: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let folder = Folder::new();
        let mut server = folder
            .command("Xvfb", &format!("-displayfd 1 -noreset -nolisten tcp -screen 0 {}x{}x24", SCREEN.0, SCREEN.1));
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        folder.write("config.toml", CONFIG).write("rule.rhai", script);
        Self {
            program: None,
            _server: server,
            folder,
            display: format!(":{number}"),
            id: String::new(),
            board: (0, 0, 0),
            _turn,
        }
    }

    fn command(&self, program: &str, words: &str) -> Command {
        let mut command = self.folder.command(program, words);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path(""))
            .env("VISUAL", "touch edited")
            .env_remove("DBUS_SESSION_BUS_ADDRESS");
        command
    }

    fn xdotool(&self, words: &str) -> String {
        text(&self.command("xdotool", words).output().unwrap().stdout)
    }

    fn open(&mut self, scale: &str) {
        self.open_with("-o out.rle", scale);
    }

    fn open_with(&mut self, words: &str, scale: &str) {
        self.open_as(self.command(PROGRAM, words).env("WINIT_X11_SCALE_FACTOR", scale));
    }

    fn open_as(&mut self, program: &mut Command) {
        self.program = Some(Process(program.spawn().unwrap()));
        self.id = wait_for("the window", || {
            self.xdotool("search --onlyvisible --name ^cellweave").lines().next().map(String::from)
        });
        self.find_board();
        self.xdotool(&format!("windowfocus --sync {}", self.id));
    }

    fn screenshot(&self) -> Vec<[u8; 3]> {
        self.command("import", "-silent -window root -depth 8 rgb:-").output().unwrap().stdout.as_chunks().0.to_vec()
    }

    /// The top row of the world must be dead.
    fn find_board(&mut self) {
        self.board = wait_for("the cells", || {
            let pixels = self.screenshot();
            let first = 1 + pixels.windows(2).position(|pair| pair == [BACKGROUND, COLOURS[0]])?;
            let side = pixels[first..].iter().position(|&pixel| pixel != COLOURS[0])? + 2;
            (pixels[first + side - 2..][..3] == [BACKGROUND, BACKGROUND, COLOURS[0]]).then_some(())?;
            Some((first % SCREEN.0, first / SCREEN.0, side))
        });
    }

    fn centre(&self, x: usize, y: usize) -> (usize, usize) {
        let (left, top, side) = self.board;
        (left + x * side + side / 2, top + y * side + side / 2)
    }

    fn drag(&self, button: u8, from: (usize, usize), to: (usize, usize)) {
        let from = self.centre(from.0, from.1);
        let to = self.centre(to.0, to.1);
        self.xdotool(&format!(
            "mousemove {} {} mousedown {button} mousemove {} {} mouseup {button}",
            from.0, from.1, to.0, to.1
        ));
    }

    fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    fn saved(&self) -> String {
        std::fs::remove_file(self.folder.path("out.rle")).ok();
        self.keys("ctrl+s");
        wait_for("the saved file", || Some(self.folder.read("out.rle")).filter(|text| !text.is_empty()))
    }

    /// Waits until the saved file has this in it.
    #[track_caller]
    fn expect_saved(&self, part: &str) {
        wait_for(part, || self.saved().contains(part).then_some(()));
    }

    /// Waits until a row has these states, on the screen and in the saved file.
    #[track_caller]
    fn expect_row(&self, y: usize, states: [u8; WORLD.0]) {
        wait_for(&format!("{states:?} on the screen"), || {
            let pixels = self.screenshot();
            let colour = |x| Some(self.centre(x, y)).map(|(x, y)| pixels[y * SCREEN.0 + x]);
            (0..WORLD.0).all(|x| colour(x) == Some(COLOURS[usize::from(states[x])])).then_some(())
        });
        self.saved();
        assert_eq!(self.folder.board("out.rle")[y], states);
    }

    /// The files of the boards in My work, as they last stood.
    fn autosaves(&self) -> Vec<String> {
        let items = std::fs::read_dir(self.folder.path("home/.local/share/cellweave/work")).into_iter().flatten();
        let boards = items.flatten().map(|item| item.path().join("stood.weave")).filter(|path| path.exists());
        boards.map(|path| path.display().to_string()).collect()
    }

    fn pid(&self) -> u32 {
        self.program.as_ref().unwrap().0.id()
    }

    fn exit_status(&mut self) -> Option<i32> {
        wait_for("the end", || self.program.as_mut()?.0.try_wait().unwrap()).code()
    }

    fn shows_an_error(&self) -> bool {
        self.screenshot().windows(100).any(|line| line == [[0xff, 0x8a, 0x80]; 100])
    }
}
