//! Steps a scene, and writes what it does as a GIF.

use cellweave_diagnostic::{Error, Kind, Note, Result};
use cellweave_engine::Progress;
use cellweave_exchange::{Film, Format, Output};
use cellweave_picture::Medium;
use cellweave_scene::Scene;
use cellweave_storage::Storage;
use std::path::PathBuf;

pub struct Shot {
    pub path: PathBuf,
    pub generations: u64,
    pub stride: u64,
    pub fps: f64,
    pub scale: Option<f64>,
}

impl Shot {
    pub fn take(&self, scene: &mut Scene, progress: &Progress, notes: &mut Vec<Note>) -> Result<()> {
        if Format::of(&self.path) != Ok(Format::Gif) {
            return Err(Error::new("a film is a GIF").cure("end its name in .gif").in_file(self.path.display()));
        }
        Film::check_length(self.generations, self.stride)?;
        let output = Output::create(&Storage::disk(), &self.path)?;
        let frame = Film::frame(scene, |trial, visit| {
            let visit = |scene: &Scene| {
                visit(scene);
                Ok(())
            };
            // If the trial fails, the run itself will, and says why.
            self.step(trial, progress, visit).ok();
        });
        progress.check()?;
        let view = scene.view_of(frame, self.scale, Medium::Animated);
        let mut film = Film::begin(output.file, view, self.fps, self.stride)?;
        let stepped = self.step(scene, progress, |scene| film.add_if_due(scene));
        // The world cannot go back for them, so the frames that it has reached are kept unless the file has failed.
        if !stepped.as_ref().is_err_and(|error| error.kind() == Kind::Io) {
            film.finish(scene, notes)?;
        }
        stepped
    }

    /// `visit` gets the scene at the start, and after each stride.
    fn step(&self, scene: &mut Scene, progress: &Progress, mut visit: impl FnMut(&Scene) -> Result<()>) -> Result<()> {
        let end = scene.world.generation_after(self.generations)?;
        scene.world.expect(self.generations);
        visit(scene)?;
        while scene.world.generation() < end {
            scene.step(self.stride.min(end - scene.world.generation()), &|_| progress.check().is_err())?;
            progress.check()?;
            visit(scene)?;
        }
        Ok(())
    }
}
