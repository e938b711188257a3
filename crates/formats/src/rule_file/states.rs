//! `@COLORS` and `@NAMES`. As in Golly, a line that says nothing of a state that exists is passed over.

use crate::text;

type Rgb = [u8; 3];

/// What Golly draws a table's states in, unless the file says otherwise.
const DEAD: Rgb = [48, 48, 48];
const FIRST_LIVE: Rgb = [255, 0, 0];
const LAST_LIVE: Rgb = [255, 255, 0];

/// One for each state.
pub fn colours<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<String> {
    let mut colours = vec![DEAD; states];
    blend(&mut colours[1..], FIRST_LIVE, LAST_LIVE);
    for line in lines {
        let words = line.split(|c| text::is_blank(c) || c == ',').filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => blend(&mut colours[1..], [r, g, b], [last_r, last_g, last_b]),
            [state, r, g, b, ..] if usize::from(state) < states => colours[usize::from(state)] = [r, g, b],
            _ => {}
        }
    }
    colours.into_iter().map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}")).collect()
}

fn blend(colours: &mut [Rgb], first: Rgb, last: Rgb) {
    let steps = (colours.len() - 1).max(1);
    for (step, colour) in colours.iter_mut().enumerate() {
        let channel = |i: usize| (usize::from(first[i]) * (steps - step) + usize::from(last[i]) * step) / steps;
        *colour = [0, 1, 2].map(|i| channel(i) as u8);
    }
}

/// Up to the last state that has one.
pub fn names<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<String> {
    let mut names = Vec::new();
    for (state, name) in lines.filter_map(|line| line.split_once(text::is_blank)) {
        if let Some(state) = state.parse::<usize>().ok().filter(|&state| state < states) {
            names.resize(names.len().max(state + 1), String::new());
            names[state] = text::trim(name).into();
        }
    }
    names
}
