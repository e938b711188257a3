//! What the Finds page shows.

use cellweave_census::Object;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FindsView {
    pub identity: Option<Arc<IdentityView>>,
    pub is_identifying: bool,
    pub is_searching: bool,
    pub soups: u64,
    pub unsettled: u64,
    pub is_hopeless: bool,
    #[serde(with = "crate::wire")]
    pub shelf: Arc<[ObjectView]>,
}

/// What a pattern has been found to be.
#[derive(Clone, Serialize, Deserialize)]
pub struct IdentityView {
    pub words: String,
    /// If all of it repeats as one.
    pub whole: Option<ObjectView>,
    /// The objects that it is or becomes, the commonest first.
    pub parts: Vec<ObjectView>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ObjectView {
    pub object: Object,
    /// What the field calls it.
    pub name: Option<String>,
    pub count: u64,
}
