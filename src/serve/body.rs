//! Reading a request's body within the limits. Only a few large ones are held or worked on at a
//! time, and off the threads that answer the small ones.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::http::StatusCode;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};

use super::Limits;
use super::problem::Problem;

/// Up to this size, the work on a body takes less than handing it to another thread.
const SMALL_BYTES: usize = 16 << 10;
const LARGE_AT_ONCE: usize = 4;
const UPLOADS_AT_ONCE: usize = 8;
/// Beyond the server's patience, a body gets this long for each byte.
const TIME_A_BYTE: Duration = Duration::from_millis(1);

pub struct Bodies {
    limits: Limits,
    large: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

struct Arriving {
    stream: BodyDataStream,
    limit: u64,
    received: u64,
    patience: Duration,
    deadline: Instant,
}

impl Arriving {
    fn new(body: Body, limit: u64, patience: Duration) -> Result<Self, Problem> {
        let (declared, deadline) = (body.size_hint().lower(), Instant::now() + patience);
        let arriving =
            Self { stream: body.into_data_stream(), limit, received: 0, patience, deadline };
        arriving.allow(declared).map(|()| arriving)
    }

    fn allow(&self, size: u64) -> Result<(), Problem> {
        let too_large = || {
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is larger than the limit of {} MiB", self.limit >> 20),
            )
        };
        if size > self.limit { Err(too_large()) } else { Ok(()) }
    }

    async fn next(&mut self) -> Result<Option<Bytes>, Problem> {
        let chunk = timeout_at(self.deadline, self.stream.next()).await;
        let chunk = chunk
            .map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?;
        let Some(chunk) =
            chunk.transpose().map_err(|_| Problem::bad_request("the body was cut off"))?
        else {
            return Ok(None);
        };
        self.received += chunk.len() as u64;
        self.deadline =
            (self.deadline + TIME_A_BYTE * chunk.len() as u32).min(Instant::now() + self.patience);
        self.allow(self.received).map(|()| Some(chunk))
    }

    /// The time that it waits is not the client's.
    async fn turn(&mut self, places: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Problem> {
        let place = timeout(self.patience, Arc::clone(places).acquire_owned())
            .await
            .ok()
            .and_then(Result::ok);
        self.deadline = Instant::now() + self.patience;
        place.ok_or_else(|| {
            Problem::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is busy with other large requests",
            )
        })
    }
}

/// A whole body, and if it is large its place among the large ones.
pub struct Whole {
    pub bytes: Vec<u8>,
    pub place: Option<OwnedSemaphorePermit>,
}

impl Whole {
    pub async fn work<T: Send + 'static>(
        self,
        work: impl FnOnce(&[u8]) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        if self.place.is_none() {
            return work(&self.bytes);
        }
        off_thread(move || (work(&self.bytes), drop(self)).0).await
    }
}

pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the work was cut short"))?
}

impl Bodies {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            large: Arc::new(Semaphore::new(LARGE_AT_ONCE)),
            uploads: Arc::new(Semaphore::new(UPLOADS_AT_ONCE)),
        }
    }

    pub async fn whole(&self, body: Body) -> Result<Whole, Problem> {
        let (mut arriving, mut whole) = (
            Arriving::new(body, self.limits.body_bytes, self.limits.patience)?,
            Whole { bytes: Vec::new(), place: None },
        );
        while let Some(chunk) = arriving.next().await? {
            whole.bytes.extend_from_slice(&chunk);
            if whole.bytes.len() > SMALL_BYTES && whole.place.is_none() {
                whole.place = Some(arriving.turn(&self.large).await?);
            }
        }
        Ok(whole)
    }

    /// A body to read while it arrives. It waits in a file with no name, because a client that
    /// reads no answer before it has sent everything would otherwise wait for us while we wait for
    /// it.
    pub async fn upload(&self, body: Body) -> Result<Upload, Problem> {
        let mut arriving = Arriving::new(body, self.limits.upload_bytes, self.limits.patience)?;
        let _place = arriving.turn(&self.uploads).await?;
        let spool = Arc::new(Spool {
            state: Mutex::new(Spooled { file: tempfile::tempfile()?, end: None }),
            grown: Condvar::new(),
            _place,
        });
        // Asking for the first bytes is what answers `Expect: 100-continue`, which must come before
        // the response.
        let (mut chunk, reader) = (arriving.next().await?, Arc::downgrade(&spool));
        tokio::spawn(async move {
            let end = loop {
                let Some((bytes, spool)) = chunk.zip(reader.upgrade()) else { break Ok(()) };
                let written = spool.change(|state| {
                    state.file.seek(SeekFrom::End(0)).and_then(|_| state.file.write_all(&bytes))
                });
                drop(spool);
                chunk = match written.map_err(Problem::from) {
                    Ok(()) => match arriving.next().await {
                        Ok(next) => next,
                        Err(problem) => break Err(problem),
                    },
                    Err(problem) => break Err(problem),
                };
            };
            reader
                .upgrade()
                .into_iter()
                .for_each(|spool| spool.change(|state| state.end = Some(end.clone())));
        });
        Ok(Upload { spool, position: 0 })
    }
}

struct Spool {
    state: Mutex<Spooled>,
    grown: Condvar,
    _place: OwnedSemaphorePermit,
}

struct Spooled {
    file: File,
    end: Option<Result<(), Problem>>,
}

impl Spool {
    fn change<T>(&self, change: impl FnOnce(&mut Spooled) -> T) -> T {
        let result = change(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner));
        self.grown.notify_all();
        result
    }
}

/// A body that may still be arriving. Reading it blocks.
#[derive(Clone)]
pub struct Upload {
    spool: Arc<Spool>,
    position: u64,
}

impl Upload {
    /// The error, or what stopped the upload if that is its cause.
    pub fn explain(&self, error: io::Error) -> Problem {
        self.spool
            .change(|state| state.end.clone())
            .and_then(Result::err)
            .unwrap_or_else(|| error.into())
    }
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut state = self.spool.state.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            state.file.seek(SeekFrom::Start(self.position))?;
            let count = state.file.read(buffer)?;
            self.position += count as u64;
            match &state.end {
                _ if count > 0 || buffer.is_empty() => return Ok(count),
                Some(end) => {
                    return end
                        .clone()
                        .map(|()| 0)
                        .map_err(|Problem(_, detail)| io::Error::other(detail));
                }
                None => {
                    state = self.spool.grown.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
    }
}
