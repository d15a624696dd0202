//! Several threads against one.

use fastrand::Rng;
use grundy_core::{ErrorKind, Level, Message, Observer, Progress, Work};
use itertools::Itertools;

use super::tests::{parse, random_rules};
use super::*;
use crate::plain::PlainEngine;

/// Rules over heaps, pairs and tuples, with moves of one part and of several.
const GAMES: [&str; 7] = [
    "def moves(n):\n for k in range(1, n + 1):\n  if (n * k >> 1) % 5 < 3:\n   yield n - k",
    "def moves(n):\n for k in range(n):\n  if (n ^ k) % 3:\n   yield [k, n - 1 - k, k // 2]",
    "def moves(n):\n for k in range(1, 40):\n  if n - k > -9:\n   yield [n - k] * (k % 3)",
    "def moves(a, b):\n for kept in (a, b):\n  for left in range(1, kept):\n   yield left, kept - left",
    "def moves(a, b):\n for k in range(1, a + 1):\n  yield a - k, b + k % 2\n yield from ((a, k) for k in range(b))",
    "def moves(p):
 for i, heap in enumerate(p):
  for left in range(heap):
   yield tuple(sorted(h for h in p[:i] + (left, (heap - left) // 3) + p[i + 1:] if h))",
    "def moves(p):
 for i in range(len(p)):
  if p[i] > 0:
   yield p[:i] + (p[i] - 1, -300) + p[i + 1:]
   yield [p[:i], p[i + 1:]]",
];

/// An engine that calls in `threads` threads after very little work, whatever the cores.
fn engine(source: &str, threads: usize) -> CompiledEngine {
    let mut engine = CompiledEngine::new(parse(source));
    engine.manner.eager_threads = Some(threads);
    engine
}

/// A table, or else one position.
enum Question {
    Table(Vec<Span>),
    Position(Position),
}

impl Question {
    fn random(source: &str, random: &mut Rng) -> Self {
        let lasts = match source {
            _ if source.contains("moves(n)") => vec![random.i64(100..400)],
            _ if source.contains("moves(p)") => {
                return Self::Position(Position::from_coordinates([4, 3, random.i64(2..7), 5]));
            }
            _ => vec![random.i64(15..30), random.i64(15..30)],
        };
        match random.u8(..3) {
            0 => Self::Position(Position::from_coordinates(lasts)),
            _ => {
                Self::Table(lasts.iter().map(|&last| Span::new(random.i64(-1..9), last)).collect())
            }
        }
    }

    /// The values that were sent, and how the question ended.
    fn ask(&self, engine: &mut dyn Engine, budget: &Budget) -> (Vec<Value>, Result<()>) {
        let mut values = Vec::new();
        let end = match self {
            Self::Table(spans) => engine.tabulate(spans, budget, &mut values).map(drop),
            Self::Position(at) => engine.evaluate(at, budget).map(|it| values.push(it.value)),
        };
        (values, end)
    }
}

fn random_game(round: usize, random: &mut Rng) -> String {
    GAMES.get(round % (GAMES.len() + 3)).map_or_else(|| random_rules(random), |&game| game.into())
}

/// How many positions the threads of an engine have settled for it.
fn shared(engine: &CompiledEngine) -> u64 {
    engine.store.as_ref().map_or(0, |store| store.shared)
}

#[test]
fn values_are_those_of_the_plain_engine() {
    let (mut random, budget, mut helped) = (Rng::with_seed(1), Budget::default(), 0);
    for round in 0..40 {
        let source = random_game(round, &mut random);
        let mut ours = engine(&source, random.usize(2..6));
        ours.manner.compiles &= round % 7 > 0;
        let mut plain = PlainEngine::new(ours.rules.clone());
        for _ in 0..2 {
            let question = Question::random(&source, &mut random);
            let expected = question.ask(&mut plain, &budget);
            assert_eq!(expected.1, Ok(()), "{source}");
            assert_eq!(question.ask(&mut ours, &budget), expected, "{source}");
        }
        helped += usize::from(shared(&ours) > 0);
    }
    assert!(helped > 25, "{helped}");
}

#[test]
fn an_allowance_ends_at_the_same_place() {
    let (mut random, mut helped, mut stopped) = (Rng::with_seed(2), 0, 0);
    for round in 0..60 {
        let source = random_game(round, &mut random);
        let (mut alone, mut team) = (engine(&source, 1), engine(&source, random.usize(2..5)));
        for _ in 0..4 {
            let question = Question::random(&source, &mut random);
            let work = Work::nanos(1 << random.u32(12..25)) + Work::nanos(random.u64(..999));
            let [expected, found] = [&mut alone, &mut team].map(|engine| {
                let budget = Budget::default().allow(work);
                let answer = question.ask(engine, &budget);
                let settled = engine.store.as_ref().map(|store| store.settled);
                (answer, budget.spent(), settled, engine.computed_heaps())
            });
            assert_eq!(found, expected, "{source}");
            stopped += usize::from(expected.0.1.is_err());
        }
        helped += usize::from(shared(&team) > 0);
    }
    assert!(helped > 20 && stopped > 40, "{helped} {stopped}");
}

#[test]
fn the_first_error_is_the_same() {
    let (mut random, mut helped, mut failed) = (Rng::with_seed(3), 0, 0);
    for round in 0..42 {
        let game = GAMES[round % GAMES.len()];
        let (head, body) = game.split_once('\n').unwrap();
        let (size, position) = match head {
            "def moves(n):" => ("n", "n"),
            "def moves(p):" => ("sum(h * (i + 7) for i, h in enumerate(p))", "p"),
            _ => ("(a * 9 + b)", "a, b"),
        };
        let mistake = ["assert False".into(), format!("yield {position}"), "yield 0.5".into()];
        let (mistake, rest) = (&mistake[random.usize(..3)], random.u8(30..47));
        let source =
            format!("{head}\n{body}\n if {size} > 60 and {size} % 47 == {rest}:\n  {mistake}");
        let (mut alone, mut team) = (engine(&source, 1), engine(&source, random.usize(2..5)));
        let question = Question::random(&source, &mut random);
        let budget = || match round % 2 {
            0 => Budget::default(),
            _ => Budget::default().allow(Work::seconds(9)),
        };
        let expected = question.ask(&mut alone, &budget());
        assert_eq!(question.ask(&mut team, &budget()), expected, "{source}");
        failed += usize::from(expected.1.is_err());
        helped += usize::from(shared(&team) > 0);
    }
    assert!(helped > 10 && failed > 30, "{helped} {failed}");
}

#[test]
fn an_endless_loop_beyond_the_first_error_is_left() {
    let source = format!("{}\n assert n != 300\n while n > 300:\n  pass", GAMES[0]);
    let table = Question::Table(vec![Span::new(0, 400)]);
    let (values, end) = table.ask(&mut engine(&source, 4), &Budget::default());
    assert_eq!((values.len(), end.unwrap_err().kind()), (300, ErrorKind::Input));
}

#[test]
fn rules_that_print_or_cache_keep_to_one_thread() {
    let cached = "from functools import cache\n@cache\ndef f(n):\n return n\n";
    for (before, after, is_shared) in
        [("", "", true), ("", "\n if n < 0:\n  print(n)", false), (cached, "\n f(n)", false)]
    {
        let mut engine = engine(&format!("{before}{}{after}", GAMES[0]), 3);
        engine.tabulate(&[Span::new(0, 300)], &Budget::default(), &mut Vec::new()).unwrap();
        engine.evaluate(&Position::int(600), &Budget::default()).unwrap();
        assert_eq!(shared(&engine) > 0, is_shared, "{after}");
    }
}

#[test]
fn a_limit_among_threads_leaves_the_engine_usable() {
    let mut random = Rng::with_seed(4);
    for source in GAMES {
        let far = match source {
            _ if source.contains("moves(n)") => Question::Table(vec![Span::new(0, 1 << 22)]),
            _ if source.contains("moves(p)") => {
                Question::Position(Position::from_coordinates([30; 9]))
            }
            _ => Question::Position(Position::from_coordinates([2000, 2000])),
        };
        let budget = Budget::default();
        let mut ours = engine(source, 3);
        let cancelled = Budget::default();
        let watched = cancelled.clone().with_observer(Arc::new(Canceller(cancelled)));
        assert_eq!(far.ask(&mut ours, &watched).1.unwrap_err().kind(), ErrorKind::Cancelled);
        let near = Question::random(source, &mut random);
        let expected = near.ask(&mut PlainEngine::new(ours.rules.clone()), &budget);
        assert_eq!(near.ask(&mut ours, &budget), expected, "{source}");
    }
}

#[test]
fn threads_that_run_out_of_memory_give_it_back() {
    let budget = Budget::default().with_memory_limit(200 << 10);
    let (mut ours, far) = (engine(GAMES[5], 3), Position::from_coordinates([30; 9]));
    assert_eq!(ours.evaluate(&far, &budget).unwrap_err().kind(), ErrorKind::Memory);
    assert!(shared(&ours) > 0);
    let known = Position::from_coordinates([1, 1]);
    assert_eq!(ours.evaluate(&known, &budget).unwrap().value, Value::of(0_u8));
    drop(ours);
    assert_eq!(budget.memory_left(), 200 << 10);
}

/// Cancels the work once it has made some progress.
struct Canceller(Budget);

impl Observer for Canceller {
    fn progress(&self, progress: Progress) {
        if progress.done > 1000 {
            self.0.cancel();
        }
    }

    fn note(&self, _: &dyn Fn() -> String) {}

    fn tell(&self, _: Level, _: &Message) {}
}

#[test]
fn threads_that_add_the_same_keys_get_one_entry_for_each() {
    let (budget, mut random) = (Budget::default(), Rng::with_seed(5));
    let mut memo = memo::Memo::new(&budget);
    // Many share a head. As in true keys, the length comes before the items.
    let mut key = |number: u16| {
        let len = [4, 10, 30][random.usize(..3)];
        [&[0, len as u8][..], &vec![7; len - 2], &[(number / 200) as u8, (number % 200) as u8]]
            .concat()
    };
    let keys: Vec<Vec<u8>> = (0..3000).map(&mut key).collect();
    let entries = loop {
        let add = || keys.iter().map(|key| memo.intern(key)).collect::<Result<Vec<_>, _>>();
        let found = std::thread::scope(|scope| {
            [(); 3].map(|()| scope.spawn(add)).map(|thread| thread.join().unwrap())
        });
        match found.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(entries) => break entries,
            Err(full) => memo.grow(full, &budget).unwrap(),
        }
    };
    assert!(entries.iter().all_equal() && entries[0].iter().all_unique());
    assert_eq!(memo.len(), keys.len());
}
