//! Events as a browser gives them.

use super::*;
use Command::{CancelDrag, Pan, Point, Press, Release, Zoom};
use cellweave_protocol::{Platform, StudioCommand, actions};
use egui::{TouchDeviceId, TouchId, TouchPhase, pos2, vec2};

/// The canvas is all that lies left of 100, with two pixels for each point.
struct Screen;

impl Surface for Screen {
    fn pixel_at(&self, point: Pos2, is_dragging: bool) -> Option<(f64, f64)> {
        (is_dragging || point.x < 100.0).then(|| ((2.0 * point.x).into(), (2.0 * point.y).into()))
    }

    fn density(&self) -> f64 {
        2.0
    }

    fn takes_keys(&self) -> bool {
        false
    }

    fn explains_cells(&self) -> bool {
        false
    }
}

/// Each event comes in a frame of its own, a twentieth of a second after the one before.
fn requests(events: impl IntoIterator<Item = Event>) -> Vec<Request> {
    let mut input = Input::default();
    let keymap = Keymap::new(Platform::Browser, &Default::default());
    let frame = |(number, event): (u32, Event)| {
        let mut raw = RawInput { events: vec![event], time: Some(f64::from(number) / 20.0), ..RawInput::default() };
        input.translate(&mut raw, &Screen, &keymap)
    };
    (0..).zip(events).flat_map(frame).collect()
}

fn touch((finger, phase, x): (u64, TouchPhase, f32)) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos: pos2(x, 0.0), force: None }
}

#[test]
fn one_finger_paints_and_two_pan_and_zoom() {
    use TouchPhase::{End, Move, Start};
    let at = |x| Point(Some((x, 0.0)));
    let down = Press(Button::Left);
    for (touches, commands) in [
        (vec![(1, Start, 5.0), (1, End, 5.0)], vec![at(10.0), down.clone(), Release]),
        (vec![(1, Start, 5.0), (1, Move, 120.0), (1, End, 120.0)], vec![at(10.0), down.clone(), at(240.0), Release]),
        (vec![(1, Start, 120.0), (1, Move, 5.0), (1, End, 5.0)], vec![]),
        (
            vec![(1, Start, 0.0), (2, Start, 20.0), (2, Move, 40.0), (2, End, 40.0), (1, Move, 30.0), (1, End, 30.0)],
            vec![Pan(20.0, 0.0), at(40.0), Zoom(2.0)],
        ),
        (vec![(1, Start, 0.0), (1, Move, 9.0), (2, Start, 50.0)], vec![at(0.0), down.clone(), at(18.0), CancelDrag]),
    ] {
        assert_eq!(requests(touches.into_iter().map(touch)), Vec::from_iter(commands.into_iter().map(Request::from)));
    }
}

#[test]
fn a_wheel_zooms_but_a_trackpad_pans_however_fast_it_gets() {
    let scrolls = |distances: [f32; 2]| {
        let scroll =
            |y| Event::MouseWheel { unit: MouseWheelUnit::Point, delta: vec2(0.0, y), modifiers: Modifiers::NONE };
        requests([Event::PointerMoved(Pos2::ZERO)].into_iter().chain(distances.map(scroll))).split_off(1)
    };
    assert_eq!(scrolls([100.0, 100.0]), [Zoom(NOTCH).into(), Zoom(NOTCH).into()]);
    assert_eq!(scrolls([3.0, 100.0]), [Pan(0.0, 6.0).into(), Pan(0.0, 200.0).into()]);
}

#[test]
fn each_plain_key_works_and_the_browsers_own_are_left_to_it() {
    let press = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    for action in actions() {
        for name in action.keys.split(' ').filter(|name| name.len() == 1 || ["left", "pageup", "space"].contains(name))
        {
            let key =
                Key::ALL.iter().find(|key| key.name().eq_ignore_ascii_case(name)).copied().or(Key::from_name(name));
            assert_eq!(
                requests([press(key.unwrap(), Modifiers::NONE)]),
                std::slice::from_ref(&action.request),
                "{name}"
            );
        }
    }
    let with_ctrl = [Key::N, Key::F, Key::Plus, Key::Q, Key::S, Key::S].map(|key| press(key, Modifiers::COMMAND));
    assert_eq!(requests(with_ctrl), [StudioCommand::Save.into()]);
    assert_eq!(requests([press(Key::D, Modifiers::ALT), press(Key::F12, Modifiers::NONE)]), []);
}
