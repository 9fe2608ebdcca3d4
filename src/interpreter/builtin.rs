//! Each built-in bound to the runtime's function for it. One whose time grows with its arguments
//! takes steps to match.

use rulemint_build::ir::{Builtin, Expr, KeyMatch};
use rulemint_build::model::{Type, Width};

use super::arithmetic::{Function, Limits, Within};
use super::frame::Operand;
use super::translator::Translator;
use super::value::Value;
use super::wide::{WithCount, with_count};
use crate::builtin::{self, bytes, calendar, list, place_of_word, text};
use crate::numeric::{self, Integer, fitting};
use crate::{Arena, Date};

/// What a built-in costs besides going through its arguments, in steps.
const STEPS_A_CALL: u64 = 4;
const STEPS_A_CALENDAR_CALL: u64 = 30;
const STEPS_A_SEARCH: u64 = 100;
/// The steps for each byte that is hashed, mapped to another case or parsed.
const STEPS_A_SLOW_BYTE: u64 = 4;

impl Translator {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Operand {
        self.operations += STEPS_A_CALL;
        match builtin {
            Builtin::Absolute => self.absolute(arguments, ty),
            Builtin::Power => self.kernel(arguments, ty, |[base, exponent]| Function::Power {
                base,
                exponent: exponent.natural(),
            }),
            Builtin::RootInQuarters => self.kernel(arguments, ty, |[dividend, divisor, degree]| {
                Function::RootInQuarters { dividend, divisor, degree: degree.natural() }
            }),
            Builtin::ToInteger => {
                self.kernel(arguments, ty, |[bytes]| Function::ToInteger(bytes.bytes()))
            }
            Builtin::AddQuotient => self.add_quotient(arguments, ty),

            Builtin::Upper => self.bind(arguments, |arena, [whole]| {
                Value::Text(text::upper(arena, slow(whole, arena)))
            }),
            Builtin::Lower => self.bind(arguments, |arena, [whole]| {
                Value::Text(text::lower(arena, slow(whole, arena)))
            }),
            Builtin::Trim => {
                self.bind(arguments, |arena, [whole]| Value::Text(text::trim(read(whole, arena))))
            }
            Builtin::Contains => self.bind(arguments, |arena, [whole, part]| {
                Value::truth(text::contains(read(whole, arena), read(part, arena)))
            }),
            Builtin::StartsWith => self.bind(arguments, |arena, [whole, part]| {
                Value::truth(text::starts_with(whole.text(), read(part, arena)))
            }),
            Builtin::EndsWith => self.bind(arguments, |arena, [whole, part]| {
                Value::truth(text::ends_with(whole.text(), read(part, arena)))
            }),
            Builtin::Replace => self.bind(arguments, |arena, [whole, old, new]| {
                Value::Text(text::replace(arena, slow(whole, arena), read(old, arena), new.text()))
            }),
            Builtin::PadLeft => self.bind(arguments, |arena, [whole, width, filler]| {
                Value::Text(text::pad_left(arena, whole.text(), width.natural(), filler.text()))
            }),
            Builtin::PadRight => self.bind(arguments, |arena, [whole, width, filler]| {
                Value::Text(text::pad_right(arena, whole.text(), width.natural(), filler.text()))
            }),
            Builtin::Split => self.bind(arguments, |arena, [whole, separator]| {
                texts(text::split(arena, read(whole, arena), read(separator, arena)), arena)
            }),
            Builtin::Characters => self.bind(arguments, |arena, [whole]| {
                texts(text::characters(arena, whole.text()), arena)
            }),
            Builtin::Join => self.bind(arguments, |arena, [parts, separator]| {
                arena.take_steps(2 * parts.parts().len() as u64);
                Value::Text(text::separated(
                    arena,
                    parts.parts().iter().map(|part| part.text()),
                    separator.text(),
                ))
            }),
            Builtin::TextLength => self.bind(arguments, |arena, [whole]| {
                whole.go_through(arena);
                Value::narrow(text::length(whole.text()))
            }),
            Builtin::TextSlice => self.bind(arguments, |arena, [whole, start, end]| {
                arena.take_steps(end.natural().min(whole.text().len() as u64));
                Value::Text(text::slice(whole.text(), start.natural(), end.natural()))
            }),
            Builtin::TextPosition => self.bind(arguments, |arena, [whole, part]| {
                Value::optional(
                    text::position(read(whole, arena), read(part, arena)).map(Value::narrow),
                )
            }),
            Builtin::Signed => self.bind(arguments, |arena, [number]| {
                Value::Text(text::signed(arena, read(number, arena)))
            }),
            Builtin::Grouped => self.bind(arguments, |arena, [number]| {
                Value::Text(text::grouped(arena, number.text()))
            }),

            Builtin::Matches | Builtin::Find | Builtin::FindAll | Builtin::Substitute => {
                self.search(builtin, arguments)
            }

            Builtin::WordText => self.word_text(arguments),
            Builtin::ParseWord => self.parse_word(arguments, ty),
            Builtin::ParseNumber => self.parse_number(arguments, ty),
            Builtin::ParseDate => self.dated(arguments, |arena, [whole]| {
                optional_date(calendar::date_in(read(whole, arena)))
            }),
            Builtin::ParseInstant => self.dated(arguments, |arena, [whole]| {
                Value::optional(
                    calendar::instant_in(slow(whole, arena))
                        .map(|instant| Value::narrow(instant.as_nanosecond())),
                )
            }),
            Builtin::ParseHex => self.bind(arguments, |arena, [whole]| {
                Value::optional(bytes::from_hex(arena, whole.text()).map(Value::Bytes))
            }),

            Builtin::Utf8 => {
                self.bind(arguments, |_, [whole]| Value::Bytes(whole.text().as_bytes()))
            }
            Builtin::Sha256 => self.bind(arguments, |arena, [whole]| {
                Value::Bytes(bytes::sha256(arena, hashed(whole, arena)))
            }),
            Builtin::Keccak256 => self.bind(arguments, |arena, [whole]| {
                Value::Bytes(bytes::keccak256(arena, hashed(whole, arena)))
            }),
            Builtin::Hex => {
                self.bind(arguments, |arena, [whole]| Value::Text(bytes::hex(arena, whole.bytes())))
            }
            Builtin::ToBytes => self.bind(arguments, |arena, [count, length]| {
                count.go_through(arena);
                Value::Bytes(with_count(count, AsBytes { arena, length: length.natural() }))
            }),

            Builtin::Length => self.bind(arguments, |_, [whole]| match whole {
                Value::Bytes(bytes) => Value::narrow(list::length(bytes)),
                _ => Value::narrow(list::length(whole.parts())),
            }),
            Builtin::Slice => self.bind(arguments, |_, [whole, start, end]| match whole {
                Value::Bytes(bytes) => {
                    Value::Bytes(list::slice(bytes, start.natural(), end.natural()))
                }
                _ => Value::Parts(list::slice(whole.parts(), start.natural(), end.natural())),
            }),
            Builtin::Reverse => self.bind(arguments, |arena, [whole]| match whole {
                Value::Bytes(bytes) => Value::Bytes(list::reverse(arena, bytes)),
                _ => Value::Parts(list::reverse(arena, whole.parts())),
            }),
            Builtin::Concat => self.concat(arguments, ty),
            Builtin::Position => self.bind(arguments, |arena, [items, wanted]| {
                let searched = items.parts().iter().inspect(|item| {
                    arena.take_steps(1);
                    item.go_through(arena);
                });
                Value::optional(list::position_among(searched, &wanted).map(Value::narrow))
            }),
            Builtin::Item => self.bind(arguments, |_, [items, index]| match index {
                Value::Wide(_) => Value::Absent,
                _ => Value::optional(list::item(items.parts(), index.small())),
            }),
            Builtin::Lookup(matching) => self.bind(arguments, move |arena, [map, key]| {
                Value::optional(lookup(map, key, matching, arena))
            }),
            Builtin::HasKey(matching) => self.bind(arguments, move |arena, [map, key]| {
                Value::truth(lookup(map, key, matching, arena).is_some())
            }),
            Builtin::Worst => self.worst(arguments),

            Builtin::Year => self.date_part(arguments, calendar::year),
            Builtin::Month => self.date_part(arguments, calendar::month),
            Builtin::Day => self.date_part(arguments, calendar::day),
            Builtin::Weekday => self.date_part(arguments, calendar::weekday),
            Builtin::DayOfYear => self.date_part(arguments, calendar::day_of_year),
            Builtin::DaysInMonth => self.date_part(arguments, calendar::days_in_month),
            Builtin::DaysInYear => self.date_part(arguments, calendar::days_in_year),
            Builtin::DateOf => self.dated(arguments, |_, [year, month, day]| {
                optional_date(calendar::date_of(clamped(year), clamped(month), clamped(day)))
            }),
            Builtin::AddMonths => self.dated(arguments, |_, [start, months]| {
                optional_date(calendar::add_months(date(start), clamped(months)))
            }),
            Builtin::FormatDate => self.dated(arguments, |arena, [day, layout]| {
                Value::Text(calendar::format_date(arena, date(day), slow(layout, arena)))
            }),
            Builtin::FormatInstant => self.dated(arguments, |arena, [instant, layout]| {
                Value::Text(calendar::format_instant(
                    arena,
                    calendar::instant_at(instant.small()),
                    slow(layout, arena),
                ))
            }),

            Builtin::JsonMember => self.bind(arguments, |arena, [json, key]| {
                let member = json.json().member(key.text());
                arena.take_steps(json.json().bytes_before(member) as u64 / 2);
                Value::optional(member.map(Value::Json))
            }),
            Builtin::JsonItems => self.bind(arguments, |arena, [json]| {
                let Some(items) = json.json().items(arena) else { return Value::Absent };
                json.go_through(arena);
                Value::Parts(arena.list_of(items.iter().copied().map(Value::Json)))
            }),
            Builtin::JsonText => self.bind(arguments, |arena, [json]| {
                json.go_through(arena);
                Value::optional(json.json().text(arena).map(Value::Text))
            }),
        }
    }

