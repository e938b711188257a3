//! Cells as numbers: a board of digits, a board from a spreadsheet, and a list of cells under an `x,y` header.

use crate::text::{self, clip};
use crate::{Anchor, Cells, Document};
use cellweave_core::Error;
use cellweave_core::internal::{Pattern, Result};

/// Splits lines into fields, at the delimiter that one sample line has.
struct Fields(csv_core::Reader, Option<char>);

impl Fields {
    fn like(line: &str) -> Self {
        let delimiter = [';', '\t', ',', '|'].into_iter().find(|&delimiter| line.contains(delimiter));
        Self(csv_core::ReaderBuilder::new().delimiter(delimiter.unwrap_or(',') as u8).build(), delimiter)
    }

    /// Each field, trimmed and unquoted, with the part of the line where it begins.
    fn split<'a>(&mut self, line: &'a str, mut field: impl FnMut(&str, &'a str) -> Result<()>) -> Result<()> {
        if self.1.is_none() {
            return line.split_whitespace().try_for_each(|word| field(word.trim_matches('"'), word));
        }
        self.0.reset();
        let mut out = vec![0; line.len() + 1];
        let mut len = 0;
        let mut start = 0;
        let mut at = 0;
        loop {
            let (result, read, written) = self.0.read_field(&line.as_bytes()[at..], &mut out[len..]);
            at = at + read;
            len = len + written;
            match result {
                csv_core::ReadFieldResult::Field { .. } => {
                    let value = String::from_utf8_lossy(&out[..std::mem::take(&mut len)]);
                    field(text::trim(text::trim(&value).trim_matches('"')), line.get(start..).unwrap_or(line))?;
                    start = at;
                }
                csv_core::ReadFieldResult::InputEmpty => {}
                _ => return Ok(()),
            }
        }
    }

    fn all(&mut self, line: &str) -> Vec<String> {
        let mut fields = Vec::new();
        let keep = |field: &str, _| {
            fields.push(field.to_lowercase());
            Ok(())
        };
        self.split(line, keep).ok();
        fields
    }
}

/// A whole number as spreadsheets and numpy write it: `3`, `3.0`, `3,0` or `3.000e+00`.
fn whole(field: &str) -> Option<i64> {
    let float = || {
        // In 1,000 or 1.000 the mark may as well be between thousands.
        let ambiguous = field.rfind([',', '.']).is_some_and(|at| field.len() == at + 4);
        let number: f64 = field.replace(',', ".").replace('\u{2212}', "-").parse().ok()?;
        (number.fract() == 0.0 && number.abs() < 1e15 && !(ambiguous && number != 0.0)).then_some(number as i64)
    };
    field.parse().ok().or_else(float)
}

fn state(text: &str, field: &str, place: &str) -> Result<u8> {
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(field)).map(|value| value as i64);
    whole(field).or(truth).and_then(|state| u8::try_from(state).ok()).ok_or_else(|| {
        Error::new(format!("`{}` is not a state", clip(field)))
            .cure("write whole numbers from 0 to 255; a board has no titles or row names, and a list of cells begins with x,y")
            .at_part(text, place)
    })
}

/// A row that begins with a spreadsheet's error, such as `#N/A` or `#DIV/0!`, is no comment.
fn is_comment(line: &str) -> bool {
    let line = text::trim(line);
    let mark = |c: char| c.is_ascii_uppercase() || "#/0!?".contains(c);
    let (first, rest) = line.split_at(line.find([',', ';', '\t']).unwrap_or(line.len()));
    let is_error = first.len() > 2 && first.chars().all(mark) && (!rest.is_empty() || first.contains(['/', '!', '?']));
    line.starts_with('!') || (line.starts_with('#') && !is_error)
}

pub fn is_list_header(line: &str) -> bool {
    line.len() < 4096 && {
        let names = Fields::like(line).all(line);
        ["x", "y"].iter().all(|wanted| names.iter().any(|name| name == wanted))
    }
}

