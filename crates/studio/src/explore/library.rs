//! What the Library page lists, with its pictures drawn one by one; and going through the rulesets by a key.

use crate::context::Context;
use crate::explore::preview::Preview;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::Editor;
use cellweave_engine::{ParamValues, Progress};
use cellweave_picture::Style;
use cellweave_protocol::{Catalogue, Command, LibraryEntry, PatternList, Picture, Tab};
use cellweave_recipe::{
    ConfigChoice, Example, Flags, Library, PatternFolder, RULESET_GROUPS, Recipe, RulesetChoice, Workspace,
    ruleset_group, ruleset_rank,
};
use cellweave_scene::Source;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

#[derive(Default)]
pub struct LibraryPage {
    pub catalogue: Arc<Catalogue>,
    /// With the library that it lists, unless files have changed since.
    listed_for: Option<Arc<Recipe>>,
    listing: Option<Task<Catalogue>>,
    /// The entries that have yet to be looked at, of which the first is being drawn.
    undrawn: VecDeque<Place>,
    drawing: Option<Task<(LibraryEntry, Option<Source>)>>,
    /// What each ruleset's picture was made from.
    sources: HashMap<String, Source>,
    /// The rulesets' names, for going this many places on among them.
    naming: Option<Task<Vec<String>>>,
    places_on: isize,
}

#[derive(Clone, Copy)]
enum Place {
    Ruleset(usize),
    Example(usize),
}

impl Place {
    fn entry(self, catalogue: &mut Catalogue) -> &mut LibraryEntry {
        match self {
            Self::Ruleset(number) => &mut catalogue.rulesets[number],
            Self::Example(number) => &mut catalogue.examples[number],
        }
    }
}

impl LibraryPage {
    pub fn outdate(&mut self) {
        self.listed_for = None;
    }

    pub fn cycle(&mut self, by: isize, context: &Context) {
        let library = context.library().clone();
        self.places_on += by;
        self.naming = Some(context.start(Lane::Foreground, move |_| Ok(library.names())));
    }

    pub fn tend(&mut self, failed: Option<&str>, context: &mut Context) {
        if let Some(Ok(names)) = context.finished(&mut self.naming) {
            go_on_among(&names, std::mem::take(&mut self.places_on), failed, &mut context.editor);
        }
        let is_listed = self.listed_for.as_ref().is_some_and(|recipe| Arc::ptr_eq(recipe, &context.recipe));
        if !is_listed && context.editor.options().shows(Tab::Library) {
            self.listed_for = Some(context.recipe.clone());
            let library = context.library().clone();
            let known = self.catalogue.clone();
            self.undrawn.clear();
            self.drawing = None;
            self.listing = Some(context.start(Lane::Foreground, move |_| Ok(listing(&library, &known))));
        }
        if let Some(Ok(catalogue)) = context.finished(&mut self.listing) {
            let examples = (0..catalogue.examples.len()).filter(|&number| catalogue.examples[number].picture.is_none());
            self.undrawn =
                (0..catalogue.rulesets.len()).map(Place::Ruleset).chain(examples.map(Place::Example)).collect();
            self.catalogue = catalogue.into();
        }
        if let Some(drawn) = context.finished(&mut self.drawing)
            && let (Some(place), Ok((entry, source))) = (self.undrawn.pop_front(), drawn)
        {
            self.sources.extend(source.map(|source| (entry.name.clone(), source)));
            *place.entry(Arc::make_mut(&mut self.catalogue)) = entry;
        }
        if let Some(&place) = self.undrawn.front().filter(|_| self.drawing.is_none()) {
            self.draw(place, context);
        }
    }

    fn draw(&mut self, place: Place, context: &Context) {
        let mut entry = place.entry(Arc::make_mut(&mut self.catalogue)).clone();
        let drawn_from = self.sources.get(&entry.name).cloned().filter(|_| entry.picture.is_some());
        let library = context.library().clone();
        self.drawing = Some(context.start(Lane::Foreground, move |progress| {
            if let Place::Example(_) = place {
                entry.picture = Some(draw_example(&library, &entry.name, progress)?);
                return Ok((entry, None));
            }
            let source = library.named(&entry.name);
            if source.as_ref().ok() != drawn_from.as_ref() || source.is_err() {
                let draw = || draw_ruleset(&library, source.clone()?, &mut entry, progress);
                if Error::from_panic(draw).flatten().is_err() {
                    entry.about = "It has a mistake; choose it to see which.".into();
                    entry.picture = None;
                }
            }
            Ok((entry, source.ok()))
        }));
    }
}

/// From the ruleset that was last asked for, so that one with a mistake can be passed.
fn go_on_among(names: &[String], by: isize, failed: Option<&str>, editor: &mut Editor) {
    let pending = editor.pending().and_then(|pending| pending.revision.ruleset.as_ref());
    let from = pending.map(RulesetChoice::name).or(failed).unwrap_or(&editor.scene().ruleset.source.name);
    let place = match names.iter().position(|name| name == from) {
        Some(place) => place as isize + by,
        // From outside the list, the next is the first and the one before is the last.
        None if by > 0 => by - 1,
        None => by,
    };
    if let Some(place) = place.checked_rem_euclid(names.len() as isize) {
        editor.apply(Command::Ruleset(names[place as usize].clone()));
    }
}

/// With what is known of each entry already.
fn listing(library: &Library, known: &Catalogue) -> Catalogue {
    let entry = |known: &[LibraryEntry], name: String, group: &str, about: String| {
        let known = known.iter().find(|entry| entry.name == name).cloned();
        known.unwrap_or(LibraryEntry { title: name.clone(), name, group: group.into(), about, picture: None })
    };
    let of_ruleset = |name: String| {
        let (group, _) = RULESET_GROUPS[ruleset_group(&name)];
        entry(&known.rulesets, name, group, String::new())
    };
    let mut names = library.names();
    names.sort_by_key(|name| ruleset_rank(name));
    let examples = library.assets().examples().into_iter();
    let folders = library.pattern_folders().into_iter();
    Catalogue {
        rulesets: names.into_iter().map(of_ruleset).collect(),
        examples: examples.map(|Example { name, about }| entry(&known.examples, name, "", about)).collect(),
        patterns: folders.map(|PatternFolder { name, files }| PatternList { name, files }).collect(),
    }
}

fn draw_ruleset(library: &Library, source: Source, entry: &mut LibraryEntry, progress: &Progress) -> Result<()> {
    let ruleset = library.load(source, ParamValues::new(), progress)?;
    entry.title = ruleset.title();
    entry.about = ruleset.about();
    let mut preview = Preview::new(ruleset, &Style::default(), &library.environment, progress)?;
    preview.run_a_while()?;
    entry.picture = Some(preview.picture());
    Ok(())
}

fn draw_example(library: &Library, name: &str, progress: &Progress) -> Result<Picture> {
    let flags = Flags { config: ConfigChoice::Example(name.into()), ..Flags::default() };
    let notes = &mut Vec::new();
    let workspace = Workspace::find(library.environment.clone(), &flags, notes)?;
    let description = workspace.describe(&flags, notes)?;
    let mut preview = Preview(workspace.build(&description, progress, notes)?);
    preview.run_a_while()?;
    Ok(preview.picture())
}
