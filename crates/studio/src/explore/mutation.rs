//! Near relatives of a ruleset: with other params, or else with one count or one number changed.

use super::invention::recounted;
use crate::explore::preview::Preview;
use cellweave_diagnostic::Result;
use cellweave_engine::{Param, ParamValues, Progress, Random};
use cellweave_formats::rule_string::Totalistic;
use cellweave_picture::Style;
use cellweave_protocol::VARIANTS;
use cellweave_protocol::script_text::{TokenKind, tokens};
use cellweave_recipe::Environment;
use cellweave_scene::{Code, LoadedRuleset, Source};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// That a variant of a Generations rule has another number of states, and not another count.
const CHANCE_OF_OTHER_STATES: f64 = 0.1;
const TRIES: usize = 80;
/// For so many tries, a variant whose world dies out is passed over.
const CHOOSY_TRIES: usize = 30;
/// The numbers under these keys are no part of what a rule does, or would make it another kind of rule.
const FIXED_KEYS: [&str; 9] =
    ["max_state", "max_zone", "size", "speed", "brush", "colours", "start_rule", "zone_rule", "range"];
/// A float is changed by up to one of these shares of itself, since some rules bear far less than others.
const SHARES: [f64; 3] = [0.05, 0.2, 0.6];

#[derive(Clone)]
pub struct Mutator {
    ruleset: Arc<LoadedRuleset>,
    style: Style,
    environment: Environment,
    random: Random,
    tries: usize,
    /// Of those that it has given.
    labels: BTreeSet<String>,
}

pub struct Variant {
    pub label: String,
    pub preview: Preview,
}

/// A change, in words and as what to load.
struct Mutation {
    label: String,
    source: Source,
    params: ParamValues,
}

pub fn is_possible(ruleset: &LoadedRuleset) -> bool {
    mutation(ruleset, &mut Random::default()).is_some()
}

impl Mutator {
    pub fn new(ruleset: Arc<LoadedRuleset>, style: Style, environment: Environment, random: Random) -> Self {
        Self { ruleset, style, environment, random, tries: 0, labels: BTreeSet::new() }
    }

    /// First the rule as it is, and then one variant each time, until there are enough or no more are found.
    pub fn next_variant(&mut self, progress: &Progress) -> Result<Option<Variant>> {
        if self.labels.is_empty() {
            let preview = self.preview(self.ruleset.clone(), progress)?;
            return Ok(Some(self.variant("as it is".into(), preview)));
        }
        while self.tries < TRIES && self.labels.len() <= VARIANTS {
            self.tries += 1;
            progress.check()?;
            let Some(Mutation { label, source, params }) = mutation(&self.ruleset, &mut self.random) else { break };
            if self.labels.contains(&label) {
                continue;
            }
            // A number that is changed blindly often makes a mistake.
            let Ok(ruleset) = LoadedRuleset::load(&self.environment.scripts, source, params, progress) else {
                continue;
            };
            let is_new = ruleset.rule != self.ruleset.rule || !self.ruleset.params.is_empty();
            let Some(preview) = self.preview(ruleset, progress).ok().filter(|_| is_new) else { continue };
            let mut later = preview.clone();
            later.run_a_while()?;
            if self.tries > CHOOSY_TRIES || !later.0.is_empty() {
                return Ok(Some(self.variant(label, preview)));
            }
        }
        Ok(None)
    }

    fn preview(&self, ruleset: Arc<LoadedRuleset>, progress: &Progress) -> Result<Preview> {
        Preview::new(ruleset, &self.style, &self.environment, progress)
    }

    fn variant(&mut self, label: String, preview: Preview) -> Variant {
        self.labels.insert(label.clone());
        Variant { label, preview }
    }
}

