//! The suffixes with which Golly's rules name a bounded world, as in `B3/S23:T64,48`.

use crate::text::clip;
use cellweave_core::internal::{Join, Result};
use cellweave_core::{Edges, Error};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub width: usize,
    pub height: usize,
    pub edges: Edges,
}

/// A rule without its suffix, and the world that the suffix gives.
pub fn split(rule: &str) -> Result<(&str, Option<Bounds>)> {
    let Some((name, suffix)) = rule.split_once(':') else { return Ok((rule, None)) };
    let refuse = |why: &str, cure: &str| Error::new(format!("the suffix `:{}` {why}", clip(suffix))).cure(cure);
    let bad = || refuse("is not a world", "write one like :P30,20 :T30,20 :T30+5,20 :K30*,20 :C30,20 or :S30");
    let spelt = suffix.replace(' ', "").to_uppercase();
    let (kind, sides) = spelt.split_at_checked(1).ok_or_else(bad)?;
    let side = |text: &str| -> Option<(usize, bool, i64)> {
        let (size, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let shift = rest.strip_prefix('*').unwrap_or(rest);
        let amount: i32 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        Some((size.parse::<u32>().ok()? as usize, shift.len() < rest.len(), amount.into()))
    };
    let (first, second) = sides.split_once(',').map_or((sides, None), |(first, second)| (first, Some(second)));
    let (width, twisted, x) = side(first).ok_or_else(bad)?;
    let (height, sideways, y) = second.map_or(Some((width, false, 0)), side).ok_or_else(bad)?;
    if (width, height) == (0, 0) && ["P", "T"].contains(&kind) {
        return Ok((name, None));
    }
    if width == 0 || height == 0 {
        let why = "is a tube or strip of infinite length, which is not supported";
        return Err(refuse(why, "choose a finite world with --size and --edges"));
    }
    let edges = match (kind, twisted, sideways, x, y) {
        ("P", false, false, 0, 0) => Edges::Dead,
        ("T", false, false, 0, 0) => Edges::Torus,
        ("T", false, false, 0, _) | ("T", false, false, _, 0) => Edges::Golly(Join::Shifted { x, y }),
        // As in Golly, only a side of even length can be shifted, and any shift is one cell.
        ("K", true, false, _, 0) if x == 0 || width % 2 == 1 => Edges::Klein,
        ("K", true, false, _, 0) => Edges::Golly(Join::Twisted { sideways: false, shifted: true }),
        ("K", false, _, 0, _) => Edges::Golly(Join::Twisted { sideways: true, shifted: y != 0 && height % 2 == 0 }),
        ("C", false, false, 0, 0) => Edges::Golly(Join::CrossSurface),
        ("S", false, false, 0, 0) if width == height => Edges::Golly(Join::Sphere),
        _ => return Err(bad()),
    };
    Ok((name, Some(Bounds { width, height, edges })))
}

/// The suffix for a world. Edges that Golly lacks get its plain bounded plane.
pub fn write(Bounds { width: w, height: h, edges }: Bounds) -> String {
    match edges {
        Edges::Infinite => String::new(),
        Edges::Torus => format!(":T{w},{h}"),
        Edges::Klein => format!(":K{w}*,{h}"),
        Edges::Golly(Join::Shifted { x, y: 0 }) => format!(":T{w}{x:+},{h}"),
        Edges::Golly(Join::Shifted { y, .. }) => format!(":T{w},{h}{y:+}"),
        Edges::Golly(Join::Twisted { sideways, shifted }) => {
            let twist = if shifted { "*+1" } else { "*" };
            if sideways { format!(":K{w},{h}{twist}") } else { format!(":K{w}{twist},{h}") }
        }
        Edges::Golly(Join::CrossSurface) => format!(":C{w},{h}"),
        Edges::Golly(Join::Sphere) => format!(":S{w}"),
        _ => format!(":P{w},{h}"),
    }
}

pub fn golly_lacks(edges: Edges) -> bool {
    matches!(edges, Edges::Rim | Edges::Cylinder | Edges::Globe)
}
