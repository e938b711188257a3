//! Links: a run in the part of an address after its `#`, which no server is sent.

pub(crate) mod packing;

use crate::flags::{Flags, Purpose, RulesetChoice, Start, values};
use crate::library::{RULESET_EXTENSIONS, split_suffix};
use cellweave_diagnostic::{Cure, Error, Result, clip, printable};
use cellweave_engine::{Edges, ParamValues, Size};
use cellweave_scene::{Source, stem};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::fmt;

const KEYS: [&str; 13] = [
    "ruleset",
    "size",
    "edges",
    "seed",
    "random",
    "set",
    "generation",
    "show",
    "smooth",
    "paused",
    "bare",
    "script",
    "run",
];
/// Of one that is opened. No browser takes more.
pub(crate) const MAX_LENGTH: usize = 2 << 20;
/// Chat programs end a link at brackets and quotes, so only these signs stay as they are.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/').remove(b'=');
/// What a script is called where the link does not say.
const UNNAMED: &str = "shared";

/// It prints as its fragment, without the `#`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// Beside a script, that script's name.
    pub ruleset: Option<String>,
    pub script: Option<String>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub seed: Option<u64>,
    pub random: Option<f64>,
    pub set: ParamValues,
    /// So many are stepped from the start.
    pub generation: u64,
    pub show: Option<String>,
    pub smooth: bool,
    pub paused: bool,
    pub bare: bool,
    /// Packed.
    pub run: Option<String>,
}

impl Link {
    /// What messages call it.
    pub const LABEL: &str = "the link";

    /// What to tell someone who shares one without a site.
    pub const NO_SITE: &str = "Only cellweave itself opens this link. For one that opens in a browser, publish the page \
        as docs/browser.md says, and set `site` in config.toml to its address";

