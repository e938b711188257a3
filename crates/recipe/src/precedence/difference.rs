//! What a saved config asks of a running window: the difference of two descriptions.
//!
//! Only what differs is applied, so all that the user has changed in the window meanwhile stays.

use crate::precedence::description::Description;
use cellweave_engine::{Edges, ParamValues, Size};
use cellweave_organisms::Settings;
use cellweave_picture::Style;
use cellweave_scene::Source;

/// Each field is the new value, where that differs from the old.
#[derive(Debug, Default, PartialEq)]
pub struct Difference {
    /// Cells cannot be kept on another map, and another start or layer is meant to be seen.
    pub begins_again: bool,
    /// Another ruleset; not an edit of the same one.
    pub ruleset: Option<Source>,
    /// Params that have a new value, or with `None` that have gone back to their default.
    pub params: Vec<(String, Option<f64>)>,
    /// With `None` inside, it is left to the ruleset again.
    pub size: Option<Option<Size>>,
    pub edges: Option<Option<Edges>>,
    pub seed: Option<u64>,
    pub organisms: Option<Option<Settings>>,
    /// The old and the new.
    styles: Option<[Style; 2]>,
}

fn changed<T: Clone + PartialEq>(old: &T, new: &T) -> Option<T> {
    (old != new).then(|| new.clone())
}

impl Difference {
    pub fn between(old: &Description, new: &Description) -> Self {
        let names = old.params.keys().chain(new.params.keys().filter(|name| !old.params.contains_key(*name)));
        let param =
            |name: &String| Some((name.clone(), changed(&old.params.get(name), &new.params.get(name))?.copied()));
        Self {
            begins_again: old.map != new.map || old.layers != new.layers || old.start != new.start,
            ruleset: (!old.ruleset.is_same_ruleset(&new.ruleset)).then(|| new.ruleset.clone()),
            params: names.filter_map(param).collect(),
            size: changed(&old.world.size, &new.world.size),
            edges: changed(&old.world.edges, &new.world.edges),
            seed: changed(&old.seed, &new.seed),
            organisms: changed(&old.organisms, &new.organisms),
            styles: (old.style != new.style).then(|| [old.style.clone(), new.style.clone()]),
        }
    }

    pub fn apply_to_params(&self, values: &mut ParamValues) {
        for (name, value) in &self.params {
            match value {
                Some(value) => values.insert(name.clone(), *value),
                None => values.remove(name),
            };
        }
    }

    /// The style that is in force, with what has changed of the described one.
    pub fn restyled(&self, mut style: Style) -> Style {
        let Some([old, new]) = &self.styles else { return style };
        style.background = changed(&old.background, &new.background).unwrap_or(style.background);
        style.gap = changed(&old.gap, &new.gap).unwrap_or(style.gap);
        style.smooth = changed(&old.smooth, &new.smooth).unwrap_or(style.smooth);
        // A palette from the window would hide the colours that have just been asked for.
        if (old.dead, old.alive, &old.palettes) != (new.dead, new.alive, &new.palettes) {
            style = Style { background: style.background, gap: style.gap, smooth: style.smooth, ..new.clone() };
        }
        style
    }
}
