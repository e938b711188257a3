//! `cellweave run`: steps a world without a window.

mod history;
pub mod output_flags;
mod outputs;

use crate::advance::{Ending, advance};
use crate::console::{self, Out};
use crate::flags::{KernelFlag, Span, WorldFlags};
use crate::signals;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_exchange::{Circumstances, Report, write_board};
use cellweave_formats::board::BoardFormat;
use cellweave_recipe::{Assets, Flags, InputFiles, Link, Sharing, Workspace};
use cellweave_scene::Scene;
use output_flags::OutputFlags;
use outputs::Outputs;
use std::io::{BufWriter, Write};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    outputs: OutputFlags,
    #[command(flatten)]
    kernel: KernelFlag,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Print a link to the run as it ends, under the config's `site`
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    world: WorldFlags,
}

pub fn run(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    console::pool(arguments.span.threads())?.install(|| run_in_pool(arguments, assets))
}

fn run_in_pool(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    let Arguments { span, outputs: wanted, kernel, json, link, world } = arguments;
    if wanted.printed_boards() + usize::from(json) + usize::from(link) > 1 {
        return Err(Error::new("standard output can hold only one result").cure("give one of --json, --link and -o -"));
    }
    // What can be refused is refused before the ruleset is compiled and the map is read, which may take long.
    wanted.check_names()?;
    let flags = kernel.with(world)?;
    let workspace = console::workspace(assets, &flags)?;
    let (mut scene, input_files) = prepare(&workspace, &flags, &wanted)?;
    console::warn_of_traps(&scene.ruleset);
    console::noting(|notes| workspace.use_kernel(&flags, &mut scene, notes))?;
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
    if link {
        return print_link(&scene, &workspace);
    }
    let config = workspace.config.path.as_deref();
    let stable = span.until_stable.then_some(stable);
    let report = Report::of(&scene, Circumstances { threads: span.threads(), config, stable, time });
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

fn print_link(scene: &Scene, workspace: &Workspace) -> Result<()> {
    let sharing = Sharing { scene };
    let link = console::watch("Linking", |progress| sharing.link(workspace, progress))?;
    let link = Link { paused: workspace.config.window.paused, ..link };
    let site = workspace.config.site.as_deref();
    if site.is_none() {
        console::note(Note::new(Link::NO_SITE));
    }
    console::print(link.address(site))
}

fn print_board(scene: &Scene) -> Result<()> {
    scene.cells_only().into_iter().for_each(console::note);
    let mut out = BufWriter::new(Out);
    write_board(&mut out, scene, BoardFormat::Terminal)?;
    Ok(out.flush()?)
}
