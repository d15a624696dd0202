//! `[x] * m` in a move.

use grundy_core::{Budget, Move, Position, Ruleset};
use grundy_notation::parse_position;
use itertools::Itertools;

use super::modules::{options, parse};
use crate::execution::{Fallible, Gauge, Listener, Machine, MoveLog, Value, describe};

#[test]
fn a_repeated_part_is_listed_in_full() {
    let source = "def moves(n):\n for m in range(-1, n):\n  yield [7] + [1, 2] * m + m * [3]";
    let found = options(source, "5");
    assert_eq!(found[..3], ["7", "7", "7 + 1 + 2 + 3"]);
    assert_eq!(found[5], "7 + 1 + 2 + 1 + 2 + 1 + 2 + 1 + 2 + 3 + 3 + 3 + 3");
}

#[test]
fn options_that_differ_only_in_a_multiplicity_are_not_merged() {
    let source = "def moves(n):\n if n == 0:\n  return {0}\n return [[1] * m for m in (1, 3, 5)]";
    assert_eq!(options(source, "5"), ["1", "1 + 1 + 1", "1 + 1 + 1 + 1 + 1"]);
}

/// Ways for `m` copies of a position to reach a move.
const COPIES: [&str; 10] = [
    "parts = [1] * m\n yield parts",
    "parts = m * [1]\n parts.append(2)\n yield parts + [3]",
    "parts = [2]\n parts += [1, 3] * m\n parts.extend([4] * m)\n yield parts",
    "yield [2, *[1] * m, 3]",
    "yield copies(1, m)",
    "yield from (copies(k, m) for k in (1, 2))",
    "found = [[k] * m for k in (1, 2)]\n return found",
    "for parts in ([1] * m, [2]):\n  yield list(parts)",
    "later = ([k] * m for k in (1, 2))\n yield from later",
    "def both(parts):\n  yield parts\n  yield parts + rest\n rest = [2] * m\n yield from both([1] * m)",
];

fn with_copies(body: &str) -> String {
    format!("def copies(k, m):\n return [k] * m\ndef moves(m):\n {body}")
}

#[test]
fn copies_of_a_part_cost_nothing_on_their_way_to_a_move() {
    for body in COPIES {
        let budget = Budget::default().with_memory_limit(1 << 24);
        let rules = parse(&with_copies(body));
        let (position, mut sizes) = (rules.read("1000000000001", &budget).unwrap(), Vec::new());
        let mut is_wanted = |parts: &[Position]| {
            sizes.push(parts.len());
            Ok(false)
        };
        let listed = rules.moves_where(&position, &budget, &mut is_wanted, &mut |_| unreachable!());
        assert!(listed.unwrap().is_continue() && !sizes.is_empty(), "{body}");
        assert!(sizes.iter().all(|size| (1..5).contains(size)), "{body}");
    }
}

/// Hears moves as compiled code tells them, and words them as [`options`] does.
#[derive(Default)]
struct Heard {
    parts: Vec<String>,
    moves: Vec<String>,
}

impl Listener for Heard {
    fn part(&mut self, _: &mut Machine, arguments: &[Value]) -> Fallible<Option<u32>> {
        self.parts.push(describe(arguments));
        Ok(None)
    }

    fn repeat(&mut self, parts: usize, more: usize) {
        (0..more).for_each(|_| self.parts.extend_from_within(self.parts.len() - parts..));
    }

    fn finish(&mut self, _: Option<u32>, _: &[(&str, i64)], _: &mut Gauge) -> Fallible<()> {
        let parts = self.parts.drain(..).map(|part| parse_position(&part).unwrap());
        self.moves.push(Move::to(parts).leaves().to_string());
        Ok(())
    }

    fn reads_logs(&self) -> bool {
        true
    }

    fn read_log(&mut self, mut log: MoveLog<'_>, gauge: &mut Gauge) -> Fallible<()> {
        log.try_for_each(|entry| {
            self.parts.extend(entry.map(|coordinates| coordinates[0].to_string()));
            if entry.is_some() { Ok(()) } else { self.finish(None, &[], gauge) }
        })
    }
}

#[test]
fn copies_of_a_part_are_all_there_for_whoever_looks() {
    let looks = [
        "parts = [1] * m\n yield parts\n yield len(parts)",
        "parts, count = [1] * m, 0\n same = parts\n for _ in same:\n  count += 1\n yield parts\n yield count",
        "seen = []\n parts = seen\n parts += [1] * m\n yield parts\n yield sum(seen)",
        "parts = [1] * m\n later = (len(parts) for _ in (1,))\n yield parts\n yield from later",
        "found = [[1] * m]\n yield from found\n yield len(found[0])",
        "yield copies(1, m)\n yield len(copies(1, m))",
    ];
    for body in COPIES.iter().chain(&looks) {
        // Times one, a list is written out.
        let plain = body.replace("* m", "* m * 1").replace("m * [1]", "[1] * m * 1");
        let plain = with_copies(&plain).replace("return [k] * m\n", "return [k] * m * 1\n");
        let (rules, budget) = (parse(&with_copies(body)), Budget::default());
        for (m, compiles) in (-1..7).cartesian_product([false, true]) {
            let (mut machine, mut heard) = (rules.machine(compiles, &budget), Heard::default());
            rules.list(&mut machine, &[Value::Int(m)], &mut heard).unwrap();
            assert_eq!(heard.moves, options(&plain, &m.to_string()), "{m} in {body}");
        }
    }
}
