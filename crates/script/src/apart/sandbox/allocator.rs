//! Caps a child's memory by counting what it allocates, since only Linux has a limit that it heeds.
//!
//! This is the allocator of every program that can run scripts. Until it is given a cap, it is the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// A thread adds up so many bytes by itself, so that threads seldom meet at the shared count.
const BATCH: usize = 64 << 10;
const NO_CAP: isize = isize::MAX;

static CAP: AtomicIsize = AtomicIsize::new(NO_CAP);
/// Since the cap was set.
static TAKEN: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// From now on, an allocation fails if it would take the process so many bytes past what it has now.
pub fn cap_memory(bytes: u64) {
    CAP.store(bytes.try_into().unwrap_or(NO_CAP), Relaxed);
}

/// Counts bytes that are taken, or with a negative number given back. Says whether there is room for them.
#[inline]
fn count(bytes: isize) -> bool {
    let cap = CAP.load(Relaxed);
    if cap == NO_CAP {
        return true;
    }
    if bytes > cap {
        return false;
    }
    let unreported = UNREPORTED.get() + bytes;
    if unreported.unsigned_abs() < BATCH {
        UNREPORTED.set(unreported);
        return true;
    }
    let within_the_cap = |taken: isize| Some(taken + unreported).filter(|&taken| bytes <= 0 || taken <= cap);
    let has_room = TAKEN.fetch_update(Relaxed, Relaxed, within_the_cap).is_ok();
    if has_room {
        UNREPORTED.set(0);
    }
    has_room
}

struct Counting;

// SAFETY: each call is passed on unchanged, or refused with null. No size passes `isize::MAX`.
#[expect(unsafe_code, reason = "an allocator's trait is unsafe")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if count(layout.size() as isize) { unsafe { System.alloc(layout) } } else { null_mut() }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if count(layout.size() as isize) { unsafe { System.alloc_zeroed(layout) } } else { null_mut() }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let growth = new_size as isize - layout.size() as isize;
        if count(growth) { unsafe { System.realloc(block, layout, new_size) } } else { null_mut() }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}
