//! Writes a scene in the format that a file's name asks for.

use crate::saved::{Saved, write_weave_map};
use crate::{AtomicFile, Colouring, Scene};
use cellweave_core::Error;
use cellweave_core::internal::{Georeference, Rect, Result};
use cellweave_formats::board::Style;
use cellweave_formats::{macrocell, raster, rle, rule_file, rule_string, suffix};
use cellweave_picture::{Animation, View, write_png};
use flate2::write::GzEncoder;
use std::io::Write;
use std::path::Path;

/// The most live cells of the infinite plane in RLE, and the most cells of it in a board.
const MAX_PLANE_CELLS: u128 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Rle,
    Macrocell,
    Weave,
    Board(Style),
    Png,
    Gif,
    GeoTiff,
    AsciiGrid,
    GollyRule,
}

impl Format {
    const EXTENSIONS: [(&str, Self); 12] = [
        ("rle", Self::Rle),
        ("mc", Self::Macrocell),
        ("weave", Self::Weave),
        ("cells", Self::Board(Style::Cells)),
        ("txt", Self::Board(Style::Digits)),
        ("csv", Self::Board(Style::Csv)),
        ("png", Self::Png),
        ("gif", Self::Gif),
        ("tif", Self::GeoTiff),
        ("tiff", Self::GeoTiff),
        ("asc", Self::AsciiGrid),
        ("rule", Self::GollyRule),
    ];
    pub const TERMINAL: Self = Self::Board(Style::Terminal);

    /// The format of a path, and whether it is to be gzipped.
    pub fn of(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let known = Self::EXTENSIONS
            .iter()
            .find(|known| plain.rsplit_once('.').is_some_and(|(_, extension)| extension == known.0));
        match known.map(|known| (known.1, plain != name)) {
            Some((Self::Png | Self::Gif | Self::GeoTiff, true)) | None => {
                let extensions = Self::EXTENSIONS.map(|known| format!(".{}", known.0)).join(", ");
                Err(Error::new("its extension names no format that can be written")
                    .cure(format!("end it in one of {extensions}"))
                    .in_file(path.display()))
            }
            Some((format, zipped)) => Ok((format, zipped || format == Self::Weave)),
        }
    }

    /// Refuses what can be known not to work before the scene has been stepped.
    pub fn check(self, scene: &Scene, scale: Option<f64>) -> Result<()> {
        let max_state = scene.entry.rule.max_state;
        match (self, scene.world.rect()) {
            (Self::Board(style), _) if max_state > style.max_state() => Err(Error::new(format!(
                "this format holds states up to {}, but max_state is {max_state}",
                style.max_state()
            ))
            .cure("write .csv or .rle instead")),
            (Self::Png | Self::Gif, Some(rect)) => scene.view_of(rect, scale).check_size(self == Self::Gif),
            (Self::GollyRule, _) => rule_file::write("", &scene.entry.rule, &[]).map(drop),
            _ => Ok(()),
        }
    }

    /// Writes one of the formats that need no seeking and no view.
    pub fn write_text(self, out: &mut impl Write, scene: &Scene) -> Result<()> {
        let world = &scene.world;
        let extent = scene.extent();
        let too_large = |cells: u128, what: &str| {
            if world.rect().is_none() && cells > MAX_PLANE_CELLS {
                let cause = format!(
                    "the pattern is too large for this format: it has {cells} {what}, past the limit of {MAX_PLANE_CELLS}"
                );
                return Err(Error::new(cause).cure("save it as macrocell, with -o FILE.mc"));
            }
            Ok(())
        };
        match self {
            Self::Weave => {
                write_weave_map(out, world.ground().map.as_deref())?;
                if world.rect().is_some() { Self::Rle } else { Self::Macrocell }.write_text(out, scene)?;
            }
            Self::Rle | Self::Macrocell => {
                let rect = if world.rect().is_some() { extent } else { world.bounds().unwrap_or_default() };
                let position =
                    Some(world.rect().map_or((rect.x, rect.y), |rect| (-(rect.width / 2), -(rect.height / 2))));
                let rule = scene.header_rule();
                let comments = Saved::of(scene).comments();
                let two_states = world.rule().max_state == 1;
                let header = rle::Header {
                    rule: Some(&rule),
                    position,
                    generation: world.generation(),
                    comments: &comments,
                    two_states,
                };
                if self == Self::Macrocell {
                    return Ok(macrocell::write(out, &world.to_quadtree(), &header)?);
                }
                too_large(if world.rect().is_none() { world.population() } else { 0 }, "live cells")?;
                let mut writer = rle::Writer::new(out, rect, &header)?;
                world.for_each_row(&mut |x, y, cells| writer.row(x, y, cells));
                writer.finish()?;
            }
            Self::Board(style) => {
                too_large(extent.area(), "cells in its bounding box")?;
                for y in extent.y..extent.bottom() {
                    style.write_row(out, &world.read(Rect { y, height: 1, ..extent }).cells, world.rule().max_state)?;
                }
            }
            _ => {
                too_large(extent.area(), "cells in its bounding box")?;
                raster::ascii::write(out, &world.read(extent), &georeference(scene))?;
            }
        }
        Ok(())
    }
}

