//! Against the names, periods and codes that LifeWiki and Catagolue give.

use crate::{Fate, Kind, Object, Observer, Search, Soups};
use cellweave_engine::{Lattice, Progress, Rect, Rule, Sparse, Turn, compile};
use cellweave_formats::rule_string::{self, Meaning};
use cellweave_formats::{Content, rle};
use std::collections::BTreeMap;

const LIFE: &str = "B3/S23";
const PULSAR: &str =
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
/// Each particle crosses its block, and so flies along a diagonal.
const FREE_FLIGHT: &str = "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15";

fn rule(text: &str) -> Rule {
    let Ok(Meaning::Definition(definition)) = rule_string::parse(text) else { panic!("{text} is no plain rule") };
    compile(&definition, &Progress::default()).unwrap().0
}

fn cells(text: &str) -> Sparse {
    let Content::Loose(pattern) = rle::read(text).unwrap().content else { panic!("it is RLE") };
    let bounds = pattern.bounds().unwrap();
    let mut cells = Vec::new();
    pattern.for_each_row(|x, y, states| {
        cells.extend(cellweave_engine::LiveCell::in_row(x - bounds.x, y - bounds.y, states))
    });
    Sparse::from_iter(cells)
}

fn names(objects: &[Object]) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for object in objects {
        *counts.entry(object.name_in_life().unwrap_or("other")).or_default() += 1;
    }
    counts
}

#[test]
fn an_object_is_the_same_in_every_phase_and_orientation() {
    let mut observer = Observer::new(&rule(LIFE)).unwrap();
    for (text, name, words, population) in [
        ("bo$2bo$3o!", "glider", "c/4 diagonal spaceship, period 4", 5),
        ("o2bo$4bo$o3bo$b4o!", "lightweight spaceship", "c/2 orthogonal spaceship, period 4", 9),
        ("3b2o$bo4bo$o$o5bo$6o!", "heavyweight spaceship", "c/2 orthogonal spaceship, period 4", 13),
        ("2o$2o$2b2o$2b2o!", "beacon", "oscillator, period 2", 6),
        ("2o$o2bo$2b2o!", "aircraft carrier", "still life", 6),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "pentadecathlon", "oscillator, period 15", 12),
        (PULSAR, "pulsar", "oscillator, period 3", 48),
    ] {
        let object = observer.whole(&cells(text)).unwrap();
        assert_eq!((object.name_in_life(), &*object.in_words()), (Some(name), words));
        assert_eq!(object.cells.population(), population);
        for (phase, turn) in observer.future_of(&cells(text)).take(16).zip(Turn::ALL.into_iter().cycle()) {
            let turned = phase.mapped(|place| turn.apply(place));
            assert_eq!(observer.objects(&turned), Some(vec![object.clone()]), "{name}");
        }
    }
}

#[test]
fn objects_that_only_lie_near_each_other_are_parted() {
    let mut observer = Observer::new(&rule(LIFE)).unwrap();
    for (text, name, count) in [
        ("2ob2o$2ob2o!", "block", 2),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "blinker", 4),
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", "ship-tie", 1),
        // A block on a table, which would not stand without it.
        ("2o$2o2$4o$o2bo!", "other", 1),
    ] {
        assert_eq!(names(&observer.objects(&cells(text)).unwrap()), [(name, count)].into());
    }
}

#[test]
fn a_ship_on_its_way_to_a_collision_has_not_settled() {
    let mut observer = Observer::new(&rule(LIFE)).unwrap();
    assert_eq!(observer.objects(&cells("bo$2bo$3o500$501b2o$501b2o!")), None);
    assert_eq!(observer.objects(&cells("bo$2bo$3o500$481b2o$481b2o!")).unwrap().len(), 2);
}

