//! Loose cells that follow the pointer until a click lays them.

use crate::brush::Brush;
use crate::command::{Command, StudioCommand};
use crate::ink::Piece;
use crate::notices::Notices;
use crate::selection::MAX_AREA;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Grid, Pattern, Point, Rect};
use cellweave_formats::raster::{self, Raster, Sidecars};
use cellweave_scene::{Clipping, Scene, patterns};

pub struct Stamp {
    pub piece: Piece,
    pub source: StampSource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StampSource {
    Clipboard,
    /// With its number there. Such a stamp stays for the next click too.
    Library(usize),
}

/// Gives the live cells of a two-state grid this state.
fn dye(grid: &mut Grid, state: u8) {
    for cell in &mut grid.cells {
        *cell *= state;
    }
}

impl Stamp {
    pub fn from_library(number: usize, scene: &Scene, brush: &Brush) -> Self {
        let number = number % patterns::ALL.len();
        let mut grid = patterns::ALL[number].grid();
        dye(&mut grid, brush.state);
        Self { piece: Piece::of_pattern(grid, scene, brush.value), source: StampSource::Library(number) }
    }

    /// A pattern that cannot be pasted into this scene is offered as a world of its own.
    pub fn from_text(text: String, scene: &Scene, brush: &Brush, notices: &mut Notices) -> Result<Option<Self>> {
        if let Some(Raster { size, values, .. }) =
            scene.shown().and_then(|_| raster::read_layer(text.clone().into(), None, &Sidecars::default()).ok())
        {
            notices.tell("Click to lay the values");
            let piece = Piece::Values(Grid { width: size.width, height: size.height, cells: values });
            return Ok(Some(Self { piece, source: StampSource::Clipboard }));
        }
        let clipping = Clipping::parse(&text)?;
        let open = StudioCommand::OpenText(text);
        let Some(pattern) = clipping.cells() else {
            notices.offer("A macrocell pattern cannot be pasted", "Open it as a world", open);
            return Ok(None);
        };
        let Some(rect) = pattern.bounds() else {
            return Err(Error::new("the clipboard holds no live cells").cure("copy a pattern's RLE text"));
        };
        let has_marks_to_lose =
            pattern.max_state() > 1 && scene.ruleset.rule.max_state() == 1 && rect.area() <= MAX_AREA;
        if has_marks_to_lose && let Some(unmarked) = clipping.unmarked(rect) {
            notices.offer(
                "The pattern has marks, for which this rule has no states",
                "Paste its live cells",
                Command::Paste(unmarked),
            );
            return Ok(None);
        }
        if let Some(misfit) = misfit(pattern, rect, scene) {
            notices.offer(misfit, "Open it as a world", open);
            return Ok(None);
        }
        let mut grid = pattern.to_grid(rect);
        match clipping.other_rule(scene) {
            Some(rule) => {
                // State 1 of a rule with many may be all but invisible.
                if pattern.max_state() == 1 {
                    dye(&mut grid, brush.state);
                }
                let text = format!("Click to lay the pattern. It is meant for {rule}");
                notices.offer(text, "Open it under that rule", open);
            }
            None => notices.tell("Click to lay the pattern"),
        }
        Ok(Some(Self { piece: Piece::of_pattern(grid, scene, brush.value), source: StampSource::Clipboard }))
    }

    /// Where it lies with its middle on a cell.
    pub fn rect_around(&self, (x, y): Point) -> Rect {
        let (middle_x, middle_y) = self.piece.size().middle();
        self.piece.size().at(x - middle_x, y - middle_y)
    }
}

fn misfit(pattern: &Pattern, rect: Rect, scene: &Scene) -> Option<String> {
    let room = scene.world.rect().unwrap_or(rect);
    if rect.area() > MAX_AREA || rect.width > room.width || rect.height > room.height {
        return Some(format!("The pattern is {}, too large to paste here", rect.size()));
    }
    let highest = pattern.max_state();
    let max_state = scene.ruleset.rule.max_state();
    (highest > max_state).then(|| format!("The pattern has state {highest}, but max_state is {max_state}"))
}
