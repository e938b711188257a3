//! The Library page: the rulesets, the examples and folders of patterns, with one box to search them.

use crate::textures::Textures;
use crate::theme::ACCENT;
use crate::widgets::{Page, heading};
use cellweave_protocol::{
    Catalogue, Command, LibraryEntry, PatternList, Platform, Request, StudioCommand, WanderCommand, rule_string,
};
use egui::{
    Button, CollapsingHeader, Frame, Image, Key, RichText, ScrollArea, Sense, TextEdit, Ui, UiBuilder, Vec2, vec2,
};
use std::path::PathBuf;

const PICTURE: Vec2 = vec2(96.0, 60.0);
/// Of the patterns that match a search. A further letter shows the others.
const MAX_MATCHES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Part {
    #[default]
    Rules,
    Examples,
    Patterns,
}

#[derive(Default)]
pub struct Browser {
    typed: String,
    part: Part,
}

/// What has been typed. Each of its words must be somewhere in what matches it.
struct Query(Vec<String>);

impl Query {
    fn matches(&self, texts: &[&str]) -> bool {
        let text = texts.join(" ").to_lowercase();
        self.0.iter().all(|word| text.contains(word))
    }

    fn entries<'a>(&self, entries: &'a [LibraryEntry]) -> Vec<&'a LibraryEntry> {
        entries.iter().filter(|entry| self.matches(&[&entry.name, &entry.title, &entry.about, &entry.group])).collect()
    }

    fn files<'a>(&self, folder: &'a PatternList) -> Vec<&'a PathBuf> {
        folder
            .files
            .iter()
            .filter(|path| self.0.is_empty() || self.matches(&[&folder.name, &file_name(path)]))
            .collect()
    }
}

fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page, catalogue: &Catalogue, textures: &mut Textures) {
        let edit = TextEdit::singleline(&mut self.typed).hint_text("Search, or a rule such as B36/S23");
        let is_entered = ui.add(edit.desired_width(f32::INFINITY).margin(ui.spacing().button_padding)).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        let typed = self.typed.trim().to_owned();
        let query = Query(typed.to_lowercase().split_whitespace().map(String::from).collect());
        let rulesets = query.entries(&catalogue.rulesets);
        let examples = query.entries(&catalogue.examples);
        let folders: Vec<_> = catalogue.patterns.iter().map(|folder| (folder, query.files(folder))).collect();
        let patterns = folders.iter().map(|(_, files)| files.len()).sum();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (part, matches) in
                [(Part::Rules, rulesets.len()), (Part::Examples, examples.len()), (Part::Patterns, patterns)]
            {
                ui.selectable_value(&mut self.part, part, format!("{part:?} {matches}"));
            }
        });
        // Anything that -r takes can be typed here.
        let is_a_rule = rule_string::looks_like(&typed) || (rulesets.is_empty() && !typed.is_empty());
        if is_entered && self.part == Part::Rules && !typed.is_empty() {
            page.ask(Command::Ruleset(if is_a_rule { typed.clone() } else { rulesets[0].name.clone() }));
        }
        if self.part == Part::Rules {
            ui.horizontal(|ui| {
                page.button(ui, "Surprise me", WanderCommand::Surprise);
                let mut keep_cells = page.status.options.keep_cells;
                page.on_click(ui.checkbox(&mut keep_cells, "Keep the cells"), Command::KeepCells);
            });
            if is_a_rule {
                page.on_click(ui.add(Button::new(format!("Run {typed}")).truncate()), Command::Ruleset(typed.clone()));
            }
        }
        ScrollArea::vertical().id_salt(self.part).auto_shrink(false).show(ui, |ui| match self.part {
            Part::Rules => {
                for group in rulesets.chunk_by(|one, other| one.group == other.group) {
                    heading(ui, &group[0].group);
                    for entry in group {
                        let is_chosen = entry.name == page.status.ruleset.name;
                        row(ui, page, entry, is_chosen, Command::Ruleset(entry.name.clone()).into(), textures);
                    }
                }
            }
            Part::Examples => {
                for entry in examples {
                    row(ui, page, entry, false, StudioCommand::OpenExample(entry.name.clone()).into(), textures);
                }
            }
            Part::Patterns => pattern_folders(ui, page, &folders, !typed.is_empty()),
        });
    }
}

fn pattern_folders(ui: &mut Ui, page: &mut Page, folders: &[(&PatternList, Vec<&PathBuf>)], is_searching: bool) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let mut room = if is_searching { MAX_MATCHES } else { usize::MAX };
    for (folder, files) in folders.iter().filter(|(_, files)| !files.is_empty()) {
        let files = &files[..files.len().min(room)];
        room -= files.len();
        let header = CollapsingHeader::new(&folder.name).id_salt((&folder.files[0], is_searching));
        header.default_open(is_searching).show(ui, |ui| {
            for &path in files {
                let is_open = page.status.provenance.file.as_ref() == Some(path);
                page.tab(ui, is_open, &file_name(path), StudioCommand::OpenPath(path.clone()));
            }
        });
        if room == 0 {
            break;
        }
    }
    if !is_searching {
        ui.add_space(8.0);
        let hint = match page.status.keymap.platform {
            Platform::Desktop => {
                "The files in patterns/, beside your config, are listed here. So are Golly's, if it is installed."
            }
            Platform::Browser => {
                "Open, drop or paste a pattern from Golly or a forum. The Paint page has some as stamps."
            }
        };
        ui.add(egui::Label::new(RichText::new(hint).small().weak()).wrap());
    }
}

fn row(ui: &mut Ui, page: &mut Page, entry: &LibraryEntry, is_chosen: bool, request: Request, textures: &mut Textures) {
    let row = ui.scope_builder(UiBuilder::new().id_salt(&entry.name).sense(Sense::CLICK), |ui| {
        let is_lit = ui.response().hovered() || is_chosen;
        let fill = if is_lit { ui.visuals().widgets.inactive.bg_fill } else { ui.visuals().panel_fill };
        Frame::new().fill(fill).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_top(|ui| {
                picture(ui, entry, textures);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    let title = RichText::new(&entry.title);
                    ui.label(if is_chosen { title.color(ACCENT) } else { title });
                    ui.label(RichText::new(&entry.about).small().weak());
                });
            });
        });
    });
    page.on_click(row.response, request);
}

/// Its place is kept for it until it comes.
fn picture(ui: &mut Ui, entry: &LibraryEntry, textures: &mut Textures) {
    let (rect, _) = ui.allocate_exact_size(PICTURE, Sense::hover());
    ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    if let Some(picture) = entry.picture.as_ref().filter(|_| ui.is_rect_visible(rect)) {
        let texture = textures.of(ui.ctx(), &format!("{} {}", entry.name, entry.title), picture);
        Image::new(&texture).corner_radius(3).paint_at(ui, rect);
    }
}
