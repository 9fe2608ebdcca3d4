//! Noticing that files were edited, added or removed. It asks the file system each time, since
//! notifications come too late for a request that follows a save, and not at all on some mounts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

/// The coarsest step of a file's time. A second edit within it may leave the time as it was.
const TICK: Duration = Duration::from_secs(2);
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Watches specs with their libraries, and fixture files.
pub struct Watch {
    places: Vec<PathBuf>,
    seen: BTreeMap<PathBuf, Seen>,
}

#[derive(Clone, Copy)]
struct Seen {
    stamp: Stamp,
    /// Its digest, if it was so young that its time may not show the next edit.
    content: Option<[u8; 32]>,
}

/// What the file system says of a file.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    /// A copy or a rename can keep the size and the time of modification, but not this.
    inode: Option<Inode>,
}

#[derive(Clone, Copy, PartialEq)]
struct Inode {
    number: u64,
    changed: SystemTime,
}

impl Watch {
    /// Starts to watch these files and folders, each with its lib/. They need not be there yet.
    #[must_use]
    pub fn new(places: Vec<PathBuf>) -> Self {
        let mut watch = Self { places, seen: BTreeMap::new() };
        watch.has_changed();
        watch
    }

    /// Whether anything has changed since it was last asked.
    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        let mut now_seen = BTreeMap::new();
        for path in self.places.iter().flat_map(|place| files_at(place)) {
            let Some(mut seen) = Seen::of(&path) else { continue };
            let before = self.seen.get(&path);
            let earlier_content = before.and_then(|before| before.content);

            let is_young = seen.stamp.is_young();
            let content = (is_young || earlier_content.is_some()).then(|| digest_of(&path));
            has_changed |= before.is_none_or(|it| it.stamp != seen.stamp)
                || earlier_content.is_some_and(|earlier| Some(earlier) != content);

            seen.content = content.filter(|_| is_young);
            now_seen.insert(path, seen);
        }

        has_changed |= now_seen.len() != self.seen.len();
        self.seen = now_seen;
        has_changed
    }
}

impl Seen {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let stamp = Stamp {
            size: metadata.len(),
            modified: metadata.modified().ok()?,
            inode: Inode::of(&metadata),
        };
        Some(Self { stamp, content: None })
    }
}

impl Stamp {
    fn is_young(&self) -> bool {
        let is_recent = |time: SystemTime| time.elapsed().is_ok_and(|age| age < TICK);
        is_recent(self.modified) || self.inode.is_some_and(|inode| is_recent(inode.changed))
    }
}

impl Inode {
    #[cfg(unix)]
    fn of(metadata: &fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let seconds = metadata.ctime().try_into().ok()?;
        let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
        let changed = SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))?;
        Some(Self { number: metadata.ino(), changed })
    }

    #[cfg(not(unix))]
    fn of(_: &fs::Metadata) -> Option<Self> {
        None
    }
}

/// A file that cannot be read counts as empty, and whoever needs it gets the cause.
fn digest_of(path: &Path) -> [u8; 32] {
    Sha256::digest(fs::read(path).as_deref().unwrap_or(b"")).into()
}

fn files_at(place: &Path) -> Vec<PathBuf> {
    let (mut files, libraries) = if place.is_dir() {
        (files_in(place), place.join("lib"))
    } else {
        (vec![place.to_owned()], place.with_file_name("lib"))
    };
    files.extend(files_in(&libraries));
    files
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_watched = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)))
    };
    entries.map(|entry| entry.path()).filter(is_watched).collect()
}
