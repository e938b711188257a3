//! Writes a scene in the format that a file's name asks for.

use crate::encoder::film_frame;
use crate::format::Format;
use crate::format::{board_rect, check_count, check_states, has_extension};
use crate::{golly, header, sidecars, weave};
use cellweave_diagnostic::{Note, Result, Setting};
use cellweave_engine::Role;
use cellweave_formats::board::BoardFormat;
use cellweave_formats::raster::{self, Georeference};
use cellweave_formats::{Sheet, macrocell, npy, rle};
use cellweave_picture::{Animation, Framing, Medium, View, write_png};
use cellweave_scene::{Colouring, Scene};
use cellweave_storage::{NewFile, Storage};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{BufWriter, Write};
use std::path::Path;

/// A file that a scene will be written to.
pub struct Output {
    pub format: Format,
    pub storage: Storage,
    pub file: Box<dyn NewFile>,
    /// Water is missing in an array or a CSV board too, as it always is in a raster.
    pub water_as_nodata: bool,
}

impl Output {
    pub fn create(storage: &Storage, path: &Path) -> Result<Self> {
        Ok(Self {
            format: Format::of(path)?,
            storage: storage.clone(),
            file: storage.create(path)?,
            water_as_nodata: false,
        })
    }

    pub fn hides_water(&self) -> bool {
        self.water_as_nodata || matches!(self.format, Format::GeoTiff | Format::AsciiGrid)
    }

    /// Writes the scene, and puts the file in its place. A picture shows `view`, or else all there is.
    pub fn write(mut self, scene: &Scene, view: Option<View>, notes: &mut Vec<Note>) -> Result<()> {
        let path = self.file.path().to_owned();
        let format = self.format;
        self.fill(scene, view, &path).map_err(|error| error.in_file(path.display()))?;
        let caveats = caveats(&self.storage, format, scene, &path);
        self.commit(scene.place(), notes)?;
        notes.extend(caveats.into_iter().map(|note| note.in_file(path.display())));
        Ok(())
    }

    /// Puts the file in its place, with its own sidecars and none of an older file's.
    pub fn commit(self, place: Option<&Georeference>, notes: &mut Vec<Note>) -> Result<()> {
        let path = self.file.path().to_owned();
        let replaces_a_grid = self.format == Format::AsciiGrid && self.storage.is_file(&path);
        self.file.commit()?;
        sidecars::remove_stale(&self.storage, &path, replaces_a_grid)?;
        place.map_or(Ok(()), |place| carry_system(&self.storage, self.format, &path, place, notes))
    }

    /// The same for all there is.
    pub fn write_whole(self, scene: &Scene, framing: Framing, notes: &mut Vec<Note>) -> Result<()> {
        let view = self.format.medium().map(|medium| scene.view_of(scene.extent(), framing, medium));
        self.write(scene, view, notes)
    }

    /// The same for numbers that are no scene's, in a format that holds values. A GeoTIFF also gets the `items`.
    pub fn write_sheet(
        mut self,
        sheet: &Sheet,
        place: &Georeference,
        items: &[(&str, String)],
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let path = self.file.path().to_owned();
        self.fill_with_sheet(sheet, place, items).map_err(|error| error.in_file(path.display()))?;
        self.commit(Some(place), notes)
    }

    fn fill_with_sheet(&mut self, sheet: &Sheet, place: &Georeference, items: &[(&str, String)]) -> Result<()> {
        match self.format {
            Format::GeoTiff => {
                check_count(sheet.size.area(), "cells")?;
                raster::geotiff::write(&mut self.file, sheet, place, items)
            }
            Format::Array => {
                npy::write_header(&mut self.file, sheet, None)?;
                Ok(npy::write_values(&mut self.file, sheet)?)
            }
            Format::AsciiGrid => self.zipped_if_asked(|mut out| Ok(raster::ascii::write(&mut out, sheet, place)?)),
            _ => self.zipped_if_asked(|mut out| Ok(sheet.write_csv(&mut out)?)),
        }
    }

    fn zipped_if_asked(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        if self.format != Format::Weave && !has_extension(self.file.path(), "gz") {
            return write(&mut self.file);
        }
        // A higher level takes several times as long, and saves little on cells.
        let mut zip = BufWriter::new(GzEncoder::new(&mut self.file, Compression::new(3)));
        write(&mut zip)?;
        Ok(zip.into_inner().map_err(|error| error.into_error())?.try_finish()?)
    }

