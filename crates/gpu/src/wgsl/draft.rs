//! A shader while it is printed. It notes what is used, and declares that in the end.

use super::given::{Draws, FIRST_UNIFORM, Uniforms};
use super::ranks::Ranking;
use super::template::filled;
use super::{FIRST_PLANE, Shader, edges};
use crate::plane::{Layout, Plane};
use cellweave_engine::{Edges, Size};
use std::fmt::Display;

pub struct Draft<'a> {
    pub layout: &'a Layout,
    pub shader: Shader,
    /// For each plane that is read, how far from a cell.
    reaches: Vec<usize>,
    rankings: Vec<Ranking>,
    /// The rounds that a cell's loops make.
    pub rounds: usize,
}

fn place_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl<'a> Draft<'a> {
    pub fn new(layout: &'a Layout, group: Size) -> Self {
        Self {
            layout,
            shader: Shader { group, ..Shader::default() },
            reaches: Vec::new(),
            rankings: Vec::new(),
            rounds: 0,
        }
    }

    pub fn add(&mut self, text: &str) {
        self.shader.source += text;
    }

    pub fn read(&mut self, plane: Plane, reach: usize) {
        let place = place_of(&mut self.shader.reads, plane);
        self.reaches.resize(self.shader.reads.len(), 0);
        self.reaches[place] = self.reaches[place].max(reach);
    }

    pub fn rank(&mut self, ranking: Ranking) {
        place_of(&mut self.rankings, ranking);
        if let Some(source) = ranking.0 {
            self.read(Plane::Values(source), 0);
        }
    }

    pub fn reaches(&self) -> Vec<(Plane, usize)> {
        self.shader.reads.iter().copied().zip(self.reaches.iter().copied()).collect()
    }

    /// Gives the place of its first word.
    pub fn table(&mut self, words: impl IntoIterator<Item = u32>) -> usize {
        let first = self.shader.tables.len();
        self.shader.tables.extend(words);
        first
    }

    /// The two words of the row's key.
    pub fn key(&mut self, draws: Draws) -> String {
        format!("key_of_the_row({}u)", place_of(&mut self.shader.draws, draws))
    }

    /// The place of the next among what a dispatch is given.
    pub fn next_uniform(&self) -> usize {
        FIRST_UNIFORM + self.shader.uniforms.iter().map(Uniforms::len).sum::<usize>()
    }

    pub fn finish(mut self) -> Shader {
        let layout = self.layout;
        if layout.has_water {
            self.read(Plane::Land, 0);
        }
        let mut source = filled(
            include_str!("world.wgsl"),
            &[
                ("WIDTH", &layout.size.width),
                ("HEIGHT", &layout.size.height),
                ("RIM", &u8::from(layout.edges == Edges::Rim)),
                ("BEYOND", &edges::beyond(layout)),
                ("IS_LAND", &if layout.has_water { "load_land(place) != 0u" } else { "true" }),
                ("FIRST_KEY", &self.next_uniform()),
                ("KEYS", &self.shader.draws.len()),
            ],
        );
        let mut bindings = FIRST_PLANE..;
        for (plane, binding) in self.shader.reads.iter().zip(&mut bindings) {
            let (bits, stride) = (layout.bits(*plane), layout.stride(*plane));
            let blanks: [(&str, &dyn Display); 4] =
                [("PLANE", plane), ("BINDING", &binding), ("BITS", &bits), ("STRIDE", &stride)];
            source += &filled(include_str!("plane.wgsl"), &blanks);
        }
        for (plane, binding) in self.shader.writes.iter().zip(bindings) {
            let word = if *plane == Plane::Answers { "atomic<u32>" } else { "u32" };
            source += &format!("@group(0) @binding({binding}) var<storage, read_write> new_{plane}: array<{word}>;\n");
        }
        source.extend(self.rankings.iter().map(|ranking| ranking.functions(layout)));
        Shader { source: source + &self.shader.source, ..self.shader }
    }
}
