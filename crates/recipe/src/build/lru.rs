//! The last few things that took long to make.

use cellweave_diagnostic::Result;
use std::sync::{Mutex, PoisonError};

const KEPT: usize = 3;

pub struct Lru<K, V>(Mutex<Vec<(K, V)>>);

impl<K, V> Default for Lru<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K, V: Clone> Lru<K, V> {
    /// One that `fits`, or else what `make` gives, which is kept under `key`. Others need not wait while it is made.
    pub fn find_or(&self, key: K, fits: impl Fn(&K, &V) -> bool, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = lock().iter().find(|(key, value)| fits(key, value)) {
            return Ok(value.clone());
        }
        let value = make()?;
        let mut known = lock();
        known.truncate(KEPT - 1);
        known.insert(0, (key, value.clone()));
        Ok(value)
    }
}
