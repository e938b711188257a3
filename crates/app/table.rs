//! Rows of figures for CSV files.

use cellweave_diagnostic::{Error, Result, printable};
use cellweave_exchange::{columns_of, stats};
use cellweave_scene::Scene;
use cellweave_storage::AtomicFile;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

#[derive(Clone, Default)]
pub struct Row(Vec<Figure>);

#[derive(Clone)]
struct Figure {
    column: String,
    value: String,
}

impl Row {
    pub fn number(&mut self, column: impl Into<String>, value: impl Display) {
        self.0.push(Figure { column: column.into(), value: value.to_string() });
    }

    pub fn maybe(&mut self, column: &str, value: Option<impl Display>) {
        self.number(column, value.map(|value| value.to_string()).unwrap_or_default());
    }

    pub fn text(&mut self, column: &str, text: &str) {
        self.number(column, as_text(text));
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|figure| &figure.column[..])
    }

    /// Each column with its value.
    pub fn into_pairs(self) -> impl Iterator<Item = (String, String)> {
        self.0.into_iter().map(|Figure { column, value }| (column, value))
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns().any(|known| known == column)
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// A row of `--stats`, with the counts of at least `states` states.
    pub fn counts(scene: &Scene, states: usize) -> Self {
        Self(stats(scene, states).into_iter().map(|(column, value)| Figure { column, value }).collect())
    }

    /// A column for each field of a struct of numbers.
    pub fn fields(&mut self, prefix: &str, value: &impl serde::Serialize) {
        columns_of(prefix, value).into_iter().for_each(|(column, value)| self.number(column, value));
    }
}

/// A terminal would obey control characters, and a spreadsheet would run text that begins like a formula.
fn as_text(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A CSV file whose header comes from its first row. All rows must have the same columns.
pub struct Table<W: Write> {
    out: W,
    label: String,
    has_header: bool,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, label: impl Display) -> Self {
        Self { out, label: label.to_string(), has_header: false }
    }

    pub fn begin(&mut self, row: &Row) -> Result<()> {
        self.has_header = true;
        self.write_line(row.columns().map(as_text))
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        if !self.has_header {
            self.begin(row)?;
        }
        self.write_line(row.0.iter().map(|figure| &figure.value))
    }

    fn write_line(&mut self, fields: impl Iterator<Item: AsRef<[u8]>>) -> Result<()> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        writer.write_record(fields).map_err(Error::new)?;
        let line = writer.into_inner().map_err(Error::new)?;
        self.out.write_all(&line).map_err(|error| self.fault(error))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush().map_err(|error| self.fault(error))
    }

    fn fault(&self, error: io::Error) -> Error {
        Error::from(error).in_file(&self.label)
    }
}

impl Table<AtomicFile> {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self::new(AtomicFile::create(path)?, path.display()))
    }

    pub fn commit(mut self) -> Result<()> {
        match self.out.sync() {
            Ok(()) => self.out.commit(),
            Err(error) => Err(self.salvage(error.into())),
        }
    }

    /// Keeps the whole rows that were written before an error.
    pub fn salvage(self, error: Error) -> Error {
        self.out.salvage(error, "rows", cut_to_whole_rows)
    }
}

/// No field has a line break, so each line but the header is a row.
fn cut_to_whole_rows(file: &mut File) -> io::Result<u64> {
    file.rewind()?;
    let mut reader = BufReader::new(&*file);
    let mut line = Vec::new();
    let mut lines: u64 = 0;
    let mut length = 0;
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        lines += 1;
        length += line.len() as u64;
        line.clear();
    }
    file.set_len(length)?;
    Ok(lines.saturating_sub(1))
}
