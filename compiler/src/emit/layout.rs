//! Templates in, formatted Rust out.

use serde::Serialize;
use syn::visit_mut::{self, VisitMut};
use tera::{Context, Tera};

const TEMPLATES: [(&str, &str); 6] = [
    ("index", include_str!("../../templates/index.rs.tera")),
    ("tool", include_str!("../../templates/tool.rs.tera")),
    ("types", include_str!("../../templates/types.rs.tera")),
    ("reading", include_str!("../../templates/reading.rs.tera")),
    ("stages", include_str!("../../templates/stages.rs.tera")),
    ("description", include_str!("../../templates/description.rs.tera")),
];

pub struct Layout(Tera);

/// Nothing in a spec can make these steps fail, so a failure is the compiler's own fault.
fn infallible<T>(result: Result<T, impl std::fmt::Debug>, detail: &str) -> T {
    result.unwrap_or_else(|fault| {
        unreachable!("the compiler wrote what it cannot read: {fault:?}\n{detail}")
    })
}

impl Layout {
    pub fn new() -> Self {
        let mut tera = Tera::new();
        infallible(tera.add_raw_templates(TEMPLATES), "");
        Self(tera)
    }

    pub fn render(&self, template: &str, context: &impl Serialize) -> String {
        let source = infallible(
            Context::from_serialize(context).and_then(|context| self.0.render(template, &context)),
            template,
        );
        let mut file = infallible(syn::parse_file(&source), &source);
        DropParentheses.visit_file_mut(&mut file);
        with_blank_lines(&prettyplease::unparse(&file))
    }
}

/// Expressions are printed with parentheses around everything. `prettyplease` puts back those that
/// are needed.
struct DropParentheses;

impl VisitMut for DropParentheses {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        while let syn::Expr::Paren(outer) = expr {
            *expr = std::mem::replace(&mut *outer.expr, syn::Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

/// A blank line between items, and between the functions of an `impl`.
fn with_blank_lines(code: &str) -> String {
    let mut spaced = String::new();
    let mut previous = "";
    for line in code.lines() {
        let ends_item = !previous.starts_with(' ') && previous.ends_with(['}', ';']);
        let starts_method = ["    fn ", "    pub fn ", "    #[", "    ///"]
            .iter()
            .any(|start| line.starts_with(start));
        if ends_item || starts_method && matches!(previous, "    }" | "    };") {
            spaced.push('\n');
        }
        spaced.extend([line, "\n"]);
        previous = line;
    }
    spaced
}
