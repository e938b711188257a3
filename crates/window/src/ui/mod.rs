//! The bars, the side panel and all else that egui draws. It reads a frame, and gives back requests.

mod bars;
mod canvas;
mod chart;
mod help;
mod layers;
mod library;
mod notices;
mod paint;
mod plots;
mod rule;
mod theme;
mod why;
mod widgets;
mod world;

use cellweave_editor::{Command, Request, StudioCommand, Tab};
use cellweave_engine::Size;
use cellweave_studio::Frame;
use egui::{Align2, Context, FullOutput, Order, Rect, ScrollArea, pos2};
use egui_file_dialog::{DialogMode, DialogState, FileDialog};
use std::path::Path;
use widgets::Page;

const PANEL_WIDTH: f32 = 284.0;
const TABS: [(Tab, &str); 5] =
    [(Tab::Paint, "Paint"), (Tab::Rule, "Rule"), (Tab::Why, "Why"), (Tab::World, "World"), (Tab::Library, "Library")];

pub struct Ui {
    pub context: Context,
    dialog: Option<FileDialog>,
    library: library::Browser,
    world: world::Draft,
    /// In points.
    canvas: Rect,
    /// The canvas's pixels for each point.
    density: f32,
}

impl Ui {
    pub fn new() -> Self {
        let context = Context::default();
        theme::apply(&context);
        let library = library::Browser::default();
        let world = world::Draft::default();
        Self { context, dialog: None, library, world, canvas: Rect::NOTHING, density: 1.0 }
    }

    pub fn takes_keys(&self) -> bool {
        self.dialog.is_some() || self.context.wants_keyboard_input()
    }

    /// The canvas's top left corner, in its own pixels.
    pub fn canvas_corner(&self) -> (usize, usize) {
        let corner = (self.canvas.min * self.density).round();
        (corner.x as usize, corner.y as usize)
    }

    pub fn canvas_size(&self) -> Size {
        let size = (self.canvas.size() * self.density).round();
        Size::new(size.x as usize, size.y as usize)
    }

    /// Where on the canvas a pixel of the window lies, unless something covers it. A drag may go anywhere.
    pub fn on_canvas(&self, (x, y): (f64, f64), dragging: bool) -> Option<(f64, f64)> {
        let context = &self.context;
        let (left, top) = self.canvas_corner();
        let scale = context.pixels_per_point();
        let coarseness = f64::from(context.pixels_per_point() / self.density);
        let point = pos2(x as f32 / scale, y as f32 / scale);
        let covered = context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background);
        let busy = self.dialog.is_some() || egui::Popup::is_any_open(context) || context.is_using_pointer();
        // The middle of the pixel, as when it is drawn.
        let middle = |at: f64| (at / coarseness).floor() + 0.5;
        let place = (middle(x) - left as f64, middle(y) - top as f64);
        (dragging || (self.canvas.contains(point) && !covered && !busy)).then_some(place)
    }

    fn new_dialog(&self, title: &str) -> FileDialog {
        let size = (self.context.content_rect().size() * 0.8).min([760.0, 480.0].into());
        FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size(size).title(title)
    }

    pub fn ask_what_to_open(&mut self) {
        let mut dialog = self.new_dialog("Open a pattern, a saved world, a script, a config or a map");
        dialog.pick_file();
        self.dialog = Some(dialog);
    }

    pub fn ask_where_to_save(&mut self, proposal: &Path) {
        let path = std::path::absolute(proposal).unwrap_or(proposal.into());
        let mut dialog = self
            .new_dialog("Save as .rle, .weave, .mc, .png, .csv, .txt, .cells, .tif, .asc or .rule")
            .default_file_name(&path.file_name().unwrap_or_default().to_string_lossy())
            .initial_directory(path.parent().unwrap_or(&path).into());
        dialog.save_file();
        self.dialog = Some(dialog);
    }

    pub fn run(&mut self, input: egui::RawInput, frame: &Frame, coarseness: u32) -> (FullOutput, Vec<Request>) {
        let mut page = Page { status: &frame.status, requests: Vec::new() };
        let output = self.context.clone().run(input, |context| {
            self.density = context.pixels_per_point() / coarseness as f32;
            egui::TopBottomPanel::top("top").frame(theme::bar()).show(context, |ui| bars::top(ui, &mut page));
            egui::TopBottomPanel::bottom("status")
                .frame(theme::bar())
                .show(context, |ui| bars::status(ui, &page, frame.recorded));
            if page.status.options.panel && context.content_rect().width() > 1.5 * PANEL_WIDTH {
                let panel =
                    egui::SidePanel::right("panel").exact_width(PANEL_WIDTH).resizable(false).frame(theme::panel());
                panel.show(context, |ui| self.panel(ui, &mut page, frame));
            }
            self.canvas = context.available_rect();
            canvas::overlay(context, page.status, self.canvas, self.density);
            layers::legend(context, &page, self.canvas);
            notices::show(context, &mut page, self.canvas);
            if page.status.options.help {
                help::show(context, &mut page);
            }
            self.update_dialog(context, &mut page);
        });
        (output, page.requests)
    }

    fn panel(&mut self, ui: &mut egui::Ui, page: &mut Page, frame: &Frame) {
        let open = page.status.options.tab;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, name) in TABS {
                page.tab(ui, tab == open, name, Command::Tab(tab));
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt(open as u8).auto_shrink(false).show(ui, |ui| match open {
            Tab::Paint => paint::show(ui, page),
            Tab::Rule => rule::show(ui, page),
            Tab::Why => why::show(ui, page),
            Tab::World => self.world.show(ui, page),
            Tab::Library => self.library.show(ui, page, &frame.previews),
        });
    }

    fn update_dialog(&mut self, context: &Context, page: &mut Page) {
        let Some(dialog) = &mut self.dialog else { return };
        dialog.update(context);
        match dialog.take_picked() {
            Some(path) if dialog.mode() == DialogMode::SaveFile => page.ask(StudioCommand::SaveTo(path)),
            Some(path) => page.ask(StudioCommand::OpenPath(path)),
            None => {}
        }
        if *dialog.state() != DialogState::Open {
            self.dialog = None;
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
    }
}
