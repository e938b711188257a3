//! Makes one value of several that different cells take.

use super::value::{Alternative, Value};
use super::{Flow, Halt, Translator};
use cellweave_diagnostic::Error;
use cellweave_engine::{Binary, Node};
use std::rc::Rc;

const MAX_ALTERNATIVES: usize = 256;

impl Translator<'_> {
    /// `yes` where the condition holds, and `no` elsewhere.
    pub(super) fn merge(&mut self, condition: Node, yes: &Value, no: &Value) -> Flow {
        if condition == Node::TRUE || yes.is_same(no) {
            return Ok(yes.clone());
        }
        if condition == Node::FALSE {
            return Ok(no.clone());
        }
        self.nested(|this| match (yes, no) {
            _ if !yes.is_like(no) => this.merge_unlike(condition, yes, no),
            (Value::Array(yes), Value::Array(no)) => {
                let items = yes.iter().zip(no.iter()).map(|(yes, no)| this.merge(condition, yes, no));
                let items: Vec<Value> = items.collect::<Flow<_>>()?;
                this.burn(items.len() / 4).map(|()| Value::array(items))
            }
            (Value::Map(yes), Value::Map(no)) => {
                let fields = yes
                    .iter()
                    .zip(no.values())
                    .map(|((key, yes), no)| Ok((key.clone(), this.merge(condition, yes, no)?)));
                Ok(Value::Map(Rc::new(fields.collect::<Flow<_>>()?)))
            }
            (&Value::Range { start, end, is_inclusive }, &Value::Range { start: other_start, end: other_end, .. }) => {
                let start = this.builder.select(condition, start, other_start);
                Ok(Value::Range { start, end: this.builder.select(condition, end, other_end), is_inclusive })
            }
            _ => {
                let ((yes, typed), (no, _)) =
                    yes.scalar().zip(no.scalar()).expect("all others are alike only if they are the same");
                Ok(typed(this.builder.select(condition, yes, no)))
            }
        })
    }

    fn merge_unlike(&mut self, condition: Node, yes: &Value, no: &Value) -> Flow {
        let mut others = alternatives(no);
        let mut merged = Vec::new();
        for Alternative { when, value } in alternatives(yes) {
            self.burn(others.len())?;
            merged.push(
                match others.iter().position(|other| other.value.is_like(&value)).map(|at| others.remove(at)) {
                    Some(like) => Alternative {
                        when: self.builder.select(condition, when, like.when),
                        value: self.merge(condition, &value, &like.value)?,
                    },
                    None => Alternative { when: self.builder.and(condition, when), value },
                },
            );
        }
        let otherwise = self.builder.not(condition);
        merged.extend(
            others.into_iter().map(|other| Alternative { when: self.builder.and(otherwise, other.when), ..other }),
        );
        if merged.len() > MAX_ALTERNATIVES {
            let error =
                Error::limit(format!("a value here can have more than {MAX_ALTERNATIVES} types, texts or lengths"));
            return Err(Halt::Limit(self.here(error.cure("use numbers, and arrays of a fixed length"))));
        }
        Ok(Value::Either(Rc::new(merged)))
    }

    /// The item at an index, or at the nearest end. There is at least one.
    pub(super) fn choose(&mut self, index: Node, items: &[Value]) -> Flow {
        let last = items.len() - 1;
        if let Some(known) = self.builder.known(index) {
            return Ok(items[known.clamp(0, last as i64) as usize].clone());
        }
        self.burn(items.len())?;
        let are_alike = items.iter().all(|item| item.is_like(&items[0]));
        match &items[0] {
            Value::Array(first) if are_alike => {
                let item_of = |row: &Value, place: usize| {
                    if let Value::Array(row) = row { row[place].clone() } else { Value::Unit }
                };
                let columns = (0..first.len()).map(|place| {
                    let column: Vec<Value> = items.iter().map(|row| item_of(row, place)).collect();
                    self.nested(|this| this.choose(index, &column))
                });
                Ok(Value::array(columns.collect::<Flow<_>>()?))
            }
            first if are_alike && let Some((_, typed)) = first.scalar() => {
                let nodes: Vec<Node> = items.iter().filter_map(Value::scalar).map(|(node, _)| node).collect();
                Ok(typed(self.builder.choose(index, &nodes)))
            }
            _ => (0..last).try_rfold(items[last].clone(), |later, place| {
                let is_this_or_earlier = self.builder.binary_with(Binary::Less, index, place as i64 + 1);
                self.merge(is_this_or_earlier, &items[place], &later)
            }),
        }
    }
}

fn alternatives(value: &Value) -> Vec<Alternative> {
    match value {
        Value::Either(alternatives) => alternatives.to_vec(),
        _ => vec![Alternative { when: Node::TRUE, value: value.clone() }],
    }
}
