//! The files that commands read and write. An error names its file, and output appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;
use tempfile::NamedTempFile;

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn naming(name: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{name}: {error}"))
}

/// A file or standard input, as UTF-8.
pub struct Input {
    pub name: String,
    identity: Option<Handle>,
    text: Box<dyn Read + Send>,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (name, identity, bytes): (_, _, Box<dyn Read + Send>) = if is_standard(path) {
            ("stdin".to_owned(), Handle::stdin(), Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).map_err(naming(&name))?;
            (name, file.try_clone().and_then(Handle::from_file), Box::new(file))
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Self { name, identity: identity.ok(), text: Box::new(text) })
    }

    /// All of it, or one byte more than `limit`.
    pub fn read_up_to(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Refuses an output that is this same file.
    fn keep_apart_from(&self, output: io::Result<Handle>) -> io::Result<()> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
        if output.is_ok_and(|output| is_file(&output) && self.identity == Some(output)) {
            return Err(io::Error::other(format!(
                "{} is both the input and the output: write to another file",
                self.name
            )));
        }
        Ok(())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).map_err(naming(&self.name))
    }
}

/// A file or standard output. A file takes its name only at [`Output::finish`].
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Standard output, a device or a pipe, none of which can be replaced.
    Stream(Box<dyn Write + Send>),
    Draft(NamedTempFile, PathBuf),
}

impl Output {
    /// Where to write what comes of `input`.
    pub fn for_input(path: Option<&Path>, input: &Input) -> io::Result<Self> {
        let Some(path) = path.filter(|path| !is_standard(path)) else {
            input.keep_apart_from(Handle::stdout())?;
            return Ok(Self { name: "stdout".to_owned(), sink: Sink::Stream(Box::new(io::stdout())) });
        };
        if path.is_file() {
            input.keep_apart_from(Handle::from_path(path))?;
        }
        Self::create(path)
    }

    pub fn create(path: &Path) -> io::Result<Self> {
        let name = path.display().to_string();
        Ok(Self { sink: sink(path).map_err(naming(&name))?, name })
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::Draft(draft, path) => draft.persist(path).map(drop).map_err(|failed| failed.error),
        }
        .map_err(naming(&self.name))
    }
}

fn sink(path: &Path) -> io::Result<Sink> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok(Sink::Stream(Box::new(File::options().write(true).open(path)?)));
    }
    // Through a link, it is the target that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    let create = |draft: &Path| File::create_new(draft);
    let draft = builder.prefix(".rulemint-").suffix(".partial").make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(Sink::Draft(draft, path))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.write(bytes),
            Sink::Draft(draft, _) => draft.as_file_mut().write(bytes),
        }
        .map_err(naming(&self.name))
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Sink::Stream(stream) = &mut self.sink { stream.flush() } else { Ok(()) }
    }
}
