//! Errors and notes, as Python's exceptions and warnings.

use cellweave_diagnostic::{self as diagnostic, Note, Setting};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use std::ffi::CString;

pyo3::import_exception!(cellweave, Error);

/// Past the method of the package that has called, to the user's own line.
const STACK_LEVEL: i32 = 2;

/// How each setting is changed in Python.
fn wording(setting: Setting) -> Option<&'static str> {
    match setting {
        Setting::Ruleset => Some("with ruleset="),
        Setting::Shape => Some("with size= and edges="),
        Setting::Edges => Some("with edges="),
        Setting::Map => Some("with map="),
        Setting::Layer => Some("with layers="),
        Setting::Crop => Some("with crop="),
        Setting::Kernel => Some("with kernel="),
        Setting::Scale => Some("with scale="),
        Setting::Stride => Some("with stride="),
        Setting::RuleFolders => Some("with `rule_folders` in a config"),
        Setting::Config | Setting::Inversion | Setting::Memory | Setting::Output => None,
    }
}

pub fn exception(error: diagnostic::Error) -> PyErr {
    Error::new_err(error.render(wording, diagnostic::Error::FULL_WIDTH))
}

pub fn without_place(error: &diagnostic::Error) -> PyErr {
    Error::new_err(error.summary(wording))
}

pub fn warn(py: Python, note: &Note) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note.render(wording))?, STACK_LEVEL)
}
