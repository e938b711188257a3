//! The event loop: input goes to the studio, and frames to the screen.

use super::file_dialog::{Answer, FileDialog};
use super::identity;
use super::input::{self, Input};
use super::screen::Screen;
use super::system;
use crate::host::StudioThread;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Size;
use cellweave_protocol::{Command, DesktopCommand, FileChoice, Frame, Prompt, Request, StudioCommand};
use cellweave_ui::Interface;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Window, WindowId};

/// How soon a frame that did not reach the screen is tried again.
const RETRY: Duration = Duration::from_millis(50);

pub struct Shell {
    studio: StudioThread,
    report: fn(Error),
    /// What the config asks for.
    size: Size,
    open: Option<OpenWindow>,
    ui: Interface,
    input: Input,
    file_dialog: Option<FileDialog>,
    frame: Option<Frame>,
    /// The size that the studio knows the canvas by.
    canvas: Size,
    /// When egui wants to be drawn again.
    due: Option<Instant>,
    /// A paste waits here for the copies before it to reach the clipboard, and all that comes after it waits too.
    requests: VecDeque<Request>,
    copies_on_their_way: usize,
}

struct OpenWindow {
    screen: Screen,
    egui: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, size: Size, context: egui::Context) -> Result<Self> {
        let mut size = LogicalSize::new(size.width.max(1) as f64, size.height.max(1) as f64);
        if let Some(monitor) = events.primary_monitor().filter(|monitor| monitor.size().width > 0) {
            let most = monitor.size().to_logical::<f64>(monitor.scale_factor());
            size = LogicalSize::new(size.width.min(most.width), size.height.min(most.height));
        }
        let window = events.create_window(identity::attributes().with_inner_size(size));
        let window = Arc::new(window.map_err(|_| system::no_display())?);
        let scale = Some(window.scale_factor() as f32);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, Some(2048));
        Ok(Self { screen: Screen::new(window.clone())?, egui, window, title: String::new() })
    }

    fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

impl Shell {
    pub fn new(studio: StudioThread, size: Size, report: fn(Error)) -> Self {
        Self {
            studio,
            report,
            size,
            open: None,
            ui: Interface::new(egui::Context::default()),
            input: Input::default(),
            file_dialog: None,
            frame: None,
            canvas: Size::default(),
            due: None,
            requests: VecDeque::new(),
            copies_on_their_way: 0,
        }
    }

    fn fail(&self, events: &ActiveEventLoop, error: Error) {
        (self.report)(error);
        events.exit();
    }

    fn redraw(&mut self) -> Result<()> {
        self.take_chosen_file();
        self.studio.update_frame(&mut self.frame);
        let (Some(open), Some(frame)) = (&mut self.open, &self.frame) else { return Ok(()) };
        let size = open.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        open.screen.resize(size.width, size.height)?;
        let pattern = frame.status.provenance.name().map(|name| format!("{name} – ")).unwrap_or_default();
        open.set_title(format!("cellweave – {pattern}{}", frame.status.ruleset.title));
        let input = open.egui.take_egui_input(&open.window);
        let output =
            self.ui.context.clone().run(input, |_| self.requests.extend(self.ui.show(frame, open.screen.coarseness)));
        if self.canvas != self.ui.canvas_size() {
            self.canvas = self.ui.canvas_size();
            self.studio.ask(Command::Resize(self.canvas));
        }
        open.egui.handle_platform_output(&open.window, output.platform_output);
        open.screen.show(frame, self.ui.canvas_corner());
        let shapes = self.ui.context.tessellate(output.shapes, output.pixels_per_point);
        let is_presented = open.screen.present(&shapes, &output.textures_delta, output.pixels_per_point);
        let wanted_delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let delay = if is_presented { wanted_delay } else { Some(RETRY) };
        self.due = delay.and_then(|delay| Instant::now().checked_add(delay));
        Ok(())
    }

