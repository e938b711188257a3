//! `cellweave sweep`: many runs, one CSV row for each. A run that fails is reported, and the others go on.

mod columns;
mod effect;
mod experiment;
mod maps;
mod plan;

use crate::console::{self, Out};
use crate::flags::{KernelFlag, Span, WorldFlags};
use crate::run::output_flags::check_apart;
use crate::signals;
use crate::table::{Row, Table};
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_exchange::Format;
use cellweave_recipe::{Assets, InputFiles};
use experiment::{Ended, Experiment};
use maps::{MapFlags, Maps};
use plan::Plan;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

/// Further failed runs are only counted.
const MAX_REPORTED: u64 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    plan: Plan,
    /// The CSV file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    maps: MapFlags,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    kernel: KernelFlag,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Default)]
struct Tally {
    written: u64,
    failed: u64,
}

pub fn run(Arguments { plan, output, maps, mut span, kernel, world }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let count = plan.count()?;
    span.runs_at_once = span.threads().min(count.max(1) as usize);
    let path = output.filter(|path| path != "-");
    let flags = kernel.with(world)?;
    if flags.seed.is_some() && plan.names_its_seeds() {
        console::note(Note::new("--seed has no effect, since --seeds says which"));
    }
    let workspace = console::workspace(assets, &flags)?;
    let mut experiment = Experiment::new(workspace.clone(), flags, plan, span)?;
    let orders = maps.orders(&experiment.plan.axes)?;
    let of_maps = orders.iter().map(|order| ("--probability", order.path.as_path()));
    let outputs = Vec::from_iter(path.iter().map(|path| ("-o", path.as_path())).chain(of_maps));
    let input_files = InputFiles::of_run(&experiment.first, &workspace);
    outputs.iter().try_for_each(|(_, path)| input_files.check_table_output(path))?;
    check_apart(&outputs)?;
    path.as_deref().map(Format::check_table_name).transpose()?;
    let (header, first) = experiment.survey()?;
    let mut maps = Maps::create(&maps, orders, &experiment, &first)?;
    if !experiment.span.is_given() {
        return Err(Error::new("a sweep needs a length").cure("give -n GENERATIONS, or --until-stable"));
    }
    effect::check(&experiment, &first)?;
    experiment.keeps_boards = !maps.is_empty();
    drop(first);

    signals::catch(|| {});
    let tally = match &path {
        None => fill(&mut Table::new(Out, "standard output"), &mut maps, &header, &experiment, count),
        Some(path) => fill_file(path, &mut maps, &header, &experiment, count),
    };
    signals::begin_saving();
    maps.finish();
    if tally.is_err() && experiment.keeps_boards {
        console::note(Note::new("the maps are only of the runs that had ended"));
    }
    let Tally { written, failed } = tally?;
    if signals::interrupted() {
        console::note(Note::new(format!("interrupted; the first {written} of {count} runs are written")));
    }
    if failed > 0 {
        console::note(Note::new(format!("{failed} of {count} runs failed and have no row; {written} are written")));
    }
    Ok(())
}

fn fill_file(path: &Path, maps: &mut Maps, header: &Row, experiment: &Experiment, count: u64) -> Result<Tally> {
    let mut table = Table::create(path)?;
    let tally = match fill(&mut table, maps, header, experiment, count) {
        Ok(tally) => tally,
        Err(error) => return Err(table.salvage(error)),
    };
    signals::begin_saving();
    let has_only_a_header = tally.written == 0 && count > 0;
    if has_only_a_header && path.is_file() {
        console::note(Note::new("no run has ended, so it is left as it was").in_file(path.display()));
    } else {
        table.commit()?;
    }
    Ok(tally)
}

fn fill(
    table: &mut Table<impl Write>,
    maps: &mut Maps,
    header: &Row,
    experiment: &Experiment,
    count: u64,
) -> Result<Tally> {
    let mut tally = Tally::default();
    table.begin(header)?;
    table.flush()?;
    console::watch("Sweeping", |progress| {
        run_in_order(experiment, count, |ended| {
            let checked = ended.and_then(|ended| with_columns_of(header, ended));
            match checked.and_then(|ended| maps.add(&ended).map(|()| ended.row)) {
                Ok(row) => {
                    table.add(&row)?;
                    tally.written += 1;
                }
                Err(error) => {
                    tally.failed += 1;
                    if tally.failed <= MAX_REPORTED {
                        console::report(error);
                    }
                }
            }
            progress.set(tally.written + tally.failed, count);
            table.flush()
        })
    })?;
    Ok(tally)
}

fn with_columns_of(header: &Row, ended: Ended) -> Result<Ended> {
    if !ended.row.columns().eq(header.columns()) {
        let error = Error::new("a run differs from the others in its columns");
        return Err(error.cure("sweep apart the values that change the states or the params"));
    }
    Ok(ended)
}

/// Does the runs on all threads, and hands over their rows in order until a signal comes or nobody wants more.
fn run_in_order(experiment: &Experiment, count: u64, mut take: impl FnMut(Result<Ended>) -> Result<()>) -> Result<()> {
    let next_index = &AtomicU64::new(0);
    let (sender, ended) = mpsc::sync_channel(if experiment.keeps_boards { 1 } else { 1024 });
    let threads = experiment.span.threads();
    let workers = experiment.span.runs_at_once;
    std::thread::scope(|scope| {
        for _ in 0..workers {
            let pool = console::pool(threads / workers)?;
            let sender = sender.clone();
            let work = move || loop {
                let index = next_index.fetch_add(1, Relaxed);
                if index >= count {
                    return;
                }
                let row = experiment.run(index);
                // A run that a signal has cut short gets no row.
                if signals::interrupted() || sender.send((index, row)).is_err() {
                    return;
                }
            };
            let started = std::thread::Builder::new().spawn_scoped(scope, move || pool.install(work));
            started.map_err(|error| console::no_threads(threads, error))?;
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut due = 0;
        for (index, row) in ended.into_iter().take_while(|_| !Out::is_closed() || experiment.keeps_boards) {
            early.insert(index, row);
            while let Some(row) = early.remove(&due) {
                take(row)?;
                due += 1;
            }
        }
        Ok(())
    })
}
