//! Indexing, slicing, sorting and the methods of lists and tuples.

use std::ops;
use std::rc::Rc;

use super::dict::no_key;
use super::gauge::Gauge;
use super::heap::Sequence;
use super::operator::{equal, less};
use super::value::{Range, Value};
use super::{Machine, integer, library};
use crate::fault::{Fallible, Fault};
use crate::routine::Method;

/// Resolves an index that may count from the end.
fn locate(whole: &Value, index: &Value) -> Fallible<usize> {
    let (len, index) = (whole.len()?, index.int()?);
    let place = if index < 0 { index + len } else { index };
    if (0..len).contains(&place) {
        return Ok(place as usize);
    }
    Err(Fault::new(format!("index {index} is out of range for {} of length {len}", whole.kind())))
}

pub(super) fn index(whole: &Value, index: &Value) -> Fallible<Value> {
    match whole {
        Value::Tuple(_) | Value::List(_) | Value::Text(_) | Value::Range(_) | Value::Deque(_) => {
            Ok(item(whole, locate(whole, index)?).unwrap_or(Value::None))
        }
        _ => Err(whole.lacks_items(format!("{} cannot be indexed", whole.kind()))),
    }
}

/// The item of a sequence or a range at `place`, if there is one.
#[inline]
pub(super) fn item(whole: &Value, place: usize) -> Option<Value> {
    match whole {
        Value::Tuple(items) | Value::List(items) => items.items().get(place).map(Value::copy),
        Value::Text(items) => {
            items.items().get(place).map(|code| Value::Text(Sequence::of([code.copy()])))
        }
        Value::Range(range) => range.get(place as u64).map(Value::Int),
        Value::Deque(deque) => deque.get(place),
        Value::View(view) => view.item(place),
        _ => None,
    }
}

/// The list in `value`, if it may be changed.
pub(super) fn changeable(value: &Value) -> Fallible<&Sequence> {
    match value {
        Value::List(items) => items.writable(),
        Value::Tuple(_) | Value::Text(_) => {
            Err(Fault::new(format!("{} cannot be changed", value.kind()))
                .help("copy it with list(...), or build a new one from slices"))
        }
        _ => Err(value.expected("a list")),
    }
}

pub(super) fn set_item(
    whole: &Value,
    index: &Value,
    value: &Value,
    gauge: &mut Gauge,
) -> Fallible<()> {
    match whole {
        Value::Dict(dict) => dict.insert(index, value.copy(), gauge),
        Value::Deque(deque) => {
            let place = locate(whole, index)?;
            deque.edit(|items| items[place] = value.copy())
        }
        _ => {
            let (items, place) = (changeable(whole)?, locate(whole, index)?);
            items.edit(|items| items[place] = value.copy());
            Ok(())
        }
    }
}

pub(super) fn delete_item(whole: &Value, index: &Value, gauge: &mut Gauge) -> Fallible<()> {
    if let Value::Dict(dict) = whole {
        let was_there = dict.remove(index, gauge)?.is_some();
        return if was_there || dict.is_counter() { Ok(()) } else { Err(no_key(index)) };
    }
    let place = locate(whole, index)?;
    gauge.spend(whole.len()? as usize - place)?;
    match whole {
        Value::Deque(deque) => deque.edit(|items| drop(items.remove(place))),
        _ => changeable(whole).map(|items| drop(items.edit(|items| items.remove(place)))),
    }
}

/// The indices that a slice's start, stop and step pick out of `len` items.
fn picked(len: i64, bounds: &[&Value]) -> Fallible<Range> {
    let step = bounds[2].optional_int()?.unwrap_or(1);
    if step == 0 {
        return Err(Fault::new("the step of a slice is zero"));
    }
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let resolve = |bound: &Value, default: i64| -> Fallible<i64> {
        Ok(bound
            .optional_int()?
            .map_or(default, |at| if at < 0 { at + len } else { at }.clamp(low, high)))
    };
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    Range::new(resolve(bounds[0], first)?, resolve(bounds[1], last)?, step)
}

/// The indices between the optional start and stop of `index`, `find` and the like.
pub(super) fn window(len: usize, bounds: &[&Value]) -> Fallible<ops::Range<usize>> {
    let bound = |index: usize| bounds.get(index).copied().unwrap_or(&Value::None);
    let range = picked(len as i64, &[bound(0), bound(1), &Value::None])?;
    Ok(range.start as usize..range.stop.max(range.start) as usize)
}

fn indices(range: Range) -> impl Iterator<Item = usize> {
    (0..range.count() as i64).map(move |count| (range.start + count * range.step) as usize)
}

pub(super) fn slice(whole: &Value, bounds: &[&Value], gauge: &mut Gauge) -> Fallible<Value> {
    if let Value::Range(range) = whole {
        let part = picked(whole.len()?, bounds)?;
        let at = |index: i64| {
            integer::fit(index.checked_mul(range.step).and_then(|n| n.checked_add(range.start)))
        };
        let step = integer::fit(range.step.checked_mul(part.step))?;
        return Ok(Value::Range(Rc::new(Range::new(at(part.start)?, at(part.stop)?, step)?)));
    }
    let items = whole
        .sequence()
        .ok_or_else(|| whole.lacks_items(format!("{} cannot be sliced", whole.kind())))?;
    let items = items.items();
    let range = picked(items.len() as i64, bounds)?;
    let part = Sequence::new();
    part.make_room(range.count() as usize, gauge)?;
    part.edit(|part| part.extend(indices(range).map(|index| items[index].copy())));
    Ok(whole.like(part))
}

