//! Cells as numbers: a board of digits, a board from a spreadsheet, and a list of cells under an `x,y` header.

mod board;
mod fields;
mod list;
mod margins;

pub use board::{read_board, read_values};
pub use list::{is_list_header, read_list};
