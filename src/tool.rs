//! The one trait through which every interface reaches a tool, and what a run of one leaves behind.

use crate::fault::{self, Fault};
use crate::json::Node;
use crate::tally::Tally;
use crate::{Arena, Detail, Outcome, Refusal, Spec};

/// A spec that can be run, whether it is compiled or loaded.
pub trait Tool: Sync {
    /// Its description.
    fn spec(&self) -> &'static Spec;

    /// Reads, evaluates and writes one record. Call it through [`Run::execute`].
    #[doc(hidden)]
    fn run<'a>(
        &self,
        record: Node<'a>,
        arena: &'a Arena,
        written: &mut Written,
    ) -> Result<Outcome, Refusal>;
}

/// The current version of the tool with this id or short name.
#[must_use]
pub fn find_tool(tools: &[&'static dyn Tool], name: &str) -> Option<&'static dyn Tool> {
    tools
        .iter()
        .copied()
        .find(|tool| tool.spec().is_current && (tool.spec().id == name || tool.spec().name == name))
}

/// One version of the tool with this id or short name.
#[must_use]
pub fn find_edition(
    tools: &[&'static dyn Tool],
    name: &str,
    version: &str,
) -> Option<&'static dyn Tool> {
    let id = find_tool(tools, name)?.spec().id;
    tools.iter().copied().find(|tool| tool.spec().id == id && tool.spec().version == version)
}

/// What a tool writes to.
#[doc(hidden)]
#[derive(Default)]
pub struct Written {
    pub parameters: String,
    /// The start of the preimage, to which the tool adds its payload.
    pub payload: String,
    pub flags: String,
    pub detail: Option<Detail>,
    pub tally: Option<Tally>,
}

impl Written {
    #[inline]
    fn clear(&mut self) {
        self.parameters.clear();
        self.payload.clear();
        self.flags.clear();
        if let Some(detail) = &mut self.detail {
            detail.clear();
        }
        if let Some(tally) = &mut self.tally {
            tally.stake.clear();
        }
    }
}

pub(crate) const PAYLOAD_KEY: &str = "{\"output_payload\":";
pub(crate) const PARAMETERS_KEY: &str = ",\"policy_parameters\":";

/// The latest run of a tool. Keep one for many records, since it reuses its memory.
#[derive(Default)]
pub struct Run {
    arena: Arena,
    written: Written,
    payload_end: usize,
    refusal: Option<Refusal>,
}

impl Run {
    /// A run that also keeps the [`Detail`].
    #[must_use]
    pub fn with_detail() -> Self {
        Self::with_findings(true)
    }

    /// The same, with the explanation only if asked for, since it costs more than the run.
    pub(crate) fn with_findings(explains: bool) -> Self {
        let detail = Some(Detail { has_findings: true, explains, ..Detail::default() });
        Self { written: Written { detail, ..Written::default() }, ..Self::default() }
    }

    /// A run that keeps a tally for one tool, and if asked the figures and the message.
    pub(crate) fn tallying(spec: &Spec, with_figures: bool) -> Self {
        let (detail, tally) = (with_figures.then(Detail::default), Some(Tally::new(spec)));
        Self { written: Written { detail, tally, ..Written::default() }, ..Self::default() }
    }

    pub(crate) fn tally(&self) -> Option<&Tally> {
        self.written.tally.as_ref()
    }

    /// Runs `tool` on a record, which is an object.
    ///
    /// # Panics
    /// On a [`Fault`]. For a spec that someone else wrote, use [`try_execute`](Self::try_execute).
    #[inline]
    #[expect(clippy::panic, reason = "no outcome may stand for a record that was not judged")]
    pub fn execute(&mut self, tool: &dyn Tool, record: Node<'_>) -> Outcome {
        self.try_execute(tool, record).unwrap_or_else(|fault| panic!("{fault}"))
    }

    /// Runs `tool` on a record, which is an object.
    ///
    /// # Errors
    /// If the record goes past a limit, or a proof of the compiler's does not hold. The run is then
    /// empty, and no receipt may be issued for it.
    #[inline]
    pub fn try_execute(&mut self, tool: &dyn Tool, record: Node<'_>) -> Result<Outcome, Fault> {
        self.arena.reset();
        self.written.clear();
        self.written.payload.push_str(PAYLOAD_KEY);
        let run = || {
            let result = tool.run(record, &self.arena, &mut self.written);
            #[cfg(feature = "load")]
            if let Some(detail) = self.written.detail.as_mut().filter(|detail| detail.explains) {
                detail.explanation = crate::interpreter::explain(tool.spec(), record);
            }
            result
        };
        let result = match fault::catch(run) {
            Ok(result) => result,
            Err(fault) => {
                self.written.clear();
                self.refusal = None;
                return Err(fault);
            }
        };

        let Written { parameters, payload: preimage, .. } = &mut self.written;
        self.payload_end = preimage.len();
        preimage.push_str(PARAMETERS_KEY);
        preimage.push_str(parameters);
        preimage.push('}');
        let outcome = *result.as_ref().unwrap_or(&Outcome::Refused);
        self.refusal = result.err();
        Ok(outcome)
    }

    /// The canonical JSON that the execution hash covers: the payload and the parameters.
    #[must_use]
    pub fn preimage(&self) -> &str {
        &self.written.payload
    }

    /// `output_payload`, in canonical form.
    #[must_use]
    pub fn payload(&self) -> &str {
        self.written.payload.get(PAYLOAD_KEY.len()..self.payload_end).unwrap_or_default()
    }

    /// `policy_parameters`, in canonical form.
    #[must_use]
    pub fn parameters(&self) -> &str {
        &self.written.parameters
    }

    /// `compliance_flags`, as a JSON list.
    #[must_use]
    pub fn flags(&self) -> &str {
        &self.written.flags
    }

    /// Why the input was refused, if it was.
    #[must_use]
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    /// The code that a refusal is counted under.
    pub(crate) fn error_code(&self) -> Option<&'static str> {
        Some(self.refusal.as_ref()?.errors().first()?.code)
    }

    /// The figures and findings, for a run made [`with_detail`](Self::with_detail).
    #[must_use]
    pub fn detail(&self) -> Option<&Detail> {
        self.written.detail.as_ref()
    }
}
