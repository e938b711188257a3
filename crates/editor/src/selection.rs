//! The selection, stamps and the clipboard, and what is done to many cells at once.

use crate::brush::Place;
use crate::gesture::Drag;
use crate::history::Change;
use crate::{Command, Editor, Effect, Outside};
use cellweave_core::Error;
use cellweave_core::internal::{Grid, Rect, Result};
use cellweave_formats::{Cells, rle, rule_string};
use cellweave_scene::{fill_random, patterns};

/// The most cells that are lifted, copied, pasted or flooded at once.
pub const MAX_AREA: u128 = 1 << 26;
const SPRINKLE_DENSITY: f64 = 0.01;

/// Loose cells that follow the pointer until a click lays them.
pub struct Stamp {
    pub grid: Grid,
    /// Its number in the library. Such a stamp stays for the next click too.
    pub classic: Option<usize>,
}

impl Editor {
    pub(crate) fn within_world(&self, rect: Rect) -> Option<Rect> {
        rect.intersection(self.scene.world.rect().unwrap_or(rect))
    }

    /// The selection, if there is one that is small enough to work on. Otherwise the user is told.
    fn selected(&mut self) -> Option<Rect> {
        match self.selection {
            None => self.tell("Nothing is selected"),
            Some(rect) if rect.area() <= MAX_AREA => return Some(rect),
            Some(_) => {
                self.tell(format!("The selection is past the limit of {MAX_AREA} cells; save the world instead"))
            }
        }
        None
    }

    fn take_selected(&mut self) -> Option<(Grid, Rect)> {
        let rect = self.selected()?;
        let world = &mut self.change(Change::Edit).world;
        let grid = world.read(rect);
        world.write(rect.x, rect.y, &Grid::new(grid.width, grid.height));
        Some((grid, rect))
    }

    pub(crate) fn delete(&mut self) {
        self.take_selected();
    }

    /// Begins to move the selection, if the cell lies in it.
    pub(crate) fn lift(&mut self, (x, y): Place) -> Option<Drag> {
        self.selection.filter(|rect| rect.contains(x, y))?;
        self.take_selected().map(|(grid, rect)| Drag::Move(grid, (x - rect.x, y - rect.y)))
    }

    /// Lays loose cells over what is there, and selects them.
    pub(crate) fn put_down(&mut self, grid: &Grid, rect: Rect) {
        let world = &mut self.touch().world;
        let lost: usize = (0..grid.height).map(|y| world.overlay_row(rect.x, rect.y + y as i64, grid.row(y))).sum();
        if lost > 0 {
            self.offer(format!("{lost} cells fell where nothing can live"), "Undo", Command::Undo);
        }
        self.selection = self.within_world(rect);
    }

    pub(crate) fn stamp_rect(&self) -> Option<Rect> {
        let (Stamp { grid, .. }, (x, y)) = self.stamp.as_ref().zip(self.pointed())?;
        Some(grid.rect_at(x - grid.width as i64 / 2, y - grid.height as i64 / 2))
    }

    pub(crate) fn lay_stamp(&mut self) {
        if let Some((rect, stamp)) = self.stamp_rect().zip(self.stamp.take()) {
            self.change(Change::Edit);
            self.put_down(&stamp.grid, rect);
            self.selection = None;
            self.stamp = stamp.classic.map(|_| stamp);
        }
    }

    pub(crate) fn take_stamp(&mut self, number: usize) {
        let number = number % patterns::ALL.len();
        let mut grid = patterns::ALL[number].grid();
        grid.cells.iter_mut().for_each(|state| *state *= self.controls.state);
        self.stamp = Some(Stamp { grid, classic: Some(number) });
    }

    pub(crate) fn turn(&mut self, turn: u8) {
        if let Some(stamp) = &mut self.stamp {
            stamp.grid = stamp.grid.turned(turn);
        } else if let Some((grid, rect)) = self.take_selected() {
            let grid = grid.turned(turn);
            let dx = (rect.width - grid.width as i64) / 2;
            let dy = (rect.height - grid.height as i64) / 2;
            self.put_down(&grid, grid.rect_at(rect.x + dx, rect.y + dy));
        }
    }

