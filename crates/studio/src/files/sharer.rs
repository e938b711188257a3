//! Makes a link to the run, or has it saved as a page.

use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Error, Kind, Result};
use cellweave_editor::Topic;
use cellweave_protocol::{Offer, Prompt, Question, StudioCommand};
use cellweave_recipe::{Link, Sharing};

/// Chat programs and mail may cut a link that is longer.
const SAFE_LENGTH: usize = 2000;

pub struct Sharer {
    /// The latest that a config has had. An example has none, and does not take it away.
    site: Option<String>,
    linking: Option<Task<Link>>,
    /// The name of the page that the link is for, if it is for one.
    page: Option<String>,
}

impl Sharer {
    pub fn new(context: &Context) -> Self {
        Self { site: context.recipe.config().site.clone(), linking: None, page: None }
    }

    pub fn share(&mut self, context: &Context) {
        self.page = None;
        self.linking = Some(link(context, |_, error| Err(error)));
    }

    pub fn share_the_start(&mut self, context: &mut Context) {
        let link = Sharing { scene: context.editor.scene() }.start();
        self.copy(&link, context);
    }

    pub fn save_page(&mut self, context: &Context) {
        self.page = Some(format!("{}.html", context.editor.scene().safe_name()));
        self.linking = Some(link(context, |sharing, _| sharing.packed()));
    }

    /// A run that is too large for a link leads to a question.
    pub fn tend(&mut self, context: &mut Context) -> Option<Question> {
        self.site = context.recipe.config().site.clone().or(self.site.take());
        match (context.finished(&mut self.linking)?, self.page.take()) {
            (Ok(link), None) => self.copy(&link, context),
            (Ok(link), Some(name)) => {
                context.editor.notices.confirm(format!("Saved {name}, which plays without a network"));
                context.host.prompt(Prompt::SavePage { name, fragment: link.to_string() });
            }
            (Err(error), None) if error.kind() == Kind::Limit => return Some(too_large(context)),
            (Err(error), _) => context.editor.notices.refuse(error),
        }
        None
    }

    fn copy(&self, link: &Link, Context { editor, host, .. }: &mut Context) {
        let address = link.address(self.site.as_deref());
        match address.len() {
            ..=SAFE_LENGTH => editor.notices.confirm("A link is on the clipboard"),
            length => editor.notices.confirm(format!(
                "A link is on the clipboard. It has {length} characters, which some chat programs cut"
            )),
        }
        if self.site.is_none() {
            editor.notices.stress(Topic::Passing, format!("A link is on the clipboard. {}", Link::NO_SITE));
        }
        host.prompt(Prompt::Offered(address));
    }
}

/// `instead` is tried where there can be no link of the usual length.
fn link(context: &Context, instead: fn(&Sharing, Error) -> Result<Link>) -> Task<Link> {
    let scene = context.editor.scene().clone();
    let paused = !context.editor.is_playing();
    let recipe = context.recipe.clone();
    context.start(Lane::Foreground, move |progress| {
        let sharing = Sharing { scene: &scene };
        let link = sharing.link(&recipe.workspace, progress).or_else(|error| instead(&sharing, error))?;
        Ok(Link { paused, ..link })
    })
}

fn too_large(context: &Context) -> Question {
    let mut answers =
        vec![Offer::new("Save a file…", StudioCommand::SaveAs), Offer::new("Save as a page", StudioCommand::SavePage)];
    let scene = context.editor.scene();
    let needs_files = scene.map.as_ref().is_some_and(|map| !map.is_the_rulesets) || !scene.given.layers.is_empty();
    if !needs_files {
        answers.push(Offer::new("Link to the rule's own start", StudioCommand::ShareStart));
    }
    answers.retain(|answer| context.host.platform().can_do(&answer.request));
    Question { text: "This run is too large for a link.".into(), answers }
}
