//! Formulas and checks as YAML lays them out: cases as a list; records, local names and loops as a
//! mapping.

use std::rc::Rc;

use super::ast::{Cases, Clause, Each, Expr, ExprKind, Loop, LoopResult, Operator, Steps, Written};
use super::declaration::type_syntax;
use super::expression::{Parser, RESERVED};
use super::grammar::{self, Block};
use super::lexer::is_name_character;
use super::mapping::Mapping;
use super::yaml::{Node, NodeKind};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::{Name, Span};

const BODY_KEYS: [&str; 4] = ["is", "text", "record", "list"];
const LOOP_KEYS: [&str; 4] = ["next", "while", "at_most", "collect"];

/// A condition or a bound.
pub fn expression(node: &Node) -> Checked<Expr> {
    written(node, false)
}

fn written(node: &Node, is_formula: bool) -> Checked<Expr> {
    let scalar = node.scalar("a formula")?;
    if scalar.is_null() {
        return Ok(ExprKind::Absent.at(node.span));
    }
    let written = Some(Rc::new(Written { scalar: scalar.clone(), is_formula }));
    Ok(Expr { written, ..Parser::whole(scalar, Parser::expression)? })
}

pub fn template(node: &Node) -> Checked<Expr> {
    Parser::whole(node.scalar("text")?, Parser::template)
}

pub fn clauses(node: &Node) -> Checked<Vec<Clause>> {
    Parser::whole(node.scalar("`name in list`")?, Parser::clauses)
}

/// A name that a formula can use.
pub fn identifier(name: &Name) -> Checked<Name> {
    let text = name.text.as_str();
    if RESERVED.contains(&text) {
        return Err(Diagnostic::new(
            "bad-name",
            name.span,
            format!("`{name}` is a word of the language, so it cannot be a name"),
        ));
    }
    if !text.chars().all(is_name_character)
        || text.chars().next().is_none_or(|first| first.is_ascii_digit())
    {
        return Err(Diagnostic::new("bad-name", name.span, format!("`{name}` cannot be a name"))
            .help("a name has letters, digits and `_`, and does not start with a digit"));
    }
    Ok(name.clone())
}

pub fn formula(node: &Node) -> Checked<Expr> {
    match &node.kind {
        NodeKind::Scalar(_) => written(node, true),
        NodeKind::Sequence(items) => cases(items, node.span, &grammar::CASE, |case, is_last| {
            let (key, other) = if is_last { ("otherwise", "then") } else { ("then", "otherwise") };
            case.without(
                &[other],
                "is out of place: a case has `when` and `then`, and the last may have just `otherwise`",
            )?;
            formula(case.required(key)?)
        }),
        NodeKind::Mapping(_) => {
            let block = node.mapping(&grammar::FORMULA)?;
            let computed =
                if block.get("start").is_some() { repeated(block)? } else { single(block)? };
            guarded(block, typed(block, computed)?)
        }
    }
}

pub fn check(name: &Name, node: &Node) -> Checked<Expr> {
    let listed = |node: &Node| {
        cases(node.sequence("a list of cases")?, node.span, &grammar::CHECK_CASE, |case, _| {
            let verdict = case.required("verdict")?.word("a verdict")?;
            let message = template(case.required("message")?)?;
            Ok(ExprKind::Finding { check: name.text.clone(), verdict, message: Box::new(message) }
                .at(case.span))
        })
    };
    if !matches!(node.kind, NodeKind::Mapping(_)) {
        return listed(node);
    }
    let block = node.mapping(&grammar::CHECK)?;
    let findings = for_each(block, listed(block.required("cases")?)?)?;
    guarded(
        block,
        if block.get("for").is_some() {
            ExprKind::Worst(Box::new(findings)).at(node.span)
        } else {
            findings
        },
    )
}

