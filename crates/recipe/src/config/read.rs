//! The config's keys.

use super::value::{File, Value};
use super::{Config, Located};
use crate::flags::{MapSource, RasterSource, Start};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, KernelName, PLANE_LIMIT, Point};
use cellweave_organisms::Settings;
use cellweave_picture::Rgb;
use cellweave_scene::DEFAULT_BOUNDS;
use std::path::Path;
use toml::de::{DeTable, DeValue};

const KEYS: [&str; 24] = [
    "ruleset",
    "rule_folders",
    "env_width",
    "env_height",
    "edges",
    "win_width",
    "win_height",
    "cell_gap",
    "smooth",
    "bg_colour",
    "alive_colour",
    "dead_colour",
    "update_ms",
    "paused",
    "seed",
    "kernel",
    "site",
    "params",
    "colours",
    "keys",
    "start",
    "map",
    "layers",
    "organisms",
];
const MAX_WORLD_SIDE: usize = 1 << 20;
const MAX_WINDOW_SIDE: usize = 1 << 14;
const MILLISECONDS_IN_AN_HOUR: f64 = 3.6e6;

/// A key as `KEYS` spells it.
pub fn usual_spelling(key: &str) -> String {
    match key {
        "behaviour" | "behavior" => "ruleset".into(),
        _ => key.replace("color", "colour"),
    }
}

/// Whether it has no keys.
pub fn is_blank(text: &str) -> bool {
    DeTable::parse(text).is_ok_and(|table| table.get_ref().is_empty())
}

/// Whether it has keys, none of them ours.
pub fn is_foreign(text: &str) -> bool {
    let Ok(table) = DeTable::parse(text) else { return false };
    let entries = || table.get_ref().iter().map(|(key, value)| (usual_spelling(key.get_ref()), value.get_ref()));
    let has_a_key_of_ours =
        entries().any(|(key, _)| KEYS.contains(&key.as_str()) && !COMMON_KEYS.contains(&key.as_str()));
    !has_a_key_of_ours && !entries().all(|(key, value)| holds_what_ours_does(&key, value))
}

/// Many programs have these, so they count only where they are all that there is, and hold what ours do.
const COMMON_KEYS: [&str; 5] = ["colours", "kernel", "layers", "smooth", "site"];

fn holds_what_ours_does(key: &str, value: &DeValue) -> bool {
    let holds_only = |fits: fn(&DeValue) -> bool| {
        value.as_table().is_some_and(|table| table.values().all(|item| fits(item.get_ref())))
    };
    match key {
        "colours" => {
            holds_only(|item| item.as_array().is_some_and(|stops| stops.iter().all(|stop| stop.get_ref().is_str())))
        }
        "layers" => holds_only(|item| item.as_str().is_some_and(|file| file.contains('.'))),
        "kernel" => value.as_str().is_some_and(|name| KernelName::parse(name).is_ok()),
        "smooth" => value.as_bool().is_some(),
        "site" => value.as_str().is_some_and(is_an_address),
        _ => false,
    }
}

pub fn read(text: &str, path: Option<&Path>) -> Result<Config> {
    let file = File { text, path };
    let table = DeTable::parse(text).map_err(|error| {
        Error::new(error.message())
            .cure("write each key once, as key = value, with text in straight quotes and numbers without")
            .placed(&file.place(error.span().map_or(0, |span| span.start)))
    })?;
    let values = file.values(table.get_ref());
    let mut config = Config { path: path.map(Path::to_owned), has_keys: !values.is_empty(), ..Config::default() };
    for (i, value) in values.iter().enumerate() {
        if let Some(twin) = values[..i].iter().find(|twin| usual_spelling(twin.key) == usual_spelling(value.key)) {
            let error = Error::new(format!("`{}` and `{}` are the same key", twin.key, value.key));
            return Err(error.cure("keep one of them").placed(&value.key_place()));
        }
        set(&mut config, value)?;
    }
    Ok(config)
}

