//! The window's surface: the canvas in a pixel buffer, and egui drawn over it.

use super::system::no_graphics;
use cellweave_diagnostic::Result;
use cellweave_protocol::Frame;
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use std::sync::Arc;
use winit::window::Window;

/// pixels works out the length of a larger buffer wrongly.
const MAX_PIXELS: u32 = 1 << 24;

pub struct Screen {
    pixels: Pixels<'static>,
    renderer: Renderer,
    window: Arc<Window>,
    size: (u32, u32),
    /// Pixels of the window for each of the buffer, which is more than 1 only on a huge screen.
    pub coarseness: u32,
}

impl Screen {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let pixels = PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, window.clone())).build();
        let pixels = pixels.map_err(no_graphics)?;
        // A surface that changes while it is drawn fails for one frame, and wgpu's own handler would panic.
        pixels.device().on_uncaptured_error(Arc::new(|error| eprintln!("warning: a frame was lost: {error}")));
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let renderer = Renderer::new(pixels.device(), pixels.render_texture_format(), options);
        Ok(Self { pixels, renderer, window, size: (1, 1), coarseness: 1 })
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let most = self.pixels.device().limits().max_texture_dimension_2d;
        let (width, height) = (width.clamp(1, most), height.clamp(1, most));
        if self.size != (width, height) {
            self.size = (width, height);
            self.coarseness = (1..).find(|n| (width / n) * (height / n) <= MAX_PIXELS).unwrap_or(1);
            self.pixels.resize_surface(width, height).map_err(no_graphics)?;
            let (width, height) = self.buffer_size();
            self.pixels.resize_buffer(width as u32, height as u32).map_err(no_graphics)?;
        }
        Ok(())
    }

    fn buffer_size(&self) -> (usize, usize) {
        ((self.size.0 / self.coarseness).max(1) as usize, (self.size.1 / self.coarseness).max(1) as usize)
    }

    /// Copies a frame to its place in the buffer. One of another size is from before a resize, and is cut or padded.
    pub fn show(&mut self, frame: &Frame, (left, top): (usize, usize)) {
        let width = self.buffer_size().0;
        let [r, g, b] = frame.status.look.style.background;
        let mut rows = frame.pixels.chunks(frame.status.view.width.max(1));
        for row in self.pixels.frame_mut().as_chunks_mut().0.chunks_mut(width).skip(top) {
            let from = rows.next().unwrap_or_default();
            let to = &mut row[left.min(width)..];
            let (shown, rest) = to.split_at_mut(from.len().min(to.len()));
            shown.copy_from_slice(&from[..shown.len()]);
            rest.fill([r, g, b, 255]);
        }
    }

    /// Says whether the frame reached the screen.
    pub fn present(&mut self, shapes: &[egui::ClippedPrimitive], textures: &egui::TexturesDelta, scale: f32) -> bool {
        let renderer = &mut self.renderer;
        let pixels = &self.pixels;
        for (id, image) in &textures.set {
            renderer.update_texture(pixels.device(), pixels.queue(), *id, image);
        }
        let presented = pixels.render_with(|encoder, target, context| {
            // The window may have changed again since the surface did, so the size comes from the target.
            let size = [target.texture().width(), target.texture().height()];
            if size == [self.size.0, self.size.1] {
                context.scaling_renderer.render(encoder, target);
            }
            let screen = ScreenDescriptor { size_in_pixels: size, pixels_per_point: scale };
            renderer.update_buffers(&context.device, &context.queue, encoder, shapes, &screen);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let colour = wgpu::RenderPassColorAttachment { view: target, resolve_target: None, depth_slice: None, ops };
            let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
            renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
            // Wayland then sends no redraws while the window is hidden, where presenting would block.
            self.window.pre_present_notify();
            Ok(())
        });
        textures.free.iter().for_each(|id| renderer.free_texture(id));
        presented.is_ok()
    }
}
