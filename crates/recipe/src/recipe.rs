//! A config and flags, with the run that they describe.

use crate::build::Workspace;
use crate::config::Config;
use crate::environment::Environment;
use crate::flags::Flags;
use crate::library::Library;
use crate::precedence::{Description, Difference};
use cellweave_diagnostic::{Note, Result};

/// The difference of two is what a saved config asks of a running window.
pub struct Recipe {
    pub workspace: Workspace,
    pub flags: Flags,
    /// Without the start's file. A config may name a ruleset that is not there, if a file has named another.
    pub description: Result<Description>,
}

impl Recipe {
    pub fn read(environment: Environment, flags: Flags, notes: &mut Vec<Note>) -> Result<Self> {
        Ok(Self::new(Workspace::find(environment, &flags, notes)?, flags))
    }

    /// It looks the ruleset up, and so reads files.
    pub fn new(workspace: Workspace, flags: Flags) -> Self {
        let description = workspace.describe_with(&flags, None, &mut Vec::new());
        Self { workspace, flags, description }
    }

    pub fn config(&self) -> &Config {
        &self.workspace.config
    }

    pub fn library(&self) -> &Library {
        &self.workspace.library
    }

    /// What has changed since an earlier one. If that described no run, nothing is known to have.
    pub fn difference_from(&self, old: &Self) -> Difference {
        match (&old.description, &self.description) {
            (Ok(old), Ok(new)) => Difference::between(old, new),
            _ => Difference::default(),
        }
    }
}
