//! A script as it is sent to be run, and where what it prints goes.

use cellweave_engine::{CellSize, ParamValues};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

const MAX_LINE: usize = 2000;

/// A script, with the values that were chosen for its params.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// What messages call it.
    pub file: String,
    pub text: String,
    pub params: ParamValues,
    pub cell_size: Option<CellSize>,
}

/// Where printed lines go in place of standard error.
pub(crate) static PRINTER: OnceLock<fn(String)> = OnceLock::new();

/// How many have been printed.
pub(crate) static PRINTED: AtomicUsize = AtomicUsize::new(0);

/// Shows a line that a script printed.
pub(crate) fn print(text: &str) {
    let text: String = text.chars().take(MAX_LINE).map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect();
    match PRINTER.get() {
        Some(printer) => printer(text),
        None => _ = writeln!(std::io::stderr(), "{text}"),
    }
}
