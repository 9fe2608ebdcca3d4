//! What closures run on, and the three kinds of closure.

use std::cell::Cell;
use std::cmp::Ordering;

use rulemint_build::ir::Comparison;

use super::explain::Recorder;
use super::gather::Gathering;
use super::value::Value;
use super::wide;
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
    /// On the way out with an [`Exit`], one of these is set: the refusal, or the slot of the item
    /// whose loop ends.
    pub refusal: Option<Refusal>,
    pub ending_loop: Option<usize>,
    /// What a closure gave, if that is no narrow count.
    pub result: Flow<Value<'a>>,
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
            ending_loop: None,
            result: Err(Exit),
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

/// Closures are left early. The frame says why, which keeps their results small.
#[derive(Clone, Copy)]
pub struct Exit;

pub type Flow<T> = Result<T, Exit>;

type Closure<T> = Box<dyn Fn(&mut Frame<'_, '_>) -> T + Send + Sync>;

/// It returns a narrow count, which comes back in registers, or else [`ELSEWHERE`].
type Code = Closure<i128>;

/// Says that a closure's result is in the frame.
const ELSEWHERE: i128 = i128::MIN;

/// A condition, whose result needs no trip through memory.
pub enum Test {
    /// Whether the presence of what is in a slot has this truth.
    Presence(usize, bool),
    Counts(Box<Counts>),
    Code(Closure<Flow<bool>>),
}

impl Test {
    pub fn code(code: impl Fn(&mut Frame<'_, '_>) -> Flow<bool> + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub fn holds(&self, frame: &mut Frame<'_, '_>) -> Flow<bool> {
        match self {
            Self::Presence(slot, truth) => Ok(frame.get(*slot).is_present() == *truth),
            Self::Counts(counts) => {
                let order = wide::compare(counts.left.get(frame)?, counts.right.get(frame)?);
                Ok(counts.accepted.has(order))
            }
            Self::Code(code) => code(frame),
        }
    }
}

/// A comparison of two counts.
pub struct Counts {
    pub left: Operand,
    pub right: Operand,
    pub accepted: Orders,
}

/// One bit for each of less, equal and greater.
#[derive(Clone, Copy)]
pub struct Orders(u8);

impl Orders {
    pub fn of(comparison: Comparison) -> Self {
        Self(match comparison {
            Comparison::Less => 0b001,
            Comparison::Equal => 0b010,
            Comparison::AtMost => 0b011,
            Comparison::Greater => 0b100,
            Comparison::NotEqual => 0b101,
            Comparison::AtLeast => 0b110,
        })
    }

    #[inline(always)]
    pub fn has(self, order: Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 == 1
    }
}

pub enum Action {
    /// Sets a slot. This is the commonest, and needs no call.
    Store(usize, Operand),
    /// Runs the first actions if the test holds, and else the second.
    Branch(Test, Vec<Action>, Vec<Action>),
    Code(Closure<Flow<()>>),
}

impl Action {
    pub fn code(code: impl Fn(&mut Frame<'_, '_>) -> Flow<()> + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }
}

/// How to get a value. Most operands are there already, and need no call. A fourth kind would turn
/// each `match` into an indirect jump.
#[repr(u8)]
pub enum Operand {
    /// What is in a slot, or the field at this place in that.
    Slot(usize, Option<usize>),
    Constant(Value<'static>),
    Code(Code),
}

impl Operand {
    pub fn code(
        code: impl for<'a> Fn(&mut Frame<'a, '_>) -> Flow<Value<'a>> + Send + Sync + 'static,
    ) -> Self {
        Self::Code(Box::new(move |frame| match code(frame) {
            Ok(Value::Narrow(count)) if count.get() != ELSEWHERE => count.get(),
            result => {
                frame.result = result;
                ELSEWHERE
            }
        }))
    }

    #[inline(always)]
    pub fn get<'a>(&self, frame: &mut Frame<'a, '_>) -> Flow<Value<'a>> {
        match self {
            Self::Slot(slot, None) => Ok(frame.get(*slot)),
            Self::Slot(slot, Some(place)) => Ok(frame.get(*slot).part(*place)),
            Self::Constant(value) => Ok(*value),
            Self::Code(code) => match code(frame) {
                ELSEWHERE => frame.result,
                count => Ok(Value::narrow(count)),
            },
        }
    }
}

#[inline(always)]
pub fn run_all(actions: &[Action], frame: &mut Frame<'_, '_>) -> Flow<()> {
    for action in actions {
        match action {
            Action::Store(slot, value) => {
                let value = value.get(frame)?;
                frame.set(*slot, value);
            }
            Action::Branch(test, then, otherwise) => {
                let taken = if test.holds(frame)? { then } else { otherwise };
                if !taken.is_empty() {
                    run_branch(taken, frame)?;
                }
            }
            Action::Code(code) => code(frame)?,
        }
    }
    Ok(())
}

#[inline(never)]
fn run_branch(actions: &[Action], frame: &mut Frame<'_, '_>) -> Flow<()> {
    run_all(actions, frame)
}
