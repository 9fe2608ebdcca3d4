//! Expressions and statements as Rust source. Every literal carries its type, so that nothing rests
//! on inference.

use num_bigint::BigInt;
use num_traits::Signed;

use super::description::doc_or;
use super::module::{Module, RESERVED_VALUES, borrows, field_names, integer_type, variant_names};
use super::names::{Case, Names};
use crate::model::ir::{ARENA, Expr, Function, Kind, Statement, TRACE, Variable};
use crate::model::{NumberType, Range, RecordKind, Type, Unit, Width, calendar};

/// What the templates call their own parameters and locals.
const RESERVED_LOCALS: [&str; 11] = [
    ARENA, TRACE, "draft", "fields", "input", "node", "out", "output", "problems", "reader",
    "refusal",
];

/// Prints the body of one Rust function.
pub struct Printer<'m> {
    pub module: &'m mut Module,
    names: Names,
    variables: Vec<(usize, String)>,
    /// Inside a constant, where nothing needs `const { }` around it.
    in_constant: bool,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Self {
            module,
            names: Names::reserving(&[RESERVED_LOCALS.as_slice(), &RESERVED_VALUES].concat()),
            variables: Vec::new(),
            in_constant: false,
        }
    }

    pub fn declare(&mut self, variable: &Variable) -> String {
        let name = self.names.claim(&variable.name, Case::Snake);
        self.variables.push((variable.id, name.clone()));
        name
    }

    /// Gives a variable a name that the template has declared.
    pub fn alias(&mut self, variable: &Variable, name: &str) {
        self.variables.push((variable.id, name.to_owned()));
    }

    pub fn name_of(&self, variable: &Variable) -> String {
        let known = self.variables.iter().rev().find(|(id, _)| *id == variable.id);
        known.map_or_else(
            || unreachable!("`{}` is used outside its scope", variable.name),
            |(_, name)| name.clone(),
        )
    }

    pub fn statements(&mut self, statements: &[Statement]) -> String {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    /// Frees the names that `inside` declares.
    fn scoped(&mut self, inside: impl FnOnce(&mut Self) -> String) -> String {
        let (names, variables) = (self.names.count(), self.variables.len());
        let code = inside(self);
        self.names.release(names);
        self.variables.truncate(variables);
        code
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Let(variable, value) => self.binding("", variable, value),
            Statement::LetMutable(variable, value) => self.binding("mut ", variable, value),
            Statement::Assign(variable, value) => {
                format!("{} = {};", self.name_of(variable), self.expression(value))
            }
            Statement::Evaluate(value) if matches!(value.ty, Type::Internal | Type::Never) => {
                format!("{};", self.expression(value))
            }
            Statement::Evaluate(value) => {
                format!(
                    "let _: {} = {};",
                    self.module.rust_type(&value.ty, "'_"),
                    self.expression(value)
                )
            }
            Statement::Append(out, text) => match text.parse::<char>() {
                Ok(character) => format!("{}.push({character:?});", self.receiver(out)),
                Err(_) => format!("{}.push_str({});", self.receiver(out), string_literal(text)),
            },
            Statement::If(condition, then, otherwise) => {
                let head = format!(
                    "if {} {{ {} }}",
                    self.expression(condition),
                    self.scoped(|printer| printer.statements(then))
                );
                match otherwise.as_slice() {
                    [] => head,
                    [chained @ Statement::If(..)] => {
                        format!("{head} else {}", self.statement(chained))
                    }
                    _ => format!(
                        "{head} else {{ {} }}",
                        self.scoped(|printer| printer.statements(otherwise))
                    ),
                }
            }
            Statement::For { item, index, source, body } => {
                let source = self.expression(source);
                self.scoped(|printer| {
                    let name = printer.declare(item);
                    let head = match index {
                        Some(index) => format!(
                            "({}, {name}) in (0_u64..).zip({source})",
                            printer.declare(index)
                        ),
                        None => format!("{name} in {source}"),
                    };
                    let label = if breaks(body, item) {
                        format!("{}: ", printer.label(item))
                    } else {
                        String::new()
                    };
                    format!("{label}for {head} {{ {} }}", printer.statements(body))
                })
            }
            Statement::Break(item) => format!("break {};", self.label(item)),
        }
    }

    fn label(&self, item: &Variable) -> String {
        format!("'each_{}", self.name_of(item).trim_start_matches("r#"))
    }

    fn binding(&mut self, mutable: &str, variable: &Variable, value: &Expr) -> String {
        let annotation = if value.ty == Type::Internal {
            String::new()
        } else {
            format!(": {}", self.module.rust_type(&value.ty, "'_"))
        };
        let value = self.expression(value);
        format!("let {mutable}{}{annotation} = {value};", self.declare(variable))
    }

    fn receiver(&mut self, receiver: &Expr) -> String {
        if let Kind::Prefix("&mut ", owner) = &*receiver.kind {
            self.expression(owner)
        } else {
            self.expression(receiver)
        }
    }

    /// An expression as the inside of a pair of braces.
    fn body(&mut self, expr: &Expr) -> String {
        match &*expr.kind {
            Kind::Block(statements, result) => {
                self.scoped(|printer| printer.statements(statements) + &printer.body(result))
            }
            Kind::Refuse(..) => self.expression(expr) + ";",
            _ => self.expression(expr),
        }
    }

    fn list(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expression(expr)).collect::<Vec<_>>().join(", ")
    }

    pub fn expression(&mut self, expr: &Expr) -> String {
        format!("({})", self.bare(expr))
    }

    fn bare(&mut self, expr: &Expr) -> String {
        let ty = &expr.ty;
        match &*expr.kind {
            Kind::Number(count) => self.number(count, ty),
            Kind::Boolean(truth) => truth.to_string(),
            Kind::Text(text) => self.text(text, ty),
            Kind::Bytes(bytes) => {
                format!(
                    "b\"{}\".as_slice()",
                    bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>()
                )
            }
            Kind::Json(json) => format!("Json::from_canonical({})", string_literal(json)),
            Kind::Absent if self.in_constant => "None".to_owned(),
            Kind::Absent => format!("None::<{}>", self.module.rust_type(ty.present(), "'_")),
            Kind::Present(inner) => format!("Some({})", self.expression(inner)),
            Kind::List(items) if self.in_constant => format!("&[{}]", self.list(items)),
            // Only a declared type reaches the lists inside a list, which differ in length.
            Kind::List(items)
                if expr.is_literal() && items.iter().any(|item| borrows(&item.ty)) =>
            {
                self.named_constant("list", expr)
            }
            Kind::List(_) if expr.is_literal() => {
                format!(
                    "const {{ {} as {} }}",
                    self.constant(expr),
                    self.module.rust_type(ty, "'_")
                )
            }
            Kind::List(items) => format!("{ARENA}.list_of([{}])", self.list(items)),
            Kind::Record(fields) => self.record(fields, ty),
            Kind::Constant(name, value) => self.named_constant(name, &value.retyped(ty.clone())),
            Kind::Variable(variable) => self.name_of(variable),
            Kind::Field(record, name) => {
                format!("{}.{}", self.expression(record), field_name(&record.ty, name))
            }
            Kind::Cast(inner) => match (width_of(&inner.ty), width_of(ty)) {
                (from @ Width { bits: 64, .. }, to @ Width { bits: 128, .. })
                    if to.signed || !from.signed =>
                {
                    format!("{}::from({})", integer_type(to), self.expression(inner))
                }
                (_, to) => {
                    format!("{}::cast({})", as_path(&integer_type(to)), self.expression(inner))
                }
            },
            Kind::Count(inner) => match unit_of(&inner.ty) {
                Unit::Decimal { .. } => format!("{}.units", self.expression(inner)),
                Unit::Date => format!("calendar::day_number({})", self.expression(inner)),
                Unit::Instant => format!("{}.as_nanosecond()", self.expression(inner)),
            },
            Kind::OfCount(count) => match unit_of(ty) {
                Unit::Decimal { places, .. } => {
                    format!("Decimal::<_, {places}>::from_units({})", self.expression(count))
                }
                Unit::Date => format!("calendar::date_at({})", self.expression(count)),
                Unit::Instant => format!("calendar::instant_at({})", self.expression(count)),
            },
            Kind::Prefix(operator, operand) => format!("{operator}{}", self.expression(operand)),
            Kind::Infix("*", left, right) if width_of(ty).bits > 128 => {
                format!(
                    "{}::product({})",
                    as_path(&integer_type(width_of(ty))),
                    self.list(&[left.uncast(), right.uncast()])
                )
            }
            Kind::Infix(operator, left, right) => {
                format!("{} {operator} {}", self.expression(left), self.expression(right))
            }
            Kind::Runtime(path, arguments) if let Some(name) = path.strip_prefix("Self::") => {
                format!(
                    "{}::{name}({})",
                    as_path(&integer_type(width_of(ty))),
                    self.list(arguments)
                )
            }
            Kind::Runtime(path, arguments) => match path.strip_suffix("<>") {
                Some(path) => {
                    format!(
                        "{path}<{}>({})",
                        self.module.rust_type(ty.present(), "'_"),
                        self.list(arguments)
                    )
                }
                None => format!("{path}({})", self.list(arguments)),
            },
            Kind::Method(name, receiver, arguments) => {
                format!("{}.{name}({})", self.receiver(receiver), self.list(arguments))
            }
            Kind::Path(path) => (*path).to_owned(),
            Kind::Size(size) => size.to_string(),
            Kind::ErrorCode(code) => self.module.error_code(code),
            Kind::Case(words) => self.module.case(words).to_string(),
            Kind::Pattern(text) => self.pattern(text),
            Kind::Array(items) => format!("[{}]", self.list(items)),
            Kind::Tuple(items) => {
                format!("({}{})", self.list(items), if items.len() == 1 { "," } else { "" })
            }
            Kind::Call(function, arguments) => self.call(function, arguments),
            Kind::If(condition, then, otherwise) => {
                let head = format!("if {} {{ {} }}", self.expression(condition), self.body(then));
                if let Kind::If(..) = *otherwise.kind {
                    format!("{head} else {}", self.bare(otherwise))
                } else {
                    format!("{head} else {{ {} }}", self.body(otherwise))
                }
            }
            Kind::Block(..) => format!("{{ {} }}", self.body(expr)),
            Kind::Refuse(code, message) => {
                format!(
                    "return Err(Refusal::new({}, {}))",
                    self.expression(code),
                    self.expression(message)
                )
            }
        }
    }

    pub fn constant(&mut self, literal: &Expr) -> String {
        let outer = std::mem::replace(&mut self.in_constant, true);
        let code = self.expression(literal);
        self.in_constant = outer;
        code
    }

    fn named_constant(&mut self, name: &str, literal: &Expr) -> String {
        let definition = format!(
            ": {} = {};",
            self.module.rust_type(&literal.ty, "'static"),
            self.constant(literal)
        );
        self.module.item(name, Case::Capitals, "const ".to_owned(), definition)
    }

    fn integer(&mut self, value: &BigInt, width: Width) -> String {
        let (ty, own) = (integer_type(width), Width::of(&Range::point(value.clone())));
        if width.bits <= 128 {
            return format!("{}_{ty}", grouped_digits(value));
        }
        if own.bits <= 128 && !self.in_constant {
            return format!("{}::cast({})", as_path(&ty), self.integer(value, own));
        }
        let mut wide = format!("numeric::uint(\"{}\")", value.abs());
        if width.signed {
            wide = format!(
                "Int::{}({wide})",
                if value.is_negative() { "negative" } else { "positive" }
            );
        }
        if self.in_constant {
            return wide;
        }
        let name = match value.bits() {
            _ if value.is_negative() => "large negative number".to_owned(),
            bits if value.magnitude().count_ones() == 1 => format!("two to the {}", bits - 1),
            bits if value.magnitude().count_ones() == bits => format!("largest u{bits}"),
            _ => "large number".to_owned(),
        };
        self.module.item(&name, Case::Capitals, "const ".to_owned(), format!(": {ty} = {wide};"))
    }

    fn number(&mut self, count: &BigInt, ty: &Type) -> String {
        let integer = self.integer(count, width_of(ty));
        match unit_of(ty) {
            Unit::Decimal { places: 0, .. } => integer,
            Unit::Decimal { places, .. } => {
                format!("Decimal::<_, {places}>::from_units({integer})")
            }
            Unit::Date => calendar::date(count).map_or(integer, |date| {
                format!("Date::constant({}, {}, {})", date.year(), date.month(), date.day())
            }),
            Unit::Instant => calendar::instant(count).map_or(integer, |at| {
                format!("Timestamp::constant({}, {})", at.as_second(), at.subsec_nanosecond())
            }),
        }
    }

    fn text(&mut self, text: &str, ty: &Type) -> String {
        let Type::Enum(definition) = ty else { return string_literal(text) };
        let variant =
            definition.words.iter().zip(variant_names(definition)).find(|(word, _)| *word == text);
        format!(
            "{}::{}",
            self.module.enum_name(definition),
            variant.map(|(_, name)| name).unwrap_or_default()
        )
    }

    fn record(&mut self, fields: &[(String, Expr)], ty: &Type) -> String {
        let Type::Record(record) = ty else { unreachable!("{ty} was taken for a record") };
        if record.kind == RecordKind::Quotient {
            return format!(
                "({})",
                self.list(&fields.iter().map(|(_, part)| part.clone()).collect::<Vec<_>>())
            );
        }
        let fields: Vec<_> = fields
            .iter()
            .map(|(name, value)| pair(&field_name(ty, name), &self.bare(value)))
            .collect();
        format!("{} {{ {} }}", self.module.struct_name(record, None), fields.join(", "))
    }

    fn pattern(&mut self, text: &Expr) -> String {
        let new = |source: &str| format!("Pattern::new({})", string_literal(source));
        if let Kind::Text(source) = &*text.kind {
            return self.module.item(
                "pattern",
                Case::Capitals,
                "static ".to_owned(),
                format!(": Pattern = {};", new(source)),
            );
        }
        let sources: Vec<_> =
            text.ty.known_words().unwrap_or_default().iter().map(|source| new(source)).collect();
        let definition = format!(": [Pattern; {}] = [{}];", sources.len(), sources.join(", "));
        format!(
            "Pattern::among(&{}, {})",
            self.module.item("patterns", Case::Capitals, "static ".to_owned(), definition),
            self.expression(text)
        )
    }

    /// Calls with the same machine types share one Rust function.
    fn call(&mut self, function: &Function, arguments: &[Expr]) -> String {
        let (fallible, with_arena) = (function.body.can_refuse(), function.body.uses_arena());
        let mut inner = Printer::new(self.module);
        let parameters = function.parameters.iter().map(|(variable, ty)| {
            format!("{}: {}", inner.declare(variable), inner.module.rust_type(ty, "'a"))
        });
        let context =
            [(with_arena, ARENA, "&'a Arena"), (function.body.uses_trace(), TRACE, "&impl Trace")]
                .into_iter()
                .filter(|(used, ..)| *used);
        let parameters: Vec<_> = parameters
            .chain(context.clone().map(|(_, name, ty)| format!("{name}: {ty}")))
            .collect();
        let result = inner.module.rust_type(&function.body.ty, "'a");
        let (result, body) = match &*function.body.kind {
            _ if !fallible => (result, inner.body(&function.body)),
            Kind::Block(statements, last) => (
                format!("Result<{result}, Refusal>"),
                format!("{} Ok({})", inner.statements(statements), inner.expression(last)),
            ),
            _ => (
                format!("Result<{result}, Refusal>"),
                format!("Ok({})", inner.expression(&function.body)),
            ),
        };
        let signature = format!("({}) -> {result}", parameters.join(", "));
        let definition = format!(
            "{}{signature} {{ {body} }}",
            if signature.contains("'a") { "<'a>" } else { "" }
        );
        let doc = doc_or(&function.doc, &format!("The spec's function {}.", function.name));
        let name = self.module.item(
            &function.name,
            Case::Snake,
            format!("#[doc = {doc}] #[inline] fn "),
            definition,
        );
        let arguments = self.list(
            &arguments
                .iter()
                .cloned()
                .chain(context.map(|(_, name, _)| Kind::Path(name).internal()))
                .collect::<Vec<_>>(),
        );
        format!("self::{name}({arguments}){}", if fallible { "?" } else { "" })
    }
}

