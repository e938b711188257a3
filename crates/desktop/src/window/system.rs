//! What the window needs of the system, and what to say when that is missing.

use cellweave_diagnostic::{Error, Result};

const WITHOUT: &str = "`cellweave run` needs none of this";

pub fn no_display() -> Error {
    Error::new("there is no display to open a window on")
        .cure(format!("start it from a desktop, with ssh -X, or under xvfb-run; {WITHOUT}"))
}

pub fn no_graphics(cause: impl std::fmt::Display) -> Error {
    let cure = if cfg!(target_os = "linux") {
        "install a Vulkan or OpenGL driver (on Debian: apt install libvulkan1 mesa-vulkan-drivers)"
    } else {
        "update the graphics driver"
    };
    Error::new(format!("there is no graphics adapter that can draw the window ({cause})"))
        .cure(format!("{cure}; {WITHOUT}"))
}

/// winit panics over some missing libraries and hides the names of others, so they are tried here first.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn check() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needed: &[(&str, &str)] = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        &[("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")]
    } else if is_set("DISPLAY") {
        &[
            ("libX11.so.6", "libx11-6"),
            ("libX11-xcb.so.1", "libx11-xcb1"),
            ("libxcb.so.1", "libxcb1"),
            ("libXcursor.so.1", "libxcursor1"),
            ("libXi.so.6", "libxi6"),
            ("libxkbcommon.so.0", "libxkbcommon0"),
            ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ]
    } else {
        return Err(no_display());
    };
    #[expect(
        unsafe_code,
        reason = "only the loader knows where libraries are, and winit is about to load these anyway"
    )]
    // SAFETY: these are the system's own libraries, whose initialisers are safe to run at any time.
    let missing = needed
        .iter()
        .filter(|(library, _)| unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_err());
    let (libraries, packages): (Vec<&str>, Vec<&str>) = missing.copied().unzip();
    if libraries.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("the window needs system libraries that are missing: {}", libraries.join(", ")))
        .cure(format!("install them (on Debian: apt install {}); {WITHOUT}", packages.join(" "))))
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub fn check() -> Result<()> {
    Ok(())
}
