//! Work on several threads, with its results in order. Each thread takes an item, works through it, and waits for its
//! turn to hand the results over, so memory does not grow with the input.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Calls `work` on each item with its thread's state, and then `hand_over` on that state, in the order of the items.
/// Returns the states.
///
/// # Errors
/// The first from `items` or from `hand_over`. Everything before it has been handed over.
pub fn in_order<Item, State: Send>(
    items: impl Iterator<Item = io::Result<Item>> + Send,
    jobs: NonZeroUsize,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Item) + Sync,
    hand_over: impl FnMut(&mut State) -> io::Result<()> + Send,
) -> io::Result<Vec<State>> {
    let (items, states) = (Mutex::new(items.fuse().zip(0..)), Mutex::new(Vec::new()));
    let turns = Turns { now: Mutex::new(Turn { item: 0, hand_over, failure: None }), changed: Condvar::new() };
    let worker = || {
        let (_stop_the_others, mut state) = (StopOnPanic(&turns), new_state());
        loop {
            let Some((item, index)) = lock(&items).next() else { break };
            let worked = item.map(|item| work(&mut state, item));
            if !turns.take(index, |hand_over| worked.and_then(|()| hand_over(&mut state))) {
                break;
            }
        }
        lock(&states).push(state);
    };
    std::thread::scope(|scope| {
        // If the system allows fewer threads, those do the work.
        let _started =
            (1..jobs.get()).take_while(|_| std::thread::Builder::new().spawn_scoped(scope, worker).is_ok()).count();
        worker();
    });
    let states = std::mem::take(&mut *lock(&states));
    lock(&turns.now).failure.take().map_or(Ok(states), Err)
}

/// One thread for each core.
#[must_use]
pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Turn<F> {
    item: u64,
    hand_over: F,
    failure: Option<io::Error>,
}

struct Turns<F> {
    now: Mutex<Turn<F>>,
    changed: Condvar,
}

impl<F> Turns<F> {
    /// Waits for an item's turn and acts. Returns whether the work goes on.
    fn take(&self, item: u64, act: impl FnOnce(&mut F) -> io::Result<()>) -> bool {
        let waited = self.changed.wait_while(lock(&self.now), |turn| turn.item != item && turn.failure.is_none());
        let mut turn = waited.unwrap_or_else(PoisonError::into_inner);
        if turn.failure.is_none() {
            turn.failure = act(&mut turn.hand_over).err();
            turn.item += 1;
        }
        self.changed.notify_all();
        turn.failure.is_none()
    }
}

/// A thread that panics never takes its turn, for which the others would wait for ever.
struct StopOnPanic<'a, F>(&'a Turns<F>);

impl<F> Drop for StopOnPanic<'_, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.now).failure = Some(io::Error::other("a thread panicked"));
            self.0.changed.notify_all();
        }
    }
}
