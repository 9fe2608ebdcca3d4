//! What closures run on, and the three kinds of closure.

use std::cell::Cell;

use super::explain::Recorder;
use super::gather::Gathering;
use super::value::Value;
use crate::findings::KeptFindings;
use crate::input::Problems;
use crate::{Arena, Refusal};

/// The variables of one run.
pub type Slots<'a> = &'a [Cell<Value<'a>>];

/// The state of one stage of a run.
pub struct Frame<'a, 'stage> {
    pub arena: &'a Arena,
    pub slots: Slots<'a>,
    /// What `Push` adds to.
    pub gathering: Option<Gathering<'a>>,
    /// What `Write` adds to.
    pub out: String,
    pub problems: Problems,
    pub findings: Option<&'stage mut KeptFindings<'a>>,
    pub recorder: Option<&'stage mut Recorder>,
    /// Set on the way out with [`Exit::REFUSED`].
    pub refusal: Option<Refusal>,
}

impl<'a> Frame<'a, '_> {
    #[inline(always)]
    pub fn new(arena: &'a Arena, slots: Slots<'a>) -> Self {
        Self {
            arena,
            slots,
            gathering: None,
            out: String::new(),
            problems: Problems::default(),
            findings: None,
            recorder: None,
            refusal: None,
        }
    }

    #[inline(always)]
    #[expect(
        clippy::indexing_slicing,
        reason = "there are as many slots as the translator gave out"
    )]
    pub fn get(&self, slot: usize) -> Value<'a> {
        self.slots[slot].get()
    }

    #[inline(always)]
    #[expect(
        clippy::indexing_slicing,
        reason = "there are as many slots as the translator gave out"
    )]
    pub fn set(&self, slot: usize, value: Value<'a>) {
        self.slots[slot].set(value);
    }
}

/// Why closures are left early: a refusal, or the end of the loop whose item is in this slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Exit(pub u32);

impl Exit {
    pub const REFUSED: Self = Self(u32::MAX);
}

pub type Flow<T> = Result<T, Exit>;

pub type Code = Box<dyn for<'a> Fn(&mut Frame<'a, '_>) -> Flow<Value<'a>> + Send + Sync>;
/// A condition, whose result needs no trip through memory.
pub type Test = Box<dyn Fn(&mut Frame<'_, '_>) -> Flow<bool> + Send + Sync>;
pub type Action = Box<dyn Fn(&mut Frame<'_, '_>) -> Flow<()> + Send + Sync>;

/// How to get a value. Most operands are there already, and need no call.
pub enum Operand {
    Slot(usize),
    /// A field of the record in a slot.
    Field {
        slot: usize,
        place: usize,
    },
    Constant(Value<'static>),
    Code(Code),
}

impl Operand {
    pub fn code(
        code: impl for<'a> Fn(&mut Frame<'a, '_>) -> Flow<Value<'a>> + Send + Sync + 'static,
    ) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub fn get<'a>(&self, frame: &mut Frame<'a, '_>) -> Flow<Value<'a>> {
        match self {
            Self::Slot(slot) => Ok(frame.get(*slot)),
            Self::Field { slot, place } => Ok(frame.get(*slot).part(*place)),
            Self::Constant(value) => Ok(*value),
            Self::Code(code) => code(frame),
        }
    }
}

#[inline(always)]
pub fn run_all(actions: &[Action], frame: &mut Frame<'_, '_>) -> Flow<()> {
    for action in actions {
        action(frame)?;
    }
    Ok(())
}
