//! Turns winit's events into requests.

use super::keyboard;
use cellweave_protocol::{Button, Command, Keymap, Request, StudioCommand};
use cellweave_ui::Interface;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;

/// Zoom for one notch of the wheel.
const NOTCH: f64 = 1.25;
/// A touchpad scrolls by pixels.
const PIXELS_PER_NOTCH: f64 = 50.0;

#[derive(Default)]
pub struct Input {
    modifiers: ModifiersState,
    /// In the window's pixels.
    cursor: Option<(f64, f64)>,
    /// What the editor was last told of the pointer.
    pointer: Option<(f64, f64)>,
    /// The button of a drag that began on the canvas.
    held: Option<MouseButton>,
}

/// Whether egui should see the event too. It gets keys only for a text or a menu: else Tab would move the focus into
/// it, and Space would press its buttons.
pub fn is_for_egui(event: &WindowEvent, ui: &Interface) -> bool {
    !matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() && !ui.takes_keys())
}

impl Input {
    pub fn translate(&mut self, event: &WindowEvent, ui: &mut Interface, keymap: Option<&Keymap>) -> Vec<Request> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => self.cursor = Some((position.x, position.y)),
            WindowEvent::CursorLeft { .. } if self.held.is_none() => self.cursor = None,
            _ => {}
        }
        let mut requests = Vec::new();
        let pointer = self.cursor.and_then(|cursor| ui.on_canvas(cursor, self.held.is_some()));
        if pointer != self.pointer {
            self.pointer = pointer;
            requests.push(Command::Point(pointer).into());
        }
        let request = match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let request = keymap.and_then(|keymap| self.key(event, keymap, ui.takes_keys()));
                request.and_then(|request| ui.unless_deferred(request))
            }
            WindowEvent::DroppedFile(path) => Some(StudioCommand::OpenPath(path.clone()).into()),
            _ => self.mouse(event).map(Request::from),
        };
        requests.extend(request);
        requests
    }

    fn mouse(&mut self, event: &WindowEvent) -> Option<Command> {
        match *event {
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => self.press(button),
            WindowEvent::MouseInput { button, .. } if self.held == Some(button) => self.release(),
            WindowEvent::Focused(false) if self.held.is_some() => self.release(),
            WindowEvent::MouseWheel { delta, .. } if self.pointer.is_some() => {
                Some(scroll(delta, self.modifiers.control_key()))
            }
            WindowEvent::PinchGesture { delta, .. } if self.pointer.is_some() && delta.is_finite() => {
                Some(Command::Zoom(delta.exp()))
            }
            _ => None,
        }
    }

    fn press(&mut self, button: MouseButton) -> Option<Command> {
        if self.pointer.is_none() || self.held.is_some() {
            return None;
        }
        let pressed = match button {
            MouseButton::Left => Button::Left,
            MouseButton::Right => Button::Right,
            MouseButton::Middle => Button::Middle,
            _ => return None,
        };
        self.held = Some(button);
        Some(Command::Press(pressed))
    }

    fn release(&mut self) -> Option<Command> {
        self.held = None;
        Some(Command::Release)
    }

    fn key(&self, event: &KeyEvent, keymap: &Keymap, is_typing: bool) -> Option<Request> {
        let chords = keyboard::chords(&event.logical_key, event.physical_key, self.modifiers);
        let chord = chords.iter().find(|chord| keymap.request(chord).is_some())?;
        keymap.request_of_press(chord, is_typing, event.repeat).filter(|_| event.state.is_pressed())
    }
}

/// A wheel zooms, and two fingers pan. Some systems report a pinch as scrolling with Ctrl.
fn scroll(delta: MouseScrollDelta, has_ctrl: bool) -> Command {
    let zoom = |notches: f64| Command::Zoom(NOTCH.powf(notches));
    match delta {
        MouseScrollDelta::PixelDelta(by) if has_ctrl => zoom(by.y / PIXELS_PER_NOTCH),
        MouseScrollDelta::PixelDelta(by) => Command::Pan(by.x, by.y),
        MouseScrollDelta::LineDelta(across, 0.0) => Command::Pan(PIXELS_PER_NOTCH * f64::from(across), 0.0),
        MouseScrollDelta::LineDelta(_, lines) => zoom(lines.into()),
    }
}

#[test]
fn a_wheel_and_a_pinch_zoom_but_two_fingers_pan() {
    let fingers = MouseScrollDelta::PixelDelta((3.0, PIXELS_PER_NOTCH).into());
    assert_eq!(scroll(fingers, false), Command::Pan(3.0, PIXELS_PER_NOTCH));
    assert_eq!(scroll(fingers, true), Command::Zoom(NOTCH));
    assert_eq!(scroll(MouseScrollDelta::LineDelta(0.0, 1.0), false), Command::Zoom(NOTCH));
}
