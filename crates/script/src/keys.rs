//! Reads the map that a script ends with.

use crate::engine::Role;
use crate::instance::{Function, Instance, describe};
use crate::{Script, errors};
use cellweave_core::internal::{MAX_RADIUS, Result};
use cellweave_core::{Cell, Error, Neighbourhood, Params, Ruleset, Site};
use rhai::{Array, Dynamic, FnPtr, Map};
use std::sync::Arc;

const KEYS: [&str; 14] = [
    "conditions",
    "max_state",
    "start_rule",
    "neighbourhood",
    "count_indirect_neighbours",
    "radius",
    "weight",
    "max_zone",
    "zone_rule",
    "pattern",
    "colours",
    "name",
    "about",
    "state_names",
];
const SHAPES: [(&str, Neighbourhood); 4] = [
    ("moore", Neighbourhood::Moore),
    ("von_neumann", Neighbourhood::VonNeumann),
    ("hex", Neighbourhood::Hex),
    ("circle", Neighbourhood::Circle),
];
const MAX_CONDITIONS: usize = 1000;
/// Bytes in a pattern, and in any other text.
const MAX_PATTERN: usize = 1 << 24;
const MAX_TEXT: usize = 1 << 12;

pub fn ruleset(script: &Script, loud: bool) -> Result<(Ruleset, Params)> {
    let instance = Instance::of(&Arc::new(script.clone()), loud)?;
    let Some(map) = instance.value.clone().try_cast::<Map>() else {
        return Err(Error::new(format!("the script ends with {}, not with a map", describe(&instance.value)))
            .cure("end it with #{ conditions: [|n, s| …] }, and no semicolon"));
    };
    let mut entries: Vec<Entry> = Vec::new();
    for (key, value) in map {
        let entry = Entry { instance: &instance, key: key.to_string(), value: value.flatten(), index: None };
        if !KEYS.contains(&&*entry.british()) {
            return Err(entry.error(format!("unknown key `{key}`")).cure(errors::suggestion(&entry.british(), KEYS)));
        }
        if let Some(twin) = entries.iter().find(|twin| twin.british() == entry.british()) {
            return Err(entry.error(format!("`{key}` and `{}` are the same key", twin.key)).cure("keep one of them"));
        }
        entries.push(entry);
    }
    let ruleset = build(|key| entries.iter().find(|entry| entry.british() == key))?;
    Ok((ruleset, instance.context.params.borrow().clone()))
}

