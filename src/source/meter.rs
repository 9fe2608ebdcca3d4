//! Watching a file's bytes go by, for a progress bar and a digest.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

/// How much of a file has been read, and if asked for its digest.
#[derive(Debug)]
pub struct Meter {
    bytes: AtomicU64,
    hasher: Option<Mutex<Sha256>>,
}

impl Meter {
    /// One that has seen nothing.
    #[must_use]
    pub fn new(with_digest: bool) -> Arc<Self> {
        Arc::new(Self { bytes: AtomicU64::new(0), hasher: with_digest.then(Mutex::default) })
    }

    /// How many bytes it has seen.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// `sha256:` and the digest of those bytes.
    pub fn digest(&self) -> Option<String> {
        Some(format!(
            "sha256:{}",
            const_hex::encode(self.hasher.as_ref()?.lock().ok()?.clone().finalize())
        ))
    }

    /// A reader whose bytes it sees.
    pub fn watch(
        self: &Arc<Self>,
        input: impl Read + Send + 'static,
    ) -> impl Read + Send + 'static {
        Watched(input, Arc::clone(self))
    }
}

struct Watched<R>(R, Arc<Meter>);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.bytes.fetch_add(count as u64, Ordering::Relaxed);
        if let Some(Ok(mut hasher)) = self.1.hasher.as_ref().map(Mutex::lock) {
            hasher.update(buffer.get(..count).unwrap_or_default());
        }
        Ok(count)
    }
}
