//! Names for files.

use cellweave_storage::Storage;
use std::path::{Path, PathBuf};

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// A ruleset's name, made fit for a file.
pub fn file_name(name: &str) -> String {
    let fit: String = name.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if fit.is_empty() || fit.starts_with('-') { format!("rule{fit}") } else { fit }
}

/// A numbered name in the current folder, for each of some extensions, that no file has yet.
pub fn free_path<const N: usize>(storage: &Storage, stem: &str, extensions: [&str; N]) -> [PathBuf; N] {
    let paths_of = |number: u64| extensions.map(|extension| PathBuf::from(format!("{stem}-{number}.{extension}")));
    let is_free = |paths: &[PathBuf; N]| !paths.iter().any(|path| storage.exists(path));
    (1..).map(paths_of).find(is_free).expect("there are fewer files than numbers")
}
