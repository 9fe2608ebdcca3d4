//! Everything that the templates need to lay out one tool.

use std::collections::BTreeSet;

use serde::Serialize;

use super::description::{Description, doc_or, literals, outcome_path};
use super::input::{Readers, RecordReader};
use super::literal::string_literal;
use super::module::{Item, Member, Module, TypeDefinition, borrows, lifetime_of, variant_names};
use super::names::{Case, Names};
use super::printer::{Printer, pair};
use crate::ir::{Kind, Node, Statement, Variable};
use crate::model::{Amount, Binding, Declared, Presence, Screen, Tool, variables_in};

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
    result_writers: Vec<Writer>,
    refusal_writers: Vec<Writer>,
    shows_findings: bool,
    description: Description,
}

/// A method of `Stages` that writes.
#[derive(Serialize)]
struct Writer {
    name: &'static str,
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
    rank: usize,
    wording: Vec<String>,
}

/// A struct whose fields the model has as variables.
struct Holder<'t> {
    /// Its type, and the parameter that holds it.
    ty: &'static str,
    parameter: &'static str,
    fields: Vec<(String, &'t Variable)>,
}

impl Holder<'_> {
    /// `let Input { a, b, .. } = *input;` for the fields that are used.
    fn unpack(&self, used: &BTreeSet<usize>, printer: &mut Printer<'_>) -> String {
        let mut patterns = String::new();
        for (field, variable) in
            self.fields.iter().filter(|(_, variable)| used.contains(&variable.id))
        {
            patterns += &format!("{},", pair(field, &printer.declare(variable)));
        }
        if patterns.is_empty() {
            patterns
        } else {
            format!("let {} {{ {patterns} .. }} = *{};", self.ty, self.parameter)
        }
    }
}

/// Prints the bodies of a tool's functions.
struct Bodies<'t> {
    tool: &'t Tool,
    module: &'t mut Module,
    input: Holder<'t>,
    output: Holder<'t>,
}

pub fn context(tool: &Tool) -> ToolContext {
    let mut module = Module::new(&tool.errors);
    module.enum_name(&tool.verdicts);
    let (root, readers) = Readers::of(&tool.input, &mut module);

    let named =
        tool.values.iter().chain(&tool.checks).map(|named| (&named.binding, named.doc.as_str()));
    let results: Vec<_> =
        [(&tool.verdict, "The worst of the checks' verdicts.")].into_iter().chain(named).collect();
    let output_members = output_members(&results, &mut module);
    let input_fields = root.fields.iter().map(|field| field.name.clone()).zip(&tool.inputs);
    let output_names = output_members.iter().map(|member| member.name.clone());
    let output_fields = output_names.zip(results.iter().map(|(binding, _)| &binding.variable));

    let mut bodies = Bodies {
        tool,
        module: &mut module,
        input: Holder { ty: "Input", parameter: "input", fields: input_fields.collect() },
        output: Holder { ty: "Output", parameter: "output", fields: output_fields.collect() },
    };
    let compute = bodies.compute();
    let result_writers = vec![
        bodies.result_writer("write_payload", &tool.result.payload),
        bodies.result_writer("write_flags", &tool.result.flags),
        bodies.result_writer("write_figures", &tool.figures.statements),
        bodies.tally(),
    ];
    let refusal_writers = vec![
        bodies.refusal_writer("write_refusal", &tool.refusal.payload),
        bodies.refusal_writer("write_refusal_flags", &tool.refusal.flags),
    ];
    let screens = tool.screens.iter().map(|screen| bodies.screen(screen)).collect();

    let input_type = Declared::Record(tool.input.clone()).ty();
    ToolContext {
        errors: errors(tool, &module),
        input_members: module.members(input_type.as_record(), Some(&tool.input)),
        output_members,
        output_lifetime: lifetime_of(results.iter().any(|(binding, _)| borrows(&binding.ty))),
        enums: module.enums,
        structs: module.structs,
        items: module.items,
        verdicts: verdicts(tool),
        error_limit: if tool.first_error_only { "1" } else { "usize::MAX" },
        root,
        readers,
        screens,
        compute,
        result_writers,
        refusal_writers,
        shows_findings: tool.shows_findings(),
        description: Description::of(tool),
    }
}

fn output_members(results: &[(&Binding, &str)], module: &mut Module) -> Vec<Member> {
    let mut names = Names::default();
    let members = results.iter().map(|(Binding { variable, ty }, doc)| Member {
        doc: doc_or(doc, &format!("The spec's {}.", variable.name)),
        name: names.claim(&variable.name, Case::Snake),
        detail: module.rust_type(ty, "'a"),
    });
    members.collect()
}

