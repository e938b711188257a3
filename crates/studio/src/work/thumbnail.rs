//! The small picture by which a piece of work is known.

use cellweave_diagnostic::Result;
use cellweave_engine::Size;
use cellweave_picture::{Tiling, View, write_png};
use cellweave_protocol::Picture;
use cellweave_scene::{Colouring, Scene};

/// Cells around a pattern of the infinite plane.
const MARGIN: i64 = 3;

/// All of a scene, as a PNG.
pub fn thumbnail(scene: &Scene) -> Result<Vec<u8>> {
    let Size { width, height } = Picture::SIZE;
    let shown = scene.world.rect().unwrap_or(scene.extent().grown(MARGIN));
    let mut view = View::new(width, height, Tiling::of(&scene.world));
    let (across, down) = view.tiling.extent(shown);
    view.scale = (width as f64 / across).min(height as f64 / down);
    view.centre_on(shown);
    let mut png = Vec::new();
    write_png(&mut png, &scene.subject(Colouring::default()), &view)?;
    Ok(png)
}
