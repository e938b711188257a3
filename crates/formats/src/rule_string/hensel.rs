//! Alan Hensel's letters for the ways that a number of live neighbours can lie around a cell.
//!
//! A *block* is 3 x 3 cells as nine bits, read row by row from the highest bit down.

/// The cell itself, in a block.
pub const CENTRE: usize = 0b000_010_000;

/// The neighbours' bits, clockwise from the north.
const RING: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];

/// For 1 to 4 neighbours, each letter with one of its arrangements around the ring. Those for 5 to 7 are the same
/// with live and dead exchanged.
#[rustfmt::skip]
const LETTERS: [&[(char, u8)]; 5] = [
    &[],
    &[('c', 0x02), ('e', 0x01)],
    &[('a', 0x03), ('c', 0x0a), ('e', 0x05), ('i', 0x11), ('k', 0x09), ('n', 0x22)],
    &[('a', 0x07), ('c', 0x2a), ('e', 0x15), ('i', 0x0e), ('j', 0x0d), ('k', 0x25), ('n', 0x0b), ('q', 0x23),
      ('r', 0x13), ('y', 0x29)],
    &[('a', 0x0f), ('c', 0xaa), ('e', 0x55), ('i', 0x1b), ('j', 0x35), ('k', 0x2d), ('n', 0x2e), ('q', 0x27),
      ('r', 0x17), ('t', 0x39), ('w', 0x36), ('y', 0x2b), ('z', 0x33)],
];

/// The letters that a number of neighbours has.
pub fn letters(count: usize) -> String {
    LETTERS[count.min(8 - count)].iter().map(|letter| letter.0).collect()
}

/// A block's number of neighbours, and its letter unless that number is 0 or 8.
pub fn classify(block: usize) -> (usize, Option<char>) {
    let ring = RING.iter().rfold(0u8, |ring, bit| ring << 1 | (block >> bit & 1) as u8);
    let count = ring.count_ones() as usize;
    let ring = if count > 4 { !ring } else { ring };
    let mirrored = ring.reverse_bits().rotate_left(1);
    let matches = |shape: u8| (0..4).any(|turn| [ring, mirrored].contains(&shape.rotate_left(2 * turn)));
    (count, LETTERS[count.min(8 - count)].iter().find(|letter| matches(letter.1)).map(|letter| letter.0))
}
