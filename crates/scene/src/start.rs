//! Lays the first cells on a world.

use crate::{Scene, Start, open, patterns};
use cellweave_core::internal::{Grid, Layer, Pattern, Progress, Random, Rect, Result, Sheet, Stream, soup_row};
use cellweave_core::{Error, World};
use cellweave_formats::{Anchor, Cells, Document};
use std::path::Path;

/// The most cells that a file may lay one by one on the infinite plane.
const MAX_LOOSE: u128 = 1 << 31;
const MAX_SCATTER: u32 = 1_000_000;

/// Fills a rectangle with a soup.
pub fn fill_random(world: &mut World, rect: Rect, density: f64, seed: u64) {
    let mut row = vec![0; rect.width as usize];
    for y in 0..rect.height {
        soup_row(seed, y, density, world.rule().max_state, &mut row);
        world.write_row(rect.x, rect.y + y, &row);
    }
}

impl Scene {
    /// Lays the ruleset's own start on an empty world.
    pub fn lay_own_start(&mut self, progress: &Progress, notices: &mut Vec<String>) -> Result<()> {
        let entry = self.entry.clone();
        let home = self.home();
        if entry.info.has_start_rule {
            let sheet = Sheet {
                width: self.size.0,
                height: self.size.1,
                seed: self.world.seed(),
                map: self.world.ground().map.clone(),
            };
            self.world.write(home.x, home.y, &entry.lay(Layer::Start, sheet, progress)?);
        }
        let label = format!("the `pattern` of {}", entry.source.label());
        entry.pattern.iter().try_for_each(|pattern| lay(&mut self.world, pattern, Anchor::Centre, &label, notices))
    }

    /// Lays what the user asked for, on an empty world. Files to place are found from `folder`.
    pub(crate) fn lay_start(
        &mut self,
        start: &Start,
        file: Option<&open::Opened>,
        folder: &Path,
        progress: &Progress,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        if !start.replaces_own() {
            self.lay_own_start(progress, notices)?;
        }
        let home = self.home();
        let world = &mut self.world;
        let max_state = world.rule().max_state;
        if let Some(density) = start.random {
            fill_random(world, home, density, world.seed());
        }
        if start.fill {
            (home.y..home.bottom()).for_each(|y| world.write_row(home.x, y, &vec![max_state; home.width as usize]));
        }
        if start.diagonal {
            (0..home.width.min(home.height)).for_each(|i| world.set(home.x + i, home.y + i, max_state));
        }
        if let Some(file) = file {
            lay(world, &file.document, file.document.anchor, &file.label, notices)?;
        }
        lay(world, &listed(&start.cells)?, Anchor::World, "`cells` in [start]", notices)?;
        for place in &start.place {
            lay_placed(world, place, folder, notices)?;
        }
        scatter(world, home, start.scatter.unwrap_or(0), notices)?;
        if start.invert {
            for y in home.y..home.bottom() {
                let row: Vec<u8> =
                    world.read(Rect { y, height: 1, ..home }).cells.iter().map(|s| max_state - s).collect();
                world.write_row(home.x, y, &row);
            }
        }
        Ok(())
    }
}

fn listed(cells: &[Vec<i64>]) -> Result<Document> {
    let mut pattern = Pattern::default();
    for cell in cells {
        const FAR: i64 = 1 << 60;
        match (&cell[..], cell.get(2).unwrap_or(&1)) {
            (&[x @ ..FAR, y @ ..FAR] | &[x @ ..FAR, y @ ..FAR, _], &state @ 0..=255) if x.min(y) > -FAR => {
                pattern.push(x, y, 1, state as u8)
            }
            _ => {
                return Err(
                    Error::new(format!("{cell:?} in [start] is not a cell")).cure("write [x, y] or [x, y, state]")
                );
            }
        }
    }
    Ok(Document { cells: Cells::Loose(pattern), ..Document::default() })
}

