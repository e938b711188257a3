//! `cellweave new`: a first script.

use crate::cli::ConfigFlag;
use crate::console;
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_scene::{Assets, Request};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, for a script in rulesets/ beside the config; or a path that ends in .rhai
    name: String,
    #[command(flatten)]
    config: ConfigFlag,
}

pub fn run(Arguments { name, config }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let library = console::workspace(assets, Request { config: config.config, ..Request::default() })?.library;
    let (path, name) = if name.to_lowercase().ends_with(".rhai") {
        (name.clone().into(), name)
    } else if library.names().contains(&name) {
        return Err(Error::new(format!("there is a ruleset `{name}` already")).cure("choose another name"));
    } else {
        (library.path_for(&name)?, name)
    };
    cellweave_scene::write_script(&path, cellweave_scene::FIRST_SCRIPT)?;
    let plain = name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let word = if plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) };
    console::print(format!("Wrote {}. Watch it, and edit it while it runs:\n\n  cellweave -r {word}", path.display()))
}
