//! How a time is taken, here and in the races.

use cellweave_diagnostic::Result;
use cellweave_engine::World;
use std::time::Instant;

/// Short runs are repeated until they add up to this many seconds.
const LEAST: f64 = 0.5;
/// Each figure is the best of up to this many such measurements, since other programs can only make one worse.
const TRIES: usize = 5;

/// The seconds that one run takes, from a function that does one and says how long its timed part was.
pub fn measure(mut once: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut best = f64::INFINITY;
    let mut spent = 0.0;
    for _ in 0..TRIES {
        let mut total = 0.0;
        let mut runs = 0.0;
        while total < LEAST && runs < 1e4 {
            total += once()?;
            runs += 1.0;
        }
        best = best.min(total / runs);
        spent += total;
        if spent > 10.0 * LEAST {
            break;
        }
    }
    Ok(best)
}

/// Dropping the result is not timed.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    let _result = std::hint::black_box(work()?);
    Ok(started.elapsed().as_secs_f64())
}

/// The seconds that copies of a world take.
pub fn stepping(world: &World, generations: u64) -> Result<f64> {
    measure(|| {
        let mut world = world.clone();
        timed(|| world.step(generations))
    })
}

/// In 10^9 cells a second.
pub fn rate(side: usize, generations: u64, seconds: f64) -> f64 {
    (side * side) as f64 * generations as f64 / seconds / 1e9
}
