//! What lives in the present rule: the pattern that was identified, and the objects that a search has found.

use crate::jobs::Job;
use crate::saving::shown;
use cellweave_census::{Find, Kind, Object, Search, Soups};
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Topic};
use cellweave_engine::{Progress, Rect, Rule};
use cellweave_exchange::ObjectExport;
use cellweave_protocol::{Command, FindsView, IdentityView, ObjectView, Tab};
use cellweave_scene::{Counted, Identity, LoadedRuleset, Scene, object_name};
use cellweave_storage::{AtomicFile, Storage};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A search that is forgotten ends after so many.
const SOUPS: u64 = 200_000;
/// It also ends once its finds have so many cells, as under a rule where no two soups leave the same.
const MAX_CELLS_FOUND: usize = 1 << 21;
/// The searches of so many rules are kept, for when the user comes back to one.
const MAX_SEARCHES: usize = 8;
/// Of each kind of object, the shelf has at most so many.
const MAX_OF_A_KIND: usize = 100;
const REFRESH: Duration = Duration::from_millis(400);

pub struct Finds {
    pub view: FindsView,
    ruleset: Arc<LoadedRuleset>,
    searches: Vec<(Arc<LoadedRuleset>, Arc<Search>)>,
    /// Those of the jobs that are running. A search cancels its own when it ends.
    searching: Option<Arc<Progress>>,
    identifying: Option<Arc<Progress>>,
    refreshed: Instant,
}

impl Finds {
    pub fn new(editor: &Editor) -> Self {
        Self {
            view: FindsView::default(),
            ruleset: editor.scene().ruleset.clone(),
            searches: Vec::new(),
            searching: None,
            identifying: None,
            refreshed: Instant::now(),
        }
    }

    fn search(&self) -> Option<&Arc<Search>> {
        self.searches.iter().find(|(ruleset, _)| ruleset.rule == self.ruleset.rule).map(|(_, search)| search)
    }

    pub fn stop(&mut self) {
        [self.searching.take(), self.identifying.take()].iter().flatten().for_each(|progress| progress.cancel());
    }

    pub fn wait(&self) -> Option<Duration> {
        self.searching.as_ref().map(|_| REFRESH.saturating_sub(self.refreshed.elapsed()))
    }

    /// Finds belong to a rule, so they outlast an edit that leaves that as it is.
    pub fn tend(&mut self, editor: &mut Editor) {
        let old = std::mem::replace(&mut self.ruleset, editor.scene().ruleset.clone());
        if !Arc::ptr_eq(&old, &self.ruleset) && old.rule != self.ruleset.rule {
            self.stop();
            self.view = FindsView::default();
            self.refresh(editor);
        } else if self.wait() == Some(Duration::ZERO) {
            self.refresh(editor);
        }
    }

    fn refresh(&mut self, editor: &mut Editor) {
        self.searching.take_if(|progress| progress.check().is_err());
        self.refreshed = Instant::now();
        let census = self.search().map(|search| search.census()).unwrap_or_default();
        let cells_found: usize = census.finds.iter().map(|find| find.object.cells.population()).sum();
        if let Some(progress) = self.searching.take_if(|_| cells_found > MAX_CELLS_FOUND) {
            progress.cancel();
            editor
                .notices
                .tell(format!("The search ends with {} kinds of object, all that it keeps", census.finds.len()));
        }
        self.view = FindsView {
            is_searching: self.searching.is_some(),
            soups: census.soups,
            unsettled: census.unsettled,
            is_hopeless: census.is_hopeless,
            shelf: shelf(&census.finds, &self.ruleset.rule),
            ..self.view.clone()
        };
        editor.set_shelf(self.view.shelf.iter().map(|counted| counted.object.cells.clone()).collect());
        editor.mark_stale();
    }

    /// Stops the search, or else goes on with this rule's.
    pub fn toggle_search(&mut self, editor: &mut Editor) -> Result<Option<SearchJob>> {
        if let Some(progress) = self.searching.take() {
            progress.cancel();
            self.refresh(editor);
            return Ok(None);
        }
        let search = match self.search() {
            Some(search) => search.clone(),
            None => {
                let search = Arc::new(Search::new(&self.ruleset.rule, Soups::all(SOUPS, editor.scene().world.seed()))?);
                self.searches.truncate(MAX_SEARCHES - 1);
                self.searches.insert(0, (self.ruleset.clone(), search.clone()));
                search
            }
        };
        let progress = self.searching.insert(Arc::default()).clone();
        editor.apply(Command::Tab(Tab::Finds));
        self.refresh(editor);
        Ok(Some(SearchJob { search, progress }))
    }

