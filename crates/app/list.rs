//! `cellweave rulesets` and `cellweave patterns`.

use crate::console::{Out, print};
use crate::flags::ConfigFlag;
use cellweave_diagnostic::{Result, printable};
use cellweave_engine::{ParamValues, Progress};
use cellweave_formats::board::BoardFormat;
use cellweave_recipe::{Assets, Library};
use cellweave_scene::patterns::{self, Classic};
use rayon::prelude::*;
use std::sync::Arc;

pub fn rulesets(config: ConfigFlag, assets: Arc<Assets>) -> Result<()> {
    let library = config.library(assets)?;
    let names = library.names();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let line = |name: &String| format!("{:width$}  {}", printable(name), about(&library, name));
    let lines: Vec<String> = names.par_iter().map(line).collect();
    lines.into_iter().try_for_each(print)
}

fn about(library: &Library, name: &str) -> String {
    let load = |source| library.load(source, ParamValues::new(), &Progress::default());
    match library.named(name).and_then(load) {
        Ok(ruleset) if ruleset.info.about.is_empty() => ruleset.title(),
        Ok(ruleset) => ruleset.about(),
        Err(_) => "It has a mistake, which `cellweave check` shows.".into(),
    }
}

pub fn patterns(name: Option<String>) -> Result<()> {
    let line = |classic: &Classic| print(format!("{:22} {} ({})", classic.name, classic.about, classic.discoverer));
    let Some(name) = name else { return patterns::ALL.iter().try_for_each(line) };
    let classic = patterns::find(&name)?;
    line(classic)?;
    let grid = classic.grid();
    for y in 0..grid.height {
        BoardFormat::Terminal.write_row(&mut Out, grid.row(y), 1)?;
    }
    Ok(())
}
