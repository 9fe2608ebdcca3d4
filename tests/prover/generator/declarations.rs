//! A spec's `inputs` and `types`.

use super::Generator;
use super::samples::Scalar;
use crate::formula::Formula;
use crate::inputs::{Domain, Items, Member};
use crate::types::{ENUMERATIONS, Enumeration, FIELD_NAMES, Field, Type};

/// Stands for the `max` of a list that has none.
const UNBOUNDED: usize = 1_000_000;

struct Declaration {
    ty: Type,
    /// What stands between the braces of its mapping.
    keys: String,
    domain: Domain,
    /// A default that it could have.
    default: Option<String>,
}

struct DeclaredMember {
    ty: Type,
    keys: String,
    member: Member,
}

impl Generator {
    pub fn add_inputs(&mut self) -> Vec<Member> {
        let mut members = Vec::new();
        for _ in 0..self.dice.pick(&[1, 2, 2, 2, 3, 3, 4]) {
            let declaration = self.declaration(2);
            let name = self.input_name(&declaration.ty);
            let mut declared = self.member(&name, declaration);
            if self.dice.percent(3) {
                self.spec.declare("errors", "BAD_INPUT", "{message: \"{problem}!\"}");
                declared.keys.push_str(", error: BAD_INPUT");
            }

            self.spec.declare("inputs", &name, format!("{{{}}}", declared.keys));
            self.add_global(&name, declared.ty);
            members.push(declared.member);
        }
        members
    }

    pub fn inputs(&self) -> Vec<Formula> {
        self.globals[..self.spec.keys_under("inputs").len()].to_vec()
    }

    /// Now and then it is a word of an enum too.
    fn input_name(&mut self, ty: &Type) -> String {
        let word = self.dice.pick(ENUMERATIONS[0].words);
        let is_taken = self.globals.iter().any(|global| *global.template == *word);
        if matches!(ty, Type::Text | Type::Word(_)) && !is_taken && self.dice.percent(6) {
            return word.to_owned();
        }
        self.new_name("a")
    }

    fn member(&mut self, name: &str, declaration: Declaration) -> DeclaredMember {
        let Declaration { mut ty, mut keys, domain, default } = declaration;
        let may_be_absent = self.dice.percent(22);
        if may_be_absent {
            if let Some(default) = default.filter(|_| self.dice.percent(30)) {
                keys.push_str(&format!(", default: {default}"));
            } else {
                keys.push_str(", optional: true");
                ty = ty.optional();
            }
        }
        DeclaredMember { ty, keys, member: Member { name: name.to_owned(), domain, may_be_absent } }
    }

    fn declaration(&mut self, depth: usize) -> Declaration {
        match self.dice.below(100) {
            0..36 if depth == 2 => self.collection(depth),
            0..8 if depth == 1 => self.collection(depth),
            36..41 if depth == 2 => self.record_declaration(depth),
            _ => self.scalar_declaration(),
        }
    }

    fn scalar(&mut self) -> Scalar {
        // Inputs of one kind have more to do with each other.
        let kind = if self.dice.percent(30) {
            self.habits.keyed("input").below(100)
        } else {
            self.dice.below(100)
        };
        match kind {
            0..28 => Scalar::small_range(&mut self.dice),
            28..41 => Scalar::integer(&mut self.dice),
            41..53 => Scalar::decimal(&mut self.dice),
            53..66 => Scalar::boolean(),
            66..76 => Scalar::text(&mut self.dice),
            76..87 => {
                let words = &ENUMERATIONS[self.dice.below(ENUMERATIONS.len())];
                self.declare_enumeration(words);
                Scalar::new(Type::Word(words), words.name, words.words)
            }
            87..91 => Scalar::date(&mut self.dice),
            91..94 => Scalar::timestamp(&mut self.dice),
            94..98 => Scalar::bytes(&mut self.dice),
            _ => Scalar::json(),
        }
    }

    fn scalar_declaration(&mut self) -> Declaration {
        let Scalar { ty, spelling, bounds, samples } = self.scalar();
        let mut keys = format!("type: \"{spelling}\"{bounds}");
        if ty.is_number() && self.dice.percent(4) {
            keys.push_str(self.dice.pick(&[", written_as: number", ", as_given: true"]));
        }

        if ty == Type::Whole {
            let edges = samples.iter().filter_map(|sample| sample.as_str());
            self.edges.extend(edges.map(str::to_owned));
        }
        let default = (ty != Type::Json).then(|| self.dice.pick(&samples).to_string());
        Declaration { ty, keys, domain: Domain::OneOf(samples), default }
    }

    fn record_declaration(&mut self, depth: usize) -> Declaration {
        let mut fields = Vec::new();
        let mut written = Vec::new();
        let mut members = Vec::new();
        for name in &FIELD_NAMES[..self.dice.between(1, FIELD_NAMES.len())] {
            let declaration = self.declaration(depth - 1);
            let declared = self.member(name, declaration);
            fields.push(Field { name, ty: declared.ty });
            written.push(format!("{name}: {{{}}}", declared.keys));
            members.push(declared.member);
        }

        Declaration {
            ty: Type::Record(fields.into()),
            keys: format!("fields: {{{}}}", written.join(", ")),
            default: members.iter().all(|member| member.may_be_absent).then(|| "{}".to_owned()),
            domain: Domain::Record(members),
        }
    }

    /// A list or a map.
    fn collection(&mut self, depth: usize) -> Declaration {
        let is_map = self.dice.percent(15);
        let kind = if is_map { "map" } else { "list" };
        let item = if self.dice.percent(20) {
            self.record_declaration(depth)
        } else {
            self.declaration(depth - 1)
        };

        let mut keys = if let Type::Record(_) = item.ty {
            format!("type: {kind}, {}", item.keys)
        } else {
            let name = self.new_name("item");
            self.spec.declare("types", &name, format!("{{{}}}", item.keys));
            format!("type: {kind} of {name}")
        };

        let min = self.dice.pick(&[0, 0, 0, 0, 1, 1, 2]);
        let max = self.dice.pick(&[2, 3, 3, 4, 6, UNBOUNDED, UNBOUNDED]);
        if min > 0 {
            keys.push_str(&format!(", min: {min}"));
        }
        if max < UNBOUNDED {
            keys.push_str(&format!(", max: {max}"));
        }

        let items = Box::new(Items { domain: item.domain, min, max });
        let (ty, domain, empty) = if is_map {
            (Type::map(Type::Text, item.ty), Domain::Map(items), "{}")
        } else {
            (item.ty.list(), Domain::List(items), "[]")
        };
        Declaration { ty, keys, domain, default: (min == 0).then(|| empty.to_owned()) }
    }

    pub fn declare_enumeration(&mut self, words: &Enumeration) {
        self.spec.declare("types", words.name, format!("[{}]", words.words.join(", ")));
    }
}
