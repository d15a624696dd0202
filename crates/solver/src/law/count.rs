//! Counts the winning and losing positions of several heaps.

mod by_law;
mod misere;

use dashu_int::{IBig, UBig};
use grundy_core::{
    Basis, Budget, Control, Convention, Error, ErrorKind, JsonInteger, Lease, Outcome, Result,
    Span, Value, message,
};
use grundy_engines::Sink;
use grundy_laws::law::{GOAL, Histogram, Selection, Subject, THREAT};
use grundy_rules::Formula;
use serde::{Serialize, Serializer};

use self::by_law::by_law;
use crate::OpenGame;
use crate::convention::sieve_who_wins;

/// No range with more cells than this is gone through.
const TOO_LONG: u64 = 1 << 38;
/// Nor one of several coordinates with more than this, unless the user has set a time limit.
const TOO_WIDE: u64 = 1 << 32;
/// Values below this are tallied in an array.
const SMALL: u32 = 1 << 22;

/// What `count` is asked.
#[derive(Clone, Debug)]
pub struct CountRequest {
    /// The range of each coordinate of one heap.
    pub spans: Vec<Span>,
    pub heaps: u64,
    pub unordered: bool,
    pub modulus: Option<UBig>,
    /// A formula that admits only the heaps where it is true.
    pub filter: Option<String>,
}

/// The JSON keys of `count` are these fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Count {
    #[serde(serialize_with = "exactly")]
    pub winning: UBig,
    #[serde(serialize_with = "exactly")]
    pub losing: UBig,
    pub basis: Basis,
}

fn exactly<S: Serializer>(count: &UBig, serializer: S) -> Result<S::Ok, S::Error> {
    JsonInteger::from(count).serialize(serializer)
}

impl CountRequest {
    fn cells(&self) -> UBig {
        self.spans.iter().map(Span::count).product()
    }

    /// Whether the range is refused sooner than gone through.
    fn is_too_large(&self, budget: &Budget) -> bool {
        let is_wide = self.spans.len() > 1 && budget.time_limit().is_none();
        self.cells() > if is_wide { TOO_WIDE } else { TOO_LONG }.into()
    }

    fn why_every_cell(&self) -> &'static str {
        match self.filter {
            Some(_) => "the filter must be tried on every heap",
            None => "no law was found whose values can be counted without that",
        }
    }

    fn selection(&self) -> Result<Selection> {
        if self.modulus.as_ref().is_some_and(UBig::is_zero) {
            return Err(Error::input(message![Control::Option("mod"), " must be at least 1"]));
        }
        Ok(Selection {
            heaps: self.heaps,
            unordered: self.unordered,
            modulus: self.modulus.clone(),
        })
    }
}

impl Count {
    /// `all` and `losing` may have been reduced by the modulus.
    fn new(all: UBig, losing: UBig, selection: &Selection, basis: Basis) -> Self {
        let winning =
            selection.reduce(all + selection.modulus.clone().unwrap_or_default() - &losing);
        Self { winning, losing, basis }
    }
}

pub fn count(game: &mut OpenGame, request: &CountRequest, budget: &Budget) -> Result<Count> {
    let selection = request.selection()?;
    game.check_spans(&request.spans, budget)?;
    let (mut values, basis) = normal_values(game, request, request.heaps == 1, budget)?;
    let all = selection.positions(&values.total(), budget)?;
    // One threat wins the whole position, so the losing positions are those without any.
    values.remove(THREAT);
    let goals = values.remove(GOAL);
    if !goals.is_zero() && request.heaps > 1 {
        return Err(Error::input(
            "the range holds a goal, and a position with one is already over",
        )
        .help(message!["leave the goals out with the range or with ", Control::Option("where")]));
    }
    values.add(IBig::ZERO, goals)?;
    Ok(Count::new(all, selection.losing(values, budget)?, &selection, basis))
}

/// If only `outcomes` are wanted, any value but 0 may stand for a win.
fn normal_values(
    game: &mut OpenGame,
    request: &CountRequest,
    outcomes: bool,
    budget: &Budget,
) -> Result<(Histogram, Basis)> {
    let spans = &request.spans;
    if outcomes && request.cells() <= TOO_LONG.into() {
        match by_table(game, request, budget, |game, sink| {
            sieve_who_wins(game, spans, Convention::Normal, budget, sink)
        }) {
            Err(error) if error.is_declined() => {}
            found => return found,
        }
    }
    if let Some(found) = by_law(game, request, outcomes, budget)? {
        return Ok(found);
    }
    if request.is_too_large(budget) {
        return Err(too_long(request.why_every_cell()));
    }
    by_table(game, request, budget, |game, sink| game.tabulate(spans, budget, sink))
}

