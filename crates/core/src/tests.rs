//! Every kernel, at every SIMD level, against the reference stepper; and the table against the conditions themselves.

use crate::internal::*;
use crate::kernel::levels;
use crate::{Edges, Neighbourhood, Ruleset, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

const EDGES: [Edges; 14] = [
    Edges::Dead,
    Edges::Rim,
    Edges::Torus,
    Edges::Cylinder,
    Edges::Klein,
    Edges::Globe,
    Edges::Golly(Join::Shifted { x: 3, y: 0 }),
    Edges::Golly(Join::Shifted { x: 0, y: -2 }),
    Edges::Golly(Join::Twisted { sideways: false, shifted: true }),
    Edges::Golly(Join::Twisted { sideways: true, shifted: false }),
    Edges::Golly(Join::Twisted { sideways: true, shifted: true }),
    Edges::Golly(Join::CrossSurface),
    Edges::Golly(Join::Sphere),
    Edges::Torus,
];

fn life() -> Ruleset {
    Ruleset::new().condition(|n, s| n == 3 || (n == 2 && s == 1))
}

fn rule_of(ruleset: &Ruleset) -> Arc<Rule> {
    Arc::new(compile(ruleset, &Progress::default()).unwrap().0)
}

/// A rule that nobody has seen. Empty space stays empty under it if `quiet`; `local` keeps to what HashLife takes.
fn random_rule(random: &mut Random, quiet: bool, local: bool) -> Arc<Rule> {
    loop {
        let max_state = [1, 1, 1, 1, 2, 3, 4, 7, 17, 40, 255][random.index(11)];
        let mut radius = if local { 1 } else { [1, 1, 1, 1, 2, 3, 5, 9][random.index(8)] };
        let side = if local { 3 } else { 5 };
        let shape = match random.index(8) {
            0 => Neighbourhood::VonNeumann,
            1 => Neighbourhood::Hex,
            2 => Neighbourhood::Circle,
            3 => {
                radius = 1;
                Neighbourhood::Matrix((0..3).map(|_| (0..side).map(|_| random.between(-2, 4)).collect()).collect())
            }
            _ => Neighbourhood::Moore,
        };
        let salt = random.word();
        let style = random.index(6);
        let coarse = [1, 1, 3, 50][random.index(4)];
        let luck = if local { 0 } else { random.index(8) };
        let max_zone = if quiet { 0 } else { [0, 0, 0, 2, 9][random.index(5)] };
        let states = i64::from(max_state) + 1;
        let scale = [1, 1, 1, -3, 130][random.index(5)];
        let mut ruleset = Ruleset::new().max_state(max_state).neighbourhood(shape).radius(radius);
        ruleset =
            ruleset.zone_rule(max_zone, |_| 0).weight(move |s| if scale == 1 { s } else { scale * (s % 3) + s % 2 });
        ruleset = ruleset.condition_with(move |cell| {
            let s = cell.s();
            let seen = match style {
                0 => cell.count(1),
                1 => cell.count((s + 1) % states),
                2 => cell.count(1 + s % 2) + if s == 1 { cell.n() / coarse } else { 0 },
                _ => cell.n() / coarse,
            };
            let mut own = Random::new(salt, Stream::Tools, seen as u64, (s.min(4) * 16 + cell.zone()) as u64);
            match luck {
                _ if quiet && s == 0 && seen == 0 => 0,
                1 if own.chance(0.5) => cell.chance(0.3).into(),
                2 if own.chance(0.5) => cell.random(0, 2) + i64::from(cell.chance(own.unit())),
                _ if own.chance(0.5) => s - 1,
                _ => own.between(0, max_state.into()),
            }
        });
        let stencil = Stencil::new(&ruleset.neighbourhood, radius).unwrap();
        if stencil.terms.len() as i64 * states * states.max(scale)
            < 100_000 + 500_000 * i64::from(style > 2 && luck != 2 && max_zone == 0)
        {
            let rule = rule_of(&ruleset);
            if !(quiet && rule.gives_birth_in_empty_space()) {
                return rule;
            }
        }
    }
}

fn soup(random: &mut Random, width: usize, height: usize, max_state: u8) -> Grid {
    let density = [0.02, 0.4, 0.9][random.index(3)];
    Grid::from_fn(
        width,
        height,
        |_, _| if random.chance(density) { random.between(1, max_state.into()) as u8 } else { 0 },
    )
}

fn random_world(random: &mut Random, rule: Arc<Rule>, mut width: usize, mut height: usize) -> World {
    let edges = EDGES[random.index(EDGES.len())];
    match edges {
        Edges::Globe => width += width % 2,
        Edges::Golly(Join::Sphere) => (width, height) = (width.min(70), width.min(70)),
        _ => {}
    }
    let zones = Some(Arc::new(Grid::from_fn(width, height, |_, _| random.between(0, rule.max_zone.into()) as u8)));
    let values = (0..width * height).map(|_| random.unit()).collect();
    let map =
        random.chance(0.2).then(|| Arc::new(Map { width, height, values, sea_level: Some(0.1), ..Map::default() }));
    let mut world = World::empty(rule, width, height, edges, Ground { zones, map }).unwrap();
    world.resume(random.word(), random.word() >> 8);
    world
}

/// The world once for each kernel that takes its rule, at each SIMD level.
fn variants(world: &World) -> Vec<(String, World)> {
    let pairs = KERNELS[..4].iter().flat_map(|kernel| levels().into_iter().map(move |level| (kernel, level)));
    let variant = |(&kernel, (name, level)): (&&str, _)| {
        let mut world = world.clone();
        world.use_kernel(kernel).ok()?;
        world.use_level(level);
        Some((format!("{kernel} on {name} with {:?}", world.edges()), world))
    };
    pairs.filter_map(variant).collect()
}

fn plain(world: &World) -> World {
    let mut world = world.clone();
    world.use_kernel("reference").unwrap();
    world
}

fn live_cells(world: &World, dx: i64) -> Vec<(i64, i64, u8)> {
    let mut live = Vec::new();
    world.for_each_row(&mut |x, y, cells| {
        live.extend((x..).zip(cells).filter(|c| *c.1 != 0).map(|(x, &s)| (x + dx, y + dx, s)))
    });
    live
}

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn kernels_match_the_reference(seed: u64) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let rule = random_rule(random, false, false);
        let width = [1, 2, 15, 31, 33, 63, 64, 65, 129, 511, 512, 513, 2100][random.index(13)];
        let height = 1 + random.index((3000 / width).clamp(2, 80));
        let mut world = random_world(random, rule.clone(), width, height);
        world.write(0, 0, &soup(random, width, height, rule.max_state));
        let mut expected = plain(&world);
        let mut worlds = variants(&world);
        let rect = world.rect().unwrap();
        for generations in [1, 3, 2] {
            let x = random.between(-2, rect.width);
            let y = random.between(-2, rect.height);
            let paint = soup(random, 4, 3, 255);
            expected.step(generations).unwrap();
            expected.write(x, y, &paint);
            for (name, world) in &mut worlds {
                world.step(generations).unwrap();
                world.write(x, y, &paint);
                prop_assert!(world.read(rect) == expected.read(rect), "{}", name);
                prop_assert_eq!(world.digest(), expected.digest());
            }
        }
        let cells = expected.read(rect).cells;
        let counts: Vec<u128> = (0..=rule.max_state).map(|s| cells.iter().filter(|&&c| c == s).count() as u128).collect();
        prop_assert_eq!(worlds[0].1.census(), counts);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    /// Large, mostly quiet worlds: several generations at once, threads, skipped rows, painting and interruptions.
    #[test]
    fn scheduling_changes_nothing(seed: u64) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let local = random.chance(0.8);
        let rule = random_rule(random, true, local);
        let width = if rule.max_state == 1 { 1100 } else { 200 };
        let height = 350 + random.index(300);
        let mut world = random_world(random, rule.clone(), width, height);
        let rect = world.rect().unwrap();
        let mut expected = world.clone();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + random.index(4)).build().unwrap();
        for _ in 0..5 {
            let x = random.between(-9, rect.width);
            let y = [-9, rect.height - 9, random.between(0, rect.height)][random.index(3)];
            let paint = soup(random, 20, 20, rule.max_state);
            world.write(x, y, &paint);
            expected.write(x, y, &paint);
            let calls = std::sync::atomic::AtomicUsize::new(0);
            let patience = random.index(12);
            let stop = |_| calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= patience;
            let generations = random.between(1, 37) as u64;
            pool.install(|| world.step_until(generations, &stop).and_then(|()| world.step(generations))).unwrap();
            while expected.generation() < world.generation() {
                // A fresh copy has no past, so it steps every row, once.
                expected = expected.clone();
                expected.step(1).unwrap();
            }
            prop_assert!(world.read(rect) == expected.read(rect), "{} with {:?}", world.kernel_name(), world.edges());
        }
    }

    #[test]
    fn tiles_hashlife_and_a_large_bounded_world_agree(seed: u64) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let rule = random_rule(random, true, true);
        let start = soup(random, 20, 20, rule.max_state);
        let mut bounded = World::empty(rule.clone(), 300, 300, Edges::Dead, Ground::default()).unwrap();
        bounded.write(140, 140, &start);
        let mut planes = ["tiles", "hashlife"].map(|kernel| {
            let mut plane = World::empty(rule.clone(), 1, 1, Edges::Infinite, Ground::default()).unwrap();
            plane.use_kernel(kernel).unwrap();
            plane.write(-10, -10, &start);
            plane
        });
        // So little room that HashLife has to collect.
        planes[1].limit_memory(400_000);
        for generations in [1, 48, random.between(2, 70) as u64] {
            bounded.step(generations).unwrap();
            bounded.set(153, 148, 1);
            for plane in &mut planes {
                plane.step(generations).unwrap();
                plane.set(3, -2, 1);
                prop_assert!(live_cells(plane, 150) == live_cells(&bounded, 0), "{}", plane.kernel_name());
                prop_assert_eq!(&plane.census()[1..], &bounded.census()[1..]);
                prop_assert_eq!(plane.bounds().map(|bounds| bounds.moved(150, 150)), bounded.bounds());
                let copy = World::from_quadtree(rule.clone(), &plane.to_quadtree());
                prop_assert!(copy.read(Rect::new(-150, -150, 300, 300)) == bounded.read(Rect::new(0, 0, 300, 300)));
            }
            prop_assert_eq!(planes[0].digest(), planes[1].digest());
        }
    }

    #[test]
    fn tiles_match_the_reference_at_any_radius_and_with_chance(seed: u64) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let rule = random_rule(random, true, false);
        let mut world = World::empty(rule.clone(), 1, 1, Edges::Infinite, Ground::default()).unwrap();
        world.write(-5, -5, &soup(random, 9, 9, rule.max_state));
        let mut expected = plain(&world);
        let generations = 26 / rule.stencil.radius as u64;
        expected.step(generations).unwrap();
        world.step(generations).unwrap();
        prop_assert!(live_cells(&world, 0) == live_cells(&expected, 0));
    }

    #[test]
    fn a_shade_is_the_mean_of_its_cells(seed: u64, shift in 1u32..8, packed: bool, form in 0..3) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let rule = rule_of(&Ruleset::new().max_state(if packed { 1 } else { 2 }).condition(|_, s| s));
        let edges = if form == 0 { Edges::Torus } else { Edges::Infinite };
        let mut world = World::empty(rule.clone(), 451, 140, edges, Ground::default()).unwrap();
        world.write(-20, -20, &soup(random, 500, 170, rule.max_state));
        world.step(1).unwrap();
        if form == 2 {
            world = World::from_quadtree(rule, &world.to_quadtree());
        }
        let blocks = Rect::new(-1, -1, (500 >> shift) + 2, (170 >> shift) + 2);
        let side = 1 << shift;
        for ((x, y), shade) in blocks.cells().zip(world.shade(blocks, shift, &[[0; 3], [100, 0, 0], [200, 0, 0]])) {
            let cells = world.read(Rect::new(x * side, y * side + i64::from(form == 2), side, side)).cells;
            let live = cells.iter().filter(|&&s| s != 0).count() as f64;
            let red = cells.iter().map(|&s| 100.0 * f64::from(s)).sum::<f64>() / live.max(1.0);
            prop_assert!((f64::from(shade[0]) - red).abs() <= 0.51 && (shade[3] == 0) == (live == 0.0));
            prop_assert!((f64::from(shade[3]) - 255.0 * live / cells.len() as f64).abs() <= 1.02);
        }
    }

    /// The table, with its dropped digits and unreachable entries, says what the function says.
    #[test]
    fn the_table_is_the_conditions(seed: u64) {
        let random = &mut Random::new(seed, Stream::Tools, 0, 0);
        let matrix: Vec<Vec<i64>> = (0..3).map(|_| (0..3).map(|_| random.between(-1, 2)).collect()).collect();
        let weights: [i64; 4] = std::array::from_fn(|_| 2 * random.between(-3, 3) + 1);
        let next = |n: i64, s: i64, count: i64| if s == 3 { 0 } else { (n * s + count).rem_euclid(4) };
        let ruleset = Ruleset::new().max_state(3).neighbourhood(Neighbourhood::Matrix(matrix.clone()));
        let rule = rule_of(&ruleset.weight(move |s| weights[s as usize]).condition_with(move |cell| {
            let s = cell.s();
            next(cell.n(), s, cell.count(s + 1))
        }));
        prop_assert!(rule.digits(3).is_empty() && rule.digits(0).len() <= 1);
        for _ in 0..300 {
            let block = Grid::from_fn(3, 3, |_, _| random.between(0, 3) as u8);
            let sum = |weight: &dyn Fn(u8) -> i64| matrix.concat().iter().zip(&block.cells).map(|(m, &s)| m * weight(s)).sum();
            let s = block.get(1, 1);
            let wanted = next(sum(&|s| weights[usize::from(s)]), s.into(), sum(&|other| (other == s + 1).into()));
            let outcome = rule.outcome(0, &|dx, dy| block.get((dx + 1) as usize, (dy + 1) as usize));
            prop_assert_eq!(outcome, Outcome::Certain(wanted as u8));
        }
    }
}

