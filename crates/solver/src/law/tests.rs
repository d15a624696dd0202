use std::time::Duration;

use grundy_catalogue::Options;
use grundy_core::{Basis, ErrorKind, Outcome, Position, Span, Value, Work};
use grundy_laws::law::Periodicity;
use grundy_laws::proof::saltus::has_saltus;
use itertools::Itertools;

use super::answers::Need;
use super::*;
use crate::Source;

fn open(source: Source) -> OpenGame {
    source.open(&Options::default(), &Budget::default()).unwrap()
}

fn rules(text: &str) -> OpenGame {
    open(Source::rules_called("test.py", text))
}

/// Time enough that only `--to` ends a search.
fn patient() -> Budget {
    Budget::default().with_time_limit(Duration::from_secs(600))
}

fn values(game: &mut OpenGame, last: usize) -> Vec<i64> {
    let mut cells: Vec<Value> = Vec::new();
    game.without_laws(|game| game.tabulate(&[Span::new(0, last)], &patient(), &mut cells)).unwrap();
    cells.iter().map(|cell| cell.finite().unwrap().try_into().unwrap()).collect()
}

#[test]
fn a_period_is_the_same_from_a_theorem_and_from_a_fit() {
    for (name, from) in [("kayles", 0), ("dawson", 0), ("subtract:1,4,10", 3), ("0.4", 60)] {
        for outcomes in [false, true] {
            let request = LawRequest { outcomes, from: Some(from.into()), ..LawRequest::default() };
            let mut game = open(Source::named(name));
            let report = find(&mut game, &request, &patient()).unwrap();
            let mut values = values(&mut game, 2000).split_off(from as usize);
            values.iter_mut().filter(|_| outcomes).for_each(|value| *value = (*value == 0).into());
            let periodicity = grundy_laws::law::Periodicity::find(&values, 500).unwrap();
            assert_eq!(report.status, Status::Proved);
            assert_eq!(
                (report.preperiod, report.period),
                (Some(from + periodicity.preperiod as i64), Some(periodicity.period as u64))
            );
            let law = report.law.unwrap();
            assert!(
                (from..)
                    .zip(values)
                    .all(|(n, value)| law.small_at(&[n], &patient()) == Ok(Some(value)))
            );
        }
    }
}

#[test]
fn a_law_is_fitted_again_beyond_a_far_counterexample() {
    let mut game = rules(include_str!("../../../../examples/late_change.py"));
    let report = find(&mut game, &LawRequest::default(), &patient()).unwrap();
    assert_eq!(report.status, Status::Proved);
    let law = report.law.unwrap();
    let near_the_change =
        (999_999_998..1_000_000_004).map(|n| law.small_at(&[n], &patient()).unwrap().unwrap());
    assert_eq!(near_the_change.collect_vec(), [0, 1, 2, 0, 1, 2]);
}

#[test]
fn an_unproved_law_names_its_obstacle_and_a_constant_beyond_its_table() {
    let text = "from grundy import is_prime\ndef moves(n):\n    if n > 0:\n        yield n - 1\n    \
                if n > 10**12 and is_prime(n):\n        yield n - 3\n";
    let request = LawRequest { to: Some(3000.into()), ..LawRequest::default() };
    let report = find(&mut rules(text), &request, &patient()).unwrap();
    assert_eq!((report.status, report.checked_to), (Status::Conjectured, Some(3000)));
    let notes = report.notes.join(" ");
    assert!(notes.contains("line 5") && notes.contains("1000000000000"), "{notes}");
    assert_eq!(report.law_for_answers().unwrap().to, Some(999_999_999_999));
}

#[test]
fn growing_intervals_are_not_taken_to_end() {
    let mut game = rules(include_str!("../../../../examples/roots.py"));
    let request = LawRequest { to: Some(60_000.into()), ..LawRequest::default() };
    let report = find(&mut game, &request, &patient()).unwrap();
    assert_eq!((report.status, report.to), (Status::Conjectured, Some(60_000)));
    assert!(report.formula.unwrap().ends_with("3 if x < 50626 else 1"));
}

#[test]
fn the_least_counterexample_may_lie_outside_the_first_cube() {
    let guess = "-1 if (x, y) in ((3, 3), (0, 5)) else x ^ y";
    let request = LawRequest { guess: Some(guess.into()), ..LawRequest::default() };
    let report =
        find(&mut rules(include_str!("../../../../examples/two_heaps.py")), &request, &patient())
            .unwrap();
    assert_eq!(report.counterexample.unwrap().position, Position::from_coordinates([0, 5]));
}

