//! The formats that a scene is written in, and what each can hold.

use crate::{golly, weave};
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::{Grid, Rect, Role, memory};
use cellweave_formats::board::BoardFormat;
use cellweave_formats::text;
use cellweave_picture::{Framing, Medium};
use cellweave_scene::Scene;
use cellweave_storage::Container;
use std::path::Path;

/// The most live cells of the infinite plane in RLE, and the most cells in a GeoTIFF or in a board of the plane.
const MAX_CELLS: u128 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Rle,
    Macrocell,
    Weave,
    Board(BoardFormat),
    Png,
    Gif,
    Video(Container),
    GeoTiff,
    AsciiGrid,
    Array,
    GollyRule,
}

const EXTENSIONS: [(&str, Format); 15] = [
    ("rle", Format::Rle),
    ("mc", Format::Macrocell),
    ("weave", Format::Weave),
    ("cells", Format::Board(BoardFormat::Cells)),
    ("txt", Format::Board(BoardFormat::Digits)),
    ("csv", Format::Board(BoardFormat::Csv)),
    ("png", Format::Png),
    ("gif", Format::Gif),
    ("mp4", Format::Video(Container::Mp4)),
    ("webm", Format::Video(Container::WebM)),
    ("tif", Format::GeoTiff),
    ("tiff", Format::GeoTiff),
    ("asc", Format::AsciiGrid),
    ("npy", Format::Array),
    ("rule", Format::GollyRule),
];

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(&format!(".{extension}")))
}

impl Format {
    /// The format that a path asks for. One of text may have `.gz` after it.
    pub fn of(path: &Path) -> Result<Self> {
        let asks_for = |&(extension, format): &(&str, Self)| {
            let can_be_zipped = !matches!(format, Self::Png | Self::Gif | Self::Video(_) | Self::GeoTiff | Self::Array);
            has_extension(path, extension) || (can_be_zipped && has_extension(path, &format!("{extension}.gz")))
        };
        EXTENSIONS.into_iter().find(asks_for).map(|(_, format)| format).ok_or_else(|| {
            let extensions = EXTENSIONS.map(|(extension, _)| format!(".{extension}")).join(", ");
            Error::new("its extension names no format that can be written")
                .cure(format!("end it in one of {extensions}"))
                .in_file(path.display())
        })
    }

    /// Refuses to write CSV under a name that promises something else.
    pub fn check_table_name(path: &Path) -> Result<()> {
        let is_other_format =
            !matches!(Self::of(path), Ok(Self::Board(BoardFormat::Csv | BoardFormat::Digits)) | Err(_));
        if is_other_format || ["gz", "rhai", "toml"].into_iter().any(|extension| has_extension(path, extension)) {
            let error = Error::new("these figures are CSV, but its extension names another format");
            return Err(error.cure("end it in .csv").in_file(path.display()));
        }
        Ok(())
    }

    /// Whether a run can be resumed from it.
    pub fn holds_the_run(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Weave)
    }

    /// What a file in this format lacks of a scene's run, each in a few words.
    pub fn omissions(self, scene: &Scene) -> Vec<String> {
        let written_layer = scene.shown().filter(|_| self.holds_values());
        let is_board = matches!(self, Self::Board(_)) || self.holds_values();
        let has_cells = self.holds_the_run() || (is_board && written_layer.is_none());
        let layers = scene.ruleset.rule.layers().iter().enumerate();
        let lost_layers = layers.filter(|&(layer, info)| info.role != Role::Derived && Some(layer) != written_layer);
        let mut omissions = Vec::from_iter((!has_cells).then(|| "the cells' states".into()));
        if self != Self::Weave {
            omissions.extend(lost_layers.map(|(_, info)| format!("the layer `{}`", info.name)));
            omissions.extend(scene.map.as_ref().map(|_| "the map".into()));
        }
        if !self.holds_the_run() {
            omissions.extend(scene.has_organisms().then(|| "the organisms".into()));
            omissions.push(if self == Self::GollyRule { "the script" } else { "the ruleset" }.into());
            omissions.push("the seed and the generation".into());
        }
        omissions
    }

    /// What kind of picture it is, if it is one.
    pub fn medium(self) -> Option<Medium> {
        match self {
            Self::Png => Some(Medium::Still),
            Self::Gif => Some(Medium::Gif),
            Self::Video(_) => Some(Medium::Video),
            _ => None,
        }
    }

    /// Whether it shows a run as it goes.
    pub fn is_a_film(self) -> bool {
        matches!(self, Self::Gif | Self::Video(_))
    }

    /// Refuses a format that is of no use for one generation alone.
    pub fn check_holds_a_moment(self) -> Result<()> {
        if matches!(self, Self::Video(_)) {
            let error = Error::new("a video cannot be made of one generation");
            return Err(error.cure("write a .png, or film the run as it goes"));
        }
        Ok(())
    }

    /// Whether it holds any numbers, one for each cell.
    pub fn holds_values(self) -> bool {
        matches!(self, Self::Board(BoardFormat::Csv) | Self::GeoTiff | Self::AsciiGrid | Self::Array)
    }

    /// Refuses what can be known not to work before the scene has been stepped.
    pub fn check(self, scene: &Scene, framing: Framing) -> Result<()> {
        match (self, scene.world.rect()) {
            (Self::Board(board), _) => check_states(board, scene),
            // On the plane only a run shows how large a picture must be.
            (_, rect) if let Some(medium) = self.medium().filter(|_| rect.is_some() || framing.size.is_some()) => {
                let checked = medium.check(&scene.view_of(scene.extent(), framing, medium));
                checked.map_err(
                    |error| if framing.size.is_some() { error.cure("choose a smaller frame size") } else { error },
                )
            }
            (Self::GeoTiff, Some(rect)) => check_count(rect.area(), "cells"),
            (Self::Weave, _) if weave::front_bytes(scene) >= text::MAX_BYTES.into() => {
                let cause =
                    format!("its map and layers would pass the limit of {} GiB in one file", text::MAX_BYTES >> 30);
                Err(Error::limit(cause).cure("write each layer as a .tif or a .npy"))
            }
            (Self::GollyRule, _) => golly::rule_file_text(scene, "").map(drop),
            _ => Ok(()),
        }
    }
}

/// The cells that a format with a place for every one holds.
pub fn board_rect(scene: &Scene) -> Result<Rect> {
    let extent = scene.extent();
    if scene.world.rect().is_none() {
        check_count(extent.area(), "cells in its bounding box")?;
    }
    Ok(extent)
}

/// The states of those.
pub fn whole_board(scene: &Scene) -> Result<Grid> {
    let rect = board_rect(scene)?;
    memory::check(rect.area(), format_args!("a copy of {} cells", rect.size()))?;
    Ok(scene.world.read(rect))
}

pub(crate) fn check_count(count: u128, what: &str) -> Result<()> {
    if count > MAX_CELLS {
        let cause =
            format!("the pattern is too large for this format: it has {count} {what}, past the limit of {MAX_CELLS}");
        return Err(Error::limit(cause).adjust(Setting::Output, "write a macrocell file, .mc"));
    }
    Ok(())
}

pub(crate) fn check_states(board: BoardFormat, scene: &Scene) -> Result<()> {
    let max_state = scene.world.rule().max_state();
    if max_state > board.max_state() {
        let cause = format!("this format holds states up to {}, but max_state is {max_state}", board.max_state());
        return Err(Error::new(cause).cure("write .csv or .rle instead"));
    }
    Ok(())
}
