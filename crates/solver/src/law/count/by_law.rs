//! The values of a long range, from a law.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use grundy_core::{Basis, Budget, Control, Error, ErrorKind, Result, Span, Work, message};
use grundy_laws::law::Subject::{self, Outcomes, Values};
use grundy_laws::law::{Argument, Histogram, Law};
use grundy_laws::proof::count_losses;
use itertools::Itertools;

use super::{CountRequest, Tally, too_long};
use crate::OpenGame;
use crate::law::LawRequest;
use crate::law::cache::{GLANCE, KnownLaw, LawCache};
use crate::law::point::Point;
use crate::law::search::LawSearch;

/// A range with more cells than this is worth a look for its law.
pub(super) const LONG: u64 = 1 << 23;
const FOR_AUTOMATA: Work = Work::seconds(10);
/// For a trial that tells whether a longer search is worth its work.
const TRIAL: Work = Work::millis(200);
/// If this many heaps at random all differ in value, the range has tens of millions of values.
const SAMPLE: usize = 1 << 14;

/// The histogram, if the range is long and a law serves.
pub(super) fn by_law(
    game: &mut OpenGame,
    request: &CountRequest,
    outcomes: bool,
    budget: &Budget,
) -> Result<Option<(Histogram, Basis)>> {
    let spans = &request.spans[..];
    if request.cells() <= LONG.into()
        || request.filter.is_some()
        || game.ruleset.coordinates().len() != spans.len()
    {
        return Ok(None);
    }
    let subjects = match (outcomes, spans.len()) {
        (true, 1) => &[Values, Outcomes][..],
        (true, _) => &[Outcomes, Values],
        (_, 1) => &[Values],
        _ => return Ok(None),
    };
    let found = game.without_laws(|game| {
        find_law(game, request, subjects, outcomes, &budget.or_allow(Work::MAX))
    });
    let Some(known) = found? else { return Ok(None) };
    let Some(covered) = covered(&known.law, spans) else { return Ok(None) };
    let Some(mut values) = histogram(&known.law, &covered, outcomes, budget)? else {
        return Ok(None);
    };
    if spans[0].first < covered[0].first {
        let head = [Span::new(spans[0].first.clone(), &covered[0].first - IBig::ONE)];
        let mut tally = Tally::new(values, None, request, budget);
        game.tabulate(&head, budget, &mut tally)?;
        values = tally.finish()?;
    }
    Ok(Some((values, known.basis.clone())))
}

/// Gives `None` where going through the range is what is left to try.
fn find_law(
    game: &mut OpenGame,
    request: &CountRequest,
    subjects: &[Subject],
    outcomes: bool,
    budget: &Budget,
) -> Result<Option<Arc<KnownLaw>>> {
    let spans = &request.spans[..];
    let last = &Point::of_integers(spans.iter().map(|span| span.last.clone()).collect());
    let mut cache = LawCache::default();
    for &subject in subjects {
        let work = if outcomes && subject == Values { GLANCE / 3 } else { GLANCE };
        if let Some(known) = cache.look(game, last, &[subject], work, budget)? {
            return Ok(Some(known));
        }
    }
    cache.gauge(game, budget)?;
    if cache.is_ordinary(last) {
        return Ok(None);
    }
    let is_unlimited = budget.time_limit().is_none();
    let is_refused =
        |cache: &LawCache| request.is_too_large(budget) || is_unlimited && cache.is_hopeless(last);
    // A refusal should come soon, so then a study is made only where it is likely to end in a count.
    let is_brief = is_unlimited && is_refused(&cache);
    let has_lead = subjects.iter().any(|&subject| cache.lead(subject).is_some());
    let mut promising = Vec::new();
    for &subject in subjects {
        let is_promising = match cache.lead(subject) {
            Some(law) => may_be_counted(law, spans, outcomes, budget)?,
            None if has_lead || spans.len() > 1 || outcomes && subject == Values => false,
            None => is_provable(game, subject, budget)?,
        };
        promising.extend(is_promising.then_some(subject));
    }
    // Who loses is the quicker to count.
    promising.sort_by_key(|&subject| subject == Values);
    let others = subjects.iter().copied().filter(|_| !is_brief);
    for subject in promising.into_iter().chain(others) {
        if let Some(known) = cache.study(game, last, &[subject], budget)? {
            return Ok(Some(known));
        }
    }
    if !is_refused(&cache) {
        return Ok(None);
    }
    let cause = if has_lead { request.why_every_cell().into() } else { cache.tried() };
    Err(too_long(&cause).help(message![
        "count over a shorter range, or give the search for a law longer with ",
        Control::TimeLimit
    ]))
}