fn set(config: &mut Config, value: &Value) -> Result<()> {
    match usual_spelling(value.key).as_str() {
        "ruleset" => config.ruleset = Some(Located { value: value.text()?.into(), place: value.place() }),
        "rule_folders" => {
            config.rule_folders = value.texts()?.iter().map(|folder| config.folder().join(folder)).collect()
        }
        "env_width" => config.world.size.get_or_insert(DEFAULT_BOUNDS.size).width = value.whole(1..=MAX_WORLD_SIDE)?,
        "env_height" => {
            config.world.size.get_or_insert(DEFAULT_BOUNDS.size).height = value.whole(1..=MAX_WORLD_SIDE)?
        }
        "edges" => {
            config.world.edges = Some(Edges::parse(value.text()?).map_err(|error| error.placed(&value.place()))?)
        }
        "win_width" => config.window.size.width = value.whole(0..=MAX_WINDOW_SIDE)?,
        "win_height" => config.window.size.height = value.whole(0..=MAX_WINDOW_SIDE)?,
        "cell_gap" => config.style.gap = value.whole(0..=100)?,
        "smooth" => config.style.smooth = value.switch()?,
        "bg_colour" => config.style.background = value.colour()?,
        "alive_colour" => config.style.alive = Some(value.colour()?),
        "dead_colour" => config.style.dead = Some(value.colour()?),
        "update_ms" => config.window.update_ms = value.number_up_to(MILLISECONDS_IN_AN_HOUR)?,
        "kernel" => {
            config.kernel = Some(KernelName::parse(value.text()?).map_err(|error| error.placed(&value.place()))?)
        }
        "site" => config.site = Some(site(value)?),
        "paused" => config.window.paused = value.switch()?,
        "seed" => config.seed = value.whole(0..=u64::MAX)?,
        "params" => {
            for param in value.table()? {
                config.params.insert(param.key.into(), Located { value: param.number()?, place: param.key_place() });
            }
        }
        "colours" => {
            for ruleset in value.table()? {
                config.style.palettes.insert(ruleset.key.into(), palette(&ruleset)?);
            }
        }
        "keys" => {
            for command in value.table()? {
                config
                    .window
                    .keys
                    .insert(command.key.into(), Located { value: command.texts()?, place: command.key_place() });
            }
        }
        "start" => config.start = start(value, config.folder())?,
        "map" => config.map = map(value, config.folder())?,
        "layers" => {
            for layer in value.table()? {
                config.layers.insert(layer.key.into(), RasterSource::named(config.folder().join(layer.text()?)));
            }
        }
        "organisms" => config.organisms = Some(organisms(value)?),
        _ => return Err(value.unknown(KEYS)),
    }
    Ok(())
}

fn is_an_address(text: &str) -> bool {
    text.contains("://") && !text.contains(|c: char| c == '#' || c.is_whitespace() || c.is_control())
}

fn site(value: &Value) -> Result<String> {
    let address = Some(value.text()?).filter(|text| is_an_address(text));
    address
        .map(String::from)
        .ok_or_else(|| value.wrong("the page's address, such as \"https://example.org/cellweave/\""))
}

fn palette(value: &Value) -> Result<Vec<Rgb>> {
    const WANTED: &str = "a list of two or more colours";
    let stops = value.list(WANTED)?;
    if stops.len() < 2 {
        return Err(value.wrong(WANTED));
    }
    stops.iter().map(Value::colour).collect()
}

fn start(table: &Value, folder: &Path) -> Result<Start> {
    let mut start = Start::default();
    for value in table.table()? {
        match value.key {
            "file" => start.file = Some(folder.join(value.text()?)),
            "random" => start.random = Some(value.number_up_to(1.0)?),
            "place" => {
                start.place = value.texts()?;
                start.place_folder = folder.into();
            }
            "scatter" => start.scatter = Some(value.whole(0..=u32::MAX)?),
            "cells" => start.cells = value.list("a list of cells")?.iter().map(cell).collect::<Result<_>>()?,
            "fill" => start.fill = value.switch()?,
            "diagonal" => start.diagonal = value.switch()?,
            "invert" => start.invert = value.switch()?,
            _ => {
                return Err(
                    value.unknown(["file", "random", "place", "scatter", "cells", "fill", "diagonal", "invert"])
                );
            }
        }
    }
    Ok(start)
}

fn cell(value: &Value) -> Result<(Point, u8)> {
    const WANTED: &str = "[x, y] or [x, y, state] for each cell";
    let point = |x: &Value, y: &Value| -> Result<Point> {
        Ok((x.whole(-PLANE_LIMIT..=PLANE_LIMIT)?, y.whole(-PLANE_LIMIT..=PLANE_LIMIT)?))
    };
    match &value.list(WANTED)?[..] {
        [x, y] => Ok((point(x, y)?, 1)),
        [x, y, state] => Ok((point(x, y)?, state.whole(0..=u8::MAX)?)),
        _ => Err(value.wrong(WANTED)),
    }
}

fn map(table: &Value, folder: &Path) -> Result<MapSource> {
    const CROP: &str = "[west, south, east, north]";
    let mut map = MapSource::default();
    for value in table.table()? {
        match value.key {
            "file" if value.text()? == MapSource::EARTH => map.raster = Some(RasterSource::named(MapSource::EARTH)),
            "file" => map.raster = Some(RasterSource::named(folder.join(value.text()?))),
            "crop" => {
                let sides: Vec<f64> = value.list(CROP)?.iter().map(Value::number).collect::<Result<_>>()?;
                map.crop = Some(<[f64; 4]>::try_from(sides).map_err(|_| value.wrong(CROP))?.into());
            }
            "sea_level" => map.sea_level = Some(value.number()?),
            _ => return Err(value.unknown(["file", "crop", "sea_level"])),
        }
    }
    Ok(map)
}

fn organisms(table: &Value) -> Result<Settings> {
    let mut settings = Settings::default();
    for value in table.table()? {
        settings.set(value.key, value.number_or_switch()?).map_err(|error| error.placed(&value.key_place()))?;
    }
    settings.check().map_err(|error| error.placed(&table.key_place()))?;
    Ok(settings)
}
