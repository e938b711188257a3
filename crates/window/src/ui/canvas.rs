//! What lies over the cells: the brush's outline, the selection, an organism's sight, and notices.

use super::theme::{ACCENT, ALARM};
use super::widgets::Page;
use cellweave_editor::{Command, Notice, Shape, Status, Tab, Tool};
use cellweave_picture::Lattice;
use egui::{
    Align2, Area, Color32, Context, Frame, LayerId, Painter, Pos2, Rect, RichText, Stroke, StrokeKind, Ui, Vec2, vec2,
};

/// Dots along each side of a selection that is not a rectangle on the screen.
const DOTS: i64 = 400;

struct Canvas<'a> {
    painter: Painter,
    status: &'a Status,
    density: f32,
    /// A cell's width in points.
    cell: f32,
}

pub fn overlay(context: &Context, page: &mut Page, rect: Rect, density: f32) {
    let status = page.status;
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(rect);
    let canvas = Canvas { painter, status, density, cell: status.view.scale as f32 / density };
    canvas.selection();
    canvas.pointer();
    let area = Area::new("notices".into()).pivot(Align2::LEFT_BOTTOM).fixed_pos(rect.left_bottom() + vec2(10.0, -10.0));
    if status.fault.is_some() || !status.notices.is_empty() {
        area.fade_in(false).show(context, |ui| {
            ui.set_max_width((rect.width() - 40.0).clamp(60.0, 760.0));
            status.fault.iter().for_each(|fault| card(ui, page, fault, true, None));
            for Notice { text, is_error, offer, .. } in &status.notices {
                card(ui, page, text, *is_error, offer.as_ref());
            }
        });
    }
    if let Some((organism, _)) = status.probe.as_ref().and_then(|probe| probe.organism.as_ref()) {
        let area = Area::new("organism".into()).fixed_pos(rect.left_top() + vec2(10.0, 10.0)).interactable(false);
        let genome = &organism.genome;
        let text = format!(
            "Organism {}, of lineage {}\nMaterial level {}: moves {}\nAbstract level {}: sees {}\nSize {}, energy {:.1}, age {}",
            organism.id,
            organism.lineage,
            genome.material,
            genome.speed(),
            genome.r#abstract,
            genome.sight(),
            genome.shape.len(),
            organism.energy,
            organism.age
        );
        area.show(context, |ui| Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend())));
    }
}

fn card(ui: &mut Ui, page: &mut Page, text: &str, is_error: bool, offer: Option<&(&str, Command)>) {
    let frame = Frame::popup(ui.style()).inner_margin(8);
    let frame = if is_error { frame.stroke(Stroke::new(1.0, ALARM)) } else { frame };
    frame.show(ui, |ui| {
        let room = ui.available_width()
            / ui.fonts_mut(|fonts| fonts.glyph_width(&egui::TextStyle::Monospace.resolve(ui.style()), '0'));
        let text = if is_error { RichText::new(fit_excerpt(text, room as usize)).monospace() } else { text.into() };
        ui.add(egui::Label::new(text).wrap());
        if is_error || offer.is_some() {
            ui.horizontal(|ui| {
                offer.into_iter().for_each(|(label, command)| {
                    page.commands.extend(ui.button(*label).clicked().then(|| command.clone()))
                });
                page.button(ui, "Dismiss", Command::Dismiss);
            });
        }
    });
}

/// Cuts an error's line of source to some characters around its caret, which would point wrongly if it were wrapped.
fn fit_excerpt(message: &str, room: usize) -> String {
    const GUTTER: &str = "      | ";
    let mut lines: Vec<String> = message.lines().map(String::from).collect();
    if let Some(at) = lines.iter().skip(1).position(|line| line.starts_with(GUTTER) && line.ends_with('^')) {
        let room = room.saturating_sub(GUTTER.len() + 1);
        let skipped = (lines[at + 1].len() - GUTTER.len()).saturating_sub(room * 2 / 3);
        for line in &mut lines[at..at + 2] {
            *line =
                line.chars().take(GUTTER.len()).chain(line.chars().skip(GUTTER.len() + skipped).take(room)).collect();
        }
    }
    lines.join("\n")
}

impl Canvas<'_> {
    fn centre(&self, x: i64, y: i64) -> Option<Pos2> {
        // Far outside the canvas, a position would lose the precision that drawing needs.
        let (x, y) = self.status.view.place_of(x, y).map(|(x, y)| (x.clamp(-1e5, 1e5), y.clamp(-1e5, 1e5)))?;
        Some(self.painter.clip_rect().min + vec2(x as f32, y as f32) / self.density)
    }

    fn is_flat(&self) -> bool {
        self.status.view.lattice == Lattice::Square && self.status.view.ball.is_none()
    }

    /// A light line on a dark one, which shows on any cells.
    fn outline(&self, rect: Rect, round: bool, colour: Color32) {
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(150)), Stroke::new(1.2, colour)] {
            if round {
                self.painter.circle_stroke(rect.center(), rect.width() / 2.0, stroke);
            } else {
                self.painter.rect_stroke(rect, 0, stroke, StrokeKind::Middle);
            }
        }
    }

    fn selection(&self) -> Option<()> {
        let rect = self.status.selection?;
        let left = rect.x;
        let top = rect.y;
        let right = rect.right() - 1;
        let bottom = rect.bottom() - 1;
        if self.is_flat() {
            let rect = Rect::from_two_pos(self.centre(left, top)?, self.centre(right, bottom)?).expand(self.cell / 2.0);
            self.painter.rect_filled(rect, 0, ACCENT.gamma_multiply(0.06));
            self.outline(rect, false, ACCENT);
            return Some(());
        }
        let across = (left..=right).step_by(1 + (rect.width / DOTS) as usize).flat_map(|x| [(x, top), (x, bottom)]);
        let down = (top..=bottom).step_by(1 + (rect.height / DOTS) as usize).flat_map(|y| [(left, y), (right, y)]);
        self.dots(across.chain(down), ACCENT);
        Some(())
    }

    fn dots(&self, cells: impl Iterator<Item = (i64, i64)>, colour: Color32) {
        for centre in cells.filter_map(|(x, y)| self.centre(x, y)) {
            self.painter.circle_filled(centre, (self.cell / 6.0).max(1.2), colour);
        }
    }

    fn pointer(&self) -> Option<()> {
        let probe = self.status.probe.as_ref()?;
        let controls = &self.status.controls;
        probe.organism.iter().for_each(|(_, seen)| self.dots(seen.iter().copied(), Color32::WHITE));
        let inspecting = controls.panel && controls.tab == Tab::Why;
        let sized = matches!(controls.tool, Tool::Brush | Tool::Line | Tool::Organisms);
        if self.status.stamp.is_some() || (controls.tool == Tool::Hand && !inspecting) {
            return None;
        }
        let size = if sized { controls.size } else { 1 };
        let shift = if size % 2 == 0 && self.is_flat() { self.cell / 2.0 } else { 0.0 };
        let centre = self.centre(probe.place.0, probe.place.1)? + Vec2::splat(shift);
        let round = !self.is_flat() || (controls.shape != Shape::Square && size > 3);
        self.outline(
            Rect::from_center_size(centre, Vec2::splat((size as f32 * self.cell).max(4.0))),
            round,
            Color32::WHITE,
        );
        Some(())
    }
}
