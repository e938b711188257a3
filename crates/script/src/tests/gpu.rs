//! The GPU against the reference: integers to the bit, and floats to within rounding.

use super::layers::{contents, soup};
use super::random_script::{RandomScript, random_board_script, random_layered_script};
use super::{compiled, rule};
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Field, Grid, Ground, Join, KernelName, Rule, Size, World, lay_soup};
use cellweave_gpu::Gpu;
use std::sync::Arc;

/// Of a value's size, or of 1 where that is less. The manual promises it.
const TOLERANCE: f64 = 1e-4;
/// More than one workgroup each way, and no whole number of words.
const SIZE: Size = Size::new(70, 18);

fn on(gpu: &Gpu, world: &World) -> Result<World> {
    let mut copy = world.clone();
    copy.use_device(Arc::new(gpu.clone()))?;
    Ok(copy)
}

fn by_reference(world: &World) -> World {
    let mut copy = world.clone();
    copy.use_kernel(KernelName::Reference).unwrap();
    copy
}

/// What the device answers, and then what is downloaded from it.
fn stepped(mut world: World, generations: u64) -> Vec<f64> {
    world.step(generations).unwrap();
    let figures = (0..world.rule().layers().len()).map(|layer| world.figures(layer));
    let mut values = Vec::from_iter(figures.flat_map(|figures| [figures.min, figures.mean, figures.max]));
    values.extend(world.census().into_iter().map(|count| count as f64));
    [values, contents(&world)].concat()
}

fn differences(ours: &[f64], theirs: &[f64], tolerance: f64) -> usize {
    let agree = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance * b.abs().max(1.0);
    ours.iter().zip(theirs).filter(|&(&a, &b)| !agree(a, b)).count()
}

fn assert_agrees(gpu: &Gpu, world: &World, generations: u64, tolerance: f64, text: &str) {
    let ours = stepped(on(gpu, world).unwrap_or_else(|error| panic!("{error}\n{text}")), generations);
    let wrong = differences(&ours, &stepped(by_reference(world), generations), tolerance);
    assert_eq!(wrong, 0, "with seed {} and {:?}:\n{text}", world.seed(), world.edges());
}

/// Beside those that become look-ups.
fn has_floats(rule: &Rule) -> bool {
    let units = rule.units().unwrap();
    let mut formulas = units
        .cells
        .into_iter()
        .chain(units.blocks)
        .chain(units.layers)
        .map(|unit| unit.for_a_shader(SIZE.area() as i64, 1 << 30).formula);
    formulas.any(|formula| formula.nodes().any(|node| formula.is_float(node)))
}

/// Says whether the GPU takes it. Where floats are rounded or compared, a few cells may fall on the other side.
fn agrees_if_taken(gpu: &Gpu, world: &World, text: &str) -> bool {
    let taken = on(gpu, world).inspect_err(|error| assert!(error.cause().contains("64 bits"), "{error}\n{text}"));
    let Ok(on_the_gpu) = taken else { return false };
    let has_floats = has_floats(world.rule());
    let (generations, tolerance) = if has_floats { (1, TOLERANCE) } else { (3, 0.0) };
    let expected = stepped(by_reference(world), generations);
    let wrong = differences(&stepped(on_the_gpu, generations), &expected, tolerance);
    let allowed = if has_floats { expected.len() / 100 } else { 0 };
    assert!(wrong <= allowed, "{wrong} values differ, with seed {}:\n{text}", world.seed());
    true
}

fn scripts(usual: u64) -> u64 {
    std::env::var("CELLWEAVE_SCRIPTS").map_or(usual, |number| number.parse().unwrap())
}

