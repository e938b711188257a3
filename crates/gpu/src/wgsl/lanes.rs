//! Shaders that call a rule's formulas for each cell.

use super::Shader;
use super::draft::Draft;
use super::formula::{Place, print};
use super::template::filled;
use crate::plane::{Layout, Plane};
use crate::refusal;
use cellweave_diagnostic::Result;
use cellweave_engine::Size;
use cellweave_passes::Unit;

/// As `lanes.wgsl` has it.
const GROUP: Size = Size::new(64, 16);
/// The workgroup memory of `bits.wgsl`.
const NIBBLE_BYTES: usize = 256 * size_of::<u32>();
/// Mesa's software drivers break off a thread's loops after 65,535 rounds, and a thread has four cells.
const MOST_ROUNDS: usize = 16_000;

/// The statements that `lanes.wgsl` has before, for and after each cell.
#[derive(Default)]
struct Main {
    before: String,
    each: String,
    after: String,
}

/// One pass for all of them. Neighbours come from tiles in workgroup memory, as far as that holds them.
pub fn of_formulas(layout: &Layout, units: &[&Unit], workgroup_bytes: usize) -> Result<Shader> {
    let mut tile_bytes = workgroup_bytes - NIBBLE_BYTES;
    let mut draft = Draft::new(layout, GROUP);
    let mut main = Main::default();
    for unit in units {
        let plane = unit.frame.target.map_or(Plane::CELLS, Plane::layer);
        print(&mut draft, &format!("rule_{plane}"), unit, Place::Cell)?;
        let result = match plane {
            Plane::CELLS => "select(0u, rule_cells().x, is_habitable(cell))".into(),
            _ => format!("rule_{plane}().x"),
        };
        main.store(&mut draft, plane, &result);
    }
    for (plane, reach) in draft.reaches() {
        let row = GROUP.width + 2 * reach;
        let cells = row * (GROUP.height + 2 * reach);
        match tile_bytes.checked_sub(cells * size_of::<u32>()).filter(|_| reach > 0) {
            Some(bytes_left) => {
                tile_bytes = bytes_left;
                let tile = include_str!("tile.wgsl");
                draft.add(&filled(tile, &[("PLANE", &plane), ("CELLS", &cells), ("ROW", &row), ("REACH", &reach)]));
                main.before += &format!("fill_{plane}(index);\n");
            }
            None => draft.add(&format!(
                "fn at_{plane}(dx: i32, dy: i32) -> u32 {{ return fetch_{plane}(cell + vec2(dx, dy)); }}\n"
            )),
        }
    }
    main.finish(draft)
}

pub fn of_blocks(layout: &Layout, unit: &Unit) -> Result<Shader> {
    let mut draft = Draft::new(layout, GROUP);
    draft.read(Plane::CELLS, 0);
    print(&mut draft, "rule_cells", unit, Place::Block)?;
    let [sides, ends] = layout.edges.plain_seams();
    draft.add(&filled(include_str!("blocks.wgsl"), &[("JOINS_SIDES", &sides), ("JOINS_ENDS", &ends)]));
    let mut main = Main::default();
    main.store(&mut draft, Plane::CELLS, "after_the_block()");
    main.finish(draft)
}

impl Main {
    fn store(&mut self, draft: &mut Draft, plane: Plane, result: &str) {
        draft.shader.writes.push(plane);
        let stride = draft.layout.stride(plane);
        let bits = draft.layout.bits(plane);
        if bits == 32 {
            self.each += &format!("new_{plane}[cell.y * {stride} + cell.x] = {result};\n");
            return;
        }
        self.before += &format!("var four_{plane} = 0u;\n");
        self.each += &format!("four_{plane} |= {result} << u32({bits} * lane);\n");
        if bits == 8 {
            let word = format!("new_{plane}[first.y * {stride} + first.x / 4]");
            self.after += &format!("if is_inside(first, 0) {{ {word} = four_{plane}; }}\n");
        } else {
            draft.add(&filled(include_str!("bits.wgsl"), &[("STRIDE", &stride)]));
            self.after += "store_bits(first, index, four_cells);\n";
        }
    }

    fn finish(self, mut draft: Draft) -> Result<Shader> {
        if draft.rounds > MOST_ROUNDS {
            return Err(refusal(format!("its sums take in {} cells, past the limit of {MOST_ROUNDS}", draft.rounds)));
        }
        let Self { before, each, after } = self;
        draft.add(include_str!("arithmetic.wgsl"));
        draft.add(&filled(include_str!("lanes.wgsl"), &[("BEFORE", &before), ("EACH", &each), ("AFTER", &after)]));
        Ok(draft.finish())
    }
}
