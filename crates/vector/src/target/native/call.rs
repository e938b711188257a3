//! How generated code calls Rust.

use crate::LONGEST_VECTOR;
use crate::program::Function;

/// The convention of the code, and of what it calls.
macro_rules! in_convention {
    ($(#[$attribute:meta])* $visibility:vis unsafe fn $($rest:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        $(#[$attribute])* $visibility unsafe extern "sysv64" fn $($rest)*
        #[cfg(not(target_arch = "x86_64"))]
        $(#[$attribute])* $visibility unsafe extern "C" fn $($rest)*
    };
}

in_convention! {
    /// What machine code calls to apply a function to the first `words` of the frame's arguments.
    ///
    /// # Safety
    ///
    /// `arguments` must be the start of a frame that nothing else is using.
    #[expect(unsafe_code, reason = "generated code has only a pointer to give")]
    pub(in crate::target) unsafe fn call_for_lanes(
        arguments: *mut [[u64; LONGEST_VECTOR / 8]; 2],
        function: &Function,
        words: usize,
    ) {
        let [a, b] = unsafe { &mut *arguments };
        function.apply_to_lanes(&mut a[..words], &b[..words]);
    }
}
