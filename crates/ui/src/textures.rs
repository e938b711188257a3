//! The studio's small pictures, as egui needs them.

use cellweave_protocol::Picture;
use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use std::collections::HashMap;
use std::sync::Arc;

/// The latest picture under each name.
#[derive(Default)]
pub struct Textures(HashMap<String, (Picture, TextureHandle)>);

impl Textures {
    pub fn of(&mut self, context: &Context, name: &str, picture: &Picture) -> TextureHandle {
        if let Some((_, texture)) = self.0.get(name).filter(|(known, _)| Arc::ptr_eq(&known.0, &picture.0)) {
            return texture.clone();
        }
        let size = [Picture::SIZE.width, Picture::SIZE.height];
        let image = ColorImage::from_rgba_unmultiplied(size, picture.0.as_flattened());
        let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let texture = context.load_texture(name, image, options);
        self.0.insert(name.into(), (picture.clone(), texture.clone()));
        texture
    }
}