fn mutation(ruleset: &LoadedRuleset, random: &mut Random) -> Option<Mutation> {
    let source = &ruleset.source;
    if ruleset.params.iter().any(|param| param.low < param.high) {
        return Some(other_params(ruleset, random));
    }
    if let Some(counts) = Totalistic::of(&ruleset.own_rule) {
        // Another number of states would cost it its script.
        let keeps_states = recounted(ruleset, &counts).text().is_some();
        let counts = other_counts(counts, keeps_states, random);
        return Some(Mutation {
            label: counts.to_string(),
            source: recounted(ruleset, &counts),
            params: ParamValues::new(),
        });
    }
    match &source.code {
        Code::RuleString => {
            let (bytes, number) = other_number(&source.name, digits_in(&source.name), random)?;
            let mut name = source.name.clone();
            name.replace_range(bytes, &number);
            Some(Mutation { source: Source::of_rule_string(&name), label: name, params: ParamValues::new() })
        }
        Code::Script { text, .. } if source.rule_file().is_none() => {
            let (bytes, number) = other_number(text, numbers_in(text), random)?;
            let line = 1 + text[..bytes.start].matches('\n').count();
            let label = format!("line {line}: {number} for {}", &text[bytes.clone()]);
            let mut text = text.to_string();
            text.replace_range(bytes, &number);
            Some(Mutation { label, source: source.edited(&text), params: ParamValues::new() })
        }
        Code::Script { .. } | Code::Rust(_) => None,
    }
}

/// One, or now and then two.
fn other_params(ruleset: &LoadedRuleset, random: &mut Random) -> Mutation {
    let free: Vec<&Param> = ruleset.params.iter().filter(|param| param.low < param.high).collect();
    let mut changed = ParamValues::new();
    for _ in 0..1 + usize::from(random.chance(0.35)) {
        let param = free[random.index(free.len())];
        changed.insert(param.name.clone(), other_value(param, random));
    }
    let label: Vec<String> = changed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let params = ruleset.chosen.clone().into_iter().chain(changed).collect();
    Mutation { label: label.join(", "), source: ruleset.source.clone(), params }
}

fn other_value(param: &Param, random: &mut Random) -> f64 {
    let Param { value, low, high, integer, .. } = *param;
    let scale = if value == 0.0 { (high - low) / 10.0 } else { value.abs() };
    let distance = scale * SHARES[random.index(SHARES.len())] * (0.3 + 0.7 * random.unit());
    let goes_up = value == low || (value < high && random.chance(0.5));
    let distance = if integer { distance.ceil() } else { distance };
    let other = if goes_up { value + distance } else { value - distance };
    let rounded = if integer { other } else { three_digits(other) };
    rounded.clamp(low, high)
}

fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Birth with no neighbours or with one is left as it is, since either fills any world.
fn other_counts(mut counts: Totalistic, keeps_states: bool, random: &mut Random) -> Totalistic {
    let most = counts.birth.len() as i64 - 1;
    if !keeps_states && random.chance(CHANCE_OF_OTHER_STATES) {
        let gets_fewer = counts.states > 2 && (counts.states == 256 || random.chance(0.5));
        counts.states = if gets_fewer { counts.states - 1 } else { counts.states + 1 };
    } else if random.chance(0.5) {
        counts.birth[random.between(2, most) as usize] ^= true;
    } else {
        counts.survival[random.between(0, most) as usize] ^= true;
    }
    counts
}

/// One of the numbers of a text, and a near one to write in its place.
fn other_number(text: &str, numbers: Vec<Range<usize>>, random: &mut Random) -> Option<(Range<usize>, String)> {
    let values = numbers.into_iter().filter_map(|bytes| Some((text[bytes.clone()].parse::<f64>().ok()?, bytes)));
    let values: Vec<_> = values.collect();
    let (value, bytes) = values.get(random.index(values.len().max(1)))?.clone();
    let integer = !text[bytes.clone()].contains(['.', 'e']);
    let param = Param { name: String::new(), default: value, value, low: 0.0, high: 2.0 * value + 1.0, integer };
    let other = other_value(&param, random);
    Some((bytes, if integer { other.to_string() } else { format!("{other:?}") }))
}

/// The numbers of a rule string. Without commas, each digit is a count by itself.
fn digits_in(name: &str) -> Vec<Range<usize>> {
    let digits: Vec<usize> = name.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let has_long_numbers = name.contains(',') || name.starts_with(['W', 'w', 'R', 'r']);
    let runs = digits.chunk_by(|left, right| has_long_numbers && left + 1 == *right);
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}

/// Those of a script that may matter to its rule.
fn numbers_in(text: &str) -> Vec<Range<usize>> {
    let mut key = "";
    let mut numbers = Vec::new();
    for token in tokens(text) {
        match token.kind {
            TokenKind::Key => key = &text[token.bytes],
            TokenKind::Number if !FIXED_KEYS.contains(&key) => numbers.push(token.bytes),
            _ => {}
        }
    }
    numbers
}
