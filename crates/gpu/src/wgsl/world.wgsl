// What every shader knows of its world.

const WIDTH: i32 = $WIDTH;
const HEIGHT: i32 = $HEIGHT;
const SIZE = vec2(WIDTH, HEIGHT);
const RIM: i32 = $RIM;
const NOWHERE = vec2<i32>(-1, -1);
// Of a cell that a histogram leaves out.
const NO_BIN = 256u;

@group(0) @binding(0) var<storage, read> given: array<u32>;
@group(0) @binding(1) var<storage, read> tables: array<u32>;

// The one that is being worked out.
var<private> cell: vec2<i32>;

fn top_row() -> i32 {
    return i32(given[0]);
}

fn parity() -> i32 {
    return i32(given[1]);
}

fn given_pair(first: u32) -> vec2<u32> {
    return vec2(given[first], given[first + 1u]);
}

fn key_of_the_row(nth: u32) -> vec2<u32> {
    return given_pair($FIRST_KEYu + 2u * ($KEYSu * u32(cell.y - top_row()) + nth));
}

// How many whole worlds away a place lies.
fn laps(place: vec2<i32>) -> vec2<i32> {
    return select(place / SIZE, -((SIZE - 1 - place) / SIZE), place < vec2(0));
}

fn wrapped(place: vec2<i32>) -> vec2<i32> {
    return place - laps(place) * SIZE;
}

fn mirrored(at: i32, side: i32, crossings: i32) -> i32 {
    return select(at, side - 1 - at, (crossings & 1) == 1);
}

fn is_inside(place: vec2<i32>, margin: i32) -> bool {
    return all(place >= vec2(margin)) && all(place < SIZE - margin);
}

// The cell that a place stands for, or NOWHERE.
fn resolved(place: vec2<i32>) -> vec2<i32> {
    if is_inside(place, 0) {
        return place;
    }
    let x = place.x;
    let y = place.y;
    let across = laps(place).x;
    let down = laps(place).y;
    return $BEYOND;
}

// Of a cell of the world.
fn is_land(place: vec2<i32>) -> bool {
    return $IS_LAND;
}

fn is_habitable(place: vec2<i32>) -> bool {
    if !is_inside(place, RIM) {
        return false;
    }
    return is_land(place);
}

// By its bits, since a shader may assume that no float is NaN.
fn is_missing(bits: u32) -> bool {
    return (bits & 0x7fffffffu) > 0x7f800000u;
}

// It rises with the float, and is the same for 0 and -0.
fn key_of_a_float(bits: u32) -> u32 {
    return select(bits | 0x80000000u, ~bits, bits > 0x80000000u);
}
