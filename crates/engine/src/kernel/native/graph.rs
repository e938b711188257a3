//! One turn of a loop: vectors that are loaded from streams, worked on, and stored to others. Equal nodes are shared.

use super::VECTOR;
use super::operation::{Form, Operation};
use bytemuck::Pod;
use rustc_hash::FxHashMap;

/// One of a graph's values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::kernel) struct Vector(pub(super) usize);

/// A stream that is read, and one that is written.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Input(usize);
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Output(usize);

/// Bytes that a routine moves along.
#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub is_output: bool,
    /// Vectors from one turn to the next: 1, 2 or 4.
    pub step: usize,
    /// Bytes that the first turn reaches.
    pub reach: usize,
}

/// So many bytes into a stream, in this turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub stream: usize,
    pub offset: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Load(Place),
    /// By its number among the constants.
    Constant(usize),
    Apply(Operation, Vec<Vector>),
}

#[derive(Default)]
pub(in crate::kernel) struct Graph {
    pub(super) streams: Vec<Stream>,
    pub(super) constants: Vec<[u8; VECTOR]>,
    pub(super) nodes: Vec<Node>,
    known: FxHashMap<Node, Vector>,
    pub(super) stores: Vec<(Place, Vector)>,
}

impl Graph {
    /// A stream that moves on by `step` vectors in each turn.
    pub fn input(&mut self, step: usize) -> Input {
        Input(self.stream(false, step))
    }

    pub fn output(&mut self, step: usize) -> Output {
        Output(self.stream(true, step))
    }

    fn stream(&mut self, is_output: bool, step: usize) -> usize {
        assert!(matches!(step, 1 | 2 | 4), "an address can scale its index only so");
        self.streams.push(Stream { is_output, step, reach: 0 });
        self.streams.len() - 1
    }

    /// `offset` is in bytes.
    pub fn load(&mut self, Input(stream): Input, offset: usize) -> Vector {
        let place = self.place(stream, offset);
        self.add(Node::Load(place))
    }

    pub fn store(&mut self, Output(stream): Output, offset: usize, vector: Vector) {
        let place = self.place(stream, offset);
        self.stores.push((place, vector));
    }

    fn place(&mut self, stream: usize, offset: usize) -> Place {
        assert!(i32::try_from(offset).is_ok(), "an address holds an offset of 32 bits");
        let reach = &mut self.streams[stream].reach;
        *reach = (offset + VECTOR).max(*reach);
        Place { stream, offset }
    }

    /// A vector that has this in each of its lanes.
    pub fn splat<T: Pod>(&mut self, lane: T) -> Vector {
        let lane = bytemuck::bytes_of(&lane);
        let bytes = std::array::from_fn(|i| lane[i % lane.len()]);
        let number = self.constants.iter().position(|&known| known == bytes).unwrap_or_else(|| {
            self.constants.push(bytes);
            self.constants.len() - 1
        });
        self.add(Node::Constant(number))
    }

    pub fn apply<const N: usize>(&mut self, operation: Operation, mut operands: [Vector; N]) -> Vector {
        assert_eq!(N, operation.form.operands());
        if operation.form == Form::Commutative {
            operands.sort_unstable();
        }
        self.add(Node::Apply(operation, operands.into()))
    }

    fn add(&mut self, node: Node) -> Vector {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Vector(self.nodes.len() - 1)
        })
    }

    pub(super) fn operands(&self, vector: Vector) -> &[Vector] {
        if let Node::Apply(_, operands) = &self.nodes[vector.0] { operands } else { &[] }
    }
}
