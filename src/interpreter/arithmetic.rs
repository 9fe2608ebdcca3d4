//! Arithmetic as closures. Each operation is the kernel's, tried first on 128 bits, which hold
//! nearly every real amount.

use rulemint_build::ir::{self, Arithmetic, Division, Expr, Kind, RoundingRule};
use rulemint_build::model::{Range, Type, Width};

use super::constant::count_of;
use super::frame::{Flow, Frame, Operand, Test};
use super::translator::{Mode, Translator};
use super::value::Value;
use super::wide::{InAnyWidth, in_width};
use crate::Arena;
use crate::numeric::{self, Int, Integer, Rounding, U256, U512, fitting, try_cast};

const STEPS_IN_256_BITS: u64 = 16;

/// An operation on two counts.
#[derive(Clone, Copy)]
enum Operation {
    Arithmetic(Arithmetic),
    Divide(Rounding),
}

const MULTIPLY: Operation = Operation::Arithmetic(Arithmetic::Multiply);

impl Operation {
    /// `None` if the result does not fit the type.
    #[inline(always)]
    fn apply<T: Integer>(self, left: T, right: T) -> Option<T> {
        Some(match self {
            Self::Arithmetic(Arithmetic::Add) => left.checked_plus(right)?,
            Self::Arithmetic(Arithmetic::Subtract) => left.checked_minus(right)?,
            Self::Arithmetic(Arithmetic::Multiply) => left.checked_times(right)?,
            Self::Arithmetic(Arithmetic::Modulo) => numeric::modulo(left, right),
            Self::Arithmetic(Arithmetic::Least) => numeric::cap(left, right),
            Self::Arithmetic(Arithmetic::Greatest) => left.max(right),
            Self::Arithmetic(Arithmetic::BitAnd) => numeric::bit_and(left, right),
            Self::Arithmetic(Arithmetic::BitOr) => numeric::bit_or(left, right),
            Self::Arithmetic(Arithmetic::BitXor) => numeric::bit_xor(left, right),
            Self::Divide(rounding) => numeric::round(left, right, rounding),
        })
    }

    /// The result, which `limits` must hold. The path of narrow counts keeps all in registers.
    #[inline(always)]
    fn on<'a>(
        self,
        left: Value<'a>,
        right: Value<'a>,
        limits: &Limits,
        arena: &'a Arena,
    ) -> Value<'a> {
        if let (Value::Narrow(left), Value::Narrow(right)) = (left, right)
            && let Some(result) = self.on_narrow(left.get(), right.get())
            && limits.holds_narrow(result)
        {
            return Value::narrow(result);
        }
        self.on_any(left, right, limits, arena)
    }

    #[inline(always)]
    fn on_narrow(self, left: i128, right: i128) -> Option<i128> {
        // Testing a product of 128 bits for overflow costs more than making it.
        if let Self::Arithmetic(Arithmetic::Multiply) = self
            && let (Ok(left), Ok(right)) = (i64::try_from(left), i64::try_from(right))
        {
            return Some(i128::from(left) * i128::from(right));
        }
        // Nearly every count is positive, and dividing with a sign takes two library calls.
        if let Self::Divide(_) | Self::Arithmetic(Arithmetic::Multiply | Arithmetic::Modulo) = self
            && let (Ok(left), Ok(right)) = (u128::try_from(left), u128::try_from(right))
        {
            return i128::try_from(self.apply(left, right)?).ok();
        }
        self.apply(left, right)
    }

    #[inline(never)]
    fn on_any<'a>(
        self,
        left: Value<'a>,
        right: Value<'a>,
        limits: &Limits,
        arena: &'a Arena,
    ) -> Value<'a> {
        if let (Some(left), Some(right)) = (left.to_u256(), right.to_u256()) {
            arena.take_steps(STEPS_IN_256_BITS);
            if let Self::Arithmetic(Arithmetic::Multiply) = self {
                return limits.hold(Value::of_integer(U512::product(left, right), arena));
            }
            if let Some(result) = self.apply(left, right) {
                return limits.hold(Value::of_integer(result, arena));
            }
        }

        let longer = left.limbs().max(right.limbs());
        let limbs = match self {
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => longer + 1,
            Self::Arithmetic(Arithmetic::Multiply) => left.limbs() + right.limbs(),
            _ => longer,
        };
        take_steps_for(limbs, arena);
        limits.hold(in_width(limbs, WideOperation { operation: self, left, right, arena }))
    }
}

