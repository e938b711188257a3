//! The last few things that took long to make.

use cellweave_core::internal::Result;
use std::sync::{Arc, Mutex, PoisonError};

const KEPT: usize = 3;

/// Its copies share what they hold.
#[derive(Clone)]
pub struct Recent<K, V>(Arc<Mutex<Vec<(K, V)>>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K, V: Clone> Recent<K, V> {
    pub fn find_or(&self, fits: impl Fn(&K, &V) -> bool, make: impl FnOnce() -> Result<(K, V)>) -> Result<V> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = lock().iter().find(|(key, value)| fits(key, value)) {
            return Ok(value.clone());
        }
        let (key, value) = make()?;
        let mut known = lock();
        known.truncate(KEPT - 1);
        known.insert(0, (key, value.clone()));
        Ok(value)
    }
}
