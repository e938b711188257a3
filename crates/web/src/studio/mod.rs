//! The studio's worker. JavaScript hands it each message, and then gives it turns for as long as it asks for them.

mod calls;
mod files;
mod host;
mod jobs;
mod opening;
mod shell;

use crate::clock;
use calls::{Call, Calls};
use cellweave_diagnostic::Error;
use cellweave_protocol::{Command, Prompt, Request, StudioCommand, wire};
use cellweave_recipe::Environment;
use cellweave_scene::Scripts;
use cellweave_storage::Storage;
use cellweave_studio::Studio;
use files::{Change, Files, OPENED};
use host::Browser;
use jobs::Jobs;
use js_sys::Uint8Array;
use opening::Opener;
use shell::StudioShell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// From one frame to the next while a call steps, so that it is not slowed by them.
const GLIMPSE: Duration = Duration::from_millis(500);

#[wasm_bindgen]
pub struct StudioWorker {
    shell: StudioShell,
    host: Arc<Browser>,
    files: Files,
    jobs: Jobs,
    calls: Calls,
    opener: Opener,
    studio: Option<Studio>,
    /// They wait until there is a studio.
    requests: Vec<Request>,
    alarms: Vec<Error>,
    /// When the last frame was sent, and whether the page has yet to show it.
    frame_sent: Duration,
    is_frame_on_its_way: bool,
    spare_pixels: Vec<cellweave_picture::Pixel>,
}

#[wasm_bindgen]
impl StudioWorker {
    /// Give it the files that have been kept before its first turn.
    #[wasm_bindgen(constructor)]
    pub fn new(shell: StudioShell, fragment: String, site: Option<String>) -> Self {
        let host = Arc::new(Browser::default());
        let files = Files::default();
        let assets = cellweave_assets::built_in().into();
        let environment = Environment::new(assets, Storage::new(files.clone()), Scripts::by_errands());
        Self {
            opener: Opener::new(host.clone(), environment, site, &fragment),
            shell,
            host,
            files,
            jobs: Jobs::default(),
            calls: Calls::default(),
            studio: None,
            requests: Vec::new(),
            alarms: Vec::new(),
            frame_sent: Duration::ZERO,
            is_frame_on_its_way: false,
            spare_pixels: Vec::new(),
        }
    }

    pub fn ask(&mut self, requests: &[u8]) -> Result<(), JsError> {
        self.requests.extend(postcard::from_bytes::<Vec<Request>>(requests)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text(&mut self, text: String, as_a_world: bool) {
        self.requests.push(if as_a_world { StudioCommand::OpenText(text).into() } else { Command::Paste(text).into() });
    }

    /// One that the browser has kept, or that another tab has changed.
    #[wasm_bindgen(js_name = putKept)]
    pub fn put_kept(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        // It may have gone here already.
        self.files.put(Path::new(path), bytes.as_deref()).ok();
    }

    /// Before others are picked.
    #[wasm_bindgen(js_name = forgetPicked)]
    pub fn forget_picked(&mut self) {
        self.files.forget_opened();
    }

    /// One that the user has picked. Those that are not opened lie beside the one that is.
    #[wasm_bindgen(js_name = putPicked)]
    pub fn put_picked(&mut self, name: &str, bytes: &[u8], opens: bool) {
        let path: PathBuf = Path::new(OPENED).join(name);
        match self.files.put(&path, Some(bytes)) {
            Ok(()) => self.requests.extend(opens.then(|| StudioCommand::OpenPath(path).into())),
            Err(error) => self.alarms.push(error),
        }
    }

    pub fn alarm(&mut self, cause: &str, cure: String) {
        self.alarms.push(Error::new(cause).cure(cure));
    }

    /// Without a message, the errand has died.
    pub fn hear(&mut self, errand: u32, message: Option<Vec<u8>>) {
        self.jobs.hear(errand, message);
    }

    #[wasm_bindgen(js_name = takeFrame)]
    pub fn take_frame(&mut self) {
        self.is_frame_on_its_way = false;
    }

    #[wasm_bindgen(js_name = keepNow)]
    pub fn keep_now(&mut self) {
        self.studio.iter_mut().for_each(Studio::keep_now);
    }

    pub fn step(&mut self, call: u32, generations: f64) {
        self.calls.add(call, Call::Step(generations));
    }

    pub fn save(&mut self, call: u32, extension: String) {
        self.calls.add(call, Call::Save(extension));
    }

    /// Does what is due. Gives the milliseconds until it wants another turn, if it wants one before a message comes.
    pub fn turn(&mut self) -> Option<f64> {
        self.hand_over_requests();
        // A stroke is shown before a job or a generation that may take long.
        self.publish();
        self.jobs.run(&self.host, &self.shell);
        self.open_if_ready();
        if let Some(studio) = &mut self.studio {
            self.calls.tend(studio, &self.shell);
            let started = clock::now();
            studio.tick();
            self.calls.add_time(clock::now() - started);
            self.calls.tend(studio, &self.shell);
        }
        self.publish();
        self.carry_out_effects();
        self.jobs.take_new(&self.host);
        let waits = [self.jobs.wait(), self.studio.as_ref().and_then(Studio::wait)];
        waits.into_iter().flatten().min().map(|wait| 1000.0 * wait.as_secs_f64())
    }
}

impl StudioWorker {
    fn open_if_ready(&mut self) {
        let Some((opening, mut failure)) = self.opener.take_result() else { return };
        match opening.and_then(|opening| Studio::new(opening, self.host.clone())) {
            Ok(studio) => self.studio = Some(studio),
            Err(error) => failure = Some(error),
        }
        self.shell.opened(failure.as_ref().map(Error::to_string));
        self.alarms.extend(failure);
        self.hand_over_requests();
    }

    fn hand_over_requests(&mut self) {
        let Some(studio) = &mut self.studio else { return };
        self.alarms.drain(..).for_each(|error| studio.alarm(error));
        self.requests.drain(..).for_each(|request| studio.handle(request));
    }

    fn publish(&mut self) {
        let must_wait =
            self.is_frame_on_its_way || (self.calls.is_stepping() && clock::now() < self.frame_sent + GLIMPSE);
        let Some(studio) = self.studio.as_mut().filter(|studio| studio.is_stale() && !must_wait) else { return };
        let frame = studio.frame(std::mem::take(&mut self.spare_pixels));
        self.shell.show_frame(wire::encode(&frame), Uint8Array::from(frame.pixels.as_flattened()));
        self.spare_pixels = frame.pixels;
        self.frame_sent = clock::now();
        self.is_frame_on_its_way = true;
    }

    fn carry_out_effects(&self) {
        for prompt in self.host.take_prompts() {
            match &prompt {
                Prompt::Copied(Some(text)) | Prompt::Offered(text) => self.shell.copy(text),
                Prompt::ChooseFile(..) => {
                    self.shell.ask_for_a_name(postcard::to_stdvec(&prompt).expect("it is plain data"))
                }
                Prompt::SavePage { name, fragment } => self.shell.save_page(name, fragment),
                Prompt::Copied(None) | Prompt::Quit => {}
            }
        }
        for change in self.files.take_changes() {
            match change {
                Change::Keep(path, bytes) => self.shell.keep(&path.to_string_lossy(), bytes),
                Change::Download(name, bytes) => self.shell.download(&name, bytes),
            }
        }
        self.shell.set_unkept(self.studio.as_ref().is_some_and(Studio::has_unkept_work));
    }
}
