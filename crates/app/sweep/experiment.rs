//! The runs of a sweep, each to its row.

use super::columns;
use super::plan::{Axis, Plan, SEA_LEVEL, SIZE, SOUP, Trial, Value};
use crate::advance::{NEVER_AGAIN, advance};
use crate::flags::Span;
use crate::table::Row;
use crate::{console, signals};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Grid, Map, Progress, Size};
use cellweave_exchange::whole_board;
use cellweave_formats::raster::Georeference;
use cellweave_recipe::{Cache, Description, Flags, Start, Workspace};
use cellweave_scene::{Scene, Stable};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Experiment {
    workspace: Workspace,
    flags: Flags,
    pub plan: Plan,
    pub span: Span,
    /// Of the first run. All the others use its script and its file, as they were then.
    pub first: Description,
    provenance: Row,
    cache: Cache,
    /// The most states that any run has, so that all rows have the same columns.
    pub states: usize,
    pub keeps_boards: bool,
}

/// What a run has come to.
pub struct Ended {
    pub row: Row,
    /// One for each axis.
    pub values: Vec<Value>,
    /// It is empty, and has no place, unless the experiment keeps boards.
    pub board: Grid,
    pub map: Option<Arc<Map>>,
    pub place: Option<Georeference>,
}

/// Takes plain numbers for `size` as the sides of squares, unless they are a param's values.
fn square_the_sizes(axes: &mut [Axis], workspace: &Workspace, flags: &Flags) -> Result<()> {
    let Some(axis) = axes.iter_mut().find(|axis| axis.name == SIZE && matches!(axis.values[0], Value::Number(_)))
    else {
        return Ok(());
    };
    let description = workspace.describe(flags, &mut Vec::new())?;
    let ruleset = workspace.library.load(description.ruleset, description.params, &Progress::default())?;
    if ruleset.params.iter().any(|param| param.name == SIZE) {
        return Ok(());
    }
    for value in &mut axis.values {
        let side = value.amount();
        if side < 1.0 || side.fract() != 0.0 {
            return Err(
                Error::new(format!("a world's side cannot be {side}")).cure("write size=50,100 or size=80x50,160x100")
            );
        }
        *value = Value::Size(Size::new(side as usize, side as usize));
    }
    Ok(())
}

fn check_axes(axes: &[Axis], flags: &Flags) -> Result<()> {
    for (i, Axis { name, values, .. }) in axes.iter().enumerate() {
        let is_set = if let Value::Size(_) = values[0] { flags.size.is_some() } else { flags.set.contains_key(name) };
        if axes[..i].iter().any(|earlier| earlier.name == *name) || is_set {
            return Err(Error::new(format!("`{name}` is given twice")).cure("give all its values in one --vary"));
        }
        if name == SOUP && values.iter().any(|value| !(0.0..=1.0).contains(&value.amount())) {
            return Err(Error::new(format!("{SOUP} is a probability")).cure("choose from 0 to 1"));
        }
    }
    Ok(())
}

/// The flags with a value for each axis.
fn varied(flags: &Flags, workspace: &Workspace, axes: &[Axis], values: &[Value]) -> Flags {
    let mut flags = flags.clone();
    for (axis, &value) in axes.iter().zip(values) {
        match (&axis.name[..], value) {
            (_, Value::Size(size)) => flags.size = Some(size),
            (SOUP, Value::Number(density)) => flags.start = Start { random: Some(density), ..workspace.start(&flags) },
            (SEA_LEVEL, Value::Number(level)) => flags.map.sea_level = Some(level),
            (name, Value::Number(number)) => drop(flags.set.insert(name.into(), number)),
        }
    }
    flags
}

fn is_set_by(axis: &str, value: Value, column: &str) -> bool {
    match (axis, value) {
        (_, Value::Size(_)) => matches!(column, "width" | "height"),
        (SOUP | SEA_LEVEL, _) => column == axis,
        _ => ["param.", "setting."].iter().any(|prefix| column.strip_prefix(prefix) == Some(axis)),
    }
}

impl Experiment {
    pub fn new(workspace: Workspace, flags: Flags, mut plan: Plan, span: Span) -> Result<Self> {
        square_the_sizes(&mut plan.axes, &workspace, &flags)?;
        check_axes(&plan.axes, &flags)?;
        let first_flags = varied(&flags, &workspace, &plan.axes, &plan.first_values());
        let first = console::noting(|notes| workspace.describe(&first_flags, notes))?;
        let provenance = columns::provenance(&first, &workspace.config);
        Ok(Self {
            workspace,
            flags,
            plan,
            span,
            first,
            provenance,
            cache: Cache::default(),
            states: 0,
            keeps_boards: false,
        })
    }

