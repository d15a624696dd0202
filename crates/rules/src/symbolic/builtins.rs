//! The built-in functions that stay within the fragment.

use std::rc::Rc;

use dashu_int::IBig;
use itertools::Itertools;

use super::expressions::{LONGEST, less};
use super::sequences::{SHORT, enumerated, primes, reversed, tuples};
use super::value::Range;
use super::{Attempt, Cause, Condition, Integer, Kind, Machine, Operation, Value};
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Location, Routine};

impl Machine<'_> {
    /// `None` for a call that is not followed.
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        at: Location,
    ) -> Attempt<Option<Value>> {
        if let Builtin::Other(routine) = builtin {
            return self.routine(routine, arguments, at);
        }
        let values = self.evaluate_all(arguments)?;
        Ok(match (builtin, &values[..]) {
            (Builtin::Reversed, [sequence]) => reversed(sequence).map(|it| self.iterator(it)),
            (Builtin::Combinations | Builtin::Product | Builtin::Enumerate | Builtin::Zip, _) => {
                let spent: Vec<_> =
                    values.into_iter().map(|it| self.spend(it, at)).try_collect()?;
                combined(builtin, &spent).map(|it| self.iterator(it))
            }
            (Builtin::Len, [sequence]) => length(sequence).map(Value::Int),
            (Builtin::Index, [sequence, index]) => {
                let index = self.integer(index, at)?;
                self.index(sequence, &index, at)
            }
            (Builtin::Min | Builtin::Max, [Value::Int(a), Value::Int(b)]) => {
                let operation =
                    if builtin == Builtin::Min { Operation::Min } else { Operation::Max };
                Some(Value::Int(Integer::apply(operation, &[a, b])))
            }
            (Builtin::Min, [a, b]) => less(b, a).map(|it| Value::choose(&it, b.clone(), a.clone())),
            (Builtin::Max, [a, b]) => less(a, b).map(|it| Value::choose(&it, b.clone(), a.clone())),
            _ => {
                let terms: Vec<_> = values.iter().map(|it| self.integer(it, at)).try_collect()?;
                self.numeric(builtin, &terms, at)
            }
        })
    }

    fn numeric(&mut self, builtin: Builtin, terms: &[Integer], at: Location) -> Option<Value> {
        Some(match (builtin, terms) {
            (Builtin::Range, [start, stop, step]) => {
                let step = step.as_constant().filter(|step| !step.is_zero())?.clone();
                Value::Range(Rc::new(Range { start: start.clone(), stop: stop.clone(), step }))
            }
            (Builtin::Abs, [x]) => Value::Int(x.abs()),
            (Builtin::BitCount, [x]) => {
                Value::Int(Integer::apply(Operation::BitCount, &[&x.abs()]))
            }
            (Builtin::BitLength, [x]) => {
                Value::Int(Integer::apply(Operation::BitLength, &[&x.abs()]))
            }
            (Builtin::Isqrt, [x]) => {
                self.fault(!x.at_least(0), Cause::Arithmetic, at);
                Value::Int(Integer::apply(Operation::Isqrt, &[x]))
            }
            (Builtin::IsPrime, [x]) => Value::Bool(!Integer::apply(Operation::IsPrime, &[x]).is(0)),
            (Builtin::Primes, [limit]) => primes(limit),
            (Builtin::DivMod, [a, b]) => {
                let both = [BinaryOp::FloorDivide, BinaryOp::Modulo];
                let both = both.map(|op| self.arithmetic(op, a, b, at));
                self.computed.extend(both.clone());
                Value::tuple(both.map(Value::Int))
            }
            _ => return None,
        })
    }

    fn index(&mut self, sequence: &Value, index: &Integer, at: Location) -> Option<Value> {
        let length = length(sequence)?;
        self.fail_if(!(index.less(&length) & (-&length).at_most(index)), at);
        let values = match sequence {
            Value::Range(range) => {
                let rank = Integer::choose(&index.at_least(0), index.clone(), index + &length);
                return Some(Value::Int(range.at(&rank)));
            }
            Value::Sequence(Kind::Tuple | Kind::List, values) if !values.is_empty() => values,
            _ => return None,
        };
        let place = Integer::apply(Operation::Modulo, &[index, &length]);
        if let Some(place) = place.as_constant() {
            return values.get(usize::try_from(place).ok()?).cloned();
        }
        let constant = |value: &Value| value.as_integer()?.as_constant().cloned();
        if let Some(table) = values.iter().map(constant).collect::<Option<Vec<IBig>>>() {
            return Some(Value::Int(place.look_up(table)));
        }
        let later = values.iter().cloned().enumerate().skip(1);
        Some(
            later.fold(values[0].clone(), |rest, (at, value)| {
                Value::choose(&place.is(at), value, rest)
            }),
        )
    }

    fn routine(
        &mut self,
        routine: Routine,
        arguments: &[Expr],
        at: Location,
    ) -> Attempt<Option<Value>> {
        if routine == Routine::Fail {
            self.fail_if(Condition::truth(true), at);
            return Ok(Some(Value::int(0)));
        }
        let values = self.evaluate_all(arguments)?;
        Ok(match (routine, &values[..]) {
            // A variable that may have no value is unknown here, so this one has a value.
            (Routine::Bound | Routine::Captured, [value, ..]) => Some(value.clone()),
            (Routine::Member, [value]) => {
                let is_list = |it: &Value| {
                    matches!(it, Value::Sequence(Kind::List, _) | Value::Items(Kind::List, _))
                };
                value.shapes().iter().all(|shape| !is_list(&shape.1)).then(|| value.clone())
            }
            (Routine::Arguments, [all @ Value::Sequence(Kind::Tuple, _)]) => Some(all.clone()),
            (Routine::Int, [value]) => value.as_integer().map(Value::Int),
            (Routine::Update(op), [a, b]) if !matches!(a, Value::Sequence(Kind::List, _)) => {
                Some(self.binary(op, a, b, at)?)
            }
            (Routine::Parameter(index), []) => self.reader.parameter(index),
            (Routine::IsNone, [value]) => {
                let nones = value.shapes().into_iter().filter(|(_, it)| matches!(it, Value::None));
                Some(Value::Bool(Condition::any(nones.map(|(when, _)| when))))
            }
            (Routine::Tuple | Routine::Seal, [it]) => {
                converted(Kind::Tuple, &self.spend(it.clone(), at)?)
            }
            (Routine::List, [it]) => converted(Kind::List, &self.spend(it.clone(), at)?),
            (Routine::Iter, [it @ Value::Iterator(_)]) => Some(it.clone()),
            (Routine::Iter, [it]) => it.items().map(|_| self.iterator(it.clone())),
            (Routine::Slice, [sequence, start, stop, step]) => sliced(sequence, start, stop, step),
            (Routine::Sort, [list, Value::None, descending]) if is_new(&arguments[0]) => {
                sorted(list, descending)
            }
            (Routine::ProductOfAll, [Value::Sequence(_, factors), times]) => {
                let spent: Vec<_> =
                    factors.iter().map(|it| self.spend(it.clone(), at)).try_collect()?;
                let times = small_constant(times).filter(|times| (1..=SHORT).contains(times));
                let product = |times| tuples(&spent.iter().collect_vec().repeat(times), false);
                times.and_then(product).map(|it| self.iterator(it))
            }
            _ => None,
        })
    }
}

