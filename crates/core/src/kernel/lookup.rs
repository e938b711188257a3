//! A table of up to 256 bytes, looked up for a whole vector of indices by byte shuffles.

use fearless_simd::{prelude::*, u8x16};

const STEPS: usize = 4;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Lookup {
    pub bytes: [u8; 256],
    pub len: usize,
    /// For a long table that changes at few places: each index after which it does, and by how much.
    steps: Option<[(u8, u8); STEPS]>,
}

impl FromIterator<u8> for Lookup {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        let mut bytes = [0; 256];
        let len = bytes.iter_mut().zip(values).map(|(byte, value)| *byte = value).count();
        let changes = (0..=u8::MAX).zip(bytes[..len].windows(2)).map(|(i, pair)| (i, pair[1].wrapping_sub(pair[0])));
        let mut changes = changes.filter(|change| change.1 != 0);
        let steps = std::array::from_fn(|_| changes.next().unwrap_or_default());
        Self { bytes, len, steps: (len > 16 * STEPS && changes.next().is_none()).then_some(steps) }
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
            for &(after, by) in steps {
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
            return out.iter_mut().zip(indices).for_each(|(out, &index)| *out = self.bytes[usize::from(index)]);
        }
        for (indices, out) in indices.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
            self.get(simd, S::u8s::from_slice(simd, indices)).store_slice(out);
        }
        self.get(simd, S::u8s::from_slice(simd, &indices[end - len..])).store_slice(&mut out[end - len..end]);
    }
}