pub fn read_list(text: &str, header: &str) -> Result<Document> {
    let start = text[..header.as_ptr().addr() - text.as_ptr().addr()].rfind('\n').map_or(0, |end| end + 1);
    let mut lines = text[start..].lines();
    let header = lines.next().unwrap_or(header);
    let mut fields = Fields::like(text::trim(header));
    let names = fields.all(header);
    let columns = ["x", "y", "state"].map(|wanted| names.iter().position(|name| name == wanted));
    let mut pattern = Pattern::default();
    for line in lines.filter(|line| !is_comment(line)) {
        let values = fields.all(line);
        if values.iter().all(String::is_empty) || values == names {
            continue;
        }
        if values.iter().skip(names.len()).any(|value| !value.is_empty()) {
            let cause = format!("this row has {} fields, but the header has {}", values.len(), names.len());
            return Err(Error::new(cause).cure("give every row one field for each name").at_part(text, line));
        }
        let [x, y, given] = columns.map(|column| column.map(|column| values.get(column).map_or("", String::as_str)));
        let coordinate = |field: Option<&str>| {
            let field = field.unwrap_or_default();
            whole(field).filter(|number| number.unsigned_abs() < 1 << 60).ok_or_else(|| {
                let error = Error::new(format!("`{}` is not a cell's coordinate", clip(field)));
                error.cure("write x and y as whole numbers, without separators").at_part(text, line)
            })
        };
        pattern.push(coordinate(x)?, coordinate(y)?, 1, given.map_or(Ok(1), |field| state(text, field, line))?);
    }
    // Negative coordinates are no cells of a world, so such a list only gives a shape.
    let in_world = pattern.bounds().is_none_or(|bounds| bounds.x >= 0 && bounds.y >= 0);
    let anchor = if in_world { Anchor::World } else { Anchor::Golly(0, 0) };
    Ok(Document { cells: Cells::Loose(pattern), anchor, ..Document::default() })
}

pub fn read_board(text: &str) -> Result<Document> {
    let is_row = |line: &&str| {
        let tabs_only = line.contains('\t') && text::trim(line).is_empty();
        (tabs_only || !text::trim(line).is_empty()) && !is_comment(line) && !line.starts_with("sep=")
    };
    let lines = || text.lines().filter(is_row);
    let digits = lines().all(|line| !text::trim(line).contains([',', ';', '\t', ' ', '|', '"', '.']));
    let mut fields =
        Fields::like(lines().map(text::trim).find(|line| line.contains([',', ';', '\t', '|'])).unwrap_or_default());
    let mut pattern = Pattern::default();
    let mut size = (0, 0);
    let mut filled = (0, 0);
    let mut has_zeros = digits;
    for (line, y) in lines().zip(0..) {
        let mut x = 0;
        let mut cell = |field: &str, place: &str| {
            if !field.is_empty() {
                let state = if let [digit @ b'0'..=b'9'] = field.as_bytes() {
                    digit - b'0'
                } else {
                    state(text, field, place)?
                };
                pattern.push(x, y, 1, state);
                filled = (filled.0.max(x + 1), y + 1);
                has_zeros = has_zeros || state == 0;
            }
            x += 1;
            Ok(())
        };
        if digits {
            let line = text::trim(line);
            line.char_indices().try_for_each(|(at, c)| cell(&line[at..at + c.len_utf8()], &line[at..]))?;
        } else {
            fields.split(line, cell)?;
        }
        if y > 0 && x != size.0 {
            let cause = format!("this row has {x} cells, but the first has {}", size.0);
            return Err(Error::new(cause).cure("make all rows equally long").at_part(text, line));
        }
        size = (x, y + 1);
    }
    if !digits && fields.1.is_none() && size.0 == 2 {
        return Err(Error::new("two numbers a line may be a list of cells or a narrow board")
            .cure("for a list, begin the file with a line x y; for a board, put commas between the numbers"));
    }
    // Where dead cells are written as 0, empty rows and columns at the end are the spreadsheet's, not the board's.
    let size = if has_zeros { filled } else { size };
    Ok(Document { cells: Cells::Loose(pattern), size, anchor: Anchor::Board, ..Document::default() })
}