/// What a product or a quotient of this size costs, with the copying in a type that may be wider.
pub fn take_steps_for(limbs: usize, arena: &Arena) {
    let limbs = limbs as u64;
    arena.take_steps(limbs * limbs / 4 + 16 * limbs);
}

struct WideOperation<'a> {
    operation: Operation,
    left: Value<'a>,
    right: Value<'a>,
    arena: &'a Arena,
}

impl<'a> InAnyWidth for WideOperation<'a> {
    type Output = Value<'a>;

    #[inline(always)]
    fn run<const BITS: usize, const LIMBS: usize>(self) -> Value<'a> {
        let result =
            self.operation.apply::<Int<BITS, LIMBS>>(self.left.to_int(), self.right.to_int());
        Value::of_integer(fitting(result), self.arena)
    }
}

/// The counts that a width holds. A compiled tool stops where a result is outside them, and so does
/// a loaded one.
#[derive(Clone, Copy)]
pub struct Limits {
    narrow: (i128, i128),
    width: Width,
}

impl Limits {
    const NONE: Self =
        Self { narrow: (i128::MIN, i128::MAX), width: Width { bits: u64::MAX, signed: true } };

    pub fn of(ty: &Type) -> Self {
        let width = ty.as_number().width;
        let Range { low, high } = Width { bits: width.bits.min(128), ..width }.range();
        let narrow =
            (i128::try_from(low).unwrap_or(i128::MIN), i128::try_from(high).unwrap_or(i128::MAX));
        Self { narrow, width }
    }

    #[inline(always)]
    pub fn hold<'a>(&self, count: Value<'a>) -> Value<'a> {
        let is_held = match count {
            Value::Narrow(count) => self.holds_narrow(count.get()),
            Value::Wide(limbs) => self.holds_wide(limbs),
            _ => false,
        };
        fitting(is_held.then_some(()));
        count
    }

    #[inline(always)]
    fn holds_narrow(&self, count: i128) -> bool {
        (self.narrow.0..=self.narrow.1).contains(&count)
    }

    #[inline(always)]
    fn holds_wide(&self, limbs: &[u64]) -> bool {
        // An unsigned count needs no limb for its sign.
        let needed = limbs.len() - usize::from(!self.width.signed && limbs.last() == Some(&0));
        needed as u64 * 64 <= self.width.bits
            && (self.width.signed || !Value::Wide(limbs).is_negative())
    }
}

/// Whether every count of an integer's width is also one of the type's.
pub fn always_fits(integer: &Expr, ty: &Type) -> bool {
    let from = integer.ty.as_number().width;
    let to = ty.as_number().width;
    (to.signed || !from.signed) && to.bits >= from.bits + u64::from(to.signed && !from.signed)
}

impl Translator {
    pub fn cast(&mut self, integer: &Expr, ty: &Type) -> Operand {
        let operand = self.operand(integer);
        if always_fits(integer, ty) {
            return operand;
        }
        let limits = Limits::of(ty);
        Operand::code(move |frame| Ok(limits.hold(operand.get(frame)?)))
    }

    pub fn arithmetic(
        &mut self,
        operation: Arithmetic,
        left: &Expr,
        right: &Expr,
        ty: &Type,
    ) -> Operand {
        let left = self.strict_operand(left);
        let right = self.strict_operand(right);
        let limits = Limits::of(ty);
        // The commonest each get a closure in which the operation is a constant.
        macro_rules! closure {
            ($operation:expr) => {
                Operand::code(move |frame| {
                    let left = left.get(frame)?;
                    let right = right.get(frame)?;
                    Ok(Operation::Arithmetic($operation).on(left, right, &limits, frame.arena))
                })
            };
        }
        match operation {
            Arithmetic::Add => closure!(Arithmetic::Add),
            Arithmetic::Subtract => closure!(Arithmetic::Subtract),
            Arithmetic::Multiply => closure!(Arithmetic::Multiply),
            Arithmetic::Modulo => closure!(Arithmetic::Modulo),
            Arithmetic::BitAnd => closure!(Arithmetic::BitAnd),
            _ => closure!(operation),
        }
    }

