//! Whole files: what of the module runs, and the forms that `moves` may take.

use std::ops::ControlFlow;

use grundy_core::{Budget, Position, Ruleset};
use grundy_notation::parse_position;

use super::agree_with_cpython;
use crate::RuleFile;
use crate::probe::{probe, run_every_way};

pub(super) fn parse(source: &str) -> RuleFile {
    RuleFile::parse("game.py", source, &[], &Budget::default()).unwrap_or_else(|it| panic!("{it}"))
}

/// What each move leaves.
pub(super) fn options(source: &str, position: &str) -> Vec<String> {
    let (rules, budget, mut found) = (parse(source), Budget::default(), Vec::new());
    let listed = rules.moves(&rules.read(position, &budget).unwrap(), &budget, &mut |next| {
        found.push(next.leaves().to_string());
        Ok(ControlFlow::Continue(()))
    });
    assert!(listed.unwrap().is_continue());
    found
}

#[test]
fn whatever_changes_what_the_rules_read_is_run() {
    let modules = [
        "S = [1]\nS.append(2)",
        "S = [1]\nT = S\nT += [2]",
        "S = [[1]]\nfor row in S:\n row[0] = 2",
        "S = [1]\nT = {0: S}\nT[0].append(2)",
        "S = [1]\nT = []\nU = T\nU.append(S)\nT[0].append(2)",
        "S = [1]\ndef fill():\n S.append(2)\ndef main():\n fill()\nmain()",
        "S = [1]\ndef fill(items):\n items.append(2)\nunused = fill(items=S)",
        "S = [[1]]\ndef fill(*rows):\n rows[0].append(2)\nfill(*S)",
        "S = [[1]]\ndef fill(row):\n row.append(2)\nlist(map(fill, S))",
        "S = [[1]]\nlist(map(lambda row: row.append(2), S))",
        "S = [1]\ndef fill(items=S):\n items.append(2)\nfill()",
        "S = [1]\ndef get():\n return S\nget().append(2)",
        "S = [1]\nfill = lambda: S.append(2)\nfill()",
        "S = [1]\ndef fill():\n S.append(2)\nagain = fill\nagain()",
        "S = [1]\ndef fill():\n yield S.append(2)\nlater = fill()\nnext(later)",
        "S = [1]\ndef outer():\n def inner(items):\n  items.append(2)\n inner(S)\nouter()",
        "S = [1]\ndef twice(f):\n f(S)\ndef fill(items):\n items.append(2)\ntwice(fill)",
        "S = 1\ndef init():\n global S\n S += 1\ninit()",
        "def init():\n global S\n S = []\ninit()\nS.append(2)",
        "from bisect import insort\nS = [1, 3]\ninsort(S, 2)",
        "import bisect as bs\nS = [1, 3]\nbs.insort(S, 2)",
        "from bisect import insort as put\nS = [1, 3]\nput(S, 2)",
        "from bisect import insort\nS = [1, 3]\nput = insort\nput(S, 2)",
        "from collections import defaultdict\nT = defaultdict(int)\ndef fill():\n T[1]\nfill()\nS = list(T)",
        "from heapq import *\nS = [2, 3]\nheappush(S, 1)",
        "try:\n from math import gcd\nexcept ImportError:\n gcd = min\nelse:\n K = 4\nS = gcd(K, 6)",
        "import functools\ndef f(k):\n return k and f(k - 1) + 1\ng = functools.cache(f)\nS = g(3), f(2)",
        "from functools import *\ndef f(k):\n return k < 2 or f(k - 1) + f(k - 2)\nf = lru_cache(None)(f)\nS = f(80)",
        "from collections import defaultdict\nT = defaultdict(list)\nT[1]\nS = list(T)",
        "S = max(*[(1, 2)]), min(*[[3, 1, 2]]), max(*[1, 2]), min(*['ab'], key=ord)",
        "def make():\n return iter(range(3))\nitems = make()\nnext(items)\nS = list(items)",
        "S = [1, 2]\ndef unused(last=S.pop()):\n pass",
        "items = iter(range(3))\nnext(items)\nS = list(items)",
        "for S in range(3):\n pass",
        "S = (1, [])\nS[1].append(2)",
        "S = [1]\nT = S\nT.append([])\nS[1].append(2)",
        "S = {1: 1, 2: 2}\ndel S[1]",
        "def f():\n return 1\nfirst = f()\ndef f():\n return 2\nS = first, f()",
        "if 0:\n def f():\n  return 1\nelse:\n def f():\n  return 2\nS = f()",
        "from collections import defaultdict\nT = defaultdict(list)\nT[1].append(2)\nS = T[1], T[2]",
        // These dictionaries would be caches, if the module did not see more of their helpers.
        "S = []\nseen = {}\ndef f(k):\n S.append(k)\n if k not in seen:\n  seen[k] = k\n return seen[k]\nf(1)\nf(1)",
        "B = 1\ndef f(k, memo={}):\n if k:\n  memo[k] = k\n  return k\n return B\nA = f(0)\nB = 2\nS = A, f(0)",
        "memo = {}\ndef f(k):\n if k == 0:\n  return []\n r = f(k - 1)\n r.append(k)\n memo[k] = r\n return r\nS = f(3)",
        "S = [1]\ndef fill(items):\n items.append(2)\nfor f in (fill, len):\n f(S)",
        "S = [1]\ndef fill(items):\n items.append(2)\nagain = fill\nagain(S)",
        "S = [2 ** (k - 1) for k in range(3)]",
        "import math\nf = lambda: pow(2, 3)\npow = math.pow\nS = f()",
        "def max(a, b):\n return a\nS = max(1, 2)",
        "from typing import *\nS = [1]\nprint(hash(tuple(S)), id(S), cast(List, S))",
    ];
    let (values, errors) = agree_with_cpython(&modules.map(|module| probe(module, "S")));
    assert!(values > 0 && errors == 0);
}

