//! `@TREE`: a node a line, each after its children.

use super::{Section, number};
use crate::text;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{DecisionNode, DecisionTree, Definition, Neighbourhood, Offset};

/// The order in which Golly's trees ask about neighbours. A von Neumann tree has only the last four.
pub const ORDER: [Offset; 8] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1)];
const WRITE_AGAIN: &str = "copy the whole file again, or make the tree again";

pub fn read(text: &str, section: &Section) -> Result<Definition> {
    let setting = |key: &str, range| {
        let value = section.lines().find_map(|line| text::trim(line.strip_prefix(key)?).strip_prefix('='));
        let missing =
            || Error::new(format!("the tree has no `{key}`")).cure(WRITE_AGAIN).at_part(text, section.heading);
        number(text, text::trim(value.ok_or_else(missing)?), key, range)
    };
    let states = setting("num_states", 2..=256)?;
    let node_count = setting("num_nodes", 1..=text.len())?;
    let (neighbourhood, order) = match setting("num_neighbors", 4..=8)? {
        4 => (Neighbourhood::VonNeumann, &ORDER[4..]),
        8 => (Neighbourhood::Moore, &ORDER[..]),
        other => {
            return Err(Error::new(format!("num_neighbors is {other}"))
                .cure("choose 4 or 8")
                .at_part(text, section.heading));
        }
    };
    let cells = [order, &[(0, 0)]].concat();
    let mut nodes = Vec::new();
    for line in section.lines().filter(|line| !line.starts_with("num_")) {
        let node = read_node(line, &nodes, states, cells.len());
        nodes.push(node.map_err(|cause| Error::new(cause).cure(WRITE_AGAIN).at_part(text, line))?);
    }
    let last_line = section.lines().last().unwrap_or(section.heading);
    let unfinished = |cause: String| Err(Error::new(cause).cure(WRITE_AGAIN).at_part(text, last_line));
    if nodes.len() != node_count {
        return unfinished(format!("the tree has {} nodes, but num_nodes is {node_count}", nodes.len()));
    }
    if nodes[node_count - 1].depth != cells.len() {
        return unfinished(format!("the tree's last node must have the depth {}", cells.len()));
    }
    let mut definition = Definition { max_state: (states - 1) as u8, neighbourhood, ..Definition::default() };
    definition.follow(&DecisionTree { nodes }, &cells);
    Ok(definition)
}

fn read_node(line: &str, earlier: &[DecisionNode], states: usize, max_depth: usize) -> Result<DecisionNode, String> {
    let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    let (depth, children) = match numbers.as_deref() {
        Some(&[depth, ref children @ ..]) if (1..=max_depth).contains(&depth) && children.len() == states => {
            (depth, children)
        }
        _ => return Err(format!("this is not a node: a depth from 1 to {max_depth}, and {states} numbers")),
    };
    for &child in children {
        if depth == 1 && child >= states {
            return Err(format!("there is no state {child}"));
        }
        if depth > 1 && earlier.get(child).is_none_or(|node| node.depth != depth - 1) {
            return Err(format!("{child} is no earlier node of depth {}", depth - 1));
        }
    }
    Ok(DecisionNode { depth, children: children.into() })
}
