//! Values to and from positions and constants.

use std::rc::Rc;

use grundy_core::{Error, Position, Reason, Result};
use itertools::Itertools;

use super::Machine;
use super::deque::Deque;
use super::dict::{Dict, Missing};
use super::gauge::Gauge;
use super::heap::{Sequence, deeper, frozen_fault};
use super::set::Set;
use super::value::{Range, Value};
use crate::fault::{Fallible, Fault};
use crate::ir::{Constant, DictKind};

/// Fails on an integer past 64 bits.
pub(crate) fn from_position(position: &Position) -> Result<Value> {
    Ok(match position {
        Position::Int(value) => Value::Int(value.try_into().map_err(|_| {
            Error::input(format!(
                "{value} is too large for a rule file, whose integers have 64 bits"
            ))
            .because(Reason::Overflow)
        })?),
        Position::Bool(value) => Value::boolean(*value),
        Position::Text(text) => Value::text(text),
        Position::Tuple(items) => {
            Value::tuple(items.iter().map(from_position).collect::<Result<Vec<_>>>()?)
        }
        Position::Set(items) => {
            Value::frozenset(items.iter().map(from_position).collect::<Result<Vec<_>>>()?)
        }
    })
}

/// Fails on an integer past 64 bits.
pub(crate) fn constant_of(position: &Position) -> Fallible<Constant> {
    Ok(match position {
        Position::Int(_) => Constant::Int(from_position(position)?.int()?),
        Position::Bool(value) => Constant::Bool(*value),
        Position::Text(text) => Constant::Text(text.clone()),
        Position::Tuple(items) => Constant::Tuple(items.iter().map(constant_of).try_collect()?),
        Position::Set(items) => Constant::FrozenSet(items.iter().map(constant_of).try_collect()?),
    })
}

pub(crate) fn to_position(value: &Value, depth: usize, gauge: &mut Gauge) -> Fallible<Position> {
    let all = |items: &Sequence, gauge: &mut Gauge| -> Fallible<Vec<Position>> {
        gauge.hold(items.len() * size_of::<Position>())?;
        items.items().iter().map(|item| to_position(item, deeper(depth)?, gauge)).collect()
    };
    Ok(match value {
        Value::Int(value) => Position::int(*value),
        Value::Bool(value) => Position::Bool(*value != 0),
        Value::Text(_) => Position::Text(value.string(gauge)?),
        Value::Tuple(items) => Position::Tuple(all(items, gauge)?),
        _ if let Some(members) = value.members() => Position::set(all(&members, gauge)?),
        _ => return Err(value.not_a_position()),
    })
}

/// The arguments that a function of `arity` gets for `position`.
pub fn arguments_of(position: &Position, arity: usize) -> Result<Vec<Value>> {
    match position {
        _ if arity == 1 => Ok(vec![from_position(position)?]),
        Position::Tuple(items) if items.len() == arity => items.iter().map(from_position).collect(),
        _ => Err(Error::input(format!("{position} is not a tuple of {arity} items"))),
    }
}

/// The inverse of [`arguments_of`].
pub fn position_of(arguments: &[Value], gauge: &mut Gauge) -> Fallible<Position> {
    match arguments {
        [only] => to_position(only, 0, gauge),
        _ => arguments
            .iter()
            .map(|item| to_position(item, 1, gauge))
            .try_collect()
            .map(Position::Tuple),
    }
}

/// The position that `arguments` stand for, cut short if it is long.
pub fn describe(arguments: &[Value]) -> String {
    match arguments {
        [only] => only.brief(),
        _ => Value::tuple(arguments.iter().cloned()).brief(),
    }
}

