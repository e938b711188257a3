//! What makes one file a whole run: the comment lines of a saved `.rle` or `.mc`, and the wrapping of a `.weave`.
//!
//! `docs/files.md` describes both formats. Files of every released version must go on opening.

use crate::library::{Code, Library, Source};
use crate::{Scene, parse_edges};
use cellweave_core::internal::{Georeference, Map, Result};
use cellweave_core::{Edges, Error};
use cellweave_formats::{rule_string, suffix};
use cellweave_organisms::Record;
use cellweave_picture::Style;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

const VERSION: u32 = 1;
const PREFIX: &str = "cellweave ";
const WEAVE: &[u8] = b"cellweave weave ";
const LINE_LENGTH: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// The rule in the file's header when it was saved, by which an edit to that is noticed.
    header: String,
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    script: Option<String>,
    /// The fingerprint of a Rust ruleset's table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    pub params: BTreeMap<String, f64>,
    pub seed: u64,
    pub size: (usize, usize),
    /// Absent where only the header's suffix can name them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    edges: Option<String>,
    pub colours: Style,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub map: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub organisms: Option<Record>,
}

impl Scene {
    /// A name that is safe as a file's, and in a header.
    pub fn golly_name(&self) -> String {
        let name = self
            .entry
            .source
            .name
            .chars()
            .take(60)
            .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
        let name: String = name.collect();
        if name.is_empty() || rule_string::looks_like(&name) { format!("rule-{name}") } else { name }
    }

    /// The rule as a header gives it, with its suffix.
    pub(crate) fn header_rule(&self) -> String {
        let bounds = suffix::Bounds { width: self.size.0, height: self.size.1, edges: self.world.edges() };
        rule_string::describe(self.world.rule()).unwrap_or_else(|| self.golly_name()) + suffix::write(bounds).as_str()
    }
}

pub fn fingerprint(rule: &cellweave_core::internal::Rule) -> String {
    format!("{:016x}", rule.fingerprint())
}

impl Saved {
    pub fn of(scene: &Scene) -> Self {
        let source = &scene.entry.source;
        let world = &scene.world;
        Self {
            header: scene.header_rule(),
            name: source.name.clone(),
            script: if let Code::Script { text, .. } = &source.code { Some(text.to_string()) } else { None },
            table: matches!(source.code, Code::Rust(_)).then(|| fingerprint(world.rule())),
            params: scene.entry.params.iter().map(|param| (param.name.clone(), param.value)).collect(),
            seed: world.seed(),
            size: scene.size,
            edges: Edges::NAMED.into_iter().find(|named| named.1 == world.edges()).map(|named| named.0.into()),
            colours: scene.look.style,
            map: world.ground().map.is_some(),
            organisms: scene.colony.as_ref().map(|colony| colony.record().clone()),
        }
    }

