//! The page's own thread. It shows frames and turns input into requests, and never steps a world.

use cellweave_protocol::{Command, DesktopCommand, Frame, Prompt, Request, Size, wire};
use cellweave_ui::{Input, Interface};
use eframe::egui::{
    self, Color32, ColorImage, Context, LayerId, RawInput, Rect, TextureHandle, TextureOptions, pos2, vec2,
};
use eframe::web_sys::HtmlCanvasElement;
use eframe::{WebGlContextOption, WebOptions, WebRunner};
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// One core draws the canvas, so on a screen with more pixels than this it has fewer.
const MAX_PIXELS: f32 = 2.4e6;

#[wasm_bindgen(typescript_custom_section)]
const SHELL: &str = "
export interface PageShell {
    ask(requests: Uint8Array): void;
    takeFrame(): void;
    pickFiles(): void;
    readClipboard(asAWorld: boolean): void;
    toggleFullScreen(): void;
    isFullScreen(): boolean;
    setTitle(title: string): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "PageShell")]
    pub type PageShell;
    #[wasm_bindgen(method)]
    fn ask(this: &PageShell, requests: Vec<u8>);
    #[wasm_bindgen(method, js_name = takeFrame)]
    fn take_frame(this: &PageShell);
    #[wasm_bindgen(method, js_name = pickFiles)]
    fn pick_files(this: &PageShell);
    #[wasm_bindgen(method, js_name = readClipboard)]
    fn read_clipboard(this: &PageShell, as_a_world: bool);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    fn toggle_full_screen(this: &PageShell);
    #[wasm_bindgen(method, js_name = isFullScreen)]
    fn is_full_screen(this: &PageShell) -> bool;
    #[wasm_bindgen(method, js_name = setTitle)]
    fn set_title(this: &PageShell, title: &str);
}

#[wasm_bindgen]
pub struct Page {
    window: Rc<RefCell<Window>>,
    _runner: WebRunner,
}

struct Window {
    shell: PageShell,
    ui: Interface,
    input: Input,
    frame: Option<Frame>,
    /// The studio draws no other until this one is shown.
    has_a_new_frame: bool,
    cells: TextureHandle,
    /// The size that the studio knows the canvas by.
    canvas: Option<Size>,
}

#[wasm_bindgen]
impl Page {
    /// Fails without WebGL 2.
    pub async fn start(
        canvas: HtmlCanvasElement,
        shell: PageShell,
        is_bare: bool,
        has_fingers: bool,
    ) -> Result<Page, JsValue> {
        let (sender, created) = std::sync::mpsc::channel();
        let create = move |creation: &eframe::CreationContext| {
            let window = Rc::new(RefCell::new(Window::new(creation.egui_ctx.clone(), shell, is_bare, has_fingers)));
            sender.send(window.clone()).ok();
            Ok(Box::new(App(window)) as Box<dyn eframe::App>)
        };
        let options =
            WebOptions { webgl_context_option: WebGlContextOption::WebGl2, dithering: false, ..WebOptions::default() };
        let runner = WebRunner::new();
        runner.start(canvas, options, Box::new(create)).await?;
        Ok(Self { window: created.try_recv().map_err(JsError::from)?, _runner: runner })
    }

    #[wasm_bindgen(js_name = showFrame)]
    pub fn show_frame(&self, frame: &[u8], pixels: &[u8]) -> Result<(), JsError> {
        let frame = wire::decode(frame)?;
        let window = &mut *self.window.borrow_mut();
        if !pixels.is_empty() {
            let size = [frame.status.view.width, frame.status.view.height];
            window.cells.set(ColorImage::new(size, bytemuck::pod_collect_to_vec(pixels)), TextureOptions::NEAREST);
        }
        window.shell.set_title(&format!("{} – cellweave", frame.status.ruleset.title));
        window.frame = Some(frame);
        window.has_a_new_frame = true;
        window.ui.context.request_repaint();
        Ok(())
    }

