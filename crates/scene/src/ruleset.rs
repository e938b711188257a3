//! A ruleset that is ready to run: compiled for some params, with its colours and its start.

use crate::source::{Code, Source};
use crate::stamps::Stamps;
use cellweave_diagnostic::{Cure, Error, Result, printable};
use cellweave_engine::{Branch, CellSize, Declarations, Definition, Info, Inputs, Param, ParamValues};
use cellweave_engine::{Progress, Report, Rule, SiteContext, SiteRule, TakeRows, Update};
use cellweave_formats::rule_string::{self, Meaning};
use cellweave_formats::{PatternFile, rle, rule_file};
use cellweave_picture::{Rgb, parse_colour};
use cellweave_script::{Answer, Compiled, Script, Scripts, Task};
use std::sync::Arc;

/// What a ruleset may know of its world as it is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldFacts {
    pub cell_size: Option<CellSize>,
    pub is_one_row: bool,
}

#[derive(Clone)]
pub struct LoadedRuleset {
    pub source: Source,
    /// The values that the user chose for params.
    pub chosen: ParamValues,
    pub facts: WorldFacts,
    pub rule: Rule,
    /// The same, but with the `update` that the ruleset has, where the user has chosen another.
    pub own_rule: Rule,
    pub report: Report,
    pub info: Info,
    pub params: Vec<Param>,
    /// Its own colours, if it has any.
    pub stops: Vec<Rgb>,
    /// The same for each layer.
    pub layer_stops: Vec<Vec<Rgb>>,
    /// What its script printed while it was compiled.
    pub printed: Vec<String>,
    pub pattern: Option<Arc<PatternFile>>,
    pub stamps: Stamps,
    site_rules: Vec<SiteRule>,
    /// Its script is run again for its starts and for traces.
    scripts: Scripts,
}

impl LoadedRuleset {
    /// For no world in particular. Values for params that the ruleset lacks are left out of `chosen`.
    pub fn load(scripts: &Scripts, source: Source, chosen: ParamValues, progress: &Progress) -> Result<Arc<Self>> {
        Self::load_for(scripts, WorldFacts::default(), source, chosen, progress)
    }

    /// The same ruleset for another world.
    pub(crate) fn fitted(self: Arc<Self>, facts: WorldFacts, progress: &Progress) -> Result<Arc<Self>> {
        let minds_the_rows = self.source.code == Code::RuleString;
        if facts.cell_size == self.facts.cell_size && (facts.is_one_row == self.facts.is_one_row || !minds_the_rows) {
            return Ok(self);
        }
        Self::load_for(&self.scripts, facts, self.source.clone(), self.chosen.clone(), progress)?
            .with_update(self.chosen_update())
    }

    /// The one that the user has chosen in place of the ruleset's own.
    pub fn chosen_update(&self) -> Option<Update> {
        Some(self.rule.update()).filter(|&update| update != self.own_rule.update())
    }

    /// With none, it has its own.
    pub fn with_update(self: Arc<Self>, chosen: Option<Update>) -> Result<Arc<Self>> {
        let update = chosen.unwrap_or(self.own_rule.update());
        if update == self.rule.update() {
            return Ok(self);
        }
        let rule = self.own_rule.with_update(update).map_err(|error| error.in_file(self.source.label()))?;
        Ok(Arc::new(Self { rule, ..Arc::unwrap_or_clone(self) }))
    }

    pub fn load_for(
        scripts: &Scripts,
        facts: WorldFacts,
        source: Source,
        mut chosen: ParamValues,
        progress: &Progress,
    ) -> Result<Arc<Self>> {
        let Answer::Compiled(compiled) =
            perform(scripts, &source, &chosen, facts, Task::Compile, progress, &mut |_| {})?
        else {
            unreachable!("a rule was asked for")
        };
        let Compiled { rule, mut report, info, params, site_rules } = *compiled;
        for warning in report.traps.iter_mut().chain(&mut report.hazards) {
            *warning = warning.clone().in_file(source.label());
        }
        chosen.retain(|name, _| params.iter().any(|param| param.name == *name));
        let read_stops = |colours: &[String]| {
            colours
                .iter()
                .map(|colour| parse_colour(colour).map_err(|error| source.point_at(colour, error)))
                .collect::<Result<_>>()
        };
        let stops = read_stops(&info.colours)?;
        let layer_stops = rule.layers().iter().map(|layer| read_stops(&layer.colours)).collect::<Result<_>>()?;
        let pattern = info.pattern.as_deref().map(rle::read).transpose();
        let pattern = pattern.map_err(|error| error.in_file(format!("the `pattern` of {}", source.label())))?;
        let stamps = Stamps::read(&info, &rule, &source)?;
        let printed = progress.take_printed();
        Ok(Arc::new(Self {
            source,
            chosen,
            facts,
            own_rule: rule.clone(),
            rule,
            report,
            info,
            params,
            stops,
            layer_stops,
            printed,
            pattern: pattern.map(Arc::new),
            stamps,
            site_rules,
            scripts: scripts.clone(),
        }))
    }

