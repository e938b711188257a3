//! Opening and saving worlds, pictures and animations.

use crate::worker::Worker;
use cellweave_core::Error;
use cellweave_core::internal::{Progress, Result};
use cellweave_editor::Command;
use cellweave_picture::{Animation, View, write_png};
use cellweave_scene::{AtomicFile, Format, MapSource, Output, Request, Start, Workspace};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const FRAMES_PER_SECOND: f64 = 20.0;

pub struct Recording {
    animation: Animation<AtomicFile>,
    path: PathBuf,
    /// The view, where it shows a whole world; otherwise the recording follows the window's.
    view: Option<View>,
    /// The scene's version in the last frame, and when the next frame is due.
    last: Option<(u64, Instant)>,
}

impl Recording {
    pub fn frames(&self) -> u64 {
        self.animation.frames
    }

    pub fn finish(self) -> Result<PathBuf> {
        self.animation.finish().map_err(|error| error.in_file(self.path.display()))?.commit()?;
        Ok(self.path)
    }
}

fn shown(path: &Path) -> String {
    std::path::absolute(path).unwrap_or(path.into()).display().to_string()
}

impl Worker {
    /// A name in the current folder that no file has yet.
    fn free_path(&self, extension: &str) -> PathBuf {
        let name = self.editor.scene().golly_name();
        let paths = (1..).map(|number| PathBuf::from(format!("{name}-{number}.{extension}")));
        paths.take(100_000).find(|path| !path.exists()).unwrap_or_default()
    }

    pub fn proposed_path(&self) -> PathBuf {
        let world = &self.editor.scene().world;
        let large = world.kernel_name() == "hashlife" && world.population() > 1 << 20;
        let extension = if world.ground().map.is_some() {
            "weave"
        } else if large {
            "mc"
        } else {
            "rle"
        };
        self.save_to.clone().unwrap_or_else(|| self.free_path(extension))
    }

    pub fn save(&mut self, path: PathBuf) {
        let path = if path.extension().is_some() { path } else { self.with_extension(&path) };
        let scene = self.editor.scene().snapshot();
        let view = self.editor.picture_view();
        self.disk.push(move || {
            let mut notices = Vec::new();
            let result =
                Output::create(&path).and_then(|output| output.write(&scene, Some(view), &mut notices)?.commit());
            move |worker: &mut Self| {
                if let Err(error) = result {
                    return worker.editor.refuse(&error);
                }
                worker.editor.tell(format!("Saved {}", shown(&path)));
                notices.into_iter().for_each(|notice| worker.editor.tell(notice));
                // Ctrl+S goes on saving the whole run, not an export.
                if let Ok((Format::Rle | Format::Macrocell | Format::Weave, _)) = Format::of(&path) {
                    worker.save_to = Some(path);
                }
            }
        });
    }

    /// The dialog has not asked about replacing a file of this name, so none is.
    fn with_extension(&self, path: &Path) -> PathBuf {
        let full = path.with_extension(self.proposed_path().extension().unwrap_or_default());
        if full.exists() { path.into() } else { full }
    }

    pub fn screenshot(&mut self) {
        let scene = self.editor.scene();
        let path = self.free_path("png");
        let subject = scene.subject(self.editor.controls().colouring);
        let view = self.editor.picture_view();
        let write = |mut file: AtomicFile| {
            write_png(&mut file, &subject, &view).map_err(|error| error.in_file(path.display()))?;
            file.commit()
        };
        match AtomicFile::create(&path).and_then(write) {
            Ok(()) => self.editor.tell(format!("Saved {}", shown(&path))),
            Err(error) => self.editor.refuse(&error),
        }
    }

