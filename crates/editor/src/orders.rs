//! Changes that are prepared elsewhere: another ruleset, other params, another world.

use crate::history::Change;
use crate::{Command, Editor, Effect, Keymap};
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_organisms::{Colony, Settings};
use cellweave_scene::{Config, Delivery, Fitting, Order, Scene};
use std::sync::Arc;

impl Editor {
    /// Adds to the open order, or begins one.
    pub fn order(&mut self, amend: impl FnOnce(&mut Order)) {
        let order = self.order.get_or_insert_with(|| Order::of(&self.scene));
        order.now = self.scene.fitting();
        amend(order);
        self.effects.push(Effect::Order(order.clone().into()));
    }

    /// Takes what an order gave, and says whether that worked. It is the `last` if no later one is open.
    pub fn deliver(&mut self, delivery: Result<Delivery>, last: bool) -> bool {
        self.order.take_if(|_| last);
        self.stale = true;
        let taken = delivery.and_then(|delivery| match delivery {
            Delivery::Fitting(fitting) => self.refit(fitting),
            Delivery::Scene(scene) => self.start_afresh(*scene),
        });
        self.set_fault(taken.as_ref().err());
        taken.is_ok()
    }

    /// Shows a mistake until this is called again.
    pub fn set_fault(&mut self, error: Option<&Error>) {
        self.fault = error.map(Error::to_string);
        self.stale = true;
    }

    fn refit(&mut self, fitting: Fitting) -> Result<()> {
        let old = self.scene.entry.clone();
        let mut notices = Vec::new();
        let same_world = (fitting.size, fitting.edges) == (self.scene.size, self.scene.world.edges());
        if same_world && Arc::ptr_eq(&fitting.entry, &old) {
            return Ok(());
        }
        self.release();
        let scene = self.scene.refitted(fitting.clone(), &mut notices)?;
        let new = fitting.entry;
        self.change(if same_world && new.source == old.source { Change::Params } else { Change::Edit });
        self.install(scene);
        if new.source.name != old.source.name && new.has_start() && !self.controls.keep_cells {
            self.offer(format!("{} has taken over the cells", new.title()), "Use its own start", Command::FreshStart);
        } else if new.source.name == old.source.name && new.source != old.source {
            self.tell(format!("Reloaded {}", new.source.label()));
        }
        notices.into_iter().for_each(|notice| self.tell(notice));
        Ok(())
    }

    /// A ruleset's own start, in the colours and with the kind of organisms that are here.
    fn start_afresh(&mut self, mut scene: Scene) -> Result<()> {
        if scene.look.style != self.scene.look.style {
            scene.restyle(self.scene.look.style);
        }
        let found = |colony: &Colony| Colony::found(colony.record().settings.clone(), colony.policy(), &scene.world);
        scene.colony = self.scene.colony.as_ref().map(found).transpose()?;
        self.replace(scene);
        Ok(())
    }

    /// Takes a scene that has been opened.
    pub fn open(&mut self, scene: Scene) {
        self.effects.extend(self.order.take().map(|_| Effect::Withdraw));
        self.fault = None;
        self.replace(scene);
        self.fit();
    }

    fn replace(&mut self, scene: Scene) {
        self.release();
        self.change(Change::Edit);
        self.start = None;
        self.origin = scene.world.generation();
        self.selection = None;
        self.samples.clear();
        self.timeline.cut(0);
        self.install(scene);
        if self.fitted {
            self.fit();
        }
    }

    /// Gives the organisms other settings, brings them in, or removes them.
    pub fn set_organisms(&mut self, settings: Option<Settings>) {
        let world = &self.scene.world;
        let policy = self.policy.clone();
        let colony = settings.map(|settings| match self.scene.colony.as_ref().map(|colony| colony.record().clone()) {
            Some(mut record) => {
                record.settings = settings;
                Colony::restore(record, policy, world, (0, 0)).map(|restored| restored.0)
            }
            None => Colony::found(settings, policy, world),
        });
        match colony.transpose() {
            Ok(colony) => self.change(Change::Edit).colony = colony,
            Err(error) => self.refuse(&error),
        }
    }

    /// Takes up those settings of an edited config that need no order.
    pub fn reconfigure(&mut self, old: &Config, new: &Config) -> Result<()> {
        self.keymap = Keymap::new(new)?.into();
        if old.style() != new.style() && new.style() != self.scene.look.style {
            self.apply(Command::Restyle(new.style()));
        }
        if old.update_ms != new.update_ms {
            self.apply(Command::Interval(new.update_ms / 1000.0));
        }
        if old.paused != new.paused && new.paused == self.pace.playing {
            self.apply(Command::Play);
        }
        if old.seed != new.seed {
            let world = &mut self.change(Change::Edit).world;
            world.resume(new.seed, world.generation());
        }
        if old.organisms != new.organisms {
            self.set_organisms(new.organisms.clone());
        }
        Ok(())
    }
}
