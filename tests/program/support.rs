//! An empty folder in which to run the program.

use cellweave_engine::{Random, Stream};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cellweave");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Waits for something to come about. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(40), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// Seeded choices.
pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed, Stream::Tools, 0, 0))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.between(0, limit as i64 - 1) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes by renaming, as careful editors do.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path("new.tmp"), content).unwrap();
        std::fs::rename(self.path("new.tmp"), self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        text(&std::fs::read(self.path(name)).unwrap_or_default())
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path("")).unwrap().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    /// A program that runs here, and sees none of the user's own files.
    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.path("")).env("HOME", self.path("home"));
        ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "DISPLAY", "WAYLAND_DISPLAY", "VISUAL"]
            .iter()
            .for_each(|name| _ = command.env_remove(name));
        command
    }

    pub fn output(&self, words: &str) -> Output {
        self.command(PROGRAM, words).output().unwrap()
    }

    /// The standard output of another program, which must succeed.
    #[track_caller]
    pub fn tool(&self, program: &str, words: &str) -> String {
        let output = self.command(program, words).output().unwrap_or_else(|error| panic!("{program}: {error}"));
        assert!(output.status.success(), "{program} {words}\n{}", text(&output.stderr));
        text(&output.stdout)
    }

    #[track_caller]
    pub fn ok(&self, words: &str) -> String {
        self.tool(PROGRAM, words)
    }

    /// The notes of a command that must succeed.
    #[track_caller]
    pub fn notes(&self, words: &str) -> String {
        let output = self.output(words);
        assert!(output.status.success(), "{words}\n{}", text(&output.stderr));
        text(&output.stderr)
    }

    /// The message of a command that must be refused.
    #[track_caller]
    pub fn refused(&self, words: &str) -> String {
        let output = self.output(words);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {:?}\n{}", output.status, text(&output.stderr));
        text(&output.stderr)
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("run --json {words}"))).unwrap()
    }

    /// The rows of the layer that is shown after a run.
    #[track_caller]
    pub fn values(&self, words: &str) -> Vec<Vec<f64>> {
        self.ok(&format!("run {words} -o values.csv"));
        self.read("values.csv")
            .lines()
            .map(|line| line.split(',').map(|value| value.parse().unwrap()).collect())
            .collect()
    }

    /// The rows of states after a run.
    #[track_caller]
    pub fn board(&self, words: &str) -> Vec<Vec<u8>> {
        self.ok(&format!("run {words} -o board.csv"));
        self.read("board.csv")
            .lines()
            .map(|line| line.split(',').map(|s| s.trim_matches('"').parse::<u8>().unwrap()).collect())
            .collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}
