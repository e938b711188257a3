//! Which chord a key press is, on any layout.

use cellweave_protocol::Chord;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

/// Where Unicode's blocks of Latin letters end.
const LAST_LATIN: char = '\u{24f}';

/// The chords to look up, in order: the key as it was typed, and then as a US keyboard labels it.
///
/// The second is only for keys that type a letter of another script, which no default is bound to. On Latin layouts
/// people go by the letter, wherever it lies.
pub fn chords(logical: &Key, physical: PhysicalKey, modifiers: ModifiersState) -> Vec<Chord> {
    if is_the_desktops(logical, modifiers) {
        return Vec::new();
    }
    let ctrl = (modifiers.control_key() && !modifiers.alt_key()) || modifiers.super_key();
    let chord = |name: &str| Chord::new(name, ctrl, modifiers.shift_key());
    let by_place = us_label(physical).map(|label| chord(&label));
    match logical {
        Key::Named(named) => vec![chord(&format!("{named:?}").replace("Arrow", ""))],
        Key::Character(text) => {
            let is_other_script = text.chars().any(|c| c > LAST_LATIN);
            // Greek has a semicolon where Q would be.
            let lacks_letter = ctrl && !text.chars().any(char::is_alphabetic) && is_letter_key(physical);
            [chord(text)].into_iter().chain(by_place.filter(|_| is_other_script || lacks_letter)).collect()
        }
        Key::Unidentified(_) | Key::Dead(_) => by_place.filter(|_| ctrl).into_iter().collect(),
    }
}

/// Shortcuts with Alt or the Windows key are the desktop's. But Option on a Mac, and AltGr, which Windows reports as
/// Ctrl with Alt, are how some layouts type signs such as `[`.
fn is_the_desktops(logical: &Key, modifiers: ModifiersState) -> bool {
    let is_a_mac = cfg!(target_os = "macos");
    let is_a_sign = matches!(logical, Key::Character(text) if !text.chars().any(char::is_alphanumeric));
    let alt_types_it = is_a_sign && (is_a_mac || modifiers.control_key());
    (modifiers.alt_key() && !alt_types_it) || (modifiers.super_key() && !is_a_mac)
}

fn is_letter_key(physical: PhysicalKey) -> bool {
    us_label(physical).is_some_and(|label| label.chars().all(char::is_alphabetic))
}

fn us_label(physical: PhysicalKey) -> Option<String> {
    let PhysicalKey::Code(code) = physical else { return None };
    let label = match code {
        KeyCode::BracketLeft => "[",
        KeyCode::BracketRight => "]",
        KeyCode::Comma => ",",
        KeyCode::Period => ".",
        KeyCode::Slash => "/",
        _ => return format!("{code:?}").strip_prefix("Key").map(String::from),
    };
    Some(label.into())
}

#[test]
fn a_key_goes_by_its_letter_or_its_place_unless_it_is_the_desktops() {
    for (typed, code, modifiers, expected) in [
        ("ы", KeyCode::KeyS, ModifiersState::CONTROL, "Ctrl+Ы Ctrl+S"),
        ("Σ", KeyCode::KeyS, ModifiersState::CONTROL | ModifiersState::SHIFT, "Ctrl+Shift+Σ Ctrl+Shift+S"),
        (";", KeyCode::KeyQ, ModifiersState::CONTROL, "Ctrl+; Ctrl+Q"),
        ("х", KeyCode::BracketLeft, ModifiersState::empty(), "Х ["),
        ("z", KeyCode::KeyY, ModifiersState::CONTROL, "Ctrl+Z"),
        ("c", KeyCode::KeyC, ModifiersState::ALT, ""),
        ("c", KeyCode::KeyC, ModifiersState::CONTROL | ModifiersState::ALT, ""),
        ("[", KeyCode::Digit8, ModifiersState::CONTROL | ModifiersState::ALT, "["),
        ("ü", KeyCode::BracketLeft, ModifiersState::empty(), "Ü"),
    ] {
        let chords = chords(&Key::Character(typed.into()), PhysicalKey::Code(code), modifiers);
        assert_eq!(chords.iter().map(Chord::to_string).collect::<Vec<_>>().join(" "), expected);
    }
}
