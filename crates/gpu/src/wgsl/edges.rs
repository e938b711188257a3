//! What lies past the border, as [`Edges::resolve`] has it.

use crate::plane::Layout;
use cellweave_engine::{Edges, Join};

/// The cell that `x` and `y` stand for, where they lie `across` and `down` whole worlds away.
pub fn beyond(layout: &Layout) -> String {
    let flipped_x = |laps: &str, shift: bool| format!("mirrored(x, WIDTH - {}, {laps})", u8::from(shift));
    let flipped_y = |laps: &str, shift: bool| format!("mirrored(y, HEIGHT - {}, {laps})", u8::from(shift));
    let reflection = format!("vec2({}, {})", flipped_x("across", false), flipped_y("down", false));
    let place = match layout.edges {
        Edges::Dead | Edges::Rim | Edges::Infinite => return "NOWHERE".into(),
        Edges::Cylinder => return "select(NOWHERE, wrapped(place), down == 0)".into(),
        Edges::Torus => "place".into(),
        Edges::Klein => format!("vec2({}, y)", flipped_x("down", false)),
        Edges::Globe => format!("vec2(x + (down & 1) * (WIDTH / 2), {})", flipped_y("down", false)),
        Edges::Mirror => reflection,
        Edges::Golly(Join::Shifted { x, y }) => {
            let (dx, dy) = (x.rem_euclid(layout.size.width as i64), y.rem_euclid(layout.size.height as i64));
            format!("vec2(x + down * {dx}, y + across * {dy})")
        }
        Edges::Golly(Join::Twisted { sideways: false, shifted }) => format!("vec2({}, y)", flipped_x("down", shifted)),
        Edges::Golly(Join::Twisted { sideways: true, shifted }) => format!("vec2(x, {})", flipped_y("across", shifted)),
        Edges::Golly(Join::CrossSurface) => {
            format!("vec2({}, {})", flipped_x("down", false), flipped_y("across", false))
        }
        Edges::Golly(Join::Sphere) => format!("select({reflection}, {reflection}.yx, ((across + down) & 1) == 1)"),
    };
    format!("wrapped({place})")
}
