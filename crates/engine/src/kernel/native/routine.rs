//! A graph as code that can be called. This is the engine's only `unsafe`.
//!
//! The code has one loop and no other branch, and each address in it is fixed by the graph, whatever the cells hold. So
//! a check of the streams' lengths before the call keeps it inside them. Its pages are never writable and executable at
//! once.

use super::graph::{Graph, Stream};
use super::{VECTOR, assemble, registers};
use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

const MAX_STREAMS: usize = 48;
const MAX_SPILLS: usize = 512;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Aligned([u8; VECTOR]);

pub(in crate::kernel) struct Routine {
    code: Mmap,
    constants: Vec<Aligned>,
    streams: Vec<Stream>,
}

/// Whether routines can be made, at one of this machine's instruction sets.
pub(in crate::kernel) fn is_available(level: Level) -> bool {
    static IS_ALLOWED: OnceLock<bool> = OnceLock::new();
    processor::has_avx2(level) && *IS_ALLOWED.get_or_init(|| executable(&assemble::assemble(&[], &[])).is_some())
}

fn executable(code: &[u8]) -> Option<Mmap> {
    let mut pages = MmapMut::map_anon(code.len()).ok()?;
    pages.copy_from_slice(code);
    pages.make_exec().ok()
}

impl Routine {
    /// There is none where they are not available, or for a graph with too many streams or waiting values.
    pub fn new(level: Level, graph: Graph) -> Option<Self> {
        if !is_available(level) || graph.streams.len() > MAX_STREAMS {
            return None;
        }
        let (turn, spills) = registers::allocate(&graph);
        if spills > MAX_SPILLS {
            return None;
        }
        let code = executable(&assemble::assemble(&graph.streams, &turn))?;
        Some(Self { code, constants: graph.constants.into_iter().map(Aligned).collect(), streams: graph.streams })
    }

    /// Takes some turns, along streams that come in the order in which the graph made them.
    #[inline]
    pub fn run<'a, 'b>(
        &self,
        inputs: impl IntoIterator<Item = &'a [u8]>,
        outputs: impl IntoIterator<Item = &'b mut [u8]>,
        turns: usize,
    ) {
        let Some(later_turns) = turns.checked_sub(1) else { return };
        let mut inputs = inputs.into_iter().map(|bytes| (bytes.as_ptr().cast_mut(), bytes.len()));
        let mut outputs = outputs.into_iter().map(|bytes| (bytes.as_mut_ptr(), bytes.len()));
        let mut starts = [MaybeUninit::uninit(); MAX_STREAMS];
        for (start, stream) in starts.iter_mut().zip(&self.streams) {
            let given = if stream.is_output { outputs.next() } else { inputs.next() };
            let (pointer, len) = given.expect("each stream is given");
            let needed = later_turns.saturating_mul(stream.step * VECTOR).saturating_add(stream.reach);
            assert!(needed <= len, "a stream is too short");
            start.write(pointer);
        }
        let mut spills = [MaybeUninit::<Aligned>::uninit(); MAX_SPILLS];
        // SAFETY: the code is `assemble`'s, for a processor that `new` has checked. It reads the starts of its streams,
        // its constants, and spill slots that it has written. In a stream it stays within the length just checked, and
        // it writes only to those that are borrowed mutably.
        #[expect(unsafe_code, reason = "calling code that was made at run time")]
        unsafe {
            processor::call(&self.code, starts.as_ptr().cast(), turns * VECTOR, &self.constants, &mut spills);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod processor {
    use super::{Aligned, Level, MaybeUninit};

    pub fn has_avx2(level: Level) -> bool {
        level.as_avx2().is_some()
    }

    /// # Safety
    ///
    /// `code` must be a function that `assemble` made, and the rest what it expects.
    #[expect(unsafe_code, reason = "calling code that was made at run time")]
    #[inline]
    pub unsafe fn call(
        code: &[u8],
        starts: *const *mut u8,
        end: usize,
        constants: &[Aligned],
        spills: &mut [MaybeUninit<Aligned>],
    ) {
        type Function = unsafe extern "sysv64" fn(*const *mut u8, usize, *const Aligned, *mut MaybeUninit<Aligned>);
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(code.as_ptr());
            function(starts, end, constants.as_ptr(), spills.as_mut_ptr());
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod processor {
    use super::{Aligned, Level, MaybeUninit};

    pub fn has_avx2(_: Level) -> bool {
        false
    }

    #[expect(unsafe_code, reason = "it stands in for the call")]
    pub unsafe fn call(_: &[u8], _: *const *mut u8, _: usize, _: &[Aligned], _: &mut [MaybeUninit<Aligned>]) {
        unreachable!("no routine is made for this processor")
    }
}

#[cfg(test)]
mod tests {
    use super::super::operation::{ADD, SUBTRACT};
    use super::*;
    use crate::chance::{Random, Stream};
    use crate::simd::best_level;

    /// With more streams than there are pointers, and more waiting values than there are registers.
    #[test]
    fn crowded_graphs_give_what_their_operations_say() {
        for seed in (0..200).filter(|_| is_available(best_level())) {
            let mut random = Random::new(seed, Stream::Tools, 0, 0);
            let mut graph = Graph::default();
            let turns = 3;
            let len = turns * VECTOR;
            let mut streams: Vec<Vec<u8>> = Vec::new();
            let mut values = Vec::new();
            for _ in 0..1 + random.index(20) {
                let bytes: Vec<u8> = (0..len + 5).map(|_| random.word() as u8).collect();
                let input = graph.input(1);
                let offset = random.index(6);
                values.push((graph.load(input, offset), bytes[offset..][..len].to_vec()));
                streams.push(bytes);
            }
            for _ in 0..random.index(200) {
                let [(a, left), (b, right)] = [(); 2].map(|()| values[random.index(values.len())].clone());
                let (operation, plainly): (_, fn(u8, u8) -> u8) =
                    if random.chance(0.5) { (ADD[0], u8::wrapping_add) } else { (SUBTRACT[0], u8::wrapping_sub) };
                let expected = left.iter().zip(right).map(|(&a, b)| plainly(a, b)).collect();
                values.push((graph.apply(operation, [a, b]), expected));
            }
            let stored = &values[values.len().saturating_sub(25)..];
            for &(vector, _) in stored {
                let output = graph.output(1);
                graph.store(output, 0, vector);
            }
            let mut results = vec![vec![0; len]; stored.len()];
            let routine = Routine::new(best_level(), graph).unwrap();
            routine.run(streams.iter().map(Vec::as_slice), results.iter_mut().map(Vec::as_mut_slice), turns);
            assert!(results.iter().eq(stored.iter().map(|(_, expected)| expected)), "seed {seed}");
        }
    }

    #[test]
    fn a_stream_that_is_one_byte_short_is_refused() {
        let mut graph = Graph::default();
        let input = graph.input(2);
        let output = graph.output(1);
        let loaded = graph.load(input, 1);
        graph.store(output, 0, loaded);
        let Some(routine) = Routine::new(best_level(), graph) else { return };
        let runs_along = |len: usize| {
            std::panic::catch_unwind(|| routine.run([&vec![0; len][..]], [&mut [0; 2 * VECTOR][..]], 2)).is_ok()
        };
        assert_eq!([3 * VECTOR + 1, 3 * VECTOR].map(runs_along), [true, false]);
    }
}
