//! `copy.deepcopy`. What occurs twice in the value is one object in the copy too.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::deque::Deque;
use super::gauge::Gauge;
use super::heap::{Sequence, deeper, with_stack};
use super::value::Value;
use crate::fault::{Fallible, Fault};

pub(super) fn deep_copy(value: &Value, gauge: &mut Gauge) -> Fallible<Value> {
    Copier { copies: FxHashMap::default(), has_frozen: false, gauge }.copy(value, 0)
}

struct Copier<'c, 'g> {
    /// By the address of the original.
    copies: FxHashMap<usize, Value>,
    has_frozen: bool,
    gauge: &'c mut Gauge<'g>,
}

impl Copier<'_, '_> {
    fn copy(&mut self, value: &Value, depth: usize) -> Fallible<Value> {
        let (address, is_frozen) = match value {
            Value::Tuple(items) => (items.address(), false),
            Value::List(items) => (items.address(), items.writable().is_err()),
            Value::Set(set) if !set.is_frozenset => (Rc::as_ptr(set).addr(), set.frozen.get()),
            Value::Dict(dict) => (Rc::as_ptr(dict).addr(), dict.frozen.get()),
            Value::Deque(deque) => (Rc::as_ptr(deque).addr(), deque.frozen.get()),
            Value::Iterator(_) | Value::View(_) => {
                return Err(value.expected("a container to copy"));
            }
            _ => return Ok(value.copy()),
        };
        if let Some(known) = self.copies.get(&address) {
            return Ok(known.copy());
        }
        // Constants do not record which of their containers were one object.
        if is_frozen && std::mem::replace(&mut self.has_frozen, true) {
            let help = "copy each level, as in [list(row) for row in GRID]";
            return Err(Fault::unsupported(
                "deepcopy() of several containers of the module or a cache",
                help,
            ));
        }
        let copy = with_stack(|| self.container(value, deeper(depth)?))?;
        self.copies.insert(address, copy.copy());
        Ok(copy)
    }

    fn container(&mut self, value: &Value, depth: usize) -> Fallible<Value> {
        Ok(match value {
            Value::Tuple(items) => Value::Tuple(self.all(items, depth)?),
            Value::List(items) => Value::List(self.all(items, depth)?),
            Value::Set(set) => Value::Set(set.copy(self.gauge)?),
            Value::Deque(deque) => {
                let items = self.all(&deque.items(), depth)?.items().iter().cloned().collect();
                Value::Deque(Deque::new(items, deque.most, false))
            }
            Value::Dict(dict) => {
                let copy = dict.copy(self.gauge)?;
                for (key, item) in dict.entries() {
                    copy.insert(&key, self.copy(&item, depth)?, self.gauge)?;
                }
                Value::Dict(copy)
            }
            _ => value.copy(),
        })
    }

    fn all(&mut self, items: &Sequence, depth: usize) -> Fallible<Sequence> {
        let copies = Sequence::new();
        for item in items.items().iter() {
            copies.push(self.copy(item, depth)?, self.gauge)?;
        }
        Ok(copies)
    }
}
