//! A GIF of what the window shows. It is encoded as the world runs, and jobs take its bytes to the file.

use super::names::{free_path, shown};
use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_picture::{Animation, View};
use cellweave_storage::NewFile;
use std::time::Duration;

const FRAMES_PER_SECOND: f64 = 20.0;

#[derive(Default)]
pub struct Recorder {
    /// All but the last have ended, and are still being written.
    recordings: Vec<Recording>,
}

struct Recording {
    /// Until it ends.
    animation: Option<Animation<Vec<u8>>>,
    /// The view, where it shows a whole world; otherwise the recording follows the window's.
    fixed_view: Option<View>,
    /// The scene's version in the last frame.
    version: Option<u64>,
    next_frame: Duration,
    frames: u64,
    unwritten: Vec<u8>,
    /// The file is here or with the task.
    file: Option<Box<dyn NewFile>>,
    writing: Option<Task<Written>>,
}

enum Written {
    SoFar(Box<dyn NewFile>),
    /// With what to tell the user.
    Whole(String),
}

impl Recorder {
    /// How many frames the GIF has, while one is recorded.
    pub fn frames(&self) -> Option<u64> {
        self.recordings.last().filter(|last| last.animation.is_some()).map(|last| last.frames)
    }

    pub fn toggle(&mut self, context: &Context) -> Result<()> {
        if self.frames().is_some() {
            return self.end();
        }
        self.recordings.push(Recording::begin(context)?);
        Ok(())
    }

    pub fn end(&mut self) -> Result<()> {
        let Some(last) = self.recordings.last_mut() else { return Ok(()) };
        let rest = last.animation.take().map(Animation::finish).transpose()?;
        last.unwritten.extend(rest.into_iter().flatten());
        Ok(())
    }

    pub fn tend(&mut self, context: &mut Context) {
        self.recordings.retain_mut(|recording| match recording.tend(context) {
            Ok(goes_on) => goes_on,
            Err(error) => {
                context.alarm(error.during("the GIF was not saved"));
                false
            }
        });
    }
}

impl Recording {
    fn begin(context: &Context) -> Result<Self> {
        let scene = context.editor.scene();
        let view = context.editor.picture_view();
        let animation = Animation::new(Vec::new(), &view, FRAMES_PER_SECOND)?;
        let whole_world = scene.world.rect().map(|rect| View::of(rect, view.scale, view.tiling));
        let name = scene.safe_name();
        let storage = context.library().storage().clone();
        let creating = context.start(Lane::Ordered, move |_| {
            let [path] = free_path(&storage, &name, ["gif"]);
            storage.create(&path).map(Written::SoFar)
        });
        Ok(Self {
            animation: Some(animation),
            fixed_view: whole_world.filter(|whole| *whole == view),
            version: None,
            next_frame: Duration::ZERO,
            frames: 0,
            unwritten: Vec::new(),
            file: None,
            writing: Some(creating),
        })
    }

    /// Says whether there is more to do.
    fn tend(&mut self, context: &mut Context) -> Result<bool> {
        self.keep_up(context)?;
        match context.finished(&mut self.writing).transpose()? {
            Some(Written::Whole(message)) => {
                context.editor.notices.confirm(message);
                return Ok(false);
            }
            Some(Written::SoFar(file)) => self.file = Some(file),
            None => {}
        }
        let has_ended = self.animation.is_none();
        if let Some(mut file) = self.file.take_if(|_| has_ended || !self.unwritten.is_empty()) {
            let bytes = std::mem::take(&mut self.unwritten);
            let frames = self.frames;
            let storage = context.library().storage().clone();
            self.writing = Some(context.start(Lane::Ordered, move |_| {
                file.write_all(&bytes).map_err(|error| Error::from(error).in_file(file.path().display()))?;
                if !has_ended {
                    return Ok(Written::SoFar(file));
                }
                let message = format!("Exported {} with {frames} frames", shown(&storage, file.path()));
                file.commit().map(|()| Written::Whole(message))
            }));
        }
        Ok(true)
    }

    /// Adds a frame if the scene has changed, but no more of them than the GIF shows in the same time.
    fn keep_up(&mut self, Context { editor, host, .. }: &Context) -> Result<()> {
        let version = Some(editor.versions().scene);
        let now = host.now();
        let is_due = version != self.version && now >= self.next_frame;
        let Some(animation) = self.animation.as_mut().filter(|_| is_due) else { return Ok(()) };
        self.version = version;
        // A little early, so that a world at the GIF's own speed loses no generation to jitter.
        self.next_frame = now + Duration::from_secs_f64(0.7 / FRAMES_PER_SECOND);
        animation.add(&editor.subject(), &self.fixed_view.unwrap_or(editor.picture_view()))?;
        self.frames = animation.frames;
        self.unwritten.extend(animation.take_bytes());
        Ok(())
    }
}