#[test]
fn a_change_that_the_text_hides_is_run_or_refused() {
    for change in [
        "add = S.append\nadd(3)",
        "list(map(S.append, [3]))",
        "from functools import cache\n@cache\ndef base():\n return [1]\nbase().append(3)\nS = base()",
        "list(map(list.append, [S], [3]))",
        "from random import *\nS = [3, 1]\nseed(1)\nshuffle(S)",
        "def note(f):\n S.append(3)\n@note\ndef unused():\n pass",
        "def run(f):\n f()\n@run\ndef fill():\n S.append(3)",
        "class Unused:\n S.append(3)",
        "match [1, 3]:\n case S: pass",
        "S = [1, max(2, 3)]\ndef max(a, b):\n return a",
        "from math import gcd\ndef f():\n return gcd(3, 6)\nS = [1, f()]\ngcd = lambda a, b: 2",
        "S = [1, max(2, 3)]\nmax = min",
        "e = 0\nfrom math import *\nS = [1, ceil(e)]",
    ] {
        let source = format!("S = [1]\n{change}\ndef moves(n):\n return [n - k for k in S]");
        let is_refused = RuleFile::parse("game.py", &source, &[], &Budget::default()).is_err();
        assert!(is_refused || options(&source, "5") == ["4", "2"], "{change}");
    }
}

#[test]
fn a_dictionary_of_results_is_a_cache() {
    let helpers = [
        "memo = {0: 1, 1: 1}\ndef f(k):\n if k in memo:\n  return memo[k]\n memo[k] = f(k - 1) + f(k - 2)\n return memo[k]",
        "memo = {}\ndef f(k):\n if k not in memo:\n  if k < 2:\n   memo[k] = 1\n  else:\n   memo[k] = f(k - 1) + f(k - 2)\n return memo[k]",
        "memo = dict()\ndef f(k, m=7):\n if k < 2:\n  return k\n key = k, m\n if key in memo:\n  return memo[key]\n \
         r = (f(k - 1) + f(k - 2)) % m\n memo[key] = r\n return r",
        "def f(k, memo={0: 0, 1: 1}):\n if k not in memo:\n  memo[k] = f(k - 1, memo) + f(k - 2, memo=memo)\n return memo[k]",
        "def f(k, memo={}):\n if k in memo:\n  return memo[k]\n memo[k] = k < 2 or f(k - 1) + f(k - 2)\n return memo[k]\nprint(f(9))",
        "def g(k, memo={}):\n if k not in memo:\n  memo[k] = k\n return memo[k]\ndef f(k):\n return g(k, {k: 1}), g(k, memo={})",
    ];
    let (values, errors) = agree_with_cpython(&helpers.map(|it| probe(it, "f(n + 70), f(n + 3)")));
    assert!(values > 0 && errors == 0);
}

