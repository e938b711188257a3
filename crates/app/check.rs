//! `cellweave check`: what a ruleset compiles to, and what looks wrong in it.

use crate::console::{self, print};
use crate::flags::{ConfigFlag, RulesFlag};
use cellweave_diagnostic::{Note, Result, printable};
use cellweave_engine::{Chart, Clamp, Edges, Excess, Neighbourhood, Param, Report, Rule, Size, Spot};
use cellweave_engine::{Explanation, LayerInfo, Range, Role, World, name_of_update};
use cellweave_formats::rule_string;
use cellweave_recipe::values;
use cellweave_recipe::{Assets, Flags, Purpose, RulesetChoice};
use cellweave_scene::LoadedRuleset;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// What a table may have and still be drawn in a terminal.
const MAX_DRAWN_ZONE: u8 = 7;
const MAX_DRAWN_STATE: u8 = 16;
const MAX_DRAWN_COLUMNS: usize = 41;
const DRAWN_VALUES: RangeInclusive<i64> = -9..=99;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, a .rhai or .rule file, or a rule string
    #[arg(value_hint = clap::ValueHint::FilePath)]
    ruleset: String,
    /// A param; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting)]
    set: Vec<(String, f64)>,
    /// The world to try its start and its zones on [default: the config's]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<Size>,
    /// Show the formulas and the vector programs that it becomes
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    rules: RulesFlag,
}

pub fn run(Arguments { ruleset, set, size, explain, config, rules }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let flags = Flags {
        purpose: Purpose::Check,
        config: config.choice(),
        ruleset: Some(RulesetChoice::Named(ruleset)),
        rule_folders: rules.rules,
        set: set.into_iter().collect(),
        size,
        edges: Some(Edges::Dead),
        ..Flags::default()
    };
    let workspace = console::workspace(assets, &flags)?;
    let scene = console::noting(|notes| {
        let description = workspace.describe(&flags, notes)?;
        console::watch("Compiling", |progress| workspace.build(&description, progress, notes))
    })?;
    let ruleset = &scene.ruleset;
    let rule = &ruleset.rule;
    if let Some(edges) = ruleset.info.edges.filter(|_| scene.map.is_none()) {
        World::check(rule, scene.size, edges, false).map_err(|error| error.in_file(ruleset.source.label()))?;
    }
    print(ruleset.title())?;
    if !ruleset.info.about.is_empty() {
        print(ruleset.about())?;
    }
    print("")?;
    let fact = |name: &str, value: String| print(format!("{name:<14}{value}"));
    fact("states", format!("0 to {}", rule.max_state()))?;
    fact("neighbourhood", neighbourhood(rule))?;
    if rule.takes_turns() {
        fact("update", name_of_update(rule.update()).into())?;
    }
    if rule.max_zone() > 0 {
        fact("zones", format!("0 to {}", rule.max_zone()))?;
    }
    for Param { name, value, low, high, .. } in &ruleset.params {
        fact("param", format!("{} = {value}, from {low} to {high}", name.escape_debug()))?;
    }
    if let Some(text) = rule_string::describe(rule) {
        fact("rule string", text)?;
    }
    let Report { conditions, excess, traps, hazards, .. } = &ruleset.report;
    if !conditions.is_empty() {
        let why = excess.as_ref().map_or("its inputs are few".into(), Excess::to_string);
        fact("compiled to", format!("{}, because {why}", rule.form()))?;
    }
    if let Some(form) = rule.form_of_blocks() {
        fact("block rule", form)?;
    }
    for (layer, LayerInfo { name, range, role, series, is_carried, .. }) in rule.layers().iter().enumerate() {
        let values = if *range == Range::ANY { "any float".into() } else { range.to_string() };
        let change = match (role, rule.form_of_layer(layer)) {
            (Role::Derived, Some(form)) => format!("derived by {form}"),
            (_, Some(form)) => format!("stepped by {form}"),
            _ if let Some(generations) = series => {
                format!("a series, whose frame changes at each multiple of {generations}")
            }
            _ if rule.may_write(layer) => "written in turns".into(),
            (_, None) => "constant".into(),
        };
        let carried = if *is_carried { ", carried" } else { "" };
        fact("layer", format!("{name}: {values}, {change}{carried}"))?;
    }
    if !ruleset.info.presets.is_empty() {
        fact("presets", Vec::from_iter(ruleset.info.presets.keys().map(|name| printable(name))).join(", "))?;
    }
    for name in rule.measures() {
        fact("measure", name.clone())?;
    }
    if rule.reach() != rule.radius() && !rule.takes_turns() && (!conditions.is_empty() || rule.has_layers()) {
        fact("reach", rule.reach().to_string())?;
    }
    if rule.gives_birth_in_empty_space() && !rule.has_layers() {
        fact("empty space", "does not stay empty, so the edges cannot be infinite".into())?;
    }
    fact("kernel", scene.world.kernel().to_string())?;
    if rule.max_zone() <= MAX_DRAWN_ZONE && rule.max_state() <= MAX_DRAWN_STATE {
        (0..=rule.max_zone()).filter_map(|zone| draw(rule, zone)).try_for_each(print)?;
    }
    if explain {
        print(format!("\n{}", Explanation(rule)))?;
    }
    traps.iter().chain(hazards).for_each(console::warn_of);
    warnings(ruleset).into_iter().map(Note::new).for_each(console::warn);
    Ok(())
}