fn too_long(cause: &str) -> Error {
    Error::new(ErrorKind::Time, "going through the range would take too much time")
        .reached(|| cause.into())
        .help("count over a shorter range")
}

/// Tallies what `tabulate` sends for the cells that the filter admits.
fn by_table(
    game: &mut OpenGame,
    request: &CountRequest,
    budget: &Budget,
    tabulate: impl FnOnce(&mut OpenGame, &mut dyn Sink) -> Result<Basis>,
) -> Result<(Histogram, Basis)> {
    let spans = &request.spans;
    let names = game.coordinate_names(spans.len());
    let formula = request
        .filter
        .as_ref()
        .map(|text| Formula::parse("where", text, &names, game.shape.parameters(), budget))
        .transpose()?;
    if request.cells() > TOO_LONG.into() {
        return Err(too_long(request.why_every_cell()));
    }
    let filter = formula.as_ref().map(|formula| {
        let (mut evaluator, mut cells) = (formula.evaluator(), Span::cells(spans));
        Box::new(move || {
            let cell: Result<Vec<i64>, _> =
                cells.next().into_iter().flatten().map(i64::try_from).collect();
            let cell = cell.map_err(|_| {
                Error::input(message![Control::Option("where"), " takes heaps below 2^63"])
            })?;
            Ok(evaluator.evaluate(&cell)? != 0)
        }) as Filter<'_>
    });
    let mut tally = Tally::new(Histogram::new(budget), filter, request, budget);
    let basis = tabulate(game, &mut tally)?;
    Ok((tally.finish()?, basis))
}

/// Says whether the next cell is admitted.
type Filter<'a> = Box<dyn FnMut() -> Result<bool> + 'a>;

/// Builds a histogram from the cells that a filter admits.
struct Tally<'a> {
    small: Vec<u64>,
    others: Histogram,
    filter: Option<Filter<'a>>,
    /// For single heaps all values above 1 are alike, so those that are large count as 2.
    is_single: bool,
    lease: Lease,
}

impl<'a> Tally<'a> {
    fn new(
        others: Histogram,
        filter: Option<Filter<'a>>,
        request: &CountRequest,
        budget: &Budget,
    ) -> Self {
        let is_single = request.heaps == 1;
        Self { small: Vec::new(), others, filter, is_single, lease: budget.empty_lease() }
    }

    fn add_small(&mut self, value: u32, count: u64) -> Result<()> {
        if value as usize >= self.small.len() {
            let missing = value as usize + 1 - self.small.len();
            self.lease.reserve(&mut self.small, missing)?;
            self.small.resize(value as usize + 1, 0);
        }
        self.small[value as usize] += count;
        Ok(())
    }

    fn add(&mut self, value: &Value, count: u64) -> Result<()> {
        let number = match value {
            Value::Unknown(Outcome::Win) if self.is_single => IBig::ONE,
            _ => (Subject::Values.encode(value))
                .ok_or_else(|| Error::input("a heap in the range has no value"))?,
        };
        match u32::try_from(&number) {
            Ok(small @ ..SMALL) => self.add_small(small, count),
            _ if self.is_single && number > IBig::ZERO => self.add_small(2, count),
            _ => self.others.add(number, count.into()),
        }
    }

    fn finish(mut self) -> Result<Histogram> {
        for (value, &count) in self.small.iter().enumerate().filter(|(_, count)| **count > 0) {
            self.others.add(value.into(), count.into())?;
        }
        Ok(self.others)
    }
}

impl Sink for Tally<'_> {
    fn one(&mut self, value: &Value) -> Result<()> {
        self.repeat(value, 1)
    }

    fn repeat(&mut self, value: &Value, count: u64) -> Result<()> {
        let admitted = match &mut self.filter {
            Some(admits) => (0..count).map(|_| admits().map(u64::from)).sum::<Result<u64>>()?,
            None => count,
        };
        if admitted == 0 { Ok(()) } else { self.add(value, admitted) }
    }

    fn run(&mut self, values: &[u32]) -> Result<()> {
        values.iter().try_for_each(|&value| match value {
            ..SMALL if self.filter.is_none() => self.add_small(value, 1),
            _ => self.one(&Value::of(value)),
        })
    }
}