#[test]
fn a_table_that_turns_to_a_law_midway_loses_and_repeats_no_cell() {
    let mut cells: Vec<Value> = Vec::new();
    let mut game = rules(include_str!("../../../../examples/mock_turtles.py"));
    let basis = game.tabulate(&[Span::new(0, 60_000)], &patient(), &mut cells).unwrap();
    assert!(matches!(basis, Basis::Proved(_)), "{basis:?}");
    let odious = (0_u32..).filter(|n| n.count_ones() % 2 == 1).map(Value::of);
    assert!(cells == odious.take(60_001).collect_vec());
}

#[test]
fn a_huge_position_with_few_descendants_is_computed() {
    let mut game =
        rules("def moves(n):\n    if n > 0:\n        yield n // 2\n        yield n // 3\n");
    let evaluation = game.evaluate(&Position::int(10_i64.pow(18)), &patient()).unwrap();
    assert_eq!(evaluation.basis, Basis::Computed);
}

#[test]
fn a_cheap_law_comes_before_seconds_of_computing_though_no_table_tells_of_them() {
    let text = "def moves(x, y):\n    for k in (1, 3, 4):\n        if x >= k:\n            \
                yield x - k, y\n    if y >= 2 and x >= 1:\n        yield x - 1, y - 2\n";
    let position = Position::from_coordinates([80_000, 80_000]);
    for (need, value) in [(Need::Outcome, None), (Need::Value, Some(Value::of(2_u8)))] {
        let budget = Budget::default().allow(Work::MAX);
        let evaluation = rules(text).evaluate_for(need, &position, &budget).unwrap();
        assert!(matches!(evaluation.basis, Basis::Proved(_)));
        assert_eq!(evaluation.value.outcome(), Outcome::Win);
        assert!(value.is_none_or(|value| value == evaluation.value));
        assert!(budget.spent() < Work::seconds(1), "{}", budget.spent());
    }
}

#[test]
fn a_huge_count_with_no_lead_to_a_law_is_refused_after_a_glance() {
    let mut game = rules(include_str!("../../../../examples/consecutive_parts.py"));
    let budget = Budget::default().allow(Work::MAX);
    let error = count(&mut game, &CountRequest::parse("1..1e15").unwrap(), &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Time);
    assert!(budget.spent() < Work::millis(2500), "{}", budget.spent());
}

#[test]
fn a_huge_count_follows_a_lead_that_can_be_counted() {
    let mut game = rules(include_str!("../../../../examples/no_repeats.py"));
    let request = CountRequest::parse("0..1e15").unwrap();
    let count = count(&mut game, &request, &Budget::default()).unwrap();
    assert!(count.losing.is_one() && count.basis.is_conjectured());
}

#[test]
fn a_count_from_a_law_is_the_sum_of_two_from_tables() {
    let mut game = open(Source::named("dawson"));
    let mut between = |first: u32, last: u32| {
        let spans = vec![Span::new(first, last)];
        let request =
            CountRequest { spans, heaps: 1, unordered: false, modulus: None, filter: None };
        let count = count(&mut game, &request, &patient()).unwrap();
        (count.losing, matches!(&count.basis, Basis::Proved(by) if by.contains("law")))
    };
    let (lower, upper) = (between(5, 4_000_000), between(4_000_001, 8_400_000));
    assert!(!lower.1 && !upper.1);
    assert_eq!(between(5, 8_400_000), (lower.0 + upper.0, true));
}

#[test]
fn a_saltus_is_proved_exactly_where_a_far_longer_table_bears_it_out() {
    let (mut rng, budget, mut tally) = (fastrand::Rng::with_seed(3), Budget::default(), [0; 2]);
    let digit = |rng: &mut fastrand::Rng| {
        format!("{:X}", rng.choice([3, 3, 7, 11, 15, 15, 0, 1, 13]).unwrap())
    };
    let random =
        (0..150).map(|_| format!("0.{}", (0..rng.usize(1..4)).map(|_| digit(&mut rng)).join("")));
    for code in ["0.3F3".to_owned(), "0.3F".into(), "0.F".into()].into_iter().chain(random).unique()
    {
        let mut game = open(Source::named(&code));
        let Some(rule) = game.facts.heap_rule.clone() else { continue };
        let values = values(&mut game, 400);
        // Short tables suggest false periods too.
        let suggested =
            [5, 9, 14, 22, 40, 120].map(|length| Periodicity::find(&values[..length], length));
        for found in suggested.into_iter().flatten().filter(|found| found.saltus > 0).dedup() {
            let holds =
                (found.preperiod..values.len()).all(|n| values[n] == found.expected(&values, n));
            let is_proved = has_saltus(&rule, &values, found, &budget).unwrap();
            assert!(holds || !is_proved, "{code}: {found:?}");
            assert!(is_proved || !holds || found.preperiod > 9, "{code}: {found:?}");
            tally[usize::from(is_proved)] += 1;
        }
    }
    assert!(tally.iter().all(|&count| count >= 5), "{tally:?}");
}