    fn bind<const N: usize>(
        &mut self,
        arguments: &[Expr],
        apply: impl for<'a> Fn(&'a Arena, [Value<'a>; N]) -> Value<'a> + Send + Sync + 'static,
    ) -> Operand {
        // Every built-in looks into its first argument, and so ends the run if that is absent.
        let operands = arguments.iter().enumerate().map(|(place, argument)| {
            if place == 0 { self.strict_operand(argument) } else { self.operand(argument) }
        });
        let Ok(arguments) = <[Operand; N]>::try_from(operands.collect::<Vec<_>>()) else {
            unreachable!("a built-in has the wrong number of arguments")
        };
        Operand::code(move |frame| {
            let mut values = [Value::Absent; N];
            for (value, argument) in values.iter_mut().zip(&arguments) {
                *value = argument.get(frame)?;
            }
            Ok(apply(frame.arena, values))
        })
    }

    fn dated<const N: usize>(
        &mut self,
        arguments: &[Expr],
        apply: impl for<'a> Fn(&'a Arena, [Value<'a>; N]) -> Value<'a> + Send + Sync + 'static,
    ) -> Operand {
        self.operations += STEPS_A_CALENDAR_CALL;
        self.bind(arguments, apply)
    }

    fn date_part(&mut self, arguments: &[Expr], part: fn(Date) -> u64) -> Operand {
        self.dated(arguments, move |_, [day]| Value::narrow(part(date(day))))
    }

    fn kernel<const N: usize>(
        &mut self,
        arguments: &[Expr],
        ty: &Type,
        function: impl for<'a> Fn([Value<'a>; N]) -> Function<'a> + Send + Sync + 'static,
    ) -> Operand {
        self.operations += STEPS_A_CALENDAR_CALL;
        let width = ty.as_number().width;
        let limits = Limits::of(ty);
        self.bind(arguments, move |arena, values| limits.hold(function(values).call(width, arena)))
    }

