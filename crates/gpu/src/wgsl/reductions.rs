//! Shaders that make a few numbers of a whole plane.

use super::Shader;
use super::draft::{Draft, filled};
use crate::plane::{Layout, Plane};
use cellweave_engine::{Range, Size, Source};

/// These two are as the `.wgsl` files have them.
const GROUP: Size = Size::new(256, 64);
pub const SUMMARY_WORDS: usize = 5;
const COST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// It adds to the answers that are there.
    Census,
    Summary {
        source: Source,
        counts_water: bool,
    },
}

impl Reduction {
    /// Of its answers.
    pub fn words(self, layout: &Layout) -> usize {
        let groups = layout.size.width.div_ceil(GROUP.width) * layout.size.height.div_ceil(GROUP.height);
        if self == Self::Census { layout.frame.states() } else { SUMMARY_WORDS * groups }
    }

    pub fn most_words(layout: &Layout) -> usize {
        Self::Census.words(layout).max(Self::Summary { source: Source::Cells, counts_water: true }.words(layout))
    }

    pub fn shader(self, layout: &Layout) -> Shader {
        let mut draft = Draft::new(layout, GROUP);
        draft.shader.writes.push(Plane::Answers);
        draft.shader.cost = COST;
        let Self::Summary { source, counts_water } = self else {
            draft.read(Plane::CELLS, 0);
            draft.add(&filled(include_str!("census.wgsl"), &[("ROWS", &GROUP.height)]));
            return draft.finish();
        };
        let range = layout.frame.range_of(source);
        let low = if let Range::Integer(span) = range { span.low as u32 } else { 0 };
        draft.read(Plane::Values(source), 0);
        draft.add(&filled(
            include_str!("summary.wgsl"),
            &[
                ("PLANE", &Plane::Values(source)),
                ("ROWS", &GROUP.height),
                ("IS_FLOAT", &range.is_float()),
                ("LOW", &low),
                ("COUNTS_WATER", &counts_water),
            ],
        ));
        draft.finish()
    }
}
