//! The event loop: input goes to the studio, and frames to the screen.

use crate::input::Input;
use crate::screen::Screen;
use crate::system;
use crate::ui::Ui;
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_editor::Command;
use cellweave_studio::{Ask, Frame, Studio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

pub struct Shell {
    studio: Studio,
    /// What the config asks for.
    size: (usize, usize),
    open: Option<Open>,
    ui: Ui,
    input: Input,
    frame: Option<Frame>,
    /// The size that the studio knows the canvas by.
    canvas: (usize, usize),
    /// When egui wants to be drawn again.
    due: Option<Instant>,
    outcome: Result<()>,
}

struct Open {
    screen: Screen,
    egui: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

impl Shell {
    pub fn new(studio: Studio, size: (usize, usize)) -> Self {
        let ui = Ui::new();
        let input = Input::default();
        Self { studio, size, open: None, ui, input, frame: None, canvas: (0, 0), due: None, outcome: Ok(()) }
    }

    pub fn finish(self) -> Result<()> {
        self.outcome
    }

    fn open(&self, events: &ActiveEventLoop) -> Result<Open> {
        let mut size = LogicalSize::new(self.size.0.max(1) as f64, self.size.1.max(1) as f64);
        if let Some(monitor) = events.primary_monitor().filter(|monitor| monitor.size().width > 0) {
            let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
            size = LogicalSize::new(size.width.min(room.width), size.height.min(room.height));
        }
        let window = events.create_window(Window::default_attributes().with_title("cellweave").with_inner_size(size));
        let window = Arc::new(window.map_err(|_| system::no_display())?);
        let context = self.ui.context.clone();
        let scale = Some(window.scale_factor() as f32);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, Some(2048));
        Ok(Open { screen: Screen::new(window.clone())?, egui, window, title: String::new() })
    }

    fn stop(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn redraw(&mut self) -> Result<()> {
        self.frame = self.studio.take_frame().or(self.frame.take());
        let (Some(Open { screen, egui, window, title }), Some(frame)) = (&mut self.open, &self.frame) else {
            return Ok(());
        };
        let size = window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        screen.resize(size.width, size.height)?;
        let (output, commands) = self.ui.run(egui.take_egui_input(window), frame, screen.coarseness);
        commands.into_iter().for_each(|command| self.studio.send(command));
        let (corner, canvas) = self.ui.canvas();
        if std::mem::replace(&mut self.canvas, canvas) != canvas {
            self.studio.send(Command::Resize(canvas.0, canvas.1));
        }
        let wanted = format!("cellweave – {}", frame.status.entry.title());
        if *title != wanted {
            window.set_title(&wanted);
            *title = wanted;
        }
        egui.handle_platform_output(window, output.platform_output);
        screen.show(frame, corner);
        let shapes = self.ui.context.tessellate(output.shapes, output.pixels_per_point);
        let presented = screen.present(&shapes, &output.textures_delta, output.pixels_per_point);
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let delay = if presented { delay } else { Some(Duration::from_millis(50)) };
        self.due = delay.and_then(|delay| Instant::now().checked_add(delay));
        Ok(())
    }

    fn answer(&mut self, ask: Ask, events: &ActiveEventLoop) {
        match ask {
            Ask::Copy(text) => self.open.iter_mut().for_each(|open| open.egui.set_clipboard_text(text.clone())),
            Ask::Clipboard(command) => {
                let text = self.open.as_mut().and_then(|open| open.egui.clipboard_text());
                self.studio.send(command(text.unwrap_or_default()));
            }
            Ask::ChooseOpen => self.ui.choose(None),
            Ask::ChooseSave(path) => self.ui.choose(Some(&path)),
            Ask::Quit => events.exit(),
        }
    }

    fn request_redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.open.take().map_or_else(|| self.open(events), Ok) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.stop(events, error),
        }
        self.request_redraw();
    }

    fn user_event(&mut self, events: &ActiveEventLoop, (): ()) {
        self.studio.take_asks().into_iter().for_each(|ask| self.answer(ask, events));
        self.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return events.exit(),
            WindowEvent::RedrawRequested => return self.redraw().unwrap_or_else(|error| self.stop(events, error)),
            _ => {}
        }
        let keymap = self.frame.as_ref().map(|frame| &*frame.status.keymap);
        self.input.translate(&event, &self.ui, keymap).into_iter().for_each(|command| self.studio.send(command));
        if self.input.is_for_egui(&event, &self.ui) && open.egui.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.studio.has_failed() {
            let error = Error::new("the world's thread has failed");
            return self.stop(events, error.cure("start cellweave again, and restore the autosave"));
        }
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.request_redraw();
        }
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still there.
        self.open = None;
    }
}
