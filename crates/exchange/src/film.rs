//! A run as a GIF or a video.

use crate::encoder::{Encoder, film_frame};
use crate::format::Format;
use crate::output::Output;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::Rect;
use cellweave_picture::{Framing, Medium, View};
use cellweave_scene::{Colouring, Scene};

const MAX_FRAMES: u64 = 100_000;
const MAX_GIF_FPS: f64 = 50.0;
/// Cells around all that a pattern on the infinite plane reaches.
const MARGIN: i64 = 2;

#[derive(Clone, Copy)]
pub struct FilmOptions {
    pub framing: Framing,
    pub fps: f64,
    /// Generations from one frame to the next.
    pub stride: u64,
}

pub struct Film {
    encoder: Encoder,
    frames: u64,
    view: View,
    stride: u64,
    /// The generation in the last frame.
    shown: Option<u64>,
}

impl Film {
    pub fn check_length(generations: u64, stride: u64) -> Result<()> {
        let frames = generations / stride;
        if frames <= MAX_FRAMES {
            return Ok(());
        }
        let error = Error::limit(format!("the film would have {frames} frames, past the limit of {MAX_FRAMES}"));
        Err(error.adjust(Setting::Stride, format!("for 500 frames, show one generation in {}", generations / 500)))
    }

    /// The cells that it is to show. On the infinite plane `try_out` finds where the pattern goes: it steps a copy of
    /// the scene, and shows that to the visitor at each frame.
    pub fn frame(scene: &Scene, try_out: impl FnOnce(&mut Scene, &mut dyn FnMut(&Scene))) -> Rect {
        if let Some(rect) = scene.world.rect() {
            return rect;
        }
        let mut rect = scene.extent();
        let mut take_in = |scene: &Scene| rect = scene.world.bounds().map_or(rect, |bounds| rect.union(bounds));
        let mut trial = scene.clone();
        try_out(&mut trial, &mut take_in);
        take_in(&trial);
        rect.grown(MARGIN)
    }

    /// It shows the cells of `rect`.
    pub fn begin(
        output: Output,
        scene: &Scene,
        rect: Rect,
        FilmOptions { framing, fps, stride }: FilmOptions,
    ) -> Result<Self> {
        let view = scene.view_of(rect, framing, output.format.medium().unwrap_or(Medium::Still));
        let encoder = Encoder::begin(&output.storage, output.file, &view, fps)?;
        Ok(Self { encoder, frames: 0, view, stride, shown: None })
    }

    /// Refuses a rate that the format cannot show.
    pub fn check_rate(format: Format, fps: f64) -> Result<()> {
        if format == Format::Gif && fps > MAX_GIF_FPS {
            let error = Error::new(format!("browsers slow down a GIF of more than {MAX_GIF_FPS} frames a second"));
            return Err(error.cure("choose fewer, or make an .mp4"));
        }
        Ok(())
    }

    pub fn add_if_due(&mut self, scene: &Scene) -> Result<()> {
        let is_due = self.shown.is_none_or(|shown| scene.world.generation() - shown >= self.stride);
        if is_due && !self.is_full() { self.add(scene) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.frames > MAX_FRAMES
    }

    fn add(&mut self, scene: &Scene) -> Result<()> {
        self.shown = Some(scene.world.generation());
        self.frames += 1;
        let frame = film_frame(&scene.subject(Colouring::default()), &self.view);
        self.encoder.add(frame.map_err(|error| error.in_file(self.encoder.path().display()))?)
    }

    /// The last generation gets a frame, whatever the stride.
    pub fn finish(mut self, scene: &Scene, notes: &mut Vec<Note>) -> Result<()> {
        if self.shown != Some(scene.world.generation()) {
            if self.is_full() {
                notes.push(Note::new(format!(
                    "{} ends at the limit of {MAX_FRAMES} frames",
                    self.encoder.path().display()
                )));
            } else {
                self.add(scene)?;
            }
        }
        self.encoder.commit()
    }
}
