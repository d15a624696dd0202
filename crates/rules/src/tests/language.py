"""Each `case_` function must give what CPython gives, for a range of n."""

import math as m
from itertools import combinations as choose
from typing import List

LIMIT: int = 30
SQUARES = tuple(k * k for k in range(LIMIT) if k * k < LIMIT)
LOW, HIGH = 2, LIMIT // 4
STEPS = [(1, 2), (2, 1)]
EVENS = range(0, LIMIT, 2)
VOWELS = set("aeiou")
SIEVE = [True] * LIMIT
for p in range(2, LIMIT):
    if SIEVE[p]:
        SIEVE[p * p :: p] = [False] * len(range(p * p, LIMIT, p))
double = lambda k: 2 * k  # noqa: E731


def fibonacci(k):
    return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)


FIBONACCI = [fibonacci(k) for k in range(8)]


def case_module_constants(n):
    evens = [k for k in EVENS if k < n]
    return SQUARES, LOW, HIGH, SIEVE[n], FIBONACCI[-1], evens, "e" in VOWELS, double(n), len(STEPS)


def case_imports_and_annotations(n: int) -> List[int]:
    """A docstring."""
    found: List[int] = []
    unused: int  # noqa: F842
    for dx, dy in STEPS:
        found.append(m.gcd(n, dx) + dy)
    return found + [a * b for a, b in choose(SQUARES[:3], 2)]


def is_even(k):
    return k == 0 or is_odd(k - 1)


def is_odd(k):
    return k != 0 and is_even(k - 1)


def case_recursion(n):
    return fibonacci(n), is_even(abs(n) * 300)


def scale(value, by=2, *, plus=LOW):
    return value * by + plus


def pick(k):
    if k > 1:
        return "many"
    if k == 1:
        return True


def case_calls(n):
    return scale(n), scale(n, 3), scale(by=1, value=n, plus=0), scale(True), scale(*(n, 4), plus=1), pick(n)


def partitions(total, most):
    if total == 0:
        yield []
    for first in range(min(total, most), 0, -1):
        for rest in partitions(total - first, first):
            yield [first] + rest


def powers(base):
    power = 1
    while True:
        yield power
        power *= base


def paths(path, left):
    if left <= 0:
        yield path
        return
    for step in "ab":
        path.append(step)
        yield from paths(path, left - 1)
        path.pop()


def case_generators(n):
    small = []
    for power in powers(3):
        if power > n:
            break
        small.append(power)
    words = ["".join(path) for path in paths([], n % 3)]
    return list(partitions(n, 3))[:5], small, words, list(zip("ab", powers(n)))


def case_generators_are_lazy_and_used_up(n):
    items = (k + n for k in range(4))
    first = next(items)
    n = 100
    rest = list(items)
    pairs = iter(range(5))
    return first, rest, list(items), list(zip(pairs, pairs))


def case_generator_sees_changes_in_its_loop(n):
    taken = []
    for k in (k for k in range(1, 6) if k <= n):
        n -= k
        taken.append(k)
    for index, k in enumerate(k + n for k in range(3)):
        n += index
        taken.append(k)
    return taken


def case_nested_functions(n):
    def shifted(k):
        return k + offset

    def twice(k):
        return shifted(shifted(k))

    def upto(limit=2):
        for k in range(limit):
            yield twice(k) * n

    def depth(k):
        return 0 if k <= 0 else 1 + depth(k - offset)

    offset = 1
    before = twice(n)
    offset = 3
    return before, twice(n), list(upto()), depth(n), sorted((1, 2), key=shifted)


def case_loop_else(n):
    log = []
    for k in range(n):
        if k == 4:
            break
        if k % 2:
            continue
        log.append(k)
    else:
        log.append("done")
    while n > 0:
        n -= 5
        for a, b in ((a, b) for a in range(2) for b in range(2)):
            if a + b == n:
                break
        else:
            continue
        break
    else:
        log.append("spent")
    return log


def case_loop_variable(n):
    for k in range(n):
        n = 0
        k += 10
    return k


def case_unassigned(n):
    if n > 1:
        late = n
    total = 0
    for k in range(3):
        if k:
            total += earlier  # noqa: F821
        earlier = k  # noqa: F841
    return total, late


def case_unpacking(n):
    a, b = n, 1
    a, b = b, a + b
    first, *middle, last = range(n + 2)
    (x, y), z = [(1, 2), "z"]
    *front, end = "abc"
    c = d = [n]
    c.append(1)
    q, r = divmod(n, 4)
    return a, b, first, middle, last, x, y, z, front, end, d, q, r


