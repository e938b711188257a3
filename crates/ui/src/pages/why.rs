//! The Why page: what the rule makes of one cell, and of all.

use super::neighbourhood::{Tile, readings, square, tiles};
use super::{cases, chart, layers};
use crate::theme::ACCENT;
use crate::widgets::{Page, heading};
use cellweave_protocol::{Account, BlockAccount, Branch, Neighbour, Offset, Probe, RulesetView, Why};
use cellweave_protocol::{Digit, Effect, LayerInfo, Source, Update, Write};
use egui::{Rect, RichText, Sense, Ui, Vec2, vec2};

const MAX_BRANCHES: usize = 6;
const MAX_WRITES: usize = 8;

pub fn show(ui: &mut Ui, page: &mut Page) {
    if let Some(eight) = page.status.cases {
        heading(ui, "The rule's eight cases");
        cases::show(ui, page, eight);
    } else if let Some(chart) = &page.status.chart {
        heading(ui, "The whole rule");
        chart::show(ui, page, chart);
    }
    if let Some(probe @ Probe { why: Some(why), .. }) = &page.status.probe {
        // What is shown comes first.
        let shown = page.status.shown;
        let others = (0..why.layers.len()).map(Some);
        for layer in [shown].into_iter().chain([None].into_iter().chain(others).filter(|&layer| layer != shown)) {
            match layer {
                Some(layer) => layers::story(ui, page, layer, &why.layers[layer]),
                None if shown.is_none() || page.status.ruleset.moves_cells => cell(ui, page, probe, why),
                None => {}
            }
        }
    } else {
        heading(ui, "One cell");
        ui.label("Point at a cell to see what it will become, and why.");
    }
}

fn cell(ui: &mut Ui, page: &Page, probe: &Probe, why: &Why) {
    let (x, y) = probe.place;
    heading(ui, &format!("The cell at ({x}, {y})"));
    ui.horizontal_top(|ui| {
        let is_read =
            |offset| why.accounts.is_empty() || why.accounts.iter().any(|account| account.cells.contains(&offset));
        neighbours(ui, page, &why.around, 126.0, is_read);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            what_it_sees(ui, page, why);
        });
    });
    if !probe.habitable {
        ui.label("Water and the rim always stay 0.");
        return;
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(fate(&page.status.ruleset, why)).color(ACCENT));
        page.state(ui, why.next);
    });
    let branches = why.branches.as_deref().unwrap_or_default();
    for branch in branches.iter().take(MAX_BRANCHES) {
        if branches.len() > 1 {
            ui.weak(format!("With a chance of {}%:", (100.0 * branch.probability) as f32));
        }
        if branches.len() > 1 || branch.states.len() > 1 {
            conditions(ui, page, why.state, branch);
        }
    }
    let mut before = why.state;
    for (number, account) in (1..).zip(&why.accounts) {
        ui.add_space(4.0);
        if why.accounts.len() > 1 {
            verdict(ui, page, number, before, account.result as u8);
        } else if !account.readings.is_empty() {
            ui.weak("The rule has looked at:");
        }
        what_was_read(ui, page, why, account);
        account.writes.iter().take(MAX_WRITES).for_each(|write| what_is_written(ui, page, write));
        if let more @ 1.. = account.writes.len().saturating_sub(MAX_WRITES) {
            ui.weak(format!("It makes {more} more writes."));
        }
        before = account.result as u8;
    }
    if page.status.ruleset.has_blocks {
        heading(ui, "Its block");
        match &why.block {
            Some(account) => block(ui, page, account),
            None => _ = ui.label("It would cross a border or hold water, so it stays as it is."),
        }
    }
}

/// Each thing in words, and then as a script spells it.
fn what_it_sees(ui: &mut Ui, page: &Page, why: &Why) {
    let ruleset = &page.status.ruleset;
    let mut say = |words: String, code: String| {
        ui.label(words);
        ui.label(RichText::new(code).monospace().weak());
        ui.add_space(4.0);
    };
    let state = match (has_life_and_death(ruleset), why.state) {
        (true, 0) => "dead".into(),
        (true, _) => "alive".into(),
        (false, state) => ruleset.state_name(state).map_or(format!("in state {state}"), String::from),
    };
    say(format!("It is {state}."), format!("s = {}", why.state));
    for &(digit, sum) in &why.sums {
        let neighbours_are = match sum {
            0 => "No neighbour is".into(),
            1 => "1 neighbour is".into(),
            _ => format!("{sum} neighbours are"),
        };
        let words = match digit {
            Digit::N if ruleset.has_weights => format!("With their weights, its neighbours add up to {sum}."),
            Digit::N if has_life_and_death(ruleset) => format!("{neighbours_are} alive."),
            Digit::N => format!("Its neighbours add up to {sum}."),
            Digit::Count(state) => format!("{neighbours_are} in state {}.", page.name(state)),
        };
        say(words, format!("{digit} = {sum}"));
    }
    if ruleset.max_zone > 0 {
        say(format!("It lies in zone {}.", why.zone), format!("zone = {}", why.zone));
    }
}

