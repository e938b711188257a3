//! The size and the edges of a run's world, once its ruleset and its rasters are known.

use crate::precedence::description::{Description, Fallback};
use crate::start::placing;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{Edges, Rule, Size};
use cellweave_formats::PatternFile;
use cellweave_formats::suffix::Bounds;
use cellweave_scene::{DEFAULT_BOUNDS, LoadedRuleset, WorldInputs, WorldOptions};

/// Empty cells on each side of a pattern whose torus stands in for the plane.
const MARGIN: u64 = 256;

pub fn world_of_run(
    description: &Description,
    ruleset: &LoadedRuleset,
    inputs: &WorldInputs,
    notes: &mut Vec<Note>,
) -> Result<Bounds> {
    let wanted = description.world.or(WorldOptions::of(ruleset, inputs.size().is_some())).unwrap_or(DEFAULT_BOUNDS);
    let Some(size) = inputs.size() else { return Ok(for_the_pattern(wanted, description, ruleset, notes)) };
    if inputs.given.size.is_some() && description.insists_on_size && size != wanted.size {
        let cause = format!("the world cannot be {} cells, since its rasters have {size}", wanted.size);
        return Err(Error::new(cause).adjust(Setting::Crop, "leave out the size, or choose a part of them"));
    }
    if inputs.given.size.is_some() && wanted.edges == Edges::Infinite && !ruleset.rule.has_layers() {
        let error = Error::new("the world cannot be infinite: a raster has a border");
        return Err(error.adjust(Setting::Edges, "choose other edges, such as dead"));
    }
    Ok(Bounds { size, ..wanted })
}

/// A pattern that says nothing of its world may get the plane in place of the usual one.
fn for_the_pattern(usual: Bounds, description: &Description, ruleset: &LoadedRuleset, notes: &mut Vec<Note>) -> Bounds {
    let (Some(file), Some(fallback)) = (&description.file, description.fallback) else { return usual };
    let of_organisms = description.organisms.as_ref().map(|_| "organisms need a border");
    let need_for_a_border = ruleset.rule.need_for_a_border().or(of_organisms);
    if let (Fallback::PlaneOrTorus, Some(why)) = (fallback, need_for_a_border) {
        let size = roomy_size(&file.pattern, &ruleset.rule);
        let note =
            Note::new(format!("it is meant for the infinite plane, but {why}, so it opens on a torus of {size}"));
        notes.push(note.adjust(Setting::Shape, "you can choose another world").in_file(&file.label));
        return Bounds { size, edges: Edges::Torus };
    }
    if usual.edges == Edges::Infinite {
        return usual;
    }
    let allows_the_plane = need_for_a_border.is_none();
    let fits = placing::fits(&file.pattern, &ruleset.rule, usual.size);
    let prefers_the_plane = fallback == Fallback::Plane && ruleset.info.edges.is_none();
    let plane = Bounds { edges: Edges::Infinite, ..usual };
    let (bounds, text) = match (allows_the_plane, fits) {
        (true, false) => {
            (plane, format!("it does not fit the world of {}, so it opens on the infinite plane", usual.size))
        }
        (true, true) if prefers_the_plane => return plane,
        (_, true) => {
            (usual, format!("it names no world, so it gets one of {} with {} edges", usual.size, usual.edges.name()))
        }
        (false, false) => return usual,
    };
    notes.push(Note::new(text).adjust(Setting::Shape, "you can choose another").in_file(&file.label));
    bounds
}

/// Its sides are even, as blocks need.
fn roomy_size(file: &PatternFile, rule: &Rule) -> Size {
    let live = placing::around_the_middle(file, rule).unwrap_or_default();
    let side = |low: i64, high: i64| {
        let half = low.unsigned_abs().max(high.unsigned_abs()) + MARGIN;
        usize::try_from(2 * half).unwrap_or(usize::MAX)
    };
    Size::new(side(live.x, live.right()), side(live.y, live.bottom()))
}