    pub fn identify(&mut self, editor: &Editor) -> IdentifyJob {
        let progress = Arc::new(Progress::default());
        if let Some(earlier) = self.identifying.replace(progress.clone()) {
            earlier.cancel();
        }
        self.view.is_identifying = true;
        IdentifyJob { scene: editor.scene().clone(), selection: editor.selection(), progress }
    }

    pub fn identified(&mut self, Identified { identity, progress }: Identified, editor: &mut Editor) -> Result<()> {
        if self.identifying.take_if(|latest| Arc::ptr_eq(latest, &progress)).is_none() {
            return Ok(());
        }
        self.view.is_identifying = false;
        let identity = identity?;
        if editor.options().shows(Tab::Finds) {
            editor.mark_stale();
        } else if identity.whole.is_none() && identity.parts.is_empty() {
            editor.notices.stress(Topic::Passing, &identity.words);
        } else {
            editor.notices.offer(Topic::Passing, &identity.words, "More", Command::Tab(Tab::Finds));
        }
        self.view.identity = Some(identity_view(identity, &self.ruleset.rule).into());
        Ok(())
    }
}

/// Spaceships, oscillators and then still lifes. The commonest of each speed and period come before all the second
/// commonest, so that a crowd of one sort hides no other.
fn shelf(finds: &[Find], rule: &Rule) -> Arc<[ObjectView]> {
    let of_kind = |kind: Kind| {
        let mut seen: HashMap<String, usize> = HashMap::new();
        let mut ranked = Vec::new();
        for find in finds.iter().filter(|find| find.object.kind() == kind) {
            let rank = seen.entry(find.object.in_words()).or_default();
            *rank += 1;
            ranked.push((*rank, find));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().take(MAX_OF_A_KIND).map(|(_, find)| object_view(&find.object, find.count, rule))
    };
    [Kind::Spaceship, Kind::Oscillator, Kind::StillLife].into_iter().flat_map(of_kind).collect()
}

pub struct SearchJob {
    search: Arc<Search>,
    progress: Arc<Progress>,
}

impl Job for SearchJob {
    type Output = ();

    /// One core is left to the window.
    fn run(self) -> Result<()> {
        let threads = rayon::current_num_threads().saturating_sub(1).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::new);
        let result = pool.and_then(|pool| Error::from_panic(|| pool.install(|| self.search.run(&self.progress))));
        self.progress.cancel();
        result.flatten()
    }
}

pub struct IdentifyJob {
    scene: Scene,
    selection: Option<Rect>,
    progress: Arc<Progress>,
}

pub struct Identified {
    identity: Result<Identity>,
    progress: Arc<Progress>,
}

impl Job for IdentifyJob {
    type Output = Identified;

    fn run(self) -> Result<Identified> {
        let identify = || Identity::of(&self.scene, self.selection, &|_| self.progress.check().is_err());
        Ok(Identified { identity: Error::from_panic(identify).flatten(), progress: self.progress })
    }
}

/// Writes an object's GIF and its RLE, under a new name in the current folder.
pub struct ShareJob {
    pub object: Object,
    pub scene: Scene,
}

pub struct Shared {
    pub rle: String,
    pub message: String,
}

impl Job for ShareJob {
    type Output = Shared;

    fn run(self) -> Result<Shared> {
        let Self { object, scene } = self;
        let stem = format!("{}-{}-p{}", scene.safe_name(), object.kind().name().replace(' ', "-"), object.period);
        let paths_of =
            |number: u32| ["gif", "rle"].map(|extension| PathBuf::from(format!("{stem}-{number}.{extension}")));
        let is_free = |paths: &[PathBuf; 2]| !paths.iter().any(|path| path.exists());
        let [gif_path, rle_path] = (1..100_000).map(paths_of).find(is_free).unwrap_or_default();
        let export = ObjectExport::new(&object, &scene)?;
        let mut gif = AtomicFile::create(&gif_path)?;
        export.write_gif(&mut gif).map_err(|error| error.in_file(gif_path.display()))?;
        gif.commit()?;
        let rle = export.rle_for_a_forum();
        Storage::disk().write(&rle_path, rle.as_bytes())?;
        Ok(Shared { rle, message: format!("Saved {} and its .rle, which is on the clipboard too", shown(&gif_path)) })
    }
}

fn object_view(object: &Object, count: u64, rule: &Rule) -> ObjectView {
    ObjectView { object: object.clone(), name: object_name(object, rule).map(String::from), count }
}

fn identity_view(Identity { words, whole, parts }: Identity, rule: &Rule) -> IdentityView {
    let parts = parts.iter().map(|Counted { object, count }| object_view(object, *count, rule)).collect();
    IdentityView { words, whole: whole.map(|object| object_view(&object, 1, rule)), parts }
}
