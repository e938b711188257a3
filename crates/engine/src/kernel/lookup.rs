//! A table of up to 256 bytes, looked up for a whole vector of indices by byte shuffles.

use fearless_simd::{prelude::*, u8x16};

const STEPS: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lookup {
    pub bytes: [u8; 256],
    pub len: usize,
    /// For a long table that changes at few places, which comparisons find more quickly than shuffles.
    steps: Option<[Step; STEPS]>,
}

/// After the index `after`, the table changes by `by`.
#[derive(Clone, Copy, Default)]
struct Step {
    after: u8,
    by: u8,
}

impl FromIterator<u8> for Lookup {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        let values: Vec<u8> = values.into_iter().collect();
        let len = values.len();
        let bytes = std::array::from_fn(|i| values.get(i).copied().unwrap_or(0));
        let step = |(after, pair): (u8, &[u8])| Step { after, by: pair[1].wrapping_sub(pair[0]) };
        let steps: Vec<Step> = (0..=u8::MAX).zip(values.windows(2)).map(step).filter(|step| step.by != 0).collect();
        let steps_pay = len > 16 * STEPS && steps.len() <= STEPS;
        let padded = std::array::from_fn(|i| steps.get(i).copied().unwrap_or_default());
        Self { bytes, len, steps: steps_pay.then_some(padded) }
    }
}

impl Lookup {
    /// The most entries that one instruction can look up.
    pub fn quick_len<S: Simd>() -> usize {
        if S::u8s::LEN == 64 { 128 } else { 16 }
    }

    /// For a table of at most `quick_len` entries.
    #[inline(always)]
    pub fn get_quick<S: Simd>(&self, simd: S, index: S::u8s) -> S::u8s {
        self.part(simd, 0, index)
    }

    #[inline(always)]
    fn part<S: Simd>(&self, simd: S, start: usize, index: S::u8s) -> S::u8s {
        if S::u8s::LEN == 64 {
            let part = &self.bytes[start..][..128];
            S::u8s::from_slice(simd, &part[..64]).concat_swizzle_dyn(S::u8s::from_slice(simd, &part[64..]), index)
        } else {
            S::u8s::block_splat(u8x16::from_slice(simd, &self.bytes[start..][..16])).swizzle_dyn_within_blocks(index)
        }
    }

    /// An index past the end gives an arbitrary byte.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, index: S::u8s) -> S::u8s {
        let size = Self::quick_len::<S>();
        if self.len <= size {
            return self.get_quick(simd, index);
        }
        if let Some(steps) = &self.steps {
            let mut found = S::u8s::splat(simd, self.bytes[0]);
            for &Step { after, by } in steps {
                found += index.simd_gt(after).select(S::u8s::splat(simd, by), S::u8s::splat(simd, 0));
            }
            return found;
        }
        let low = index & (size - 1) as u8;
        let high = index ^ low;
        let mut found = self.part(simd, 0, low);
        for part in 1..self.len.min(256).div_ceil(size) {
            found = high.simd_eq((part * size) as u8).select(self.part(simd, part * size, low), found);
        }
        found
    }

    /// Looks up a slice of any length.
    #[inline(always)]
    pub fn map<S: Simd>(&self, simd: S, indices: &[u8], out: &mut [u8]) {
        let len = S::u8s::LEN;
        let end = indices.len();
        if end < len {
            for (out, &index) in out.iter_mut().zip(indices) {
                *out = self.bytes[usize::from(index)];
            }
            return;
        }
        for (indices, out) in indices.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
            self.get(simd, S::u8s::from_slice(simd, indices)).store_slice(out);
        }
        // The last vector overlaps the one before it.
        self.get(simd, S::u8s::from_slice(simd, &indices[end - len..])).store_slice(&mut out[end - len..end]);
    }
}