#[test]
fn a_dictionary_that_is_more_than_a_cache_is_refused() {
    for body in [
        "if k in memo:\n  return memo[k]\n memo[k] = 1\n return 2",
        "if k in memo:\n  return 2\n memo[k] = 1\n return 1",
        "if k in memo:\n  return memo[k]\n memo[k] = len(memo)\n return memo[k]",
        "if k % 2 in memo:\n  return memo[k % 2]\n memo[k % 2] = k\n return k",
        "j = k\n k %= 2\n if k in memo:\n  return memo[k]\n memo[k] = j\n return j",
        "if k in memo:\n  return memo[k]\n r = 1\n memo[k] = r\n r += 1\n return r",
    ] {
        let source = probe(&format!("memo = {{}}\ndef f(k):\n {body}"), "f(n), f(n)");
        let errors = run_every_way(&source, &Budget::default()).into_iter().map(Result::unwrap_err);
        assert!(
            errors.into_iter().all(|error| error.to_string().contains("during play")),
            "{body}"
        );
    }
}

fn warnings(source: &str) -> Vec<String> {
    let (heard, hearing) = std::sync::mpsc::channel();
    let budget = Budget::default().with_warnings(move |text| heard.send(text.to_owned()).unwrap());
    RuleFile::parse("game.py", source, &[], &budget).unwrap();
    hearing.try_iter().collect()
}

#[test]
fn setup_under_the_main_guard_draws_a_warning() {
    let warnings = |main: &str| {
        let source = format!(
            "S = [1]\ndef fill():\n S.append(3)\ndef moves(n):\n return [n - k for k in S]\n\
             if __name__ == '__main__':\n import sys\n {main}"
        );
        warnings(&source)
    };
    assert!(warnings("fill()")[0].contains("game.py:8"));
    assert_eq!(warnings("for n in range(int(input())): print(moves(n), S)"), [""; 0]);
}

#[test]
fn the_rest_of_a_script_is_ignored() {
    let script = "
import os, sys, time
import numpy as np
from heapq import *
from typing import List
sys.setrecursionlimit(10**6)
input = sys.stdin.readline
INF = 10**30
S = [-1, -3]
N = 50
class Solver:
    def __init__(self):
        self.memo = {}
    def value(self, n):
        self.memo[n] = mex({self.value(m) for m in moves(n)})
def moves(n: int) -> List[int]:
    return [n + s for s in S if -s <= min(n, N)]
def mex(seen, k=0):
    while k in seen:
        k += 1
    return k
def solve(n, memo):
    try:
        return memo[n]
    except KeyError:
        memo[n] = mex([solve(m, memo) for m in moves(n)])
start = time.time()
table = [[0] * N for _ in np.arange(N)]
for n in range(int(input())):
    table[n][0] = mex([table[m][0] for m in moves(n)])
    print(solve(n, {}), Solver().value(N), sorted(S), file=open('out'))
assert solve(3, {}) == 1
from pprint import pprint
pprint(S)
";
    assert_eq!(options(script, "4"), ["3", "1"]);
}

#[test]
fn a_def_that_does_not_run_defines_nothing() {
    let source = "ON = False\nif ON:\n def goal(n):\n  return n == 0\ndef moves(n):\n yield []";
    let on = [("ON".to_owned(), Position::Bool(true))];
    assert!(!parse(source).has_goal());
    assert!(parse(source).with(&on, &Budget::default()).unwrap().has_goal());
    let either = "K = 1\nif K:\n def moves(n):\n  yield 1\nelse:\n def moves(n):\n  yield 2";
    assert_eq!(
        [options(either, "5"), options(&either.replace("K = 1", "K = 0"), "5")],
        [["1"], ["2"]]
    );
    assert!(
        parse("def over(n):\n return n == 0\ngoal = over\nmoves = lambda n: [n - 1]").has_goal()
    );
}

