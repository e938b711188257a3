//! Rules of two states as gates, on a bit for each cell. It prints the very program that a processor runs.

use super::Shader;
use super::draft::Draft;
use super::template::filled;
use crate::plane::{Layout, Plane};
use cellweave_engine::Size;
use cellweave_passes::Unit;
use cellweave_passes::bits::{Circuit, Sliceable};
use cellweave_vector::{Opcode, Value};

/// Further than this, the adders make too long a shader.
const MOST_REACH: usize = 3;
/// A thread has so many rows, which share their adders.
const ROWS: usize = 4;
/// As `gates.wgsl` has it.
const GROUP: Size = Size::new(32 * 64, 4 * ROWS);

/// There is none if the rule reads more than the states near a cell.
pub fn circuit_of(unit: &Unit, reach: usize) -> Option<Circuit> {
    let unit = (reach <= MOST_REACH).then(|| unit.clone().specialised(None, &mut |_, _| {}))?;
    let sliceable = Sliceable::new(unit, f32::INFINITY)?;
    sliceable.circuit(&Sliceable::coding(&[&sliceable]), &mut |_, _| {}).filter(|circuit| circuit.zone_planes == 0)
}

pub fn of_gates(layout: &Layout, circuit: &Circuit, reach: usize) -> Shader {
    let program = circuit.program(ROWS);
    let operations = program
        .operations()
        .map(|(value, opcode, operands)| format!("    let {value} = {};\n", gate(opcode, operands)));
    let stores = program.stores().iter().map(|(place, value)| format!("    store_pair({}, {value});\n", place.row));
    let mut draft = Draft::new(layout, GROUP);
    draft.read(Plane::CELLS, reach);
    draft.shader.writes.push(Plane::CELLS);
    draft.shader.cost = program.operations().count().div_ceil(32 * ROWS);
    draft.add(&filled(
        include_str!("gates.wgsl"),
        &[
            ("REACH", &reach),
            ("STRIDE", &layout.stride(Plane::CELLS)),
            ("ROWS", &ROWS),
            ("LAND", &if layout.has_water { "land[index]" } else { "0xffffffffu" }),
            ("GATES", &String::from_iter(operations.chain(stores))),
        ],
    ));
    draft.finish()
}

/// On 64 bits, as a pair of words.
fn gate(opcode: Opcode, operands: &[Value]) -> String {
    match (opcode, operands) {
        (Opcode::Constant(bits), _) => format!("vec2({}u)", bits as u32),
        (Opcode::Load(place), _) => format!("pair_at({}, {})", place.bytes / 8, place.row),
        (Opcode::And, [a, b]) => format!("{a} & {b}"),
        (Opcode::Or, [a, b]) => format!("{a} | {b}"),
        (Opcode::Xor, [a, b]) => format!("{a} ^ {b}"),
        (Opcode::AndNot, [a, b]) => format!("~{a} & {b}"),
        (Opcode::Select, [mask, yes, no]) => format!("({mask} & {yes}) | (~{mask} & {no})"),
        // That is how a shift by one is spelt.
        (Opcode::Add, [a, _]) => format!("leftwards({a}, 1u)"),
        (Opcode::ShiftLeft(by @ ..32), [a]) => format!("leftwards({a}, {by}u)"),
        (Opcode::ShiftLeft(by), [a]) => format!("vec2(0u, {a}.x << {}u)", by - 32),
        (Opcode::ShiftRight(by @ ..32), [a]) => format!("rightwards({a}, {by}u)"),
        (Opcode::ShiftRight(by), [a]) => format!("vec2({a}.y >> {}u, 0u)", by - 32),
        _ => unreachable!("a circuit has no {opcode:?}"),
    }
}