fn glider() -> Grid {
    Grid { width: 3, height: 3, cells: vec![0, 1, 0, 0, 0, 1, 1, 1, 1] }
}

#[test]
fn a_glider_crosses_every_seam_at_every_offset_on_every_kernel() {
    println!("SIMD levels tested: {:?}", levels().iter().map(|level| level.0).collect::<Vec<_>>());
    // The second is Life with a spare state, which brings in the kernels that work on bytes.
    for rule in [rule_of(&life()), rule_of(&life().max_state(2))] {
        for (edges, (x, y)) in EDGES.iter().flat_map(|&edges| Rect::new(0, 0, 8, 8).cells().map(move |at| (edges, at)))
        {
            let mut world = World::empty(rule.clone(), 10, 10, edges, Ground::default()).unwrap();
            world.write(x, y, &glider());
            let mut expected = plain(&world);
            expected.step(44).unwrap();
            if edges == Edges::Torus {
                world.step(40).unwrap();
                assert_eq!(world.read(glider().rect_at(x, y)), glider(), "a glider laps a torus of 10 in 40");
            }
            for (name, mut world) in variants(&world) {
                world.step(44 - world.generation()).unwrap();
                assert_eq!(live_cells(&world, 0), live_cells(&expected, 0), "{name} from ({x}, {y})");
            }
        }
    }
}

