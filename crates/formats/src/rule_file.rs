//! Exports a rule as a Golly `.rule` file: a decision tree over the neighbours, and the colours.

use cellweave_core::Error;
use cellweave_core::internal::{Digit, Result, Rule};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The order in which Golly's trees ask about neighbours. A von Neumann tree has only the last four.
const ORDER: [(i32, i32); 8] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1)];
/// Numbers that may be worked through.
const MAX_WORK: usize = 1 << 26;

struct Builder<'a> {
    rule: &'a Rule,
    digits: Vec<Digit>,
    /// The node for each depth and sums so far, and the number of each distinct node.
    known: FxHashMap<(usize, Vec<i64>), usize>,
    nodes: FxHashMap<Vec<usize>, usize>,
    lines: String,
}

/// Why Golly could not run this rule from a `.rule` file, if it could not.
pub fn obstacle(rule: &Rule) -> Option<&'static str> {
    let reasons =
        [(rule.stencil.radius > 1, "a radius above 1"), (rule.has_chance(), "chance"), (rule.max_zone > 0, "zones")];
    reasons.iter().find(|reason| reason.0).map(|reason| reason.1)
}

pub fn write(name: &str, rule: &Rule, colours: &[[u8; 3]]) -> Result<String> {
    if let Some(obstacle) = obstacle(rule) {
        return Err(Error::new(format!("a Golly rule cannot have {obstacle}"))
            .cure("share the script, or a saved .rle, instead"));
    }
    let neighbours = if rule.stencil.terms.iter().all(|&(dx, dy, _)| dx * dy == 0) { 4 } else { 8 };
    let (known, nodes, lines) = Default::default();
    let mut builder = Builder { rule, digits: rule.all_digits(), known, nodes, lines };
    builder.node(neighbours + 1, vec![0; builder.digits.len()]).ok_or_else(|| {
        Error::new("the rule's tree is past the limit for a Golly rule")
            .cure("use fewer states, or count() fewer of them")
    })?;
    let states = rule.states();
    let nodes = builder.nodes.len();
    let lines = builder.lines;
    let colours: String =
        colours.iter().enumerate().map(|(state, [r, g, b])| format!("{state} {r} {g} {b}\n")).collect();
    Ok(format!(
        "@RULE {name}\n\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n{lines}\n@COLORS\n{colours}"
    ))
}

impl Builder<'_> {
    /// The node that has `depth` cells left to ask about, the last being the cell itself.
    fn node(&mut self, depth: usize, sums: Vec<i64>) -> Option<usize> {
        let key = (depth, sums);
        if let Some(&node) = self.known.get(&key) {
            return Some(node);
        }
        (self.known.len() * (self.rule.states() + 8 * self.digits.len()) < MAX_WORK).then_some(())?;
        let rule = self.rule;
        let place = if depth == 1 { (0, 0) } else { ORDER[9 - depth] };
        let times =
            rule.stencil.terms.iter().find(|term| (term.0, term.1) == place).map_or(0, |term| i64::from(term.2));
        let mut node = vec![depth];
        for state in 0..=rule.max_state {
            let sum = |i: usize| key.1[i] + times * rule.weight(self.digits[i], state);
            node.push(if depth == 1 {
                rule.look_up(0, state, |digit| sum(self.digits.partition_point(|&d| d < digit))).settle(|| 0).into()
            } else {
                self.node(depth - 1, (0..self.digits.len()).map(sum).collect())?
            });
        }
        let next = self.nodes.len();
        let number = *self.nodes.entry(node).or_insert_with_key(|node| {
            writeln!(self.lines, "{}", node.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")).ok();
            next
        });
        Some(*self.known.entry(key).or_insert(number))
    }
}
