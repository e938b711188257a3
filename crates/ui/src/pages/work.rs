//! The page My work: the boards, drafts and finds that have been kept.

use crate::textures::Textures;
use crate::theme::{ACCENT, ALARM};
use crate::widgets::{Page, count};
use cellweave_protocol::{DrawingView, WorkCommand, WorkId, WorkItem, WorkKind, WorkView};
use egui::{Frame, Image, Key, Label, RichText, ScrollArea, Sense, TextEdit, Ui, UiBuilder, Vec2, vec2};
use std::time::Duration;

const PICTURE: Vec2 = vec2(104.0, 65.0);
const MARGIN: f32 = 4.0;
const MAX_NAME: usize = 80;

#[derive(Default)]
pub struct WorkPage {
    /// With none, all kinds are shown.
    kind: Option<WorkKind>,
    /// The item that is being changed, and how.
    change: Option<(WorkId, Change)>,
}

enum Change {
    /// With the name so far.
    Rename(String),
    /// It has yet to be confirmed.
    Delete,
}

impl WorkPage {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page, work: &WorkView, textures: &mut Textures) {
        let Some(folder) = &work.folder else {
            ui.colored_label(ALARM, "This system has no folder for your work, so nothing is kept unless you save it.");
            return;
        };
        let of_kind =
            |kind: Option<WorkKind>| work.items.iter().filter(move |item| kind.is_none_or(|kind| kind == item.kind));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let kinds = [(WorkKind::Board, "Boards"), (WorkKind::Draft, "Drafts"), (WorkKind::Finds, "Finds")];
            ui.selectable_value(&mut self.kind, None, "All");
            for (kind, name) in kinds {
                ui.selectable_value(&mut self.kind, Some(kind), format!("{name} {}", of_kind(Some(kind)).count()));
            }
        });
        ui.label(RichText::new(budget_in_words(work)).small().weak()).on_hover_text(folder);
        if work.dropped > 0 {
            ui.colored_label(
                ACCENT,
                format!("⚠ The budget is full, so the oldest work has gone: {} since you began.", work.dropped),
            );
        }
        if work.items.is_empty() {
            ui.label("What you draw, type and find is kept here by itself. There is nothing yet.");
        }
        let items: Vec<&WorkItem> = of_kind(self.kind).collect();
        let area = ScrollArea::vertical().id_salt("work").auto_shrink(false);
        area.show_rows(ui, card_height(ui), items.len(), |ui, rows| {
            items[rows].iter().for_each(|item| self.card(ui, page, item, work.now, textures));
        });
    }

    fn card(&mut self, ui: &mut Ui, page: &mut Page, item: &WorkItem, now: Duration, textures: &mut Textures) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), card_height(ui)), Sense::hover());
        if !ui.rect_contains_pointer(rect) {
            self.change.take_if(|(id, change)| *id == item.id && matches!(change, Change::Delete));
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt(&item.id).max_rect(rect));
        Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(4).inner_margin(MARGIN).show(&mut ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_top(|ui| {
                thumbnail(ui, page, item, textures);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                    ui.spacing_mut().button_padding = vec2(5.0, 2.0);
                    self.title(ui, page, item);
                    ui.add(Label::new(RichText::new(facts(item, now)).small().weak()).truncate());
                    ui.horizontal(|ui| self.buttons(ui, page, item));
                });
            });
        });
    }

    fn title(&mut self, ui: &mut Ui, page: &mut Page, item: &WorkItem) {
        let Some((_, Change::Rename(name))) = self.change.as_mut().filter(|(id, _)| *id == item.id) else {
            let title = item.name.as_ref().or(item.excerpt.as_ref()).unwrap_or(&item.ruleset);
            ui.add(Label::new(if title.is_empty() { "Untitled" } else { title }).truncate());
            return;
        };
        let edit = ui.add(TextEdit::singleline(name).char_limit(MAX_NAME).hint_text(&item.ruleset));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.change = None;
        } else if edit.lost_focus() {
            page.ask(WorkCommand::Rename(item.id.clone(), name.clone()));
            self.change = None;
        } else {
            edit.request_focus();
        }
    }

    fn buttons(&mut self, ui: &mut Ui, page: &mut Page, item: &WorkItem) {
        let small = |text: &str| RichText::new(text).small();
        let id = || item.id.clone();
        if matches!(&self.change, Some((changed, Change::Delete)) if *changed == item.id) {
            // Keep takes the place of Open, which may be clicked from habit.
            if ui.button(small("Keep it")).clicked() {
                self.change = None;
            }
            if ui.button(small("Delete for good").color(ALARM)).clicked() {
                page.ask(WorkCommand::Delete(id()));
                self.change = None;
            }
            return;
        }
        page.on_click(ui.button(small("Open")), WorkCommand::Open(id()));
        let open_drawing = |drawing: &DrawingView| WorkCommand::OpenDrawing(id(), drawing.name.clone());
        match &item.drawings[..] {
            [] => {}
            [only] => page.on_click(ui.button(small("As drawn")), open_drawing(only)),
            several => {
                ui.menu_button(small("As drawn…"), |ui| {
                    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                        for (number, drawing) in (1..=several.len()).rev().zip(several) {
                            let label = format!("Drawing {number}, at generation {}", count(drawing.generation));
                            page.button(ui, &label, open_drawing(drawing));
                        }
                    });
                });
            }
        }
        if ui.button(small("✏")).on_hover_text("Rename. Work that has a name never goes by itself").clicked() {
            self.change = Some((id(), Change::Rename(item.name.clone().unwrap_or_default())));
        }
        if ui.button(small("🗑")).on_hover_text("Delete").clicked() {
            self.change = Some((id(), Change::Delete));
        }
    }
}