#[test]
fn a_fault_counts_only_where_a_neighbourhood_can_produce_it() {
    let failing_at = |bad: i64| {
        let fail = move |cell: &mut crate::Cell| if cell.n() == bad { Err(crate::Error::new("boom")) } else { Ok(0) };
        let ruleset = Ruleset::new().max_state(2).weight(|s| [0, 1, 100][s as usize]).try_condition(Arc::new(fail));
        compile(&ruleset, &Progress::default()).map(drop)
    };
    assert_eq!(failing_at(108), Ok(()));
    assert_eq!(failing_at(107).unwrap_err().cause(), "condition 1 fails at n = 107, s = 0: boom");
}

#[test]
fn the_plane_counts_beyond_64_bits() {
    // Every cell within reach comes alive, so one cell grows into a square.
    let spread = Ruleset::new().condition(|n, s| n + s > 0).start_rule(|_, _| 1);
    let mut world = World::new(&spread, 1, 1, Edges::Infinite, 0).unwrap();
    world.step(10u64.pow(18)).unwrap();
    assert_eq!(world.population(), (2 * 10u128.pow(18) + 1).pow(2));
    assert!(world.step(1 << 62).unwrap_err().cause().contains("limit"));
}

#[test]
fn tiles_are_freed_behind_a_glider() {
    let mut world = World::new(&life(), 1, 1, Edges::Infinite, 0).unwrap();
    world.use_kernel("tiles").unwrap();
    world.write(0, 0, &glider());
    let one_tile = world.bytes();
    world.step(40_000).unwrap();
    assert_eq!(world.read(glider().rect_at(10_000, 10_000)), glider());
    assert_eq!(world.bytes(), one_tile);
}
