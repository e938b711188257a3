//! Steps a scene, and writes what it does as a GIF or a video.

use cellweave_diagnostic::{Error, Kind, Note, Result};
use cellweave_engine::Progress;
use cellweave_exchange::{Film, FilmOptions, Format, Output};
use cellweave_scene::Scene;
use cellweave_storage::Storage;
use std::path::PathBuf;

pub struct Shot {
    pub path: PathBuf,
    pub generations: u64,
    pub options: FilmOptions,
}

impl Shot {
    pub fn take(&self, scene: &mut Scene, progress: &Progress, notes: &mut Vec<Note>) -> Result<()> {
        if !Format::of(&self.path).is_ok_and(Format::is_a_film) {
            return Err(Error::new("a film is a GIF or a video")
                .cure("end its name in .gif, .mp4 or .webm")
                .in_file(self.path.display()));
        }
        Film::check_length(self.generations, self.options.stride)?;
        let output = Output::create(&Storage::disk(), &self.path)?;
        Film::check_rate(output.format, self.options.fps)?;
        let rect = Film::frame(scene, |trial, visit| {
            let visit = |scene: &Scene| {
                visit(scene);
                Ok(())
            };
            // If the trial fails, the run itself will, and says why.
            self.step(trial, progress, visit).ok();
        });
        progress.check()?;

        let mut film = Film::begin(output, scene, rect, self.options)?;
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
            scene.step(self.options.stride.min(end - scene.world.generation()), &|_| progress.check().is_err())?;
            progress.check()?;
            visit(scene)?;
        }
        Ok(())
    }
}