    /// Each field as JSON in ASCII, on as many lines as it needs. A script breaks where its own lines end.
    pub fn comments(&self) -> Vec<String> {
        let mut lines = vec![format!("{PREFIX}format {VERSION}")];
        let fields: BTreeMap<String, Box<serde_json::value::RawValue>> = serde_json::to_string(self)
            .and_then(|json| serde_json::from_str(&json))
            .expect("these fields are all plain data");
        for (key, value) in fields {
            let mut line = String::new();
            for c in value.get().chars() {
                if line.ends_with("\\n")
                    || (line.len() >= LINE_LENGTH && !line.ends_with(' '))
                    || line.len() > 10 * LINE_LENGTH
                {
                    // Readers trim lines, so none may end in a space.
                    let whole = line.strip_suffix(' ').map_or(line.clone(), |rest| format!("{rest}\\u0020"));
                    lines.push(format!("{PREFIX}{key} {whole}"));
                    line.clear();
                }
                match c {
                    ' '..='~' => line.push(c),
                    _ => c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(line, "\\u{unit:04x}")),
                }
            }
            lines.push(format!("{PREFIX}{key} {line}"));
        }
        lines
    }

    pub fn read(comments: &[(usize, String)]) -> Result<Option<Self>> {
        let mut fields = BTreeMap::<&str, (usize, String)>::new();
        for (line, comment) in comments {
            if let Some((key, value)) = comment.strip_prefix(PREFIX).and_then(|rest| rest.split_once(' ')) {
                fields.entry(key).or_insert((*line, String::new())).1 += value;
            }
        }
        let Some((_, version)) = fields.remove("format") else { return Ok(None) };
        check_version(&version)?;
        let damaged = |place: String, error: serde_json::Error| {
            let cause = error.to_string();
            Error::new(format!("{place} damaged: {}", cause.split(" at line").next().unwrap_or_default()))
                .cure("copy the file again, or delete its `#C cellweave` lines to keep only the cells")
        };
        for (key, (line, value)) in &fields {
            let checked = serde_json::from_str::<serde::de::IgnoredAny>(value);
            checked.map_err(|error| damaged(format!("the saved `{key}` from line {line} on is"), error))?;
        }
        let fields: Vec<String> = fields.iter().map(|(key, (_, value))| format!("{key:?}:{value}")).collect();
        serde_json::from_str(&format!("{{{}}}", fields.join(",")))
            .map_err(|error| damaged("the saved settings are".into(), error))
    }

    pub fn matches(&self, header: Option<&str>) -> bool {
        header == Some(&self.header)
    }

    pub fn edges(&self) -> Result<Option<Edges>> {
        self.edges.as_deref().map(parse_edges).transpose()
    }

    pub fn source(&self, library: &Library) -> Result<Source> {
        let code = match (&self.script, &self.table) {
            (Some(text), _) => Code::Script { text: text[..].into(), path: None },
            (None, Some(_)) => Code::Rust(library.assets.rust.get(&self.name).cloned().ok_or_else(|| {
                Error::new(format!("it was saved with the Rust ruleset `{}`, which this program lacks", self.name))
                    .cure("open it with the program that saved it, or choose another ruleset with -r")
            })?),
            (None, None) => Code::RuleString,
        };
        Ok(Source { name: self.name.clone(), code })
    }
}

fn check_version(version: &str) -> Result<()> {
    if version.trim().parse() == Ok(VERSION) {
        return Ok(());
    }
    let cause =
        format!("it is in format {}, and this cellweave reads up to {VERSION}", cellweave_formats::text::clip(version));
    Err(Error::new(cause).cure("open it with a newer cellweave"))
}

#[derive(Serialize, Deserialize)]
struct MapHeader {
    width: usize,
    height: usize,
    sea_level: Option<f64>,
    place: Georeference,
}

/// What comes before the pattern's text in a `.weave`.
pub fn write_weave_map(out: &mut impl Write, map: Option<&Map>) -> io::Result<()> {
    let header = map.map(|map| MapHeader {
        width: map.width,
        height: map.height,
        sea_level: map.sea_level,
        place: map.place.clone(),
    });
    out.write_all(WEAVE)?;
    writeln!(out, "{VERSION}\n{}", serde_json::to_string(&header)?)?;
    let mut rows = map.iter().flat_map(|map| map.values.chunks(1 << 12));
    rows.try_for_each(|row| out.write_all(&row.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>()))
}

/// Takes that off the front of a file, if it is a `.weave`.
pub fn take_weave_map(bytes: &mut Vec<u8>) -> Result<Option<Map>> {
    let Some(rest) = bytes.strip_prefix(WEAVE) else { return Ok(None) };
    let damaged = || Error::new("its map is damaged").cure("copy the file again");
    let [version, header, rest] = rest.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return Err(damaged());
    };
    check_version(&String::from_utf8_lossy(version))?;
    let header: Option<MapHeader> = serde_json::from_slice(header).map_err(|_| damaged())?;
    let len = header.as_ref().map_or(0, |header| header.width.saturating_mul(header.height).saturating_mul(8));
    let (values, text) = rest.split_at_checked(len).ok_or_else(damaged)?;
    let values = values.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    bytes.drain(..bytes.len() - text.len());
    Ok(header.map(|MapHeader { width, height, sea_level, place }| Map { width, height, values, sea_level, place }))
}
