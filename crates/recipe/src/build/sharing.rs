//! A scene to a link.

use super::workspace::{Workspace, check_generation};
use crate::flags::Flags;
use crate::link::{self, Link, packing};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{CELLS, Progress};
use cellweave_picture::Style;
use cellweave_scene::{Code, DEFAULT_BOUNDS, Scene, ScriptOrigin};

/// Of a link that is made. Safari takes about 80,000 characters, and a command line 128 kB in one word.
const MAX_LENGTH: usize = 64_000;

/// A scene that is to be sent to someone.
pub struct Sharing<'a> {
    pub scene: &'a Scene,
}

impl Sharing<'_> {
    /// A recipe where that gives this very scene and is the shorter, and else the packed run.
    pub fn link(&self, workspace: &Workspace, progress: &Progress) -> Result<Link> {
        let length = |link: &Link| link.to_string().len();
        let packed =
            self.packed().and_then(|link| if length(&link) <= MAX_LENGTH { Ok(link) } else { Err(too_long()) });
        let longest = packed.as_ref().map_or(MAX_LENGTH, length);
        let recipe =
            Link { random: self.scene.provenance.soup, generation: self.scene.world.generation(), ..self.start() };
        if length(&recipe) <= longest && self.is_made_by(&recipe, workspace, progress) {
            return Ok(recipe);
        }
        packed.or_else(|error| progress.check().and(Err(error)))
    }

    /// It may be longer than one that is sent, up to what can be opened.
    pub fn packed(&self) -> Result<Link> {
        if self.scene.bytes() as u64 > packing::MAX_BYTES {
            return Err(packing::too_large());
        }
        let link = Link { run: Some(packing::pack(self.scene)?), show: self.show(), ..Link::default() };
        if link.to_string().len() >= link::MAX_LENGTH - "&paused".len() { Err(packing::too_large()) } else { Ok(link) }
    }

    /// Its ruleset with its params, at its own start in the same world.
    pub fn start(&self) -> Link {
        let Scene { ruleset, world, look, .. } = self.scene;
        let is_known = matches!(ruleset.source.code, Code::Script { origin: ScriptOrigin::BuiltIn, .. });
        let changed = ruleset.params.iter().filter(|param| param.value != param.default);
        let unasked = self.scene.own_world().unwrap_or(DEFAULT_BOUNDS);
        Link {
            ruleset: Some(ruleset.source.name.clone()),
            script: ruleset.source.text_to_save().filter(|_| !is_known),
            size: Some(self.scene.size).filter(|&size| size != unasked.size),
            edges: Some(world.edges()).filter(|&edges| edges != unasked.edges),
            seed: Some(world.seed()).filter(|&seed| seed != 0),
            set: changed.map(|param| (param.name.clone(), param.value)).collect(),
            show: self.show(),
            smooth: look.style.smooth,
            ..Link::default()
        }
    }

    /// A saved run does not say which layer is shown.
    fn show(&self) -> Option<String> {
        let shown = self.scene.shown_layer().map_or(CELLS, |layer| &layer.name);
        (shown != self.scene.ruleset.info.show.as_deref().unwrap_or(CELLS)).then(|| shown.into())
    }

    /// It is followed as a friend would follow it, from its text.
    fn is_made_by(&self, recipe: &Link, workspace: &Workspace, progress: &Progress) -> bool {
        let scene = self.scene;
        let mut style = Style { smooth: false, ..scene.look.style.clone() };
        style.palettes.retain(|name, _| *name == scene.ruleset.source.name);
        let has_more = style != Style::default() || scene.provenance.handmade || !scene.provenance.comments.is_empty();
        if has_more || check_generation(scene, recipe.generation).is_err() {
            return false;
        }
        let notes = &mut Vec::new();
        let described = Link::parse(&recipe.address(None))
            .and_then(|link| workspace.describe_link(&link, &Flags::default(), notes));
        let built = described.and_then(|description| workspace.build(&description, progress, notes));
        built.is_ok_and(|built| built.is_like(scene) && built.map.is_some() == scene.map.is_some())
    }
}

fn too_long() -> Error {
    let cause =
        format!("this run is too large for a link: its cells, layers and map take over {MAX_LENGTH} characters");
    Error::limit(cause).cure("save it as a .weave, and send that")
}
