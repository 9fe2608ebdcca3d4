//! What a formula may use at the point that is being written.

use super::Generator;
use crate::formula::{Formula, Needs};
use crate::types::{ENUMERATIONS, FIELD_NAMES, Field, Type};

#[derive(Clone, Default)]
pub struct Scope {
    /// Names, their fields, and what the guards in force have made safe. The innermost is last.
    pub atoms: Vec<Formula>,
    pub provided: Needs,
}

impl Scope {
    pub fn of_values() -> Self {
        Self { atoms: Vec::new(), provided: Needs::REFUSAL }
    }

    pub fn enter(&mut self, atom: &Formula) {
        self.provided = self.provided.with(atom.needs);
        self.atoms.push(atom.clone());

        if let Type::Record(fields) = atom.ty.present() {
            for field in fields.iter() {
                let is_sure = atom.ty.present() == &atom.ty;
                let ty = if is_sure { field.ty.clone() } else { field.ty.optional() };
                self.enter(&Formula::new(ty, &format!("$0.{}", field.name), [atom.clone()]));
            }
        }
    }

    pub fn may_refuse(&self) -> bool {
        Needs::REFUSAL.are_within(self.provided)
    }

    /// For messages and payloads.
    pub fn forbid_refusals(&mut self) {
        self.provided = self.provided.without(Needs::REFUSAL);
        self.atoms.retain(|atom| atom.needs.are_within(self.provided));
    }

    pub fn has(&self, test: impl Fn(&Type) -> bool) -> bool {
        self.atoms.iter().any(|atom| test(&atom.ty))
    }

    /// The types of the atoms and of what they hold.
    pub fn types(&self) -> Vec<&Type> {
        let mut types = Vec::new();
        for atom in &self.atoms {
            add_with_parts(&atom.ty, &mut types);
        }
        types
    }
}

fn add_with_parts<'a>(ty: &'a Type, types: &mut Vec<&'a Type>) {
    types.push(ty);
    match ty {
        Type::Optional(inner) | Type::List(inner) => add_with_parts(inner, types),
        Type::Map(entry) => add_with_parts(&entry.value, types),
        Type::Record(fields) => types.extend(fields.iter().map(|field| &field.ty)),
        _ => {}
    }
}

impl Generator {
    /// Forgets the names and guards that `inside` adds.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.scope.clone();
        let result = inside(self);
        self.scope = outside;
        result
    }

    pub fn new_atom(&mut self, name: &str, ty: Type) -> Formula {
        Formula::leaf(ty, name).needing(self.new_need())
    }

    pub fn add_global(&mut self, name: &str, ty: Type) -> Formula {
        let global = self.new_atom(name, ty);
        self.globals.push(global.clone());
        self.scope.enter(&global);
        global
    }

    /// A name that is not in scope. Where it can, it is one that another scope has used.
    pub fn local(&mut self, ty: &Type) -> Formula {
        let is_free = |local: &&Formula| !local.needs.are_within(self.scope.provided);
        if let Some(used) = self.locals.iter().filter(is_free).find(|local| local.ty == *ty) {
            return used.clone();
        }

        let name = self.new_name("x");
        let local = self.new_atom(&name, ty.clone());
        self.locals.push(local.clone());
        local
    }

    /// A type that passes the test and that the spec has to do with, if there is one.
    pub fn type_in_use(&mut self, test: impl Fn(&Type) -> bool) -> Option<Type> {
        self.dice.pick_recent(self.scope.types().into_iter().filter(|ty| test(ty))).cloned()
    }

    pub fn scalar_type(&mut self) -> Type {
        match self.type_in_use(Type::is_scalar) {
            Some(ty) if self.dice.percent(80) => ty,
            _ => self.dice.pick(&[
                Type::Whole,
                Type::Whole,
                Type::Decimal,
                Type::Text,
                Type::Boolean,
            ]),
        }
    }

    pub fn word_type(&mut self) -> Type {
        match self.type_in_use(|ty| matches!(ty, Type::Word(_))) {
            Some(ty) => ty,
            None => Type::Word(&ENUMERATIONS[0]),
        }
    }

    pub fn storable_type(&mut self) -> Type {
        let scalar = self.scalar_type();
        match self.dice.below(100) {
            0..50 => scalar,
            50..62 => scalar.optional(),
            62..72 => scalar.list(),
            72..74 => scalar.optional().list(),
            74..77 => Type::map(self.key_type(), scalar),
            77..79 => Type::map(self.key_type(), scalar.list()),
            79..83 => self.record_type(),
            83..85 => self.record_type().list(),
            _ => self.type_in_use(Type::is_storable).unwrap_or(scalar),
        }
    }

    /// A map files a word under its text.
    pub fn key_type(&mut self) -> Type {
        match self.scalar_type() {
            Type::Word(_) => Type::Text,
            ty => ty,
        }
    }

    pub fn record_type(&mut self) -> Type {
        let mut fields = Vec::new();
        for name in &FIELD_NAMES[..self.dice.between(1, 2)] {
            let ty = self.scalar_type();
            let ty = if self.dice.percent(20) { ty.optional() } else { ty };
            fields.push(Field { name, ty });
        }
        Type::Record(fields.into())
    }
}
