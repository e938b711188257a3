//! The Why page: what the rule makes of one cell, and of all.

use super::theme;
use super::widgets::{Page, heading};
use cellweave_core::internal::Digit;
use cellweave_editor::{Probe, RuleMap, Why};
use egui::{Align2, Color32, FontId, Mesh, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

pub fn show(ui: &mut Ui, page: &Page) {
    heading(ui, "The rule as a map");
    page.status.rule_map.iter().for_each(|map| rule_map(ui, page, map));
    match page.status.probe.as_ref().and_then(|probe| Some((probe, probe.why.as_ref()?))) {
        Some((probe, why)) => cell(ui, page, probe, why),
        None => {
            heading(ui, "One cell");
            ui.label("Point at a cell to see what each condition makes of it.");
        }
    }
}

fn cell(ui: &mut Ui, page: &Page, probe: &Probe, why: &Why) {
    let rule = &page.status.entry.rule;
    heading(ui, &format!("The cell at ({}, {})", probe.place.0, probe.place.1));
    ui.horizontal_top(|ui| {
        neighbours(ui, page, why);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(format!("s = {}", page.name(why.inputs.s)));
            let asked = |digit: &Digit| *digit == Digit::N || rule.digits(why.inputs.s).contains(digit);
            for (digit, value) in why.inputs.sums.iter().filter(|sum| asked(&sum.0)) {
                ui.label(format!("{digit} = {value}"));
            }
            if rule.max_zone > 0 {
                ui.label(format!("zone = {}", why.inputs.zone));
            }
        });
    });
    if !probe.habitable {
        ui.label("Water and the rim always stay 0.");
        return;
    }
    ui.horizontal(|ui| {
        ui.label("It will become");
        page.state(ui, why.next);
    });
    let branches = why.branches.as_deref().unwrap_or_default();
    for branch in branches.iter().take(6) {
        if branches.len() > 1 {
            ui.weak(format!("With a chance of {}%:", (100.0 * branch.probability) as f32));
        }
        let before = [why.inputs.s].into_iter().chain(branch.states.iter().copied());
        for (number, (before, &after)) in (1..).zip(before.zip(&branch.states)) {
            ui.horizontal(|ui| {
                ui.weak(format!("Condition {number} {}", if before == after { "keeps" } else { "makes it" }));
                page.state(ui, after);
            });
        }
    }
}

/// Cells that are no neighbours are left out.
fn neighbours(ui: &mut Ui, page: &Page, why: &Why) {
    let grid = &why.around;
    let stencil = &page.status.entry.rule.stencil;
    let side = (126.0 / grid.width as f32).min(30.0);
    let radius = grid.width as i32 / 2;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side * grid.width as f32), Sense::hover());
    let near = stencil.terms.iter().map(|term| (term.0, term.1)).filter(|(x, y)| x.abs().max(y.abs()) <= radius);
    for (dx, dy) in near.chain([(0, 0)]) {
        let state = grid.get((dx + radius) as usize, (dy + radius) as usize);
        let shear = if stencil.hex { dy as f32 / 2.0 } else { 0.0 };
        let square =
            Rect::from_center_size(rect.center() + side * vec2(dx as f32 - shear, dy as f32), Vec2::splat(side - 1.5));
        let stroke = if (dx, dy) == (0, 0) {
            Stroke::new(2.0, Color32::WHITE)
        } else {
            Stroke::new(1.0, Color32::from_gray(70))
        };
        ui.painter().rect(square, 2, page.colour(state), stroke, StrokeKind::Inside);
        if side >= 18.0 {
            ui.painter().text(
                square.center(),
                Align2::CENTER_CENTER,
                state,
                FontId::proportional(12.0),
                theme::ink(page.colour(state)),
            );
        }
    }
}

fn rule_map(ui: &mut Ui, page: &Page, map: &RuleMap) {
    let rows = map.digits.len();
    let font = FontId::proportional(11.0);
    let size = vec2(ui.available_width() - 26.0, (24.0 * rows as f32).min(168.0));
    let (whole, response) = ui.allocate_exact_size(size + vec2(26.0, 16.0), Sense::hover());
    let corner = whole.min + vec2(26.0, 0.0);
    let step = size / vec2(map.columns as f32, rows as f32);
    let place =
        |i: usize| Rect::from_min_size(corner + step * vec2((i % map.columns) as f32, (i / map.columns) as f32), step);
    let mut mesh = Mesh::default();
    let roomy = step.min_elem() >= 6.0;
    if roomy {
        mesh.add_colored_rect(Rect::from_min_size(corner, size), Color32::from_gray(60));
    }
    for (i, spot) in map.entries.iter().enumerate() {
        let colour = page.colour(spot.next);
        let faded = colour.lerp_to_gamma(ui.visuals().panel_fill, if spot.in_use || roomy { 0.0 } else { 0.72 });
        mesh.add_colored_rect(place(i).shrink(if roomy { 0.5 } else { 0.0 }), faded);
        if spot.in_use && roomy {
            mesh.add_colored_rect(Rect::from_center_size(place(i).center(), Vec2::splat(3.5)), theme::ink(colour));
        }
    }
    ui.painter().add(mesh);
    for (i, spot) in map.entries.iter().enumerate().filter(|(_, spot)| spot.by_chance && step.min_elem() >= 16.0) {
        ui.painter().text(
            place(i).right_top() + vec2(-2.0, 0.0),
            Align2::RIGHT_TOP,
            "?",
            font.clone(),
            theme::ink(page.colour(spot.next)),
        );
    }
    let label = |at, align, text: String| ui.painter().text(at, align, text, font.clone(), theme::QUIET);
    for s in (0..rows).step_by((14.0 / step.y).ceil() as usize) {
        label(place(s * map.columns).left_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, s.to_string());
    }
    let last = (rows - 1) * map.columns;
    let widest = map.entries.last().map_or(1, |spot| spot.value.to_string().len());
    for i in (last..map.entries.len()).step_by(((10.0 + 8.0 * widest as f32) / step.x).ceil() as usize) {
        label(place(i).center_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, map.entries[i].value.to_string());
    }
    if let Some(i) = map.pointed {
        ui.painter().rect_stroke(place(i).expand(1.0), 1, Stroke::new(2.0, Color32::WHITE), StrokeKind::Outside);
    }
    if let Some(i) = response.hover_pos().and_then(|at| (0..map.entries.len()).find(|&i| place(i).contains(at))) {
        let s = i / map.columns;
        let spot = &map.entries[i];
        let verb = if spot.by_chance { "most likely gives" } else { "gives" };
        response.on_hover_text_at_pointer(format!(
            "s = {s}, {} = {} {verb} {}",
            map.digits[s],
            spot.value,
            page.name(spot.next)
        ));
    }
    let across = if map.digits.iter().all(|digit| *digit == map.digits[0]) {
        map.digits[0].to_string()
    } else {
        "its sum".into()
    };
    let zone = if page.status.entry.rule.max_zone > 0 { format!(" in zone {}", map.zone) } else { String::new() };
    let marks = if roomy { "Dots mark" } else { "Bright is" };
    ui.label(
        egui::RichText::new(format!(
            "The next state{zone}, by s (down) and {across} (across). {marks} what the board uses now."
        ))
        .small()
        .weak(),
    );
}
