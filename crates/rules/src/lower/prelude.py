"""The part of the library that is written in Python. Each call is compiled like a helper's.

A parameter that is called takes a function, where `None` is the identity.
"""


def hex(number):
    return format(number, "#x")


def oct(number):
    return format(number, "#o")


def _range(first, stop=None, step=1, /):
    return range(first) if stop is None else range(first, stop, step)


def _map(function, *iterables):
    for items in zip(*iterables):
        yield function(*items)


def _zip(*iterables, strict):
    if not strict:
        yield from zip(*iterables)
        return
    for row in zip_longest(*map(zip, iterables)):
        if None in row:
            raise ValueError("the sequences differ in length")
        yield tuple(found[0] for found in row)


def _compared(*items):
    return items[0] if len(items) == 1 else items


def _calls(function):
    while True:
        yield function()


def _fromkeys(keys, value=None, /):
    return {key: value for key in keys}


# math


def factorial(n, /):
    return perm(n, n)


def perm(n, k=None, /):
    if k is None:
        k = n
    if n < 0 or k < 0:
        raise ValueError("cannot arrange a negative number of items")
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


def dist(p, q, /):
    return hypot(*[float(a) - float(b) for a, b in _zip(p, q, strict=True)])


def fsum(numbers, /):
    # Floats that share no binary place, from the least up, and whose exact sum is that so far.
    parts = []
    for number in numbers:
        number, exact = number + 0.0, []
        for part in parts:
            number, lost = _add_exactly(number, part)
            if lost:
                exact.append(lost)
        if not isfinite(number):
            raise ValueError("fsum() must stay finite here; write sum()")
        parts = exact + [number] if number else exact
    total = lost = 0.0
    while parts and not lost:
        total, lost = _add_exactly(total, parts.pop())
    # What seemed to be a tie is broken by the rest.
    if parts and (lost < 0) == (parts[-1] < 0) and total + 2 * lost - total == 2 * lost:
        total += 2 * lost
    return total


def _add_exactly(a, b):
    if abs(a) < abs(b):
        a, b = b, a
    return a + b, b - (a + b - a)


def degrees(x, /):
    return x * (180 / pi)


def radians(x, /):
    return x * (pi / 180)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if a == b or isinf(a) or isinf(b):
        return a == b
    return fabs(float(a) - float(b)) <= max(rel_tol * max(fabs(a), fabs(b)), abs_tol)


# functools


def reduce(function, iterable, /, *initial):
    found, total = len(initial) > 0, initial[0] if initial else 0
    for item in iterable:
        total = function(total, item) if found else item
        found = True
    if not found:
        raise TypeError("there is no item to reduce; give reduce() a third argument to start from")
    return total


# operator


def add(a, b, /): return a + b
def sub(a, b, /): return a - b
def mul(a, b, /): return a * b
def truediv(a, b, /): return a / b
def floordiv(a, b, /): return a // b
def mod(a, b, /): return a % b
def lshift(a, b, /): return a << b
def rshift(a, b, /): return a >> b
def and_(a, b, /): return a & b
def or_(a, b, /): return a | b
def xor(a, b, /): return a ^ b
def neg(a, /): return -a
def pos(a, /): return +a
def invert(a, /): return ~a
def inv(a, /): return ~a
def not_(a, /): return not a
def truth(a, /): return bool(a)
def eq(a, b, /): return a == b
def ne(a, b, /): return a != b
def lt(a, b, /): return a < b
def le(a, b, /): return a <= b
def gt(a, b, /): return a > b
def ge(a, b, /): return a >= b
def concat(a, b, /): return a + b
def contains(a, b, /): return b in a
def getitem(a, b, /): return a[b]
def setitem(a, b, c, /): a[b] = c
def delitem(a, b, /): del a[b]
def countOf(a, b, /): return list(a).count(b)
def indexOf(a, b, /): return list(a).index(b)
def iadd(a, b, /): a += b; return a
def isub(a, b, /): a -= b; return a
def imul(a, b, /): a *= b; return a
def iand(a, b, /): a &= b; return a
def ior(a, b, /): a |= b; return a
def ixor(a, b, /): a ^= b; return a


# itertools


def count(start=0, step=1):
    number = start
    while True:
        yield number
        number += step


def repeat(object, times=None):
    while times is None:
        yield object
    for _ in range(times):
        yield object


def cycle(iterable, /):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def chain(*iterables):
    for iterable in iterables:
        yield from iterable


def _from_iterable(iterables, /):
    for iterable in iterables:
        yield from iterable


