//! Opens a file in `$VISUAL`, or else in what the desktop opens it with.

use cellweave_diagnostic::{Error, Result};
use std::path::Path;
use std::process::Command;

pub fn launch(path: &Path) -> Result<()> {
    let visual = std::env::var("VISUAL").unwrap_or_default();
    // It may be a path with spaces in it, or a program with arguments.
    let words = if Path::new(&visual).is_file() { vec![&visual[..]] } else { visual.split_whitespace().collect() };
    let launched = match words.split_first() {
        Some((program, arguments)) => Command::new(program).args(arguments).arg(path).status().map(drop),
        None => open::that(path),
    };
    launched.map_err(|_| {
        Error::new("no editor could be started")
            .cure("open it in any text editor, or set VISUAL to the one that you like")
            .in_file(path.display())
    })
}
