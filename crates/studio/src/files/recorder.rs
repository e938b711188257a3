//! A clip of what the window shows. Its frames are drawn as the world runs, and jobs encode them.

use super::names::free_path;
use crate::context::Context;
use crate::task::Task;
use cellweave_diagnostic::Result;
use cellweave_editor::Editor;
use cellweave_exchange::{Encoder, film_frame};
use cellweave_picture::{Framing, Medium, Pixel, View};
use cellweave_protocol::{Clip, ClipFormat};
use std::time::Duration;

const FRAMES_PER_SECOND: f64 = 20.0;
/// While frames of more bytes than this wait for the encoder, the world waits too.
const MAX_BACKLOG: usize = 32 << 20;

#[derive(Default)]
pub struct Recorder {
    /// All but the last have ended, and are still being written.
    recordings: Vec<Recording>,
}

struct Recording {
    has_ended: bool,
    /// That of the first frame.
    view: View,
    /// Unless it shows a whole world, it goes where the window's view does, with cells so many times as large.
    magnification: Option<f64>,
    /// The scene's version in the last frame.
    version: Option<u64>,
    next_frame: Duration,
    frames: u64,
    backlog: Vec<Vec<Pixel>>,
    /// The stem and the extension of its file, until that is begun.
    name: Option<(String, &'static str)>,
    /// The encoder is here or with the task.
    encoder: Option<Encoder>,
    encoding: Option<Task<Encoded>>,
}

enum Encoded {
    SoFar(Encoder),
    /// With what to tell the user.
    Whole(String),
}

impl Recorder {
    /// How many frames the clip has, while one is recorded.
    pub fn frames(&self) -> Option<u64> {
        self.recordings.last().filter(|last| !last.has_ended).map(|last| last.frames)
    }

    pub fn is_behind(&self) -> bool {
        let pixels: usize = self.recordings.iter().flat_map(|recording| &recording.backlog).map(Vec::len).sum();
        pixels * size_of::<Pixel>() > MAX_BACKLOG
    }

    pub fn begin(&mut self, clip: Clip, context: &mut Context) {
        self.end(context);
        self.recordings.push(Recording::begin(clip, context));
    }

    pub fn end(&mut self, context: &mut Context) {
        self.recordings.iter_mut().for_each(|recording| recording.has_ended = true);
        context.editor.mark_stale();
    }

    pub fn tend(&mut self, context: &mut Context) {
        let is_behind = self.is_behind();
        // A name is taken only once its file is whole, so each clip waits for the one before it.
        let mut must_wait = false;
        self.recordings.retain_mut(|recording| {
            let drawn = if is_behind { Ok(()) } else { recording.draw_if_due(context) };
            let goes_on = drawn.and_then(|()| if must_wait { Ok(true) } else { recording.encode(context) });
            must_wait = goes_on.map_err(|error| context.alarm(error.during("the clip was not saved"))).unwrap_or(false);
            must_wait
        });
    }
}

impl Recording {
    fn begin(Clip { format, size }: Clip, context: &Context) -> Self {
        let (extension, medium) = match format {
            ClipFormat::Mp4 => ("mp4", Medium::Video),
            ClipFormat::WebM => ("webm", Medium::Video),
            ClipFormat::Gif => ("gif", Medium::Gif),
        };
        let scene = context.editor.scene();
        let in_sight = context.editor.picture_view();
        let whole_world =
            scene.world.rect().filter(|&rect| View::of(rect, in_sight.scale, in_sight.tiling) == in_sight);
        let view = match (size, whole_world) {
            (None, _) => medium.padded(in_sight),
            (Some(_), Some(rect)) => scene.view_of(rect, Framing { scale: None, size }, medium),
            (Some(size), None) => medium.padded(in_sight.resized(size.width, size.height)),
        };
        Self {
            has_ended: false,
            view,
            magnification: whole_world.is_none().then_some(view.scale / in_sight.scale),
            version: None,
            next_frame: Duration::ZERO,
            frames: 0,
            backlog: Vec::new(),
            encoder: None,
            encoding: None,
            name: Some((scene.safe_name(), extension)),
        }
    }

    fn present_view(&self, editor: &Editor) -> View {
        let Some(magnification) = self.magnification else { return self.view };
        let mut view = editor.picture_view();
        view.scale *= magnification;
        view.width = self.view.width;
        view.height = self.view.height;
        view
    }

    /// Adds a frame if the scene has changed, but no more of them than the clip shows in the same time.
    fn draw_if_due(&mut self, Context { editor, host, .. }: &Context) -> Result<()> {
        let version = Some(editor.versions().scene);
        let now = host.now();
        if self.has_ended || version == self.version || now < self.next_frame {
            return Ok(());
        }
        self.version = version;
        // Half a period early, so that a world at the clip's own speed loses no generation to jitter.
        let period = Duration::from_secs_f64(1.0 / FRAMES_PER_SECOND);
        self.next_frame = (self.next_frame + period).max(now + period / 2);
        self.backlog.push(film_frame(&editor.subject(), &self.present_view(editor))?);
        self.frames += 1;
        Ok(())
    }

    fn begin_file(&mut self, stem: String, extension: &'static str, context: &Context) {
        let view = self.view;
        let storage = context.library().storage().clone();
        self.encoding = Some(context.write(move || {
            let [path] = free_path(&storage, &stem, [extension]);
            Encoder::begin(&storage, storage.create(&path)?, &view, FRAMES_PER_SECOND).map(Encoded::SoFar)
        }));
    }

    /// Says whether there is more to do.
    fn encode(&mut self, context: &mut Context) -> Result<bool> {
        if let Some((stem, extension)) = self.name.take() {
            self.begin_file(stem, extension, context);
        }
        match context.finished(&mut self.encoding).transpose()? {
            Some(Encoded::Whole(message)) => {
                context.editor.notices.confirm(message);
                return Ok(false);
            }
            Some(Encoded::SoFar(encoder)) => self.encoder = Some(encoder),
            None => {}
        }
        let Self { has_ended, frames, .. } = *self;
        let Some(mut encoder) = self.encoder.take_if(|_| has_ended || !self.backlog.is_empty()) else {
            return Ok(true);
        };
        let backlog = std::mem::take(&mut self.backlog);
        let storage = context.library().storage().clone();
        self.encoding = Some(context.write(move || {
            backlog.into_iter().try_for_each(|frame| encoder.add(frame))?;
            if !has_ended {
                return Ok(Encoded::SoFar(encoder));
            }
            let message = format!("Exported {} with {frames} frames", storage.shown(encoder.path()));
            encoder.commit().map(|()| Encoded::Whole(message))
        }));
        Ok(true)
    }
}