fn verdicts(tool: &Tool) -> Vec<VerdictContext> {
    let verdicts =
        variant_names(&tool.verdicts).into_iter().zip(&tool.verdicts.words).zip(&tool.outcomes);
    let context = |((variant, word), outcome): ((_, &String), &_)| VerdictContext {
        variant,
        word: string_literal(word),
        outcome: outcome_path(*outcome),
    };
    verdicts.map(context).collect()
}

fn errors(tool: &Tool, module: &Module) -> Vec<ErrorContext> {
    let errors = tool.errors.iter().zip(&module.error_names).map(|(error, name)| ErrorContext {
        name: name.clone(),
        code: string_literal(&error.code),
        rank: error.rank,
        wording: literals(&error.wording),
    });
    errors.collect()
}

fn used_in(statements: &[Statement]) -> BTreeSet<usize> {
    variables_in(statements.iter().map(Node::Statement))
}

impl Bodies<'_> {
    fn compute(&mut self) -> String {
        let mut printer = Printer::new(self.module);
        let unpacked = self.input.unpack(&used_in(&self.tool.compute), &mut printer);
        let body = printer.statements(&self.tool.compute);
        let fields = self
            .output
            .fields
            .iter()
            .map(|(field, variable)| pair(field, &printer.name_of(variable)));
        format!("{unpacked} {body} Ok(Output {{ {} }})", fields.collect::<Vec<_>>().join(", "))
    }

    fn result_writer(&mut self, name: &'static str, statements: &[Statement]) -> Writer {
        let body = self.of_result(&used_in(statements), |printer| printer.statements(statements));
        Writer { name, out: "String", body }
    }

    /// A body that can use the inputs, the output and the findings.
    fn of_result(
        &mut self,
        used: &BTreeSet<usize>,
        print: impl FnOnce(&mut Printer<'_>) -> String,
    ) -> String {
        let mut printer = Printer::new(self.module);
        printer.alias(&self.tool.result.reasons, "findings");
        let input = self.input.unpack(used, &mut printer);
        let output = self.output.unpack(used, &mut printer);
        format!("{input} {output} {}", print(&mut printer))
    }

    fn tally(&mut self) -> Writer {
        let tally = &self.tool.tally;
        let amounts = tally.totals.iter().chain(&tally.at_stake).map(|amount| &amount.count);
        let used = variables_in(tally.verdicts.iter().chain(amounts).map(Node::Expr));
        let body = self.of_result(&used, |printer| {
            let mut code = String::new();
            for (place, verdict) in tally.verdicts.iter().enumerate() {
                code += &format!("out.check({place}, {});", printer.expression(verdict));
            }
            for (place, amount) in tally.totals.iter().enumerate() {
                code += &add_amount("total", place, amount, printer);
            }
            if let Some(amount) = &tally.at_stake {
                code += &add_amount("stake", tally.totals.len(), amount, printer);
            }
            code
        });
        Writer { name: "write_tally", out: "Tally", body }
    }

    /// An early error is tested when the inputs that it uses are usable.
    fn screen(&mut self, screen: &Screen) -> String {
        let mut printer = Printer::new(self.module);
        let mut patterns = Vec::new();
        let mut fields = Vec::new();
        for (field, variable) in
            screen.inputs.iter().filter_map(|place| self.input.fields.get(*place))
        {
            patterns.push(format!("Some({})", printer.declare(variable)));
            fields.push(format!("self.{field}"));
        }
        let body = printer.statements(&screen.statements);
        match (patterns.as_slice(), fields.as_slice()) {
            ([], _) => body,
            ([pattern], [field]) => format!("if let {pattern} = {field} {{ {body} }}"),
            _ => format!("if let ({}) = ({}) {{ {body} }}", patterns.join(", "), fields.join(", ")),
        }
    }

    /// In a refusal, an input is absent also where it is unusable.
    fn refusal_writer(&mut self, name: &'static str, statements: &[Statement]) -> Writer {
        let used = used_in(statements);
        let mut printer = Printer::new(self.module);
        printer.alias(&self.tool.refusal.reasons, "errors");
        let mut body = String::new();
        for ((field, variable), declared) in self.input.fields.iter().zip(&self.tool.input.fields) {
            if used.contains(&variable.id) {
                let flatten =
                    if declared.presence == Presence::Optional { ".flatten()" } else { "" };
                body += &format!("let {} = draft.{field}{flatten};", printer.declare(variable));
            }
        }
        Writer { name, out: "String", body: body + &printer.statements(statements) }
    }
}

fn add_amount(method: &str, place: usize, amount: &Amount, printer: &mut Printer<'_>) -> String {
    let add = |printer: &mut Printer<'_>| {
        format!("out.{method}({place}, {});", printer.expression(&amount.count))
    };
    if let Kind::Boolean(true) = *amount.is_present.kind {
        return add(printer);
    }
    printer.scoped(|printer| {
        let condition = printer.condition(&amount.is_present, [Node::Expr(&amount.count)]);
        format!("if {condition} {{ {} }}", add(printer))
    })
}
