//! Rhai's errors in a rule author's words.

use cellweave_core::Error;
use rhai::{EvalAltResult, ParseError, Position};

const OWN_FUNCTIONS: [&str; 13] = [
    "count",
    "chance",
    "random",
    "param",
    "width",
    "height",
    "map_value",
    "map_within",
    "is_water",
    "is_coast",
    "clamp",
    "modulo",
    "pow",
];

/// The cure for an unknown name: the nearest known one, or else the list.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let unknown: String = unknown.to_lowercase().chars().take(100).collect();
    let distances = known.iter().map(|name| (strsim::osa_distance(&unknown, name), name));
    match distances.min().filter(|(distance, name)| *distance <= (name.len().max(unknown.len()) / 2).max(2)) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".into(),
        None => format!("choose from {}", known.join(", ")),
    }
}

pub fn at(error: Error, text: &str, position: Position) -> Error {
    match position.line() {
        Some(line) => error.at(text, line, position.position().unwrap_or(1)),
        None => error,
    }
}

pub fn parse(ParseError(kind, position): ParseError, text: &str) -> Error {
    let error = Error::new(format!("syntax error: {kind}"));
    let line = text.lines().nth(position.line().unwrap_or(1) - 1).unwrap_or_default();
    let rest: String = line.chars().skip(position.position().unwrap_or(1).saturating_sub(1)).take(10).collect();
    let error = match ["import", "export", "eval"].iter().find(|word| rest.starts_with(**word)) {
        Some(word) => Error::new(format!("`{word}` is not allowed: a script cannot read files or run other code"))
            .cure("put everything that the ruleset needs in this one file"),
        None if error.cause().contains("reserved") => {
            error.cure("Rhai keeps that word for itself; choose another name")
        }
        None if rest.starts_with(['“', '”', '‘', '’']) => {
            error.cure("replace the curly quotes with straight ones: \"")
        }
        None => error.cure("check the commas, brackets and spelling here and just before"),
    };
    at(error, text, position)
}

/// `place` is where to point if Rhai does not say, and `captured` names the variables of the function that ran.
pub fn run(error: &EvalAltResult, text: &str, place: Position, captured: &[String]) -> Error {
    use EvalAltResult::*;
    let mut inner = error;
    let mut position = if error.position().is_none() { place } else { error.position() };
    while let ErrorInFunctionCall(_, _, cause, _) = inner {
        inner = cause;
        position = if inner.position().is_none() { position } else { inner.position() };
    }
    let changes = |what: String| {
        Error::new(format!("it changes {what}, which is a constant or was captured from outside the function"))
            .cure("a function must give the same result every time; change a copy, made with `let` inside it")
    };
    let words = inner.to_string();
    let words = words.rsplit_once(" (line ").map_or(&words[..], |(words, _)| words);
    let words: String = words.trim_start_matches("Runtime error: ").chars().take(500).collect();
    let error = match inner {
        ErrorRuntime(value, _) if value.is::<Error>() => value.clone_cast(),
        ErrorTerminated(..) => {
            Error::new("it was stopped at the limit on operations").cure("look for a loop that never ends")
        }
        ErrorStackOverflow(_) => {
            Error::new("its calls nest past the limit").cure("look for a function that calls itself for ever")
        }
        ErrorAssignmentToConstant(name, _) if !name.is_empty() => changes(format!("`{name}`")),
        ErrorAssignmentToConstant(..) | ErrorNonPureMethodCallOnConstant(..) if captured.is_empty() => {
            changes("a value".into())
        }
        ErrorAssignmentToConstant(..) | ErrorNonPureMethodCallOnConstant(..) => {
            changes(format!("`{}`", captured.join("` or `")))
        }
        ErrorVariableNotFound(name, _) => Error::new(format!("there is no variable `{name}`"))
            .cure("check its spelling, and define it before it is used; a named fn sees a top-level const, but no let"),
        ErrorFunctionNotFound(signature, _) => {
            let name = signature.split(' ').next().unwrap_or_default();
            let known = OWN_FUNCTIONS.into_iter().chain(crate::maths::FUNCTIONS.map(|function| function.0));
            let cure = match suggestion(name, known.clone()) {
                nearest if nearest.ends_with('?') && name.len() > 2 && !known.clone().any(|known| known == name) => {
                    nearest
                }
                _ => "check the number and the types of its arguments; .to_int() makes an integer of a float or a bool"
                    .into(),
            };
            Error::new(format!(
                "there is no function `{}`",
                signature.replace("i64", "integer").replace("f64", "float")
            ))
            .cure(cure)
        }
        ErrorArithmetic(..) if words.to_lowercase().contains("zero") => {
            Error::new(words).cure("test for that case first, with if and else")
        }
        _ => Error::new(words),
    };
    at(error, text, position)
}
