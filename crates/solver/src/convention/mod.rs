//! Sums and tables under misère, loopy and Every-SG play.

mod by_law;
mod every;
mod loopy;
mod misere;
pub mod quotient;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dashu_int::UBig;
use grundy_core::{
    Basis, Budget, Control, Convention, Error, Evaluation, Position, Result, Ruleset, Span, message,
};
use grundy_engines::{Facts, Method, Sink, tabulate_by_cell};
pub use misere::tabulate_genus;
pub(crate) use misere::value as misere_value;

use super::sum::solve_normal;
use super::{Answer, Component, MoveLimit, OpenGame};

pub fn solve(
    games: &mut [OpenGame],
    components: &[Component],
    convention: Convention,
    limit: MoveLimit,
    budget: &Budget,
) -> Result<Answer> {
    match components {
        [only] if convention != Convention::Normal && games.len() == 1 => {
            by_law::solve(&mut games[0], only, convention, limit, budget)
        }
        _ => compute(games, components, convention, limit, budget),
    }
}

fn compute(
    games: &mut [OpenGame],
    components: &[Component],
    convention: Convention,
    limit: MoveLimit,
    budget: &Budget,
) -> Result<Answer> {
    by_plan(&shared_plan(games, convention), |method| match method {
        Method::MisereQuotient => quotient::solve(games, components, limit, budget),
        Method::MisereSearch => misere::solve(games, components, limit, budget),
        Method::Suspense => every::solve(games, components, limit, budget),
        Method::Retrograde => loopy::solve(games, components, limit, budget),
        Method::Values => solve_normal(games, components, limit, budget),
        _ => Err(Error::declined()),
    })
}

/// The methods that every game of a sum has in its plan, in order.
fn shared_plan(games: &[OpenGame], convention: Convention) -> Vec<Method> {
    let mut plans = games.iter().map(|game| game.facts.plan(convention));
    let first = plans.next().unwrap_or_else(|| Facts::default().plan(convention));
    plans.fold(first, |mut shared, plan| {
        shared.retain(|method| plan.contains(method));
        shared
    })
}

/// The answer of the first method that does not decline.
fn by_plan<T>(plan: &[Method], answer: impl FnMut(Method) -> Result<T>) -> Result<T> {
    let mut answers = plan.iter().copied().map(answer);
    let answer = answers.find(|answer| !answer.as_ref().is_err_and(Error::is_declined));
    answer.unwrap_or_else(|| Err(Error::declined()))
}

/// Sends each cell's value to `sink`: under Every-SG, its suspense number. If only `outcomes` are
/// wanted, a cell may be a bare outcome.
pub fn tabulate(
    game: &mut OpenGame,
    spans: &[Span],
    convention: Convention,
    outcomes: bool,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Basis> {
    game.check_spans(spans, budget)?;
    by_plan(&game.facts.plan(convention), |method| match method {
        Method::Values if outcomes && has_dear_values(game, spans, budget)? => {
            tabulate_outcomes(game, spans, budget, sink)
        }
        Method::Values => game.tabulate(spans, budget, sink),
        Method::MisereQuotient => quotient::tabulate(game, spans, outcomes, budget, sink),
        Method::MisereSearch => {
            misere::tabulate(game, Cells::Within(spans), outcomes, budget, sink)
        }
        Method::Suspense => every::tabulate(game, Cells::Within(spans), outcomes, budget, sink),
        Method::Retrograde => loopy::tabulate(game, Cells::Within(spans), budget, sink),
        _ => Err(Error::declined()),
    })
}

/// [`tabulate`] for one who has no use for values, even where they would be cheap.
pub(crate) fn tabulate_who_wins(
    game: &mut OpenGame,
    spans: &[Span],
    convention: Convention,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Basis> {
    game.check_spans(spans, budget)?;
    match sieve_who_wins(game, spans, convention, budget, sink) {
        Err(error) if error.is_declined() => tabulate(game, spans, convention, true, budget, sink),
        basis => basis,
    }
}

/// Declines unless the plan has a sieve, and the cells are the positions that it sieves.
pub(crate) fn sieve_who_wins(
    game: &mut OpenGame,
    spans: &[Span],
    convention: Convention,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Basis> {
    if !game.uses(Method::OutcomeSieve, convention) || game.ruleset.has_start() {
        return Err(Error::declined());
    }
    game.engine.tabulate_outcomes(spans, budget, sink)
}

/// [`tabulate`] for any typed positions.
pub(crate) fn evaluate_each(
    game: &mut OpenGame,
    typed: &mut dyn Iterator<Item = Position>,
    convention: Convention,
    outcomes: bool,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Basis> {
    by_plan(&game.facts.plan(convention), |method| {
        let cells = Cells::Listed(typed);
        match method {
            Method::Values => {
                cells.tabulate(budget, sink, |typed| game.evaluate_typed(typed, budget))
            }
            Method::MisereSearch => misere::tabulate(game, cells, outcomes, budget, sink),
            Method::Suspense => every::tabulate(game, cells, outcomes, budget, sink),
            Method::Retrograde => loopy::tabulate(game, cells, budget, sink),
            _ => Err(Error::declined()),
        }
    })
}

/// The typed positions of a table.
enum Cells<'a> {
    Within(&'a [Span]),
    Listed(&'a mut dyn Iterator<Item = Position>),
}

impl Cells<'_> {
    fn tabulate(
        self,
        budget: &Budget,
        sink: &mut dyn Sink,
        mut evaluate: impl FnMut(Position) -> Result<Evaluation>,
    ) -> Result<Basis> {
        let listed = match self {
            Self::Within(spans) => return tabulate_by_cell(spans, budget, sink, evaluate),
            Self::Listed(listed) => listed,
        };
        let (mut basis, mut meter) = (Basis::Computed, budget.meter());
        for typed in listed {
            meter.tick()?;
            let evaluation = evaluate(typed)?;
            basis.weaken(&evaluation.basis);
            sink.one(&evaluation.value)?;
        }
        Ok(basis)
    }
}

/// Whether the far corner of a table has a value that is much dearer than its outcome.
fn has_dear_values(game: &OpenGame, spans: &[Span], budget: &Budget) -> Result<bool> {
    let corner = Position::from_coordinates(spans.iter().map(|span| span.last.clone()));
    Ok(game.ruleset.start(corner, budget)?.iter().any(|part| game.difficulty(part).is_some()))
}

fn tabulate_outcomes(
    game: &mut OpenGame,
    spans: &[Span],
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Basis> {
    tabulate_by_cell(spans, budget, sink, |typed| {
        match &game.ruleset.start(typed.clone(), budget)?[..] {
            [only] => game.engine.outcome(only, budget),
            _ => game.evaluate_typed(typed, budget),
        }
    })
}

/// Whether a take-and-break rule speaks of `position`. A rule file may have others.
fn is_heap(position: &Position) -> bool {
    position.to_int::<UBig>().is_some()
}

/// The rules of each game, apart from the games, whose engines change as they work.
fn rulesets(games: &[OpenGame]) -> Vec<Arc<dyn Ruleset>> {
    games.iter().map(|game| Arc::clone(&game.ruleset)).collect()
}

pub(crate) fn refuse_goals(games: &[OpenGame], option: Control) -> Result<()> {
    games.iter().find(|game| game.ruleset.has_goal()).map_or(Ok(()), |game| {
        let name = game.ruleset.name();
        Err(Error::input(message![
            option,
            " cannot be combined with a goal, and ",
            name,
            " has one"
        ])
        .help(message![
            "a goal and ",
            option,
            " each say who wins; leave out one of them"
        ]))
    })
}
