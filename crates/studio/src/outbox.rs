//! What the worker leaves for the front end.

use crate::catalogue::Catalogue;
use crate::draft::ScriptView;
use crate::finds::FindsView;
use crate::wander::Tile;
use cellweave_editor::Status;
use cellweave_picture::Pixel;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Frame {
    /// The canvas, of the size that `status.view` gives.
    pub pixels: Vec<Pixel>,
    pub status: Status,
    /// How many edits it shows the result of.
    pub edits: u64,
    /// How many frames the GIF that is being recorded has.
    pub recorded: Option<u64>,
    pub catalogue: Arc<Catalogue>,
    pub script: ScriptView,
    /// The present rule and then its variants, while their grid is open.
    pub variants: Vec<Tile>,
    pub is_mutating: bool,
    pub is_inventing: bool,
    pub finds: FindsView,
}

/// What only a front end can do.
pub enum Prompt {
    /// The answer to each Copy or Cut: what to put on the clipboard, if anything.
    Copied(Option<String>),
    /// Text for the clipboard that no Copy has asked for.
    Offered(String),
    /// Ask where to save, and propose this path.
    ChooseSave(PathBuf),
    Quit,
}

pub struct Outbox {
    frame: Mutex<Option<Frame>>,
    /// Those of a frame that is done with.
    spare_pixels: Mutex<Vec<Pixel>>,
    prompts: Mutex<Vec<Prompt>>,
    /// Tells the front end that there is something here.
    wake: Box<dyn Fn() + Send + Sync>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Outbox {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            frame: Mutex::default(),
            spare_pixels: Mutex::default(),
            prompts: Mutex::default(),
            wake: Box::new(wake),
        }
    }

    pub fn has_frame(&self) -> bool {
        lock(&self.frame).is_some()
    }

    pub fn put_frame(&self, frame: Frame) {
        *lock(&self.frame) = Some(frame);
        (self.wake)();
    }

    pub fn take_frame(&self) -> Option<Frame> {
        lock(&self.frame).take()
    }

    pub fn recycle(&self, frame: Frame) {
        *lock(&self.spare_pixels) = frame.pixels;
    }

    pub fn take_spare_pixels(&self) -> Vec<Pixel> {
        std::mem::take(&mut lock(&self.spare_pixels))
    }

    pub fn prompt(&self, prompt: Prompt) {
        lock(&self.prompts).push(prompt);
        (self.wake)();
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        std::mem::take(&mut lock(&self.prompts))
    }
}
