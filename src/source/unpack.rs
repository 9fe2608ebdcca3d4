//! Compressed data, and the limit on how far it unpacks. Real tables unpack to 5 to 50 times their
//! size.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use super::Meter;
use crate::limits;

const GZIP: &[u8] = b"\x1f\x8b";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";

/// What a stream may unpack to whatever its size, since it costs only time.
const STREAM_ALLOWANCE: u64 = 1 << 30;
/// The same for what may have to be held in memory.
pub const HELD_ALLOWANCE: u64 = 64 << 20;

/// Refuses `what` if it unpacks past both its allowance and the limit.
pub fn check(what: &str, packed: u64, unpacked: u64, allowance: u64) -> io::Result<()> {
    if unpacked > allowance.max(packed.saturating_mul(limits::UNPACKING.get() as u64)) {
        return Err(io::Error::other(format!("{what} unpacks to more than {}", limits::UNPACKING)));
    }
    Ok(())
}

/// The bytes, unpacked if they are gzip or zstd.
pub fn unpacked(mut bytes: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let [is_gzip, is_zstd] =
        bytes.fill_buf().map(|start| [GZIP, ZSTD].map(|mark| start.starts_with(mark)))?;
    if !is_gzip && !is_zstd {
        return Ok(Box::new(bytes));
    }
    let packed = Meter::new(false);
    let bytes = BufReader::with_capacity(1 << 16, packed.watch(bytes));
    let decoder: Box<dyn Read + Send> = if is_gzip {
        Box::new(flate2::bufread::MultiGzDecoder::new(bytes))
    } else {
        Box::new(zstd::Decoder::with_buffer(bytes)?)
    };
    Ok(Box::new(Unpacking { decoder, packed, unpacked: 0 }))
}

struct Unpacking {
    decoder: Box<dyn Read + Send>,
    packed: Arc<Meter>,
    unpacked: u64,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                io::Error::new(error.kind(), "the compressed data is cut off")
            }
            _ => error,
        })?;
        self.unpacked += count as u64;
        check("it", self.packed.bytes(), self.unpacked, STREAM_ALLOWANCE).map(|()| count)
    }
}
