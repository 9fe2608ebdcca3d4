//! The files that commands read and write. An error names its file, and output appears whole or not
//! at all.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::json::Document;
use crate::limits;
use crate::source::{Origin, named, text_of};

/// What a shell gives for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The drafts to remove if the command is interrupted.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file's or standard input's name and bytes.
pub fn open(path: &Path) -> io::Result<(String, Origin)> {
    if is_standard(path) {
        return Ok(("stdin".to_owned(), Origin::Stream(Box::new(io::stdin()))));
    }
    let name = path.display().to_string();
    Origin::at(path).map_err(|error| named(&name, error)).map(|origin| (name, origin))
}

/// A file or standard input, as UTF-8.
pub struct Input {
    pub name: String,
    text: Box<dyn Read + Send>,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (name, origin) = open(path)?;
        let bytes = match origin {
            Origin::File(file) => Box::new(file),
            Origin::Stream(stream) => stream,
        };
        Ok(Self {
            text: text_of(BufReader::new(bytes), None).map_err(|error| named(&name, error))?,
            name,
        })
    }

    /// All of it, or one byte more than `limit`.
    pub fn read_up_to(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).map_err(|error| named(&self.name, error))
    }
}

/// The one receipt in a file, or why it is not JSON.
pub fn read_receipt(path: &Path) -> io::Result<Result<Document, String>> {
    let bytes = Input::open(path)?.read_up_to(limits::receipt_bytes())?;
    Ok(Document::parse(&bytes, limits::RECEIPT_NESTING).map_err(|error| error.to_string()))
}

/// Refuses an output that is one of the inputs, or another of the outputs.
pub fn keep_apart(inputs: &[&Path], outputs: &[&Path]) -> io::Result<()> {
    let file = |path: &Path, standard: fn() -> io::Result<Handle>| {
        let handle = if is_standard(path) {
            standard().ok()
        } else {
            path.is_file().then(|| Handle::from_path(path).ok())?
        };
        handle.filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    };
    for (index, output) in outputs.iter().enumerate() {
        let written = file(output, Handle::stdout);
        if let Some(input) =
            inputs.iter().find(|input| written.is_some() && file(input, Handle::stdin) == written)
        {
            return Err(io::Error::other(format!(
                "{} is both the input and the output: write to another file",
                input.display()
            )));
        }
        let is_device = !is_standard(output) && output.exists() && written.is_none();
        if !is_device
            && outputs.iter().take(index).any(|earlier| target(earlier).ok() == target(output).ok())
        {
            return Err(io::Error::other(format!(
                "two outputs would go to {}: give each its own file",
                output.display()
            )));
        }
    }
    Ok(())
}

/// Through a link, it is the target that is replaced.
fn target(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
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
    pub fn create(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self {
                name: "stdout".to_owned(),
                sink: Sink::Stream(Box::new(io::stdout())),
            });
        }
        let name = path.display().to_string();
        Ok(Self { sink: sink(path).map_err(|error| named(&name, error))?, name })
    }

    pub fn discarding() -> Self {
        Self { name: String::new(), sink: Sink::Stream(Box::new(io::sink())) }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::Draft(draft, path) => {
                draft.persist(path).map(drop).map_err(|failed| failed.error)
            }
        }
        .map_err(|error| named(&self.name, error))
    }
}

fn sink(path: &Path) -> io::Result<Sink> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok(Sink::Stream(Box::new(File::options().write(true).open(path)?)));
    }
    let (path, mut builder) = (target(path)?, tempfile::Builder::new());
    let create = |draft: &Path| File::create_new(draft);
    let draft = builder
        .prefix(".rulemint-")
        .suffix(".partial")
        .make_in(path.parent().unwrap_or(&path), create)?;
    remove_if_interrupted(draft.path());
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(Sink::Draft(draft, path))
}

fn remove_if_interrupted(draft: &Path) {
    static HANDLER: Once = Once::new();
    DRAFTS.lock().into_iter().for_each(|mut drafts| drafts.push(draft.to_owned()));
    HANDLER.call_once(|| {
        // Without it a draft stays behind, and the earlier file is still whole.
        let _ = ctrlc::try_set_handler(|| {
            DRAFTS
                .lock()
                .iter()
                .flat_map(|drafts| drafts.iter())
                .for_each(|draft| drop(fs::remove_file(draft)));
            std::process::exit(INTERRUPTED);
        });
    });
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.write(bytes),
            Sink::Draft(draft, _) => draft.as_file_mut().write(bytes),
        }
        .map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Sink::Stream(stream) = &mut self.sink { stream.flush() } else { Ok(()) }
    }
}