    pub fn division(&mut self, division: &Division, ty: &Type) -> Operand {
        /// A division takes about as long as this many other operations.
        const STEPS: u64 = 4;

        self.operations += STEPS;
        let limits = Limits::of(ty);
        if self.mode == Mode::Plain
            && let Kind::Arithmetic(Arithmetic::Multiply, left, right) =
                &*self.relevant(&division.dividend).uncast().kind
        {
            return self.division_of_product([left, right], division, limits);
        }

        let dividend = self.strict_operand(&division.dividend);
        let divisor = self.strict_operand(&division.divisor);
        let rule = self.rounding_rule(&division.rounding);
        let explained_places = division.explained_places.filter(|_| self.mode == Mode::Explaining);
        self.reports += usize::from(explained_places.is_some());
        Operand::code(move |frame| {
            let dividend = dividend.get(frame)?;
            let divisor = divisor.get(frame)?;
            if let Some((places, recorder)) = explained_places.zip(frame.recorder.as_mut()) {
                recorder.quotient(dividend, divisor, places);
            }
            let operation = Operation::Divide(rule.rounding(frame)?);
            Ok(operation.on(dividend, divisor, &limits, frame.arena))
        })
    }

    /// Nearly every rule has one, and its product is often the only wide number in it.
    fn division_of_product(
        &mut self,
        factors: [&Expr; 2],
        division: &Division,
        limits: Limits,
    ) -> Operand {
        let [left, right] = factors.map(|factor| self.strict_operand(factor));
        let divisor = self.strict_operand(&division.divisor);
        let rule = self.rounding_rule(&division.rounding);
        Operand::code(move |frame| {
            let left = left.get(frame)?;
            let right = right.get(frame)?;
            let divisor = divisor.get(frame)?;
            let rounding = rule.rounding(frame)?;
            if let (Value::Narrow(left), Value::Narrow(right), Value::Narrow(divisor)) =
                (left, right, divisor)
                && let Some(product) = MULTIPLY.on_narrow(left.get(), right.get())
                && let Some(quotient) =
                    Operation::Divide(rounding).on_narrow(product, divisor.get())
            {
                return Ok(limits.hold(Value::narrow(quotient)));
            }
            let counts = [left, right, divisor];
            Ok(multiply_and_divide(counts, rounding, &limits, frame.arena))
        })
    }

    fn rounding_rule(&mut self, rule: &RoundingRule) -> Rule {
        let arms = rule
            .arms
            .iter()
            .map(|(condition, rounding)| (self.test(condition), in_the_kernel(*rounding)));
        Rule { arms: arms.collect(), otherwise: in_the_kernel(rule.otherwise) }
    }
}

#[inline(never)]
fn multiply_and_divide<'a>(
    [left, right, divisor]: [Value<'a>; 3],
    rounding: Rounding,
    limits: &Limits,
    arena: &'a Arena,
) -> Value<'a> {
    let (Some(left), Some(right), Some(divisor)) =
        (left.to_u256(), right.to_u256(), divisor.to_u256())
    else {
        let product = MULTIPLY.on_any(left, right, &Limits::NONE, arena);
        return Operation::Divide(rounding).on_any(product, divisor, limits, arena);
    };
    arena.take_steps(2 * STEPS_IN_256_BITS);
    let product = U512::product(left, right);
    limits.hold(match try_cast::<U256>(product) {
        Some(product) => Value::of_integer(numeric::round(product, divisor, rounding), arena),
        None => Value::of_integer(numeric::round(product, U512::cast(divisor), rounding), arena),
    })
}

struct Rule {
    arms: Vec<(Test, Rounding)>,
    otherwise: Rounding,
}

impl Rule {
    #[inline(always)]
    fn rounding(&self, frame: &mut Frame<'_, '_>) -> Flow<Rounding> {
        for (condition, rounding) in &self.arms {
            if condition.holds(frame)? {
                return Ok(*rounding);
            }
        }
        Ok(self.otherwise)
    }
}

fn in_the_kernel(rounding: ir::Rounding) -> Rounding {
    match rounding {
        ir::Rounding::Floor => Rounding::Floor,
        ir::Rounding::Ceil => Rounding::Ceil,
        ir::Rounding::Down => Rounding::Down,
        ir::Rounding::Up => Rounding::Up,
        ir::Rounding::HalfFloor => Rounding::HalfFloor,
        ir::Rounding::HalfCeil => Rounding::HalfCeil,
        ir::Rounding::HalfDown => Rounding::HalfDown,
        ir::Rounding::HalfUp => Rounding::HalfUp,
        ir::Rounding::HalfEven => Rounding::HalfEven,
    }
}

