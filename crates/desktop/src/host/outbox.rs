//! What the world's thread leaves for the window.

use cellweave_picture::Pixel;
use cellweave_protocol::{Frame, Prompt};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Outbox {
    frame: Mutex<Option<Frame>>,
    /// Those of a frame that is done with.
    spare_pixels: Mutex<Vec<Pixel>>,
    prompts: Mutex<Vec<Prompt>>,
    /// Tells the window that there is something here.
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