fn lay_placed(world: &mut World, place: &str, folder: &Path, notices: &mut Vec<String>) -> Result<()> {
    let malformed = || {
        Error::new(format!("`{place}` is not a pattern and a place"))
            .cure("write glider@10,20, or on a map glider@12.5E,42N")
    };
    let (name, x, y) = place
        .rsplit_once('@')
        .and_then(|(name, at)| at.split_once(',').map(|(x, y)| (name, x.trim(), y.trim())))
        .ok_or_else(malformed)?;
    let along = |signs: [char; 2]| {
        let signed =
            |text: &str, sign, by: f64| Some(text.to_uppercase().strip_suffix(sign)?.parse::<f64>().ok()? * by);
        [x, y].into_iter().find_map(|text| signed(text, signs[0], 1.0).or_else(|| signed(text, signs[1], -1.0)))
    };
    let (x, y) = match (x.parse(), y.parse(), along(['E', 'W']).zip(along(['N', 'S'])), &world.ground().map) {
        (Ok(x), Ok(y), ..) => (x, y),
        (.., Some((east, north)), Some(map)) => map.place.cell(east, north),
        (.., Some(_), None) => {
            return Err(
                Error::new(format!("`{place}` is a place on a map, but there is no map")).cure("give one with --map")
            );
        }
        _ => return Err(malformed()),
    };
    let path = folder.join(name);
    let document = match patterns::find(name) {
        Ok(classic) => Document { cells: Cells::Loose(Pattern::from_grid(&classic.grid())), ..Document::default() },
        Err(_) if path.exists() || name.contains(['.', '/']) => open::pattern(&path, notices)?.document,
        Err(error) => return Err(error),
    };
    lay_at(world, &document, place, notices, |rect| (x.saturating_sub(rect.x), y.saturating_sub(rect.y)))
}

fn lay(world: &mut World, document: &Document, anchor: Anchor, label: &str, notices: &mut Vec<String>) -> Result<()> {
    let (middle_x, middle_y) = world.rect().map_or((0, 0), |rect| (rect.width / 2, rect.height / 2));
    lay_at(world, document, label, notices, |rect| match anchor {
        Anchor::Centre | Anchor::Board => (middle_x - rect.width / 2, middle_y - rect.height / 2),
        Anchor::Golly(x, y) => (middle_x + x, middle_y + y),
        Anchor::World => (0, 0),
    })
}

