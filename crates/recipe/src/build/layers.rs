//! The layers that files give a world, and the size and the place that all its rasters must share.

use crate::flags::RasterSource;
use crate::precedence::{Description, LayerSource};
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::{CellSize, Field, Figures, Frames, LayerInfo, Role, Rule, Size};
use cellweave_exchange::OpenedFile;
use cellweave_formats::raster::{Georeference, Raster};
use cellweave_formats::{Anchor, Content};
use cellweave_scene::{InputLayers, PlacedMap, Scene, Setup};
use cellweave_storage::{Storage, file_label};
use std::path::PathBuf;
use std::sync::Arc;

/// The first raster that had a size, and the first that had a place, each with what messages call it.
#[derive(Default)]
struct Agreement {
    size: Option<(Size, String)>,
    place: Option<(Georeference, String)>,
}

/// `file` is the run's start, which has been cropped.
pub fn read_layers(
    storage: &Storage,
    description: &Description,
    file: Option<&OpenedFile>,
    map: Option<&PlacedMap>,
    rule: &Rule,
    notes: &mut Vec<Note>,
) -> Result<InputLayers> {
    let mut given = InputLayers::default();
    let mut agreement = Agreement::default();
    if let Some(PlacedMap { map, place, file, .. }) = map {
        agreement.add(map.size, Some(place), &file.as_deref().map_or("the map".into(), file_label))?;
    }
    for (name, source) in &description.layers {
        let found = layer_to_give(rule, name);
        if found.is_err() && !source.is_required {
            continue;
        }
        let layer = found.map_err(|error| error.in_file(description.ruleset.label()))?;
        let info = &rule.layers()[layer];
        let label = source.raster.label(name);
        let rasters = match info.series {
            Some(_) => {
                source.raster.read_series(storage, description.crop(), notes)?.into_iter().map(Arc::new).collect()
            }
            None => vec![source.raster.read_layer(storage, description.crop(), notes)?],
        };
        agreement.add(rasters[0].size, Some(&rasters[0].place), &label)?;
        notes.extend(missing_values(rasters.iter().map(Arc::as_ref), info).map(|note| note.in_file(&label)));
        if info.series.is_some() && rasters.len() == 1 {
            notes.push(Note::new(format!("it has one frame, so the series `{name}` never changes")).in_file(&label));
        }
        let frame = |(number, raster): (usize, Arc<Raster>)| {
            let in_band =
                |error: Error| if info.series.is_some() { error.during(format!("in frame {number}")) } else { error };
            field_of(&raster, info).map_err(|error| in_band(error).in_file(&label))
        };
        let frames: Frames = (1..).zip(rasters).map(frame).collect::<Result<_>>()?;
        given.layers.insert(name.clone(), frames[0].clone());
        given.series.extend(info.series.map(|_| (name.clone(), frames)));
        given.files.extend(source.raster.path().map(PathBuf::from));
    }
    if let Some(file) = file {
        add_start(&mut given, file, &mut agreement)?;
    }
    for info in rule.layers().iter().filter(|info| info.series.is_some() && description.is_a_check) {
        given.series.insert(info.name.clone(), [Field::blank(info.range, Size::default()).into()].into());
    }
    if map.is_none() || !given.layers.is_empty() {
        given.size = agreement.size.map(|(size, _)| size);
    }
    given.place = agreement.place.map(|(place, _)| place);
    Ok(given)
}

/// In a run on rasters, a layer that is 0 everywhere and for ever has most likely had its file forgotten.
pub fn layers_left_blank(Setup { ruleset, inputs, ground, .. }: &Setup) -> Vec<Note> {
    let has_a_map = inputs.map.as_ref().is_some_and(|map| !map.is_the_rulesets);
    if !has_a_map && inputs.given.layers.is_empty() {
        return Vec::new();
    }
    let mut notes = Vec::new();
    for (layer, (LayerInfo { name, role, .. }, field)) in ruleset.rule.layers().iter().zip(&ground.fields).enumerate() {
        let can_change = *role != Role::Constant || ruleset.rule.may_write(layer);
        let is_zero = |field: &Arc<Field>| matches!(field.figures(), Figures { min: 0.0, max: 0.0, .. });
        if !can_change && !inputs.given.layers.contains_key(name) && field.as_ref().is_some_and(is_zero) {
            let note = Note::new(format!("the layer `{name}` has no file, and is 0 everywhere"));
            notes.push(note.adjust(Setting::Layer, "give it one"));
        }
    }
    notes
}

fn add_start(given: &mut InputLayers, file: &OpenedFile, agreement: &mut Agreement) -> Result<()> {
    if let Some(saved) = &file.layers {
        let from_files = saved.layers.iter().filter(|(_, layer)| layer.is_given);
        for (name, layer) in from_files {
            if !given.layers.contains_key(name) {
                given.layers.insert(name.clone(), layer.field.clone());
                given.series.extend(layer.frames.clone().map(|frames| (name.clone(), frames)));
            }
        }
        if !given.layers.is_empty() || saved.place.is_some() {
            agreement.add(saved.size, saved.place.as_ref(), &file.label)?;
        }
    }
    match &file.pattern.content {
        // By itself an array is like any other board, which a larger world has in its middle.
        Content::Raster(Raster { size, place, .. }) if agreement.size.is_some() || place.if_placed(*size).is_some() => {
            agreement.add(*size, Some(place), &file.label)
        }
        _ if file.pattern.anchor == Anchor::Board && !given.layers.is_empty() => {
            agreement.add(file.pattern.size, None, &file.label)
        }
        _ => Ok(()),
    }
}