/// It has two lines of text above a row of buttons.
fn card_height(ui: &Ui) -> f32 {
    const TEXT: f32 = 40.0;
    PICTURE.y.max(TEXT + ui.spacing().interact_size.y) + 2.0 * MARGIN
}

fn thumbnail(ui: &mut Ui, page: &mut Page, item: &WorkItem, textures: &mut Textures) {
    let (rect, response) = ui.allocate_exact_size(PICTURE, Sense::CLICK);
    ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    if let Some(texture) = item.thumbnail.as_ref().and_then(|png| textures.of_png(ui.ctx(), &item.id.0, png)) {
        Image::new(&texture).corner_radius(3).paint_at(ui, rect);
    }
    // It opens what it shows.
    let id = item.id.clone();
    page.on_click(
        response,
        match item.drawings.first() {
            Some(drawing) => WorkCommand::OpenDrawing(id, drawing.name.clone()),
            None => WorkCommand::Open(id),
        },
    );
}

fn budget_in_words(WorkView { items, budget, .. }: &WorkView) -> String {
    let megabytes = |bytes: u64| count(bytes.div_ceil(1_000_000));
    let used = megabytes(items.iter().map(|item| item.bytes).sum());
    format!(
        "{} of {} pieces, {used} of {} MB. Past either, the oldest go, unless you have named them.",
        items.len(),
        budget.items,
        megabytes(budget.bytes)
    )
}

fn facts(item: &WorkItem, now: Duration) -> String {
    let age = age_in_words(now.saturating_sub(item.time));
    match item.name.as_ref().or(item.excerpt.as_ref()) {
        Some(_) => format!("{:?}, {age}, {}", item.kind, item.ruleset),
        None => format!("{:?}, {age}", item.kind),
    }
}

fn age_in_words(age: Duration) -> String {
    const DAY: u64 = 24 * 3600;
    let units = [("year", 365 * DAY), ("month", 30 * DAY), ("day", DAY), ("hour", 3600), ("minute", 60)];
    match units.map(|(unit, seconds)| (unit, age.as_secs() / seconds)).into_iter().find(|&(_, number)| number > 0) {
        Some((unit, 1)) => format!("1 {unit} ago"),
        Some((unit, number)) => format!("{number} {unit}s ago"),
        None => "just now".into(),
    }
}
