//! Golly's macrocell format: a quadtree, one node a line, each after its quarters.

use crate::{Anchor, Cells, Document, rle, text};
use cellweave_core::Error;
use cellweave_core::internal::{Quad, Quadtree, Result};
use std::io::{self, Write};

/// The side of the largest square that fits the infinite plane is 2 to this power.
const MAX_LEVEL: u8 = 63;

pub(crate) fn read(text: &str) -> Result<Document> {
    // A macrocell file that names no rule is Life, as in Golly.
    let mut document = Document { rule: Some("B3/S23".into()), anchor: Anchor::Golly(0, 0), ..Document::default() };
    let mut tree = Quadtree::default();
    let mut nodes = Vec::<(u8, u32)>::new();
    for (line, number) in text.lines().map(text::trim).zip(1..).filter(|line| !line.0.is_empty()).skip(1) {
        let damaged = |cause: &str| Error::new(cause).cure("copy or download the file again").at_part(text, line);
        if let Some(rule) = line.strip_prefix("#R") {
            document.rule = Some(rule.trim().into());
        } else if let Some(generation) = line.strip_prefix("#G") {
            document.generation = rle::generation(text, generation.trim())?;
        } else if line.starts_with("#FRAME") {
            return Err(damaged("this file holds a timeline").cure("delete the timeline in Golly, and save it again"));
        } else if line.starts_with('#') {
            document.comments.extend(text::comment(line).map(|comment| (number, comment)));
        } else if line.starts_with(['.', '*', '$']) {
            let rows: Vec<&str> = line.strip_suffix('$').unwrap_or(line).split('$').collect();
            if rows.len() > 8 || rows.iter().any(|row| row.len() > 8 || row.contains(|c| c != '.' && c != '*')) {
                return Err(damaged("this is not a square of 8 x 8 cells"));
            }
            nodes.push((
                3,
                tree.add_cells(3, &|x, y| rows.get(y).is_some_and(|row| row.get(x..=x) == Some("*")).into()),
            ));
        } else {
            let numbers: Option<Vec<u32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
            let Some(&[level @ 1..=255, a, b, c, d]) = numbers.as_deref() else {
                return Err(damaged("this is not a node: a level from 1 to 255, and four quarters"));
            };
            let quarter = |quarter: u32| match (level as u8, quarter) {
                (_, 0) | (1, ..=255) => Ok(quarter),
                (level, _) => {
                    let node = nodes.get(quarter as usize - 1).filter(|node| node.0 == level - 1);
                    node.map(|node| node.1)
                        .ok_or_else(|| damaged(&format!("{quarter} is no earlier node of half the size")))
                }
            };
            let quarters = [quarter(a)?, quarter(b)?, quarter(c)?, quarter(d)?];
            nodes.push((level as u8, tree.add(level as u8, quarters)));
        }
    }
    let (mut level, mut root) = nodes.last().copied().unwrap_or_default();
    if nodes.iter().any(|node| node.0 > level) {
        return Err(Error::new("the file breaks off before its largest square").cure("copy or download it again"));
    }
    while level > MAX_LEVEL && root != 0 {
        let quarters = |number: u32| number.checked_sub(1).map_or([0; 4], |i| tree.quads()[i as usize].quarters);
        let parts = quarters(root).map(quarters);
        if (0..16).any(|i| i % 4 != 3 - i / 4 && parts[i / 4][i % 4] != 0) {
            return Err(Error::new("the pattern reaches past the limit of 2^62 cells from the origin")
                .cure("save an earlier generation"));
        }
        level -= 1;
        root = tree.add(level, [0, 1, 2, 3].map(|i| parts[i][3 - i]));
    }
    tree.root = root;
    Ok(Document { cells: Cells::Tree(tree), ..document })
}

/// The tree's root must be its last square, and at least 16 cells wide.
pub fn write(out: &mut impl Write, tree: &Quadtree, header: &rle::Header) -> io::Result<()> {
    writeln!(out, "[M2] (cellweave {})", env!("CARGO_PKG_VERSION"))?;
    header.rule.iter().try_for_each(|rule| writeln!(out, "#R {rule}"))?;
    writeln!(out, "#G {}", header.generation)?;
    header.comments.iter().try_for_each(|comment| writeln!(out, "#C {comment}"))?;
    let mut lines = vec![0];
    let mut written = 0;
    for (&Quad { level, quarters }, number) in tree.quads().iter().zip(1..) {
        if header.two_states && level < 3 {
            lines.push(0);
            continue;
        }
        if header.two_states && level == 3 {
            let row = |y| (0..8).map(|x| if tree.cell(number, x, y) == 0 { '.' } else { '*' }).collect::<String>();
            writeln!(out, "{}", (0..8).map(|y| row(y).trim_end_matches('.').to_owned() + "$").collect::<String>())?;
        } else {
            let [a, b, c, d] = if level == 1 { quarters } else { quarters.map(|quarter| lines[quarter as usize]) };
            writeln!(out, "{level} {a} {b} {c} {d}")?;
        }
        written += 1;
        lines.push(written);
    }
    Ok(())
}
