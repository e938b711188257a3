//! Cells as numbers: a board of digits, a board from a spreadsheet, and a list of cells under an `x,y` header.

use crate::pattern_file::{Anchor, PatternFile};
use crate::raster::{Georeference, Raster};
use crate::text::{self, offset_of};
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Pattern, Size};
use csv_core::ReadFieldResult;

/// Splits lines into fields, at the delimiter that one sample line has, or else at white space.
struct Fields {
    reader: csv_core::Reader,
    delimited: bool,
}

impl Fields {
    fn like(line: &str) -> Self {
        let delimiter = [';', '\t', ',', '|'].into_iter().find(|&delimiter| line.contains(delimiter));
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter.unwrap_or(',') as u8).build();
        Self { reader, delimited: delimiter.is_some() }
    }

    fn like_a_row_of(board: &str) -> Self {
        Self::like(rows(board).map(text::trim).find(|line| line.contains([',', ';', '\t', '|'])).unwrap_or_default())
    }

    /// Visits each field, trimmed and unquoted, with the part of the line where it begins.
    fn split<'a>(&mut self, line: &'a str, mut visit: impl FnMut(&str, &'a str) -> Result<()>) -> Result<()> {
        if !self.delimited {
            return line.split_whitespace().try_for_each(|word| visit(word.trim_matches('"'), word));
        }
        self.reader.reset();
        let mut field = vec![0; line.len() + 1];
        let mut field_len = 0;
        let mut field_start = 0;
        let mut at = 0;
        loop {
            let (result, read, written) = self.reader.read_field(&line.as_bytes()[at..], &mut field[field_len..]);
            at += read;
            field_len += written;
            match result {
                ReadFieldResult::Field { .. } => {
                    let value = String::from_utf8_lossy(&field[..field_len]);
                    visit(text::trim(text::trim(&value).trim_matches('"')), line.get(field_start..).unwrap_or(line))?;
                    field_len = 0;
                    field_start = at;
                }
                // Called once more with nothing left, it gives the last field.
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull | ReadFieldResult::End => return Ok(()),
            }
        }
    }

    /// The fields, in small letters.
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
    if line.len() >= 4096 {
        return false;
    }
    let names = Fields::like(line).all(line);
    ["x", "y"].iter().all(|wanted| names.iter().any(|name| name == wanted))
}

pub fn read_list(text: &str, header: &str) -> Result<PatternFile> {
    let start = text[..offset_of(text, header)].rfind('\n').map_or(0, |end| end + 1);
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
    Ok(PatternFile::of(pattern, anchor))
}

/// The lines of a board that are its rows.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    let is_row = |line: &&str| {
        let tabs_only = line.contains('\t') && text::trim(line).is_empty();
        (tabs_only || !text::trim(line).is_empty()) && !is_comment(line) && !line.starts_with("sep=")
    };
    text.lines().filter(is_row)
}

fn check_row_length(text: &str, line: &str, length: usize, size: Size) -> Result<()> {
    if size.height > 0 && length != size.width {
        let cause = format!("this row has {length} cells, but the first has {}", size.width);
        return Err(Error::new(cause).cure("make all rows equally long").at_part(text, line));
    }
    Ok(())
}

/// A number with a decimal point or a decimal comma. An empty field is a missing value.
fn value(text: &str, field: &str, place: &str) -> Result<f64> {
    let word = field.to_lowercase();
    let meaning = match &word[..] {
        "" | "na" | "n/a" | "#n/a" | "null" | "none" => Some(f64::NAN),
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => word.replace(',', ".").replace('\u{2212}', "-").parse().ok(),
    };
    meaning.ok_or_else(|| {
        let error = Error::new(format!("`{}` is not a number", clip(field)));
        error
            .cure("give a GeoTIFF, an ESRI grid, a .npy, or a CSV of numbers with no titles or row names")
            .at_part(text, place)
    })
}

/// A board of any numbers.
pub fn read_values(text: &str) -> Result<Raster> {
    let mut fields = Fields::like_a_row_of(text);
    let mut values = Vec::new();
    let mut size = Size::default();
    for line in rows(text) {
        fields.split(line, |field, place| value(text, field, place).map(|value| values.push(value)))?;
        let length = values.len() - size.area() as usize;
        check_row_length(text, line, length, size)?;
        size = Size::new(length, size.height + 1);
    }
    if values.is_empty() {
        return Err(Error::new("the file holds no numbers").cure("save the board again"));
    }
    Ok(Raster { size, values, place: Georeference::unplaced(size.height) })
}

pub fn read_board(text: &str) -> Result<PatternFile> {
    let digits = rows(text).all(|line| !text::trim(line).contains([',', ';', '\t', ' ', '|', '"', '.']));
    let mut fields = Fields::like_a_row_of(text);
    let mut pattern = Pattern::default();
    // All the fields, and those that are not empty.
    let mut size = Size::default();
    let mut filled = Size::default();
    let mut has_zeros = digits;
    for (y, line) in rows(text).enumerate() {
        let mut x = 0;
        let mut cell = |field: &str, place: &str| {
            if !field.is_empty() {
                let state = if let [digit @ b'0'..=b'9'] = field.as_bytes() {
                    digit - b'0'
                } else {
                    state(text, field, place)?
                };
                pattern.push(x as i64, y as i64, 1, state);
                filled = Size::new(filled.width.max(x + 1), y + 1);
                has_zeros |= state == 0;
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
        check_row_length(text, line, x, size)?;
        size = Size::new(x, y + 1);
    }
    if !digits && !fields.delimited && size.width == 2 {
        return Err(Error::new("two numbers a line may be a list of cells or a narrow board")
            .cure("for a list, begin the file with a line x y; for a board, put commas between the numbers"));
    }
    // Where dead cells are written as 0, empty rows and columns at the end are the spreadsheet's, not the board's.
    let size = if has_zeros { filled } else { size };
    Ok(PatternFile { size, ..PatternFile::of(pattern, Anchor::Board) })
}
