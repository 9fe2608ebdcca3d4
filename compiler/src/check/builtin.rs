//! Calls of the built-in functions, by name.

use super::Checker;
use super::aggregate::{Pick, Quantifier, Total, each_of};
use super::signatures::{Parameter, Plain, SIGNATURES, name_in};
use crate::diagnostic::{Checked, Diagnostic, closest};
use crate::ir::{Arithmetic, Arrangement, Builtin, Rounding, RoundingRule, Statement};
use crate::lower::{Extreme, Fraction, Lowering, MOST_PLACES, Value};
use crate::model::{Length, Range, Type, Width};
use crate::source::Name;
use crate::syntax::ast::{self, ExprKind, Piece};

const WIDEST_PADDING: u64 = 1_000_000;
const HIGHEST_ROOT: u32 = 400;

/// Where a rounding function gets its mode.
enum Mode<'a> {
    Fixed(Rounding),
    Written(&'a ast::Expr),
}

impl Checker<'_> {
    pub(super) fn builtin(&mut self, name: &Name, arguments: &[ast::Expr]) -> Checked<Value> {
        let result = match Plain::find(&name.text, arguments.len()) {
            Some(plain) => self.plain(plain, arguments).map(Some),
            None => [
                Self::of_numbers,
                Self::of_sequences,
                Self::of_items,
                Self::of_text,
                Self::of_dates,
            ]
            .iter()
            .find_map(|group| group(self, &name.text, arguments).transpose())
            .transpose(),
        };
        result?.ok_or_else(|| self.unknown_call(name))
    }

    fn of_numbers(&mut self, name: &str, arguments: &[ast::Expr]) -> Checked<Option<Value>> {
        let value = match (name, arguments) {
            ("floor", [number, places @ ..]) if places.len() <= 1 => {
                self.round(number, places.first(), Mode::Fixed(Rounding::Floor))
            }
            ("ceil", [number, places @ ..]) if places.len() <= 1 => {
                self.round(number, places.first(), Mode::Fixed(Rounding::Ceil))
            }
            ("round", [number, places, mode]) => self.round(number, Some(places), Mode::Written(mode)),
            ("sqrt", [_]) | ("root", [_, _]) => {
                Err(Diagnostic::new("unrounded-quotient", self.builder.site, "a root must be rounded by name").help(
                    "it has no exact value to compute with: write round(sqrt(x), places, half_even), or \
                     floor or ceil",
                ))
            }
            ("abs", [number]) => self.numeric(number).and_then(|number| self.builder.absolute(&number)),
            ("min", [first, rest @ ..]) if !rest.is_empty() => self.extreme(Extreme::Least, first, rest),
            ("max", [first, rest @ ..]) if !rest.is_empty() => self.extreme(Extreme::Greatest, first, rest),
            ("cap", [first, rest @ ..]) if rest.len() == 1 => self.extreme(Extreme::Least, first, rest),
            ("bit_and", [left, right]) => self.bitwise(Arithmetic::BitAnd, left, right),
            ("bit_or", [left, right]) => self.bitwise(Arithmetic::BitOr, left, right),
            ("bit_xor", [left, right]) => self.bitwise(Arithmetic::BitXor, left, right),
            ("shift_left", [number, bits]) => {
                let (number, factor) = self.shifted(number, bits)?;
                self.builder.multiply(&number, &factor)
            }
            ("shift_right", [number, bits]) => {
                let (number, factor) = self.shifted(number, bits)?;
                self.builder.divide(&number, &factor, Rounding::Floor)
            }
            ("places", [number, places]) => {
                let wanted = self.small_constant(places, MOST_PLACES)?;
                self.respelt(number, |shown, _| *shown = wanted)
            }
            ("json_number", [number]) => self.respelt(number, |_, as_number| *as_number = true),
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn of_sequences(&mut self, name: &str, arguments: &[ast::Expr]) -> Checked<Option<Value>> {
        let value = match (name, arguments) {
            ("len", [value]) => {
                self.expression(value).and_then(|value| self.builder.length(&value))
            }
            ("concat", [_, ..]) => {
                self.all_stored(arguments).and_then(|parts| self.builder.concat(&parts))
            }
            ("slice", [whole, start, end @ ..]) if end.len() <= 1 => {
                self.slice(whole, start, end.first())
            }
            ("position", [whole, part]) => self.position(whole, part),
            ("reverse", [list]) => {
                self.expression(list).and_then(|list| self.builder.reverse(&list))
            }
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn of_items(&mut self, name: &str, arguments: &[ast::Expr]) -> Checked<Option<Value>> {
        let [items] = arguments else { return Ok(None) };
        let each = || each_of(items);
        let value = match name {
            "list" => self.collect(&each()),
            "sum" => self.total(&each(), Total::Sum),
            "count" => self.total(&each(), Total::Count),
            "any" => self.quantify(&each(), Quantifier::Any),
            "all" => self.quantify(&each(), Quantifier::All),
            "first" => self.pick(&each(), Pick::First),
            "last" => self.pick(&each(), Pick::Last),
            "min" => self.pick(&each(), Pick::Least),
            "max" => self.pick(&each(), Pick::Greatest),
            "sort" => self.arrange(&each(), Arrangement::Sorted),
            "distinct" => self.arrange(&each(), Arrangement::Distinct),
            "group" => self.arrange(&each(), Arrangement::Grouped),
            "object" => self.arrange(&each(), Arrangement::Keyed),
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn of_text(&mut self, name: &str, arguments: &[ast::Expr]) -> Checked<Option<Value>> {
        let value = match (name, arguments) {
            ("text", [value]) => {
                self.expression(value).and_then(|value| self.builder.spelling(&value))
            }
            ("grouped", [number]) => self.decorated(Builtin::Grouped, number),
            ("signed", [number]) => self.decorated(Builtin::Signed, number),
            ("join", [items, separator]) => self.join(items, separator),
            ("matches", [text, pattern]) => self.search(Builtin::Matches, text, pattern, None),
            ("find", [text, pattern]) => self.search(Builtin::Find, text, pattern, None),
            ("find_all", [text, pattern]) => self.search(Builtin::FindAll, text, pattern, None),
            ("substitute", [text, pattern, new]) => {
                self.search(Builtin::Substitute, text, pattern, Some(new))
            }
            ("to_bytes", [number, length]) => {
                let number = self.natural(number)?;
                let length = self.small_constant(length, (Width::MAX_BITS / 8) as u32)?;
                self.builder.bytes_of(&number, length)
            }
            ("to_integer", [bytes]) => {
                self.expression(bytes).and_then(|bytes| self.builder.integer_of(&bytes))
            }
            ("canonical_json", [value]) => {
                self.stored(value).map(|value| self.builder.canonical_json(&value))
            }
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn of_dates(&mut self, name: &str, arguments: &[ast::Expr]) -> Checked<Option<Value>> {
        let value = match (name, arguments) {
            ("date", [instant]) => self.date(instant),
            ("date", [year, month, day]) => {
                let year = self.whole(year)?;
                let month = self.whole(month)?;
                let day = self.whole(day)?;
                Ok(self.builder.date_of(&year, &month, &day))
            }
            ("timestamp", [date]) => self.date(date).and_then(|date| self.builder.midnight(&date)),
            ("add_months", [date, months]) => {
                let date = self.date(date)?;
                let months = self.whole(months)?;
                Ok(self.builder.add_months(&date, &months))
            }
            ("format_date", [moment, layout]) => {
                let moment = self.expression(moment)?;
                let layout = self.expression(layout)?;
                self.builder.format_date(&moment, &layout)
            }
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn unknown_call(&self, name: &Name) -> Box<Diagnostic> {
        if let Some(signature) =
            SIGNATURES.into_iter().find(|signature| name_in(signature) == name.text)
        {
            let message = format!("`{name}` does not take these arguments");
            return Diagnostic::new("wrong-arguments", self.builder.site, message)
                .help(format!("write {signature}"));
        }
        let unknown =
            Diagnostic::new("unknown-name", name.span, format!("there is no function `{name}`"));
        let known =
            SIGNATURES.map(name_in).into_iter().chain(self.definitions.functions.keys().copied());
        match closest(&name.text, known) {
            Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
            None => unknown.help("define it under `functions`, or `use` the library that does"),
        }
    }

    fn plain(&mut self, plain: &Plain, syntax: &[ast::Expr]) -> Checked<Value> {
        let mut arguments = Vec::new();
        for (parameter, syntax) in plain.parameters.iter().zip(syntax) {
            arguments.push(match parameter {
                Parameter::Text => self.text(syntax)?,
                Parameter::Bytes => {
                    self.expression(syntax).and_then(|value| self.builder.as_bytes(&value))?
                }
                Parameter::Date => self.date(syntax)?,
                Parameter::Width => self.width(syntax)?,
            });
        }
        let sizes =
            std::array::from_fn(|place| arguments.get(place).map_or(0, Value::greatest_size));
        let arguments: Vec<_> = arguments.iter().collect();
        Ok(self.builder.apply(plain.builtin, &arguments, (plain.result)(sizes)))
    }

    fn width(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if !value.is_whole() || !Range::new(0, WIDEST_PADDING).contains(value.range()) {
            return Err(value.mismatch(&format!("a whole number from 0 to {WIDEST_PADDING}")));
        }
        Ok(value.with(value.expr.count().cast(Width::U64)))
    }

    fn round(
        &mut self,
        number: &ast::Expr,
        places: Option<&ast::Expr>,
        mode: Mode<'_>,
    ) -> Checked<Value> {
        let places = match places {
            Some(places) => self.small_constant(places, MOST_PLACES)?,
            None => 0,
        };
        let mut setup = Vec::new();
        let root = self.root(number, places, &mut setup)?;
        let is_explained = root.is_none() && self.is_explained();
        let count = match root {
            Some(count) => count,
            None => self
                .numeric(number)
                .and_then(|number| self.builder.in_places(&number, places, &mut setup))?,
        };
        let rule = match mode {
            Mode::Fixed(rounding) => RoundingRule::always(rounding),
            Mode::Written(mode) => self
                .expression(mode)
                .and_then(|mode| self.builder.rounding_rule(&mode, &mut setup))?,
        };
        Ok(self.builder.round(&count, places, rule, is_explained)?.after(setup))
    }

    /// If the formula is a root, a count of `places` that rounds as it does.
    fn root(
        &mut self,
        syntax: &ast::Expr,
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> Checked<Option<Fraction>> {
        let ExprKind::Call(name, arguments) = &syntax.kind else { return Ok(None) };
        let (radicand, degree) = match (name.text.as_str(), arguments.as_slice()) {
            (name, _) if self.definitions.functions.contains_key(name) => return Ok(None),
            ("sqrt", [radicand]) => (radicand, 2),
            ("root", [radicand, degree]) => (radicand, self.small_constant(degree, HIGHEST_ROOT)?),
            _ => return Ok(None),
        };
        if degree < 2 {
            return Err(Diagnostic::new(
                "wrong-arguments",
                syntax.span,
                "a root's degree is at least 2",
            ));
        }
        let radicand = self.numeric(radicand)?;
        self.builder.root(&radicand, degree, places, setup).map(Some)
    }

    fn extreme(
        &mut self,
        extreme: Extreme,
        first: &ast::Expr,
        rest: &[ast::Expr],
    ) -> Checked<Value> {
        /// A long row of them is worked out in runs, so that it does not nest.
        const LONGEST_RUN: usize = 32;

        let mut setup = Vec::new();
        let mut result = self.expression(first)?;
        for (place, syntax) in rest.iter().enumerate() {
            if place % LONGEST_RUN == LONGEST_RUN - 1 {
                result = self.builder.bind("so_far", &result, &mut setup);
            }
            // Each is checked when its turn comes, since what its refusals rule out does not hold
            // before that.
            let next = self.expression(syntax)?;
            result = self.builder.extreme(extreme, &result, &next)?.at(first.span);
        }
        Ok(result.after(setup))
    }

    fn bitwise(
        &mut self,
        operation: Arithmetic,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let left = self.natural(left)?;
        let right = self.natural(right)?;
        self.builder.bitwise(operation, &left, &right)
    }

    /// A number, and two to the power of the bits that it is shifted by.
    fn shifted(&mut self, number: &ast::Expr, bits: &ast::Expr) -> Checked<(Value, Value)> {
        let number = self.whole(number)?;
        let bits = self.natural(bits)?;
        Ok((number, self.builder.power(&Value::integer(2), &bits)?))
    }

    fn respelt(
        &mut self,
        syntax: &ast::Expr,
        change: impl FnOnce(&mut u32, &mut bool),
    ) -> Checked<Value> {
        let value = self.expression(syntax)?;
        self.builder.through_optional(&value, |_, number| number.respelt(change))
    }

    fn decorated(&mut self, builtin: Builtin, number: &ast::Expr) -> Checked<Value> {
        let number = self.expression(number)?;
        self.builder.decorated(builtin, &number)
    }

    fn slice(
        &mut self,
        whole: &ast::Expr,
        start: &ast::Expr,
        end: Option<&ast::Expr>,
    ) -> Checked<Value> {
        let whole = self.expression(whole)?;
        let sequence = self.builder.as_sequence(&whole)?;
        let start = self.place_in_sequence(start)?;
        let end = match end {
            Some(end) => self.place_in_sequence(end)?,
            None => Value::integer(Length::LIMIT),
        };
        Ok(self.builder.slice(&sequence, &start, &end))
    }

    fn place_in_sequence(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let number = self.natural(syntax)?;
        self.builder.as_place(&number)
    }

    fn position(&mut self, whole: &ast::Expr, part: &ast::Expr) -> Checked<Value> {
        let whole = self.expression(whole)?;
        let part = self.expression(part)?;
        let found = match whole.ty() {
            Type::List(_) => self.builder.position_in(&whole, &part)?,
            _ => self.builder.position_in_text(&whole, &part)?,
        };
        Ok(self.builder.refine(found))
    }

    fn join(&mut self, items: &ast::Expr, separator: &ast::Expr) -> Checked<Value> {
        let mut each = each_of(items).into_owned();
        each.item = ExprKind::Text(vec![Piece::Hole(each.item.clone())]).at(each.item.span);
        let texts = self.collect(&each)?;
        let separator = self.text(separator)?;
        Ok(self.builder.join(&texts, &separator))
    }

    fn search(
        &mut self,
        builtin: Builtin,
        text: &ast::Expr,
        pattern: &ast::Expr,
        new: Option<&ast::Expr>,
    ) -> Checked<Value> {
        let text = self.text(text)?;
        let pattern = self.expression(pattern)?;
        let pattern = self.builder.as_pattern(&pattern)?;
        let new = new.map(|new| self.text(new)).transpose()?;
        Ok(self.builder.search(builtin, &text, &pattern, new.as_ref()))
    }
}
