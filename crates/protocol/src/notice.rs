//! What the user is told.

use crate::request::Request;
use cellweave_diagnostic::{Error, Note};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    pub message: Message,
    pub offer: Option<Offer>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// Something has been done that does not show by itself, such as a save.
    Success(String),
    Note(Note),
    Warning(Error),
    Error(Error),
}

/// A button, and what it asks for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub label: String,
    pub request: Request,
}

impl Offer {
    pub fn new(label: impl Into<String>, request: impl Into<Request>) -> Self {
        Self { label: label.into(), request: request.into() }
    }
}

/// It stays until an answer is asked for, or it is declined.
#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub answers: Vec<Offer>,
}