    /// Whether a text is meant as one, and not as a file's name or a pattern.
    pub fn is_meant_by(text: &str) -> bool {
        let (address, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let is_on_the_web = ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme));
        let is_a_page = address.ends_with(".html") && text.contains('#');
        let first_key = fragment.split(['=', '&']).next().unwrap_or_default();
        !address.contains('\n') && (is_on_the_web || is_a_page || KEYS.contains(&first_key))
    }

    /// From a whole address.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((_, fragment)) = text.trim().split_once('#') else {
            let error = Error::new("it has no run after a `#`, and cellweave fetches nothing");
            return Err(error.cure("download the file, and open that").in_file(Self::LABEL));
        };
        Self::of_fragment(fragment).map_err(|error| error.in_file(Self::LABEL))
    }

    fn of_fragment(fragment: &str) -> Result<Self> {
        if fragment.len() > MAX_LENGTH {
            return Err(
                Error::limit(format!("it is longer than the limit of {} MB", MAX_LENGTH >> 20)).cure("ask for a file")
            );
        }
        let mut link = Self::default();
        let mut seen = Vec::new();
        for pair in fragment.split('&').filter(|pair| !pair.is_empty()) {
            let (key, encoded) = pair.split_once('=').unwrap_or((pair, ""));
            if !KEYS.contains(&key) {
                let error = Error::new(format!("it has an unknown key, `{}`", clip(&printable(key))));
                return Err(error.cure(Cure::for_name(key, KEYS)));
            }
            if seen.contains(&key) {
                return Err(Error::new(format!("it has `{key}` twice")).cure("keep one of them"));
            }
            seen.extend((key != "set").then_some(key));
            let read = percent_decode_str(encoded).decode_utf8().map_err(|_| "ask for the link again".into());
            let stored = read.and_then(|value| link.store(key, &value));
            stored.map_err(|cure| {
                Error::new(format!("its `{key}` cannot be `{}`", clip(&printable(encoded)))).cure(cure)
            })?;
        }
        Ok(link)
    }

    fn store(&mut self, key: &str, value: &str) -> values::Parsed<()> {
        let switch = || if value.is_empty() { Ok(true) } else { Err(format!("write just `{key}`, or leave it out")) };
        match key {
            "ruleset" if names_a_file(value) => {
                return Err("a link cannot name a file; give its text as `script`".into());
            }
            "ruleset" => self.ruleset = Some(value.into()),
            "script" => self.script = Some(value.into()),
            "size" => self.size = Some(values::size(value)?),
            "edges" => self.edges = Some(values::edges(value)?),
            "seed" => self.seed = Some(value.parse().map_err(|_| "write a whole number from 0 to 1.8e19")?),
            "random" => self.random = Some(values::probability(value)?),
            "set" => self.set.extend([values::setting(value)?]),
            "generation" => self.generation = values::count(value)?,
            "show" => self.show = Some(value.into()),
            "smooth" => self.smooth = switch()?,
            "paused" => self.paused = switch()?,
            "bare" => self.bare = switch()?,
            _ => self.run = Some(value.into()),
        }
        Ok(())
    }

    /// Under a site, or else under the page's usual name.
    pub fn address(&self, site: Option<&str>) -> String {
        format!("{}#{self}", site.unwrap_or("index.html"))
    }

    /// The run that it carries, as the bytes of an unzipped `.weave`.
    pub fn weave(&self) -> Result<Option<Vec<u8>>> {
        self.run.as_deref().map(packing::unpack).transpose().map_err(|error| error.in_file(Self::LABEL))
    }

    /// Its keys as flags, where these flags do not say otherwise.
    pub(crate) fn beneath(&self, flags: &Flags) -> Flags {
        let mut set =
            if flags.ruleset.is_none() && flags.preset.is_none() { self.set.clone() } else { ParamValues::new() };
        set.extend(flags.set.clone());
        Flags {
            purpose: Purpose::Link,
            ruleset: flags.ruleset.clone().or(self.ruleset_choice()),
            size: flags.size.or(self.size),
            edges: flags.edges.or(self.edges),
            seed: flags.seed.or(self.seed),
            set,
            start: Start { file: None, random: flags.start.random.or(self.random), ..flags.start.clone() },
            show: flags.show.clone().or(self.show.clone().filter(|_| flags.ruleset.is_none())),
            smooth: flags.smooth || self.smooth,
            ..flags.clone()
        }
    }

    fn ruleset_choice(&self) -> Option<RulesetChoice> {
        let Some(text) = &self.script else { return self.ruleset.clone().map(RulesetChoice::Named) };
        let name = clip(&printable(self.ruleset.as_deref().unwrap_or(UNNAMED)));
        Some(RulesetChoice::Source(Source::unfiled(&name, text)))
    }
}

/// A stranger must not choose what is read from the disk.
fn names_a_file(ruleset: &str) -> bool {
    let name = split_suffix(ruleset).map_or(ruleset, |(name, _)| name);
    RULESET_EXTENSIONS.into_iter().chain(["zip"]).any(|extension| stem(name.as_ref(), extension).is_some())
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pair = |key: &str, value: Option<String>| Some(format!("{key}={}", utf8_percent_encode(&value?, ESCAPED)));
        let switch = |key: &str, is_on: bool| is_on.then(|| key.to_owned());
        let world = [
            pair("ruleset", self.ruleset.clone()),
            pair("size", self.size.map(|size| format!("{}x{}", size.width, size.height))),
            pair("edges", self.edges.and_then(Edges::keyword).map(String::from)),
            pair("seed", self.seed.map(|seed| seed.to_string())),
            pair("random", self.random.map(|density| density.to_string())),
        ];
        let params = self.set.iter().map(|(name, value)| pair("set", Some(format!("{name}={value}"))));
        // The long ones come last, where a link that is cut short does not open as something else.
        let rest = [
            pair("generation", (self.generation > 0).then(|| self.generation.to_string())),
            pair("show", self.show.clone()),
            switch("smooth", self.smooth),
            switch("paused", self.paused),
            switch("bare", self.bare),
            pair("script", self.script.clone()),
            pair("run", self.run.clone()),
        ];
        f.write_str(&Vec::from_iter(world.into_iter().chain(params).chain(rest).flatten()).join("&"))
    }
}
