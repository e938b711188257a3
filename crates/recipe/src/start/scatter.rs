//! Lays library patterns at random places on land. The boards that seeds give depend on the order of its draws.

use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::{Grid, Progress, Random, Rect, Stream, Turn, World};
use cellweave_scene::patterns;
use cellweave_scene::patterns::Classic;

const MAX_COUNT: u32 = 1_000_000;
/// Tries for a place with nothing around it, and tries in all.
const TRIES_APART: usize = 400;
const TRIES: usize = 16_000;
/// The same pattern gets several tries, so that large ones are not crowded out by small ones.
const TRIES_EACH: usize = 20;

pub fn scatter(world: &mut World, home: Rect, count: u32, progress: &Progress, notes: &mut Vec<Note>) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    if count > MAX_COUNT {
        return Err(
            Error::limit(format!("{count} patterns are too many to scatter")).cure(format!("choose up to {MAX_COUNT}"))
        );
    }
    let upright = patterns::ALL[..patterns::SCATTERED].iter().map(Classic::grid);
    let grids: Vec<Grid> = upright.flat_map(|grid| Turn::ALL.map(|turn| grid.turned(turn))).collect();
    let mut random = Random::new(world.seed(), Stream::Scatter, 0, 0);
    for laid in 0..count {
        progress.check()?;
        let Some((grid, rect)) = find_place(world, home, &grids, &mut random) else {
            notes.push(Note::new(format!("only {laid} of {count} patterns found room on land")));
            break;
        };
        world.overlay_grid(rect.x, rect.y, grid);
    }
    Ok(())
}

fn find_place<'a>(world: &World, home: Rect, grids: &'a [Grid], random: &mut Random) -> Option<(&'a Grid, Rect)> {
    let mut grid = &grids[0];
    for tries in 0..TRIES {
        if tries.is_multiple_of(TRIES_EACH) {
            grid = &grids[random.index(grids.len())];
        }
        let x = home.x + random.between(0, (home.width - grid.width as i64).max(0));
        let y = home.y + random.between(0, (home.height - grid.height as i64).max(0));
        let rect = grid.rect_at(x, y);
        let is_on_land =
            || rect.cells().zip(&grid.cells).all(|((x, y), &state)| state == 0 || world.is_habitable(x, y));
        let is_apart = || rect.grown(2).cells().all(|(x, y)| world.get(x, y) == 0);
        if home.encloses(rect) && is_on_land() && (tries >= TRIES_APART || is_apart()) {
            return Some((grid, rect));
        }
    }
    None
}
