//! The ways in which a TIFF's strips and tiles are packed.

use cellweave_diagnostic::{Error, Result};
use ruzstd::decoding::StreamingDecoder;
use std::io::{self, Read};
use weezl::{BitOrder, LzwStatus};

pub const REWRITE: &str = "write it again with gdal_translate -b 1 -co COMPRESS=DEFLATE IN OUT.tif";

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstandard,
}

impl Compression {
    pub fn of(code: u16) -> Result<Self> {
        let lacking = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "its kind of",
        };
        Err(Error::new(format!("{lacking} compression is not supported")).cure(REWRITE))
    }

    pub fn takes_a_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstandard)
    }

    /// Fills `out` from the start of what is packed.
    pub fn unpack(self, mut packed: &[u8], out: &mut [u8]) -> io::Result<()> {
        match self {
            Self::None => packed.read_exact(out),
            Self::Lzw => lzw(packed, out),
            Self::Deflate => flate2::bufread::ZlibDecoder::new(packed).read_exact(out),
            Self::PackBits => pack_bits(packed, out),
            Self::Zstandard => StreamingDecoder::new(packed).map_err(io::Error::other)?.read_exact(out),
        }
    }
}

fn lzw(mut packed: &[u8], mut out: &mut [u8]) -> io::Result<()> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    while !out.is_empty() {
        let step = decoder.decode_bytes(packed, out);
        packed = &packed[step.consumed_in..];
        out = &mut out[step.consumed_out..];
        let is_stuck = step.consumed_in + step.consumed_out == 0 && !matches!(step.status, Ok(LzwStatus::Ok));
        if !out.is_empty() && (is_stuck || matches!(step.status, Ok(LzwStatus::Done) | Err(_))) {
            return Err(step.status.map_or_else(io::Error::other, |_| io::ErrorKind::UnexpectedEof.into()));
        }
    }
    Ok(())
}

/// A byte says how many bytes follow as they are, or how often the next one is repeated.
fn pack_bits(mut packed: &[u8], mut out: &mut [u8]) -> io::Result<()> {
    let mut byte = [0];
    while !out.is_empty() {
        packed.read_exact(&mut byte)?;
        let code = byte[0] as i8;
        if code == i8::MIN {
            continue;
        }
        let length = (usize::from(code.unsigned_abs()) + 1).min(out.len());
        let (run, rest) = out.split_at_mut(length);
        if code >= 0 {
            packed.read_exact(run)?;
        } else {
            packed.read_exact(&mut byte)?;
            run.fill(byte[0]);
        }
        out = rest;
    }
    Ok(())
}
