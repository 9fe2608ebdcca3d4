//! Everything that the templates need to lay out one tool.

use serde::Serialize;

use super::description::{Description, doc_or};
use super::expression::{Printer, pair, string_literal};
use super::input::{Readers, RecordReader};
use super::module::{Item, Member, Module, TypeDefinition, borrows, lifetime_of, variant_names};
use super::names::{Case, Names};
use crate::model::ir::{Statement, Variable};
use crate::model::{Binding, Declared, Presence, Tool, Type};

#[derive(Serialize)]
pub struct ToolContext {
    input_members: Vec<Member>,
    output_members: Vec<Member>,
    output_lifetime: &'static str,
    enums: Vec<TypeDefinition>,
    structs: Vec<TypeDefinition>,
    items: Vec<Item>,
    verdicts: Vec<VerdictContext>,
    errors: Vec<ErrorContext>,
    error_limit: &'static str,
    root: RecordReader,
    readers: Vec<RecordReader>,
    screens: String,
    compute: String,
    result_writers: [Writer; 4],
    refusal_writers: [Writer; 2],
    shows_findings: bool,
    description: Description,
}

#[derive(Serialize)]
struct Writer {
    name: &'static str,
    doc: &'static str,
    /// The type that it writes to.
    out: &'static str,
    body: String,
}

#[derive(Serialize)]
struct VerdictContext {
    variant: String,
    word: String,
    outcome: &'static str,
}

#[derive(Serialize)]
struct ErrorContext {
    name: String,
    code: String,
    wording: Vec<String>,
}

/// A struct's fields, each with the variable that stands for it in the model.
struct Fields<'t>(Vec<(String, &'t Variable)>);

impl Fields<'_> {
    /// `let Struct { a, b, .. } = *source;` for the fields that the statements use.
    fn unpack(
        &self,
        name: &str,
        source: &str,
        statements: &[Statement],
        printer: &mut Printer<'_>,
    ) -> String {
        let used = self.0.iter().filter(|(_, variable)| Statement::mention(statements, variable));
        let used: String =
            used.map(|(field, variable)| pair(field, &printer.declare(variable)) + ",").collect();
        if used.is_empty() { used } else { format!("let {name} {{ {used} .. }} = *{source};") }
    }
}