pub(super) fn delete_slice(whole: &Value, bounds: &[&Value], gauge: &mut Gauge) -> Fallible<()> {
    let (items, range) = (changeable(whole)?, picked(whole.len()?, bounds)?);
    let mut indices = 0..;
    items
        .edit(|items| items.retain(|_| !indices.next().is_some_and(|index| range.contains(index))));
    gauge.spend(items.len())
}

/// Two copies of a position cancel out, so one or two stand for them all.
pub(super) fn copies(a: &Value, b: &Value, gauge: &mut Gauge) -> Fallible<Value> {
    let ((Value::List(items), times) | (times, Value::List(items))) = (a, b) else {
        return Err(a.expected("a list"));
    };
    let times = times.int()?;
    let kept = times.min(2 - times % 2);
    let short = repeat(items, kept, gauge)?;
    if times > kept {
        let more = std::rc::Rc::new((items.len(), (times - kept) as usize));
        short.edit(|short| short.push(Value::Copies(more)));
    }
    Ok(Value::List(short))
}

pub(super) fn repeat(items: &Sequence, times: i64, gauge: &mut Gauge) -> Fallible<Sequence> {
    let (items, repeated) = (items.items(), Sequence::new());
    let total = items.len().saturating_mul(times.max(0) as usize);
    repeated.make_room(total, gauge)?;
    const PIECE: usize = 1 << 16;
    let mut copies = items.iter().cycle().take(total).map(Value::copy);
    for _ in 0..total / PIECE {
        repeated.edit(|repeated| repeated.extend(copies.by_ref().take(PIECE)));
        gauge.spend(PIECE)?;
    }
    repeated.edit(|repeated| repeated.extend(copies));
    Ok(repeated)
}

