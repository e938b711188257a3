//! When the user's work goes to disk: soon after an edit, now and then while it runs on, and before it is closed.

use crate::jobs::Job;
use crate::shelf::Shelf;
use cellweave_diagnostic::Result;
use cellweave_editor::{Board, Editor, Notices, Versions};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The least time from one save to the next.
const AFTER_EDIT: Duration = Duration::from_secs(2);
const WHILE_RUNNING: Duration = Duration::from_secs(60);
/// A large world waits this long for each byte, so that saving it does not take all the time.
const PER_BYTE: Duration = Duration::from_nanos(500);

pub struct Autosave {
    /// Without one, nothing is saved.
    shelf: Option<Arc<Shelf>>,
    /// The editor's versions at the last save.
    saved: Versions,
    last_ended: Instant,
    running_jobs: usize,
    /// Failures in a row are told only once.
    has_failed: bool,
}

pub struct AutosaveJob {
    shelf: Arc<Shelf>,
    board: Board,
}

impl Job for AutosaveJob {
    type Output = ();

    fn run(self) -> Result<()> {
        // A board that has died out or been cleared must not take the place of what it was.
        if self.board.scene.is_empty() {
            return Ok(());
        }
        self.shelf.put(self.board.number, &self.board.scene).map_err(|error| error.during("the autosave failed"))
    }
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            shelf: folder.map(|folder| Shelf::new(folder).into()),
            saved: Versions::default(),
            last_ended: Instant::now(),
            running_jobs: 0,
            has_failed: false,
        }
    }

    /// What Restore would open.
    pub fn earlier(&self, editor: &Editor) -> Option<PathBuf> {
        self.shelf.as_ref()?.newest_but(editor.board_number())
    }

    /// Cells that are being dragged are not in the world, so it waits for the drag to end.
    fn has_work(&self, editor: &Editor) -> bool {
        self.shelf.is_some() && editor.is_edited() && editor.versions() != self.saved && !editor.is_dragging()
    }

    /// How long until a save is due.
    pub fn wait(&self, editor: &Editor) -> Option<Duration> {
        if self.running_jobs > 0 || !self.has_work(editor) {
            return None;
        }
        let usual = if editor.versions().edits == self.saved.edits { WHILE_RUNNING } else { AFTER_EDIT };
        let bytes = editor.scene().bytes() + editor.scene().shared_bytes();
        let pause = usual.max(PER_BYTE.mul_f64(bytes as f64));
        Some(pause.saturating_sub(self.last_ended.elapsed()))
    }

    /// For the board in the editor, if it has anything unsaved.
    pub fn job_for_present(&mut self, editor: &Editor) -> Option<AutosaveJob> {
        if !self.has_work(editor) {
            return None;
        }
        self.saved = editor.versions();
        self.job_for(Board { number: editor.board_number(), scene: editor.scene().clone() })
    }

    pub fn job_for(&mut self, board: Board) -> Option<AutosaveJob> {
        let shelf = self.shelf.clone()?;
        self.running_jobs += 1;
        Some(AutosaveJob { shelf, board })
    }

    pub fn ended(&mut self, result: Result<()>, notices: &mut Notices) {
        self.running_jobs -= 1;
        self.last_ended = Instant::now();
        let had_failed = self.has_failed;
        self.has_failed = result.is_err();
        if let Err(error) = result {
            // So that it is tried again, at the latest when the window closes.
            self.saved.scene = 0;
            if !had_failed {
                notices.alarm(error);
            }
        }
    }
}
