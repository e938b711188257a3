//! The studio's small pictures, as egui needs them.

use cellweave_protocol::Picture;
use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

/// The latest picture under each name, with what it was made from.
#[derive(Default)]
pub struct Textures {
    pictures: HashMap<String, (Picture, TextureHandle)>,
    pngs: HashMap<String, (Arc<[u8]>, Option<TextureHandle>)>,
}

impl Textures {
    pub fn of(&mut self, context: &Context, name: &str, picture: &Picture) -> TextureHandle {
        if let Some((_, texture)) = self.pictures.get(name).filter(|(known, _)| Arc::ptr_eq(&known.0, &picture.0)) {
            return texture.clone();
        }
        let texture = load(context, name, ColorImage::from_rgba_unmultiplied(SIZE, picture.0.as_flattened()));
        self.pictures.insert(name.into(), (picture.clone(), texture.clone()));
        texture
    }

    /// Unless it is damaged.
    pub fn of_png(&mut self, context: &Context, name: &str, png: &Arc<[u8]>) -> Option<TextureHandle> {
        if let Some((_, texture)) = self.pngs.get(name).filter(|(known, _)| known == png) {
            return texture.clone();
        }
        let texture = decode(png).map(|image| load(context, name, image));
        self.pngs.insert(name.into(), (png.clone(), texture.clone()));
        texture
    }
}

const SIZE: [usize; 2] = [Picture::SIZE.width, Picture::SIZE.height];

fn load(context: &Context, name: &str, image: ColorImage) -> TextureHandle {
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture(name, image, options)
}

/// As the studio writes it: RGB, of a picture's size.
fn decode(png: &[u8]) -> Option<ColorImage> {
    let mut rgb = vec![0; 3 * SIZE[0] * SIZE[1]];
    png::Decoder::new(Cursor::new(png)).read_info().ok()?.next_frame(&mut rgb).ok()?;
    Some(ColorImage::from_rgb(SIZE, &rgb))
}