/// Lays a file's live cells, moved by what `offset` makes of the rectangle that the file takes up.
fn lay_at(
    world: &mut World,
    document: &Document,
    label: &str,
    notices: &mut Vec<String>,
    offset: impl Fn(Rect) -> (i64, i64),
) -> Result<()> {
    let max_state = world.rule().max_state;
    let spread = &mut None;
    let tree = &mut None;
    let (pattern, highest) = match &document.cells {
        Cells::Loose(pattern) => (Some(pattern), pattern.max_state()),
        Cells::Brightness(grid) => {
            let cells =
                grid.cells.iter().map(|&level| ((u32::from(level) * u32::from(max_state) + 127) / 255) as u8).collect();
            (Some(&*spread.insert(Pattern::from_grid(&Grid { cells, ..*grid }))), max_state)
        }
        Cells::Tree(quadtree) => {
            *tree = Some(World::from_quadtree(world.rule().clone(), quadtree));
            (None, quadtree.max_state())
        }
    };
    let refuse = |cause: String, cure: String| Err(Error::new(cause).cure(cure).in_file(label));
    if highest > max_state {
        let cause = format!("it has cells in state {highest}, but the ruleset's max_state is {max_state}");
        return refuse(cause, "choose a ruleset with more states, with -r".into());
    }
    let Some(live) = pattern.map_or_else(|| tree.as_ref()?.bounds(), Pattern::bounds) else { return Ok(()) };
    let declared = Rect::new(0, 0, document.size.0.max(live.right()), document.size.1.max(live.bottom()));
    let (dx, dy) = offset(if document.size == (0, 0) && document.anchor != Anchor::Centre { live } else { declared });
    let placed = live.moved(dx, dy);
    let room = world.rect().unwrap_or(Rect::default().grown(cellweave_core::internal::PLANE_LIMIT));
    if room.intersection(placed) != Some(placed) || placed.right() == i64::MAX || placed.bottom() == i64::MAX {
        let Rect { x, y, width, height } = placed;
        let cause = format!(
            "its live cells, {width} x {height} from ({x}, {y}), do not fit the world of {} x {}",
            room.width, room.height
        );
        return refuse(cause, "choose a larger world with --size, or --edges infinite".into());
    }
    if let Some(tree) =
        tree.as_ref().filter(|_| world.rect().is_none() && (dx, dy) == (0, 0) && world.bounds().is_none())
    {
        world.copy_cells(tree, 0, 0);
        return Ok(());
    }
    let cells = pattern.map_or_else(|| tree.as_ref().map_or(0, World::population), Pattern::extent);
    if world.rect().is_none() && cells > MAX_LOOSE {
        return refuse(
            format!("it has {cells} cells, past the limit of {MAX_LOOSE}"),
            "open it alone, as a macrocell file".into(),
        );
    }
    let mut cleared = 0;
    let mut visit = |x: i64, y: i64, cells: &[u8]| cleared += world.overlay_row(x + dx, y + dy, cells);
    pattern.iter().for_each(|pattern| pattern.for_each_row(&mut visit));
    tree.iter().for_each(|tree| tree.for_each_row(&mut visit));
    if cleared > 0 {
        let places =
            [(world.ground().map.is_some(), "water"), (world.edges() == cellweave_core::Edges::Rim, "the rim")];
        let places: Vec<&str> = places.iter().filter(|place| place.0).map(|place| place.1).collect();
        notices.push(format!("{label}: {cleared} live cells fell on {} and were cleared", places.join(" or ")));
    }
    Ok(())
}

/// Lays library patterns, turned at random, where all their cells are on land. Places with nothing around come first.
fn scatter(world: &mut World, home: Rect, count: u32, notices: &mut Vec<String>) -> Result<()> {
    const TRIES: usize = 400;
    if count > MAX_SCATTER {
        return Err(
            Error::new(format!("{count} patterns are too many to scatter")).cure(format!("choose up to {MAX_SCATTER}"))
        );
    }
    let grids: Vec<Grid> = patterns::ALL[..patterns::SCATTERED].iter().map(patterns::Classic::grid).collect();
    let grids: Vec<Grid> = grids.iter().flat_map(|grid| (0..8).map(|turn| grid.turned(turn))).collect();
    let mut random = Random::new(world.seed(), Stream::Scatter, 0, 0);
    for laid in 0..count {
        let mut grid = &grids[0];
        let place = (0..40 * TRIES).find_map(|tries| {
            // The same pattern gets several tries, so that large ones are not crowded out by small ones.
            grid = if tries % 20 == 0 { &grids[random.index(grids.len())] } else { grid };
            let spare_x = home.width - grid.width as i64;
            let spare_y = home.height - grid.height as i64;
            let rect =
                grid.rect_at(home.x + random.between(0, spare_x.max(0)), home.y + random.between(0, spare_y.max(0)));
            let on_land = spare_x.min(spare_y) >= 0
                && rect.cells().zip(&grid.cells).all(|((x, y), &s)| s == 0 || world.is_habitable(x, y));
            (on_land && (tries >= TRIES || rect.grown(2).cells().all(|(x, y)| world.get(x, y) == 0))).then_some(rect)
        });
        let Some(rect) = place else {
            notices.push(format!("only {laid} of {count} patterns found room on land"));
            break;
        };
        (0..grid.height).for_each(|y| _ = world.overlay_row(rect.x, rect.y + y as i64, grid.row(y)));
    }
    Ok(())
}
