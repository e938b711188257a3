//! The value of one of a script's keys, read as the type that the key takes.

use crate::errors;
use crate::instance::{Instance, ScriptFunction, describe};
use cellweave_diagnostic::{Error, Result};
use rhai::{Array, Dynamic, FnPtr};

/// Bytes in a name, a colour or a description.
pub const MAX_TEXT: usize = 1 << 12;

/// A key's value, or an item of its list.
pub struct Field<'a> {
    instance: &'a Instance,
    pub key: String,
    index: Option<usize>,
    pub value: Dynamic,
}

impl<'a> Field<'a> {
    pub fn new(instance: &'a Instance, key: &str, value: Dynamic) -> Self {
        Self { instance, key: key.into(), index: None, value: value.flatten() }
    }

    pub fn british_key(&self) -> String {
        self.key.replace("neighbor", "neighbour").replace("color", "colour")
    }

    /// An error that points at the key. A value does not know where it was written, so the text is searched.
    pub fn error(&self, cause: String) -> Error {
        let text = &self.instance.script.text;
        let is_key = |&at: &usize| {
            let begins_word = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let has_colon = text[at + self.key.len()..].trim_start_matches(['"', ' ']).starts_with(':');
            let in_comment = text[..at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("//"));
            begins_word && has_colon && !in_comment
        };
        match text.rmatch_indices(&self.key).map(|(at, _)| at).find(is_key) {
            Some(at) => Error::new(cause).at_offset(text, at),
            None => Error::new(cause),
        }
    }

    fn name(&self) -> String {
        match self.index {
            Some(index) if self.key == "conditions" => format!("condition {}", index + 1),
            Some(index) => format!("item {} of `{}`", index + 1, self.key),
            None => format!("`{}`", self.key),
        }
    }

    pub fn wrong(&self, wanted: &str) -> Error {
        self.error(format!("{} is {}", self.name(), describe(&self.value))).cure(format!("make it {wanted}"))
    }

    pub fn switch(&self) -> Result<bool> {
        self.value.as_bool().map_err(|_| self.wrong("true or false"))
    }

    pub fn integer(&self, low: i64, high: i64) -> Result<i64> {
        let value = self.value.as_int().ok().filter(|value| (low..=high).contains(value));
        value.ok_or_else(|| self.wrong(&format!("a whole number from {low} to {high}")))
    }

    pub fn text(&self, limit: usize) -> Result<String> {
        let text = self.value.clone().into_string().ok().filter(|text| text.len() <= limit);
        text.ok_or_else(|| self.wrong(&format!("text in quotes, of at most {limit} bytes")))
    }

    /// As CSS writes it.
    pub fn colour(&self) -> Result<String> {
        if !self.value.is_array() {
            return self.text(MAX_TEXT);
        }
        match &self.items(3, "[r, g, b]")?[..] {
            [r, g, b] => Ok(format!("#{:02x}{:02x}{:02x}", r.integer(0, 255)?, g.integer(0, 255)?, b.integer(0, 255)?)),
            _ => Err(self.wrong("\"#rrggbb\", a CSS name, or [r, g, b]")),
        }
    }

    pub fn items(&self, limit: usize, wanted: &str) -> Result<Vec<Self>> {
        let items = self.value.clone().try_cast::<Array>().ok_or_else(|| self.wrong(wanted))?;
        if items.len() > limit {
            return Err(self.error(format!("{} has {} items, past the limit of {limit}", self.name(), items.len())));
        }
        let item = |(index, value)| Self { index: Some(index), ..Self::new(self.instance, &self.key, value) };
        Ok(items.into_iter().enumerate().map(item).collect())
    }

    pub fn function(&self, number: usize, arities: &[usize], parameters: &str) -> Result<ScriptFunction> {
        let signature = self.value.clone().try_cast::<FnPtr>().and_then(|pointer| self.instance.signature(&pointer));
        let signature =
            signature.ok_or_else(|| self.wrong(&format!("a function of {parameters}, written in this script")))?;
        let script = self.instance.script.clone();
        if !arities.contains(&signature.arity) {
            let plural = if signature.arity == 1 { "" } else { "s" };
            let error = Error::new(format!("{} takes {} parameter{plural}", self.name(), signature.arity));
            return Err(errors::at(
                error.cure(format!("make it a function of {parameters}")),
                &script.text,
                signature.position,
            ));
        }
        Ok(ScriptFunction { script, number, key: self.key.clone(), index: self.index, signature })
    }
}
