//! The formats that draw cells with dots, or list them: plaintext `.cells`, Life 1.05 and Life 1.06.

use crate::comment::Comment;
use crate::pattern_file::{Anchor, PatternFile, coordinate};
use crate::text;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Pattern, Point, Size};

/// Adds one drawn row, which is a slice of `text`.
fn read_row(text: &str, line: &str, (x, y): Point, pattern: &mut Pattern) -> Result<()> {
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
    Ok(())
}

pub fn read_cells(text: &str) -> Result<PatternFile> {
    let rows =
        text.lines().map(text::trim).filter(|line| !line.starts_with(['!', '#'])).skip_while(|line| line.is_empty());
    let mut pattern = Pattern::default();
    let mut size = Size::default();
    for (y, row) in rows.enumerate().filter(|(_, row)| !row.is_empty()) {
        read_row(text, row, (0, y as i64), &mut pattern)?;
        size = Size::new(size.width.max(row.len()), y + 1);
    }
    if size.height == 0 {
        return Err(Error::new("the file has comments, but no cells").cure("copy the whole pattern again"));
    }
    Ok(PatternFile { size, comments: Comment::all(text), ..PatternFile::of(pattern, Anchor::Centre) })
}

fn read_point(text: &str, line: &str) -> Result<Point> {
    match line.split(|c| text::is_blank(c) || c == ',').filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [x, y] => Ok((coordinate(text, x)?, coordinate(text, y)?)),
        _ => Err(Error::new("this is not a pair of coordinates").cure("write x and y, as in -2 5").at_part(text, line)),
    }
}

pub fn read_life_105(text: &str) -> Result<PatternFile> {
    let mut pattern = Pattern::default();
    let mut rule = None;
    // Where the next row begins, once a block of cells has.
    let mut next_row: Option<Point> = None;
    for line in text.lines().map(text::trim) {
        if let Some(place) = line.strip_prefix("#P") {
            next_row = Some(if place.is_empty() { (0, 0) } else { read_point(text, place)? });
        } else if let Some(named) = line.strip_prefix("#R") {
            rule = Some(named.trim().to_string());
        } else if line == "#N" {
            rule = Some("B3/S23".into());
        } else if !line.starts_with('#') && (next_row.is_some() || !line.is_empty()) {
            let (x, y) = next_row.unwrap_or_default();
            read_row(text, line, (x, y), &mut pattern)?;
            next_row = Some((x, y + 1));
        }
    }
    Ok(PatternFile { rule, comments: Comment::all(text), ..PatternFile::of(pattern, Anchor::Golly(0, 0)) })
}

pub fn read_life_106(text: &str) -> Result<PatternFile> {
    let mut pattern = Pattern::default();
    for line in text.lines().map(text::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (x, y) = read_point(text, line)?;
        pattern.push(x, y, 1, 1);
    }
    Ok(PatternFile { comments: Comment::all(text), ..PatternFile::of(pattern, Anchor::Golly(0, 0)) })
}
