//! Counts over the latest generations.

use super::theme::ACCENT;
use super::widgets::{Page, heading};
use cellweave_editor::Sample;
use egui::{Color32, Ui};
use egui_plot::{Corner, Legend, Line, Plot};

const COOL: Color32 = Color32::from_rgb(0x6c, 0xc3, 0xf0);

fn plot(name: &str, height: f32) -> Plot<'static> {
    let plot = Plot::new(name).height(height).include_y(0.0).show_grid([false, true]);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).allow_axis_zoom_drag(false)
}

fn line(page: &Page, name: &str, colour: Color32, value: impl Fn(&Sample) -> Option<f64>) -> Line<'static> {
    let points = page.status.samples.iter().filter_map(|sample| Some([sample.generation as f64, value(sample)?]));
    Line::new(name, points.collect::<Vec<_>>()).color(colour).width(1.5)
}

/// State 0 is left out: it is usually far the largest, and would flatten the others.
pub fn counts(ui: &mut Ui, page: &Page) {
    plot("counts", 170.0).show(ui, |plot| {
        for state in 1..=page.status.ruleset.rule.max_state() {
            let colour = page.colour(state);
            let visible = colour.lerp_to_gamma(Color32::WHITE, (0.35 - colour.intensity()).max(0.0));
            plot.line(line(page, &page.name(state), visible, |sample| Some(sample.census[usize::from(state)] as f64)));
        }
    });
}

/// Each has a scale of its own.
pub fn layer_means(ui: &mut Ui, page: &Page) {
    for (layer, info) in page.status.ruleset.rule.layers().iter().enumerate() {
        heading(ui, &format!("Mean of {}", info.name));
        let mean = |sample: &Sample| Some(sample.layers[layer].mean).filter(|mean| mean.is_finite());
        plot(&format!("mean {layer}"), 84.0).show(ui, |plot| plot.line(line(page, &info.name, COOL, mean)));
    }
}

pub fn organisms(ui: &mut Ui, page: &Page) {
    plot("organisms", 100.0).show(ui, |plot| {
        plot.line(line(page, "organisms", ACCENT, |sample| Some(sample.organisms.as_ref()?.count as f64)));
    });
    plot("levels", 130.0).legend(Legend::default().position(Corner::LeftBottom)).show(ui, |plot| {
        plot.line(line(page, "mean material", ACCENT, |sample| Some(sample.organisms.as_ref()?.mean_material)));
        plot.line(line(page, "mean abstract", COOL, |sample| Some(sample.organisms.as_ref()?.mean_abstract)));
    });
}