    /// The name to show.
    pub fn title(&self) -> String {
        printable(self.info.name.as_ref().unwrap_or(&self.source.name))
    }

    /// The description, on one line.
    pub fn about(&self) -> String {
        printable(&self.info.about)
    }

    /// Whether its states seem to be kinds, not amounts, and it has no colours that tell them apart.
    pub(crate) fn needs_distinct_colours(&self) -> bool {
        let are_kinds = !self.info.state_names.is_empty() || self.rule.has_blocks() || self.rule.counts_states();
        match self.source.rule_file() {
            _ if self.rule.max_state() == 1 => false,
            Some(text) => !text.contains("@COLORS"),
            None => self.stops.is_empty() && are_kinds,
        }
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

    /// The values that a preset chooses.
    pub fn preset(&self, name: &str) -> Result<&ParamValues> {
        self.info.presets.get(name).ok_or_else(|| {
            let cure = Cure::for_name(name, self.info.presets.keys().map(String::as_str));
            Error::new(format!("the ruleset has no preset `{name}`")).cure(cure).in_file(self.source.label())
        })
    }

    pub fn has_start(&self) -> bool {
        self.site_rules.iter().any(|&which| which != SiteRule::Zone) || self.pattern.is_some()
    }

    /// What lays its starts and its zones.
    pub fn laying(&self, progress: &Progress) -> impl Fn(SiteRule, SiteContext, TakeRows) -> Result<bool> {
        move |which, context, take| {
            if !self.site_rules.contains(&which) {
                return Ok(false);
            }
            let answer = perform(
                &self.scripts,
                &self.source,
                &self.chosen,
                self.facts,
                Task::Lay(which, context),
                progress,
                take,
            )?;
            Ok(matches!(answer, Answer::Laid { has_drawn: true }))
        }
    }

    /// What each condition makes of a cell in turn.
    pub fn trace(&self, inputs: Inputs, progress: &Progress) -> Result<Vec<Branch>> {
        let Answer::Traced(branches) =
            perform(&self.scripts, &self.source, &self.chosen, self.facts, Task::Trace(inputs), progress, &mut |_| {})?
        else {
            unreachable!("a trace was asked for")
        };
        Ok(branches)
    }
}

fn perform(
    scripts: &Scripts,
    source: &Source,
    chosen: &ParamValues,
    facts: WorldFacts,
    task: Task,
    progress: &Progress,
    take: TakeRows,
) -> Result<Answer> {
    let WorldFacts { cell_size, is_one_row } = facts;
    let script = |text: &str| Script { file: source.label(), text: text.into(), params: chosen.clone(), cell_size };
    match &source.code {
        _ if let Some(text) = source.rule_file() => rule_file::read(text)
            .and_then(|definition| task.perform(&definition, Vec::new(), progress, take))
            .map_err(|error| error.in_file(source.label())),
        Code::Script { text, .. } => scripts.run(&script(text), task, progress, take),
        Code::Rust(make) => Declarations::new(chosen.clone(), cell_size)
            .call(&*make.0)
            .and_then(|(ruleset, params)| task.perform(&Definition::of(ruleset), params, progress, take))
            .map_err(|error| error.in_file(source.label())),
        Code::RuleString if is_one_row && let Some(definition) = rule_string::parse_for_one_row(&source.name) => {
            task.perform(&definition, Vec::new(), progress, take)
        }
        Code::RuleString => match rule_string::parse(&source.name)? {
            Meaning::Definition(definition) => task.perform(&definition, Vec::new(), progress, take),
            Meaning::Script(text) => scripts.run(&script(&text), task, progress, take),
        },
    }
}