fn georeference(scene: &Scene) -> Georeference {
    let plain = || Georeference { north: scene.extent().height as f64, ..Georeference::default() };
    scene.world.ground().map.as_ref().map_or_else(plain, |map| map.place.clone())
}

/// A file that a scene will be written to.
pub struct Output {
    pub format: Format,
    zipped: bool,
    pub file: AtomicFile,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        let (format, zipped) = Format::of(path)?;
        Ok(Self { format, zipped, file: AtomicFile::create(path)? })
    }

    /// Writes the scene, and leaves the file to be committed. A picture shows `view`, or else all there is.
    pub fn write(mut self, scene: &Scene, view: Option<View>, notices: &mut Vec<String>) -> Result<AtomicFile> {
        let path = self.file.path().to_owned();
        let view = || view.unwrap_or_else(|| scene.view_of(scene.extent(), None));
        let file = &mut self.file;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut write = || match self.format {
            Format::Png => write_png(&mut *file, &scene.subject(Colouring::default()), &view()),
            Format::Gif => {
                let mut animation = Animation::new(&mut *file, &view(), 1.0)?;
                animation.add(&scene.subject(Colouring::default()), &view())?;
                animation.finish().map(drop)
            }
            Format::GeoTiff => {
                scene.view_of(scene.extent(), Some(1.0)).check_size(false)?;
                raster::geotiff::write(&mut *file, &scene.world.read(scene.extent()), &georeference(scene))
            }
            format => {
                let text = |mut out: &mut dyn Write| match format {
                    Format::GollyRule => {
                        let name = name
                            .split('.')
                            .next()
                            .unwrap_or_default()
                            .replace(|c: char| c.is_whitespace() || c.is_control(), "_");
                        Ok(out.write_all(rule_file::write(&name, scene.world.rule(), &scene.look.states)?.as_bytes())?)
                    }
                    _ => format.check(scene, None).and_then(|()| format.write_text(&mut out, scene)),
                };
                if !self.zipped {
                    return text(file);
                }
                let mut zip = GzEncoder::new(&mut *file, flate2::Compression::new(3));
                text(&mut zip)?;
                Ok(zip.finish().map(drop)?)
            }
        };
        write().map_err(|error| error.in_file(path.display()))?;
        self.file.settle()?;
        notices.extend(
            caveats(self.format, scene, &name).into_iter().map(|caveat| format!("{}: {caveat}", path.display())),
        );
        Ok(self.file)
    }
}

/// What the user should know about a file that has been written.
fn caveats(format: Format, scene: &Scene, file_name: &str) -> Vec<String> {
    let world = &scene.world;
    let name = scene.golly_name();
    let mut caveats = Vec::new();
    let rule = world.rule();
    let standard = rule_string::describe(world.rule());
    if format == Format::GollyRule && standard.is_none() && file_name != format!("{name}.rule") {
        caveats.push(format!("saved patterns call this rule `{name}`, so Golly will look for {name}.rule"));
    }
    if !matches!(format, Format::Rle | Format::Macrocell | Format::GollyRule) {
        return caveats;
    }
    if world.ground().map.is_some() && format != Format::GollyRule {
        caveats.push("the map is not in this file; save a .weave to keep it".into());
    }
    let known_to_golly = standard.is_some() || rule_file::obstacle(rule).is_none();
    if known_to_golly && rule.gives_birth_in_empty_space() {
        caveats.push("the rule gives birth in empty space (B0), which Golly runs differently".into());
    }
    if known_to_golly && suffix::golly_lacks(world.edges()) && format != Format::GollyRule {
        caveats.push(format!("Golly has no {} edges, so it will run this with dead ones", world.edges().name()));
    }
    if rule.stencil.radius > 1
        && standard.is_some()
        && (world.edges() == cellweave_core::Edges::Klein || matches!(world.edges(), cellweave_core::Edges::Golly(_)))
    {
        caveats.push(format!("Golly has no {} edges for a radius above 1", world.edges().name()));
    }
    caveats
}
