//! Internal to cellweave: `cellweave._native`, through which the Python package reaches a scene.
//!
//! The package in `python/` is what users see. It checks their arguments, and hands arrays over as bytes.

mod errors;
mod film;
mod record;
mod run;
mod settings;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use crate::work::work;
    use cellweave_engine::{Offset, ParamValues};
    use cellweave_scene::{LoadedRuleset, Scripts, Source};
    use pyo3::prelude::*;
    use std::ffi::OsString;
    use std::process::Command;

    #[pymodule_export]
    use crate::run::Run;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Has scripts run by a program that comes to this call again. In that program, it does the task and exits.
    #[pyfunction]
    fn serve_or_launch_with(program: OsString, arguments: Vec<OsString>) {
        cellweave_script::serve_or_launch_with(move || {
            let mut command = Command::new(&program);
            command.args(&arguments);
            Ok(command)
        });
    }

    /// The offsets of the neighbours under a script that compiles to a table.
    #[pyfunction]
    fn neighbours(py: Python, script: &str) -> PyResult<Vec<Offset>> {
        let source = Source::unfiled("", script);
        let loaded = work(py, |progress, _| {
            Ok(LoadedRuleset::load(&Scripts::sandboxed(), source, ParamValues::new(), progress))
        })?;
        // The user has not written this script, so a place in it would tell them nothing.
        let ruleset = loaded.map_err(|error| crate::errors::without_place(&error))?;
        Ok(ruleset.rule.neighbours())
    }
}
