//! Run-length encoded patterns, with Golly's extensions for many states and for a position.

use crate::text::{self, clip};
use crate::{Anchor, Cells, Document, coordinate};
use cellweave_core::Error;
use cellweave_core::internal::{PLANE_LIMIT, Pattern, Rect, Result};
use std::io::{self, Write};

const LINE_LENGTH: usize = 70;

pub(crate) fn is_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| text::trim(rest).starts_with('='))
}

pub fn read(text: &str) -> Result<Document> {
    let mut document = Document::default();
    let lines = || text.lines().map(text::trim).zip(1..).filter(|line| !line.0.is_empty());
    // What a forum or a mail puts above the header is passed over.
    let header = lines().filter(|line| !line.0.starts_with(['#', '!'])).take(50).find(|line| is_header(line.0));
    let mut body = &text[text.len()..];
    for (line, number) in lines() {
        let from = |part: &str| &text[part.as_ptr().addr() - text.as_ptr().addr()..];
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            read_extension(text, fields, &mut document)?;
        } else if let Some(rule) = line.strip_prefix("#r ") {
            document.rule = Some(rule.trim().into());
        } else if line.starts_with('#') {
            document.comments.extend(text::comment(line).map(|comment| (number, comment)));
        } else if header.is_none() {
            body = from(line);
            break;
        } else if is_header(line) {
            body = from(read_header(text, line, &mut document)?);
            break;
        }
    }
    let pattern = read_cells(text, body)?;
    if let (Anchor::Golly(x, y), Some(bounds)) = (document.anchor, pattern.bounds())
        && x.saturating_add(bounds.right()).max(y.saturating_add(bounds.bottom())) > PLANE_LIMIT
    {
        return Err(
            Error::new("the pattern reaches past the limit of 2^62 cells from the origin").cure("correct its Pos")
        );
    }
    Ok(Document { cells: Cells::Loose(pattern), ..document })
}

fn read_extension(text: &str, fields: &str, document: &mut Document) -> Result<()> {
    let value = |key: &str| Some(fields.split_once(key)?.1.trim_start_matches([' ', '=']));
    let word = |rest| str::split_whitespace(rest).next().unwrap_or(rest);
    if let Some(rest) = value("Pos") {
        let (x, y) = rest.split_once(',').unwrap_or((rest, &rest[rest.len()..]));
        document.anchor = Anchor::Golly(coordinate(text, x)?, coordinate(text, word(y))?);
    }
    if let Some(rest) = value("Gen") {
        document.generation = generation(text, word(rest))?;
    }
    Ok(())
}

pub(crate) fn generation(text: &str, part: &str) -> Result<u64> {
    let error = || Error::new(format!("`{}` is not a generation", clip(part))).cure("write a whole number below 2^64");
    part.replace(',', "").parse().map_err(|_| error().at_part(text, part))
}

/// Returns what is left of the line, where cells may begin if its line ends were lost.
fn read_header<'a>(text: &str, line: &'a str, document: &mut Document) -> Result<&'a str> {
    let mut rest = line;
    let mut size = [0; 2];
    for (number, key) in size.iter_mut().zip([['x', 'X'], ['y', 'Y']]) {
        let value = rest.strip_prefix(key).and_then(|rest| text::trim(rest).strip_prefix('=')).map(text::trim);
        let value = value.filter(|value| value.starts_with(|c: char| c.is_ascii_digit())).ok_or_else(|| {
            Error::new("the header is damaged").cure("write it as x = 3, y = 3, rule = B3/S23").at_part(text, rest)
        })?;
        let (digits, after) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
        *number = coordinate(text, digits)?;
        rest = after.trim_start_matches(|c| text::is_blank(c) || c == ',');
    }
    document.size = size.into();
    let Some(at) = rest.to_ascii_lowercase().find("rule") else {
        return Ok(if rest.contains('=') { &rest[rest.len()..] } else { rest });
    };
    let rule = rest[at + 4..].trim_start_matches(|c| text::is_blank(c) || c == '=');
    let end = if rule.ends_with('!') || rule.contains('$') { rule.find(text::is_blank) } else { None };
    let (rule, rest) = rule.split_at(end.unwrap_or(rule.len()));
    document.rule = Some(rule.trim_end_matches(',').to_string()).filter(|rule| !rule.is_empty());
    Ok(rest)
}

