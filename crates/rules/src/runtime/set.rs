//! Sets. They iterate in ascending order, which CPython does not promise.

#![expect(clippy::mutable_key_type, reason = "a key is only ever a value that never changes")]

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::gauge::Gauge;
use super::heap::{Sequence, book, frozen_fault};
use super::key::Key;
use super::value::Value;
use super::{Machine, library};
use crate::fault::{Fallible, Fault};
use crate::ir::BinaryOp;
use crate::routine::Method;

/// A tree's nodes are about half full.
const BYTES_PER_KEY: isize = 2 * size_of::<Key>() as isize;
const EMPTY_BYTES: isize = 256;

pub struct Set {
    keys: RefCell<BTreeSet<Key>>,
    pub(super) is_frozenset: bool,
    /// Whether this outlives a move, and so must not change.
    pub(super) frozen: Cell<bool>,
}

impl Set {
    fn new(keys: BTreeSet<Key>, is_frozenset: bool) -> Rc<Self> {
        book(EMPTY_BYTES + keys.len() as isize * BYTES_PER_KEY);
        Rc::new(Self { keys: RefCell::new(keys), is_frozenset, frozen: Cell::new(false) })
    }

    /// A set that cannot change, from items that were in a set before.
    pub(super) fn constant(items: impl IntoIterator<Item = Value>, is_frozenset: bool) -> Rc<Self> {
        let set = Self::new(items.into_iter().map(Key).collect(), is_frozenset);
        set.frozen.set(true);
        set
    }