#[test]
#[ignore = "needs a GPU"]
fn random_scripts_step_as_the_reference_does() {
    let gpu = Gpu::shared().unwrap();
    let agrees = |&seed: &u64| {
        let RandomScript { careless, careful } = RandomScript::new(seed);
        let mut text = if compiled(&careless).is_ok() { careless } else { careful };
        if has_floats(&rule(&text)) {
            // With a layer the reference works in 32 bits too.
            text = text.replace("\nconditions: [", "\nlayers: #{ unused: #{ range: [0, 1] } }, conditions: [");
        }
        agrees_if_taken(&gpu, &soup(rule(&text), SIZE, seed, 0.0), &text)
    };
    let taken = (0..scripts(250)).filter(agrees).count() as u64;
    assert!(taken > scripts(250) * 9 / 10, "only {taken} were taken");
}

#[test]
#[ignore = "needs a GPU"]
fn random_layered_rules_step_as_the_reference_does() {
    let gpu = Gpu::shared().unwrap();
    let agrees = |&seed: &u64| {
        // Every third of those that ask about the board steps all at once.
        let text = if seed % 2 == 0 { random_layered_script(seed) } else { random_board_script(3 * seed) };
        // Sums over the widest layers would pass 32 bits.
        let text = text.replace("4000000000]", "900]").replace("70000", "700");
        agrees_if_taken(&gpu, &soup(rule(&text), SIZE, seed, 0.02), &text)
    };
    let taken = (0..scripts(160)).filter(agrees).count() as u64;
    assert!(taken > scripts(160) / 4, "only {taken} were taken");
}

fn soup_within(rule: Rule, size: Size, edges: Edges) -> World {
    let mut world = World::empty(rule, size, edges, Ground::default()).unwrap();
    lay_soup(&mut world, size.at(0, 0), 0.4, 1);
    world
}