    pub(crate) fn copy(&mut self) -> Option<()> {
        let grid = self.selected().map(|rect| self.scene.world.read(rect))?;
        let rule = &self.scene.entry.rule;
        let name = rule_string::describe(rule).unwrap_or_else(|| self.scene.golly_name());
        let two_states = rule.max_state == 1;
        let header = rle::Header { rule: Some(&name), position: None, generation: 0, comments: &[], two_states };
        self.effects.push(Effect::Copy(rle::to_text(&grid, &header)));
        self.tell(format!("Copied {} x {} cells as RLE", grid.width, grid.height));
        Some(())
    }

    pub(crate) fn paste(&mut self, text: String) -> Result<()> {
        let document =
            cellweave_formats::read(text.clone().into_bytes()).map_err(|error| error.in_file("the clipboard"))?;
        let rule = self.scene.entry.rule.clone();
        let open = Command::Outside(Outside::OpenText(text));
        let Cells::Loose(pattern) = &document.cells else {
            self.offer("A macrocell pattern cannot be pasted", "Open it as a world", open);
            return Ok(());
        };
        let nothing = || Error::new("the clipboard holds no live cells").cure("copy a pattern's RLE text");
        let rect = pattern.bounds().ok_or_else(nothing)?;
        let room = self.scene.world.rect().unwrap_or(rect);
        let misfit = if rect.area() > MAX_AREA || rect.width > room.width || rect.height > room.height {
            Some(format!("The pattern is {} x {}, too large to paste here", rect.width, rect.height))
        } else {
            let highest = pattern.max_state();
            let most = rule.max_state;
            (highest > most).then(|| format!("The pattern has state {highest}, but max_state is {most}"))
        };
        if let Some(misfit) = misfit {
            self.offer(misfit, "Open it as a world", open);
            return Ok(());
        }
        let mut grid = pattern.to_grid(rect);
        let own = [rule_string::describe(&rule), Some(self.scene.golly_name())];
        let named = document.rule.as_deref().and_then(|name| name.split(':').next());
        match named.filter(|name| !own.iter().flatten().any(|own| own.eq_ignore_ascii_case(name))) {
            Some(name) => {
                // State 1 of a rule with many is all but invisible.
                if pattern.max_state() == 1 {
                    grid.cells.iter_mut().for_each(|state| *state *= self.controls.state);
                }
                let text = format!("Click to lay the pattern. It is meant for {}", cellweave_formats::text::clip(name));
                self.offer(text, "Open it under that rule", open);
            }
            None => self.tell("Click to lay the pattern"),
        }
        self.stamp = Some(Stamp { grid, classic: None });
        Ok(())
    }

    /// The selection, or else the whole world.
    fn target(&mut self) -> Option<Rect> {
        if self.selection.is_some() { self.selected() } else { Some(self.scene.home()) }
    }

    fn rewrite(&mut self, mut cell: impl FnMut(u8) -> u8) {
        let Some(rect) = self.target() else { return };
        let world = &mut self.change(Change::Edit).world;
        for y in rect.y..rect.bottom() {
            let row: Vec<u8> = world.read(Rect { y, height: 1, ..rect }).cells.into_iter().map(&mut cell).collect();
            world.write_row(rect.x, y, &row);
        }
    }

    pub(crate) fn invert(&mut self) {
        let max_state = self.scene.entry.rule.max_state;
        self.rewrite(|state| max_state - state);
    }

    pub(crate) fn sprinkle(&mut self) {
        let mut random = self.random();
        let lit = self.controls.state;
        self.rewrite(|state| if random.chance(SPRINKLE_DENSITY) { lit } else { state });
    }

    pub(crate) fn randomise(&mut self) {
        let (Some(rect), seed, density) = (self.target(), self.random().word(), self.controls.density) else { return };
        if self.selection.is_some() {
            self.change(Change::Edit);
        } else {
            self.clear();
        }
        fill_random(&mut self.touch().world, rect, density, seed);
    }

    pub(crate) fn clear(&mut self) {
        let world = &mut self.change(Change::Edit).world;
        world.clear();
        world.resume(world.seed(), 0);
        self.origin = 0;
    }
}