    pub fn toggle_recording(&mut self) -> Result<()> {
        self.stale = true;
        if let Some(recording) = self.recording.take() {
            let frames = recording.frames();
            self.editor.tell(format!("Saved {} with {frames} frames", shown(&recording.finish()?)));
            return Ok(());
        }
        let path = self.free_path("gif");
        let view = self.editor.picture_view();
        let animation = Animation::new(AtomicFile::create(&path)?, &view, FRAMES_PER_SECOND)?;
        let whole =
            self.editor.scene().world.rect().is_some_and(|rect| view == View::of(rect, view.scale, view.lattice));
        self.recording = Some(Recording { animation, path, view: whole.then_some(view), last: None });
        self.record();
        Ok(())
    }

    /// Adds a frame if the scene has changed, but no more of them than the GIF shows in the same time.
    pub fn record(&mut self) {
        let version = self.editor.versions().0;
        let now = Instant::now();
        let due = |recording: &&mut Recording| recording.last.is_none_or(|last| last.0 != version && last.1 <= now);
        let Some(recording) = self.recording.as_mut().filter(due) else { return };
        let subject = self.editor.scene().subject(self.editor.controls().colouring);
        // A little early, so that a world at the GIF's own speed loses no generation to jitter.
        recording.last = Some((version, now + Duration::from_secs_f64(0.7 / FRAMES_PER_SECOND)));
        if let Err(error) = recording.animation.add(&subject, &recording.view.unwrap_or(self.editor.picture_view())) {
            self.editor.refuse(&error.in_file(recording.path.display()));
            self.recording = None;
        }
    }

    pub fn open_text(&mut self, text: &str) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|error| Error::from(error).during("cannot open the clipboard"))?;
        let path = folder.path().join("clipboard");
        AtomicFile::write_whole(&path, text.as_bytes())?;
        self.open(path, Some(folder));
        Ok(())
    }

    /// Opens a script, a config, a map or a pattern. A temporary `folder` is kept until it has been read.
    pub fn open(&mut self, path: PathBuf, folder: Option<TempDir>) {
        let name = path.to_string_lossy().into_owned();
        let request = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "rhai" => return self.editor.apply(Command::Ruleset(name)),
            Some(extension) if extension == "toml" => {
                return self.open_workspace(Request { config: Some(path), ..Request::default() });
            }
            Some(extension) if ["tif", "tiff", "asc"].iter().any(|map| extension == *map) => {
                let map = MapSource { file: Some(path), ..MapSource::default() };
                Request { ruleset: Some("terrain".into()), map, ..Request::default() }
            }
            _ => Request { start: Start { file: Some(path), ..Start::default() }, ..Request::default() },
        };
        let mut workspace = self.workspace.for_request(request);
        (workspace.config.start, workspace.config.map) = Default::default();
        // A pattern that names no rule is one for Life.
        (workspace.config.ruleset, workspace.config.params, workspace.config.organisms) = Default::default();
        self.load(move |_| Ok(workspace), move |_, _| drop(folder));
    }

    /// Starts again as if with other flags, under the config that they find.
    pub fn open_workspace(&mut self, request: Request) {
        let assets = self.workspace.library.assets.clone();
        let make = |notices: &mut _| Workspace::new(assets, request, notices);
        self.load(make, |worker, workspace| worker.adopt(workspace));
    }

    fn load(
        &mut self,
        make: impl FnOnce(&mut Vec<String>) -> Result<Workspace> + Send + 'static,
        then: impl FnOnce(&mut Self, Workspace) + Send + 'static,
    ) {
        self.loads += 1;
        let number = self.loads;
        self.spawn(move || {
            let mut notices = Vec::new();
            let loaded = make(&mut notices).and_then(|own| Ok((own.scene(&Progress::default(), &mut notices)?, own)));
            move |worker: &mut Self| match loaded {
                _ if number != worker.loads => {}
                Ok((scene, workspace)) => {
                    // The world that goes is as safe as one that is closed.
                    worker.autosave_now();
                    worker.autosave.begin_anew();
                    then(worker, workspace);
                    worker.editor.open(scene);
                    worker.save_to.take_if(|_| !worker.save_to_flag);
                    notices.into_iter().for_each(|notice| worker.editor.tell(notice));
                    worker.watch();
                }
                Err(error) => worker.editor.refuse(&error),
            }
        });
    }
}
