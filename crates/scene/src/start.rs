//! Lays the first cells on a world.

use crate::flags::Start;
use crate::opened::OpenedFile;
use crate::patterns;
use crate::scatter::scatter;
use crate::scene::{Provenance, Scene};
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{self as engine, Edges, Grid, Pattern, Point, Progress, Rect, Size, World};
use cellweave_formats::raster::{Coordinates, Raster};
use cellweave_formats::{Anchor, Content, PatternFile};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// The most cells that a file may lay one by one on the infinite plane.
const MAX_LOOSE: u128 = 1 << 31;

impl Scene {
    /// Lays a start on an empty world. `file` is the one that the start names.
    pub fn lay_start(
        &mut self,
        start: &Start,
        file: Option<&OpenedFile>,
        progress: &Progress,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        self.provenance = Provenance {
            handmade: start.is_handmade() || file.is_some(),
            file: file.and_then(|file| file.path.clone()),
            comments: file.map(|file| file.pattern.comments[..].into()).unwrap_or_default(),
        };
        if !start.replaces_own() && file.is_none() {
            self.lay_own_start(progress, notes)?;
        }
        let home = self.home();
        let world = &mut self.world;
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
            self.lay_file(file, notes)?;
        }
        let world = &mut self.world;
        if !start.cells.is_empty() {
            let mut listed = Pattern::default();
            start.cells.iter().for_each(|&((x, y), state)| listed.push(x, y, 1, state));
            lay(
                world,
                &PatternFile::of(listed, Anchor::World),
                Position::Own(Anchor::World),
                "`cells` in [start]",
                notes,
            )?;
        }
        for text in &start.place {
            self.lay_placed(text, &start.place_folder, notes)?;
        }
        scatter(&mut self.world, home, start.scatter.unwrap_or(0), progress, notes)?;
        if start.invert {
            for y in home.y..home.bottom() {
                let row: Vec<u8> = self.world.read(home.row(y)).cells.iter().map(|state| max_state - state).collect();
                self.world.write_row(home.x, y, &row);
            }
        }
        Ok(())
    }

    fn lay_file(&mut self, file: &OpenedFile, notes: &mut Vec<Note>) -> Result<()> {
        let anchor = match (file.pattern.anchor, &file.saved) {
            (Anchor::Golly(x, y), Some(saved)) => {
                let is_of_the_plane = saved.edges()? == Some(Edges::Infinite);
                let old @ (old_x, old_y) = if is_of_the_plane { (0, 0) } else { saved.size().middle() };
                let new @ (new_x, new_y) = self.world.middle();
                let (dx, dy) = self.shift_between(old, new);
                Anchor::Golly(x + old_x + dx - new_x, y + old_y + dy - new_y)
            }
            (anchor, _) => anchor,
        };
        let missing = file.raster().map_or(0, |raster| raster.values.iter().filter(|value| value.is_nan()).count());
        if missing > 0 && self.map.is_none() {
            let note = Note::new(format!("{missing} values are missing, and those cells begin in state 0"));
            notes.push(note.adjust(Setting::Map, "to keep them so, give it as the map too").in_file(&file.label));
        }
        lay(&mut self.world, &file.pattern, Position::Own(anchor), &file.label, notes)
    }

    fn lay_own_start(&mut self, progress: &Progress, notes: &mut Vec<Note>) -> Result<()> {
        engine::lay_start(&mut self.world, self.size, &self.ruleset.laying(progress))?;
        if let Some(pattern) = &self.ruleset.pattern {
            let label = format!("the `pattern` of {}", self.ruleset.source.label());
            lay(&mut self.world, pattern, Position::Own(Anchor::Centre), &label, notes)?;
        }
        Ok(())
    }

    /// Lays `PATTERN@X,Y`.
    fn lay_placed(&mut self, text: &str, folder: &Path, notes: &mut Vec<Note>) -> Result<()> {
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
            self.place().ok_or_else(no_map)?.cell_at(coordinates)
        };
        let file = match placed_file(text, folder) {
            Some(path) => OpenedFile::read(&path, notes)?.pattern,
            None => PatternFile::of(Pattern::from_grid(&patterns::find(name)?.grid()), Anchor::Centre),
        };
        lay(&mut self.world, &file, Position::TopLeft(top_left), text, notes)
    }
}

/// The file that `PATTERN@X,Y` names, unless it is meant for a built-in pattern.
pub(crate) fn placed_file(text: &str, folder: &Path) -> Option<PathBuf> {
    let (name, _) = text.rsplit_once('@')?;
    let path = folder.join(name);
    (patterns::find(name).is_err() && (path.exists() || name.contains(['.', '/']))).then_some(path)
}

/// Two parts such as `12.5E` and `42N`, in either order.
fn coordinates(parts: [&str; 2]) -> Option<Coordinates> {
    let towards =
        |letter: char| parts.iter().find_map(|part| part.to_uppercase().strip_suffix(letter)?.parse::<f64>().ok());
    let along = |ahead: char, back: char| towards(ahead).or(towards(back).map(|distance| -distance));
    Some(Coordinates { east: along('E', 'W')?, north: along('N', 'S')? })
}

/// Where a file's cells go.
#[derive(Clone, Copy)]
enum Position {
    Own(Anchor),
    TopLeft(Point),
}

