//! Saves the whole run, or exports what a format holds of it, where the user says.

use super::names::free_path;
use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Note, Result};
use cellweave_editor::Editor;
use cellweave_engine::KernelName;
use cellweave_exchange::{Format, Output};
use cellweave_picture::{View, write_png};
use cellweave_protocol::{Destination, FileChoice, Offer, Prompt, Question, StudioCommand};
use cellweave_recipe::InputFiles;
use cellweave_scene::{GOLLYS_FOLDERS, Scene};
use cellweave_storage::Storage;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A tree with more live cells than this is proposed as a macrocell file.
const LARGE_POPULATION: u128 = 1 << 20;

pub struct Saver {
    /// The command line has named it, for every board.
    given: Option<PathBuf>,
    /// Where a board of this number was last saved. Another board must not replace it.
    chosen: Option<(u64, PathBuf)>,
    pub question: Option<Question>,
    proposing: Option<Task<Prompt>>,
    writing: VecDeque<Task<Outcome>>,
}

enum Outcome {
    /// Nothing has been written.
    Exists(Destination),
    Written {
        message: String,
        notes: Vec<Note>,
        run: Option<(u64, PathBuf)>,
    },
}

impl Saver {
    pub fn new(given: Option<PathBuf>) -> Self {
        Self { given, chosen: None, question: None, proposing: None, writing: VecDeque::new() }
    }

    fn chosen(&self, editor: &Editor) -> Option<&Path> {
        self.chosen.as_ref().filter(|(board, _)| *board == editor.board_number()).map(|(_, path)| path.as_path())
    }

    pub fn save(&mut self, context: &mut Context) -> Result<()> {
        if let Some(path) = self.chosen(&context.editor) {
            return self.save_to(Destination { path: path.into(), may_replace: true, may_omit: false }, context);
        }
        let Some(path) = self.given.clone() else {
            self.choose_file(FileChoice::Save, context);
            return Ok(());
        };
        if self.warn_of_omissions(context) {
            context.editor.set_edited(true);
        }
        self.save_to(Destination { path, may_replace: true, may_omit: true }, context)
    }

    /// Says whether the file that the command line has named cannot hold the whole run.
    pub fn warn_of_omissions(&self, context: &mut Context) -> bool {
        let Some(path) = &self.given else { return false };
        let omissions = Format::of(path).map_or(Vec::new(), |format| format.omissions(context.editor.scene()));
        if !omissions.is_empty() {
            let text = format!("{}, so Save keeps the whole run in My work too", leaves_out(path, &omissions));
            context.editor.notices.tell_all(vec![Note::loss(text)]);
        }
        !omissions.is_empty()
    }

    /// Proposes where the board was last saved, else the file that it came from, else a new name.
    pub fn choose_file(&mut self, choice: FileChoice, context: &Context) {
        let scene = context.editor.scene();
        let known = self.chosen(&context.editor).or(self.given.as_deref());
        let known = known.or(scene.provenance.file.as_deref().map(out_of_gollys_folder));
        let extension = if choice == FileChoice::Export { "png" } else { usual_extension(scene) };
        let keeps_the_run = |path: &Path| Format::of(path).is_ok_and(|format| format.omissions(scene).is_empty());
        let proposal = known.map(|path| match choice {
            FileChoice::Save if keeps_the_run(path) => path.into(),
            _ => path.with_extension(extension),
        });
        let name = scene.safe_name();
        let storage = context.library().storage().clone();
        self.proposing = Some(context.start(Lane::Foreground, move |_| {
            let [new] = free_path(&storage, &name, [extension]);
            Ok(Prompt::ChooseFile(choice, storage.absolute(&proposal.unwrap_or(new))))
        }));
    }

    pub fn save_to(&mut self, mut destination: Destination, context: &Context) -> Result<()> {
        let editor = &context.editor;
        if destination.path.extension().is_none() {
            destination.path.set_extension(usual_extension(editor.scene()));
            // Nobody has been asked about a file of the completed name.
            destination.may_replace = false;
        }
        let format = Format::of(&destination.path)?;
        format.check_holds_a_moment()?;
        let omissions = format.omissions(editor.scene());
        if !omissions.is_empty() && !destination.may_omit {
            let text = format!("{}.", leaves_out(&destination.path, &omissions));
            let export = Offer::new("Export it", StudioCommand::SaveTo(Destination { may_omit: true, ..destination }));
            self.question = Some(Question {
                text,
                answers: vec![export, Offer::new("Save the whole run…", StudioCommand::SaveAs)],
            });
            return Ok(());
        }
        let job = Writing {
            destination,
            board: omissions.is_empty().then(|| editor.board_number()),
            scene: editor.scene().clone(),
            view: editor.picture_view(),
            inputs: InputFiles::of_scene(editor.scene(), &context.recipe.workspace),
        };
        let storage = context.library().storage().clone();
        self.writing.push_back(context.write(move || job.write(&storage)));
        Ok(())
    }