/// Puts values of the world's size in place of a layer's.
pub fn replace_layer(scene: &mut Scene, name: &str, values: &Raster, notes: &mut Vec<Note>) -> Result<()> {
    let rule = &scene.ruleset.rule;
    let layer = layer_to_give(rule, name)?;
    let info = &rule.layers()[layer];
    let field = field_of(values, info)?;
    notes.extend(missing_values([values].into_iter(), info).map(|note| note.in_file("the array")));
    scene.world.lay_field(layer, field, (0, 0));
    Ok(())
}

/// As the first of a run's rasters that lies somewhere gives it. A script may need it to say which layers it has, so it
/// is found before those are read, and any fault in a file shows then.
pub(crate) fn cell_size(
    storage: &Storage,
    description: &Description,
    file: Option<&OpenedFile>,
    map: Option<&PlacedMap>,
) -> Option<CellSize> {
    let of_raster = |raster: &Raster| raster.place.cell_size(raster.size);
    let of_map = map.and_then(|placed| placed.place.cell_size(placed.map.size));
    let of_start = || of_raster(file?.raster()?);
    let of_saved_layers = || file?.layers.as_ref().and_then(|saved| saved.place.as_ref()?.cell_size(saved.size));
    let of_layer = |source: &LayerSource| {
        let read = |raster: &RasterSource| raster.read_layer(storage, description.crop(), &mut Vec::new()).ok();
        // It may be a series, whose frames are no one board.
        of_raster(&*read(&source.raster).or_else(|| read(&source.raster.first_band()))?)
    };
    of_map.or_else(of_start).or_else(of_saved_layers).or_else(|| description.layers.values().find_map(of_layer))
}

impl Agreement {
    fn add(&mut self, size: Size, place: Option<&Georeference>, label: &str) -> Result<()> {
        const CURE: &str =
            "put them on one grid, as with gdalwarp -te WEST SOUTH EAST NORTH -ts WIDTH HEIGHT IN OUT.tif";
        let (first_size, first) = self.size.get_or_insert((size, label.into()));
        if *first_size != size {
            let is_transposed = Size::new(size.height, size.width) == *first_size;
            let cure = if is_transposed { "transpose one: an array's shape is (height, width)" } else { CURE };
            return Err(Error::new(format!("{label} has {size} cells, but {first} has {first_size}")).cure(cure));
        }
        let Some(place) = place.and_then(|place| place.if_placed(size)) else { return Ok(()) };
        let (first_place, first) = self.place.get_or_insert((place.clone(), label.into()));
        if let Some((ours, theirs)) =
            place.epsg_code().zip(first_place.epsg_code()).filter(|(ours, theirs)| ours != theirs)
        {
            let error =
                Error::new(format!("{label} is in the coordinate system EPSG:{ours}, but {first} in EPSG:{theirs}"));
            return Err(error.cure(format!("put them in one, as with gdalwarp -t_srs EPSG:{theirs} IN OUT.tif")));
        }
        if !first_place.agrees_with(place, size) {
            let [ours, theirs] = [place, first_place].map(|place| place.extent(size));
            return Err(Error::new(format!("{label} lies at {ours}, but {first} at {theirs}")).cure(CURE));
        }
        // Not every raster has a coordinate system to hand on.
        if first_place.keys.is_empty() {
            first_place.clone_from(place);
        }
        Ok(())
    }
}

fn layer_to_give(rule: &Rule, name: &str) -> Result<usize> {
    if name == "map" {
        return Err(Error::new("the map is not given as a layer").adjust(Setting::Map, "give it as the map"));
    }
    let Some(layer) = rule.layer_named(name)? else {
        return Err(Error::new("the cells are not given as a layer").cure("name their file as the one to start from"));
    };
    if rule.layers()[layer].role == Role::Derived {
        let error = Error::new(format!("the layer `{name}` is derived, so its values cannot be given"));
        return Err(error.cure("give those of a layer that it is derived from"));
    }
    Ok(layer)
}

fn field_of(raster: &Raster, LayerInfo { name, range, .. }: &LayerInfo) -> Result<Arc<Field>> {
    let Raster { size, values, .. } = raster;
    if let Some(index) = values.iter().position(|&value| !value.is_nan() && !range.holds(value)) {
        let value = values[index];
        let cure = if !range.is_float() && value.fract() != 0.0 {
            "that range has whole numbers only: round the values, or write it with decimal points, for floats"
        } else {
            "widen the layer's range; or if that value means \"missing\", make it the file's nodata"
        };
        let (x, y) = (index % size.width, index / size.width);
        return Err(Error::new(format!(
            "the value {value} at ({x}, {y}) is not in the range {range} of layer `{name}`"
        ))
        .cure(cure));
    }
    let mut field = Field::blank(*range, *size);
    (0..).zip(values.chunks(size.width)).for_each(|(y, row)| field.write_row(0, y, row));
    Ok(field.into())
}

fn missing_values<'a>(
    rasters: impl Iterator<Item = &'a Raster>,
    LayerInfo { name, range, .. }: &LayerInfo,
) -> Option<Note> {
    let missing = rasters.flat_map(|raster| &raster.values).filter(|value| value.is_nan()).count();
    let [low, _] = range.ends();
    let fate = if range.is_float() {
        "NaN, as is any sum that reads one; .is_nan() tells them".into()
    } else {
        low.to_string()
    };
    (missing > 0).then(|| Note::new(format!("{missing} values are missing, and in layer `{name}` they are {fate}")))
}
