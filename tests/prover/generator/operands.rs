//! Filling in a form: choosing among its alternatives, and making an operand of each kind.

use super::Generator;
use super::forms::{self, Forms};
use crate::dice::Dice;
use crate::formula::{Formula, Needs};
use crate::types::Type;

/// How often a form or an operand is drawn before an unsuitable one will do.
const TRIES: usize = 6;

/// What the forms that are filled in together have in common.
#[derive(Clone)]
pub struct Filling {
    /// How many forms deep the operands may be.
    depth: i32,
    /// The type of `$item`, once it is settled.
    pub item: Option<Type>,
    key: Option<Type>,
    /// Whether numbered operands should be ones that a guard can tell the prover about.
    pub is_guard: bool,
    /// Whether one of them is not.
    pub is_futile: bool,
    numbered: Vec<(String, Formula)>,
    /// The same alternatives come out the same way throughout.
    choices: Dice,
}

impl Filling {
    pub fn about(self, item: &Type) -> Self {
        Self { item: Some(item.clone()), ..self }
    }

    /// With these as `$0`, `$1` and so on.
    pub fn given(mut self, operands: &[&Formula]) -> Self {
        for (index, operand) in operands.iter().enumerate() {
            self.numbered.push((index.to_string(), (*operand).clone()));
        }
        self
    }

    /// Whether its numbered operands can be written where only this is provided.
    pub fn is_within(&self, provided: Needs) -> bool {
        self.numbered.iter().all(|(_, operand)| operand.needs.are_within(provided))
    }

    pub fn shares_an_operand_with(&self, form: &str) -> bool {
        self.numbered.iter().any(|(label, _)| form.contains(label))
    }

    fn can_guard(&self, operand: &Formula) -> bool {
        let is_same = |(_, other): &(String, Formula)| other.template == operand.template;
        !operand.is_opaque() && !operand.is_constant() && !self.numbered.iter().any(is_same)
    }

    fn choose_alternatives(&self, form: &str) -> String {
        let mut chosen = String::new();
        for (index, part) in form.split('`').enumerate() {
            if index % 2 == 0 {
                chosen.push_str(part);
            } else {
                chosen.extend(self.choices.keyed(part).pick_any(part.split('|')));
            }
        }
        chosen
    }
}

/// The length of the label that `text` starts with.
fn label_length(text: &str) -> usize {
    let letters = text.bytes().take_while(u8::is_ascii_lowercase).count();
    letters + usize::from(text[letters..].starts_with(|next: char| next.is_ascii_digit()))
}

impl Generator {
    pub fn filling(&mut self, depth: i32) -> Filling {
        let choices = if self.dice.percent(50) { self.habits } else { self.dice.fork() };
        Filling {
            depth,
            item: None,
            key: None,
            is_guard: false,
            is_futile: false,
            numbered: Vec::new(),
            choices,
        }
    }

    /// One of the forms, with operands up to `depth`.
    pub fn one_of(&mut self, ty: &Type, forms: Forms, depth: i32) -> Formula {
        let mut filling = self.filling(depth);
        self.fill_one_of(ty, forms, &mut filling)
    }

    /// One of the forms, around some operands that are made already.
    pub fn around(&mut self, ty: &Type, forms: Forms, operands: &[&Formula]) -> Formula {
        let mut filling = self.filling(0).about(operands[0].ty.present()).given(operands);
        self.fill_one_of(ty, forms, &mut filling)
    }

    pub fn fill_one_of(&mut self, ty: &Type, forms: Forms, filling: &mut Filling) -> Formula {
        let form = self.suitable(forms, |form| form, filling);
        self.fill(ty, form, filling)
    }

