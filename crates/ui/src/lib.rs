//! Internal to cellweave: the bars, the side panel and all else that egui draws. It reads a frame, and gives back requests.

mod input;
mod overlays;
mod pages;
mod phone;
mod status_bar;
mod textures;
mod theme;
mod toolbar;
mod widgets;

pub use input::Input;

use cellweave_protocol::{Clip, Dialog, FileChoice, Frame, Request, ScriptCommand, Size, Tab};
use egui::{Context, Order, Pos2, Rect, TopBottomPanel, pos2};
use overlays::path_box::PathBox;
use overlays::{bare, canvas, dialogs, full_screen, help, notices, record, variants};
use pages::Panel;
use pages::{layers, script};
use std::path::Path;
use textures::Textures;
use widgets::{Page, is_narrow};

pub struct Interface {
    pub context: Context,
    path_box: Option<PathBox>,
    has_a_question: bool,
    explains_cells: bool,
    panel: Panel,
    textures: Textures,
    /// What is in the box of "Go to a generation".
    generation: String,
    clip: Clip,
    /// Requests of keys that must come after what has been typed, which only the next frame takes up.
    deferred: Vec<Request>,
    /// In points.
    canvas: Rect,
    /// The canvas's pixels for each point.
    density: f32,
    /// When it began, by egui's clock.
    full_screen: Option<f64>,
    is_bare: bool,
}

impl Interface {
    pub fn new(context: Context) -> Self {
        theme::apply(&context);
        Self {
            context,
            path_box: None,
            has_a_question: false,
            explains_cells: false,
            panel: Panel::default(),
            textures: Textures::default(),
            generation: String::new(),
            clip: Clip::default(),
            deferred: Vec::new(),
            canvas: Rect::NOTHING,
            density: 1.0,
            full_screen: None,
            is_bare: false,
        }
    }

    /// From now on it has only the cells and a button to play them, as a picture in another's page does.
    pub fn make_bare(&mut self) {
        self.is_bare = true;
    }

    /// From now on its targets fit a thumb.
    pub fn suit_fingers(&self) {
        theme::suit_fingers(&self.context);
    }

    /// For the request of a key. Gives it back if it need not wait for the next frame.
    pub fn unless_deferred(&mut self, request: Request) -> Option<Request> {
        if !self.panel.shows_a_script || !(self.takes_keys() || request == ScriptCommand::Save.into()) {
            return Some(request);
        }
        self.deferred.push(request);
        None
    }

    /// In a full screen only the cells are shown.
    pub fn set_full_screen(&mut self, is_full: bool) {
        self.full_screen = is_full.then(|| self.context.input(|input| input.time));
    }

    pub fn is_full_screen(&self) -> bool {
        self.full_screen.is_some()
    }

    /// Whether the panel is a sheet under the cells, for want of room beside them.
    pub fn is_narrow(&self) -> bool {
        is_narrow(&self.context)
    }

    pub fn resize_text(&self, steps: i8) {
        const STEP: f32 = 0.125;
        let zoom = self.context.zoom_factor() + STEP * f32::from(steps);
        self.context.set_zoom_factor(zoom.clamp(0.75, 3.0));
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub fn takes_keys(&self) -> bool {
        self.path_box.is_some()
            || self.has_a_question
            || self.context.wants_keyboard_input()
            || egui::Popup::is_any_open(&self.context)
    }

    /// In points.
    pub fn canvas(&self) -> Rect {
        self.canvas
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
        let busy = self.path_box.is_some() || egui::Popup::is_any_open(context) || context.is_using_pointer();
        // The middle of the pixel, as when it is drawn.
        let middle = |at: f64| (at / coarseness).floor() + 0.5;
        let place = (middle(x) - left as f64, middle(y) - top as f64);
        (dragging || (self.canvas.contains(point) && !covered && !busy)).then_some(place)
    }

    /// For a system that has no dialog for files. `home` is what `~` stands for.
    pub fn ask_for_a_path(&mut self, choice: FileChoice, proposal: &Path, home: Option<&Path>) {
        self.path_box = Some(PathBox::new(choice, proposal, home));
    }

    /// Call this in a run of its context. `coarseness` is the window's pixels for each of the canvas.
    pub fn show(&mut self, frame: &Frame, coarseness: u32) -> Vec<Request> {
        let context = &self.context.clone();
        let mut page = Page { status: &frame.status, requests: Vec::new() };
        self.has_a_question = frame.question.is_some();
        self.explains_cells = frame.status.options.shows(Tab::Why);
        self.density = context.pixels_per_point() / coarseness as f32;
        self.panel.shows_a_script = false;
        match self.full_screen {
            _ if self.is_bare => bare::play_button(context, &mut page),
            Some(since) => full_screen::way_out(context, &mut page, since),
            None => self.show_bars_and_panel(context, &mut page, frame),
        }
        self.canvas = context.available_rect();
        canvas::overlay(context, page.status, self.canvas, self.density);
        if !self.is_bare {
            self.show_what_floats(context, &mut page, frame);
        }
        for request in self.deferred.drain(..) {
            let saves = request == ScriptCommand::Save.into();
            page.ask(if saves { self.panel.script.save_command(&frame.script).into() } else { request });
        }
        page.requests
    }

    fn show_what_floats(&mut self, context: &Context, page: &mut Page, frame: &Frame) {
        layers::legend(context, page, self.canvas);
        let shows_the_script = self.panel.shows_a_script;
        notices::show(context, page, self.canvas, |error| shows_the_script && script::is_about(&frame.script, error));
        self.show_dialog(context, page, frame);
        if let Some(question) = &frame.question {
            dialogs::question(context, page, question);
        }
        if self.path_box.take_if(|path_box| !path_box.show(context, page)).is_some() {
            context.memory_mut(egui::Memory::stop_text_input);
            context.request_repaint();
        }
    }

    fn show_bars_and_panel(&mut self, context: &Context, page: &mut Page, frame: &Frame) {
        if is_narrow(context) {
            return phone::show(context, page, frame, &mut self.panel, &mut self.textures);
        }
        TopBottomPanel::top("top").frame(theme::bar()).show(context, |ui| toolbar::show(ui, page));
        TopBottomPanel::bottom("status").frame(theme::bar()).show(context, |ui| status_bar::show(ui, page, frame));
        self.panel.show_at_the_side(context, page, frame, &mut self.textures);
    }

    fn show_dialog(&mut self, context: &Context, page: &mut Page, frame: &Frame) {
        match page.status.options.dialog {
            Some(Dialog::Help) => help::show(context, page),
            Some(Dialog::Comments) => dialogs::comments(context, page, context.content_rect()),
            Some(Dialog::GoTo) => dialogs::go_to(context, page, self.canvas, &mut self.generation),
            Some(Dialog::Record) => record::show(context, page, self.canvas, &mut self.clip),
            Some(Dialog::Variants) => variants::show(context, page, frame, self.canvas, &mut self.textures),
            None => self.generation.clear(),
        }
    }
}

impl input::Surface for Interface {
    fn pixel_at(&self, point: Pos2, is_dragging: bool) -> Option<(f64, f64)> {
        let pixel = point * self.context.pixels_per_point();
        self.on_canvas((pixel.x.into(), pixel.y.into()), is_dragging)
    }

    fn density(&self) -> f64 {
        self.density.into()
    }

    fn takes_keys(&self) -> bool {
        Interface::takes_keys(self)
    }

    fn explains_cells(&self) -> bool {
        self.explains_cells
    }
}
