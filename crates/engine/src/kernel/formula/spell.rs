//! Spells small sums out, cell by cell. A routine then adds them up in registers, with no strip of their own.

use crate::formula::single::Group;
use crate::formula::{Binary, Builder, Formula, Input, Kind, Node};
use crate::frame::Frame;
use crate::layer::Source;
use crate::matrix::Entries;
use crate::neighbourhood::Stencil;

/// A running sum is quicker than more operations than this.
const MAX_OPERATIONS: usize = 32;
/// A sum of floats has no running form, but its own loop is as quick once it is this long.
const MAX_REAL_TERMS: usize = 64;
/// Weights that one instruction looks up.
const MAX_WEIGHTS: usize = 16;

impl Builder {
    /// What stands for another formula's node, if that is a small sum.
    pub(super) fn spelt_sum(&mut self, frame: &Frame, formula: &Formula, node: Node, copies: &[Node]) -> Option<Node> {
        let op = formula.op(node);
        let Kind::Input(input) = op.kind else { return None };
        let fits = |stencil: &Stencil, operations_each: usize| stencil.terms.len() * operations_each <= MAX_OPERATIONS;
        let states_weigh_themselves = frame.weights.iter().copied().eq(0..=frame.max_state.into());
        match input {
            Input::N if states_weigh_themselves && fits(&frame.stencil, 1) => {
                Some(self.whole_sum(&frame.stencil, |_, state| state))
            }
            Input::N if frame.states() <= MAX_WEIGHTS && fits(&frame.stencil, 2) => {
                Some(self.whole_sum(&frame.stencil, |builder, state| {
                    builder.look_up(frame.weights[..].into(), false, state)
                }))
            }
            Input::Count if fits(&frame.stencil, 2) => {
                let counted = copies[op.operands[0].index()];
                Some(self.whole_sum(&frame.stencil, |builder, state| builder.binary(Binary::Equal, state, counted)))
            }
            Input::Sum(matrix) | Input::LayerSum(_, matrix) => match &formula.matrices[matrix as usize].0 {
                Entries::Whole(stencil) if fits(stencil, 1) => Some(self.whole_sum(stencil, |_, state| state)),
                Entries::Single(groups) if groups.iter().flat_map(|group| &group.offsets).count() <= MAX_REAL_TERMS => {
                    Some(self.real_sum(input.layer().map_or(Source::Cells, Source::Layer), groups))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Terms are added up as bytes for as long as they fit, since wider lanes cost more.
    fn whole_sum(&mut self, stencil: &Stencil, mut weigh: impl FnMut(&mut Self, Node) -> Node) -> Node {
        let mut total = Node::FALSE;
        let mut part = Node::FALSE;
        for term in &stencil.terms {
            let state = self.cell(Node::FALSE, Source::Cells, (term.dx, term.dy));
            let weight = weigh(self, state);
            let addend = self.binary_with(Binary::Multiply, weight, term.times.into());
            if self.span(part).high + self.span(addend).high > u8::MAX.into() {
                total = self.binary(Binary::Add, total, part);
                part = Node::FALSE;
            }
            part = self.binary(Binary::Add, part, addend);
        }
        self.binary(Binary::Add, total, part)
    }

    /// In the order of `single::sum`. The 0 that the total starts from gives a sum of zeros its sign.
    fn real_sum(&mut self, source: Source, groups: &[Group]) -> Node {
        let mut total = self.real(0.0);
        for Group { entry, offsets } in groups {
            let mut sum = None;
            for &offset in offsets {
                let value = self.cell(Node::FALSE, source, offset);
                let value = self.as_real(value);
                sum = Some(sum.map_or(value, |sum| self.binary(Binary::RealAdd, sum, value)));
            }
            let Some(sum) = sum else { continue };
            let entry = self.real((*entry).into());
            let product = self.binary(Binary::RealMultiply, entry, sum);
            total = self.binary(Binary::RealAdd, total, product);
        }
        total
    }
}
