//! Spelling values, in messages and in JSON.

use rulemint_build::ir::{Expr, Kind, Piece, Statement};
use rulemint_build::model::{Type, Unit};

use super::arithmetic::take_steps_for;
use super::builtin::{date, word_at};
use super::constant::leak_text;
use super::frame::{Action, Flow, Frame, Operand, run_all};
use super::translator::Translator;
use super::value::Value;
use super::wide::{WithCount, with_count};
use crate::builtin::{Places, Show, calendar};
use crate::numeric::Integer;
use crate::{Arena, json};

/// What spelling a value costs besides its length, in steps.
const STEPS_A_PART: u64 = 4;

/// How the values of one type are spelt.
#[derive(Clone, Copy)]
pub enum Speller {
    Boolean,
    Number { places: usize, shown: usize },
    Date,
    Instant,
    Text,
    Word(&'static [&'static str]),
    Bytes,
    Json,
}

struct Number<'o> {
    places: usize,
    shown: usize,
    out: &'o mut String,
}

impl WithCount for Number<'_> {
    type Output = ();

    #[inline(always)]
    fn with(self, count: impl Integer) {
        Places(count, self.places, self.shown).show(self.out);
    }
}

impl Speller {
    /// The two commonest are tested first, which is faster than a jump by table.
    #[inline(always)]
    pub fn write(&self, value: Value<'_>, arena: &Arena, out: &mut String) {
        match (self, value) {
            (Self::Text, Value::Text(text)) => text.show(out),
            (Self::Number { places, shown }, Value::Narrow(count)) => {
                Places(count.get(), *places, *shown).show(out);
            }
            _ => self.write_any(value, arena, out),
        }
    }

    #[inline(never)]
    fn write_any(&self, value: Value<'_>, arena: &Arena, out: &mut String) {
        match *self {
            Self::Boolean => value.boolean().show(out),
            Self::Number { places, shown } => {
                if let Value::Wide(limbs) = value {
                    take_steps_for(2 * limbs.len(), arena);
                }
                with_count(value, Number { places, shown, out });
            }
            Self::Date => date(value).show(out),
            Self::Instant => calendar::instant_at(value.small()).show(out),
            Self::Text => value.text().show(out),
            Self::Word(words) => word_at(words, value).show(out),
            Self::Bytes => value.bytes().show(out),
            Self::Json => value.json().as_str().show(out),
        }
    }
}

/// A literal, which may be empty, and what follows it.
struct Part {
    literal: &'static str,
    then: Then,
}

enum Then {
    Spelling(Speller, Operand),
    Json(Json),
    Nothing,
}

enum Json {
    String(Operand),
    Number(Speller, Operand),
    Close(char),
}

#[derive(Default)]
struct Parts(Vec<Part>);

impl Parts {
    fn add_literal(&mut self, literal: &str) {
        self.0.push(Part { literal: leak_text(literal), then: Then::Nothing });
    }

    fn add(&mut self, then: Then) {
        match self.0.last_mut() {
            Some(last @ Part { then: Then::Nothing, .. }) => last.then = then,
            _ => self.0.push(Part { literal: "", then }),
        }
    }

    #[inline(always)]
    fn write(&self, frame: &mut Frame<'_, '_>) -> Flow<()> {
        for Part { literal, then } in &self.0 {
            if !literal.is_empty() {
                frame.out.push_str(literal);
            }
            match then {
                Then::Spelling(speller, value) => {
                    speller.write(value.get(frame)?, frame.arena, &mut frame.out);
                }
                Then::Json(json) => json.write(frame)?,
                Then::Nothing => {}
            }
            frame.arena.require_room(frame.out.len());
        }
        Ok(())
    }
}

impl Json {
    #[inline(never)]
    fn write(&self, frame: &mut Frame<'_, '_>) -> Flow<()> {
        match self {
            Self::String(text) => {
                let text = text.get(frame)?.text();
                frame.arena.require_room(frame.out.len() + text.len());
                json::write_string(&mut frame.out, text);
            }
            Self::Number(speller, value) => {
                let value = value.get(frame)?;
                let start = frame.out.len();
                speller.write(value, frame.arena, &mut frame.out);
                json::keep_number_exact(&mut frame.out, start);
            }
            Self::Close(bracket) => json::close(&mut frame.out, *bracket),
        }
        Ok(())
    }
}

/// The text that `write` appends to the frame's, which is left as it was.
#[inline(always)]
fn apart<'a>(
    frame: &mut Frame<'a, '_>,
    write: impl FnOnce(&mut Frame<'a, '_>) -> Flow<()>,
) -> Flow<Value<'a>> {
    let mut text = frame.arena.text();
    std::mem::swap(&mut *text, &mut frame.out);
    let written = write(frame);
    std::mem::swap(&mut *text, &mut frame.out);
    written.map(|()| Value::Text(text.finish()))
}

impl Translator {
    pub fn speller(&mut self, ty: &Type) -> Speller {
        match ty {
            Type::Boolean => Speller::Boolean,
            Type::Number(number) => match number.unit {
                Unit::Decimal { places, shown, .. } => {
                    Speller::Number { places: places as usize, shown: shown as usize }
                }
                Unit::Date => Speller::Date,
                Unit::Instant => Speller::Instant,
            },
            Type::Text { .. } => Speller::Text,
            Type::Enum(_) => Speller::Word(self.words_of(ty)),
            Type::Bytes(_) => Speller::Bytes,
            Type::Json => Speller::Json,
            _ => unreachable!("{ty} has no spelling"),
        }
    }

    fn add_spelling(&mut self, value: &Expr, parts: &mut Parts) {
        self.operations += STEPS_A_PART;
        match (&*value.kind, &value.ty) {
            (Kind::Text(text), Type::Text { .. }) => parts.add_literal(text),
            _ => parts.add(Then::Spelling(self.speller(&value.ty), self.strict_operand(value))),
        }
    }

    pub fn spell(&mut self, values: &[Expr]) -> Operand {
        let mut parts = Parts::default();
        for value in values {
            self.add_spelling(value, &mut parts);
        }
        Operand::code(move |frame| apart(frame, |frame| parts.write(frame)))
    }

    pub fn written(&mut self, statements: &[Statement]) -> Operand {
        let actions = self.scoped_statements(statements);
        Operand::code(move |frame| apart(frame, |frame| run_all(&actions, frame)))
    }

    /// A run of `Write` statements, as one closure.
    pub fn writes(&mut self, statements: &[Statement]) -> Action {
        let mut parts = Parts::default();
        for statement in statements {
            let Statement::Write(piece) = statement else { continue };
            self.operations += STEPS_A_PART;
            match piece {
                Piece::Literal(text) => parts.add_literal(text),
                Piece::Spelling(value) => self.add_spelling(value, &mut parts),
                Piece::String(text) => {
                    parts.add(Then::Json(Json::String(self.strict_operand(text))))
                }
                Piece::Number(value) => {
                    let number = Json::Number(self.speller(&value.ty), self.strict_operand(value));
                    parts.add(Then::Json(number));
                }
                Piece::Close(bracket) => parts.add(Then::Json(Json::Close(*bracket))),
            }
        }
        Action::code(move |frame| parts.write(frame))
    }
}
