//! Counts over the latest generations.

use super::widgets::Page;
use cellweave_editor::Sample;
use egui::{Color32, Ui};
use egui_plot::{Corner, Legend, Line, Plot};

type Series<'a> = (String, Color32, Box<dyn Fn(&Sample) -> Option<f64> + 'a>);

fn plot(ui: &mut Ui, page: &Page, name: &str, height: f32, series: Vec<Series>) {
    let plot = Plot::new(name).height(height).include_y(0.0).allow_drag(false).allow_zoom(false).allow_scroll(false);
    let plot = plot.allow_boxed_zoom(false).allow_axis_zoom_drag(false).show_grid([false, true]);
    let plot = if series.len() == 2 && name != "counts" {
        plot.legend(Legend::default().position(Corner::LeftBottom))
    } else {
        plot
    };
    plot.show(ui, |plot| {
        for (name, colour, value) in series {
            let points =
                page.status.samples.iter().filter_map(|sample| Some([sample.generation as f64, value(sample)?]));
            plot.line(Line::new(name, points.collect::<Vec<_>>()).color(colour).width(1.5));
        }
    });
}

/// State 0 is left out: it is usually far the largest, and would flatten the others.
pub fn counts(ui: &mut Ui, page: &Page) {
    let series = |state: u8| -> Series {
        let colour = page.colour(state);
        let colour = colour.lerp_to_gamma(Color32::WHITE, (0.35 - colour.intensity()).max(0.0));
        (page.name(state), colour, Box::new(move |sample| Some(sample.census[usize::from(state)] as f64)))
    };
    plot(ui, page, "counts", 170.0, (1..=page.status.entry.rule.max_state).map(series).collect());
}

pub fn organisms(ui: &mut Ui, page: &Page) {
    let warm = super::theme::ACCENT;
    let cool = Color32::from_rgb(0x6c, 0xc3, 0xf0);
    let number: Series = ("organisms".into(), warm, Box::new(|sample| Some(sample.organisms.as_ref()?.count as f64)));
    plot(ui, page, "organisms", 100.0, vec![number]);
    let levels: Vec<Series> = vec![
        ("mean material".into(), warm, Box::new(|sample| Some(sample.organisms.as_ref()?.mean_material))),
        ("mean abstract".into(), cool, Box::new(|sample| Some(sample.organisms.as_ref()?.mean_abstract))),
    ];
    plot(ui, page, "levels", 130.0, levels);
}
