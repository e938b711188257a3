//! `cellweave rulesets` and `cellweave patterns`.

use crate::cli::ConfigFlag;
use crate::console::{self, Out, print};
use cellweave_core::internal::{Progress, Result};
use cellweave_scene::{Assets, Entry, Request, patterns};
use rayon::prelude::*;
use std::sync::Arc;

pub fn rulesets(flag: ConfigFlag, assets: Arc<Assets>) -> Result<()> {
    let library = console::workspace(assets, Request { config: flag.config, ..Request::default() })?.library;
    let names = library.names();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let line = |name: &String| {
        let entry =
            library.named(name).and_then(|source| Entry::load(source, Default::default(), &Progress::default()));
        let about = match entry {
            Ok(entry) if entry.info.about.is_empty() => entry.title(),
            Ok(entry) => entry.about(),
            Err(_) => "It has a mistake, which `cellweave check` shows.".into(),
        };
        format!("{:width$}  {about}", name.replace(char::is_control, " "))
    };
    names.par_iter().map(line).collect::<Vec<_>>().into_iter().try_for_each(print)
}

pub fn patterns(name: Option<String>) -> Result<()> {
    let line =
        |classic: &patterns::Classic| print(format!("{:22} {} ({})", classic.name, classic.about, classic.discoverer));
    let Some(name) = name else { return patterns::ALL.iter().try_for_each(line) };
    let classic = patterns::find(&name)?;
    line(classic)?;
    let grid = classic.grid();
    let style = cellweave_formats::board::Style::Terminal;
    Ok((0..grid.height).try_for_each(|y| style.write_row(&mut Out, grid.row(y), 1))?)
}
