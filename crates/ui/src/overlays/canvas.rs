//! What lies over the cells: the world's border, the brush's outline, the selection, and an organism's sight and figures.

use crate::theme::{ACCENT, QUIET};
use cellweave_protocol::{Edges, SeenOrganism, Shape, Status, Tab, Tiling, Tool};
use egui::{Area, Color32, Context, Frame, LayerId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

/// Dots along each side of a selection that is not a rectangle on the screen.
const DOTS: i64 = 400;

struct Canvas<'a> {
    painter: Painter,
    status: &'a Status,
    density: f32,
    /// A cell's width in points.
    cell: f32,
}

pub fn overlay(context: &Context, status: &Status, rect: Rect, density: f32) {
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(rect);
    let canvas = Canvas { painter, status, density, cell: status.view.scale as f32 / density };
    canvas.border();
    canvas.selection();
    canvas.pointer();
    if let Some(SeenOrganism { organism, .. }) = status.probe.as_ref().and_then(|probe| probe.organism.as_ref()) {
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

impl Canvas<'_> {
    fn centre(&self, x: i64, y: i64) -> Option<Pos2> {
        // Far outside the canvas, a position would lose the precision that drawing needs.
        let (x, y) = self.status.view.place_of(x, y).map(|(x, y)| (x.clamp(-1e5, 1e5), y.clamp(-1e5, 1e5)))?;
        Some(self.painter.clip_rect().min + vec2(x as f32, y as f32) / self.density)
    }

    fn is_flat(&self) -> bool {
        self.status.view.tiling == Tiling::Square && self.status.view.ball.is_none()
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

    /// Just outside a bounded world, whose dead cells may be as dark as the background.
    fn border(&self) -> Option<()> {
        const MARGIN: f32 = 2.0;
        let Status { size, edges, view, .. } = self.status;
        // A world of one row has its past above it.
        if *edges == Edges::Infinite || size.height == 1 {
            return None;
        }
        let stroke = Stroke::new(1.0, QUIET.gamma_multiply(0.6));
        if view.ball.is_some() {
            let radius = self.cell * size.width as f32 / std::f32::consts::TAU;
            self.painter.circle_stroke(self.painter.clip_rect().center(), radius + MARGIN, stroke);
            return Some(());
        }
        let right = size.width as i64 - 1;
        let bottom = size.height as i64 - 1;
        let out = self.cell / 2.0 + MARGIN;
        if view.tiling == Tiling::Hex {
            let corners =
                [(0, 0, -0.5, -1.2), (right, 0, 2.0, -1.2), (right, bottom, 0.5, 1.2), (0, bottom, -2.0, 1.2)];
            let corners = corners.map(|(x, y, dx, dy)| Some(self.centre(x, y)? + out * vec2(dx, dy)));
            self.painter.add(egui::Shape::closed_line(corners.into_iter().collect::<Option<_>>()?, stroke));
            return Some(());
        }
        // Rows of hexagons that join up are drawn half a cell apart by turns.
        let mut rect = Rect::from_two_pos(self.centre(0, 0)?, self.centre(right, 0)?);
        rect.extend_with(self.centre(0, 1).filter(|_| view.tiling != Tiling::Square).unwrap_or(rect.min));
        rect.extend_with_y(self.centre(0, bottom)?.y);
        self.painter.rect_stroke(rect.expand(out), 0, stroke, StrokeKind::Outside);
        Some(())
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
        let brush = &self.status.brush;
        if let Some(seen) = &probe.organism {
            self.dots(seen.sight.iter().copied(), Color32::WHITE);
        }
        if self.status.stamp.is_some() || (brush.tool == Tool::Hand && !self.status.options.shows(Tab::Why)) {
            return None;
        }
        let size = if matches!(brush.tool, Tool::Brush | Tool::Line | Tool::Organisms) { brush.size } else { 1 };
        let (x, y) = probe.place;
        let shift = if size % 2 == 0 && self.is_flat() { self.cell / 2.0 } else { 0.0 };
        let centre = self.centre(x, y)? + Vec2::splat(shift);
        let round = !self.is_flat() || (brush.shape != Shape::Square && size > 3);
        self.outline(
            Rect::from_center_size(centre, Vec2::splat((size as f32 * self.cell).max(4.0))),
            round,
            Color32::WHITE,
        );
        Some(())
    }
}
