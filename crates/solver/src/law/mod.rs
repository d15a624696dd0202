//! The loop of tabulate, fit and prove, and what builds on a law: far answers and counts.

pub(crate) mod answers;
pub(crate) mod cache;
mod count;
mod derive;
mod discover;
mod draw;
mod expression;
#[cfg(test)]
mod false_laws;
mod family;
mod far;
mod far_question;
mod fit;
mod guess;
mod intervals;
mod learn;
mod period;
mod point;
pub(crate) mod prover;
mod report;
mod sample;
mod search;
mod space;
mod spot_check;
mod survey;
#[cfg(test)]
mod tests;

pub use count::{Count, CountRequest, count};
use dashu_int::IBig;
use grundy_core::{Budget, Convention, Result};
pub use report::{Counterexample, LawReport, Status};
use search::LawSearch;
pub use search::USUAL_WORK;
#[cfg(feature = "fronts")]
pub(crate) use space::kinds;

use super::OpenGame;

/// Asks for the law of a game's values, or about a guess.
///
/// ```
/// # use grundy_solver::front as grundy;
/// use grundy::{Budget, LawRequest, Session, Source, Status};
///
/// let budget = Budget::default();
/// let mut game = Session::open(Source::named("subtract:1,3,4"), &budget)?;
/// let guess = LawRequest::default().outcomes().guess("n % 7 in (0, 2)");
/// assert_eq!(game.law(&guess, &budget)?.status(), Status::Proved);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use]
pub struct LawRequest {
    /// Speak of who loses, and not of values.
    #[doc(hidden)]
    pub outcomes: bool,
    /// The least coordinate that the table reads and the law speaks of; by default the game's first.
    #[doc(hidden)]
    pub from: Option<IBig>,
    /// The greatest coordinate that the table reads.
    #[doc(hidden)]
    pub to: Option<IBig>,
    /// A formula to test, in place of a search.
    #[doc(hidden)]
    pub guess: Option<String>,
    /// A condition on the positions that the law speaks of.
    #[doc(hidden)]
    pub filter: Option<String>,
    /// The parameters that become variables of the law, from 1 up.
    #[doc(hidden)]
    pub vary: Vec<String>,
    /// The letters of an argument that is a string.
    #[doc(hidden)]
    pub alphabet: Option<String>,
    /// Also write the proof as files for the Walnut prover.
    #[doc(hidden)]
    pub walnut: bool,
    #[doc(hidden)]
    pub convention: Convention,
}

/// Looks for the law of a game, or tests a guess, within the budget's allowance or [`USUAL_WORK`].
/// A limit is no error here: the report holds what was found by then.
pub fn find(game: &mut OpenGame, request: &LawRequest, budget: &Budget) -> Result<LawReport> {
    game.without_laws(|game| {
        let inquiry = LawSearch::new(game, request, budget)?;
        match &request.guess {
            Some(guess) => inquiry.test(guess),
            None => inquiry.discover(),
        }
    })
}
