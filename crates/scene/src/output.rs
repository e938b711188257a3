//! Writes a scene in the format that a file's name asks for.

use crate::atomic::AtomicFile;
use crate::scene::{Colouring, Scene};
use crate::{golly, header, weave};
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::Rect;
use cellweave_formats::board::BoardFormat;
use cellweave_formats::raster::{self, Georeference};
use cellweave_formats::{macrocell, rle, rule_file};
use cellweave_picture::{Animation, Medium, View, write_png};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;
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
    GeoTiff,
    AsciiGrid,
    GollyRule,
}

const EXTENSIONS: [(&str, Format); 12] = [
    ("rle", Format::Rle),
    ("mc", Format::Macrocell),
    ("weave", Format::Weave),
    ("cells", Format::Board(BoardFormat::Cells)),
    ("txt", Format::Board(BoardFormat::Digits)),
    ("csv", Format::Board(BoardFormat::Csv)),
    ("png", Format::Png),
    ("gif", Format::Gif),
    ("tif", Format::GeoTiff),
    ("tiff", Format::GeoTiff),
    ("asc", Format::AsciiGrid),
    ("rule", Format::GollyRule),
];

fn has_extension(path: &Path, extension: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(&format!(".{extension}")))
}

impl Format {
    /// The format that a path asks for. One of text may have `.gz` after it.
    pub fn of(path: &Path) -> Result<Self> {
        let asks_for = |&(extension, format): &(&str, Self)| {
            let can_be_zipped = !matches!(format, Self::Png | Self::Gif | Self::GeoTiff);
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

    /// Refuses what can be known not to work before the scene has been stepped.
    pub fn check(self, scene: &Scene, scale: Option<f64>) -> Result<()> {
        let check_picture = |medium: Medium, rect| medium.check(&scene.view_of(rect, scale, medium));
        match (self, scene.world.rect()) {
            (Self::Board(board), _) => check_states(board, scene),
            (Self::Png, Some(rect)) => check_picture(Medium::Still, rect),
            (Self::Gif, Some(rect)) => check_picture(Medium::Animated, rect),
            (Self::GeoTiff, Some(rect)) => check_count(rect.area(), "cells"),
            (Self::GollyRule, _) => rule_file::write("", scene.world.rule(), &[]).map(drop),
            _ => Ok(()),
        }
    }
}

/// A file that a scene will be written to.
pub struct Output {
    pub format: Format,
    pub file: AtomicFile,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { format: Format::of(path)?, file: AtomicFile::create(path)? })
    }

    /// Writes the scene, and puts the file in its place. A picture shows `view`, or else all there is.
    pub fn write(mut self, scene: &Scene, view: Option<View>, notes: &mut Vec<Note>) -> Result<()> {
        let path = self.file.path().to_owned();
        self.fill(scene, view, &path).map_err(|error| error.in_file(path.display()))?;
        self.file.commit()?;
        notes.extend(caveats(self.format, scene, &path).into_iter().map(|note| note.in_file(path.display())));
        Ok(())
    }

    fn fill(&mut self, scene: &Scene, view: Option<View>, path: &Path) -> Result<()> {
        let view = |medium| view.unwrap_or_else(|| scene.view_of(scene.extent(), None, medium));
        let file = &mut self.file;
        match self.format {
            Format::Png => write_png(file, &scene.subject(Colouring::default()), &view(Medium::Still)),
            Format::Gif => {
                let view = view(Medium::Animated);
                let mut animation = Animation::new(file, &view, 1.0)?;
                animation.add(&scene.subject(Colouring::default()), &view)?;
                animation.finish().map(drop)
            }
            Format::GeoTiff => {
                let extent = scene.extent();
                check_count(extent.area(), "cells")?;
                raster::geotiff::write(file, &scene.world.read(extent), &georeference(scene))
            }
            format if format == Format::Weave || has_extension(path, "gz") => {
                // A higher level takes several times as long, and saves little on cells.
                let mut zip = GzEncoder::new(file, Compression::new(3));
                write_text(format, &mut zip, scene, path)?;
                Ok(zip.try_finish()?)
            }
            format => write_text(format, file, scene, path),
        }
    }
}

