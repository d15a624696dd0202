//! The histogram of a law over a range that is too long to go through.
//!
//! The range is cut into progressions until the law is linear on each. Functions of all the digits
//! never become linear, so their histograms are built from those of shorter numbers.

use std::collections::HashMap;
use std::rc::Rc;

use dashu_base::{BitTest, DivEuclid, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use grundy_core::{Budget, Error, Result, Span, Work};

use super::histogram::{Histogram, Progression};
use crate::law::{Function, Law, Operator, Term};

/// Gives up on a law that needs more progressions than this.
const MOST_PIECES: usize = 1 << 25;
const PIECE: Work = Work::nanos(700);
/// Bounds the depth of recursion into the digits.
const DEEPEST: usize = 300;

impl Law {
    /// The histogram of a law of one coordinate over a span that it covers, if its form allows.
    pub fn histogram(&self, span: &Span, budget: &Budget) -> Result<Option<Histogram>> {
        let mut spreader = Spreader { budget, known: HashMap::new(), pieces: 0, depth: 0 };
        let mut histogram = Histogram::new(budget);
        let mut next = span.first.clone();
        let exceptions =
            self.exceptions.iter().map(|(point, &value)| (IBig::from(point[0]), Some(value)));
        let exceptions = exceptions.filter(|(n, _)| span.first <= *n && *n <= span.last);
        for (stop, value) in exceptions.chain([(&span.last + IBig::ONE, None)]) {
            let range =
                Progression { count: (&stop - &next).unsigned_abs(), first: next, step: IBig::ONE };
            match spreader.add(&self.term, range, &mut histogram) {
                Ok(()) => {}
                Err(Obstacle::Failed(error)) => return Err(error),
                Err(_) => return Ok(None),
            }
            if let Some(value) = value {
                histogram.add(value.into(), UBig::ONE)?;
            }
            next = stop + IBig::ONE;
        }
        Ok(Some(histogram))
    }
}

/// Why a term is not linear on a progression.
enum Obstacle {
    /// It may be on each half.
    Halve,
    /// It may be on each of this many residue classes of the index.
    Deal(usize),
    /// It calls a function of all the digits, on these arguments.
    Digits(Function, Progression),
    Hopeless,
    Failed(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Attempt<T> = Result<T, Obstacle>;

struct Spreader<'a> {
    budget: &'a Budget,
    known: HashMap<(Function, Progression), Rc<Histogram>>,
    pieces: usize,
    depth: usize,
}

impl Spreader<'_> {
    /// Cuts `range` until `attempt` succeeds on each piece.
    fn each_piece(
        &mut self,
        range: Progression,
        mut attempt: impl FnMut(&mut Self, &Progression) -> Attempt<()>,
    ) -> Attempt<()> {
        let mut pending = vec![range];
        let mut lease = self.budget.empty_lease();
        while let Some(piece) = pending.pop().filter(|piece| !piece.count.is_zero()) {
            self.pieces += 1;
            if self.pieces.is_multiple_of(256) {
                self.budget.spend(PIECE * 256)?;
            }
            match attempt(self, &piece) {
                Err(Obstacle::Halve) if self.pieces < MOST_PIECES => pending.extend(piece.halves()),
                Err(Obstacle::Deal(hands)) if self.pieces + hands < MOST_PIECES => {
                    lease.reserve(&mut pending, hands)?;
                    pending.extend(piece.dealt(hands));
                }
                Err(Obstacle::Halve | Obstacle::Deal(_)) => return Err(Obstacle::Hopeless),
                other => other?,
            }
        }
        Ok(())
    }

    fn add(&mut self, term: &Term, range: Progression, histogram: &mut Histogram) -> Attempt<()> {
        self.each_piece(range, |this, piece| match this.reader(piece).linear(term) {
            Ok(values) => Ok(histogram.add_run(values, UBig::ONE)?),
            Err(Obstacle::Digits(function, arguments)) => {
                let inner = this.of_digits(&function, &arguments)?;
                let points = inner
                    .points
                    .iter()
                    .map(|(value, weight)| (constant(value.clone(), UBig::ONE), weight));
                for (values, weight) in
                    points.chain(inner.runs.iter().map(|(run, weight)| (run.clone(), weight)))
                {
                    let is_whole = matches!(term, Term::Call(outer, _) if *outer == function);
                    let values = match is_whole {
                        true => values,
                        false => this.through(term, piece, (&function, &arguments), values)?,
                    };
                    histogram.add_run(values, weight.clone())?;
                }
                Ok(())
            }
            Err(obstacle) => Err(obstacle),
        })
    }

    /// The one value of `term` on `piece`, wherever the call gives the one value `given`.
    fn through(
        &self,
        term: &Term,
        piece: &Progression,
        call: (&Function, &Progression),
        given: Progression,
    ) -> Attempt<Progression> {
        let reader = Reader { given: Some((call, &given.first)), ..self.reader(piece) };
        match reader.linear(term) {
            Ok(values) if values.step.is_zero() && given.count.is_one() => {
                Ok(constant(values.first, UBig::ONE))
            }
            Err(Obstacle::Failed(error)) => Err(error.into()),
            _ => Err(Obstacle::Hopeless),
        }
    }

    fn reader<'a>(&'a self, piece: &'a Progression) -> Reader<'a> {
        Reader { piece, given: None, budget: self.budget }
    }

    fn of_digits(
        &mut self,
        function: &Function,
        arguments: &Progression,
    ) -> Attempt<Rc<Histogram>> {
        let Function::Automaton(automaton) = function else {
            return self.descend(function, arguments);
        };
        let mut outputs = Histogram::new(self.budget);
        for (state, weight) in &self.descend(function, arguments)?.points {
            outputs.add(automaton.output[index(state)].into(), weight.clone())?;
        }
        Ok(Rc::new(outputs))
    }

    /// The histogram of a digit sum, of a recurrence, or of an automaton's states.
    fn descend(&mut self, function: &Function, arguments: &Progression) -> Attempt<Rc<Histogram>> {
        let key = (function.clone(), arguments.clone());
        if let Some(known) = self.known.get(&key) {
            return Ok(Rc::clone(known));
        }
        if self.depth == DEEPEST || self.known.len() > 1 << 18 {
            return Err(Obstacle::Hopeless);
        }
        self.depth += 1;
        let mut histogram = Histogram::new(self.budget);
        self.each_piece(arguments.clone(), |this, piece| {
            let (add, next) = this.reader(piece).step(function)?;
            let Some(next) = next else { return Ok(histogram.add_run(add, UBig::ONE)?) };
            if !add.step.is_zero() {
                return Err(Obstacle::Hopeless);
            }
            let inner = this.descend(function, &next)?;
            for (value, weight) in &inner.points {
                let value = match function {
                    Function::Automaton(automaton) => {
                        automaton.next[index(value)][index(&add.first)].into()
                    }
                    _ => value + &add.first,
                };
                histogram.add(value, weight.clone())?;
            }
            for (run, weight) in &inner.runs {
                histogram.add_run(
                    Progression { first: &run.first + &add.first, ..run.clone() },
                    weight.clone(),
                )?;
            }
            Ok(())
        })?;
        self.depth -= 1;
        Ok(Rc::clone(self.known.entry(key).or_insert(Rc::new(histogram))))
    }
}

fn index(small: &IBig) -> usize {
    usize::try_from(small).expect("states and digits are small")
}

fn constant(value: IBig, count: UBig) -> Progression {
    Progression { first: value, step: IBig::ZERO, count }
}

/// Evaluates terms on a whole progression at once.
struct Reader<'a> {
    piece: &'a Progression,
    /// A call whose value is taken as known.
    given: Option<((&'a Function, &'a Progression), &'a IBig)>,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn constant(&self, value: impl Into<IBig>) -> Progression {
        constant(value.into(), self.piece.count.clone())
    }

    fn holds(&self, condition: &Term) -> Attempt<bool> {
        let values = self.linear(condition)?;
        if values.step.is_zero() { Ok(!values.first.is_zero()) } else { Err(Obstacle::Halve) }
    }

    /// One step into the digits: what it adds, and the arguments that it goes on to.
    fn step(&self, function: &Function) -> Attempt<(Progression, Option<Progression>)> {
        let base = match function {
            Function::DigitSum(base) => i64::from(*base),
            Function::Automaton(automaton) => i64::from(automaton.base),
            Function::Recurrence(recurrence) => {
                for step in &recurrence.steps {
                    if self.holds(&step.when)? {
                        let next = step.next.as_ref().map(|next| self.linear(next)).transpose()?;
                        return Ok((self.linear(&step.add)?, next));
                    }
                }
                return Err(Obstacle::Hopeless);
            }
            _ => return Err(Obstacle::Hopeless),
        };
        if self.piece.first.clone().max(self.piece.last()) <= IBig::ZERO {
            return Ok((self.constant(0), None));
        }
        if self.piece.first.clone().min(self.piece.last()) < IBig::ZERO {
            return Err(Obstacle::Halve);
        }
        if !self.piece.count.is_one() && &self.piece.step % base != 0 {
            return Err(Obstacle::Deal(base as usize));
        }
        Ok((self.linear(&(Term::N % base))?, Some(self.linear(&(Term::N / base))?)))
    }

    fn linear(&self, term: &Term) -> Attempt<Progression> {
        if self.piece.count.is_one() {
            return Ok(
                self.constant(term.at(std::slice::from_ref(&self.piece.first), self.budget)?)
            );
        }
        match term {
            Term::Int(value) => Ok(self.constant(value.clone())),
            Term::Coordinate(_) => Ok(self.piece.clone()),
            Term::Binary(operator, a, b) => {
                self.binary(*operator, self.linear(a)?, self.linear(b)?)
            }
            Term::Div(a, divisor) => self.quotient(&self.linear(a)?, *divisor),
            Term::Mod(a, modulus) => self.remainder(self.linear(a)?, *modulus),
            Term::Among(a, members) => {
                let a = self.linear(a)?;
                let (low, high) = (a.first.clone().min(a.last()), a.first.clone().max(a.last()));
                let meets = members
                    .iter()
                    .any(|&member| low <= member.into() && IBig::from(member) <= high);
                if meets && low != high {
                    Err(Obstacle::Halve)
                } else {
                    Ok(self.constant(u8::from(meets)))
                }
            }
            Term::Cycle(table, a) => match self.remainder(self.linear(a)?, table.len() as i64)? {
                place if place.step.is_zero() => Ok(self.constant(table[index(&place.first)])),
                _ => Err(Obstacle::Deal(table.len())),
            },
            Term::Cases(cases, otherwise) => {
                for (condition, value) in cases {
                    if self.holds(condition)? {
                        return self.linear(value);
                    }
                }
                self.linear(otherwise)
            }
            Term::Call(function, a) => self.call(function, self.linear(a)?),
            _ => Err(Obstacle::Hopeless),
        }
    }

    fn binary(&self, operator: Operator, a: Progression, b: Progression) -> Attempt<Progression> {
        use Operator::*;
        let at = |index: u8| operator.apply(a.at(index), b.at(index));
        let is_linear = match operator {
            Add | Sub => true,
            Mul => a.step.is_zero() || b.step.is_zero(),
            FloorDiv | Rem | Gcd => a.step.is_zero() && b.step.is_zero(),
            BitAnd | BitOr | BitXor | And | Or => a.step.is_zero() && b.step.is_zero(),
            _ if a.first.cmp(&b.first) == a.last().cmp(&b.last()) => true,
            _ => return Err(Obstacle::Halve),
        };
        let step = at(1) - at(0);
        is_linear.then(|| Progression { step, ..self.constant(at(0)) }).ok_or(Obstacle::Hopeless)
    }

    fn quotient(&self, a: &Progression, divisor: i64) -> Attempt<Progression> {
        let divide = |n: IBig| n.div_euclid(IBig::from(divisor));
        let first = divide(a.first.clone());
        if &a.step % divisor == 0 {
            return Ok(Progression { step: &a.step / divisor, ..self.constant(first) });
        }
        let wraps = (divide(a.last()) - &first).unsigned_abs();
        let hands = UBig::from(divisor as u64) / (&a.step).gcd(IBig::from(divisor));
        match usize::try_from(&hands) {
            _ if wraps.is_zero() => Ok(self.constant(first)),
            Ok(small) if hands <= wraps * self.piece.count.bit_len() => Err(Obstacle::Deal(small)),
            _ => Err(Obstacle::Halve),
        }
    }

    fn remainder(&self, a: Progression, modulus: i64) -> Attempt<Progression> {
        let multiples =
            self.binary(Operator::Mul, self.quotient(&a, modulus)?, self.constant(modulus))?;
        self.binary(Operator::Sub, a, multiples)
    }

    fn call(&self, function: &Function, a: Progression) -> Attempt<Progression> {
        use Function::*;
        let apply = |function: &Function, n: IBig| function.apply(n, self.budget);
        let is_level = |function: &Function| {
            Ok::<_, Error>(apply(function, a.first.clone())? == apply(function, a.last())?)
        };
        let first = || Ok(self.constant(apply(function, a.first.clone())?));
        match function {
            _ if a.step.is_zero() => first(),
            Abs => {
                let opposite = self.binary(Operator::Sub, self.constant(0), a.clone())?;
                self.binary(Operator::Max, a, opposite)
            }
            Isqrt | HighestBit | Length(_) | Rank(_) if is_level(function)? => first(),
            Member(ladder) if is_level(&Rank(ladder.clone()))? && is_level(function)? => first(),
            Isqrt | HighestBit | Length(_) | Rank(_) | Member(_) => Err(Obstacle::Halve),
            TrailingZeros(_) | LowestBit if a.first.clone().min(a.last()) < IBig::ONE => {
                Err(Obstacle::Halve)
            }
            TrailingZeros(_) | LowestBit => {
                let base = if let TrailingZeros(base) = function { *base } else { 2 };
                let zeros = |n: &IBig| apply(&TrailingZeros(base), n.unsigned_abs().into());
                if zeros(&a.first)? < zeros(&a.step)? {
                    first()
                } else {
                    Err(Obstacle::Deal(base as usize))
                }
            }
            DigitSum(_) | Automaton(_) | Recurrence(_) => match self.given {
                Some((call, value)) if call == (function, &a) => Ok(self.constant(value.clone())),
                _ => Err(Obstacle::Digits(function.clone(), a)),
            },
            PrimeFactors | DistinctPrimeFactors | LeastPrimeRank => Err(Obstacle::Hopeless),
            LeastPart(_) | Parts(_) => Err(Obstacle::Hopeless),
        }
    }
}
