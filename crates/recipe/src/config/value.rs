//! One value of a TOML file, read as the type that its key takes. It knows its place, so its errors do.

use cellweave_diagnostic::{Cure, Error, Place, Result, clip};
use cellweave_picture::{Rgb, parse_colour};
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub text: &'a str,
    pub path: Option<&'a Path>,
}

impl<'a> File<'a> {
    pub fn place(self, offset: usize) -> Place {
        let place = Place::at_offset(self.text, offset);
        match self.path {
            Some(path) => place.in_file(path.display()),
            None => place,
        }
    }

    /// The values of a table, in the order in which they are written.
    pub fn values(self, table: &'a DeTable<'a>) -> Vec<Value<'a>> {
        let mut values: Vec<Value> = table
            .iter()
            .map(|(key, value)| Value { file: self, key: key.get_ref(), key_at: key.span().start, value })
            .collect();
        values.sort_by_key(|value| value.key_at);
        values
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    file: File<'a>,
    pub key: &'a str,
    key_at: usize,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn key_place(&self) -> Place {
        self.file.place(self.key_at)
    }

    pub fn place(&self) -> Place {
        self.file.place(self.value.span().start)
    }

    pub fn unknown<'k>(&self, known: impl IntoIterator<Item = &'k str>) -> Error {
        Error::new(format!("unknown key `{}`", self.key))
            .cure(Cure::for_name(self.key, known))
            .placed(&self.key_place())
    }

    pub fn wrong(&self, wanted: &str) -> Error {
        let written = self.file.text[self.value.span()].lines().next().unwrap_or_default();
        Error::new(format!("`{}` cannot be {}", self.key, clip(written)))
            .cure(format!("make it {wanted}"))
            .placed(&self.place())
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.wrong(&format!("a heading, as in [{}]", self.key)))?;
        Ok(self.file.values(table))
    }

    pub fn list(&self, wanted: &str) -> Result<Vec<Self>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.wrong(wanted))?;
        Ok(items.iter().map(|value| Self { value, ..*self }).collect())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.wrong("text in quotes"))
    }

    /// One text, or a list of them.
    pub fn texts(&self) -> Result<Vec<String>> {
        let items =
            if self.value.get_ref().is_str() { vec![*self] } else { self.list("text in quotes, or a list of such")? };
        items.iter().map(|item| item.text().map(String::from)).collect()
    }

    pub fn switch(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.wrong("true or false, without quotes"))
    }

    fn as_integer(&self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn whole<T: TryFrom<i128> + PartialOrd + std::fmt::Display>(&self, range: RangeInclusive<T>) -> Result<T> {
        let whole =
            self.as_integer().and_then(|integer| T::try_from(integer).ok()).filter(|whole| range.contains(whole));
        whole.ok_or_else(|| {
            self.wrong(&format!("a whole number from {} to {}, without quotes", range.start(), range.end()))
        })
    }

    pub fn number(&self) -> Result<f64> {
        let float = self.value.get_ref().as_float().and_then(|float| float.as_str().parse().ok());
        let number = float.or(self.as_integer().map(|integer| integer as f64)).filter(|number| number.is_finite());
        number.ok_or_else(|| self.wrong("a number, without quotes"))
    }

    pub fn number_up_to(&self, high: f64) -> Result<f64> {
        let number = self.number()?;
        if (0.0..=high).contains(&number) { Ok(number) } else { Err(self.wrong(&format!("a number from 0 to {high}"))) }
    }

    /// A number, or 1 and 0 for true and false.
    pub fn number_or_switch(&self) -> Result<f64> {
        self.switch().map(f64::from).or_else(|_| self.number())
    }

    pub fn colour(&self) -> Result<Rgb> {
        const WANTED: &str = "a colour: \"#rrggbb\", a CSS name, or [r, g, b] from 0 to 255";
        if let Ok(text) = self.text() {
            return parse_colour(text).map_err(|_| self.wrong(WANTED));
        }
        let channels: Option<Vec<u8>> =
            self.list(WANTED)?.iter().map(|channel| channel.whole(0..=u8::MAX).ok()).collect();
        channels.and_then(|channels| channels.try_into().ok()).ok_or_else(|| self.wrong(WANTED))
    }
}
