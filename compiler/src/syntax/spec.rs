//! The top level of a spec or a library. Each entry is read on its own, so that one mistake does
//! not hide the next.

use std::collections::HashSet;

use super::ast::{
    Declaration, Definition, ErrorDefinition, Expr, ExprKind, Identity, NotProven, Outcome,
    OutcomeSign, Report, Shape, Shared, Spec, TypeKind, TypeSyntax,
};
use super::declaration::{WRITTEN_AS, declaration};
use super::expression::Parser;
use super::formula::{check, clauses, expression, formula, identifier, template};
use super::grammar::{self, Block};
use super::mapping::Mapping;
use super::shape::{constant_json, shape};
use super::yaml::{self, Node, NodeKind, Scalar};
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic, Diagnostics};
use crate::source::{Name, Source, Span};

/// Worst first, as the default verdicts are.
const OUTCOMES: [(&str, Outcome); 3] =
    [("fail", Outcome::Fail), ("undetermined", Outcome::Undetermined), ("pass", Outcome::Pass)];

pub fn parse_library(
    file: usize,
    source: &Source,
    diagnostics: &mut Diagnostics,
) -> Option<Shared> {
    let root = diagnostics.keep(yaml::parse(file, source))?;
    Some(Sections::open(&root, &grammar::LIBRARY, diagnostics)?.shared())
}

pub fn parse_spec(file: usize, source: &Source, diagnostics: &mut Diagnostics) -> Option<Spec> {
    let root = diagnostics.keep(yaml::parse(file, source))?;
    let mut sections = Sections::open(&root, &grammar::SPEC, diagnostics)?;
    let top = sections.top;
    let shared = sections.shared();
    let inputs = sections.declarations("inputs");
    let values = sections.definitions(
        "values",
        |name| Ok((identifier(name)?, Vec::new())),
        |_, node| formula(node),
    );
    let checks = sections.definitions("checks", |name| Ok((identifier(name)?, Vec::new())), check);
    let errors = sections.each("errors", |diagnostics, code, node| {
        let (doc, source) = Default::default();
        let message = Some(ExprKind::Invalid.at(node.span));
        let broken = ErrorDefinition {
            code: code.clone(),
            doc,
            source,
            each: Vec::new(),
            when: message.clone(),
            message,
        };
        Some(diagnostics.keep(error_definition(code, node)).unwrap_or(broken))
    });
    let first_error_only =
        sections.read("report_errors", |node| node.choice(&[("first", true), ("all", false)]));
    let numbers_as_json = sections.read("numbers_written_as", |node| node.choice(&WRITTEN_AS));
    let figures = sections.read("figures", names);
    let totals = sections.read("totals", names);
    let at_stake = sections.read("at_stake", |node| node.word("the name of an input or a value"));
    let signs = sections.read("outcome_signs", |node| {
        node.sequence("a list of signs")?.iter().map(outcome_sign).collect()
    });
    let example =
        sections.read("example", |node| node.entries("an input").map(|_| constant_json(node)));

    let listed = match top.get("output") {
        Some(node @ Node { kind: NodeKind::Sequence(_), .. }) => diagnostics.keep(names(node)),
        _ => None,
    };
    let shown = listed.unwrap_or_else(|| values.iter().map(|value| value.name.clone()).collect());
    let result = diagnostics.keep(report(top, || default_output(&shown, top.span)));
    let refusal = top.optional("refusal", |node| node.mapping(&grammar::REFUSAL));
    let refusal = refusal.and_then(|block| {
        report(block.unwrap_or(Mapping { entries: &[], ..top }), || Ok(default_refusal(top.span)))
    });
    let (identity, refusal) = (diagnostics.keep(identity(top)), diagnostics.keep(refusal));
    let (verdicts, not_proven) =
        (diagnostics.keep(verdicts(top)), diagnostics.keep(not_proven(top)));
    let (verdicts, result) = (verdicts?, result?);
    let signs = signs.or_else(|| {
        top.get("refusal").is_none().then(|| {
            let path = "output_payload.verdict".to_owned();
            vec![OutcomeSign {
                outcome: Outcome::Refused,
                path,
                json: canonical::string("refused"),
            }]
        })
    });
    Some(Spec {
        outcome_signs: signs
            .map(|signs| [signs, verdict_signs(&result.output, &verdicts)].concat())
            .unwrap_or_default(),
        chose_figures: figures.is_some(),
        identity: identity?,
        shared,
        numbers_as_json: numbers_as_json.unwrap_or(false),
        inputs,
        values,
        verdicts,
        checks,
        errors,
        first_error_only: first_error_only.unwrap_or(false),
        not_proven: not_proven.unwrap_or_default(),
        figures: figures.unwrap_or(shown),
        totals: totals.unwrap_or_default(),
        at_stake,
        result,
        refusal: refusal?,
        example,
    })
}