#[test]
fn options_may_be_returned_in_any_container() {
    let cases: [(&str, &[&str]); 15] = [
        ("return [n - 1, [1, 2]]", &["4", "1 + 2"]),
        ("return n - 1, n - 2", &["4", "3"]),
        ("return {n // k for k in (3, 4, 2)}", &["1", "2"]),
        ("return sorted({3, n - 3})", &["2", "3"]),
        ("return [*range(2)] + [k for k in (4,)] if n else None", &["0", "1", "4"]),
        ("return map(lambda k: n - k, (1, 2))", &["4", "3"]),
        ("found = set()\n for k in (3, 4):\n  found.add(n // k)\n return list(found)", &["1"]),
        ("found = []\n found.append(1)\n found += [2]\n return found", &["1", "2"]),
        // These look as if they only gather, but each option cannot be a move on the spot.
        ("found = []\n found.append(1)\n if n:\n  return [2]\n return found", &["2"]),
        ("found = []\n found.append(1)\n found.append(len(found) + 1)\n return found", &["1", "2"]),
        (
            "found = []\n parts = [1]\n found.append(parts)\n parts.append(2)\n return found",
            &["1 + 2"],
        ),
        ("parts = [1]\n return [parts, parts.append(2) or 3]", &["1 + 2", "3"]),
        (
            "parts = []\n def grow(k):\n  parts.append(k)\n  return parts\n return [grow(k) for k in (1, 2)]",
            &["1 + 2"; 2],
        ),
        ("parts = []\n yield from [parts.append(k) or parts for k in (1, 2)]", &["1 + 2"; 2]),
        ("return list(walk([1]))\ndef walk(parts):\n yield parts\n parts[0] = 2", &["2"]),
    ];
    for (body, expected) in cases {
        assert_eq!(options(&format!("def moves(n):\n {body}"), "5"), expected, "{body}");
    }
}

/// Why the rules cannot be read, or the position's moves listed.
fn refusal(source: &str, position: &str) -> String {
    let budget = Budget::default();
    let listed = RuleFile::parse("game.py", source, &[], &budget).and_then(|rules| {
        let parts = rules.start(rules.read(position, &budget)?, &budget)?;
        rules.moves(&parts[0], &budget, &mut |_| Ok(ControlFlow::Continue(())))
    });
    listed.expect_err(source).to_string()
}

#[test]
fn a_set_of_options_holds_no_sums() {
    for body in [
        "return {[k, n - k] for k in range(n)}",
        "return set([[1] * n])",
        "found = []\n found.append([1, n])\n return list(set(found))",
        "return {1} | {2 if n < 0 else [1] + [2]}",
        "found = set()\n parts = [1, 2]\n found.add(parts)\n return found",
        "return {split(n)}\ndef split(n):\n return [1, n - 1]",
        "return set(splits(n))\ndef splits(n):\n yield [1, n - 1]",
    ] {
        assert!(refusal(&format!("def moves(n):\n {body}"), "5").contains("in a set"), "{body}");
    }
}

#[test]
fn text_in_which_cpython_names_a_function_is_refused() {
    for value in ["defaultdict(int)", "[defaultdict(list)]", "f'{iter([])}'"] {
        let source = probe("from collections import defaultdict", value);
        assert!(refusal(&source, "1").contains("str() of a defaultdict"), "{value}");
    }
}

#[test]
fn a_fraction_that_is_cut_off_needs_no_floats() {
    let (_, errors) = agree_with_cpython(&[probe("", "int(2 ** (n - 1)), int(10 ** (3 - n))")]);
    assert_eq!(errors, 0);
}

#[test]
fn what_would_differ_from_cpython_is_refused() {
    let nested = "for f in (abs, int) ".repeat(40);
    for (module, value, cause) in [
        ("", "[(f(n) for _ in (1,)) for f in (abs, bool)]", "kept generator"),
        ("for f in (abs, int):\n f = bool\n S = f(2)", "S", "assigning to `f`"),
        ("", &format!("[1 {nested}]"), "loops over functions"),
        ("from copy import *\nS = [[0]] * 2", "deepcopy(S)", "several containers"),
        ("from random import *\nS = [1]\nshuffle(S)", "S", "is not defined"),
    ] {
        assert!(refusal(&probe(module, value), "1").contains(cause), "{value}");
    }
}

