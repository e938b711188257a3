//! A run as a GIF.

use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::Rect;
use cellweave_picture::{Animation, View};
use cellweave_scene::{Colouring, Scene};
use cellweave_storage::NewFile;

const MAX_FRAMES: u64 = 100_000;
/// Cells around all that a pattern on the infinite plane reaches.
const MARGIN: i64 = 2;

pub struct Film {
    animation: Animation<Box<dyn NewFile>>,
    label: String,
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
        let error = Error::limit(format!("the GIF would have {frames} frames, past the limit of {MAX_FRAMES}"));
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

    pub fn begin(file: Box<dyn NewFile>, view: View, fps: f64, stride: u64) -> Result<Self> {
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
    pub fn finish(mut self, scene: &Scene, notes: &mut Vec<Note>) -> Result<()> {
        if self.shown != Some(scene.world.generation()) {
            if self.is_full() {
                notes.push(Note::new(format!("{} ends at the limit of {MAX_FRAMES} frames", self.label)));
            } else {
                self.add(scene)?;
            }
        }
        self.animation.finish().map_err(|error| error.in_file(&self.label))?.commit()
    }
}
