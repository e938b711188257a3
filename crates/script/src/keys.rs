//! Reads the map that a script ends with.

use crate::field::{Field, MAX_TEXT};
use crate::instance::{Instance, ScriptFunction, describe};
use crate::script::Script;
use crate::translate::translate;
use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_engine::{Definition, Edges, Function, Info, MAX_RADIUS, Neighbourhood, Param, Part};
use cellweave_engine::{Site, SiteRule, Size};
use std::sync::Arc;

const KEYS: [&str; 20] = [
    "conditions",
    "block_rule",
    "tint_zones",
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
    "brush",
    "size",
    "edges",
    "speed",
];
const SHAPES: [(&str, Neighbourhood); 4] = [
    ("moore", Neighbourhood::Moore),
    ("von_neumann", Neighbourhood::VonNeumann),
    ("hex", Neighbourhood::Hex),
    ("circle", Neighbourhood::Circle),
];
const MAX_CONDITIONS: usize = 1000;
/// A stranger's script may not ask for gigabytes.
const MAX_SIDE: i64 = 4096;
/// In bytes.
const MAX_PATTERN: usize = 1 << 24;

/// The numbers of a script's functions.
const WEIGHT: usize = 0;
const START_RULE: usize = 1;
const ZONE_RULE: usize = 2;
const BLOCK_RULE: usize = 3;
const FIRST_CONDITION: usize = 4;

/// The script's ruleset and its params. Only if it is `loud` is what its top level prints shown.
pub fn read(script: &Script, loud: bool) -> Result<(Definition, Vec<Param>)> {
    let instance = Instance::of(&Arc::new(script.clone()), loud)?;
    let definition = Fields::of(&instance)?.definition()?;
    let params = instance.context.params.borrow().declared()?;
    Ok((definition, params))
}

struct Fields<'a>(Vec<Field<'a>>);

impl<'a> Fields<'a> {
    fn of(instance: &'a Instance) -> Result<Self> {
        let Some(map) = instance.value.clone().try_cast::<rhai::Map>() else {
            return Err(Error::new(format!("the script ends with {}, not with a map", describe(&instance.value)))
                .cure("end it with #{ conditions: [|n, s| …] }, and no semicolon"));
        };
        let mut fields = Self(Vec::new());
        for (key, value) in map {
            let field = Field::new(instance, &key, value);
            let british = field.british_key();
            if !KEYS.contains(&british.as_str()) {
                return Err(field.error(format!("unknown key `{key}`")).cure(Cure::for_name(&british, KEYS)));
            }
            if let Some(twin) = fields.get(&british) {
                return Err(field
                    .error(format!("`{key}` and `{}` are the same key", twin.key))
                    .cure("keep one of them"));
            }
            fields.0.push(field);
        }
        Ok(fields)
    }

    fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.0.iter().find(|field| field.british_key() == key)
    }

    /// What `read` makes of a key's value, if the script has that key.
    fn read<T>(&self, key: &str, read: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    fn definition(&self) -> Result<Definition> {
        let max_zone = self.read("max_zone", |field| field.integer(0, 255))?.unwrap_or(0) as u8;
        let max_state = self.read("max_state", |field| field.integer(1, 255))?.unwrap_or(1) as u8;
        let radius = self.read("radius", |field| field.integer(1, MAX_RADIUS.into()))?.unwrap_or(1) as u32;
        let neighbourhood = self.neighbourhood()?;
        let info = self.info(max_state)?;
        let functions = self.functions()?;
        let as_condition =
            |function: Arc<ScriptFunction>| -> Function<_> { Arc::new(move |cell| function.condition(cell)) };
        let as_block_rule =
            |function: Arc<ScriptFunction>| -> Function<_, _> { Arc::new(move |cell| function.block_rule(cell)) };
        let mut definition = Definition {
            max_state,
            max_zone,
            radius,
            neighbourhood,
            conditions: functions.conditions.iter().cloned().map(as_condition).collect(),
            block_rule: functions.block_rule.clone().map(as_block_rule),
            start_rule: functions.start_rule.clone().map(as_site_rule),
            zone_rule: functions.zone_rule.clone().map(as_site_rule),
            translator: Some(Arc::new(move |part, builder| translate(functions.get(part), part, builder))),
            info,
            ..Definition::default()
        };
        if let Some(function) = self.read("weight", |field| field.function(WEIGHT, &[1], "(state)"))? {
            definition.weight = Some(Arc::new(move |state| function.weight(*state)));
        }
        if let Some(field) = self.get("max_zone").filter(|_| max_zone > 0 && definition.zone_rule.is_none()) {
            return Err(field
                .error("`max_zone` is set, but there is no `zone_rule`".into())
                .cure("add zone_rule: |x, y| …"));
        }
        Ok(definition)
    }

    fn functions(&self) -> Result<Functions> {
        let start_rule = self.read("start_rule", |field| field.function(START_RULE, &[2], "(x, y)"))?;
        let zone_rule = self.read("zone_rule", |field| field.function(ZONE_RULE, &[2], "(x, y)"))?;
        let block_rule = self.read("block_rule", |field| field.function(BLOCK_RULE, &[4], "(a, b, c, d)"))?;
        let items =
            self.read("conditions", |field| field.items(MAX_CONDITIONS, "a list of functions, such as [|n, s| s]"))?;
        if items.is_none() && block_rule.is_none() {
            return Err(
                Error::new("the ruleset has no `conditions`").cure("add a list such as conditions: [|n, s| n == 3]")
            );
        }
        let condition =
            |(number, item): (usize, Field)| item.function(number, &[2, 3], "(n, s) or (n, s, zone)").map(Arc::new);
        Ok(Functions {
            conditions: (FIRST_CONDITION..).zip(items.unwrap_or_default()).map(condition).collect::<Result<_>>()?,
            block_rule: block_rule.map(Arc::new),
            start_rule: start_rule.map(Arc::new),
            zone_rule: zone_rule.map(Arc::new),
        })
    }

    fn info(&self, max_state: u8) -> Result<Info> {
        let names =
            |field: &Field| field.items(256, "a list of names")?.iter().map(|name| name.text(MAX_TEXT)).collect();
        Ok(Info {
            name: self.read("name", |field| field.text(MAX_TEXT))?,
            about: self.read("about", |field| field.text(MAX_TEXT))?.unwrap_or_default(),
            pattern: self.read("pattern", |field| field.text(MAX_PATTERN))?,
            state_names: self.read("state_names", names)?.unwrap_or_default(),
            colours: self.read("colours", colours)?.unwrap_or_default(),
            brush: self.read("brush", |field| field.integer(1, max_state.into()))?.map(|state| state as u8),
            hides_zones: self.read("tint_zones", Field::switch)? == Some(false),
            size: self.read("size", size)?,
            edges: self.read("edges", edges)?,
            speed: self.read("speed", |field| field.integer(1, 10_000))?.map(|speed| speed as u32),
        })
    }

    fn neighbourhood(&self) -> Result<Neighbourhood> {
        let indirect = self.get("count_indirect_neighbours");
        let implied = match indirect.map(Field::switch).transpose()? {
            Some(false) => Neighbourhood::VonNeumann,
            Some(true) | None => Neighbourhood::Moore,
        };
        let Some(field) = self.get("neighbourhood") else { return Ok(implied) };
        let shape = if field.value.is_string() { named_shape(field)? } else { matrix(field)? };
        match indirect {
            Some(other) if shape != implied => {
                Err(other.error(format!("`{}` contradicts `{}`", other.key, field.key)).cure("keep one of them"))
            }
            _ => Ok(shape),
        }
    }
}

