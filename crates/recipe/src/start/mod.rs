//! Lays the first cells on a world.

pub(crate) mod placing;
mod scatter;

use crate::flags::Start;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{self as engine, Edges, Field, Grid, Lay, Pattern, Point, Progress, World};
use cellweave_exchange::OpenedFile;
use cellweave_formats::raster::Coordinates;
use cellweave_formats::{Anchor, Content, PatternFile};
use cellweave_scene::{Provenance, Scene, patterns};
use cellweave_storage::Storage;
use placing::{Position, lay, lay_on, shades_in};
use scatter::scatter;
use std::path::{Path, PathBuf};

/// Lays a start that names no file on an empty world.
pub fn lay_start(
    scene: &mut Scene,
    storage: &Storage,
    start: &Start,
    progress: &Progress,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let ruleset = scene.ruleset.clone();
    lay_start_by(scene, storage, &ruleset.laying(progress), start, None, progress, notes)
}

/// The same for any start: `file` is the one that it names, and `laying` stands for the ruleset's start rule.
pub(crate) fn lay_start_by(
    scene: &mut Scene,
    storage: &Storage,
    laying: Lay,
    start: &Start,
    file: Option<&OpenedFile>,
    progress: &Progress,
    notes: &mut Vec<Note>,
) -> Result<()> {
    scene.provenance = Provenance {
        handmade: start.is_handmade() || file.is_some(),
        soup: start.random,
        file: file.and_then(|file| file.path.clone()),
        comments: file.map(|file| file.pattern.comments[..].into()).unwrap_or_default(),
    };
    if !start.replaces_own() && file.is_none() {
        lay_own_start(scene, laying, notes)?;
    }
    let read = |text| Placed::read(text, scene, storage, &start.place_folder, notes);
    let placed: Vec<Placed> = start.place.iter().map(String::as_str).map(read).collect::<Result<_>>()?;
    let mut patterns = file.map(|file| &file.pattern).into_iter().chain(placed.iter().map(|placed| &placed.file));
    if patterns.any(|pattern| shades_in(pattern, scene).is_some()) {
        clear_own_start_of_the_layer(scene);
    }
    let home = scene.home();
    let world = &mut scene.world;
    let max_state = world.rule().max_state();
    if let Some(density) = start.random {
        engine::lay_soup(world, home, density, world.seed());
    }
    if start.fill {
        let row = vec![max_state; home.width as usize];
        (home.y..home.bottom()).for_each(|y| world.write_row(home.x, y, &row));
    }
    if start.diagonal {
        (0..home.width.min(home.height)).for_each(|i| world.set(home.x + i, home.y + i, max_state));
    }
    if let Some(file) = file {
        lay_file(scene, file, notes)?;
        notes.extend(
            doubt_of_a_picture(&file.pattern, max_state)
                .filter(|_| !start.invert)
                .map(|note| note.in_file(&file.label)),
        );
    }
    let world = &mut scene.world;
    if let Some(board) = &start.board {
        lay_board(world, board, Position::Own(Anchor::Board), notes)?;
    }
    if !start.cells.is_empty() {
        let mut listed = Pattern::default();
        start.cells.iter().for_each(|&((x, y), state)| listed.push(x, y, 1, state));
        lay(world, &PatternFile::of(listed, Anchor::World), Position::Own(Anchor::World), "`cells` in [start]", notes)?;
    }
    for Placed { text, name, file, top_left } in placed {
        let laid = lay_on(scene, &file, Position::TopLeft(top_left), text, notes);
        let has_cells = laid.map_err(|error| off_the_map(scene, top_left, text).unwrap_or(error))?;
        if !has_cells {
            notes.push(no_cells(&file).in_file(name));
        }
    }
    scatter(&mut scene.world, home, start.scatter.unwrap_or(0), progress, notes)?;
    if start.invert {
        for y in home.y..home.bottom() {
            let row: Vec<u8> = scene.world.read(home.row(y)).cells.iter().map(|state| max_state - state).collect();
            scene.world.write_row(home.x, y, &row);
        }
    }
    Ok(())
}

/// Puts a board in place of all the cells. On the infinite plane, one of the extent's size lies
/// where that did, and any other in the middle. If it fails, nothing has changed.
pub fn replace_cells(scene: &mut Scene, board: &Grid, notes: &mut Vec<Note>) -> Result<()> {
    let extent = scene.extent();
    let fills_the_extent = board.size() == extent.size();
    let position =
        if fills_the_extent { Position::TopLeft((extent.x, extent.y)) } else { Position::Own(Anchor::Board) };
    let mut world = scene.world.clone();
    world.clear();
    lay_board(&mut world, board, position, notes)?;
    scene.world = world;
    scene.provenance.handmade = true;
    Ok(())
}

fn lay_file(scene: &mut Scene, file: &OpenedFile, notes: &mut Vec<Note>) -> Result<()> {
    let anchor = match (file.pattern.anchor, &file.saved) {
        (Anchor::Golly(x, y), Some(saved)) => {
            let is_of_the_plane = saved.edges()? == Some(Edges::Infinite);
            let old @ (old_x, old_y) = if is_of_the_plane { (0, 0) } else { saved.size().middle() };
            let new @ (new_x, new_y) = scene.world.middle();
            let (dx, dy) = scene.shift_between(old, new);
            Anchor::Golly(x + old_x + dx - new_x, y + old_y + dy - new_y)
        }
        (anchor, _) => anchor,
    };
    let missing = file.raster().map_or(0, |raster| raster.values.iter().filter(|value| value.is_nan()).count());
    if missing > 0 && scene.map.is_none() {
        let note = Note::new(format!("{missing} values are missing, and those cells begin in state 0"));
        notes.push(note.adjust(Setting::Map, "to keep them so, give it as the map too").in_file(&file.label));
    }
    let has_cells = lay_on(scene, &file.pattern, Position::Own(anchor), &file.label, notes)?;
    if !has_cells && file.saved.is_none() {
        notes.push(no_cells(&file.pattern).in_file(&file.label));
    }
    Ok(())
}