    fn absolute(&mut self, arguments: &[Expr], ty: &Type) -> Operand {
        let width = ty.as_number().width;
        let limits = Limits::of(ty);
        self.bind(arguments, move |arena, [count]| {
            limits.hold(match count {
                Value::Narrow(count) if count.get() != i128::MIN => {
                    Value::narrow(numeric::abs(count.get()))
                }
                _ => Function::Absolute(count).call(width, arena),
            })
        })
    }

    fn add_quotient(&mut self, arguments: &[Expr], ty: &Type) -> Operand {
        self.operations += STEPS_A_SEARCH;
        let width = ty.as_pair().map_or(Width::U64, |[over, _]| over.as_number().width);
        self.bind(arguments, move |arena, [total, item]| {
            Function::AddQuotient { total, item }.call(width, arena)
        })
    }

    fn parse_number(&mut self, arguments: &[Expr], ty: &Type) -> Operand {
        self.operations += STEPS_A_CALENDAR_CALL;
        let number = ty.present().as_number();
        let width = number.width;
        let places = number.unit.scale() as usize;
        let within = Within::of(&width.range());
        self.bind(arguments, move |arena, [whole]| {
            let count = Function::Parse { text: slow(whole, arena), places }.call(width, arena);
            if count.is_present() && within.holds(count) { count } else { Value::Absent }
        })
    }

