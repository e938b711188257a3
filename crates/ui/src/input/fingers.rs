//! One finger uses the tool, and two pan and zoom.

use super::Surface;
use cellweave_protocol::{Button, Command};
use egui::{Pos2, TouchId, TouchPhase};

/// A finger waits so many seconds for a second one, unless it moves so many points.
const PATIENCE: f64 = 0.12;
const SLACK: f32 = 8.0;

#[derive(Default)]
pub struct Fingers {
    down: Vec<(TouchId, Pos2)>,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Gesture {
    /// The fingers are not on the canvas, or are what is left of a pinch.
    #[default]
    None,
    Undecided {
        since: f64,
        start: Pos2,
    },
    Stroke,
    Pinch,
}

impl Fingers {
    pub fn are_down(&self) -> bool {
        !self.down.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.gesture, Gesture::Undecided { .. })
    }

    pub fn take(
        &mut self,
        id: TouchId,
        phase: TouchPhase,
        pos: Pos2,
        time: f64,
        surface: &impl Surface,
        commands: &mut Vec<Command>,
    ) {
        match phase {
            TouchPhase::Start => self.land(id, pos, time, surface, commands),
            TouchPhase::Move => self.slide(id, pos, surface, commands),
            TouchPhase::End | TouchPhase::Cancel => {
                self.down.retain(|&(other, _)| other != id);
                if phase == TouchPhase::End {
                    self.begin_stroke(surface, commands);
                }
                if std::mem::take(&mut self.gesture) == Gesture::Stroke {
                    commands.push(Command::Release);
                }
            }
        }
    }

    pub fn pass(&mut self, time: f64, surface: &impl Surface, commands: &mut Vec<Command>) {
        if matches!(self.gesture, Gesture::Undecided { since, .. } if time - since > PATIENCE) {
            self.begin_stroke(surface, commands);
        }
    }

    fn begin_stroke(&mut self, surface: &impl Surface, commands: &mut Vec<Command>) {
        let Gesture::Undecided { start, .. } = self.gesture else { return };
        let button = if surface.explains_cells() { Button::Middle } else { Button::Left };
        commands.extend([Command::Point(surface.pixel_at(start, true)), Command::Press(button)]);
        self.gesture = Gesture::Stroke;
    }

    fn land(&mut self, id: TouchId, pos: Pos2, time: f64, surface: &impl Surface, commands: &mut Vec<Command>) {
        if self.down.iter().any(|&(other, _)| other == id) {
            return;
        }
        if self.gesture == Gesture::Stroke {
            commands.push(Command::CancelDrag);
        }
        self.down.push((id, pos));
        let is_on_the_canvas = surface.pixel_at(self.down[0].1, self.gesture != Gesture::None).is_some();
        self.gesture = match self.down.len() {
            1 if is_on_the_canvas => Gesture::Undecided { since: time, start: pos },
            2 if is_on_the_canvas => Gesture::Pinch,
            _ => Gesture::None,
        };
    }

    fn slide(&mut self, id: TouchId, pos: Pos2, surface: &impl Surface, commands: &mut Vec<Command>) {
        let before = self.span();
        self.down.iter_mut().filter(|(other, _)| *other == id).for_each(|finger| finger.1 = pos);
        if matches!(self.gesture, Gesture::Undecided { start, .. } if start.distance(pos) > SLACK) {
            self.begin_stroke(surface, commands);
        }
        match (self.gesture, before.zip(self.span())) {
            (Gesture::Stroke, _) => commands.push(Command::Point(surface.pixel_at(pos, true))),
            (Gesture::Pinch, Some(((old_middle, old_width), (middle, width)))) => {
                let moved = middle - old_middle;
                commands
                    .push(Command::Pan(surface.density() * f64::from(moved.x), surface.density() * f64::from(moved.y)));
                commands.push(Command::Point(surface.pixel_at(middle, true)));
                commands.push(Command::Zoom((width / old_width).into()));
            }
            _ => {}
        }
    }

    /// The middle between two fingers, and how far apart they are.
    fn span(&self) -> Option<(Pos2, f32)> {
        let [(_, one), (_, other)] = self.down[..] else { return None };
        Some((one.lerp(other, 0.5), one.distance(other).max(SLACK)))
    }
}
