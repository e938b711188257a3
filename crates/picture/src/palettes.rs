//! Colours to choose for a ruleset's states.

use crate::colour::{Rgb, wheel};
use crate::look::DEAD;
use colorous::Gradient;

/// Enough for a blend to follow its gradient, and few enough to read in a config.
const STOPS: usize = 7;

/// Paul Tol's light scheme, whose colours stay apart for colour-blind eyes too.
const KINDS: [Rgb; 9] = [
    [0xee, 0xdd, 0x88],
    [0x77, 0xaa, 0xdd],
    [0xee, 0x88, 0x66],
    [0x44, 0xbb, 0x99],
    [0xff, 0xaa, 0xbb],
    [0xaa, 0xaa, 0x00],
    [0x99, 0xdd, 0xff],
    [0xbb, 0xcc, 0x33],
    [0xdd, 0xdd, 0xdd],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Palette {
    /// For states that are kinds. All the others are for amounts.
    Distinct,
    Fire,
    Ice,
    Viridis,
    Rainbow,
    Paper,
}

impl Palette {
    pub const ALL: [Self; 6] = [Self::Distinct, Self::Fire, Self::Ice, Self::Viridis, Self::Rainbow, Self::Paper];

    pub fn stops(self, max_state: u8) -> Vec<Rgb> {
        let along = |gradient: Gradient| (0..STOPS).map(move |stop| gradient.eval_rational(stop, STOPS).into_array());
        let live = usize::from(max_state);
        match self {
            Self::Distinct => {
                // Steps of the golden ratio keep neighbouring numbers apart.
                let further = (0..).map(|step| wheel(0.75 + 0.618 * step as f32));
                [DEAD].into_iter().chain(KINDS.into_iter().chain(further).take(live)).collect()
            }
            Self::Fire => along(colorous::INFERNO).collect(),
            Self::Ice => vec![[0x07, 0x10, 0x22], [0x1b, 0x4f, 0x8f], [0x3f, 0xb6, 0xd8], [0xe8, 0xfb, 0xff]],
            Self::Viridis => along(colorous::VIRIDIS).collect(),
            Self::Rainbow => {
                let hues = (0..live).map(|state| wheel(state as f32 / live as f32));
                [DEAD].into_iter().chain(hues).collect()
            }
            Self::Paper => vec![[0xfb, 0xf8, 0xf0], [0x1c, 0x1c, 0x22]],
        }
    }
}
