//! `cellweave run`: steps a world without a window.

mod history;
pub mod output_flags;
mod outputs;
pub mod report;

use crate::advance::{Ending, advance};
use crate::console::{self, Out};
use crate::flags::{Span, WorldFlags};
use crate::signals;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::KernelName;
use cellweave_exchange::write_board;
use cellweave_formats::board::BoardFormat;
use cellweave_recipe::{Assets, Flags, InputFiles, Workspace};
use cellweave_scene::Scene;
use output_flags::OutputFlags;
use outputs::Outputs;
use report::Report;
use std::io::{BufWriter, Write};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    outputs: OutputFlags,
    /// Force a kernel: bits, lanes, tiles, hashlife, or the plain reference
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
}

pub fn run(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    console::pool(arguments.span.threads())?.install(|| run_in_pool(arguments, assets))
}

fn run_in_pool(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    let Arguments { span, outputs: wanted, kernel, json, world } = arguments;
    if wanted.printed_boards() + usize::from(json) > 1 {
        return Err(Error::new("standard output can hold only one result").cure("give either --json or one -o -"));
    }
    // What can be refused is refused before the ruleset is compiled and the map is read, which may take long.
    wanted.check_names()?;
    let kernel = kernel.as_deref().map(KernelName::parse).transpose()?;
    let flags = world.into();
    let workspace = console::workspace(assets, &flags)?;
    let (mut scene, input_files) = prepare(&workspace, &flags, &wanted)?;
    console::warn_of_traps(&scene.ruleset);
    if let Some(kernel) = kernel {
        scene.world.use_kernel(kernel)?;
    }
    span.check(&scene)?;

    signals::catch(|| {});
    let mut outputs = Outputs::create(&wanted, input_files, &scene, &span)?;
    let stride = outputs.stride();
    let Ending { stable, time } =
        console::watch("Stepping", |progress| advance(&mut scene, &span, stride, progress, |scene| outputs.add(scene)));
    let is_cut_short = stable.is_err() || signals::interrupted();
    let stable = stable.map_err(console::report).unwrap_or_default();

    signals::begin_saving();
    let written = outputs.finish(&scene);
    if is_cut_short {
        let verb = if signals::interrupted() { "interrupted" } else { "stopped" };
        let outputs = if written > 0 { "; the outputs are written for it" } else { "" };
        console::note(Note::new(format!("{verb} at generation {}{outputs}", scene.world.generation())));
    }
    let report = Report::of(&scene, &span, &workspace.config, stable, time);
    if json {
        console::print(serde_json::to_string(&report).map_err(Error::new)?)
    } else if wanted.printed_boards() == 0 {
        console::print(report.lines().join("\n"))
    } else {
        if span.until_stable {
            console::note(Note::new(report.lines().join("; ")));
        }
        print_board(&scene)
    }
}

fn prepare(workspace: &Workspace, flags: &Flags, wanted: &OutputFlags) -> Result<(Scene, InputFiles)> {
    console::noting(|notes| {
        let description = workspace.describe(flags, notes)?;
        let input_files = InputFiles::of_run(&description, workspace);
        wanted.spare(&input_files)?;
        Ok((console::watch("Preparing", |progress| workspace.build(&description, progress, notes))?, input_files))
    })
}

fn print_board(scene: &Scene) -> Result<()> {
    scene.cells_only().into_iter().for_each(console::note);
    let mut out = BufWriter::new(Out);
    write_board(&mut out, scene, BoardFormat::Terminal)?;
    Ok(out.flush()?)
}
