//! `cellweave check`: what a ruleset compiles to, and what looks wrong in it.

use crate::cli::{self, ConfigFlag};
use crate::console::{self, print};
use cellweave_core::internal::{Digit, Outcome, Result, Rule};
use cellweave_core::{Edges, Neighbourhood};
use cellweave_formats::rule_string;
use cellweave_scene::{Assets, Entry, Request, Start};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, a .rhai file, or a rule string
    #[arg(value_hint = clap::ValueHint::FilePath)]
    ruleset: String,
    /// A param; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = cli::setting)]
    set: Vec<(String, f64)>,
    /// The world to try its start and its zones on [default: the config's]
    #[arg(long, value_name = "WxH", value_parser = cli::size)]
    size: Option<(usize, usize)>,
    #[command(flatten)]
    config: ConfigFlag,
}

pub fn run(Arguments { ruleset, set, size, config }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let ruleset = Some(ruleset);
    let set = set.into_iter().collect();
    let edges = Some(Edges::Dead);
    let request = Request { config: config.config, ruleset, set, size, edges, ..Request::default() };
    let mut workspace = console::workspace(assets, request)?;
    workspace.config.start = Start::default();
    workspace.config.organisms = None;
    if size.is_some() {
        workspace.config.map = Default::default();
    }
    let scene = console::noting(|notices| console::watch("Compiling", |progress| workspace.scene(progress, notices)))?;
    let entry = &scene.entry;
    let rule = &scene.entry.rule;
    print(entry.title())?;
    if !entry.info.about.is_empty() {
        print(entry.about())?;
    }
    print("")?;
    let fact = |name: &str, value: String| print(format!("{name:<14}{value}"));
    fact("states", format!("0 to {}", rule.max_state))?;
    fact("neighbourhood", neighbourhood(rule))?;
    if rule.max_zone > 0 {
        fact("zones", format!("0 to {}", rule.max_zone))?;
    }
    for param in &entry.params {
        fact(
            "param",
            format!("{} = {}, from {} to {}", param.name.escape_debug(), param.value, param.low, param.high),
        )?;
    }
    rule_string::describe(rule).into_iter().try_for_each(|text| fact("rule string", text))?;
    let inputs = ["s".into()].into_iter().chain(rule.all_digits().into_iter().map(|digit| digit.to_string()));
    let inputs: Vec<String> = inputs.chain(rule.has_chance().then(|| "chance".into())).collect();
    let inputs = if inputs.len() > 8 {
        format!("{} and {} more", inputs[..6].join(", "), inputs.len() - 6)
    } else {
        inputs.join(", ")
    };
    fact("table", format!("{} entries, over {inputs}", rule.table_size()))?;
    fact("kernel", scene.world.kernel_name().into())?;
    (0..=rule.max_zone).filter(|_| rule.max_zone < 8).filter_map(|zone| draw(rule, zone)).try_for_each(print)?;
    warnings(entry).into_iter().for_each(console::warn);
    Ok(())
}

fn neighbourhood(rule: &Rule) -> String {
    use Neighbourhood::{Circle, Hex, Moore, VonNeumann};
    let named = [(Moore, "Moore"), (VonNeumann, "von Neumann"), (Hex, "hex"), (Circle, "circle")];
    let name = named.iter().find(|named| rule.stencil.is(&named.0)).map_or("a matrix", |named| named.1);
    format!("{name}, radius {}, {} cells", rule.stencil.radius, rule.stencil.terms.len())
}

/// The table as text, if each state looks at one sum at most and the whole fits a terminal.
fn draw(rule: &Rule, zone: u8) -> Option<String> {
    let width = rule.max_state.to_string().len().max(2) + 1;
    let line = |head: String, cells: &mut dyn Iterator<Item = String>| {
        cells.fold(format!("{head:>10} |"), |line, cell| format!("{line}{cell:>width$}"))
    };
    let mut lines = vec![String::new()];
    let place = if rule.max_zone > 0 { format!(" in zone {zone}") } else { String::new() };
    lines.push(format!("The next state{place}{}:", if rule.has_chance() { " (? is left to chance)" } else { "" }));
    let mut heading = None;
    for s in 0..=rule.max_state {
        let digit = rule.digits(s).first().or(heading.as_ref()).copied().or(rule.all_digits().first().copied());
        let (digit, values) = digit.map_or((Digit::N, rule.values(Digit::N)), |digit| (digit, rule.values(digit)));
        if rule.digits(s).len() > 1
            || rule.max_state > 16
            || values.len() > 41
            || values.clone().any(|v| !(-9..100).contains(&v))
        {
            return None;
        }
        if heading.replace(digit) != Some(digit) {
            lines.push(line(digit.to_string(), &mut values.clone().map(|value| value.to_string())));
        }
        let next = |value| match rule.look_up(zone, s, |_| value) {
            Outcome::Certain(0) => ".".into(),
            Outcome::Certain(state) => state.to_string(),
            Outcome::Lottery(_) => "?".into(),
        };
        lines.push(line(format!("s = {s}"), &mut values.map(next)));
    }
    Some(lines.join("\n"))
}

fn warnings(entry: &Entry) -> Vec<String> {
    let mut warnings = Vec::new();
    let max_state = entry.rule.max_state;
    for (number, (changes, clamp)) in (1..).zip(entry.report.changes.iter().zip(&entry.report.clamps)) {
        warnings.extend((!changes).then(|| format!("condition {number} never changes anything")));
        warnings.extend(clamp.as_ref().map(|(result, inputs)| {
            format!("condition {number} gives {result} at {inputs}, which is clamped to 0..={max_state}")
        }));
    }
    let birth =
        "it gives birth in empty space, so an empty world does not stay empty, and the edges cannot be infinite";
    warnings.extend(entry.rule.gives_birth_in_empty_space().then(|| birth.into()));
    warnings
}
