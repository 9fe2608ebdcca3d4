# yaml-language-server: $schema=../generated/spec.schema.json

id: accrued-interest
version: 1.0.0
summary: Works out simple interest between two dates under a day-count convention.

inputs:
  principal: {type: decimal, doc: The amount that earns interest.}
  annual_rate: {type: decimal, doc: 0.05 is 5%. It may be negative.}
  start_date: {type: date, doc: The first day that earns interest.}
  end_date: {type: date, doc: The day after the last.}
  day_count:
    type: [act/360, act/365f, act/act-isda, 30/360-us, 30/360-bond, 30e/360]
    doc: How days and years are counted.
  rounding:
    type: [half_even, half_up, down]
    default: half_even
    doc: How the interest is rounded. half_up is away from zero, and down is toward it.
  claimed: {type: decimal, optional: true, doc: The interest that was charged or paid.}

errors:
  END_BEFORE_START:
    doc: The dates are the wrong way round.
    when: end_date < start_date
    message: end_date ({end_date}) is before start_date ({start_date})

functions:
  ends_february(date): month(date) == 2 and day(date) == days_in_month(date)

  days_360(start, end, convention):
    doc: The days between two dates when every month has 30.
    source: 2006 ISDA Definitions 4.16(f) and (g), and for February the US rule
    let:
      from_february: convention == '30/360-us' and ends_february(start)
      first: if from_february then 30 else min(day(start), 30)
      last:
        - when: from_february and ends_february(end)
          then: 30
        - when: first == 30 or convention == '30e/360'
          then: min(day(end), 30)
        - otherwise: day(end)
    is: 360 * (year(end) - year(start)) + 30 * (month(end) - month(start)) + last - first

  in_years(date):
    doc: A date as its year and the part of that year gone by.
    source: 2006 ISDA Definitions 4.16(b)
    is: year(date) + (day_of_year(date) - 1) / days_in_year(date)

values:
  days:
    doc: The days that earn interest, as the convention counts them.
    is:
      - when: day_count in ['act/360', 'act/365f', 'act/act-isda']
        then: end_date - start_date
      - otherwise: days_360(start_date, end_date, day_count)
  interest:
    doc: The interest, rounded once.
    let:
      years:
        - when: day_count == 'act/act-isda'
          then: in_years(end_date) - in_years(start_date)
        - when: day_count == 'act/365f'
          then: days / 365
        - otherwise: days / 360
    is: round(principal * annual_rate * years, 2, rounding)
  difference:
    doc: The claim less interest.
    is: if claimed is present then claimed - interest

checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with interest ({interest}).
    - when: claimed == interest
      verdict: pass
      message: The claim equals interest ({interest}).
    - verdict: fail
      message: The claim ({claimed}) differs from interest ({interest}) by {signed(difference)}.

not_proven:
  - That the principal, the rate, the dates and the convention are the contract's.
  - Compounding, or any move of a date to a business day.

output: [days, interest, difference]
figures: [days, interest, claimed, difference]
totals: [interest, claimed]
at_stake: difference

example: {principal: "10000", annual_rate: "0.05", start_date: 2023-02-28, end_date: 2023-08-31, day_count: act/360, claimed: "255.56"}
