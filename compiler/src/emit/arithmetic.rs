//! Arithmetic as calls of the kernel, which stops rather than wrap in any build.

use super::module::{integer_path, integer_type};
use super::printer::Printer;
use crate::ir::{Arithmetic, Division, Expr, Kind, Rounding, RoundingRule};
use crate::model::{Type, Unit, Width};

/// A divisor that is a power of two with more bits than this is a shift. rustc finds the smaller
/// ones.
const LONGEST_DIVIDED: u64 = 32;

impl Printer<'_> {
    pub(super) fn cast(&mut self, integer: &Expr, to: Width) -> String {
        let from = integer.ty.as_number().width;
        let is_widening = from.bits == 64 && to.bits == 128 && (to.signed || !from.signed);
        if is_widening {
            format!("{}::from({})", integer_type(to), self.expression(integer))
        } else {
            format!("{}::cast({})", integer_path(to), self.expression(integer))
        }
    }

    pub(super) fn count(&mut self, number: &Expr) -> String {
        let code = self.expression(number);
        match number.ty.as_number().unit {
            Unit::Decimal { .. } => format!("{code}.units"),
            Unit::Date => format!("calendar::day_number({code})"),
            Unit::Instant => format!("{code}.as_nanosecond()"),
        }
    }

    pub(super) fn of_count(&mut self, count: &Expr, unit: Unit) -> String {
        let code = self.expression(count);
        match unit {
            Unit::Decimal { places, .. } => format!("Decimal::<_, {places}>::from_units({code})"),
            Unit::Date => format!("calendar::date_at({code})"),
            Unit::Instant => format!("calendar::instant_at({code})"),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        operation: Arithmetic,
        left: &Expr,
        right: &Expr,
        ty: &Type,
    ) -> String {
        let width = ty.as_number().width;
        if operation == Arithmetic::Multiply && width.bits > 128 {
            return format!(
                "{}::product({})",
                integer_path(width),
                self.list(&[left.uncast(), right.uncast()])
            );
        }
        let left = self.expression(left);
        let right = self.expression(right);
        match operation {
            Arithmetic::Add => format!("{left}.plus({right})"),
            Arithmetic::Subtract => format!("{left}.minus({right})"),
            Arithmetic::Multiply => format!("{left}.times({right})"),
            Arithmetic::Modulo => format!("numeric::modulo({left}, {right})"),
            Arithmetic::Least => format!("numeric::cap({left}, {right})"),
            Arithmetic::Greatest => format!("Ord::max({left}, {right})"),
            Arithmetic::BitAnd => format!("numeric::bit_and({left}, {right})"),
            Arithmetic::BitOr => format!("numeric::bit_or({left}, {right})"),
            Arithmetic::BitXor => format!("numeric::bit_xor({left}, {right})"),
        }
    }

    pub(super) fn division(&mut self, division: &Division, ty: &Type) -> String {
        let Division { dividend, divisor, rounding, .. } = division;
        if let Kind::Number(divisor) = &*divisor.kind
            && rounding.is_always(Rounding::Floor)
            && divisor.magnitude().count_ones() == 1
            && divisor.bits() > LONGEST_DIVIDED
        {
            return format!(
                "numeric::shift_right({}, {})",
                self.expression(dividend),
                divisor.bits() - 1
            );
        }
        if let Kind::Arithmetic(Arithmetic::Multiply, left, right) = &*dividend.unexplained().kind {
            let operands = self.list(&[left.uncast(), right.uncast(), divisor.uncast()]);
            return format!(
                "{}::mul_div({operands}, {})",
                integer_path(ty.as_number().width),
                self.rounding(rounding)
            );
        }

        let operands = self.list(&[dividend.clone(), divisor.clone()]);
        if rounding.is_always(Rounding::Floor) {
            format!("numeric::floor({operands})")
        } else if rounding.is_always(Rounding::Ceil) {
            format!("numeric::ceil({operands})")
        } else {
            format!("numeric::round({operands}, {})", self.rounding(rounding))
        }
    }

    fn rounding(&mut self, rule: &RoundingRule) -> String {
        // The kernel's modes have the same names.
        let path = |rounding: Rounding| format!("Rounding::{rounding:?}");
        if rule.arms.is_empty() {
            return path(rule.otherwise);
        }
        let mut code = String::new();
        for (condition, rounding) in &rule.arms {
            code += &format!("if {} {{ {} }} else ", self.expression(condition), path(*rounding));
        }
        format!("{code}{{ {} }}", path(rule.otherwise))
    }
}
