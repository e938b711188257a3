//! Turns winit's events into commands.

use crate::ui::Ui;
use cellweave_editor::{Button, Chord, Command, Keymap, Outside};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState};

/// Zoom for one notch of the wheel.
const NOTCH: f64 = 1.25;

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

impl Input {
    /// Whether egui should see the event too. It gets keys only while text is typed: else Tab would move the focus
    /// into it, and Space would press its buttons.
    pub fn is_for_egui(&self, event: &WindowEvent, ui: &Ui) -> bool {
        !matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() && !ui.takes_keys())
    }

    pub fn translate(&mut self, event: &WindowEvent, ui: &Ui, keymap: Option<&Keymap>) -> Vec<Command> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => self.cursor = Some((position.x, position.y)),
            WindowEvent::CursorLeft { .. } if self.held.is_none() => self.cursor = None,
            _ => {}
        }
        let pointer = self.cursor.and_then(|cursor| ui.on_canvas(cursor, self.held.is_some()));
        let moved = (std::mem::replace(&mut self.pointer, pointer) != pointer).then_some(Command::Point(pointer));
        let command = match event {
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                let known = [
                    (MouseButton::Left, Button::Left),
                    (MouseButton::Right, Button::Right),
                    (MouseButton::Middle, Button::Middle),
                ];
                let pressed =
                    known.into_iter().find(|known| known.0 == *button && pointer.is_some() && self.held.is_none());
                self.held = self.held.or(pressed.map(|pressed| pressed.0));
                pressed.map(|pressed| Command::Press(pressed.1))
            }
            WindowEvent::MouseInput { button, .. } => {
                self.held.take_if(|held| held == button).map(|_| Command::Release)
            }
            WindowEvent::Focused(false) => self.held.take().map(|_| Command::Release),
            WindowEvent::MouseWheel { delta, .. } => pointer
                .map(|_| match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(by) => by.y / 50.0,
                })
                .filter(|notches| *notches != 0.0)
                .map(|notches| Command::Zoom(NOTCH.powf(notches))),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => pointer.map(|_| Command::Zoom(delta.exp())),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !ui.takes_keys() =>
            {
                let command = self.chord(event).and_then(|chord| keymap?.command(&chord));
                command.filter(|command| !event.repeat || repeats(command))
            }
            WindowEvent::DroppedFile(path) => Some(Command::Outside(Outside::OpenPath(path.clone()))),
            _ => None,
        };
        moved.into_iter().chain(command).collect()
    }

    fn chord(&self, event: &KeyEvent) -> Option<Chord> {
        let name = match &event.logical_key {
            Key::Character(text) => text.to_string(),
            Key::Named(named) => format!("{named:?}").replace("Arrow", ""),
            _ => return None,
        };
        // Windows reports AltGr as Ctrl with Alt.
        let ctrl = (self.modifiers.control_key() && !self.modifiers.alt_key()) || self.modifiers.super_key();
        Some(Chord::new(&name, ctrl, self.modifiers.shift_key()))
    }
}

/// Whether holding its key down gives it again and again.
fn repeats(command: &Command) -> bool {
    use Command as C;
    matches!(
        command,
        C::Step | C::StepBack | C::Pace(_) | C::StateBy(_) | C::SizeBy(_) | C::Zoom(_) | C::Pan(..) | C::Undo | C::Redo
    )
}
