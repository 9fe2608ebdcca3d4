//! Keeping the served tools as their specs stand. A request looks for edits before it is answered,
//! so one that follows a save gets the new rule.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::served::{Origins, Served};
use crate::load::Watch;

/// A busy server rests this many times as long as a look took, so looking costs it about 2%.
const REST_FACTOR: u32 = 50;
const LONGEST_REST: Duration = Duration::from_millis(20);
/// An idle server looks this often, so that its log shows a mistake before any request does.
const IDLE_REST: Duration = Duration::from_millis(250);

pub struct Reloading {
    origins: Origins,
    /// `None` until the tools are first asked for.
    state: Mutex<Option<State>>,
}

struct State {
    served: Arc<Served>,
    watch: Watch,
    next_look: Instant,
}

impl Reloading {
    pub fn new(origins: Origins) -> Arc<Self> {
        Arc::new(Self { origins, state: Mutex::new(None) })
    }

    /// Looks for edits between requests too, for as long as this lives.
    pub fn look_while_idle(self: &Arc<Self>) {
        let reloading = Arc::downgrade(self);
        let _only_a_later_log_without = std::thread::Builder::new().spawn(move || {
            while reloading.upgrade().map(|reloading| reloading.now()).is_some() {
                std::thread::sleep(IDLE_REST);
            }
        });
    }

    /// The tools that answer now.
    pub fn now(&self) -> Arc<Served> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = state.get_or_insert_with(|| {
            // The watch comes first, so that an edit during the load is not missed.
            let places = self.origins.rules.iter().chain(&self.origins.project);
            let watch = Watch::new(places.cloned().collect());
            State { watch, served: self.load(None), next_look: Instant::now() }
        });

        let start = Instant::now();
        if start >= state.next_look {
            let has_changed = state.watch.has_changed();
            state.next_look = start + (start.elapsed() * REST_FACTOR).min(LONGEST_REST);
            if has_changed {
                state.served = self.load(Some(&state.served));
            }
        }
        Arc::clone(&state.served)
    }

    fn load(&self, before: Option<&Served>) -> Arc<Served> {
        let served = Served::load(&self.origins, before);
        for news in served.news(before) {
            let _unlogged = writeln!(io::stderr(), "{news}");
        }
        Arc::new(served)
    }
}
