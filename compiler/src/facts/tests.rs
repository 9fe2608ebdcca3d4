//! The facts against every value of three small terms.

use num_bigint::BigInt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Condition, Knowledge, Linear, Operation, Symbol, Term, Terms};
use crate::ir::Builtin;
use crate::model::Range;

const ENDS: i32 = 3;
/// The values of the terms 0 to 2. The term 3 is a truth, which holds where the first is odd.
type Point = [i32; 3];

fn any_sum(random: &mut ChaCha8Rng) -> Linear {
    (0..3).fold(Linear::constant(random.random_range(-4..=4)), |sum, term| {
        let coefficient = [0, 0, 0, 1, 1, -1, -1, 2, -3][random.random_range(0..9)];
        sum.plus(&Linear::term(Term(term)).times(&coefficient.into()))
    })
}

fn value_of(sum: &Linear, point: Point) -> BigInt {
    sum.terms.iter().map(|(Term(term), coefficient)| coefficient * point[*term]).sum::<BigInt>()
        + &sum.constant
}

/// A condition, and whether it holds at each point, worked out without it.
fn any_condition(random: &mut ChaCha8Rng, points: &[Point], depth: u32) -> (Condition, Vec<bool>) {
    let (left, right) = (any_sum(random), Linear::constant(random.random_range(-1..=1)));
    let each = |holds: &dyn Fn(Point) -> bool| points.iter().copied().map(holds).collect();
    match random.random_range(0..if depth == 0 { 6 } else { 12 }) {
        0 => (Condition::Is(Term(3), true), each(&|point| point[0] % 2 != 0)),
        1 => (
            Condition::equal(&left, &right),
            each(&|point| value_of(&left, point) == right.constant),
        ),
        2 => (Condition::nonzero(&left), each(&|point| value_of(&left, point) != BigInt::ZERO)),
        3..6 => (
            Condition::at_least(&left, &right),
            each(&|point| value_of(&left, point) >= right.constant),
        ),
        6 | 7 => {
            let (inner, holds) = any_condition(random, points, depth - 1);
            (inner.negated(), holds.iter().map(|holds| !holds).collect())
        }
        kind => {
            let [(first, one), (second, other)] =
                [(); 2].map(|()| any_condition(random, points, depth - 1));
            let holds = one
                .iter()
                .zip(other)
                .map(|(one, other)| if kind < 10 { one & other } else { one | other });
            (if kind < 10 { first.and(second) } else { first.or(second) }, holds.collect())
        }
    }
}

#[test]
fn nothing_false_is_proved_and_most_of_what_is_true_is() {
    let values = || -ENDS..=ENDS;
    let all: Vec<Point> = values()
        .flat_map(|a| values().flat_map(move |b| values().map(move |c| [a, b, c])))
        .collect();
    let (mut random, mut knowledge) = (ChaCha8Rng::seed_from_u64(1), Knowledge::default());
    (0..3).for_each(|term| knowledge.bound(Term(term), &Range::new(-ENDS, ENDS)));
    let (start, mut unproved, mut slack) = (knowledge.mark(), 0, BigInt::ZERO);
    for _ in 0..150 {
        let mut points = all.clone();
        knowledge.restore(start);
        for _ in 0..4 {
            let (condition, holds) = any_condition(&mut random, &points, 2);
            let (is_true, is_proved) =
                (holds.iter().all(|holds| *holds), knowledge.proves(&condition));
            assert!(is_true || !is_proved, "{condition:?}");
            unproved += usize::from(is_true && !is_proved);

            points = points
                .into_iter()
                .zip(holds)
                .filter_map(|(point, holds)| holds.then_some(point))
                .collect();
            assert!(knowledge.assume(&condition) || points.is_empty(), "{condition:?}");
            let sum = any_sum(&mut random);
            let taken = points.iter().map(|point| Range::point(value_of(&sum, *point)));
            let Some(taken) = taken.reduce(|range, value| range.hull(&value)) else { break };
            let known = knowledge.range(&sum).unwrap();
            assert!(
                known.contains(&taken)
                    && knowledge.never_negative(&sum) == (known.low >= BigInt::ZERO),
                "{sum:?}"
            );
            slack += (known.high - known.low) - (taken.high - taken.low);
        }
    }
    // A change that proves less would reject specs that are accepted today.
    assert!(
        unproved <= 11 && slack <= 447.into(),
        "{unproved} truths are not proved, and the ranges are {slack} too wide"
    );
}

#[test]
fn a_choice_is_split_where_neither_side_is_ruled_out() {
    let (mut knowledge, truth) = (Knowledge::default(), |term| Condition::Is(Term(term), true));
    let mut proves_after = |others: std::ops::Range<usize>| {
        others.for_each(|term| assert!(knowledge.assume(&truth(2 * term).or(truth(2 * term + 1)))));
        let signs = [(false, false), (false, true), (true, false), (true, true)];
        let cases = signs
            .map(|(one, other)| Condition::Is(Term(0), one).and(Condition::Is(Term(1), other)));
        cases
            .into_iter()
            .reduce(Condition::or)
            .is_some_and(|always| always.size() == 8 && knowledge.proves(&always))
    };
    assert!(proves_after(0..0) && proves_after(1..40));
}

#[test]
fn a_value_is_fixed_in_a_loop_only_if_all_its_parts_come_from_before() {
    let mut terms = Terms::default();
    let [outer, before, inner] = [(); 3].map(|()| terms.fresh());
    let number = |term| Symbol::Number(Linear::term(term));
    let item = terms.of(Operation::Item { nesting: 1, clause: 0 }, &[&Symbol::Term(outer)]);
    let [field, square, power] = [
        terms.of(Operation::Field("field".to_owned()), &[&Symbol::Term(outer)]),
        terms.product(&Linear::term(outer), &Linear::term(outer)),
        terms.of(Operation::Builtin(Builtin::Power), &[&number(outer), &number(item)]),
    ];
    let is_fixed = [outer, field, square, before, inner, item, power]
        .map(|term| terms.is_fixed(&Linear::term(term), before));
    assert_eq!(is_fixed, [true, true, true, false, false, false, false]);
    assert_eq!(
        [terms.power(power), terms.power(square)],
        [Some([&Linear::term(outer), &Linear::term(item)]), None]
    );
    let (double, two) = (Linear::term(item).times(&2.into()), BigInt::from(2));
    assert_eq!([double.as_multiple(), double.offset(1).as_multiple()], [Some((item, &two)), None]);
}
