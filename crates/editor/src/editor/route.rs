//! Hands each command to the part that carries it out.

use super::{Editor, Effect};
use crate::brush;
use crate::document::Document;
use crate::history::Change;
use crate::notices::Topic;
use crate::selection::Selection;
use crate::stamp::Stamp;
use crate::tools::Canvas;
use crate::{revisions, timeline};
use cellweave_diagnostic::Result;
use cellweave_formats::suffix::Bounds;
use cellweave_protocol::{Command, Options, Tab};
use cellweave_recipe::RulesetChoice;

impl Editor {
    pub(super) fn route(&mut self, command: Command) -> Result<()> {
        let Self { document, camera, tools, notices, options, player, .. } = self;
        let max_state = document.scene().ruleset.rule.max_state();
        match command {
            Command::Point(pointer) => {
                camera.move_pointer(pointer, tools.is_panning());
                tools.continue_drag(&mut Canvas { document, camera, notices });
            }
            Command::Press(button) => tools.press(button, &mut Canvas { document, camera, notices })?,
            Command::Release => {}
            Command::Cancel => self.cancel(),
            Command::CancelDrag if tools.is_dragging() => self.cancel(),
            Command::CancelDrag => {}

            Command::Resize(size) => camera.resize(size, document.scene()),
            Command::Zoom(factor) => camera.zoom(factor, &document.scene().world),
            Command::Pan(dx, dy) => camera.pan(dx, dy),
            Command::Arrow(dx, dy) if document.selection().is_none() => camera.look_towards(dx, dy),
            Command::Arrow(dx, dy) => drop(Selection { document, notices }.nudge(dx, dy)),
            Command::Fit => camera.fit(document.scene()),
            Command::Follow => camera.toggle_follow(),
            Command::Ball => camera.toggle_ball(document.scene(), notices),

            Command::Step => {
                document.checkpoint(Change::Run);
                player.ask_for_step();
            }
            Command::Play if player.is_playing() => player.pause(),
            Command::Play => {
                document.checkpoint(Change::Run);
                player.play();
            }
            Command::Pace(factor) => player.scale_interval(factor, document.scene().world.rect().is_some()),
            Command::StepBack => self.step_back(),
            Command::Scrub(generation) => self.scrub(generation),
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Restart => {
                let mut notes = Vec::new();
                document.restart(&mut notes)?;
                notices.tell_all(notes);
            }
            Command::Undo => self.travel(Document::undo, "Nothing to undo"),
            Command::Redo => self.travel(Document::redo, "Nothing to redo"),

            Command::Use(tool) => {
                tools.brush.tool = tool;
                tools.stamp = None;
            }
            Command::Shape(shape) => tools.brush.shape = shape,
            Command::Symmetry(symmetry) => tools.brush.symmetry = symmetry,
            Command::NextSymmetry => {
                tools.brush.symmetry = tools.brush.symmetry.next();
                notices.tell(format!("Symmetry: {}", tools.brush.symmetry.name()));
            }
            // A finger has no right button, so 0 can be chosen too.
            Command::State(state) => tools.brush.state = state.min(max_state),
            Command::Value(value) => brush::set_ink(&mut tools.brush, value, document.scene()),
            Command::StateBy(steps) => brush::step_ink(&mut tools.brush, steps, document.scene()),
            Command::Size(size) => tools.brush.set_size(size),
            Command::SizeBy(steps) => tools.brush.grow(steps),
            Command::Density(density) => tools.brush.density = density.clamp(0.0, 1.0),

            Command::Clear => _ = document.clear(),
            Command::Randomise => {
                let random = tools.random(&document.scene().world);
                Selection { document, notices }.randomise(tools.brush.density, random);
            }
            Command::Sprinkle => {
                let random = tools.random(&document.scene().world);
                let ink = brush::ink(&tools.brush, document.scene());
                Selection { document, notices }.sprinkle(ink, random);
            }
            Command::Invert => Selection { document, notices }.invert(),
            Command::SelectAll => document.select(Some(document.scene().extent())),
            Command::Shrink => _ = Selection { document, notices }.shrink(),
            Command::ClearOutside => _ = Selection { document, notices }.clear_outside(),
            Command::PasteMode(mode) => tools.brush.paste_mode = mode,
            Command::NextPasteMode => {
                tools.brush.paste_mode = tools.brush.paste_mode.next();
                notices.tell(format!("Paste as: {:?}", tools.brush.paste_mode));
            }
            Command::Copy => {
                let text = Selection { document, notices }.copy();
                self.effects.push(Effect::Copied(text));
            }
            Command::Cut => {
                let text = Selection { document, notices }.cut();
                self.effects.push(Effect::Copied(text));
            }
            Command::Delete => drop(Selection { document, notices }.delete()),
            Command::Turn(turn) => match &mut tools.stamp {
                Some(stamp) => stamp.piece = stamp.piece.turned(turn),
                None => Selection { document, notices }.turn(turn),
            },
            Command::Paste(text) => tools.stamp = Stamp::from_text(text, document.scene(), &tools.brush, notices)?,
            Command::Stamp(name) => {
                tools.stamp = Some(Stamp::of_ruleset(&name, document.scene(), &tools.brush)?);
                let ruleset = &document.scene().ruleset;
                if ruleset.preset(&name).is_ok_and(|values| *values != ruleset.chosen) {
                    let text = format!("The params are now those of {name}, under which others may die");
                    notices.offer(Topic::Stamp, text, "Undo", Command::Undo);
                    self.choose_preset(&name)?;
                }
            }
            Command::Hold(cells) => {
                tools.stamp = Some(Stamp::from_shelf(cells));
                notices.stress(Topic::Stamp, "Click to lay it");
            }
            Command::NextStamp => {
                let next = tools.next_stamp(&document.scene().ruleset);
                self.route(next)?;
            }

            Command::Ruleset(name) => _ = self.choose_ruleset(RulesetChoice::Named(name)),
            Command::KeepCells => options.keep_cells = !options.keep_cells,
            Command::FreshStart => self.ask_for_start(),
            Command::Update(update) => {
                document.set_edited(true);
                self.amend(|revision| revision.update = Some(update));
            }
            Command::Param(name, value) => {
                document.set_edited(true);
                self.amend(|revision| _ = revision.params.insert(name, value));
            }
            Command::Preset(name) => self.choose_preset(&name)?,
            Command::Reshape(size, edges) => {
                document.set_edited(true);
                self.amend(|revision| revision.world = Bounds { size, edges }.into());
            }
            Command::Restyle(style) => document.restyle(style),
            Command::Show(layer) => document.show(layer),
            Command::NextLayer if document.scene().ruleset.rule.layers().is_empty() => {
                notices.tell("This ruleset has no layers")
            }
            // Past the last one, the cells are shown.
            Command::NextLayer => document.show(Some(document.scene().shown().map_or(0, |layer| layer + 1))),
            Command::Colouring(colouring) => options.colouring = colouring,
            Command::NextColouring => options.colouring = options.colouring.next(),
            Command::RemoveOrganisms => revisions::set_organisms(document, None, &tools.policy)?,

            Command::Panel => options.panel = !options.panel,
            Command::Tab(tab) => *options = Options { panel: true, tab, ..*options },
            Command::EditScript => {
                *options = Options { panel: true, tab: Tab::Script, script_calls: options.script_calls + 1, ..*options }
            }
            Command::Dialog(dialog) => options.dialog = (options.dialog != Some(dialog)).then_some(dialog),
            Command::Dismiss => notices.dismiss_all(),
            Command::DismissPassing => notices.clear(),
        }
        Ok(())
    }

