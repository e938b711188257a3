//! How much memory the process may still take. Rust ends a process whose allocation fails, so large ones ask here first.

use cellweave_diagnostic::{Error, Result};
use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Less than this is not worth asking for.
const SMALL: u128 = 1 << 20;
/// What must be left for all the small things.
const RESERVE: u128 = 16 << 20;

/// A page's memory never shrinks, so there even asking for more would cost a phone too much.
const LARGEST: u128 = if cfg!(target_family = "wasm") { 128 << 20 } else { isize::MAX as u128 };

/// Whether the system would give so many bytes just now. No page is touched, so asking takes only microseconds.
pub fn has_room(bytes: u128) -> bool {
    let can_reserve = |bytes: usize| {
        let mut block = Vec::<u8>::new();
        let is_given = block.try_reserve_exact(bytes).is_ok();
        std::hint::black_box(&block);
        is_given
    };
    bytes < SMALL || bytes <= LARGEST && usize::try_from(bytes + RESERVE).is_ok_and(can_reserve)
}

/// Refuses what there is no room for.
pub fn check(bytes: u128, what: impl Display) -> Result<()> {
    if has_room(bytes) {
        return Ok(());
    }
    let error = Error::limit(format!("there is not enough memory for {what}, which takes {} MB", bytes >> 20));
    let otherwise =
        if cfg!(target_family = "wasm") { "use the installed program" } else { "raise the process's limit on memory" };
    Err(error.cure(format!("choose a smaller size or a crop, or {otherwise}")))
}

/// A default budget, cut down to what suits this process's limits. A store that grows by doubling, and is copied to be
/// tidied, takes up to three times its size.
pub fn budget(wanted: usize) -> usize {
    /// The largest that there has been room for.
    static GRANTED: AtomicUsize = AtomicUsize::new(0);
    /// It is sought only once there has been too little, since Windows grows its page file for all that it is asked.
    static ROOM: OnceLock<u128> = OnceLock::new();
    let is_granted = || wanted <= GRANTED.load(Relaxed) || can_fill(3 * wanted as u128);
    if ROOM.get().is_none() && is_granted() {
        GRANTED.fetch_max(wanted, Relaxed);
        return wanted;
    }
    let grown = |room: u128, power: u32| if can_fill(room | 1 << power) { room | 1 << power } else { room };
    let room = ROOM.get_or_init(|| (22..36).rfold(0, grown));
    (room / 3).min(wanted as u128) as usize
}

fn can_fill(bytes: u128) -> bool {
    limit_of_the_container().is_none_or(|limit| bytes <= limit) && has_room(bytes)
}

/// On Linux, the least limit of the process's control groups. Past it no allocation fails, but the process is killed.
fn limit_of_the_container() -> Option<u128> {
    let limit_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| std::fs::read_to_string(Path::new(root).join(group).join(file)).ok();
        let limits = Path::new(group.trim_start_matches('/')).ancestors().filter_map(read);
        limits.filter_map(|limit| limit.trim().parse().ok()).min()
    };
    std::fs::read_to_string("/proc/self/cgroup").ok()?.lines().filter_map(limit_in).min()
}
