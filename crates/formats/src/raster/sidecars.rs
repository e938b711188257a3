//! What the files beside a raster say of it: a world file, a `.prj`, GDAL's `.aux.xml`, and a `.msk`.

use super::chunks::Chunks;
use super::meaning::{self, Meaning};
use super::place::{Georeference, Transform};
use super::{Raster, reverse_rows};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Size;
use roxmltree::{Document, Node};
use std::collections::BTreeMap;

/// GeoTIFF counts the bytes of a coordinate system's text in 16 bits.
const MAX_PROJECTION_BYTES: usize = 60_000;

#[derive(Default)]
pub struct Sidecars {
    world_file: Option<Transform>,
    projection: Option<String>,
    /// As in GDAL, what an `.aux.xml` says beats what the raster says itself.
    auxiliary_transform: Option<Transform>,
    auxiliary_projection: Option<String>,
    /// By their numbers from 0.
    bands: BTreeMap<usize, Band>,
    mask: Option<Vec<u8>>,
}

struct Band {
    meaning: Meaning,
    /// What it is, such as `Alpha`.
    interpretation: Option<String>,
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.take(6).map(|word| word.trim().replace(',', ".").parse().ok()).collect();
    numbers?.try_into().ok()
}

pub(super) fn checked_projection(text: &str) -> Result<Option<String>> {
    if text.len() > MAX_PROJECTION_BYTES {
        let error =
            Error::limit(format!("its coordinate system is longer than the limit of {MAX_PROJECTION_BYTES} bytes"));
        return Err(error.cure("check that it is the right file"));
    }
    Ok(Some(text.trim().replace('|', " ")).filter(|text| !text.is_empty()))
}

fn child_text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    parent.children().find(|child| child.has_tag_name(name))?.text()
}

impl Sidecars {
    pub fn add_world_file(&mut self, text: &str) -> Result<()> {
        let [across, skew_y, skew_x, down, centre_x, centre_y] =
            six_numbers(text.split_whitespace()).ok_or_else(|| {
                Error::new("this world file does not begin with six numbers")
                    .cure("export the raster again, or delete the file")
            })?;
        let transform =
            Transform { x: centre_x - across / 2.0, across, skew_x, y: centre_y - down / 2.0, skew_y, down };
        self.world_file = Some(transform);
        Ok(())
    }

    pub fn add_projection(&mut self, text: &str) -> Result<()> {
        self.projection = checked_projection(text)?;
        Ok(())
    }

    pub fn add_auxiliary(&mut self, text: &str) -> Result<()> {
        let damaged = |cause: String| Error::new(cause).cure("export the raster again, or delete this file");
        let document = Document::parse(text).map_err(|error| damaged(format!("the XML is damaged: {error}")))?;
        let dataset = document.root_element();
        self.auxiliary_projection = checked_projection(child_text(dataset, "SRS").unwrap_or_default())?;
        if let Some(list) = child_text(dataset, "GeoTransform") {
            let numbers =
                six_numbers(list.split(',')).ok_or_else(|| damaged("its GeoTransform is not six numbers".into()))?;
            let [x, across, skew_x, y, skew_y, down] = numbers;
            self.auxiliary_transform = Some(Transform { x, across, skew_x, y, skew_y, down });
        }
        for band in dataset.children().filter(|node| node.has_tag_name("PAMRasterBand")) {
            let index = band.attribute("band").and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
            let Some(index) = index else { continue };
            let number = |name: &str| {
                let parse =
                    |text: &str| text.trim().parse().map_err(|_| damaged(format!("its {name} is not a number")));
                child_text(band, name).map(parse).transpose()
            };
            let meaning =
                Meaning { nodata: number("NoDataValue")?, scale: number("Scale")?, offset: number("Offset")? };
            let interpretation = child_text(band, "ColorInterp").map(String::from);
            self.bands.entry(index).or_insert(Band { meaning, interpretation });
        }
        Ok(())
    }

    pub fn add_mask(&mut self, tiff: Vec<u8>) -> Result<()> {
        Chunks::of_first_image(&tiff)?;
        self.mask = Some(tiff);
        Ok(())
    }

    pub(super) fn interpretation(&self, band: usize) -> Option<&str> {
        self.bands.get(&band)?.interpretation.as_deref()
    }

    pub(super) fn meaning(&self, band: usize) -> Meaning {
        self.bands.get(&band).map(|band| band.meaning).unwrap_or_default()
    }

    /// The one in force, where the raster has this one itself.
    pub(super) fn transform(&self, own: Option<Transform>) -> Option<Transform> {
        self.auxiliary_transform.or(own).or(self.world_file)
    }

    pub(super) fn project(&self, place: &mut Georeference) {
        let from_prj = self.projection.as_ref().filter(|_| !place.has_a_system());
        if let Some(text) = self.auxiliary_projection.as_ref().or(from_prj) {
            place.set_projection(text);
        }
    }

    /// For a raster of this size.
    pub(super) fn mask(&self, size: Size) -> Result<Option<Chunks<'_>>> {
        let mask = self.mask.as_deref().map(Chunks::of_first_image).transpose()?;
        if let Some(other) = mask.as_ref().map(|mask| mask.size).filter(|&other| other != size) {
            let error = Error::new(format!("it has {size} cells, but the .msk beside it has {other}"));
            return Err(error.cure("export the raster again, or delete the mask"));
        }
        Ok(mask)
    }

    /// To a band that has been read whole, with its number from 0.
    pub(crate) fn apply(&self, mut raster: Raster, band: usize) -> Result<Raster> {
        let size = raster.size;
        self.meaning(band).apply(&mut raster.values, true);
        if let Some(mut mask) = self.mask(size)? {
            meaning::mask(&mut raster.values, &mask.read_as_mask(band, 0..size.width, 0..size.height)?);
        }
        if let Some(transform) = self.transform(None).filter(|_| raster.place.if_placed(size).is_none()) {
            raster.place = transform.place(size.height)?;
            if transform.runs_northwards() {
                reverse_rows(&mut raster.values, size.width);
            }
        }
        self.project(&mut raster.place);
        Ok(raster)
    }
}