def case_wrong_unpacking(n):
    a, b = range(n)
    return a + b


def case_lists(n):
    items = [5, 3, n]
    alias = items
    items += (1, 2)
    items[0], items[-1] = items[-1], items[0]
    items[1] *= 2
    items.insert(n, 9)
    items.extend(items)
    items.remove(5)
    last = items.pop(), items.pop(0)
    del items[1]
    copy = items.copy()
    items.sort(reverse=True)
    items[1:3] = [0]
    del items[::3]
    items *= 2
    copy.reverse()
    copy.sort(key=lambda k: k % 2)
    return alias, last, copy


def case_growing_while_looping(n):
    queue = [n]
    for k in queue:
        if k > 1:
            queue.append(k // 2)
    return queue


def case_grids(n):
    shared = [[0] * 2] * 2
    grid = [[0] * 2 for _ in range(2)]
    shared[0][1] = grid[0][1] = n
    grid[1][0] += 3
    return shared, tuple(map(tuple, grid)), tuple(zip(*grid))


def case_sets(n):
    seen = {1, 2}
    alias = seen
    seen.add(n)
    seen |= {7, 8}
    seen -= {8}
    seen.discard(99)
    seen.update([3], (4,))
    seen ^= {4, 6}
    seen &= set(range(7))
    seen.remove(n)
    return sorted(alias), {n}.pop(), bool(set())


def case_variables_change_type(n):
    value = None
    for k in range(n):
        value = k if value is None else (value, k) if k == 1 else k > 3
    text = ""
    text += "ab"
    pair = (1,)
    pair += (n,)
    return value, text, pair


def case_assert(n):
    assert n != 2, "two"
    return n


if __name__ == "__main__":
    print(case_assert(1))


def case_short_and_long_lists_are_copied_and_sorted(n):
    heaps = tuple((k * 7 + n) % 11 for k in range(n * 4))
    after = list(heaps)
    after.append(n)
    mixed = [True, 0, n, False]
    up, down = tuple(sorted(h for h in after if h)), sorted(after, reverse=True)
    return heaps, after, up, down, sorted(mixed), sorted(after, reverse=n), sorted([(n,), ()])


def flexible(a, b=2, /, c=3, *rest, d=4):
    return a, b, c, rest, d


def case_arguments_of_every_kind(n):
    stack = [1, 2, n, 4]
    late = flexible(0, d=stack.pop(), c=stack.pop())
    return late, flexible(*range(n + 1)), flexible(9, *stack, n, 8, d=0), flexible(*stack[:1], c=n)


def fixed(a, b=1):
    return a - b


def case_too_many_after_a_star(n):
    return fixed(*range(n))


def apply_all(items, change=None, test=lambda item: item):
    return [item if change is None else change(item) for item in items if test(item)]


def case_functions_as_arguments(n):
    def shift(item):
        return item + n

    table = {1: 5}
    return apply_all((0, 1)), apply_all((1, 2), shift), apply_all((1, 2), str, table.get)


def case_a_generator_from_a_nested_function_sees_later_changes(n):
    def make():
        return (k + n for k in range(2))

    made = make()
    n += 10
    return list(made)


def case_caches(n):
    from functools import cache, lru_cache

    calls = []

    @cache
    def slow(k):
        calls.append(k)
        return k if k < 2 else slow(k - 1) + slow(k - 2)

    @lru_cache(maxsize=None)
    def lazy(k):
        calls.append(-k)
        return tuple(zip(j + n for j in range(k)))

    return slow(80), slow(n), lazy(2), lazy(2), len(calls)


def case_dictionaries(n):
    table = {1: "a", 2: "b", 3: "c"}
    keys, seen = table.keys(), []
    for key, value in table.items():
        table[3] = value + "x"
        seen.append(value)
    del table[n]
    table[n] = table.popitem()
    table |= {0: table.setdefault(7)}
    table.update([(8, 8)])
    table.update(k=1)
    return seen, list(keys), table


def case_deques(n):
    from collections import deque

    queue = deque([1, 2, 3])
    queue.extendleft(range(n))
    queue += queue
    queue.rotate(-n)
    queue[1] = queue.pop()
    del queue[0]
    queue.insert(1, 9)
    queue.remove(2)
    queue.reverse()
    return queue, queue.index(9)


def case_a_frozenset_is_never_changed(n):
    first = second = frozenset([n])
    first -= {n}
    return first, second


def case_raise(n):
    if n > 1:
        half = n
        half /= 2
    elif n:
        raise ValueError(f"{n} is too small")
    else:
        half = 0
    return half


def case_nonlocal(n):
    calls, path = 0, []

    def visit(k):
        nonlocal calls, path, n
        calls += 1
        path += [k]
        n, last = n - 1, k  # noqa: F841
        if k > 1:
            visit(k // 2)
        return calls

    return calls + visit(n), max(calls, visit(3)), [calls, visit(1), calls], path, n


def case_nonlocal_through_two_functions(n):
    def middle(step):
        def inner():
            nonlocal total, step
            total += step
            step *= 2

        inner()
        inner()
        return step

    def other():
        total = 7

        def inner():
            nonlocal total
            total -= 1

        inner()
        return total

    if n >= 0:
        total = 1
    return middle(n), other(), total, middle(1), total


def case_nonlocal_in_generators(n):
    best = 0

    def records(items):
        nonlocal best
        for item in items:
            if item > best:
                best = item
                yield item

    later, seen = (best + k for k in range(2)), []
    for record in records([1, n, 3, 9]):
        seen.append((record, best))
        best += 1
    return seen, list(later), best


def case_each_call_has_its_own_nonlocals(n):
    def ticker(count):
        def tick():
            nonlocal count
            count += 1
            return count

        yield from (tick() for _ in range(2))

    return list(zip(ticker(n), ticker(10)))


def case_defaults_of_nested_functions(n):
    def walk(k, limit=n + 1, seen=[]):  # noqa: B006
        seen.append(k)
        return seen if k >= limit else walk(k + 1)

    def other(*both, finish=tuple):
        return finish(walk(*both))

    n = 100
    return other(0), other(-1, 0), walk(3, seen=[]), n


def case_heapq(n):
    import heapq

    heap, seen = [(k * k * (n + 4)) % 7 + (0.0 if k % 2 else 0) for k in range(n + 3)], []
    heapq.heapify(heap)
    for k in (3, 0, 6):
        seen += [heap[:], heapq.heappushpop(heap, k), heapq.heapreplace(heap, k + 1)]
        heapq.heappush(heap, k)
        seen.append(heapq.heappop(heap))
    return seen, heapq.nlargest(n, heap), heapq.nsmallest(3, iter(heap), key=lambda x: x % 2)


def case_loops_over_functions(n):
    from operator import floordiv, sub

    def twice(f, k):
        return f(f(k, 2), 2)

    found = []
    for f in (sub, floordiv, lambda a, b: a * b + n, max):
        if f(n, 2) == 0:
            continue
        found += [f(n, k) for k in (1, 2)] + [twice(f, n), sum(f(k, 3) for k in range(n))]
        if len(found) > 8 + n:
            break
    else:
        found.append("all")
    later = (g(f(n, k)) for f in [sub, min] for k in (1, 4) if f(n, k) for g in (abs, int.bit_length))
    return found, list(later), max(f(n) for f in (abs, lambda f: f * f)), {f(n): 1 for f in (str, bool)}


def case_tests_of_identity_and_type(n):
    from functools import partial
    from operator import is_, is_not

    items = [n, None, True, (n,), 0.5, "x"]
    kinds = [(type(x) in (int, tuple), type(x) not in [str], type(x) in ()) for x in items]
    return kinds, list(filter(partial(is_not, None), items)), is_(items[n % 3], None), None is n


def case_fsum(n):
    from math import fsum

    mixed = [(-1.0) ** k * (k * n % 7 + 0.1) * 10.0 ** (k * k * n % 37 - 18) for k in range(40)]
    ties = [fsum([2.0**53, k, tiny]) for k in (1, 3, -0.5) for tiny in (0, 2.0**-60, -(2.0**-60))]
    return fsum([0.1] * n), fsum(mixed), fsum([1e100, n, -1e100]), fsum(range(n)), fsum([-0.0]), ties


def case_deepcopy(n):
    from collections import Counter, deque
    from copy import deepcopy

    row = [n]
    old = [row, row, (row, {1}), {"a": [2], "b": row}, deque([[3]], 2), Counter("aa"), frozenset({4})]
    new = deepcopy(old)
    for part in (new[0], new[3]["a"], new[4][0], new[4]):
        part.append(7)
    new[2][1].add(5)
    new[5]["b"] += 1
    return old, new, deepcopy(n)
