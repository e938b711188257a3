//! What a band's stored samples stand for.

#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
}

impl Meaning {
    pub fn or(self, weaker: Self) -> Self {
        let scaling = if self.scale.is_some() || self.offset.is_some() { self } else { weaker };
        Self { nodata: self.nodata.or(weaker.nodata), ..scaling }
    }

    /// `is_rounded` says that the samples may have been 32-bit floats.
    pub fn apply(&self, samples: &mut [f64], is_rounded: bool) {
        let is_nodata =
            |sample| self.nodata.is_some_and(|nodata| sample == nodata || (is_rounded && rounds_to(nodata, sample)));
        let scale = self.scale.unwrap_or(1.0);
        let offset = self.offset.unwrap_or(0.0);
        for sample in samples {
            *sample = if is_nodata(*sample) { f64::NAN } else { *sample * scale + offset };
        }
    }
}

/// The text of a nodata value is rarely a 32-bit float exactly. The limits of the 32-bit types are also printed with
/// more digits in some places than in others.
fn rounds_to(nodata: f64, sample: f64) -> bool {
    const NEAR_A_LIMIT: f64 = 2e9;
    let narrow = |value: f64| (value as f32).clamp(f32::MIN, f32::MAX);
    narrow(sample) == narrow(nodata) || (nodata.abs() > NEAR_A_LIMIT && (sample / nodata - 1.0).abs() < 1e-5)
}

/// Takes out the values under which a mask or an alpha band is 0.
pub(super) fn mask(values: &mut [f64], opacities: &[f64]) {
    for (value, _) in values.iter_mut().zip(opacities).filter(|(_, opacity)| **opacity == 0.0) {
        *value = f64::NAN;
    }
}
