//! The extended Wechsler format, which is the body of an apgcode, and the names that Life's objects have by it.
//!
//! Cells are cut into strips five rows high, parted by `z`. Each column of a strip is one digit of base 32, whose
//! lowest bit is the top cell. Two empty columns are `w`, three are `x`, and from 4 to 39 are `y` and a digit of base 36.

use cellweave_engine::{Rect, Sparse};

const STRIP: i64 = 5;
/// As in Catagolue.
const MAX_LENGTH: usize = 1280;
const LONGEST_GAP: u32 = 39;
/// A larger box has too long a code, however empty it is.
const MAX_SIDE: i64 = MAX_LENGTH as i64 * LONGEST_GAP as i64;

const LIFE_NAMES: [(&str, &str); 24] = [
    ("xs4_33", "block"),
    ("xp2_7", "blinker"),
    ("xs6_696", "beehive"),
    ("xq4_153", "glider"),
    ("xs7_2596", "loaf"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs4_252", "tub"),
    ("xs8_6996", "pond"),
    ("xs7_25ac", "long boat"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xs6_25a4", "barge"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_69ic", "mango"),
    ("xs7_178c", "eater 1"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp15_4r4z4r4", "pentadecathlon"),
];

pub fn name_in_life(apgcode: &str) -> Option<&'static str> {
    LIFE_NAMES.iter().find(|(code, _)| *code == apgcode).map(|(_, name)| *name)
}

fn digit(value: u32) -> char {
    char::from_digit(value, 36).expect("it is below 36")
}

/// Of the cells as they lie, unless it would be too long.
pub fn wechsler(cells: &Sparse) -> Option<String> {
    let bounds = cells.bounds().filter(|bounds| bounds.width.max(bounds.height) <= MAX_SIDE)?;
    let mut code = String::new();
    for top in (bounds.y..bounds.bottom()).step_by(STRIP as usize) {
        if top > bounds.y {
            code.push('z');
        }
        let mut columns = vec![0; bounds.width as usize];
        for (_, cell) in cells.within(Rect { y: top, height: STRIP, ..bounds }) {
            columns[(cell.x - bounds.x) as usize] |= 1 << (cell.y - top);
        }
        let mut gap = 0;
        for column in columns {
            if column == 0 {
                gap += 1;
                continue;
            }
            push_gap(&mut code, gap);
            code.push(digit(column));
            gap = 0;
        }
        if code.len() > MAX_LENGTH {
            return None;
        }
    }
    Some(code)
}

fn push_gap(code: &mut String, mut gap: u32) {
    while gap > 0 {
        let part = gap.min(LONGEST_GAP);
        match part {
            1 => code.push('0'),
            2 => code.push('w'),
            3 => code.push('x'),
            _ => code.extend(['y', digit(part - 4)]),
        }
        gap -= part;
    }
}
