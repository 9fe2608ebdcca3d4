//! The stages in order: `syntax` parses, `check` makes the model, and a back end takes it from
//! there.

use crate::check::check_tool;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::Tool;
use crate::source::Sources;
use crate::unit::parse_units;

/// Room for the deepest spec that the limits allow, even in a build with no optimisation.
const STACK_BYTES: usize = 64 << 20;

/// Every mistake and warning in the specs, in source order.
#[must_use]
pub fn check(sources: &Sources) -> Vec<Diagnostic> {
    on_a_deep_stack(STACK_BYTES, || {
        let mut diagnostics = Diagnostics::default();
        for unit in parse_units(sources, &mut diagnostics) {
            check_tool(&unit, &mut diagnostics);
        }
        diagnostics.in_source_order()
    })
}

/// What `back_end` makes of the first spec.
///
/// # Errors
/// Its diagnostics, if it has a mistake.
#[doc(hidden)]
pub fn lower<T: Send>(
    sources: &Sources,
    back_end: impl Fn(&Tool) -> T + Sync,
) -> Result<T, Vec<Diagnostic>> {
    on_a_deep_stack(STACK_BYTES, || {
        let mut diagnostics = Diagnostics::default();
        let units = parse_units(sources, &mut diagnostics);
        match units.first().and_then(|unit| check_tool(unit, &mut diagnostics)) {
            Some(tool) if !diagnostics.has_mistakes() => Ok(back_end(&tool)),
            _ => Err(diagnostics.in_source_order()),
        }
    })
}

pub(crate) fn on_a_deep_stack<T: Send>(bytes: usize, work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault)),
            // Where there are no threads, this one's stack still serves any usual spec.
            Err(_) => work(),
        }
    })
}
