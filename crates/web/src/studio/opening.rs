//! What the page opens with: its link, or else the ruleset that runs unasked.

use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Progress;
use cellweave_recipe::{ConfigChoice, Environment, Flags, Link, Recipe, Workspace};
use cellweave_studio::{Host, Lane, Opening, Task};
use std::sync::Arc;

pub struct Opener {
    host: Arc<dyn Host>,
    environment: Environment,
    site: Option<String>,
    task: Option<Task<Opening>>,
    /// Why the link could not be followed.
    failure: Option<Error>,
}

impl Opener {
    pub fn new(host: Arc<dyn Host>, environment: Environment, site: Option<String>, fragment: &str) -> Self {
        let mut opener = Self { host, environment, site, task: None, failure: None };
        opener.follow(format!("#{fragment}"));
        opener
    }

    fn follow(&mut self, address: String) {
        let (environment, site) = (self.environment.clone(), self.site.clone());
        let open = move |progress: &_| open(environment, &Link::parse(&address)?, site, progress);
        self.task = Some(Task::start(Lane::Foreground, &self.host, open));
    }

    /// Once, with why the link could not be followed if it could not.
    pub fn take_result(&mut self) -> Option<(Result<Opening>, Option<Error>)> {
        match self.task.as_ref()?.take_result()? {
            Err(error) if self.failure.is_none() => {
                self.failure = Some(error);
                self.follow("#".into());
                None
            }
            opening => Some((opening, self.failure.take())),
        }
    }
}

fn open(environment: Environment, link: &Link, site: Option<String>, progress: &Progress) -> Result<Opening> {
    let flags = Flags { config: ConfigChoice::None, ..Flags::default() };
    let mut notes = Vec::new();
    let mut workspace = Workspace::find(environment, &flags, &mut notes)?;
    workspace.config.site = site;
    let description = workspace.describe_link(link, &flags, &mut notes)?;
    let scene = workspace.build(&description, progress, &mut notes)?;
    let folders = workspace.library.storage().user_folders().filter(|_| !link.bare);
    Ok(Opening {
        recipe: Recipe::new(workspace, flags),
        scene,
        notes,
        is_paused: description.is_paused,
        save_to: None,
        data_folder: folders.map(|folders| folders.data),
    })
}