    fn word_text(&mut self, arguments: &[Expr]) -> Operand {
        let words = self.words_of(arguments.first().map_or(&Type::Never, |word| &word.ty));
        self.bind(arguments, move |_, [place]| Value::Text(word_at(words, place)))
    }

    fn parse_word(&mut self, arguments: &[Expr], ty: &Type) -> Operand {
        let words = self.words_of(ty.present());
        self.operations += words.iter().map(|word| 16 + word.len() as u64).sum::<u64>();
        self.bind(arguments, move |arena, [whole]| {
            Value::optional(
                place_of_word(words.iter().copied(), slow(whole, arena)).map(Value::size),
            )
        })
    }

    pub fn words_of(&mut self, ty: &Type) -> &'static [&'static str] {
        let Type::Enum(definition) = ty else { unreachable!("{ty} was taken for an enum") };
        self.constants.words(definition)
    }

    fn search(&mut self, builtin: Builtin, arguments: &[Expr]) -> Operand {
        self.operations += STEPS_A_SEARCH;
        let patterns =
            self.constants.patterns(arguments.first().map_or(&Type::Never, |pattern| &pattern.ty));
        let pattern = move |source: Value<'_>, whole: Value<'_>, arena: &Arena| {
            let pattern = builtin::Pattern::among(patterns, source.text());
            arena.take_steps(pattern.steps_for(whole.text().len()));
            pattern
        };
        match builtin {
            Builtin::Matches => self.bind(arguments, move |arena, [source, whole]| {
                Value::truth(pattern(source, whole, arena).matches(whole.text()))
            }),
            Builtin::Find => self.bind(arguments, move |arena, [source, whole]| {
                Value::optional(pattern(source, whole, arena).find(whole.text()).map(Value::Text))
            }),
            Builtin::FindAll => self.bind(arguments, move |arena, [source, whole]| {
                texts(pattern(source, whole, arena).find_all(arena, whole.text()), arena)
            }),
            _ => self.bind(arguments, move |arena, [source, whole, new]| {
                Value::Text(pattern(source, whole, arena).substitute(
                    arena,
                    whole.text(),
                    new.text(),
                ))
            }),
        }
    }

    fn concat(&mut self, arguments: &[Expr], ty: &Type) -> Operand {
        let parts = self.operands(arguments);
        let is_bytes = matches!(ty, Type::Bytes(_));
        Operand::code(move |frame| {
            let arena = frame.arena;
            let mut values = arena.list_with_room(parts.len());
            for part in &parts {
                values.push(part.get(frame)?);
            }
            Ok(if is_bytes {
                Value::Bytes(list::concat(
                    arena,
                    arena.list_of(values.iter().map(|part| part.bytes())),
                ))
            } else {
                Value::Parts(list::concat(
                    arena,
                    arena.list_of(values.iter().map(|part| part.parts())),
                ))
            })
        })
    }

    fn worst(&mut self, arguments: &[Expr]) -> Operand {
        let verdicts = self.operands(arguments);
        Operand::code(move |frame| {
            let mut worst = None;
            for verdict in &verdicts {
                let verdict = verdict.get(frame)?;
                worst = builtin::worst(&[worst, verdict.is_present().then(|| verdict.natural())]);
            }
            Ok(Value::optional(worst.map(Value::narrow)))
        })
    }
}

