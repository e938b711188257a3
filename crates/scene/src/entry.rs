//! A library entry: a ruleset, compiled for some params, with its colours and its start.

use crate::library::{Code, Source};
use crate::suggestion;
use cellweave_core::internal::{
    Branch, Grid, Ground, Info, Inputs, Layer, Map, Param, Progress, Report, Result, Rule, Sheet,
};
use cellweave_core::{Edges, Error, Params, World};
use cellweave_formats::{Document, rule_string};
use cellweave_picture::{Rgb, parse_colour};
use cellweave_script::{Answer, Compiled, Script, Task};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Entry {
    pub source: Source,
    /// The values that the user chose for params.
    pub chosen: BTreeMap<String, f64>,
    pub rule: Arc<Rule>,
    pub report: Report,
    pub info: Info,
    pub params: Vec<Param>,
    pub stops: Vec<Rgb>,
    pub(crate) pattern: Option<Document>,
}

fn perform(source: &Source, chosen: &BTreeMap<String, f64>, task: Task, progress: &Progress) -> Result<Answer> {
    let mut params = Params::with(chosen.clone());
    match &source.code {
        Code::Script { text, .. } => {
            Script { file: source.label(), text: text.to_string(), params: chosen.clone() }.run(task, progress)
        }
        Code::Rust(make) => {
            task.perform(&make(&mut params), &params, progress).map_err(|error| error.in_file(source.label()))
        }
        Code::RuleString => task.perform(&rule_string::parse(&source.name)?, &params, progress),
    }
}

impl Entry {
    /// Values for params that the ruleset lacks are left out of `chosen`.
    pub fn load(source: Source, mut chosen: BTreeMap<String, f64>, progress: &Progress) -> Result<Arc<Self>> {
        let Answer::Compiled(compiled) = perform(&source, &chosen, Task::Compile, progress)? else {
            unreachable!("a rule was asked for")
        };
        let Compiled { rule, report, info, params } = *compiled;
        chosen.retain(|name, _| params.iter().any(|param| param.name == *name));
        let blame = |error: Error, text: &str| match &source.code {
            Code::Script { text: script, .. } if script.contains(text) => {
                error.at_offset(script, script.find(text).unwrap_or(0))
            }
            _ => error,
        };
        let stop = |text: &String| parse_colour(text).map_err(|error| blame(error, text).in_file(source.label()));
        let stops = info.colours.iter().map(stop).collect::<Result<_>>()?;
        let pattern = info.pattern.as_deref().map(cellweave_formats::rle::read).transpose();
        let pattern = pattern.map_err(|error| error.in_file(format!("the `pattern` of {}", source.label())))?;
        Ok(Arc::new(Self { source, chosen, rule, report, info, params, stops, pattern }))
    }

    /// Refuses the name of a param that the ruleset lacks.
    pub fn check_param(&self, name: &str) -> Result<()> {
        if self.params.iter().any(|param| param.name == name) {
            return Ok(());
        }
        let cure = suggestion(name, self.params.iter().map(|param| &param.name[..]));
        Err(Error::new(format!("{} has no param `{name}`", self.source.label())).cure(cure))
    }

    /// The name to show.
    pub fn title(&self) -> String {
        self.info.name.as_ref().unwrap_or(&self.source.name).replace(char::is_control, " ")
    }

    /// The description, on one line.
    pub fn about(&self) -> String {
        self.info.about.replace(char::is_control, " ")
    }

    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.info.state_names.get(usize::from(state)).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn has_start(&self) -> bool {
        self.info.has_start_rule || self.pattern.is_some()
    }

    pub(crate) fn lay(&self, layer: Layer, sheet: Sheet, progress: &Progress) -> Result<Grid> {
        let Answer::Laid(grid) = perform(&self.source, &self.chosen, Task::Lay(layer, sheet), progress)? else {
            unreachable!("cells were asked for")
        };
        Ok(grid)
    }

    /// What lies under a world of this size.
    pub fn ground(
        &self,
        (width, height): (usize, usize),
        edges: Edges,
        map: Option<Arc<Map>>,
        progress: &Progress,
    ) -> Result<Ground> {
        World::check_size(&self.rule, width, height, edges)?;
        let sheet = Sheet { width, height, seed: 0, map: map.clone() };
        let zones =
            (self.info.has_zone_rule && edges != Edges::Infinite).then(|| self.lay(Layer::Zones, sheet, progress));
        Ok(Ground { zones: zones.transpose()?.map(Arc::new), map })
    }

    /// What each condition makes of a cell in turn.
    pub fn trace(&self, inputs: Inputs, progress: &Progress) -> Result<Vec<Branch>> {
        let Answer::Traced(branches) = perform(&self.source, &self.chosen, Task::Trace(inputs), progress)? else {
            unreachable!("a trace was asked for")
        };
        Ok(branches)
    }
}
