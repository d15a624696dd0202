//! A Python value.

use std::rc::Rc;

use super::deque::Deque;
use super::dict::{Dict, Missing, View};
use super::gauge::Gauge;
use super::heap::Sequence;
use super::iterator::Lazy;
use super::set::Set;
use crate::fault::{Fallible, Fault, Mismatch};
use crate::routine::Class;

/// The first word of a [`Value`], as compiled code reads it.
pub(crate) mod tag {
    pub const INT: u64 = 0;
    pub const BOOL: u64 = 1;
    pub const NONE: u64 = 2;
    /// Values with this tag or a lower one own nothing.
    pub const UNBOUND: u64 = 3;
    pub const TUPLE: u64 = 4;
    pub const LIST: u64 = 5;
    pub const TEXT: u64 = 6;
}

const WHOLE_NUMBERS: &str = "write `//` to divide integers, or int(...) around a float";

/// Two words: the tag, and then the field. Each field is a whole word, so that a value travels in
/// two registers.
#[derive(Clone)]
#[repr(u64)]
pub enum Value {
    Int(i64) = tag::INT,
    /// 0 or 1.
    Bool(i64) = tag::BOOL,
    None = tag::NONE,
    /// What a variable holds before it is assigned.
    Unbound = tag::UNBOUND,
    Tuple(Sequence) = tag::TUPLE,
    List(Sequence) = tag::LIST,
    /// Code points as `Int`s, so that strings share the operations of tuples.
    Text(Sequence) = tag::TEXT,
    Set(Rc<Set>),
    Range(Rc<Range>),
    Iterator(Rc<Lazy>),
    Float(f64),
    Dict(Rc<Dict>),
    View(Rc<View>),
    Deque(Rc<Deque>),
    /// Among the parts of a move, stands for more copies of the last few: how many parts, and how
    /// many copies. Rules never see one.
    Copies(Rc<(usize, usize)>),
}

impl Value {
    #[inline]
    pub fn boolean(value: bool) -> Self {
        Self::Bool(value.into())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(Sequence::of(text.chars().map(|c| Self::Int(u32::from(c).into()))))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(Sequence::of(items))
    }

    /// From items that were in a set or a position before.
    pub fn frozenset(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Set(Set::constant(items, true))
    }

