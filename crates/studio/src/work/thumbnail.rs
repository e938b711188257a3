//! The small picture by which a piece of work is known.

use cellweave_diagnostic::Result;
use cellweave_engine::Size;
use cellweave_picture::{Tiling, View, write_png};
use cellweave_protocol::Picture;
use cellweave_scene::{Colouring, Scene};

/// Cells around a pattern.
const MARGIN: i64 = 6;

/// All that is in a scene, as a PNG.
pub fn thumbnail(scene: &Scene) -> Result<Vec<u8>> {
    let Size { width, height } = Picture::SIZE;
    let has_only_cells = scene.shown().is_none() && scene.map.is_none() && !scene.has_organisms();
    let pattern = scene.world.bounds().filter(|_| has_only_cells).map(|live| live.grown(MARGIN));
    let shown = pattern
        .and_then(|pattern| pattern.intersection(scene.world.rect().unwrap_or(pattern)))
        .unwrap_or(scene.extent());
    let mut view = View::new(width, height, Tiling::of(&scene.world));
    let (across, down) = view.tiling.extent(shown);
    view.scale = (width as f64 / across).min(height as f64 / down);
    view.centre_on(shown);
    let mut png = Vec::new();
    write_png(&mut png, &scene.subject(Colouring::default()), &view)?;
    Ok(png)
}