/// The kernel's functions that are not operators, with their arguments.
#[derive(Clone, Copy)]
pub enum Function<'a> {
    Absolute(Value<'a>),
    Power { base: Value<'a>, exponent: u64 },
    RootInQuarters { dividend: Value<'a>, divisor: Value<'a>, degree: u64 },
    AddQuotient { total: Value<'a>, item: Value<'a> },
    ToInteger(&'a [u8]),
    Parse { text: &'a str, places: usize },
}

impl<'a> Function<'a> {
    /// `width` holds the result, or each part of it.
    pub fn call(self, width: Width, arena: &'a Arena) -> Value<'a> {
        let limbs = self.limbs(width);
        if limbs <= 2
            && let Some(result) = self.in_type::<i128>(Value::small, arena)
        {
            return result;
        }
        let repeats = match self {
            // Newton's method and Euclid's take more rounds for a longer number.
            Self::RootInQuarters { degree, .. } => 8 * (degree + 8),
            Self::AddQuotient { item, .. } => 16 * item.part(1).limbs() as u64,
            _ => 2,
        };
        for _ in 0..repeats {
            take_steps_for(limbs, arena);
        }
        in_width(limbs, WideFunction { function: self, arena })
    }

    /// How many limbs hold all that it works with.
    fn limbs(self, width: Width) -> usize {
        let of_the_type = (width.bits as usize + usize::from(!width.signed)).div_ceil(64);
        match self {
            Self::Absolute(count) => count.limbs() + 1,
            Self::Power { base, exponent } => {
                let bits = match base {
                    Value::Narrow(base) => {
                        u64::from(128 - base.get().unsigned_abs().leading_zeros())
                    }
                    _ => 64 * base.limbs() as u64,
                };
                let most =
                    usize::try_from(bits.saturating_mul(exponent) / 64 + 1).unwrap_or(usize::MAX);
                most.min(of_the_type).max(base.limbs())
            }
            Self::RootInQuarters { dividend, divisor, degree } => {
                (dividend.limbs() + (degree as usize + 16).div_ceil(64)).max(divisor.limbs())
            }
            Self::AddQuotient { total, item } => {
                let longest =
                    |quotient: Value<'_>| quotient.part(0).limbs().max(quotient.part(1).limbs());
                (longest(total) + longest(item) + 1).min(of_the_type.max(longest(item)))
            }
            Self::ToInteger(bytes) => bytes.len() / 8 + 1,
            Self::Parse { .. } => of_the_type,
        }
    }

    /// `None` for a root, which only an unsigned type has.
    #[inline(always)]
    fn in_type<T: Integer>(
        self,
        count: impl Fn(Value<'a>) -> T,
        arena: &'a Arena,
    ) -> Option<Value<'a>> {
        let value = |count: T| Value::of_integer(count, arena);
        Some(match self {
            Self::Absolute(number) => value(numeric::abs(count(number))),
            Self::Power { base, exponent } => value(numeric::pow(count(base), exponent)),
            Self::RootInQuarters { .. } => return None,
            Self::AddQuotient { total, item } => {
                let parts =
                    |quotient: Value<'a>| (count(quotient.part(0)), count(quotient.part(1)));
                let (over, under) = numeric::add_quotient(parts(total), parts(item));
                Value::pair(value(over), value(under), arena)
            }
            Self::ToInteger(bytes) => value(crate::builtin::bytes::to_integer(bytes)),
            Self::Parse { text, places } => {
                Value::optional(crate::input::count_in(text, places).map(value))
            }
        })
    }
}

struct WideFunction<'a> {
    function: Function<'a>,
    arena: &'a Arena,
}

impl<'a> InAnyWidth for WideFunction<'a> {
    type Output = Value<'a>;

    #[inline(always)]
    fn run<const BITS: usize, const LIMBS: usize>(self) -> Value<'a> {
        if let Function::RootInQuarters { dividend, divisor, degree } = self.function {
            let root = numeric::root_in_quarters::<BITS, LIMBS>(
                dividend.to_uint(),
                divisor.to_uint(),
                degree,
            );
            return Value::of_integer(root, self.arena);
        }
        fitting(self.function.in_type(Value::to_int::<BITS, LIMBS>, self.arena))
    }
}

/// A count, if it is within a range.
pub struct Within(Value<'static>, Value<'static>);

impl Within {
    pub fn of(range: &Range) -> Self {
        Self(count_of(&range.low), count_of(&range.high))
    }

    pub fn holds(&self, count: Value<'_>) -> bool {
        self.0 <= count && count <= self.1
    }
}
