//! From a file's bytes to its source: the compression and the format go by its content, and by its
//! name where text could be either JSON or a table.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::sync::Arc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{JsonLayout, Mapping, Meter, Source, named, table, unpack};

const ZIP: &[u8] = b"PK\x03\x04";
const PARQUET: &[u8] = b"PAR1\x15";
const COMPOUND_DOCUMENT: &[u8] = b"\xd0\xcf\x11\xe0";

/// Where a file's bytes come from.
pub enum Origin {
    /// A file on a disk.
    File(File),
    /// Anything that can be read only once.
    Stream(Box<dyn Read + Send>),
}

impl Origin {
    /// A file, or a pipe or a device that has a path.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn at(path: &std::path::Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(if file.metadata()?.is_file() { Self::File(file) } else { Self::Stream(Box::new(file)) })
    }
}

/// A text file as UTF-8, unpacked if it is gzip or zstd.
///
/// # Errors
/// If reading fails, or the encoding is unknown.
pub fn text_of(
    bytes: impl BufRead + Send + 'static,
    encoding: Option<&str>,
) -> io::Result<Box<dyn Read + Send>> {
    let unknown = |label| {
        io::Error::other(format!(
            "--encoding ({label}) is not an encoding such as windows-1252 or utf-16le"
        ))
    };
    let encoding = encoding.map(|label| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| unknown(label))
    });
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding.transpose()?).bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(Box::new(builder.build(unpack::unpacked(bytes)?)))
}

impl Source {
    /// The records in a file of any format.
    ///
    /// # Errors
    /// If it cannot be read, or it is a table whose columns do not give the tool's inputs.
    pub fn open(
        name: &str,
        origin: Origin,
        mapping: &Arc<Mapping>,
        meter: &Arc<Meter>,
    ) -> io::Result<Self> {
        let source =
            by_content(name, origin, mapping, meter).map_err(|error| named(name, error))?;
        Ok(Self { meter: Some(Arc::clone(meter)), ..source })
    }
}

fn by_content(
    name: &str,
    origin: Origin,
    mapping: &Arc<Mapping>,
    meter: &Arc<Meter>,
) -> io::Result<Source> {
    let (file, stream): (_, Box<dyn Read + Send>) = match origin {
        Origin::File(file) => (Some(file.try_clone()?), Box::new(file)),
        Origin::Stream(stream) => (None, stream),
    };
    let mut bytes = BufReader::new(meter.watch(stream));
    let start = bytes.fill_buf()?;
    let (is_workbook, is_empty_file) = (start.starts_with(ZIP), start.is_empty() && file.is_some());
    if start.starts_with(COMPOUND_DOCUMENT) {
        return Err(io::Error::other(
            "it is an old .xls workbook, or one with a password: save it as a plain .xlsx",
        ));
    }
    if is_workbook || start.starts_with(PARQUET) {
        let mut file = match file {
            Some(file) if meter.digest().is_none() => file,
            Some(file) => io::copy(&mut bytes, &mut io::sink()).map(|_| file)?,
            None => tempfile::tempfile()
                .and_then(|mut copy| io::copy(&mut bytes, &mut copy).map(|_| copy))?,
        };
        file.rewind()?;
        return if is_workbook {
            table::workbook(name, file, mapping)
        } else {
            table::parquet(name, file, mapping)
        };
    }
    let (layout, text) = JsonLayout::of(text_of(bytes, mapping.options.encoding.as_deref())?)?;
    let lower = name.to_ascii_lowercase();
    let extension = lower
        .trim_end_matches(".gz")
        .trim_end_matches(".zst")
        .rsplit('.')
        .next()
        .unwrap_or_default();
    match (extension, layout) {
        ("jsonl" | "ndjson", _) => {
            Ok(Source::json(name, text, layout.unwrap_or(JsonLayout::Lines), mapping))
        }
        // Only JSON Lines can hold no record in no bytes. Anything else is what a failed export
        // leaves.
        _ if is_empty_file => Err(io::Error::other("it is empty")),
        ("json", None) => Ok(Source::json(name, text, JsonLayout::Lines, mapping)),
        ("csv" | "tsv", _) | (_, None) => table::delimited(name, text, mapping),
        (_, Some(layout)) => Ok(Source::json(name, text, layout, mapping)),
    }
}
