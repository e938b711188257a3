//! What the targets that make machine code share. A processor gives the two ends, and the middle is the same for all.
//!
//! ```text
//! steps ─Processor::select─▶ Graph ─allocate─▶ Listing ─Processor::encode─▶ Executable
//! ```
//!
//! The distances between rows are part of the code, so a listing is encoded once for each set of them.

mod allocate;
mod call;
#[cfg(not(target_arch = "wasm32"))]
mod executable;
mod footprint;
mod frame;
mod graph;
#[cfg(target_arch = "wasm32")]
mod instance;

pub(super) use allocate::{Instruction, Listing, Operand};
pub(super) use call::call_for_lanes;
pub(super) use frame::Frame;
pub(super) use graph::{Form, Graph, Home, Node};
#[cfg(target_arch = "wasm32")]
pub(super) use instance::{ENTRY, IMPORTS};

use super::interpreter::Interpreter;
use super::{Backend, Workspace};
use crate::program::{Place, Program};
use crate::schedule::{Step, schedule};
use crate::stream::Stream;
#[cfg(not(target_arch = "wasm32"))]
use executable::Executable;
use footprint::Footprint;
#[cfg(target_arch = "wasm32")]
use instance::Executable;
use std::hash::Hash;
use std::sync::OnceLock;

/// For constants, loads and what one instruction needs on its way.
const SPARE_REGISTERS: usize = 6;

pub(super) trait Processor: Send + Sync {
    /// An instruction, but for its operands.
    type Code: Copy + Eq + Hash + Send + Sync;

    fn vector_bytes(&self) -> usize;

    /// How many vector registers are free for values.
    fn registers(&self) -> usize;

    fn select(&self, program: &Program, steps: &[Step]) -> Graph<Self::Code>;

    /// A function in the C convention, which takes the start of a frame and the start of the constants. There is none
    /// where rows lie too far apart for the processor's addresses.
    fn encode(&self, job: &Job<Self::Code>) -> Option<Vec<u8>>;
}

/// All that is to be encoded.
pub(super) struct Job<'a, C> {
    pub program: &'a Program,
    pub listing: &'a Listing<C>,
    pub frame: Frame,
    pub pitches: &'a [usize],
}

impl<C> Job<'_, C> {
    /// In bytes, from where the place's stream has got to.
    pub fn offset(&self, place: Place) -> i64 {
        let down = i64::from(place.row) * self.pitches[usize::from(place.stream)] as i64;
        down + i64::from(place.vectors) * self.frame.vector_bytes as i64 + i64::from(place.bytes)
    }
}

pub(super) struct Native<P: Processor> {
    processor: P,
    program: Program,
    steps: Vec<Step>,
    footprints: Vec<Footprint>,
    listing: Listing<P::Code>,
    encodings: Encodings,
    /// For where there is no code, as when the system forbids new code.
    interpreter: OnceLock<Interpreter>,
}

/// Those made so far, as a list that threads read without a lock.
#[derive(Default)]
struct Encodings(OnceLock<Box<Encoding>>);

struct Encoding {
    pitches: Vec<usize>,
    executable: Option<Executable>,
    others: Encodings,
}

impl<P: Processor> Native<P> {
    pub fn new(processor: P, program: Program) -> Self {
        let steps = schedule(&program, processor.registers() - SPARE_REGISTERS);
        let listing = allocate::allocate(processor.select(&program, &steps), processor.registers());
        Self {
            footprints: Footprint::all(&program),
            processor,
            program,
            steps,
            listing,
            encodings: Encodings::default(),
            interpreter: OnceLock::new(),
        }
    }

    fn frame(&self) -> Frame {
        Frame {
            streams: self.footprints.len(),
            spills: self.listing.spills,
            vector_bytes: self.processor.vector_bytes(),
        }
    }

    #[inline]
    fn executable(&self, streams: &[Stream]) -> Option<&Executable> {
        let pitches = || streams.iter().map(|stream| stream.pitch);
        let mut encodings = &self.encodings;
        loop {
            let encoding = encodings.0.get_or_init(|| self.encode(pitches().collect()));
            if pitches().eq(encoding.pitches.iter().copied()) {
                return encoding.executable.as_ref();
            }
            encodings = &encoding.others;
        }
    }

    fn encode(&self, pitches: Vec<usize>) -> Box<Encoding> {
        let job = Job { program: &self.program, listing: &self.listing, frame: self.frame(), pitches: &pitches };
        let executable = self.processor.encode(&job).and_then(|code| Executable::new(&self.listing.constants, &code));
        Box::new(Encoding { pitches, executable, others: Encodings::default() })
    }
}

impl<P: Processor> Backend for Native<P> {
    fn run(&self, workspace: &mut Workspace, streams: &mut [Stream], length: usize, rows: usize) -> bool {
        let Some(executable) = self.executable(streams) else {
            let interpreter = self.interpreter.get_or_init(|| Interpreter::new(&self.program, &self.steps));
            return interpreter.run(workspace, streams, length, rows);
        };
        let vector_bytes = self.processor.vector_bytes();
        let length = (length + vector_bytes - 1) & !(vector_bytes - 1);
        let last_row = rows.checked_sub(self.program.height).expect("an iteration's rows are there");
        assert_eq!(streams.len(), self.footprints.len(), "each stream is given");
        for (footprint, stream) in self.footprints.iter().zip(&*streams) {
            assert!(footprint.fits(stream, length, last_row), "a stream is too short");
        }
        let frame = self.frame();
        let words = workspace.words(frame.words());
        frame.fill(words, streams, &self.footprints, length, last_row);
        // SAFETY: the code was made for this program, frame and pitches, on a processor that `Routine::new` has checked.
        // Its addresses follow from the frame alone, but for a gather's, which it clamps to the limit there. So it stays
        // within the footprints, which fit streams that are borrowed until it returns.
        #[expect(unsafe_code, reason = "calling code that was made at run time")]
        unsafe {
            executable.call(words);
        }
        words[Frame::IS_MARKED / 8] != 0
    }
}
