//! The SHA-256 of what a run is made from, by which results tell their inputs apart on any machine.

use crate::precedence::{Description, MapChoice};
use crate::start::placed_file;
use cellweave_exchange::sidecars;
use cellweave_storage::Storage;
use sha2::{Digest, Sha256};
use std::path::Path;

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// That of a file, and that of all its sidecars together, which may scale, mask or move its values.
fn of_file(storage: &Storage, name: &str, path: Option<&Path>) -> Vec<(String, String)> {
    let Some((path, Ok(bytes))) = path.map(|path| (path, storage.stored_bytes(path))) else { return Vec::new() };
    let mut checksums = vec![(name.into(), sha256(bytes))];
    let beside: Vec<_> =
        sidecars::paths(storage, path).iter().flatten().flat_map(|path| storage.stored_bytes(path)).collect();
    if !beside.is_empty() {
        checksums.push((format!("{name}.sidecars"), sha256(beside.concat())));
    }
    checksums
}

impl Description {
    /// Each under the name of its input: `script`, `start`, `map`, `layers.NAME`, and so on.
    pub fn checksums(&self, storage: &Storage) -> Vec<(String, String)> {
        let start = &self.start;
        let mut checksums = Vec::from_iter(self.ruleset.text().map(|text| ("script".into(), sha256(text))));
        checksums.extend(of_file(storage, "start", start.file.as_deref()));
        if !start.cells.is_empty() {
            let listed: String = start.cells.iter().map(|((x, y), state)| format!("{x},{y},{state}\n")).collect();
            checksums.push(("start.cells".into(), sha256(listed)));
        }
        for (number, text) in (1..).zip(&start.place) {
            let path = placed_file(storage, text, &start.place_folder);
            checksums.extend(of_file(storage, &format!("start.place_{number}"), path.as_deref()));
        }
        if let MapChoice::Raster(source) = &self.map {
            checksums.extend(of_file(storage, "map", source.path()));
        }
        for (name, layer) in &self.layers {
            checksums.extend(of_file(storage, &format!("layers.{name}"), layer.raster.path()));
        }
        checksums
    }
}
