//! The stages in order, over all the specs of a project.

use crate::check::check_tool;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{GeneratedFile, Sources};
use crate::unit::parse_units;

/// Room for the deepest formula that the parser allows, in a build with no optimisation.
const STACK_BYTES: usize = 512 << 20;

/// Every mistake and warning in the specs, in source order.
#[must_use]
pub fn check(sources: &Sources) -> Vec<Diagnostic> {
    on_a_deep_stack(|| {
        let mut diagnostics = Diagnostics::default();
        parse_units(sources, &mut diagnostics)
            .iter()
            .for_each(|unit| drop(check_tool(unit, &mut diagnostics)));
        diagnostics.in_source_order()
    })
}

/// The id and the short name of each spec that can be read.
#[must_use]
pub fn tool_names(sources: &Sources) -> Vec<[String; 2]> {
    on_a_deep_stack(|| {
        let units = parse_units(sources, &mut Diagnostics::default()).into_iter();
        units.map(|unit| [unit.spec.identity.id.text, unit.spec.identity.name.text]).collect()
    })
}

/// Keeps each tool's Rust from one build to the next, under a key that covers all that it is made
/// from.
#[cfg(feature = "emit")]
pub trait Cache: Sync {
    fn get(&self, key: &str) -> Option<String>;
    fn put(&self, key: &str, text: &str);
}

/// The Rust for the specs, unless they have a mistake, and their diagnostics. `tools.rs` includes
/// the other files.
#[cfg(feature = "emit")]
pub fn generate(
    sources: &Sources,
    cache: &impl Cache,
) -> (Option<Vec<GeneratedFile>>, Vec<Diagnostic>) {
    on_a_deep_stack(|| {
        let mut diagnostics = Diagnostics::default();
        let units = parse_units(sources, &mut diagnostics);
        let emitter = crate::emit::Emitter::new(&units);
        let texts = units.iter().map(|unit| {
            let key = crate::source::Source::new("", &format!("{:?}", unit.edition)).digest();
            cache.get(&key).filter(|_| !diagnostics.has_mistakes()).or_else(|| {
                let (before, tool) = (diagnostics.count(), check_tool(unit, &mut diagnostics));
                let text = (!diagnostics.has_mistakes()).then(|| emitter.tool(&tool))?;
                // A tool with a warning is checked each time, so that the warning is shown each
                // time.
                (diagnostics.count() == before).then(|| cache.put(&key, &text));
                Some(text)
            })
        });
        let texts: Vec<_> = texts.collect();
        let texts =
            texts.into_iter().collect::<Option<_>>().filter(|_| !diagnostics.has_mistakes());
        (texts.map(|texts| emitter.files(texts)), diagnostics.in_source_order())
    })
}

fn on_a_deep_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault)),
            // Where memory is capped, this thread's stack still serves any usual spec.
            Err(_) => work(),
        }
    })
}