/// Whether it has two states, and no other words for them.
fn has_life_and_death(ruleset: &RulesetView) -> bool {
    ruleset.max_state == 1 && ruleset.state_name(1).is_none_or(|name| name == "alive")
}

fn fate(ruleset: &RulesetView, why: &Why) -> &'static str {
    match (has_life_and_death(ruleset), why.state, why.next) {
        _ if ruleset.update != Update::All => "A turn now would leave it",
        (true, 0, 0) => "So it stays dead:",
        (true, 0, _) => "So it is born:",
        (true, _, 0) => "So it dies:",
        (true, ..) => "So it lives on:",
        (false, state, next) if state == next => "So it stays",
        (false, ..) => "So it becomes",
    }
}

fn what_was_read(ui: &mut Ui, page: &Page, why: &Why, account: &Account) {
    ui.horizontal_top(|ui| {
        // With one condition, the picture above says it all.
        if why.accounts.len() > 1 && !account.cells.is_empty() {
            neighbours(ui, page, &why.around, 54.0, |offset| account.cells.contains(&offset));
        }
        readings(ui, account);
    });
}

fn what_is_written(ui: &mut Ui, page: &Page, &Write { effect, offset, value }: &Write) {
    let cell = match offset {
        (0, 0) => "its own cell".into(),
        (0, -1) => "the cell above".into(),
        (0, 1) => "the cell below".into(),
        (-1, 0) => "the cell to the left".into(),
        (1, 0) => "the cell to the right".into(),
        (dx, dy) => format!("the cell at offset ({dx}, {dy})"),
    };
    ui.horizontal_wrapped(|ui| match effect {
        Effect::Swap => _ = ui.label(format!("It swaps with {cell}")),
        Effect::Set(Source::Cells) => {
            ui.label(format!("It sets {cell} to"));
            page.state(ui, value as u8);
        }
        Effect::Set(Source::Layer(layer)) => {
            let LayerInfo { name, range, .. } = &page.status.ruleset.layers[layer];
            let value = layers::brief(range.number(range.value_of(value)));
            ui.label(format!("It sets {name} in {cell} to {value}"));
        }
    });
}

fn block(ui: &mut Ui, page: &Page, &BlockAccount { corner, before, after }: &BlockAccount) {
    const SIDE: f32 = 26.0;
    let four = |ui: &mut Ui, states: [u8; 4]| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(2.0 * SIDE), Sense::hover());
        for (place, state) in states.into_iter().enumerate() {
            let centre = rect.min + SIDE * vec2((place % 2) as f32 + 0.5, (place / 2) as f32 + 0.5);
            square(
                ui,
                Rect::from_center_size(centre, Vec2::splat(SIDE)),
                Some(state),
                page.colour(state),
                place == corner,
            );
        }
    };
    ui.horizontal(|ui| {
        four(ui, before);
        ui.weak(if before == after { "stays" } else { "becomes" });
        four(ui, after);
    });
}

fn conditions(ui: &mut Ui, page: &Page, mut before: u8, branch: &Branch) {
    for (number, &after) in (1..).zip(&branch.states) {
        verdict(ui, page, number, before, after);
        before = after;
    }
}

fn verdict(ui: &mut Ui, page: &Page, number: usize, before: u8, after: u8) {
    ui.horizontal(|ui| {
        ui.weak(format!("Condition {number} {}", if before == after { "leaves it" } else { "makes it" }));
        page.state(ui, after);
    });
}

fn neighbours(ui: &mut Ui, page: &Page, around: &[Neighbour], width: f32, is_read: impl Fn(Offset) -> bool) {
    let tile = |&Neighbour { offset, state }| Tile {
        offset,
        colour: page.colour(state),
        state: Some(state),
        is_read: is_read(offset),
    };
    tiles(ui, page, &Vec::from_iter(around.iter().map(tile)), width);
}
