//! A GIF of what the window shows.

use crate::saving::{free_path, shown};
use cellweave_diagnostic::Result;
use cellweave_editor::Editor;
use cellweave_picture::{Animation, View};
use cellweave_storage::AtomicFile;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const FRAMES_PER_SECOND: f64 = 20.0;

pub struct Recording {
    animation: Animation<AtomicFile>,
    path: PathBuf,
    /// The view, where it shows a whole world; otherwise the recording follows the window's.
    fixed_view: Option<View>,
    /// The scene's version in the last frame.
    version: Option<u64>,
    next_frame: Instant,
}

impl Recording {
    pub fn begin(editor: &Editor) -> Result<Self> {
        let path = free_path(editor.scene(), "gif");
        let view = editor.picture_view();
        let animation = Animation::new(AtomicFile::create(&path)?, &view, FRAMES_PER_SECOND)?;
        let whole_world = editor.scene().world.rect().map(|rect| View::of(rect, view.scale, view.tiling));
        let fixed_view = whole_world.filter(|whole| *whole == view);
        let mut recording = Self { animation, path, fixed_view, version: None, next_frame: Instant::now() };
        recording.keep_up(editor)?;
        Ok(recording)
    }

    pub fn frames(&self) -> u64 {
        self.animation.frames
    }

    /// Adds a frame if the scene has changed, but no more of them than the GIF shows in the same time.
    pub fn keep_up(&mut self, editor: &Editor) -> Result<()> {
        let version = Some(editor.versions().scene);
        let now = Instant::now();
        if version == self.version || now < self.next_frame {
            return Ok(());
        }
        self.version = version;
        // A little early, so that a world at the GIF's own speed loses no generation to jitter.
        self.next_frame = now + Duration::from_secs_f64(0.7 / FRAMES_PER_SECOND);
        let view = self.fixed_view.unwrap_or(editor.picture_view());
        self.animation.add(&editor.subject(), &view).map_err(|error| error.in_file(self.path.display()))
    }

    /// Gives what to tell the user.
    pub fn finish(self) -> Result<String> {
        let frames = self.frames();
        let file = self.animation.finish().map_err(|error| error.in_file(self.path.display()))?;
        file.commit()?;
        Ok(format!("Saved {} with {frames} frames", shown(&self.path)))
    }
}
