//! `config.toml`: finding it and reading it.

use crate::library::{Assets, user_folders};
use crate::{MapSource, Request, Start, open, parse_edges, suggestion};
use cellweave_core::internal::Result;
use cellweave_core::{Edges, Error};
use cellweave_picture::{Rgb, Style, parse_colour};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(alias = "behaviour", alias = "behavior")]
    pub ruleset: Option<String>,
    #[serde(deserialize_with = "within::<_, 1, 1048576>")]
    pub env_width: usize,
    #[serde(deserialize_with = "within::<_, 1, 1048576>")]
    pub env_height: usize,
    #[serde(deserialize_with = "edges")]
    pub edges: Edges,
    #[serde(deserialize_with = "within::<_, 0, 16384>")]
    pub win_width: usize,
    #[serde(deserialize_with = "within::<_, 0, 16384>")]
    pub win_height: usize,
    #[serde(deserialize_with = "within::<_, 0, 100>")]
    cell_gap: usize,
    #[serde(alias = "bg_color", deserialize_with = "colour")]
    bg_colour: Option<Rgb>,
    #[serde(alias = "alive_color", deserialize_with = "colour")]
    alive_colour: Option<Rgb>,
    #[serde(alias = "dead_color", deserialize_with = "colour")]
    dead_colour: Option<Rgb>,
    #[serde(deserialize_with = "milliseconds")]
    pub update_ms: f64,
    pub paused: bool,
    pub seed: u64,
    pub params: BTreeMap<String, f64>,
    pub keys: BTreeMap<String, Names>,
    pub start: Start,
    pub map: MapSource,
    pub organisms: Option<cellweave_organisms::Settings>,
    /// Where it was read from, unless it is built in.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// One string, or a list of them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Names(#[serde(deserialize_with = "one_or_more")] pub Vec<String>);

impl Default for Config {
    fn default() -> Self {
        Self {
            ruleset: None,
            env_width: 160,
            env_height: 100,
            edges: Edges::Dead,
            win_width: 1280,
            win_height: 720,
            cell_gap: Style::default().gap as usize,
            bg_colour: None,
            alive_colour: None,
            dead_colour: None,
            update_ms: 50.0,
            paused: false,
            seed: 0,
            params: BTreeMap::new(),
            keys: BTreeMap::new(),
            start: Start::default(),
            map: MapSource::default(),
            organisms: None,
            path: None,
        }
    }
}

impl Config {
    /// `--example` or `--config`, else `./config.toml`, else the user's own, else the defaults.
    pub(crate) fn find(assets: &Assets, request: &Request, notices: &mut Vec<String>) -> Result<Self> {
        if let Some(name) = &request.example {
            return Self::parse(assets.example(name)?);
        }
        if let Some(path) = &request.config {
            return Self::read(path, &open::text(path)?);
        }
        let here = Path::new("config.toml");
        if here.is_file() {
            let text = open::text(here)?;
            if !is_foreign(&text) {
                return Self::read(here, &text);
            }
            notices
                .push("./config.toml has none of cellweave's keys, so it is passed over as another program's".into());
        }
        match user_folders().map(|folders| folders.config_dir().join("config.toml")).filter(|path| path.is_file()) {
            Some(path) => Self::read(&path, &open::text(&path)?),
            None => Ok(Self::default()),
        }
    }

    fn read(path: &Path, text: &str) -> Result<Self> {
        Ok(Self { path: Some(path.into()), ..Self::parse(text).map_err(|error| error.in_file(path.display()))? })
    }

    pub fn parse(text: &str) -> Result<Self> {
        let config: Self = toml::from_str(text).map_err(|error| {
            let plain = reword(error.message());
            error.span().map_or(plain.clone(), |span| plain.at_offset(text, span.start))
        })?;
        config.organisms.iter().try_for_each(|settings| settings.check())?;
        Ok(config)
    }

