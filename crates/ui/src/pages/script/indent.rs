//! Moves whole lines in or out, as Tab and Shift+Tab do.

use std::ops::Range;

const INDENT: &str = "    ";

#[derive(Clone, Copy)]
pub enum Shift {
    In,
    Out,
}

/// Shifts each line that a selection touches, and gives the selection of those. Both are in bytes.
pub fn shift_lines(text: &mut String, selection: Range<usize>, shift: Shift) -> Range<usize> {
    let start = text[..selection.start].rfind('\n').map_or(0, |end_of_previous| end_of_previous + 1);
    let ends_a_line = text[selection.clone()].ends_with('\n');
    let rest_of_the_line = text[selection.end..].find('\n').unwrap_or(text.len() - selection.end);
    let end = if ends_a_line { selection.end } else { selection.end + rest_of_the_line };
    let shifted: String = text[start..end].split_inclusive('\n').map(|line| shift_line(line, shift)).collect();
    text.replace_range(start..end, &shifted);
    start..start + shifted.len()
}

fn shift_line(line: &str, shift: Shift) -> String {
    let spaces = line.bytes().take(INDENT.len()).take_while(|&byte| byte == b' ').count();
    match shift {
        Shift::In if line.trim().is_empty() => line.into(),
        Shift::In => format!("{INDENT}{line}"),
        Shift::Out => line.strip_prefix('\t').unwrap_or(&line[spaces..]).into(),
    }
}
