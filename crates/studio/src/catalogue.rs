//! What the Library page lists. It is sent again as each picture is done.

use crate::jobs::{Job, Report};
use crate::miniature::Miniature;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{ParamValues, Progress};
use cellweave_picture::Style;
use cellweave_protocol::{Catalogue, LibraryEntry, PatternList, Picture};
use cellweave_recipe::{
    ConfigChoice, Example, Flags, Library, PatternFolder, RULESET_GROUPS, Workspace, ruleset_group, ruleset_rank,
};
use cellweave_scene::Source;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// What each picture was made from.
type Sources = Arc<Mutex<HashMap<String, Option<Source>>>>;

#[derive(Default)]
pub struct Cataloguer {
    pub catalogue: Arc<Catalogue>,
    /// That of the latest job, unless files have changed since.
    sources: Sources,
    latest: Option<Arc<Progress>>,
}

impl Cataloguer {
    pub fn outdate(&mut self) {
        if let Some(progress) = self.latest.take() {
            progress.cancel();
        }
    }

    pub fn job(&mut self, library: &Library, report: Report<Catalogue>) -> Option<CatalogueJob> {
        if self.latest.is_some() {
            return None;
        }
        let progress = self.latest.insert(Arc::default()).clone();
        Some(CatalogueJob {
            library: library.clone(),
            known: self.catalogue.clone(),
            sources: self.sources.clone(),
            progress,
            report,
        })
    }
}

pub struct CatalogueJob {
    library: Library,
    known: Arc<Catalogue>,
    sources: Sources,
    progress: Arc<Progress>,
    report: Report<Catalogue>,
}

impl Job for CatalogueJob {
    type Output = ();

    fn run(self) -> Result<()> {
        let mut catalogue = self.listing();
        self.send(&catalogue)?;
        for number in 0..catalogue.rulesets.len() {
            let entry = &mut catalogue.rulesets[number];
            let source = self.library.named(&entry.name).ok();
            if source != self.sources.lock().unwrap().insert(entry.name.clone(), source.clone()).flatten()
                || entry.picture.is_none()
            {
                if Error::from_panic(|| self.draw_ruleset(entry)).flatten().is_err() {
                    entry.about = "It has a mistake; choose it to see which.".into();
                    entry.picture = None;
                }
                self.send(&catalogue)?;
            }
        }
        for number in 0..catalogue.examples.len() {
            let entry = &mut catalogue.examples[number];
            if entry.picture.is_none() {
                entry.picture = self.draw_example(&entry.name).ok();
                self.send(&catalogue)?;
            }
        }
        Ok(())
    }
}

impl CatalogueJob {
    fn send(&self, catalogue: &Catalogue) -> Result<()> {
        self.progress.check()?;
        (self.report)(catalogue.clone());
        Ok(())
    }

    fn listing(&self) -> Catalogue {
        let entry = |known: &[LibraryEntry], name: String, about: String| {
            let known = known.iter().find(|entry| entry.name == name).cloned();
            known.unwrap_or(LibraryEntry {
                title: name.clone(),
                group: RULESET_GROUPS[ruleset_group(&name)].0.into(),
                name,
                about,
                ..LibraryEntry::default()
            })
        };
        let mut names = self.library.names();
        names.sort_by_key(|name| ruleset_rank(name));
        let examples = self.library.assets().examples().into_iter();
        Catalogue {
            rulesets: names.into_iter().map(|name| entry(&self.known.rulesets, name, String::new())).collect(),
            examples: examples.map(|Example { name, about }| entry(&self.known.examples, name, about)).collect(),
            patterns: self
                .library
                .pattern_folders()
                .into_iter()
                .map(|PatternFolder { name, files }| PatternList { name, files })
                .collect(),
        }
    }

    fn draw_ruleset(&self, entry: &mut LibraryEntry) -> Result<()> {
        let source = self.library.named(&entry.name)?;
        let ruleset = self.library.load(source, ParamValues::new(), &self.progress)?;
        entry.title = ruleset.title();
        entry.about = ruleset.about();
        let mut miniature = Miniature::new(ruleset, &Style::default(), &self.library.environment, &self.progress)?;
        miniature.run_a_while()?;
        entry.picture = Some(miniature.picture());
        Ok(())
    }

    fn draw_example(&self, name: &str) -> Result<Picture> {
        let flags = Flags { config: ConfigChoice::Example(name.into()), ..Flags::default() };
        let notes = &mut Vec::new();
        let workspace = Workspace::find(self.library.environment.clone(), &flags, notes)?;
        let description = workspace.describe(&flags, notes)?;
        let mut miniature = Miniature(workspace.build(&description, &self.progress, notes)?);
        miniature.run_a_while()?;
        Ok(miniature.picture())
    }
}
