//! Prints a formula as a function, with a name for each of its values.

use super::draft::Draft;
use super::floats::{self, Float};
use super::given::Uniforms;
use super::integers::{self, Integer};
use super::ranks::Ranking;
use crate::refusal;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Builder, Node, Unary};
use cellweave_ir::formula::{Formula, Kind, Op};
use cellweave_ir::frame::Frame;
use cellweave_ir::operation::{Type, float};
use cellweave_passes::{Mask, Masks, Unit};
use std::collections::{BTreeSet, HashMap};

/// A driver would take minutes over more.
const MOST_OPERATIONS: usize = 20_000;

/// Of a rule that reads the generation, which leaves its arithmetic room in 32 bits.
pub const LAST_GENERATION: i64 = 1 << 30;

/// What a formula is called for.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Cell,
    Block,
}

#[derive(Clone)]
pub enum Value {
    Integer(Integer),
    Float(Float),
}

pub struct Printer<'a, 'b> {
    pub draft: &'a mut Draft<'b>,
    pub frame: &'a Frame,
    pub formula: &'a Formula,
    pub place: Place,
    /// The expression for each call of `top`.
    pub masks: Vec<String>,
    pub body: String,
    values: HashMap<Node, Value>,
    /// Where each of the formula's arrays lies in the tables.
    arrays: HashMap<u32, usize>,
}

pub fn too_wide() -> Error {
    refusal("it has numbers that may need 64 bits; give its layers ranges, or clamp those numbers")
}

/// The function gives the words of up to four results.
pub fn print(draft: &mut Draft, name: &str, unit: &Unit, place: Place) -> Result<()> {
    let mut masks = Masks::default();
    let unit = masks.take_from(unit.clone());
    let Unit { frame, formula } = &unit.for_a_shader(draft.layout.size.area() as i64, LAST_GENERATION);
    if formula.size() > MOST_OPERATIONS {
        return Err(refusal(format!("it takes more than {MOST_OPERATIONS} operations for each cell")));
    }
    draft.shader.cost += formula.size();
    let masks = masks.0.into_iter().map(|mask| is_chosen(draft, mask)).collect();
    let first_uniform = draft.next_uniform();
    let (values, arrays) = Default::default();
    let mut printer = Printer { draft, frame, formula, place, masks, body: String::new(), values, arrays };

    let is_uniform = formula.uniform_nodes();
    let varying = || formula.nodes().filter(|node| !is_uniform[node.index()]);
    let used = varying().flat_map(|node| formula.op(node).taken().to_vec()).chain(formula.results.iter().copied());
    let (constants, uniforms): (BTreeSet<Node>, BTreeSet<Node>) =
        used.filter(|node| is_uniform[node.index()]).partition(|&node| formula.constant(node).is_some());
    for node in constants {
        printer.define(node, printer.constant(node))?;
    }
    for (nth, &node) in uniforms.iter().enumerate() {
        let [first, second] = [0, 1].map(|word| format!("given[{}]", first_uniform + 2 * nth + word));
        printer.define(node, printer.of_words(node, first, Some(format!("i32({second})"))))?;
    }
    for node in varying() {
        let value = printer.operation(node)?;
        printer.define(node, value)?;
    }
    let mut results = formula.results.iter().map(|&result| printer.word(result)).collect::<Result<Vec<_>>>()?;
    results.resize(4, "0u".into());
    let body = printer.body;
    draft.add(&format!("fn {name}() -> vec4<u32> {{\n{body}    return vec4({});\n}}\n", results.join(", ")));

    let mut builder = Builder::new(frame.clone());
    let copies = builder.copy(formula, uniforms.iter().copied(), |_, _, _| None);
    let results = Vec::from_iter(uniforms.iter().map(|node| copies[node.index()]));
    if !results.is_empty() {
        draft.shader.uniforms.push(Uniforms::Values(builder.finish(&results, Node::FALSE)));
    }
    Ok(())
}

/// A word that is 1 in the cells that a call of `top` chooses.
fn is_chosen(draft: &mut Draft, mask: Mask) -> String {
    let ranking = Ranking(mask.source);
    let first = draft.next_uniform();
    draft.rank(ranking);
    draft.shader.uniforms.push(Uniforms::Top(mask));
    format!("u32(is_chosen_{}({first}u))", ranking.name())
}

impl Printer<'_, '_> {
    fn name(&mut self, prefix: &str, node: Node, expression: String) -> String {
        let name = format!("{prefix}{}", node.0);
        self.body += &format!("    let {name} = {expression};\n");
        name
    }

    fn define(&mut self, node: Node, value: Value) -> Result<()> {
        let named = match value {
            Value::Float(Float { value, is_missing }) => {
                let may_be_missing = self.formula.bounds[node.index()].may_be_nan();
                let is_missing = if may_be_missing { self.name("missing", node, is_missing) } else { "false".into() };
                Value::Float(Float { value: self.name("v", node, value), is_missing })
            }
            Value::Integer(integer) => {
                let clamped = integer.clamped.clone().filter(|_| integer.is_wide() || integer.low_bits.is_none());
                let clamped = clamped.map(|value| self.name("clamped", node, value));
                let low_bits = integer.low_bits.map(|bits| self.name("v", node, bits));
                if low_bits.is_none() && clamped.is_none() {
                    return Err(too_wide());
                }
                Value::Integer(Integer::new(integer.span, low_bits, clamped))
            }
        };
        self.values.insert(node, named);
        Ok(())
    }