fn build<'a>(get: impl Fn(&str) -> Option<&'a Entry<'a>>) -> Result<Ruleset> {
    let integer = |key, low, high, default| get(key).map_or(Ok(default), |entry| entry.integer(low, high));
    let max_zone = integer("max_zone", 0, 255, 0)? as u8;
    let mut ruleset = Ruleset::new()
        .max_state(integer("max_state", 1, 255, 1)? as u8)
        .radius(integer("radius", 1, MAX_RADIUS.into(), 1)? as u32)
        .neighbourhood(neighbourhood(get("neighbourhood"), get("count_indirect_neighbours"))?);
    let Some(conditions) = get("conditions") else {
        return Err(
            Error::new("the ruleset has no `conditions`").cure("add a list such as conditions: [|n, s| n == 3]")
        );
    };
    for (i, entry) in conditions.items(MAX_CONDITIONS, "a list of functions, such as [|n, s| s]")?.iter().enumerate() {
        let function = entry.function(3 + i, &[2, 3], "(n, s) or (n, s, zone)")?;
        ruleset = ruleset.try_condition(Arc::new(move |cell| condition(&function, cell)));
    }
    if let Some(entry) = get("weight") {
        let function = entry.function(0, &[1], "(state)")?;
        let weigh =
            move |state: &mut i64| Instance::of(&function.script, false)?.call(&function, Role::Weight, (*state,));
        ruleset = ruleset.try_weight(Arc::new(weigh));
    }
    if let Some(entry) = get("start_rule") {
        let function = entry.function(1, &[2], "(x, y)")?;
        ruleset = ruleset.try_start_rule(Arc::new(move |site| place(&function, site)));
    }
    if let Some(entry) = get("zone_rule") {
        let function = entry.function(2, &[2], "(x, y)")?;
        ruleset = ruleset.try_zone_rule(max_zone, Arc::new(move |site| place(&function, site)));
    } else if let Some(entry) = get("max_zone").filter(|_| max_zone > 0) {
        return Err(entry
            .error("`max_zone` is set, but there is no `zone_rule`".into())
            .cure("add zone_rule: |x, y| …"));
    }
    if let Some(entry) = get("name") {
        ruleset = ruleset.name(entry.text(MAX_TEXT)?);
    }
    if let Some(entry) = get("about") {
        ruleset = ruleset.about(entry.text(MAX_TEXT)?);
    }
    if let Some(entry) = get("pattern") {
        ruleset = ruleset.pattern(entry.text(MAX_PATTERN)?);
    }
    if let Some(entry) = get("state_names") {
        let names =
            entry.items(256, "a list of names")?.iter().map(|name| name.text(MAX_TEXT)).collect::<Result<Vec<_>>>()?;
        ruleset = ruleset.state_names(names);
    }
    if let Some(entry) = get("colours") {
        let stops = entry.items(256, "a list of two or more colours")?;
        if stops.len() < 2 {
            return Err(entry.wrong("a list of two or more colours"));
        }
        ruleset = ruleset.colours(stops.iter().map(Entry::colour).collect::<Result<Vec<_>>>()?);
    }
    Ok(ruleset)
}

fn condition(function: &Function, cell: &mut Cell) -> Result<i64> {
    let instance = Instance::of(&function.script, false)?;
    // A function that never mentions n need not be run for each of its values.
    let n = if function.signature.uses_first { cell.n() } else { 0 };
    let s = cell.s();
    let zone = cell.zone();
    std::mem::swap(cell, &mut instance.context.cell.borrow_mut());
    let result = match function.signature.arity {
        2 => instance.call(function, Role::Condition, (n, s)),
        _ => instance.call(function, Role::Condition, (n, s, zone)),
    };
    std::mem::swap(cell, &mut instance.context.cell.borrow_mut());
    result
}

fn place(function: &Function, site: &mut Site) -> Result<i64> {
    let instance = Instance::of(&function.script, false)?;
    let arguments = (if function.signature.uses_first { site.x() } else { 0 }, site.y());
    std::mem::swap(site, &mut instance.context.site.borrow_mut());
    let result = instance.call(function, Role::Site, arguments);
    std::mem::swap(site, &mut instance.context.site.borrow_mut());
    result
}

fn neighbourhood(entry: Option<&Entry>, indirect: Option<&Entry>) -> Result<Neighbourhood> {
    let implied = match indirect.map(|entry| (entry, entry.value.as_bool())) {
        Some((entry, Err(_))) => return Err(entry.wrong("true or false")),
        Some((_, Ok(false))) => Neighbourhood::VonNeumann,
        _ => Neighbourhood::Moore,
    };
    let Some(entry) = entry else { return Ok(implied) };
    let shape = if entry.value.is_string() {
        let name = entry.text(MAX_TEXT)?.to_lowercase().replace([' ', '-'], "_");
        let cure = || errors::suggestion(&name, SHAPES.map(|shape| shape.0));
        let named = SHAPES.into_iter().find(|shape| shape.0 == name);
        named.ok_or_else(|| entry.error(format!("there is no neighbourhood `{name}`")).cure(cure()))?.1
    } else {
        let side = 2 * MAX_RADIUS as usize + 1;
        let wanted = "a name such as \"moore\", or a list of rows of integers";
        let row = |row: &Entry| {
            row.items(side, wanted)?.iter().map(|item| item.value.as_int().map_err(|_| item.wrong(wanted))).collect()
        };
        Neighbourhood::Matrix(entry.items(side, wanted)?.iter().map(row).collect::<Result<_>>()?)
    };
    match indirect {
        Some(other) if shape != implied => {
            Err(other.error(format!("`{}` contradicts `{}`", other.key, entry.key)).cure("keep one of them"))
        }
        _ => Ok(shape),
    }
}

