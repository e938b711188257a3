//! The calls of `window.cellweave`, which are answered in their order.

use super::shell::StudioShell;
use cellweave_diagnostic::{Error, Result};
use cellweave_exchange::{Circumstances, Output, Report};
use cellweave_picture::Framing;
use cellweave_protocol::Command;
use cellweave_scene::Scene;
use cellweave_storage::{Memory, Storage};
use cellweave_studio::Studio;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

pub enum Call {
    Step(f64),
    /// With an extension.
    Save(String),
}

#[derive(Default)]
pub struct Calls {
    /// Each with its number.
    waiting: VecDeque<(u32, Call)>,
    jump: Option<Jump>,
}

struct Jump {
    call: u32,
    goal: u64,
    /// Spent on stepping.
    time: Duration,
}

impl Calls {
    pub fn add(&mut self, number: u32, call: Call) {
        self.waiting.push_back((number, call));
    }

    pub fn is_stepping(&self) -> bool {
        self.jump.is_some()
    }

    pub fn add_time(&mut self, time: Duration) {
        self.jump.iter_mut().for_each(|jump| jump.time += time);
    }

    pub fn tend(&mut self, studio: &mut Studio, shell: &StudioShell) {
        let answer = |call: u32, result: Result<Vec<u8>>| match result {
            Ok(bytes) => shell.answer(call, Some(bytes), None),
            Err(error) => shell.answer(call, None, Some(error.to_string())),
        };
        loop {
            if let Some(jump) = self.jump.take_if(|_| !studio.is_jumping()) {
                answer(jump.call, jump.report(studio.scene()));
            }
            match self.waiting.pop_front_if(|_| self.jump.is_none()) {
                Some((call, Call::Save(extension))) => answer(call, save(studio.scene(), &extension)),
                Some((call, Call::Step(generations))) => match goal(studio.scene(), generations) {
                    Ok(goal) => {
                        studio.handle(Command::GoTo(goal).into());
                        self.jump = Some(Jump { call, goal, time: Duration::ZERO });
                    }
                    Err(error) => answer(call, Err(error)),
                },
                None => return,
            }
        }
    }
}

fn goal(scene: &Scene, generations: f64) -> Result<u64> {
    if generations as u64 as f64 != generations {
        return Err(Error::new(format!("{generations} generations cannot be stepped")).cure("give a whole number"));
    }
    scene.world.generation_after(generations as u64)
}

impl Jump {
    fn report(&self, scene: &Scene) -> Result<Vec<u8>> {
        let reached = scene.world.generation();
        if reached != self.goal {
            return Err(Error::new(format!("the run has stopped at generation {reached}")));
        }
        let circumstances = Circumstances { threads: 1, config: None, stable: None, time: self.time };
        serde_json::to_vec(&Report::of(scene, circumstances)).map_err(Error::internal)
    }
}

fn save(scene: &Scene, extension: &str) -> Result<Vec<u8>> {
    let storage = Storage::new(Memory::default());
    let path = PathBuf::from(format!("{}.{extension}", scene.safe_name()));
    let output = Output::create(&storage, &path)?;
    output.format.check(scene, Framing::default())?;
    output.write_whole(scene, Framing::default(), &mut Vec::new())?;
    storage.stored_bytes(&path)
}
