//! Selections, ways to paste, jumps in time, and notices that go when they are no longer true.

use super::{BLANK, NOISY, Rig};
use cellweave_engine::{Edges, Rect, Size, Turn};
use cellweave_protocol::{Command, Message, Notice, PasteMode};

#[test]
fn a_nudged_selection_leaves_what_it_passes_over_and_is_undone_at_once() {
    let mut rig = Rig::new(BLANK, (5, 2), Edges::Dead);
    rig.replay("0,0 click , 2,0 click s 0,0 down 0,1 up right right");
    assert_eq!(rig.board(), "..3.. .....");
    assert_eq!(rig.replay("right right right").board(), "..2.3 .....", "it stops at the border");
    assert_eq!(rig.replay("ctrl+z").board(), "3.2.. .....");
    let view = rig.replay("escape").status().view;
    assert_ne!(rig.replay("right").status().view, view, "with no selection the keys pan");
}

#[test]
fn a_selection_that_is_dragged_nudged_and_turned_gives_back_what_it_covered() {
    let mut rig = Rig::new(BLANK, (6, 1), Edges::Dead);
    rig.replay("0,0 click , 3,0 click s 0,0 down 1,0 up 0,0 down 2,0 up");
    assert_eq!(rig.board(), "..32..");
    rig.apply(Command::Turn(Turn::FLIP_X));
    assert_eq!(rig.board(), "...3..");
    assert_eq!(rig.replay("right").board(), "...23.");
    assert_eq!(rig.replay("3,0 down 0,0 up").board(), ".3.2..");
    assert_eq!(rig.replay("ctrl+z ctrl+z").board(), "...3..", "each kind of move is undone by itself");
}

#[test]
fn cells_that_are_selected_anew_move_together() {
    let mut rig = Rig::new(BLANK, (6, 1), Edges::Dead);
    rig.replay("0,0 click , 2,0 click s 0,0 down 1,0 up right escape 1,0 down 2,0 up right");
    assert_eq!(rig.board(), "..32..");
}

#[test]
fn a_selection_shrinks_to_its_cells_and_clears_all_others() {
    let mut rig = Rig::new(BLANK, (5, 4), Edges::Dead);
    rig.replay("1,1 click 2,2 click 4,3 click s 0,0 down 3,3 up shift+a");
    assert_eq!(rig.status().selection, Some(Rect::new(1, 1, 2, 2)));
    assert_eq!(rig.replay("shift+delete").board(), "..... .3... ..3.. .....");
}

#[test]
fn each_way_to_paste_does_as_it_is_called() {
    for (mode, board) in PasteMode::ALL.into_iter().zip([".131.", ".1.1.", ".13..", "...3."]) {
        let mut rig = Rig::new(BLANK, (5, 1), Edges::Dead);
        rig.replay("2,0 click 3,0 click").apply(Command::PasteMode(mode));
        rig.apply(Command::Paste("x = 4, y = 1\n.A.A!".into()));
        assert_eq!(rig.replay("2,0 click").board(), board, "{mode:?}");
    }
}

#[test]
fn a_vast_selection_with_few_cells_is_turned_nudged_copied_and_pasted() {
    let mut rig = Rig::new("B3/S23", (8, 8), Edges::Infinite);
    rig.apply(Command::Paste("x = 1000001, y = 3000001\n2o3000000$1000000bo!".into()));
    let cells = |rig: &Rig| {
        let live = rig.editor.scene().world.live_cells(Rect::PLANE, 9).unwrap();
        let bounds = live.bounds().unwrap_or_default();
        Vec::from_iter(live.cells().iter().map(|cell| (cell.x - bounds.x, cell.y - bounds.y)))
    };
    assert_eq!(cells(rig.replay("0,0 click")), [(0, 0), (1, 0), (1_000_000, 3_000_000)]);
    let turned = [(3_000_000, 0), (3_000_000, 1), (0, 1_000_000)];
    assert_eq!(cells(rig.replay("ctrl+a z left shift+a")), turned);
    assert_eq!(cells(rig.replay("ctrl+x")), []);
    assert_eq!(cells(rig.replay("ctrl+v 0,0 click")), turned);
    let found = rig.editor.scene().world.live_cells(Rect::PLANE, 9).unwrap();
    let Rect { x, y, .. } = found.bounds().unwrap();
    rig.replay("c").apply(Command::Hold(found.mapped(|place| (place.0 - x, place.1 - y))));
    assert_eq!(cells(rig.replay("0,0 click")), turned, "as a stamp from the shelf");
}

#[test]
fn going_to_a_generation_gives_the_board_that_stepping_does() {
    let mut stepped = Rig::new(NOISY, (12, 10), Edges::Torus);
    let states: Vec<String> = (0..40).map(|_| stepped.replay("space").state()).collect();
    let mut rig = Rig::new(NOISY, (12, 10), Edges::Torus);
    for generation in [30, 7, 40, 1] {
        rig.apply(Command::GoTo(generation));
        rig.run_for(10);
        assert_eq!(rig.state(), states[generation as usize - 1]);
    }
    rig.apply(Command::GoTo(u64::MAX));
    assert_eq!(rig.replay("escape").status().goal, None);
}

#[test]
fn a_notice_goes_when_it_is_no_longer_true() {
    let mut rig = Rig::new(BLANK, (5, 5), Edges::Dead);
    assert_eq!(rig.replay("ctrl+c 1,1").status().notices.len(), 1, "nothing is selected");
    assert_eq!(rig.replay("ctrl+a").status().notices.len(), 0);
    rig.apply(Command::Paste("o!".into()));
    assert_eq!(rig.replay("z").status().notices.len(), 1, "it is still to be laid");
    assert_eq!(rig.replay("click").status().notices.len(), 0);
}

#[test]
fn a_drag_from_too_far_to_see_it_pans_and_paints_nothing() {
    let mut rig = Rig::new("B3/S23", (20, 20), Edges::Infinite);
    let view = rig.replay("0,0 click - - - - - - - - - -").status().view;
    rig.replay("0,0 down 9000,4000 up");
    assert_eq!(rig.board(), "1");
    assert_ne!(rig.status().view, view);
    rig.apply(Command::Size(200));
    assert!(rig.replay("0,0 click").editor.scene().world.population() > 1, "a brush that shows still paints");
}

#[test]
fn a_warning_of_loss_stays_until_it_is_dismissed() {
    let mut rig = Rig::new(BLANK, (5, 1), Edges::Dead);
    rig.replay("0,0 down 4,0 up").apply(Command::Reshape(Size::new(3, 1), Edges::Dead));
    rig.replay("m m m m ctrl+c escape").run_for(60_000);
    let notices = rig.status().notices;
    assert!(matches!(&notices[..], [Notice { message: Message::Note(note), .. }] if note.is_a_loss()));
    rig.apply(Command::Dismiss);
    assert!(rig.status().notices.is_empty());
}
