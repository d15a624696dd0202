//! Random programs that always end, over numbers and every container, with effects in arguments.

pub(crate) const MAY_OVERFLOW: &str = "# Integers may outgrow 64 bits here.";

pub(crate) const IMPORTS: &str = "\
import math, operator
from bisect import *
from collections import Counter, defaultdict, deque
from functools import cache, lru_cache, partial, reduce
from grundy import *
from heapq import *
from itertools import *
from math import comb, gcd, isqrt, lcm
from operator import add, itemgetter, xor
";

/// What every program may call. `log` shows in which order the `note`s were evaluated.
const HELPERS: &str = "\
def note(log, x):
    log.append(x)
    return x
def mix(a, b=2, *rest, c=5):
    return a - 2 * b + 3 * c + sum(rest)
def twice(f, x):
    return f(f(x))
@cache
def steps(k):
    return k if k < 2 else steps(k - 1) + steps(k - 2) % 7
";

/// A program has floats or not, since they change how all of it is typed.
const FLOATS: [&str; 12] = [
    "int(R)",
    "math.floor(R)",
    "math.ceil(R)",
    "round(R)",
    "int(R < E)",
    "int(R == R)",
    "int(abs(R) ** 0.5)",
    "int(math.log2(abs(E) + 1))",
    "int(sum([R, E]) * 4)",
    "int(max(R, E) - 1)",
    "int(divmod(R, 2)[0])",
    "len(str(R))",
];

const LIBRARY: [&str; 48] = [
    "bump(E)",
    "mix(tally, b=bump(E), c=tally)",
    "(tally - bump(E) + tally)",
    "nlargest(2, items, key=abs)[-1]",
    "note(log, E)",
    "mix(b=note(log, E), a=note(log, E))",
    "mix(note(log, E), c=note(log, E), b=len(log))",
    "mix(*pair, note(log, E), *items[:2], c=len(log))",
    "mix(*items[: E % 3 + 1])",
    "sum(log[-2:], note(log, E))",
    "sum((note(log, k) for k in pair), note(log, E))",
    "min(log[-2:], default=note(log, E))",
    "max(log, key=lambda k: k % 5, default=note(log, E))",
    "sorted(log, reverse=note(log, E) > 0)[0]",
    "pow(exp=note(log, E) % 3, base=note(log, E))",
    "twice(lambda k: k // 2 + V, E)",
    "twice(abs, E)",
    "steps(E % 40)",
    "table.get(E % 4, E)",
    "table[E % 2]",
    "table.setdefault(E % 5, E)",
    "table.pop(E % 4 + 2, E)",
    "sum(k * v for k, v in table.items())",
    "max(table, key=table.get)",
    "{k % 3: k + V for k in items}.get(1, 0)",
    "counts[E % 3]",
    "len(counts - Counter(k % 3 for k in items))",
    "len(list((counts & Counter(pair) | Counter([1, 1])).elements()))",
    "counts.most_common(1)[0][0]",
    "len(groups[E % 3])",
    "(queue.popleft() if queue else E)",
    "(queue[-1] if queue else E)",
    "len(frozenset(items) - {E})",
    "len(seen | frozenset(pair))",
    "len({frozenset(pair), frozenset(items[:2])})",
    "reduce(xor, items)",
    "reduce(lambda x, y: x - y + V, pair, E)",
    "list(accumulate(items, max))[-1]",
    "sum(chain(pair, items))",
    "next(k for k in count(E % 9) if k % 4 == 0)",
    "sum(islice(cycle(pair), E % 3, 5))",
    "sum(takewhile(lambda k: k < V, items))",
    "max(len(list(run)) for _, run in groupby(items, lambda k: k % 2))",
    "sum(y - x for x, y in pairwise(items))",
    "sum(map(add, pair, items))",
    "sum(next(g) for g in list(map(lambda k: (k for _ in pair), items)))",
    "bisect_left(sorted(items), E)",
    "isinstance(T, bool)",
];

const CHANGES: [&str; 19] = [
    "tally += bump(E)",
    "heappush(items, E)",
    "heapreplace(items, E)",
    "table[E % 4] = E",
    "table[E % 2] += E",
    "table.update({E % 3: E})",
    "counts[E % 3] += 1",
    "counts.update(k % 3 for k in pair)",
    "counts.subtract([E % 3])",
    "groups[E % 3].append(E)",
    "queue.append(E)",
    "queue.appendleft(E)",
    "queue.rotate(E % 5)",
    "seen.add(E)",
    "seen.update(k for k in range(5) if k - 1 in seen)",
    "seen ^= {E}",
    "items.sort(reverse=note(log, E) > 0, key=abs)",
    "insort(items, E)",
    "if E == 5: raise ValueError('five')",
];

const INTEGERS: [&str; 4] = ["n", "a", "b", "c"];
const EDGES: [&str; 6] = [
    "2147483648",
    "4294967296",
    "-4294967297",
    "9223372036854775807",
    "-9223372036854775808",
    "3037000500",
];

struct Writer<'a> {
    choose: &'a mut dyn FnMut(usize) -> usize,
    text: String,
    /// Whether this is `main`, which may call the helpers.
    calls: bool,
    yields: bool,
    has_floats: bool,
    /// Whether the program goes beyond integers, a list and a tuple.
    has_library: bool,
}

