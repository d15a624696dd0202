//! Threads that work in rounds of tens of microseconds, too short to sleep between.

use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use grundy_core::Result;

use crate::cpu::Apart;

/// Work that alternates between tasks that only read, and a step that writes.
pub(super) trait Rounds: Send + Sync {
    /// A thread's own working memory.
    type Scratch: Default;

    /// Takes in the results of the last round, if any, and gives the number of tasks in the next
    /// one, or `None` at the end.
    fn next_round(&mut self, scratch: &mut Self::Scratch) -> Result<Option<usize>>;

    /// Runs beside the round's other tasks, and leaves its result in atomics.
    fn task(&self, index: usize, scratch: &mut Self::Scratch);
}

/// Does `work` on the calling thread and `threads - 1` more.
pub(super) fn run<W: Rounds>(mut work: W, threads: usize) -> Result<()> {
    let mut scratch = W::Scratch::default();
    if threads <= 1 {
        while let Some(tasks) = work.next_round(&mut scratch)? {
            (0..tasks).for_each(|index| work.task(index, &mut scratch));
        }
        return Ok(());
    }
    let pool = ThreadPool {
        round: RwLock::new(Round { work, tasks: 0 }),
        claimed: Apart::default(),
        rounds_begun: Apart::default(),
        dismissed: AtomicBool::new(false),
    };
    thread::scope(|scope| {
        let _dismissal = Dismissal(&pool.dismissed);
        for _ in 1..threads {
            // If the system refuses a thread, the others claim its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || pool.help());
        }
        pool.lead(&mut scratch)
    })
}

/// The lock orders all memory: tasks run under a read guard, so whoever gets the write guard sees
/// them finished. A helper that is late for a round holds nobody up.
struct ThreadPool<W> {
    round: RwLock<Round<W>>,
    claimed: Apart<AtomicUsize>,
    rounds_begun: Apart<AtomicUsize>,
    dismissed: AtomicBool,
}

#[repr(align(128))]
struct Round<W> {
    work: W,
    tasks: usize,
}

/// Sends the helpers home however the leader leaves.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<W: Rounds> ThreadPool<W> {
    fn lead(&self, scratch: &mut W::Scratch) -> Result<()> {
        loop {
            let mut round = wait_for(|| self.round.try_write().ok());
            let Some(tasks) = round.work.next_round(scratch)? else { return Ok(()) };
            round.tasks = tasks;
            self.claimed.0.store(0, Relaxed);
            drop(round);
            self.rounds_begun.0.fetch_add(1, Relaxed);
            self.claim_tasks(&wait_for(|| self.round.try_read().ok()), scratch);
        }
    }

    fn help(&self) {
        let (mut scratch, mut seen) = (W::Scratch::default(), 0);
        while !self.dismissed.load(Relaxed) {
            let news = |&begun: &usize| begun != seen || self.dismissed.load(Relaxed);
            seen = wait_for(|| Some(self.rounds_begun.0.load(Relaxed)).filter(news));
            if let Ok(round) = self.round.try_read() {
                self.claim_tasks(&round, &mut scratch);
            }
        }
    }

    fn claim_tasks(&self, round: &Round<W>, scratch: &mut W::Scratch) {
        loop {
            let index = self.claimed.0.fetch_add(1, Relaxed);
            if index >= round.tasks {
                return;
            }
            round.work.task(index, scratch);
        }
    }
}

/// Spins for a moment, and then gives way to other threads between attempts.
fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut spins = 0;
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        if spins < 2000 {
            spins += 1;
            std::hint::spin_loop();
        } else {
            thread::yield_now();
        }
    }
}
