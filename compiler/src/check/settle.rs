//! Finding types that hold a loop's state after any number of steps.

use std::mem::discriminant;

use super::Checker;
use super::repeat::{Next, State, Step};
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::Variable;
use crate::model::{Range, Type, Width, calendar};
use crate::source::Span;

/// Rounds in which a growing number is taken to grow by a bounded amount a step, and then rounds of
/// widening.
const DRIFT_ROUNDS: usize = 5;
const ROUNDS: usize = 24;
/// A loop this short can be followed step by step, and one over this short a list always is.
const MOST_UNROLLED: u64 = 1200;
const MOST_ITEMS_FOLLOWED: usize = 120;
/// The most items, characters or bytes that the state may grow to.
const LONGEST_STATE: u64 = 1 << 27;

/// One search for the types.
struct Search<'a> {
    state: State<'a>,
    first: &'a [Type],
    /// How the state is taken to be written. A formula can see that, as `len(text(x))` does.
    spelling: Vec<Type>,
    /// The types that steps have been checked with.
    assumed: Vec<Vec<Type>>,
}

impl Checker<'_> {
    pub(super) fn settle(&mut self, state: State<'_>, first: &[Type]) -> Checked<Vec<Type>> {
        let opening = self.step(state, first, None)?;
        let mut spelling = first.to_vec();
        for (ty, next) in spelling.iter_mut().zip(&opening.moved.next) {
            *ty = ty.spelt_like(next.value.ty());
        }
        if !opening.is_taken {
            return Ok(spelling);
        }

        // The state has one spelling for all steps, so the search starts again until the one that
        // it assumed is the one that it finds.
        for _ in 0..ROUNDS {
            let mut search = Search { state, first, spelling, assumed: Vec::new() };
            let found = self.find_types(&mut search, &opening)?;
            let types = spelt_like(&found, &search.spelling);
            if search.assumed.iter().all(|assumed| spelt_like(assumed, &types) == *assumed) {
                for ty in &types {
                    self.builder.require_widths(ty)?;
                }
                return Ok(types);
            }
            spelling = types;
        }
        Err(self.unsettled(state, "the state"))
    }

    /// The last word on the types: the step that is really run must stay within their layout and
    /// their spelling.
    pub(super) fn require_settled(
        &self,
        state: State<'_>,
        variable: &Variable,
        ty: &Type,
        next: &Type,
    ) -> Checked<()> {
        let has_same_units = next.join(ty).is_some_and(|joined| has_units_of(&joined, ty));
        if has_same_units && ty.spelt_like(next) == *ty {
            Ok(())
        } else {
            Err(self.unsettled(state, &variable.name))
        }
    }

    fn find_types(&mut self, search: &mut Search<'_>, opening: &Step) -> Checked<Vec<Type>> {
        // A length is no machine type, so nothing else stops `concat(s, s)` from filling the
        // memory.
        let early =
            search.first.iter().chain(opening.moved.next.iter().map(|next| next.value.ty()));
        let longest = early.map(Type::longest).fold(LONGEST_STATE, u64::max);
        let iteration = &opening.iteration;

        if let Some(items) =
            iteration.items.as_ref().filter(|items| items.len() <= MOST_ITEMS_FOLLOWED)
        {
            let types = self.follow(search, items.iter().map(Some))?;
            return self.within_length(search.state, types, longest);
        }
        let widened =
            self.widen(search).and_then(|types| self.within_length(search.state, types, longest));
        if widened.is_ok() || iteration.count.max > MOST_UNROLLED || iteration.items.is_some() {
            return widened;
        }
        search.assumed.clear();
        let followed = self.follow(search, (0..iteration.count.max).map(|_| None));
        followed.and_then(|types| self.within_length(search.state, types, longest)).or(widened)
    }

    fn try_step(
        &mut self,
        search: &mut Search<'_>,
        types: &[Type],
        only: Option<&Type>,
    ) -> Checked<Step> {
        let types = spelt_like(types, &search.spelling);
        let mut step = self.step(search.state, &types, only)?;
        if !step.is_taken {
            step.moved.next.clear();
        }
        search.assumed.push(types);
        Ok(step)
    }

    /// Takes the steps one by one, each for its item where that is known.
    fn follow<'t>(
        &mut self,
        search: &mut Search<'_>,
        items: impl Iterator<Item = Option<&'t Type>>,
    ) -> Checked<Vec<Type>> {
        let mut types = search.first.to_vec();
        for only in items {
            let step = self.try_step(search, &types, only)?;
            for ((ty, next), variable) in
                types.iter_mut().zip(&step.moved.next).zip(search.state.variables)
            {
                *ty = self.joined(search.state, variable, ty, next.value.ty())?;
            }
        }
        Ok(types)
    }

    /// Widens the types until a step stays within them.
    fn widen(&mut self, search: &mut Search<'_>) -> Checked<Vec<Type>> {
        let state = search.state;
        let mut types = search.first.to_vec();
        let mut growing: Option<&str> = None;
        for round in 0..ROUNDS {
            let step = self.try_step(search, &types, None).map_err(|mistake| match growing {
                Some(name) if mistake.code == "too-wide" => self.unsettled(state, name),
                _ => mistake,
            })?;
            if !step.is_taken {
                return Ok(types);
            }

            // Every state is the first or the result of a step, which may be less than the types
            // came to.
            let mut reached = Vec::new();
            let parts =
                types.iter_mut().zip(search.first).zip(&step.moved.next).zip(state.variables);
            for (((ty, first), next), variable) in parts {
                let all = self.joined(state, variable, ty, next.value.ty())?;
                let drifted = drift(first, &all, next, step.iteration.count.max);
                let bounds = [Some(next.value.ty()), drifted.as_ref()];
                if let Some(bound) = bounds.into_iter().flatten().find(|bound| ty.contains(bound))
                    && (ty.same_layout(&all) || drifted.is_some())
                {
                    reached.push(self.joined(state, variable, first, bound)?);
                    continue;
                }

                growing = Some(&variable.name);
                *ty = match drifted {
                    _ if round == 0 => all,
                    Some(drifted) if round < DRIFT_ROUNDS => {
                        self.joined(state, variable, &all, &drifted)?
                    }
                    _ => all.widened_from(ty),
                };
                if matches!(&*ty, Type::Number(number) if number.width.bits > Width::MAX_BITS) {
                    return Err(self.unsettled(state, &variable.name));
                }
            }
            if reached.len() == types.len() {
                return Ok(reached);
            }
        }
        Err(self.unsettled(state, growing.unwrap_or("the state")))
    }

    fn joined(
        &mut self,
        state: State<'_>,
        variable: &Variable,
        now: &Type,
        next: &Type,
    ) -> Checked<Type> {
        let mistake =
            |code, message| Diagnostic::new(code, self.span_of(state, &variable.name), message);
        let Some(joined) = now.join(next) else {
            return Err(mistake(
                "wrong-type",
                format!("`{}` starts as {now}, but becomes {next}", variable.name),
            ));
        };
        self.builder
            .spend(joined.extent(usize::MAX).parts + joined.known_words().map_or(0, <[_]>::len));
        Ok(joined)
    }

    fn within_length(
        &self,
        state: State<'_>,
        types: Vec<Type>,
        longest: u64,
    ) -> Checked<Vec<Type>> {
        let Some((_, variable)) =
            types.iter().zip(state.variables).find(|(ty, _)| ty.longest() > longest)
        else {
            return Ok(types);
        };
        let message = format!("`{}` can grow longer with every step", variable.name);
        Err(Diagnostic::new("unbounded-state", self.span_of(state, &variable.name), message).help(
            "gather the items with `collect`, give the list a `max`, or bound it: `(...) as TYPE otherwise \
             refuse CODE`",
        ))
    }

    fn unsettled(&self, state: State<'_>, name: &str) -> Box<Diagnostic> {
        let message = format!("`{name}` can grow with every step, in size or in decimal places");
        Diagnostic::new("unbounded-state", self.span_of(state, name), message)
            .help("round it, or state its bound: `(...) as TYPE otherwise refuse CODE`")
    }

    /// Where a part of the state gets its next value.
    fn span_of(&self, state: State<'_>, name: &str) -> Span {
        let next = state.syntax.next.iter().find(|(next, _)| next.text == name);
        next.map_or(self.builder.site, |(_, formula)| formula.span)
    }
}

