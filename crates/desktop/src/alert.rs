//! A program that is started by a double click has no terminal, so it shows its errors in a dialog.

/// Says whether the program has no terminal. Before Windows 11 24H2, which heeds our manifest, a double click gives it
/// a console all to itself, and this closes that.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library knows nothing of consoles")]
pub fn leave_own_console() -> bool {
    use std::io::{IsTerminal, stderr};
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut first_process = 0;
    // SAFETY: it is told that the list has room for one.
    let is_alone = unsafe { GetConsoleProcessList(&mut first_process, 1) } == 1;
    if is_alone && stderr().is_terminal() {
        // SAFETY: it takes no pointers, and what is written to a closed console is dropped.
        return unsafe { FreeConsole() } != 0;
    }
    stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
pub fn leave_own_console() -> bool {
    false
}

/// It returns once the dialog is closed.
pub fn alert(message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("cellweave")
        .set_description(message)
        .show();
}
