//! Threads that fill the store ahead of the search, in rounds.
//!
//! A round only settles cells. It reports no error: the search goes on alone afterwards, in its own
//! order, and meets the error itself. A settled position has only settled ones below it, so skipping
//! those changes neither the first error nor the path to it. Between rounds one thread has the
//! store to itself, and makes any room that it needs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use grundy_core::Budget;
use grundy_rules::RuleFile;
use grundy_rules::execution::Value;

use super::store::{MOST_WORKERS, Store};
use super::worker::{Tally, Worker};
use crate::cpu::Apart;

/// The steps that a search takes alone before threads are worth starting: a millisecond or two.
const FIRST_STINT: i64 = 1 << 20;
/// A round takes no new task once a thread has taken so many steps. A table sends no cells meanwhile.
const ROUND: i64 = 1 << 25;
/// A round stops after so many times its length, even within a task.
const OVERTIME: i64 = 16;

/// How rules are run.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub compiles: bool,
    /// For tests: so many threads, whatever the cores, and after far less work.
    pub eager_threads: Option<usize>,
}

/// Positions that the search will need, roughly in the order in which it will finish them.
pub(super) struct Tasks<'a> {
    pub count: u64,
    /// Replaces the values with the arguments of a task.
    pub position: &'a (dyn Fn(u64, &mut Vec<Value>) + Sync),
    /// Whether the last has all the others below it, so that idle threads can help with it.
    pub are_nested: bool,
    /// Whether the round must tell which cells it settled.
    pub keeps_journal: bool,
}

/// What the threads of a round share.
pub(super) struct Round<'a> {
    pub rules: &'a RuleFile,
    pub store: &'a Store,
    pub tasks: &'a Tasks<'a>,
    pub compiles: bool,
    /// The steps of one thread after which the round closes, and after which it stops.
    pub enough_steps: i64,
    pub most_steps: i64,
    pub next_task: Apart<AtomicU64>,
    /// Once this is set, threads finish the tasks that they have, and take no more.
    pub is_closing: Apart<AtomicBool>,
    pub halt: Apart<AtomicBool>,
}

pub(super) struct Team {
    pub manner: Manner,
    /// The steps to take alone before the next round.
    pub stint: i64,
    pub first_stint: i64,
    /// The stint after a round that gains nothing. It doubles each time.
    penalty: i64,
    /// Asking the system takes longer than a small question, so it waits until it matters.
    threads: Option<usize>,
}

impl Team {
    pub fn new(rules: &RuleFile, manner: Manner) -> Self {
        // Each new thread copies the constants.
        let usual = FIRST_STINT + rules.constant_bytes() as i64;
        let stint = if manner.eager_threads.is_some() { 1 << 9 } else { usual };
        Self { manner, stint, first_stint: stint, penalty: stint, threads: manner.eager_threads }
    }

    pub fn threads(&mut self, budget: &Budget) -> usize {
        *self.threads.get_or_insert_with(|| {
            let cores = || thread::available_parallelism().map_or(1, usize::from);
            Some(budget.threads())
                .filter(|&asked| asked > 1)
                .map_or(1, |asked| asked.min(cores()).min(MOST_WORKERS))
        })
    }

    /// Lengthens the stint, where threads are of no use.
    pub fn rest(&mut self) {
        self.penalty = self.penalty.saturating_mul(2).min(1 << 50);
        self.stint = self.penalty;
    }

    /// Runs a round of at most about `most_steps`, and tells how many tasks it began, and what it
    /// did.
    pub fn round(
        &mut self,
        rules: &RuleFile,
        store: &Store,
        tasks: &Tasks,
        most_steps: i64,
        budget: &Budget,
    ) -> (u64, Tally) {
        let (threads, budget) = (self.threads(budget), &budget.uncounted());
        let most_steps = (OVERTIME * ROUND.max(self.penalty)).min(most_steps / threads as i64);
        let round = Round {
            rules,
            store,
            tasks,
            compiles: self.manner.compiles,
            enough_steps: if tasks.are_nested { i64::MAX } else { ROUND.min(most_steps / 2) },
            most_steps,
            next_task: Apart::default(),
            is_closing: Apart::default(),
            halt: Apart::default(),
        };
        let work = |number: usize| Worker::run(&round, number, budget);
        let tally = thread::scope(|scope| {
            // If the system or the budget refuses a thread, the others take its tasks.
            let start = |number: usize| {
                let lease = budget.lease(rules.constant_bytes()).ok()?;
                let helper = thread::Builder::new().spawn_scoped(scope, move || work(number));
                Some((helper.ok()?, lease))
            };
            let helpers: Vec<_> = (1..threads).map_while(start).collect();
            helpers.into_iter().fold(work(0), |tally, (helper, _lease)| {
                tally + helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        });
        (round.next_task.0.load(Relaxed).min(tasks.count), tally)
    }

    /// Counts what a round settled, makes the room that it lacked, and sets the next stint.
    pub fn review(&mut self, mut tally: Tally, store: &mut Store, budget: &Budget) {
        store.settled += tally.settled;
        #[cfg(test)]
        {
            store.shared += tally.settled;
        }
        let has_grown = tally.need.take().is_some_and(|need| store.provide(need, budget).is_ok());
        if tally.steps > tally.waste.max(self.first_stint / 2) {
            self.stint = self.first_stint / 16;
        } else if has_grown {
            self.stint = self.first_stint / 4;
        } else {
            self.rest();
        }
    }
}
