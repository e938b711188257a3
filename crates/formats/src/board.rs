//! Writes boards as text, a row at a time.

use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Plaintext `.cells`.
    Cells,
    Digits,
    Csv,
    /// For reading on a terminal.
    Terminal,
}

impl Style {
    /// The highest state that it can show.
    pub fn max_state(self) -> u8 {
        match self {
            Self::Cells => 1,
            Self::Digits => 9,
            Self::Csv | Self::Terminal => 255,
        }
    }

    /// Writes a row of a rule whose states go up to `max_state`.
    pub fn write_row(self, out: &mut impl Write, row: &[u8], max_state: u8) -> io::Result<()> {
        let mut line = Vec::with_capacity(2 * row.len());
        for (x, &state) in row.iter().enumerate() {
            match (self, state) {
                (Self::Terminal, 0) if max_state > 9 => line.extend(b"   ."),
                (Self::Terminal, _) if max_state > 9 => write!(line, "{state:>4}")?,
                (Self::Cells | Self::Terminal, 0) => line.push(b'.'),
                (Self::Cells | Self::Terminal, _) if self == Self::Cells || max_state == 1 => line.push(b'O'),
                (Self::Csv, _) if x > 0 => write!(line, ",{state}")?,
                // Alone on its line, a number would read back as a row of digits.
                (Self::Csv, _) if row.len() == 1 => write!(line, "\"{state}\"")?,
                (Self::Csv, _) => write!(line, "{state}")?,
                _ => line.push(b'0' + state),
            }
        }
        line.push(b'\n');
        out.write_all(&line)
    }
}
