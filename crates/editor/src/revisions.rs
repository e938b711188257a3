//! Takes up changes that were prepared elsewhere: another ruleset, other params, another world.

use crate::document::Document;
use crate::history::Change;
use crate::notices::{Notices, Topic};
use cellweave_diagnostic::{Error, Result};
use cellweave_organisms::{Colony, NamedPolicy, Settings};
use cellweave_protocol::Command;
use cellweave_scene::{Scene, Setup};
use std::sync::Arc;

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
    let is_same_ruleset = new.source.is_same_ruleset(&old.source);
    let has_other_text = new.source.text().is_none() || new.source.text() != old.source.text();
    let comes_from_the_disk = has_other_text && new.source.path().is_some() && new.source != *old.source.base();
    let change = match has_same_world(document.scene(), &setup) {
        true if new.source == old.source => Change::Params,
        true if new.source.is_a_draft() => Change::Script,
        _ => Change::Edit,
    };
    let mut notes = Vec::new();
    let scene = document.scene().moved_to(setup, &mut notes)?;
    if new.source.is_a_draft() && document.scene().provenance.handmade {
        check_for_losses(document.scene(), &scene)?;
    }
    document.move_on(change, scene);
    if !is_same_ruleset {
        notices.forget(Topic::Ruleset);
    }
    if !is_same_ruleset && has_other_text && new.has_start() && offers_start {
        let text = format!("{} has taken over the cells", new.title());
        notices.offer(Topic::Ruleset, text, "Use its own start", Command::FreshStart);
    } else if is_same_ruleset && comes_from_the_disk {
        notices.tell(format!("Reloaded {}", new.source.label()));
    }
    notices.tell_all(notes);
    Ok(())
}

/// A number that is half typed, as 16 on the way to 160, must not crop or clamp what the user has laid.
fn check_for_losses(old: &Scene, new: &Scene) -> Result<()> {
    let max_state = new.ruleset.rule.max_state();
    let has_higher_states = old.world.census().iter().skip(usize::from(max_state) + 1).any(|&count| count > 0);
    let crops_a_layer = old.ruleset.rule.has_layers() && !new.home().encloses(old.home());
    let cause = if has_higher_states {
        format!("some of your cells are in states above {max_state}")
    } else if crops_a_layer || new.world.population() < old.world.population() {
        "its world has no place for some of your cells".into()
    } else {
        return Ok(());
    };
    Err(Error::new(cause).cure("save the script to run it all the same"))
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
