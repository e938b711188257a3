//! A run as a GIF.

use crate::advance::advance;
use crate::console;
use crate::flags::Span;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::Rect;
use cellweave_picture::{Animation, View};
use cellweave_scene::{AtomicFile, Colouring, Scene};

const MAX_FRAMES: u64 = 100_000;

pub struct Film {
    animation: Animation<AtomicFile>,
    label: String,
    view: View,
    stride: u64,
    /// The generation in the last frame.
    shown: Option<u64>,
}

/// The cells that a film shows. On the infinite plane a trial run finds where the pattern goes.
pub fn frame(scene: &Scene, span: &Span, stride: u64) -> Result<Rect> {
    let frames = span.generations() / stride;
    if frames > MAX_FRAMES && !span.until_stable {
        let error = Error::limit(format!("the GIF would have {frames} frames, past the limit of {MAX_FRAMES}"));
        return Err(error.cure(format!("use --stride {} for 500 frames", span.generations() / 500)));
    }
    if let Some(rect) = scene.world.rect() {
        return Ok(rect);
    }
    let mut rect = scene.extent();
    let mut take_in = |scene: &Scene| rect = scene.world.bounds().map_or(rect, |bounds| rect.union(bounds));
    let mut trial = scene.clone();
    // If the trial fails, the run itself will, and says why.
    console::watch("Framing", |progress| advance(&mut trial, span, stride, progress, &mut take_in));
    take_in(&trial);
    Ok(rect.grown(2))
}

impl Film {
    pub fn begin(file: AtomicFile, view: View, fps: f64, stride: u64) -> Result<Self> {
        let label = file.path().display().to_string();
        let animation = Animation::new(file, &view, fps).map_err(|error| error.in_file(&label))?;
        Ok(Self { animation, label, view, stride, shown: None })
    }

    pub fn add_if_due(&mut self, scene: &Scene) -> Result<()> {
        let is_due = self.shown.is_none_or(|shown| scene.world.generation() - shown >= self.stride);
        if is_due && !self.is_full() { self.add(scene) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.animation.frames > MAX_FRAMES
    }

    fn add(&mut self, scene: &Scene) -> Result<()> {
        self.shown = Some(scene.world.generation());
        self.animation.add(&scene.subject(Colouring::default()), &self.view).map_err(|error| error.in_file(&self.label))
    }

    /// The last generation gets a frame, whatever the stride.
    pub fn finish(mut self, scene: &Scene) -> Result<()> {
        if self.shown != Some(scene.world.generation()) {
            if self.is_full() {
                console::note(Note::new(format!("{} ends at the limit of {MAX_FRAMES} frames", self.label)));
            } else {
                self.add(scene)?;
            }
        }
        self.animation.finish().map_err(|error| error.in_file(&self.label))?.commit()
    }
}