    pub fn style(&self) -> Style {
        let background = self.bg_colour.unwrap_or(Style::default().background);
        Style { dead: self.dead_colour, alive: self.alive_colour, background, gap: self.cell_gap as u32 }
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Points an error at the line that sets a key.
    pub fn blame(&self, error: Error, key: &str) -> Error {
        let Some(path) = &self.path else { return error };
        let text = open::text(path).unwrap_or_default();
        let sets_key = |line: &&str| line.split('=').next().is_some_and(|left| left.trim().trim_matches('"') == key);
        text.lines().find(sets_key).map_or(error.clone(), |line| error.at_part(&text, line)).in_file(path.display())
    }
}

/// Serde's message in a user's words.
pub(crate) fn reword(message: &str) -> Error {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((key, known)) if message.starts_with("unknown field") => {
            Error::new(format!("unknown key `{key}`")).cure(suggestion(key, known.iter().copied()))
        }
        _ if message.starts_with("duplicate") => Error::new(message.replace("field", "key")).cure("keep one of them"),
        _ => {
            let message =
                message.replace("u64", "a whole number").replace("u32", "a whole number").replace("f64", "a number");
            Error::new(message).cure("write key = value, with text in straight quotes and numbers without")
        }
    }
}

/// Whether it has keys, none of them ours.
fn is_foreign(text: &str) -> bool {
    let unknown = |key: &String| {
        let alone = toml::Table::from_iter([(key.clone(), toml::Value::Boolean(true))]);
        Config::deserialize(alone).is_err_and(|error| error.message().starts_with("unknown field"))
    };
    text.parse::<toml::Table>().is_ok_and(|table| !table.is_empty() && table.keys().all(unknown))
}

type Read<'de, D, T> = std::result::Result<T, <D as Deserializer<'de>>::Error>;

fn within<'de, D: Deserializer<'de>, const LOW: i64, const HIGH: i64>(from: D) -> Read<'de, D, usize> {
    let value = i64::deserialize(from)?;
    let error = || D::Error::custom(format!("{value} is out of range: choose from {LOW} to {HIGH}"));
    (LOW..=HIGH).contains(&value).then_some(value as usize).ok_or_else(error)
}

fn milliseconds<'de, D: Deserializer<'de>>(from: D) -> Read<'de, D, f64> {
    let value = Some(f64::deserialize(from)?).filter(|value| (0.0..=3.6e6).contains(value));
    value.ok_or_else(|| D::Error::custom("update_ms must be from 0 to 3600000"))
}

pub(crate) fn probability<'de, D: Deserializer<'de>>(from: D) -> Read<'de, D, Option<f64>> {
    let value = Some(f64::deserialize(from)?).filter(|value| (0.0..=1.0).contains(value));
    value.map(Some).ok_or_else(|| D::Error::custom("a probability must be from 0 to 1"))
}

fn edges<'de, D: Deserializer<'de>>(from: D) -> Read<'de, D, Edges> {
    parse_edges(&String::deserialize(from)?)
        .map_err(|error| D::Error::custom(error.to_string().replace("\n  help:", ";")))
}

fn colour<'de, D: Deserializer<'de>>(from: D) -> Read<'de, D, Option<Rgb>> {
    let value = toml::Value::deserialize(from)?;
    let channels = || value.clone().try_into::<Vec<u8>>().ok()?.try_into().ok();
    let colour = value.as_str().map_or_else(channels, |text| parse_colour(text).ok());
    let error = || format!("{value} is not a colour: it must be \"#rrggbb\", a CSS name, or [r, g, b] from 0 to 255");
    colour.map(Some).ok_or_else(|| D::Error::custom(error()))
}

pub(crate) fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Read<'de, D, Vec<String>> {
    match toml::Value::deserialize(from)? {
        toml::Value::String(one) => Ok(vec![one]),
        more => more.try_into().map_err(|_| D::Error::custom("expected text in quotes, or a list of such")),
    }
}