/// A key's value, or an item of its list.
struct Entry<'a> {
    instance: &'a Instance,
    key: String,
    index: Option<usize>,
    value: Dynamic,
}

impl Entry<'_> {
    fn british(&self) -> String {
        self.key.replace("neighbor", "neighbour").replace("color", "colour")
    }

    /// An error that points at the key.
    fn error(&self, cause: String) -> Error {
        let text = &self.instance.script.text;
        let is_key = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && text[at + self.key.len()..].trim_start_matches(['"', ' ']).starts_with(':')
                && !text[..at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("//"))
        };
        match text.rmatch_indices(&self.key).find(is_key) {
            Some((at, _)) => Error::new(cause).at_offset(text, at),
            None => Error::new(cause),
        }
    }

    fn name(&self) -> String {
        match self.index {
            Some(index) if self.key == "conditions" => format!("condition {}", index + 1),
            Some(index) => format!("item {} of `{}`", index + 1, self.key),
            None => format!("`{}`", self.key),
        }
    }

    fn wrong(&self, wanted: &str) -> Error {
        self.error(format!("{} is {}", self.name(), describe(&self.value))).cure(format!("make it {wanted}"))
    }

    fn integer(&self, low: i64, high: i64) -> Result<i64> {
        let value = self.value.as_int().ok().filter(|value| (low..=high).contains(value));
        value.ok_or_else(|| self.wrong(&format!("a whole number from {low} to {high}")))
    }

    fn text(&self, limit: usize) -> Result<String> {
        let text = self.value.clone().into_string().ok().filter(|text| text.len() <= limit);
        text.ok_or_else(|| self.wrong(&format!("text in quotes, of at most {limit} bytes")))
    }

    fn colour(&self) -> Result<String> {
        if !self.value.is_array() {
            return self.text(MAX_TEXT);
        }
        match &self.items(3, "[r, g, b]")?[..] {
            [r, g, b] => Ok(format!("#{:02x}{:02x}{:02x}", r.integer(0, 255)?, g.integer(0, 255)?, b.integer(0, 255)?)),
            _ => Err(self.wrong("\"#rrggbb\", a CSS name, or [r, g, b]")),
        }
    }

    fn items(&self, limit: usize, wanted: &str) -> Result<Vec<Self>> {
        let items = self.value.clone().try_cast::<Array>().ok_or_else(|| self.wrong(wanted))?;
        if items.len() > limit {
            return Err(self.error(format!("{} has {} items, past the limit of {limit}", self.name(), items.len())));
        }
        let item = |(index, value): (usize, Dynamic)| Self {
            index: Some(index),
            value: value.flatten(),
            key: self.key.clone(),
            ..*self
        };
        Ok(items.into_iter().enumerate().map(item).collect())
    }

    fn function(&self, number: usize, arities: &[usize], parameters: &str) -> Result<Function> {
        let signature = self.value.clone().try_cast::<FnPtr>().and_then(|pointer| self.instance.signature(&pointer));
        let signature =
            signature.ok_or_else(|| self.wrong(&format!("a function of {parameters}, written in this script")))?;
        if !arities.contains(&signature.arity) {
            let plural = if signature.arity == 1 { "" } else { "s" };
            let error = Error::new(format!("{} takes {} parameter{plural}", self.name(), signature.arity));
            let error = error.cure(format!("make it a function of {parameters}"));
            return Err(errors::at(error, &self.instance.script.text, signature.position));
        }
        Ok(Function {
            script: self.instance.script.clone(),
            number,
            key: self.key.clone(),
            index: self.index,
            signature,
        })
    }
}