    fn fill(&mut self, scene: &Scene, view: Option<View>, path: &Path) -> Result<()> {
        self.format.check_holds_a_moment()?;
        // States go quicker as bytes.
        let is_plain_board =
            self.format == Format::Board(BoardFormat::Csv) && scene.shown().is_none() && !self.hides_water();
        if self.format.holds_values() && !is_plain_board {
            return self.fill_with_sheet(
                &scene.sheet(board_rect(scene)?, self.hides_water()),
                &scene.georeference(),
                &[],
            );
        }
        let view = |medium| view.unwrap_or_else(|| scene.view_of(scene.extent(), Framing::default(), medium));
        let file = &mut self.file;
        match self.format {
            Format::Png => write_png(file, &scene.subject(Colouring::default()), &view(Medium::Still)),
            Format::Gif => {
                let view = view(Medium::Gif);
                let mut animation = Animation::new(file, &view, 1.0)?;
                animation.add(film_frame(&scene.subject(Colouring::default()), &view)?)?;
                animation.finish().map(drop)
            }
            format => {
                let rule_name = golly::rule_name_beside(&self.storage, scene, path);
                self.zipped_if_asked(|mut out| write_text(format, &mut out, scene, path, &rule_name))
            }
        }
    }
}

/// Gives a raster that has been written its coordinate system, or says that it has none.
fn carry_system(
    storage: &Storage,
    format: Format,
    path: &Path,
    place: &Georeference,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let (text, advice) = match (format, place.projection()) {
        (Format::AsciiGrid, Some(projection)) => {
            return storage.write(&sidecars::unzipped(path).with_extension("prj"), projection.as_bytes());
        }
        (Format::AsciiGrid, None) if place.has_a_system() => {
            ("the projection is not in this file", "write a .tif to keep it")
        }
        // ArcInfo's older notation has no brackets, and no place in a GeoTIFF.
        (Format::GeoTiff, Some(projection)) if !projection.contains('[') => {
            ("the projection of the .prj is not in this file", "write an .asc to keep it")
        }
        _ => return Ok(()),
    };
    notes.push(Note::new(text).adjust(Setting::Output, advice).in_file(path.display()));
    Ok(())
}

fn write_text(format: Format, out: &mut impl Write, scene: &Scene, path: &Path, rule_name: &str) -> Result<()> {
    match format {
        Format::Rle => write_rle(out, scene, rule_name),
        Format::Macrocell => write_macrocell(out, scene, rule_name),
        Format::Weave => write_weave(out, scene),
        Format::Board(board) => write_board(out, scene, board),
        Format::GollyRule => {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            let name = file_name
                .split('.')
                .next()
                .unwrap_or_default()
                .replace(|c: char| c.is_whitespace() || c.is_control(), "_");
            Ok(out.write_all(golly::rule_file_text(scene, &name)?.as_bytes())?)
        }
        _ => unreachable!("the others are pictures and sheets"),
    }
}

/// What a `.weave` holds, before it is zipped.
pub fn write_weave(out: &mut impl Write, scene: &Scene) -> Result<()> {
    Format::Weave.check(scene, Framing::default())?;
    weave::write_front(out, scene)?;
    let rule_name = &golly::rule_name(scene);
    if scene.world.rect().is_some() { write_rle(out, scene, rule_name) } else { write_macrocell(out, scene, rule_name) }
}

/// `rule_name` is what its header calls the rule.
pub fn write_rle(out: &mut impl Write, scene: &Scene, rule_name: &str) -> Result<()> {
    let world = &scene.world;
    if world.rect().is_none() {
        check_count(world.population(), "live cells")?;
    }
    let rect = world.rect().or_else(|| world.bounds()).unwrap_or_default();
    let mut writer = rle::Writer::new(out, rect, &header::of_run(scene, rect, rule_name))?;
    world.for_each_row(&mut |x, y, cells| writer.row(x, y, cells));
    Ok(writer.finish()?)
}

fn write_macrocell(out: &mut impl Write, scene: &Scene, rule_name: &str) -> Result<()> {
    Ok(macrocell::write(out, &scene.world.to_quadtree()?, &header::of_run(scene, scene.home(), rule_name))?)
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

/// What the user should know about a file that has been written.
fn caveats(storage: &Storage, format: Format, scene: &Scene, path: &Path) -> Vec<Note> {
    match format {
        Format::GollyRule => golly::rule_file_notes(scene, path),
        Format::Rle | Format::Macrocell => {
            let lost_map =
                scene.map.as_ref().map(|_| Note::loss("the map is not in this file; save a .weave to keep it"));
            let kept = scene.ruleset.rule.layers().iter().filter(|info| info.role != Role::Derived);
            let names: Vec<String> = kept.map(|info| format!("`{}`", info.name)).collect();
            let lost_layers = (!names.is_empty())
                .then(|| Note::loss(format!("it holds no layers; save a .weave to keep {}", names.join(", "))));
            lost_map
                .into_iter()
                .chain(lost_layers)
                .chain(golly::pattern_notes(storage, scene, path, format == Format::Macrocell))
                .collect()
        }
        Format::Board(BoardFormat::Cells | BoardFormat::Digits) => scene.cells_only().into_iter().collect(),
        _ => Vec::new(),
    }
}