    /// A row whose form has operands that the inputs can reach, as far as that can be had.
    pub fn suitable<'a, Row>(
        &mut self,
        rows: &'a [Row],
        form_of: impl Fn(&Row) -> &str,
        filling: &Filling,
    ) -> &'a Row {
        let mut tries = 0;
        loop {
            let index = if self.dice.percent(35) {
                self.habits.keyed([self.dice.below(3) as u8]).below(rows.len())
            } else {
                self.dice.below(rows.len())
            };

            tries += 1;
            let form = filling.choose_alternatives(form_of(&rows[index]));
            let mut labels = form.split('$').skip(1).map(|rest| &rest[..label_length(rest)]);
            let is_allowed = self.scope.may_refuse() || !form.contains("$refuse");
            if is_allowed && (tries >= TRIES || labels.all(|label| self.can_reach(label, filling)))
            {
                return &rows[index];
            }
        }
    }

    fn can_reach(&self, label: &str, filling: &Filling) -> bool {
        let holds = |wanted: &Type| self.scope.types().contains(&wanted);
        let is_item = |ty: &Type| filling.item.as_ref().is_none_or(|item| ty.fits(item));
        let has_list = || self.scope.has(|ty| ty.item().is_some());

        match label.trim_end_matches(char::is_numeric) {
            "text" => holds(&Type::Text),
            "bytes" => holds(&Type::Bytes),
            "date" => holds(&Type::Date),
            "timestamp" => holds(&Type::Timestamp),
            "json" => holds(&Type::Json),
            "word" => self.scope.types().iter().any(|ty| matches!(ty, Type::Word(_))),
            "list" | "keyed" | "wholes" | "decimals" | "quotients" | "booleans" => has_list(),
            "texts" => has_list() && holds(&Type::Text),
            "sequence" => has_list() || holds(&Type::Text) || holds(&Type::Bytes),
            "optional" => has_list() || self.scope.has(|ty| ty.present() != ty),
            "map" => self.scope.has(|ty| matches!(ty, Type::Map(entry) if is_item(&entry.value))),
            _ => true,
        }
    }

    pub fn fill(&mut self, ty: &Type, form: &str, filling: &mut Filling) -> Formula {
        let form = filling.choose_alternatives(form);
        self.settle_types(&form, filling);

        let mut pieces = form.split('$');
        let mut template = pieces.next().unwrap().to_owned();
        let mut labels = Vec::new();
        let mut operands = Vec::new();
        for piece in pieces {
            let (label, rest) = piece.split_at(label_length(piece));
            let is_numbered = label.ends_with(char::is_numeric);
            let earlier = labels.iter().position(|earlier| is_numbered && *earlier == label);
            if earlier.is_none() {
                labels.push(label);
                operands.push(if is_numbered {
                    self.numbered_operand(label, filling)
                } else {
                    self.operand_unlike(label, operands.last(), filling)
                });
            }

            let index = earlier.unwrap_or(operands.len() - 1);
            template.extend(['$', char::from_digit(index as u32, 10).unwrap()]);
            template.push_str(rest);
        }

        self.declare_what_is_named(&template);
        Formula::new(ty.clone(), &template, operands)
    }

    /// Makes a form about a type that its lists, maps or optionals have in this spec.
    fn settle_types(&mut self, form: &str, filling: &mut Filling) {
        if form.contains("$map") && filling.key.is_none() {
            let is_item = |ty: &Type| filling.item.as_ref().is_none_or(|item| ty.fits(item));
            match self.type_in_use(|ty| matches!(ty, Type::Map(entry) if is_item(&entry.value))) {
                Some(Type::Map(entry)) => {
                    filling.key = Some(entry.key.clone());
                    filling.item = Some(entry.value.clone());
                }
                _ => filling.key = Some(self.key_type()),
            }
        }

        if filling.item.is_none() && self.dice.percent(75) {
            if form.contains("$list") {
                let list =
                    self.type_in_use(|ty| matches!(ty, Type::List(item) if item.is_scalar()));
                filling.item = list.and_then(|list| list.item());
            } else if form.contains("$optional") {
                let optional =
                    self.type_in_use(|ty| ty.present() != ty && ty.present().is_scalar());
                filling.item = optional.map(|optional| optional.present().clone());
            }
        }
    }

    fn numbered_operand(&mut self, label: &str, filling: &mut Filling) -> Formula {
        if let Some((_, made)) = filling.numbered.iter().find(|(known, _)| known == label) {
            return made.clone();
        }

        let kind = &label[..label.len() - 1];
        let mut operand = self.operand(kind, filling);
        if filling.is_guard {
            for _ in 0..2 {
                if !filling.can_guard(&operand) {
                    operand = self.operand(kind, filling);
                }
            }
            filling.is_futile |= !filling.can_guard(&operand);
        }

        filling.numbered.push((label.to_owned(), operand.clone()));
        operand
    }

    /// With few names in scope, too many forms would otherwise be like `a == a`.
    fn operand_unlike(
        &mut self,
        kind: &str,
        last: Option<&Formula>,
        filling: &mut Filling,
    ) -> Formula {
        let operand = self.operand(kind, filling);
        if last.is_some_and(|last| last.template == operand.template) {
            return self.operand(kind, filling);
        }
        operand
    }

    fn operand(&mut self, kind: &str, filling: &mut Filling) -> Formula {
        let depth = filling.depth;
        let ty = match kind {
            "boolean" => Type::Boolean,
            "whole" => Type::Whole,
            "decimal" => Type::Decimal,
            "quotient" => Type::Quotient,
            "text" => Type::Text,
            "bytes" => Type::Bytes,
            "date" => Type::Date,
            "timestamp" => Type::Timestamp,
            "json" => Type::Json,
            "word" => self.word_type(),
            "any" => self.storable_type(),
            "booleans" => Type::Boolean.list(),
            "wholes" => Type::Whole.list(),
            "decimals" => Type::Decimal.list(),
            "texts" => Type::Text.list(),
            "item" => self.item_type(filling),
            "optional" => self.item_type(filling).optional(),
            "fallible" => self.item_type(filling).fallible(),
            "list" => self.item_type(filling).list(),
            "key" => filling.key.clone().unwrap(),
            "map" => Type::map(filling.key.clone().unwrap(), self.item_type(filling)),
            "ordered" => {
                let ty = self.type_in_use(Type::is_ordered).unwrap_or(Type::Whole);
                filling.item.get_or_insert(ty).clone()
            }
            "sequence" => {
                let has_length = |ty: &Type| {
                    matches!(ty, Type::Text | Type::Bytes | Type::List(_) | Type::Map(_))
                };
                self.type_in_use(has_length).unwrap_or(Type::Text)
            }
            _ => return self.special_operand(kind, filling),
        };
        self.formula(&ty, depth)
    }

    /// The kinds that are more than a type.
    fn special_operand(&mut self, kind: &str, filling: &mut Filling) -> Formula {
        let depth = filling.depth;
        match kind {
            "natural" => self.one_of(&Type::Whole, forms::NATURAL, depth - 1),
            "positive" => self.one_of(&Type::Whole, forms::POSITIVE, depth - 1),
            "small" => self.one_of(&Type::Whole, forms::SMALL, depth - 1),
            "nonzero" => self.one_of(&Type::Decimal, forms::NONZERO, depth - 1),
            "rare" => self.one_of(&Type::Boolean, forms::RARE, (depth - 1).max(0)),
            "range" => self.one_of(&Type::Fragment, forms::RANGE, depth),
            "pattern" => self.one_of(&Type::Fragment, forms::PATTERN, depth),
            "edge" => self.literal(&Type::Whole),
            "quotients" => self.comprehension(&Type::Quotient, depth).typed(Type::Fragment),
            "refuse" => Formula::new(Type::Fragment, "refuse $0", [self.refusal()]),
            "mode" => {
                let is_mode =
                    |ty: &Type| matches!(ty, Type::Word(words) if words.name == "rounding");
                let given = self.atom(is_mode);
                given.unwrap_or_else(|| self.one_of(&Type::Fragment, forms::MODE, depth - 1))
            }
            "literal" => {
                let ty = self.item_type(filling);
                self.literal(&ty)
            }
            "keyed" => {
                let ty = self.item_type(filling);
                self.keyed_comprehension(&ty, depth)
            }
            _ => panic!("a form has an operand of the unknown kind `{kind}`"),
        }
    }

    fn item_type(&mut self, filling: &mut Filling) -> Type {
        filling.item.get_or_insert_with(|| self.scalar_type()).clone()
    }
}
