//! Finds as files. This is for jobs.

use crate::files::free_path;
use cellweave_census::Object;
use cellweave_diagnostic::Result;
use cellweave_engine::Rect;
use cellweave_exchange::ObjectExport;
use cellweave_protocol::ObjectView;
use cellweave_scene::Scene;
use cellweave_storage::Storage;

pub struct Shared {
    pub rle: String,
    pub message: String,
}

/// Writes an object's GIF and its RLE, under a new name in the current folder.
pub fn share(storage: &Storage, object: &Object, scene: &Scene) -> Result<Shared> {
    let stem = format!("{}-{}-p{}", scene.safe_name(), object.kind().name().replace(' ', "-"), object.period);
    let [gif_path, rle_path] = free_path(storage, &stem, ["gif", "rle"]);
    let export = ObjectExport::new(object, scene)?;
    let mut gif = storage.create(&gif_path)?;
    export.write_gif(&mut gif).map_err(|error| error.in_file(gif_path.display()))?;
    gif.commit()?;
    let rle = export.rle_for_a_forum();
    storage.write(&rle_path, rle.as_bytes())?;
    let message = format!("Exported {} and its .rle, which is on the clipboard too", storage.shown(&gif_path));
    Ok(Shared { rle, message })
}

/// Lays objects in rows on an empty plane, each with room around it.
pub fn lay_out(shelf: &[ObjectView], plane: &mut Scene) {
    /// It is even, as are all the steps, so that each object keeps its place among the blocks.
    const GAP: i64 = 6;
    let room_for = |find: &ObjectView| {
        let bounds = find.object.cells.bounds().unwrap_or_default();
        let even = |side: i64| side + side % 2;
        Rect::new(0, 0, even(bounds.right()) + GAP, even(bounds.bottom()) + GAP)
    };
    let area: u128 = shelf.iter().map(|find| room_for(find).area()).sum();
    let row_width = (2 * area).isqrt() as i64;
    let mut place = (0, 0);
    let mut next_row = 0;
    for find in shelf {
        if place.0 > row_width {
            place = (0, next_row);
        }
        let room = room_for(find).moved(place.0, place.1);
        plane.world.write_sparse(&find.object.cells.moved(room.x, room.y));
        place.0 = room.right();
        next_row = next_row.max(room.bottom());
    }
}
