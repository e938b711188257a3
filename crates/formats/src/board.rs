//! Writes boards as text, a row at a time.

use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoardFormat {
    /// Plaintext `.cells`.
    Cells,
    Digits,
    Csv,
    /// For reading on a terminal.
    Terminal,
}

impl BoardFormat {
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
        let letter = |state: u8| if state == 0 { b'.' } else { b'O' };
        for (x, &state) in row.iter().enumerate() {
            match self {
                Self::Cells => line.push(letter(state)),
                Self::Digits => line.push(b'0' + state),
                // Alone on its line, a number would read back as a row of digits.
                Self::Csv if row.len() == 1 => write!(line, "\"{state}\"")?,
                Self::Csv if x == 0 => write!(line, "{state}")?,
                Self::Csv => write!(line, ",{state}")?,
                Self::Terminal if max_state > 9 && state == 0 => line.extend(b"   ."),
                Self::Terminal if max_state > 9 => write!(line, "{state:>4}")?,
                Self::Terminal if max_state == 1 || state == 0 => line.push(letter(state)),
                Self::Terminal => line.push(b'0' + state),
            }
        }
        line.push(b'\n');
        out.write_all(&line)
    }
}