    /// For a prompt to choose a file.
    #[wasm_bindgen(js_name = askForAName)]
    pub fn ask_for_a_name(&self, prompt: &[u8]) -> Result<(), JsError> {
        if let Prompt::ChooseFile(choice, proposal) = postcard::from_bytes(prompt)? {
            let ui = &mut self.window.borrow_mut().ui;
            ui.ask_for_a_path(choice, Path::new(proposal.file_name().unwrap_or_default()), None);
            ui.context.request_repaint();
        }
        Ok(())
    }
}

impl Window {
    fn new(context: Context, shell: PageShell, is_bare: bool, has_fingers: bool) -> Self {
        let cells =
            context.load_texture("cells", ColorImage::filled([1, 1], Color32::TRANSPARENT), TextureOptions::NEAREST);
        let mut ui = Interface::new(context);
        if is_bare {
            ui.make_bare();
        }
        if has_fingers {
            ui.suit_fingers();
        }
        Self { shell, ui, input: Input::default(), frame: None, has_a_new_frame: false, cells, canvas: None }
    }

    fn take_input(&mut self, input: &mut RawInput) {
        let Some(frame) = &self.frame else { return };
        let requests = self.input.translate(input, &self.ui, &frame.status.keymap);
        let of_now = |request| {
            if matches!(request, Request::Studio(_)) { self.ui.unless_deferred(request) } else { Some(request) }
        };
        let requests = requests.into_iter().filter_map(of_now).collect();
        self.send(requests);
    }

    fn draw(&mut self, context: &Context) {
        let Some(frame) = &self.frame else { return };
        if self.ui.is_full_screen() != self.shell.is_full_screen() {
            self.ui.set_full_screen(self.shell.is_full_screen());
        }
        let pixels = context.content_rect().area() * context.pixels_per_point().powi(2);
        let coarseness = (pixels / MAX_PIXELS).sqrt().ceil().max(1.0);
        self.paint_cells(context, coarseness / context.pixels_per_point());
        let mut requests = self.ui.show(frame, coarseness as u32);
        if self.canvas.is_none() && self.ui.is_narrow() {
            requests.push(Command::Panel.into());
        }
        let has_resized = self.canvas.replace(self.ui.canvas_size()) != self.canvas;
        if has_resized {
            requests.push(Command::Resize(self.ui.canvas_size()).into());
        }
        if has_resized || self.input.is_waiting() {
            context.request_repaint();
        }
        self.send(requests);
        if std::mem::take(&mut self.has_a_new_frame) {
            self.shell.take_frame();
        }
    }

    /// Where the canvas was last, under all else. `pixel` is the side of one of its pixels, in points.
    fn paint_cells(&self, context: &Context, pixel: f32) {
        let (left, top) = self.ui.canvas_corner();
        let rect = Rect::from_min_size(pos2(left as f32, top as f32) * pixel, self.cells.size_vec2() * pixel);
        let whole = Rect::from_min_size(pos2(0.0, 0.0), vec2(1.0, 1.0));
        context.layer_painter(LayerId::background()).with_clip_rect(self.ui.canvas()).image(
            self.cells.id(),
            rect,
            whole,
            Color32::WHITE,
        );
    }

    fn send(&self, mut requests: Vec<Request>) {
        for request in requests.extract_if(.., |request| matches!(request, Request::Desktop(_))) {
            match request {
                Request::Desktop(DesktopCommand::Open) => self.shell.pick_files(),
                Request::Desktop(DesktopCommand::Paste) => self.shell.read_clipboard(false),
                Request::Desktop(DesktopCommand::OpenClipboard) => self.shell.read_clipboard(true),
                Request::Desktop(DesktopCommand::FullScreen) => self.shell.toggle_full_screen(),
                _ => {}
            }
        }
        if !requests.is_empty() {
            self.shell.ask(postcard::to_stdvec(&requests).expect("requests are plain data"));
        }
    }
}

struct App(Rc<RefCell<Window>>);

impl eframe::App for App {
    fn raw_input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.0.borrow_mut().take_input(input);
    }

    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.0.borrow_mut().draw(context);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        let [r, g, b] = self.0.borrow().frame.as_ref().map_or([0; 3], |frame| frame.status.look.style.background);
        Color32::from_rgb(r, g, b).to_normalized_gamma_f32()
    }
}
