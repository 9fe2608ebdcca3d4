//! Canonical JSON as statements. Keys are sorted and constant text is escaped here, once, so that
//! at run time a payload is a few constant fragments with values between them.

use super::Checker;
use super::text::{Writer, literal_text};
use super::value::Value;
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, Type, Unit};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Shape};

/// What the holes of a shape may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holes {
    Anything,
    Flags,
}

impl Writer {
    /// Ends a list or object whose members each have a comma after them.
    fn close(&mut self, bracket: char) {
        match self.statements.last_mut() {
            Some(Statement::Append(_, text)) => {
                text.truncate(text.strip_suffix(',').unwrap_or(text).len());
                text.push(bracket);
            }
            _ => self.call(
                "json::close",
                vec![Kind::Path(if bracket == '}' { "'}'" } else { "']'" }).internal()],
            ),
        }
    }

    fn key(&mut self, key: &str) {
        self.text(&format!("{}:", canonical::string(key)));
    }
}

impl Checker<'_> {
    pub(super) fn payload(&mut self, shape: &Shape) -> Checked<Vec<Statement>> {
        self.reported(|checker, writer| checker.shape(shape, Holes::Anything, writer))
    }

    pub(super) fn flags(&mut self, flags: &[Shape]) -> Checked<Vec<Statement>> {
        self.reported(|checker, writer| checker.array(flags, Holes::Flags, writer))
    }

    fn reported(
        &mut self,
        write: impl FnOnce(&mut Self, &mut Writer) -> Checked<()>,
    ) -> Checked<Vec<Statement>> {
        let mut writer = Writer::new(Kind::Path("out").internal());
        self.within(|place| place.reporting = true, |checker| write(checker, &mut writer))?;
        Ok(writer.statements)
    }

    /// The named values as an object in the given order, each as a person would read it.
    pub(super) fn figures(
        &mut self,
        names: &[Name],
        types: &mut Vec<(String, Type)>,
    ) -> Checked<Vec<Statement>> {
        let mut writer = Writer::new(Kind::Path("out").internal());
        writer.text("{");
        super::definitions::distinct(names)?;
        for name in names {
            let value = self.stored(&ast::ExprKind::Name(name.text.clone()).at(name.span))?;
            types.push((name.text.clone(), value.ty().clone()));
            writer.key(&name.text);
            self.json(&value.expr, &mut writer);
            writer.text(",");
        }
        writer.close('}');
        Ok(writer.statements)
    }

    pub(super) fn canonical_json(&mut self, value: &Value) -> Value {
        let builder = self.variable("json");
        let mut writer = Writer::new(Kind::Prefix("&mut ", builder.of(Type::Internal)).internal());
        let held = self.held(&value.expr, "value", &mut writer);
        writer.statements.push(Statement::LetMutable(
            builder.clone(),
            Expr::arena().method("text", Vec::new(), Type::Internal),
        ));
        self.json(&held, &mut writer);
        let text = builder.of(Type::Internal).method(
            "finish",
            Vec::new(),
            Type::text(Length::up_to(Length::LIMIT)),
        );
        self.opaque(Expr::block(writer.statements, text))
    }

    fn shape(&mut self, shape: &Shape, holes: Holes, writer: &mut Writer) -> Checked<()> {
        match shape {
            Shape::Constant(json, _) if holes == Holes::Anything => writer.text(json),
            Shape::Value(formula) => {
                let value = self.stored(formula)?;
                let value =
                    if holes == Holes::Flags { self.as_text(&value, formula.span)? } else { value };
                self.json(&value.expr, writer);
            }
            Shape::Array(items, _) if holes == Holes::Anything => {
                self.array(items, holes, writer)?
            }
            Shape::Object(members, _) if holes == Holes::Anything => {
                let mut members: Vec<_> = members.iter().collect();
                canonical::sort_by_key(&mut members, |(key, _)| &key.text);
                writer.text("{");
                members.into_iter().try_for_each(|(key, member)| {
                    self.owned_by(key, |checker| {
                        checker.member(Some(&key.text), member, holes, writer)
                    })
                })?;
                writer.close('}');
            }
            Shape::For { .. } => self.array(std::slice::from_ref(shape), holes, writer)?,
            Shape::When { .. } => unreachable!("a condition is always a member"),
            Shape::Constant(_, span) | Shape::Array(_, span) | Shape::Object(_, span) => {
                return Err(not_a_flag(*span));
            }
        }
        Ok(())
    }

    fn array(&mut self, items: &[Shape], holes: Holes, writer: &mut Writer) -> Checked<()> {
        writer.text("[");
        items.iter().try_for_each(|item| self.member(None, item, holes, writer))?;
        writer.close(']');
        Ok(())
    }

    /// An item, or with a key a member, and the comma after it. A condition can leave it out, and
    /// `for` repeats an item.
    fn member(
        &mut self,
        key: Option<&str>,
        shape: &Shape,
        holes: Holes,
        writer: &mut Writer,
    ) -> Checked<()> {
        let side = |checker: &mut Self, shape: Option<&Shape>| {
            let mut inner = writer.nested();
            shape
                .map_or(Ok(()), |shape| checker.member(key, shape, holes, &mut inner))
                .map(|()| inner.statements)
        };
        match shape {
            Shape::When { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let then =
                    self.supposing(condition.condition(), |checker| side(checker, Some(then)))?;
                let otherwise = self.supposing(&condition.condition().negated(), |checker| {
                    side(checker, otherwise.as_deref())
                })?;
                writer.statements.push(Statement::If(
                    condition.expr,
                    then.unwrap_or_default(),
                    otherwise.unwrap_or_default(),
                ));
            }
            Shape::For { clauses, then } if key.is_none() => {
                let (iteration, body) =
                    self.iterate(clauses, |checker, _| side(checker, Some(then)))?;
                writer.statements.extend(iteration.around(body.unwrap_or_default()));
            }
            _ => {
                key.into_iter().for_each(|key| writer.key(key));
                self.shape(shape, holes, writer)?;
                writer.text(",");
            }
        }
        Ok(())
    }

    fn json(&mut self, expr: &Expr, writer: &mut Writer) {
        if let Some(json) = self.literal_json(expr) {
            return writer.text(&json);
        }
        match &expr.ty {
            Type::Never | Type::Internal => {}
            Type::Boolean => writer.show(expr),
            Type::Json => writer.show(&expr.clone().method("as_str", Vec::new(), Type::Internal)),
            Type::Number(number) if self.is_json_number(number.unit) => {
                let start = self.variable("start");
                writer.statements.push(Statement::Let(
                    start.clone(),
                    writer.out.clone().method("len", Vec::new(), Type::Internal),
                ));
                writer.show(expr);
                writer.call("json::keep_number_exact", vec![start.of(Type::Internal)]);
            }
            Type::Text { .. } | Type::Enum(_)
                if !expr.ty.known_words().is_some_and(|words| {
                    words.iter().all(|word| canonical::string(word).len() == word.len() + 2)
                }) =>
            {
                let text = self.convert(expr, &Type::words([]));
                let text = self.held(&text, "text", writer);
                writer.call("json::write_string", vec![text]);
            }
            Type::Number(_) | Type::Bytes(_) | Type::Text { .. } | Type::Enum(_) => {
                writer.text("\"");
                writer.show(expr);
                writer.text("\"");
            }
            Type::Optional(inner) => {
                let optional = self.held(expr, "optional", writer);
                let (mut present, mut absent) = (writer.nested(), writer.nested());
                self.json(
                    &Kind::Runtime("proven", vec![optional.clone()]).of((**inner).clone()),
                    &mut present,
                );
                absent.text("null");
                writer.statements.push(Statement::If(
                    optional.method("is_some", Vec::new(), Type::Boolean),
                    present.statements,
                    absent.statements,
                ));
            }
            Type::Record(record) => {
                let whole = self.held(expr, "record", writer);
                let mut fields: Vec<_> = record.fields.iter().collect();
                canonical::sort_by_key(&mut fields, |(name, _)| name);
                writer.text("{");
                for (name, ty) in fields {
                    writer.key(name);
                    self.json(&whole.project(name, ty), writer);
                    writer.text(",");
                }
                writer.close('}');
            }
            Type::List(list) if list.keyed => self.map_json(expr, &list.item, writer),
            Type::List(list) => {
                let (item, mut each) = (self.variable("item"), writer.nested());
                self.json(&item.of(list.item.clone()), &mut each);
                each.text(",");
                writer.text("[");
                writer.statements.push(Statement::For {
                    item,
                    index: None,
                    source: expr.items(),
                    body: each.statements,
                });
                writer.close(']');
            }
        }
    }

    /// A map is sorted by its keys' values, and JSON wants it sorted by their spelling.
    fn map_json(&mut self, map: &Expr, entry: &Type, writer: &mut Writer) {
        writer.text("{");
        if let Type::Record(parts) = entry
            && let (Some(key), Some(value)) = (parts.field("key"), parts.field("value"))
        {
            let (item, filling) = (self.variable("entry"), self.filling());
            let key = self.opaque(item.of(entry.clone()).project("key", key));
            let spelt = self.shown(&key, Span::default()).map_or(key.expr, |spelt| spelt.expr);
            let body =
                vec![
                    filling.push(
                        Kind::Tuple(vec![spelt, item.of(entry.clone()).project("value", value)])
                            .internal(),
                    ),
                ];
            let each = vec![Statement::For { item, index: None, source: map.items(), body }];
            let members = filling.finish_with(each, |pairs| {
                Kind::Runtime("list::in_json_order", vec![pairs]).internal()
            });
            let (member, mut each) = (self.variable("member"), writer.nested());
            each.call(
                "json::write_string",
                vec![member.of(Type::Internal).project("0", &Type::Internal)],
            );
            each.text(":");
            self.json(&member.of(Type::Internal).project("1", value), &mut each);
            each.text(",");
            writer.statements.push(Statement::For {
                item: member,
                index: None,
                source: members.items(),
                body: each.statements,
            });
        }
        writer.close('}');
    }

    fn held(&mut self, expr: &Expr, name: &str, writer: &mut Writer) -> Expr {
        let value = self.opaque(expr.clone());
        self.share(name, &value, &mut writer.statements).expr
    }

    fn is_json_number(&self, unit: Unit) -> bool {
        matches!(unit, Unit::Decimal { as_number, .. } if as_number || self.definitions.numbers_as_json)
    }

    fn literal_json(&self, expr: &Expr) -> Option<String> {
        let expr = expr.unnamed();
        Some(match (&*expr.kind, &expr.ty) {
            (Kind::Absent, _) => "null".to_owned(),
            (Kind::Present(inner), _) => self.literal_json(inner)?,
            (Kind::Json(json), _) => json.clone(),
            (Kind::Boolean(truth), _) => truth.to_string(),
            (Kind::Number(count), Type::Number(number)) if self.is_json_number(number.unit) => {
                Some(canonical::number(count, number.unit.scale()))
                    .filter(|json| !json.starts_with('"'))?
            }
            (Kind::List(items), Type::List(list)) if !list.keyed => canonical::array(
                items
                    .iter()
                    .map(|item| self.literal_json(item))
                    .collect::<Option<Vec<_>>>()?
                    .into_iter(),
            ),
            (Kind::Record(fields), _) => canonical::object(
                fields
                    .iter()
                    .map(|(name, field)| Some((name.as_str(), self.literal_json(field)?)))
                    .collect::<Option<Vec<_>>>()?
                    .into_iter(),
            ),
            _ => canonical::string(&literal_text(expr)?),
        })
    }
}

fn not_a_flag(span: Span) -> Box<Diagnostic> {
    Diagnostic::new("wrong-type", span, "a flag is a word")
        .help("write the word, or `{when: condition, then: WORD}`")
}
