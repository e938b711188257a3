//! `cellweave` with no subcommand: the window.

use crate::flags::{KernelFlag, WorldFlags};
use cellweave_diagnostic::Result;
use cellweave_recipe::Assets;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where Ctrl+S saves
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    kernel: KernelFlag,
    #[command(flatten)]
    pub world: WorldFlags,
}

#[cfg(feature = "window")]
pub fn run(Arguments { output, kernel, world }: Arguments, assets: Arc<Assets>) -> Result<()> {
    use crate::{console, signals};
    use cellweave_desktop::Closer;
    use cellweave_exchange::Output;
    use cellweave_recipe::{InputFiles, Recipe};
    use cellweave_storage::Storage;
    use cellweave_studio::Opening;

    if cellweave_desktop::leave_own_console() {
        console::ALERT.get_or_init(|| cellweave_desktop::alert);
    }
    let flags = kernel.with(world)?;
    let workspace = console::workspace(assets, &flags)?;
    let mut notes = Vec::new();
    let description = workspace.describe(&flags, &mut notes)?;
    if let Some(path) = &output {
        InputFiles::of_run(&description, &workspace).check_world_output(path)?;
        Output::create(&Storage::disk(), path)?;
    }
    let scene = console::watch("Preparing", |progress| workspace.build(&description, progress, &mut notes))?;
    let is_paused = description.is_paused;
    drop(description);
    let data_folder = Storage::disk().user_folders().map(|folders| folders.data);
    let opening =
        Opening { recipe: Recipe::new(workspace, flags), scene, notes, is_paused, save_to: output, data_folder };
    let catch_signals = |closer: Closer| {
        signals::catch(move || {
            signals::begin_saving();
            closer.ask_to_quit();
        });
    };
    cellweave_desktop::open(opening, catch_signals, console::report)
}

#[cfg(not(feature = "window"))]
pub fn run(_: Arguments, _: Arc<Assets>) -> Result<()> {
    let error = cellweave_diagnostic::Error::new("this build has no window");
    Err(error.cure("use `cellweave run`, or build it with the feature `window`"))
}
