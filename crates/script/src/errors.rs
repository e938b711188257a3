//! Rhai's errors in a rule author's words.

use crate::{engine, maths};
use cellweave_diagnostic::{Cure, Error, Place};
use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};

/// The most characters that are quoted of what a script throws.
const MAX_THROWN: usize = 500;

pub fn at(error: Error, text: &str, position: Position) -> Error {
    match position.line() {
        Some(line) => error.placed(&Place::at(text, line, position.position().unwrap_or(1))),
        None => error,
    }
}

pub fn parse(ParseError(kind, position): ParseError, text: &str) -> Error {
    let line = text.lines().nth(position.line().unwrap_or(1) - 1).unwrap_or_default();
    let from_fault: String = line.chars().skip(position.position().unwrap_or(1).saturating_sub(1)).take(10).collect();
    if let Some(word) = ["import", "export", "eval"].into_iter().find(|word| from_fault.starts_with(word)) {
        let error = Error::new(format!("`{word}` is not allowed: a script cannot read files or run other code"));
        return at(error.cure("put everything that the ruleset needs in this one file"), text, position);
    }
    let cure = if matches!(*kind, ParseErrorType::Reserved(_)) {
        "Rhai keeps that word for itself; choose another name"
    } else if from_fault.starts_with(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones: \""
    } else {
        "check the commas, brackets and spelling here and just before"
    };
    at(Error::new(format!("syntax error: {kind}")).cure(cure), text, position)
}

/// `position` is where to point if Rhai does not say, and `captured` names the variables of the function that ran.
pub fn run(mut error: EvalAltResult, text: &str, mut position: Position, captured: &[String]) -> Error {
    // The innermost fault is the real one, and the innermost place that is known is the nearest to it.
    loop {
        let own = error.take_position();
        if !own.is_none() {
            position = own;
        }
        match error {
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => error = *inner,
            innermost => return at(explain(innermost, captured), text, position),
        }
    }
}

fn explain(error: EvalAltResult, captured: &[String]) -> Error {
    use EvalAltResult::*;
    match error {
        ErrorRuntime(value, _) if value.is::<Error>() => value.cast(),
        ErrorRuntime(value, _) if !value.is_unit() => {
            Error::new(value.to_string().chars().take(MAX_THROWN).collect::<String>())
        }
        ErrorTerminated(..) => {
            Error::limit("it was stopped at the limit on operations").cure("look for a loop that never ends")
        }
        ErrorStackOverflow(_) => {
            Error::limit("its calls nest past the limit").cure("look for a function that calls itself for ever")
        }
        ErrorAssignmentToConstant(name, _) if !name.is_empty() => changes(&[name]),
        ErrorAssignmentToConstant(..) | ErrorNonPureMethodCallOnConstant(..) => changes(captured),
        ErrorVariableNotFound(name, _) => Error::new(format!("there is no variable `{name}`"))
            .cure("check its spelling, and define it before it is used; a named fn sees a top-level const, but no let"),
        ErrorFunctionNotFound(signature, _) => unknown_function(&signature),
        ErrorArithmetic(cause, _) => Error::new(cause).cure("test for that case first, with if and else"),
        other => Error::new(other.to_string().chars().take(MAX_THROWN).collect::<String>()),
    }
}

/// A function has changed one of these variables.
fn changes(names: &[String]) -> Error {
    let what = if names.is_empty() { "a value".into() } else { format!("`{}`", names.join("` or `")) };
    Error::new(format!("it changes {what}, which is a constant or was captured from outside the function"))
        .cure("a function must give the same result every time; change a copy, made with `let` inside it")
}

/// `signature` is a name with the types of its arguments, as in `cont (i64)`.
fn unknown_function(signature: &str) -> Error {
    let name = signature.split(' ').next().unwrap_or_default();
    let known: Vec<&str> = engine::FUNCTIONS.into_iter().chain(maths::names()).collect();
    let is_misspelt = name.len() > 2 && !known.contains(&name);
    let cure = Cure::nearest(name, known).filter(|_| is_misspelt).unwrap_or_else(|| {
        "check the number and the types of its arguments; .to_int() makes an integer of a float or a bool".into()
    });
    let signature = signature.replace("i64", "integer").replace("f64", "float");
    Error::new(format!("there is no function `{signature}`")).cure(cure)
}
