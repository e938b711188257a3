//! Machine code that can be called. Its pages are never writable and executable at once.

use crate::LONGEST_VECTOR;
use memmap2::{Mmap, MmapMut};

/// The constants, and then the code.
pub(super) struct Executable {
    pages: Mmap,
    entry: usize,
}

#[cfg(target_arch = "x86_64")]
type Entry = unsafe extern "sysv64" fn(*mut u64, *const u8);
#[cfg(target_arch = "aarch64")]
type Entry = unsafe extern "C" fn(*mut u64, *const u8);

impl Executable {
    /// There is none where the system refuses.
    pub fn new(constants: &[u8], code: &[u8]) -> Option<Self> {
        // Code that shares a cache line with data would be fetched twice.
        let entry = constants.len().next_multiple_of(LONGEST_VECTOR);
        let mut pages = MmapMut::map_anon(entry + code.len()).ok()?;
        pages[..constants.len()].copy_from_slice(constants);
        pages[entry..].copy_from_slice(code);
        let pages = pages.make_exec().ok()?;
        // SAFETY: the range is one mapping, which lives on.
        #[cfg(target_arch = "aarch64")]
        #[expect(unsafe_code, reason = "ARM's cache of instructions does not see stores")]
        unsafe {
            let range = pages.as_ptr_range();
            clear_cache::clear_cache(range.start, range.end).then_some(())?;
        }
        Some(Self { pages, entry })
    }

    /// # Safety
    ///
    /// The code must be an [`Entry`] for this processor, and `frame` all that it expects.
    #[expect(unsafe_code, reason = "calling code that was made at run time")]
    #[inline]
    pub unsafe fn call(&self, frame: &mut [u64]) {
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.pages[self.entry..].as_ptr());
            entry(frame.as_mut_ptr(), self.pages.as_ptr());
        }
    }
}
