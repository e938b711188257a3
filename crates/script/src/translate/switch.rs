//! `switch`, as a chain of tests.
//!
//! Rhai keeps only the hashes of plain cases. They are found again by hashing the values that the subject could be.

use super::flow::Jump;
use super::value::Value;
use super::{Flow, Halt, Translator};
use cellweave_engine::{Binary, Node, Span};
use rhai::{Array, Dynamic, Expr, RangeCase, SwitchCasesCollection};
use std::hash::{Hash, Hasher};

/// Values of one subject that are hashed.
const MAX_CANDIDATES: usize = 1 << 16;
/// Rhai writes out a range of up to this many integers as plain cases.
const SHORT_RANGE: i64 = 16;

/// One of the switch's arms, and the cells whose subject fits it.
struct Arm {
    number: usize,
    fits: Node,
}

impl Translator<'_> {
    pub(super) fn switch(&mut self, subject: &Expr, cases: &SwitchCasesCollection) -> Flow {
        let subject = self.expression(subject)?;
        self.each(subject, &mut |this, subject| {
            let start = this.mark();
            let outcome = this.try_arms(&subject, cases);
            this.land(Jump::Matched, start, outcome)
        })
    }

    fn try_arms(&mut self, subject: &Value, cases: &SwitchCasesCollection) -> Flow {
        let mut arms = self.plain_arms(subject, cases)?;
        arms.extend(
            cases.ranges.iter().map(|range| Arm { number: range.index(), fits: self.is_in_range(subject, range) }),
        );
        for Arm { number, fits } in arms {
            let arm = &cases.expressions[number];
            let take = |this: &mut Self| {
                let value = this.expression(&arm.rhs)?;
                Err(this.jump(Jump::Matched, value))
            };
            let pass = |_: &mut Self| Ok(Value::Unit);
            let if_guard_holds = |this: &mut Self| {
                let guard = this.condition(&arm.lhs)?;
                this.branch(guard, take, pass)
            };
            self.branch(fits, if_guard_holds, pass)?;
        }
        match cases.def_case {
            Some(number) => self.expression(&cases.expressions[number].rhs),
            // Where the cases cover every value, the result should not seem to be `()` for some.
            None => self.span_here(self.path.is_taken).map(|_| Value::Unit),
        }
    }

    /// In the order of the script.
    fn plain_arms(&mut self, subject: &Value, cases: &SwitchCasesCollection) -> Flow<Vec<Arm>> {
        if cases.cases.is_empty() {
            return Ok(Vec::new());
        }
        let mut fits = vec![Node::FALSE; cases.expressions.len()];
        for candidate in self.candidates(subject)? {
            let Some(case) = hash_of(&candidate).and_then(|hash| cases.cases.get(&hash)) else { continue };
            let is_this = match *subject {
                Value::Real(node) if let Ok(real) = candidate.as_float() => self.is_between(node, real, real, true),
                _ => {
                    let value = self.value_of(&candidate, 0)?;
                    self.is_equal(subject, &value)?
                }
            };
            for &number in &case.blocks {
                fits[number] = self.builder.or(fits[number], is_this);
            }
        }
        Ok(fits.into_iter().enumerate().map(|(number, fits)| Arm { number, fits }).collect())
    }

    /// The values that a subject can be and that a case can name, with others.
    fn candidates(&mut self, subject: &Value) -> Flow<Vec<Dynamic>> {
        if let Some(known) = self.known(subject) {
            return Ok(vec![known]);
        }
        let candidates: Vec<Dynamic> = match subject {
            Value::Bool(_) => vec![false.into(), true.into()],
            Value::Int(node) => self.integers_to_try(self.builder.span(*node)).into_iter().map(Dynamic::from).collect(),
            Value::Real(_) => {
                let written = words(&self.instance.script.text, &['.']).filter_map(|word| word.parse::<f64>().ok());
                written.flat_map(|real| [real, -real]).map(Dynamic::from).collect()
            }
            Value::Array(items) => self.arrays_to_try(items)?,
            _ => return Err(self.too_many_subjects()),
        };
        self.burn(candidates.len() + self.instance.script.text.len() / 64).map(|()| candidates)
    }

    /// All of a short span. Of a long one, those that the script's text has, and the short ranges that may begin there.
    fn integers_to_try(&self, span: Span) -> Vec<i64> {
        if span.size() <= 256 {
            return span.values().collect();
        }
        let written = words(&self.instance.script.text, &[]).filter_map(|word| {
            let digits = word.replace('_', "");
            let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)]
                .map(|(prefix, radix)| (digits.strip_prefix(prefix), radix));
            prefixed.into_iter().find_map(|(digits, radix)| u64::from_str_radix(digits?, radix).ok())
        });
        let starts = written.flat_map(|value| [value as i64, (value as i64).wrapping_neg()]);
        let mut integers: Vec<i64> = starts.flat_map(|start| start..=start.saturating_add(SHORT_RANGE)).collect();
        integers.retain(|&value| span.contains(value));
        integers.sort_unstable();
        integers.dedup();
        integers
    }

    fn arrays_to_try(&mut self, items: &[Value]) -> Flow<Vec<Dynamic>> {
        let mut arrays = vec![Array::new()];
        for item in items {
            let candidates = self.nested(|this| this.candidates(item))?;
            if arrays.len() * candidates.len() > MAX_CANDIDATES {
                return Err(self.too_many_subjects());
            }
            self.burn(arrays.len() * candidates.len() * arrays.first().map_or(0, Array::len))?;
            let longer = |array: &Array| {
                candidates
                    .iter()
                    .map(|candidate| [&array[..], std::slice::from_ref(candidate)].concat())
                    .collect::<Vec<_>>()
            };
            arrays = arrays.iter().flat_map(longer).collect();
        }
        Ok(arrays.into_iter().map(Dynamic::from).collect())
    }

    fn too_many_subjects(&mut self) -> Halt {
        self.unsupported("a switch on a value with so many forms", "switch on one number, or compare with if and ==")
    }

    fn is_in_range(&mut self, subject: &Value, range: &RangeCase) -> Node {
        let (start, end) = match range {
            RangeCase::ExclusiveInt(range, _) => (range.start, range.end),
            RangeCase::InclusiveInt(range, _) => (*range.start(), *range.end()),
        };
        match *subject {
            Value::Int(node) => {
                let [start, end] = [start, end].map(|value| self.builder.whole(value));
                self.is_within(node, start, end, range.is_inclusive())
            }
            Value::Real(node) => self.is_between(node, start as f64, end as f64, range.is_inclusive()),
            _ => Node::FALSE,
        }
    }

    fn is_between(&mut self, real: Node, start: f64, end: f64, is_inclusive: bool) -> Node {
        let [start, end] = [start, end].map(|value| self.builder.real(value));
        let from_start = self.builder.binary(Binary::NotAbove, start, real);
        let to_end = self.builder.binary(if is_inclusive { Binary::NotAbove } else { Binary::Below }, real, end);
        self.builder.and(from_start, to_end)
    }
}

/// As Rhai hashes a subject, if it is of a kind that a case can name.
fn hash_of(value: &Dynamic) -> Option<u64> {
    let mut hasher = ahash::AHasher::default();
    is_literal(value).then(|| value.hash(&mut hasher))?;
    Some(hasher.finish())
}

fn is_literal(value: &Dynamic) -> bool {
    match (value.as_array_ref(), value.as_map_ref()) {
        (Ok(items), _) => items.iter().all(is_literal),
        (_, Ok(fields)) => fields.values().all(is_literal),
        _ => !value.is_variant(),
    }
}

/// The runs of letters, digits, underscores and `also`.
fn words<'a>(text: &'a str, also: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || also.contains(&c))).filter(|word| !word.is_empty())
}