/// Those of a script that can be made formulas.
struct Functions {
    conditions: Vec<Arc<ScriptFunction>>,
    block_rule: Option<Arc<ScriptFunction>>,
    start_rule: Option<Arc<ScriptFunction>>,
    zone_rule: Option<Arc<ScriptFunction>>,
}

impl Functions {
    fn get(&self, part: Part) -> &ScriptFunction {
        let function = match part {
            Part::Condition(index) => self.conditions.get(index),
            Part::Block => self.block_rule.as_ref(),
            Part::Site(SiteRule::Start, _) => self.start_rule.as_ref(),
            Part::Site(SiteRule::Zone, _) => self.zone_rule.as_ref(),
        };
        function.expect("the engine asks only for what the definition has")
    }
}

fn as_site_rule(function: Arc<ScriptFunction>) -> Function<Site> {
    Arc::new(move |site| function.site_rule(site))
}

fn colours(field: &Field) -> Result<Vec<String>> {
    const WANTED: &str = "a list of two or more colours";
    let stops = field.items(256, WANTED)?;
    if stops.len() < 2 {
        return Err(field.wrong(WANTED));
    }
    stops.iter().map(Field::colour).collect()
}

fn size(field: &Field) -> Result<Size> {
    const WANTED: &str = "[width, height]";
    match &field.items(2, WANTED)?[..] {
        [width, height] => Ok(Size::new(width.integer(1, MAX_SIDE)? as usize, height.integer(1, MAX_SIDE)? as usize)),
        _ => Err(field.wrong(WANTED)),
    }
}

fn edges(field: &Field) -> Result<Edges> {
    let wanted = field.text(MAX_TEXT)?;
    Edges::parse(&wanted).map_err(|_| {
        let cure = Cure::for_name(&wanted, Edges::NAMED.map(|(name, _)| name));
        field.error(format!("there are no edges called `{wanted}`")).cure(cure)
    })
}

fn named_shape(field: &Field) -> Result<Neighbourhood> {
    let wanted = field.text(MAX_TEXT)?.to_lowercase().replace([' ', '-'], "_");
    let found = SHAPES.into_iter().find(|(name, _)| *name == wanted);
    found.map(|(_, shape)| shape).ok_or_else(|| {
        let cure = Cure::for_name(&wanted, SHAPES.map(|(name, _)| name));
        field.error(format!("there is no neighbourhood `{wanted}`")).cure(cure)
    })
}

fn matrix(field: &Field) -> Result<Neighbourhood> {
    const WANTED: &str = "a name such as \"moore\", or a list of rows of integers";
    let side = 2 * MAX_RADIUS as usize + 1;
    let entry = |item: &Field| item.value.as_int().map_err(|_| item.wrong(WANTED));
    let row = |row: &Field| row.items(side, WANTED)?.iter().map(entry).collect();
    Ok(Neighbourhood::Matrix(field.items(side, WANTED)?.iter().map(row).collect::<Result<_>>()?))
}
