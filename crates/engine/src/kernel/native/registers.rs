//! Gives a graph's values the processor's registers. When those run out, the value that is needed last gives way.

use super::graph::{Graph, Node, Place, Vector};
use super::operation::{Form, Operation};
use super::schedule::{Step, schedule};

const REGISTERS: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Memory {
    Stream(Place),
    Constant(usize),
    /// A slot for a value that has had to give way.
    Spill(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(usize),
    Memory(Memory),
}

pub(super) enum Instruction {
    Load(usize, Memory),
    Store(Memory, usize),
    Apply { operation: Operation, result: usize, operands: Vec<Operand> },
}

/// The instructions of one turn, and how many slots they spill to.
pub(super) fn allocate(graph: &Graph) -> (Vec<Instruction>, usize) {
    let steps = schedule(graph);
    let mut values: Vec<Value> = graph.nodes.iter().map(Value::new).collect();
    for (time, step) in steps.iter().enumerate().rev() {
        step.operands(graph).iter().for_each(|operand| values[operand.0].uses.push(time));
    }
    let mut allocator = Allocator { values, ..Allocator::default() };
    for step in steps {
        match step {
            Step::Apply(vector) => {
                let Node::Apply(operation, operands) = &graph.nodes[vector.0] else { unreachable!("it is applied") };
                allocator.apply(*operation, operands.clone(), vector);
            }
            Step::Store(place, vector) => {
                let register = allocator.in_a_register(vector);
                allocator.instructions.push(Instruction::Store(Memory::Stream(place), register));
                allocator.count_use(vector);
            }
        }
    }
    (allocator.instructions, allocator.slots)
}

struct Value {
    /// The steps that are yet to read it, the next one last.
    uses: Vec<usize>,
    memory: Option<Memory>,
}

impl Value {
    fn new(node: &Node) -> Self {
        let memory = match *node {
            Node::Load(place) => Some(Memory::Stream(place)),
            Node::Constant(number) => Some(Memory::Constant(number)),
            Node::Apply(..) => None,
        };
        Self { uses: Vec::new(), memory }
    }
}

#[derive(Default)]
struct Allocator {
    values: Vec<Value>,
    /// What each register holds.
    held: [Option<Vector>; REGISTERS],
    slots: usize,
    free_slots: Vec<usize>,
    instructions: Vec<Instruction>,
}

impl Allocator {
    fn apply(&mut self, operation: Operation, mut vectors: Vec<Vector>, result: Vector) {
        if operation.form == Form::Commutative && self.is_best_left_in_memory(vectors[0]) {
            vectors.swap(0, 1);
        }
        let mut operands = Vec::new();
        for (number, &vector) in vectors.iter().enumerate() {
            let stays = operation.form.memory_operand() == Some(number) && self.is_best_left_in_memory(vector);
            operands.push(match self.values[vector.0].memory {
                Some(memory) if stays => Operand::Memory(memory),
                _ => Operand::Register(self.in_a_register(vector)),
            });
        }
        // A slot that an operand has just given back must not be spilled to before the instruction has read it.
        let free_before = self.free_slots.len();
        vectors.into_iter().for_each(|vector| self.count_use(vector));
        let given_back = self.free_slots.split_off(free_before);
        let register = self.free_register();
        self.free_slots.extend(given_back);
        self.held[register] = Some(result);
        self.instructions.push(Instruction::Apply { operation, result: register, operands });
    }

    fn register_of(&self, vector: Vector) -> Option<usize> {
        self.held.iter().position(|&held| held == Some(vector))
    }

    /// A load of its own pays where the value is read again, and there is room for it beside the result.
    fn is_best_left_in_memory(&self, vector: Vector) -> bool {
        let free_registers = self.held.iter().filter(|held| held.is_none()).count();
        self.register_of(vector).is_none() && (self.values[vector.0].uses.len() == 1 || free_registers < 2)
    }

    fn in_a_register(&mut self, vector: Vector) -> usize {
        self.register_of(vector).unwrap_or_else(|| {
            let memory = self.values[vector.0].memory.expect("a value that has no register is in memory");
            let register = self.free_register();
            self.held[register] = Some(vector);
            self.instructions.push(Instruction::Load(register, memory));
            register
        })
    }

    /// The operands of the step in hand are needed soonest of all, so they never give way.
    fn free_register(&mut self) -> usize {
        let next_use = |held: Option<Vector>| held.and_then(|vector| self.values[vector.0].uses.last().copied());
        let needed_last = (0..REGISTERS).max_by_key(|&register| next_use(self.held[register]).unwrap_or(usize::MAX));
        let register = needed_last.expect("there are registers");
        if let Some(vector) = self.held[register].take()
            && self.values[vector.0].memory.is_none()
        {
            let slot = Memory::Spill(self.free_slot());
            self.values[vector.0].memory = Some(slot);
            self.instructions.push(Instruction::Store(slot, register));
        }
        register
    }

    fn free_slot(&mut self) -> usize {
        self.free_slots.pop().unwrap_or_else(|| {
            self.slots += 1;
            self.slots - 1
        })
    }

    /// After its last use, a value gives back its register and its slot.
    fn count_use(&mut self, vector: Vector) {
        let value = &mut self.values[vector.0];
        value.uses.pop();
        if !value.uses.is_empty() {
            return;
        }
        if let Some(Memory::Spill(slot)) = value.memory {
            self.free_slots.push(slot);
        }
        if let Some(register) = self.register_of(vector) {
            self.held[register] = None;
        }
    }
}
