//! A script as text: its tokens, for colouring, and small edits that leave all else as it was written.
//!
//! Unlike Rhai's own reader, this takes any text, since a script is broken for most of the time that it is typed.

use cellweave_engine::Param;
use std::ops::Range;

const KEYWORDS: [&str; 16] = [
    "if", "else", "switch", "let", "const", "fn", "return", "for", "in", "while", "loop", "do", "break", "continue",
    "true", "false",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Comment,
    Text,
    Number,
    Keyword,
    /// A name before a colon.
    Key,
    /// A name before a bracket.
    Function,
    Other,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
}

/// Together they are all of the text.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (kind, length) = first_token(&text[start..])?;
        let bytes = start..start + length;
        start = bytes.end;
        Some(Token { kind, bytes })
    })
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let is_in_a_word = |c: char| c.is_alphanumeric() || c == '_';
    let end_of_word = |from: usize| text[from..].find(|c| !is_in_a_word(c)).map_or(text.len(), |end| from + end);
    Some(match text.chars().next()? {
        '/' if text.starts_with("//") => (TokenKind::Comment, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => (TokenKind::Comment, text.find("*/").map_or(text.len(), |end| end + 2)),
        quote @ ('"' | '\'' | '`') => (TokenKind::Text, end_of_text(text, quote)),
        '0'..='9' => {
            let whole = end_of_word(0);
            let fraction = text[whole..].strip_prefix('.').filter(|rest| rest.starts_with(char::is_numeric));
            let end = if fraction.is_some() { end_of_word(whole + 1) } else { whole };
            let has_signed_exponent =
                !text.starts_with("0x") && text[..end].ends_with('e') && text[end..].starts_with(['+', '-']);
            (TokenKind::Number, if has_signed_exponent { end_of_word(end + 1) } else { end })
        }
        first if is_in_a_word(first) => {
            let (word, rest) = text.split_at(end_of_word(0));
            let kind = match rest.chars().next() {
                _ if KEYWORDS.contains(&word) => TokenKind::Keyword,
                Some(':') => TokenKind::Key,
                Some('(') => TokenKind::Function,
                _ => TokenKind::Other,
            };
            (kind, word.len())
        }
        other => (TokenKind::Other, other.len_utf8()),
    })
}

/// Only text in backticks goes on past its line.
fn end_of_text(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if quote != '`' => _ = characters.next(),
            '\n' if quote != '`' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// With each param's present value as its default, wherever that is written as a plain number.
pub fn with_defaults(text: &str, params: &[Param]) -> String {
    let mut text = text.to_string();
    for param in params.iter().filter(|param| param.value != param.default) {
        let value = if param.integer { param.value.to_string() } else { format!("{:?}", param.value) };
        if let Some(bytes) = default_of(&text, &param.name) {
            text.replace_range(bytes, &value);
        }
    }
    text
}

fn default_of(text: &str, name: &str) -> Option<Range<usize>> {
    let is_code = |token: &Token| token.kind != TokenKind::Comment && !text[token.bytes.clone()].trim().is_empty();
    let code: Vec<Token> = tokens(text).filter(is_code).collect();
    let opening = ["param", "(", &format!("\"{name}\""), ","];
    let spelling = |token: &Token| &text[token.bytes.clone()];
    let call = code.windows(opening.len()).position(|tokens| tokens.iter().map(spelling).eq(opening))?;
    let argument = code[call + opening.len()..].split(|token| spelling(token) == ",").next()?;
    let bytes = argument.first()?.bytes.start..argument.last()?.bytes.end;
    text[bytes.clone()].parse::<f64>().is_ok().then_some(bytes)
}

#[test]
fn defaults_are_written_in_and_nothing_else_changes() {
    let param =
        |name: &str, value, integer| Param { name: name.into(), default: 9.0, value, low: 0.0, high: 9.0, integer };
    let text =
        "// param(\"a\", 1, 0, 9)\nparam(\"a\", -1, 0, 9); param( \"b\" , 2.5e-3, 0.0, 9.0); param(\"c\", 1 + 1, 0, 9)";
    let params = [param("a", 4.0, true), param("b", 1.0, false), param("c", 3.0, true)];
    assert_eq!(with_defaults(text, &params), text.replace("-1", "4").replace("2.5e-3", "1.0"));
}

#[test]
fn any_text_is_covered_by_its_tokens() {
    let text = "#{ é: \"a\\\"ü\", n in 1..=2.5 /* x */ count(3) 'open\n`two\nlines \\";
    for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
        assert_eq!(tokens(&text[..end]).map(|token| &text[token.bytes]).collect::<String>(), text[..end]);
    }
    let numbers = tokens(text).filter(|token| token.kind == TokenKind::Number).map(|token| &text[token.bytes]);
    assert_eq!(Vec::from_iter(numbers), ["1", "2.5", "3"]);
}
