//! The `.wgsl` files are the fixed parts of shaders, in which a word in `$CAPITALS` is a blank.

use std::fmt::Display;

pub fn filled(template: &str, blanks: &[(&str, &dyn Display)]) -> String {
    blanks.iter().fold(template.into(), |text, (name, value)| text.replace(&format!("${name}"), &value.to_string()))
}
