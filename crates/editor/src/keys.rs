//! Which key gives which command.

use crate::actions::{Action, actions};
use crate::command::Request;
use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_recipe::WindowSettings;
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

    pub fn has_ctrl(&self) -> bool {
        self.ctrl
    }

    pub fn is_a_function_key(&self) -> bool {
        self.key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let mut ctrl = false;
        let mut shift = false;
        let mut key = &lower[..];
        while let Some((modifier @ ("ctrl" | "cmd" | "shift"), rest)) = key.split_once('+') {
            if modifier == "shift" {
                shift = true;
            } else {
                ctrl = true;
            }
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
pub struct Keymap(Vec<Binding>);

struct Binding {
    action: Action,
    chords: Vec<Chord>,
}

/// The keys that `[keys]` names, each with its action's name.
fn configured(settings: &WindowSettings) -> Result<Vec<(&str, Chord)>> {
    let known: Vec<&str> = actions().iter().map(|action| action.name).collect();
    let mut bound: Vec<(&str, Chord)> = Vec::new();
    for (name, keys) in &settings.keys {
        if !known.contains(&name.as_str()) {
            let error = Error::new(format!("there is no command `{name}`"));
            return Err(error.cure(Cure::for_name(name, known)).placed(&keys.place));
        }
        for key in &keys.value {
            let chord = Chord::parse(key).map_err(|error| error.placed(&keys.place))?;
            if let Some((other, _)) = bound.iter().find(|(other, taken)| *taken == chord && other != name) {
                let error = Error::new(format!("{chord} is bound to both `{other}` and `{name}`"));
                return Err(error.cure("choose another key for one of them").placed(&keys.place));
            }
            bound.push((name, chord));
        }
    }
    Ok(bound)
}

impl Keymap {
    /// The defaults, with `[keys]` over them. A key that is bound there is taken from the action that had it.
    pub fn new(settings: &WindowSettings) -> Result<Self> {
        let configured = configured(settings)?;
        let is_free = |chord: &Chord| configured.iter().all(|(_, taken)| taken != chord);
        let bind = |action: Action| {
            let chords = if settings.keys.contains_key(action.name) {
                configured.iter().filter(|(name, _)| *name == action.name).map(|(_, chord)| chord.clone()).collect()
            } else {
                action.keys.split(' ').flat_map(Chord::parse).filter(is_free).collect()
            };
            Binding { action, chords }
        };
        Ok(Self(actions().into_iter().map(bind).collect()))
    }

    pub fn request(&self, chord: &Chord) -> Option<Request> {
        let binding = self.0.iter().find(|binding| binding.chords.contains(chord))?;
        Some(binding.action.request.clone())
    }

    /// Each action, with its keys as text.
    pub fn list(&self) -> impl Iterator<Item = (&Action, String)> {
        self.0.iter().map(|binding| {
            let keys: Vec<String> = binding.chords.iter().map(Chord::to_string).collect();
            (&binding.action, keys.join("  "))
        })
    }

    /// The first key for a request, or else the menu that has it.
    pub fn hint(&self, request: &Request) -> String {
        let Some(binding) = self.0.iter().find(|binding| binding.action.request == *request) else {
            return String::new();
        };
        binding.chords.first().map_or(format!("the {} menu", binding.action.group), Chord::to_string)
    }
}