    /// A picture of what is in sight, under a new name.
    pub fn screenshot(&mut self, context: &Context) {
        let scene = context.editor.scene().clone();
        let view = context.editor.picture_view();
        let colouring = context.editor.options().colouring;
        let storage = context.library().storage().clone();
        self.writing.push_back(context.write(move || {
            let [path] = free_path(&storage, &scene.safe_name(), ["png"]);
            let mut file = storage.create(&path)?;
            write_png(&mut file, &scene.subject(colouring), &view).map_err(|error| error.in_file(path.display()))?;
            file.commit()?;
            Ok(Outcome::Written { message: format!("Exported {}", storage.shown(&path)), notes: Vec::new(), run: None })
        }));
    }

    pub fn tend(&mut self, context: &mut Context) {
        if let Some(Ok(prompt)) = context.finished(&mut self.proposing) {
            context.host.prompt(prompt);
        }
        while let Some(outcome) = self.writing.front().and_then(Task::take_result) {
            self.writing.pop_front();
            context.editor.mark_stale();
            match outcome {
                Ok(outcome) => self.take_up(outcome, &mut context.editor),
                Err(error) => context.alarm(error),
            }
        }
    }

    fn take_up(&mut self, outcome: Outcome, editor: &mut Editor) {
        match outcome {
            Outcome::Exists(destination) => {
                let text = format!("{} exists already.", destination.path.display());
                let replace = StudioCommand::SaveTo(Destination { may_replace: true, ..destination });
                self.question = Some(Question { text, answers: vec![Offer::new("Replace it", replace)] });
            }
            Outcome::Written { message, notes, run } => {
                editor.notices.confirm(message);
                editor.notices.tell_all(notes);
                if run.is_some() {
                    self.chosen = run.filter(|(_, path)| Some(path) != self.given.as_ref());
                }
            }
        }
    }
}

struct Writing {
    destination: Destination,
    /// The board's number, if the file holds its whole run.
    board: Option<u64>,
    scene: Scene,
    view: View,
    inputs: InputFiles,
}

impl Writing {
    fn write(self, storage: &Storage) -> Result<Outcome> {
        let path = self.destination.path.clone();
        self.inputs.check_world_output(&path)?;
        if !self.destination.may_replace && storage.exists(&path) {
            return Ok(Outcome::Exists(self.destination));
        }
        let mut notes = Vec::new();
        Output::create(storage, &path)?.write(&self.scene, Some(self.view), &mut notes)?;
        // What it leaves out has been said beforehand.
        notes.retain(|note| !note.is_a_loss());
        let message = format!("{} {}", if self.board.is_some() { "Saved" } else { "Exported" }, storage.shown(&path));
        Ok(Outcome::Written { message, notes, run: self.board.map(|board| (board, path)) })
    }
}

fn leaves_out(path: &Path, omissions: &[String]) -> String {
    let list = match omissions {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => omissions.concat(),
    };
    format!("{} is an export, which leaves out {list}", path.file_name().unwrap_or_default().display())
}

/// What was installed with Golly is not the user's to replace, so only its name is kept.
fn out_of_gollys_folder(file: &Path) -> &Path {
    let is_gollys =
        GOLLYS_FOLDERS.iter().flat_map(|rules| Path::new(rules).parent()).any(|golly| file.starts_with(golly));
    file.file_name().filter(|_| is_gollys).map_or(file, Path::new)
}

fn usual_extension(scene: &Scene) -> &'static str {
    if scene.place().is_some() || !Format::Rle.omissions(scene).is_empty() {
        "weave"
    } else if scene.world.kernel() == KernelName::HashLife && scene.world.population() > LARGE_POPULATION {
        "mc"
    } else {
        "rle"
    }
}
