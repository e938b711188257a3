//! How speed and memory change with threads, size and emptiness.

use crate::harness::{Bench, Times, figure, measure, rate, stepping, timed};
use cellweave_diagnostic::Result;
use cellweave_engine::Edges::Torus;
use cellweave_engine::World;
use cellweave_scene::patterns;
use std::time::Instant;

/// After one generation, in which the system hands over the pages of the second buffer.
fn warm(world: &World, generations: u64) -> Result<f64> {
    measure(|| {
        let mut world = world.clone();
        world.step(1)?;
        timed(|| world.step(generations))
    })
}

pub fn run(bench: &Bench) -> Result<()> {
    // Cores that share one processor, or a host with other guests, give less than their number.
    let world = bench.soup("B34/S34", 1024, Torus, 0.35)?.world;
    let pools = (0..bench.threads).map(|_| crate::harness::pool_of_one()).collect::<Result<Vec<_>>>()?;
    let side_by_side = |pools: &[rayon::ThreadPool]| {
        let step = |pool: &rayon::ThreadPool| pool.install(|| world.clone().step(4000));
        measure(|| {
            let started = Instant::now();
            std::thread::scope(|scope| {
                for pool in pools {
                    scope.spawn(|| step(pool));
                }
            });
            Ok(started.elapsed().as_secs_f64())
        })
    };
    let gain = bench.threads as f64 * side_by_side(&pools[..1])? / side_by_side(&pools)?;
    figure(&format!("this machine: {} unrelated runs at once against one", bench.threads), format!("{gain:.2}x"))?;
    for (name, density, generations) in [("life", 0.35, 128), ("embers", 0.8, 32)] {
        let soup = |side| bench.soup(name, side, Torus, density).map(|scene| scene.world);
        let world = soup(4096)?;
        let all = warm(&world, generations)?;
        let one = bench.one_thread.install(|| warm(&world, generations))?;
        figure(&format!("{name}: {} threads against one, on 4096^2", bench.threads), format!("{:.2}x", one / all))?;
        let speed = |side| warm(&soup(side)?, generations).map(|seconds| rate(side, generations, seconds));
        let large = speed(16384)?;
        let small = speed(2048)?;
        let share = format!("{:.0}% ({large:.1} and {small:.1})", 100.0 * large / small);
        figure(&format!("{name}: the rate on 16384^2 against that on 2048^2"), share)?;
        let Times { all_threads, one_thread } = bench.times(&soup(64)?, 1000)?;
        figure(&format!("{name}: threads allowed against one, on 64^2"), format!("{:.2}x", one_thread / all_threads))?;
    }
    let mut glider = bench.soup("life", 16384, Torus, 0.0)?.world;
    glider.write(8000, 8000, &patterns::find("glider")?.grid());
    let soup = stepping(&bench.soup("life", 16384, Torus, 0.35)?.world, 1000)?;
    figure(
        "one glider against a soup, 1000 generations on 16384^2",
        format!("{:.0}x", soup / stepping(&glider, 1000)?),
    )?;
    for (name, side) in [("embers", 8192u32), ("life", 65536)] {
        if let Some(megabytes) =
            bench.child(None, &format!("-r {name} --size {side}x{side} --random 0.35 -n 4"))?.megabytes
        {
            let each = megabytes * f64::from(1 << 20) / f64::from(side).powi(2);
            figure(
                &format!("{name}: memory of a run on {side}^2"),
                format!("{megabytes:.0} MiB, {each:.2} bytes a cell"),
            )?;
        }
    }
    if let Some(megabytes) = bench.child(None, "-r gray-scott --size 4096x4096 -n 4")?.megabytes {
        let each = megabytes * f64::from(1 << 20) / 4096f64.powi(2) / 2.0;
        figure(
            "gray-scott: memory of a run on 4096^2",
            format!("{megabytes:.0} MiB, {each:.2} bytes a cell for each layer"),
        )?;
    }
    Ok(())
}
