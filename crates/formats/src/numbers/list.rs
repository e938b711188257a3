//! A list of cells, under a header that has `x` and `y`.

use super::fields::{Fields, is_comment, state, whole};
use crate::pattern_file::{Anchor, PatternFile};
use crate::text::{self, offset_of};
use cellweave_diagnostic::{Error, Note, Result, clip};
use cellweave_engine::Pattern;

/// What pandas, R and GIS programs call a column that only numbers the rows.
const INDEX_NAMES: [&str; 6] = ["", "unnamed: 0", "index", "id", "fid", "row"];

pub fn is_list_header(line: &str) -> bool {
    if line.len() >= 4096 {
        return false;
    }
    let names = Fields::like(line).all(line);
    ["x", "y"].iter().all(|wanted| names.iter().any(|name| name == wanted))
}

/// The one called `state`, or else the first further one that holds numbers.
fn state_column(names: &[String], first_row: &[String], notes: &mut Vec<Note>) -> Option<usize> {
    if let Some(column) = names.iter().position(|name| name == "state") {
        return Some(column);
    }
    let is_further = |&column: &usize| !["x", "y"].iter().chain(&INDEX_NAMES).any(|name| *name == names[column]);
    let further: Vec<usize> = (0..names.len()).filter(is_further).collect();
    let is_number =
        |value: &String| ["true", "false"].contains(&&**value) || value.replace(',', ".").parse::<f64>().is_ok();
    let chosen = further.iter().copied().find(|&column| first_row.get(column).is_some_and(is_number));
    if further.len() > usize::from(chosen.is_some()) {
        let taken = chosen.map_or("each cell is in state 1".into(), |column| {
            format!("`{}` is taken for the state", clip(&names[column]))
        });
        notes.push(Note::new(format!("no column is called `state`, so {taken}")));
    }
    chosen
}

pub fn read_list(text: &str, header: &str) -> Result<PatternFile> {
    let start = text[..offset_of(text, header)].rfind('\n').map_or(0, |end| end + 1);
    let mut lines = text[start..].lines();
    let header = lines.next().unwrap_or(header);
    let mut fields = Fields::like(text::trim(header));
    let written_names = fields.all(header);
    let rows = lines.filter(|line| !is_comment(line)).map(|line| (line, fields.all(line)));
    let mut rows =
        rows.filter(|(_, values)| !values.iter().all(String::is_empty) && *values != written_names).peekable();
    let (first_line, first_row) = rows.peek().cloned().unwrap_or_default();
    let mut names = written_names.clone();
    // R's write.table has no field above its index, which it quotes.
    if first_line.starts_with("\"1\"") && first_row.len() == names.len() + 1 {
        names.insert(0, String::new());
    }
    let mut notes = Vec::new();
    let named = |wanted| names.iter().position(|name| name == wanted);
    let columns = [named("x"), named("y"), state_column(&names, &first_row, &mut notes)];
    let mut pattern = Pattern::default();
    for (line, values) in rows {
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
        let cure = "write whole numbers from 0 to 255 in the column after x and y, or call another one `state`";
        let state = given.map_or(Ok(1), |field| state(text, field, line)).map_err(|error| error.cure(cure))?;
        pattern.push(coordinate(x)?, coordinate(y)?, 1, state);
    }
    // Negative coordinates are no cells of a world, so such a list only gives a shape.
    let in_world = pattern.bounds().is_none_or(|bounds| bounds.x >= 0 && bounds.y >= 0);
    let anchor = if in_world { Anchor::World } else { Anchor::Golly(0, 0) };
    Ok(PatternFile { notes, ..PatternFile::of(pattern, anchor) })
}