/// Whether a short trial finds nothing in the way of counting by `law`.
fn may_be_counted(law: &Law, spans: &[Span], outcomes: bool, budget: &Budget) -> Result<bool> {
    let Some(covered) = covered(law, spans) else { return Ok(false) };
    let trial = budget.allow(TRIAL);
    match histogram(law, &covered, outcomes, &trial) {
        Ok(Some(_)) => Ok(true),
        Ok(None) => budget.check().map(|()| trial.work_left() == Work::ZERO),
        // If the law stands, the count itself will report this.
        Err(_) => budget.check().map(|()| true),
    }
}

/// Rules that the prover follows often have a law that only a thorough search finds.
fn is_provable(game: &mut OpenGame, subject: Subject, budget: &Budget) -> Result<bool> {
    let request = LawRequest { outcomes: subject == Outcomes, ..LawRequest::default() };
    let search = LawSearch::new(game, &request, &budget.allow(TRIAL));
    let verdict = search.and_then(|mut search| search.can_be_proved());
    budget.check().map(|()| verdict.unwrap_or(false))
}

/// The part of `spans` that `law` speaks of, if what it leaves out is at most a head to tabulate.
fn covered(law: &Law, spans: &[Span]) -> Option<Vec<Span>> {
    let from = |span: &Span| Span::new(span.first.clone().max(law.from.into()), span.last.clone());
    Some(spans.iter().map(from).collect_vec()).filter(|it| spans.len() == 1 || it == spans)
}

fn histogram(
    law: &Law,
    spans: &[Span],
    outcomes: bool,
    budget: &Budget,
) -> Result<Option<Histogram>> {
    let spread = if let [span] = spans { law.histogram(span, budget)? } else { None };
    let losing = match spread {
        Some(values) if law.subject == Values => return Ok(Some(values)),
        Some(losses) => Some(losses.weight(1)),
        None if outcomes => count_losses(law, spans, &budget.allow(FOR_AUTOMATA))?,
        None => return refuse_countless_values(law, &spans[0], budget).map(|()| None),
    };
    let Some(losing) = losing else { return Ok(None) };
    let mut values = Histogram::new(budget);
    values.add(IBig::ONE, spans.iter().map(Span::count).product::<UBig>() - &losing)?;
    values.add(IBig::ZERO, losing)?;
    Ok(Some(values))
}

/// Going through the range would only fill the memory with its values.
fn refuse_countless_values(law: &Law, span: &Span, budget: &Budget) -> Result<()> {
    let Some(range) = span.to_range::<i64>() else { return Ok(()) };
    let mut random = fastrand::Rng::with_seed(0);
    let heaps = (0..SAMPLE).map(|_| random.i64(range.clone())).unique();
    let values: Vec<IBig> =
        heaps.map(|heap| law.on(&[Argument::Int(heap.into())], budget)).try_collect()?;
    if span.count() < (LONG << 2).into() || !values.iter().all_unique() {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Memory,
        "the heaps of this range have too many different values to tally in memory",
    )
    .help(message!["count over a shorter range, or without ", Control::Option("heaps")]))
}
