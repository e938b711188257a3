//! The formats that draw cells with dots, or list them: plaintext `.cells`, Life 1.05 and Life 1.06.

use crate::{Anchor, Cells, Document, coordinate, text};
use cellweave_core::Error;
use cellweave_core::internal::{Pattern, Result};

/// Adds one drawn row, and returns its length.
fn read_row(text: &str, line: &str, (x, y): (i64, i64), pattern: &mut Pattern) -> Result<i64> {
    for (at, symbol) in line.char_indices() {
        match symbol {
            '.' => {}
            'O' | 'o' | '*' | 'X' => pattern.push(x + at as i64, y, 1, 1),
            _ => {
                let error = Error::new(format!("`{symbol}` is not a cell"))
                    .cure("write . for a dead cell and O or * for a live one");
                return Err(error.at_part(text, &line[at..]));
            }
        }
    }
    Ok(line.len() as i64)
}

pub fn read_cells(text: &str) -> Result<Document> {
    let lines = text.lines().map(text::trim).filter(|line| !line.starts_with(['!', '#']));
    let mut pattern = Pattern::default();
    let mut size = (0, 0);
    for (line, y) in lines.skip_while(|line| line.is_empty()).zip(0..).filter(|line| !line.0.is_empty()) {
        size = (size.0.max(read_row(text, line, (0, y), &mut pattern)?), y + 1);
    }
    if size.1 == 0 {
        return Err(Error::new("the file has comments, but no cells").cure("copy the whole pattern again"));
    }
    Ok(Document { cells: Cells::Loose(pattern), size, ..Document::default() })
}

fn read_pair(text: &str, line: &str) -> Result<(i64, i64)> {
    match line.split(|c| text::is_blank(c) || c == ',').filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [x, y] => Ok((coordinate(text, x)?, coordinate(text, y)?)),
        _ => Err(Error::new("this is not a pair of coordinates").cure("write x and y, as in -2 5").at_part(text, line)),
    }
}

pub fn read_life_105(text: &str) -> Result<Document> {
    let mut pattern = Pattern::default();
    let mut rule = None;
    let mut at = (0, 0);
    let mut in_block = false;
    for line in text.lines().map(text::trim) {
        if let Some(place) = line.strip_prefix("#P") {
            at = if place.is_empty() { (0, 0) } else { read_pair(text, place)? };
            in_block = true;
        } else if let Some(named) = line.strip_prefix("#R") {
            rule = Some(named.trim().to_string());
        } else if line == "#N" {
            rule = Some("B3/S23".into());
        } else if !line.starts_with('#') && (in_block || !line.is_empty()) {
            read_row(text, line, at, &mut pattern)?;
            at.1 = at.1 + 1;
            in_block = true;
        }
    }
    Ok(Document { cells: Cells::Loose(pattern), anchor: Anchor::Golly(0, 0), rule, ..Document::default() })
}

pub fn read_life_106(text: &str) -> Result<Document> {
    let mut pattern = Pattern::default();
    for line in text.lines().map(text::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (x, y) = read_pair(text, line)?;
        pattern.push(x, y, 1, 1);
    }
    Ok(Document { cells: Cells::Loose(pattern), anchor: Anchor::Golly(0, 0), ..Document::default() })
}
