//! Internal to cellweave: a scene to bytes and back. Those are saved runs, exports and the clipboard's text.
//!
//! An [`Output`] writes a scene. An [`OpenedFile`] is one that has been read, and a recipe makes a scene of that.

mod clipboard;
mod encoder;
mod figures;
mod film;
mod format;
mod golly;
mod header;
mod object_export;
mod opened;
mod output;
mod report;
mod saved;
pub mod sidecars;
mod weave;

pub use clipboard::{PastedPattern, copy_text};
pub use encoder::{Encoder, film_frame};
pub use figures::{LayerFigures, columns_of, layer_figures, measures, stats};
pub use film::{Film, FilmOptions};
pub use format::{Format, board_rect, whole_board};
pub use golly::rule_name;
pub use object_export::ObjectExport;
pub use opened::OpenedFile;
pub use output::{Output, write_board, write_rle, write_weave};
pub use report::{Circumstances, Report, params_of};
pub use saved::{Saved, check_version};
pub use weave::is_weave;
