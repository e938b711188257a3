//! Cells to the clipboard's text, and back.

use crate::opened::OpenedFile;
use crate::{golly, header};
use cellweave_diagnostic::{Result, clip};
use cellweave_engine::{Pattern, Rect};
use cellweave_formats::rule_string::Marking;
use cellweave_formats::{Content, Header, rle};
use cellweave_scene::{MAX_AREA, Scene};

/// Some of a scene's cells as RLE.
pub fn copy_text(scene: &Scene, rect: Rect) -> Result<String> {
    if scene.shown().is_some() {
        let mut csv = Vec::new();
        scene.sheet(rect, false).write_csv(&mut csv).expect("it is written to memory");
        return Ok(String::from_utf8_lossy(&csv).into());
    }
    let header = header::of_selection(scene, rect);
    if rect.area() > MAX_AREA {
        return Ok(rle::sparse_to_text(&scene.live_cells(rect)?, rect, &header));
    }
    Ok(rle::to_text(&scene.world.read(rect), &header))
}

/// A pattern that has come from the clipboard.
pub struct PastedPattern(OpenedFile);

impl PastedPattern {
    /// What messages call it.
    pub const LABEL: &str = "the clipboard";

    pub fn parse(text: &str) -> Result<Self> {
        OpenedFile::parse(Self::LABEL.into(), text.into(), &mut Vec::new()).map(Self)
    }

    /// Its cells, unless they are a tree.
    pub fn cells(&self) -> Option<&Pattern> {
        if let Content::Loose(pattern) = &self.0.pattern.content { Some(pattern) } else { None }
    }

    /// The rectangle that its header gives it, dead cells and all.
    pub fn frame(&self) -> Rect {
        self.0.pattern.size.at(0, 0)
    }

    /// As RLE of its live cells without their marks, if its rule is one such as LifeHistory. `rect` holds its cells.
    pub fn unmarked(&self, rect: Rect) -> Option<String> {
        let (base, marking) = Marking::split(self.0.rule_name()?)?;
        let rule = if base.eq_ignore_ascii_case("life") { "B3/S23" } else { base };
        let live = self.cells()?.to_grid(rect).map(|state| u8::from(marking.is_alive(state)));
        Some(rle::to_text(&live, &Header { rule: Some(rule.into()), two_states: true, ..Header::default() }))
    }

    /// What it is meant for, if that is not the rule of this scene.
    pub fn other_rule(&self, scene: &Scene) -> Option<String> {
        let name = self.0.rule_name()?;
        if ![golly::rule_name(scene), scene.safe_name()].iter().any(|own| own.eq_ignore_ascii_case(name)) {
            return Some(clip(name));
        }
        // A rule string says all there is to say of a rule.
        let saved = self.0.saved.as_ref().filter(|_| golly::known_name(scene).is_none())?;
        if saved.script != scene.ruleset.source.text_to_save() {
            return Some(format!("another version of {}", clip(name)));
        }
        (saved.params != scene.ruleset.values()).then(|| format!("{} with other params", clip(name)))
    }
}
