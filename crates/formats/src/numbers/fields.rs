//! The rows of a table, their fields, and the states in those.

use crate::text;
use cellweave_diagnostic::{Error, Result, clip};
use csv_core::ReadFieldResult;

/// Splits lines into fields, at the delimiter that one sample line has, or else at white space.
pub struct Fields {
    reader: csv_core::Reader,
    pub delimited: bool,
}

impl Fields {
    pub fn like(line: &str) -> Self {
        let delimiter = [';', '\t', ',', '|'].into_iter().find(|&delimiter| line.contains(delimiter));
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter.unwrap_or(',') as u8).build();
        Self { reader, delimited: delimiter.is_some() }
    }

    pub fn like_a_row_of(board: &str) -> Self {
        Self::like(rows(board).map(text::trim).find(|line| line.contains([',', ';', '\t', '|'])).unwrap_or_default())
    }

    /// Visits each field, trimmed and unquoted, with the part of the line where it begins.
    pub fn split<'a>(&mut self, line: &'a str, mut visit: impl FnMut(&str, &'a str) -> Result<()>) -> Result<()> {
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
    pub fn all(&mut self, line: &str) -> Vec<String> {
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
pub fn whole(field: &str) -> Option<i64> {
    let float = || {
        // In 1,000 or 1.000 the mark may as well be between thousands.
        let ambiguous = field.rfind([',', '.']).is_some_and(|at| field.len() == at + 4);
        let number: f64 = field.replace(',', ".").replace('\u{2212}', "-").parse().ok()?;
        (number.fract() == 0.0 && number.abs() < 1e15 && !(ambiguous && number != 0.0)).then_some(number as i64)
    };
    field.parse().ok().or_else(float)
}

pub fn state(text: &str, field: &str, place: &str) -> Result<u8> {
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(field)).map(|value| value as i64);
    whole(field).or(truth).and_then(|state| u8::try_from(state).ok()).ok_or_else(|| {
        Error::new(format!("`{}` is not a state", clip(field)))
            .cure("write whole numbers from 0 to 255; a board has no title, and a list of cells begins with x,y")
            .at_part(text, place)
    })
}

/// A row that begins with a spreadsheet's error, such as `#N/A` or `#DIV/0!`, is no comment.
pub fn is_comment(line: &str) -> bool {
    let line = text::trim(line);
    let mark = |c: char| c.is_ascii_uppercase() || "#/0!?".contains(c);
    let (first, rest) = line.split_at(line.find([',', ';', '\t']).unwrap_or(line.len()));
    let is_error = first.len() > 2 && first.chars().all(mark) && (!rest.is_empty() || first.contains(['/', '!', '?']));
    line.starts_with('!') || (line.starts_with('#') && !is_error)
}

/// The lines of a board that are its rows.
pub fn rows(text: &str) -> impl Iterator<Item = &str> {
    let is_row = |line: &&str| {
        let tabs_only = line.contains('\t') && text::trim(line).is_empty();
        (tabs_only || !text::trim(line).is_empty()) && !is_comment(line) && !line.starts_with("sep=")
    };
    text.lines().filter(is_row)
}
