//! Files as people really save them, to plain text.

use cellweave_core::Error;
use cellweave_core::internal::Result;
use std::io::Read;

/// The most bytes that are read from a file, after unzipping.
pub const MAX_BYTES: u64 = 2 << 30;

/// Reads a stream whole, up to `limit` bytes.
pub fn read_all(from: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(Error::new(format!("it is larger than the limit of {} MB", limit >> 20))
            .cure("check that it is the right file"));
    }
    Ok(bytes)
}

/// Unzips what is gzipped, and passes on the rest.
pub fn unzip(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::new("this is a zip archive or a spreadsheet").cure("unpack it, or save the sheet as CSV"));
    }
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    read_all(flate2::read::MultiGzDecoder::new(&bytes[..]), MAX_BYTES)
        .map_err(|error| error.during("it cannot be unzipped").cure("copy or download the file again"))
}

/// Text with `\n` line ends, from UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let encoding = encoding_rs::Encoding::for_bom(&bytes).map(|found| found.0).or(match bytes[..] {
        [1..=127, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..=127, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    });
    let mut text = match encoding {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => {
            String::from_utf8(bytes).unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into())
        }
    };
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    if text.contains('\0') {
        return Err(Error::new("this is not a text file, nor in a binary format that is known")
            .cure("check that it is the right file"));
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(unfence(if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').into() } else { text }))
}

/// Takes off the marks that set code apart in a chat or a forum, and keeps the numbers of the lines.
fn unfence(text: String) -> String {
    let body = trim(&text);
    let fence = |rest: &str| rest.find('\n').unwrap_or(0);
    let markdown = body.strip_prefix("```").and_then(|rest| rest[fence(rest)..].strip_suffix("```"));
    match markdown.or_else(|| body.strip_prefix("[code]")?.strip_suffix("[/code]")) {
        Some(inner) => format!("{}{inner}", &text[..text.len() - text.trim_start_matches(is_blank).len()]),
        None => text,
    }
}

/// White space, and the invisible characters that come along from web pages.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Short enough to quote in a message.
pub fn clip(text: &str) -> String {
    text.chars().take(60).collect()
}

/// The comment that a `#C` line holds.
pub(crate) fn comment(line: &str) -> Option<String> {
    line.strip_prefix("#C ").map(String::from)
}