/// Whether nothing else can refer to the list, so that sorting it in place changes nothing else.
fn is_new(list: &Expr) -> bool {
    use ExprKind::{Builtin as Call, Collect, List};
    matches!(list.kind, List(_) | Collect(_) | Call(Builtin::Other(Routine::List), _))
}

fn sorted(list: &Value, descending: &Value) -> Option<Value> {
    let mut values = list.values(SHORT)?;
    for place in (1..values.len()).rev().flat_map(|end| 0..end) {
        let (a, b) = (values[place].clone(), values[place + 1].clone());
        let swap = less(&b, &a)?;
        values[place] = Value::choose(&swap, b.clone(), a.clone());
        values[place + 1] = Value::choose(&swap, a, b);
    }
    if descending.truth()?.as_truth()? {
        values.reverse();
    }
    Some(Value::Sequence(Kind::List, values.into()))
}

fn combined(builtin: Builtin, arguments: &[Value]) -> Option<Value> {
    match (builtin, arguments) {
        (Builtin::Combinations, [pool, count]) => {
            tuples(&vec![pool; small_constant(count).filter(|&count| count <= SHORT)?], true)
        }
        (Builtin::Product, factors) => tuples(&factors.iter().collect_vec(), false),
        (Builtin::Enumerate, [sequence, first]) => enumerated(sequence, &first.as_integer()?),
        (Builtin::Zip, sequences) => {
            let columns: Vec<_> =
                sequences.iter().map(|it| it.values(LONGEST)).collect::<Option<_>>()?;
            let row = |place| {
                Value::tuple(columns.iter().map(|it: &Vec<Value>| Value::clone(&it[place])))
            };
            Some(Value::tuple((0..columns.iter().map(Vec::len).min()?).map(row)))
        }
        _ => None,
    }
}

fn small_constant<T: for<'a> TryFrom<&'a IBig>>(value: &Value) -> Option<T> {
    T::try_from(value.as_integer()?.as_constant()?).ok()
}

fn length(sequence: &Value) -> Option<Integer> {
    match sequence {
        Value::Sequence(_, values) => Some(Integer::int(values.len())),
        Value::Range(range) => {
            Some(Integer::apply(Operation::Max, &[&range.signed_length(), &Integer::int(0)]))
        }
        _ => None,
    }
}

fn converted(kind: Kind, sequence: &Value) -> Option<Value> {
    match sequence.values(LONGEST) {
        Some(values) => Some(Value::Sequence(kind, values.into())),
        None => Some(Value::of_items(kind, sequence.items()?)),
    }
}

/// Slices with constant ends, and `[::-1]`.
fn sliced(sequence: &Value, start: &Value, stop: &Value, step: &Value) -> Option<Value> {
    let given = |value: &Value| match value {
        Value::None => Some(None),
        _ => small_constant::<i64>(value).map(Some),
    };
    match (sequence, given(start)?, given(stop)?, given(step)?) {
        (_, None, None, Some(-1)) => reversed(sequence),
        (Value::Sequence(kind, values), start, stop, None | Some(1)) if *kind != Kind::Set => {
            let length = values.len() as i64;
            let place =
                |end: i64| (if end < 0 { end + length } else { end }).clamp(0, length) as usize;
            let (start, stop) = (start.map_or(0, place), stop.map_or(values.len(), place));
            Some(Value::Sequence(*kind, values[start..stop.max(start)].into()))
        }
        _ => None,
    }
}
