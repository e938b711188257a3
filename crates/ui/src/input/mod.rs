//! Turns egui's own events into requests, for a host that has no others.

mod fingers;
#[cfg(test)]
mod tests;

use cellweave_protocol::{Button, Chord, Command, DesktopCommand, Keymap, Request};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Vec2};
use fingers::Fingers;

/// Zoom for one notch of the wheel, and about the points that a browser reports for one.
const NOTCH: f64 = 1.25;
const POINTS_PER_NOTCH: f32 = 100.0;
/// Seconds without scrolling after which it may come from another device.
const SCROLL_PAUSE: f64 = 0.3;

/// What the events are about.
pub trait Surface {
    /// The pixel of the canvas at a point of the window, unless something covers it. A drag may go anywhere.
    fn pixel_at(&self, point: Pos2, is_dragging: bool) -> Option<(f64, f64)>;

    /// The canvas's pixels for each point.
    fn density(&self) -> f64;

    fn takes_keys(&self) -> bool;

    /// Whether cells are being asked about. A finger cannot point without pressing, so it then leaves the tool alone.
    fn explains_cells(&self) -> bool;
}

#[derive(Default)]
pub struct Input {
    fingers: Fingers,
    /// What the editor was last told of the mouse.
    pointer: Option<(f64, f64)>,
    /// The button of a drag that began on the canvas.
    held: Option<PointerButton>,
    held_key: Option<Key>,
    /// When it last scrolled, and whether that was a wheel.
    scrolling: Option<(f64, bool)>,
}

impl Input {
    /// Unless a text has the keys, egui does not get them: Tab would move the focus into it, and Space press its buttons.
    pub fn translate(&mut self, input: &mut RawInput, surface: &impl Surface, keymap: &Keymap) -> Vec<Request> {
        let time = input.time.unwrap_or_default();
        // Each touch comes as a mouse too.
        let is_touch = self.fingers.are_down() || input.events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let mut commands = Vec::new();
        let mut requests = Vec::new();
        for event in &input.events {
            match *event {
                Event::Touch { id, phase, pos, .. } => self.fingers.take(id, phase, pos, time, surface, &mut commands),
                Event::Key { key, pressed, modifiers, .. } => {
                    requests.extend(self.key(key, pressed, modifiers, surface, keymap))
                }
                Event::Paste(ref text) if !surface.takes_keys() => commands.push(Command::Paste(text.clone())),
                _ if !is_touch => self.mouse(event, time, surface, &mut commands),
                _ => {}
            }
            requests.extend(commands.drain(..).map(Request::from));
        }
        self.fingers.pass(time, surface, &mut commands);
        requests.extend(commands.into_iter().map(Request::from));
        if !surface.takes_keys() {
            input.events.retain(|event| !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_)));
        }
        requests
    }

    /// Whether it has something to say soon, even if no event comes.
    pub fn is_waiting(&self) -> bool {
        self.fingers.is_waiting()
    }

    fn key(
        &mut self,
        key: Key,
        pressed: bool,
        modifiers: Modifiers,
        surface: &impl Surface,
        keymap: &Keymap,
    ) -> Option<Request> {
        let is_repeat = std::mem::replace(&mut self.held_key, pressed.then_some(key)) == Some(key);
        let name = match key {
            Key::Minus => "-",
            Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => key.name(),
            _ => key.symbol_or_name(),
        };
        let chord = Chord::new(name, modifiers.command && !modifiers.alt, modifiers.shift);
        // AltGr, or Option on a Mac, is how some layouts type signs. With a letter it is the browser's.
        let is_ours = pressed && !(modifiers.alt && name.starts_with(char::is_alphanumeric));
        // The text to paste comes as an event of its own.
        let request = keymap.request_of_press(&chord, surface.takes_keys(), is_repeat)?;
        (is_ours && request != DesktopCommand::Paste.into()).then_some(request)
    }

    fn mouse(&mut self, event: &Event, time: f64, surface: &impl Surface, commands: &mut Vec<Command>) {
        let pointer = match *event {
            Event::PointerMoved(pos) | Event::PointerButton { pos, .. } => surface.pixel_at(pos, self.held.is_some()),
            Event::PointerGone if self.held.is_none() => None,
            _ => self.pointer,
        };
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            commands.push(Command::Point(pointer));
        }
        commands.extend(match *event {
            Event::PointerButton { button, pressed: true, .. } => self.press(button),
            Event::PointerButton { button, .. } => self.held.take_if(|held| *held == button).map(|_| Command::Release),
            Event::WindowFocused(false) => self.held.take().map(|_| Command::Release),
            Event::MouseWheel { unit, delta, modifiers } if pointer.is_some() => {
                Some(self.scroll(unit, delta, modifiers.command, time, surface.density()))
            }
            Event::Zoom(factor) if pointer.is_some() => Some(Command::Zoom(factor.into())),
            _ => None,
        });
    }

    fn press(&mut self, button: PointerButton) -> Option<Command> {
        let pressed = match button {
            _ if self.pointer.is_none() || self.held.is_some() => return None,
            PointerButton::Primary => Button::Left,
            PointerButton::Secondary => Button::Right,
            PointerButton::Middle => Button::Middle,
            PointerButton::Extra1 | PointerButton::Extra2 => return None,
        };
        self.held = Some(button);
        Some(Command::Press(pressed))
    }

    /// A wheel zooms, and two fingers pan. Browsers report both alike, but only a wheel begins with a leap.
    fn scroll(&mut self, unit: MouseWheelUnit, delta: Vec2, has_ctrl: bool, time: f64, density: f64) -> Command {
        let is_in_points = unit == MouseWheelUnit::Point;
        let leaps = !is_in_points || (delta.x == 0.0 && delta.y.abs() >= POINTS_PER_NOTCH / 2.0);
        let is_a_wheel = self.scrolling.filter(|(last, _)| time - last < SCROLL_PAUSE).map_or(leaps, |(_, was)| was);
        self.scrolling = Some((time, is_a_wheel));
        if !is_a_wheel && !has_ctrl {
            return Command::Pan(density * f64::from(delta.x), density * f64::from(delta.y));
        }
        let notches = if is_in_points { delta.y / POINTS_PER_NOTCH } else { delta.y.clamp(-1.0, 1.0) };
        Command::Zoom(NOTCH.powf(notches.into()))
    }
}
