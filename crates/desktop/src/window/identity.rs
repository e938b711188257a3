//! What a desktop knows the window by: its name and its icon.

use winit::window::{Icon, Window, WindowAttributes};

/// It is also that of the desktop entry, where Wayland looks for the icon.
const NAME: &str = "cellweave";

pub fn attributes() -> WindowAttributes {
    let attributes = Window::default_attributes().with_title(NAME).with_window_icon(icon());
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, NAME, NAME);
    attributes
}

fn icon() -> Option<Icon> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(include_bytes!("icon.png"))).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok()?;
    Icon::from_rgba(rgba, frame.width, frame.height).ok()
}

#[test]
fn the_icon_can_be_read() {
    assert!(icon().is_some());
}
