//! The patterns that a ruleset offers for painting: its own, or else Life's classics.

use crate::patterns;
use crate::source::Source;
use cellweave_diagnostic::{Cure, Error, Result, printable};
use cellweave_engine::{Grid, Info, Pattern, Role, Rule};
use cellweave_formats::{Content, rle};
use std::sync::Arc;

const MAX_SIDE: i64 = 4096;

/// Its copies share the ruleset's own.
#[derive(Clone)]
pub struct Stamps(Arc<[OwnStamp]>);

struct OwnStamp {
    name: String,
    about: String,
    pattern: Pattern,
}

impl OwnStamp {
    fn read(name: &str, text: &str, rule: &Rule, info: &Info) -> Result<Self> {
        let file = rle::read(text)?;
        let Content::Loose(pattern) = file.content else { unreachable!("RLE gives rows") };
        let bounds = pattern.bounds().ok_or_else(|| Error::new("it has no live cell").cure("give it some"))?;
        if bounds.width.max(bounds.height) > MAX_SIDE {
            let cause = format!("it is {}, past the limit of {MAX_SIDE} a side", bounds.size());
            return Err(Error::limit(cause).cure("keep it in a file of its own"));
        }
        let shown = info.show.as_ref().and_then(|name| rule.layer_named(name).ok()?);
        let highest = pattern.max_state();
        if highest > rule.max_state() && !are_shades(highest, rule, shown) {
            let cause = format!("it has cells in state {highest}, but max_state is {}", rule.max_state());
            return Err(Error::new(cause).cure("copy it from a board of this ruleset"));
        }
        let about = Vec::from_iter(file.comments.iter().map(|comment| printable(&comment.text))).join(" ");
        Ok(Self { name: name.into(), about, pattern })
    }
}

impl Stamps {
    pub(crate) fn read(info: &Info, rule: &Rule, source: &Source) -> Result<Self> {
        let read = |(name, text): (&String, &String)| {
            OwnStamp::read(name, text, rule, info)
                .map_err(|error| source.point_at(text, error.unplaced().during(format!("the stamp `{name}`"))))
        };
        info.stamps.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// The name of each, with what it is.
    pub fn offered(&self) -> Vec<(String, String)> {
        if self.0.is_empty() {
            let listed = |classic: &patterns::Classic| {
                (classic.name.into(), format!("{} ({})", classic.about, classic.discoverer))
            };
            return patterns::ALL.iter().map(listed).collect();
        }
        self.0.iter().map(|stamp| (stamp.name.clone(), stamp.about.clone())).collect()
    }

    pub fn has_own(&self, name: &str) -> bool {
        self.0.iter().any(|stamp| stamp.name == name)
    }

    /// A classic can be had by its name even where it is not offered.
    pub fn grid(&self, name: &str) -> Result<Grid> {
        if let Some(OwnStamp { pattern, .. }) = self.0.iter().find(|stamp| stamp.name == name) {
            return Ok(pattern.to_grid(pattern.bounds().unwrap_or_default()));
        }
        let own_names = self.0.iter().map(|stamp| stamp.name.as_str());
        let names = own_names.chain(patterns::ALL.iter().map(|classic| classic.name));
        patterns::find(name).map(patterns::Classic::grid).map_err(|error| error.cure(Cure::for_name(name, names)))
    }
}

/// Whether a pattern with this highest state stands for values of the layer that is shown.
pub(crate) fn are_shades(highest: u8, rule: &Rule, shown: Option<usize>) -> bool {
    let can_hold_them = |layer: usize| {
        let info = &rule.layers()[layer];
        info.range.is_float() && info.role != Role::Derived
    };
    highest > rule.max_state() && shown.is_some_and(can_hold_them)
}
