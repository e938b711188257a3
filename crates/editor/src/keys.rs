//! Which key gives which command.

use crate::{Action, Command, actions};
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_scene::{Config, suggestion};
use std::fmt;

const NAMED: &str = "space tab enter escape backspace delete insert home end pageup pagedown left right up down \
                     f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

/// A character as it was typed, or a named key, with its modifiers.
#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    key: String,
    ctrl: bool,
    shift: bool,
}

impl Chord {
    pub fn new(key: &str, ctrl: bool, shift: bool) -> Self {
        // Whether `/` needs Shift depends on the layout, so Shift counts only with letters and named keys.
        let key = if key == " " { "space".into() } else { key.to_lowercase() };
        Self { shift: shift && key.starts_with(char::is_alphabetic), key, ctrl }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let mut ctrl = false;
        let mut shift = false;
        let mut key = &lower[..];
        while let Some((modifier @ ("ctrl" | "cmd" | "shift"), rest)) = key.split_once('+') {
            *if modifier == "shift" { &mut shift } else { &mut ctrl } = true;
            key = rest;
        }
        if key.chars().count() == 1 || NAMED.split(' ').any(|named| named == key) {
            return Ok(Self::new(key, ctrl, shift));
        }
        let cure = format!("write one character or one of: {NAMED}; with ctrl+ or shift+ before it if you like");
        Err(Error::new(format!("`{text}` is not a key")).cure(cure))
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ctrl = if self.ctrl { "Ctrl+" } else { "" };
        let shift = if self.shift { "Shift+" } else { "" };
        let key = self.key.replace("pageu", "pageU").replace("paged", "pageD");
        let mut letters = key.chars();
        write!(f, "{ctrl}{shift}{}{}", letters.next().unwrap_or(' ').to_uppercase(), letters.as_str())
    }
}

/// Each action with the keys in force for it.
pub struct Keymap(Vec<(Action, Vec<Chord>)>);

impl Keymap {
    /// The defaults, with `[keys]` over them. A key that is bound there is taken from the action that had it.
    pub fn new(config: &Config) -> Result<Self> {
        let mut bound: Vec<(&str, Chord)> = Vec::new();
        for (name, keys) in &config.keys {
            let blame = |error: Error| config.blame(error, name);
            if actions().iter().all(|action| action.name != name) {
                let cure = suggestion(name, actions().iter().map(|action| action.name));
                return Err(blame(Error::new(format!("there is no command `{name}`")).cure(cure)));
            }
            for key in &keys.0 {
                let chord = Chord::parse(key).map_err(blame)?;
                if let Some((other, _)) = bound.iter().find(|known| known.1 == chord && known.0 != name) {
                    let error = Error::new(format!("{chord} is bound to both `{other}` and `{name}`"));
                    return Err(blame(error.cure("choose another key for one of them")));
                }
                bound.push((name, chord));
            }
        }
        let chords = |action: &Action| -> Vec<Chord> {
            let own = bound.iter().filter(|known| known.0 == action.name).map(|known| known.1.clone());
            let defaults = action.keys.split(' ').flat_map(Chord::parse);
            let free = defaults.filter(|chord| bound.iter().all(|known| known.1 != *chord));
            if config.keys.contains_key(action.name) { own.collect() } else { free.collect() }
        };
        Ok(Self(actions().into_iter().map(|action| (chords(&action), action)).map(|(a, b)| (b, a)).collect()))
    }

    pub fn command(&self, chord: &Chord) -> Option<Command> {
        self.0.iter().find(|bound| bound.1.contains(chord)).map(|bound| bound.0.command.clone())
    }

    /// Each action, with its keys as text.
    pub fn list(&self) -> impl Iterator<Item = (&Action, String)> {
        self.0
            .iter()
            .map(|(action, chords)| (action, chords.iter().map(Chord::to_string).collect::<Vec<_>>().join("  ")))
    }

    /// The first key for a command, or else the menu that has it.
    pub fn hint(&self, command: &Command) -> String {
        let bound = self.0.iter().find(|bound| bound.0.command == *command);
        let hint =
            bound.map(|(action, keys)| keys.first().map_or(format!("the {} menu", action.group), Chord::to_string));
        hint.unwrap_or_default()
    }
}