pub(super) fn find(items: &[Value], wanted: &Value, gauge: &mut Gauge) -> Fallible<Option<usize>> {
    gauge.spend(items.len())?;
    for (index, item) in items.iter().enumerate() {
        if equal(item, wanted, 0, gauge)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Sorts stably by `keys`, or by the items themselves.
pub(super) fn sort(
    items: &Sequence,
    keys: Option<&Sequence>,
    descending: bool,
    gauge: &mut Gauge,
) -> Fallible<()> {
    gauge.spend(items.len().saturating_mul(4))?;
    if keys.is_none() && items.edit(|items| sort_integers(items, descending)) {
        return Ok(());
    }
    gauge.reserve(items.len().saturating_mul(2))?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    let keys = keys.unwrap_or(items).items();
    if keys.len() != order.len() {
        return Err(Fault::new("the list changed while it was sorted"));
    }
    merge_sort(&mut order, &mut |a, b| {
        gauge.spend(1)?;
        if descending { less(&keys[b], &keys[a], gauge) } else { less(&keys[a], &keys[b], gauge) }
    })?;
    drop(keys);
    items.edit(|items| *items = order.into_iter().map(|index| items[index].copy()).collect());
    Ok(())
}

const FEW_TO_SORT: usize = 8;

/// Batcher's merge exchange, which has no branch to mispredict.
#[inline(always)]
fn sort_by_network(numbers: &mut [i64; FEW_TO_SORT]) {
    let mut order = |a: usize, b: usize| {
        (numbers[a], numbers[b]) = (numbers[a].min(numbers[b]), numbers[a].max(numbers[b]));
    };
    [0, 2, 4, 6].into_iter().for_each(|at| order(at, at + 1));
    [0, 1, 4, 5].into_iter().for_each(|at| order(at, at + 2));
    [1, 5].into_iter().for_each(|at| order(at, at + 1));
    [0, 1, 2, 3].into_iter().for_each(|at| order(at, at + 4));
    [2, 3].into_iter().for_each(|at| order(at, at + 2));
    [1, 3, 5].into_iter().for_each(|at| order(at, at + 1));
}

/// Sorts a list of integers, and declines any other.
#[inline]
pub(crate) fn sort_integers(items: &mut [Value], descending: bool) -> bool {
    if !items.iter().all(|item| matches!(item, Value::Int(_))) {
        return false;
    }
    let number = |item: &Value| if let Value::Int(value) = *item { value } else { 0 };
    if items.len() > FEW_TO_SORT {
        items.sort_unstable_by_key(number);
    } else {
        let mut numbers = [i64::MAX; FEW_TO_SORT];
        numbers.iter_mut().zip(&*items).for_each(|(place, item)| *place = number(item));
        sort_by_network(&mut numbers);
        for (item, sorted) in items.iter_mut().zip(numbers) {
            if let Value::Int(value) = item {
                *value = sorted;
            }
        }
    }
    if descending {
        items.reverse();
    }
    true
}

/// Integers are written in place, since moving a value that has just been written stalls.
#[inline]
pub(crate) fn extend_by_copies(items: &mut Vec<Value>, more: &[Value]) {
    if more.iter().all(|item| matches!(item, Value::Int(_))) {
        items.extend(more.iter().map(|item| Value::Int(item.as_int().unwrap_or(0))));
    } else {
        items.extend_from_slice(more);
    }
}

/// The standard sorts cannot stop at an error, and may panic on the partial order of sets.
fn merge_sort(
    order: &mut [usize],
    less: &mut dyn FnMut(usize, usize) -> Fallible<bool>,
) -> Fallible<()> {
    if order.len() < 2 {
        return Ok(());
    }
    let mut right = order.len() / 2;
    merge_sort(&mut order[..right], less)?;
    merge_sort(&mut order[right..], less)?;
    let mut filled = 0;
    for left in smallvec::SmallVec::<[usize; 16]>::from_slice(&order[..right]) {
        while right < order.len() && less(order[right], left)? {
            order[filled] = order[right];
            (filled, right) = (filled + 1, right + 1);
        }
        order[filled] = left;
        filled += 1;
    }
    Ok(())
}

impl Machine<'_> {
    pub(super) fn set_slice(
        &mut self,
        whole: &Value,
        bounds: &[&Value],
        values: &Value,
    ) -> Fallible<()> {
        let values = self.collect(values)?;
        let (items, range) = (changeable(whole)?, picked(whole.len()?, bounds)?);
        items.make_room(values.len(), &mut self.gauge)?;
        self.gauge.spend(items.len())?;
        let values = values.items();
        if range.step == 1 {
            let replaced = range.start as usize..range.stop.max(range.start) as usize;
            items.edit(|items| drop(items.splice(replaced, values.iter().cloned())));
        } else if range.count() == values.len() as u64 {
            items.edit(|items| {
                indices(range).zip(&*values).for_each(|(at, value)| items[at] = value.copy())
            });
        } else {
            let message =
                format!("cannot assign {} items to a slice of {}", values.len(), range.count());
            return Err(Fault::new(message));
        }
        Ok(())
    }

    pub(super) fn list_method(
        &mut self,
        method: Method,
        whole: &Value,
        items: &Sequence,
        arguments: &[&Value],
    ) -> Fallible<Value> {
        let gauge = &mut self.gauge;
        let absent =
            |item: &Value| Fault::new(format!("{} is not in {}", item.brief(), whole.brief()));
        match (method, arguments) {
            (Method::Count, [wanted]) => {
                let (items, mut count, mut from) = (items.items(), 0, 0);
                while let Some(index) = find(&items[from..], wanted, gauge)? {
                    (count, from) = (count + 1, from + index + 1);
                }
                return Ok(Value::Int(count));
            }
            (Method::Index, [wanted, bounds @ ..]) => {
                let window = window(items.len(), bounds)?;
                let found = find(&items.items()[window.clone()], wanted, gauge)?;
                return Ok(Value::count(window.start + found.ok_or_else(|| absent(wanted))?));
            }
            (Method::Copy, []) if matches!(whole, Value::List(_)) => {
                return self.collect(whole).map(Value::List);
            }
            (Method::Append, [item]) => changeable(whole)?.append(item.copy(), gauge)?,
            (Method::Extend, [more]) => self.extend(changeable(whole)?, more)?,
            (Method::Insert, [index, item]) => {
                let place = window(items.len(), &[index])?.start;
                changeable(whole)?.push(item.copy(), gauge)?;
                gauge.spend(items.len() - place)?;
                items.edit(|items| items[place..].rotate_right(1));
            }
            (Method::Pop, [] | [_]) => {
                let place = locate(whole, arguments.first().copied().unwrap_or(&Value::Int(-1)))?;
                gauge.spend(items.len() - place)?;
                return Ok(changeable(whole)?.edit(|items| items.remove(place)));
            }
            (Method::Remove, [item]) => {
                let place = find(&items.items(), item, gauge)?.ok_or_else(|| absent(item))?;
                changeable(whole)?.edit(|items| items.remove(place));
            }
            (Method::Reverse, []) => {
                gauge.spend(items.len())?;
                changeable(whole)?.edit(|items| items.reverse());
            }
            (Method::Clear, []) => changeable(whole)?.edit(Vec::clear),
            _ => return Err(library::no_method(whole, method)),
        }
        Ok(Value::None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network that sorts all zeros and ones sorts anything.
    #[test]
    fn short_lists_of_two_numbers_are_sorted() {
        for len in 0..=FEW_TO_SORT + 1 {
            for bits in 0..1 << len {
                let mut numbers: Vec<_> = (0..len).map(|at| i64::MAX - (bits >> at & 1)).collect();
                let mut items: Vec<_> = numbers.iter().copied().map(Value::Int).collect();
                assert!(sort_integers(&mut items, false));
                numbers.sort();
                assert!(items.iter().map(Value::as_int).eq(numbers.into_iter().map(Some)));
            }
        }
    }
}
