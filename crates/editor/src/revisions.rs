//! Takes up changes that were prepared elsewhere: another ruleset, other params, another world.

use crate::document::Document;
use crate::history::Change;
use crate::notices::{Notices, Topic};
use cellweave_diagnostic::Result;
use cellweave_engine::{LayerInfo, Role};
use cellweave_organisms::{Colony, NamedPolicy, Settings};
use cellweave_protocol::Command;
use cellweave_scene::{Scene, Setup};
use std::sync::Arc;

/// What has become of a revision that had no mistake.
pub enum Uptake {
    Done,
    /// It would lose some of the user's cells, for this reason.
    HeldBack(String),
}

/// Whether a setup is the one that the scene has.
pub fn changes_nothing(scene: &Scene, setup: &Setup) -> bool {
    has_same_world(scene, setup) && Arc::ptr_eq(&setup.ruleset, &scene.ruleset)
}

fn has_same_world(scene: &Scene, setup: &Setup) -> bool {
    setup.size == scene.size && setup.edges == scene.world.edges()
}

/// Keeps the cells. With `offers_start`, another ruleset's own start is offered in their place.
pub fn move_cells(document: &mut Document, setup: Setup, offers_start: bool, notices: &mut Notices) -> Result<()> {
    let old = document.scene().ruleset.clone();
    let new = setup.ruleset.clone();
    let has_only_other_params = has_same_world(document.scene(), &setup) && new.source == old.source;
    let mut notes = Vec::new();
    let scene = document.scene().moved_to(setup, &mut notes)?;
    if loss(document.scene(), &scene).is_some() {
        document.end_drawing();
    }
    document.move_on(if has_only_other_params { Change::Params } else { Change::Edit }, scene);
    if !new.source.is_same_ruleset(&old.source) {
        notices.forget(Topic::Ruleset);
        if new.has_start() && offers_start {
            let text = format!("{} has taken over the cells", new.title());
            notices.offer(Topic::Ruleset, text, "Use its own start", Command::FreshStart);
        }
    }
    notices.tell_all(notes);
    Ok(())
}

/// Puts the cells under another text of their script. That is a step to undo only where it costs some that the user
/// has laid, and undoing it brings back the cells, not the text.
pub fn edit_script(document: &mut Document, setup: Setup, is_forced: bool, notices: &mut Notices) -> Result<Uptake> {
    let mut notes = Vec::new();
    let scene = document.scene().moved_to(setup, &mut notes)?;
    match loss(document.scene(), &scene) {
        Some(loss) if !is_forced => return Ok(Uptake::HeldBack(loss)),
        Some(_) => {
            document.move_on(Change::Edit, scene);
            notices.tell_all(notes);
        }
        None => document.rerule(scene),
    }
    Ok(Uptake::Done)
}

/// Why cells that the user has laid do not all go from one scene into the other.
fn loss(old: &Scene, new: &Scene) -> Option<String> {
    if !old.provenance.handmade {
        return None;
    }
    let max_state = new.ruleset.rule.max_state();
    let has_higher_states = old.world.census().iter().skip(usize::from(max_state) + 1).any(|&count| count > 0);
    let crops_a_layer = old.ruleset.rule.has_layers() && !new.home().encloses(old.home());
    let is_lost = |info: &&LayerInfo| info.role != Role::Derived && new.ruleset.rule.layer_named(&info.name).is_err();
    if has_higher_states {
        Some(format!("some of your cells are in states above {max_state}"))
    } else if crops_a_layer || new.world.population() < old.world.population() {
        Some("its world has no place for some of your cells".into())
    } else {
        let lost = old.ruleset.rule.layers().iter().find(is_lost)?;
        Some(format!("it has no place for your layer `{}`", lost.name))
    }
}

/// Takes a new start, in the colours and with the kind of organisms that are here.
pub fn start_afresh(document: &mut Document, mut scene: Scene) -> Result<()> {
    let old = document.scene();
    scene.restyle(old.look.style.clone());
    if scene.ruleset.source.is_same_ruleset(&old.ruleset.source) {
        scene.show_as(old);
    }
    if let Some(colony) = &old.colony {
        scene.colony = Some(Colony::found(colony.settings().clone(), colony.policy(), &scene.world)?);
    }
    document.replace(scene);
    Ok(())
}

/// Gives the organisms other settings, brings them in, or removes them.
pub fn set_organisms(document: &mut Document, settings: Option<Settings>, policy: &NamedPolicy) -> Result<()> {
    let scene = document.scene();
    let colony = match (settings, scene.colony.clone()) {
        (Some(settings), Some(mut colony)) => {
            colony.set_settings(settings)?;
            Some(colony)
        }
        (Some(settings), None) => Some(Colony::found(settings, policy.clone(), &scene.world)?),
        (None, _) => None,
    };
    document.change(Change::Edit).colony = colony;
    Ok(())
}