    /// The set that a value stands for in an operator: itself, or the keys or items of a view.
    pub(super) fn behind(value: &Value, gauge: &mut Gauge) -> Fallible<Option<Rc<Self>>> {
        match value {
            Value::Set(set) => Ok(Some(Rc::clone(set))),
            Value::View(view) if view.method != Method::Values => {
                let items = view.items();
                let keys = items.items().iter().map(|item| Key::new(item, gauge)).try_collect()?;
                Ok(Some(Self::new(keys, false)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.keys.borrow().len()
    }

    pub(super) fn items(&self) -> Sequence {
        Sequence::of(self.keys.borrow().iter().map(|key| key.0.copy()))
    }

    pub(super) fn contains(&self, value: &Value, gauge: &mut Gauge) -> Fallible<bool> {
        Ok(self.keys.borrow().contains(&Key::sought(value, gauge)?))
    }

    /// By inclusion.
    pub(super) fn order(&self, other: &Self, gauge: &mut Gauge) -> Fallible<Option<Ordering>> {
        gauge.spend(self.len() + other.len())?;
        let (a, b) = (self.keys.borrow(), other.keys.borrow());
        let order = a.len().cmp(&b.len());
        Ok(if order.is_le() { a.is_subset(&b) } else { b.is_subset(&a) }.then_some(order))
    }

    fn edit<T>(&self, change: impl FnOnce(&mut BTreeSet<Key>) -> T) -> Fallible<T> {
        if self.frozen.get() {
            return Err(frozen_fault());
        }
        let mut keys = self.keys.borrow_mut();
        let before = keys.len();
        let result = change(&mut keys);
        book((keys.len() as isize - before as isize) * BYTES_PER_KEY);
        Ok(result)
    }

    pub(super) fn copy(&self, gauge: &mut Gauge) -> Fallible<Rc<Self>> {
        gauge.reserve(2 * self.len())?;
        Ok(Self::new(self.keys.borrow().clone(), self.is_frozenset))
    }

    /// `self op= other`, for an operator that sets have.
    pub(super) fn update(&self, op: BinaryOp, other: &Self, gauge: &mut Gauge) -> Fallible<()> {
        // The copy lets `other` be this set.
        let mut other = other.copy(gauge)?.edit(std::mem::take)?;
        gauge.reserve(2 * other.len())?;
        if op == BinaryOp::And {
            gauge.spend(self.len())?;
        }
        self.edit(|keys| match op {
            BinaryOp::And => keys.retain(|key| other.contains(key)),
            BinaryOp::Subtract => other.retain(|key| keys.remove(key)),
            BinaryOp::Xor => other.retain(|key| keys.remove(key) || keys.insert(key.clone())),
            _ => keys.extend(other),
        })
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        book(-EMPTY_BYTES - self.len() as isize * BYTES_PER_KEY);
    }
}

pub(super) fn has_operator(op: BinaryOp) -> bool {
    op.is_bitwise() || op == BinaryOp::Subtract
}

pub(super) fn combine(op: BinaryOp, a: &Set, b: &Set, gauge: &mut Gauge) -> Fallible<Value> {
    let result = a.copy(gauge)?;
    result.update(op, b, gauge)?;
    Ok(Value::Set(result))
}

impl Machine<'_> {
    pub(super) fn set_of(&mut self, iterable: &Value, is_frozenset: bool) -> Fallible<Rc<Set>> {
        let set = Set::new(BTreeSet::new(), is_frozenset);
        self.update_set(&set, BinaryOp::Or, iterable)?;
        Ok(set)
    }

    /// `set op= iterable`. Items are added and removed as they come, which a generator may see.
    fn update_set(&mut self, set: &Set, op: BinaryOp, iterable: &Value) -> Fallible<()> {
        match (op, iterable) {
            (_, Value::Set(other)) => set.update(op, other, &mut self.gauge),
            (BinaryOp::Or | BinaryOp::Subtract, _) => self.for_each(iterable, |machine, item| {
                let key = Key::new(&item, &mut machine.gauge)?;
                set.edit(|keys| {
                    _ = if op == BinaryOp::Or { keys.insert(key) } else { keys.remove(&key) }
                })
            }),
            _ => set.update(op, &*self.set_of(iterable, false)?, &mut self.gauge),
        }
    }

    /// Whether the set holds every item, or none. Reads no more of them than it must.
    fn holds_all(&mut self, set: &Set, iterable: &Value, wanted: bool) -> Fallible<bool> {
        let (source, mut place) = (self.iterate(iterable)?, 0);
        while let Some(item) = self.item(&source, place)? {
            if set.contains(&item, &mut self.gauge)? != wanted {
                return Ok(false);
            }
            place += 1;
        }
        Ok(true)
    }

    pub(super) fn set_method(
        &mut self,
        method: Method,
        whole: &Value,
        set: &Set,
        arguments: &[&Value],
    ) -> Fallible<Value> {
        let (op, is_in_place) = match method {
            Method::Union | Method::Copy => (BinaryOp::Or, false),
            Method::Intersection => (BinaryOp::And, false),
            Method::Difference => (BinaryOp::Subtract, false),
            Method::SymmetricDifference => (BinaryOp::Xor, false),
            Method::IsSubset => {
                let order = set.order(&*self.set_of(arguments[0], false)?, &mut self.gauge)?;
                return Ok(Value::boolean(order.is_some_and(Ordering::is_le)));
            }
            Method::IsSuperset | Method::IsDisjoint => {
                let wanted = method == Method::IsSuperset;
                return self.holds_all(set, arguments[0], wanted).map(Value::boolean);
            }
            _ if set.is_frozenset => return Err(library::no_method(whole, method)),
            Method::Update => (BinaryOp::Or, true),
            Method::IntersectionUpdate => (BinaryOp::And, true),
            Method::DifferenceUpdate => (BinaryOp::Subtract, true),
            Method::SymmetricDifferenceUpdate => (BinaryOp::Xor, true),
            _ => return change(method, whole, set, arguments, &mut self.gauge),
        };
        let copy = (!is_in_place).then(|| set.copy(&mut self.gauge)).transpose()?;
        for argument in arguments {
            self.update_set(copy.as_deref().unwrap_or(set), op, argument)?;
        }
        Ok(copy.map_or(Value::None, Value::Set))
    }
}

/// The methods that add or remove single items.
fn change(
    method: Method,
    whole: &Value,
    set: &Set,
    arguments: &[&Value],
    gauge: &mut Gauge,
) -> Fallible<Value> {
    let to_key = if method == Method::Add { Key::new } else { Key::sought };
    let key = arguments.first().map(|item| to_key(item, gauge)).transpose()?;
    match (method, key) {
        (Method::Add, Some(key)) => drop(set.edit(|keys| keys.insert(key))?),
        (Method::Discard | Method::Remove, Some(key)) => {
            if !set.edit(|keys| keys.remove(&key))? && method == Method::Remove {
                return Err(Fault::new(format!("{} is not in {}", key.0.brief(), whole.brief())));
            }
        }
        (Method::Pop, None) => {
            let least = set.edit(BTreeSet::pop_first)?;
            return least
                .map(|key| key.0)
                .ok_or_else(|| Fault::new("cannot pop from an empty set"));
        }
        (Method::Clear, None) => set.edit(BTreeSet::clear)?,
        _ => return Err(library::no_method(whole, method)),
    }
    Ok(Value::None)
}