#[test]
fn methuselahs_leave_their_published_ash_and_a_gun_never_settles() {
    let mut observer = Observer::new(&rule(LIFE)).unwrap();
    let mut fate = |text| observer.settle(observer.world_of(&cells(text)), &|_| false).unwrap();
    let Fate::Settles { objects, .. } = fate("b2o$2o$bo!") else { panic!("the R-pentomino settles") };
    let ash = [("block", 8), ("glider", 6), ("beehive", 4), ("blinker", 4), ("boat", 1), ("loaf", 1), ("ship", 1)];
    assert_eq!(names(&objects), ash.into());
    let Fate::Settles { objects, .. } = fate("bo$3bo$2o2b3o!") else { panic!("the acorn settles") };
    let acorn = names(&objects);
    assert_eq!(["blinker", "block", "beehive", "glider"].map(|name| acorn[name]), [41, 34, 30, 13]);
    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    assert!(matches!(fate(gun), Fate::GrowsSteadily));
}

#[test]
fn lifespans_are_the_published_ones() {
    let mut observer = Observer::new(&rule(LIFE)).unwrap();
    for (text, lifespan) in [("b2o$2o$bo!", 1103), ("bo$3bo$2o2b3o!", 5206), ("6bo$2o$bo3b3o!", 130)] {
        let fate = observer.settle(observer.world_of(&cells(text)), &|_| false).unwrap();
        let Fate::Settles { objects, within } = fate else { panic!("{text} settles") };
        assert_eq!(observer.lifespan(&cells(text), &objects, within).unwrap(), lifespan);
    }
}

#[test]
fn speeds_are_written_as_the_field_does() {
    for (period, displacement, lattice, words) in [
        (1, (0, -1), Lattice::Square, "c orthogonal"),
        (5, (-2, 0), Lattice::Square, "2c/5 orthogonal"),
        (6, (1, -2), Lattice::Square, "(2,1)c/6 oblique"),
        (1, (2, 2), Lattice::Square, "2c diagonal"),
        (5, (1, 1), Lattice::Hex, "c/5 orthogonal"),
        (5, (2, 1), Lattice::Hex, "c/5 diagonal"),
    ] {
        assert_eq!(Kind::in_words(period, displacement, lattice), format!("{words} spaceship, period {period}"));
    }
}

/// Under hexagons, blocks, a rule with no symmetry, a wide one, and many states.
#[test]
fn each_find_does_what_is_said_of_it_and_the_parts_add_up() {
    let lopsided = "NW1,NN1,NE1,WW1,ME0,EE1,SW1,SS1,SE0,HI0,RS2,RS3,RB3";
    for text in ["B2/S34H", FREE_FLIGHT, lopsided, "R2,C2,S6-9,B7-8", "23/34/4"] {
        let rule = rule(text);
        let census = |first, stride| {
            let search = Search::new(&rule, Soups { first, stride, ..Soups::all(24, 7) }).unwrap();
            search.run(&Progress::default()).unwrap();
            search.census()
        };
        let whole = census(0, 1);
        assert!(!whole.finds.is_empty(), "{text}");
        let parts = [census(0, 2), census(1, 2)];
        for find in &whole.finds {
            let Object { period, displacement: (dx, dy), cells, .. } = &*find.object;
            let mut world = Observer::new(&rule).unwrap().world_of(cells);
            world.use_kernel(cellweave_engine::KernelName::Reference).unwrap();
            world.step(*period).unwrap();
            assert_eq!(world.live_cells(Rect::PLANE, usize::MAX), Some(cells.moved(*dx, *dy)), "{text}");
            let in_parts = parts.iter().flat_map(|part| &part.finds).filter(|other| other.object == find.object);
            assert_eq!(in_parts.map(|other| other.count).sum::<u64>(), find.count, "{text}");
        }
    }
}

#[test]
fn a_rule_that_explodes_is_given_up() {
    let search = Search::new(&rule("B2/S"), Soups::all(1_000_000, 0)).unwrap();
    search.run(&Progress::default()).unwrap();
    let census = search.census();
    assert_eq!((census.unsettled, census.is_hopeless, census.finds.len()), (1_000_000, true, 0));
}
