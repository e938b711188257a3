//! The panel, with its tabs and its pages.

mod cases;
mod chart;
mod colours;
mod counts;
mod finds;
pub mod layers;
mod library;
mod neighbourhood;
mod paint;
mod params;
mod plots;
mod rule;
pub mod script;
mod why;
mod work;
mod world;

use crate::pages::work::WorkPage;
use crate::textures::Textures;
use crate::theme::{self, ACCENT, ALARM};
use crate::widgets::Page;
use cellweave_protocol::{Command, Frame, Standing, Tab};
use egui::{Align, Button, Context, Layout, RichText, ScrollArea, SidePanel, Ui, Vec2, vec2};
use script::ScriptPage;
use world::WorldPage;

const WIDTH: f32 = 316.0;
/// The Script page takes this share of the window, up to about 70 characters.
const SCRIPT_SHARE: f32 = 0.54;
const MAX_SCRIPT_WIDTH: f32 = 600.0;
pub const TABS: [[Tab; 4]; 2] =
    [[Tab::Paint, Tab::Rule, Tab::Why, Tab::World], [Tab::Library, Tab::Script, Tab::Finds, Tab::Work]];
const TAB_SIZE: Vec2 = vec2(70.0, 23.0);

#[derive(Default)]
pub struct Panel {
    pub script: ScriptPage,
    /// Whether the Script page is in sight, and has a text.
    pub shows_a_script: bool,
    library: library::Browser,
    world: WorldPage,
    work: WorkPage,
}

impl Panel {
    pub fn show_at_the_side(&mut self, context: &Context, page: &mut Page, frame: &Frame, textures: &mut Textures) {
        let options = page.status.options;
        let room = context.content_rect().width();

        if !options.panel {
            return;
        }
        let width =
            if shows_a_script(page, frame) { (SCRIPT_SHARE * room).clamp(WIDTH, MAX_SCRIPT_WIDTH) } else { WIDTH };
        SidePanel::right("panel").exact_width(width.round()).resizable(false).frame(theme::panel()).show(
            context,
            |ui| {
                tabs(ui, page, frame);
                ui.separator();
                self.page(ui, page, frame, textures);
            },
        );
    }

    pub fn page(&mut self, ui: &mut Ui, page: &mut Page, frame: &Frame, textures: &mut Textures) {
        self.shows_a_script = shows_a_script(page, frame);
        let tab = page.status.options.tab;
        let scrolled = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
        match tab {
            Tab::Paint => scrolled.show(ui, |ui| paint::show(ui, page)).inner,
            Tab::Rule => scrolled.show(ui, |ui| rule::show(ui, page)).inner,
            Tab::Why => scrolled.show(ui, |ui| why::show(ui, page)).inner,
            Tab::World => scrolled.show(ui, |ui| self.world.show(ui, page)).inner,
            Tab::Finds => scrolled.show(ui, |ui| finds::show(ui, page, &frame.finds)).inner,
            Tab::Work => self.work.show(ui, page, &frame.work, textures),
            Tab::Library => self.library.show(ui, page, &frame.catalogue, textures),
            Tab::Script => self.script.show(ui, page, &frame.script),
        }
    }
}

fn shows_a_script(page: &Page, frame: &Frame) -> bool {
    page.status.options.shows(Tab::Script) && frame.script.text.is_some()
}

/// The script's says whether that is unsaved, or has a mistake.
pub fn tab_name(tab: Tab, Frame { script, .. }: &Frame) -> RichText {
    let name = RichText::new(if tab == Tab::Work { "My work".into() } else { format!("{tab:?}") });
    match tab {
        Tab::Script if script.mistake.is_some() => name.color(ALARM),
        Tab::Script if script.standing != Standing::Unchanged => name.color(ACCENT),
        _ => name,
    }
}

/// They lie at the right, so that they stay put when the panel widens.
fn tabs(ui: &mut Ui, page: &mut Page, frame: &Frame) {
    let mut tab_button = |ui: &mut Ui, tab: Tab| {
        let button = Button::new(tab_name(tab, frame)).selected(tab == page.status.options.tab);
        page.on_click(ui.add_sized(TAB_SIZE, button), Command::Tab(tab));
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for row in TABS {
            let layout = Layout::right_to_left(Align::Center);
            ui.horizontal(|ui| ui.with_layout(layout, |ui| row.into_iter().rev().for_each(|tab| tab_button(ui, tab))));
        }
    });
}