#[test]
fn a_default_that_no_move_gives_is_no_part_of_the_position() {
    let heap =
        "def moves(n, S=[1, 3]):\n return [n - s for s in S]\ndef goal(n, K=0):\n return n == K";
    assert_eq!(options(heap, "5"), ["4", "2"]);
    assert_eq!(options("def moves(x, y=0, k=2):\n yield x - k, y", "5,1"), ["(3, 1)"]);
    let kept = "def moves(n, last=0):\n yield n - 1, last + 1";
    assert_eq!((options(kept, "5,1"), warnings(kept)), (vec!["(4, 2)".into()], vec![]));
    let unclear = "def moves(n, k=2):\n yield from range(n - k)";
    assert!(warnings(unclear)[0].contains("`k` is a part of the position"));
}

#[test]
fn returned_options_have_the_shape_of_their_twin_with_yield() {
    let shape = |body: &str| {
        let rules = parse(&format!("def moves(n):\n {body}"));
        let tree = format!("{:?}", rules.program().functions[rules.program().moves].body);
        tree.replace(|c: char| c.is_ascii_digit(), "")
    };
    let twin = shape("for k in (1, 3):\n  if k <= n:\n   yield n - k");
    for body in [
        "return [n - k for k in (1, 3) if k <= n]",
        "return {n - k for k in (1, 3) if k <= n}",
        "return tuple(n - k for k in (1, 3) if k <= n)",
        "found = []\n for k in (1, 3):\n  if k <= n:\n   found.append(n - k)\n return found",
    ] {
        assert_eq!(shape(body), twin, "{body}");
    }
}

#[test]
fn a_position_may_be_spread_over_any_number_of_arguments() {
    let source = "def moves(*heaps):\n yield heaps[1:]";
    assert_eq!([options(source, "1,2,3"), options(source, "4")], [["(2, 3)"], ["()"]]);
    assert_eq!(options("def moves(top, *rest, k=7):\n yield (*rest, top + k)", "1,2"), ["(2, 8)"]);
    let pair = parse("def moves(x, y):\n yield []\ndef goal(*both):\n return both == (1, 2)");
    assert_eq!(pair.is_goal(&parse_position("1,2").unwrap(), &Budget::default()), Ok(true));
}

#[test]
fn a_frozenset_is_a_position_that_reads_back() {
    let source = "def moves(left: frozenset):\n for x in left:\n  yield left - {x}";
    assert_eq!(
        [options(source, "2,1,3"), options(source, "{3, 2, 1}")],
        [["{2, 3}", "{1, 3}", "{1, 2}"]; 2]
    );
    assert_eq!([options(source, "{1}"), options(source, "set()")], [&["set()"][..], &[]]);
    assert_eq!(
        options("def moves(left, k):\n yield left | {k}, 0", "({(1, 2)}, 5)"),
        ["({5, (1, 2)}, 0)"]
    );
}

#[test]
fn python_that_cpython_rejects_is_rejected() {
    let error = |source: &str| {
        let source = format!("{source}\ndef moves(n):\n yield f(n, n)");
        RuleFile::parse("game.py", &source, &[], &Budget::default()).err().unwrap().to_string()
    };
    assert!(error("def f(a, a):\n return a").contains("called `a`"));
    assert!(error("def f(a, *, b):\n return a").contains("missing its argument `b`"));
    assert!(error("def f(a, *, b=1):\n return a").contains("too many"));
    assert!(error("def g(a, /):\n return a\ndef f(a, b):\n return g(a=1)").contains("missing"));
    assert!(error("K = 0\ndef f(a, b):\n nonlocal K\n K = 1").contains("variable `K`"));
    assert!(error("K = 0\nassert K > 0\nf = lambda a, b: K").contains("assertion"));
    assert!(
        error("import random\nS = [1]\nrandom.shuffle(S)\nf = lambda a, b: S").contains("`random`")
    );
}
