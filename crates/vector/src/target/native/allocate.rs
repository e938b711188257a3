//! Gives each value of a graph a register. Where they run short, the value that is next needed latest gives way.
//!
//! A value that ever gives way is stored as soon as it is made. So it has a home whichever regions are skipped.

use super::graph::{Form, Graph, Home, Item, Node};
use crate::program::Place;
use smallvec::SmallVec;

/// A value in memory that is used again within so many items is worth a register.
const SOON: usize = 48;

pub(in crate::target) struct Listing<C> {
    /// Constants that stay in registers throughout the loop.
    pub pinned: Vec<(usize, Home)>,
    pub iteration: Vec<Instruction<C>>,
    pub constants: Vec<u8>,
    pub spills: usize,
}

pub(in crate::target) enum Instruction<C> {
    Fetch(usize, Home),
    /// To a stream or a spill slot.
    Store(Home, usize),
    Copy {
        to: usize,
        from: usize,
    },
    Apply {
        code: C,
        result: usize,
        operands: SmallVec<[Operand; 4]>,
    },
    /// What follows, up to the matching `Leave`, is skipped if the register is all zeros.
    Enter(usize),
    Leave,
}

#[derive(Clone, Copy)]
pub(in crate::target) enum Operand {
    Register(usize),
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only x86 has operands in memory"))]
    Memory(Home),
}

pub(super) fn allocate<C: Copy>(graph: Graph<C>, registers: usize) -> Listing<C> {
    let uses = uses_of(&graph.items);
    // A trial shows which registers can be spared for constants, and which values give way.
    let unpinned = Allocator::run(&graph.items, &uses, registers, &[], &[]);
    let is_constant = |&node: &usize| matches!(graph.items[node], Item::Fetch(Home::Constant(_)));
    let mut constants = Vec::from_iter((0..graph.items.len()).filter(is_constant));
    constants.retain(|&node| !uses[node].is_empty());
    constants.sort_by_key(|&node| std::cmp::Reverse(uses[node].len()));
    constants.truncate(registers - unpinned.touched);

    let trial = Allocator::run(&graph.items, &uses, registers, &constants, &[]);
    let Allocator { iteration, spills, homes, .. } =
        Allocator::run(&graph.items, &uses, registers, &constants, &trial.gave_way);
    let pinned = (0..registers).rev().zip(constants.iter().filter_map(|&node| homes[node])).collect();
    Listing { pinned, iteration, constants: graph.constants, spills }
}

/// For each item, the items that use it, in order. One that leads to no store has none, and is left out.
fn uses_of<C>(items: &[Item<C>]) -> Vec<SmallVec<[usize; 2]>> {
    let mut uses = vec![SmallVec::new(); items.len()];
    for (number, item) in items.iter().enumerate().rev() {
        if !matches!(item, Item::Apply(..)) || !uses[number].is_empty() {
            item.operands().iter().for_each(|operand| uses[operand.0].push(number));
        }
    }
    uses.iter_mut().for_each(|users| users.reverse());
    uses
}

struct Allocator<'a, C> {
    uses: &'a [SmallVec<[usize; 2]>],
    /// The item that is being placed.
    now: usize,
    /// What each register holds. The last `pinned` of them never change.
    holders: Vec<Option<Node>>,
    pinned: usize,
    /// How many of the first registers have been used.
    touched: usize,
    homes: Vec<Option<Home>>,
    gave_way: Vec<bool>,
    free_slots: Vec<usize>,
    spills: usize,
    /// For each region that is open, its first item and what the registers held there.
    entered: Vec<(usize, Vec<Option<Node>>)>,
    iteration: Vec<Instruction<C>>,
}

impl<'a, C: Copy> Allocator<'a, C> {
    /// `to_spill` is `gave_way` from a trial with the same pins, or else empty.
    fn run(
        items: &[Item<C>],
        uses: &'a [SmallVec<[usize; 2]>],
        registers: usize,
        pins: &[usize],
        to_spill: &[bool],
    ) -> Self {
        let mut holders = vec![None; registers - pins.len()];
        holders.extend(pins.iter().rev().map(|&node| Some(Node(node))));
        let mut allocator = Self {
            uses,
            now: 0,
            holders,
            pinned: pins.len(),
            touched: 0,
            homes: vec![None; items.len()],
            gave_way: vec![false; items.len()],
            free_slots: Vec::new(),
            spills: 0,
            entered: Vec::new(),
            iteration: Vec::new(),
        };
        for (number, item) in items.iter().enumerate() {
            allocator.now = number;
            match *item {
                Item::Fetch(home) => allocator.homes[number] = Some(home),
                Item::Apply(..) if uses[number].is_empty() => continue,
                Item::Apply(code, form, ref operands) => {
                    let result = allocator.apply(code, form, operands.clone());
                    if to_spill.get(number) == Some(&true) {
                        allocator.spill(result);
                    }
                }
                Item::Store(place, node) => allocator.store(place, node),
                Item::Enter(mask) => allocator.enter(mask),
                Item::Leave => allocator.leave(),
            }
            item.operands().iter().for_each(|&operand| allocator.release(operand));
        }
        allocator
    }

