//! What is done to the selection, or to the whole world, at once.

use crate::document::Document;
use crate::history::Change;
use crate::ink;
use crate::notices::{Notices, Topic};
use crate::piece::{Floating, Piece};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Random, Rect, Turn, lay_soup};
use cellweave_exchange::copy_text;
use cellweave_picture::Shading;
use cellweave_protocol::{Command, PasteMode};
use cellweave_scene::{MAX_AREA, Scene};

const SPRINKLE_DENSITY: f64 = 0.01;

/// A document's selection, with whom to tell when it cannot be worked on.
pub struct Selection<'a> {
    pub document: &'a mut Document,
    pub notices: &'a mut Notices,
}

impl Selection<'_> {
    /// What some work gave, or else the user is told why there is nothing.
    fn unless_refused<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.notices.refuse(error)).ok()
    }

    /// A layer has a value in every cell, so it cannot be handled as a list.
    fn rect(&mut self) -> Option<Rect> {
        let Some(rect) = self.document.selection() else {
            self.notices.tell("Nothing is selected");
            return None;
        };
        if self.document.scene().shown().is_some() { self.if_small(rect) } else { Some(rect) }
    }

    fn if_small(&mut self, rect: Rect) -> Option<Rect> {
        let too_large =
            || Error::limit(format!("the selection is past the limit of {MAX_AREA} cells")).cure("select less");
        self.unless_refused((rect.area() <= MAX_AREA).then_some(rect).ok_or_else(too_large))
    }

    fn rect_to_paint(&mut self) -> Option<Rect> {
        self.rect().filter(|_| ink::can_paint(self.document.scene(), self.notices))
    }

    /// For work that touches every cell, dead or alive.
    fn rect_or_world(&mut self) -> Option<Rect> {
        let rect = match self.document.selection() {
            Some(rect) => self.if_small(rect),
            None => Some(self.document.scene().home()),
        };
        rect.filter(|_| ink::can_paint(self.document.scene(), self.notices))
    }

    /// The scene, for a change that may wipe out all that has been drawn.
    fn paint_over(&mut self) -> &mut Scene {
        self.document.end_drawing();
        self.document.paint()
    }

    pub fn delete(&mut self) -> Option<()> {
        let rect = self.rect_to_paint()?;
        let piece = self.unless_refused(Piece::of_scene(self.document.scene(), rect))?;
        piece.erase_from(self.paint_over(), rect);
        Some(())
    }

    /// Lays loose cells, as part of the change that has begun, and selects them.
    pub fn put_down(&mut self, piece: &Piece, rect: Rect, mode: PasteMode) {
        let laid = piece.lay(self.document.paint_more(), (rect.x, rect.y), mode);
        if let Some(lost @ 1..) = self.unless_refused(laid) {
            let text = format!("{lost} cells fell where nothing can live");
            self.notices.offer(Topic::Passing, text, "Undo", Command::Undo);
        }
        self.document.select(self.document.within_world(rect));
    }

    /// Takes up the selected cells to move them. Those that still float come up alone, and give back what they covered.
    pub fn pick_up(&mut self, change: Change) -> Option<(Piece, Rect)> {
        let rect = self.rect_to_paint()?;
        if let Some(floating) = self.document.floating.take() {
            self.document.checkpoint(change);
            *self.document.paint_more() = floating.beneath;
            return Some((floating.piece, floating.rect));
        }
        let piece = self.unless_refused(Piece::of_scene(self.document.scene(), rect))?;
        self.document.end_step();
        self.document.checkpoint(change);
        // A move may cover cells, or take some over the border.
        self.document.end_drawing();
        piece.erase_from(self.document.paint_more(), rect);
        Some((piece, rect))
    }

    /// Ends a move that `pick_up` began.
    pub fn float(&mut self, piece: Piece, rect: Rect) {
        let beneath = self.document.scene().clone();
        self.put_down(&piece, rect, PasteMode::Or);
        self.document.floating = Some(Floating { piece, rect, beneath });
    }

    /// The selection never leaves the world whole.
    pub fn nudge(&mut self, dx: i64, dy: i64) -> Option<()> {
        let goal = self.document.selection()?.moved(dx, dy);
        self.document.within_world(goal)?;
        let (piece, rect) = self.pick_up(Change::Nudge)?;
        self.float(piece, rect.moved(dx, dy));
        Some(())
    }

    /// About its middle.
    pub fn turn(&mut self, turn: Turn) {
        let Some((piece, rect)) = self.pick_up(Change::Edit) else { return };
        let piece = piece.turned(turn);
        let size = piece.size();
        let x = rect.x + (rect.width - size.width as i64) / 2;
        let y = rect.y + (rect.height - size.height as i64) / 2;
        self.float(piece, size.at(x, y));
    }

    /// To the box around what is in it.
    pub fn shrink(&mut self) -> Option<()> {
        let rect = self.rect()?;
        let scene = self.document.scene();
        let all_live = scene.world.bounds().filter(|&live| scene.shown().is_none() && rect.encloses(live));
        let content = match all_live {
            Some(live) => Some(live),
            None => {
                let blank = ink::blank(scene);
                let piece = self.unless_refused(Piece::of_scene(scene, rect))?;
                let inked = piece.inks(rect.size().at(0, 0)).filter(|&(_, ink)| ink != blank);
                inked.map(|((x, y), _)| Rect::new(rect.x + x, rect.y + y, 1, 1)).reduce(Rect::union)
            }
        };
        match content {
            Some(content) => self.document.select(Some(content)),
            None => self.notices.tell("The selection is empty"),
        }
        Some(())
    }

    pub fn clear_outside(&mut self) -> Option<()> {
        let rect = self.rect_to_paint()?;
        let scene = self.document.scene();
        if scene.shown().is_some() {
            let blank = ink::blank(scene);
            let world = scene.home();
            ink::rewrite(self.paint_over(), world, |(x, y), old| if rect.contains(x, y) { old } else { blank });
            return Some(());
        }
        let kept = self.unless_refused(Piece::of_scene(scene, rect))?;
        self.paint_over().world.clear();
        self.put_down(&kept, rect, PasteMode::Or);
        Some(())
    }

    pub fn copy(&mut self) -> Option<String> {
        let rect = self.rect()?;
        let text = self.unless_refused(copy_text(self.document.scene(), rect))?;
        let format = if self.document.scene().shown().is_some() { "CSV" } else { "RLE" };
        self.notices.tell(format!("Copied {} cells as {format}", rect.size()));
        Some(text)
    }

    pub fn cut(&mut self) -> Option<String> {
        let text = self.copy()?;
        self.delete();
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
        ink::rewrite(self.paint_over(), rect, |_, old| new_ink(old));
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
        let scene = if self.document.selection().is_some() { self.paint_over() } else { self.document.clear() };
        scene.provenance.handmade = true;
        lay_soup(&mut scene.world, rect, density, random.word());
    }
}