    pub fn integer(&self, node: Node) -> &Integer {
        let Value::Integer(integer) = &self.values[&node] else { unreachable!("a formula has types") };
        integer
    }

    pub fn float(&self, node: Node) -> &Float {
        let Value::Float(float) = &self.values[&node] else { unreachable!("a formula has types") };
        float
    }

    /// As a plane holds it.
    fn word(&self, node: Node) -> Result<String> {
        match &self.values[&node] {
            Value::Integer(integer) => integer.low_bits.clone().ok_or_else(too_wide),
            Value::Float(float) => Ok(float.bits()),
        }
    }

    /// A node's value, from the bits of a float or the low bits of an integer.
    pub fn of_word(&self, node: Node, word: String) -> Value {
        self.of_words(node, word, None)
    }

    fn of_words(&self, node: Node, word: String, clamped: Option<String>) -> Value {
        if self.formula.is_float(node) {
            Value::Float(Float::of_bits(&word))
        } else {
            Value::Integer(Integer::new(self.formula.span(node), Some(word), clamped))
        }
    }

    fn constant(&self, node: Node) -> Value {
        match self.formula.op(node).kind {
            Kind::Float(bits) => {
                let value = float(bits) as f32;
                Value::Float(Float { value: floats::literal(value), is_missing: value.is_nan().to_string() })
            }
            Kind::Integer(value) => {
                let clamped = format!("bitcast<i32>({}u)", integers::clamped(value));
                self.of_words(node, format!("{}u", value as u32), Some(clamped))
            }
            kind => unreachable!("{kind:?} is no constant"),
        }
    }

    fn operation(&mut self, node: Node) -> Result<Value> {
        let formula = self.formula;
        let Op { kind, operands: [a, b, c, _] } = formula.op(node);
        let span = formula.span(node);
        Ok(match kind {
            Kind::Integer(_) | Kind::Float(_) => self.constant(node),
            Kind::Unary(unary) | Kind::ExactUnary(unary) => self.unary(node, unary, a)?,
            Kind::Binary(binary) | Kind::ExactBinary(binary) if binary.takes() != Type::Float => {
                Value::Integer(integers::binary(span, binary, self.integer(a), self.integer(b)))
            }
            Kind::Binary(binary) | Kind::ExactBinary(binary) => {
                let (x, y) = (self.float(a), self.float(b));
                if binary.gives_a_float() {
                    Value::Float(floats::arithmetic(binary, x, y))
                } else {
                    self.of_word(node, floats::comparison(binary, x, y))
                }
            }
            Kind::Within { .. } => match self.values[&a].clone() {
                Value::Integer(Integer { low_bits, clamped, .. }) => {
                    Value::Integer(Integer::new(span, low_bits, clamped))
                }
                float => float,
            },
            Kind::Select => {
                let condition = format!("({} != 0u)", self.word(a)?);
                if !formula.is_float(node) {
                    return Ok(Value::Integer(integers::select(span, &condition, self.integer(b), self.integer(c))));
                }
                let (yes, no) = (self.float(b), self.float(c));
                Value::Float(Float {
                    value: format!("select({}, {}, {condition})", no.value, yes.value),
                    is_missing: format!("select({}, {}, {condition})", no.is_missing, yes.is_missing),
                })
            }
            Kind::Saturate => {
                let [low, high] = [b, c].map(|end| float(formula.constant(end).expect("a range is constant")) as f32);
                Value::Float(self.float(a).saturated(low, high))
            }
            Kind::LookUp { array, is_float } => {
                let word = |&entry: &i64| if is_float { (float(entry) as f32).to_bits() } else { entry as u32 };
                let entries = formula.arrays[array as usize].iter().map(word);
                let first = *self.arrays.entry(array).or_insert_with(|| self.draft.table(entries));
                self.of_word(node, format!("tables[{first}u + {}]", self.word(a)?))
            }
            Kind::Input(input) => self.input(node, input, [a, b])?,
        })
    }

    fn unary(&self, node: Node, unary: Unary, operand: Node) -> Result<Value> {
        let unless_missing = |function: &str, zero: &str| {
            let Float { value, is_missing } = self.float(operand);
            format!("select({function}({value}), {zero}, {is_missing})")
        };
        Ok(match unary {
            Unary::ToFloat => Value::Float(Float::present(self.integer(operand).as_float().ok_or_else(too_wide)?)),
            Unary::ToInteger => {
                let span = self.formula.span(node);
                let clamped = Integer::new(span, None, Some(unless_missing("clamped_integer", "0")));
                let low_bits = clamped.low_bits.unwrap_or_else(|| unless_missing("low_bits", "0u"));
                Value::Integer(Integer::new(span, Some(low_bits), clamped.clamped))
            }
            Unary::IsNan => self.of_word(node, format!("u32({})", self.float(operand).is_missing)),
            Unary::Threshold => self.of_word(node, unless_missing("threshold", "0u")),
            Unary::Bits | Unary::FromBits => self.of_word(node, self.word(operand)?),
            Unary::Maths(function) => Value::Float(floats::maths(function, self.float(operand))),
        })
    }
}