fn neighbourhood(rule: &Rule) -> String {
    let name = match rule.neighbourhood() {
        Some(Neighbourhood::Moore) => "Moore",
        Some(Neighbourhood::VonNeumann) => "von Neumann",
        Some(Neighbourhood::Hex) => "hex",
        Some(Neighbourhood::Circle) => "circle",
        _ => "a matrix",
    };
    match rule.neighbours().len() {
        _ if rule.has_layers() || rule.takes_turns() => format!("{name}, radius {}", rule.radius()),
        1 => format!("{name}, radius {}; 1 cell is read", rule.radius()),
        cells => format!("{name}, radius {}; {cells} cells are read", rule.radius()),
    }
}

/// The rule in one zone as text, if all of it can be shown and fits a terminal.
fn draw(rule: &Rule, zone: u8) -> Option<String> {
    let chart = Chart::of_zone(rule, zone)?;
    let fits = chart.columns <= MAX_DRAWN_COLUMNS && chart.spots.iter().all(|spot| DRAWN_VALUES.contains(&spot.value));
    if !chart.is_whole || !fits {
        return None;
    }
    let place = if rule.max_zone() > 0 { format!(" in zone {zone}") } else { String::new() };
    let legend = if rule.has_chance() { " (? is left to chance)" } else { "" };
    let mut text = format!("\nThe next state{place}{legend}:");
    let mut last_axis = None;
    for (s, (axis, row)) in chart.axes.iter().zip(chart.spots.chunks(chart.columns)).enumerate() {
        // A sum with fewer values than the chart has columns repeats them.
        let mut spots: Vec<&Spot> = row.iter().collect();
        spots.dedup_by_key(|spot| spot.value);
        if last_axis != Some(axis) {
            text.push_str(&line(&axis.to_string(), spots.iter().map(|spot| spot.value.to_string())));
        }
        last_axis = Some(axis);
        text.push_str(&line(&format!("s = {s}"), spots.into_iter().map(next_state)));
    }
    Some(text)
}

fn line(head: &str, cells: impl Iterator<Item = String>) -> String {
    cells.fold(format!("\n{head:>10} |"), |line, cell| format!("{line}{cell:>3}"))
}

fn next_state(spot: &Spot) -> String {
    match spot.next {
        _ if spot.by_chance => "?".into(),
        0 => ".".into(),
        state => state.to_string(),
    }
}

fn warnings(ruleset: &LoadedRuleset) -> Vec<String> {
    let mut warnings = Vec::new();
    let max_state = ruleset.rule.max_state();
    for (number, condition) in (1..).zip(&ruleset.report.conditions) {
        if !condition.ever_changes {
            warnings.push(format!("condition {number} never changes anything"));
        }
        if let Some(Clamp { result, inputs }) = &condition.clamp {
            warnings
                .push(format!("condition {number} gives {result} at {inputs}, which is clamped to 0..={max_state}"));
        }
    }
    if let Some(Clamp { result, inputs }) = &ruleset.report.block_clamp {
        warnings.push(format!("block_rule gives {result} at {inputs}, which is clamped to 0..={max_state}"));
    }
    warnings
}
