//! Lines, on several threads, with their results in order. Each thread reads a block, works through it, and waits for
//! its turn to hand the results over, so memory does not grow with the input.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::json::{JsonError, JsonFault};

/// Small enough for a block's receipts to stay in the processor's cache.
const BLOCK_BYTES: usize = 32 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line that is not blank.
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// Its content, unless it is too long.
    pub bytes: Result<&'a [u8], JsonError>,
}

/// Calls `work` on each block of lines with its thread's state, and then `hand_over` on that state, in input order.
///
/// # Errors
/// The first from reading or from `hand_over`. Everything before it has been handed over.
pub fn for_each_block<State>(
    input: impl Read + Send,
    max_line_bytes: usize,
    jobs: NonZeroUsize,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &mut dyn Iterator<Item = Line<'_>>) + Sync,
    hand_over: impl FnMut(&mut State) -> io::Result<()> + Send,
) -> io::Result<()> {
    let blocks = Mutex::new(Blocks { input, max_line_bytes, rest: Vec::new(), count: 0, lines: 0, ended: false });
    let turns = Turns { now: Mutex::new(Turn { block: 0, hand_over, failure: None }), changed: Condvar::new() };
    let worker = || {
        let _stop_the_others = StopOnPanic(&turns);
        let (mut state, mut block) = (new_state(), Block::default());
        loop {
            let Some(read) = lock(&blocks).next(&mut block) else { return };
            if read.is_ok() {
                work(&mut state, &mut block.lines(max_line_bytes));
            }
            if !turns.take(block.index, |hand_over| read.and_then(|()| hand_over(&mut state))) {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        // If the system allows fewer threads, those do the work.
        let _started =
            (1..jobs.get()).take_while(|_| std::thread::Builder::new().spawn_scoped(scope, worker).is_ok()).count();
        worker();
    });
    lock(&turns.now).failure.take().map_or(Ok(()), Err)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whole lines.
#[derive(Default)]
struct Block {
    index: u64,
    lines_before: u64,
    /// Only the first `length` count. The rest is kept so that it need not be zeroed again.
    buffer: Vec<u8>,
    length: usize,
    /// Its first line passed the limit, and only the end of it is here.
    first_is_cut: bool,
}

impl Block {
    fn bytes(&self) -> &[u8] {
        self.buffer.get(..self.length).unwrap_or_default()
    }

    fn lines(&self, max_line_bytes: usize) -> impl Iterator<Item = Line<'_>> {
        let (bytes, mut start) = (self.bytes(), 0);
        memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]).zip(self.lines_before + 1..).filter_map(
            move |(end, number)| {
                let line = bytes.get(start..end)?;
                let too_long = line.len() > max_line_bytes || start == 0 && self.first_is_cut;
                start = end + 1;
                // Files that were joined end to end each bring their own mark.
                let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_end();
                let bytes = if too_long { Err(JsonError::whole(JsonFault::TooLong(max_line_bytes))) } else { Ok(line) };
                (too_long || !line.is_empty()).then_some(Line { number, bytes })
            },
        )
    }
}

struct Blocks<R> {
    input: R,
    max_line_bytes: usize,
    /// The start of the line that the last block ended in.
    rest: Vec<u8>,
    count: u64,
    lines: u64,
    ended: bool,
}

impl<R: Read> Blocks<R> {
    fn next(&mut self, block: &mut Block) -> Option<io::Result<()>> {
        if self.ended {
            return None;
        }
        (block.index, block.lines_before, block.first_is_cut) = (self.count, self.lines, false);
        let read = self.fill(block);
        self.ended |= read.is_err();
        self.count += 1;
        self.lines += memchr::memchr_iter(b'\n', block.bytes()).count() as u64;
        Some(read)
    }

    /// Stops at the first read that brings a line end, so that a slow pipe gets its answers as it goes.
    fn fill(&mut self, block: &mut Block) -> io::Result<()> {
        block.length = self.rest.len();
        block.buffer.splice(..block.length.min(block.buffer.len()), self.rest.drain(..));
        loop {
            if block.length > self.max_line_bytes {
                (block.length, block.first_is_cut) = (0, true);
            }
            let room = block.length..block.length + BLOCK_BYTES;
            block.buffer.resize(block.buffer.len().max(room.end), 0);
            let room = block.buffer.get_mut(room).unwrap_or_default();
            let read = match self.input.read(room) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|count| room.get(..count).unwrap_or_default())?,
            };
            self.ended = read.is_empty();
            let last_line_end = memchr::memrchr(b'\n', read).map(|end| end + 1);
            block.length += last_line_end.unwrap_or(read.len());
            self.rest.extend(last_line_end.and_then(|end| read.get(end..)).unwrap_or_default());
            if self.ended || last_line_end.is_some() {
                return Ok(());
            }
        }
    }
}

struct Turn<F> {
    block: u64,
    hand_over: F,
    failure: Option<io::Error>,
}

struct Turns<F> {
    now: Mutex<Turn<F>>,
    changed: Condvar,
}

impl<F> Turns<F> {
    /// Waits for a block's turn and acts. Returns whether the work goes on.
    fn take(&self, block: u64, act: impl FnOnce(&mut F) -> io::Result<()>) -> bool {
        let waited = self.changed.wait_while(lock(&self.now), |turn| turn.block != block && turn.failure.is_none());
        let mut turn = waited.unwrap_or_else(PoisonError::into_inner);
        if turn.failure.is_none() {
            turn.failure = act(&mut turn.hand_over).err();
            turn.block += 1;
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