    fn send_requests(&mut self, events: &ActiveEventLoop) {
        while let Some(request) = self.requests.pop_front() {
            match request {
                Request::Editor(command) => {
                    if matches!(command, Command::Copy | Command::Cut) {
                        self.copies_on_their_way += 1;
                    }
                    self.studio.ask(command);
                }
                Request::Studio(command) => self.studio.ask(command),
                Request::Desktop(DesktopCommand::Paste | DesktopCommand::OpenClipboard)
                    if self.copies_on_their_way > 0 =>
                {
                    self.requests.push_front(request);
                    return;
                }
                Request::Desktop(command) => self.carry_out(command, events),
            }
        }
    }

    fn carry_out(&mut self, command: DesktopCommand, events: &ActiveEventLoop) {
        let mut clipboard = || self.open.as_mut().and_then(|open| open.egui.clipboard_text()).unwrap_or_default();
        match command {
            DesktopCommand::Paste => self.studio.ask(Command::Paste(clipboard())),
            DesktopCommand::OpenClipboard => self.studio.ask(StudioCommand::OpenText(clipboard())),
            DesktopCommand::Open => {
                self.choose_file(FileChoice::Open, std::env::current_dir().unwrap_or_default().join(""))
            }
            DesktopCommand::FullScreen => self.toggle_full_screen(),
            DesktopCommand::TextSizeBy(steps) => self.ui.resize_text(steps),
            DesktopCommand::Quit => events.exit(),
        }
        self.request_redraw();
    }

    fn toggle_full_screen(&mut self) {
        let is_full = !self.ui.is_full_screen();
        self.ui.set_full_screen(is_full);
        if let Some(open) = &self.open {
            open.window.set_fullscreen(is_full.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn answer(&mut self, prompt: Prompt, events: &ActiveEventLoop) {
        match prompt {
            Prompt::Copied(text) => {
                self.copies_on_their_way -= 1;
                text.into_iter().for_each(|text| self.answer(Prompt::Offered(text), events));
            }
            Prompt::Offered(text) => self.open.iter_mut().for_each(|open| open.egui.set_clipboard_text(text.clone())),
            Prompt::ChooseFile(choice, proposal) => self.choose_file(choice, proposal),
            Prompt::SavePage { .. } => {}
            Prompt::Quit => events.exit(),
        }
    }

    fn choose_file(&mut self, choice: FileChoice, proposal: PathBuf) {
        if let Some(open) = self.open.as_ref().filter(|_| self.file_dialog.is_none()) {
            self.file_dialog = Some(FileDialog::open(choice, proposal, open.window.clone()));
        }
    }

    fn take_chosen_file(&mut self) {
        let Some(dialog) = &self.file_dialog else { return };
        match dialog.take_answer() {
            Some(Answer::Chosen(path)) => self.studio.ask(dialog.choice.request(path, true)),
            Some(Answer::NoDialog) => {
                self.ui.ask_for_a_path(dialog.choice, &dialog.proposal, std::env::home_dir().as_deref())
            }
            Some(Answer::Cancelled) => {}
            None => return,
        }
        self.file_dialog = None;
    }

    fn request_redraw(&self) {
        if let Some(open) = &self.open {
            open.window.request_redraw();
        }
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            match OpenWindow::new(events, self.size, self.ui.context.clone()) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.fail(events, error),
            }
        }
        self.request_redraw();
    }

    fn user_event(&mut self, events: &ActiveEventLoop, (): ()) {
        for prompt in self.studio.take_prompts() {
            self.answer(prompt, events);
        }
        self.send_requests(events);
        self.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => self.redraw().unwrap_or_else(|error| self.fail(events, error)),
            _ => {
                let keymap = self.frame.as_ref().map(|frame| &*frame.status.keymap);
                self.requests.extend(self.input.translate(&event, &mut self.ui, keymap));
                let is_for_egui = input::is_for_egui(&event, &self.ui);
                if (is_for_egui && open.egui.on_window_event(&open.window, &event).repaint) || self.ui.has_deferred() {
                    open.window.request_redraw();
                }
            }
        }
        self.send_requests(events);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.studio.has_failed() && !events.exiting() {
            let error = Error::new("the world's thread has failed");
            self.fail(events, error.cure("start cellweave again, and look in My work"));
        }
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.due = None;
            self.request_redraw();
        }
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// After Cmd+Q on macOS, the process ends as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.studio.close().into_iter().for_each(self.report);
        // The surface must go while the display is still there.
        self.open = None;
    }
}
