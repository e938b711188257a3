//! Layers whose values follow a series of frames.

use super::Bounded;
use super::layers::lay_over;
use crate::rule::Rule;
use num_integer::gcd;

/// Each layer that is a series, with the generations that a frame holds for.
fn series_of(rule: &Rule) -> impl Iterator<Item = (usize, u64)> {
    rule.layers().iter().enumerate().filter_map(|(layer, info)| Some((layer, info.series?.get())))
}

/// The first generation after this one in which a frame gives way to the next, or else the last of all.
pub fn next_change(rule: &Rule, generation: u64) -> u64 {
    let change = |(_, lasting): (usize, u64)| (generation / lasting).saturating_add(1).saturating_mul(lasting);
    series_of(rule).map(change).min().unwrap_or(u64::MAX)
}

impl Bounded {
    /// Lays the frames that are due, on going from one generation to another. So what is painted or written on a frame
    /// lasts as long as it does.
    pub fn move_series(&mut self, rule: &Rule, from: u64, to: u64) {
        for (layer, lasting) in series_of(rule).filter(|&(_, lasting)| from / lasting != to / lasting) {
            if let Some(frames) = self.ground.frames(layer) {
                let frame = frames[(to / lasting % frames.len() as u64) as usize].clone();
                lay_over(self.layers.writable(layer), frame, (0, 0));
            }
        }
    }

    /// The generations after which all series have come round, unless that passes 64 bits.
    pub fn period_of_series(&self, rule: &Rule) -> Option<u64> {
        series_of(rule).try_fold(1, |so_far: u64, (layer, lasting)| {
            let own = lasting.checked_mul(self.ground.frames(layer).map_or(1, |frames| frames.len() as u64))?;
            so_far.checked_mul(own / gcd(so_far, own))
        })
    }
}
