//! What a formula reads: cells, layers, sums of those, zones, draws and the answers of `top`.

use super::floats::{self, Float};
use super::formula::{Place, Printer, Value, too_wide};
use super::given::Draws;
use super::integers::Integer;
use crate::plane::Plane;
use cellweave_diagnostic::Result;
use cellweave_engine::{Node, Offset, Range, Source};
use cellweave_ir::formula::Input;
use cellweave_space::neighbourhood::reach_of;
use std::fmt::Display;

/// A sum of more terms is a loop over a table.
const MOST_SPELT: usize = 48;

impl Printer<'_, '_> {
    pub fn input(&mut self, node: Node, input: Input, [a, b]: [Node; 2]) -> Result<Value> {
        let source = input.layer().map_or(Source::Cells, Source::Layer);
        let range = self.frame.range_of(source).with_zero();
        let plane = Plane::Values(source);
        let stencil =
            || Vec::from_iter(self.frame.stencil.terms.iter().map(|term| ((term.dx, term.dy), f64::from(term.times))));
        let word = match input {
            Input::Cell((dx, dy)) | Input::Layer(_, (dx, dy)) => {
                self.draft.read(plane, reach_of([(dx, dy)]));
                format!("at_{plane}({dx}, {dy})")
            }
            Input::At | Input::LayerAt(_) => {
                self.draft.read(plane, reach_of(self.formula.area_of(node).offsets()));
                let [dx, dy] = [a, b].map(|offset| self.integer(offset).signed().ok_or_else(too_wide));
                format!("at_{plane}({}, {})", dx?, dy?)
            }
            Input::N => {
                let weights = &self.frame.weights;
                let is_the_state = weights.iter().copied().eq(0..weights.len() as i64);
                let table = (!is_the_state).then(|| self.draft.table(weights.iter().map(|&weight| weight as u32)));
                let weight = |state: &str| table.map_or(state.into(), |first| format!("tables[{first}u + {state}]"));
                return Ok(self.sum(node, plane, &stencil(), &weight("word"), false));
            }
            Input::Count | Input::LayerCount(_) => {
                let is_wanted = match range {
                    Range::Integer(span) => {
                        let neighbour = Integer::new(span, Some("word".into()), None);
                        format!("u32{}", neighbour.compared("==", self.integer(a)).ok_or_else(too_wide)?)
                    }
                    Range::Float { .. } => {
                        let Float { value, is_missing } = self.float(a);
                        format!("u32((from_bits(word) == {value}) & !(is_missing(word) | {is_missing}))")
                    }
                };
                return Ok(self.sum(node, plane, &stencil(), &is_wanted, false));
            }
            Input::Sum(matrix) | Input::LayerSum(_, matrix) => {
                let terms = Vec::from_iter(self.formula.matrices[matrix as usize].entries());
                let is_float = self.formula.is_float(node);
                let value = match range {
                    _ if !is_float => "word",
                    Range::Integer(span) if span.low < 0 => "f32(i32(word))",
                    Range::Integer(_) => "f32(word)",
                    Range::Float { .. } => "from_bits(word)",
                };
                return Ok(self.sum(node, plane, &terms, value, range.is_float()));
            }
            Input::Zone if self.place == Place::Block || self.frame.max_zone == 0 => "0u".into(),
            Input::Zone => {
                self.draft.read(Plane::Zones, 0);
                "load_zones(cell)".into()
            }
            Input::DrawCounter(layer) => {
                let column = if self.place == Place::Block { "u32(in_the_block(0, 0).x) / 2u" } else { "u32(cell.x)" };
                format!("({}.x + {column})", self.key(layer))
            }
            Input::DrawKey(layer) => format!("{}.y", self.key(layer)),
            Input::Mask(mask) => self.masks[mask].clone(),
            _ => unreachable!("no rule whose cells change at once has {input:?} left"),
        };
        Ok(self.of_word(node, word))
    }

    fn key(&mut self, layer: Option<usize>) -> String {
        self.draft.key(if self.place == Place::Block { Draws::Blocks } else { Draws::Of(layer) })
    }

    /// Of each term's factor times what the expression `weighed` makes of the `word` at its offset.
    fn sum(&mut self, node: Node, plane: Plane, terms: &[(Offset, f64)], weighed: &str, may_be_missing: bool) -> Value {
        self.draft.read(plane, reach_of(terms.iter().map(|&(offset, _)| offset)));
        self.draft.shader.cost += 4 * terms.len();
        let is_float = self.formula.is_float(node);
        let factor_as_a_word = |factor: f64| if is_float { (factor as f32).to_bits() } else { factor as i64 as u32 };
        let (total, lacks) = (format!("total{}", node.0), format!("lacks{}", node.0));
        let noting = if may_be_missing { format!(" {lacks} |= is_missing(word);") } else { String::new() };
        let zero = if is_float { "0.0f" } else { "0u" };
        let add = |dx: &dyn Display, dy: &dyn Display| {
            format!("{{ let word = at_{plane}({dx}, {dy}); group += {weighed};{noting} }}")
        };
        let add_group =
            |added: &str, factor: &str| format!("{{ var group = {zero}; {added} {total} += {factor} * group; }}");
        self.body += &format!("    var {total} = {zero}; var {lacks} = false;\n");
        if terms.len() <= MOST_SPELT {
            // As on the processor, the terms that share a factor are added up first.
            for group in terms.chunk_by(|(_, one), (_, other)| one == other) {
                let added = String::from_iter(group.iter().map(|((dx, dy), _)| add(dx, dy)));
                let (_, factor) = group[0];
                let factor =
                    if is_float { floats::literal(factor as f32) } else { format!("{}u", factor_as_a_word(factor)) };
                self.body += &format!("    {}\n", add_group(&added, &factor));
            }
        } else {
            self.draft.rounds += terms.len();
            let words = terms.iter().flat_map(|&((dx, dy), factor)| [dx as u32, dy as u32, factor_as_a_word(factor)]);
            let first = self.draft.table(words);
            let end = first + 3 * terms.len();
            let factor = if is_float { "from_bits(tables[term + 2u])" } else { "tables[term + 2u]" };
            let added = add_group(&add(&"i32(tables[term])", &"i32(tables[term + 1u])"), factor);
            self.body += &format!("    for (var term = {first}u; term < {end}u; term += 3u) {added}\n");
        }
        if !is_float {
            return self.of_word(node, total);
        }
        let of_terms = Float { value: total.clone(), is_missing: lacks };
        Value::Float(Float::from_operands(total, &[&of_terms]))
    }
}