    /// Builds the first run and the corners, to find faults before the runs. Gives a row that has the header, and that first run's scene.
    pub fn survey(&mut self) -> Result<(Row, Scene)> {
        let build_first = |notes: &mut _| {
            console::watch("Preparing", |progress| self.workspace.build_with(&self.first, &self.cache, progress, notes))
        };
        let mut scene = console::noting(build_first)?;
        console::noting(|notes| self.workspace.use_kernel(&self.flags, &mut scene, notes))?;
        console::warn_of_traps(&scene.ruleset);
        self.span.check(&scene)?;
        for Axis { name, values, .. } in &self.plan.axes {
            let is_integer = scene.ruleset.params.iter().any(|param| param.name == *name && param.integer);
            if let Some(value) =
                values.iter().map(|value| value.amount()).find(|value| is_integer && value.fract() != 0.0)
            {
                return Err(Error::new(format!("param `{name}` is an integer, so it cannot be {value}"))
                    .cure("choose whole numbers, or write its default with a decimal point"));
            }
        }
        let mut states = scene.ruleset.rule.states();
        for corner in self.plan.corners() {
            states = states.max(self.start(&corner, self.first.seed)?.ruleset.rule.states());
        }
        self.states = states;
        Ok((self.row(1, &self.first, &scene, None), scene))
    }

    fn describe(&self, values: &[Value]) -> Result<Description> {
        let flags = varied(&self.flags, &self.workspace, &self.plan.axes, values);
        let mut description = self.workspace.describe_with(&flags, self.first.file.clone(), &mut Vec::new())?;
        description.ruleset = self.first.ruleset.clone();
        Ok(description)
    }

    fn build(&self, description: &Description) -> Result<Scene> {
        self.workspace.build_with(description, &self.cache, &Progress::until(signals::interrupted), &mut Vec::new())
    }

    /// The scene that a run with these values and this seed begins with.
    pub fn start(&self, values: &[Value], seed: u64) -> Result<Scene> {
        let mut description = self.describe(values)?;
        description.seed = seed;
        self.build(&description)
    }

    /// Does this part's run at an index.
    pub fn run(&self, index: u64) -> Result<Ended> {
        let trial = self.plan.trial(index, self.first.seed);
        // A plugin's code runs here, and one value may make it panic.
        let row = Error::from_panic(|| self.run_trial(&trial)).flatten();
        row.map_err(|error| error.during(format!("in run {}", trial.number)))
    }

    fn run_trial(&self, trial: &Trial) -> Result<Ended> {
        let mut description = self.describe(&trial.values)?;
        description.seed = trial.seed;
        let mut scene = self.build(&description)?;
        self.workspace.use_kernel(&self.flags, &mut scene, &mut Vec::new())?;
        let stable = advance(&mut scene, &self.span, NEVER_AGAIN, &Progress::default(), |_| {}).stable?;
        let board = if self.keeps_boards { whole_board(&scene)? } else { Grid::default() };
        Ok(Ended {
            row: self.row(trial.number, &description, &scene, stable),
            values: trial.values.clone(),
            board,
            map: scene.world.ground().map.clone(),
            place: self.keeps_boards.then(|| scene.georeference()),
        })
    }

    fn row(&self, number: u64, description: &Description, scene: &Scene, stable: Option<Stable>) -> Row {
        let mut row = Row::default();
        row.number("run", number);
        row.text("ruleset", &scene.ruleset.source.name);
        row.number("seed", scene.world.seed());
        let mut after_params = columns::settings(description, scene);
        after_params.number("max_generations", self.span.generations());
        after_params.append(Row::counts(scene, self.states));
        if self.span.until_stable {
            after_params.append(columns::settling(stable));
        }
        after_params.append(self.provenance.clone());
        for param in &scene.ruleset.params {
            let prefix = if row.has(&param.name) || after_params.has(&param.name) { "param." } else { "" };
            row.number(format!("{prefix}{}", param.name), param.value);
        }
        row.append(after_params);
        row
    }

    /// All that makes it this experiment, but for its seeds. `scene` is the first run's.
    pub fn facts(&self, scene: &Scene) -> BTreeMap<String, String> {
        let mut row = columns::settings(&self.first, scene);
        row.text("ruleset", &scene.ruleset.source.name);
        scene.ruleset.params.iter().for_each(|param| row.number(format!("param.{}", param.name), param.value));
        row.number("max_generations", self.span.generations());
        row.number("until_stable", self.span.until_stable);
        row.append(self.provenance.clone());
        let mut facts: BTreeMap<_, _> = row.into_pairs().filter(|(_, value)| !value.is_empty()).collect();
        for Axis { name, values, text } in &self.plan.axes {
            facts.retain(|column, _| !is_set_by(name, values[0], column));
            facts.insert(format!("vary.{name}"), text.clone());
        }
        // Parts share out the runs in this order.
        let names: Vec<&str> = self.plan.axes.iter().map(|axis| axis.name.as_str()).collect();
        facts.extend((!names.is_empty()).then(|| ("vary".into(), names.join(" "))));
        facts
    }
}
