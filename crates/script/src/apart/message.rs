//! What a script that runs apart has to tell.

use crate::task::Answer;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Rows;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How often it reports its progress.
pub const TICK: Duration = Duration::from_millis(20);

/// How far it has got.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sighting {
    pub done: u64,
    pub total: u64,
    /// For how long any of its threads has had a processor.
    pub busy: Duration,
    /// The processor time of all its threads, shared out among them.
    pub spent: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Print(String),
    Progress(Sighting),
    Rows(Rows),
    Done(Result<Answer>),
}

pub fn out_of_memory(limit: u64) -> Error {
    Error::limit(format!("the script ran out of stack, or passed the memory limit of {} MB", limit >> 20))
        .cure("look for a string, an array or a chain of closures that keeps growing")
}
