//! Storage for sequences and frames.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::{Gauge, Value};
use crate::fault::{Fallible, Fault};

/// How deeply a value may nest, wherever it is compared, stored or printed.
const MAX_NESTING: usize = 200;
const SPARE_SEQUENCES: usize = 64;
const SPARE_CAPACITY: usize = 256;

thread_local! {
    /// The bytes that this thread's values hold.
    static LIVE: Cell<isize> = const { Cell::new(0) };
    /// Emptied sequences; reusing them saves two allocations for each tuple or list.
    static SPARE: RefCell<Vec<Rc<Items>>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(super) fn book(bytes: isize) {
    LIVE.set(LIVE.get() + bytes);
}

pub(super) fn live_bytes() -> isize {
    LIVE.get()
}

/// Runs one level of a recursion whose depth the rules decide.
#[inline]
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

/// The items of a tuple, a list or a string, shared by reference.
#[derive(Clone)]
#[repr(transparent)]
pub struct Sequence(Rc<Items>);

/// No borrow of `values` is held while rules run, so compiled code may read and write through it.
struct Items {
    values: RefCell<Vec<Value>>,
    /// Whether this is a constant of the module.
    frozen: Cell<bool>,
}

const ITEMS_OVERHEAD: isize = size_of::<Items>() as isize + 48;

impl Sequence {
    #[inline]
    pub fn new() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            book(ITEMS_OVERHEAD);
            Rc::new(Items { values: RefCell::default(), frozen: Cell::new(false) })
        }))
    }

    #[inline]
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let sequence = Self::new();
        sequence.edit(|items| items.extend(values));
        sequence
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.0.values.borrow(), Vec::as_slice)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items().len()
    }

    /// `change` must not look inside the items, since one of them may be this very list.
    #[inline]
    pub fn edit<T>(&self, change: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        let mut values = self.0.values.borrow_mut();
        let before = values.capacity();
        let result = change(&mut values);
        if values.capacity() != before {
            book((values.capacity() as isize - before as isize) * size_of::<Value>() as isize);
        }
        result
    }

    #[inline]
    pub(super) fn push(&self, value: Value, gauge: &mut Gauge) -> Fallible<()> {
        gauge.spend(1)?;
        self.append(value, gauge)
    }

    /// Takes no step, as in compiled code.
    #[inline]
    pub(super) fn append(&self, value: Value, gauge: &mut Gauge) -> Fallible<()> {
        self.grow(1, gauge)?;
        self.0.values.borrow_mut().push(value);
        Ok(())
    }

    #[inline]
    pub(super) fn make_room(&self, additional: usize, gauge: &mut Gauge) -> Fallible<()> {
        gauge.spend(additional)?;
        self.grow(additional, gauge)
    }

    /// Takes no step, since the capacity depends on what the storage held before.
    #[inline]
    fn grow(&self, additional: usize, gauge: &mut Gauge) -> Fallible<()> {
        let (len, capacity) = (self.len(), self.0.values.borrow().capacity());
        if additional > capacity - len {
            let additional = additional.max(len / 4 + 8);
            gauge.afford(additional)?;
            self.edit(|values| values.reserve_exact(additional));
        }
        Ok(())
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(super) fn frozen(self) -> Self {
        self.0.frozen.set(true);
        self
    }

    #[inline]
    pub(crate) fn writable(&self) -> Fallible<&Self> {
        if self.0.frozen.get() { Err(frozen_fault()) } else { Ok(self) }
    }

    /// The addresses of the vector and of the frozen flag, for compiled code.
    #[cfg(feature = "compiler")]
    pub(crate) fn field_addresses(&self) -> (*const Vec<Value>, *const bool) {
        (self.0.values.as_ptr(), self.0.frozen.as_ptr())
    }

    fn recycle(&self) {
        let mut values = self.0.values.borrow_mut();
        if values.iter().all(Value::is_plain) {
            // A drain that is forgotten leaves the vector empty, and drops nothing.
            std::mem::forget(values.drain(..));
            values.clear();
        } else {
            with_stack(|| values.clear());
        }
        if values.capacity() <= SPARE_CAPACITY {
            self.0.frozen.set(false);
            // The pool may be gone already if the thread is ending.
            let _ = SPARE.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                if spare.len() < SPARE_SEQUENCES {
                    spare.push(Rc::clone(&self.0));
                }
            });
        }
    }
}

impl Drop for Sequence {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            self.recycle();
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        book(-ITEMS_OVERHEAD - (self.values.get_mut().capacity() * size_of::<Value>()) as isize);
    }
}

/// The registers of one call.
pub(super) struct Frame(pub Box<[Value]>);

impl Frame {
    /// Stands for the machine's own stack, which grows with the frames.
    const OVERHEAD: usize = 1024;

    pub fn new(registers: usize) -> Self {
        let frame = Self(vec![Value::Unbound; registers].into());
        book(frame.bytes());
        frame
    }

    fn bytes(&self) -> isize {
        (Self::OVERHEAD + size_of_val(&*self.0)) as isize
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        book(-self.bytes());
    }
}

pub(super) fn frozen_fault() -> Fault {
    Fault::unsupported(
        "changing what the module or a cache holds during play",
        "moves must depend on the position alone; change a copy, such as list(NAME), and write @cache in place of a memo",
    )
}

pub fn deeper(depth: usize) -> Fallible<usize> {
    if depth < MAX_NESTING {
        Ok(depth + 1)
    } else {
        Err(Fault::new(format!("this value is nested more than {MAX_NESTING} deep")))
    }
}