impl Position {
    /// How far the cells move, if the file takes up `frame` in its own coordinates.
    fn offset(self, frame: Rect, world: &World) -> Point {
        let (middle_x, middle_y) = world.middle();
        match self {
            Self::Own(Anchor::Centre | Anchor::Board) => (middle_x - frame.width / 2, middle_y - frame.height / 2),
            Self::Own(Anchor::Golly(x, y)) => (middle_x + x, middle_y + y),
            Self::Own(Anchor::World) => (0, 0),
            Self::TopLeft((x, y)) => (x.saturating_sub(frame.x), y.saturating_sub(frame.y)),
        }
    }
}

/// A file's cells in the states of a world's rule.
enum Loose<'a> {
    Rows(Cow<'a, Pattern>),
    Tree(Box<World>),
}

impl<'a> Loose<'a> {
    fn of(content: &'a Content, world: &World) -> Result<Self> {
        let max_state = world.rule().max_state();
        let check = |highest: u8| {
            if highest <= max_state {
                return Ok(());
            }
            let cause = format!("it has cells in state {highest}, but the ruleset's max_state is {max_state}");
            Err(Error::new(cause).adjust(Setting::Ruleset, "choose a ruleset with more states"))
        };
        match content {
            Content::Loose(pattern) => check(pattern.max_state()).map(|()| Self::Rows(Cow::Borrowed(pattern))),
            Content::Tree(tree) => {
                check(tree.max_state()).map(|()| Self::Tree(World::from_quadtree(world.rule().clone(), tree).into()))
            }
            Content::Raster(raster) => {
                let pattern = Pattern::from_grid(&states_of(raster)?);
                check(pattern.max_state()).map(|()| Self::Rows(Cow::Owned(pattern)))
            }
            Content::Brightness(grid) => {
                let nearest_state = |&level: &u8| ((u32::from(level) * u32::from(max_state) + 127) / 255) as u8;
                let grid = Grid { cells: grid.cells.iter().map(nearest_state).collect(), ..*grid };
                Ok(Self::Rows(Cow::Owned(Pattern::from_grid(&grid))))
            }
        }
    }

    fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Rows(pattern) => pattern.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// Lays the live ones over a world's, and returns how many fell where nothing can live.
    fn overlay(&self, world: &mut World, (dx, dy): Point) -> Result<usize> {
        let pattern = match self {
            Self::Rows(pattern) => pattern,
            Self::Tree(tree) => return Ok(world.overlay(tree, dx, dy)),
        };
        let cells = pattern.stored_cells();
        if world.rect().is_none() && cells > MAX_LOOSE {
            return Err(Error::limit(format!("it has {cells} cells, past the limit of {MAX_LOOSE}"))
                .cure("save it as a macrocell file"));
        }
        let mut cleared = 0;
        pattern.for_each_row(|x, y, cells| cleared += world.overlay_row(x + dx, y + dy, cells));
        Ok(cleared)
    }
}

/// A missing value is 0.
fn states_of(Raster { size, values, .. }: &Raster) -> Result<Grid> {
    if let Some(index) = values.iter().position(|&value| !value.is_nan() && f64::from(value as u8) != value) {
        let (x, y) = (index % size.width, index / size.width);
        let cause =
            format!("the value {} at ({x}, {y}) is not a state, which is whole and from 0 to 255", values[index]);
        return Err(Error::new(cause).adjust(Setting::Map, "give it as a layer, or use it as a map"));
    }
    Ok(Grid { width: size.width, height: size.height, cells: values.iter().map(|&value| value as u8).collect() })
}

fn lay(world: &mut World, file: &PatternFile, position: Position, label: &str, notes: &mut Vec<Note>) -> Result<()> {
    let cleared = try_lay(world, file, position).map_err(|error| error.in_file(label))?;
    if cleared > 0 {
        let places = match (world.ground().map.is_some(), world.edges() == Edges::Rim) {
            (true, true) => "water or the rim",
            (true, false) => "water",
            (false, _) => "the rim",
        };
        notes.push(Note::new(format!("{cleared} live cells fell on {places} and were cleared")).in_file(label));
    }
    Ok(())
}

fn try_lay(world: &mut World, file: &PatternFile, position: Position) -> Result<usize> {
    let loose = Loose::of(&file.content, world)?;
    let Some(live) = loose.bounds() else { return Ok(0) };
    // A file that only lists coordinates has no frame but its cells.
    let frame = if file.size == Size::default() && file.anchor != Anchor::Centre {
        live
    } else {
        Rect::new(0, 0, live.right().max(file.size.width as i64), live.bottom().max(file.size.height as i64))
    };
    let (dx, dy) = position.offset(frame, world);
    let placed = live.moved(dx, dy);
    match world.rect() {
        None if !Rect::PLANE.encloses(placed) => Err(engine::past_the_plane().cure("place it nearer")),
        Some(rect) if !rect.encloses(placed) => {
            let Rect { x, y, .. } = placed;
            let cause =
                format!("its live cells, {} from ({x}, {y}), do not fit the world of {}", placed.size(), rect.size());
            Err(Error::new(cause).adjust(Setting::Shape, "choose a larger world, or infinite edges"))
        }
        _ => loose.overlay(world, (dx, dy)),
    }
}