/// `choose(n)` gives a number below n.
pub fn program(choose: &mut dyn FnMut(usize) -> usize) -> String {
    let (has_floats, has_library) = (choose(3) == 0, choose(4) > 0);
    let text = format!("{MAY_OVERFLOW}\n{IMPORTS}{HELPERS}");
    let mut writer = Writer { choose, text, calls: false, yields: false, has_floats, has_library };
    writer.function("helper", 2, "return a - b");
    writer.yields = true;
    writer.function("stream", 2, "yield c");
    (writer.calls, writer.yields) = (true, false);
    let rest = ", log[-9:], table, counts, dict(groups), queue, sorted(seen), tally";
    let last = format!("return a, b, c, items, pair{}", if has_library { rest } else { "" });
    writer.function("main", 5, &last);
    writer.text
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        (self.choose)(count)
    }

    fn function(&mut self, name: &str, statements: usize, last: &str) {
        self.text += &format!("def {name}(n):\n");
        self.line(1, "a, b, c, items, pair = 3, n + 1, -2, [1, n, 4], (n, 7)");
        if self.has_library {
            self.line(1, "log, table, counts, seen = [], {1: n, 0: 2}, Counter([1, 2, 1]), {0}");
            self.line(1, "groups, queue = defaultdict(list), deque(pair, 4)");
            self.line(1, "tally = 0");
            self.line(1, "def bump(k, by=n % 3):");
            self.line(2, "nonlocal tally");
            self.line(2, "return (tally := tally + k % 5 + by)");
        }
        (0..statements).for_each(|_| self.statement(1, false));
        self.line(1, last);
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }

    /// One of the templates, with `V` a variable, `E` an integer, `R` a float and `T` a test.
    fn fill(&mut self, templates: &[&str], depth: usize) -> String {
        let template = templates[self.below(templates.len())];
        // A capital that starts a word, as in `ValueError`, is no blank.
        let mut expand = |(at, c): (usize, char)| match c {
            _ if template[at + 1..].starts_with(char::is_lowercase) => c.to_string(),
            'V' => INTEGERS[self.below(INTEGERS.len())].to_owned(),
            'E' => self.integer(depth),
            'R' => self.fill(
                &[
                    "(E / 4)",
                    "(E / (E or 3))",
                    "(E * 0.3)",
                    "(E % 2.5)",
                    "(E // -1.5)",
                    "2 ** -(E % 3)",
                ],
                depth.saturating_sub(1),
            ),
            'T' => self.fill(
                &[
                    "E < E",
                    "E == E",
                    "E >= E > E",
                    "E in items",
                    "E not in (E, 2)",
                    "E",
                    "not E",
                    "E and E != E",
                    "E or E",
                ],
                depth.saturating_sub(1),
            ),
            other => other.to_string(),
        };
        template.char_indices().map(&mut expand).collect()
    }

    fn integer(&mut self, depth: usize) -> String {
        let compound = [
            "(E + E)",
            "(E - E)",
            "(E * E)",
            "(E // (E | 1))",
            "(E % (E or 5))",
            "(E // 4)",
            "(E % 8)",
            "(E // 7)",
            "(E % 3)",
            "(E & E)",
            "(E | E)",
            "(E ^ E)",
            "(E << E % 5)",
            "(E >> E % 70)",
            "(E ** 2)",
            "(2 ** (E % 9))",
            "(-E)",
            "(~E)",
            "abs(E)",
            "min(E, E)",
            "max(E, E)",
            "(T)",
            "(E if T else E)",
            "items[E % 4 - 2]",
            "pair[E & 1]",
            "len(items)",
            "(E).bit_length()",
            "(E).bit_count()",
            "sum(k * E for k in pair)",
            "any(k > E for k in items)",
            "max(items[E % 3:], default=E)",
            "(E // E)",
        ];
        match self.below(40) {
            0 => format!("({})", EDGES[self.below(EDGES.len())]),
            1 | 2 if self.calls && depth > 0 => self.fill(&["helper(E)"], depth - 1),
            3..7 if self.has_floats && depth > 0 => self.fill(&FLOATS, depth - 1),
            7..16 if self.has_library && depth > 0 => self.fill(&LIBRARY, depth - 1),
            ..25 if depth > 0 => self.fill(&compound, depth - 1),
            odd if odd % 3 == 0 => format!("({})", self.below(12) as i64 - 3),
            _ => self.fill(&["V"], 0),
        }
    }

    fn statement(&mut self, depth: usize, in_loop: bool) {
        let loops = [
            "for V in range(E % 4):",
            "for V in range(E % 5, -2, -2):",
            "for V in reversed(range(-1, E % 3)):",
            "for V in (E, E):",
            "for V, V in enumerate(pair):",
            "for V in items[:3]:",
            "for V, V in zip(pair, items):",
            "for V in (k + V for k in pair if T):",
        ];
        let simple = [
            "V = E",
            "V += E",
            "V ^= E",
            "V, V = E, E",
            "V, V = divmod(E, E or 3)",
            "V, V = pair",
            "pair = E, E",
            "items.append(E)",
            "items[E % 2] = E",
            "items = sorted(items)[-4:]",
            "V = T",
        ];
        let (line, is_loop) = match self.below(10) {
            0 | 1 if depth < 3 => (self.fill(&["if T:"], 2), false),
            2 | 3 if depth < 3 => (self.fill(&loops, 1), true),
            4 if depth < 3 && self.calls => (self.fill(&["for V in stream(E):"], 1), true),
            5 if in_loop => (self.fill(&["if T: break", "if T: continue"], 1), false),
            6 if self.yields => (self.fill(&["yield E"], 2), false),
            7 | 8 if self.has_library => (self.fill(&CHANGES, 2), false),
            _ => (self.fill(&simple, 2), false),
        };
        self.line(depth, &line);
        if line.ends_with(':') {
            (0..=self.below(2)).for_each(|_| self.statement(depth + 1, in_loop || is_loop));
            if self.below(2) == 1 {
                self.line(depth, "else:");
                self.statement(depth + 1, in_loop);
            }
        }
    }
}
