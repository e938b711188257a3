//! What the pages have in common.

use crate::theme::{self, QUIET};
use cellweave_protocol::{Request, Setting, Status};
use egui::{Button, Color32, Context, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2};

/// What a part of the interface reads, and what it asks for.
pub struct Page<'a> {
    pub status: &'a Status,
    pub requests: Vec<Request>,
}

impl Page<'_> {
    pub fn ask(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    /// Makes a request when a widget is clicked, and names its key when the widget is pointed at.
    pub fn on_click(&mut self, response: Response, request: impl Into<Request>) {
        let request = request.into();
        if response.hovered()
            && let Some((action, keys)) = self.status.keymap.list().find(|(action, _)| action.request == request)
        {
            response.clone().on_hover_text(format!("{}   {keys}", action.label));
        }
        if response.clicked() {
            self.ask(request);
        }
    }

    pub fn button(&mut self, ui: &mut Ui, label: &str, request: impl Into<Request>) {
        self.on_click(ui.button(label), request);
    }

    /// The same for what not every platform can do.
    pub fn button_if_possible(&mut self, ui: &mut Ui, label: &str, request: impl Into<Request>) {
        let request = request.into();
        if self.status.keymap.platform.can_do(&request) {
            self.button(ui, label, request);
        }
    }

    pub fn choice(&mut self, ui: &mut Ui, chosen: bool, label: &str, request: impl Into<Request>) {
        self.on_click(ui.add(Button::new(label).selected(chosen)), request);
    }

    pub fn tab(&mut self, ui: &mut Ui, chosen: bool, label: &str, request: impl Into<Request>) {
        self.on_click(ui.selectable_label(chosen, label), request);
    }

    pub fn colour(&self, state: u8) -> Color32 {
        theme::colour(self.status.look.states.get(usize::from(state)).copied().unwrap_or_default())
    }

    /// A state's number, and its name if it has one.
    pub fn name(&self, state: u8) -> String {
        self.status.ruleset.state_name(state).map_or(state.to_string(), |name| format!("{state} {name}"))
    }

    /// A state's colour with its name beside it.
    pub fn state(&self, ui: &mut Ui, state: u8) {
        swatch(ui, self.colour(state), Vec2::splat(14.0), false);
        ui.label(self.name(state));
    }
}

/// Whether the window is shaped as a phone is, with no room for the panel beside the cells.
pub fn is_narrow(context: &Context) -> bool {
    context.content_rect().width() < 560.0
}

pub fn swatch(ui: &mut Ui, colour: Color32, size: Vec2, chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let stroke = if chosen { Stroke::new(2.0, Color32::WHITE) } else { Stroke::new(1.0, Color32::from_gray(70)) };
    ui.painter().rect(rect, 2, colour, stroke, if chosen { StrokeKind::Outside } else { StrokeKind::Inside });
    response
}

/// A control with its label before it. Those of a page line up.
pub fn labelled<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    const LABEL_WIDTH: f32 = 80.0;
    let row = ui.horizontal(|ui| {
        let width = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        control(ui)
    });
    row.inner
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().color(QUIET).extra_letter_spacing(0.8));
}

/// With an ellipsis, if it has more characters than this.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// A count with its digits in threes, or with an exponent if it is very long.
pub fn count(number: impl Into<u128>) -> String {
    let number = number.into();
    if number >= 10u128.pow(15) {
        return format!("{:.4e}", number as f64);
    }
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// How each setting is changed in the window.
pub fn wording(setting: Setting) -> Option<&'static str> {
    match setting {
        Setting::Ruleset => Some("on the Library page"),
        Setting::RuleFolders => Some("under rule_folders in config.toml"),
        Setting::Config => Some("by starting with --no-config"),
        Setting::Inversion => Some("with Invert on the Paint page"),
        Setting::Shape | Setting::Edges => Some("on the World page"),
        Setting::Layer => Some("under [layers] in config.toml"),
        Setting::Map | Setting::Crop => Some("under [map] in config.toml"),
        Setting::Output => Some("with Export"),
        Setting::Memory | Setting::Kernel | Setting::Scale | Setting::Stride => None,
    }
}