fn read_cells(text: &str, body: &str) -> Result<Pattern> {
    let mut pattern = Pattern::default();
    let bytes = body.as_bytes();
    let mut x = 0i64;
    let mut y = 0i64;
    let mut count = None::<i64>;
    let mut at = 0;
    let fault = |at: usize, cause: String, cure: &str| Err(Error::new(cause).cure(cure).at_part(text, &body[at..]));
    let too_long = |at| fault(at, "a run is longer than the limit of 2^62 cells".into(), "correct the number");
    while let Some(&byte) = bytes.get(at) {
        let state = match byte {
            b'b' | b'.' => 0,
            b'o' => 1,
            b'0'..=b'9' => {
                let longer = count.unwrap_or(0).checked_mul(10).filter(|&count| count < PLANE_LIMIT);
                let Some(longer) = longer else { return too_long(at) };
                count = Some(longer + i64::from(byte - b'0'));
                at = at + 1;
                continue;
            }
            b'$' => {
                x = 0;
                y = y.saturating_add(count.take().unwrap_or(1));
                at = at + 1;
                continue;
            }
            b'A'..=b'X' => byte - b'@',
            b'!' => return Ok(pattern),
            b'#' => {
                at += body[at..].find('\n').unwrap_or(body.len() - at);
                continue;
            }
            _ => {
                let mut rest = body[at..].char_indices();
                let symbol = rest.next().map_or(' ', |first| first.1);
                match (symbol, rest.find(|next| !text::is_blank(next.1) || text::is_blank(symbol))) {
                    _ if text::is_blank(symbol) => {
                        at += symbol.len_utf8();
                        continue;
                    }
                    ('p'..='y', Some((skip, low @ 'A'..='X'))) => {
                        let state = 24 * u32::from(byte - b'o') + u32::from(low as u8 - b'@');
                        let Ok(state) = u8::try_from(state) else {
                            return fault(
                                at,
                                format!("state {state} is past the limit of 255"),
                                "the highest state is written yO",
                            );
                        };
                        at += skip;
                        state
                    }
                    // Old files mark some of their live cells with other letters.
                    ('x'..='z', _) => 1,
                    _ => {
                        let cure =
                            "RLE has only numbers, b and o, . and A to X for states, $ between rows and ! at the end";
                        return fault(at, format!("`{symbol}` does not belong in RLE"), cure);
                    }
                }
            }
        };
        let run = count.take().unwrap_or(1);
        if run > PLANE_LIMIT - x || y >= PLANE_LIMIT {
            return too_long(at);
        }
        pattern.push(x, y, run as usize, state);
        x = x + run;
        at = at + 1;
    }
    match count {
        Some(_) => {
            fault(body.trim_end().len(), "the pattern breaks off after a number".into(), "copy the whole of it again")
        }
        None => Ok(pattern),
    }
}

/// What comes before the cells.
#[derive(Default)]
pub struct Header<'a> {
    /// With its suffix.
    pub rule: Option<&'a str>,
    /// The top left, in Golly's coordinates.
    pub position: Option<(i64, i64)>,
    pub generation: u64,
    /// Each of them one line.
    pub comments: &'a [String],
    pub two_states: bool,
}

/// Writes cells as they come, in reading order.
pub struct Writer<W> {
    out: W,
    two_states: bool,
    buffer: Vec<u8>,
    column: usize,
    left: i64,
    /// Where the run that is not yet written ends, and its state and length.
    at: (i64, i64),
    run: (u8, u64),
    fault: io::Result<()>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, rect: Rect, header: &Header) -> io::Result<Self> {
        if let Some((x, y)) = header.position {
            writeln!(out, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
        }
        header.comments.iter().try_for_each(|comment| writeln!(out, "#C {comment}"))?;
        let rule = header.rule.map(|rule| format!(", rule = {rule}")).unwrap_or_default();
        writeln!(out, "x = {}, y = {}{rule}", rect.width, rect.height)?;
        let two_states = header.two_states;
        let at = (rect.x, rect.y);
        Ok(Self { out, two_states, buffer: Vec::new(), column: 0, left: rect.x, at, run: (0, 0), fault: Ok(()) })
    }

    /// Adds a piece of a row. Only dead cells of it may lie outside the header's rectangle.
    pub fn row(&mut self, x: i64, y: i64, cells: &[u8]) {
        let Some(first) = cells.iter().position(|&state| state != 0) else { return };
        let last = cells.iter().rposition(|&state| state != 0).unwrap_or(first);
        if y > self.at.1 {
            self.extend(0, 0);
            self.token((y - self.at.1) as u64, b"$");
            self.at = (self.left, y);
        }
        if x + first as i64 > self.at.0 {
            self.extend(0, (x + first as i64 - self.at.0) as u64);
        }
        cells[first..=last].chunk_by(|a, b| a == b).for_each(|run| self.extend(run[0], run.len() as u64));
        self.at.0 = x + last as i64 + 1;
        if self.buffer.len() > 1 << 16 {
            self.fault = std::mem::replace(&mut self.fault, Ok(())).and_then(|()| self.out.write_all(&self.buffer));
            self.buffer.clear();
        }
    }

    #[inline]
    fn extend(&mut self, state: u8, len: u64) {
        if state == self.run.0 {
            self.run.1 += len;
            return;
        }
        match std::mem::replace(&mut self.run, (state, len)) {
            (_, 0) => {}
            (state, len) if self.two_states => self.token(len, &[if state == 0 { b'b' } else { b'o' }]),
            (0, len) => self.token(len, b"."),
            (state @ 1..=24, len) => self.token(len, &[b'@' + state]),
            (state, len) => self.token(len, &[b'o' + (state - 1) / 24, b'A' + (state - 1) % 24]),
        }
    }

    #[inline(always)]
    fn token(&mut self, count: u64, symbol: &[u8]) {
        let len = symbol.len() + if count < 10 { usize::from(count > 1) } else { count.ilog10() as usize + 1 };
        if self.column + len > LINE_LENGTH {
            self.buffer.push(b'\n');
            self.column = 0;
        }
        self.column += len;
        match count {
            1 => {}
            2..10 => self.buffer.push(b'0' + count as u8),
            _ => self.buffer.extend_from_slice(count.to_string().as_bytes()),
        }
        self.buffer.extend_from_slice(symbol);
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.extend(0, 0);
        self.token(1, b"!\n");
        self.fault?;
        self.out.write_all(&self.buffer)
    }
}

/// A grid as text, for the clipboard.
pub fn to_text(grid: &cellweave_core::internal::Grid, header: &Header) -> String {
    let mut bytes = Vec::new();
    let written = Writer::new(&mut bytes, grid.rect_at(0, 0), header).and_then(|mut writer| {
        (0..grid.height).for_each(|y| writer.row(0, y as i64, grid.row(y)));
        writer.finish()
    });
    written.map(|()| String::from_utf8_lossy(&bytes).into()).unwrap_or_default()
}
