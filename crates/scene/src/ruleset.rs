//! A ruleset that is ready to run: compiled for some params, with its colours and its start.

use crate::source::{Code, Source};
use cellweave_diagnostic::{Error, Result, printable};
use cellweave_engine::{Branch, Declarations, Definition, Info, Inputs, Param, ParamValues};
use cellweave_engine::{Progress, Report, Rule, SiteContext, SiteRule, TakeRows};
use cellweave_formats::{PatternFile, rle, rule_string};
use cellweave_picture::{Rgb, parse_colour};
use cellweave_script::{Answer, Compiled, Script, Task};
use std::sync::Arc;

pub struct LoadedRuleset {
    pub source: Source,
    /// The values that the user chose for params.
    pub chosen: ParamValues,
    pub rule: Rule,
    pub report: Report,
    pub info: Info,
    pub params: Vec<Param>,
    /// Its own colours, if it has any.
    pub stops: Vec<Rgb>,
    pub(crate) pattern: Option<PatternFile>,
    has_start_rule: bool,
    has_zone_rule: bool,
}

impl LoadedRuleset {
    /// Values for params that the ruleset lacks are left out of `chosen`.
    pub fn load(source: Source, mut chosen: ParamValues, progress: &Progress) -> Result<Arc<Self>> {
        let Answer::Compiled(compiled) = perform(&source, &chosen, Task::Compile, progress, &mut |_| {})? else {
            unreachable!("a rule was asked for")
        };
        let Compiled { rule, mut report, info, params, has_start_rule, has_zone_rule } = *compiled;
        for warning in report.traps.iter_mut().chain(&mut report.hazards) {
            *warning = warning.clone().in_file(source.label());
        }
        chosen.retain(|name, _| params.iter().any(|param| param.name == *name));
        let stops = info.colours.iter().map(|colour| read_stop(&source, colour)).collect::<Result<_>>()?;
        let pattern = info.pattern.as_deref().map(rle::read).transpose();
        let pattern = pattern.map_err(|error| error.in_file(format!("the `pattern` of {}", source.label())))?;
        Ok(Arc::new(Self { source, chosen, rule, report, info, params, stops, pattern, has_start_rule, has_zone_rule }))
    }

    /// The name to show.
    pub fn title(&self) -> String {
        printable(self.info.name.as_ref().unwrap_or(&self.source.name))
    }

    /// The description, on one line.
    pub fn about(&self) -> String {
        printable(&self.info.about)
    }

    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.info.state_names.get(usize::from(state)).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The state that the brush starts at.
    pub fn brush(&self) -> u8 {
        self.info.brush.unwrap_or(self.rule.max_state())
    }

    /// How many times as fast as others it is meant to be played.
    pub fn speed(&self) -> f64 {
        self.info.speed.unwrap_or(1).into()
    }

    /// The value of every param, chosen or not.
    pub fn values(&self) -> ParamValues {
        self.params.iter().map(|param| (param.name.clone(), param.value)).collect()
    }

    pub fn has_start(&self) -> bool {
        self.has_start_rule || self.pattern.is_some()
    }

    /// What lays its start or its zones, if it has that function.
    pub(crate) fn laying(
        &self,
        which: SiteRule,
        progress: &Progress,
    ) -> Option<impl FnOnce(SiteContext, TakeRows) -> Result<()>> {
        let has_it = if which == SiteRule::Start { self.has_start_rule } else { self.has_zone_rule };
        has_it.then_some(move |context, take: TakeRows| {
            perform(&self.source, &self.chosen, Task::Lay(which, context), progress, take).map(drop)
        })
    }

    /// What each condition makes of a cell in turn.
    pub fn trace(&self, inputs: Inputs, progress: &Progress) -> Result<Vec<Branch>> {
        let Answer::Traced(branches) = perform(&self.source, &self.chosen, Task::Trace(inputs), progress, &mut |_| {})?
        else {
            unreachable!("a trace was asked for")
        };
        Ok(branches)
    }
}

fn perform(source: &Source, chosen: &ParamValues, task: Task, progress: &Progress, take: TakeRows) -> Result<Answer> {
    match &source.code {
        Code::Script { text, .. } => {
            let script = Script { file: source.label(), text: text.to_string(), params: chosen.clone() };
            cellweave_script::run(&script, task, progress, take)
        }
        Code::Rust(make) => Declarations::of_function(chosen.clone(), &*make.0)
            .and_then(|(ruleset, params)| task.perform(&Definition::of(ruleset), params, progress, take))
            .map_err(|error| error.in_file(source.label())),
        Code::RuleString => {
            task.perform(&Definition::of(rule_string::parse(&source.name)?), Vec::new(), progress, take)
        }
    }
}

fn read_stop(source: &Source, colour: &str) -> Result<Rgb> {
    let point_at_it = |error: Error| match &source.code {
        Code::Script { text, .. } if let Some(at) = text.find(colour) => error.at_offset(text, at),
        _ => error,
    };
    parse_colour(colour).map_err(|error| point_at_it(error).in_file(source.label()))
}
