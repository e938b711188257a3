//! The formats that draw cells with dots, or list them: plaintext `.cells`, Life 1.05 and 1.06, and David Bell's.

use crate::comment::Comment;
use crate::pattern_file::{Anchor, PatternFile, coordinate, rule_at_start};
use crate::text;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Pattern, Point, Size};

/// The longest run in David Bell's format.
const MAX_RUN: i64 = 1 << 30;
/// What moves the cursor in that format, or marks its place. As in Golly, these are passed over.
const BELLS_COMMANDS: &str = "hjklyubn@!";

/// Adds one drawn row, which is a slice of `text`.
fn read_row(text: &str, line: &str, is_dead: fn(char) -> bool, (left, y): Point, pattern: &mut Pattern) -> Result<()> {
    for ((at, symbol), x) in line.char_indices().zip(left..) {
        match symbol {
            _ if is_dead(symbol) => {}
            'O' | 'o' | '*' | 'X' => pattern.push(x, y, 1, 1),
            _ => {
                let error = Error::new(format!("`{symbol}` is not a cell"))
                    .cure("write . for a dead cell and O or * for a live one");
                return Err(error.at_part(text, &line[at..]));
            }
        }
    }
    Ok(())
}

fn is_dot(symbol: char) -> bool {
    symbol == '.'
}

/// Where there are no dots, spaces are the dead cells. Elsewhere they only indent.
pub fn read_cells(text: &str) -> Result<PatternFile> {
    let lines = || text.lines().filter(|line| !text::trim(line).starts_with(['!', '#']));
    let has_dots = lines().any(|line| line.contains(is_dot));
    let is_dead = if has_dots { is_dot } else { text::is_blank };
    let indents = |symbol: char| text::is_blank(symbol) && (has_dots || symbol == '\t');
    let rows = lines().map(|line| line.trim_start_matches(indents).trim_end_matches(text::is_blank));
    let mut pattern = Pattern::default();
    let mut size = Size::default();
    for (y, row) in rows.skip_while(|row| row.is_empty()).enumerate().filter(|(_, row)| !row.is_empty()) {
        read_row(text, row, is_dead, (0, y as i64), &mut pattern)?;
        size = Size::new(size.width.max(row.chars().count()), y + 1);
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

/// Life 1.05 draws blocks of cells, and Life 1.06 lists cells. As in Golly, either may do both.
pub fn read_life(text: &str) -> Result<PatternFile> {
    let mut pattern = Pattern::default();
    let mut rule = None;
    // Where the next row begins, once a block of cells has.
    let mut next_row: Option<Point> = None;
    for line in text.lines().map(text::trim) {
        if let Some(place) = line.strip_prefix("#P").filter(|rest| !rest.starts_with(char::is_alphabetic)) {
            next_row = Some(if place.is_empty() { (0, 0) } else { read_point(text, place)? });
        } else if let Some(named) = line.strip_prefix("#R").filter(|rest| !rest.starts_with(char::is_lowercase)) {
            rule = rule_at_start(named);
        } else if line == "#N" {
            rule = Some("B3/S23".into());
        } else if line.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) {
            let (x, y) = read_point(text, line)?;
            pattern.push(x, y, 1, 1);
        } else if !line.starts_with('#') && (next_row.is_some() || !line.is_empty()) {
            let (x, y) = next_row.unwrap_or_default();
            read_row(text, line, is_dot, (x, y), &mut pattern)?;
            next_row = Some((x, y + 1));
        }
    }
    Ok(PatternFile { rule, comments: Comment::all(text), ..PatternFile::of(pattern, Anchor::Golly(0, 0)) })
}

/// It begins with a comment, as plaintext does, but has counts or commands in its `rows`.
pub fn is_bells<'a>(first: &str, rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |symbols: &str| rows.clone().any(|row| row.contains(|symbol| symbols.contains(symbol)));
    let is_command =
        |row: &str| row.contains('@') && row.chars().all(|c| c.is_ascii_digit() || BELLS_COMMANDS.contains(c));
    rows.clone().next().is_some_and(is_command)
        || (first.starts_with('!') && has("O") && has("@0123456789") && !has("$,"))
}

/// Each line is a row, such as `23.O15.3O`.
pub fn read_bells(text: &str) -> Result<PatternFile> {
    let mut pattern = Pattern::default();
    let rows = text.lines().map(text::trim).filter(|line| !line.starts_with(['!', '#']));
    for (row, y) in rows.zip(0..) {
        let mut x = 0;
        for run in row.split_inclusive(|symbol: char| !symbol.is_ascii_digit()) {
            let (count, symbol) = run.split_at(run.find(|c: char| !c.is_ascii_digit()).unwrap_or(run.len()));
            let count = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&count| count <= MAX_RUN) };
            let too_long = || Error::limit(format!("a run is longer than the limit of {MAX_RUN} cells"));
            let count = count.ok_or_else(|| too_long().cure("correct the number").at_part(text, run))?;
            match symbol {
                "." | " " => x += count,
                "O" | "o" | "*" => {
                    pattern.push(x, y, count as usize, 1);
                    x += count;
                }
                _ if !symbol.is_empty() && BELLS_COMMANDS.contains(symbol) => {}
                _ => {
                    let error = Error::new(format!("`{run}` is not a run of cells"));
                    return Err(error
                        .cure("write . for a dead cell and O for a live one, each perhaps after a count")
                        .at_part(text, run));
                }
            }
        }
    }
    Ok(PatternFile { comments: Comment::all(text), ..PatternFile::of(pattern, Anchor::Centre) })
}