/// A text that is searched.
#[inline(always)]
fn read<'a>(text: Value<'a>, arena: &Arena) -> &'a str {
    arena.take_steps(text.text().len() as u64 / 2);
    text.text()
}

/// A text whose every character takes some work.
#[inline(always)]
fn slow<'a>(text: Value<'a>, arena: &Arena) -> &'a str {
    arena.take_steps(text.text().len() as u64 * STEPS_A_SLOW_BYTE);
    text.text()
}

fn hashed<'a>(bytes: Value<'a>, arena: &Arena) -> &'a [u8] {
    /// Even nothing is padded to a block.
    const BLOCK: u64 = 136;
    arena.take_steps(bytes.bytes().len() as u64 + BLOCK);
    bytes.bytes()
}

fn texts<'a>(texts: &[&'a str], arena: &'a Arena) -> Value<'a> {
    Value::Parts(arena.list_of(texts.iter().copied().map(Value::Text)))
}

#[inline(always)]
pub fn word_at(words: &'static [&'static str], place: Value<'_>) -> &'static str {
    fitting(words.get(place.natural() as usize).copied())
}

#[inline]
fn lookup<'a>(
    map: Value<'a>,
    key: Value<'a>,
    matching: KeyMatch,
    arena: &Arena,
) -> Option<Value<'a>> {
    let entries = map.parts();
    let comparisons = u64::from(entries.len().checked_ilog2().unwrap_or(0)) + 1;
    let key_bytes = match key {
        Value::Text(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        _ => 8 * key.limbs(),
    };
    arena.take_steps(comparisons * (2 + key_bytes as u64 / 16));

    match (list::lookup(entries, key), matching) {
        (None, KeyMatch::SameNumber) => {
            for entry in entries {
                arena.take_steps(STEPS_A_SEARCH + slow(entry.part(0), arena).len() as u64);
            }
            list::lookup_number(entries, key)
        }
        (found, _) => found,
    }
}

pub fn date(count: Value<'_>) -> Date {
    calendar::date_at(i64::cast(count.small()))
}

fn optional_date(date: Option<Date>) -> Value<'static> {
    Value::optional(date.map(|date| Value::narrow(calendar::day_number(date))))
}

/// No calendar has a count that is wide, of either sign.
fn clamped(count: Value<'_>) -> i128 {
    if let Value::Wide(_) = count { i128::MAX } else { count.small() }
}

struct AsBytes<'a> {
    arena: &'a Arena,
    length: u64,
}

impl<'a> WithCount for AsBytes<'a> {
    type Output = &'a [u8];

    fn with(self, count: impl Integer) -> &'a [u8] {
        bytes::of_integer(self.arena, count, self.length)
    }
}