fn spelt_like(types: &[Type], others: &[Type]) -> Vec<Type> {
    types.iter().zip(others).map(|(ty, other)| ty.spelt_like(other)).collect()
}

/// Where a number can get to in `steps` moves, in the unit of `all`.
fn drift(first: &Type, all: &Type, next: &Next, steps: u64) -> Option<Type> {
    let (Type::Number(first), Some(unit)) = (first, all.unit()) else { return None };
    let moved = next.distance.as_ref()?.hull(&Range::point(0)).times(&steps.into());
    let range = first.range_in(unit).combine(&moved, |first, moved| first + moved);
    let range = match calendar::limits(unit) {
        Some(limits) => limits.overlap(&range)?,
        None => range,
    };
    Some(Type::number(range, unit))
}

/// Whether a value of the first type needs no finer unit, and no absence, to be kept as the second.
fn has_units_of(next: &Type, state: &Type) -> bool {
    match (next, state) {
        (Type::Number(next), Type::Number(state)) => next.unit.scale() <= state.unit.scale(),
        (Type::Optional(next), Type::Optional(state)) => has_units_of(next, state),
        (Type::List(next), Type::List(state)) => has_units_of(&next.item, &state.item),
        (Type::Record(next), Type::Record(state)) => {
            next.fields.iter().enumerate().all(|(place, (name, ty))| {
                state.field_near(name, place).is_some_and(|state| has_units_of(ty, state))
            })
        }
        _ => discriminant(next) == discriminant(state),
    }
}
