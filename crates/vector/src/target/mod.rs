//! The ways to run a program. A further one is a variant of [`Target`], and a function from steps to a [`Backend`].

mod interpreter;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "wasm32")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::program::Program;
use crate::schedule::schedule;
use crate::stream::Stream;
use std::fmt;

/// Each gives the same bits, but for those of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "wasm32")]
    Wasm,
    Interpreter,
}

impl Target {
    /// Those that this machine has, the best first.
    pub fn available() -> Vec<Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512, is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512dq")),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "aarch64")]
            (Self::Neon, true),
            #[cfg(target_arch = "wasm32")]
            (Self::Wasm, true),
            (Self::Interpreter, true),
        ];
        all.into_iter().filter_map(|(target, is_here)| is_here.then_some(target)).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "NEON",
            #[cfg(target_arch = "wasm32")]
            Self::Wasm => "WebAssembly SIMD",
            Self::Interpreter => "the interpreter",
        })
    }
}

/// A program that is ready to run on one target.
pub struct Routine {
    height: usize,
    backend: Box<dyn Backend>,
}

trait Backend: Send + Sync {
    /// As [`Routine::run`], where neither size is 0.
    fn run(&self, workspace: &mut Workspace, streams: &mut [Stream], length: usize, rows: usize) -> bool;
}

/// Memory for the values of a run, which can be kept for the next one.
#[derive(Default)]
pub struct Workspace(Vec<u64>);

impl Workspace {
    /// So many words, from the start of a cache line. What they hold is arbitrary.
    #[inline]
    fn words(&mut self, len: usize) -> &mut [u64] {
        const LINE: usize = crate::LONGEST_VECTOR / 8;
        if self.0.len() < len + LINE {
            self.0.resize(len + LINE, 0);
        }
        let start = (self.0.as_ptr().addr() / 8).wrapping_neg() % LINE;
        &mut self.0[start..][..len]
    }
}

impl Routine {
    pub fn new(target: Target, program: Program) -> Self {
        assert!(Target::available().contains(&target), "this machine lacks {target}");
        let height = program.height;
        let backend: Box<dyn Backend> = match target {
            #[cfg(target_arch = "x86_64")]
            Target::Avx512 => Box::new(native::Native::new(x86::X86 { is_wide: true }, program)),
            #[cfg(target_arch = "x86_64")]
            Target::Avx2 => Box::new(native::Native::new(x86::X86 { is_wide: false }, program)),
            #[cfg(target_arch = "aarch64")]
            Target::Neon => Box::new(native::Native::new(neon::Neon, program)),
            #[cfg(target_arch = "wasm32")]
            Target::Wasm => Box::new(native::Native::new(wasm::Wasm, program)),
            Target::Interpreter => Box::new(interpreter::Interpreter::new(&program, &schedule(&program, 0))),
        };
        Self { height, backend }
    }

    /// The interpreter, with each operation in the program's own order.
    #[cfg(test)]
    pub(crate) fn without_skipping(program: &Program) -> Self {
        use crate::schedule::Step;
        let stores = program.stores.iter().map(|&(place, value)| Step::Store(place, value));
        let steps = Vec::from_iter(program.values().map(Step::Compute).chain(stores));
        Self { height: program.height, backend: Box::new(interpreter::Interpreter::new(program, &steps)) }
    }

    /// The rows that an iteration stores.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Loops along `length` bytes of a stream whose step is 1, and down some rows, which are a multiple of the
    /// height. Says whether it got as far as a mark.
    ///
    /// # Panics
    ///
    /// If a stream is too short.
    #[inline]
    pub fn run(&self, workspace: &mut Workspace, streams: &mut [Stream], length: usize, rows: usize) -> bool {
        length > 0 && rows > 0 && self.backend.run(workspace, streams, length, rows)
    }
}
