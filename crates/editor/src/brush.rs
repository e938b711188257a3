//! The tool in hand, and its settings.

use crate::piece::PasteMode;
use cellweave_engine::{Lattice, Point, Turn, World};
use cellweave_scene::{LoadedRuleset, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    pub tool: Tool,
    pub shape: Shape,
    pub symmetry: Symmetry,
    pub state: u8,
    /// What it paints in a layer.
    pub value: f64,
    /// Its width, in cells.
    pub size: u32,
    /// The share of live cells in a random fill.
    pub density: f64,
    pub paste_mode: PasteMode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Brush,
    Line,
    Rectangle,
    Fill,
    Toggle,
    Eyedropper,
    Select,
    Hand,
    Organisms,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Round,
    Square,
    Spray,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetry {
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Kaleidoscope,
}

impl Brush {
    pub const MAX_SIZE: u32 = 200;

    /// A key moves its value by this share of the layer's range.
    const VALUE_STEP: f64 = 0.05;

    pub(crate) fn new(scene: &Scene) -> Self {
        Self {
            tool: Tool::Brush,
            shape: Shape::Round,
            symmetry: Symmetry::None,
            state: scene.ruleset.brush(),
            value: scene.shading().high,
            size: 1,
            density: 0.35,
            paste_mode: PasteMode::default(),
        }
    }

    pub(crate) fn set_state(&mut self, state: i32, max_state: u8) {
        self.state = state.clamp(1, max_state.into()) as u8;
    }

    /// What it paints in whatever a scene shows.
    pub(crate) fn ink(&self, scene: &Scene) -> f64 {
        if scene.shown().is_some() { self.value } else { self.state.into() }
    }

    pub(crate) fn set_ink(&mut self, ink: f64, scene: &Scene) {
        match scene.shown_layer() {
            Some(info) => self.value = info.range.saturate(ink),
            None => self.set_state(ink as i32, scene.ruleset.rule.max_state()),
        }
    }

    pub(crate) fn step_ink(&mut self, steps: i32, scene: &Scene) {
        let shading = scene.shading();
        let share = Self::VALUE_STEP * (shading.high - shading.low);
        let step = match scene.shown_layer() {
            Some(info) if info.range.is_float() => share,
            Some(_) => share.round().max(1.0),
            None => 1.0,
        };
        // From the nearest whole step, so that rounding does not pile up over many presses.
        let steps_so_far = (self.ink(scene) / step).round();
        self.set_ink((steps_so_far + f64::from(steps)) * step, scene);
    }

    pub(crate) fn set_size(&mut self, size: u32) {
        self.size = size.clamp(1, Self::MAX_SIZE);
    }

    /// A large brush grows in larger steps.
    pub(crate) fn grow(&mut self, steps: i32) {
        let step = 1 + self.size as i32 / 6;
        self.set_size(self.size.saturating_add_signed(steps * step));
    }

    /// A state that the user has chosen stays through edits of a ruleset, but means nothing in another.
    pub(crate) fn suit(&mut self, old: &LoadedRuleset, new: &LoadedRuleset) {
        let is_chosen = self.state != old.brush() && new.source.is_same_ruleset(&old.source);
        if !is_chosen || self.state > new.rule.max_state() {
            self.state = new.brush();
        }
    }
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Brush,
        Self::Line,
        Self::Rectangle,
        Self::Fill,
        Self::Toggle,
        Self::Eyedropper,
        Self::Select,
        Self::Hand,
        Self::Organisms,
    ];
}

impl Symmetry {
    pub const ALL: [Self; 7] = [
        Self::None,
        Self::LeftRight,
        Self::TopBottom,
        Self::BothMirrors,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::Kaleidoscope,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::LeftRight => "Left and right",
            Self::TopBottom => "Top and bottom",
            Self::BothMirrors => "Both mirrors",
            Self::HalfTurn => "Half turn",
            Self::QuarterTurn => "Quarter turns",
            Self::Kaleidoscope => "Kaleidoscope",
        }
    }

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    fn turns(self) -> &'static [Turn] {
        match self {
            Self::None => &[],
            Self::LeftRight => &[Turn::FLIP_X],
            Self::TopBottom => &[Turn::FLIP_Y],
            Self::BothMirrors => &[Turn::FLIP_X, Turn::FLIP_Y, Turn::HALF],
            Self::HalfTurn => &[Turn::HALF],
            Self::QuarterTurn => &[Turn::HALF, Turn::ANTICLOCKWISE, Turn::CLOCKWISE],
            Self::Kaleidoscope => &Turn::ALL[1..],
        }
    }

    /// A cell and its images about the middle of the world, or about the origin.
    pub(crate) fn images(self, world: &World, (x, y): Point) -> impl Iterator<Item = Point> + use<> {
        let width = world.rect().map_or(1, |rect| i128::from(rect.width));
        let height = world.rect().map_or(1, |rect| i128::from(rect.height));
        // In quarter cells from the middle, and on the hexagonal lattice as it is drawn.
        let shear = i128::from(world.rule().lattice() == Lattice::Hex);
        let down = 4 * i128::from(y) + 2 - 2 * height;
        let across = 4 * i128::from(x) + 2 - 2 * width - shear * down / 2;
        let image = move |turn: &Turn| {
            let (across, down) = turn.apply((across, down));
            let x = (across + shear * down / 2 + 2 * width).div_euclid(4);
            let y = (down + 2 * height).div_euclid(4);
            (x as i64, y as i64)
        };
        [(x, y)].into_iter().chain(self.turns().iter().map(image))
    }
}