    /// The members of a frozenset, ascending.
    pub fn members(&self) -> Option<Sequence> {
        match self {
            Self::Set(set) if set.is_frozenset => Some(set.items()),
            _ => None,
        }
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Bool(_) | Self::None | Self::Unbound)
    }

    /// A clone that is quick for integers, which most items are.
    #[inline]
    pub(crate) fn copy(&self) -> Self {
        if let Self::Int(value) = *self { Self::Int(value) } else { self.clone() }
    }

    /// An assignment that is quick when the old value owns nothing.
    #[inline]
    pub(crate) fn set(&mut self, value: Self) {
        let old = std::mem::replace(self, value);
        if old.is_plain() {
            std::mem::forget(old);
        }
    }

    #[inline]
    pub(crate) fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) | Self::Bool(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn int(&self) -> Fallible<i64> {
        self.as_int().ok_or_else(|| self.expected("an integer").mismatch(self.clash(&Self::Int(0))))
    }

    /// An integer argument that may be `None`.
    pub(super) fn optional_int(&self) -> Fallible<Option<i64>> {
        if let Self::None = self { Ok(None) } else { self.int().map(Some) }
    }

    pub(super) fn string(&self, gauge: &mut Gauge) -> Fallible<String> {
        let Self::Text(text) = self else { return Err(self.expected("a string")) };
        gauge.spend(text.len())?;
        Ok(text.items().iter().map(Self::character).collect())
    }

    /// One item of a [`Self::Text`].
    pub(super) fn character(&self) -> char {
        self.as_int()
            .and_then(|code| char::from_u32(code as u32))
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    #[inline]
    pub(super) fn sequence(&self) -> Option<&Sequence> {
        match self {
            Self::Tuple(items) | Self::List(items) | Self::Text(items) => Some(items),
            _ => None,
        }
    }

    /// A sequence of the same type as this one.
    pub(super) fn like(&self, items: Sequence) -> Self {
        match self {
            Self::List(_) => Self::List(items),
            Self::Text(_) => Self::Text(items),
            _ => Self::Tuple(items),
        }
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Int(value) | Self::Bool(value) => *value != 0,
            Self::None | Self::Unbound => false,
            Self::Tuple(items) | Self::List(items) | Self::Text(items) => items.len() > 0,
            Self::Range(range) => range.count() > 0,
            Self::Float(value) => *value != 0.0,
            Self::Iterator(_) => true,
            _ => self.len().is_ok_and(|len| len > 0),
        }
    }

    pub(super) fn len(&self) -> Fallible<i64> {
        match self {
            Self::Tuple(items) | Self::List(items) | Self::Text(items) => Ok(items.len() as i64),
            Self::Set(set) => Ok(set.len() as i64),
            Self::Dict(dict) => Ok(dict.len() as i64),
            Self::View(view) => Ok(view.dict.len() as i64),
            Self::Deque(deque) => Ok(deque.len() as i64),
            Self::Range(range) => range.count().try_into().map_err(|_| Fault::overflow()),
            _ => Err(self.lacks_items(format!("{} has no length", self.kind()))),
        }
    }

    pub(super) fn class(&self) -> Option<Class> {
        Some(match self {
            Self::Int(_) => Class::Int,
            Self::Bool(_) => Class::Bool,
            Self::Float(_) => Class::Float,
            Self::Tuple(_) => Class::Tuple,
            Self::List(_) => Class::List,
            Self::Text(_) => Class::Str,
            Self::Set(set) if set.is_frozenset => Class::FrozenSet,
            Self::Set(_) => Class::Set,
            Self::Range(_) => Class::Range,
            Self::Deque(_) => Class::Deque,
            Self::Dict(dict) => match dict.missing {
                Missing::Error => Class::Dict,
                Missing::Zero => Class::Counter,
                _ => Class::DefaultDict,
            },
            Self::None | Self::Unbound | Self::Iterator(_) | Self::View(_) | Self::Copies(_) => {
                return None;
            }
        })
    }

    /// The type, with its article.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Int(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::None | Self::Unbound => "None",
            Self::Tuple(_) => "a tuple",
            Self::List(_) | Self::Copies(_) => "a list",
            Self::Text(_) => "a string",
            Self::Set(set) if set.is_frozenset => "a frozenset",
            Self::Set(_) => "a set",
            Self::Float(_) => "a float",
            Self::Dict(_) => "a dictionary",
            Self::View(_) => "a view of a dictionary",
            Self::Deque(_) => "a deque",
            Self::Range(_) => "a range",
            Self::Iterator(_) => "an iterator",
        }
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Fault {
        let fault = Fault::new(format!("expected {wanted}, found {}", self.kind()));
        if let Self::Float(_) = self { fault.help(WHOLE_NUMBERS) } else { fault }
    }

    /// The error for a value that is used as a sequence, and is none.
    #[cold]
    pub(super) fn lacks_items(&self, message: String) -> Fault {
        Fault::new(message)
            .mismatch(matches!(self, Self::Int(_)).then_some(Mismatch::IntegerForItems))
    }

    /// What it may mean that these two values do not go together.
    pub(super) fn clash(&self, other: &Self) -> Option<Mismatch> {
        matches!((self, other), (Self::Tuple(_), Self::Int(_)) | (Self::Int(_), Self::Tuple(_)))
            .then_some(Mismatch::TupleForInteger)
    }

    /// The error for a value that cannot be a position, or part of one.
    #[cold]
    pub fn not_a_position(&self) -> Fault {
        Fault::new(format!("a position cannot hold {}", self.kind())).help(match self {
            Self::None | Self::Unbound => "write [] for a move that leaves nothing",
            Self::Float(_) => WHOLE_NUMBERS,
            Self::Set(_) => "write frozenset(...) or tuple(sorted(...)) to put a set in a position",
            Self::Dict(_) => "write tuple(sorted(NAME.items())) to put a dictionary in a position",
            Self::List(_) => "write tuple(...) inside a position; only the outermost list is a sum",
            _ => "write tuple(...) for one position, or `yield from` for one move to each item",
        })
    }
}

#[derive(Clone, Copy)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    pub fn new(start: i64, stop: i64, step: i64) -> Fallible<Self> {
        if step == 0 {
            return Err(Fault::new("the step of a range is zero"));
        }
        Ok(Self { start, stop, step })
    }

    pub fn count(&self) -> u64 {
        let (low, high) =
            if self.step > 0 { (self.start, self.stop) } else { (self.stop, self.start) };
        if low < high { high.abs_diff(low).div_ceil(self.step.unsigned_abs()) } else { 0 }
    }

    pub fn get(&self, index: u64) -> Option<i64> {
        (index < self.count())
            .then(|| self.start.wrapping_add((index as i64).wrapping_mul(self.step)))
    }

    pub fn contains(&self, value: i64) -> bool {
        let ahead = if self.step > 0 { value >= self.start } else { value <= self.start };
        let (distance, step) = (value.abs_diff(self.start), self.step.unsigned_abs());
        ahead && distance % step == 0 && distance / step < self.count()
    }
}
