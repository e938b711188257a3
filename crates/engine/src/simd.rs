//! The instruction sets of this machine.

use fearless_simd::{Level, dispatch, prelude::*};
use std::sync::OnceLock;

pub(crate) fn best_level() -> Level {
    static BEST: OnceLock<Level> = OnceLock::new();
    *BEST.get_or_init(Level::new)
}

/// Every instruction set that this machine has, with its name, the best first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = best_level();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_avx512().map(|simd| ("AVX-512", Level::Avx512(simd))),
        best.as_avx2().map(|simd| ("AVX2", Level::Avx2(simd))),
        best.as_sse4_2().map(|simd| ("SSE4.2", Level::Sse4_2(simd))),
        best.as_sse2().map(|simd| ("SSE2", Level::Sse2(simd))),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some((if best.is_fallback() { "scalar" } else { "128-bit" }, best))];
    levels.into_iter().flatten().collect()
}

pub(crate) fn vector_bytes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => of(simd))
}

/// The instruction set that the kernels use.
pub fn simd_name() -> &'static str {
    levels().first().map_or("scalar", |(name, _)| name)
}
