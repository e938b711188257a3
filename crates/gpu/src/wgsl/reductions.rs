//! Shaders that make a few numbers of a whole plane.

use super::Shader;
use super::draft::Draft;
use super::given::FIRST_UNIFORM;
use super::ranks::Ranking;
use super::template::filled;
use crate::plane::{Layout, Plane};
use cellweave_engine::{Range, Size, Source};

/// These three are as the `.wgsl` files have them.
const GROUP: Size = Size::new(256, 64);
pub const SUMMARY_WORDS: usize = 5;
const BINS: usize = 256;
const COST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// Of the states. A histogram adds to the answers that are there.
    Census,
    /// The histogram that a `Probe` asks for.
    Digits(Ranking),
    Summary {
        source: Source,
        counts_water: bool,
    },
}

impl Reduction {
    /// Of its answers.
    pub fn words(self, layout: &Layout) -> usize {
        let groups = layout.size.width.div_ceil(GROUP.width) * layout.size.height.div_ceil(GROUP.height);
        match self {
            Self::Census => layout.frame.states(),
            Self::Digits(_) => BINS,
            Self::Summary { .. } => SUMMARY_WORDS * groups,
        }
    }

    pub fn most_words(layout: &Layout) -> usize {
        BINS.max(Self::Summary { source: Source::Cells, counts_water: true }.words(layout))
    }

    pub fn shader(self, layout: &Layout) -> Shader {
        let mut draft = Draft::new(layout, GROUP);
        draft.shader.writes.push(Plane::Answers);
        draft.shader.cost = COST;
        let main = match self {
            Self::Census => {
                draft.read(Plane::CELLS, 0);
                histogram("load_cells(place)")
            }
            Self::Digits(ranking) => {
                draft.rank(ranking);
                histogram(&format!("digit_{}(place, {FIRST_UNIFORM}u)", ranking.name()))
            }
            Self::Summary { source, counts_water } => {
                draft.read(Plane::Values(source), 0);
                summary(layout, source, counts_water)
            }
        };
        draft.add(&main);
        draft.finish()
    }
}

fn histogram(bin: &str) -> String {
    filled(include_str!("histogram.wgsl"), &[("ROWS", &GROUP.height), ("BIN", &bin)])
}

fn summary(layout: &Layout, source: Source, counts_water: bool) -> String {
    let range = layout.frame.range_of(source);
    let low = if let Range::Integer(span) = range { span.low as u32 } else { 0 };
    filled(
        include_str!("summary.wgsl"),
        &[
            ("PLANE", &Plane::Values(source)),
            ("ROWS", &GROUP.height),
            ("IS_FLOAT", &range.is_float()),
            ("LOW", &low),
            ("COUNTS_WATER", &counts_water),
        ],
    )
}
