//! Writes RLE as the cells come, so that no second copy of them is held.

use crate::pattern_file::Header;
use cellweave_engine::{Grid, Rect, Sparse};
use std::io::{self, Write};

const LINE_LENGTH: usize = 70;
const BUFFER_BYTES: usize = 1 << 16;

pub struct Writer<W> {
    out: W,
    two_states: bool,
    buffer: Vec<u8>,
    /// Characters in the last line so far.
    column: usize,
    left: i64,
    /// The run that is not yet written, and the cell just past it.
    run: Run,
    x: i64,
    y: i64,
    /// The first failure to write, which `finish` reports.
    fault: io::Result<()>,
}

#[derive(Clone, Copy, Default)]
struct Run {
    state: u8,
    len: u64,
}

impl<W: Write> Writer<W> {
    /// Writes all that comes before the cells of `rect`.
    pub fn new(mut out: W, rect: Rect, header: &Header) -> io::Result<Self> {
        if let Some((x, y)) = header.position {
            writeln!(out, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
        }
        for comment in &header.comments {
            writeln!(out, "{}", comment.hash_line())?;
        }
        let rule = header.rule.as_ref().map(|rule| format!(", rule = {rule}")).unwrap_or_default();
        writeln!(out, "x = {}, y = {}{rule}", rect.width, rect.height)?;
        let Rect { x, y, .. } = rect;
        let two_states = header.two_states;
        Ok(Self { out, two_states, buffer: Vec::new(), column: 0, left: x, run: Run::default(), x, y, fault: Ok(()) })
    }

    /// Adds a piece of a row, in reading order. Only dead cells of it may lie outside the header's rectangle.
    pub fn row(&mut self, x: i64, y: i64, cells: &[u8]) {
        let Some(first) = cells.iter().position(|&state| state != 0) else { return };
        let last = cells.iter().rposition(|&state| state != 0).unwrap_or(first);
        if y > self.y {
            self.end_run();
            self.token((y - self.y) as u64, b"$");
            self.x = self.left;
            self.y = y;
        }
        let gap = x + first as i64 - self.x;
        if gap > 0 {
            self.extend(0, gap as u64);
        }
        for run in cells[first..=last].chunk_by(|a, b| a == b) {
            self.extend(run[0], run.len() as u64);
        }
        self.x = x + last as i64 + 1;
        if self.buffer.len() > BUFFER_BYTES {
            if self.fault.is_ok() {
                self.fault = self.out.write_all(&self.buffer);
            }
            self.buffer.clear();
        }
    }

    #[inline]
    fn extend(&mut self, state: u8, len: u64) {
        if state != self.run.state {
            self.end_run();
            self.run.state = state;
        }
        self.run.len += len;
    }

    #[inline]
    fn end_run(&mut self) {
        match std::mem::take(&mut self.run) {
            Run { len: 0, .. } => {}
            Run { state, len } if self.two_states => self.token(len, &[if state == 0 { b'b' } else { b'o' }]),
            Run { state: 0, len } => self.token(len, b"."),
            Run { state: state @ 1..=24, len } => self.token(len, &[b'A' + state - 1]),
            Run { state, len } => self.token(len, &[b'p' + (state - 25) / 24, b'A' + (state - 1) % 24]),
        }
    }

    #[inline(always)]
    fn token(&mut self, count: u64, symbol: &[u8]) {
        let digits = if count < 10 { usize::from(count > 1) } else { count.ilog10() as usize + 1 };
        if self.column + digits + symbol.len() > LINE_LENGTH {
            self.buffer.push(b'\n');
            self.column = 0;
        }
        self.column += digits + symbol.len();
        match count {
            1 => {}
            2..10 => self.buffer.push(b'0' + count as u8),
            _ => self.buffer.extend_from_slice(count.to_string().as_bytes()),
        }
        self.buffer.extend_from_slice(symbol);
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_run();
        self.token(1, b"!\n");
        self.fault?;
        self.out.write_all(&self.buffer)
    }
}

/// A grid as text, for the clipboard.
pub fn to_text(grid: &Grid, header: &Header) -> String {
    in_memory(grid.rect_at(0, 0), header, |writer| {
        (0..grid.height).for_each(|y| writer.row(0, y as i64, grid.row(y)));
    })
}

/// The same for a list of cells that lie in `rect`.
pub fn sparse_to_text(cells: &Sparse, rect: Rect, header: &Header) -> String {
    in_memory(rect, header, |writer| cells.for_each_row(|x, y, states| writer.row(x, y, states)))
}

fn in_memory(rect: Rect, header: &Header, add_rows: impl FnOnce(&mut Writer<&mut Vec<u8>>)) -> String {
    let mut bytes = Vec::new();
    let written = Writer::new(&mut bytes, rect, header).and_then(|mut writer| {
        add_rows(&mut writer);
        writer.finish()
    });
    written.expect("memory takes all that is written");
    String::from_utf8_lossy(&bytes).into()
}
