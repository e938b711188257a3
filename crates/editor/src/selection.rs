//! What is done to the selection, or to the whole world, at once.

use crate::command::Command;
use crate::document::Document;
use crate::notices::Notices;
use cellweave_engine::{Grid, Random, Rect, Turn, lay_soup};
use cellweave_scene::copy_text;

/// The most cells that are lifted, copied, pasted or flooded at once.
pub const MAX_AREA: u128 = 1 << 26;
const SPRINKLE_DENSITY: f64 = 0.01;

/// A document's selection, with whom to tell when it cannot be worked on.
pub struct Selection<'a> {
    pub document: &'a mut Document,
    pub notices: &'a mut Notices,
}

impl Selection<'_> {
    /// The selection, if there is one that is small enough to work on.
    fn rect(&mut self) -> Option<Rect> {
        let Some(rect) = self.document.selection else {
            self.notices.tell("Nothing is selected");
            return None;
        };
        if rect.area() > MAX_AREA {
            self.notices.tell(format!("The selection is past the limit of {MAX_AREA} cells; save the world instead"));
            return None;
        }
        Some(rect)
    }

    fn rect_or_world(&mut self) -> Option<Rect> {
        if self.document.selection.is_some() { self.rect() } else { Some(self.document.scene().home()) }
    }

    /// Takes the selected cells out of the world.
    pub fn lift(&mut self) -> Option<(Grid, Rect)> {
        let rect = self.rect()?;
        let world = &mut self.document.paint().world;
        let grid = world.read(rect);
        world.write(rect.x, rect.y, &Grid::new(grid.width, grid.height));
        Some((grid, rect))
    }

    /// Lays loose cells over what is there, as part of the change that has begun, and selects them.
    pub fn put_down(&mut self, grid: &Grid, rect: Rect) {
        let lost = self.document.paint_more().world.overlay_grid(rect.x, rect.y, grid);
        if lost > 0 {
            self.notices.offer(format!("{lost} cells fell where nothing can live"), "Undo", Command::Undo);
        }
        self.document.selection = self.document.within_world(rect);
    }

    /// About its middle.
    pub fn turn(&mut self, turn: Turn) {
        let Some((grid, rect)) = self.lift() else { return };
        let grid = grid.turned(turn);
        let x = rect.x + (rect.width - grid.width as i64) / 2;
        let y = rect.y + (rect.height - grid.height as i64) / 2;
        self.put_down(&grid, grid.rect_at(x, y));
    }

    pub fn copy(&mut self) -> Option<String> {
        let rect = self.rect()?;
        self.notices.tell(format!("Copied {} cells as RLE", rect.size()));
        Some(copy_text(self.document.scene(), rect))
    }

    pub fn cut(&mut self) -> Option<String> {
        let text = self.copy()?;
        self.lift();
        Some(text)
    }

    pub fn invert(&mut self) {
        let max_state = self.document.scene().ruleset.rule.max_state();
        self.rewrite(|state| max_state - state);
    }

    pub fn sprinkle(&mut self, state: u8, mut random: Random) {
        self.rewrite(|old| if random.chance(SPRINKLE_DENSITY) { state } else { old });
    }

    fn rewrite(&mut self, mut new_state: impl FnMut(u8) -> u8) {
        let Some(rect) = self.rect_or_world() else { return };
        let world = &mut self.document.paint().world;
        for y in rect.y..rect.bottom() {
            let row: Vec<u8> = world.read(rect.row(y)).cells.into_iter().map(&mut new_state).collect();
            world.write_row(rect.x, y, &row);
        }
    }

    /// With nothing selected, the soup is a new start.
    pub fn randomise(&mut self, density: f64, mut random: Random) {
        let Some(rect) = self.rect_or_world() else { return };
        let scene = if self.document.selection.is_some() {
            self.document.paint()
        } else {
            self.document.clear();
            self.document.paint_more()
        };
        lay_soup(&mut scene.world, rect, density, random.word());
    }
}
