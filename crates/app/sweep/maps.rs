//! The probability maps of a sweep.

use super::experiment::{Ended, Experiment};
use super::plan::{Axis, Value};
use crate::console;
use crate::probability::{self, Origin, ProbabilityMap};
use cellweave_diagnostic::{Cure, Error, Note, Result, Setting};
use cellweave_engine::{Grid, Point, memory};
use cellweave_exchange::{Format, Output};
use cellweave_recipe::values::Parsed;
use cellweave_scene::Scene;
use std::path::{Path, PathBuf};

const MAX_MAPS: usize = 10_000;

#[derive(clap::Args)]
pub struct MapFlags {
    /// For each cell, the share of the runs that end with it in a state, as .tif, .asc, .npy, .csv or .png; with {NAME}
    /// in it, a file for each value of that --vary; repeatable
    #[arg(long, value_name = "STATE=FILE", value_parser = state_and_file)]
    probability: Vec<(u8, PathBuf)>,
    /// Write the map's water as missing values in .npy, .csv and .png, as it always is in .tif and .asc
    #[arg(long, requires = "probability")]
    water_as_nodata: bool,
}

fn state_and_file(text: &str) -> Parsed<(u8, PathBuf)> {
    let read = text.split_once('=').and_then(|(state, path)| Some((state.trim().parse().ok()?, path.into())));
    read.ok_or("write STATE=FILE with a state's number, as in 2=burnt.tif".into())
}

/// A map that is asked for.
pub struct Order {
    state: u8,
    pub path: PathBuf,
    /// For each axis, the one value that its runs have, if it is in the file's name.
    only: Vec<Option<Value>>,
}

impl MapFlags {
    pub fn orders(&self, axes: &[Axis]) -> Result<Vec<Order>> {
        let mut all = Vec::new();
        for (state, path) in &self.probability {
            let whole = Order { state: *state, path: path.clone(), only: vec![None; axes.len()] };
            all.extend(whole.parted(axes).map_err(|error| error.in_file(path.display()))?);
        }
        Ok(all)
    }
}

impl Order {
    /// One for each combination of the values of the axes that its name has in braces.
    fn parted(self, axes: &[Axis]) -> Result<Vec<Self>> {
        let template = self.path.to_string_lossy().into_owned();
        let mut orders = vec![self];
        for (name, _) in template.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
            let index = axes.iter().position(|axis| axis.name == name).ok_or_else(|| {
                let error = Error::new(format!("`{{{name}}}` is in its name, but no --vary has `{name}`"));
                error.cure(Cure::for_name(name, axes.iter().map(|axis| axis.name.as_str())))
            })?;
            if orders[0].only[index].is_some() {
                continue;
            }
            let values = &axes[index].values;
            if orders.len() * values.len() > MAX_MAPS {
                return Err(Error::limit(format!("that is more than {MAX_MAPS} maps")).cure("take fewer values"));
            }
            let with = |order: &Self, value: Value| {
                let path = order.path.to_string_lossy().replace(&format!("{{{name}}}"), &value.to_string()).into();
                let mut only = order.only.clone();
                only[index] = Some(value);
                Self { state: order.state, path, only }
            };
            orders = orders.iter().flat_map(|order| values.iter().map(|&value| with(order, value))).collect();
        }
        Ok(orders)
    }

    /// The axes whose values it takes together.
    fn pooled<'a>(&self, axes: &'a [Axis]) -> impl Iterator<Item = &'a Axis> {
        axes.iter().zip(&self.only).filter(|(axis, only)| only.is_none() && axis.values.len() > 1).map(|(axis, _)| axis)
    }

    fn origin(&self, experiment: &Experiment, first: &Scene) -> Origin {
        let plan = &experiment.plan;
        let mut facts = experiment.facts(first);
        for (axis, only) in plan.axes.iter().zip(&self.only) {
            facts.extend(only.map(|value| (format!("only.{}", axis.name), value.to_string())));
        }
        let combinations = self.pooled(&plan.axes).map(|axis| axis.values.len() as u64).product();
        Origin { facts, selections: vec![plan.selection(experiment.first.seed, combinations)] }
    }
}

