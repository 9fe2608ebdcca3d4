//! Work on several threads, with its results in order. A thread that finishes early leaves its
//! state to be handed over in turn, and goes on with a spare one. There are only a few, so memory
//! does not grow with the input.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

const STATES_A_THREAD: usize = 2;

/// Calls `work` on each item with a state that no other thread has, and then `hand_over` on that
/// state, in the order of the items. Returns the states.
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
    let (items, hand_over) = (Mutex::new(items.fuse().zip(0..)), Mutex::new(hand_over));
    let unmade = jobs.get().saturating_mul(STATES_A_THREAD);
    let states =
        States { spare: Vec::new(), unmade, waiting: BTreeMap::new(), turn: 0, failure: None };
    let pool = Pool { states: Mutex::new(states), changed: Condvar::new() };
    let worker = || {
        let _stop_the_others = StopOnPanic(&pool);
        // The state comes first, so that the item whose turn it is never waits for one.
        while let Some(mut state) = pool.take(&new_state) {
            let Some((item, index)) = lock(&items).next() else {
                lock(&pool.states).spare.push(state);
                return pool.changed.notify_all();
            };
            let worked = item.map(|item| work(&mut state, item));
            pool.leave(index, worked.map(|()| state), |state| lock(&hand_over)(state));
        }
    };
    std::thread::scope(|scope| {
        // If the system allows fewer threads, those do the work.
        let _started = (1..jobs.get())
            .take_while(|_| std::thread::Builder::new().spawn_scoped(scope, worker).is_ok())
            .count();
        worker();
    });
    let States { spare, failure, .. } =
        pool.states.into_inner().unwrap_or_else(PoisonError::into_inner);
    failure.map_or(Ok(spare), Err)
}

/// One thread for each core.
#[must_use]
pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct States<State> {
    spare: Vec<State>,
    unmade: usize,
    /// By their item's number.
    waiting: BTreeMap<u64, io::Result<State>>,
    /// The item that is being handed over, or is next.
    turn: u64,
    failure: Option<io::Error>,
}

struct Pool<State> {
    states: Mutex<States<State>>,
    changed: Condvar,
}

impl<State> Pool<State> {
    /// Waits for a state. There is none once the work has failed.
    fn take(&self, new_state: impl Fn() -> State) -> Option<State> {
        let has_none = |states: &mut States<State>| {
            states.spare.is_empty() && states.unmade == 0 && states.failure.is_none()
        };
        let mut states = self
            .changed
            .wait_while(lock(&self.states), has_none)
            .unwrap_or_else(PoisonError::into_inner);
        states.failure.is_none().then(|| {
            states.spare.pop().unwrap_or_else(|| {
                states.unmade -= 1;
                new_state()
            })
        })
    }

    /// Leaves an item's result, and hands over each whose turn has come. Only one thread can take
    /// the turn's result.
    fn leave(
        &self,
        item: u64,
        result: io::Result<State>,
        hand_over: impl Fn(&mut State) -> io::Result<()>,
    ) {
        let mut states = lock(&self.states);
        states.waiting.insert(item, result);
        while let (turn, None) = (states.turn, &states.failure)
            && let Some(result) = states.waiting.remove(&turn)
        {
            drop(states);
            let handed = result.and_then(|mut state| hand_over(&mut state).map(|()| state));
            states = lock(&self.states);
            match handed {
                Ok(state) => states.spare.push(state),
                Err(failure) => states.failure = Some(failure),
            }
            states.turn += 1;
            self.changed.notify_all();
        }
    }
}

/// A thread that panics never leaves its result, for which the others would wait for ever.
struct StopOnPanic<'a, State>(&'a Pool<State>);

impl<State> Drop for StopOnPanic<'_, State> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.states).failure = Some(io::Error::other("a thread panicked"));
            self.0.changed.notify_all();
        }
    }
}
