//! Reads the config's `[keys]`.

use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_protocol::{Chord, Keymap, Platform, actions};
use cellweave_recipe::WindowSettings;
use std::collections::BTreeMap;

pub fn keymap(platform: Platform, settings: &WindowSettings) -> Result<Keymap> {
    let known: Vec<&str> = actions().iter().map(|action| action.name).collect();
    let mut bound: BTreeMap<&str, Vec<Chord>> = BTreeMap::new();
    for (name, keys) in &settings.keys {
        if !known.contains(&name.as_str()) {
            let error = Error::new(format!("there is no command `{name}`"));
            return Err(error.cure(Cure::for_name(name, known)).placed(&keys.place));
        }
        let mut chords = Vec::new();
        for key in &keys.value {
            let chord = Chord::parse(key).map_err(|error| error.placed(&keys.place))?;
            if let Some((other, _)) = bound.iter().find(|(_, taken)| taken.contains(&chord)) {
                let error = Error::new(format!("{chord} is bound to both `{other}` and `{name}`"));
                return Err(error.cure("choose another key for one of them").placed(&keys.place));
            }
            chords.push(chord);
        }
        bound.insert(name, chords);
    }
    Ok(Keymap::new(platform, &bound))
}