fn needs_one_size() -> Error {
    Error::new("--probability needs a bounded world of one size")
        .adjust(Setting::Shape, "put what changes it in the file's name, as in p-{size}.tif, or choose one")
}

pub struct Maps(Vec<Collector>);

struct Collector {
    order: Order,
    map: ProbabilityMap,
    water_as_nodata: bool,
    hides_water: bool,
}

impl Collector {
    /// It is opened only to be written, since there may be more maps than a process can have open files.
    fn open(path: &Path, water_as_nodata: bool) -> Result<Output> {
        Ok(Output { water_as_nodata, ..probability::create_file(path)? })
    }

    fn add(&mut self, Ended { board, map: ground, place, .. }: &Ended) -> Result<()> {
        if self.map.runs == 0 {
            memory::check(board.size().area() * size_of::<f64>() as u128, "a probability map")?;
            self.map.hits = Grid::from_fn(board.width, board.height, |_, _| f64::NAN);
            self.map.place = place.clone().expect("boards are kept");
        }
        if board.size() != self.map.hits.size() {
            return Err(needs_one_size().in_file(self.order.path.display()));
        }
        let hidden = ground.as_ref().filter(|_| self.hides_water);
        let hit = |((x, y), &state): (Point, &u8)| {
            let is_hidden = hidden.is_some_and(|ground| ground.is_water(x, y));
            if is_hidden { f64::NAN } else { f64::from(state == self.order.state) }
        };
        self.map.add(1, board.rect_at(0, 0).cells().zip(&board.cells).map(hit));
        Ok(())
    }
}

impl Maps {
    /// `first` is the first run's scene.
    pub fn create(flags: &MapFlags, orders: Vec<Order>, experiment: &Experiment, first: &Scene) -> Result<Self> {
        let &Experiment { ref plan, states, .. } = experiment;
        let water_as_nodata = flags.water_as_nodata;
        let mut notes = Vec::new();
        if water_as_nodata && first.map.is_none() {
            notes.push("--water-as-nodata has no effect, since there is no map".into());
        }
        let mut collectors = Vec::new();
        for order in orders {
            let pools_sizes = order.pooled(&plan.axes).any(|axis| matches!(axis.values[0], Value::Size(_)));
            if first.world.rect().is_none() || pools_sizes {
                return Err(needs_one_size());
            }
            let state = order.state;
            if usize::from(state) >= states {
                let error = Error::new(format!("no run can end in state {state}"));
                return Err(error.cure(format!("choose a state from 0 to {}", states - 1)));
            }
            let output = Collector::open(&order.path, water_as_nodata)?;
            if plan.is_a_part() && output.format != Format::GeoTiff {
                notes.push("only parts that are .tif files can be joined".into());
            }
            for Axis { name, .. } in order.pooled(&plan.axes) {
                notes.push(format!("a map takes all values of `{name}` together, unless {{{name}}} is in its name"));
            }
            let origin = order.origin(experiment, first);
            let map = ProbabilityMap { state, runs: 0, hits: Grid::default(), place: first.georeference(), origin };
            collectors.push(Collector { order, map, water_as_nodata, hides_water: output.hides_water() });
        }
        notes.sort();
        notes.dedup();
        notes.into_iter().map(Note::new).for_each(console::note);
        Ok(Self(collectors))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Counts the board that a run has ended with.
    pub fn add(&mut self, ended: &Ended) -> Result<()> {
        let is_wanted = |order: &Order| {
            order.only.iter().zip(&ended.values).all(|(only, value)| only.is_none_or(|only| only == *value))
        };
        self.0.iter_mut().filter(|collector| is_wanted(&collector.order)).try_for_each(|collector| collector.add(ended))
    }

    /// Each is written by itself, unless none of its runs has ended.
    pub fn finish(self) {
        for Collector { order, map, water_as_nodata, .. } in self.0 {
            if map.runs == 0 {
                console::note(Note::new("no run has ended, so it is not written").in_file(order.path.display()));
            } else if let Err(error) = Collector::open(&order.path, water_as_nodata).and_then(|file| map.write(file)) {
                console::report(error);
            }
        }
    }
}