def accumulate(iterable, func=add, *, initial=None):
    found, total = initial is not None, initial
    if found:
        yield total
    for item in iterable:
        total = func(total, item) if found else item
        found = True
        yield total


def compress(data, selectors):
    for item, is_chosen in zip(data, selectors):
        if is_chosen:
            yield item


def filterfalse(function, iterable, /):
    for item in iterable:
        if not function(item):
            yield item


def takewhile(predicate, iterable, /):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate, iterable, /):
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def starmap(function, iterable, /):
    for items in iterable:
        yield function(*items)


def pairwise(iterable, /):
    found, last = False, None
    for item in iterable:
        if found:
            yield last, item
        found, last = True, item


def islice(iterable, first, /, *more):
    start, stop = (first or 0, more[0]) if more else (0, first)
    step = more[1] if len(more) > 1 and more[1] is not None else 1
    if start < 0 or step < 1 or stop is not None and stop < 0 or len(more) > 2:
        raise ValueError("the bounds of islice() must not be negative, and its step must be positive")
    return _islice(iter(iterable), start, stop, step)


def _islice(items, start, stop, step):
    if start == 0 and stop == 0:
        return
    for place, item in enumerate(items):
        if place >= start and (place - start) % step == 0:
            yield item
        if stop is not None and place + 1 >= max(start, stop):
            return


def batched(iterable, n):
    if n < 1:
        raise ValueError("a batch must hold an item")
    items = iter(iterable)
    while batch := tuple(_islice(items, 0, n, 1)):
        yield batch


def zip_longest(*iterables, fillvalue=None):
    sources = [zip(iterable) for iterable in iterables]
    while any(row := [next(source, ()) for source in sources]):
        yield tuple(found[0] if found else fillvalue for found in row)


def tee(iterable, n=2, /):
    source, seen = zip(iterable), []
    return tuple([_replay(source, seen) for _ in range(n)])


def _replay(source, seen):
    for place in count():
        if place == len(seen):
            seen.extend(next(source, ()))
        if place == len(seen):
            return
        yield seen[place]


def groupby(iterable, key=None):
    source = ((key(item), item) for item in iterable)
    # The pair that has been read and not yet given, if any, and the number of the open group.
    shared = [next(source, None), 0]
    while shared[0] is not None:
        current = shared[0][0]
        yield current, _group(source, shared, current, shared[1])
        shared[1] += 1
        while (pair := shared[0] or next(source, None)) and pair[0] == current:
            shared[0] = None
        shared[0] = pair


def _group(source, shared, current, number):
    while shared[1] == number:
        pair = shared[0] = shared[0] or next(source, None)
        if pair is None or pair[0] != current:
            return
        shared[0] = None
        yield pair[1]


# bisect


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    low, high = _bounds(a, lo, hi)
    while low < high:
        middle = low + (high - low) // 2
        low, high = (middle + 1, high) if key(a[middle]) < x else (low, middle)
    return low


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    low, high = _bounds(a, lo, hi)
    while low < high:
        middle = low + (high - low) // 2
        low, high = (low, middle) if x < key(a[middle]) else (middle + 1, high)
    return low


def _bounds(a, lo, hi):
    if lo < 0:
        raise ValueError("lo= must not be negative")
    return lo, len(a) if hi is None or hi == -1 else hi


def insort_left(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_left(a, key(x), lo, hi, key=key), x)


def insort_right(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_right(a, key(x), lo, hi, key=key), x)


def bisect(a, x, lo=0, hi=None, *, key=None):
    return bisect_right(a, x, lo, hi, key=key)


def insort(a, x, lo=0, hi=None, *, key=None):
    insort_right(a, x, lo, hi, key=key)


# heapq. Rules may read the list, so each item must end up where CPython puts it.


def _rise(heap, item, place, top):
    while place > top and item < heap[(place - 1) // 2]:
        heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
    heap[place] = item


def _sink(heap, item, top):
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], place = heap[child], child
    _rise(heap, item, place, top)


def heapify(heap, /):
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, heap[top], top)


def heappush(heap, item, /):
    heap.append(item)
    _rise(heap, item, len(heap) - 1, 0)


def heapreplace(heap, item, /):
    least = heap[0]
    _sink(heap, item, 0)
    return least


def heappop(heap, /):
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap, item, /):
    return heapreplace(heap, item) if heap and heap[0] < item else item


def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=lambda item: key(item))[:n] if n > 0 else []


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=lambda item: key(item), reverse=True)[:n] if n > 0 else []


# copy


def copy(x):
    return x.copy() if isinstance(x, (list, set, dict, deque)) else x
