//! What a loaded tool says about itself.

use rulemint_build::model::{self, Amount, DeclaredField, Named, Presence};

use super::constant::{leak_all, leak_text, leak_texts};
use crate::input::ErrorCode;
use crate::{Described, InputSpec, Outcome, Spec, SpecFile, ValueKind};

pub fn spec_of(tool: &model::Tool) -> Spec {
    let identity = &tool.identity;
    let files = tool.edition.files.iter().map(|file| SpecFile {
        path: leak_text(&file.path),
        digest: leak_text(&file.digest),
        text: leak_text(&file.text),
    });
    let figures = tool
        .figures
        .types
        .iter()
        .map(|(name, ty)| (leak_text(name), kind(model::ValueKind::of_figure(ty))));
    let verdicts = tool.verdicts.words.iter().zip(&tool.outcomes);
    let signs = tool
        .outcome_signs
        .iter()
        .map(|sign| (outcome(sign.outcome), leak_text(&sign.path), leak_text(&sign.json)));
    Spec {
        id: leak_text(&identity.id.text),
        name: leak_text(&identity.name.text),
        mcp_name: leak_text(&identity.mcp_name),
        version: leak_text(&identity.version),
        mandate_type: identity.mandate_type.as_deref().map(leak_text),
        summary: leak_text(&identity.summary),
        digest: leak_text(&tool.edition.digest),
        files: leak_all(files),
        is_current: tool.edition.is_current,
        inputs: inputs(&tool.input.fields),
        values: leak_all(tool.values.iter().map(named)),
        checks: leak_all(tool.checks.iter().map(named)),
        figures: leak_all(figures),
        totals: leak_all(tool.tally.totals.iter().map(amount)),
        at_stake: tool.tally.at_stake.as_ref().map(amount),
        verdicts: leak_all(verdicts.map(|(word, result)| (leak_text(word), outcome(*result)))),
        errors: leak_all(
            tool.errors.iter().map(|error| described(&error.code, &error.doc, &error.source)),
        ),
        cases: leak_texts(&tool.cases()),
        outcome_signs: leak_all(signs),
        not_proven: leak_texts(&tool.not_proven),
        example: tool.example.as_deref().map(leak_text),
    }
}

pub fn error_codes(tool: &model::Tool) -> &'static [ErrorCode] {
    leak_all(tool.errors.iter().map(|error| ErrorCode {
        code: leak_text(&error.code),
        rank: error.rank,
        wording: leak_texts(&error.wording),
    }))
}

fn described(name: &str, doc: &str, source: &str) -> Described {
    Described { name: leak_text(name), doc: leak_text(doc), source: leak_text(source) }
}

fn named(named: &Named) -> Described {
    described(&named.binding.variable.name, &named.doc, &named.source)
}

fn amount(amount: &Amount) -> (&'static str, usize) {
    (leak_text(&amount.name), amount.places as usize)
}

fn outcome(outcome: model::Outcome) -> Outcome {
    match outcome {
        model::Outcome::Pass => Outcome::Pass,
        model::Outcome::Fail => Outcome::Fail,
        model::Outcome::Undetermined => Outcome::Undetermined,
        model::Outcome::Refused => Outcome::Refused,
    }
}

fn inputs(fields: &[DeclaredField]) -> &'static [InputSpec] {
    leak_all(fields.iter().map(|field| InputSpec {
        name: leak_text(&field.name),
        doc: leak_text(&field.doc),
        type_name: field.declared.to_string().leak(),
        kind: kind(model::ValueKind::of_input(&field.declared)),
        required: field.presence == Presence::Required,
        default: field.default_text().map(leak_text),
    }))
}

fn kind(of: model::ValueKind<'_>) -> ValueKind {
    let item = |item| &*Box::leak(Box::new(kind(model::ValueKind::of_input(item))));
    match of {
        model::ValueKind::Boolean => ValueKind::Boolean,
        model::ValueKind::Number { digits, places } => ValueKind::Number { digits, places },
        model::ValueKind::Text => ValueKind::Text,
        model::ValueKind::Word(words) => ValueKind::Word(leak_texts(words)),
        model::ValueKind::Bytes => ValueKind::Bytes,
        model::ValueKind::Date => ValueKind::Date,
        model::ValueKind::Timestamp => ValueKind::Timestamp,
        model::ValueKind::Record(fields) => ValueKind::Record(inputs(fields)),
        model::ValueKind::List(declared) => ValueKind::List(item(declared)),
        model::ValueKind::Map(declared) => ValueKind::Map(item(declared)),
        model::ValueKind::Json => ValueKind::Json,
    }
}