#[test]
#[ignore = "needs a GPU"]
fn every_edge_is_the_same_in_bits_and_in_bytes() {
    let gpu = Gpu::shared().unwrap();
    let joins = [
        Join::Shifted { x: -7, y: 0 },
        Join::Shifted { x: 0, y: 3 },
        Join::Twisted { sideways: false, shifted: true },
        Join::Twisted { sideways: true, shifted: false },
        Join::CrossSurface,
        Join::Sphere,
    ];
    let named = Edges::NAMED.into_iter().map(|(_, edges)| edges).filter(|&edges| edges != Edges::Infinite);
    for (nth, edges) in named.chain(joins.map(Edges::Golly)).enumerate() {
        for text in [
            "#{ conditions: [|n, s| at(-2, 1) ^ at(1, -1) ^ at(2, 2) ^ s] }",
            "#{ max_state: 4, conditions: [|n, s| (n + at(-3, 2) + at(5, -4) + at(s - 2, 1)) % 5] }",
        ] {
            for side in [[70, 64][nth % 2], 2] {
                let size = Size::new(side, if edges == Edges::Golly(Join::Sphere) { side } else { 19 });
                assert_agrees(&gpu, &soup_within(rule(text), size, edges), 3, 0.0, text);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn integers_are_the_same_wherever_they_come_from() {
    let gpu = Gpu::shared().unwrap();
    for keys in [
        "conditions: [|n, s| n == 3 || s == 1 && n == 2]",
        "conditions: [|n, s| if chance(0.1 * n) { 1 - s } else { s }]",
        "radius: 9, max_state: 2, conditions: [|n, s| (n + count(2) + at(9, -9)) % 3]",
        "radius: 40, conditions: [|n, s| (n + at(1, 0)) % 2]",
        "max_state: 9, conditions: [|n, s| (at(1, 0) + generation()) % 8 + (generation() > s * 3).to_int()]",
        "max_state: 3, block_rule: |a, b, c, d| if chance(0.3) { [b, d, a, c] } else { [d, c, b, (a + 1) % 4] }",
        "conditions: [|n, s| n % 2], block_rule: |a, b, c, d| [c, a, d, b]",
        r#"max_state: 4, measures: #{ m: |was| (was + total("cells") + population(0) + random(0, 2)) % 3 },
           conditions: [|n, s| if s == 0 { count(1) == 2 || measure("m") == 1 || share(2) > 0.3 } else { (s + 1) % 5 }]"#,
        r#"layers: #{ a: #{ range: [-70000, 9], conditions: [|n, s| (at(1, 0) - layer("d") * 7) / 3] },
           d: #{ range: [0, 4000], derive: |n, s| layer("b") >> 20 }, b: #{ range: [0, 4000000000] } },
           measures: #{ t: || total("b"), l: || lowest("a"), h: || highest("d") }"#,
    ] {
        let text = format!("#{{ {keys} }}");
        (0..4).for_each(|seed| assert_agrees(&gpu, &soup(rule(&text), SIZE, seed, 0.0), 5, 0.0, &text));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn top_chooses_the_very_cells_that_the_processor_does() {
    let gpu = Gpu::shared().unwrap();
    for range in ["[0, 1]", "[3, 300]", "[-70000, 9]", "[0, 4000000000]", "[-1.0, 1.0]", "[0.0, 0.0001]"] {
        let text = format!(
            r#"#{{ max_state: 31, layers: #{{ a: #{{ range: {range} }}, d: #{{ range: [0, 1], derive: |n, s| top(99, "a") }} }},
            conditions: [|n, s| top(generation() * 500 - 1, "a").to_int() + 2 * top(7).to_int()
                + 4 * top(population(0) + 1, "cells").to_int() + 8 * top(150, "d").to_int() + 16 * top(1, "a").to_int()] }}"#
        );
        for generations in 1..5 {
            assert_agrees(&gpu, &soup(rule(&text), SIZE, generations, 0.05), generations, TOLERANCE, &text);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn each_function_of_floats_is_within_the_tolerance() {
    let gpu = Gpu::shared().unwrap();
    let functions = cellweave_engine::Maths::NAMED.iter().map(|(name, _)| format!("{name}(s)"));
    let others = [
        "s ** 3.0",
        "pow(s, layer(\"v\"))",
        "atan(s, layer(\"v\"))",
        "hypot(s, 2.0)",
        "s % 0.75",
        "n / s",
        "mean(RING)",
    ];
    for body in functions.chain(others.map(String::from)) {
        let text = format!(
            "const RING = matrix(9, |dx, dy| max(3.0 - abs(hypot(dx, dy) - 5.0), 0.0));
            #{{ layers: #{{ u: #{{ range: [-9.0, 9.0], conditions: [|n, s| {body}] }}, v: #{{ range: [-2.0, 2.0] }} }} }}"
        );
        assert_agrees(&gpu, &soup(rule(&text), SIZE, 2, 0.001), 1, TOLERANCE, &text);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_missing_value_stays_missing() {
    let gpu = Gpu::shared().unwrap();
    let text = "#{ conditions: [|n, s| layer(\"a\").is_nan()], layers: #{
        a: #{ range: [0.25, 1.0], conditions: [|n, s| s] }, b: #{ conditions: [|n, s| s + 0.0 * layer(\"a\")] },
    } }";
    let mut world = World::empty(rule(text), Size::new(2, 1), Edges::Dead, Ground::default()).unwrap();
    world.write_values(0, 0, 0, &[f64::NAN, 0.5]);
    let mut world = on(&gpu, &world).unwrap();
    world.step(1).unwrap();
    assert_eq!(format!("{:?}", contents(&world)), "[1.0, 0.0, 0.25, 0.5, NaN, 0.0]");
}

#[test]
#[ignore = "needs a GPU"]
fn a_world_is_painted_copied_and_given_its_frames_between_steps() {
    let gpu = Gpu::shared().unwrap();
    let text = "#{ max_state: 9, layers: #{ rain: #{ range: [0, 9], series: 3 } },
        conditions: [|n, s| (at(1, 1) + layer(\"rain\") + random(0, 1)) % 10] }";
    let rule = rule(text);
    let frame = |value: f64| {
        let mut field = Field::blank(rule.layers()[0].range, SIZE);
        field.write_row(0, 2, &[value; 40]);
        Arc::new(field)
    };
    let ground = Ground { series: vec![Some([frame(1.0), frame(5.0)].into())], ..Ground::default() };
    let world = World::empty(rule.clone(), SIZE, Edges::Torus, ground).unwrap();
    let [ours, theirs] = [on(&gpu, &world).unwrap(), by_reference(&world)].map(|mut world| {
        world.step(4).unwrap();
        let copy = world.clone();
        world.step(1).unwrap();
        world.write(3, 3, &Grid::from_fn(9, 9, |x, y| (x + y) as u8));
        [stepped(world, 7), stepped(copy, 2)]
    });
    assert_eq!(ours, theirs);
}

/// It takes several dispatches for a generation, and several submissions for a step.
#[test]
#[ignore = "needs a GPU"]
fn a_large_world_goes_in_bands() {
    let gpu = Gpu::shared().unwrap();
    let text = "#{ max_state: 3, conditions: [|n, s| (n + at(2, 2) + random(0, 1)) % 4] }";
    let world = soup_within(rule(text), Size::new(300, 9000), Edges::Klein);
    assert!(stepped(on(&gpu, &world).unwrap(), 3) == stepped(world, 3));
}

#[test]
#[ignore = "needs a GPU"]
fn a_step_that_is_stopped_keeps_what_it_has_reached() {
    let gpu = Gpu::shared().unwrap();
    let world = soup_within(rule("#{ conditions: [|n, s| n % 2] }"), SIZE, Edges::Torus);
    let mut stopped = on(&gpu, &world).unwrap();
    stopped.step_until(1000, &|generation| generation == 301).unwrap();
    assert_eq!((stopped.generation(), stepped(stopped, 0)), (301, stepped(world, 301)));
}

#[test]
#[ignore = "needs a GPU"]
fn a_lost_device_takes_no_finished_step_with_it() {
    let gpu = Gpu::new().unwrap();
    let world = soup_within(rule("#{ conditions: [|n, s| n % 2] }"), SIZE, Edges::Torus);
    let mut unlucky = on(&gpu, &world).unwrap();
    unlucky.step(7).unwrap();
    let mut watched = on(&gpu, &world).unwrap();
    watched.step(4).unwrap();
    gpu.lose();
    assert_eq!(stepped(watched, 0), stepped(world.clone(), 4));
    let error = unlucky.step(5).unwrap_err();
    assert!(error.cause().contains("the GPU has failed") && unlucky.device().is_none(), "{error}");
    assert_eq!(stepped(unlucky, 2), stepped(world, 9));
}

#[test]
#[ignore = "needs a GPU"]
fn what_cannot_go_is_refused_by_name() {
    let gpu = Gpu::shared().unwrap();
    let life = "conditions: [|n, s| n == 3]";
    for (keys, size, edges, cause) in [
        (life, SIZE, Edges::Infinite, "infinite"),
        (life, Size::new(1 << 16, 1 << 16), Edges::Dead, "more than it can count"),
        ("update: \"random\", conditions: [|n, s| n == 3]", SIZE, Edges::Dead, "turns"),
        ("radius: 99, conditions: [|n, s| n % 3 == at(1, 0)]", SIZE, Edges::Dead, "its sums"),
        ("layers: #{ a: #{ range: [0, 4000000000], conditions: [|n, s| n / 9] } }", SIZE, Edges::Dead, "64 bits"),
    ] {
        let mut world = World::empty(rule(&format!("#{{ {keys} }}")), size, edges, Ground::default()).unwrap();
        let error = world.use_device(Arc::new(gpu.clone())).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_rule_that_reads_the_generation_stops_where_that_needs_64_bits() {
    let gpu = Gpu::shared().unwrap();
    let mut world = soup_within(rule("#{ conditions: [|n, s| (n + generation()) % 3 == 0] }"), SIZE, Edges::Torus);
    world.resume(0, (1 << 30) - 3);
    let mut limited = on(&gpu, &world).unwrap();
    assert!(limited.step(9).unwrap_err().cause().contains("64 bits"));
    assert_eq!((limited.generation(), stepped(limited, 2)), (1 << 30, stepped(world, 5)));
}