pub fn context(tool: &Tool) -> ToolContext {
    let mut module = Module::new(tool.errors.iter().map(|error| error.code.as_str()));
    module.enum_name(&tool.verdicts);
    let (root, readers) = Readers::of(&tool.input, &mut module);
    let Type::Record(input_type) = Declared::Record(tool.input.clone()).ty() else {
        unreachable!("the input is a record")
    };
    let inputs =
        Fields(root.fields.iter().map(|field| field.name.clone()).zip(&tool.inputs).collect());

    let named =
        tool.values.iter().chain(&tool.checks).map(|named| (&named.binding, named.doc.as_str()));
    let results: Vec<(&Binding, &str)> =
        [(&tool.verdict, "The worst of the checks' verdicts.")].into_iter().chain(named).collect();
    let names =
        Names::each(results.iter().map(|(binding, _)| &*binding.variable.name), Case::Snake);
    let output_members = results.iter().zip(&names).map(|((binding, doc), name)| Member {
        doc: doc_or(doc, &format!("The spec's {}.", binding.variable.name)),
        name: name.clone(),
        detail: module.rust_type(&binding.ty, "'a"),
    });
    let output_members = output_members.collect();
    let outputs = Fields(
        names.into_iter().zip(results.iter().map(|(binding, _)| &binding.variable)).collect(),
    );

    let compute = compute(tool, &inputs, &outputs, &mut module);
    let [payload, flags, figures, tally] =
        [&tool.payload, &tool.flags, &tool.figures, &tool.tally.statements].map(|statements| {
            let mut printer = Printer::new(&mut module);
            printer.alias(&tool.findings_variable, "findings");
            inputs.unpack("Input", "input", statements, &mut printer)
                + &outputs.unpack("Output", "output", statements, &mut printer)
                + &printer.statements(statements)
        });
    let [refusal_payload, refusal_flags] = [&tool.refusal_payload, &tool.refusal_flags]
        .map(|statements| refusal(tool, &inputs, statements, &mut module));
    let screens = tool
        .screens
        .iter()
        .map(|screen| self::screen(&inputs, &screen.statements, &mut module))
        .collect();
    let verdicts =
        variant_names(&tool.verdicts).into_iter().zip(&tool.verdicts.words).zip(&tool.outcomes);
    let errors =
        tool.errors.iter().zip(&module.error_codes).map(|(error, (_, name))| ErrorContext {
            name: name.clone(),
            code: string_literal(&error.code),
            wording: error.wording.iter().map(|part| string_literal(part)).collect(),
        });
    ToolContext {
        errors: errors.collect(),
        input_members: module.members(&input_type, Some(&tool.input)),
        output_members,
        output_lifetime: lifetime_of(results.iter().any(|(binding, _)| borrows(&binding.ty))),
        enums: module.enums,
        structs: module.structs,
        items: module.items,
        verdicts: verdicts
            .map(|((variant, word), outcome)| VerdictContext {
                variant,
                word: string_literal(word),
                outcome,
            })
            .collect(),
        error_limit: if tool.first_error_only { "1" } else { "usize::MAX" },
        root,
        readers,
        screens,
        compute,
        result_writers: [
            Writer {
                name: "write_payload",
                doc: "The payload, in canonical form.",
                out: "String",
                body: payload,
            },
            Writer {
                name: "write_flags",
                doc: "The compliance flags.",
                out: "String",
                body: flags,
            },
            Writer {
                name: "write_figures",
                doc: "The main values, for a person.",
                out: "String",
                body: figures,
            },
            Writer {
                name: "write_tally",
                doc: "What a batch counts and adds up.",
                out: "Tally",
                body: tally,
            },
        ],
        refusal_writers: [
            Writer {
                name: "write_refusal",
                doc: "A refusal's payload, in canonical form.",
                out: "String",
                body: refusal_payload,
            },
            Writer {
                name: "write_refusal_flags",
                doc: "A refusal's compliance flags.",
                out: "String",
                body: refusal_flags,
            },
        ],
        shows_findings: [&tool.payload, &tool.flags, &tool.figures]
            .iter()
            .any(|statements| Statement::mention(statements, &tool.findings_variable)),
        description: Description::of(tool, &module.cases),
    }
}

fn compute(tool: &Tool, inputs: &Fields<'_>, outputs: &Fields<'_>, module: &mut Module) -> String {
    let mut printer = Printer::new(module);
    let body = inputs.unpack("Input", "input", &tool.compute, &mut printer)
        + &printer.statements(&tool.compute);
    let fields: Vec<_> =
        outputs.0.iter().map(|(field, variable)| pair(field, &printer.name_of(variable))).collect();
    format!("{body} Ok(Output {{ {} }})", fields.join(", "))
}

/// An early error is tested when the inputs that it uses are usable.
fn screen(inputs: &Fields<'_>, statements: &[Statement], module: &mut Module) -> String {
    let mut printer = Printer::new(module);
    let used = inputs.0.iter().filter(|(_, variable)| Statement::mention(statements, variable));
    let (patterns, fields): (Vec<_>, Vec<_>) = used
        .map(|(field, variable)| {
            (format!("Some({})", printer.declare(variable)), format!("self.{field}"))
        })
        .unzip();
    let body = printer.statements(statements);
    if patterns.is_empty() {
        body
    } else {
        format!("if let ({}) = ({}) {{ {body} }}", patterns.join(", "), fields.join(", "))
    }
}

/// In a refusal, an input is absent also where it is unusable.
fn refusal(
    tool: &Tool,
    inputs: &Fields<'_>,
    statements: &[Statement],
    module: &mut Module,
) -> String {
    let mut printer = Printer::new(module);
    let used = inputs
        .0
        .iter()
        .zip(&tool.input.fields)
        .filter(|((_, variable), _)| Statement::mention(statements, variable));
    let unpacked = used.map(|((field, variable), declared)| {
        format!(
            "let {} = draft.{field}{};",
            printer.declare(variable),
            if declared.presence == Presence::Optional { ".flatten()" } else { "" }
        )
    });
    let unpacked: String = unpacked.collect();
    format!(
        "{unpacked} let {} = refusal.entries(arena); {}",
        printer.declare(&tool.errors_variable),
        printer.statements(statements)
    )
}
