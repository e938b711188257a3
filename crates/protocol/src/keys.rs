//! Which key gives which request.

use crate::actions::Action;
use crate::actions::actions;
use crate::platform::Platform;
use crate::request::{Command, DesktopCommand, Request, StudioCommand};
use cellweave_diagnostic::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

const NAMED: &str = "space tab enter escape backspace delete insert home end pageup pagedown left right up down \
                     f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

/// A character as it was typed, or a named key, with its modifiers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

    fn is_a_function_key(&self) -> bool {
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

/// The keys in force for each action, in the order of the actions.
#[derive(Serialize, Deserialize)]
pub struct Keymap {
    pub platform: Platform,
    chords: Vec<Vec<Chord>>,
}

impl Keymap {
    /// The defaults, with these keys for the actions of these names. Each is taken from the action that had it.
    pub fn new(platform: Platform, rebound: &BTreeMap<&str, Vec<Chord>>) -> Self {
        let is_free = |chord: &Chord| rebound.values().all(|taken| !taken.contains(chord));
        let chords_of = |action: &Action| match rebound.get(action.name) {
            Some(chords) => chords.clone(),
            None => action
                .keys
                .split(' ')
                .filter(|key| platform.leaves_us(key))
                .flat_map(Chord::parse)
                .filter(is_free)
                .collect(),
        };
        Self { platform, chords: actions().iter().map(chords_of).collect() }
    }

    fn bindings(&self) -> impl Iterator<Item = (&'static Action, &Vec<Chord>)> {
        actions().iter().zip(&self.chords).filter(|(action, _)| self.platform.can_do(&action.request))
    }

    pub fn request(&self, chord: &Chord) -> Option<Request> {
        let (action, _) = self.bindings().find(|(_, chords)| chords.contains(chord))?;
        Some(action.request.clone())
    }

    /// The same for a key that is pressed while a text may have the keys, or that is being held down.
    pub fn request_of_press(&self, chord: &Chord, is_typing: bool, is_repeat: bool) -> Option<Request> {
        use Command::{Arrow, Pace, Redo, SizeBy, StateBy, Step, StepBack, Undo, Zoom};
        use DesktopCommand::{Quit, TextSizeBy};
        use StudioCommand::{Export, Save, SaveAs};
        let request = self.request(chord)?;
        let is_for_the_window =
            matches!(request, Request::Studio(Save | SaveAs | Export) | Request::Desktop(Quit | TextSizeBy(_)));
        let passes_a_text = chord.is_a_function_key() || (chord.ctrl && is_for_the_window);
        let repeats = matches!(
            request,
            Request::Editor(Step | StepBack | Pace(_) | StateBy(_) | SizeBy(_) | Zoom(_) | Arrow(..) | Undo | Redo)
        );
        ((!is_typing || passes_a_text) && (!is_repeat || repeats)).then_some(request)
    }

    /// Each action, with its keys as text.
    pub fn list(&self) -> impl Iterator<Item = (&Action, String)> {
        self.bindings().map(|(action, chords)| (action, Vec::from_iter(chords.iter().map(Chord::to_string)).join("  ")))
    }

    /// The first key for a request, or else the menu that has it.
    pub fn hint(&self, request: &Request) -> String {
        let Some((action, chords)) = self.bindings().find(|(action, _)| action.request == *request) else {
            return String::new();
        };
        chords.first().map_or(format!("the {} menu", action.group), Chord::to_string)
    }
}
