//! Stepping a world on something that has its own memory, such as a GPU.
//!
//! The world stays there between steps, and what it holds here falls behind. Its cells are downloaded when they are
//! first looked at. A change is made here, and the next step uploads them again.

use super::bounded::next_change;
use super::{Space, World};
use crate::ground::Figures;
use crate::limits::progress::Stop;
use cellweave_diagnostic::{Error, Result};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub trait Device: Send + Sync {
    fn name(&self) -> &str;
    /// Whether it is only an imitation, which runs on the processor.
    fn is_software(&self) -> bool;
    fn has_failed(&self) -> bool;
    /// For this world's rule, size, edges and ground; or why it cannot step that.
    fn compile(&self, world: &World) -> Result<Arc<dyn DeviceProgram>>;
}

pub trait DeviceProgram: Send + Sync {
    fn upload(self: Arc<Self>, world: &World) -> Result<Box<dyn Resident>>;
    /// The generation that it cannot step on from, if there is one, and why.
    fn limit(&self) -> Option<(u64, Error)>;
}

/// A world's copy on a device. After an error it is of no use.
pub trait Resident: Send {
    /// Says how many it has stepped, which is fewer if it is stopped or due for a download.
    fn step(&mut self, generations: u64, stop: Stop) -> Result<u64>;
    /// Whether too much work would be lost with the device.
    fn is_due_for_a_download(&self) -> bool;
    /// Writes all that stepping changes into an earlier generation of its world.
    fn download(&mut self, world: &mut World) -> Result<()>;
    fn census(&mut self) -> Result<Vec<u128>>;
    fn figures(&mut self, layer: usize) -> Result<Figures>;
    fn measure(&mut self, measure: usize) -> Result<f64>;
}

/// What steps a world in place of its kernel.
#[derive(Clone)]
pub(super) struct Offload {
    device: Arc<dyn Device>,
    program: Arc<dyn DeviceProgram>,
}

impl Offload {
    /// A copy that is made after a failure, such as a keyframe that is replayed, steps on the processor.
    pub(super) fn for_a_copy(&self) -> Option<Self> {
        (!self.device.has_failed()).then(|| self.clone())
    }
}

/// The present generation, while that is on a device.
pub(super) struct Away {
    resident: Mutex<Box<dyn Resident>>,
    /// The generation that has been left behind here.
    left_at: u64,
    downloaded: OnceLock<Space>,
}

impl Away {
    fn ask<T>(&self, question: impl FnOnce(&mut dyn Resident) -> Result<T>) -> Result<T> {
        question(self.resident.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
    }
}

impl World {
    /// Steps on this from now on, and so do its copies.
    pub fn use_device(&mut self, device: Arc<dyn Device>) -> Result<()> {
        let program = device.compile(self)?;
        self.leave_device();
        self.offload = Some(Offload { device, program });
        Ok(())
    }

    pub fn leave_device(&mut self) {
        self.come_back();
        self.offload = None;
    }

    pub fn device(&self) -> Option<&Arc<dyn Device>> {
        self.offload.as_ref().map(|offload| &offload.device)
    }

    /// At the present generation.
    #[inline]
    pub(super) fn space(&self) -> &Space {
        match &self.away {
            None => &self.held,
            Some(away) => self.fetch(away),
        }
    }

    #[inline]
    pub(super) fn space_mut(&mut self) -> &mut Space {
        self.come_back();
        &mut self.held
    }

    /// Before a change, which the device would not know of.
    #[inline]
    pub(super) fn come_back(&mut self) {
        if self.away.is_some() {
            self.space();
            self.keep_download();
            self.away = None;
        }
    }

    /// The answer of the device, if the world is there and that still works.
    pub(super) fn ask_device<T>(&self, question: impl FnOnce(&mut dyn Resident) -> Result<T>) -> Option<T> {
        self.away.as_ref()?.ask(question).ok()
    }

    fn left_behind(&self, away: &Away) -> Self {
        Self { generation: away.left_at, offload: None, ..self.holding(self.held.clone()) }
    }

    fn download(&self, away: &Away) -> Result<()> {
        away.ask(|resident| {
            if away.downloaded.get().is_none() {
                let mut world = self.left_behind(away);
                resident.download(&mut world)?;
                away.downloaded.get_or_init(|| world.held);
            }
            Ok(())
        })
    }

    /// A replay holds no lock, since the threads that share it may be looking at this world too.
    fn fetch<'a>(&self, away: &'a Away) -> &'a Space {
        if away.downloaded.get().is_none() && self.download(away).is_err() {
            away.downloaded.set(self.replay(away)).ok();
        }
        away.downloaded.wait()
    }

    /// Looking at a world cannot fail, so the processor steps again what a device has lost.
    fn replay(&self, away: &Away) -> Space {
        let mut world = self.left_behind(away);
        world.step(self.generation - away.left_at).expect("there is room to step what there was room to download");
        world.held
    }

    fn keep_download(&mut self) {
        if let Some(away) = &mut self.away
            && let Some(space) = away.downloaded.take()
        {
            self.held = space;
            away.left_at = self.generation;
        }
    }

    /// After an error the world has left the device. If that has failed, the world is at the last generation that was
    /// downloaded, or at the one that it was at before if that is later.
    pub(super) fn step_on_device(&mut self, offload: &Offload, end: u64, stop: Stop) -> Result<()> {
        let first = self.generation;
        let limit = offload.program.limit().filter(|&(last, _)| last < end);
        if let Err(error) = self.step_by_frames(offload, limit.as_ref().map_or(end, |&(last, _)| last), stop) {
            if let Some(away) = self.away.take() {
                self.generation = away.left_at.max(first);
                self.held = self.replay(&away);
            }
            self.offload = None;
            return Err(error);
        }
        let Some((_, error)) = limit.filter(|&(last, _)| self.generation >= last) else { return Ok(()) };
        self.leave_device();
        Err(error)
    }

    fn step_by_frames(&mut self, offload: &Offload, end: u64, stop: Stop) -> Result<()> {
        while self.generation < end {
            self.keep_download();
            if self.away.is_none() {
                let resident = offload.program.clone().upload(self)?.into();
                self.away = Some(Away { resident, left_at: self.generation, downloaded: OnceLock::new() });
            }
            let Some(away) = &self.away else { break };
            let from = self.generation;
            let change = next_change(&self.rule, from);
            self.generation += away.ask(|resident| resident.step(change.min(end) - from, stop))?;
            let is_due = away.ask(|resident| Ok(resident.is_due_for_a_download()))?;
            if self.generation == change || is_due {
                self.download(away)?;
            } else if self.generation < end {
                break;
            }
            if self.generation == change {
                let rule = self.rule.clone();
                if let Space::Bounded(bounded) = self.space_mut() {
                    bounded.move_series(&rule, from, change);
                }
            }
        }
        Ok(())
    }
}