fn lay_own_start(scene: &mut Scene, laying: Lay, notes: &mut Vec<Note>) -> Result<()> {
    engine::lay_start(&mut scene.world, scene.size, laying)?;
    if let Some(pattern) = scene.ruleset.pattern.clone() {
        let label = format!("the `pattern` of {}", scene.ruleset.source.label());
        lay_on(scene, &pattern, Position::Own(Anchor::Centre), &label, notes)?;
    }
    Ok(())
}

/// Shades take the place of the shown layer's start rule, as other patterns take that of the cells'.
fn clear_own_start_of_the_layer(scene: &mut Scene) {
    let Some((layer, info)) = scene.shown().zip(scene.shown_layer()) else { return };
    if !scene.given.layers.contains_key(&info.name) {
        let blank = Field::blank(info.range, scene.size);
        scene.world.lay_field(layer, blank.into(), (0, 0));
    }
}

/// What `PATTERN@X,Y` says.
struct Placed<'a> {
    text: &'a str,
    name: &'a str,
    file: PatternFile,
    top_left: Point,
}

impl<'a> Placed<'a> {
    fn read(text: &'a str, scene: &Scene, storage: &Storage, folder: &Path, notes: &mut Vec<Note>) -> Result<Self> {
        let malformed = || {
            Error::new(format!("`{text}` is not a pattern and a place"))
                .cure("write glider@10,20, or on a map glider@12.5E,42N")
        };
        let (name, place) = text.rsplit_once('@').ok_or_else(malformed)?;
        let (first, second) = place.split_once(',').ok_or_else(malformed)?;
        let parts = [first.trim(), second.trim()];
        let top_left = if let [Ok(x), Ok(y)] = parts.map(str::parse) {
            (x, y)
        } else {
            let coordinates = coordinates(parts).ok_or_else(malformed)?;
            let no_map = || {
                Error::new(format!("`{text}` is a place on a map, but there is no map"))
                    .adjust(Setting::Map, "give one")
            };
            scene.place().ok_or_else(no_map)?.cell_at(coordinates, scene.size)
        };
        let file = match placed_file(storage, text, folder).filter(|_| !scene.ruleset.stamps.has_own(name)) {
            Some(path) => OpenedFile::read(storage, &path, notes)?.pattern,
            None => PatternFile::of(Pattern::from_grid(&scene.ruleset.stamps.grid(name)?), Anchor::Centre),
        };
        Ok(Self { text, name, file, top_left })
    }
}

/// A map cannot be made larger. More likely the place is in degrees where the map is in metres, or lacks its letters.
fn off_the_map(scene: &Scene, (x, y): Point, text: &str) -> Option<Error> {
    let place = scene.place().filter(|_| !scene.home().contains(x, y))?;
    let (extent, size) = (place.extent(scene.size), scene.size);
    let error = Error::new(format!("`{text}` is outside the map, which has {size} cells and lies at {extent}"));
    let corner = format!("@{}E,{}N", extent.west, extent.north);
    Some(error.cure(format!("give a cell or the map's own coordinates; its top left is both @0,0 and {corner}")))
}

fn lay_board(world: &mut World, board: &Grid, position: Position, notes: &mut Vec<Note>) -> Result<()> {
    let file = PatternFile { size: board.size(), ..PatternFile::of(Pattern::from_grid(board), Anchor::Board) };
    lay(world, &file, position, "the array of cells", notes).map(drop)
}

fn no_cells(file: &PatternFile) -> Note {
    Note::new(match file.content {
        Content::Picture(_) => {
            "it gives no live cell, since only bright pixels are alive; if its values are classes such as 0, 1 and 2, \
             convert it with gdal_translate IN.png OUT.tif, whose values are taken as they are"
        }
        _ => "it has no live cell",
    })
}

/// For what may be dark ink on white paper.
fn doubt_of_a_picture(file: &PatternFile, max_state: u8) -> Option<Note> {
    let Content::Picture(picture) = &file.content else { return None };
    let states = picture.states(max_state).cells;
    let brightest = states.iter().filter(|&&state| state == max_state).count();
    let note = Note::new("bright pixels are alive, and most of these are bright");
    (!picture.is_on_clear && 2 * brightest > states.len())
        .then(|| note.adjust(Setting::Inversion, "for the dark ones, invert it"))
}

/// The file that `PATTERN@X,Y` names, unless it is meant for a built-in pattern.
pub(crate) fn placed_file(storage: &Storage, text: &str, folder: &Path) -> Option<PathBuf> {
    let (name, _) = text.rsplit_once('@')?;
    let path = folder.join(name);
    (patterns::find(name).is_err() && (storage.exists(&path) || name.contains(['.', '/']))).then_some(path)
}

/// Two parts such as `12.5E` and `42N`, in either order.
fn coordinates(parts: [&str; 2]) -> Option<Coordinates> {
    let towards =
        |letter: char| parts.iter().find_map(|part| part.to_uppercase().strip_suffix(letter)?.parse::<f64>().ok());
    let along = |ahead: char, back: char| towards(ahead).or(towards(back).map(|distance| -distance));
    Some(Coordinates { east: along('E', 'W')?, north: along('N', 'S')? })
}
