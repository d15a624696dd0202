//! Holds the interpreter and the compiler to each other, and both to CPython.

mod copies;
mod modules;
mod tree;

use std::io::Write;
use std::process::{Command, Stdio};

use grundy_core::{Budget, Position, Reason};
use serde_json::json;

use super::probe::{ARGUMENTS, probe, run_every_way};
use super::random;

/// For each source and argument, the text that `start` gives, or `None` if it raises.
fn cpython(sources: &[String]) -> Vec<Vec<Option<String>>> {
    let requests: Vec<_> =
        sources.iter().map(|source| json!({"source": source, "arguments": ARGUMENTS})).collect();
    let oracle = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/oracle.py");
    let mut python = Command::new("python3");
    let mut python = python
        .args(["-W", "ignore", oracle])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these tests need python3");
    python.stdin.take().unwrap().write_all(json!(requests).to_string().as_bytes()).unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap()
}

/// Gives how many runs ended with a value, and how many with an error.
fn agree_with_cpython(sources: &[String]) -> (usize, usize) {
    let (mut values, mut errors) = (0, 0);
    for (source, expected) in sources.iter().zip(cpython(sources)) {
        let interpreted = run_every_way(source, &Budget::default());
        let shown = &source[source.floor_char_boundary(source.len().saturating_sub(2500))..];
        for ((ours, theirs), n) in interpreted.into_iter().zip(expected).zip(ARGUMENTS) {
            *(if ours.is_ok() { &mut values } else { &mut errors }) += 1;
            match (ours, theirs) {
                (Ok(ours), Some(theirs)) => {
                    assert_eq!(ours, Position::Text(theirs), "n = {n} in {shown}")
                }
                (Err(_), None) => {}
                (Err(error), _)
                    if source.starts_with(random::MAY_OVERFLOW) && error.is(Reason::Overflow) => {}
                (ours, theirs) => {
                    panic!("n = {n} gives {ours:?}, but {theirs:?} in CPython: {shown}")
                }
            }
        }
    }
    (values, errors)
}

#[test]
fn expressions_mean_what_they_do_in_cpython() {
    let lines = include_str!("expressions.txt").lines();
    let (values, errors) =
        agree_with_cpython(&lines.map(|line| probe(random::IMPORTS, line)).collect::<Vec<_>>());
    assert!(values > 300 && errors > 50, "{values} values and {errors} errors");
}

#[test]
fn statements_mean_what_they_do_in_cpython() {
    let corpus = include_str!("language.py");
    let cases = corpus.lines().filter_map(|line| line.strip_prefix("def case_")?.split('(').next());
    let sources: Vec<_> = cases.map(|case| probe(corpus, &format!("case_{case}(n)"))).collect();
    let (values, errors) = agree_with_cpython(&sources);
    assert!(values > 90 && errors > 10, "{values} values and {errors} errors");
}

#[test]
fn random_programs_mean_what_they_do_in_cpython() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut program = || random::program(&mut |count| rng.usize(..count));
    let sources: Vec<_> = (0..200).map(|_| probe(&program(), "main(n)")).collect();
    let (values, errors) = agree_with_cpython(&sources);
    assert!(values > 600 && errors > 60, "{values} values and {errors} errors");
}

#[test]
fn sums_of_slices_and_short_sorts_mean_what_they_do_in_cpython() {
    let mut rng = fastrand::Rng::with_seed(2);
    let values = ["(5, n, 2, 9, 2)", "(n, (1, 2), 'x', None)", "()", "'héllo'", "[3, n, 1]"];
    let bounds = ["", "", "1", "n", "-2", "n % 3", "len(a) - 1", "99", "1 // n"];
    let mut program = || {
        let mut piece = |_| {
            let [start, stop] = [0, 1].map(|_| bounds[rng.usize(..bounds.len())]);
            match rng.u8(..8) {
                0 => "(n, a[0])".into(),
                1 => "b".into(),
                kind => format!("{}[{start}:{stop}]", ["a", "b"][usize::from(kind % 2)]),
            }
        };
        let sum = (0..3).map(&mut piece).collect::<Vec<_>>().join(" + ");
        let a = values[rng.usize(..values.len())];
        let b = if rng.u8(..4) > 0 { a } else { values[rng.usize(..values.len())] };
        let (wrapper, count) = (["", "list"][rng.usize(..2)], rng.usize(..26));
        format!(
            "def main(n):\n a, b = {a}, {b}\n a = {wrapper}({sum})\n \
             return a, b, sorted([(k * k * {count} + n % 5 * k) % 11 for k in range({count})])\n"
        )
    };
    let sources: Vec<_> = (0..80).map(|_| probe(&program(), "main(n)")).collect();
    let (values, errors) = agree_with_cpython(&sources);
    assert!(values > 150 && errors > 20, "{values} values and {errors} errors");
}