    fn cancel(&mut self) {
        if self.tools.is_dragging() {
            self.tools.cancel_drag(&mut self.document);
        } else if self.options.dialog.is_some() {
            self.options.dialog = None;
        } else if self.player.goal().is_some() {
            self.player.pause();
        } else if self.tools.stamp.is_some() {
            self.tools.stamp = None;
        } else if self.document.selection().is_some() {
            self.document.select(None);
        } else {
            self.notices.clear();
        }
    }

    fn travel(&mut self, way: fn(&mut Document) -> bool, otherwise: &str) {
        if way(&mut self.document) {
            self.player.pause();
            self.withdraw();
            self.notices.forget(Topic::Ruleset);
        } else {
            self.notices.tell(otherwise);
        }
    }

    fn step_back(&mut self) {
        match self.document.previous_generation() {
            Some(generation) => self.scrub(generation),
            None if timeline::is_too_large(self.scene()) => {
                self.notices.tell("This world is too large to keep its past")
            }
            None => self.notices.tell("No earlier generation is kept"),
        }
    }

    /// What is too early to be kept is reached again from the start.
    fn go_to(&mut self, generation: u64) -> Result<()> {
        self.options.dialog = None;
        let first = self.document.first_generation();
        if self.document.reachable().contains(&generation) {
            self.scrub(generation);
        } else if generation < first {
            self.notices.tell(format!("This run began at generation {first}"));
        } else {
            if generation < self.scene().world.generation() {
                self.route(Command::Restart)?;
            }
            self.document.checkpoint(Change::Run);
            self.player.head_for(generation);
        }
        Ok(())
    }

    fn scrub(&mut self, generation: u64) {
        self.document.scrub(generation);
        self.player.pause();
    }
}