impl Machine<'_> {
    pub(crate) fn freeze(&mut self, value: &Value, depth: usize) -> Fallible<Constant> {
        let mut all = |items: &Sequence| self.freeze_all(items, depth);
        Ok(match value {
            Value::Int(value) => Constant::Int(*value),
            Value::Bool(value) => Constant::Bool(*value != 0),
            Value::Float(value) => Constant::Float(value.to_bits()),
            Value::None | Value::Unbound => Constant::None,
            Value::Tuple(items) => Constant::Tuple(all(items)?),
            Value::List(items) => Constant::List(all(items)?),
            Value::Set(set) if set.is_frozenset => Constant::FrozenSet(all(&set.items())?),
            Value::Set(set) => Constant::Set(all(&set.items())?),
            Value::Deque(deque) => Constant::Deque(all(&deque.items())?, deque.most),
            Value::Dict(dict) => {
                let items = all(&Sequence::of(dict.entries().flat_map(<[Value; 2]>::from)))?;
                Constant::Dict(items.into_iter().tuples().collect(), self.kind_of(dict, depth)?)
            }
            Value::Text(_) => Constant::Text(value.string(&mut self.gauge)?),
            Value::Range(range) => {
                Constant::Range { start: range.start, stop: range.stop, step: range.step }
            }
            Value::Iterator(_) => {
                return Err(Fault::new(
                    "this constant is an iterator, which the first move would use up",
                )
                .help("write tuple(...) around its definition"));
            }
            Value::Copies(_) => return Err(value.not_a_position()),
            Value::View(_) => {
                let help = "write tuple(...) around its definition";
                return Err(Fault::unsupported("a view of a dictionary as a constant", help));
            }
        })
    }

    fn freeze_all(&mut self, items: &Sequence, depth: usize) -> Fallible<Vec<Constant>> {
        self.gauge.hold(items.len() * (size_of::<Constant>() + size_of::<Value>()))?;
        // A factory of a `defaultdict` may run on the way, so no borrow is held.
        let item = |place| items.items().get(place).map(Value::copy);
        (0..items.len()).map_while(item).map(|item| self.freeze(&item, deeper(depth)?)).collect()
    }

    fn kind_of(&mut self, dict: &Dict, depth: usize) -> Fallible<DictKind> {
        let mut sample = || match &dict.missing {
            Missing::Error => Ok(DictKind::Plain),
            Missing::Zero => Ok(DictKind::Counter),
            Missing::Constant(made) => {
                self.freeze(made, deeper(depth)?).map(Box::new).map(DictKind::Default)
            }
            Missing::Next(factory) => {
                let made = self.next(factory)?.unwrap_or(Value::None);
                self.freeze(&made, deeper(depth)?).map(Box::new).map(DictKind::Default)
            }
        };
        let kind = sample()?;
        if kind == sample()? { Ok(kind) } else { Err(frozen_fault()) }
    }
}

pub(crate) fn thaw(constant: &Constant) -> Value {
    match constant {
        Constant::None => Value::None,
        Constant::Int(value) => Value::Int(*value),
        Constant::Bool(value) => Value::boolean(*value),
        Constant::Text(text) => Value::text(text),
        Constant::Tuple(items) => Value::tuple(items.iter().map(thaw)),
        Constant::List(items) => Value::List(Sequence::of(items.iter().map(thaw)).frozen()),
        Constant::Set(items) => Value::Set(Set::constant(items.iter().map(thaw), false)),
        Constant::FrozenSet(items) => Value::frozenset(items.iter().map(thaw)),
        Constant::Float(bits) => Value::Float(f64::from_bits(*bits)),
        Constant::Deque(items, most) => {
            Value::Deque(Deque::new(items.iter().map(thaw).collect(), *most, true))
        }
        Constant::Dict(entries, kind) => {
            let missing = match kind {
                DictKind::Plain => Missing::Error,
                DictKind::Counter => Missing::Zero,
                DictKind::Default(made) => Missing::Constant(thaw(made)),
            };
            let entries = entries.iter().map(|(key, value)| (thaw(key), thaw(value)));
            Value::Dict(Dict::constant(entries, missing))
        }
        &Constant::Range { start, stop, step } => {
            Value::Range(Rc::new(Range { start, stop, step }))
        }
    }
}