/// `result` reads a case, and is told whether it is the one with no condition.
fn cases(
    items: &[Node],
    span: Span,
    block: &Block,
    result: impl Fn(Mapping<'_>, bool) -> Checked<Expr>,
) -> Checked<Expr> {
    let mut cases = Cases { arms: Vec::new(), otherwise: None, listed: true };
    for item in items {
        let case = item.mapping(block).map_err(|error| match item.kind {
            NodeKind::Mapping(_) => error,
            _ => error
                .help("a YAML list here is a list of cases; write a list of values under `list:`"),
        })?;
        if cases.otherwise.is_some() {
            return Err(Diagnostic::new(
                "unreachable-case",
                item.span,
                "this case can never decide",
            )
            .help("the case before it has no `when`, so it must come last"));
        }
        match case.optional("when", expression)? {
            Some(condition) => cases.arms.push((condition, result(case, false)?)),
            None => cases.otherwise = Some(result(case, true)?),
        }
    }
    Ok(if items.is_empty() { ExprKind::List(Vec::new()) } else { ExprKind::Cases(Box::new(cases)) }
        .at(span))
}

fn named_formulas(node: &Node) -> Checked<Vec<(Name, Expr)>> {
    node.entries("names with their formulas")?
        .iter()
        .map(|(name, node)| Ok((identifier(name)?, formula(node)?)))
        .collect()
}

fn body(block: Mapping<'_>) -> Checked<Option<Expr>> {
    let Some((key, node)) =
        block.entries.iter().find(|(key, _)| BODY_KEYS.contains(&key.text.as_str()))
    else {
        return Ok(None);
    };
    let others: Vec<_> = BODY_KEYS.into_iter().filter(|other| *other != key.text).collect();
    block.without(&others, &format!("cannot stand beside `{key}`"))?;
    Ok(Some(match key.text.as_str() {
        "text" => template(node)?,
        "record" => ExprKind::Record(named_formulas(node)?).at(node.span),
        "list" => ExprKind::List(
            node.sequence("a list of formulas")?.iter().map(formula).collect::<Checked<_>>()?,
        )
        .at(node.span),
        _ => formula(node)?,
    }))
}

fn single(block: Mapping<'_>) -> Checked<Expr> {
    block.without(&LOOP_KEYS, "belongs to a loop, which needs `start`")?;
    let body = body(block)?.ok_or_else(|| {
        Diagnostic::new(
            "missing-key",
            block.span,
            "a formula needs one of `is`, `text`, `record` or `list`",
        )
    })?;
    for_each(block, body)
}

/// Applies `for`, `let` and `where`, in that order.
fn for_each(block: Mapping<'_>, item: Expr) -> Checked<Expr> {
    let locals = block.optional("let", named_formulas)?.unwrap_or_default();
    let Some(mut clauses) = block.optional("for", clauses)? else {
        block.without(&["where"], "needs `for`")?;
        let span = item.span;
        return Ok(if locals.is_empty() {
            item
        } else {
            ExprKind::Let(locals, Box::new(item)).at(span)
        });
    };
    clauses.extend(locals.into_iter().map(|(name, formula)| Clause::Let(name, formula)));
    clauses.extend(block.optional("where", expression)?.map(Clause::Where));
    Ok(ExprKind::Each(Box::new(Each { item, clauses, keys: Vec::new() })).at(block.span))
}

fn repeated(block: Mapping<'_>) -> Checked<Expr> {
    let block = Mapping { what: "a loop", ..block };
    block.without(&["where"], "goes at the end of a loop's `for`")?;
    let start = named_formulas(block.required("start")?)?;
    let steps = match block.optional("for", clauses)? {
        Some(clauses) => block
            .without(&["at_most"], "is not needed beside `for`")
            .map(|()| Steps::For(clauses))?,
        None => {
            let bounded = Mapping { what: "a loop with no `for`", ..block };
            bounded.required("while")?;
            let limit = expression(bounded.required("at_most")?)?;
            Steps::AtMost { limit, error: bounded.required("error")?.word("an error code")? }
        }
    };
    let result = match block.optional("collect", formula)? {
        Some(each) => block
            .without(&BODY_KEYS, "cannot stand beside `collect`")
            .map(|()| LoopResult::Collect(each))?,
        None => LoopResult::Last(body(block)?.unwrap_or_else(|| {
            let fields = start
                .iter()
                .map(|(name, _)| (name.clone(), ExprKind::Name(name.text.clone()).at(name.span)));
            ExprKind::Record(fields.collect()).at(block.span)
        })),
    };
    let (condition, next) =
        (block.optional("while", expression)?, named_formulas(block.required("next")?)?);
    let locals = block.optional("let", named_formulas)?.unwrap_or_default();
    Ok(ExprKind::Loop(Box::new(Loop { start, steps, condition, locals, next, result }))
        .at(block.span))
}

/// Applies `type` and `error`, which mean `as TYPE otherwise refuse ERROR`.
fn typed(block: Mapping<'_>, computed: Expr) -> Checked<Expr> {
    let span = computed.span;
    let Some(ty) = block.optional("type", type_syntax)? else {
        if block.get("at_most").is_none() {
            block.without(&["error"], "needs the `type` that the value must fit")?;
        }
        return Ok(computed);
    };
    let converted = ExprKind::As(Box::new(computed), Box::new(ty)).at(span);
    Ok(match block.optional("error", |node| node.word("an error code"))? {
        Some(code) => {
            let refusal = ExprKind::Refuse(code.clone()).at(code.span);
            ExprKind::Binary(Operator::Otherwise, Box::new(converted), Box::new(refusal)).at(span)
        }
        None => converted,
    })
}

/// Applies `when`, which leaves the result absent unless it holds.
fn guarded(block: Mapping<'_>, computed: Expr) -> Checked<Expr> {
    let Some(condition) = block.optional("when", expression)? else { return Ok(computed) };
    Ok(ExprKind::Cases(Box::new(Cases {
        arms: vec![(condition, computed)],
        otherwise: None,
        listed: false,
    }))
    .at(block.span))
}