struct Sections<'a, 'd> {
    top: Mapping<'a>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a, 'd> Sections<'a, 'd> {
    fn open(root: &'a Node, block: &Block, diagnostics: &'d mut Diagnostics) -> Option<Self> {
        let top = Mapping {
            entries: diagnostics.keep(root.entries(block.what))?,
            span: root.span,
            what: block.what,
        };
        // A misspelt section would leave all that it defines unknown, so those mistakes come alone.
        let unknown = top.unknown_keys(block).map(|mistake| diagnostics.add(*mistake)).count();
        (unknown == 0).then_some(Self { top, diagnostics })
    }

    fn read<T>(&mut self, key: &str, read: impl FnOnce(&'a Node) -> Checked<T>) -> Option<T> {
        self.diagnostics.keep(self.top.optional(key, read)).flatten()
    }

    fn each<T>(
        &mut self,
        key: &str,
        read: impl Fn(&mut Diagnostics, &Name, &Node) -> Option<T>,
    ) -> Vec<T> {
        let entries =
            self.read(key, |node| node.entries("names with their definitions")).unwrap_or_default();
        entries.iter().filter_map(|(name, node)| read(self.diagnostics, name, node)).collect()
    }

    fn declarations(&mut self, key: &str) -> Vec<Declaration> {
        self.each(key, |diagnostics, name, node| {
            let broken = || {
                Declaration::bare(
                    name.clone(),
                    TypeSyntax { kind: TypeKind::Invalid, span: node.span },
                )
            };
            Some(diagnostics.keep(declaration(name, node)).unwrap_or_else(broken))
        })
    }

    fn definitions(
        &mut self,
        key: &str,
        head: impl Fn(&Name) -> Checked<(Name, Vec<Name>)>,
        body: impl Fn(&Name, &Node) -> Checked<Expr>,
    ) -> Vec<Definition> {
        self.each(key, |diagnostics, key, node| {
            let (name, parameters) = diagnostics.keep(head(key))?;
            let block = Mapping {
                entries: node.entries("").unwrap_or_default(),
                span: node.span,
                what: "",
            };
            let [doc, source] =
                ["doc", "source"].map(|key| diagnostics.keep(block.prose(key)).unwrap_or_default());
            let formula =
                diagnostics.keep(body(&name, node)).unwrap_or(ExprKind::Invalid.at(node.span));
            Some(Definition { name, parameters, doc, source, formula })
        })
    }

    fn shared(&mut self) -> Shared {
        let signature = |key: &Name| Parser::whole(&Scalar::of_name(key), Parser::signature);
        Shared {
            uses: self.read("use", names).unwrap_or_default(),
            types: self.declarations("types"),
            constants: self.each("constants", |diagnostics, name, node| {
                Some((diagnostics.keep(identifier(name))?, node.clone()))
            }),
            functions: self.definitions("functions", signature, |_, node| formula(node)),
        }
    }
}

fn names(node: &Node) -> Checked<Vec<Name>> {
    node.sequence("a list of names")?.iter().map(|name| name.word("a name")).collect()
}

fn identity(top: Mapping<'_>) -> Checked<Identity> {
    let id = tool_name(top.required("id")?)?;
    let name = top.optional("name", tool_name)?.unwrap_or_else(|| id.clone());
    let version = top.required("version")?.word("a version")?;
    let is_number =
        |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
    if version.text.split('.').count() != 3 || !version.text.split('.').all(is_number) {
        return Err(Diagnostic::new(
            "bad-version",
            version.span,
            format!("`{version}` is not a version"),
        )
        .help("write three numbers, as in 1.0.0"));
    }
    Ok(Identity {
        mcp_name: top
            .optional("mcp_name", tool_name)?
            .map_or_else(|| name.text.replace(['-', '.'], "_"), |name| name.text),
        mandate_type: top
            .optional("mandate_type", |node| node.word("a word"))?
            .map(|name| name.text),
        summary: top.prose("summary")?,
        version: version.text,
        id,
        name,
    })
}

fn tool_name(node: &Node) -> Checked<Name> {
    let name = node.word("a name")?;
    let fits =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
    if name.text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.text.chars().all(fits)
        && name.text.len() <= 128
    {
        return Ok(name);
    }
    Err(Diagnostic::new("bad-name", name.span, format!("`{name}` cannot name a tool")).help(
        "use up to 128 letters, digits, `-`, `_` and `.`, and start with a letter or a digit",
    ))
}

fn verdicts(top: Mapping<'_>) -> Checked<Vec<(Name, Outcome)>> {
    let Some(node) = top.get("verdicts") else {
        return Ok(OUTCOMES
            .iter()
            .map(|(word, outcome)| (Name::new(*word, top.span), *outcome))
            .collect());
    };
    const WHAT: &str = "verdicts with their outcomes, worst first";
    match node.entries(WHAT)? {
        [] => Err(node.expected(WHAT)),
        entries => entries
            .iter()
            .map(|(word, outcome)| Ok((word.clone(), outcome.choice(&OUTCOMES)?)))
            .collect(),
    }
}

fn outcome_sign(node: &Node) -> Checked<OutcomeSign> {
    let block = node.mapping(&grammar::SIGN)?;
    let outcomes = [OUTCOMES.as_slice(), &[("refused", Outcome::Refused)]].concat();
    Ok(OutcomeSign {
        outcome: block.required("outcome")?.choice(&outcomes)?,
        path: block.required("at")?.word("a path")?.text,
        json: constant_json(block.required("is")?),
    })
}

/// A key that holds the verdict shows the outcome, once refusals are told apart.
fn verdict_signs(output: &Shape, verdicts: &[(Name, Outcome)]) -> Vec<OutcomeSign> {
    let Shape::Object(members, _) = output else { return Vec::new() };
    let is_verdict = |shape: &Shape| match shape {
        Shape::Value(Expr { kind: ExprKind::Name(name), .. }) => {
            name.trim_start_matches('$') == "verdict"
        }
        _ => false,
    };
    let Some((key, _)) = members.iter().find(|(_, shape)| is_verdict(shape)) else {
        return Vec::new();
    };
    let sign = |(word, outcome): &(Name, Outcome)| OutcomeSign {
        outcome: *outcome,
        path: format!("output_payload.{key}"),
        json: canonical::string(&word.text),
    };
    verdicts.iter().map(sign).collect()
}

fn error_definition(code: &Name, node: &Node) -> Checked<ErrorDefinition> {
    let code = identifier(code)?;
    let block = node.mapping(&grammar::ERROR)?;
    if block.get("when").is_some() {
        Mapping { what: "an error with a `when`", ..block }.required("message")?;
    } else {
        block.without(&["for"], "needs `when`")?;
    }
    Ok(ErrorDefinition {
        code,
        doc: block.prose("doc")?,
        source: block.prose("source")?,
        each: block.optional("for", clauses)?.unwrap_or_default(),
        when: block.optional("when", expression)?,
        message: block.optional("message", template)?,
    })
}

fn not_proven(top: Mapping<'_>) -> Checked<NotProven> {
    const WHAT: &str = "a list of what a pass does not establish";
    let node = top.required("not_proven").map_err(|missing| missing.help(format!("add {WHAT}")))?;
    let sentence = |item: &Node| match &item.kind {
        NodeKind::Scalar(_) => Ok(item.word("a sentence")?.text),
        _ => {
            let block = item.mapping(&grammar::NOT_PROVEN).map_err(|error| {
                error.help("write a sentence, in quotes if it has a colon, or a mapping with `item` and `detail`")
            })?;
            Ok(format!(
                "{}: {}",
                block.required("item")?.word("text")?,
                block.required("detail")?.word("text")?
            ))
        }
    };
    let sentences = node.sequence(WHAT)?.iter().map(sentence).collect::<Checked<_>>()?;
    Ok(NotProven { sentences, json: constant_json(node) })
}

fn report(block: Mapping<'_>, default: impl FnOnce() -> Checked<Shape>) -> Checked<Report> {
    let output = match block.get("output") {
        Some(Node { kind: NodeKind::Sequence(_), .. }) if block.what == "a spec" => default()?,
        Some(node) => match shape(node)? {
            object @ Shape::Object(..) => object,
            _ => return Err(node.expected("the payload's keys")),
        },
        None => default()?,
    };
    let flags = block
        .optional("flags", |node| node.sequence("a list of flags")?.iter().map(shape).collect())?;
    Ok(Report { output, flags: flags.unwrap_or_default() })
}

/// A key that holds what the engine knows under that name, whatever the spec calls its own values.
fn built_in(key: &str, span: Span) -> (Name, Shape) {
    (Name::new(key, span), Shape::Value(ExprKind::Name(format!("${key}")).at(span)))
}

fn default_output(shown: &[Name], span: Span) -> Checked<Shape> {
    const BUILT_IN: [&str; 3] = ["verdict", "findings", "not_proven"];
    let mut members = Vec::from(BUILT_IN.map(|key| built_in(key, span)));
    let mut keys = HashSet::from(BUILT_IN);
    for name in shown {
        if !keys.insert(&name.text) {
            return Err(Diagnostic::new(
                "repeated-key",
                name.span,
                format!("the payload has a key `{name}` already"),
            )
            .help("rename it, or write the payload's shape under `output`"));
        }
        members.push((name.clone(), Shape::Value(ExprKind::Name(name.text.clone()).at(name.span))));
    }
    Ok(Shape::Object(members, span))
}

fn default_refusal(span: Span) -> Shape {
    let verdict = (Name::new("verdict", span), Shape::Constant(canonical::string("refused"), span));
    Shape::Object(vec![verdict, built_in("errors", span), built_in("not_proven", span)], span)
}