    /// Gives the result's register.
    fn apply(&mut self, code: C, form: Form, mut nodes: SmallVec<[Node; 4]>) -> usize {
        if let Some(last) = form.memory.filter(|_| form.commutes)
            && !self.stays_in_memory(nodes[last])
            && self.stays_in_memory(nodes[last - 1])
        {
            nodes.swap(last, last - 1);
        }
        let in_memory = form.memory.filter(|&position| self.stays_in_memory(nodes[position]));
        let operand = |(position, &node): (usize, &Node)| match in_memory {
            Some(folded) if folded == position => Operand::Memory(self.home(node)),
            _ => Operand::Register(self.in_register(node, &nodes)),
        };
        let mut operands: SmallVec<[Operand; 4]> = nodes.iter().enumerate().map(operand).collect();

        let reusable = match form {
            Form { needs_own_register: true, .. } => &[],
            Form { overwrites_first: true, .. } => &nodes[..1],
            _ => &nodes[..],
        };
        let unneeded = reusable.iter().filter(|&&node| !self.is_worth_keeping(node));
        let reused = unneeded.filter_map(|&node| self.register_of(node)).find(|&register| register < self.unpinned());
        let result = reused.unwrap_or_else(|| self.vacate(&nodes));
        if let (true, None, Some(&Operand::Register(from))) = (form.overwrites_first, reused, operands.first()) {
            self.iteration.push(Instruction::Copy { to: result, from });
        }
        self.holders[result] = Some(Node(self.now));
        if form.needs_scratch {
            nodes.push(Node(self.now));
            operands.push(Operand::Register(self.vacate(&nodes)));
        }
        self.iteration.push(Instruction::Apply { code, result, operands });
        result
    }

    fn spill(&mut self, register: usize) {
        let slot = self.free_slots.pop().unwrap_or(self.spills);
        self.spills = self.spills.max(slot + 1);
        self.homes[self.now] = Some(Home::Spill(slot));
        self.iteration.push(Instruction::Store(Home::Spill(slot), register));
    }

    fn store(&mut self, place: Place, node: Node) {
        let register = self.in_register(node, &[]);
        self.iteration.push(Instruction::Store(Home::Stream(place), register));
    }

    fn enter(&mut self, mask: Node) {
        let register = self.in_register(mask, &[]);
        self.iteration.push(Instruction::Enter(register));
        self.entered.push((self.now, self.holders.clone()));
    }

    /// A value from outside is in a register only if it is there whether the region was skipped or not.
    fn leave(&mut self) {
        let (first, holders_if_skipped) = self.entered.pop().expect("regions nest");
        for (register, if_skipped) in holders_if_skipped.into_iter().enumerate() {
            let is_from_outside = |node: Node| node.0 < first || !self.is_computed(node);
            if self.holders[register].is_some_and(is_from_outside) && self.holders[register] != if_skipped {
                self.evict(register);
            }
        }
        self.iteration.push(Instruction::Leave);
    }

    /// Frees what an operand has, unless it is needed again.
    fn release(&mut self, node: Node) {
        let register = self.register_of(node).filter(|&register| register < self.unpinned());
        if let Some(register) = register.filter(|_| !self.is_worth_keeping(node)) {
            self.holders[register] = None;
        }
        if let (None, Some(Home::Spill(slot))) = (self.next_use(node), self.homes[node.0]) {
            self.free_slots.push(slot);
            self.homes[node.0] = None;
        }
    }

    fn unpinned(&self) -> usize {
        self.holders.len() - self.pinned
    }

    fn is_computed(&self, node: Node) -> bool {
        matches!(self.homes[node.0], None | Some(Home::Spill(_)))
    }

    /// In a trial a value that has given way has no slot yet, and any will do.
    fn home(&self, node: Node) -> Home {
        self.homes[node.0].unwrap_or(Home::Spill(0))
    }

    fn register_of(&self, node: Node) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == Some(node))
    }

    fn next_use(&self, node: Node) -> Option<usize> {
        let users = &self.uses[node.0];
        users.get(users.partition_point(|&user| user <= self.now)).copied()
    }

    fn is_worth_keeping(&self, node: Node) -> bool {
        match self.home(node) {
            Home::Constant(_) => false,
            Home::Spill(_) => self.next_use(node).is_some(),
            _ => self.next_use(node).is_some_and(|user| user <= self.now + SOON),
        }
    }

    /// Whether an instruction should read it straight from memory, if it can.
    fn stays_in_memory(&self, node: Node) -> bool {
        let has_room = self.holders.iter().filter(|holder| holder.is_none()).count() > 2;
        let is_a_vector = !matches!(self.home(node), Home::Splat(_) | Home::Limit(_));
        self.register_of(node).is_none() && is_a_vector && !(has_room && self.is_worth_keeping(node))
    }

    fn in_register(&mut self, node: Node, kept: &[Node]) -> usize {
        self.register_of(node).unwrap_or_else(|| {
            let register = self.vacate(kept);
            self.iteration.push(Instruction::Fetch(register, self.home(node)));
            self.holders[register] = Some(node);
            register
        })
    }

    /// An empty register. None of `kept` gives way for it.
    fn vacate(&mut self, kept: &[Node]) -> usize {
        let unpinned = &self.holders[..self.unpinned()];
        let register = unpinned.iter().position(Option::is_none).unwrap_or_else(|| {
            let held = unpinned.iter().enumerate().filter_map(|(register, &holder)| Some((register, holder?)));
            let latest = held.filter(|(_, node)| !kept.contains(node)).max_by_key(|&(_, node)| self.next_use(node));
            latest.expect("there are more registers than operands").0
        });
        self.evict(register);
        self.touched = self.touched.max(register + 1);
        register
    }

    fn evict(&mut self, register: usize) {
        if let Some(node) = self.holders[register].take() {
            self.gave_way[node.0] |= self.uses[node.0].last().is_some_and(|&last| last > self.now);
        }
    }
}
