//! Gathers dispatches into submissions that are large enough to be quick, and too short for a desktop's watchdog.

use crate::adapter::{Gpu, bytes};
use cellweave_diagnostic::Result;

/// Of what the dispatches of one submission are given.
const GIVEN_WORDS: usize = 1 << 20;
/// No adapter needs a binding to be aligned to more words.
const ALIGNMENT: usize = 64;
const MOST_DISPATCHES: usize = 256;

pub struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub buffers: wgpu::BindGroup,
    /// Across and down.
    pub groups: [usize; 2],
    pub work: u64,
}

pub struct Batch {
    gpu: Gpu,
    /// Each dispatch sees a part of its own.
    pub given: wgpu::Buffer,
    words: Vec<u32>,
    /// Each with where its part begins.
    dispatches: Vec<(Dispatch, usize)>,
    running: Option<wgpu::SubmissionIndex>,
}

impl Batch {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            given: gpu.buffer(GIVEN_WORDS),
            words: Vec::new(),
            dispatches: Vec::new(),
            running: None,
        }
    }

    pub fn add(&mut self, dispatch: Dispatch, given: &[u32]) -> Result<()> {
        let gathered: u64 = self.dispatches.iter().map(|(earlier, _)| earlier.work).sum();
        if gathered + dispatch.work > self.gpu.work_of_a_submission()
            || self.words.len() + given.len() > GIVEN_WORDS
            || self.dispatches.len() == MOST_DISPATCHES
        {
            self.submit()?;
        }
        self.dispatches.push((dispatch, self.words.len()));
        self.words.extend(given);
        self.words.resize(self.words.len().next_multiple_of(ALIGNMENT), 0);
        Ok(())
    }

    /// It waits for the submission before, so the GPU is never idle, and never far behind.
    pub fn submit(&mut self) -> Result<()> {
        if self.dispatches.is_empty() {
            return Ok(());
        }
        self.gpu.write(&self.given, 0, &self.words);
        self.words.clear();
        let submission = self.gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (Dispatch { pipeline, buffers, groups: [across, down], .. }, first) in self.dispatches.drain(..) {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &buffers, &[bytes(first) as u32]);
                pass.dispatch_workgroups(across as u32, down as u32, 1);
            }
        });
        self.running.replace(submission).map_or(Ok(()), |before| self.gpu.wait(Some(before)))
    }

    pub fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.running.take().map_or(Ok(()), |last| self.gpu.wait(Some(last)))
    }
}
