//! Golly's macrocell format: a quadtree, one node a line, each after its quarters.

use crate::comment::Comment;
use crate::pattern_file::{Anchor, Content, Header, PatternFile, generation, rule_at_start};
use crate::text;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Quad, Quadtree, past_the_plane};
use std::io::{self, Write};

/// The side of the largest square that fits the infinite plane is 2 to this power.
const MAX_LEVEL: u8 = 63;
/// With two states, squares of 8 x 8 are drawn with dots and stars.
const DRAWN_LEVEL: u8 = 3;

/// A node of the file, and its number in the tree, where equal ones are one.
#[derive(Clone, Copy, Default)]
struct Node {
    level: u8,
    number: u32,
}

pub(crate) fn read(text: &str) -> Result<PatternFile> {
    // A macrocell file that names no rule is Life, as in Golly.
    let mut file = PatternFile { rule: Some("B3/S23".into()), anchor: Anchor::Golly(0, 0), ..PatternFile::default() };
    let mut tree = Quadtree::default();
    let mut nodes = Vec::new();
    for (line, number) in text.lines().map(text::trim).zip(1..).filter(|(line, _)| !line.is_empty()).skip(1) {
        let damaged = |cause: String| Error::new(cause).cure("copy or download the file again").at_part(text, line);
        if let Some(rule) = line.strip_prefix("#R") {
            file.rule = rule_at_start(rule);
        } else if let Some(value) = line.strip_prefix("#G") {
            file.generation = generation(text, value.trim())?;
        } else if line.starts_with("#FRAME") {
            let error =
                Error::new("this file holds a timeline").cure("delete the timeline in Golly, and save it again");
            return Err(error.at_part(text, line));
        } else if line.starts_with('#') {
            file.comments.extend(Comment::read(line, number));
        } else if line.starts_with(['.', '*', '$']) {
            nodes.push(read_drawn(line, &mut tree).map_err(damaged)?);
        } else {
            nodes.push(read_node(line, &nodes, &mut tree).map_err(damaged)?);
        }
    }
    let root = nodes.last().copied().unwrap_or_default();
    if nodes.iter().any(|node| node.level > root.level) {
        return Err(Error::new("the file breaks off before its largest square").cure("copy or download it again"));
    }
    tree.root = root.number;
    for level in (MAX_LEVEL + 1..=root.level).rev() {
        if !tree.crop_root(level) {
            return Err(past_the_plane().cure("save an earlier generation"));
        }
    }
    Ok(PatternFile { content: Content::Tree(tree), ..file })
}

fn read_drawn(line: &str, tree: &mut Quadtree) -> Result<Node, String> {
    let rows: Vec<&str> = line.strip_suffix('$').unwrap_or(line).split('$').collect();
    if rows.len() > 8 || rows.iter().any(|row| row.len() > 8 || row.contains(|c| c != '.' && c != '*')) {
        return Err("this is not a square of 8 x 8 cells".into());
    }
    let cell = |x: usize, y: usize| rows.get(y).is_some_and(|row| row.get(x..=x) == Some("*")).into();
    Ok(Node { level: DRAWN_LEVEL, number: tree.add_cells(DRAWN_LEVEL, &cell) })
}

fn read_node(line: &str, earlier: &[Node], tree: &mut Quadtree) -> Result<Node, String> {
    let numbers: Option<Vec<u32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some(&[level @ 1..=255, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err("this is not a node: a level from 1 to 255, and four quarters".into());
    };
    let level = level as u8;
    let quarter = |written: u32| {
        let is_state = level == 1 && written <= 255;
        if written == 0 || is_state {
            return Ok(written);
        }
        let node = earlier.get(written as usize - 1).filter(|node| node.level == level - 1);
        node.map(|node| node.number).ok_or_else(|| format!("{written} is no earlier node of half the size"))
    };
    Ok(Node { level, number: tree.add(level, [quarter(nw)?, quarter(ne)?, quarter(sw)?, quarter(se)?]) })
}

/// The tree's root must be its last square, and at least 16 cells wide.
pub fn write(out: &mut impl Write, tree: &Quadtree, header: &Header) -> io::Result<()> {
    writeln!(out, "[M2] (cellweave {})", env!("CARGO_PKG_VERSION"))?;
    if let Some(rule) = &header.rule {
        writeln!(out, "#R {rule}")?;
    }
    writeln!(out, "#G {}", header.generation)?;
    for comment in &header.comments {
        writeln!(out, "{}", comment.hash_line())?;
    }
    // For each of the tree's numbers, its number in the file.
    let mut in_file = vec![0];
    let mut written = 0;
    for (&Quad { level, quarters }, number) in tree.quads().iter().zip(1..) {
        if header.two_states && level < DRAWN_LEVEL {
            in_file.push(0);
            continue;
        }
        if header.two_states && level == DRAWN_LEVEL {
            let row = |y| (0..8).map(|x| if tree.cell(number, x, y) == 0 { '.' } else { '*' }).collect::<String>();
            writeln!(out, "{}", (0..8).map(|y| row(y).trim_end_matches('.').to_owned() + "$").collect::<String>())?;
        } else {
            let [nw, ne, sw, se] =
                if level == 1 { quarters } else { quarters.map(|quarter| in_file[quarter as usize]) };
            writeln!(out, "{level} {nw} {ne} {sw} {se}")?;
        }
        written += 1;
        in_file.push(written);
    }
    Ok(())
}
