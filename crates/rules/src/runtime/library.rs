//! Dispatches the built-in functions and methods.

use std::rc::Rc;

use grundy_core::primes::is_prime;

use super::dict::{Dict, Missing, View};
use super::heap::{Sequence, frozen_fault};
use super::iterator::{Choice, State};
use super::operator::{binary, less};
use super::value::{Range, Value};
use super::{Machine, float, format, integer, list, primes, text};
use crate::fault::{Fallible, Fault};
use crate::ir::{BinaryOp, Builtin, Routine};
use crate::routine::{Class, Method};

impl Machine<'_> {
    /// Lowering has checked the number of arguments.
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[&Value]) -> Fallible<Value> {
        let int = |index: usize| arguments[index].int();
        let gauge = &mut self.gauge;
        let numbers = |numbers: Vec<u64>| {
            Value::List(Sequence::of(numbers.into_iter().map(|n| Value::Int(n as i64))))
        };
        Ok(match builtin {
            Builtin::Range => Value::Range(Rc::new(Range::new(int(0)?, int(1)?, int(2)?)?)),
            Builtin::Reversed => reversed(arguments[0])?,
            Builtin::Combinations => {
                self.choices(Choice::Combinations, arguments[0], Some(arguments[1]))?
            }
            Builtin::Product => self.product(arguments)?,
            Builtin::Enumerate => {
                State::Enumerate { items: self.lazy(arguments[0])?, first: int(1)?, done: 0 }.into()
            }
            Builtin::Zip => {
                State::Zip(arguments.iter().map(|items| self.lazy(items)).collect::<Fallible<_>>()?)
                    .into()
            }
            Builtin::Primes => Value::List(primes::primes(int(0)?, gauge)?),
            Builtin::Divisors => {
                numbers(primes::divisors(integer::natural(int(0)?, "divisors")?, gauge)?)
            }
            Builtin::PrimeFactors => numbers(primes::factorise(int(0)?, gauge)?),
            Builtin::IsPrime => {
                gauge.spend(32)?;
                Value::boolean(is_prime(int(0)?))
            }
            Builtin::Isqrt => Value::Int(integer::natural(int(0)?, "isqrt")?.isqrt() as i64),
            Builtin::Gcd => Value::Int(integer::gcd(int(0)?, int(1)?)?),
            Builtin::Min => arguments[usize::from(less(arguments[1], arguments[0], gauge)?)].copy(),
            Builtin::Max => arguments[usize::from(less(arguments[0], arguments[1], gauge)?)].copy(),
            Builtin::Abs if let Value::Float(number) = arguments[0] => Value::Float(number.abs()),
            Builtin::Abs => Value::Int(integer::fit(int(0)?.checked_abs())?),
            Builtin::DivMod => self.routine(Routine::DivMod, arguments)?,
            Builtin::BitCount => Value::Int(int(0)?.unsigned_abs().count_ones().into()),
            Builtin::BitLength => Value::Int((64 - int(0)?.unsigned_abs().leading_zeros()).into()),
            Builtin::Len => Value::Int(arguments[0].len()?),
            Builtin::Index if let Value::Dict(dict) = arguments[0] => {
                self.look_up(dict, arguments[1])?
            }
            Builtin::Index => list::index(arguments[0], arguments[1])?,
            Builtin::Other(routine) => self.routine(routine, arguments)?,
        })
    }

    pub(super) fn routine(&mut self, routine: Routine, arguments: &[&Value]) -> Fallible<Value> {
        let int = |index: usize| arguments[index].int();
        let first = arguments.first().copied().unwrap_or(&Value::None);
        let gauge = &mut self.gauge;
        let nothing = |()| Value::None;
        Ok(match routine {
            Routine::Global(index) => bound(self.globals.get(index).unwrap_or(&Value::Unbound))?,
            Routine::Parameter(_) => {
                return Err(Fault::new("a parameter that varies is read before any move is made"));
            }
            Routine::SetGlobal(index) => {
                *self.globals.get_mut(index).ok_or_else(frozen_fault)? = first.copy();
                Value::None
            }
            Routine::Bound => bound(first)?,
            Routine::Fail => return Err(Fault::new(first.string(gauge)?)),
            Routine::Slice => list::slice(first, &arguments[1..], gauge)?,
            Routine::SetItem => {
                list::set_item(first, arguments[1], arguments[2], gauge).map(nothing)?
            }
            Routine::DeleteItem => list::delete_item(first, arguments[1], gauge).map(nothing)?,
            Routine::SetSlice => {
                self.set_slice(first, &arguments[1..4], arguments[4]).map(nothing)?
            }
            Routine::DeleteSlice => {
                list::delete_slice(first, &arguments[1..], gauge).map(nothing)?
            }
            Routine::Update(op) => self.update(op, first, arguments[1])?,
            Routine::Copies => list::copies(first, arguments[1], gauge)?,
            Routine::Member if let Value::List(_) = first => return Err(Fault::sum_in_set()),
            Routine::Member | Routine::Captured => first.copy(),
            Routine::IsNone => Value::boolean(matches!(first, Value::None)),
            Routine::IsInstance(class) => {
                Value::boolean(first.class().is_some_and(|own| own == class || own.base() == class))
            }
            Routine::HasType(class) => Value::boolean(first.class() == Some(class)),
            Routine::Arguments if let Value::Tuple(_) = first => first.clone(),
            Routine::Arguments => Value::tuple([first.copy()]),
            Routine::Print => self.print(first, arguments[1], arguments[2]).map(nothing)?,
            Routine::Divide => Value::Float(float::divide(first, arguments[1])?),
            Routine::Power if arguments[1].as_int().is_some_and(i64::is_negative) => {
                binary(BinaryOp::Power, &Value::Float(first.float()?), arguments[1], gauge)?
            }
            Routine::Power => binary(BinaryOp::Power, first, arguments[1], gauge)?,
            Routine::DivMod => Value::tuple([
                binary(BinaryOp::FloorDivide, first, arguments[1], gauge)?,
                binary(BinaryOp::Modulo, first, arguments[1], gauge)?,
            ]),
            Routine::Plus => match first.class() {
                Some(Class::Float) => first.clone(),
                Some(Class::Counter) => {
                    binary(BinaryOp::Add, &Value::Dict(Dict::new(Missing::Zero)), first, gauge)?
                }
                _ => Value::Int(int(0)?),
            },
            Routine::Math(function) => float::math(function, arguments, gauge)?,
            Routine::RangeCount => Value::Int(integer::fit(
                Range::new(int(0)?, int(1)?, int(2)?)?.count().try_into().ok(),
            )?),
            Routine::Sort => {
                list::sort(
                    list::changeable(first)?,
                    arguments[1].sequence(),
                    arguments[2].is_true(),
                    gauge,
                )?;
                first.clone()
            }
            Routine::Seal => Value::Tuple(list::changeable(first)?.clone()),
            Routine::Tuple => Value::Tuple(self.collect(first)?),
            Routine::List => Value::List(self.collect(first)?),
            Routine::Set => Value::Set(self.set_of(first, false)?),
            Routine::FrozenSet => Value::Set(self.set_of(first, true)?),
            Routine::Dict => self.dict_of(Missing::Error, arguments)?,
            Routine::Counter => self.dict_of(Missing::Zero, arguments)?,
            Routine::DefaultDict => {
                let factory = self.lazy(first)?;
                self.dict_of(Missing::Next(factory), &arguments[1..])?
            }
            Routine::Deque => {
                let most = arguments[1].optional_int()?.map(|most| integer::natural(most, "deque"));
                self.deque_of(first, most.transpose()?.map(|most| most as usize))?
            }
            Routine::Int => Value::Int(match (first, arguments.get(1)) {
                (Value::Text(_), None) => text::parse_int(&first.string(gauge)?, 10)?,
                (_, Some(base)) => text::parse_int(&first.string(gauge)?, base.int()?)?,
                (&Value::Float(number), _) => float::truncate(number)?,
                _ => int(0)?,
            }),
            Routine::Str if let Value::Text(_) = first => first.clone(),
            Routine::Str | Routine::Repr => Value::text(&first.repr(gauge)?),
            Routine::Format => {
                Value::text(&format::format(first, &arguments[1].string(gauge)?, gauge)?)
            }
            Routine::Interpolate => {
                Value::text(&format::interpolate(&first.string(gauge)?, arguments[1], gauge)?)
            }
            Routine::Bin => Value::text(&format!(
                "{}{:#b}",
                if int(0)? < 0 { "-" } else { "" },
                int(0)?.unsigned_abs()
            )),
            Routine::Ord => match first {
                Value::Text(text) if text.len() == 1 => text.items()[0].copy(),
                _ => {
                    return Err(Fault::new(format!(
                        "ord() takes one character, not {}",
                        first.brief()
                    )));
                }
            },
            Routine::Chr => {
                let character = u32::try_from(int(0)?).ok().and_then(char::from_u32);
                Value::text(
                    &character
                        .ok_or_else(|| Fault::new("no character has this number"))?
                        .to_string(),
                )
            }
            Routine::PowerModulo => Value::Int(integer::power_modulo(int(0)?, int(1)?, int(2)?)?),
            Routine::Lcm => Value::Int(integer::lcm(int(0)?, int(1)?)?),
            Routine::Comb => Value::Int(integer::comb(int(0)?, int(1)?)?),
            Routine::Permutations => {
                self.choices(Choice::Permutations, first, arguments.get(1).copied())?
            }
            Routine::CombinationsWithReplacement => {
                self.choices(Choice::CombinationsWithReplacement, first, Some(arguments[1]))?
            }
            Routine::ProductOfAll => self.product_of_all(first, int(1)?)?,
            Routine::ZipAll => {
                let all = self.collect(first)?;
                self.builtin(Builtin::Zip, &all.items().iter().collect::<Vec<_>>())?
            }
            Routine::DeepCopy => super::deep_copy::deep_copy(first, gauge)?,
            Routine::Iter => Value::Iterator(self.lazy(first)?),
            Routine::Next => {
                let Value::Iterator(iterator) = first else {
                    return Err(first.expected("an iterator"));
                };
                let item =
                    self.next(iterator)?.or_else(|| arguments.get(1).map(|default| default.copy()));
                item.ok_or_else(|| {
                    Fault::new("there is no next item").help("give next() a default")
                })?
            }
            Routine::Method(method) => match first {
                Value::Tuple(items) | Value::List(items) => {
                    self.list_method(method, first, items, &arguments[1..])?
                }
                Value::Text(_) => self.text_method(method, first, &arguments[1..])?,
                Value::Set(set) => self.set_method(method, first, set, &arguments[1..])?,
                Value::Dict(dict) => self.dict_method(method, first, dict, &arguments[1..])?,
                Value::Deque(deque) => self.deque_method(method, first, deque, &arguments[1..])?,
                _ => return Err(no_method(first, method)),
            },
        })
    }

    fn product_of_all(&mut self, factors: &Value, times: i64) -> Fallible<Value> {
        let factors = self.collect(factors)?;
        let factors = factors.items();
        let times = integer::natural(times, "product")? as usize;
        self.gauge.reserve(times.saturating_mul(factors.len()))?;
        let pools: Vec<Value> = factors
            .iter()
            .map(|items| self.collect(items).map(Value::Tuple))
            .collect::<Fallible<_>>()?;
        self.product(&pools.iter().collect::<Vec<_>>().repeat(times))
    }
}

fn reversed(items: &Value) -> Fallible<Value> {
    let source = match items {
        Value::Dict(dict) => Value::View(Rc::new(View::of_keys(dict))),
        Value::Range(_) | Value::View(_) | Value::Deque(_) => items.clone(),
        _ if items.sequence().is_some() => items.clone(),
        _ => {
            let fault = items.lacks_items(format!("cannot reverse {}", items.kind()));
            return Err(fault.help("make it a list first"));
        }
    };
    Ok(State::Backward { source, left: items.len()? as usize }.into())
}

fn bound(value: &Value) -> Fallible<Value> {
    match value {
        Value::Unbound => Err(Fault::new("this variable has no value yet")
            .help("assign it on every path that leads here")),
        _ => Ok(value.copy()),
    }
}

pub(super) fn no_method(receiver: &Value, method: Method) -> Fault {
    receiver.lacks_items(format!(
        "{} has no method `{}` that takes these arguments",
        receiver.kind(),
        method.signature().name
    ))
}
