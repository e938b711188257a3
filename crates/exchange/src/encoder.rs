//! Frames to a GIF or a video.

use crate::format::Format;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Size, memory};
use cellweave_picture::{Animation, Medium, Pixel, Subject, View, draw};
use cellweave_storage::{NewFile, NewVideo, Storage, Video};
use std::path::{Path, PathBuf};

/// A film that is being written. Its errors name its file.
pub struct Encoder {
    path: PathBuf,
    out: Out,
}

enum Out {
    Gif(Animation<Box<dyn NewFile>>),
    Video(Box<dyn NewVideo>),
}

/// The pixels of one frame, if there is memory to encode them.
pub fn film_frame(subject: &Subject, view: &View) -> Result<Vec<Pixel>> {
    // A GIF also has their indices, and those compressed.
    memory::check(Size::new(view.width, view.height).area() * 2 * size_of::<Pixel>() as u128, "a frame")?;
    Ok(draw(subject, view))
}

impl Encoder {
    /// In the format that the file's name asks for, for frames of this view's size.
    pub fn begin(storage: &Storage, file: Box<dyn NewFile>, view: &View, frames_per_second: f64) -> Result<Self> {
        let path = file.path().to_owned();
        let out = match Format::of(&path)? {
            Format::Gif => Animation::new(file, view, frames_per_second).map(Out::Gif),
            Format::Video(container) => {
                let video = Video { container, width: view.width, height: view.height, frames_per_second };
                Medium::Video.check(view).and_then(|()| storage.encode_video(file, video)).map(Out::Video)
            }
            _ => Err(Error::new("its extension names no film").cure("end it in .mp4, .webm or .gif")),
        };
        Ok(Self { out: out.map_err(|error| error.in_file(path.display()))?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&mut self, frame: Vec<Pixel>) -> Result<()> {
        let added = match &mut self.out {
            Out::Gif(animation) => animation.add(frame),
            Out::Video(video) => video.add(frame.as_flattened()),
        };
        added.map_err(|error| error.in_file(self.path.display()))
    }

    pub fn commit(self) -> Result<()> {
        let committed = match self.out {
            Out::Gif(animation) => animation.finish().and_then(NewFile::commit),
            Out::Video(video) => video.commit(),
        };
        committed.map_err(|error| error.in_file(self.path.display()))
    }
}
