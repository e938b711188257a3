//! The caps on a script's time.

use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Progress;
use std::time::{Duration, Instant};

/// How long a script may go without finishing any piece of its work.
const STALL: Duration = Duration::from_secs(6);
/// How long the whole may take, beside an allowance for each cell of a start or zone rule.
const TOTAL: Duration = Duration::from_secs(60);
const PER_CELL: Duration = Duration::from_micros(5);
/// Once all is done, sending the answer may take this much longer for each unit of the work.
const SENDING: Duration = Duration::from_nanos(50);

pub struct Watchdog {
    started: Instant,
    limit: Duration,
    /// When the work last moved, and when its pace was last judged.
    moved: Sighting,
    judged: Sighting,
}

#[derive(Clone, Copy)]
struct Sighting {
    at: Instant,
    done: u64,
    total: u64,
}

impl Watchdog {
    pub fn new(task: &Task) -> Self {
        let cells = if let Task::Lay(_, context) = task { context.size.area() } else { 0 };
        let first = Sighting { at: Instant::now(), done: 0, total: 0 };
        Self { started: first.at, limit: TOTAL + PER_CELL.mul_f64(cells as f64), moved: first, judged: first }
    }

    /// Fails once the script has stalled, or its pace shows that it would take too long.
    pub fn check(&mut self, progress: &Progress) -> Result<()> {
        let now = Sighting { at: Instant::now(), done: progress.done(), total: progress.total() };
        if (now.done, now.total) != (self.moved.done, self.moved.total) {
            self.moved = now;
        }
        let sending = if now.done == now.total { SENDING.mul_f64(now.total as f64) } else { Duration::ZERO };
        if now.at - self.moved.at > STALL + sending {
            let cause = format!("the script passed the time limit: it got nowhere for {} seconds", STALL.as_secs());
            return Err(Error::limit(cause).cure("look for a loop that never ends, or work that can be left out"));
        }
        let since_judged = now.at - self.judged.at;
        if since_judged > STALL / 2 && now.done > self.judged.done {
            let seconds_each = since_judged.as_secs_f64() / (now.done - self.judged.done) as f64;
            let whole =
                (now.at - self.started).as_secs_f64() + seconds_each * now.total.saturating_sub(now.done) as f64;
            if whole > self.limit.as_secs_f64() {
                let cause = format!(
                    "the script would take about {whole:.0} s, past the time limit of {} s",
                    self.limit.as_secs()
                );
                return Err(Error::limit(cause)
                    .cure("use fewer states, a smaller radius or fewer draws, or simplify its functions"));
            }
            self.judged = now;
        }
        Ok(())
    }
}
