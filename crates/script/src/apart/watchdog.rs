//! The caps on a script's time. They count the time that it has a processor, so a busy machine refuses nothing more.

use super::message::Sighting;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use std::time::Duration;

/// How long a script may go without finishing any piece of its work.
const STALL: Duration = Duration::from_secs(6);
/// How long the whole may take, beside an allowance for each cell of a start or zone rule.
const TOTAL: Duration = Duration::from_secs(60);
const PER_CELL: Duration = Duration::from_micros(5);
/// Once all is done, sending the answer may take this much longer for each unit of the work.
const SENDING: Duration = Duration::from_nanos(50);

pub struct Watchdog {
    limit: Duration,
    /// When the work last moved, and when its pace was last judged.
    moved: Sighting,
    judged: Sighting,
}

impl Watchdog {
    pub fn new(task: &Task) -> Self {
        let cells = if let Task::Lay(_, context) = task { context.size.area() } else { 0 };
        let first = Sighting::default();
        Self { limit: TOTAL + PER_CELL.mul_f64(cells as f64), moved: first, judged: first }
    }

    /// Fails once the script has stalled, or its pace shows that it would take too long.
    pub fn see(&mut self, now: Sighting) -> Result<()> {
        if (now.done, now.total) != (self.moved.done, self.moved.total) {
            self.moved = now;
        }
        let sending = if now.done == now.total { SENDING.mul_f64(now.total as f64) } else { Duration::ZERO };
        if now.busy - self.moved.busy > STALL + sending {
            let cause = format!("the script passed the time limit: it got nowhere for {} seconds", STALL.as_secs());
            return Err(Error::limit(cause).cure("look for a loop that never ends, or work that can be left out"));
        }
        if now.busy - self.judged.busy > STALL / 2 && now.done > self.judged.done {
            let seconds_each = (now.spent - self.judged.spent).as_secs_f64() / (now.done - self.judged.done) as f64;
            let whole = now.spent.as_secs_f64() + seconds_each * now.total.saturating_sub(now.done) as f64;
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
