//! A rule as a tree of questions, each about the state of one cell.

use crate::geometry::Offset;
use crate::inputs::Digit;
use crate::table::Table;
use rustc_hash::FxHashMap;

/// Numbers that may be worked through.
const MAX_WORK: usize = 1 << 26;

/// For a rule without chance or zones. It asks about the neighbours in a given order, and last about the cell itself.
/// Equal nodes are shared; each comes after its children, so the last is the root.
pub struct DecisionTree {
    pub nodes: Vec<DecisionNode>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DecisionNode {
    /// How many questions are left, this one included.
    pub depth: usize,
    /// For each answer, the number of the next node; or at depth 1, the next state.
    pub children: Vec<usize>,
}

struct Builder<'a> {
    table: &'a Table,
    digits: Vec<Digit>,
    /// The multiplier of the cell that is asked about at each depth, from depth 1 up.
    multipliers: Vec<i64>,
    /// The node for each depth and sums so far.
    known: FxHashMap<(usize, Vec<i64>), usize>,
    numbers: FxHashMap<DecisionNode, usize>,
    nodes: Vec<DecisionNode>,
}

impl DecisionTree {
    pub(super) fn of(table: &Table, order: &[Offset]) -> Option<Self> {
        let from_last = std::iter::once(&(0, 0)).chain(order.iter().rev());
        let mut builder = Builder {
            table,
            digits: table.all_digits(),
            multipliers: from_last.map(|&offset| table.frame.stencil.multiplier(offset)).collect(),
            known: FxHashMap::default(),
            numbers: FxHashMap::default(),
            nodes: Vec::new(),
        };
        builder.node(order.len() + 1, vec![0; builder.digits.len()])?;
        Some(Self { nodes: builder.nodes })
    }
}

impl Builder<'_> {
    /// The number of the node that has `depth` cells left to ask about, after those that gave these sums.
    fn node(&mut self, depth: usize, sums: Vec<i64>) -> Option<usize> {
        let key = (depth, sums.clone());
        if let Some(&number) = self.known.get(&key) {
            return Some(number);
        }
        let table = self.table;
        if self.known.len() * (table.states() + 8 * self.digits.len()) >= MAX_WORK {
            return None;
        }
        let mut children = Vec::new();
        for state in 0..=table.frame.max_state {
            let times = self.multipliers[depth - 1];
            let sum = |i: usize| sums[i] + times * table.frame.weight(self.digits[i], state);
            children.push(if depth == 1 {
                let value = |digit| sum(self.digits.partition_point(|&other| other < digit));
                table.look_up(0, state, value).likeliest().into()
            } else {
                self.node(depth - 1, (0..sums.len()).map(sum).collect())?
            });
        }
        let number = *self.numbers.entry(DecisionNode { depth, children }).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        });
        self.known.insert(key, number);
        Some(number)
    }
}
