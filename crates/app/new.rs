//! `cellweave new`: a first script.

use crate::console;
use crate::flags::ConfigFlag;
use cellweave_diagnostic::{Error, Result, printable};
use cellweave_recipe::{Assets, FIRST_SCRIPT};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, for a script in rulesets/ beside the config; or a path that ends in .rhai
    name: String,
    #[command(flatten)]
    config: ConfigFlag,
}

pub fn run(Arguments { name, config }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let library = config.library(assets)?;
    let path = if name.to_lowercase().ends_with(".rhai") {
        name.clone().into()
    } else if library.names().contains(&name) {
        return Err(Error::new(format!("there is a ruleset `{name}` already")).cure("choose another name"));
    } else {
        library.path_for(&name)?
    };
    library.storage().write_new(&path, FIRST_SCRIPT.as_bytes())?;
    let path = printable(&path.to_string_lossy());
    let word = shell_word(&printable(&name));
    console::print(format!("Wrote {path}. Watch it, and edit it while it runs:\n\n  cellweave -r {word}"))
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
