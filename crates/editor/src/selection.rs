//! What is done to the selection, or to the whole world, at once.

use crate::command::Command;
use crate::document::Document;
use crate::ink::{self, Piece};
use crate::notices::Notices;
use cellweave_engine::{Random, Rect, Turn, lay_soup};
use cellweave_picture::Shading;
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
        let rect = if self.document.selection.is_some() { self.rect() } else { Some(self.document.scene().home()) };
        rect.filter(|_| ink::can_paint(self.document.scene(), self.notices))
    }

    /// Takes the selected cells out of the world.
    pub fn lift(&mut self) -> Option<(Piece, Rect)> {
        let rect = self.rect().filter(|_| ink::can_paint(self.document.scene(), self.notices))?;
        Some((Piece::lift(self.document.paint(), rect), rect))
    }

    /// Lays loose cells over what is there, as part of the change that has begun, and selects them.
    pub fn put_down(&mut self, piece: &Piece, rect: Rect) {
        let lost = piece.lay(self.document.paint_more(), rect.x, rect.y);
        if lost > 0 {
            self.notices.offer(format!("{lost} cells fell where nothing can live"), "Undo", Command::Undo);
        }
        self.document.selection = self.document.within_world(rect);
    }

    /// About its middle.
    pub fn turn(&mut self, turn: Turn) {
        let Some((piece, rect)) = self.lift() else { return };
        let piece = piece.turned(turn);
        let size = piece.size();
        let x = rect.x + (rect.width - size.width as i64) / 2;
        let y = rect.y + (rect.height - size.height as i64) / 2;
        self.put_down(&piece, size.at(x, y));
    }

    pub fn copy(&mut self) -> Option<String> {
        let rect = self.rect()?;
        let format = if self.document.scene().shown().is_some() { "CSV" } else { "RLE" };
        self.notices.tell(format!("Copied {} cells as {format}", rect.size()));
        Some(copy_text(self.document.scene(), rect))
    }

    pub fn cut(&mut self) -> Option<String> {
        let text = self.copy()?;
        self.lift();
        Some(text)
    }

    pub fn invert(&mut self) {
        let Shading { low, high } = self.document.scene().shading();
        self.rewrite(|old| low + high - old);
    }

    pub fn sprinkle(&mut self, ink: f64, mut random: Random) {
        self.rewrite(|old| if random.chance(SPRINKLE_DENSITY) { ink } else { old });
    }

    fn rewrite(&mut self, mut new_ink: impl FnMut(f64) -> f64) {
        let Some(rect) = self.rect_or_world() else { return };
        ink::rewrite(self.document.paint(), rect, |_, old| new_ink(old));
    }

    /// With nothing selected, a soup of cells is a new start.
    pub fn randomise(&mut self, density: f64, mut random: Random) {
        let scene = self.document.scene();
        if scene.shown().is_some() {
            let blank = ink::blank(scene);
            let Shading { low, high } = scene.shading();
            return self.rewrite(|_| if random.chance(density) { low + (high - low) * random.unit() } else { blank });
        }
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