/// A field of a struct expression or pattern.
pub fn pair(field: &str, value: &str) -> String {
    if field == value { field.to_owned() } else { format!("{field}: {value}") }
}

/// Raw where that spares escaping quotes, as in JSON.
pub fn string_literal(text: &str) -> String {
    let is_plain = text.chars().all(|character| character == ' ' || character.is_ascii_graphic());
    if is_plain && text.contains(['"', '\\']) && !text.contains("\"#") {
        format!("r#\"{text}\"#")
    } else {
        format!("{text:?}")
    }
}

fn as_path(ty: &str) -> String {
    ty.replace('<', "::<")
}

fn grouped_digits(value: &BigInt) -> String {
    let digits = value.abs().to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(if digits.len() > 4 { 3 } else { 4 })
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    format!("{}{}", if value.is_negative() { "-" } else { "" }, groups.join("_"))
}

fn field_name(record: &Type, name: &str) -> String {
    let Type::Record(record) = record else { return name.to_owned() };
    record
        .fields
        .iter()
        .zip(field_names(record))
        .find(|((field, _), _)| field == name)
        .map(|(_, rust)| rust)
        .unwrap_or_default()
}

fn number_type(ty: &Type) -> &NumberType {
    if let Type::Number(number) = ty { number } else { unreachable!("{ty} was taken for a number") }
}

fn width_of(ty: &Type) -> Width {
    number_type(ty).width
}

fn unit_of(ty: &Type) -> Unit {
    number_type(ty).unit
}

fn breaks(body: &[Statement], item: &Variable) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Break(target) => target.id == item.id,
        Statement::If(_, then, otherwise) => breaks(then, item) || breaks(otherwise, item),
        Statement::For { body, .. } => breaks(body, item),
        _ => false,
    })
}