fn write_text(format: Format, out: &mut impl Write, scene: &Scene, path: &Path) -> Result<()> {
    match format {
        Format::Rle => write_rle(out, scene, path),
        Format::Macrocell => write_macrocell(out, scene, path),
        Format::Weave => {
            weave::write_map(out, scene.map.as_deref())?;
            if scene.world.rect().is_some() { write_rle(out, scene, path) } else { write_macrocell(out, scene, path) }
        }
        Format::Board(board) => write_board(out, scene, board),
        Format::AsciiGrid => {
            Ok(raster::ascii::write(out, &scene.world.read(board_rect(scene)?), &georeference(scene))?)
        }
        Format::GollyRule => {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            let name = file_name
                .split('.')
                .next()
                .unwrap_or_default()
                .replace(|c: char| c.is_whitespace() || c.is_control(), "_");
            Ok(out.write_all(rule_file::write(&name, scene.world.rule(), &scene.look.states)?.as_bytes())?)
        }
        Format::Png | Format::Gif | Format::GeoTiff => unreachable!("these are no text"),
    }
}

/// `path` is where it will lie.
pub fn write_rle(out: &mut impl Write, scene: &Scene, path: &Path) -> Result<()> {
    let world = &scene.world;
    if world.rect().is_none() {
        check_count(world.population(), "live cells")?;
    }
    let rect = world.rect().or_else(|| world.bounds()).unwrap_or_default();
    let mut writer = rle::Writer::new(out, rect, &header::of_run(scene, rect, path))?;
    world.for_each_row(&mut |x, y, cells| writer.row(x, y, cells));
    Ok(writer.finish()?)
}

fn write_macrocell(out: &mut impl Write, scene: &Scene, path: &Path) -> Result<()> {
    Ok(macrocell::write(out, &scene.world.to_quadtree(), &header::of_run(scene, scene.home(), path))?)
}

pub fn write_board(out: &mut impl Write, scene: &Scene, board: BoardFormat) -> Result<()> {
    check_states(board, scene)?;
    let rect = board_rect(scene)?;
    if board == BoardFormat::Cells {
        for comment in scene.provenance.comments.iter() {
            writeln!(out, "{}", comment.plaintext_line())?;
        }
    }
    for y in rect.y..rect.bottom() {
        board.write_row(out, &scene.world.read(rect.row(y)).cells, scene.world.rule().max_state())?;
    }
    Ok(())
}

/// The cells that a format with a place for every one holds.
fn board_rect(scene: &Scene) -> Result<Rect> {
    let extent = scene.extent();
    if scene.world.rect().is_none() {
        check_count(extent.area(), "cells in its bounding box")?;
    }
    Ok(extent)
}

fn check_count(count: u128, what: &str) -> Result<()> {
    if count > MAX_CELLS {
        let cause =
            format!("the pattern is too large for this format: it has {count} {what}, past the limit of {MAX_CELLS}");
        return Err(Error::limit(cause).adjust(Setting::Output, "write a macrocell file, .mc"));
    }
    Ok(())
}

fn check_states(board: BoardFormat, scene: &Scene) -> Result<()> {
    let max_state = scene.world.rule().max_state();
    if max_state > board.max_state() {
        let cause = format!("this format holds states up to {}, but max_state is {max_state}", board.max_state());
        return Err(Error::new(cause).cure("write .csv or .rle instead"));
    }
    Ok(())
}

fn georeference(scene: &Scene) -> Georeference {
    match &scene.map {
        Some(map) => map.place.clone(),
        None => Georeference::unplaced(scene.extent().height as usize),
    }
}

/// What the user should know about a file that has been written.
fn caveats(format: Format, scene: &Scene, path: &Path) -> Vec<Note> {
    match format {
        Format::GollyRule => golly::rule_file_notes(scene, path),
        Format::Rle | Format::Macrocell => {
            let lost_map =
                scene.map.as_ref().map(|_| Note::new("the map is not in this file; save a .weave to keep it"));
            lost_map.into_iter().chain(golly::pattern_notes(scene, path, format == Format::Macrocell)).collect()
        }
        _ => Vec::new(),
    }
}
