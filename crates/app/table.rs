//! Rows of figures for CSV files.

use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_scene::Scene;
use std::fmt::Display;
use std::io::Write;

/// Values with the names of their columns.
#[derive(Default)]
pub struct Row(Vec<(String, String)>);

impl Row {
    pub fn number(&mut self, column: impl Into<String>, value: impl Display) {
        self.0.push((column.into(), value.to_string()));
    }

    pub fn maybe(&mut self, column: &str, value: Option<impl Display>) {
        self.number(column, value.map(|value| value.to_string()).unwrap_or_default());
    }

    pub fn text(&mut self, column: &str, text: &str) {
        self.number(column, as_text(text));
    }

    pub fn has(&self, column: &str) -> bool {
        self.0.iter().any(|known| known.0 == column)
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// The generation, the counts of at least `states` states, and the organisms' figures.
    pub fn counts(scene: &Scene, states: usize) -> Self {
        let mut row = Self::default();
        let mut census = scene.world.census();
        census.resize(states.max(census.len()), 0);
        row.number("generation", scene.world.generation());
        row.number("population", census[1..].iter().sum::<u128>());
        census.iter().enumerate().for_each(|(state, count)| row.number(format!("state_{state}"), count));
        scene.colony.iter().for_each(|colony| row.fields("organisms", &colony.summary()));
        row
    }

    /// A column for each field of a struct of numbers, in alphabetical order, unless there is one already.
    pub fn fields(&mut self, prefix: &str, value: &impl serde::Serialize) {
        if let Ok(serde_json::Value::Object(fields)) = serde_json::to_value(value) {
            fields.iter().for_each(|(name, value)| self.number(format!("{prefix}.{name}"), value));
        }
    }
}

/// A spreadsheet would run text that begins like a formula.
fn as_text(text: &str) -> String {
    let like_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if like_formula { format!("'{text}") } else { text.into() }
}

/// A CSV file whose header comes from its first row.
pub struct Table<W: Write> {
    writer: csv::Writer<W>,
    label: String,
    begun: bool,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, label: impl Display) -> Self {
        Self { writer: csv::Writer::from_writer(out), label: label.to_string(), begun: false }
    }

    pub fn begin(&mut self, row: &Row) -> Result<()> {
        if !std::mem::replace(&mut self.begun, true) {
            let header = self.writer.write_record(row.0.iter().map(|field| as_text(&field.0)));
            header.map_err(|error| self.fault(error))?;
        }
        Ok(())
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        self.begin(row)?;
        self.writer.write_record(row.0.iter().map(|field| &field.1)).map_err(|error| self.fault(error))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|error| self.fault(error.into()))
    }

    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        self.writer.into_inner().map_err(|error| Error::from(error.into_error()).in_file(self.label))
    }

    fn fault(&self, error: csv::Error) -> Error {
        let error = match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            _ => Error::new("the runs differ in their columns").cure("sweep apart the values that change the states"),
        };
        error.in_file(&self.label)
    }
}
