//! Loading one spec, and running it in each of the ways that must agree.

use std::panic;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rulemint::interpreter::Audited;
use rulemint::json::Document;
use rulemint::{Fault, Outcome, Run, Tool};
use rulemint_build::{Diagnostic, Source, Sources};
use serde_json::Value;

use crate::generator::LAW_PREFIX;
use crate::report::Counts;

/// How many of a spec's records are also explained, which costs more than the run.
const EXPLAINED: usize = 3;

/// The compiler has a thread of its own, so these cannot be the thread's.
static IS_ON_TRIAL: AtomicBool = AtomicBool::new(false);
static LAST_PANIC: Mutex<Option<String>> = Mutex::new(None);

pub enum Loaded {
    Accepted(Box<Audited>),
    Rejected(Rejection),
    Panicked(Failure),
}

pub struct Rejection {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

pub struct Failure {
    /// The same for failures that are likely to be one bug.
    pub cause: String,
    pub detail: String,
    pub record: Option<Value>,
}

/// All that a run leaves for a receipt.
#[derive(PartialEq, Debug)]
struct Answer<'a> {
    outcome: Outcome,
    preimage: &'a str,
    flags: &'a str,
}

impl Rejection {
    pub fn code(&self) -> &'static str {
        self.first_mistake().code
    }

    pub fn rendered(&self) -> String {
        self.first_mistake().render(&self.sources, false)
    }

    fn first_mistake(&self) -> &Diagnostic {
        self.diagnostics.iter().find(|diagnostic| !diagnostic.is_warning).unwrap()
    }
}

impl Failure {
    fn new(cause: &str, detail: String) -> Self {
        Self { cause: cause.to_owned(), detail, record: None }
    }

    fn of_message(kind: &str, message: String) -> Self {
        Self::new(&format!("{kind}: {}", gist(&message)), message)
    }
}

/// A message without its numbers and what it quotes.
fn gist(message: &str) -> String {
    let unquoted: Vec<_> = message.split(['`', '"']).step_by(2).collect();
    let unquoted = unquoted.join(" ");
    let is_word = |word: &&str| !word.contains(|character: char| character.is_ascii_digit());
    let words: Vec<_> = unquoted.split_whitespace().filter(is_word).collect();
    words.join(" ")
}

/// From here on, a panic in a trial is kept for its finding and not printed.
pub fn record_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_ON_TRIAL.load(Ordering::Relaxed) {
            *LAST_PANIC.lock().unwrap() = Some(panic.to_string());
        } else {
            usual(panic);
        }
    }));
}

fn on_trial<T>(work: impl FnOnce() -> T) -> T {
    IS_ON_TRIAL.store(true, Ordering::Relaxed);
    let result = work();
    IS_ON_TRIAL.store(false, Ordering::Relaxed);
    result
}

fn take_panic() -> Option<String> {
    LAST_PANIC.lock().unwrap().take()
}

pub fn load(spec: &str) -> Loaded {
    let sources = Sources { specs: vec![Source::new("spec.yaml", spec)], libraries: Vec::new() };
    match on_trial(|| panic::catch_unwind(|| Audited::load(&sources))) {
        Ok(Ok(audited)) => Loaded::Accepted(Box::new(audited)),
        Ok(Err(diagnostics)) => Loaded::Rejected(Rejection { sources, diagnostics }),
        Err(_) => {
            Loaded::Panicked(Failure::of_message("compiler", take_panic().unwrap_or_default()))
        }
    }
}

/// Stops at the first record that fails.
pub fn run(audited: &Audited, records: &[Value], counts: &mut Counts) -> Result<(), Failure> {
    let mut runs = Runs::default();
    for (index, record) in records.iter().enumerate() {
        counts.inputs += 1;
        match runs.compare(audited, record, index < EXPLAINED) {
            Ok(Outcome::Refused) => counts.refused += 1,
            Ok(_) => {}
            Err(Stop::PastLimit) => {
                // Each such record takes long, and the spec's others are likely to be the same.
                counts.past_limit += 1;
                return Ok(());
            }
            Err(Stop::Failed(failure)) => {
                return Err(Failure { record: Some(record.clone()), ..failure });
            }
        }
    }
    Ok(())
}

enum Stop {
    PastLimit,
    Failed(Failure),
}

#[derive(Default)]
struct Runs {
    checking: Run,
    plain: Run,
}

impl Runs {
    fn compare(
        &mut self,
        audited: &Audited,
        record: &Value,
        explains: bool,
    ) -> Result<Outcome, Stop> {
        let text = record.to_string();
        let document = Document::parse(text.as_bytes(), 64).unwrap();

        let checked = answer("checking", &mut self.checking, audited.checking(), &document)?;
        if let Some(law) = false_law(checked.preimage) {
            return Err(Stop::Failed(Failure::new(
                &format!("{law} is false"),
                checked.preimage.to_owned(),
            )));
        }

        let plain = answer("plain", &mut self.plain, audited.plain(), &document)?;
        agree("plain", &plain, &checked)?;

        if explains {
            let mut run = Run::with_detail();
            agree(
                "explained",
                &answer("explained", &mut run, audited.plain(), &document)?,
                &checked,
            )?;
        }
        Ok(checked.outcome)
    }
}

fn answer<'a>(
    mode: &str,
    run: &'a mut Run,
    tool: &dyn Tool,
    record: &Document,
) -> Result<Answer<'a>, Stop> {
    match on_trial(|| run.try_execute(tool, record.root())) {
        Ok(outcome) => Ok(Answer { outcome, preimage: run.preimage(), flags: run.flags() }),
        // A panic's own account also says where it was.
        Err(Fault::Internal(cause)) => {
            Err(Stop::Failed(Failure::of_message(mode, take_panic().unwrap_or(cause))))
        }
        Err(_) => Err(Stop::PastLimit),
    }
}

fn agree(mode: &str, answer: &Answer<'_>, checked: &Answer<'_>) -> Result<(), Stop> {
    if answer == checked {
        return Ok(());
    }
    let detail = format!("{mode}: {answer:?}\nchecking: {checked:?}");
    Err(Stop::Failed(Failure::new(&format!("the {mode} run differs"), detail)))
}

/// A spec has at most one law.
fn false_law(payload: &str) -> Option<&str> {
    let start = payload.find(LAW_PREFIX)?;
    let (name, rest) = payload[start..].split_once("\":")?;
    (!rest.starts_with("true")).then_some(name)
}
